"""A Markdown file as the layout checks compare it: its lines by kind, normalised."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.core.model import NOT_READ, UsageError
from rulescope.formats.guidance import Line as Guidance
from rulescope.formats.guidance import composed
from rulescope.formats.guidance import lines as guidance_lines
from rulescope.workspace.snapshot import Snapshot

AGENTS, CLAUDE = "AGENTS.md", "CLAUDE.md"
# One shared line is a title or a pitch, and two may be chance. Three in a row were copied.
RUN_LINES = 3
# More Markdown files than any repository that we tried has.
_KEPT_DOCUMENTS = 20_000
# The file is there, but what it holds is not known.
_UNKNOWN = ("unreadable", *NOT_READ)

_HEADER = re.compile(r"---[ \t]*\n(?:.*\n)*?---[ \t]*(?:\n|\Z)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_HEADING = re.compile(r"#{1,6}(?: |$)")
_WORD = re.compile(r"[^\W_]")

Kind = Literal["prose", "heading", "fence", "code"]
_CONTENT = ("prose", "code")


class Line(NamedTuple):
    """A line that is not blank. `text` is trimmed, in lower case and with single spaces; `number` is from 1."""

    number: int
    kind: Kind
    text: str

    @property
    def says_something(self) -> bool:
        return self.kind != "fence" and bool(_WORD.search(self.text))

    @property
    def title(self) -> str:
        """A heading without its level."""
        return self.text.strip("# ")


class Document:
    """One content, with what has been worked out about it."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def text(self) -> str:
        """The content without a BOM, and with every line ending as LF."""
        return self.data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")

    @property
    def blank(self) -> bool:
        return not self.text or self.text.isspace()

    @property
    def header_lines(self) -> int:
        header = _HEADER.match(self.text)
        return len(header[0].removesuffix("\n").split("\n")) if header else 0

    @cached_property
    def lines(self) -> list[Line]:
        return self.scan()

    @cached_property
    def guidance(self) -> dict[int, Guidance]:
        """The lines as a repair must tell them apart, by number: with their headings, and with the case of code."""
        return {line.number: line for line in guidance_lines(self.text)}

    def repeats(self, line: Guidance | None) -> bool:
        """Whether it holds another text's line, in any context. In code, letter case is meaning."""
        return line is not None and any(
            "code" not in (own.kind, line.kind) or own.written.split() == line.written.split()
            for own in self.by_wording.get(line.wording, ())
        )

    @cached_property
    def by_wording(self) -> dict[str, list[Guidance]]:
        found: dict[str, list[Guidance]] = {}
        for line in self.guidance.values():
            found.setdefault(line.wording, []).append(line)
        return found

    def scan(self) -> list[Line]:
        """The lines below the header. A scan is many times quicker than a parse, and these kinds need no more."""
        return list(map(Line._make, self._scanned()))

    def _scanned(self) -> Iterator[tuple[int, Kind, str]]:
        fence, start = "", self.header_lines
        for number, line in enumerate(composed(self.text).lower().split("\n")[start:], start + 1):
            # Most lines have only single spaces, and to split each is most of a scan's cost.
            text = line.strip()
            if not text:
                continue
            if "  " in text or not text.isprintable():
                text = " ".join(text.split())
            if fence:
                fence = "" if text.startswith(fence) and not text.strip(fence[0]) else fence
                yield number, "code" if fence else "fence", text
            elif text[0] in "`~" and (opening := _FENCE.match(text)):
                fence = opening[0]
                yield number, "fence", text
            else:
                yield number, "heading" if text[0] == "#" and _HEADING.match(text) else "prose", text

    @cached_property
    def runs(self) -> frozenset[int]:
        """A key for each run. Only these are kept of most documents, since their lines would fill the memory."""
        texts = [text for _, kind, text in self._scanned() if kind in _CONTENT]
        return frozenset(_keys(list(filter(_WORD.search, texts))))

    @cached_property
    def link_targets(self) -> frozenset[str]:
        """What may be the targets of links, leaving out those that plainly lead to no file of the repository."""
        # The write gate waits for this module, and has no use for links.
        from rulescope.formats.references import LINK_TARGET

        targets = (enclosed or bare for enclosed, bare in LINK_TARGET.findall(self.text)) if b"]" in self.data else ()
        return frozenset(target for target in targets if not re.match(r"[#/?]|[a-zA-Z][\w+.-]*:", target))

    def written(self, number: int) -> str:
        """One line as its author wrote it."""
        return self.text.split("\n", number)[number - 1]


def content(lines: Iterable[Line]) -> list[Line]:
    """The lines that count as guidance: no headings, fences or rules."""
    return [line for line in lines if line.kind in _CONTENT and _WORD.search(line.text)]


def run_keys(lines: list[Line]) -> list[int]:
    """A key for the run that starts at each of these lines."""
    return _keys([line.text for line in lines])


def _keys(texts: list[str]) -> list[int]:
    return list(map(hash, zip(*(texts[at:] for at in range(RUN_LINES)), strict=False)))


def read(snapshot: Snapshot, path: str) -> Document:
    """The file at the path; blank if there is none, or if it cannot be read."""
    file = snapshot.read(path, total=limits.DOCUMENTS_BYTES)
    return _document(file.real, file.data)


def is_unknown(snapshot: Snapshot, path: str) -> bool:
    problem = snapshot.read(path).problem
    return problem is not None and problem.code in _UNKNOWN


def require_readable(snapshot: Snapshot, needed: Iterable[str]) -> None:
    for path in needed:
        if is_unknown(snapshot, path) and (problem := snapshot.read(path).problem):
            why = f"{problem.cause}." if problem.cause else problem.text
            raise UsageError(f"cannot read {path}: {why}")


@cached(_KEPT_DOCUMENTS, by="path")
def _document(path: str, data: bytes) -> Document:
    return Document(data)
