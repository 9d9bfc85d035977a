"""One JSON call to a model server, with its failures sorted into those that waiting may cure and the rest."""

import asyncio
import re
from http import HTTPStatus
from typing import Any, TypeVar

import msgspec

from registry.model.errors import ModelFailure, ModelUnreachable, PromptTooLong

T = TypeVar("T")

CONNECT_SECONDS = 5
MOST_REPLY_BYTES = 32 * 2**20
# These say nothing of the text that was sent: a wrong address, key or model name, or a server that is not ready.
_NOT_SERVING = {401, 403, 404, 405, 408, 429, 501, 502, 503, 504}
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too (?:long|large)")
_ADVICE = {401: "Check the key.", 403: "Check the key.", 404: "Check the address, and that it has the model."}


class Refusal(ModelFailure):
    """`said` is the server's own words. They may quote the text, so they are for matching and not for showing."""

    def __init__(self, message: str, status: int, said: str) -> None:
        super().__init__(message)
        self.status = status
        self.said = said


class Server:
    def __init__(self, role: str, url: str, key: str | None) -> None:
        import httpx  # which takes 5 MB, and most setups name no server

        self._client = httpx.AsyncClient(
            base_url=url,
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            trust_env=False,  # stored text goes to the address that was given, and through no proxy
        )
        self._network_error = httpx.HTTPError
        self.name = f"The {role} at {self._client.base_url.copy_with(userinfo=b'')}".rstrip("/")

    async def post(self, path: str, body: dict[str, Any], reply_type: type[T], seconds: float) -> T:
        try:
            async with asyncio.timeout(seconds):
                status, content = await self._exchange(path, msgspec.json.encode(body))
        except TimeoutError:
            raise ModelUnreachable(f"{self.name} did not answer in {seconds:g} s.") from None
        except self._network_error as error:
            raise ModelUnreachable(f"{self.name} cannot be reached ({type(error).__name__}).") from None
        if status != HTTPStatus.OK:
            message = f"{self.name} answered with status {status}. {_ADVICE.get(status, '')}".strip()
            if status in _NOT_SERVING or status < HTTPStatus.BAD_REQUEST:
                raise ModelUnreachable(message)
            said = content[:2000].decode(errors="replace").lower()
            if _TOO_LONG.search(said):
                raise PromptTooLong("The text does not fit in the model's context.")
            raise Refusal(message, status, said)
        try:
            return msgspec.json.decode(content, type=reply_type)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise ModelFailure(f"{self.name} sent a reply that is not of its API.") from None

    async def _exchange(self, path: str, body: bytes) -> tuple[int, bytearray]:
        content = bytearray()
        async with self._client.stream("POST", path, content=body) as reply:
            async for chunk in reply.aiter_bytes():
                content += chunk
                if len(content) > MOST_REPLY_BYTES:
                    raise ModelFailure(f"{self.name} sent a reply of over {MOST_REPLY_BYTES // 2**20} MiB.")
        return reply.status_code, content
