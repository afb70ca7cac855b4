"""What the user can choose: the agent, the folder where it starts, and where a first rule file goes."""

from typing import Any

from lsprotocol import types

from rulescope.api.runs import AGENT_IDS, DEFAULT_AGENT, every_agent, everywhere, known_place, target_of
from rulescope.core import paths
from rulescope.lsp.editor import Editor
from rulescope.lsp.language import recipients
from rulescope.lsp.server import Server
from rulescope.lsp.uris import path_of, place
from rulescope.lsp.views.nodes import remarks
from rulescope.lsp.views.strip import launch_tokens
from rulescope.lsp.views.words import Json, folder_name, in_tokens

REMEMBERED_VERSION = 1
NEW_RULES = "# Instructions for coding agents\n\n## Build and test\n\n## Conventions\n"


def register(server: Server) -> None:
    def select_start_folder(editor: Editor, params: Json) -> None:
        previous, editor.start_folder = editor.start_folder, path_of(params["uri"])
        if params["uri"] and not (editor.roots and editor.chosen_start):
            editor.start_folder = previous
            refusal = types.ShowMessageParams(types.MessageType.Warning, "Choose a folder inside the workspace.")
            server.send(types.WINDOW_SHOW_MESSAGE, refusal)
        editor.changed()

    server.answer("rulescope/agents", _agents)
    server.answer("rulescope/startFolders", _start_folders)
    server.answer("rulescope/newRuleFiles", _new_rule_files)
    server.on("rulescope/selectAgent", _select_agent)
    server.on("rulescope/selectStartFolder", select_start_folder)


def remembered(editor: Editor) -> Json:
    return {
        "version": REMEMBERED_VERSION,
        "agent": editor.agent.spec.id,
        "subagent": editor.subagent,
        "startFolder": editor.start_folder,
        "run": editor.shown_run,
    }


def restore(editor: Editor, stored: Any) -> None:
    """Takes back what `remembered` gave. What another release stored, and this one does not know, is passed over."""
    if isinstance(stored, dict) and stored.get("version") == REMEMBERED_VERSION:
        editor.start_folder = stored.get("startFolder")
        if stored.get("agent") in AGENT_IDS:
            _select_agent(editor, stored)
        editor.chosen_run = stored.get("run")


def _select_agent(editor: Editor, params: Json) -> None:
    editor.agent, editor.chosen_run = target_of(params["agent"]), None
    editor.subagent = params.get("subagent")
    editor.changed()


def _agents(editor: Editor, params: object) -> list[Json]:
    """Those of the strip come first, since it may have room for only one of them."""
    first = {DEFAULT_AGENT, *recipients.in_use(editor.snapshot)} if editor.roots else set()
    return [
        {
            "value": target.agent,
            "label": target.spec.name,
            "description": remarks(
                f"{in_tokens(launch_tokens(editor, target))} at launch" if editor.roots else "",
                "in use" if target.agent in first - {DEFAULT_AGENT} else "",
                target.agent,
                f"{target.spec.version}, {target.spec.evidence}",
            ),
            # With a second line for each, a laptop's picker would show half of the agents.
            "detail": target.spec.caveat,
            "current": target == editor.agent,
        }
        for target in sorted(every_agent(), key=lambda target: target.agent not in first)
    ]


def _start_folders(editor: Editor, params: object) -> list[Json]:
    """The workspace folders, and each folder that has rules of its own, since starting there can make a difference."""
    if not editor.roots:
        return []
    workspace, chosen = editor.files.workspace, editor.chosen_start
    owned: dict[str, dict[str, None]] = {root.path: {} for root in workspace.roots}
    for path in everywhere(editor.files):
        if found := known_place(path):
            owned.setdefault(found.owner, {})[found.name] = None
    if chosen:
        owned.setdefault(chosen, {})
    follow = {"value": None, "label": "Automatic", "description": "the workspace folder of the active file"}
    return [{**follow, "current": not chosen}] + [
        {
            "value": place(workspace, folder)["uri"],
            "label": folder_name(workspace, folder),
            "description": ", ".join(names),
            "current": folder == chosen,
        }
        for folder, names in sorted(owned.items())
    ]


def _new_rule_files(editor: Editor, params: object) -> list[Json]:
    if not editor.roots:
        return []
    workspace, name = editor.files.workspace, target_of(DEFAULT_AGENT).spec.files[0]
    files = {root.label: paths.join(root.path, name) for root in workspace.roots}
    return [
        {
            "value": place(workspace, path)["uri"],
            "label": label,
            "description": f"open its {name}" if editor.files.exists(path) else "",
            # Writing to a dangling link would create a file wherever it points.
            "text": None if editor.files.exists(path) else NEW_RULES,
        }
        for label, path in files.items()
    ]
