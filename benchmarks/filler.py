"""100,000 different paragraphs of real Japanese and English, from manuals that Debian packages. None is kept here."""

import html
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGES = (
    *("libreoffice-help-ja", "gimp-help-ja", "debian-reference-ja", "kicad-doc-ja", "lilypond-doc-html-ja"),
    *("libreoffice-help-en-us", "python3.11-doc", "postgresql-doc-15", "git-doc"),
)
CACHE = Path(sys.prefix, "benchmark-cache")


def paragraphs(count):
    """The same ones, in the same order, for as long as the packages are the same."""
    if not (file := CACHE / "paragraphs.json").exists():
        CACHE.mkdir(exist_ok=True)
        file.write_text(json.dumps(_extract()))
    found = json.loads(file.read_text())
    assert len(found) >= count, f"only {len(found):,} paragraphs"
    return found[:count]


def _extract():
    found = set()
    with tempfile.TemporaryDirectory() as folder:
        unpack = f"apt-get download -qq {' '.join(PACKAGES)} && for deb in *.deb; do dpkg-deb -x $deb .; done"
        subprocess.run(unpack, shell=True, cwd=folder, check=True, capture_output=True)
        for page in filter(Path.is_file, Path(folder).rglob("*.html")):
            for markup in re.findall(r"(?s)<p\b[^>]*>(.*?)</p>", page.read_text(errors="ignore")):
                found.add(" ".join(html.unescape(re.sub("<[^>]+>", "", markup)).split()))
    kept = sorted(text for text in found if 40 <= len(text.encode()) <= 900)
    random.Random(0).shuffle(kept)
    return kept
