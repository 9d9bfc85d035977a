"""The article in a page. It runs in a process of its own, which a hostile page cannot hang the service with."""

import re
from dataclasses import dataclass

_CHARSET = re.compile(rb"""(?i)<meta[^>]+charset=["']?([\w-]+)""")
_SHIFT_JIS = re.compile(r"(?i)^(?:shift.?jis|x-sjis|windows-31j)$")
_WEB_CHARSET = re.compile(
    r"(?i)(?:utf-?8|utf-16(?:[bl]e)?|shift[-_]jis|x-sjis|windows-(?:31j|125[0-8])|euc-(?:jp|kr)|iso-2022-jp"
    r"|iso-8859-(?:[1-9]|1[3-6])|gbk|gb2312|gb18030|big5|koi8-[ru])\Z"
)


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
    # Pages that say Shift_JIS mean Microsoft's, as browsers take them to.
    declared = _SHIFT_JIS.sub("cp932", declared) if declared and _WEB_CHARSET.match(declared) else None
    text = download.content.decode(declared or "utf-8-sig", "replace")
    if not download.is_html:
        return "", text
    found = trafilatura.bare_extraction(
        text if declared else download.content, include_comments=False, with_metadata=True
    )
    return ("", "") if found is None or isinstance(found, dict) else (found.title or "", found.text or "")
