"""Model servers whose behaviour a test chooses, for the faults that a real one cannot be made to show at will."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn:
    """`respond` takes a request's path and body, and gives a reply's body, or its status and body."""

    def __init__(self, respond, port=0):
        self.respond, self.requests, self.keys = respond, [], set()
        owner = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
                owner.requests.append(body)
                owner.keys.add(self.headers["Authorization"])
                reply = owner.respond(self.path, body)
                status, reply = reply if isinstance(reply, tuple) else (200, reply)
                content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
                with suppress(OSError):  # the caller has given up
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(content)))
                    self.end_headers()
                    self.wfile.write(content)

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
