"""Tells which paths the list of a project's files cannot speak for: ignored ones, submodules and linked folders."""

import os
import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.core.model import Note
from rulescope.workspace.git import GitError, git
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import stop_at_limit

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# The lines of an ignore file, each after a text that any name which it matches must hold.
_Patterns = list[tuple[str, str]]
# Folders with their patterns, the nearest first, since the nearest that speaks of a name decides.
_Speakers = tuple[tuple[str, _Patterns], ...]


def is_ignored(snapshot: Snapshot, path: str, *, is_folder: bool = False) -> bool:
    """Whether an ignore file on the way leaves the path out, so that it may exist in one checkout and not another."""
    root = snapshot.workspace.root_of(path)
    if not root or path == root.path:
        return False
    speakers: _Speakers | None = ()
    # From the top down, so that each folder's answer is remembered before the next one asks for it.
    for folder in paths.between(root.path, os.path.dirname(path)):
        speakers = _speakers(snapshot, root.path, folder)
    return speakers is None or _is_left_out(speakers, path, is_folder=is_folder)


@per_files
def _speakers(snapshot: Snapshot, root: str, folder: str) -> _Speakers | None:
    """The ignore files that bear on a folder's entries. None if it is ignored: nothing in it can be taken back."""
    above = () if folder == root else _speakers(snapshot, root, os.path.dirname(folder))
    if above is None or _is_left_out(above, folder, is_folder=True):
        return None
    own = _patterns(snapshot, folder)
    return ((folder, own), *above) if own and not isinstance(own, Note) else above


def _is_left_out(speakers: _Speakers, path: str, *, is_folder: bool) -> bool:
    for folder, patterns in speakers:
        name = paths.relative(path, folder)
        # Most names resemble no line, and loading the matcher and compiling every line is a tenth of a small check.
        lines = tuple(line for text, line in patterns if text in name)
        if is_folder:
            # Asked about `name/`, pathspec lets any line that matches what the folder holds overrule a later one.
            lines = tuple(line.removesuffix("/") for line in lines)
        if lines and (verdict := _compiled(lines).check_file(name).include) is not None:
            return verdict
    return False


def left_out_by_git(snapshot: Snapshot, files: Collection[str]) -> set[str]:
    """Those of the files, there or not, that `git add` would pass over.

    Git itself is asked, since it also knows what is tracked, and the person's own ignore file.
    """
    found: set[str] = set()
    for root in {snapshot.workspace.top_of(path) for path in files}:
        own = [path for path in files if snapshot.workspace.top_of(path) == root]
        try:
            names = b"".join(os.fsencode(path) + b"\0" for path in own)
            # Status 1 says that none is ignored.
            listing = git(root, "check-ignore", "--stdin", "-z", given=names, fine=(0, 1))
            found.update(os.fsdecode(listing).split("\0")[:-1])
        except GitError:
            found.update(path for path in own if is_ignored(snapshot, path))
    return found


def ignore_stops(snapshot: Snapshot, path: str) -> list[Note]:
    """The ignore files on the way to the path that `is_ignored` has to do without."""
    root = snapshot.workspace.root_of(path)
    folders = paths.between(root.path, os.path.dirname(path)) if root else []
    return [found for folder in folders if isinstance(found := _patterns(snapshot, folder), Note)]


def in_submodule(snapshot: Snapshot, path: str) -> bool:
    return any(paths.inside(path, folder) for folder in submodules(snapshot, path))


def submodules(snapshot: Snapshot, near: str) -> list[str]:
    root = (snapshot.workspace.root_of(near) or snapshot.workspace.root).path
    text = snapshot.read(paths.join(root, ".gitmodules")).text
    return [paths.join(root, name.strip().strip('"')) for name in re.findall(r"(?m)^[ \t]*path[ \t]*=(.+)", text)]


@per_files
def _patterns(snapshot: Snapshot, folder: str) -> _Patterns | Note:
    """A folder's patterns, or a stop if they are past a limit."""
    path = paths.join(folder, ".gitignore")
    files = [snapshot.read(paths.join(folder, ".git", "info", "exclude")), snapshot.read(path)]
    lines = [line for file in files for line in file.without_bom.splitlines()]
    if not lines:
        return []
    from rulescope.formats import globs

    try:
        lines = globs.ignore_lines(lines)
    except LimitError as error:
        return stop_at_limit(path, f"What it ignores is not known: {error}.")
    return [(_plain_text(line), line) for line in lines]


def _plain_text(line: str) -> str:
    """The longest stretch that stands for itself, up to the first class or escape."""
    start = re.split(r"[\[\\]", line.removeprefix("!"))[0]
    return max(re.split(r"[*?/\s]", start), key=len)


@cached(256)
def _compiled(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    def is_pattern(line: str) -> bool:
        """Git passes over a line that is none."""
        try:
            return bool(GitIgnoreSpec.from_lines([line], backend="simple"))
        except (ValueError, re.error):
            return False

    return GitIgnoreSpec.from_lines(filter(is_pattern, lines), backend="simple")
