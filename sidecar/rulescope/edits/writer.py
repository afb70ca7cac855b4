"""The one writer of users' files. Whatever fails, is killed or runs beside it, each line stays in some file.

All new content is staged first, so a full disk stops the work before anything has changed. Then each file is put in
place in one step, and gives up a line only while the file that keeps that line is seen to hold it. Taking changes
back is the same work in reverse, and stops short rather than drop a line.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from rulescope.agents.item_files import SKILL_FILE
from rulescope.core import paths
from rulescope.core.model import cause_of
from rulescope.edits import disk
from rulescope.edits.changes import Change, Content, EditError, status_of, text_of
from rulescope.formats import guidance

# For each file that keeps some of the lines which a change drops, those lines.
Keepers = Mapping[str, set[str]]


def write(changes: Sequence[Change], root: str) -> None:
    """Makes all of the changes below a folder, or raises `EditError`, which says which of them stand."""
    folders = {os.path.dirname(change.path) for change in changes}
    try:
        os.makedirs(root, exist_ok=True)
        with disk.locked(root):
            disk.clear(folders)
            _write(changes, root, folders)
    except OSError as error:
        raise EditError(f"cannot write in {root}: {cause_of(error)}; nothing was changed") from error


def _write(changes: Sequence[Change], root: str, folders: set[str]) -> None:
    keepers = _keepers(changes)
    ordered = _in_order(changes, keepers)
    new_folders = {up for folder in folders for up in paths.between(root, folder) if not os.path.isdir(up)}
    begun: list[Change] = []
    path = root
    try:
        for change in changes:
            disk.require(path := change.path, change.before)
        staged = {}
        for change in ordered:
            path = change.path
            staged[path] = disk.stage(change)
        for change in ordered:
            path = change.path
            begun.append(change)
            _make(change, staged[path], keepers[path])
    except BaseException as error:
        # A step that fails has changed nothing, but one that is interrupted may have been made.
        standing = _take_back(begun[:-1] if isinstance(error, OSError) else begun, changes)
        disk.clear(folders)
        claimed = (change for change in begun[-1:] if change.before is None and change not in standing)
        standing += [change for change in claimed if (status := status_of(change.path)) and not status.st_size]
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):
                os.rmdir(folder)
        if not isinstance(error, OSError) and not standing:
            raise
        cause = cause_of(error) if isinstance(error, OSError) else "the work was interrupted"
        raise EditError(f"cannot write {paths.relative(path, root)}: {cause}; {_outcome(standing, root)}") from error
    _prune(changes, root)


def _prune(changes: Sequence[Change], root: str) -> None:
    """Removes the folders that a move within one folder has emptied, as when a skill is lifted out of its group.

    A skill's own folder goes with its last file too.
    """
    moves = ((change.origin, change.path) for change in changes if change.origin and change.origin != change.path)
    ways = (paths.between(os.path.commonpath(move), os.path.dirname(move[0])) for move in moves)
    folders = {folder for way in ways if way[:1] != [root] for folder in way[1:]}
    gone = [change.path for change in changes if change.after is None]
    for skill in (os.path.dirname(path) for path in gone if os.path.basename(path) == SKILL_FILE):
        inner = (os.path.dirname(path) for path in gone if paths.inside(path, skill))
        folders.update(folder for each in inner for folder in paths.between(skill, each))
    for folder in sorted(folders - {root}, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


def _make(change: Change, staged: str | None, keepers: Keepers) -> None:
    for path, lines in keepers.items():
        if not lines <= _lines(disk.content_of(path)):
            raise OSError(f"{os.path.basename(path)} no longer holds its text")
        disk.settle(os.path.dirname(path))
    disk.swap(change, staged)


def _take_back(begun: Sequence[Change], changes: Sequence[Change]) -> list[Change]:
    """Returns the changes that could not be taken back."""
    keepers = _keepers([change.reversed() for change in changes])
    standing = []
    for change in reversed(begun):
        try:
            # Anything else is the file as it was, or as another program has left it.
            if disk.content_of(change.path) == change.after:
                _make(change.reversed(), disk.stage(change.reversed()), keepers[change.path])
        except OSError:
            standing.append(change)
    return standing[::-1]


def _outcome(standing: Sequence[Change], root: str) -> str:
    if not standing:
        return "nothing was changed"
    done = []
    for change in standing:
        verb = "created" if change.before is None else "deleted" if change.after is None else "changed"
        done.append(f"{paths.relative(change.path, root)} was {verb}")
    return f"{' and '.join(done)}, which could not be taken back, and no text was lost"


def _keepers(changes: Sequence[Change]) -> dict[str, Keepers]:
    """The keepers of each change, by its path."""
    if len(changes) == 1:
        return {changes[0].path: {}}
    sides = {change.path: (_lines(change.before), _lines(change.after)) for change in changes}
    keeper = {line: path for path, (_, after) in sides.items() for line in after}
    # A file that has the line all along need not be waited for.
    keeper |= {line: path for path, (before, after) in sides.items() for line in before & after}
    found: dict[str, Keepers] = {}
    for path, (before, after) in sides.items():
        own: dict[str, set[str]] = {}
        for line in (line for line in before - after if line in keeper):
            own.setdefault(keeper[line], set()).add(line)
        found[path] = own
    return found


def _in_order(changes: Sequence[Change], keepers: Mapping[str, Keepers]) -> list[Change]:
    """Each file after those that take over its lines. Otherwise new files come first, so that no link dangles."""
    ranked = sorted(changes, key=lambda change: (change.before is not None, change.after is None))
    by_path = {change.path: change for change in ranked if change.before != change.after}
    waits: dict[str, list[str]] = {}
    for path in by_path:
        others = ((other, lines) for other, lines in keepers[path].items() if other in by_path)
        waits[path] = [other for other, lines in others if not lines <= _lines(by_path[other].before)]
    try:
        return [by_path[path] for path in TopologicalSorter(waits).static_order()]
    except CycleError as error:
        raise EditError("two files would swap text, which cannot be done safely; nothing was changed") from error


def _lines(content: Content) -> set[str]:
    return {line.wording for line in guidance.lines(text_of(content))}
