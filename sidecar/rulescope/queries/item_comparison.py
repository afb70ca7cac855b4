"""Sets agents side by side: a matrix of items against agents."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from rulescope.agents.spec import Spec
from rulescope.core.items import CATEGORIES, Item
from rulescope.queries.items import Key, by_key, fate_of, source_of


@dataclass(frozen=True)
class ItemCell:
    """What one agent makes of an item. With no `item`, it does not meet it, or else that is not `known`."""

    spec: Spec
    item: Item | None
    known: bool

    @property
    def outcome(self) -> tuple[str, str | None]:
        return (self.item.state, self.item.listed) if self.item else ("skipped", None)

    def to_json(self) -> dict[str, Any]:
        return {"agent": self.spec.id, "known": self.known, "item": self.item and self.item.to_json()}


@dataclass(frozen=True)
class ItemRow:
    """One item, with a cell for each agent. `item` is the row that names it."""

    item: Item
    cells: tuple[ItemCell, ...]

    @property
    def differs(self) -> bool:
        return len({cell.outcome for cell in self.cells if cell.known}) > 1

    @property
    def likeness(self) -> Hashable:
        """Equal for rows that can be folded into one."""
        return self.item.kind, source_of(self.item), tuple(cell.item and fate_of(cell.item) for cell in self.cells)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.item.kind,
            "name": self.item.name,
            "label": self.item.label,
            "path": self.item.path,
            "differs": self.differs,
            "cells": [cell.to_json() for cell in self.cells],
        }


def item_matrix(specs: Sequence[Spec], items: Sequence[Sequence[Item]]) -> tuple[ItemRow, ...]:
    """From each agent's rows. What is built in belongs to one agent, so it is not compared."""
    columns = [by_key(item for item in own if item.path) for own in items]
    named: dict[Key, Item] = {}
    for key, item in (pair for column in columns for pair in column.items()):
        # A file's own name is better than that of a link to it.
        if key not in named or (item.path == item.real_path != named[key].path):
            named[key] = item
    kinds = list(CATEGORIES)
    rows = []
    for key, item in sorted(named.items(), key=lambda pair: (kinds.index(pair[1].kind), pair[1].label, pair[1].name)):
        cells = (
            ItemCell(spec, column.get(key), key in column or bool(spec.item_places))
            for spec, column in zip(specs, columns, strict=True)
        )
        rows.append(ItemRow(item, tuple(cells)))
    return tuple(rows)
