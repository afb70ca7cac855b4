"""`rulescope compare`: every agent side by side."""

import argparse
import shutil
import sys

from rulescope.cli import options
from rulescope.cli.terminal import Cell, print_json, print_line, print_rows
from rulescope.comparison import Column, Comparison, Row, compare
from rulescope.model import Rule
from rulescope.tokens import short

STYLES = {"launch": "green", "touch": "cyan", "offered": "magenta", "waiting": "blue", "skipped": "dim"}
# The widest agent id, and the gap before it.
COLUMN_WIDTH = 13


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_workspace(parser, several_agents=True)


def run(arguments: argparse.Namespace) -> int:
    models = options.models_from(arguments)
    snapshot, files = options.open_from(arguments, arguments.files)
    comparison = compare(snapshot, models, files)
    if arguments.json:
        print_json(comparison.to_json())
    elif not comparison.rows:
        print_line("No instruction file was found.")
    else:
        _print_matrix(comparison)
        print_line(("≠ the agents differ   · not loaded   ×2 sent twice   ? not certain", "dim"))
        for row in comparison.rows:
            _print_reasons(comparison, row)
    return 0


def _print_matrix(comparison: Comparison) -> None:
    """On a narrow terminal the agents come in several tables."""
    columns = comparison.columns
    room = shutil.get_terminal_size().columns - max(len(row.label) for row in comparison.rows) - 2
    across = max(2, room // COLUMN_WIDTH) if sys.stdout.isatty() else len(columns)
    for start in range(0, len(columns), across):
        part = slice(start, start + across)
        table: list[list[Cell]] = [
            ["", *((column.about.id, "bold") for column in columns[part])],
            ["", *((column.about.evidence, "dim") for column in columns[part])],
        ]
        for row in comparison.rows:
            name = (f"≠ {row.label}", "bold") if row.differs else f"  {row.label}"
            table.append([name, *map(_cell, row.cells[part])])
        table.append([("  at launch", "dim"), *(_cost(column, column.tokens.launch) for column in columns[part])])
        table.append([("  on touch", "dim"), *(_cost(column, column.tokens.touch) for column in columns[part])])
        print_rows(table, indent=0)
        print()


def _cell(rule: Rule) -> Cell:
    marks = " cut" * bool(rule.cut) + f" ×{rule.copies}" * (rule.copies > 1)
    text = ("·" if rule.state == "skipped" else rule.state) + marks + "?" * (not rule.reason.certain)
    return text, "yellow" if marks else STYLES[rule.state]


def _cost(column: Column, tokens: int) -> str:
    return "≈" * (not column.about.exact and tokens > 0) + short(tokens)


def _print_reasons(comparison: Comparison, row: Row) -> None:
    groups: dict[str, list[str]] = {}
    for column, cell in zip(comparison.columns, row.cells, strict=True):
        foreign = cell.reason.code == "other-agent" and cell.reason.certain
        groups.setdefault("Not read." if foreign else cell.reason.text, []).append(column.about.id)
    print()
    print_line((row.label, "bold"))
    for text, ids in groups.items():
        print_line(f"  {', '.join(ids)}: ", (text, "dim"))
