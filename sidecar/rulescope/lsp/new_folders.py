"""Has the client watch, one by one, the folders to which its editor's watchers may be deaf.

On Linux those miss a folder that was made together with its parent, and stay with one that has been moved away.
"""

import os
from contextlib import suppress

from rulescope.api.workspace import DiskReader
from rulescope.core import paths
from rulescope.lsp.editor import Editor
from rulescope.lsp.server import Server
from rulescope.lsp.uris import uri_of

# Each takes one of the system's watches, and a build can make any number.
MOST_FOLDERS = 1000


class NewFolders:
    """The client answers each with an event for all that it holds, which leads on to the folders in it."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._watched: set[str] = set()
        self._considered: set[str] = set()

    def catch_up(self, editor: Editor) -> bool:
        """Watches the folders in use that may have been made after the window opened and before this sidecar started.

        Says whether there were any.
        """
        if not editor.watches_folders or editor.opened_at is None:
            return False
        fresh = (editor.files.listed | editor.disk.files_read) - self._considered
        self._considered |= fresh
        count = len(self._watched)
        folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in fresh}
        for folder in sorted(folders - self._watched):
            with suppress(OSError):
                is_new = editor.files.workspace.root_of(folder) and os.stat(folder).st_ctime >= editor.opened_at
                if is_new and len(self._watched) < MOST_FOLDERS:
                    self._watched.add(folder)
                    self._server.send("rulescope/watchFolder", {"uri": uri_of(folder), "watch": True, "known": True})
        return len(self._watched) > count

    def notice(self, editor: Editor, path: str, *, is_needed: bool = False, names: list[str] | None = None) -> None:
        """Something has come or gone at this path. A folder that `is_needed` is watched even past the limit.

        With `names`, nothing else in it is reported.
        """
        if not editor.watches_folders:
            return
        if path in self._watched:
            self.drop(path)
        if (is_needed or len(self._watched) < MOST_FOLDERS) and DiskReader().kind(path) == "folder":
            self._watched.add(path)
            self._server.send("rulescope/watchFolder", {"uri": uri_of(path), "watch": True, "names": names})

    def drop(self, top: str = "") -> None:
        """Stops watching a folder and those in it, or with no folder, all."""
        for path in [path for path in self._watched if not top or paths.inside(path, top)]:
            self._watched.remove(path)
            self._server.send("rulescope/watchFolder", {"uri": uri_of(path), "watch": False})
