"""The manual's links lead somewhere, and the README lists each page."""

import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
MANUAL = sorted((PROJECT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [PROJECT / "README.md", PROJECT / "AGENTS.md", *MANUAL], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_the_readme_lists_each_page():
    readme = prose(PROJECT / "README.md")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []
