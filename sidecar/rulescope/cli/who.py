"""`rulescope who`: who receives a rule, for which files, and who never does."""

import argparse

from rulescope.audience import Reception, audience, find_rule
from rulescope.cli import options
from rulescope.cli.terminal import Cell, print_json, print_line, print_rows
from rulescope.model import SCHEMA
from rulescope.workspace.roots import Workspace

# Enough to recognise a set of files. The JSON has them all.
FILES_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="an instruction file, by path or by name")
    options.add_workspace(parser, several_agents=True)


def run(arguments: argparse.Namespace) -> int:
    models = options.models_from(arguments)
    snapshot, [named] = options.open_from(arguments, [arguments.rule])
    path = find_rule(snapshot, named, arguments.rule)
    receptions, label = audience(snapshot, models, path), snapshot.workspace.label(path)
    if arguments.json:
        agents = [reception.to_json(snapshot) for reception in receptions]
        print_json({"schema": SCHEMA, "label": label, "path": path, "agents": agents})
        return 0
    print_line((label, "bold"))
    if receivers := [reception for reception in receptions if reception.when != "never"]:
        print_line()
        print_line(("Received by", "bold"))
        print_rows([row for reception in receivers for row in _rows(reception, snapshot.workspace)], right=[2])
    if others := [reception for reception in receptions if reception.when == "never"]:
        print_line()
        print_line(("Never received by", "bold"))
        print_rows([reception.about.name, (reception.reason.text, "dim")] for reception in others)
    return 0


def _rows(reception: Reception, workspace: Workspace) -> list[list[Cell]]:
    cost = f"{'' if reception.about.exact else '≈'}{reception.tokens:,} tokens"
    rows: list[list[Cell]] = [[reception.about.name, reception.summary, cost, (reception.reason.text, "dim")]]
    if files := reception.files:
        more = f" and {len(files) - FILES_SHOWN:,} more" if len(files) > FILES_SHOWN else ""
        rows.append(["", "", "", ", ".join(map(workspace.label, files[:FILES_SHOWN])) + more])
    return rows
