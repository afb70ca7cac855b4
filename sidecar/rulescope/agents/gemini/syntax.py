"""Finds `@path` imports as Gemini CLI does: any word after white space, unless backticks are round it."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.formats.imports import Import

# Runs of backticks are bounded so that a file full of them cannot make the search quadratic.
_CODE = re.compile(r"(`{1,32}).*?\1", re.DOTALL)
_WORD = re.compile(r"(?:(?<![^ \t\r\n])|(?<=\A\ufeff))@([A-Za-z./][^ \t\r\n]*|~/[^ \t\r\n]+)")


@cached(512, by="text")
def at_words(text: str) -> tuple[tuple[int, Import], ...]:
    """Each import with its offset. Those after `~/` or a BOM are listed too, though Gemini CLI leaves them as text."""
    if "@" not in text:
        return ()
    return words_outside(text, [edge for code in _CODE.finditer(text) for edge in code.span()])


def words_outside(text: str, edges: Sequence[int]) -> tuple[tuple[int, Import], ...]:
    """The same, given the offsets at which each stretch of code starts and ends."""
    starts = [0, *(ending.end() for ending in re.finditer(r"\r\n?|\n", text))]
    found: list[tuple[int, Import]] = []
    for word in _WORD.finditer(text):
        # One past the limit is enough for a run to say so.
        if len(found) > limits.IMPORTS:
            break
        if bisect_right(edges, word.start()) % 2 == 0:
            line = bisect_right(starts, word.start())
            found.append((word.start(), Import(word[1], word[0], line, word.start() - starts[line - 1])))
    return tuple(found)
