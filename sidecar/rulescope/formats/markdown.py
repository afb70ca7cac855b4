"""Parses Markdown, to tell prose from code, comments, headings and links."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


def lines(text: str) -> list[str]:
    """The lines with their endings, numbered as an editor and the parser number them."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


@lru_cache(maxsize=16)
def blocks(text: str) -> "list[Token]":
    """The block tokens, each with its lines in `map`. Inline content is left unparsed, since that is the slow part."""
    return _parser(inline=False).parse(text)


def spans(content: str) -> "list[Token]":
    """The inline tokens of one block's content."""
    return _parser(inline=True).parseInline(content)[0].children or []


@cache
def _parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser if inline else parser.disable(["inline", "text_join"])
