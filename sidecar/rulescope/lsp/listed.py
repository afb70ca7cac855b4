"""The selected agent's items once the active file is read, drawn once however much is typed in rule files."""

from typing import NamedTuple

from rulescope.api.items import ItemRows, bears_on_items, items_of
from rulescope.api.runs import Run, Target, context_of
from rulescope.api.workspace import Snapshot, per_start
from rulescope.core.items import CATEGORIES, Item
from rulescope.core.model import Note, Share
from rulescope.lsp.editor import Editor
from rulescope.lsp.simulation import Simulation, having_read
from rulescope.lsp.views.item_tree import item_groups
from rulescope.lsp.views.words import Json


class Listed(NamedTuple):
    run: Run
    # These four are as a report has them.
    items: tuple[Item, ...]
    json: list[Json]
    tokens: int
    notes: tuple[Note, ...]
    # The ring's slice for each kind of which the model is told.
    shares: list[Share]
    # The tree's groups and notes, which take in the rest of the workspace.
    groups: list[Json]
    all_notes: tuple[Note, ...]
    is_all_built_in: bool


def listed(editor: Editor, *, whole: bool) -> Listed:
    snapshot, target, path = editor.snapshot.for_items(), editor.target, editor.active_file
    last = _last(snapshot, target)
    if (path, whole) not in last:
        last.clear()
        if path and bears_on_items(target, snapshot, path):
            last[path, whole] = _listed(having_read(target, snapshot, path), whole)
        else:
            last[path, whole] = _at_launch(snapshot, target, whole)
    return last[path, whole]


@per_start
def _last(snapshot: Snapshot, target: Target) -> dict[tuple[str | None, bool], Listed]:
    return {}


@per_start
def _at_launch(snapshot: Snapshot, target: Target, whole: bool) -> Listed:
    return _listed(_launched(snapshot, target), whole)


@per_start
def _launched(snapshot: Snapshot, target: Target) -> Simulation:
    return Simulation(target, snapshot)


@per_start
def _whole_workspace(snapshot: Snapshot, target: Target) -> ItemRows:
    """The rows of items that lie off the active file's way do not depend on it, so they are worked out once."""
    return items_of(_launched(snapshot, target).run, snapshot, whole_workspace=True)


@per_start
def _json(snapshot: Snapshot, item: Item) -> Json:
    return item.to_json()


def _listed(simulation: Simulation, whole: bool) -> Listed:
    run, snapshot, target = simulation.run, simulation.snapshot, simulation.target
    near = items_of(run, snapshot)
    every = near.completed_by(_whole_workspace(snapshot, target)) if whole else near
    context = context_of(run)
    told = {CATEGORIES[kind][0] for _, delivery in simulation.steps for kind in delivery.listing.costs}
    drawn = [_json(snapshot, item) for item in near.items]
    return Listed(
        run=run,
        items=near.items,
        json=drawn,
        tokens=sum(item["tokens"] or 0 for item in drawn),
        notes=near.notes,
        shares=[share for share in context if share.key in told and share.tokens != 0],
        groups=item_groups(target, snapshot, every.items, context),
        all_notes=every.notes,
        is_all_built_in=not any(item.path for item in every.items),
    )
