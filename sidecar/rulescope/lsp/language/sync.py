"""Sync in the editor: its preview, the offer after a save, the quick fix, and the lens from a copy to its source."""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from lsprotocol import types

from rulescope.api.edits import EditError, content_of
from rulescope.api.sync_marks import is_synced, sources_named
from rulescope.api.workspace import DiskReader, Snapshot
from rulescope.core.model import UsageError
from rulescope.core.tokens import counted
from rulescope.lsp.language.background import Background, Moment
from rulescope.lsp.language.messages import refuse, tell
from rulescope.lsp.language.undo import History
from rulescope.lsp.server import Server
from rulescope.lsp.uris import path_of
from rulescope.lsp.views.words import Json

if TYPE_CHECKING:
    from rulescope.api.sync import Plan

# The extension's commands.
_SYNC, _OPEN = "rulescope.sync", "rulescope.openSource"


def register(server: Server, history: History) -> None:
    # A plan takes seconds in a large repository, and findings must not wait for it.
    background, numbers = Background(server), count(1)
    # Only the last plan that was shown can be applied.
    shown: dict[int, Plan] = {}
    saves = 0
    waiting: set[asyncio.Task[None]] = set()

    def offered(plan: "Plan", preview: Json) -> Json:
        shown.clear()
        shown[number := next(numbers)] = plan
        return preview | {"id": number}

    @server.feature("rulescope/planSync")
    async def plan_sync(params: Json) -> Json | None:
        try:
            planned = await background.result(
                lambda moment: _planned(moment, params.get("uri"), bool(params.get("adopt")))
            )
        except UsageError as refusal:
            refuse(server, refusal)
            return None
        return planned and offered(*planned)

    @server.feature("rulescope/planSyncAfterSave")
    async def after_save(params: Json) -> Json | None:
        nonlocal saves
        own = saves = saves + 1
        try:
            planned = await background.result(lambda moment: _after_save(moment, params["uri"]), lambda: own == saves)
        except UsageError:
            # Nobody asked, so nobody is to be told.
            return None
        return planned and offered(*planned)

    @server.feature("rulescope/applySync")
    async def apply(params: Json) -> None:
        moment, plan = await asyncio.wrap_future(server.submit(Moment.of)), shown.pop(params["id"], None)
        try:
            if not plan or not moment:
                raise EditError("the plan is out of date; run Sync Agents again")
            if _is_made(plan):
                tell(server, "This sync has already been made.")
                return
            _require_current(moment, plan)
            title = f"Sync Agents ({counted(len(plan.changes), 'file')})"
            written = history.make(moment, plan.first.root, title, [*plan.changes, *plan.unchanged])
        except UsageError as refusal:
            refuse(server, refusal)
            return
        waiting.add(task := asyncio.create_task(history.offer_undo(written)))
        task.add_done_callback(waiting.discard)


def quick_fix(uri: str, diagnostics: Sequence[types.Diagnostic]) -> types.CodeAction:
    command = types.Command("Sync Agents…", _SYNC, arguments=[uri])
    return types.CodeAction(command.title, types.CodeActionKind.QuickFix, list(diagnostics), command=command)


def lenses(moment: Moment, snapshot: Snapshot, path: str) -> list[types.CodeLens]:
    found = []
    for line, source in sources_named(snapshot, path):
        place, title = types.Position(line, 0), f"Copy of {snapshot.workspace.label(source)}: open the source"
        found.append(
            types.CodeLens(types.Range(place, place), types.Command(title, _OPEN, arguments=[moment.uri(source)]))
        )
    return found


def _after_save(moment: Moment, uri: str) -> "tuple[Plan, Json] | None":
    snapshot, path = moment.document(uri)
    if not snapshot.workspace.root_of(path) or not is_synced(snapshot, path):
        return None
    sources = {snapshot.real(source) for _, source in sources_named(snapshot, path)}
    plan, preview = _planned(moment, uri, adopt=bool(sources))
    if sources and plan.changes and sources.isdisjoint(change.path for change in plan.changes):
        # Nothing goes from this file to a source, so the offer must not say that it does.
        plan, preview = _planned(moment, uri, adopt=False)
    return (plan, preview) if plan.changes else None


def _planned(moment: Moment, uri: str | None, adopt: bool) -> "tuple[Plan, Json]":
    """A plan is made of the files as they are saved, since it is the disk that it changes."""
    from rulescope.api.sync import plan as plan_of
    from rulescope.api.sync import report

    workspace = moment.snapshot.workspace
    path = workspace.locate((path_of(uri) if uri else moment.active_file) or workspace.cwd)
    root = workspace.root_of(path) or workspace.root
    plan = plan_of(Snapshot(workspace, DiskReader()), root.path, adopt=adopt)
    # A patch need not be UTF-8, and the protocol must.
    text = (
        "\n".join([*report.in_a_column(plan, "A sync will change"), "", plan.patch]).encode(errors="replace").decode()
    )
    preview = {"text": text, "files": len(plan.changes), "canAdopt": plan.can_adopt, "adopts": adopt}
    preview["deleted"] = sum(change.after is None for change in plan.changes)
    return plan, preview | {"folder": root.label if len(workspace.roots) > 1 else "", "uri": moment.uri(root.path)}


def _is_made(plan: "Plan") -> bool:
    """Whether the disk is as the plan would leave it, as after `rulescope sync` in a terminal."""
    try:
        return all(content_of(change.path) == change.after for change in plan.changes)
    except OSError:
        return False


def _require_current(moment: Moment, plan: "Plan") -> None:
    """The writer looks at the files that change. A source that has changed would leave them stale at once."""
    workspace = moment.snapshot.workspace
    disk = Snapshot(workspace, DiskReader())
    changed = {change.path for change in plan.changes}
    for path in changed | {line.path for line in plan.lines}:
        if workspace.as_opened(path) in moment.unsaved:
            raise EditError(f"{workspace.label(path)} has unsaved edits; save it first")
        if path not in changed and disk.read(path).data != plan.first.snapshot.read(path).data:
            raise EditError(f"{workspace.label(path)} has changed since the sync was planned")
