"""`rulescope sync`: gives every agent in use every rule, once and at the right time."""

import argparse
import sys
from contextlib import redirect_stdout

from rulescope.api.checks import open_directory
from rulescope.api.sync import Line, Plan, plan, report, sync
from rulescope.cli import options
from rulescope.cli.repairing import cost_lines
from rulescope.cli.terminal import Cell, plain, print_json, print_line, print_rows, print_text, print_wrapped
from rulescope.core.tokens import counted, joined

_STYLES = {"exact": "green", "indexed": "cyan", "impossible": "red", "withheld": "dim"}
# More rows of one kind and outcome than this are folded into one, and a longer diff or list is cut.
_MOST_ALIKE, _MOST_LINES = 12, 20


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
    is_edited = any(notice.code == "edited" for notice in planned.notices)
    if arguments.json:
        print_json(report.as_json(planned, written=writes and bool(planned.changes)))
    elif arguments.check:
        _print_notices(planned, ("edited",))
        _print_changes(planned, "Run `rulescope sync`, which would change", is_edited)
    elif arguments.dry_run:
        # Only the patch goes to stdout, so that it can be piped to `git apply`.
        print_text(planned.patch)
        sys.stdout.flush()
        with redirect_stdout(sys.stderr):
            _print(planned, "A sync would change", is_edited)
    else:
        _print(planned, "Changed", is_edited)
    return int(arguments.check and (bool(planned.changes) or is_edited))


def _print(planned: Plan, verb: str, is_edited: bool) -> None:
    if not planned.lines and not planned.changes:
        print_line("There is no guidance to sync. Write an AGENTS.md, or name your agents in rulescope.toml.")
        return
    _print_table(planned)
    _print_reasons(planned)
    for line in [*cost_lines(planned.costs), ""]:
        print_line(line)
    _print_notices(planned, None)
    _print_changes(planned, verb, is_edited)


def _print_table(planned: Plan) -> None:
    label = planned.first.label
    alike: dict[tuple[str, str, tuple[Cell, ...]], list[Line]] = {}
    for line in planned.lines:
        cells: tuple[Cell, ...] = tuple(
            (report.WORDS[cell.result], _STYLES[cell.result]) for cell in line.cells.values()
        )
        alike.setdefault((line.kind, line.want.mode, cells), []).append(line)
    rows: list[list[Cell]] = [
        [(name, "bold") for name in ("Rule", "When", *(each.agent for each in planned.setting.targets))]
    ]
    for (_, _, cells), lines in alike.items():
        shown = lines if len(lines) <= _MOST_ALIKE else lines[:1]
        rows += [[label(line.path), _short(report.when(planned, line)), *cells] for line in shown]
        rows += [[(f"and {len(lines) - 1:,} more like it", "dim"), "", *cells]] if shown != lines else []
    print_rows(rows, indent=0, narrowest=0)
    print_line()


def _short(text: str) -> str:
    return text if len(text) <= 30 else f"{text[:29]}…"


def _print_reasons(planned: Plan) -> None:
    """Each reason once, with the agents and the rules that it holds for."""
    found: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for line in planned.lines:
        refused = {agent: cell.reason for agent, cell in line.cells.items() if cell.result == "impossible"}
        for reason in dict.fromkeys(refused.values()):
            names = tuple(agent for agent in refused if refused[agent] == reason)
            found.setdefault((reason, names), []).append(planned.first.label(line.path))
    for (reason, names), labels in list(found.items())[:_MOST_LINES]:
        more = f" and {len(labels) - 1:,} more" if labels[1:] else ""
        print_wrapped(("Not possible", "red"), f" for {joined(list(names))}: {labels[0]}{more}. {reason}")
    _print_rest(len(found), "reason")


def _print_notices(planned: Plan, codes: tuple[str, ...] | None) -> None:
    notices = [each for each in planned.notices if codes is None or each.code in codes]
    for notice in sorted(notices, key=lambda each: each.code != "edited")[:_MOST_LINES]:
        print_wrapped((planned.first.label(notice.path), "bold"), f": {notice.text}")
        lines = notice.diff.splitlines()
        for line in lines[:_MOST_LINES]:
            print_line(f"    {plain(line)}")
        if lines[_MOST_LINES:]:
            print_line((f"    and {counted(len(lines) - _MOST_LINES, 'more line')}", "dim"))
    _print_rest(len(notices), "notice")


def _print_rest(number: int, noun: str) -> None:
    if number > _MOST_LINES:
        print_line(f"--json has {counted(number - _MOST_LINES, f'more {noun}')}.")
    if number:
        print_line()


def _print_changes(planned: Plan, verb: str, is_edited: bool) -> None:
    label = planned.first.label
    if not planned.changes:
        print_line("Nothing else is to be changed." if is_edited else "Nothing is to be changed.")
        return
    print_line(f"{verb} {counted(len(planned.changes), 'file')}:")
    for change in planned.changes:
        moved = f" (its text is in {label(planned.moved[change.path])})" if change.path in planned.moved else ""
        print_line(f"  {report.action(change):6}  {label(change.path)}", (moved, "dim"))
