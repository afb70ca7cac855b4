"""Follows real runs, for a user who has allowed it. Transcripts can be huge, so they have a thread of their own."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from rulescope.api.runs import target_of
from rulescope.api.workspace import Snapshot
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.lsp.editor import LATEST, Editor
from rulescope.lsp.new_folders import NewFolders
from rulescope.lsp.server import Server
from rulescope.lsp.uris import uri_of
from rulescope.lsp.views import run_choices
from rulescope.lsp.views.words import Json
from rulescope.lsp.watching import WATCHER_START_SECONDS

if TYPE_CHECKING:
    from rulescope.api.transcripts import Follower, History, Watch

# An agent writes several records for each turn. They are read together, sooner than anyone would notice the wait.
BURST_SECONDS = 0.2


def register(server: Server) -> None:
    following = Following(server)
    server.on("rulescope/selectRun", _select_run)
    server.on("rulescope/showAcrossRuns", _show_across_runs)
    server.publishers.append(following.keep_up)
    server.file_listeners.append(following.file_changed)

    @server.feature("rulescope/runs")
    async def runs(params: Any) -> list[Json]:
        return await following.choices()


def _select_run(editor: Editor, params: Json) -> None:
    if params["run"] != editor.chosen_run:
        editor.chosen_run, editor.real_runs = params["run"], replace(editor.real_runs, read=False, run=None)
        editor.changed()


def _show_across_runs(editor: Editor, params: Json) -> None:
    if params["visible"] != editor.shows_across_runs:
        editor.shows_across_runs = params["visible"]
        editor.changed()


class Following:
    """Its state is the worker's. Only the reading thread lists runs and polls followers, one reading at a time."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._history: tuple[object, History] | None = None
        self._follower: Follower | None = None
        self._asked: tuple[Snapshot, str | None, bool] | None = None
        self._watches: list[Watch] = []
        self._stop_watching: Callable[[], object] = lambda: None
        self._new_folders = NewFolders(server)
        # Whether a reading is under way, and whether anything has happened since it began that calls for another.
        self._busy = self._behind = False

    def keep_up(self, editor: Editor) -> None:
        history = self._history_of(editor) if editor.shown_run or editor.shows_across_runs else None
        if not editor.reads_transcripts:
            self._history = self._follower = None
        # Asking after a missing folder has it watched for, from above.
        self._watch([watch for watch in history.watches() if editor.files.is_folder(watch.folder)] if history else [])
        wanted = (editor.saved_files, editor.shown_run, editor.shows_across_runs) if history else None
        self._behind |= wanted != self._asked or bool(editor.shown_run and not editor.real_runs.read and not self._busy)
        self._asked = wanted
        if history and wanted and self._behind and not self._busy:
            self._busy, self._behind = True, False
            self._thread.submit(self._read, history, *wanted)

    def file_changed(self, editor: Editor, path: str) -> None:
        if any(paths.inside(path, watch.folder) for watch in self._watches):
            self._new_folders.notice(editor, path)
            self._server.change_later(BURST_SECONDS, self._look_again)

    async def choices(self) -> list[Json]:
        def prepare(editor: Editor) -> Callable[[], list[Json]]:
            history, chosen = self._history_of(editor), editor.shown_run
            if not history:
                has_folder = bool(editor.roots)
                return lambda: run_choices.before_consent() if has_folder else []
            workspace = editor.files.workspace
            return lambda: run_choices.choices(history.listing(), workspace, chosen)

        return await asyncio.wrap_future(self._thread.submit(await asyncio.wrap_future(self._server.submit(prepare))))

    def _history_of(self, editor: Editor) -> "History | None":
        """The one way to the transcripts, and so the one place that has to ask whether they may be read."""
        if not (editor.reads_transcripts and editor.roots):
            return None
        from rulescope.api.transcripts import History

        workspace = editor.files.workspace
        if not self._history or self._history[0] != workspace:
            self._history = workspace, History(workspace)
        return self._history[1]

    def _look_again(self, editor: Editor) -> None:
        self._behind = True
        self.keep_up(editor)

    def _watch(self, watches: "list[Watch]") -> None:
        server, can = self._server, "workspace.did_change_watched_files.relative_pattern_support"
        if watches == self._watches:
            return
        self._stop_watching()
        self._new_folders.drop()
        self._watches, self._stop_watching = watches, lambda: None
        if watches and server.client_can(can):
            globs = ({"baseUri": uri_of(w.folder), "pattern": "{" + ",".join(w.patterns) + "}"} for w in watches)
            watchers = [{"globPattern": glob} for glob in globs]
            self._stop_watching = server.ask_for({types.WORKSPACE_DID_CHANGE_WATCHED_FILES: {"watchers": watchers}})
            # It is a task of its own, so that a burst which is waiting does not stand in for it.
            server.change_later(WATCHER_START_SECONDS, lambda editor: self._look_again(editor))

    def _read(self, history: "History", files: Snapshot, chosen: str | None, across: bool) -> None:
        from rulescope.api.transcripts import statistics

        def report(**found: Any) -> None:
            self._server.change_soon(lambda editor: self._take(editor, history, chosen, found))

        try:
            # Listing forgets a transcript that has gone. If it was chosen, it stays up with a notice that says so.
            last = self._follower if chosen != LATEST else None
            listing = history.listing()
            transcript = next((each for each in listing.runs if chosen in (LATEST, each.path)), None)
            follower = history.follow(transcript) if transcript else last
            self._follower = follower = follower if follower and chosen in (LATEST, follower.transcript.path) else None
            if follower:
                follower.poll(files)
            run = follower.view(files) if follower else None
            report(read=True, run=run, notices=listing.notices)
            # A long history is read run by run, so that it gives way to the live run, and to a change of mind.
            for each in listing.runs if across else ():
                if self._behind:
                    return
                history.follow(each).poll(files)
            if across:
                report(uses=tuple(statistics(history, listing.runs, files)))
        except Exception as error:
            # The error's own words could quote a conversation.
            logging.getLogger("rulescope").error("Reading the transcripts failed: %s", type(error).__name__)
            failure = Reason("failed", f"Rulescope failed while reading transcripts: {type(error).__name__}.", False)
            report(read=True, run=None, notices=(failure,), uses=())
        finally:
            self._server.change_soon(self._finished)

    def _take(self, editor: Editor, history: "History", chosen: str | None, found: Json) -> None:
        if history is not self._history_of(editor) or chosen != editor.shown_run:
            return
        before, editor.real_runs = editor.real_runs, replace(editor.real_runs, **found)
        if editor.real_runs != before:
            if run := editor.real_runs.run:
                # The strip and the tree are then about the same agent as the ring.
                editor.agent = target_of(run.transcript.agent)
            editor.changed()

    def _finished(self, editor: Editor) -> None:
        self._busy = False
        self.keep_up(editor)
