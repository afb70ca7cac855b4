"""Knows the files that are not ours to change: generated, read-only, or in a merge conflict."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from rulescope.core import paths
from rulescope.edits.changes import Change, status_of, text_of
from rulescope.formats import markdown, sync_marks
from rulescope.workspace.generated import origin_of
from rulescope.workspace.git import GitError, git
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot


def protected(snapshot: Snapshot, changes: Sequence[Change], ours: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each changed path that must stay as it is, with why. The generated files in `ours` are the caller's to write."""
    for change in changes:
        path, label = change.path, snapshot.workspace.label(change.path)
        tag = _unusual(snapshot, snapshot.workspace.top_of(path)).get(path)
        # Git calls a file unmerged until it is staged, but what sync keeps in it has to be written before that.
        if tag == "M" and any(mark.sum for mark in sync_marks.marks(text_of(change.before))):
            tag = None
        if path not in ours and (origin := origin_of(snapshot, path)):
            yield path, f"{label} is {origin.how}, so {origin.advice(snapshot)} instead"
        elif markdown.conflicts(text_of(change.before)) or tag == "M":
            yield path, f"{label} is in a merge conflict"
        elif tag:
            yield path, f"git is told to overlook changes to {label}, so it may hold private text"
        elif any(map(snapshot.workspace.left_out.has, paths.upward(path))):
            yield path, f"{label} is outside this sparse checkout"
        elif isinstance(change.after, str) and not _may_make_links():
            yield path, f"{label} would be a link, which Windows lets you make only in Developer Mode"
        elif isinstance(change.before, bytes) and _is_read_only(path):
            yield path, f"{label} is read-only"
        elif _is_read_only(os.path.dirname(path)):
            yield path, f"the folder of {label} is read-only"


def _may_make_links() -> bool:
    if sys.platform != "win32":
        return True
    import tempfile

    with suppress(OSError), tempfile.TemporaryDirectory() as folder:
        os.symlink("nothing", os.path.join(folder, "link"))
        return True
    return False


def _is_read_only(path: str) -> bool:
    """The mode counts too, since it is the owner's wish even for a user whom it does not bind."""
    status = status_of(path)
    return status is not None and not (status.st_mode & 0o222 and os.access(path, os.W_OK))


@per_tree
def _unusual(snapshot: Snapshot, root: str) -> dict[str, str]:
    """Git's letter for each file that is unmerged (M), skip-worktree or assume-unchanged.

    A conflict may have no markers, as when one side deleted the file.
    """
    with suppress(GitError):
        if snapshot.nearest(root):
            rows = os.fsdecode(git(root, "ls-files", "-v", "-z")).split("\0")[:-1]
            return {paths.join(root, row[2:]): row[0].upper() for row in rows if row[0] != "H"}
    return {}
