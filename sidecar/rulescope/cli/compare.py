"""`rulescope compare`: every agent side by side."""

import argparse
import sys
from collections.abc import Sequence
from itertools import groupby

from rulescope.api.item_queries import as_subagent
from rulescope.api.options import in_use_here
from rulescope.api.queries import Column, compare
from rulescope.api.runs import Target
from rulescope.api.showing import folded, has_items
from rulescope.cli import options
from rulescope.cli.caveats import print_caveats
from rulescope.cli.compare_lines import Line, item_line, rule_line
from rulescope.cli.items import UNFOLD
from rulescope.cli.terminal import (
    Cell,
    columns,
    not_starting,
    plain,
    print_json,
    print_line,
    print_rows,
    print_wrapped,
    width,
)
from rulescope.core.tokens import joined, or_more, short

# Each total's name, with its figure for each agent.
Totals = dict[str, list[str]]
# How far a name is set in when there is no room for it beside its letters.
_SET_IN = 4
# A pipe has no width, but whoever reads it has.
_PIPED_COLUMNS = 100


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_workspace(parser, several_agents=True)
    options.add_subagent(parser)
    options.add_all(parser)


def run(arguments: argparse.Namespace) -> int:
    targets = options.targets_from(arguments)
    snapshot, files = options.open_from(arguments, arguments.files)
    options.warn_of_sparse(snapshot)
    options.warn_of_missing(snapshot, files)
    lacking: list[Target] = []
    if arguments.subagent is not None:
        targets, lacking = as_subagent(snapshot, targets, arguments.subagent)
    used = () if arguments.json or arguments.agent else in_use_here(snapshot)
    targets.sort(key=lambda target: target.agent not in used)
    # Loading every agent's model of items would slow the answer by half, so a workspace with none is spared it.
    comparison = compare(snapshot, targets, files, items=arguments.json or arguments.all or has_items(snapshot))
    options.warn_of_stops(snapshot, comparison.stops)
    if arguments.json:
        without = [{"agent": target.agent, "known": _has_subagents(target)} for target in lacking]
        print_json({**comparison.to_json(), "subagent": arguments.subagent, "without_subagent": without})
        return 0
    if arguments.subagent is not None:
        _print_subagent(arguments.subagent, lacking)
    if halts := [not_starting(column.spec.name, column.halt) for column in comparison.columns if column.halt]:
        for halt in halts:
            print_wrapped((halt, "yellow"))
        print()
    groups = folded(comparison.items, lambda row: row.likeness, unfold=arguments.all)
    lines = [*(rule_line(snapshot, targets, row) for row in comparison.rows), *map(item_line, groups)]
    if not lines:
        print_line("No instruction file was found.")
        return 0
    _print_matrices(comparison.columns, lines, sum(target.agent in used for target in targets), items=bool(groups))
    if groups:
        print_wrapped(
            (
                "An item's tokens are its entry's. Totals add built-in items; + marks an unknown cost.",
                "dim",
            )
        )
    if len(groups) < len(comparison.items):
        print_wrapped((UNFOLD, "dim"))
    if len(snapshot.workspace.roots) > 1 and any(target.spec.one_folder for target in targets):
        start = snapshot.workspace.label(snapshot.workspace.cwd)
        print_wrapped((f"Agents with one working directory start in {start}; --cwd changes that.", "dim"))
    print_caveats(target.spec for target in targets)
    for _, alike in groupby(lines, lambda line: [mark.why for mark in line.marks]):
        _print_reasons(list(alike))
    return 0


def _has_subagents(target: Target) -> bool:
    """Whether we model them, so that to find none is to know that there is none."""
    return any(place.kind == "subagent" for place in target.spec.item_places)


def _print_subagent(name: str, lacking: Sequence[Target]) -> None:
    print_wrapped((f"The subagent {name}", "bold"))
    if ids := [target.agent for target in lacking if _has_subagents(target)]:
        print_wrapped((f"{joined(ids)} {'has' if len(ids) == 1 else 'have'} none of that name.", "dim"))
    if ids := [target.agent for target in lacking if not _has_subagents(target)]:
        print_wrapped((f"Rulescope knows of no subagent of {joined(ids)}.", "dim"))
    print()


def _totals(agents: Sequence[Column], *, items: bool) -> Totals:
    def cost(column: Column, tokens: int, *, partial: bool) -> str:
        return or_more(("≈" if not column.spec.exact and tokens > 0 else "") + short(tokens), partial=partial)

    totals = {
        "at launch": [cost(each, each.tokens.launch, partial=each.partial) for each in agents],
        "on touch": [cost(each, each.tokens.touch, partial=each.partial) for each in agents],
    }
    if items:
        totals["items"] = [cost(each, each.tokens.items, partial=each.partial_items) for each in agents]
    return totals


def _print_matrices(agents: Sequence[Column], lines: Sequence[Line], in_use: int, *, items: bool) -> None:
    """The first `in_use` agents get a table of their own, unless all fit in one."""
    parts = {"": slice(None)}
    if 0 < in_use < len(agents) and not _fits(_table(agents, _totals(agents, items=items), lines)):
        parts = {"Agents in use": slice(in_use), "Other agents": slice(in_use, None)}
    has_letters = False
    for title, part in parts.items():
        its_lines, totals = [line.among(part) if title else line for line in lines], _totals(agents[part], items=items)
        if title:
            print_line((title, "bold"))
        if _fits(table := _table(agents[part], totals, its_lines)):
            print_rows(table, right=[1], indent=0)
        else:
            _print_narrow(agents[part], totals, its_lines)
            has_letters = True
        print()
    if has_letters:
        print_wrapped(("L at launch   T on touch   O offered   W waiting   · not loaded", "dim"))
        print_wrapped(("≠ the agents differ   ! cut   2 sent twice   ? not certain   figures are tokens", "dim"))
    else:
        print_wrapped(("≠ the agents differ   · not loaded   ×2 sent twice   ? not certain", "dim"))


def _table(agents: Sequence[Column], totals: Totals, lines: Sequence[Line]) -> list[list[Cell]]:
    table: list[list[Cell]] = [
        ["", ("tokens", "bold"), *((column.spec.id, "bold") for column in agents)],
        ["", "", *((column.spec.evidence, "dim") for column in agents)],
    ]
    for name, figures in totals.items():
        table.append([(f"  {name}", "dim"), "", *figures])
    for line in lines:
        table.append([_name(line), line.tokens, *((mark.word, mark.style) for mark in line.marks)])
    return table


def _fits(table: list[list[Cell]]) -> bool:
    texts = ([plain(cell if isinstance(cell, str) else cell[0]) for cell in row] for row in table)
    room = columns() if sys.stdout.isatty() else _PIPED_COLUMNS
    return sum(max(map(width, column)) + 2 for column in zip(*texts, strict=True)) - 2 <= room


def _print_narrow(agents: Sequence[Column], totals: Totals, lines: Sequence[Line]) -> None:
    """One letter a cell, under a staircase of agents, so that a row still holds them all."""
    cells = zip(*(line.marks for line in lines), strict=True)
    widths = [max(2, *(len(mark.letter) for mark in column)) + 1 for column in cells]
    stairs: list[list[Cell]] = [["", "", *((name, "dim") for name in totals)]]
    for at, column in enumerate(agents):
        name = "".join("│".ljust(each) for each in widths[:at]) + column.spec.id
        stairs.append([name, (column.spec.evidence, "dim"), *(figures[at] for figures in totals.values())])
    print_rows(stairs, right=[2, 3, 4], indent=0, narrowest=0)
    room = max(len(line.tokens) for line in lines)
    for line in lines:
        letters = ((mark.letter.ljust(each), mark.style) for mark, each in zip(line.marks, widths, strict=True))
        print_wrapped(*letters, f"{line.tokens.rjust(room)} ", _name(line), hanging=_SET_IN)


def _name(line: Line) -> Cell:
    return (f"≠ {line.label}", "bold") if line.differs else f"  {line.label}"


def _print_reasons(lines: Sequence[Line]) -> None:
    """Once for rows that share them. Agents that merely do not read the name or the folder are left to the matrix."""
    groups: dict[str, list[str]] = {}
    for mark in lines[0].marks:
        if mark.why:
            groups.setdefault(mark.why, []).append(mark.agent)
    print()
    for line in lines:
        print_line((line.label, "bold"))
        if line.names:
            print_wrapped((f"  ↳ {line.names}", "dim"), hanging=4)
    for text, ids in groups.items():
        print_wrapped(f"  {', '.join(ids)}: ", (text, "dim"), hanging=4)
    if sum(map(len, groups.values())) < len(lines[0].marks):
        print_line((f"  {'The others do not' if groups else 'None of these agents would'} look there.", "dim"))
