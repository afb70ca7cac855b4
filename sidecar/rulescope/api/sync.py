"""Sync: planned, proven and written."""

from rulescope.edits.leftovers import clear_leftovers
from rulescope.edits.writer import write
from rulescope.sync import report
from rulescope.sync.plan import Plan, plan
from rulescope.workspace.snapshot import Snapshot

__all__ = ["Plan", "plan", "report", "sync"]


def sync(snapshot: Snapshot, root: str, *, symlink: bool, adopt: bool, take_over: bool) -> Plan:
    """Plans a sync of the workspace folder, and writes it. May raise `UsageError`."""
    if clear_leftovers(snapshot, root):
        snapshot = snapshot.fresh()
    planned = plan(snapshot, root, symlink=symlink, adopt=adopt, take_over=take_over)
    if planned.changes:
        write([*planned.changes, *planned.unchanged], root)
    return planned
