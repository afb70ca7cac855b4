"""Finds and expands `@path` imports where Qwen Code departs from Gemini CLI."""

import re
from collections.abc import Iterator
from itertools import accumulate

from rulescope.agents.gemini.imports import HOPS, Expansion
from rulescope.agents.gemini.syntax import words_outside
from rulescope.agents.helpers import imported_by, past_limit
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.formats import markdown
from rulescope.formats.imports import Import
from rulescope.formats.javascript import trim
from rulescope.workspace.file import File

# An escaped character, or a span of code. Runs of backticks are bounded so that the search cannot become quadratic.
_SPAN = re.compile(r"\\.|(?<!`)(`{1,32})(?!`).*?(?<!`)\1(?!`)", re.DOTALL)


class QwenExpansion(Expansion):
    agent = "Qwen Code"
    keeps_missing = True

    def at_words(self, file: File) -> tuple[tuple[int, Import], ...]:
        try:
            return at_words(file.text)
        except LimitError as error:
            text = f"What it imports is not known: {error}."
            self.step.note("limit", file.path, None, text, reason=past_limit(error), certain=False)
            return ()

    def is_in_reach(self, path: str) -> bool:
        """It goes by the name, so a link may lead out."""
        return paths.inside(path, self.root)

    def is_on(self, chain: tuple[str, ...], path: str) -> bool:
        return path in chain

    def flat(self, file: File, reason: Reason) -> str:
        """Each file once, its last import first. One met again nearer the top is searched again."""
        blocks: dict[str, str] = {}
        depths: dict[str, int] = {}

        def visit(current: File, why: Reason, via: str | None, depth: int) -> None:
            name, text = current.path, trim(current.text)
            if name not in blocks:
                blocks[name] = f"--- File: {name} ---\n{text}\n--- End of File: {name} ---"
                self.record(current, text, why, via, False)
            depths[name] = depth
            for _, found, path in reversed(self.words(current, deeper=depth < HOPS)):
                if depths.get(path, HOPS + 1) > depth + 1 and isinstance(
                    child := self.fetch(current, found, path), File
                ):
                    visit(child, imported_by(self.step, name), name, depth + 1)

        visit(file, reason, None, 0)
        return "\n\n".join(blocks.values())


@cached(512, by="text")
def at_words(text: str) -> tuple[tuple[int, Import], ...]:
    """Each import with its offset. May raise `LimitError`."""
    # Most files have no such word, and need not be parsed.
    if "@" not in text or not words_outside(text, ()):
        return ()
    # It finds code in a text whose line endings are changed, and uses those offsets in the text as it was.
    return words_outside(text, [edge for code in _code(re.sub(r"\r\n?", "\n", text)) for edge in code])


def _code(text: str) -> Iterator[tuple[int, int]]:
    """Where Qwen Code sees code. It does not look into lists and tables, nor past a quotation's first long block."""
    starts = [0, *accumulate(map(len, markdown.lines(text)))]
    is_searched = True
    for token in markdown.blocks(text):
        if not token.map or token.type == "inline":
            continue
        (first, last), is_quoted = token.map, token.level > 0
        if token.type == "blockquote_open":
            is_searched = is_searched or not is_quoted
        elif not is_quoted:
            is_searched = token.type in ("fence", "code_block", "paragraph_open", "heading_open")
        elif last - first > 1 or token.type.endswith("list_open"):
            is_searched = False
        if is_searched and token.type in ("fence", "code_block"):
            yield starts[first], starts[last]
        elif is_searched and token.type in ("paragraph_open", "heading_open"):
            yield from (span.span() for span in _SPAN.finditer(text, starts[first], starts[last]) if span[1])
