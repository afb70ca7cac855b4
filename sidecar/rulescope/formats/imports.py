"""An `@path` import, and the finding of them as Claude Code finds them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rulescope import limits
from rulescope.formats import markdown
from rulescope.formats.claude_markdown import blocks, comment_residue, runs_of_text


@dataclass(frozen=True)
class Import:
    """`name` is the path that the agent looks for. `written` starts with its `@`, at `line` (from 1) and `column`."""

    name: str
    written: str
    line: int
    column: int


@lru_cache(maxsize=512)
def markdown_imports(text: str) -> tuple[Import, ...]:
    """Imports in Markdown prose, which leaves out code, comments and HTML, except in the text of a list item.

    May raise `LimitError`. It stops at the first that is past the limit on imports, where a run stops too.
    """
    if not re.search(r"(?<![^\W_])@", text):
        return ()
    tokens, lines = blocks(text), markdown.lines(text)
    found: dict[str, Import] = {}
    enclosing: list[str] = []
    for token in tokens:
        if token.nesting:
            enclosing = [*enclosing, token.type] if token.nesting > 0 else enclosing[:-1]
        if "@" not in token.content or not token.map:
            continue
        runs = [comment_residue(token.content) or ""] if token.type == "html_block" else []
        if token.type == "inline":
            runs = [token.content] if enclosing[-2:] == ["list_item_open", "paragraph_open"] else []
            runs += runs_of_text(token.content)
        for match in (match for run in runs for match in re.finditer(r"(?:^|[\s\ufeff])(@(?:[^\s\\]|\\ )+)", run)):
            written = match[1].partition("#")[0]
            # The punctuation of a sentence is let go only after a Markdown file's name.
            if (bare := written.rstrip(".,;:!?)]}")).lower().endswith(".md"):
                written = bare
            name = written[1:].replace("\\ ", " ")
            if name not in found and len(found) <= limits.IMPORTS and re.match(r"~/|/.|[\w.-]", name, re.ASCII):
                line = next((at for at in range(*token.map) if written in lines[at]), token.map[0])
                found[name] = Import(name, written, line + 1, max(0, lines[line].find(written)))
    return tuple(found.values())
