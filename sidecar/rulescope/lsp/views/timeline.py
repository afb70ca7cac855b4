"""The simulated run's steps, as the timeline draws them."""

from collections import Counter
from collections.abc import Sequence

from rulescope.api.items import NOUNS
from rulescope.api.runs import DEFAULT_AGENT, Spec, everywhere, target_of
from rulescope.api.workspace import Workspace
from rulescope.core import paths
from rulescope.core.items import Item
from rulescope.core.model import Delivery, whole_text
from rulescope.core.tokens import counted, or_more
from rulescope.lsp.editor import Editor
from rulescope.lsp.mentions import mentions_in, rule_name
from rulescope.lsp.simulation import Move, Simulation
from rulescope.lsp.uris import place
from rulescope.lsp.views.cuts import opening
from rulescope.lsp.views.words import Json, cost, figures, folder_name, in_tokens

# A step names this many of the items that it brings, and counts the rest.
ITEMS_NAMED = 6
_STARTS = ("launch", "compact")
_ICONS = {"launch": "debug-start", "read": "indent", "say": "comment", "compact": "fold", "post": "export"}
_TOOLTIP = "No agent is running. This is what one would be sent if it opened the files that you open."


def timeline(editor: Editor, simulation: Simulation, twin: Simulation, *, partial: bool) -> Json:
    """`twin` is the same run, to be asked about items."""
    workspace = simulation.snapshot.workspace
    active = editor.active_file and workspace.label(workspace.locate(editor.active_file))
    for number in range(len(simulation.drawn), len(simulation.steps)):
        simulation.drawn.append(_step(simulation, *simulation.steps[number], twin.steps[number][1]))
    steps = list(simulation.drawn)
    if partial and not simulation.steps[0][1].chip:
        steps[0] = {**steps[0], "title": "The rules at launch are not known"}
    return {
        "label": "Simulation",
        "tooltip": _TOOLTIP,
        "steps": steps,
        "readAgain": active and f"Read {active}",
        "playable": True,
        "comparison": None,
    }


def text_of(move: Move, delivery: Delivery, twin: Delivery) -> str:
    """What a step expands to. The chip stands for the rules alone."""
    return delivery.text if move.action in _STARTS else whole_text([delivery, Delivery(twin.listing.text)])


def _step(simulation: Simulation, move: Move, delivery: Delivery, twin: Delivery) -> Json:
    spec, snapshot, workspace = simulation.target.spec, simulation.snapshot, simulation.snapshot.workspace
    # The chip names the launch files, and a compaction brings the same ones.
    is_start = move.action in _STARTS
    arrivals, text, told = () if is_start else delivery.rules, text_of(move, delivery, twin), twin.items
    named = [] if is_start else [item for item in told if item.path and item.tokens is not None][:ITEMS_NAMED]
    listing = sum(filter(None, twin.listing.costs.values()))
    rest = _counts([item for item in told if item not in named])
    if rest and is_start and listing:
        total = or_more(cost(spec, listing), partial=None in twin.listing.costs.values())
        rest = f"{in_tokens(total)}: {rest}"
    # What was handed over is the same whichever agent is selected.
    spec = target_of(DEFAULT_AGENT).spec if move.action == "post" else spec
    return {
        "kind": move.action,
        "icon": _ICONS[move.action],
        "title": _title(workspace, move, delivery),
        **figures(spec, delivery.tokens + (0 if is_start else listing) if text else None),
        "rules": [{"label": rule.label, **figures(spec, rule.tokens), **opening(snapshot, rule)} for rule in arrivals],
        "items": [
            {
                "label": f"{NOUNS[item.kind]} {item.name}",
                **figures(spec, item.tokens),
                **place(workspace, item.path),
            }
            for item in named
            if item.path and item.tokens is not None
        ],
        "counted": rest and f"+ {rest}",
        "note": _mentions_note(simulation, move, delivery) if move.action == "say" else _note(spec, move),
        "elsewhere": f"Part of the run in {folder_name(workspace, folder)}, so not in this ring."
        if (folder := simulation.folder_of(move)) != workspace.cwd
        else None,
        "textVersion": str(hash(text)) if text else None,
    }


def _counts(items: Sequence[Item]) -> str:
    kinds = Counter(item.kind for item in items)
    return ", ".join(counted(kinds[kind], noun) for kind, noun in NOUNS.items() if kinds[kind])


def _title(workspace: Workspace, move: Move, delivery: Delivery) -> str:
    if move.action in ("launch", "post"):
        return delivery.chip or "No rules at launch"
    if move.action == "read":
        return workspace.label(workspace.locate(move.subject))
    return move.subject if move.action == "say" else "Compacted"


def _note(spec: Spec, move: Move) -> str | None:
    if move.action == "post":
        return f"Handed to {move.subject}"
    if move.action == "compact" and spec.compaction == "unknown":
        return f"What {spec.name} sends after a compaction is not known. This assumes a fresh start."
    return None


def _mentions_note(simulation: Simulation, move: Move, delivery: Delivery) -> str | None:
    """Why a mention brought nothing, where it might be taken for a file that has no rules."""
    snapshot, spec, folder = simulation.snapshot, simulation.target.spec, simulation.folder_of(move)
    # An agent may read more into a mention than we do, such as a name with a space in it.
    triggers = [rule.trigger.removeprefix("@") for rule in delivery.rules if rule.trigger]
    missing, sentences = [], []
    for name, path in mentions_in(snapshot, move.subject, move.start or folder):
        if path:
            if spec.one_folder and not paths.inside(path, folder) and not delivery.rules:
                sentences.append(f"{name} is outside {folder_name(snapshot.workspace, folder)}, the start folder.")
        elif not any(trigger.partition(" ")[0] in (name, rule_name(name)) for trigger in triggers):
            if name.rpartition(":")[2] in map(rule_name, everywhere(snapshot)):
                sentences.append(f"The rule {name} is not attached.")
            else:
                missing.append(name)
    return " ".join([*sentences, f"Not found: {', '.join(missing)}"] if missing else sentences) or None
