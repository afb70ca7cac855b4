"""Gives a row to every item: those that an agent met, and the files that look meant as items and that it did not."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rulescope.agents import ITEM_PLACES
from rulescope.agents.helpers import not_for_subagent
from rulescope.agents.item_files import ItemFile, meant_as_items
from rulescope.agents.items import Candidate, ItemStep, same_item
from rulescope.analysis.inventory import Inventory, met
from rulescope.core import limits, paths
from rulescope.core.items import CATEGORIES, Item
from rulescope.core.model import Note, Reason
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import stop_at_limit

_FOLDERS = tuple(place for place in ITEM_PLACES if place.kind != "mcp-server")
_STATES = ("launch", "touch", "waiting", "skipped")
# A name that no pattern is likely to single out.
_ANY_FILE = "rulescope-any-file"


class ItemFiles(NamedTuple):
    files: list[ItemFile]
    # Where the search left some out.
    stops: tuple[Note, ...]


class ItemRows(NamedTuple):
    items: tuple[Item, ...]
    notes: tuple[Note, ...]

    def completed_by(self, others: "ItemRows") -> "ItemRows":
        """These rows, and the others' for each file that has none here."""
        known = {None, *(item.path for item in self.items)}
        rows = [*self.items, *(item for item in others.items if item.path not in known)]
        return ItemRows(_in_order(rows), tuple(dict.fromkeys([*self.notes, *others.notes])))


def item_file(path: str) -> ItemFile | None:
    """Which folder of items, of any agent, holds a path. It may be one of a skill's other files."""
    spelled = path.replace(os.sep, "/")
    for place in _FOLDERS:
        if (at := spelled.rfind(f"/{place.name}/")) >= 0:
            return ItemFile(path, place.kind, paths.as_folder(path[:at]), place.name)
    return None


@per_tree
def item_files_everywhere(snapshot: Snapshot) -> ItemFiles:
    """Every file in the workspace that looks meant as an item, for any agent."""
    owners = []
    for root in snapshot.workspace.roots:
        listed = "\n".join(snapshot.files(root.path))
        starts = (found.start() for found in _places().finditer(listed))
        names = {listed[listed.rfind("\n", 0, at) + 1 : at + 1] for at in starts}
        owners += [root.path, *(paths.join(root.path, name) for name in sorted(names))]
    return owned_by(snapshot, owners)


def item_rows(inventory: Inventory, snapshot: Snapshot, *, whole_workspace: bool, is_spare: bool = False) -> ItemRows:
    """The rows by state and then by kind, each in the agent's order. No token is counted.

    An inventory that `is_spare` is made to try each folder itself, which saves a second launch.
    """
    if not (listings := list(inventory.listings())):
        return ItemRows((), ())
    rows = met(listings)
    workspace = snapshot.workspace
    ends = [workspace.cwd, *(path for action, path in inventory.moves if action != "say")]
    on_the_way = (up for end in ends for up in reversed(paths.upward(end)) if workspace.root_of(up))
    found = owned_by(snapshot, on_the_way)
    if whole_workspace:
        everywhere = item_files_everywhere(snapshot)
        found = ItemFiles([*found.files, *everywhere.files], found.stops + everywhere.stops)
    known = {row.path for row in rows}
    rest = [file for file in dict.fromkeys(found.files) if file.path not in known]
    if inventory.model.has_nested_items:
        rows += _awaited(inventory if is_spare else inventory.trial(snapshot), snapshot, rest, known)
    rows += _unmet(inventory, snapshot, rest, rows)
    notes = (note for listing in listings for note in listing.notes)
    return ItemRows(_in_order(rows), tuple(dict.fromkeys([*notes, *found.stops])))


def _in_order(rows: Iterable[Item]) -> tuple[Item, ...]:
    kinds = list(CATEGORIES)
    return tuple(sorted(rows, key=lambda row: (_STATES.index(row.state), kinds.index(row.kind))))


def _awaited(trial: Inventory, snapshot: Snapshot, files: Sequence[ItemFile], known: set[str | None]) -> list[Item]:
    """What work in each folder would bring. The agent is made to read a file there, to find out."""
    own = {place.name for place in trial.agent.spec.item_places}
    owners = dict.fromkeys(file.owner for file in files if file.place in own and file.owner != snapshot.workspace.cwd)
    rows: dict[str, Item] = {}
    for owner in owners:
        waits = Reason("awaits-folder", f"It arrives with work on a file in {snapshot.workspace.label(owner)}/.")
        for item in trial.add("read", paths.join(owner, _ANY_FILE))().items:
            if item.path and item.path not in known and item.path not in rows:
                reason = replace(waits, certain=item.reason.certain)
                waiting = replace(item, state="waiting", reason=reason, listed=None, trigger=None, text="")
                rows[item.path] = waiting if item.is_told else item
    return list(rows.values())


def _unmet(inventory: Inventory, snapshot: Snapshot, files: Sequence[ItemFile], rows: Sequence[Item]) -> list[Item]:
    step, known = ItemStep(snapshot, at_launch=True), {row.path for row in rows}
    twins = {row.real_path: row for row in reversed(rows) if row.state != "skipped"}
    for file in files:
        if file.path not in known:
            twin = twins.get(snapshot.real(file.path))
            reason = same_item(twin.label, twin.path) if twin and twin.path else inventory.model.explain(snapshot, file)
            if file.kind == "output-style" and reason.code == "elsewhere" and inventory.agent.subagent:
                reason = not_for_subagent(inventory.agent)
            step.drop(Candidate(file.kind, file.name, file.path, reason), reason)
    return step.items


def owned_by(snapshot: Snapshot, owners: Iterable[str]) -> ItemFiles:
    files: list[ItemFile] = []
    stops: list[Note] = []
    for owner in dict.fromkeys(owners):
        if len(files) > limits.RULE_FILES:
            limit = f"Rulescope's limit of {limits.RULE_FILES:,} skills, commands and subagents"
            stops.append(stop_at_limit(owner, f"The workspace is past {limit}, so the rest are left out."))
            break
        heads = set(snapshot.names(owner))
        for place in _FOLDERS:
            if place.name.partition("/")[0] in heads:
                more, stopped = meant_as_items(snapshot, owner, place)
                files += more
                stops += stopped
    return ItemFiles(files, tuple(stops))


@cache
def _places() -> re.Pattern[str]:
    """A place below the root, from the slash before it. It, or the dot folder round it, may be listed as one link."""
    inner = {re.escape(place.name) + "(?:/|$)" for place in _FOLDERS}
    outer = {re.escape(place.name.partition("/")[0]) + "$" for place in _FOLDERS}
    return re.compile(f"/(?:{'|'.join(sorted(inner | outer))})", re.MULTILINE)
