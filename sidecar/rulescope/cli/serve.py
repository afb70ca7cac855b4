"""`rulescope serve`: the sidecar, speaking the Language Server Protocol on stdio."""

import argparse
import gc
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; accepted because clients pass it")


def run(arguments: argparse.Namespace) -> int:
    # Importing the protocol's types makes a great many objects that all stay, so the collector need never see them.
    gc.disable()
    from rulescope.lsp import serve

    gc.freeze()
    gc.enable()
    wire = sys.stdout
    # A stray print must reach the log, not the protocol. The server closes the wire as it exits.
    sys.stdout = sys.stderr
    serve(sys.stdin.buffer, wire.buffer)
    return 0
