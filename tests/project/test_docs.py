import re

import pytest

from registry.config import Config
from tests.service import ROOT
from tests.surface import commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_settings_page_lists_every_setting_and_no_other():
    listed = set(re.findall(r"(?m)^\| `LKR_(\w+)`", text_of("settings.md")))
    assert listed == {"HOME", *(name.upper() for name in Config.__struct_fields__)}


def test_the_commands_page_lists_every_command():
    assert [line for line in commands() if f"`{line}" not in text_of("commands.md")] == []


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        headings = re.findall(r"(?m)^#+ (.+)", (page.parent / target if target else page).read_text("utf-8", "replace"))
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
