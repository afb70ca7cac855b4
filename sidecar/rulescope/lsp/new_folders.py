"""Has the client watch, one by one, the folders to which its editor's watchers may be deaf.

On Linux those miss a folder that was made together with its parent, and stay with one that has been moved away.
"""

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
