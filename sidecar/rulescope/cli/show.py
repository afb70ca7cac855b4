"""`rulescope show`: what an agent has after reading some files, and why not the rest."""

import argparse

from rulescope.cli import options
from rulescope.cli.terminal import Cell, print_json, print_line, print_rows
from rulescope.model import Report, Rule, State
from rulescope.run import agent_of
from rulescope.workspace.roots import Workspace

GROUPS: dict[State, str] = {
    "launch": "At launch",
    "touch": "With these files",
    "offered": "Offered to the model",
    "waiting": "Waiting",
    "skipped": "Not loaded",
}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_workspace(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, conversation, files = options.run_from(arguments)
    for file in files:
        conversation.read(file)
    report = conversation.report()
    if arguments.json:
        print_json(report.to_json())
        return 0
    about = agent_of(conversation).about
    start = f", started in {report.cwd}" if about.one_folder else ""
    print_line((about.name, "bold"), (f" {about.version} ({about.evidence}){start}", "dim"))
    print_line(report.chip or "No instruction file is sent at launch.")
    _print_groups(report, "" if about.exact else "≈")
    _print_notes(report, snapshot.workspace)
    return 0


def _print_groups(report: Report, sign: str) -> None:
    totals = {"launch": report.tokens.launch, "touch": report.tokens.touch}
    for state, title in GROUPS.items():
        if rules := [rule for rule in report.rules if rule.state == state]:
            print()
            total = f"  {sign}{totals[state]:,} tokens with wrapping" if state in totals else ""
            print_line((title, "bold"), (total, "dim"))
            print_rows([_row(rule, sign) for rule in rules], right=[1] if state in totals else [])


def _row(rule: Rule, sign: str) -> list[Cell]:
    remarks = [rule.reason.text]
    remarks += [f"Sent {rule.copies} times."] * (rule.copies > 1)
    remarks += ["(not certain)"] * (not rule.reason.certain)
    if rule.cut and f"{rule.cut.lost_bytes:,}" not in rule.reason.text:
        remarks.append(f"{rule.cut.lost_bytes:,} bytes are lost.")
    cost = [f"{sign}{rule.tokens:,}"] if rule.copies else []
    return [rule.label, *cost, (" ".join(remarks), "yellow" if rule.cut or rule.copies > 1 else "dim")]


def _print_notes(report: Report, workspace: Workspace) -> None:
    if report.notes:
        print()
        print_line(("Notes", "bold"))
        print_rows(
            [workspace.label(note.path) + (f":{note.line}" if note.line else ""), (note.text, "yellow")]
            for note in report.notes
        )
