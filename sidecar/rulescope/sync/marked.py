"""Reads from the marks alone what a file has to do with sync."""

import os

from rulescope.analysis import discovery
from rulescope.analysis.item_reach import item_files
from rulescope.analysis.item_rows import item_file
from rulescope.core import paths
from rulescope.formats import sync_marks
from rulescope.workspace.snapshot import Snapshot


def sources_named(snapshot: Snapshot, path: str) -> list[tuple[int, str]]:
    """The files of the workspace that this one holds copies of, each with the line (from 0) of its mark."""
    folders = {"copy": snapshot.workspace.top_of(path), "import": os.path.dirname(snapshot.real(path))}
    marks = (mark for mark in sync_marks.marks(snapshot.read(path).text) if mark.kind in folders)
    found = ((mark.line, paths.join(folders[mark.kind], mark.source)) for mark in marks)
    return [(line, source) for line, source in found if snapshot.workspace.root_of(source) and snapshot.is_file(source)]


def is_synced(snapshot: Snapshot, path: str) -> bool:
    """Whether a sync has left marks in the file's repository, and a change to the file can call for another."""
    if not path.endswith((".md", ".mdc", ".markdown", ".txt", "rules")):
        return False
    root = snapshot.workspace.top_of(path)
    files = [*discovery.everywhere(snapshot), *(file.path for file in item_files(snapshot).files)]
    marked = [
        each
        for each in files
        if paths.inside(each, root) and any(mark.kind != "only" for mark in sync_marks.marks(snapshot.read(each).text))
    ]
    if discovery.known_place(path) or item_file(path):
        return bool(marked)
    return any(source == path for each in marked for _, source in sources_named(snapshot, each))
