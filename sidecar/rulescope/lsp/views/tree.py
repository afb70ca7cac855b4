"""The Rules tree: every instruction file, by what becomes of it once the active file is read, and then the items."""

from functools import partial

from rulescope.api.runs import Spec, Target, everywhere, launched
from rulescope.api.workspace import Snapshot, Workspace, per_start
from rulescope.core.model import Note, Report, Rule, State
from rulescope.core.tokens import counted
from rulescope.lsp.editor import Editor
from rulescope.lsp.listed import Listed
from rulescope.lsp.uris import place
from rulescope.lsp.views.cuts import opening
from rulescope.lsp.views.nodes import FAULTS, SENT, UNOPENABLE, WARNING, file_row, group
from rulescope.lsp.views.words import Json, amount

# Each group's title, the icon of its rows, and its tooltip.
_GROUPS: dict[State, tuple[str, str, str]] = {
    "launch": ("At launch", "pass", "Sent in the first request. The total includes the agent's wrapping."),
    "touch": ("With this file", "pass", "Sent when the active file is read. The total includes the agent's wrapping."),
    "offered": ("Offered", "comment-discussion", "Named to the model, which decides whether to read them."),
    "waiting": ("Waiting", "watch", "Sent with a matching file, or when a message names them."),
    "skipped": ("Not loaded", "circle-slash", "Never sent, from this start folder."),
}


def tree(editor: Editor, report: Report, items: Listed, *, whole: bool) -> Json:
    spec, workspace = editor.agent.spec, editor.files.workspace
    rows = _rows(editor, report)
    named = {rule.path for rule in report.rules}
    sent = {rule.real_path for rule in report.rules if rule.sent}
    rows += [
        (rule, row)
        for rule, row in (_whole_workspace(editor.snapshot, editor.target, editor) if whole else ())
        if rule.path not in named and (rule.state == "skipped" or rule.real_path not in sent)
    ]
    totals = {"launch": report.tokens.launch, "touch": report.tokens.touch}
    groups = []
    for state, (title, _, tooltip) in _GROUPS.items():
        if children := [row for rule, row in rows if rule.state == state]:
            total = amount(spec, totals[state]) if state in totals else counted(len(children), "file")
            groups.append(group(state, title, total, tooltip, children, is_open=state != "waiting"))
    # An empty tree offers to create a first file, which what is built in should not prevent.
    if groups or not items.is_all_built_in:
        groups += items.groups
    if notes := dict.fromkeys([*report.notes, *items.all_notes, *(everywhere(editor.files).stops if whole else ())]):
        children = [_note(workspace, number, note) for number, note in enumerate(notes)]
        total = counted(len(children), "note")
        groups.insert(0, group("notes", "Notes", total, "What was amiss while loading.", children))
    active = editor.active_file and workspace.label(workspace.locate(editor.active_file))
    return {"description": f"for {active}" if active else "", "groups": groups}


@per_start
def _whole_workspace(snapshot: Snapshot, target: Target, editor: Editor) -> list[tuple[Rule, Json]]:
    """The rows of files that lie off the active file's way do not depend on it, so they are drawn up once."""
    return _rows(editor, launched(target, snapshot).report(whole_workspace=True, items=False))


def _rows(editor: Editor, report: Report) -> list[tuple[Rule, Json]]:
    draw = partial(_row, editor.agent.spec, editor.files)
    return list(zip(report.rules, editor.drawn("tree", report.rules, draw), strict=True))


def _row(spec: Spec, files: Snapshot, rule: Rule) -> Json:
    remarks: list[str] = []
    tooltip = [rule.label, rule.reason.text]
    if rule.cut:
        lost = f"{rule.cut.lost_bytes:,} bytes"
        remarks += [f"cut at line {rule.cut.line}" if rule.sent else "cut off", f"{lost} lost"]
        if rule.cut.lost_bytes != rule.reason.lost_bytes:
            tooltip.append(f"{lost} are lost.")
    elif not rule.sent or rule.reason.code in FAULTS:
        remarks.append(rule.reason.text)
    if rule.copies > 1:
        remarks.append(f"sent {rule.copies} times")
    if rule.reason.code == "opened":
        remarks.append("read as a file, so not in the total")
    if rule.via:
        remarks.append(f"via {rule.via}")
    if not rule.reason.certain:
        remarks.insert(0, "not certain")
        tooltip.append("The evidence does not settle this.")
    if rule.cut or rule.reason.code in FAULTS:
        icon, colour = "warning", WARNING
    else:
        icon, colour = _GROUPS[rule.state][1] if rule.reason.certain else "question", SENT if rule.sent else ""
    # Opening a pipe would hang the editor.
    opens = rule.reason.code not in UNOPENABLE
    return {
        "id": f"{rule.state} {rule.path}",
        **file_row(rule.label, amount(spec, rule.tokens) if rule.sent else "", *remarks),
        "tooltip": tooltip,
        "icon": icon,
        "colour": colour,
        "opens": opening(files, rule) if opens else None,
    }


def _note(workspace: Workspace, number: int, note: Note) -> Json:
    label = workspace.label(note.path) + (f":{note.line}" if note.line else "")
    return {
        "id": f"note {number}",
        **file_row(label, "", note.text),
        "tooltip": [label, note.text],
        "icon": "warning",
        "colour": WARNING,
        "opens": place(workspace, note.path, note.line),
    }
