"""What the web says to a message, as reference for the model. It is given only the message, and stores nothing."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from registry.assistant.context import WEB_TAG, inert
from registry.assistant.routing import Intent
from registry.enrich.sensitivity import is_secret
from registry.gateway.wording import Footer, safe_url
from registry.language.text import both_ends, fold, passages, shorten
from registry.model.errors import WebFailure
from registry.model.time import now
from registry.process.aside import Aside
from registry.providers.search import Result, WebSearch
from registry.recall.terms import terms_of

if TYPE_CHECKING:
    from registry.providers.pages import Page

log = logging.getLogger(__name__)

MOST_RESULTS, MOST_TRIED, MOST_READ = 5, 6, 4
QUERY_CHARACTERS, TITLE_CHARACTERS = 300, 100
PASSAGE_BYTES, MOST_PASSAGES = 500, 400
FRAME_BYTES = 500  # of the tags and the instructions


@dataclass(frozen=True)
class Found:
    intent: Intent
    texts: list[tuple[str, str, str]]  # title, address and text
    remarks: list[str]  # to the model
    footer: Footer

    def within(self, room: int) -> str:
        """The reference, in at most about so many bytes. Its sources are noted in the footer."""
        prompt, items = self.footer.words["prompt"], []
        self.footer.sources, self.footer.in_part = [(title, url) for title, url, _ in self.texts], []
        room -= FRAME_BYTES
        for number, (title, url, text) in enumerate(self.texts, 1):
            heading = f"[{number}] {inert(shorten(title, TITLE_CHARACTERS))} ({safe_url(url)[:200]})"
            share = room // (len(self.texts) - number + 1) - len(heading.encode())
            excerpt, is_whole = _excerpt(text, self.intent.text, share)
            items.append(f"{heading}\n  {excerpt}")
            room -= len(items[-1].encode())
            if not is_whole and self.intent.route == "url":
                self.footer.in_part.append(url)
        if not items:
            return "\n".join(self.remarks)
        block = [f"<{WEB_TAG}>", prompt["reference"].format(today=_today()), *items, f"</{WEB_TAG}>"]
        return "\n".join([*block, prompt["compare" if self.intent.route == "research" else "cite"], *self.remarks])


class Web:
    def __init__(self, searxng_url: str | None) -> None:
        self._search = WebSearch(searxng_url) if searxng_url else None

    async def gather(self, intent: Intent, allowed: Collection[str], footer: Footer) -> Found:
        """What went wrong is noted in the footer."""
        if intent.route == "url":
            return Found(intent, *await self._pages(intent, allowed, footer), footer)
        try:
            return Found(intent, await self._results(intent, allowed), [], footer)
        except WebFailure as failure:
            if failure.__cause__:
                log.warning("%s", failure.__cause__)
            footer.notice("unverified", reason=footer.words["reasons"][str(failure)])
            return Found(intent, [], [footer.words["prompt"]["unverified"].format(today=_today())], footer)

    async def _results(self, intent: Intent, allowed: Collection[str]) -> list[tuple[str, str, str]]:
        if self._search is None:
            raise WebFailure("no_engine")
        if is_secret(fold(query := " ".join(both_ends(intent.text, QUERY_CHARACTERS // 2).split()))):
            raise WebFailure("secret")
        results = list({result.url: result for result in await self._search.search(query)}.values())
        if intent.route == "web":
            return [_snippet(result) for result in results[:MOST_RESULTS]]
        tried = results[:MOST_TRIED]
        pages = await self._read([result.url for result in tried], allowed)
        read = [
            (it.title or "", it.url, page.text)
            for it, page in zip(tried, pages, strict=True)
            if not isinstance(page, WebFailure)
        ]
        unread = [_snippet(it) for it, page in zip(tried, pages, strict=True) if isinstance(page, WebFailure)]
        return [*read, *unread][:MOST_READ]

    async def _pages(
        self, intent: Intent, allowed: Collection[str], footer: Footer
    ) -> tuple[list[tuple[str, str, str]], list[str]]:
        texts, remarks = [], []
        for url, page in zip(intent.urls, await self._read(intent.urls, allowed), strict=True):
            if isinstance(page, WebFailure):
                footer.notice("unread", url=safe_url(url), reason=footer.words["reasons"][str(page)])
                remarks.append(footer.words["prompt"]["unread"].format(url=safe_url(url)))
            else:
                texts.append((page.title, url, page.text))
        return texts, remarks

    async def _read(self, urls: Sequence[str], allowed: Collection[str]) -> list["Page | WebFailure"]:
        from registry.providers.pages import read_page  # with httpx, which most services never load

        async def attempt(url: str, extractor: Aside) -> "Page | WebFailure":
            try:
                return await read_page(url, allowed, extractor)
            except WebFailure as failure:
                return failure

        with closing(Aside(niceness=0)) as extractor:  # its own, so that a slow page holds up no other chat
            return await asyncio.gather(*(attempt(url, extractor) for url in urls))


def _today() -> date:
    return now().astimezone().date()


def _snippet(result: Result) -> tuple[str, str, str]:
    return result.title or "", result.url, f"{(result.published or '')[:10]} {result.content or ''}".strip()


def _excerpt(text: str, question: str, most_bytes: int) -> tuple[str, bool]:
    """The passages that share the most words with the question, and of equals the first. And whether that is all."""
    head = text[: PASSAGE_BYTES * MOST_PASSAGES // 3 + max(most_bytes, 0)]
    if len(head) == len(text) and len((whole := inert(text)).encode()) <= most_bytes:
        return whole, True
    pieces = [inert(piece) for piece in passages(head, max(min(PASSAGE_BYTES, most_bytes // 2), 50))]
    asked = {term for term in terms_of(fold(both_ends(question))) if len(term) > 1}
    ranked = sorted(range(len(pieces)), key=lambda n: (bool(n), -len(asked.intersection(terms_of(fold(pieces[n]))))))
    chosen = []
    for place in ranked:
        if (most_bytes := most_bytes - len(pieces[place].encode()) - 3) < 0:
            break
        chosen.append(place)
    return "\n  ".join(pieces[place] for place in sorted(chosen)), False
