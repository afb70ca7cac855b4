"""`rulescope hook`: answers the Claude Code hook whose payload is on stdin."""

import json
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from rulescope import hooks
from rulescope.cli.terminal import plain

if TYPE_CHECKING:
    import argparse


def configure(parser: "argparse.ArgumentParser") -> None:
    parser.add_argument("--json", action="store_true", help="the answer is always JSON")


def run(arguments: "argparse.Namespace | None") -> int:
    """Always returns 0: Claude Code takes any other status for a broken hook, or for a refusal."""
    with suppress(OSError):
        payload = sys.stdin.buffer.read() if sys.stdin else b""
        if answer := hooks.answer(payload, home=os.path.expanduser("~"), env=dict(os.environ)):
            if "systemMessage" in answer:
                answer["systemMessage"] = plain(answer["systemMessage"])
            print(json.dumps(answer, separators=(",", ":")), flush=True)
    return 0
