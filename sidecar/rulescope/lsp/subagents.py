"""Lets the user see what one of the selected agent's subagents starts with."""

from rulescope.api.items import subagents_of
from rulescope.lsp.editor import Editor
from rulescope.lsp.server import Server
from rulescope.lsp.views.nodes import remarks
from rulescope.lsp.views.strip import launch_tokens
from rulescope.lsp.views.words import Json, in_tokens

MAIN = "Main conversation"


def register(server: Server) -> None:
    server.answer("rulescope/subagents", _choices)
    server.on("rulescope/selectSubagent", _select)


def picker(editor: Editor) -> Json | None:
    """The `SubagentPicker` of extension/protocol.ts."""
    if editor.shown_run or not subagents_of(editor.agent, editor.snapshot):
        return None
    agent, name = editor.agent.spec.name, editor.target.subagent
    if name is None:
        return {"label": MAIN, "tooltip": f"Show what one of {agent}'s subagents starts with.", "chosen": False}
    return {"label": name, "tooltip": f"This is what {agent}'s subagent {name} starts with.", "chosen": True}


def _select(editor: Editor, params: Json) -> None:
    editor.subagent, editor.chosen_run = params["subagent"], None
    editor.changed()


def _choices(editor: Editor, params: object) -> list[Json]:
    if not editor.roots:
        return []
    labels = {each.name: each.label for each in subagents_of(editor.agent, editor.snapshot)}
    current, agent = editor.target.subagent, editor.agent.spec.name
    about = agent if labels else f"Rulescope knows of no subagent of {agent} here"
    return [
        {
            "value": name,
            "label": MAIN if name is None else name,
            "description": remarks(_rules_of(editor, name), label),
            "current": name == current,
        }
        for name, label in [(None, about), *labels.items()]
    ]


def _rules_of(editor: Editor, subagent: str | None) -> str:
    tokens = launch_tokens(editor, editor.agent._replace(subagent=subagent))
    return "no rules at launch" if tokens == "0" else f"{in_tokens(tokens)} of rules"
