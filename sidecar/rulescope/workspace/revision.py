"""Reads a repository as it was at a git revision, without a checkout."""

import hashlib
import os
from contextlib import suppress

from rulescope.core import paths
from rulescope.core.model import UsageError
from rulescope.workspace.git import GitError, git
from rulescope.workspace.readers import FileReader, Kind, NotCheckedOutError
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.sparse import LINK, SUBMODULE

_LONGEST_LINK = 4096
_SHALLOW = (
    "; this clone is shallow. Fetch the rest with `git fetch --unshallow` (with actions/checkout, fetch-depth: 0)"
)


class RevisionReader(FileReader):
    """A commit's files, laid where the work tree is.

    What git does not version (ignored files, submodules, the home) is read as it is today, so that it is never taken
    for a change.
    """

    def __init__(self, today: Snapshot, root: str, revision: str) -> None:
        self._today, self._root, self._revision = today.reader, root, revision
        self._left_out = today.workspace.left_out
        self.commit = _commit(root, revision)
        self._entries: dict[str, tuple[str, str]] = {}
        for row in os.fsdecode(self._stored("the list of files", "ls-tree", "-r", "-z", self.commit)).split("\0")[:-1]:
            details, _, name = row.partition("\t")
            self._entries[name] = details[:6], details.rpartition(" ")[2]
        self._folders = _folders(list(self._entries))
        self._added = {name.rstrip("/") for name in today.files(root)} - self._entries.keys()
        self._added |= _folders(list(self._added)).keys() - self._folders.keys()

    def kind(self, path: str) -> Kind | None:
        name = self._name(path)
        if entry := self._entries.get(name):
            if entry[0] == LINK and not self._left_out.has(path):
                # Where git checks links out as text, it would have done so then too.
                return "file" if _is_blob(self._now(path, _LONGEST_LINK), entry[1]) else "link"
            return "folder" if entry[0] == SUBMODULE else "file"
        return "folder" if name in self._folders else None if name in self._added else self._today.kind(path)

    def read(self, path: str, most: int) -> bytes:
        if not (entry := self._entries.get(self._name(path))):
            return self._today.read(path, most)
        if self._left_out.has(path):
            if self._left_out.blobs.get(path) == entry[1]:
                return self._today.read(path, most)
            raise NotCheckedOutError("It has changed, but is outside this sparse checkout")
        today = self._now(path, most)
        if _is_blob(today, entry[1]):
            return today
        data = self._stored(f"the text of {self._name(path)}", "cat-file", "blob", entry[1], most=most)
        # Where git checks text out with CRLF, it would have done so then too.
        is_converted = 0 < today.count(b"\r\n") == today.count(b"\n") and b"\r" not in data
        return data.replace(b"\n", b"\r\n") if is_converted and self._has_lf_in_git(path) else data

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

    def _now(self, path: str, most: int) -> bytes:
        with suppress(OSError):
            return self._today.read(path, most) if self._today.kind(path) == "file" else b""
        return b""

    def _has_lf_in_git(self, path: str) -> bool:
        return git(self._root, "ls-files", "--eol", "--", f":(literal){self._name(path)}").startswith(b"i/lf")

    def _stored(self, what: str, *arguments: str, most: int | None = None) -> bytes:
        """Raises `UsageError` for what git cannot give, since every figure and verdict may depend on it."""
        try:
            return git(self._root, *arguments, most=most)
        except GitError as error:
            cause = f"git cannot give it ({error})"
            if git(self._root, "config", "--get-regexp", r"\.promisor$|\.partialclone$", fine=(0, 1)):
                cause = f"this partial clone lacks it. Fetch it with `git diff --stat {self.commit[:12]}`"
                cause += " (with actions/checkout, set no filter)"
            raise UsageError(f"{what} at {self._revision} is not known, since {cause}") from None


def _is_blob(data: bytes, blob: str) -> bool:
    """Whether this is the blob's content, line endings aside. That spares starting git for most files."""
    method = "sha1" if len(blob) == 40 else "sha256"
    stored = (data, data.replace(b"\r\n", b"\n"))
    return any(hashlib.new(method, b"blob %d\0" % len(each) + each).hexdigest() == blob for each in stored)


def at_revision(snapshot: Snapshot, root: str, revision: str) -> Snapshot:
    """The workspace as it was. Raises `UsageError` outside git, or for a revision that is not there."""
    snapshot = snapshot.portable()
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
        raise UsageError(f"no such revision: {revision}{_SHALLOW if shallow else ''}") from error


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
