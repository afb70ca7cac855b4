"""Matches the one text without paths that Codex logs with the files that it was made of."""

import os
from dataclasses import replace

from rulescope import agents
from rulescope.agents.codex.settings import BUDGET
from rulescope.analysis.run import Run, agent_of, rules_of
from rulescope.core import paths
from rulescope.core.model import Rule
from rulescope.transcripts.ledger import Copy, copy_of, digest
from rulescope.workspace.file import File
from rulescope.workspace.memo import per_start
from rulescope.workspace.snapshot import Snapshot

_AFTER_USER, _BETWEEN = "\n\n--- project-doc ---\n\n", "\n\n"
_RESEMBLES = "Codex logs no paths. The text differs from this file, but has lines of it and stands in its place."
_BEGINS = "Codex logs no paths. The text is the beginning of this file, which has grown since or was cut."


def attribute(text: str, snapshot: Snapshot) -> list[Copy]:
    """Splits the logged text into the files that it was made of. What matches none is a copy without a path."""
    own, project = _candidates(snapshot)
    for rule in own:
        mine = snapshot.read(rule.path).text.strip()
        if mine and (text == mine or text.startswith(mine + _AFTER_USER)):
            return [copy_of(rule.path, mine), *_match(text[len(mine + _AFTER_USER) :], project, snapshot)]
    copies = _match(text, project, snapshot)
    if all(copy.path and not copy.doubt for copy in copies):
        return copies
    mine, separator, rest = text.partition(_AFTER_USER)
    if separator:
        return [_guess(mine, own, snapshot), *_match(rest, project, snapshot)]
    return copies if any(copy.path for copy in copies) else [_guess(text, own, snapshot)]


@per_start
def grounds(snapshot: Snapshot) -> object:
    """All that `attribute` goes by, without the text."""
    own, project = _candidates(snapshot)
    return [(rule.path, rule.copies, rule.cut, digest(snapshot.read(rule.path).text)) for rule in (*own, *project)]


@per_start
def _candidates(snapshot: Snapshot) -> tuple[list[Rule], list[Rule]]:
    """The user's files, and the project's from the root down. In a folder, the one that we expect comes first."""
    run = Run(agents.agent("codex"), lambda: snapshot)
    home = snapshot.workspace.user_folder("CODEX_HOME", ".codex")
    rules = [rule for rule in rules_of(run, snapshot) if agent_of(run).place(snapshot, rule.path)]
    # A file that two folders link to has one row, but is sent for each.
    rules += [
        replace(rule, path=path)
        for rule in rules
        if rule.copies > 1
        for folder in paths.upward(snapshot.workspace.cwd)
        for name in dict.fromkeys((*agent_of(run).spec.files, os.path.basename(rule.path)))
        if (path := paths.join(folder, name)) != rule.path and snapshot.real(path) == rule.real_path
    ]
    project = [rule for rule in rules if paths.inside(snapshot.workspace.cwd, os.path.dirname(rule.path))]
    own = [rule for rule in rules if os.path.dirname(rule.path) == home]
    return own, sorted(project, key=lambda rule: rule.path.count(os.sep))


def _match(text: str, rules: list[Rule], snapshot: Snapshot) -> list[Copy]:
    """Finds each file whole and in order, and then accounts for the text between those found."""
    copies: list[Copy] = []
    padded, at = f"{_BETWEEN}{text}{_BETWEEN}", 0
    passed: list[Rule] = []
    folder = None
    # The files that we expect get the first claim, so that a hidden twin or a short file cannot take their text.
    expected = {os.path.dirname(rule.path): rule for rule in reversed(rules) if rule.sent}
    for rule in rules:
        if os.path.dirname(rule.path) == folder:
            continue
        file = snapshot.read(rule.path)
        found = padded.find(f"{_BETWEEN}{file.text}{_BETWEEN}", at) if file.text.strip() else -1
        if found < 0 or (found > at and expected.get(os.path.dirname(rule.path)) is not rule):
            passed.append(rule)
            continue
        if gap := padded[at + len(_BETWEEN) : found]:
            copies.append(_guess(gap, passed, snapshot))
        copies.append(copy_of(rule.path, file.text))
        at, passed, folder = found + len(_BETWEEN + file.text), [], os.path.dirname(rule.path)
    if rest := padded[at + len(_BETWEEN) : -len(_BETWEEN)]:
        spent = len(text.encode(errors="replace")) - len(_BETWEEN) * len(copies)
        copies += _ending(rest, spent, passed, snapshot)
    return copies


def _ending(text: str, spent: int, rules: list[Rule], snapshot: Snapshot) -> list[Copy]:
    """The text after the last whole file: one that was cut, one that has changed, or the latter before the former."""
    if copy := _beginning(text, spent, rules, snapshot):
        return [copy]
    for at, rule in enumerate(rules):
        first_line = snapshot.read(rule.path).text.partition("\n")[0]
        before, found, after = text.partition(_BETWEEN + first_line)
        if before and found and (copy := _beginning(first_line + after, spent - len(_BETWEEN), [rule], snapshot)):
            return [_guess(before, rules[:at], snapshot), copy]
    return [_guess(text, rules, snapshot)]


def _beginning(text: str, spent: int, rules: list[Rule], snapshot: Snapshot) -> Copy | None:
    """The file that the budget cut. `spent` is the size of all the project's text, this included."""
    # A cut inside a character leaves U+FFFD, of three bytes, for the one to three that were kept.
    slack = 2 * text.endswith("\ufffd")
    for rule in rules:
        file = snapshot.read(rule.path)
        if rule.cut and text in rule.sent:
            return replace(copy_of(rule.path, text), cut=rule.cut)
        if (kept := _kept_bytes(file, text)) and 0 <= spent - BUDGET <= slack:
            return replace(copy_of(rule.path, text), cut=file.cut_at(kept - (spent - BUDGET)))
        if kept:
            return replace(copy_of(rule.path, text), doubt=_BEGINS)
    return None


def _kept_bytes(file: File, text: str) -> int:
    return len(text.encode(errors="replace")) if file.text.startswith(text.removesuffix("\ufffd") or text) else 0


def _guess(text: str, rules: list[Rule], snapshot: Snapshot) -> Copy:
    """The one expected file that shares a line with the text. With none or several, the text stays without a path."""

    def telling_lines(content: str) -> set[str]:
        return {line.strip() for line in content.split("\n") if any(map(str.isalnum, line))}

    lines = telling_lines(text)
    alike = [rule for rule in rules if rule.sent and lines & telling_lines(snapshot.read(rule.path).text)]
    return replace(copy_of(alike[0].path, text), doubt=_RESEMBLES) if len(alike) == 1 else copy_of(None, text)
