"""Reads a repository as it was at a git revision, without a checkout."""

import hashlib
import os
from contextlib import suppress

from rulescope.core import paths
from rulescope.core.model import UsageError
from rulescope.workspace.git import GitError, git
from rulescope.workspace.readers import FileReader, Kind
from rulescope.workspace.snapshot import Snapshot

_LINK, _SUBMODULE = "120000", "160000"
_LONGEST_LINK = 4096


class RevisionReader(FileReader):
    """A commit's files, laid where the work tree is.

    What git does not version (ignored files, submodules, the home) is read as it is today, so that it is never taken
    for a change.
    """

    def __init__(self, today: Snapshot, root: str, revision: str) -> None:
        self._today, self._root = today.reader, root
        self.commit = _commit(root, revision)
        self._entries: dict[str, tuple[str, str]] = {}
        for row in os.fsdecode(git(root, "ls-tree", "-r", "-z", self.commit)).split("\0")[:-1]:
            details, _, name = row.partition("\t")
            self._entries[name] = details[:6], details.rpartition(" ")[2]
        self._folders = _folders(list(self._entries))
        self._added = {name.rstrip("/") for name in today.files(root)} - self._entries.keys()
        self._added |= _folders(list(self._added)).keys() - self._folders.keys()

    def kind(self, path: str) -> Kind | None:
        name = self._name(path)
        if entry := self._entries.get(name):
            if entry[0] == _LINK:
                # Where git checks links out as text, it would have done so then too.
                return "file" if self._today.kind(path) == "file" and self._unchanged(path, entry[1]) else "link"
            return "folder" if entry[0] == _SUBMODULE else "file"
        return "folder" if name in self._folders else None if name in self._added else self._today.kind(path)

    def read(self, path: str, most: int) -> bytes:
        if not (entry := self._entries.get(self._name(path))):
            return self._today.read(path, most)
        try:
            return self._unchanged(path, entry[1], most) or git(self._root, "cat-file", "blob", entry[1], most=most)
        except GitError as error:
            raise OSError(str(error)) from error

    def names(self, path: str) -> list[str]:
        present = self._today.names(path) if self._today.kind(path) == "folder" else []
        names = dict.fromkeys([*present, *self._folders.get(self._name(path), ())])
        return [name for name in names if self.kind(os.path.join(path, name))]

    def target(self, path: str) -> str:
        return (
            os.fsdecode(self.read(path, _LONGEST_LINK))
            if self._name(path) in self._entries
            else self._today.target(path)
        )

    def canonical(self, path: str) -> str:
        return self._today.canonical(path)

    def files(self, root: str) -> list[str]:
        name = self._name(root)
        if name == ".":
            return list(self._entries)
        if name not in self._folders:
            return self._today.files(root)
        return [entry[len(name) + 1 :] for entry in self._entries if entry.startswith(f"{name}/")]

    def _name(self, path: str) -> str:
        return paths.relative(path, self._root) if paths.inside(path, self._root) else ""

    def _unchanged(self, path: str, blob: str, most: int = _LONGEST_LINK) -> bytes | None:
        """Today's content if it is the blob's, line endings aside. That spares starting git for most files."""
        with suppress(OSError):
            data = self._today.read(path, most) if self._today.kind(path) == "file" else b""
            for stored in (data, data.replace(b"\r\n", b"\n")):
                digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", b"blob %d\0" % len(stored) + stored)
                if digest.hexdigest() == blob:
                    return data
        return None


def at_revision(snapshot: Snapshot, root: str, revision: str) -> Snapshot:
    """The workspace as it was. Raises `UsageError` outside git, or for a revision that is not there."""
    if not snapshot.nearest(root):
        raise UsageError(f"not in a git repository, so there is no revision to compare with: {root}")
    if not snapshot.workspace.trusted:
        places = git(root, "rev-parse", "--git-dir", "--git-common-dir", "--git-path", "objects").splitlines()
        if any(snapshot.escapes(paths.join(root, os.fsdecode(place)), root) for place in places):
            raise UsageError("git keeps the history outside this untrusted repository, so no revision is read")
    return Snapshot(snapshot.workspace, RevisionReader(snapshot, root, revision))


def _commit(root: str, revision: str) -> str:
    shallow = git(root, "rev-parse", "--is-shallow-repository").startswith(b"true")
    try:
        return git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    except GitError as error:
        hint = "; this clone is shallow, so fetch it first (with actions/checkout, fetch-depth: 0)" if shallow else ""
        raise UsageError(f"no such revision: {revision}{hint}") from error


def _folders(names: list[str]) -> dict[str, list[str]]:
    """The entries of each folder that holds one of these files. The top is `.`."""
    found: dict[str, list[str]] = {".": []}
    for name in names:
        while True:
            parent, _, base = name.rpartition("/")
            known = (parent or ".") in found
            found.setdefault(parent or ".", []).append(base)
            if known:
                break
            name = parent
    return found
