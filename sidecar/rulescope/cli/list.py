"""`rulescope list`: the catalogue of rules and items, with how each is activated."""

import argparse
import sys
from collections.abc import Sequence

from rulescope.api.queries import CatalogueRow, catalogue_of
from rulescope.api.runs import Spec, agent_of
from rulescope.api.showing import NOUNS, fate_of, folded, source_of
from rulescope.cli import options
from rulescope.cli.items import cost_cell, heading_of, reason_of, state_of, total_of
from rulescope.cli.terminal import Cell, columns, plain, print_json, print_line, print_rows, print_wrapped, width
from rulescope.core.items import Item
from rulescope.core.tokens import counted

COLUMNS = ("SOURCE", "FORMAT", "NAME", "APPLY", "ALWAYS", "ACTIVATES ON", "DESCRIPTION")
# In bytes, as in Coddy's own table. The JSON has the whole text.
_PATTERN_BYTES, _DESCRIPTION_BYTES = 60, 50
_DOUBT = "?"


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workspace(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, conversation, _ = options.run_from(arguments)
    options.warn_of_halt(snapshot, conversation)
    catalogue = catalogue_of(conversation, snapshot)
    if arguments.json:
        print_json(catalogue.to_json())
        return 0
    if catalogue.rules:
        _print_table([_cells(row) for row in catalogue.rules])
        print()
    for line in catalogue.footer:
        print_wrapped(line)
    if not all(row.certain for row in catalogue.rules):
        print_wrapped((f"{_DOUBT} marks a rule whose activation is not certain; `rulescope who` says why.", "dim"))
    _print_items(catalogue.items, agent_of(conversation).spec)
    for note in catalogue.notes:
        where = snapshot.workspace.label(note.path) + (f":{note.line}" if note.line else "")
        print(plain(f"rulescope: {where}: {note.text}"), file=sys.stderr)
    return 0


def _print_items(items: Sequence[Item], spec: Spec) -> None:
    """A row for each that the agent can use, and a line for each cause that keeps some from it."""
    own = [item for item in items if item.path and not item.reason.is_foreign]
    others = sum(item.reason.is_foreign for item in items)
    if not own and not others:
        return
    print()
    if rows := [_item_cells(item, spec) for item in own if item.state != "skipped"]:
        heading = [(each, "dim") for each in ("KIND", "NAME", "SOURCE", "WHEN", "TOKENS", "DESCRIPTION")]
        print_rows([heading, *rows], right=[4], indent=0, narrowest=0)
        print()
        built_in = [item for item in items if not item.path and item.is_told]
        cost = total_of(spec, items)
        also = f", with {len(built_in):,} built in" if built_in else ""
        print_wrapped(f"{counted(len(rows), 'item')}; at launch their entries cost {cost}{also}.")
    lost = (item for item in own if item.state == "skipped" and item.reason.code != "same-file")
    for group in folded(lost, fate_of):
        print_wrapped(f"Not read: {heading_of(group)}. {reason_of(group)}")
    if others:
        print_wrapped(f"Not listed: {counted(others, 'item')} in folders that only other agents read.")


def _item_cells(item: Item, spec: Spec) -> list[Cell]:
    when = state_of(item) + ("" if item.reason.certain else _DOUBT)
    description = _clipped(" ".join(item.description.split()), _DESCRIPTION_BYTES)
    return [NOUNS[item.kind], item.name, source_of(item), when, cost_cell(spec, [item]), (description, "dim")]


def _cells(row: CatalogueRow) -> list[str]:
    patterns = _clipped(", ".join(row.activates_on), _PATTERN_BYTES)
    description = _clipped(" ".join(row.description.split("\n")), _DESCRIPTION_BYTES)
    apply = row.apply + ("" if row.certain else _DOUBT)
    return [
        plain(cell)
        for cell in (row.source, row.format, row.name, apply, str(row.always).lower(), patterns, description)
    ]


def _clipped(text: str, most: int) -> str:
    data = text.encode(errors="replace")
    return text if len(data) <= most else data[: most - len("...")].decode(errors="ignore") + "..."


def _print_table(rows: list[list[str]]) -> None:
    """One line a rule where there is room, as in a pipe. rich draws this box too, but takes a millisecond a row."""
    widths = [max(map(width, column)) for column in zip(COLUMNS, *rows, strict=True)]
    if sum(each + len(" │ ") for each in widths) >= columns():
        _print_narrow(rows)
        return
    bars = ["─" * (each + 2) for each in widths]
    print(f"╭{'┬'.join(bars)}╮")
    print(_boxed(COLUMNS, widths))
    print(f"├{'┼'.join(bars)}┤")
    for row in rows:
        print(_boxed(row, widths))
    print(f"╰{'┴'.join(bars)}╯")


def _boxed(row: Sequence[str], widths: list[int]) -> str:
    cells = (cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True))
    return f"│ {' │ '.join(cells)} │"


def _print_narrow(rows: list[list[str]]) -> None:
    """A name and a description each get a line, so that no name or pattern is broken."""
    widths = [max(map(len, column)) for column in zip(COLUMNS, *rows, strict=True)]
    for at, row in enumerate((COLUMNS, *rows)):
        source, dialect, _, apply, always, _, _ = map(str.ljust, row, widths)
        name, patterns, description = row[2], row[5], row[6]
        facts = f"  {source}  {dialect}  {apply}  {always}  "
        print_line((name, "bold" if at else "dim"))
        print_wrapped((facts, "" if at else "dim"), (patterns, "cyan" if at else "dim"), hanging=len(facts))
        if description:
            print_wrapped((f"  {description}", "dim"))
