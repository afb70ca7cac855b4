"""An `@path` import, and the finding of them as Claude Code finds them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from rulescope.formats import markdown
from rulescope.formats.claude import comment_residue

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@dataclass(frozen=True)
class Import:
    """`name` is the path that the agent looks for. `written` starts with its `@`, at `line` (from 1) and `column`."""

    name: str
    written: str
    line: int
    column: int


@lru_cache(maxsize=512)
def markdown_imports(text: str) -> tuple[Import, ...]:
    """Imports in Markdown prose, which leaves out code, comments and HTML, except in the text of a list item."""
    if not re.search(r"(?<![^\W_])@", text):
        return ()
    lines = markdown.lines(text)
    found: dict[str, Import] = {}
    enclosing: list[str] = []
    for token in _parser(inline=False).parse(text):
        if token.nesting:
            enclosing = [*enclosing, token.type] if token.nesting > 0 else enclosing[:-1]
        if "@" not in token.content or not token.map:
            continue
        runs = [comment_residue(token.content) or ""] if token.type == "html_block" else []
        if token.type == "inline":
            runs = [token.content] if enclosing[-2:] == ["list_item_open", "paragraph_open"] else []
            runs += _runs_of_text(token.content)
        for match in (match for run in runs for match in re.finditer(r"(?:^|[\s\ufeff])(@(?:[^\s\\]|\\ )+)", run)):
            written = match[1].partition("#")[0].rstrip(".,;:!?)]}")
            name = written[1:].replace("\\ ", " ")
            if re.match(r"~/|/.|[\w.-]", name, re.ASCII):
                line = next((at for at in range(*token.map) if written in lines[at]), token.map[0])
                found.setdefault(name, Import(name, written, line + 1, max(0, lines[line].find(written))))
    return tuple(found.values())


def _runs_of_text(content: str) -> list[str]:
    """Markup ends a run, and so does an escaped character. A backslash that escapes nothing is text."""
    runs = [""]
    for span in _parser(inline=True).parseInline(content)[0].children or []:
        if span.type == "text" or (span.type == "text_special" and span.content == span.markup):
            runs[-1] += span.content
        else:
            runs.append("")
    return runs


@cache
def _parser(*, inline: bool) -> "MarkdownIt":
    """Claude Code knows no tables, struck text or entities."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["entity", "text_join", *([] if inline else ["inline"])])
