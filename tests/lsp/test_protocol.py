"""Drives a real `rulescope serve` over stdio, as an editor does."""

import asyncio

import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

from tests.support import COMMAND, write


async def connect(folder):
    client = make_test_lsp_client()
    client.registered, client.announced = [], asyncio.Queue()
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: client.registered.extend(params.registrations))
    folders = [types.WorkspaceFolder(folder.as_uri(), folder.name)]
    client.feature(types.WORKSPACE_WORKSPACE_FOLDERS)(lambda params: folders)
    client.feature("rulescope/panel")(lambda params: client.announced.put_nowait(params.panel))
    # Started as the extension starts it, but in the workspace, whose modules must still not be imported.
    await client.start_io(COMMAND, "serve", "--stdio", cwd=folder)
    capabilities = client_capabilities("visual-studio-code")
    # The profile is of a VS Code that is older than any we run on.
    capabilities.workspace.did_change_watched_files.relative_pattern_support = True
    await client.initialize_session(
        types.InitializeParams(
            capabilities=capabilities,
            workspace_folders=folders,
        )
    )
    return client


async def shown(client, wanted):
    """The next panel of which this is true."""
    async with asyncio.timeout(60):
        while not wanted(panel := await client.announced.get()):
            pass
    return panel


@pytest.fixture
async def client(repo):
    write(
        repo, {"AGENTS.md": "one", "CLAUDE.md": "@docs/extra.md", "docs/extra.md": "x", "json.py": "raise SystemExit"}
    )
    client = await connect(repo)
    yield client
    await client.shutdown_session()
    await client.stop()


async def test_edits_and_file_events_reach_the_panel(client, repo):
    await shown(client, lambda panel: panel.report.chip == "📋 project rules · AGENTS.md")

    uri = (repo / "AGENTS.md").as_uri()
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 1, "a b c")))
    await shown(client, lambda panel: panel.report.rules[0].tokens == 3)
    client.protocol.notify("rulescope/editorState", {"activeFile": uri, "unsaved": [], "trusted": True})
    await shown(client, lambda panel: panel.report.rules[0].tokens == 1 and panel.tree.description == "for AGENTS.md")

    (repo / "AGENTS.md").unlink()
    deleted = types.FileEvent(uri, types.FileChangeType.Deleted)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([deleted]))
    await shown(client, lambda panel: panel.report.chip == "📋 project rules · CLAUDE.md")
    prompt = await client.protocol.send_request_async("rulescope/prompt", {})
    assert prompt.text.endswith("### CLAUDE.md\n@docs/extra.md")

    opened = [entry.register_options for entry in client.registered if entry.method == types.TEXT_DOCUMENT_DID_OPEN]
    patterns = {selector["pattern"] for options in opened for selector in options["documentSelector"]}
    imported = (repo / "docs/extra.md").as_posix()
    assert {"**/AGENTS.md", imported.replace(repo.drive, "**") if repo.drive else imported} <= patterns

    client.set_configuration({"rulescope": {"projectRules": {"enabled": False}}}, scope_uri=repo.as_uri())
    client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    await shown(client, lambda panel: panel.report.chip is None)
