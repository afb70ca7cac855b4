"""The rows of `rulescope diff` for skills and the other items."""

from collections.abc import Sequence
from typing import NamedTuple

from rulescope.api.item_queries import ItemChange, Standing
from rulescope.api.showing import folded
from rulescope.cli.items import heading_of, reason_of, some_of, state_of

_CHANGES = {
    "starts": "is added",
    "stops": "is gone",
    "changed": "changes entry",
    "unloaded": "is added, not loaded",
    "unknown": "not known",
}
# How much of its description the model is told, from least to most.
_AMOUNTS = ("name", "cut", "full")


class Row(NamedTuple):
    change: str
    title: str
    tokens: str
    detail: str


def item_rows(changes: Sequence[ItemChange], *, unfold: bool) -> list[Row]:
    return [_row(group) for group in folded(changes, lambda change: change.likeness, unfold=unfold)]


def _row(group: Sequence[ItemChange]) -> Row:
    first, items, deltas = group[0], [each.item for each in group], [each.delta for each in group]
    total = sum(filter(None, deltas))
    tokens = "?" if None in deltas else f"{total:+,}" if total else "0"
    detail = " → ".join(dict.fromkeys(_when(side) for side in (first.before, first.after) if side))
    if len(group) > 1:
        detail += f": {some_of(item.name for item in items)}"
    # What keeps it from the model is often no doing of its own, so the cause is given.
    if first.after and (not first.item.is_told or first.item.listed in ("cut", "name")):
        detail += f". {reason_of(items)}"
    for verb, labels in (("no longer", first.rules_lost), ("now", first.rules_gained)):
        if labels:
            detail = f"{detail.removesuffix('.')}. It {verb} starts with {some_of(labels)}."
    if first.change == "unloaded":
        detail = detail.removeprefix(state_of(first.item)).removeprefix(". ").removeprefix(": ")
    return Row(_change(first), heading_of(items), tokens, detail)


def _change(change: ItemChange) -> str:
    if change.rules_lost or change.rules_gained:
        return "loses launch rules" if change.rules_lost else "gains launch rules"
    if change.change != "relisted":
        return _CHANGES[change.change or "changed"]
    old, new = (side and side.item.listed for side in (change.before, change.after))
    if not old or not new or old == new:
        return "changes when"
    return "loses description" if _AMOUNTS.index(new) < _AMOUNTS.index(old) else "regains description"


def _when(side: Standing) -> str:
    return state_of(side.item) + (f" when started in {side.start}/" if side.start else "")
