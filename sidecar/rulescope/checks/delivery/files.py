"""Findings about a file as a whole: `hidden`, `broken-link`, `unreadable`, `bad-settings` and `limit`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rulescope.agents.base import Scope
from rulescope.agents.spec import Spec
from rulescope.analysis.reach import Reach
from rulescope.checks.delivery.common import cost, finding_for, in_rules_folder, owns, rule_name, substance
from rulescope.checks.delivery.names import is_text
from rulescope.checks.finding import READABLE_BY_ALL, WITHIN_THE_LIMIT, Finding, Fix, Severity
from rulescope.checks.layout import repairs
from rulescope.checks.layout.document import AGENTS, CLAUDE
from rulescope.checks.layout.refs import STUB_LINES
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Note, Reason, ReasonCode
from rulescope.core.tokens import count, counted
from rulescope.edits.edit import Edit
from rulescope.formats import markdown, sync_marks
from rulescope.workspace.file import File
from rulescope.workspace.ignored import in_submodule, is_ignored

# What a refusal's code is reported as, with the repair.
REFUSALS: dict[ReasonCode, tuple[str, str]] = {
    "broken-link": ("broken-link", "Point the link at a file that exists, or delete it."),
    "link-loop": ("broken-link", "Point the link at a file, or delete it."),
    "unreadable": ("unreadable", READABLE_BY_ALL),
    "folder": ("unreadable", "Make it a file, or give the folder another name."),
    "special": ("unreadable", "Replace it with a regular file."),
    "binary": ("unreadable", "Save it as UTF-8."),
    "limit": ("limit", WITHIN_THE_LIMIT),
    "not-followed": ("not-followed", "Replace the link with the file itself."),
}
# The longest path that a link can hold on Linux.
_LONGEST_LINK = 4096


def refused(reach: Reach) -> Iterator[Finding]:
    snapshot = reach.snapshot
    for path, reason in reach.refusals.items():
        if reason.code not in REFUSALS or (in_rules_folder(reach, path) and not is_text(path)):
            continue
        # An import that is not followed is reported where it is written.
        if reason.code in ("not-followed", "folder") and reach.scopes.get(path) != reason:
            continue
        # A link into a folder that is built, or not yet checked out, dangles only in this checkout.
        real = snapshot.real(path)
        if reason.code == "broken-link" and (is_ignored(snapshot, real) or in_submodule(snapshot, real)):
            continue
        code, repair = REFUSALS[reason.code]
        effect = "" if code == "limit" else f"{reach.who} gets none of it. "
        yield finding_for(reach, code, path, effect + reason.text, repair, certain=reason.certain)


def hidden(reach: Reach) -> Iterator[Finding]:
    snapshot = reach.snapshot
    causes: dict[Reason, list[str]] = {}
    for path, reason in reach.refusals.items():
        if reason.code != "hidden" or not reason.certain:
            continue
        if _is_missed(reach, path, _winner(reach, path, reason)):
            causes.setdefault(reason, []).append(path)
        elif os.path.basename(path) == AGENTS and reason.winner:
            yield from _shared_file_hidden(reach, path, snapshot.read(reason.winner))
    for why, (path, *others) in causes.items():
        winner = _winner(reach, path, why)
        blank = winner is not None and not winner.text.strip()
        name = reach.label(winner.path) if winner else "what takes its place"
        more = f", nor of {len(others)} more" if others else ""
        repair = f"Delete {name}." if blank else f"Move what still applies into {name}, or delete that."
        # An override that git ignores, or a namesake among the user's own rules, is one person's.
        is_personal = bool(winner and is_ignored(snapshot, winner.path))
        if why.key == "name":
            repair, is_personal = "Give one of the two another name.", not snapshot.workspace.root_of(why.winner or "")
        yield finding_for(
            reach,
            "hidden",
            path,
            f"{reach.who} gets none of it{more}: {why.text}",
            repair,
            certain=blank or not is_personal,
            related=(winner.path,) if winner else (),
            tokens=sum(count(snapshot.read(each).text) for each in (path, *others)),
        )


def _shared_file_hidden(reach: Reach, path: str, winner: File) -> Iterator[Finding]:
    """AGENTS.md is for every agent, so one that reads a file of its own instead loses what is not in that."""
    snapshot, text, folder = reach.snapshot, reach.snapshot.read(path).text, os.path.dirname(path)
    own = {line for line in substance(text) if os.path.basename(winner.path).lower() not in line}
    is_stub = own != substance(text) and len(substance(text)) <= STUB_LINES
    # An import of it that is not followed is reported where it is written.
    if reach.arrivals_of(path) or any(note.target == path for note in reach.notes) or is_stub or winner.flaw:
        return
    missing, added = own - substance(winner.text), substance(winner.text) - own
    loss = f"gets none of it ({cost(reach, text)})"
    if is_copy := 2 * len(missing) <= len(own):
        # A copy that is reworded for its agent has about as many lines of its own as it lacks. A stale one has not.
        missing -= {line for rule in reach.run.launch.rules for line in substance(snapshot.read(rule.path).text)}
        if len(missing) <= 2 * len(added):
            return
        text = "\n".join(line for line in text.splitlines() if line.strip().lower() in missing)
        loss = f"misses {counted(len(missing), 'line')} of it ({cost(reach, text)})"
    pointer = paths.join(folder, CLAUDE)
    fixes: tuple[Fix, ...] = ()
    if CLAUDE not in reach.spec.signs:
        repair = f"Move what still applies into {reach.label(winner.path)}, or delete that."
    elif is_copy:
        repair = f"Replace the copy in {reach.label(winner.path)} with an import of this file."
    elif snapshot.exists(pointer):
        repair, fixes = f"Add the line @{AGENTS} to the {CLAUDE} beside it.", repairs.add_ref(snapshot, folder)
    else:
        repair = f"Create a {CLAUDE} beside it with the line @{AGENTS}."
        fixes = repairs.create_pointer(snapshot, folder, automatic=False)
    yield finding_for(
        reach,
        "hidden",
        path,
        f"{reach.who} {loss}: {reach.label(winner.path)} takes its place.",
        repair,
        # A file that git ignores, or that lies outside the repository, is one person's choice.
        certain=bool(snapshot.workspace.root_of(winner.path)) and not is_ignored(snapshot, winner.path),
        related=(winner.path,),
        tokens=count(text),
        fixes=fixes,
    )


def _winner(reach: Reach, path: str, why: Reason) -> File | None:
    """The file that takes its place, if that is one of the agent's own names in the same folder."""
    rivals = (paths.join(os.path.dirname(path), name) for name in reach.spec.files)
    return reach.snapshot.read(why.winner) if why.winner and why.winner in rivals else None


def _is_missed(reach: Reach, path: str, winner: File | None) -> bool:
    """Passing over another agent's file for its own is how agents share a repository, and no loss."""
    file = reach.snapshot.read(path)
    if not file.text.strip() or file.real in reach.sent or (winner and file.text.strip() in winner.text):
        return False
    launch = reach.run.launch.text
    if in_rules_folder(reach, path) and f"`{reach.label(path)}`" in launch and sync_marks.first(launch, "index"):
        return False
    if owns(reach, path) or (winner and not winner.text.strip()):
        return True
    if not in_rules_folder(reach, path):
        return False
    name = rule_name(path)
    return not any(isinstance(scope, Scope) and rule_name(other) == name for other, scope in reach.scopes.items())


def garbled(reach: Reach) -> Iterator[Finding]:
    readable = [path for path, scope in reach.scopes.items() if isinstance(scope, Scope)]
    for path in dict.fromkeys([*readable, *(rule.path for rule in reach.sent.values())]):
        if flaw := reach.agent.flaw(file := reach.snapshot.read(path)):
            yield finding_for(
                reach,
                "unreadable",
                file.real,
                f"{reach.spec.name} {'does' if flaw.certain else 'may'} not get the text that was written. {flaw.text}",
                "Save it as UTF-8.",
                certain=flaw.certain,
                line=flaw.line,
            )


def conflicted(reach: Reach) -> Iterator[Finding]:
    for path in dict.fromkeys(arrival.path for arrival in reach.arrivals):
        text = reach.snapshot.read(path).text
        opening = markdown.conflicts(text)
        # A guide to resolving conflicts shows the markers in a block of code.
        with suppress(LimitError):
            opening = [line for line in opening if line not in markdown.code_lines(text)]
        if opening:
            message = f"{reach.spec.name} is sent both sides of {counted(len(opening), 'merge conflict')}."
            found = finding_for(reach, "merge-conflict", path, message, "Resolve the conflict.", line=opening[0])
            # That the markers are there does not rest on any agent's model.
            yield replace(found, severity="error")


def noted(reach: Reach) -> Iterator[Finding]:
    for note in reach.notes:
        if finding := bad_settings(reach.spec, note):
            yield finding
        elif note.code == "limit":
            yield finding_for(reach, "limit", note.path, note.text, WITHIN_THE_LIMIT, certain=False, line=note.line)


def bad_settings(spec: Spec, note: Note, *, is_in_use: bool = True) -> Finding | None:
    """The finding for a note on a settings file, whether the agent met it on its way to rules or to items."""
    if note.code == "settings":
        # That an agent does not start, here or for other people, is the whole effect, and the note says it.
        is_fatal = note.halts or (note.reason and note.reason.code == "does-not-start")
        effect = "" if is_fatal else f"{spec.name} may not load what it is set to. "
        message, repair, subject = effect + note.text, "Correct the file.", ""
    elif note.code == "settings-key":
        message, repair, subject = note.text, "Correct the setting.", note.text
    else:
        return None
    is_loss = note.code == "settings" or note.halts is not None
    is_proven = is_loss and note.certain and is_in_use and spec.evidence != "documented"
    severity: Severity = "error" if is_proven else "advisory"
    return Finding("bad-settings", severity, note.path, message, repair, note.line, agents=(spec.id,), subject=subject)


def links_as_text(reach: Reach) -> Iterator[Finding]:
    """Where git cannot make links, it writes a file that holds the link's target."""
    snapshot = reach.snapshot
    for path, scope in reach.scopes.items():
        if not isinstance(scope, Scope) and scope.code != "misnamed":
            continue
        file = snapshot.read(path)
        if not (target := _link_target(reach, file)):
            continue
        written, name = _as_link(file), reach.label(target)
        fixes = [
            Fix(f"Replace it with a symlink to {written}", (Edit("delete", path), Edit("link", path, target=written)))
        ]
        pointer = f"@{written}\n".encode()
        if reach.agent.imports(snapshot.changed({path: pointer}), path) and snapshot.is_file(target):
            title = f"Replace it with @{written} (which Claude Code drops when started in a subfolder, until approved)"
            fixes.append(Fix(title, (Edit("rewrite", path, pointer),), automatic=False))
        yield finding_for(
            reach,
            "broken-link",
            path,
            f"It is a link checked out as text: {reach.spec.name} finds the name {written}, not what {name} holds.",
            "Replace it with the symlink. On Windows, set git's core.symlinks to true and check it out again.",
            line=1,
            fixes=tuple(fixes),
            related=(target,),
        )


def _as_link(file: File) -> str:
    """What the link said. An editor that saved the file may have added a BOM and a line ending."""
    return file.without_bom.strip()


def _link_target(reach: Reach, file: File) -> str | None:
    if not 0 < len(file.data) <= _LONGEST_LINK or file.real != file.path or not re.fullmatch(r"[^\n\0]+\n?", file.text):
        return None
    target = paths.join(os.path.dirname(file.path), _as_link(file))
    fits = reach.snapshot.is_file(target) or (reach.snapshot.is_folder(target) and not os.path.splitext(file.path)[1])
    return target if fits and _as_link(file) and reach.snapshot.real(target) != file.path else None
