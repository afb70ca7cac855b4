"""Finds `@path` imports as Claude Code finds them."""

import re

from rulescope.agents.claude.lexer import blocks, comment_residue, runs_of_text
from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.formats import markdown
from rulescope.formats.imports import Import


@cached(512, by="text")
def markdown_imports(text: str) -> tuple[Import, ...]:
    """Imports in Markdown prose, which leaves out code, comments and HTML, except in the text of a list item.

    May raise `LimitError`. It stops at the first that is past the limit on imports, where a run stops too.
    """
    if "@" not in text or not re.search(r"(?<![^\W_])@", text):
        return ()
    # The usual CLAUDE.md is not worth loading a parser for.
    if pointer := re.fullmatch(r"@([A-Za-z]+\.md)\n?", text):
        return (Import(pointer[1], f"@{pointer[1]}", 1, 0),)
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
                found[name] = Import(name, written, *_place(written, lines, range(*token.map)))
    return tuple(found.values())


def _place(written: str, lines: list[str], block: range) -> tuple[int, int]:
    """The line and column of an import, passing over an address or a longer path that holds its text."""
    whole = re.compile(rf"(?<![^\W_]){re.escape(written)}(?!_*[^\W_]|[/-]|\.\w)")
    for at in block:
        if written in lines[at] and (found := whole.search(lines[at])):
            return at + 1, found.start()
    return block[0] + 1, max(0, lines[block[0]].find(written))
