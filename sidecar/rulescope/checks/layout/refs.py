"""Tells which of AGENTS.md and CLAUDE.md points at the other, finding imports as Claude Code does."""

import os
import posixpath
import re

from rulescope import paths
from rulescope.checks.layout.document import AGENTS, CLAUDE, Document, Line, content, read
from rulescope.formats.claude import read_memory
from rulescope.formats.imports import Import, markdown_imports
from rulescope.limits import LimitError
from rulescope.workspace.snapshot import Snapshot

REF = f"@{AGENTS}"
# An AGENTS.md longer than this holds guidance of its own, whatever it says of CLAUDE.md.
STUB_LINES = 12

_POINTING = re.compile(r"(?:^|\s)@(?:\.\.?/)?agents\.md\b|\]\((?:\./)?agents\.md(?:#[^)]*)?\)")
_MENTION = re.compile(r"(?<![\w./-])(?:\.?/)?claude\.md\b(?!\.\w)")
_DIRECTING = re.compile(
    r"\]\((?:\./)?claude\.md|^\W*claude\.md\W*$|source of truth|canonical"
    r"|\b(?:see|read|refer|follow|consult|check|use|load|moved|lives?|(?:are|is|found|kept) in)\b.*claude\.md"
)
_ASIDE = re.compile(r"claude[- ](?:code[- ])?(?:specific|only)|\b(?:never|not|don't)\b[^.;]*claude\.md")
LIST_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")


def imports(document: Document) -> tuple[Import, ...]:
    if "@" not in document.text:
        return ()
    if document.text.rstrip() == REF:
        return (Import(AGENTS, REF, 1, 0),)
    try:
        return markdown_imports(read_memory(document.text).body)
    except LimitError:
        return ()


def import_of(document: Document, name: str) -> Import | None:
    """The import of the file that has this name, seen from the importer's folder."""
    if name not in document.text:
        return None
    # Nothing can hide an import on the first line, which spares nearly every pointer the parser.
    if document.text.partition("\n")[0].rstrip() == f"@{name}":
        return Import(name, f"@{name}", 1, 0)
    if not re.search(rf"@\S*{re.escape(name)}", document.text):
        return None
    return next((found for found in imports(document) if posixpath.normpath(found.name) == name), None)


def loads(snapshot: Snapshot, path: str, wanted: str) -> bool:
    """Whether Claude Code gets one file by reading another: as a link to it, or through imports."""
    real = snapshot.real(wanted)
    if snapshot.real(path) == real:
        return True
    beside = paths.join(os.path.dirname(snapshot.real(path)), AGENTS)
    if snapshot.real(beside) == real and import_of(read(snapshot, path), AGENTS):
        return True
    return real in snapshot.memo(("layout imports", path), lambda: _reached(snapshot, path))


def points_at_agents(line: Line) -> bool:
    return line.kind == "prose" and bool(_POINTING.search(line.text))


def is_pointer_only(document: Document) -> bool:
    return all(map(points_at_agents, document.lines)) and import_of(document, AGENTS) is not None


def mentions_claude(line: Line) -> bool:
    return line.kind == "prose" and bool(_MENTION.search(line.text))


def inversion(snapshot: Snapshot, directory: str) -> int | None:
    """The line at which AGENTS.md sends its reader to CLAUDE.md, if it does."""
    agents_path, claude_path = paths.join(directory, AGENTS), paths.join(directory, CLAUDE)
    agents, claude = read(snapshot, agents_path), read(snapshot, claude_path)
    if CLAUDE not in agents.text or snapshot.real(agents_path) == snapshot.real(claude_path):
        return None
    if found := import_of(agents, CLAUDE):
        return found.line
    if len(agents.lines) > STUB_LINES:
        return None
    mentions = [line for line in agents.lines if mentions_claude(line) and not _ASIDE.search(line.text)]
    directing = [line for line in mentions if _DIRECTING.search(line.text)]
    others = [line for line in content(agents.lines) if not mentions_claude(line)]
    holds_the_guidance = len(claude.text) > len(agents.text) and not loads(snapshot, claude_path, agents_path)
    if others:
        # A stub may explain itself in prose. A list or a command is guidance.
        explains = all(line.kind == "prose" and not LIST_ITEM.match(line.text) for line in others)
        return directing[0].number if directing and explains and holds_the_guidance else None
    # With nothing else in the file, the words matter less, and they may be in any language.
    pointing = directing or (mentions if holds_the_guidance else [])
    return pointing[0].number if pointing else None


def _reached(snapshot: Snapshot, path: str) -> set[str]:
    """The real paths of what a file imports, directly or not."""
    reached: set[str] = set()
    if "@" not in read(snapshot, path).text:
        return reached
    from rulescope.agents.claude import IMPORT_HOPS

    level = {snapshot.real(path)}
    for _ in range(IMPORT_HOPS):
        named = (
            paths.join(os.path.dirname(importer), found.name)
            for importer in level
            for found in imports(read(snapshot, importer))
        )
        level = {file.real for name in named if not (file := snapshot.read(name, via=path)).problem} - reached
        reached |= level
    return reached
