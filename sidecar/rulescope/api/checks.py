"""The check of a folder, and the forms in which its findings are given."""

import os
from collections.abc import Collection
from importlib import import_module
from threading import Thread

from rulescope import agents
from rulescope.analysis.run import launched
from rulescope.api.workspace import snapshot_of
from rulescope.checks import codes, layout, reports
from rulescope.checks.config import NAME, Config
from rulescope.checks.digest import Group, digest
from rulescope.checks.engine import check, check_file, left_unread, new_since
from rulescope.checks.text import margin as margin_of
from rulescope.checks.text import place as place_of
from rulescope.checks.text import render as render_findings
from rulescope.core import paths
from rulescope.core.model import UsageError, cause_of
from rulescope.workspace.git import GitError
from rulescope.workspace.snapshot import Snapshot

__all__ = [
    "Group",
    "baseline",
    "check",
    "check_file",
    "codes",
    "digest",
    "left_unread",
    "margin_of",
    "new_since",
    "open_directory",
    "place_of",
    "prepare",
    "render_findings",
    "reports",
]


def open_directory(name: str, *, trusted: bool) -> tuple[Snapshot, str]:
    """The repository that holds a folder (outside git, the folder alone), and the folder's real path."""
    try:
        if not os.path.isdir(name):
            raise UsageError(f"not a directory: {name}")
        os.listdir(name)
        disk = snapshot_of(name, trusted=trusted)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {cause_of(error)}") from error
    directory = disk.workspace.cwd
    root = disk.nearest(directory)
    if root and root != directory:
        from rulescope.workspace.ignored import is_ignored

        whole = snapshot_of(root, trusted=trusted)
        # Git lists nothing of a folder that it ignores, so such a folder stands alone.
        return disk if is_ignored(whole, paths.join(directory, NAME)) else whole, directory
    return disk, directory


def prepare(snapshot: Snapshot, directory: str, config: Config) -> None:
    """Readies the first check of a process. Raises `UsageError` if silence on a file would pass for a verdict."""
    if not any(map(config.wants, codes.DELIVERY)):
        # Otherwise `unreadable` tells of such a file, and the rest is still checked.
        layout.require_readable(snapshot, directory)
    _list_while_launching(snapshot, snapshot.workspace.top_of(directory), config.agents)


def baseline(snapshot: Snapshot, root: str, revision: str) -> Snapshot | None:
    """The files at a revision. Before the first commit git has no HEAD, and there is nothing to compare with."""
    from rulescope.workspace.revision import at_revision

    try:
        return at_revision(snapshot, root, revision)
    except UsageError as error:
        if revision != "HEAD" or not isinstance(error.__cause__, GitError):
            raise
        return None


def _list_while_launching(snapshot: Snapshot, root: str, named: Collection[str] | None) -> None:
    """On a large tree git takes as long to list the files as we take to launch the agents, so both go at once."""
    listing = Thread(target=snapshot.files, args=[root], daemon=True)
    listing.start()
    import_module("rulescope.checks.delivery")
    for target in agents.every_agent():
        has_sign = any(snapshot.exists(paths.join(root, sign)) for sign in target.spec.signs)
        if has_sign if named is None else target.agent in named:
            # With a few settings an agent needs the listing to launch, and git is then asked twice.
            launched(target, snapshot.portable().at(root))
    listing.join()
