"""Has the client watch the workspace and whatever was consulted outside it, and acts on what changes."""

import os
from typing import Any

from lsprotocol import types

from rulescope.api.items import ITEM_PLACES
from rulescope.api.runs import FOLDERS
from rulescope.core import paths
from rulescope.lsp.disk import ANY_NAME
from rulescope.lsp.editor import Editor
from rulescope.lsp.new_folders import NewFolders
from rulescope.lsp.server import Server
from rulescope.lsp.uris import as_pattern, path_of, uri_of

# A build creates files for minutes on end. The tree is listed again at most this often on their account.
RELIST_PAUSE_SECONDS = 1.0
# A new watcher takes a moment to start, and misses what happens before then. One more look closes the gap.
WATCHER_START_SECONDS = 1.5
_NEVER_RULES = {".git", "node_modules", ".venv", "__pycache__"}
_AGENT_FOLDERS = {name.partition("/")[0] for name in (*FOLDERS, *(place.name for place in ITEM_PLACES))}


def register(server: Server) -> None:
    watched: set[tuple[str, str]] = set()
    everything = ("", "**/*")
    new_folders = NewFolders(server)

    def watch(editor: Editor) -> None:
        if not editor.roots or not server.client_can("workspace.did_change_watched_files.dynamic_registration"):
            return
        patterns: list[Any] = [] if everything in watched else [everything[1]]
        watched.add(everything)
        if server.client_can("workspace.did_change_watched_files.relative_pattern_support"):
            # A missing folder is watched from its parent, and what is wanted in it is watched once it exists.
            fresh = {entry for entry in editor.disk.outside - watched if editor.files.is_folder(entry[0])}
            watched.update(fresh)
            patterns += _by_folder(fresh)
        if patterns:
            watchers = [{"globPattern": pattern} for pattern in patterns]
            server.ask_for({types.WORKSPACE_DID_CHANGE_WATCHED_FILES: {"watchers": watchers}})
        if new_folders.catch_up(editor) or patterns:
            server.change_later(WATCHER_START_SECONDS, Editor.reread)

    def files_changed(editor: Editor, params: types.DidChangeWatchedFilesParams) -> None:
        if not editor.roots:
            return
        workspace, consulted, listed = editor.files.workspace, editor.files.consulted, editor.files.listed
        for event in params.changes:
            path = workspace.locate(path_of(event.uri) or os.sep)
            folder, name = os.path.split(path)
            came_or_went = event.type != types.FileChangeType.Changed
            for listener in server.file_listeners:
                listener(editor, path)
            if root := workspace.root_of(path):
                parts = paths.relative(path, root.path).split("/")
                if came_or_went and _NEVER_RULES.isdisjoint(parts):
                    new_folders.notice(editor, path, is_needed=not _AGENT_FOLDERS.isdisjoint(parts))
            elif names := sorted(entry[1] for entry in watched if entry[0] == path):
                # It may have been replaced, as a guardrails repository is by an update.
                new_folders.notice(editor, path, is_needed=True, names=None if ANY_NAME in names else names)
                editor.reread()
            is_read = path in editor.disk.files_read or path in editor.disk.followed
            if is_read or (came_or_went and (path in consulted or folder in listed)):
                editor.reread()
            if (
                (came_or_went or name == ".gitignore")
                and workspace.root_of(path)
                and ".git" not in folder.split(os.sep)
            ):
                server.change_later(RELIST_PAUSE_SECONDS, Editor.relist)

    server.on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, files_changed)
    server.on("rulescope/refresh", lambda editor, params: editor.reread())
    server.publishers.append(watch)
    server.followers.append(watch)


def _by_folder(entries: set[tuple[str, str]]) -> list[dict[str, str]]:
    names: dict[str, list[str]] = {}
    for folder, name in sorted(entries):
        names.setdefault(folder, []).append(name if name == ANY_NAME else as_pattern(name))
    return [{"baseUri": uri_of(folder), "pattern": "{" + ",".join(group) + "}"} for folder, group in names.items()]
