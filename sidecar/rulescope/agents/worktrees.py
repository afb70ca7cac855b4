"""Finds the checkout that a git worktree belongs to, from its files alone."""

import os

from rulescope import paths
from rulescope.workspace.snapshot import Snapshot


def main_checkout(snapshot: Snapshot, root: str) -> str | None:
    """None unless `root` is a linked worktree: a submodule also has a `.git` file, but no common folder."""
    pointer = snapshot.read(paths.join(root, ".git")).text.strip()
    if not pointer.startswith("gitdir:"):
        return None
    folder = paths.join(root, pointer.removeprefix("gitdir:").strip())
    common = snapshot.read(paths.join(folder, "commondir")).text.strip()
    return os.path.dirname(paths.join(folder, common)) if common else None
