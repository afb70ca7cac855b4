"""A lazy, consistent view of the files: each is read at most once, and only when asked for."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from rulescope.core import limits, paths
from rulescope.core.model import Reason, UsageError, cause_of
from rulescope.workspace import sparse, trust
from rulescope.workspace.budget import Budget
from rulescope.workspace.file import File
from rulescope.workspace.memo import Memos, per_files, per_tree
from rulescope.workspace.readers import DiskReader, FileReader, Kind, MemoryReader, NotCheckedOutError
from rulescope.workspace.roots import Root, Workspace, labelled
from rulescope.workspace.tree import Tree, is_too_deep
from rulescope.workspace.walk import Found, walk

_NOT_FILES: dict[Kind | None, Reason] = {
    None: Reason("missing", "It does not exist."),
    "folder": Reason("folder", "It is a folder, not a file."),
    "link": Reason("link-loop", "It is a link that leads round in a loop."),
    "special": Reason("special", "It is a pipe, socket or device, not a regular file."),
}
_TOO_DEEP = Reason("limit", f"Its path is past Rulescope's limit of {limits.PATH_DEPTH} folders deep.", False)


class Snapshot(Tree):
    """The tree of a workspace at one moment, with what its files hold."""

    def __init__(self, workspace: Workspace, reader: FileReader) -> None:
        super().__init__(reader)
        self.workspace = workspace
        self._files: dict[str, File] = {}
        self._budget = Budget()
        self._refused: Collection[str] = ()
        self._same_items: Snapshot | None = None
        # These two are for the decorators of `memo` alone.
        self.tree_memos: Memos = {}
        self._file_memos: Memos = {}

    def fresh(self) -> "Snapshot":
        """The same workspace, to be read again."""
        return Snapshot(self.workspace, self.reader)

    def at(self, cwd: str) -> "Snapshot":
        """The same files, for an agent that starts elsewhere. What either has read, both know."""
        if (cwd := self.real(cwd)) == self.workspace.cwd:
            return self
        other = self._copy()
        other.workspace = replace(self.workspace, cwd=cwd)
        return other

    def changed(self, files: Mapping[str, str | bytes | None], links: Mapping[str, str] | None = None) -> "Snapshot":
        """The workspace as it would be with these files written, deleted (None) or linked."""
        return Snapshot(self.workspace, MemoryReader(files, links, self.reader))

    def portable(self) -> "Snapshot":
        """The files as a whole checkout on Linux has them. Whatever judges or changes a repository asks for this.

        A name is then found in its own letter case only, and what a sparse checkout leaves out is there, but unread.
        """
        if self.workspace.is_portable or not (self.workspace.ignores_case or sparse.left_out(self).blobs):
            return self
        if not (made := _portable_twin(self)):
            from rulescope.workspace.portable import PortableReader

            workspace = replace(self.workspace, is_portable=True, left_out=sparse.left_out(self))
            # A copy, so that it is of this class.
            Snapshot.__init__(twin := self._copy(), workspace, PortableReader(self, workspace.left_out))
            made.append(twin)
        return made[0].at(self.workspace.cwd)

    def require_folders(self) -> None:
        """Refuses a workspace folder or a start folder that is not there, rather than report that it has no rules."""
        for folder in (*(root.opened for root in self.workspace.roots), self.workspace.cwd):
            if is_too_deep(folder):
                raise UsageError(f"cannot start in {folder}. {_TOO_DEEP.text}")
            if not self.is_folder(folder):
                raise UsageError(f"not a directory: {folder}")

    def rewritten(self, reader: FileReader, reals: Collection[str], *, are_rules: bool = False) -> "Snapshot":
        """The workspace under a reader that differs only in the content of these files, keeping what still holds.

        The caller says that they `are_rules` if no item depends on any of them.
        """
        other = self._copy()
        other._same_items = self.for_items() if are_rules else None
        other.reader, other._file_memos, other._budget = reader, {}, Budget()
        # Copied first, since another thread may be reading through this snapshot.
        other._files = {path: file for path, file in self._files.copy().items() if file.real not in reals}
        if made := _portable_twin(self):
            from rulescope.workspace.portable import PortableReader

            portable = PortableReader(other, made[0].workspace.left_out)
            _portable_twin(other).append(made[0].rewritten(portable, reals, are_rules=are_rules))
        return other

    def for_items(self) -> "Snapshot":
        """Where to ask about items: an earlier snapshot if only rules have been edited since, as it has the answers."""
        return self._same_items.at(self.workspace.cwd) if self._same_items else self

    def refusing(self, outside: Collection[str]) -> "Snapshot":
        """The same files, less these outside an untrusted workspace, for a caller that cannot say what named them."""
        other = self._copy()
        other._refused, other._file_memos, other._same_items = outside, {}, None
        return other

    def has_same_files(self, other: "Snapshot") -> bool:
        return self._file_memos is other._file_memos

    def file_memos(self) -> Memos:
        return self._file_memos

    def walk(self, folder: str, *, follow_links: bool = True, ordered: bool = True) -> Found:
        """Everything but folders below a rules folder, depth first, by name or in the file system's order."""
        return walk(self, folder, follow_links, ordered)

    @per_tree
    def files(self, root: str) -> list[str]:
        """A project's files, relative to it. This is the one call that costs as much as the tree is large."""
        return self.reader.files(root)

    def read(
        self, path: str, *, via: str | None = None, most: int = limits.FILE_BYTES, total: int = limits.TOTAL_BYTES
    ) -> File:
        """A file, or why it cannot be read. `via` is the file that named it, which matters where trust is lacking.

        `most` limits this file, and `total` all that is read with the same `total`.
        """
        if not self.workspace.trusted and (
            path in self._refused or self.escapes(path, path) or (via and self.escapes(path, via))
        ):
            return File(path, self.real(path), problem=trust.refusal(path))
        return self._files.get(path) or self._files.setdefault(path, self._read(path, most, total))

    def escapes(self, path: str, origin: str) -> bool:
        """Whether something at `origin`, in an untrusted workspace, would lead us out of it to this path."""
        return not self.workspace.trusted and trust.leaves(self.workspace, origin, self.real(path))

    def problem(self, path: str) -> Reason | None:
        """Why a file cannot be read."""
        return self.read(path).problem

    def _copy(self) -> "Snapshot":
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def _read(self, path: str, most: int, total: int) -> File:
        real = self.real(path)
        if is_too_deep(real):
            return File(path, real, problem=_TOO_DEEP)
        kind = self._kind_at(real)
        if kind is None and (target := self.target(path)):
            why = f"It is a link to {target}, which does not exist."
            return File(path, real, problem=Reason("broken-link", why, target=real))
        if kind != "file":
            return File(path, real, problem=_NOT_FILES[kind])
        try:
            return File(path, real, self._budget.read(self.reader, real, most, total))
        except NotCheckedOutError as error:
            why = f"{error}, so what it holds is not known. `git sparse-checkout add` brings it in."
            return File(path, real, problem=Reason("not-checked-out", why, certain=False))
        except OSError as error:
            cause = cause_of(error)
            return File(path, real, problem=Reason("unreadable", f"It cannot be read: {cause}.", cause=cause))
        except limits.LimitError as limit:
            why = f"It is past Rulescope's limit of {limit}, so what is sent of it is not known."
            return File(path, real, problem=Reason("limit", why, certain=False))


@per_files
def _portable_twin(snapshot: Snapshot) -> list[Snapshot]:
    """Empty until `portable` makes it, or `rewritten` carries it over."""
    return []


def open_workspace(
    roots: Sequence[str | Root],
    *,
    home: str,
    env: Mapping[str, str],
    cwd: str | None = None,
    reader: FileReader | None = None,
    trusted: bool = True,
) -> Snapshot:
    """A first snapshot. Roots and the start folder are resolved, since an agent sees its real working directory."""
    if not roots:
        raise UsageError("no workspace folder was given")
    given = [Root(root) if isinstance(root, str) else root for root in roots]
    reader = reader or DiskReader(root.path for root in given)
    snapshot = Snapshot(Workspace((), "", ""), reader)
    opened = []
    for root in given:
        path = paths.absolute(root.path)
        opened.append(root._replace(path=snapshot.real(path), opened=path, name=root.name or os.path.basename(path)))
    start = snapshot.real(paths.join(opened[0].path, cwd or "."))
    ignores_case = any(_ignores_case(reader, root.path) for root in opened)
    home = snapshot.spelled(paths.absolute(home)) if ignores_case else paths.absolute(home)
    snapshot.workspace = Workspace(labelled(opened), start, home, env, trusted, ignores_case, reader)
    return snapshot


def _ignores_case(reader: FileReader, root: str) -> bool:
    """Tries names that are there in another case. A mounted folder's own name is on the disk above it."""
    above, name = os.path.split(root)
    tried = (os.path.join(root, ".GIT"), os.path.join(above, name.swapcase()))
    return os.sep == "\\" or any(reader.canonical(path) != path for path in tried)
