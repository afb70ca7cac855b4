"""Findings at an `@`: `broken-import`, `not-followed` and `false-import`."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from rulescope.agents.base import Scope
from rulescope.analysis.reach import Reach
from rulescope.checks.delivery.common import cost, finding_for, prose_of
from rulescope.checks.finding import Finding, Fix
from rulescope.core import limits, paths, tokens
from rulescope.core.limits import LimitError
from rulescope.core.model import NOT_READ, Note
from rulescope.edits.edit import Edit
from rulescope.formats import markdown
from rulescope.formats.imports import Import
from rulescope.workspace.file import File
from rulescope.workspace.ignored import in_submodule, is_ignored

_DOCUMENT = re.compile(r"\.(?:md|mdc|mdx|markdown|txt|rst)$", re.IGNORECASE)
_PUNCTUATION = ".,;:!?)\"'*_"
# A document's name with prose run on to it. Chinese and Japanese put no space there. `:12` cites a line.
_RUN_ON = re.compile(r"(@.+?\.(?:md|mdc|mdx|markdown|txt|rst))(?:[^\0-\x7f]|[',;(]|:\D)", re.IGNORECASE)
# How many more words are tried as the rest of a name with spaces.
_MOST_SPACES = 6
# No file system takes a longer path.
_LONGEST_NAME = 4096
# Each fix holds the whole file, so later false imports are offered only the one that mends them all.
_MOST_OWN_FIXES = 50


class _Site(NamedTuple):
    """An import that went wrong, and the path that was tried. An entry in a settings file has no more than that."""

    file: File
    note: Note
    target: str
    written: str = ""
    line: str = ""
    column: int = 0

    @property
    def end(self) -> int:
        return self.column + len(self.written)

    @property
    def bare(self) -> str:
        """What was written, less the part of the sentence that follows the name."""
        run_on = _RUN_ON.match(self.written)
        return run_on[1] if run_on else self.written.rstrip(_PUNCTUATION)


def imports(reach: Reach) -> Iterator[Finding]:
    prose: dict[str, list[_Site]] = {}
    for site in _sites(reach):
        if site.target.count(os.sep) > limits.PATH_DEPTH:
            message = f"An import is past Rulescope's limit of {limits.PATH_DEPTH} folders deep."
            yield finding_for(
                reach, "limit", site.file.real, message, "Shorten it.", certain=False, line=site.note.line
            )
        elif finding := _cut_short(reach, site):
            yield finding
        elif reach.snapshot.is_file(site.target) or reach.snapshot.is_link(site.target):
            yield from _not_followed(reach, site) if _is_missed(reach, site) else ()
        elif not site.written or _is_meant_as_path(reach, site):
            yield from (each for found in _broken(reach, site) for each in _at_every_place(found, site))
        elif _is_damaged(reach, site):
            prose.setdefault(site.file.real, []).append(site)
    for sites in prose.values():
        yield from _false(reach, sites)


def _sites(reach: Reach) -> Iterator[_Site]:
    notes: dict[str, list[Note]] = {}
    for note in dict.fromkeys(reach.notes):
        if note.code in ("broken-import", "not-followed", "false-import") and note.target:
            notes.setdefault(note.path, []).append(note)
    for path, noted in notes.items():
        file = reach.snapshot.read(path)
        lines = [line.rstrip("\r\n") for line in markdown.lines(file.text)]
        known: dict[tuple[int | None, str], list[tuple[Import, str]]] = {}
        for found, target in reach.agent.imports(reach.snapshot, path):
            known.setdefault((found.line, target.rstrip(_PUNCTUATION)), []).append((found, target))
        for key, note in {(note.line, (note.target or "").rstrip(_PUNCTUATION)): note for note in noted}.items():
            written = known.get(key, [])
            for found, target in written:
                line = "".join(lines[found.line - 1 : found.line])
                if (column := line.find(found.written, found.column)) >= 0:
                    yield _Site(file, note, target, found.written, line, column)
            if not written:
                yield _Site(file, note, note.target or "")


def _is_missed(reach: Reach, site: _Site) -> bool:
    """Nothing is lost where the agent reads the target by itself, and nothing is known where we did not read it."""
    refusal, scope = reach.refusals.get(site.target), reach.scopes.get(site.target)
    comes = isinstance(scope, Scope) and (
        scope.mode == "always" or (scope.mode == "folder" and scope.covers(site.file.path))
    )
    return not comes and not (refusal and refusal.code in NOT_READ)


def _is_damaged(reach: Reach, site: _Site) -> bool:
    rule = reach.sent.get(site.file.real)
    if not rule or rule.cut or site.note.code == "false-import":
        return site.note.code == "false-import"
    sent = rule.sent[0]
    return sent.count(site.written) < site.file.text.count(site.written) and site.line.strip() not in sent


def _finding(reach: Reach, site: _Site, code: str, message: str, repair: str, fixes: Sequence[Fix] = ()) -> Finding:
    return finding_for(
        reach,
        code,
        site.file.real,
        message,
        repair,
        certain=site.note.certain,
        line=site.note.line,
        columns=(site.column, site.end) if site.written else None,
        subject=site.written.rstrip(_PUNCTUATION) or reach.label(site.target),
        fixes=tuple(fixes),
        related=(site.target,),
    )


def _not_followed(reach: Reach, site: _Site) -> Iterator[Finding]:
    # A target that cannot be read has a finding of its own.
    if reach.snapshot.read(site.target, via=site.file.path).problem:
        return
    path, repair, fixes = site.file.real, "Import it from a file where it is followed, or move its text here.", []
    if not paths.inside(site.target, reach.start) and reach.snapshot.workspace.root_of(site.target):
        link = paths.relative(site.target, os.path.dirname(path))
        if site.file.without_bom.strip() == site.written:
            repair = f"Make this file a symlink to {link}, which loads from any folder."
            edits = (Edit("delete", path), Edit("link", path, target=link))
            fixes.append(Fix(f"Replace it with a symlink to {link}", edits, automatic=False))
        elif (os.path.basename(path), link) == ("CLAUDE.md", "AGENTS.md"):
            repair = f"Move the rest of this file to .claude/CLAUDE.md, and make it a symlink to {link}."
    why = site.note.reason.text if site.note.reason and site.written else site.note.text
    if (reason := site.note.reason) and reason.code == "not-followed" and reason.target:
        repair = f"Give it a name that ends in {os.path.splitext(reason.target)[1]}, or move its text here."
    text = reach.snapshot.read(site.target).text
    message = f"{reach.who} does not import {reach.label(site.target)} ({cost(reach, text)}) from here. {why}"
    yield replace(_finding(reach, site, "not-followed", message, repair, fixes), tokens=tokens.count(text))


def _cut_short(reach: Reach, site: _Site) -> Finding | None:
    """An import of a file that exists, whose name the agent ends too early or too late."""
    snapshot, name = reach.snapshot, reach.spec.name
    if not site.written or snapshot.is_file(site.target):
        return None
    bare, tail = site.bare, site.written[len(site.bare) :]
    if tail and site.target.endswith(tail) and snapshot.is_file(target := site.target.removesuffix(tail)):
        message = f"{name} takes `{tail}` for part of the name, so it does not get {reach.label(target)}."
        fixes = _rewriting(f"Put a space after {bare}", [(site, f"{bare} {tail}", site.end)])
        # A space before a possessive would spoil the sentence, which its author must reword.
        fixes = () if re.match(r"['’]\w", tail) else fixes
        return _finding(reach, site, "not-followed", message, f"Put a space after {bare}.", fixes)
    if found := re.match(r"\\\S+", site.line[site.end : site.end + _LONGEST_NAME]):
        rest = found[0].rstrip(_PUNCTUATION).replace("\\", "/")
        if snapshot.is_file(target := os.path.normpath(site.target + rest)):
            message = f"{name} ends the import at the backslash, so it does not get {reach.label(target)}."
            fixes = _rewriting(f"Write {site.written}{rest}", [(site, site.written + rest, site.end + len(rest))])
            return _finding(reach, site, "not-followed", message, f"Write {site.written}{rest}.", fixes)
    for word in islice(re.finditer(r" \S+", site.line[site.end : site.end + _LONGEST_NAME]), _MOST_SPACES):
        rest = site.line[site.end : site.end + word.end()].rstrip(_PUNCTUATION)
        if snapshot.is_file(target := site.target + rest):
            escaped = site.written + rest.replace(" ", "\\ ")
            fixes = _rewriting(f"Write {escaped}", [(site, escaped, site.end + len(rest))])
            trial = snapshot.changed({edit.path: edit.content for fix in fixes for edit in fix.edits})
            works = any(path == target for _, path in reach.agent.imports(trial, site.file.path))
            message = f"{name} ends the import at the space, so it does not get {reach.label(target)}."
            repair = f"Write {escaped}." if works else "Give the file a name without spaces."
            return _finding(reach, site, "not-followed", message, repair, fixes if works else ())
    return None


def _is_meant_as_path(reach: Reach, site: _Site) -> bool:
    """Handles, package names, decorators and aliases start with an `@` too."""
    name = site.bare[1:]
    if reach.snapshot.is_folder(site.target) or re.search(r"[*<>{}\[\]$…]|\.\.\.|path/to/", name):
        return False
    if _DOCUMENT.search(name) or name.startswith(("./", "../", "~/")):
        return True
    has_extension = bool(re.search(r"\.[A-Za-z]\w{0,5}$", name))
    in_a_folder = "/" in name[1:] and reach.snapshot.is_folder(os.path.dirname(site.target))
    return has_extension and (
        in_a_folder or reach.snapshot.is_file(paths.join(reach.snapshot.workspace.root.path, name))
    )


def _broken(reach: Reach, site: _Site) -> Iterator[Finding]:
    snapshot, target = reach.snapshot, site.target
    message = f"{reach.spec.name} imports nothing for {site.written}: there is no {reach.label(target)}."
    if not site.written:
        message = f"{reach.spec.name} gets nothing from this line. {site.note.text}"
    from_root = paths.join(snapshot.workspace.root.path, site.written[1:].lstrip("/"))
    if snapshot.is_file(from_root):
        right = paths.relative(from_root, os.path.dirname(site.file.real))
        repair = f"A path starts from this file's folder: for {reach.label(from_root)}, write @{right}."
        # Nothing is lost where the file comes anyway, and little where a sentence only points at some code or data.
        if not reach.arrivals_of(from_root):
            finding = _finding(reach, site, "broken-import", message, repair)
            is_meant_as_import = _DOCUMENT.search(from_root) or site.line.strip() == site.written
            yield finding if is_meant_as_import else replace(finding, severity="advisory")
    # A personal, generated or not yet checked-out file is missing from some checkouts by design.
    elif not ("~/" in (site.note.written or "") or is_ignored(snapshot, target) or in_submodule(snapshot, target)):
        folder, name = os.path.split(target)
        twin = next((other for other in sorted(snapshot.names(folder)) if other.lower() == name.lower()), None)
        repair = f"Letter case counts here: the file is named {twin}." if twin else "Correct the path, or remove it."
        yield _finding(reach, site, "broken-import", message, repair)


def _at_every_place(finding: Finding, site: _Site) -> Iterator[Finding]:
    """An agent tries a name once, however often it is written."""
    yield finding
    again = re.compile(rf"(`+).*?\1|(?<!\S)({re.escape(site.written)})(?![\w/-]|\.\w)")
    lines = prose_of(site.file.text) if site.written and site.file.text.count(site.written) > 1 else ()
    places = [(number, found.span(2)) for number, line in lines for found in again.finditer(line) if found[2]]
    others = [place for place in places if place != (finding.line, finding.columns)]
    for count, (line, columns) in enumerate(others[:_MOST_OWN_FIXES], 2):
        yield replace(finding, line=line, columns=columns, subject=f"{finding.subject} #{count}")


def _word(site: _Site) -> str:
    """What backticks should hold: a name with its own brackets and underscores, and none of the sentence."""
    word = site.written.rstrip(_PUNCTUATION)
    rest = site.line[site.column + len(word) : site.column + len(word) + _LONGEST_NAME]
    if word.count("(") > word.count(")") and (arguments := re.match(r"[^()`@]*\)", rest)):
        return word + arguments[0]
    before = site.line[max(0, site.column - _LONGEST_NAME) : site.column]
    in_italics = rest.startswith("_") and re.search(r"(?<!\w)_", before)
    return word if in_italics else word + rest[: len(rest) - len(rest.lstrip("_"))]


def _false(reach: Reach, sites: Sequence[_Site]) -> Iterator[Finding]:
    def wrapped(site: _Site) -> tuple[_Site, str, int]:
        return site, f"`{_word(site)}`", site.column + len(_word(site))

    # In a block of code, backticks would change the code.
    try:
        code = markdown.code_lines(sites[0].file.text)
    except LimitError:
        code = {site.note.line or 0 for site in sites}
    mendable = [site for site in sites if site.note.line not in code and "`" not in site.written]
    every = _rewriting("Put backticks round each false import in this file", list(map(wrapped, mendable)))
    by_word: dict[str, list[_Site]] = {}
    for site in mendable:
        by_word.setdefault(site.written.rstrip(_PUNCTUATION), []).append(site)
    # A word is one finding, however often it is written.
    firsts: dict[str, _Site] = {}
    for site in sites:
        firsts.setdefault(site.written.rstrip(_PUNCTUATION), site)
    for at, (word, site) in enumerate(firsts.items()):
        same = by_word.get(word, [])
        if at < _MOST_OWN_FIXES:
            fixes = _rewriting(f"Put backticks round {_word(site)}", list(map(wrapped, same)))
        else:
            fixes = every if len(same) == len(mendable) else ()
        if 0 < len(same) < len(mendable):
            fixes = (*every, *(replace(fix, automatic=False) for fix in fixes))
        message = f"{reach.spec.name} takes {_word(site)} for an import, and sends an error comment in its place."
        repair = f"Put backticks round {_word(site)}." if site in same else "Fence this code with backticks."
        yield _finding(reach, site, "false-import", message, repair, fixes)


def _rewriting(title: str, changes: Sequence[tuple[_Site, str, int]]) -> tuple[Fix, ...]:
    """Replaces, for each site of one file, the text from its `@` up to a column."""
    if not changes or (file := changes[0][0].file).flaw:
        return ()
    lines = markdown.lines(file.text)
    in_order = sorted(changes, key=lambda change: (change[0].note.line or 1, change[0].column))
    for number, on_the_line in groupby(in_order, key=lambda change: change[0].note.line or 1):
        line, parts, done = lines[number - 1], [], 0
        for site, text, end in on_the_line:
            parts += [line[done : site.column], text]
            done = end
        lines[number - 1] = "".join([*parts, line[done:]])
    return (Fix(title, (Edit("rewrite", file.real, "".join(lines).encode()),)),)
