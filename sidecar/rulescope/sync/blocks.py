"""The parts of an AGENTS.md that sync keeps: the index, and the text of imports."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from rulescope.core import paths
from rulescope.formats import markdown, sync_marks
from rulescope.formats.sync_marks import Mark
from rulescope.sync.draft import Setting


class Block(NamedTuple):
    """`lines` (from 0) include its two marks. One that has lost its end is only its first line, and is edited."""

    mark: Mark
    lines: range
    text: str

    @property
    def is_edited(self) -> bool:
        return self.mark.sum != sync_marks.sum_of(self.text)


def blocks(text: str) -> Iterator[Block]:
    lines, found = markdown.lines(text), list(sync_marks.marks(text))
    for mark, after in zip(found, [*found[1:], None], strict=False):
        if mark.kind in ("index", "import"):
            end = after.line if after and after.kind == "end" else mark.line
            yield Block(mark, range(mark.line, end + 1), "".join(lines[mark.line + 1 : end]))


def source_of(path: str, block: Block) -> str:
    return paths.join(os.path.dirname(path), block.mark.source)


def replaced(text: str, lines: range, new: str) -> str:
    written = markdown.lines(text)
    return "".join([*written[: lines.start], new, *written[lines.stop :]])


def without(text: str, block: Block) -> str:
    """The text less a block and the blank line that set it off."""
    lines = markdown.lines(text)
    above, below = "".join(lines[: block.lines.start]), "".join(lines[block.lines.stop :])
    return above + below.lstrip("\n") if below.strip() or not above else above.rstrip("\n") + "\n"


def without_ours(setting: Setting, path: str, text: str) -> str:
    """The text as its author would have it: each import as its `@` line, and no index.

    A block that is edited, or whose source is gone, may hold the only copy of some text, so it stays.
    """
    for block in reversed([block for block in blocks(text) if not block.is_edited]):
        if block.mark.kind == "index":
            text = without(text, block)
        elif setting.snapshot.is_file(source_of(path, block)):
            text = replaced(text, block.lines, f"@{block.mark.source}\n")
    return text
