"""The repository as every clone has it, so that a plan is the same on every machine."""

import os
import re
from collections.abc import Callable
from dataclasses import replace

from rulescope.analysis import discovery
from rulescope.analysis.item_rows import item_file
from rulescope.core import paths
from rulescope.formats import sync_marks
from rulescope.workspace.ignored import is_ignored, left_out_by_git
from rulescope.workspace.memo import per_files
from rulescope.workspace.readers import FileReader, Kind
from rulescope.workspace.roots import Root
from rulescope.workspace.snapshot import Snapshot

_PERSONAL = re.compile(r"\.local\.(?:md|json)$")
_LINK_AS_TEXT = re.compile(rb"[\w./-]{1,200}")


def clone_of(snapshot: Snapshot, root: str) -> Snapshot:
    """Without the home, the environment, the editor's settings, the folders above, and what git ignores."""
    roots, home = (Root(root, os.path.basename(root), opened=root),), paths.join(root, ".git", "no-home")
    workspace = replace(snapshot.workspace, roots=roots, cwd=root, home=home, env={}, trusted=True)
    return Snapshot(replace(workspace, is_anywhere=True), _Cloned(snapshot, root))


def bare(clone: Snapshot) -> Snapshot:
    """The clone's settings with none of its guidance or sources, in which trying a layout costs next to nothing."""
    return Snapshot(clone.workspace, _Without(clone, lambda path: bool(discovery.known_place(path) or item_file(path))))


@per_files
def _is_private(snapshot: Snapshot, path: str) -> bool:
    """Whether it is guidance that a person's own ignore file keeps out of git."""
    if not (discovery.known_place(path) or item_file(path)) or snapshot.real(path) != path:
        return False
    # What a sync has written must be seen by the next, though nobody has added it to git yet.
    is_ours = any(mark.kind in ("copy", "pointer", "index") for mark in sync_marks.marks(snapshot.read(path).text))
    return not is_ours and bool(left_out_by_git(snapshot, [path]))


class _Without(FileReader):
    """A snapshot's entries less some, and no list of files."""

    def __init__(self, snapshot: Snapshot, is_hidden: Callable[[str], bool]) -> None:
        self._snapshot, self._reader, self._is_hidden = snapshot, snapshot.reader, is_hidden
        self._kinds: dict[str, Kind | None] = {}
        self._names: dict[str, list[str]] = {}

    def kind(self, path: str) -> Kind | None:
        if path not in self._kinds:
            self._kinds[path] = None if self._is_hidden(path) else self._reader.kind(path)
        return self._kinds[path]

    def read(self, path: str, most: int) -> bytes:
        return self._reader.read(path, most)

    def names(self, path: str) -> list[str]:
        """Sorted, since a file system's own order differs between machines."""
        if path not in self._names:
            shown = (name for name in self._reader.names(path) if not self._is_hidden(os.path.join(path, name)))
            self._names[path] = sorted(shown)
        return list(self._names[path])

    def target(self, path: str) -> str:
        return self._reader.target(path)

    def canonical(self, path: str) -> str:
        return self._reader.canonical(path)

    def files(self, root: str) -> list[str]:
        return []


class _Cloned(_Without):
    def __init__(self, snapshot: Snapshot, root: str) -> None:
        super().__init__(snapshot, self._is_local)
        self._root, self._listed = root, set(snapshot.files(root))

    def kind(self, path: str) -> Kind | None:
        kind = super().kind(path)
        return "link" if kind == "file" and self._link_as_text(path) else kind

    def target(self, path: str) -> str:
        return self._link_as_text(path) or super().target(path)

    def files(self, root: str) -> list[str]:
        return self._snapshot.files(root)

    def _is_local(self, path: str) -> bool:
        if not paths.inside(path, self._root):
            return not paths.inside(self._root, path)
        name = paths.relative(path, self._root)
        if name in self._listed:
            return bool(_PERSONAL.search(name))
        if name in (".", ".git") or name.startswith(".git/") or not (kind := self._reader.kind(path)):
            return False
        if kind != "folder":
            return bool(_PERSONAL.search(name)) or is_ignored(self._snapshot, path) or _is_private(self._snapshot, path)
        # An agent's folder that is empty, or holds only one person's files, is no sign that the team uses it.
        return name.startswith(".") and not self._holds_any(name)

    def _holds_any(self, folder: str) -> bool:
        path = paths.join(self._root, folder)
        if is_ignored(self._snapshot, path, is_folder=True):
            return any(name.startswith(f"{folder}/") for name in self._listed)
        return not all(self._is_local(os.path.join(path, name)) for name in self._snapshot.names(path))

    def _link_as_text(self, path: str) -> str | None:
        """Where git cannot make a link, it writes a file that holds the target's name and no line ending."""
        inner = os.path.join(path, "any")
        if not (discovery.known_place(path) or discovery.known_place(inner) or item_file(inner)):
            return None
        if self._reader.kind(path) != "file" or not _LINK_AS_TEXT.fullmatch(data := self._snapshot.read(path).data):
            return None
        return data.decode() if self._snapshot.exists(paths.join(os.path.dirname(path), data.decode())) else None
