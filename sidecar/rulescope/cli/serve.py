"""`rulescope serve`: the sidecar, speaking the Language Server Protocol on stdio."""

import argparse
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; accepted because clients pass it")


def run(arguments: argparse.Namespace) -> int:
    from rulescope.lsp import serve

    wire = sys.stdout
    # A stray print must reach the log, not the protocol. The server closes the wire as it exits.
    sys.stdout = sys.stderr
    serve(sys.stdin.buffer, wire.buffer)
    return 0
