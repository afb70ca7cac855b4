"""The agent strip: our own loader, the selected agent, and each agent that the workspace shows signs of."""

import logging

from rulescope import agents, discovery
from rulescope.agents.base import Agent
from rulescope.lsp.editor import Editor
from rulescope.lsp.views.words import Json, cost, provenance


def strip(editor: Editor) -> list[Json]:
    files, models = editor.files, agents.every_agent()
    in_use = files.memo("signs", lambda: [model for model in models if discovery.signs_of(files, model.about)])
    shown = {agents.agent(agents.DEFAULT), editor.agent, *in_use}
    return [_entry(editor, model) for model in models if model in shown]


def _entry(editor: Editor, model: type[Agent]) -> Json:
    about = model.about
    try:
        tokens = cost(about, editor.launched(model).launch.tokens)
    except Exception:
        # A fault in one agent's model must not hide the others.
        logging.getLogger("rulescope").exception("The model of %s failed", about.name)
        tokens = "?"
    return {
        "agent": about.id,
        "title": about.name,
        "tokens": tokens,
        "tooltip": f"{about.name}: {tokens} tokens of rules at launch.\n{provenance(about)}",
        "selected": model is editor.agent,
    }
