"""Who is told of the items in one file, when and at what cost, and who never is."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

from rulescope.agents import Target, every_agent
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.spec import Spec
from rulescope.analysis.discovery import known_place
from rulescope.analysis.item_rows import item_file
from rulescope.analysis.reach import Reach
from rulescope.analysis.run import Run, halt_of, items_of
from rulescope.core import paths
from rulescope.core.items import Item
from rulescope.core.model import NOT_READ, Reason
from rulescope.queries.halts import halted_item
from rulescope.queries.items import by_key, items_everywhere
from rulescope.workspace.snapshot import Snapshot

ItemWhen = Literal["always", "files", "call", "later", "never", "unknown"]
_SUMMARIES: dict[ItemWhen, str] = {
    "always": "in every run",
    "files": "with some files",
    "call": "when you call it",
    "later": "not yet",
    "never": "never",
    "unknown": "not known",
}


@dataclass(frozen=True)
class ItemReception:
    """When one agent is told of one item. An agent that meets nothing in the file has one of these, with no `item`."""

    spec: Spec
    when: ItemWhen
    reason: Reason
    item: Item | None = None
    # What its entry costs when it comes. None if that is not known.
    tokens: int | None = 0

    @property
    def summary(self) -> str:
        listed = self.item and self.item.listed
        return _SUMMARIES[self.when] + {"cut": ", cut short", "name": ", by name only"}.get(listed or "", "")

    def to_json(self) -> dict[str, Any]:
        item = self.item and self.item.to_json()
        return {"when": self.when, "tokens": self.tokens, "reason": self.reason.to_json(), "item": item}


def item_audience(snapshot: Snapshot, targets: Sequence[Target], path: str) -> list[ItemReception]:
    """By agent, and then by item, since a settings file holds several. Empty if no agent sees an item in it."""
    real = snapshot.real(path)
    found = {target: _items_in(snapshot, target, path) for target in targets}
    # These agents may all be of those whose items are not modelled.
    of_others = (item for item in _of_any_agent(snapshot, path) if item.real_path == real)
    if not next(chain(*found.values(), of_others), None):
        return []
    receptions = []
    for target, items in found.items():
        spec = target.spec
        receptions += [_reception(snapshot, target, halted_item(item, halt_of(target, snapshot))) for item in items]
        if not items and is_for_servers(spec, path):
            why = Reason("empty", f"{spec.name} finds no MCP server in it, from this start folder.")
            receptions.append(ItemReception(spec, "never", why))
        elif not items and spec.item_places:
            why = Reason("other-agent", f"{spec.name} takes nothing from this file.", foreign="name")
            receptions.append(ItemReception(spec, "never", why))
        elif not items:
            why = Reason("other-agent", f"Rulescope does not model this for {spec.name}.", certain=False)
            receptions.append(ItemReception(spec, "unknown", why, tokens=None))
    return receptions


def is_for_servers(spec: Spec, path: str) -> bool:
    """Whether the agent looks for MCP servers in files of this name."""
    names = (place.name for place in spec.item_places if place.kind == "mcp-server")
    return any(path.replace(os.sep, "/").endswith(f"/{name}") for name in names)


def skill_holding(snapshot: Snapshot, path: str) -> Item | None:
    """The skill of whose other files this is one."""
    real = snapshot.real(path)
    for skill in _of_any_agent(snapshot, path):
        folder, name = os.path.split(skill.path or "")
        has_folder = name == SKILL_FILE and skill.reason.code != "flat"
        if has_folder and skill.real_path != real and paths.inside(real, snapshot.real(folder)):
            return skill
    return None


def files_of_items(snapshot: Snapshot, path: str, name: str) -> list[str]:
    """The file of the skill whose folder is at the path, else those of the items with this name."""
    if snapshot.exists(own := paths.join(path, SKILL_FILE)):
        return [own]
    named = (item for item in _of_any_agent(snapshot, path) if item.name.lower() == name.lower())
    return list({item.real_path: item.path for item in named if item.path}.values())


def _of_any_agent(snapshot: Snapshot, asked: str) -> Iterator[Item]:
    """Most questions are about a plain rule, and are spared loading every agent."""
    targets = () if known_place(asked) and not item_file(asked) else every_agent()
    return (item for target in targets for item in items_everywhere(snapshot, target).items)


def _items_in(snapshot: Snapshot, target: Target, path: str) -> list[Item]:
    real = snapshot.real(path)
    # A folder that could not be entered has a row of its own, which answers for all that is in it.
    ways = set(paths.upward(path))
    found = [item for item in items_everywhere(snapshot, target).items if item.real_path == real or item.path in ways]
    if not found and target.spec.item_places and item_file(path) and snapshot.workspace.root_of(path):
        # A nested folder that git ignores is in no listing, so only a run that passes by meets it.
        run = Run(target, lambda: snapshot)
        run.touch(os.path.dirname(path), "list")
        found = [item for item in items_of(run, snapshot).items if item.real_path == real]
    # Of several names that are all refused, the reason for the one that was asked about is wanted.
    return list(by_key(sorted(found, key=lambda item: item.path != path)).values())


def _reception(snapshot: Snapshot, target: Target, item: Item) -> ItemReception:
    spec, reason = target.spec, item.reason
    if item.is_told:
        return ItemReception(spec, "always" if item.state == "launch" else "files", reason, item, item.tokens)
    if item.state == "skipped":
        return ItemReception(spec, "unknown" if reason.code in NOT_READ else "never", reason, item)
    if reason.code in ("awaits-folder", "awaits-paths"):
        return ItemReception(spec, "files", reason, item, _cost_on_arrival(snapshot, target, item))
    if reason.code == "awaits-call":
        return ItemReception(spec, "call", reason, item)
    return ItemReception(spec, "later", reason, item, None)


def _cost_on_arrival(snapshot: Snapshot, target: Target, item: Item) -> int | None:
    """The agent is made to read a file in the item's folder. One that waits for a pattern may not come with that."""
    if not (found := item_file(item.path or "")):
        return None
    told = Run(target, lambda: snapshot).read(Reach.any_file(found.owner)).items
    return next((each.tokens for each in told if each.real_path == item.real_path), None)
