"""Reads a workspace on a disk that ignores letter case as if it did not."""

import os
from typing import TYPE_CHECKING

from rulescope.workspace.readers import FileReader, Kind
from rulescope.workspace.spelling import differ_in_case

if TYPE_CHECKING:
    from rulescope.workspace.snapshot import Snapshot


class ExactReader(FileReader):
    """A snapshot's files, less the spellings that only this disk accepts. Nobody else has what is outside its roots."""

    def __init__(self, snapshot: "Snapshot") -> None:
        self._snapshot, self._reader = snapshot, snapshot.reader

    def kind(self, path: str) -> Kind | None:
        # The snapshot is asked, so that it knows what to watch.
        is_there = self._snapshot.exists(path) and not self._is_miscased(path)
        return self._reader.kind(path) if is_there else None

    def read(self, path: str, most: int) -> bytes:
        return self._reader.read(path, most)

    def names(self, path: str) -> list[str]:
        return self._reader.names(path)

    def target(self, path: str) -> str:
        return self._reader.target(path)

    def canonical(self, path: str) -> str:
        return path if self._is_miscased(path) else self._snapshot.entry(path)

    def files(self, root: str) -> list[str]:
        return self._snapshot.files(root)

    def _is_miscased(self, path: str) -> bool:
        is_shared = self._snapshot.workspace.root_of(os.path.dirname(path)) is not None
        return is_shared and differ_in_case(path, self._snapshot.spelled(path))
