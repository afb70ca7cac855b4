"""The Across Runs tree: how often each rule arrived in real runs, which never did, and what each has cost."""

from typing import TYPE_CHECKING

from rulescope.api.runs import target_of
from rulescope.api.workspace import Snapshot, Workspace, per_files
from rulescope.core.tokens import counted
from rulescope.lsp.editor import Editor
from rulescope.lsp.uris import place
from rulescope.lsp.views.nodes import file_row
from rulescope.lsp.views.words import Json, amount

if TYPE_CHECKING:
    from rulescope.api.transcripts import RuleUse


def across_runs(editor: Editor) -> Json | None:
    """None while the view is out of sight."""
    if not editor.shows_across_runs:
        return None
    if not editor.reads_transcripts:
        return {"message": "Reading transcripts is off. Select Run asks to turn it on.", "groups": []}
    uses = editor.real_runs.uses
    if uses is None:
        return {"message": "Reading transcripts…", "groups": []}
    notices = " ".join(notice.text for notice in editor.real_runs.notices)
    groups = _groups(editor.files, uses)
    return {"message": notices or ("" if uses else "No real run of this workspace shows a rule yet."), "groups": groups}


@per_files
def _groups(snapshot: Snapshot, uses: "tuple[RuleUse, ...]") -> list[Json]:
    names = dict.fromkeys(use.agent for use in uses)
    return [_group(snapshot.workspace, [use for use in uses if use.agent == name]) for name in names]


def _group(workspace: Workspace, uses: "list[RuleUse]") -> Json:
    spec, runs = target_of(uses[0].agent).spec, counted(uses[0].of_runs, "run")
    unused = sum(not use.runs and not use.newer_than_runs for use in uses)
    return {
        "id": spec.id,
        "label": spec.name,
        "description": runs + (f" · {unused:,} never fired" if unused else ""),
        "tooltip": [f"Across the {runs} whose rules are known, with subagents. The costliest rule comes first."],
        "expanded": True,
        "children": [_row(workspace, use) for use in uses],
    }


def _row(workspace: Workspace, use: "RuleUse") -> Json:
    row = {"id": f"{use.agent} {use.path}", "opens": place(workspace, use.path)}
    runs = counted(use.of_runs, "run")
    if not use.runs:
        why, icon = f"It waits for a matching file, and never arrived in {runs}.", "circle-slash"
        if use.newer_than_runs:
            why, icon = "It waits for a matching file. No run has been made since it was last written.", "watch"
        return {**row, **file_row(use.label, "", use.why_unused), "tooltip": [use.label, why], "icon": icon}
    spent = amount(target_of(use.agent).spec, use.spent_tokens)
    how = f"fired {'once' if use.loads == 1 else counted(use.loads, 'time')}" if use.scoped else "at launch"
    return {
        **row,
        **file_row(use.label, spent, f"{how} in {use.runs:,} of {runs}"),
        "tooltip": [
            use.label,
            f"It has cost {spent}, summed over every request that carried it, cached or not.",
        ],
        "icon": "indent" if use.scoped else "pass",
    }
