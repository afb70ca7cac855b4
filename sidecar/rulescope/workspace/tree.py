"""What is where: the kind of each path, the names in each folder and where links lead, each asked for once."""

import os
from collections.abc import Sequence

from rulescope.core import limits, paths
from rulescope.core.model import cause_of
from rulescope.workspace.readers import DiskReader, FileReader, Kind


class Tree:
    """Links are followed unless a method says otherwise. No file's content is read here."""

    def __init__(self, reader: FileReader) -> None:
        self.reader = reader
        self._kinds: dict[str, Kind | None] = {}
        self._reals: dict[str, str] = {}
        self._entries: dict[str, str] = {}
        self._names: dict[str, list[str]] = {}
        self._nearest: dict[tuple[str, ...], str | None] = {}
        # Why a folder could not be listed.
        self._closed: dict[str, str] = {}
        # Paths that lie beyond a link that could not be resolved. The system might follow it, to anywhere.
        self._unreachable: set[str] = set()

    @property
    def consulted(self) -> set[str]:
        """Every path looked at so far, missing ones too: a change elsewhere cannot alter a result."""
        return set(self._kinds)

    @property
    def listed(self) -> set[str]:
        """The folders whose names were listed, so that a new entry in one can alter a result."""
        return set(self._names)

    def real(self, path: str, hops: int = limits.LINK_HOPS) -> str:
        """The path with its links resolved as far as they go, as the reader spells it. One file has one real path."""
        if path in self._reals:
            return self._reals[path]
        if is_too_deep(path):
            self._unreachable.add(path)
            return path
        parent, _, name = path.rpartition(os.sep)
        # Most paths are plain files in a folder that is known. On Windows, a link's target may hold the other slash.
        is_near = name and "/" not in name and parent in self._reals
        if is_near and self._kind_at(real := self._child(self._reals[parent], name)) != "link":
            self._reals[path] = real
            return real
        below = []
        while path not in self._reals and (parts := os.path.split(path))[0] != path:
            below.append((path, parts[1]))
            path = parts[0]
        real = self._reals.get(path) or paths.absolute(path)
        for path, name in reversed(below):
            real = self._child(real, name)
            if self._kind_at(real) == "link" and hops:
                real = self.real(os.path.join(os.path.dirname(real), self.target(real) or name), hops - 1)
            self._reals[path] = real
        return real

    def spelled(self, path: str) -> str:
        """The path with each name as the reader spells it, and its links left as they are."""
        if is_too_deep(path):
            return path
        above = paths.upward(path)
        return paths.join(above[-1], *(os.path.basename(self.entry(each)) for each in reversed(above[:-1])))

    def entry(self, path: str) -> str:
        """As `real`, but a link at the end is not followed. Two paths with one entry are one name, spelled two ways."""
        if path not in self._entries:
            parent, name = os.path.split(path)
            self._entries[path] = self._child(self.real(parent), name)
        return self._entries[path]

    def target(self, path: str) -> str | None:
        """What the link at this path says; None if there is no link."""
        entry = self.entry(path)
        try:
            return self.reader.target(entry) if self._kind_at(entry) == "link" else None
        except OSError:
            return None

    def kind(self, path: str) -> Kind | None:
        """What the path leads to. `link` means a loop of links."""
        return self._kind_at(self.real(path))

    def exists(self, path: str) -> bool:
        """Whether anything has this name, even a dangling link."""
        return self._kind_at(self.entry(path)) is not None

    def is_link(self, path: str) -> bool:
        return self._kind_at(self.entry(path)) == "link"

    def is_file(self, path: str) -> bool:
        return self.kind(path) == "file"

    def is_folder(self, path: str) -> bool:
        return self.kind(path) == "folder"

    def names(self, folder: str) -> list[str]:
        """The names in a folder in the file system's order; none if it cannot be listed."""
        real = self.real(folder)
        if real not in self._names:
            try:
                self._names[real] = self.reader.names(real) if self._kind_at(real) == "folder" else []
            except OSError as error:
                self._names[real], self._closed[real] = [], cause_of(error)
        return self._names[real]

    def names_in_passing(self, folder: str) -> list[str]:
        """As `names`, for a search through so many folders that their names are not worth keeping."""
        try:
            return self.reader.names(real) if self._kind_at(real := self.real(folder)) == "folder" else []
        except OSError:
            return []

    def why_closed(self, folder: str) -> str | None:
        """The system's words for why a folder cannot be listed, if it cannot."""
        self.names(folder)
        return self._closed.get(self.real(folder))

    def nearest(self, folder: str, markers: Sequence[str] = (".git",)) -> str | None:
        """The closest folder, this one or above, that holds one of the names: by default, the git root."""
        if (key := (folder, *markers)) not in self._nearest:
            marked = (up for up in paths.upward(folder) if any(self.kind(paths.join(up, name)) for name in markers))
            self._nearest[key] = next(marked, None)
        return self._nearest[key]

    def _child(self, real: str, name: str) -> str:
        if self._kinds.get(real) == "link" or real in self._unreachable:
            self._unreachable.add(path := os.path.join(real, name))
            return path
        is_plain = name not in ("", ".", "..") and not real.endswith(os.sep)
        return self.reader.canonical(real + os.sep + name if is_plain else paths.join(real, name))

    def _kind_at(self, path: str) -> Kind | None:
        if path in self._unreachable:
            return None
        if path not in self._kinds:
            try:
                self._kinds[path] = self.reader.kind(path)
            except OSError:
                self._kinds[path] = None
        return self._kinds[path]


def real_path(path: str) -> str:
    """`Tree.real` for the disk as it is now. `os.path.realpath` spells some paths in other ways than we do."""
    path = paths.absolute(path)
    return Tree(DiskReader(paths.upward(path))).real(path)


def is_too_deep(path: str) -> bool:
    return path.count(os.sep) > limits.PATH_DEPTH
