"""`rulescope hook`: answers the Claude Code hook whose payload is on stdin."""

import gc
import json
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import argparse


def configure(parser: "argparse.ArgumentParser") -> None:
    parser.add_argument("--json", action="store_true", help="the answer is always JSON")


def run(arguments: "argparse.Namespace | None") -> int:
    """Always returns 0: Claude Code takes any other status for a broken hook, or for a refusal."""
    # The process is gone in a moment. Collecting garbage as it imports and as it exits would add a tenth to that.
    gc.disable()
    from rulescope import hooks
    from rulescope.cli.terminal import plain
    from rulescope.core.folders import home_folder

    with suppress(OSError):
        payload = sys.stdin.buffer.read() if sys.stdin else b""
        if answer := hooks.answer(payload, home=home_folder(), env=dict(os.environ)):
            if "systemMessage" in answer:
                answer["systemMessage"] = plain(answer["systemMessage"])
            print(json.dumps(answer, separators=(",", ":")), flush=True)
    gc.freeze()
    gc.enable()
    return 0
