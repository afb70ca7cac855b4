"""`rulescope list`: the catalogue of rules, with how each is activated."""

import argparse
import sys

from rulescope.catalogue import Row, catalogue_of
from rulescope.cli import options
from rulescope.cli.terminal import plain, print_json, print_line

COLUMNS = ("SOURCE", "FORMAT", "NAME", "APPLY", "ALWAYS", "ACTIVATES ON", "DESCRIPTION")
# In bytes, as in Coddy's own table. The JSON has the whole text.
_PATTERN_BYTES, _DESCRIPTION_BYTES = 60, 50
_DOUBT = "?"


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workspace(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, conversation, _ = options.run_from(arguments)
    catalogue = catalogue_of(conversation, snapshot)
    if arguments.json:
        print_json(catalogue.to_json())
        return 0
    if catalogue.rules:
        (_print_fitted if sys.stdout.isatty() else _print_whole)([_cells(row) for row in catalogue.rules])
        print()
    for line in catalogue.footer:
        print_line(line)
    if not all(row.certain for row in catalogue.rules):
        print_line((f"{_DOUBT} marks a rule whose activation is not certain; `rulescope who` says why.", "dim"))
    for note in catalogue.notes:
        where = snapshot.workspace.label(note.path) + (f":{note.line}" if note.line else "")
        print(plain(f"rulescope: {where}: {note.text}"), file=sys.stderr)
    return 0


def _cells(row: Row) -> list[str]:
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


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _print_whole(rows: list[list[str]]) -> None:
    """One line a rule, so that a pipe can search it."""
    widths = [max(map(_width, column)) for column in zip(COLUMNS, *rows, strict=True)]
    top, middle, bottom = (
        left + joint.join("─" * (each + 2) for each in widths) + right
        for left, joint, right in map(tuple, ("╭┬╮", "├┼┤", "╰┴╯"))
    )
    head, *body = (
        "│ " + " │ ".join(cell + " " * (each - _width(cell)) for cell, each in zip(row, widths, strict=True)) + " │"
        for row in (COLUMNS, *rows)
    )
    print(top, head, middle, *body, bottom, sep="\n")


def _print_fitted(rows: list[list[str]]) -> None:
    """The same table, with the long columns wrapped to the terminal's width."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.ROUNDED, border_style="dim")
    for title in COLUMNS:
        table.add_column(title, overflow="fold", no_wrap=title in ("SOURCE", "FORMAT", "APPLY", "ALWAYS"))
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)
