"""Plays the simulated run, and hands out the texts that are too long to send with every panel."""

from rulescope.api.runs import gaps_of
from rulescope.core.model import whole_text
from rulescope.lsp.editor import Editor
from rulescope.lsp.mentions import completions
from rulescope.lsp.server import Server
from rulescope.lsp.simulation import Move
from rulescope.lsp.views import timeline
from rulescope.lsp.views.words import Json, cost, in_tokens


def register(server: Server) -> None:
    server.on("rulescope/play", _play)
    server.answer("rulescope/stepText", _step_text)
    server.answer("rulescope/mentions", _mentions)
    server.answer("rulescope/prompt", _prompt)


def _play(editor: Editor, params: Json) -> None:
    action = params["action"]
    subject = editor.active_file if action == "read" else params.get("text")
    if action in ("compact", "restart") or (action in ("read", "say") and subject):
        editor.chosen_run = None
        editor.play(Move(action, subject or ""))


def _mentions(editor: Editor, params: Json) -> list[Json]:
    return completions(editor.snapshot, editor.target, params["before"]) if editor.roots else []


def _step_text(editor: Editor, params: Json) -> str:
    # The step may have gone since it was drawn.
    steps = editor.simulation().steps if editor.roots else []
    if (index := params["index"]) >= len(steps):
        return ""
    move, twin = editor.simulation(for_items=True).steps[index]
    return timeline.text_of(move, steps[index][1], twin)


def _prompt(editor: Editor, params: object) -> Json:
    """What `rulescope prompt` gives for the active file."""
    if not editor.roots:
        return {"text": "", "summary": "No folder is open."}
    spec, played = editor.agent.spec, editor.at_active_file()
    deliveries = [delivery for _, delivery in played.steps]
    text, tokens = whole_text(deliveries), sum(delivery.tokens for delivery in deliveries)
    summary = in_tokens(cost(spec, tokens)) if text else "no instructions are sent here"
    if gaps := gaps_of(played.run, played.snapshot):
        unknown = f"what it gets of {', '.join(map(played.snapshot.workspace.label, gaps))} is not known"
        summary = f"{summary}, and {unknown}" if text else unknown
    return {"text": text, "summary": f"{spec.name}: {summary}."}
