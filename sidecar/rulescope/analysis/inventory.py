"""The items of one conversation, worked out only when they are asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from rulescope.agents.base import Agent
from rulescope.core.items import CATEGORIES, Item, ItemKind, Listing
from rulescope.core.model import Action, Share
from rulescope.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from rulescope.agents.items import ItemModel

# An action with its path, or "say" with a message.
Move = tuple[Action | Literal["say"], str]


class Inventory:
    """It notes each action as it happens, and plays them to the agent's model of items when a listing is wanted."""

    def __init__(
        self, agent: Agent, first: Snapshot, snapshots: Callable[[], Snapshot], moves: Iterable[Move] = ()
    ) -> None:
        self.agent, self._first, self._snapshots = agent, first, snapshots
        self.moves = dict.fromkeys(moves)
        self._launched: tuple[ItemModel, list[Listing]] | None = None

    def launch(self) -> Listing:
        return self._played[1][0] if self.agent.spec.item_places else Listing()

    def add(self, action: Action | Literal["say"], operand: str) -> Callable[[], Listing]:
        """Notes a move, and returns the way to its listing."""
        if not self.agent.spec.item_places or (action, operand) in self.moves:
            return Listing
        self.moves[action, operand] = None
        return partial(self._after, len(self.moves))

    def listings(self) -> list[Listing]:
        """That of the launch, and that of each action."""
        if not self.agent.spec.item_places:
            return []
        self._after(len(self.moves))
        return self._played[1]

    def trial(self, snapshot: Snapshot) -> "Inventory":
        """The same conversation, in which to try more actions."""
        return Inventory(self.agent, self._first, lambda: snapshot, self.moves)

    @property
    def model(self) -> "ItemModel":
        return self._played[0]

    @property
    def _played(self) -> "tuple[ItemModel, list[Listing]]":
        # In Python 3.11 all instances share a `cached_property`'s lock, so the editor's panel would wait for a check.
        if self._launched is None:
            from rulescope.agents.items import ItemStep

            model, step = self.agent.target.new_item_model(self.agent), ItemStep(self._first, at_launch=True)
            self._launched = model, [step.listing(model.launch(step))]
        return self._launched

    def _after(self, number: int) -> Listing:
        from rulescope.agents.items import ItemStep

        model, listings = self._played
        if len(listings) <= number:
            snapshot = self._snapshots()
            for action, operand in list(self.moves)[len(listings) - 1 : number]:
                step = ItemStep(snapshot, at_launch=False)
                step.trigger = None if action == "say" else snapshot.workspace.label(operand)
                text = model.say(step, operand) if action == "say" else model.touch(step, operand, action)
                listings.append(step.listing(text))
        return listings[number]


def met(listings: Iterable[Listing]) -> list[Item]:
    """The rows of these steps. One that was waiting gives way to a later one of the same item."""
    rows: list[Item] = []
    for listing in listings:
        if listing.items:
            again = {(item.kind, item.path or item.name) for item in listing.items}
            rows = [row for row in rows if row.is_told or (row.kind, row.path or row.name) not in again]
            rows += listing.items
    return rows


def with_items(shares: Sequence[Share], listings: Sequence[Listing]) -> tuple[Share, ...]:
    """The agent's categories, with one for each kind of item that the model is told of."""
    costs: dict[ItemKind, list[int | None]] = {kind: [] for kind in CATEGORIES}
    sizes: dict[str, int | None] = {}
    for listing in listings:
        sizes |= listing.sizes
        for kind, tokens in listing.costs.items():
            costs[kind].append(tokens)
    found = {share.key: replace(share, tokens=sizes[share.key]) if share.key in sizes else share for share in shares}
    for kind, (key, label) in CATEGORIES.items():
        if costs[kind] and key not in sizes:
            tokens = None if None in costs[kind] else sum(filter(None, costs[kind]))
            found[key] = Share(key, found[key].label if key in found else label, tokens)
    return tuple(found.values())
