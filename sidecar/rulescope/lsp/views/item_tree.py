"""The tree's groups of skills, commands, subagents, MCP servers and output styles."""

from collections import Counter
from collections.abc import Sequence

from rulescope.api.items import NOUNS
from rulescope.api.runs import Spec, Target
from rulescope.api.workspace import Snapshot, per_start
from rulescope.core.items import CATEGORIES, Item, ItemKind
from rulescope.core.model import ReasonCode, Share
from rulescope.core.tokens import counted
from rulescope.lsp.views.cuts import guarded
from rulescope.lsp.views.nodes import FAULTS, SENT, UNOPENABLE, WARNING, group, remarks
from rulescope.lsp.views.words import Json, amount

# With more rows than this, a group would push the next out of sight, so it starts folded unless something is lost.
ROWS_SHOWN = 12
_SLIPS: set[ReasonCode] = {*FAULTS, "flat", "too-deep", "misnamed", "header", "hidden", "truncated", "budget"}
_WHEN = {"launch": "", "touch": "with this file", "waiting": "waiting", "skipped": "not loaded"}
_LISTED = "The model is told each one's name and description. The total includes the agent's wrapping."
_TOOLTIPS: dict[ItemKind, str] = {
    "mcp-server": "Rulescope never starts a server, so only a real run shows what its tools cost.",
    "output-style": "Text that replaces the system prompt or adds to it.",
}


def item_groups(target: Target, snapshot: Snapshot, items: Sequence[Item], shares: Sequence[Share]) -> list[Json]:
    spec, totals, groups = target.spec, {share.key: share.tokens for share in shares}, []
    for kind, (key, title) in CATEGORIES.items():
        if not (of_kind := [item for item in items if item.kind == kind]):
            continue
        built_in = [item for item in of_kind if not item.path]
        foreign = [item for item in of_kind if item.path and _is_for_others(item)]
        own = sorted((item for item in of_kind if item.path and not _is_for_others(item)), key=_is_sound)
        children = _rows(target, snapshot, own)
        for name, folded in (("Built in", built_in), ("For other agents", foreign)):
            if folded:
                summary = remarks(counted(len(folded), NOUNS[kind]), *_losses(folded), _sum(spec, folded))
                rows = _rows(target, snapshot, folded)
                children.append(group(f"{key} {name}", name, summary, "", rows, is_open=False))
        # An agent may count a kind under another category, and leave its own at 0.
        total = amount(spec, totals[key]) if totals.get(key) else _sum(spec, of_kind) or "none listed"
        is_open = bool(own) and (len(own) <= ROWS_SHOWN or not _is_sound(own[0]))
        summary = remarks(*_losses(of_kind), total)
        groups.append(group(key, title, summary, _TOOLTIPS.get(kind, _LISTED), children, is_open=is_open))
    return groups


def loss_of(item: Item) -> str:
    """What the agent's limits take from an item that it lists, in two words."""
    if item.listed == "cut":
        return "description cut"
    return "description lost" if item.listed == "name" and item.reason.code in _SLIPS else ""


def _is_for_others(item: Item) -> bool:
    return item.reason.code in ("other-agent", "same-file")


def _is_sound(item: Item) -> bool:
    return item.reason.code not in _SLIPS


def _losses(items: Sequence[Item]) -> list[str]:
    losses = Counter(loss.partition(" ") for loss in map(loss_of, items) if loss)
    return [f"{counted(number, noun)} {verb}" for (noun, _, verb), number in losses.items()]


def _sum(spec: Spec, items: Sequence[Item]) -> str:
    costs = [item.tokens for item in items if item.is_told]
    return amount(spec, None if None in costs else sum(filter(None, costs))) if costs else ""


def _rows(target: Target, snapshot: Snapshot, items: Sequence[Item]) -> list[Json]:
    rows, seen = [], Counter[str]()
    for item in items:
        # An editor refuses a tree in which two rows have one id, and an agent may list one file twice.
        seen[key := f"{item.kind} {item.path} {item.name}"] += 1
        rows.append(_row(snapshot, target, item, f"{key} {seen[key]}"))
    return rows


@per_start
def _row(snapshot: Snapshot, target: Target, item: Item, row_id: str) -> Json:
    spec = target.spec
    reason, is_plain = item.reason, item.is_told and (_is_sound(item) or bool(loss_of(item)))
    description = remarks(
        loss_of(item) or ("name only" if item.listed == "name" else ""),
        amount(spec, item.tokens) if item.is_told else "",
        _WHEN[item.state],
        "" if reason.certain else "not certain",
        "" if is_plain else reason.text,
    )
    tooltip = [item.label if item.path else item.name, reason.text]
    if not reason.certain:
        tooltip.append("The evidence does not settle this.")
    if item.body and item.kind != "output-style" and item.state != "skipped":
        tooltip.append(f"Its text costs {amount(spec, item.body_tokens)}, and only when it is used.")
    if not _is_sound(item):
        icon, colour = "warning", WARNING
    else:
        icon = "pass" if item.is_told else "watch" if item.state == "waiting" else "circle-slash"
        icon, colour = icon if reason.certain else "question", SENT if item.is_told else ""
    line = reason.line if reason.code == "header" else None
    return {
        "id": row_id,
        "label": item.name,
        "description": description,
        "tooltip": tooltip,
        "icon": icon,
        "colour": colour,
        "opens": guarded(snapshot, item.path, reason, line) if item.path and reason.code not in UNOPENABLE else None,
    }
