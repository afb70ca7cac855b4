"""Finds the top of a git repository, and the checkout that a worktree belongs to, from their files alone."""

import os

from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.workspace.snapshot import Snapshot


def marked_root(snapshot: Snapshot) -> str | None:
    """The closest folder to the start whose `.git` is a file, or a folder that is a repository."""
    root = snapshot.nearest(snapshot.workspace.cwd)
    while root and not any(snapshot.is_file(paths.join(root, name)) for name in (".git", ".git/HEAD")):
        root = snapshot.nearest(above) if (above := os.path.dirname(root)) != root else None
    return root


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
