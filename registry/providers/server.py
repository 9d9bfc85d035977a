"""JSON calls to a server that the settings name, with failures sorted by whether waiting may cure them."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from registry.model.errors import ModelFailure, ModelUnreachable, PromptTooLong

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

CONNECT_SECONDS = 5
MOST_REPLY_BYTES = 32 * 2**20
# These say nothing of the text that was sent: a wrong address, key or model name, or a server that is not ready.
_NOT_SERVING = {401, 403, 404, 405, 408, 429, 501, 502, 503, 504}
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too (?:long|large)")
_ADVICE = {401: "Check the key.", 403: "Check the key.", 404: "Check the address, and that it has the model."}


class Refusal(ModelFailure):
    """`said` is the server's own words. They may quote the text, so only whoever sent that may see them."""

    def __init__(self, message: str, status: int, said: str) -> None:
        super().__init__(message)
        self.status = status
        self.said = said


class Server:
    def __init__(self, role: str, url: str, key: str | None) -> None:
        import httpx  # which takes 5 MB, and most setups name no server

        self._new_client = partial(
            httpx.AsyncClient,
            base_url=url,
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            verify=httpx.create_ssl_context(trust_env=False),
            trust_env=False,  # stored text goes to the address that was given, and through no proxy
        )
        self._idle: list[httpx.AsyncClient] = []
        self._network_error = httpx.HTTPError
        self._closed_early = (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError)
        self.name = f"The {role} at {httpx.URL(url).copy_with(userinfo=b'')}".rstrip("/")

    async def post(self, path: str, body: dict[str, Any], reply_type: type[T], seconds: float) -> T:
        return await self.call("POST", path, reply_type, seconds, content=msgspec.json.encode(body))

    async def call(self, method: str, path: str, reply_type: type[T], seconds: float, **request: Any) -> T:
        try:
            async with asyncio.timeout(seconds), self._exchange(method, path, **request) as reply:
                content = await self._content(reply)
        except TimeoutError:
            raise ModelUnreachable(f"{self.name} did not answer in {seconds:g} s.") from None
        return self.decoded(content, reply_type)

    async def lines(self, path: str, body: dict[str, Any], silence_seconds: float) -> AsyncGenerator[bytes, None]:
        """Each as it comes. Closing this closes the connection, which is how a server is told to stop."""
        timeout = (CONNECT_SECONDS, silence_seconds, silence_seconds, None)
        request: dict[str, Any] = {"content": msgspec.json.encode(body), "timeout": timeout}
        async with self._exchange("POST", path, may_repeat=True, **request) as reply:
            rest = b""
            async for chunk in reply.aiter_bytes():
                *whole, rest = (rest + chunk).split(b"\n")
                self._check_size(rest)
                for line in whole:
                    yield line
            yield rest

    def decoded(self, content: bytes | bytearray, reply_type: type[T]) -> T:
        try:
            return msgspec.json.decode(content, type=reply_type)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise ModelFailure(f"{self.name} sent a reply that is not of its API.") from None

    @asynccontextmanager
    async def _exchange(
        self, method: str, path: str, *, may_repeat: bool = False, **request: Any
    ) -> AsyncIterator["httpx.Response"]:
        """llama-server closes a connection after a stream without saying so, and the next request may be on it."""
        try:
            async with self._client() as client:
                send = partial(client.send, client.build_request(method, path, **request), stream=True)
                try:
                    opened = await send()
                except self._closed_early:
                    if not may_repeat:
                        raise
                    opened = await send()
                async with aclosing(opened) as reply:
                    if reply.status_code != HTTPStatus.OK:
                        raise self._refusal(reply.status_code, await self._content(reply))
                    yield reply
        except self._network_error as error:
            raise ModelUnreachable(f"{self.name} cannot be reached ({type(error).__name__}).") from None

    @asynccontextmanager
    async def _client(self) -> AsyncIterator["httpx.AsyncClient"]:
        """One for each call under way. In a shared one, a call that is cancelled as it connects keeps its connection
        for ever, and a hundred of those fill the pool."""
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            yield client
        except BaseException:
            await client.aclose()
            raise
        self._idle.append(client)

    def _refusal(self, status: int, content: bytearray) -> ModelFailure:
        message = f"{self.name} answered with status {status}. {_ADVICE.get(status, '')}".strip()
        if status in _NOT_SERVING or status < HTTPStatus.BAD_REQUEST:
            return ModelUnreachable(message)
        said = content[:2000].decode(errors="replace")
        if _TOO_LONG.search(said.lower()):
            return PromptTooLong("The text does not fit in the model's context.")
        return Refusal(message, status, said)

    async def _content(self, reply: "httpx.Response") -> bytearray:
        content = bytearray()
        async for chunk in reply.aiter_bytes():
            content += chunk
            self._check_size(content)
        return content

    def _check_size(self, content: bytes | bytearray) -> None:
        if len(content) > MOST_REPLY_BYTES:
            raise ModelFailure(f"{self.name} sent a reply of over {MOST_REPLY_BYTES // 2**20} MiB.")
