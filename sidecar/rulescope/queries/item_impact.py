"""Which items one agent gains and loses between two states of a repository."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from rulescope.analysis.item_rows import item_file
from rulescope.analysis.reach import Reach
from rulescope.analysis.run import items_of, launched, subagents_of
from rulescope.core import paths
from rulescope.core.items import CATEGORIES, Item
from rulescope.core.model import NOT_READ
from rulescope.queries.items import Key, by_key, fate_of, has_own_file, items_everywhere, key_of

ItemChangeKind = Literal["starts", "stops", "relisted", "changed", "unloaded", "unknown"]
# The reasons for which a new item is none of an agent's business, or is no loss to it.
_NO_NEWS = ("other-agent", "elsewhere", "same-file")


class Standing(NamedTuple):
    """An item's row, and the folder in which the agent must be started for it, if not the root."""

    item: Item
    start: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "state": self.item.state,
            "listed": self.item.listed,
            "start": self.start,
            "tokens": self.item.tokens,
            "reason": self.item.reason.to_json(),
        }


@dataclass(frozen=True)
class ItemChange:
    """A side is None where there is no such item. `item` is its latest row."""

    item: Item
    before: Standing | None
    after: Standing | None
    # The labels of the main conversation's launch rules that a subagent starts or stops sharing.
    rules_gained: tuple[str, ...] = ()
    rules_lost: tuple[str, ...] = ()

    @property
    def change(self) -> ItemChangeKind | None:
        """None if the agent sees no difference. A body is paid for only when it is used, so it is not compared."""
        sides = (self.before, self.after)
        unread = [side is not None and side.item.reason.code in NOT_READ for side in sides]
        if any(unread):
            is_alike = all(unread) and len({side.item.reason.text for side in sides if side}) == 1
            return None if is_alike else "unknown"
        if not self.before and self.item.state == "skipped":
            return "unloaded" if self.item.path and self.item.reason.code not in _NO_NEWS else None
        old, new = (side if side and side.item.state != "skipped" else None for side in sides)
        if not old or not new:
            return "starts" if new else "stops" if old else None
        if (old.item.state, old.item.listed, old.start) != (new.item.state, new.item.listed, new.start):
            return "relisted"
        return "changed" if _entry(old.item) != _entry(new.item) or self.rules_gained or self.rules_lost else None

    @property
    def delta(self) -> int | None:
        """None where a cost is not known."""
        if self.change == "unloaded":
            return 0
        old, new = (side.item.tokens if side else 0 for side in (self.before, self.after))
        return None if old is None or new is None or self.change == "unknown" else new - old

    @property
    def likeness(self) -> Hashable:
        """Equal for changes that can be folded into one."""
        sides = (side and (fate_of(side.item), side.start) for side in (self.before, self.after))
        return self.change, self.rules_gained, self.rules_lost, *sides

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.item.kind,
            "name": self.item.name,
            "path": self.item.label if self.item.path else None,
            "change": self.change,
            "before": self.before and self.before.to_json(),
            "after": self.after and self.after.to_json(),
            "launch_rules": {"gained": list(self.rules_gained), "lost": list(self.rules_lost)},
        }


def item_changes(olds: Sequence[Reach], news: Sequence[Reach]) -> tuple[ItemChange, ...]:
    """The tables are one agent's, the first of each side from the root."""
    before, after = _standings(olds), _standings(news)
    changes = (ItemChange(side.item, before.get(key), after.get(key)) for key, side in (before | after).items())
    kinds = list(CATEGORIES)
    old, new = olds[0], news[0]
    found = [each for each in (_with_rules(change, old, new) for change in changes) if _is_news(each, old)]
    return tuple(sorted(found, key=lambda each: (kinds.index(each.item.kind), each.item.label, each.item.name)))


def _is_news(change: ItemChange, old: Reach) -> bool:
    """A setting can bring an old file into view, which is not to add it."""
    if change.change == "unloaded" and has_own_file(change.item):
        return not old.snapshot.exists(change.item.path or "")
    return change.change is not None


def _with_rules(change: ItemChange, old: Reach, new: Reach) -> ItemChange:
    """A subagent's own file says which rules it starts with, so only one whose file has changed is launched."""
    path = change.item.path
    if change.item.kind != "subagent" or not path or old.snapshot.read(path).data == new.snapshot.read(path).data:
        return change
    then, now = _launch_rules(old, change.before), _launch_rules(new, change.after)
    if then is None or now is None:
        return change
    # A rule that the main conversation gains or loses has a row of its own.
    kept = [rule.label for rule in new.run.launch.rules if rule.label in {each.label for each in old.run.launch.rules}]
    gained, lost = (tuple(label for label in kept if label in labels) for labels in (now - then, then - now))
    return replace(change, rules_gained=gained, rules_lost=lost)


def _launch_rules(root: Reach, side: Standing | None) -> set[str] | None:
    """None if the agent cannot start that subagent."""
    if not side or side.item.state == "skipped":
        return None
    snapshot = root.snapshot.at(paths.join(root.start, side.start)) if side.start else root.snapshot
    if side.item.name not in (each.name for each in subagents_of(root.target, snapshot)):
        return None
    return {rule.label for rule in launched(root.target._replace(subagent=side.item.name), snapshot).launch.rules}


def _entry(item: Item) -> tuple[str | None, int | None, str]:
    # One that waits for a file has no entry yet, so its description stands for that.
    is_described = item.listed == "full" or item.reason.code in ("awaits-folder", "awaits-paths")
    # An agent may number the folders in its listing, and afresh when one comes or goes.
    wording = item.text and re.sub(r"\d+", "", item.text)
    return wording, item.tokens, item.description if is_described else ""


def _standings(tables: Sequence[Reach]) -> dict[Key, Standing]:
    """Each item's widest way in: from the root, from one of the team's start folders, or from its own folder."""
    root, *others = tables
    rows = items_everywhere(root.snapshot, root.target).items
    found = {key: Standing(item) for key, item in by_key(rows).items()}
    elsewhere = (item_file(item.path) for item in rows if item.path and item.reason.code == "elsewhere")
    owners = sorted({file.owner for file in elsewhere if file and root.spec.one_folder} - {root.start})
    for start in dict.fromkeys([*(reach.start for reach in others), *owners]):
        snapshot = root.snapshot.at(start)
        for item in items_of(launched(root.target, snapshot), snapshot).items:
            known = found.get(key_of(item))
            if item.state != "skipped" and (not known or known.item.state == "skipped"):
                found[key_of(item)] = Standing(item, root.label(start))
    return found
