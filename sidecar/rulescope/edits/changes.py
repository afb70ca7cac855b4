"""Works out what a list of edits does to each path, refusing any that would go through a link or over a file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rulescope.core.model import UsageError
from rulescope.edits.edit import Edit
from rulescope.workspace.readers import FileReader, Kind, MemoryReader
from rulescope.workspace.snapshot import Snapshot

# What is at a path: a file's bytes, what a link says, or nothing.
Content = bytes | str | None


class EditError(UsageError):
    """A change that may not be made, or could not be. The message says why."""


@dataclass(frozen=True)
class Change:
    """The net effect on one path. With `before` equal to `after`, it names a file that others count on to stay."""

    path: str
    before: Content
    after: Content
    # The path whose file this one continues: its own, or the one that it was moved from.
    origin: str | None = None
    # The owner and mode of the file, on each side. A new file with none gets the default.
    status_before: os.stat_result | None = field(default=None, compare=False, repr=False)
    status_after: os.stat_result | None = field(default=None, compare=False, repr=False)

    def reversed(self) -> "Change":
        return Change(self.path, self.after, self.before, None, self.status_after, self.status_before)


def changes_of(snapshot: Snapshot, edits: Iterable[Edit]) -> list[Change]:
    """May raise `EditError`."""
    state: dict[str, Change] = {}

    def now(path: str) -> Change:
        if path not in state:
            content = _content(snapshot, path)
            status = status_of(path) if isinstance(content, bytes) else None
            state[path] = Change(path, content, content, path if isinstance(content, bytes) else None, status, status)
        return state[path]

    def put(path: str, content: Content, source: Change, *, free: bool) -> None:
        label, old = snapshot.workspace.label(path), now(path)
        if free and old.after is not None:
            raise EditError(f"it would write over {label}")
        if not free and not isinstance(old.after, bytes):
            raise EditError(f"{label} is {'missing' if old.after is None else 'a link'}")
        state[path] = replace(old, after=content, origin=source.origin, status_after=source.status_after)

    for edit in edits:
        old = now(edit.path)
        match edit.kind:
            case "create":
                put(edit.path, edit.content, old, free=True)
            case "link":
                put(edit.path, edit.target, old, free=True)
            case "rewrite":
                put(edit.path, edit.content, old, free=False)
            case "delete":
                put(edit.path, None, old, free=False)
            case "move" if old.after is None:
                raise EditError(f"{snapshot.workspace.label(edit.path)} is missing")
            case "move":
                put(edit.target, old.after, old, free=True)
                state[edit.path] = replace(old, after=None)
    return [change for change in state.values() if change.before != change.after]


def applied(snapshot: Snapshot, changes: Sequence[Change]) -> Snapshot:
    """The workspace as it would be."""
    files = {change.path: change.after for change in changes if not isinstance(change.after, str)}
    links = {change.path: change.after for change in changes if isinstance(change.after, str)}
    return Snapshot(snapshot.workspace, MemoryReader(files, links, _Listed(snapshot)))


def status_of(path: str) -> os.stat_result | None:
    """None for a file that is only in memory."""
    try:
        return os.lstat(path)
    except OSError:
        return None


def text_of(content: Content) -> str:
    """A link holds no text of its own."""
    return content.decode(errors="replace") if isinstance(content, bytes) else ""


def _content(snapshot: Snapshot, path: str) -> Content:
    label, folder = snapshot.workspace.label(path), os.path.dirname(path)
    if snapshot.real(folder) != folder:
        raise EditError(f"{label} lies behind a link")
    if not snapshot.workspace.root_of(path):
        raise EditError(f"{label} lies outside the workspace")
    if (stored := snapshot.workspace.spelled(path)) != path:
        raise EditError(f"{label} is {snapshot.workspace.label(stored)} on this disk, which ignores letter case")
    if snapshot.is_link(path):
        return snapshot.target(path)
    file = snapshot.read(path)
    if file.problem and not file.missing:
        raise EditError(f"{label} cannot be read as a file")
    return None if file.missing else file.data


class _Listed(FileReader):
    """A snapshot's reader, with the list of files that the snapshot already has, so that git is asked once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._reader = snapshot, snapshot.reader

    def kind(self, path: str) -> Kind | None:
        return self._reader.kind(path)

    def read(self, path: str, most: int) -> bytes:
        return self._reader.read(path, most)

    def names(self, path: str) -> list[str]:
        return self._reader.names(path)

    def target(self, path: str) -> str:
        return self._reader.target(path)

    def canonical(self, path: str) -> str:
        return self._reader.canonical(path)

    def files(self, root: str) -> list[str]:
        return self._snapshot.files(root)
