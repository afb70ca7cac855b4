"""Sets agents side by side: a matrix of instruction files against agents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rulescope.agents import Target
from rulescope.agents.spec import Spec
from rulescope.analysis import discovery
from rulescope.analysis.run import Run, gaps_of, guarded, halt_of, items_of, rules_of, stops_of
from rulescope.core.model import NOT_READ, SCHEMA, Cut, Note, Reason, Rule, State, Tokens
from rulescope.queries.halts import halted_item, halted_rule
from rulescope.queries.item_comparison import ItemRow, item_matrix
from rulescope.queries.items import cost_of, has_unknown_cost
from rulescope.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Column:
    spec: Spec
    tokens: Tokens
    # Whether the tokens leave out a file that was not read.
    partial: bool
    # Whether those of items leave out some whose cost is not known.
    partial_items: bool = False
    # Why the agent does not start.
    halt: Reason | None = None

    def to_json(self) -> dict[str, Any]:
        halt = self.halt and self.halt.to_json()
        return {**identity(self.spec), "tokens": self.tokens.to_json(), "does_not_start": halt}


@dataclass(frozen=True)
class Row:
    """One file, with a cell for each column."""

    label: str
    path: str
    cells: tuple[Rule, ...]
    # Whether the agents do not all end up with the same text at the same time.
    differs: bool


@dataclass(frozen=True)
class Comparison:
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    # Where a search left out files, which therefore have no row.
    stops: tuple[Note, ...]
    items: tuple[ItemRow, ...] = ()

    def to_json(self) -> dict[str, Any]:
        ids = [column.spec.id for column in self.columns]
        return {
            "schema": SCHEMA,
            "agents": [column.to_json() for column in self.columns],
            "files": [
                {
                    "label": row.label,
                    "path": row.path,
                    "differs": row.differs,
                    "cells": [{"agent": name, **cell.to_json()} for name, cell in zip(ids, row.cells, strict=True)],
                }
                for row in self.rows
            ],
            "items": [row.to_json() for row in self.items],
        }


def identity(spec: Spec) -> dict[str, str | None]:
    known = {"version": spec.version, "evidence": spec.evidence}
    return {"agent": spec.id, "name": spec.name, "harness": spec.harness, **known}


def compare(
    snapshot: Snapshot, targets: Sequence[Target], files: Sequence[str] = (), *, items: bool = False
) -> Comparison:
    """What each agent has after reading these files, for every instruction file in the workspace or in a run.

    Without `items`, no skill or the like is read, and none is counted.
    """
    runs = [Run(target, lambda: snapshot) for target in targets]
    later = [sum(run.read(file).tokens for file in files) for run in runs]
    listed = [items_of(run, snapshot, whole_workspace=True) if items else ((), ()) for run in runs]
    halts = [halt_of(target, snapshot) for target in targets]
    owns = [[halted_item(item, halt) for item in own] for (own, _), halt in zip(listed, halts, strict=True)]
    columns = tuple(
        Column(
            target.spec,
            Tokens(0, 0) if halt and halt.certain else Tokens(run.launch.tokens, touch, cost_of(own)),
            bool(gaps_of(run, snapshot)),
            has_unknown_cost(own) or not target.spec.item_places,
            halt,
        )
        for target, run, touch, own, halt in zip(targets, runs, later, owns, halts, strict=True)
    )
    label = snapshot.workspace.label
    met = {*discovery.everywhere(snapshot), *(rule.path for run in runs for rule in rules_of(run, snapshot))}
    found = sorted(
        met, key=lambda path: (snapshot.workspace.root_of(path) is not None, label(path).split("/")[:-1], path)
    )
    stops = [*(stop for run in runs for stop in stops_of(run, snapshot)), *discovery.everywhere(snapshot).stops]
    stops += [note for _, notes in listed for note in notes if note.code in NOT_READ]
    for_all = guarded(snapshot, runs)
    cells = [
        [halted_rule(cell, halt) for cell in cells_for(run, for_all, found)]
        for run, halt in zip(runs, halts, strict=True)
    ]
    return Comparison(
        columns,
        tuple(
            Row(label(path), path, row, len(set(map(_outcome, row))) > 1)
            for path, row in zip(found, zip(*cells, strict=True), strict=True)
        ),
        tuple(dict.fromkeys(stops)),
        item_matrix([target.spec for target in targets], owns),
    )


def cells_for(run: Run, snapshot: Snapshot, files: Sequence[str]) -> list[Rule]:
    """A run's verdict on each file. A file and a link to it share one, since it is their text that is compared."""
    rules = rules_of(run, snapshot, files)
    loaded = {rule.real_path: rule for rule in rules if rule.sent}
    by_path = {rule.path: rule for rule in rules}
    waiting = {rule.real_path: rule for rule in rules if rule.state in ("waiting", "offered")}
    cells = (loaded.get(snapshot.real(path)) or by_path[path] for path in files)
    return [waiting.get(cell.real_path, cell) if cell.reason.code == "same-file" else cell for cell in cells]


def _outcome(rule: Rule) -> tuple[State, int, Cut | None]:
    return rule.state, rule.copies, rule.cut
