"""Fetches a web page and takes its article. Every hop is checked, and is then made to the address that was checked."""

import asyncio
import socket
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx

from registry.model.errors import WebFailure
from registry.process.aside import Aside
from registry.providers.addresses import is_public
from registry.providers.article import Download, article_in

MOST_BYTES = 3 * 2**20
FETCH_SECONDS, EXTRACT_SECONDS = 10, 20
MOST_REDIRECTS = 5
READABLE = ("text/", "application/xhtml+xml", "application/json")
HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; lkr)",
    "Accept": "text/html, text/*;q=0.9",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    text: str


@cache
def _tls() -> SSLContext:
    return httpx.create_ssl_context()


async def read_page(url: str, allowed: Collection[str], extractor: Aside) -> Page:
    """`allowed` names hosts, or hosts with ports, that may have private addresses."""
    try:
        async with asyncio.timeout(FETCH_SECONDS):
            download = await _fetch(httpx.URL(url), allowed)
        async with asyncio.timeout(EXTRACT_SECONDS):
            [(title, text)] = await extractor.run(article_in, [download])
    except TimeoutError:
        raise WebFailure("too_slow") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, OverflowError, EOFError, zlib.error):
        raise WebFailure("unreachable") from None
    if not text.strip():
        raise WebFailure("no_text")
    return Page(url, title, text)


async def _fetch(url: httpx.URL, allowed: Collection[str]) -> Download:
    for _ in range(MOST_REDIRECTS + 1):
        if isinstance(found := await _get(url, await _addresses(url, allowed)), Download):
            return found
        url = url.join(found)
    raise WebFailure("unreachable")


async def _addresses(url: httpx.URL, allowed: Collection[str]) -> list[str]:
    if url.scheme not in ("http", "https") or not url.host:
        raise WebFailure("unreachable")
    port = url.port or (443 if url.scheme == "https" else 80)
    found = await asyncio.get_running_loop().getaddrinfo(url.raw_host.decode(), port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    host = f"[{url.host}]" if ":" in url.host else url.host
    if {url.host, host, f"{host}:{port}"}.isdisjoint(allowed) and not all(map(is_public, addresses)):
        raise WebFailure("private")
    return addresses


async def _get(url: httpx.URL, addresses: list[str]) -> Download | str:
    """The page, or where it has moved to."""
    request: dict[str, Any] = {
        "headers": HEADERS | {"Host": url.netloc.decode()},
        "extensions": {"sni_hostname": url.raw_host.decode()},
    }
    timeout = httpx.Timeout(None, connect=3)
    for address in addresses:
        async with httpx.AsyncClient(verify=_tls(), trust_env=False, timeout=timeout) as client:
            try:
                async with client.stream("GET", url.copy_with(host=address, userinfo=b""), **request) as reply:
                    return reply.headers["Location"] if reply.has_redirect_location else await _download(reply)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
    raise WebFailure("unreachable")


async def _download(reply: httpx.Response) -> Download:
    kind = reply.headers.get("Content-Type", "text/html").lower()
    if not reply.is_success:
        raise WebFailure("refused")
    if not kind.startswith(READABLE):
        raise WebFailure("no_text")
    # Unpacked here, because the library would unpack a small body to any size before it could be measured.
    is_packed = reply.headers.get("Content-Encoding", "identity").lower() != "identity"
    content, received, unpacker = bytearray(), 0, zlib.decompressobj(zlib.MAX_WBITS | 32)
    async for chunk in reply.aiter_raw():
        content += unpacker.decompress(chunk, MOST_BYTES + 1 - len(content)) if is_packed else chunk
        if max(len(content), received := received + len(chunk)) > MOST_BYTES:
            raise WebFailure("too_large")
    return Download(bytes(content), "html" in kind, reply.charset_encoding)
