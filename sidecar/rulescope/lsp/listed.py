"""The selected agent's items once the active file is read, drawn once however much is typed in rule files."""

from typing import NamedTuple

from rulescope.api.items import bears_on_items, items_of
from rulescope.api.runs import Run, Target, context_of
from rulescope.api.workspace import Snapshot, per_start
from rulescope.core.items import CATEGORIES, Item
from rulescope.core.model import Note, Share
from rulescope.lsp.editor import Editor
from rulescope.lsp.simulation import having_read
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
        is_special = path and bears_on_items(target, snapshot, path)
        last[path, whole] = _listed(snapshot, target, path, whole) if is_special else _usual(snapshot, target, whole)
    return last[path, whole]


@per_start
def _usual(snapshot: Snapshot, target: Target, whole: bool) -> Listed:
    """What most files leave as it was at launch."""
    return _listed(snapshot, target, None, whole)


@per_start
def _last(snapshot: Snapshot, target: Target) -> dict[tuple[str | None, bool], Listed]:
    return {}


def _listed(snapshot: Snapshot, target: Target, active_file: str | None, whole: bool) -> Listed:
    simulation = having_read(target, snapshot, active_file)
    run = simulation.run
    near = items_of(run, snapshot)
    every = items_of(run, snapshot, whole_workspace=True) if whole else near
    context = context_of(run)
    told = {CATEGORIES[kind][0] for _, delivery in simulation.steps for kind in delivery.listing.costs}
    return Listed(
        run=run,
        items=near.items,
        json=[item.to_json() for item in near.items],
        tokens=sum(item.tokens or 0 for item in near.items),
        notes=near.notes,
        shares=[share for share in context if share.key in told and share.tokens != 0],
        groups=item_groups(target.spec, snapshot, every.items, context),
        all_notes=every.notes,
        is_all_built_in=not any(item.path for item in every.items),
    )
