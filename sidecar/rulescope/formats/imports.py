"""An `@path` import, and the finding of them as Claude Code finds them."""

import itertools
import re
from dataclasses import dataclass
from functools import lru_cache

from rulescope.formats import markdown


@dataclass(frozen=True)
class Import:
    """`name` is the path that the agent looks for. `written` starts with its `@`, at `line` (from 1) and `column`."""

    name: str
    written: str
    line: int
    column: int


@lru_cache(maxsize=512)
def markdown_imports(text: str) -> tuple[Import, ...]:
    """Imports in Markdown prose, which leaves out code, comments and HTML, except in the text of a tight list item."""
    if "@" not in text:
        return ()
    lines = markdown.lines(text)
    found: dict[str, Import] = {}
    tokens = markdown.blocks(text.replace("\ufeff", "", text.startswith("\ufeff")))
    for before, token in itertools.pairwise(tokens):
        if token.type != "inline" or "@" not in token.content or not token.map:
            continue
        runs = [span.content for span in markdown.spans(token.content) if span.type == "text"]
        for run in [token.content, *runs] if before.hidden else runs:
            for match in re.finditer(r"(?:^|\s)(@(?:[^\s\\]|\\ )+)", run):
                written = match[1].partition("#")[0].rstrip(".,;:!?)")
                name = written[1:].replace("\\ ", " ")
                if re.match(r"~/|/.|[\w.-]", name, re.ASCII):
                    line = next((at for at in range(*token.map) if written in lines[at]), token.map[0])
                    found.setdefault(name, Import(name, written, line + 1, max(0, lines[line].find(written))))
    return tuple(found.values())
