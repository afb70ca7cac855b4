"""`rulescope check`: what is hidden, cut, sent twice or never matched, and its repair."""

import argparse

from rulescope.api.checks import baseline, check, left_unread, new_since, open_directory, prepare, reports
from rulescope.api.options import read_config
from rulescope.api.runs import everywhere
from rulescope.cli import options, repairing
from rulescope.cli.findings import print_findings
from rulescope.cli.terminal import plain, print_json, warn
from rulescope.core.model import SCHEMA
from rulescope.core.tokens import counted


def configure(parser: argparse.ArgumentParser) -> None:
    def listed(value: str) -> list[str]:
        return [name.strip() for name in value.split(",") if name.strip()]

    def add_codes(flag: str, help: str) -> None:
        parser.add_argument(flag, metavar="CODES", type=listed, action="extend", default=[], help=help)

    parser.add_argument("directory", metavar="DIR", nargs="?", default=".", help="the folder to check (default: here)")
    add_codes("--select", "only these codes or groups (delivery, layout), with commas; repeatable")
    add_codes("--ignore", "not these codes or groups")
    parser.add_argument("--all", action="store_true", help="print every finding with its own repair, house style too")
    parser.add_argument("--since", metavar="REV", help="only findings that this git revision did not have")
    parser.add_argument("--fix", action="store_true", help="make every repair that has one right answer and is proven")
    parser.add_argument("--dry-run", action="store_true", help="print what --fix would change, as a diff")
    add_codes("--pick", "with --fix, also make these codes' repairs that are left to your choice")
    parser.add_argument("--symlink", action="store_true", help="with --fix, make CLAUDE.md a symlink, not a pointer")
    parser.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text", help="default: text")
    options.add_untrusted(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, directory = open_directory(arguments.directory, trusted=not arguments.untrusted)
    root = snapshot.workspace.top_of(directory)
    config = read_config(snapshot, directory).overridden(arguments.select, arguments.ignore)
    prepare(snapshot, directory, config)
    since = None if arguments.since is None else baseline(snapshot, root, arguments.since)
    plan = repairing.repair(arguments, snapshot, directory, config, since)
    if plan and not arguments.dry_run:
        found = plan.remaining
    elif since:
        found = new_since(since, snapshot, directory, config)
    else:
        found = check(snapshot, directory, config=config, is_last=True)
    options.warn_of_untrusted(snapshot, left_unread(snapshot, directory, config))
    stops = everywhere(snapshot.portable()).stops
    options.warn_of_stops(snapshot, (stop for stop in stops if stop.code == "no-git" or not config.wants("limit")))
    if left_out := sum(not snapshot.exists(path) for path in everywhere(snapshot.portable())):
        warn([f"This sparse checkout leaves out {counted(left_out, 'instruction file')}, which cannot be checked."])
    style = "json" if arguments.json else arguments.format
    if style == "json":
        result = {"schema": SCHEMA, "directory": arguments.directory}
        result["findings"] = [reports.as_json(finding, directory) for finding in found]
        print_json(result | (repairing.as_json(plan, written=not arguments.dry_run) if plan else {}))
    elif style == "sarif":
        print_json(reports.as_sarif(found, root))
    elif style == "github":
        for finding in found:
            print(plain(reports.as_annotation(finding, root)))
    elif plan and arguments.dry_run:
        repairing.print_patch(plan)
    else:
        if plan:
            repairing.print_made(plan)
        print_findings(found, directory, everything=arguments.all, fixing=bool(plan))
    return int(any(finding.severity == "error" for finding in found))
