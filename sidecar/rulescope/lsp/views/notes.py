"""The lines under the ring, which say what is cut and what the figures assume."""

from rulescope.lsp.editor import Editor
from rulescope.lsp.uris import place
from rulescope.lsp.views.words import Json, folder_name
from rulescope.model import Report

_CHANGE_START = {"title": "Change", "command": "rulescope.selectStartFolder"}


def notes(editor: Editor, report: Report) -> list[Json]:
    about, workspace = editor.agent.about, editor.snapshot.workspace
    found = [
        _note("warning", f"The folder {root.label} does not exist.")
        for root in workspace.roots
        if not editor.files.is_folder(root.path)
    ]
    # A narrow tree has no room for this after a long name, and it is the last thing that should go unseen.
    if cuts := [(rule, rule.cut) for rule in report.rules if rule.cut]:
        first, cut = cuts[0]
        lost = sum(each.lost_bytes for _, each in cuts)
        show = {"title": "Show", "command": "rulescope.open", "arguments": [place(workspace, first.path, cut.line)]}
        where = first.label if len(cuts) == 1 else f"{len(cuts)} files"
        found.append(_note("warning", f"{lost:,} bytes of {where} are cut off.", show))
    start = folder_name(workspace, workspace.cwd)
    if not about.one_folder:
        if editor.chosen_start:
            text = f"{about.name} reads the whole workspace, so starting in {start} changes nothing."
            found.append(_note("root-folder", text, _CHANGE_START))
    elif editor.chosen_start:
        found.append(_note("root-folder", f"{about.name} starts in {start}.", _CHANGE_START))
    elif len(workspace.roots) > 1:
        why = ", which holds the active file" if editor.active_root else ""
        found.append(_note("root-folder", f"{about.name} works in one folder: {start}{why}.", _CHANGE_START))
    if about.evidence == "documented":
        found.append(_note("book", f"{about.name} is modelled on its documentation alone."))
    if not workspace.trusted:
        found.append(_note("shield", "Restricted Mode: links and imports that leave the workspace are not read."))
    return found


def _note(icon: str, text: str, *actions: Json) -> Json:
    return {"icon": icon, "text": text, "actions": list(actions)}
