"""`rulescope index`: the index of topic rules that AGENTS.md should carry."""

import argparse

from rulescope.api.index import index, topics
from rulescope.api.layout import require_readable
from rulescope.api.workspace import snapshot_of
from rulescope.cli import options
from rulescope.cli.terminal import print_json, print_text
from rulescope.core import paths
from rulescope.core.model import SCHEMA


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", metavar="DIR", nargs="?", default=".", help="the folder that holds .claude/rules (default: here)"
    )
    options.add_untrusted(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot = snapshot_of(arguments.directory, trusted=not arguments.untrusted).portable()
    directory = snapshot.workspace.cwd
    require_readable(snapshot, topics.files(snapshot, directory))
    text = index.render(snapshot, directory)
    options.warn_of_stops(snapshot, topics.stops(snapshot, directory))
    if not arguments.json:
        print_text(text)
        return 0
    rules = [
        {"path": paths.relative(rule.path, directory), "kind": rule.kind, "patterns": rule.patterns}
        for rule in topics.of(snapshot, directory)
    ]
    sizes = {"bytes": index.size(snapshot, directory), "budget": index.BUDGET_BYTES}
    print_json({"schema": SCHEMA, "directory": arguments.directory, "text": text, **sizes, "rules": rules})
    return 0
