"""`rulescope prompt`: the instruction text, as the agent wraps it."""

import argparse
import sys

from rulescope.api.runs import gaps_of
from rulescope.cli import options
from rulescope.cli.terminal import print_json, print_text
from rulescope.core.model import SCHEMA, whole_text


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_workspace(parser)
    options.add_subagent(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, conversation, files = options.run_from(arguments)
    options.warn_of_halt(snapshot, conversation)
    steps = [(None, conversation.launch), *((snapshot.workspace.label(f), conversation.read(f)) for f in files)]
    text = whole_text(delivery for _, delivery in steps)
    options.warn_of_gaps(snapshot, gaps := gaps_of(conversation, snapshot))
    if arguments.json:
        print_json(
            {
                "schema": SCHEMA,
                "agent": arguments.agent,
                "subagent": arguments.subagent,
                "text": text,
                "tokens": sum(delivery.tokens for _, delivery in steps),
                "steps": [{"trigger": name, "text": step.text, "tokens": step.tokens} for name, step in steps],
            }
        )
    elif text or gaps or not sys.stdout.isatty():
        print_text(text)
    else:
        print("No instruction text is sent. `rulescope show` says why.", file=sys.stderr)
    return 0
