"""`rulescope serve`: the sidecar, speaking the Language Server Protocol on stdio."""

import argparse
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

_COLLECTION_THRESHOLDS = (10_000, 3, 3)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; accepted because clients pass it")


def run(arguments: argparse.Namespace) -> int:
    # Importing the protocol's types makes a great many objects that all stay, so the collector need never see them.
    gc.disable()
    with _plain_classes():
        from rulescope.lsp import serve

    gc.freeze()
    # Each edit leaves a snapshot that only the collector can free, so here it must run oftener than in a command.
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    gc.enable()
    wire = sys.stdout
    # A stray print must reach the log, not the protocol. The server closes the wire as it exits.
    sys.stdout = sys.stderr
    serve(sys.stdin.buffer, wire.buffer)
    return 0


@contextmanager
def _plain_classes() -> Iterator[None]:
    """The protocol has over 500 classes. Without slots or a `repr`, which we never use, they take a third less time."""
    import attrs

    define = attrs.define
    vars(attrs)["define"] = partial(define, slots=False, repr=False)
    try:
        yield
    finally:
        attrs.define = define
