"""`rulescope sync`: gives every agent in use every rule, once and at the right time."""

import argparse
import sys
from contextlib import redirect_stdout

from rulescope.api.checks import open_directory
from rulescope.api.sync import Plan, plan, report, sync
from rulescope.cli import options
from rulescope.cli.terminal import Cell, print_json, print_line, print_rows, print_text, print_wrapped

_STYLES = {"exact": "green", "indexed": "cyan", "not possible": "red", "withheld": "dim"}
_WOULD_CHANGE = "`rulescope sync` would change"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", metavar="DIR", nargs="?", default=".", help="a folder of the repository (default: here)"
    )
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--dry-run", action="store_true", help="write nothing, and print the patch")
    modes.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the files are not in sync")
    parser.add_argument("--adopt", action="store_true", help="move edits that were made in copies to their sources")
    parser.add_argument("--take-over", action="store_true", help="make what rulesync or Ruler wrote the source")
    parser.add_argument("--symlink", action="store_true", help="make new pointers and skills links, not files")
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, directory = open_directory(arguments.directory, trusted=True)
    root = snapshot.workspace.top_of(directory)
    choices = {"symlink": arguments.symlink, "adopt": arguments.adopt, "take_over": arguments.take_over}
    writes = not arguments.dry_run and not arguments.check
    planned = sync(snapshot, root, **choices) if writes else plan(snapshot, root, **choices, is_check=arguments.check)
    if arguments.json:
        print_json(report.as_json(planned, written=writes and bool(planned.changes)))
    elif arguments.check:
        _print_lines([*report.notices(planned, only="edited"), *report.changes(planned, _WOULD_CHANGE)])
    elif arguments.dry_run:
        # Only the patch goes to stdout, so that it can be piped to `git apply`.
        print_text(planned.patch)
        sys.stdout.flush()
        with redirect_stdout(sys.stderr):
            _print(planned, _WOULD_CHANGE)
    else:
        _print(planned, "Changed")
    return int(arguments.check and (bool(planned.changes) or planned.has_edited_copies))


def _print(planned: Plan, verb: str) -> None:
    if rows := report.rows(planned):
        heading, *rest = rows
        styled: list[list[Cell]] = [
            [*row[:2], *((cell, _STYLES[cell.removesuffix(report.DOUBT)]) for cell in row[2:])] for row in rest
        ]
        print_rows([[(name, "bold") for name in heading], *styled], indent=0, narrowest=0)
        print_line()
    _print_lines(report.under_the_table(planned, verb))


def _print_lines(lines: list[str]) -> None:
    for line in lines:
        # A diff or a list must not be wrapped.
        (print_line if line[:1] in ("", " ") else print_wrapped)(line)
