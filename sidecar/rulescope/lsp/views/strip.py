"""The agent strip: our own loader, the selected agent, and each agent in use."""

import logging

from rulescope.api.runs import AGENT_IDS, DEFAULT_AGENT, Target, gaps_of, launched, target_of
from rulescope.api.workspace import Snapshot, per_start
from rulescope.core.tokens import or_more
from rulescope.lsp.editor import Editor
from rulescope.lsp.language import recipients
from rulescope.lsp.views.words import Json, cost, in_tokens, provenance


def strip(editor: Editor, *, whole: bool) -> list[Json]:
    in_use = recipients.in_use(editor.snapshot) if whole else ()
    shown = {DEFAULT_AGENT, editor.agent.spec.id, *in_use}
    return [_entry(editor, target_of(name)) for name in AGENT_IDS if name in shown]


@per_start
def _launch_tokens(snapshot: Snapshot, target: Target) -> str:
    run = launched(target, snapshot)
    return or_more(cost(target.spec, run.launch.tokens), partial=bool(gaps_of(run, snapshot)))


def launch_tokens(editor: Editor, target: Target) -> str:
    """What an agent's rules cost at launch, without the unit."""
    try:
        return _launch_tokens(editor.snapshot, target)
    except Exception:
        # A fault in one agent's model must not hide the others.
        logging.getLogger("rulescope").exception("The model of %s failed", target.spec.name)
        return "?"


def _entry(editor: Editor, target: Target) -> Json:
    spec, tokens = target.spec, launch_tokens(editor, target)
    return {
        "agent": spec.id,
        "title": spec.name,
        "tokens": tokens,
        "cost": in_tokens(tokens),
        "tooltip": f"{spec.name}: {in_tokens(tokens)} of rules at launch.\n{provenance(spec)}",
        "selected": target == editor.agent,
    }
