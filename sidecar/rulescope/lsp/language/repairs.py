"""Makes the quick fix that the user picked: proves it on the files as they are now, then has it applied."""

import asyncio
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from rulescope.api.edits import EditError, Objection
from rulescope.api.workspace import Snapshot
from rulescope.core.model import UsageError
from rulescope.lsp.language.background import Background, Moment
from rulescope.lsp.language.diagnostics import Diagnostics
from rulescope.lsp.language.edits import is_one_edit, require_current, workspace_edit
from rulescope.lsp.language.messages import ask, refuse
from rulescope.lsp.language.undo import History
from rulescope.lsp.server import Server
from rulescope.lsp.views.words import Json

if TYPE_CHECKING:
    from rulescope.api.repairs import Proven

COMMAND = "rulescope.repair"


def register(server: Server, background: Background, diagnostics: Diagnostics, history: History) -> None:
    # A notification may stay unanswered for ever, so the command does not wait for one.
    waiting: set[asyncio.Task[None]] = set()

    def later(work: Coroutine[Any, Any, None]) -> None:
        waiting.add(task := asyncio.create_task(work))
        task.add_done_callback(waiting.discard)

    async def confirm(request: Json, doubt: Objection) -> None:
        if await ask(server, f"With this change, {doubt.text}.", "Make It Anyway", types.MessageType.Warning):
            await repair({**request, "anyway": True})

    @server.command(COMMAND)
    async def repair(request: dict) -> None:  # type: ignore[type-arg]
        try:
            proven = await background.result(lambda moment: _prove(moment.snapshot, diagnostics, request))
            # A proof takes time, in which the user may have typed.
            now = await asyncio.wrap_future(server.submit(Moment.of))
            if not proven or not now:
                return
            require_current(now, proven.changes)
            if proven.doubt and not request.get("anyway"):
                later(confirm(request, proven.doubt))
            elif is_one_edit(proven.changes):
                await _edit(server, now, proven)
            else:
                later(history.offer_undo(history.make(now, request["root"], proven.title, proven.changes)))
        except UsageError as refusal:
            refuse(server, refusal)


def _prove(files: Snapshot, diagnostics: Diagnostics, request: Json) -> "Proven":
    from rulescope.api import repairs

    root, identity = request["root"], tuple(request["finding"])
    snapshot = files.at(root)
    if request.get("ignore"):
        return repairs.prove_ignoring(snapshot, root, identity[0])
    choice = range(*request["lines"]) if "lines" in request else request["fix"]
    return repairs.prove_fix(snapshot, root, diagnostics.config(snapshot, root)[0], identity, choice)


async def _edit(server: Server, moment: Moment, proven: "Proven") -> None:
    change = proven.changes[0]
    params = types.ApplyWorkspaceEditParams(workspace_edit(moment, change), proven.title)
    answer = await server.workspace_apply_edit_async(params)
    if not answer.applied:
        raise EditError(answer.failure_reason or "the editor did not take the edit")
    # The user has to see the change, save it, and be able to undo it, and all three need its file in front.
    active = moment.active_file and moment.snapshot.workspace.locate(moment.active_file)
    if active != change.path and server.client_can("window.show_document.support"):
        server.window_show_document(types.ShowDocumentParams(moment.uri(change.path), take_focus=True))
