"""Finds Codex's skills in a folder, and the plugin whose name they take."""

import os
from collections import deque

from rulescope.agents.codex import SKILL_DEPTH
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.settings_keys import peek
from rulescope.core import paths
from rulescope.formats.settings import dig, parse_json
from rulescope.workspace.memo import per_files, per_tree
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import Found, folder_stops, stop_at_limit

_FOLDERS = 2000
_MANIFESTS = (".codex-plugin", ".claude-plugin", ".cursor-plugin")


@per_tree
def skills_in(snapshot: Snapshot, top: str) -> Found:
    """Each SKILL.md, level by level. Hidden folders are passed over, and no folder is entered twice."""
    found, stops = [], []
    seen, queue = {snapshot.real(top)}, deque([(top, 0)])
    while queue:
        folder, depth = queue.popleft()
        if snapshot.escapes(folder, folder):
            continue
        stops += folder_stops(snapshot, folder)
        for name in sorted(snapshot.names(folder)):
            path = os.path.join(folder, name)
            if name == SKILL_FILE:
                found.append(path)
            elif depth < SKILL_DEPTH and name[0] != "." and snapshot.is_folder(path):
                if len(seen) >= _FOLDERS:
                    stops.append(stop_at_limit(top, f"Codex looks in no more than {_FOLDERS:,} folders here."))
                elif snapshot.real(path) not in seen:
                    seen.add(snapshot.real(path))
                    queue.append((path, depth + 1))
    return Found(found, stops)


@per_files
def manifest(snapshot: Snapshot, folder: str) -> str | None:
    """The file that makes a folder a plugin."""
    return next(filter(snapshot.is_file, (paths.join(folder, name, "plugin.json") for name in _MANIFESTS)), None)


@per_files
def prefix(snapshot: Snapshot, folder: str) -> str:
    """What stands before the names of the skills below a folder: that of the nearest plugin, installed or not."""
    for up in paths.upward(folder):
        if (path := manifest(snapshot, up)) and (values := peek(snapshot, path, parse_json)) is not None:
            name = dig(values, "name")
            return f"{name if isinstance(name, str) and name.strip() else os.path.basename(up)}:"
    return ""
