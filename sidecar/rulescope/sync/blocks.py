"""The parts of an AGENTS.md that sync keeps: the index, and the text of imports."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from rulescope.core import paths
from rulescope.formats import guidance, markdown, sync_marks
from rulescope.formats.sync_marks import Mark
from rulescope.sync.draft import Setting


class Block(NamedTuple):
    """`lines` (from 0) include its two marks. One that has lost its end is only its first line, and is edited."""

    mark: Mark
    lines: range
    text: str

    @property
    def has_end(self) -> bool:
        return len(self.lines) > 1

    @property
    def is_edited(self) -> bool:
        return self.mark.sum != sync_marks.sum_of(self.text)


def blocks(text: str) -> Iterator[Block]:
    lines, found = markdown.lines(text), list(sync_marks.marks(text))
    for mark, after in zip(found, [*found[1:], None], strict=False):
        if mark.kind in ("index", "import"):
            end = after.line if after and after.kind == "end" else mark.line
            inner = "".join(lines[mark.line + 1 : end])
            # A formatter's choice of bullet is no edit.
            inner = re.sub(r"(?m)^[*+] ", "- ", inner) if mark.kind == "index" else inner
            yield Block(mark, range(mark.line, end + 1), inner)


def source_of(path: str, block: Block) -> str:
    return paths.join(os.path.dirname(path), block.mark.source)


def written(text: str, block: Block) -> set[str]:
    """A block's lines as they stand, marks included."""
    return {
        line.written for line in guidance.lines("".join(markdown.lines(text)[block.lines.start : block.lines.stop]))
    }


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
