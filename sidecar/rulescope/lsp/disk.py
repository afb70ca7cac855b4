"""The disk under an editor: it lists each tree once, and remembers what must be watched."""

import os

from rulescope.api.workspace import DiskReader, Kind, real_path

ANY_NAME = "*"


class WatchedDisk(DiskReader):
    def __init__(self) -> None:
        super().__init__()
        self.listings: dict[str, list[str]] = {}
        # The files whose content has been read.
        self.files_read: set[str] = set()
        # The paths that something reads for itself, where any event counts.
        self.followed: set[str] = set()
        # What was looked for outside the workspace folders, there or not, as (folder, name).
        self.outside: set[tuple[str, str]] = set()
        self._roots: tuple[str, ...] = ()

    def set_roots(self, roots: list[str]) -> None:
        super().__init__(roots)
        self._roots = tuple(os.path.join(real_path(root), "") for root in roots)

    def kind(self, path: str) -> Kind | None:
        if not self._is_inside(path):
            self.outside.add(os.path.split(path))
        return super().kind(path)

    def read(self, path: str, most: int) -> bytes:
        self.files_read.add(path)
        return super().read(path, most)

    def names(self, path: str) -> list[str]:
        if not self._is_inside(path):
            self.outside.add((path, ANY_NAME))
        return super().names(path)

    def files(self, root: str) -> list[str]:
        if root not in self.listings:
            self.listings[root] = DiskReader().files(root)
        return self.listings[root]

    def _is_inside(self, path: str) -> bool:
        return (path + os.sep).startswith(self._roots)
