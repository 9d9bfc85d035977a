"""Servers whose behaviour a test chooses, for the faults that a real one cannot be made to show at will."""

import json
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote_plus


class StandIn:
    """`respond` takes a request's path and body, and gives a reply's body, or its status, body and perhaps headers.

    A body that is a generator is sent a piece at a time.
    """

    def __init__(self, respond, port=0):
        self.respond, self.requests, self.keys, self.heard = respond, [], set(), []
        owner = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_POST(self):
                content = self.rfile.read(int(self.headers["Content-Length"] or 0))
                owner.heard.append(f"{unquote_plus(self.path)}\n{self.headers}{content.decode()}")
                owner.requests.append(body := json.loads(content or "null"))
                owner.keys.add(self.headers["Authorization"])
                reply = owner.respond(self.path, body)
                with suppress(OSError):  # the caller has given up
                    self.reply(*(reply if isinstance(reply, tuple) else (200, reply)))

            def reply(self, status, body, headers=()):
                self.send_response(status)
                for header in ({"Content-Type": "application/json"} | dict(headers)).items():
                    self.send_header(*header)
                if not isinstance(body, Generator):
                    self.send_header("Content-Length", str(len(content := encoded(body))))
                    self.end_headers()
                    self.wfile.write(content)
                    return
                self.send_header("Transfer-Encoding", "chunked")
                self.end_headers()
                with closing(body):
                    for piece in map(encoded, body):
                        self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
                self.wfile.write(b"0\r\n\r\n")

            do_GET = do_POST  # noqa: N815

            def handle(self):
                with suppress(ConnectionError):
                    super().handle()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def encoded(body):
    return (
        body
        if isinstance(body, bytes)
        else json.dumps(body, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
    )


def chat(content, reason="stop", **more):
    """A reply that reads as Ollama's and as OpenAI's."""
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    return {
        "message": message,
        "done_reason": reason,
        "choices": [{"message": message, "finish_reason": reason}],
    } | more


def vectors(path, rows):
    rows = [row.round(5).tolist() for row in rows.astype(float)]
    if path == "/api/embed":
        return {"embeddings": rows}
    return {"data": [{"index": index, "embedding": row} for index, row in enumerate(rows)][::-1]}
