"""The library's page: its examples run without a disk, and it describes every public name."""

import re
from pathlib import Path

import pytest

import rulescope
from rulescope.workspace.readers import DiskReader

PAGE = (Path(__file__).parents[1] / "docs" / "library.md").read_text(encoding="utf-8")
FIRST, SECOND = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", [FIRST, SECOND], ids=["memory", "own reader"])
def test_example(example, monkeypatch):
    monkeypatch.setattr(DiskReader, "kind", lambda _, path: pytest.fail(f"the disk was asked for {path}"))
    exec(compile(example, "library.md", "exec"), {})


def test_every_public_name_is_described():
    names = [*rulescope.__all__, *(name for name in vars(rulescope.Run) if not name.startswith("_"))]
    assert [name for name in names if not re.search(rf"`{name}\b", PAGE)] == []
