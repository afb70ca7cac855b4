"""Opens folders as a snapshot."""

import os
from collections.abc import Sequence

from rulescope.core.folders import home_folder
from rulescope.workspace.file import File
from rulescope.workspace.memo import Memos, per_files, per_start, per_tree
from rulescope.workspace.readers import DiskReader, FileReader, Kind, MemoryReader
from rulescope.workspace.roots import Root, Workspace
from rulescope.workspace.snapshot import Snapshot, open_workspace
from rulescope.workspace.tree import real_path

__all__ = [
    "DiskReader",
    "File",
    "FileReader",
    "Kind",
    "MemoryReader",
    "Memos",
    "Root",
    "Snapshot",
    "Workspace",
    "open_workspace",
    "per_files",
    "per_start",
    "per_tree",
    "real_path",
    "snapshot_of",
]


def snapshot_of(*roots: str, cwd: str | None = None, trusted: bool = True, add_dirs: Sequence[str] = ()) -> Snapshot:
    """These folders on the disk, with this process's home and environment."""
    folders = [Root(root) for root in roots]
    if add_dirs:
        # The write gate waits for this module, and has no use for the agents.
        from rulescope.library import with_added

        folders = with_added(folders, add_dirs)
    snapshot = open_workspace(folders, cwd=cwd, home=home_folder(), env=dict(os.environ), trusted=trusted)
    snapshot.require_folders()
    return snapshot
