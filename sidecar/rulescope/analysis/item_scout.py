"""Tells whether a file makes any difference to an agent's items, for far less than a launch for each file."""

from rulescope.agents import Target
from rulescope.agents.items import ItemModel, ItemStep
from rulescope.analysis.item_rows import owned_by
from rulescope.analysis.run import agent_of, launched
from rulescope.core import paths
from rulescope.core.items import Listing
from rulescope.workspace.memo import per_start
from rulescope.workspace.snapshot import Snapshot


def bears_on_items(target: Target, snapshot: Snapshot, path: str) -> bool:
    """False if a run that has read only this file has the same items, and notes on them, as one that has read none."""
    if not target.spec.item_places:
        return False
    workspace = snapshot.workspace
    path = workspace.locate(path)
    further = (up for up in paths.upward(path) if workspace.root_of(up) and not paths.inside(workspace.cwd, up))
    if any(owned_by(snapshot, further)):
        return True
    # A model that has met nothing since its launch is as good as a new one, so it is kept for the next file.
    spares = _spares(snapshot, target)
    model = spares.pop() if spares else _launched_model(target, snapshot)
    step = ItemStep(snapshot, at_launch=False)
    step.trigger = workspace.label(path)
    listing = step.listing(model.touch(step, path, "read"))
    if listing != Listing():
        return True
    spares.append(model)
    return False


@per_start
def _spares(snapshot: Snapshot, target: Target) -> list[ItemModel]:
    return []


def _launched_model(target: Target, snapshot: Snapshot) -> ItemModel:
    model = target.new_item_model(agent_of(launched(target, snapshot)))
    model.launch(ItemStep(snapshot, at_launch=True))
    return model
