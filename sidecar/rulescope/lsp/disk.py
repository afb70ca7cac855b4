"""The disk under an editor: it lists each tree once, and remembers what must be watched."""

import os
from concurrent.futures import Future, ThreadPoolExecutor

from rulescope.api.workspace import DiskReader, Kind, real_path

ANY_NAME = "*"


class WatchedDisk(DiskReader):
    def __init__(self) -> None:
        super().__init__()
        self.listings: dict[str, Future[list[str]]] = {}
        self._lister = ThreadPoolExecutor(max_workers=1)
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
        return self.start_listing(root).result()

    def start_listing(self, root: str) -> Future[list[str]]:
        """Git does most of it, so other work can go on meanwhile."""
        if not (listing := self.listings.get(root)):
            listing = self.listings[root] = self._lister.submit(DiskReader().files, root)
        return listing

    def _is_inside(self, path: str) -> bool:
        return (path + os.sep).startswith(self._roots)
