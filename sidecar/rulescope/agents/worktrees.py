"""Finds the top of a git repository, and the checkout that a worktree belongs to, from their files alone."""

import os
from collections.abc import Sequence

from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot


def marked_root(snapshot: Snapshot, markers: Sequence[str] = (".git",)) -> str | None:
    """The closest folder to the start that holds one of the names. A `.git` folder counts only if it has a HEAD."""
    return _marked(snapshot, snapshot.workspace.cwd, tuple(markers))


@per_tree
def _marked(snapshot: Snapshot, folder: str, markers: tuple[str, ...]) -> str | None:
    for marker in markers:
        path = paths.join(folder, marker)
        if snapshot.kind(paths.join(path, "HEAD") if marker == ".git" and snapshot.is_folder(path) else path):
            return folder
    return _marked(snapshot, above, markers) if (above := os.path.dirname(folder)) != folder else None


def git_root(snapshot: Snapshot) -> str | None:
    """What an agent learns by asking git, which fails on a `.git` file that leads nowhere."""
    root = marked_root(snapshot)
    if root and snapshot.is_file(marker := paths.join(root, ".git")):
        pointer = snapshot.read(marker).text.removeprefix("gitdir:").strip()
        return root if snapshot.is_folder(paths.join(root, pointer)) else None
    return root


def main_checkout(step: Step, root: str) -> str | None:
    """None unless `root` is a linked worktree: a submodule also has a `.git` file, but no common folder."""
    snapshot, marker = step.snapshot, paths.join(root, ".git")
    pointer = snapshot.read(marker).text.strip()
    if not pointer.startswith("gitdir:"):
        return None
    folder = paths.join(root, pointer.removeprefix("gitdir:").strip())
    file = snapshot.read(paths.join(folder, "commondir"), via=marker)
    common = file.text.strip()
    main = os.path.dirname(paths.join(folder, common)) if common else None
    if snapshot.escapes(main or folder, marker):
        text = "It points outside this untrusted workspace, so what a main checkout would add is left out."
        step.note("not-read", marker, None, text, target=folder, reason=file.problem, certain=False)
        return None
    return main
