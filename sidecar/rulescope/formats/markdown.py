"""Parses Markdown, to tell prose from code, comments, headings and links, and quotes text in it."""

import io
import re
from typing import TYPE_CHECKING

from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.formats import bom

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# What can open a block, a cell or a span, or nest one in another.
_MARKS = ("\n", "\r", "- ", "+ ", ". ", ") ", "\t", *"*_`[]<>|~&!\\")


def lines(text: str) -> list[str]:
    """The lines with their endings, numbered as an editor and the parser number them."""
    return io.StringIO(text, newline="").readlines()


def code_span(text: str) -> str:
    """One line of text in as many backticks as it takes to keep it text."""
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def affordable(text: str) -> str:
    """The text, unless parsing it could take too long. Then it raises `LimitError`."""
    if len(text) > limits.MARKDOWN_CHARACTERS:
        limit = f"{limits.MARKDOWN_CHARACTERS:,} characters"
    elif len(text) > limits.MARKDOWN_MARKS and sum(map(text.count, _MARKS)) > limits.MARKDOWN_MARKS:
        limit = f"{limits.MARKDOWN_MARKS:,} line breaks and marks"
    else:
        return text
    raise limits.LimitError(f"its Markdown is past Rulescope's limit of {limit}")


@cached(16, by="text")
def blocks(text: str) -> "list[Token]":
    """The block tokens, each with its lines in `map` and its inline content unparsed. May raise `LimitError`."""
    return _parser(inline=False).parse(affordable(text))


def spans(content: str) -> "list[Token]":
    """The inline tokens of one block's content."""
    return _parser(inline=True).parseInline(content)[0].children or []


@cached(2)
def _parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser if inline else parser.disable(["inline", "text_join"])


def conflicts(text: str) -> list[int]:
    """The line (from 1) at which each merge conflict opens. Git writes three markers, each at the start of a line."""
    found: list[int] = []
    opened = divided = 0
    for number, line in enumerate(lines(bom.strip(text)) if "<<<<<<< " in text else (), 1):
        if line.startswith("<<<<<<< "):
            opened = number
        elif line.rstrip() == "=======":
            divided = number
        elif line.startswith(">>>>>>> ") and 0 < opened < divided:
            found.append(opened)
            opened = 0
    return found


def code_lines(text: str) -> set[int]:
    """The lines (from 1) that are in blocks of code. May raise `LimitError`."""
    code = (token.map for token in blocks(text) if token.type in ("fence", "code_block") and token.map)
    return {at + 1 for start, end in code for at in range(start, end)}
