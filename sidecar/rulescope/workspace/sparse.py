"""Finds the tracked files that a sparse checkout leaves off the disk."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from rulescope.core import paths
from rulescope.workspace.git import GitError, git
from rulescope.workspace.memo import per_tree

if TYPE_CHECKING:
    from rulescope.workspace.snapshot import Snapshot

LINK, SUBMODULE = "120000", "160000"


class LeftOut(NamedTuple):
    """By absolute path: git's name for each such file's content, and each folder's entries that lead to one."""

    blobs: Mapping[str, str] = {}
    folders: Mapping[str, list[str]] = {}
    # Those that are links, each with a separator. Where one leads is not known, so anything may lie below it.
    links: tuple[str, ...] = ()

    def has(self, path: str) -> bool:
        """Whether the path is missing from the disk for no other reason than that the checkout is sparse."""
        is_tracked = path in self.blobs or path in self.folders or path.startswith(self.links)
        return is_tracked and not os.path.lexists(path)


@per_tree
def left_out(snapshot: "Snapshot") -> LeftOut:
    blobs: dict[str, str] = {}
    links = []
    for root in (root.path for root in snapshot.workspace.roots if _may_be_sparse(snapshot, root.path)):
        with suppress(GitError):
            for row in os.fsdecode(git(root, "ls-files", "--stage", "-t", "-z")).split("\0")[:-1]:
                details, _, name = row.partition("\t")
                tag, mode, blob, _ = details.split(" ")
                if tag == "S" and mode != SUBMODULE:
                    blobs[path := os.path.join(root, name.replace("/", os.sep))] = blob
                    links += [path + os.sep] if mode == LINK else []
    folders: dict[str, list[str]] = {}
    for path in blobs:
        while (parts := os.path.split(path))[1]:
            path, name = parts
            folders.setdefault(path, []).append(name)
            if len(folders[path]) > 1:
                break
    return LeftOut(blobs, folders, tuple(links))


def _may_be_sparse(snapshot: "Snapshot", root: str) -> bool:
    """Git keeps the patterns in a file, which spares every other checkout a call of git."""
    if not (top := snapshot.nearest(root)):
        return False
    own = paths.join(top, ".git")
    if snapshot.is_file(own):
        own = paths.join(top, snapshot.read(own).text.removeprefix("gitdir:").strip())
    return snapshot.exists(paths.join(own, "info", "sparse-checkout"))
