"""One agent's items across a workspace, and what the questions about them share."""

import os
import re
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from rulescope.agents import ITEM_PLACES, Target
from rulescope.analysis.run import items_of, launched
from rulescope.core import paths
from rulescope.core.items import Item, ItemKind
from rulescope.workspace.memo import per_start
from rulescope.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from rulescope.analysis.item_rows import ItemRows

T = TypeVar("T")

NOUNS: dict[ItemKind, str] = {
    "skill": "skill",
    "command": "command",
    "subagent": "subagent",
    "mcp-server": "MCP server",
    "output-style": "output style",
}
# Up to this many that fare alike are read more easily as rows than as a count.
_MOST_UNFOLDED = 6


class Key(NamedTuple):
    """What makes an item the same one for two agents, or in two revisions. A file of its own is enough."""

    real_path: str | None
    kind: ItemKind | None = None
    name: str | None = None


@per_start
def items_everywhere(snapshot: Snapshot, target: Target) -> "ItemRows":
    """What becomes of each item in the workspace at launch. No token is counted."""
    return items_of(launched(target, snapshot), snapshot, whole_workspace=True)


def key_of(item: Item) -> Key:
    return Key(item.real_path) if has_own_file(item) else Key(item.real_path, item.kind, item.name)


def has_own_file(item: Item) -> bool:
    """False for one that is built in, or that is an entry in a settings file."""
    if not item.path or item.kind == "mcp-server":
        return False
    return item.path.endswith(".md") or _place_in(item.path.replace(os.sep, "/")) is not None


def by_key(items: Iterable[Item]) -> dict[Key, Item]:
    """One row for each item. Of a file and the links to it, that is the one which gets furthest."""
    found: dict[Key, Item] = {}
    for item in sorted(items, key=lambda item: (not item.is_told, item.state == "skipped", item.reason.is_foreign)):
        found.setdefault(key_of(item), item)
    return found


def has_item_folders(snapshot: Snapshot) -> bool:
    """Whether the start folder or a root has any agent's folder of items. It reads no file, and walks no tree."""
    places = [place.name for place in ITEM_PLACES if place.kind != "mcp-server"]
    return any(snapshot.is_folder(paths.join(owner, place)) for owner in _tops(snapshot) for place in places)


def has_items(snapshot: Snapshot) -> bool:
    """Whether the workspace has a file that is meant as an item, or that can name MCP servers. No agent is asked."""
    from rulescope.analysis.item_rows import item_files_everywhere

    settings = (
        paths.join(owner, place.name)
        for owner in _tops(snapshot)
        for place in ITEM_PLACES
        if place.kind == "mcp-server"
    )
    return any(map(snapshot.exists, settings)) or any(item_files_everywhere(snapshot))


def has_unknown_cost(items: Iterable[Item]) -> bool:
    """Whether `cost_of` leaves out one of which the model is told."""
    return any(item.is_told and item.text is None for item in items)


def cost_of(items: Iterable[Item]) -> int:
    """What their entries cost, as far as that is known."""
    return sum(item.tokens or 0 for item in items)


def title_of(item: Item) -> str:
    """Enough to tell it from any other."""
    return item.label if has_own_file(item) else f"{item.name} ({item.label})"


def source_of(item: Item) -> str:
    """The label of the folder or the settings file that holds it, with others like it."""
    if not has_own_file(item):
        return item.label
    if place := _place_in(f"/{item.label}"):
        return item.label[: item.label.rindex(place) + len(place)] + "/"
    above = item.label.split("/")[: -2 if item.kind == "skill" else -1]
    return "/".join(above or ["."]) + "/"


def fate_of(item: Item) -> Hashable:
    """Equal for two items of which the same is said, but for an amount or the name of a twin."""
    reason = item.reason
    words = "" if reason.code in ("hidden", "same-file") else re.sub(r"\d[\d,]*", "", reason.text)
    return item.kind, source_of(item), item.state, item.listed, reason.code, reason.certain, words


def folded(
    things: Iterable[T], likeness: Callable[[T], Hashable], *, unfold: bool = False, few: int = _MOST_UNFOLDED
) -> list[list[T]]:
    """The things in groups that are alike, by first appearance. Where there are few, each is a group of its own."""
    groups: dict[Hashable, list[T]] = {}
    for thing in things:
        groups.setdefault(likeness(thing), []).append(thing)
    return [
        part
        for group in groups.values()
        for part in ([[each] for each in group] if unfold or len(group) <= few else [group])
    ]


def _tops(snapshot: Snapshot) -> set[str]:
    return {snapshot.workspace.cwd, *(root.path for root in snapshot.workspace.roots)}


def _place_in(path: str) -> str | None:
    return next((place.name for place in ITEM_PLACES if f"/{place.name}/" in path), None)
