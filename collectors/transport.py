"""One JSON call to a registry. It is built on `http.client`, because commands must start fast."""

import http.client
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import quote, urlencode

import msgspec

from collectors.errors import Failure, Refused, Unreachable
from collectors.settings import LOOPBACK_NAMES, address_of

TIMEOUT_SECONDS = 60


def path_of(*segments: str) -> str:
    return "/v1/" + "/".join(quote(segment, safe="") for segment in segments)


class Transport:
    def __init__(self, url: str, token: str | None, timeout: float = TIMEOUT_SECONDS) -> None:
        self.url = url
        self.timeout = timeout
        self._address = address_of(url)
        if token and not (token.isascii() and token.isprintable()):
            raise Failure("The token holds characters that no token has. Copy it again.")
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})

    def call(self, method: str, path: str, body: object = None, **query: object) -> Any:
        """Return the decoded reply, or raise Refused or Unreachable. Query values of None are left out."""
        with self._exchange(method, path, body, query) as response:
            return self._decoded(response)

    def download(self, path: str) -> Iterator[bytes]:
        with self._exchange("GET", path, None, {}) as response:
            if response.status >= 300:
                self._decoded(response)
            yield from iter(lambda: response.read(2**20), b"")

    def _decoded(self, response: http.client.HTTPResponse) -> Any:
        try:
            reply = msgspec.json.decode(response.read() or b"null")
            if response.status >= 300:
                raise Refused(response.status, reply["detail"])
        except (msgspec.DecodeError, LookupError, TypeError):
            raise Unreachable(
                f"{self.url} answered with status {response.status}, but not as a registry does."
            ) from None
        return reply

    @contextmanager
    def _exchange(
        self, method: str, path: str, body: object, query: dict[str, object]
    ) -> Iterator[http.client.HTTPResponse]:
        given = {name: msgspec.to_builtins(value) for name, value in query.items() if value is not None}
        target = self._address.path.rstrip("/") + path + (f"?{urlencode(given)}" if given else "")
        kind = http.client.HTTPSConnection if self._address.scheme == "https" else http.client.HTTPConnection
        try:
            with closing(kind(self._address.hostname or "", self._address.port, timeout=self.timeout)) as connection:
                connection.request(method, target, None if body is None else msgspec.json.encode(body), self._headers)
                yield connection.getresponse()
        except UnicodeEncodeError:
            raise Failure("The input is not UTF-8 text.") from None
        except (OSError, http.client.HTTPException) as error:
            reason = getattr(error, "strerror", None) or str(error).strip()
            advice = ' Start it with "lkr serve".' if self._address.hostname in LOOPBACK_NAMES else ""
            raise Unreachable(f"Cannot reach the registry at {self.url}: {reason}.{advice}") from None
