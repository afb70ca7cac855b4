"""Reads a workspace as a whole checkout on Linux has it, so that everyone who checks it gets the same findings."""

import os
from typing import TYPE_CHECKING

from rulescope.workspace.readers import FileReader, Kind, NotCheckedOutError
from rulescope.workspace.sparse import LeftOut
from rulescope.workspace.spelling import differ_in_case

if TYPE_CHECKING:
    from rulescope.workspace.snapshot import Snapshot


class PortableReader(FileReader):
    """A snapshot's files, less the spellings that only this disk accepts, and with what a sparse checkout leaves out.

    Nobody else has what lies outside the roots, so that stays as it is.
    """

    def __init__(self, snapshot: "Snapshot", left_out: LeftOut) -> None:
        self._snapshot, self._reader, self._left_out = snapshot, snapshot.reader, left_out

    def kind(self, path: str) -> Kind | None:
        # The snapshot is asked, so that it knows what to watch.
        if self._snapshot.exists(path) and not self._is_miscased(path):
            return self._reader.kind(path)
        return None if not self._left_out.has(path) else "folder" if path in self._left_out.folders else "file"

    def read(self, path: str, most: int) -> bytes:
        if not self._snapshot.exists(path) and self._left_out.has(path):
            raise NotCheckedOutError("It is outside this sparse checkout")
        return self._reader.read(path, most)

    def names(self, path: str) -> list[str]:
        absent = self._left_out.folders.get(path, [])
        present = self._reader.names(path) if not absent or self._snapshot.exists(path) else []
        return list(dict.fromkeys([*present, *absent]))

    def target(self, path: str) -> str:
        return self._reader.target(path)

    def canonical(self, path: str) -> str:
        return path if self._is_miscased(path) else self._snapshot.entry(path)

    def files(self, root: str) -> list[str]:
        return self._snapshot.files(root)

    def _is_miscased(self, path: str) -> bool:
        workspace = self._snapshot.workspace
        is_shared = workspace.ignores_case and workspace.root_of(os.path.dirname(path)) is not None
        return is_shared and differ_in_case(path, self._snapshot.spelled(path))
