"""The comments by which `rulescope sync` knows its own text, and by which a person keeps text for one agent."""

import re
import zlib
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from rulescope.formats import intent, markdown

VERSION = 1
END = "<!-- rulescope:end -->"
POINTER = f"<!-- rulescope:pointer v{VERSION} -->"
# The same above a person's text that is for every agent, but could not be moved to AGENTS.md.
SHARED = "shared"
POINTER_ABOVE_SHARED = f"<!-- rulescope:pointer v{VERSION} {SHARED} -->"
# A file of this name in a generator's folder says that sync has taken its rules over.
TAKEN_OVER = "RULESCOPE-TOOK-OVER.txt"

_MARK = re.compile(r"<!-- *rulescope:([a-z]+)(?: +v(\d{1,9}))?(?: +sum=([0-9a-f-]+))?(.*)-->")
_SOURCE = re.compile(r"Generated from (.+); edit that file\.")
_FENCE = re.compile(r"([ \t]*(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})")


class Mark(NamedTuple):
    """A comment on a line (from 0) of its own. `sum` is that of the text as it was written."""

    kind: str
    line: int
    version: int
    sum: str
    rest: str

    @property
    def source(self) -> str:
        """The path that a copy or an import is of."""
        found = _SOURCE.fullmatch(self.rest)
        return unquote(found[1] if found else self.rest)


def marks(text: str) -> Iterator[Mark]:
    """Those outside blocks of code, where one would be an example."""
    fence = ""
    for at, line in enumerate(markdown.lines(text) if "rulescope:" in text else ()):
        fence = _fence_after(line := line.lstrip("\ufeff"), fence)
        if not fence and (found := _MARK.fullmatch(line.strip())):
            yield Mark(found[1], at, int(found[2] or VERSION), found[3] or "", found[4].strip())


def closing_fence(text: str) -> str:
    """The line that would close a block of code which the text leaves open, and which would hide any mark after it."""
    fence = ""
    for line in markdown.lines(text) if "```" in text or "~~~" in text else ():
        fence = _fence_after(line, fence)
    return fence


def _fence_after(line: str, fence: str) -> str:
    if fence:
        return "" if line.strip().startswith(fence.strip()) and not line.strip().strip(fence[-1]) else fence
    opening = _FENCE.match(line)
    return " " * len(opening[1]) + opening[2] if opening else ""


def first(text: str, kind: str) -> Mark | None:
    return next((mark for mark in marks(text) if mark.kind == kind), None)


def indexed(text: str) -> list[str]:
    """The paths that the index in this text names."""
    mark = first(text, "index")
    lines = takewhile(lambda line: END not in line, markdown.lines(text)[mark.line :]) if mark else ()
    return [name for line in lines for name in re.findall(r"`([^`]+)`", line[line.rfind(": `") :])]


def is_only_index(text: str) -> bool:
    found = list(marks(text))
    return [mark.kind for mark in found] == ["index", "end"] and not found[0].line and text.rstrip().endswith(END)


def sum_of(text: str) -> str:
    """Line endings, blank lines and spaces at a line's end do not count, since git and formatters change them."""
    lines = filter(None, (line.rstrip() for line in markdown.lines(text)))
    return f"{zlib.crc32(chr(10).join(lines).encode(errors='replace')):08x}"


def sums_of_copy(text: str) -> str:
    """The sum of a file's body and that of its header, less the mark. A formatter's choice of quotes does not count."""
    body = intent.body(text := without_copy_mark(text))
    header = re.sub(r"""[\s"'\ufeff]""", "", text[: len(text) - len(body)])
    return f"{sum_of(body)}-{sum_of(header)[:4]}"


def as_copy(text: str, source: str) -> str:
    """The text with a mark under its header."""
    body = intent.body(text)
    notice = f"Generated from {_escaped(source)}; edit that file."
    mark = f"<!-- rulescope:copy v{VERSION} sum={sums_of_copy(text)} {notice} -->"
    return "\n".join([text[: len(text) - len(body)], mark, "", body.lstrip("\n")]).lstrip("\n")


def without_copy_mark(text: str) -> str:
    mark = first(text, "copy")
    return "".join(line for at, line in enumerate(markdown.lines(text)) if at != mark.line) if mark else text


def as_block(kind: str, text: str, rest: str) -> str:
    """Text of ours within a person's file. No word in these marks may make the whole file look generated."""
    return (
        f"<!-- rulescope:{kind} v{VERSION} sum={sum_of(text)} {_escaped(rest)} -->\n\n{text.strip(chr(10))}\n\n{END}\n"
    )


def only(agent: str) -> str:
    return f"<!-- rulescope:only {agent} -->"


def _escaped(name: str) -> str:
    """A name can neither end the comment nor be taken for an import."""
    return re.sub(r"[%<>@\0-\x1f]", lambda found: f"%{ord(found[0]):02X}", name)
