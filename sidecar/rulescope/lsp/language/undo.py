"""Writes a repair of several files to the disk, and takes it back whole: by a button, a command or Ctrl+Z."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lsprotocol import types

from rulescope.api.edits import Change, EditError, content_of, text_of, write
from rulescope.core.model import UsageError
from rulescope.lsp.editor import Editor
from rulescope.lsp.language.background import Moment
from rulescope.lsp.language.messages import ask, refuse, tell
from rulescope.lsp.language.text import lines_of
from rulescope.lsp.server import Server
from rulescope.lsp.uris import path_of
from rulescope.lsp.views.words import Json

# Each holds whole files, and nobody undoes further back than this.
_KEPT = 20


@dataclass(eq=False)
class Written:
    """`changes` are what was last written: the repair's own, or their reverse if it `is_undone`."""

    root: str
    title: str
    changes: list[Change]
    is_undone: bool = False


class History:
    """It is used on the event loop alone."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._written: list[Written] = []

        @server.feature("rulescope/undoRepair")
        async def undo_last(params: Json) -> None:
            if last := next((each for each in reversed(self._written) if not each.is_undone), None):
                await self._turn(last)
            else:
                tell(server, "There is no repair to undo.")

        @server.feature("rulescope/followUndo")
        async def follow(params: Json) -> bool:
            return await self._follow(path_of(params["uri"]) or "", params["text"])

    def make(self, moment: Moment, root: str, title: str, changes: Sequence[Change]) -> Written:
        """May raise `EditError`."""
        self._write(moment, root, changes)
        written = Written(root, title, [change for change in changes if change.before != change.after])
        self._written = [*self._written[1 - _KEPT :], written]
        return written

    async def offer_undo(self, written: Written) -> None:
        if not await ask(self._server, f"Saved: {written.title}.", "Undo"):
            return
        if written.is_undone:
            tell(self._server, "This has already been undone.")
        else:
            await self._turn(written)

    async def _follow(self, opened: str, text: str) -> bool:
        """An editor can undo its reloading of one file. The other files must then follow, or text would be in none."""
        if not (moment := await self._moment()):
            return False
        path = moment.snapshot.workspace.locate(opened)
        for written in reversed(self._written):
            if own := next((change for change in written.changes if change.path == path), None):
                is_back = isinstance(own.before, bytes) and lines_of(text_of(own.before)) == lines_of(text)
                return is_back and await self._turn(written, undone_in=path)
        return False

    async def _turn(self, written: Written, undone_in: str | None = None) -> bool:
        """Undoes a repair, or makes it again. The user has already done so in the document at `undone_in`."""
        if not (moment := await self._moment()):
            return False
        workspace, reverse = moment.snapshot.workspace, [change.reversed() for change in written.changes]
        try:
            for change in (change for change in reverse if change.path != undone_in):
                label = workspace.label(change.path)
                if workspace.as_opened(change.path) in moment.unsaved:
                    raise EditError(f"{label} has unsaved edits; save or revert it first")
                # The writer would refuse this too, but in the words of a failure to write.
                if (found := content_of(change.path)) != change.before:
                    verb = "deleted" if found is None else "created" if change.before is None else "changed"
                    raise EditError(f"{label} has been {verb} since")
            # Whatever was saved there since, the user has undone that too.
            now = [replace(c, before=content_of(c.path)) if c.path == undone_in else c for c in reverse]
            self._write(moment, written.root, now)
        except (UsageError, OSError) as refusal:
            refuse(self._server, refusal, "redo this" if written.is_undone else "undo this")
            return False
        written.changes, written.is_undone = reverse, not written.is_undone
        return True

    def _write(self, moment: Moment, root: str, changes: Sequence[Change]) -> None:
        try:
            write(changes, root)
        finally:
            # Watchers do not always report a link.
            self._server.change(Editor.relist)
        gone = [change.path for change in changes if change.after is None]
        made = [change.path for change in changes if change.before is None and isinstance(change.after, bytes)]
        rewritten = [moment.uri(each.path) for each in changes if None not in (each.before, each.after)]
        self._server.send("rulescope/written", {"gone": list(map(moment.uri, gone)), "rewritten": rewritten})
        # A tab does not follow a file that is renamed on the disk.
        active = moment.active_file and moment.snapshot.workspace.locate(moment.active_file)
        if made and active in gone and self._server.client_can("window.show_document.support"):
            self._server.window_show_document(types.ShowDocumentParams(moment.uri(made[0]), take_focus=True))

    async def _moment(self) -> Moment | None:
        return await asyncio.wrap_future(self._server.submit(Moment.of))
