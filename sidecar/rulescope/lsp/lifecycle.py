"""Learns the editor's folders, settings, trust and active file, at the start and whenever they change."""

from collections.abc import Iterable, Mapping
from typing import Any

from lsprotocol import types

from rulescope.api.runs import EDITOR_SETTINGS
from rulescope.api.workspace import Root
from rulescope.lsp import choices
from rulescope.lsp.editor import Editor
from rulescope.lsp.server import Server
from rulescope.lsp.uris import path_of

WINDOWS = "rulescope.contextWindow"


def register(server: Server) -> None:
    server.on(types.INITIALIZE, _initialize)
    server.on("rulescope/editorState", _take_state)
    server.answer("rulescope/ping", lambda editor, params: None)

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        if server.client_can("workspace.did_change_configuration.dynamic_registration"):
            server.ask_for({types.WORKSPACE_DID_CHANGE_CONFIGURATION: {}})
        await _learn_folders(server, server.workspace.folders.values())

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    async def reconfigured(params: Any) -> None:
        if server.client_can("workspace.workspace_folders"):
            # An event does not say where in the list a new folder stands, and agents read them in order.
            await _learn_folders(server, await server.workspace_workspace_folders_async(None) or ())
        else:
            await _learn_folders(server, server.workspace.folders.values())


def _initialize(editor: Editor, params: types.InitializeParams) -> None:
    options = params.initialization_options or {}
    if state := options.get("editorState"):
        _take_state(editor, state)
    editor.takes_patches = options.get("takesPatches") is True
    editor.watches_folders = options.get("watchesFolders") is True
    editor.opened_at = options.get("openedAt")
    editor.checks_page = path_of(options.get("checksPage"))
    choices.restore(editor, options.get("remembered"))


def _take_state(editor: Editor, state: Mapping[str, Any]) -> None:
    if editor.trusted != state["trusted"]:
        editor.trusted = state["trusted"]
        editor.reread()
    editor.allow_transcripts(state.get("readsTranscripts") is True)
    editor.unsaved = set(filter(None, map(path_of, state["unsaved"])))
    editor.update_buffers()
    # A finding's link opens the manual, which is no part of the user's work.
    if not (active := path_of(state["activeFile"])) or active != editor.checks_page:
        editor.activate(active)


async def _learn_folders(server: Server, known: Iterable[types.WorkspaceFolder]) -> None:
    folders = list(known)
    if not folders and server.workspace.root_uri and not server.client_can("workspace.workspace_folders"):
        folders = [types.WorkspaceFolder(server.workspace.root_uri, "")]
    wanted = [(None, WINDOWS), *((folder.uri, name) for folder in folders for name in EDITOR_SETTINGS)]
    values: dict[tuple[str | None, str], Any] = {}
    if server.client_can("workspace.configuration"):
        params = types.ConfigurationParams([types.ConfigurationItem(uri, name) for uri, name in wanted])
        values = dict(zip(wanted, await server.workspace_configuration_async(params), strict=True))
    roots = [
        Root(path, folder.name, {name: values.get((folder.uri, name)) for name in EDITOR_SETTINGS})
        for folder in folders
        if (path := path_of(folder.uri))
    ]
    windows = values.get((None, WINDOWS))
    server.change(lambda editor: editor.set_folders(roots, windows if isinstance(windows, dict) else {}))
