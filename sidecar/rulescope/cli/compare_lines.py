"""Words a row of `rulescope compare`, so that rules and items can share one matrix."""

from collections.abc import Sequence
from typing import NamedTuple

from rulescope.api.item_queries import ItemCell, ItemRow
from rulescope.api.queries import Row
from rulescope.api.runs import Target
from rulescope.api.showing import cost_of, size_of
from rulescope.api.workspace import Snapshot
from rulescope.cli.items import heading_of, reason_of, some_of
from rulescope.cli.terminal import said
from rulescope.core.model import Reason, State
from rulescope.core.tokens import short

_STYLES = {"launch": "green", "touch": "cyan", "offered": "magenta", "waiting": "blue", "skipped": "dim"}


class Mark(NamedTuple):
    """One agent's cell, in a word and in a letter. `why` is empty if the agent merely does not look there."""

    agent: str
    word: str
    letter: str
    style: str
    why: str


class Line(NamedTuple):
    """`tokens` is the most that one copy costs any of the agents. `names` are those of the items that are folded."""

    label: str
    differs: bool
    tokens: str
    marks: list[Mark]
    names: str = ""

    def among(self, agents: slice) -> "Line":
        """The row for some of the agents, who may agree where the others do not."""
        marks = self.marks[agents]
        return self._replace(marks=marks, differs=self.differs and len({mark.word.rstrip("?") for mark in marks}) > 1)


def rule_line(snapshot: Snapshot, targets: Sequence[Target], row: Row) -> Line:
    cells = list(zip(targets, row.cells, strict=True))
    sizes = [size.tokens for target, rule in cells if (size := size_of(snapshot, target, rule))]
    marks = [
        _mark(target.agent, rule.state, rule.reason, said(rule.reason), "cut" if rule.cut else "", rule.copies)
        for target, rule in cells
    ]
    return Line(row.label, row.differs, short(max(sizes)) if sizes else "", marks)


def item_line(group: Sequence[ItemRow]) -> Line:
    """One item, or several that fare alike with each agent."""
    items, by_agent = [row.item for row in group], list(zip(*(row.cells for row in group), strict=True))
    most = max(cost_of(cell.item for cell in cells if cell.item) for cells in by_agent)
    names = some_of(item.name for item in items) if len(items) > 1 else ""
    return Line(
        heading_of(items), group[0].differs, short(most) if most else "", list(map(_item_mark, by_agent)), names
    )


def _item_mark(cells: Sequence[ItemCell]) -> Mark:
    agent = cells[0].spec.id
    if items := [cell.item for cell in cells if cell.item]:
        loss = {"cut": "cut", "name": "name only"}.get(items[0].listed or "", "")
        return _mark(agent, items[0].state, items[0].reason, reason_of(items), loss)
    if cells[0].known:
        return Mark(agent, "·", "·", "dim", "")
    return Mark(agent, "?", "?", "dim", "Rulescope does not model this.")


def _mark(agent: str, state: State, reason: Reason, why: str, loss: str, copies: int = 1) -> Mark:
    word, letter = ("·", "·") if state == "skipped" else (state, state[0].upper())
    if loss:
        word, letter = f"{word} {loss}", f"{letter}!"
    if copies > 1:
        word, letter = f"{word} ×{copies}", f"{letter}{copies}"
    if reason.code == "does-not-start":
        # The cause stands once, above the matrix.
        why = "It does not start."
    doubt, style = "" if reason.certain else "?", "yellow" if loss or copies > 1 else _STYLES[state]
    return Mark(agent, word + doubt, letter + doubt, style, "" if reason.is_foreign else why)
