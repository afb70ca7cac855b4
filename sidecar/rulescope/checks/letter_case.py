"""Words the findings that hold on Linux, but not on a disk that ignores letter case, for someone who has that disk."""

from dataclasses import replace

from rulescope.checks.finding import Finding
from rulescope.workspace.snapshot import Snapshot

_OF_A_TARGET = ("broken-import", "broken-link", "stale-path")


def on_this_disk(snapshot: Snapshot, finding: Finding) -> Finding:
    """The checks see the files as Linux would, so that everyone gets the same findings."""
    workspace = snapshot.workspace
    if not workspace.ignores_case:
        return finding
    elsewhere = f"since this disk ignores letter case, but will not for colleagues and CI on Linux. {finding.message}"
    for edit in (edit for fix in finding.fixes for edit in fix.edits if edit.kind == "move"):
        if workspace.spelled(edit.target) == edit.path:
            # Were we to rename it, the finding would go, and git would keep the old name.
            old, new = workspace.label(edit.path), workspace.label(edit.target)
            repair = f"Rename it with `git mv {old} {new}`, since git overlooks a change of case on this disk."
            return replace(finding, message=f"It loads here, {elsewhere}", repair=repair, fixes=())
    for path in finding.related if finding.code in _OF_A_TARGET else ():
        if not snapshot.exists(path) and snapshot.exists(stored := workspace.spelled(path)):
            repair = f"Write the name in the letter case of {workspace.label(stored)}."
            return replace(finding, message=f"It works here, {elsewhere}", repair=repair)
    return finding
