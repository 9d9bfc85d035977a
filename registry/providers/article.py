"""The article in a page. It runs in a process of its own, which a hostile page cannot hang the service with."""

import re
from dataclasses import dataclass

_CHARSET = re.compile(rb"""(?i)<meta[^>]+charset=["']?([\w-]+)""")
_SHIFT_JIS = re.compile(r"(?i)^(?:shift.?jis|x-sjis|windows-31j)$")


@dataclass(frozen=True)
class Download:
    content: bytes
    is_html: bool
    charset: str | None


def article_in(download: Download) -> tuple[str, str]:
    """Its title and text."""
    import trafilatura  # which takes 28 MB

    declared = download.charset or (
        download.is_html and (tag := _CHARSET.search(download.content[:4096])) and tag[1].decode()
    )
    try:
        # Pages that say Shift_JIS mean Microsoft's, as browsers take them to.
        text = download.content.decode(_SHIFT_JIS.sub("cp932", declared or "utf-8-sig"), "replace")
    except LookupError:
        return "", ""
    if not download.is_html:
        return "", text
    found = trafilatura.bare_extraction(
        text if declared else download.content, include_comments=False, with_metadata=True
    )
    return ("", "") if found is None or isinstance(found, dict) else (found.title or "", found.text or "")
