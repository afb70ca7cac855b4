"""Reads a growing file of JSON lines a record at a time."""

import json
import os
import stat
from collections.abc import Iterator
from hashlib import blake2b
from typing import BinaryIO

from rulescope.transcripts.values import Record

# A record holds a rule up to three times, so this is past any that matters. Longer lines are images and tool output.
LINE_BYTES = 16 * 1024 * 1024
_PIECE_BYTES = 256 * 1024
# The end of a record holds its ids, so this much tells a file that grew from one that was written anew.
_SEAM_BYTES = 256


def open_transcript(path: str) -> BinaryIO:
    """Raises OSError for a pipe or a device, which could block for ever."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError("it is not a regular file")
    return open(path, "rb")


class Lines:
    """A place in a file. It holds offsets and a hash, never a byte of the text."""

    def __init__(self) -> None:
        # Lines that were not a JSON object, or were too long.
        self.skipped = 0
        # Where the unfinished line starts, and how far it has been searched for its end.
        self._start = self._searched = 0
        self._seam = b""

    def continues_in(self, file: BinaryIO) -> bool:
        """Whether the file still holds what was last read from it."""
        return not self._searched or self._seam == self._seam_of(file)

    def new_records(self, file: BinaryIO) -> Iterator[Record]:
        file.seek(self._searched)
        while piece := file.readline(_PIECE_BYTES):
            self._searched += len(piece)
            length, ended = self._searched - self._start, piece.endswith(b"\n")
            # The last line of a file may be whole without its line break.
            if not ended and not (len(piece) < _PIECE_BYTES and piece.rstrip().endswith(b"}")):
                continue
            if len(piece) < length <= LINE_BYTES:
                file.seek(self._start)
                piece = file.read(length)
            record = _parse(piece) if length <= LINE_BYTES else None
            if record is not None or ended:
                self._start = self._searched
                self.skipped += record is None and (length > LINE_BYTES or not piece.isspace())
            if record is not None:
                yield record
        self._seam = self._seam_of(file)

    def _seam_of(self, file: BinaryIO) -> bytes:
        start = file.seek(max(0, self._searched - _SEAM_BYTES))
        return blake2b(file.read(self._searched - start)).digest()


def _parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
