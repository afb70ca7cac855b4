"""The lines under the ring, which say what is cut and what the figures assume."""

from collections.abc import Mapping, Sequence

from rulescope.api.items import NOUNS
from rulescope.api.runs import ADD_DIR
from rulescope.core.items import Item
from rulescope.core.model import Report
from rulescope.lsp.editor import Editor
from rulescope.lsp.uris import place
from rulescope.lsp.views.cuts import opening
from rulescope.lsp.views.item_tree import loss_of
from rulescope.lsp.views.words import Json, action, folder_name, note

_CHANGE_START = action("Change", "selectStartFolder")


def notes(editor: Editor, report: Report, items: Sequence[Item], gaps: Mapping[str, str]) -> list[Json]:
    spec, workspace = editor.agent.spec, editor.snapshot.workspace
    found = [
        note("warning", f"The folder {root.label} does not exist.")
        for root in workspace.roots
        if not editor.files.is_folder(root.path)
    ]
    if halt := report.does_not_start:
        state = "Does not start" if halt.certain else "May not start"
        text = f"{spec.name} {state.lower()}, so the figures are for when this is mended. {halt.text}"
        found.append(note("error", text) | {"gist": state})
    if editor.start_folder and not editor.chosen_start:
        gone = workspace.label(workspace.locate(editor.start_folder))
        text = f"The start folder {gone} is no longer in the workspace."
        found.append(note("warning", text, _CHANGE_START) | {"gist": "Start folder gone"})
    # A narrow tree has no room for this after a long name, and it is the last thing that should go unseen.
    if cuts := [(rule, rule.cut) for rule in report.rules if rule.cut]:
        first = cuts[0][0]
        lost = sum(each.lost_bytes for _, each in cuts)
        show = action("Show", "open", opening(editor.files, first))
        where = first.label if len(cuts) == 1 else f"{len(cuts)} files"
        found.append(note("warning", f"{lost:,} bytes of {where} are cut off.", show) | {"gist": "Cut off"})
    if losers := [(item, item.path) for item in items if item.path and loss_of(item)]:
        show = action("Show", "open", place(workspace, losers[0][1]))
        gist = {"gist": loss_of(losers[0][0]).capitalize()}
        found.append(note("warning", _losses([item for item, _ in losers]), show) | gist)
    if editor.subagent is not None and editor.target.subagent is None:
        text = f"{spec.name} has no subagent {editor.subagent} here, so this is its main conversation."
        found.append(note("info", text, action("Change", "selectSubagent")) | {"gist": "No such subagent"})
    if gaps:
        what = workspace.label(next(iter(gaps))) + (f" and {len(gaps) - 1:,} more" if len(gaps) > 1 else "")
        found.append(note("question", f"The figures leave out what is not known of {what}."))
    start = folder_name(workspace, workspace.cwd)
    if not spec.one_folder:
        if editor.chosen_start:
            text = f"{spec.name} reads the whole workspace, so starting in {start} changes nothing."
            found.append(note("root-folder", text, _CHANGE_START))
    elif editor.chosen_start or len(workspace.roots) > 1:
        found.append(_working_folder(editor, start))
    if spec.caveat:
        found.append(note("book", spec.caveat))
    if not workspace.trusted:
        found.append(note("shield", "Restricted Mode: links and imports that leave the workspace are not read."))
    return found


def _working_folder(editor: Editor, start: str) -> Json:
    spec, workspace = editor.agent.spec, editor.snapshot.workspace
    can_add = ADD_DIR in spec.editor_settings and len(workspace.roots) > 1
    others = [root for root in workspace.roots if can_add and root.path != workspace.cwd]
    added = [root.label for root in others if root.settings.get(ADD_DIR) is True]
    why = ", which holds the active file" if editor.active_root and not editor.chosen_start else ""
    verb = "starts in" if editor.chosen_start or added else "works in one folder:"
    given = f" It is given {', '.join(added)} with --add-dir." if added else ""
    actions = [_CHANGE_START]
    if others:
        folders = [{"value": place(workspace, root.path)["uri"], "label": root.label} for root in others]
        actions.append(action("Added folders" if added else "Add a folder", "selectAddedFolders", folders))
    gist = f"In {' + '.join([start, *added])}"
    return note("root-folder", f"{spec.name} {verb} {start}{why}.{given}", *actions) | {"gist": gist}


def _losses(items: Sequence[Item]) -> str:
    first, kinds = items[0], {item.kind for item in items}
    forms = {item.listed for item in items}
    part = "" if forms == {"name"} else "part of " if forms == {"cut"} else "some or all of "
    doubt = "" if all(item.reason.certain for item in items) else " This is not certain."
    if len(items) == 1:
        return f"The {NOUNS[first.kind]} {first.name} loses {part}its description.{doubt}"
    nouns = " and ".join(f"{noun}s" for kind, noun in NOUNS.items() if kind in kinds)
    return f"{len(items):,} {nouns} lose {part}their descriptions.{doubt}"
