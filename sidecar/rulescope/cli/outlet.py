"""Keeps a full or closed standard stream from ending a command with a traceback."""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TextIO


class _Outlet(io.RawIOBase):
    """A standard stream that notes a failure instead of raising it, so that a command still reaches its verdict."""

    def __init__(self, stream: TextIO | None) -> None:
        # Python gives None for a stream that was closed before it started.
        self.stream = stream
        self.failure: OSError | None = None

    def as_text(self, encoding: str | None = None) -> TextIO:
        """A text stream that writes here, as promptly as the one that it stands for."""
        if self.stream is None:
            return io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "backslashreplace")
        if not isinstance(self.stream, io.TextIOWrapper):
            # A caller of `main` is collecting the text.
            return self.stream
        encoding, by_line = encoding or self.stream.encoding, self.stream.line_buffering or self.stream.write_through
        # Lines end alike on every system, as they do in the prompts and patches that go out byte for byte.
        return io.TextIOWrapper(io.BufferedWriter(self), encoding, "backslashreplace", "\n", line_buffering=by_line)

    def write(self, data: Any) -> int:
        if self.stream is None:
            self.failure = OSError(errno.EBADF, "It is closed")
            return len(data)
        try:
            self.stream.flush()
            written = self.stream.buffer.write(data)
            self.stream.flush()
        except OSError as error:
            self.failure = error
            # The rest goes nowhere, as does what Python would try to flush again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            return len(data)
        return written

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self.stream is not None and self.stream.isatty()

    def fileno(self) -> int:
        return self.stream.fileno() if self.stream else super().fileno()


def through_outlets(command: Callable[[], int], *, unwritten: int) -> int:
    """The command's status, or `unwritten` if its output was lost."""
    outlet = _Outlet(sys.stdout)
    # Windows gives a pipe a code page that has no arrow, and one that differs from what we write to stdout.
    for_errors = "utf-8" if sys.platform == "win32" else None
    with redirect_stdout(outlet.as_text("utf-8")) as out, redirect_stderr(_Outlet(sys.stderr).as_text(for_errors)):
        status = command()
        # The language server closes it as it exits.
        if not out.closed:
            out.flush()
        # A reader that closes its pipe has what it wanted.
        if outlet.failure and not _is_closed_pipe(outlet.failure):
            from rulescope.core.model import cause_of

            print(f"rulescope: cannot write to standard output: {cause_of(outlet.failure)}", file=sys.stderr)
            return unwritten
    return status


def _is_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
