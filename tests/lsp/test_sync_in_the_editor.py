"""Sync through the protocol: the preview's text, the offer after a save, and a plan that is out of date."""

import json

import pytest

from tests.lsp.test_language import MESSAGE
from tests.support import write
from tests.test_repairs import tree

SOURCE, COPY = ".claude/rules/python.md", ".cursor/rules/python.mdc"
FILES = {
    "CLAUDE.md": "Weigh every crate before it ships.\n",
    SOURCE: '---\npaths:\n  - "**/*.py"\n---\nUse type hints.\n',
    ".cursor/mcp.json": "{}\n",
    "app.py": "",
}
EIGHT = ["claude", "codex", "gemini", "opencode", "copilot-cli", "cursor", "qwen", "cline"]


def apply(client, plan):
    client.request("rulescope/applySync", {"id": plan["id"]})


def save(client, name, old, new):
    """Edits a file, and returns the plan that is offered."""
    write(client.folder, {name: (client.folder / name).read_text().replace(old, new)})
    client.happened(client.folder / name)
    return client.request("rulescope/planSyncAfterSave", {"uri": client.uri(name)})


@pytest.fixture
def synced(editor):
    client = editor(FILES)
    apply(client, client.request("rulescope/planSync", {}))
    return client


def test_the_report_for_eight_agents_fits_a_column(editor):
    client = editor(
        {**FILES, "api/AGENTS.md": "Name each route.\n", "rulescope.toml": f"agents = {json.dumps(EIGHT)}\n"}
    )
    report = client.request("rulescope/planSync", {})["text"].partition("diff --git")[0]
    assert max(map(len, report.splitlines())) <= 80
    assert "AGENTS.md · always\n  exact: every agent in use\n" in report
    assert "api/AGENTS.md · its folder\n" in report
    assert f"{SOURCE} · **/*.py\n  exact: Claude Code, " in report
    assert "\n  indexed: Codex, " in report


def test_an_edit_to_a_copy_is_offered_to_its_source(synced, repo):
    plan = save(synced, COPY, "type hints", "docstrings")
    assert (plan["adopts"], plan["files"]) == (True, 2)
    apply(synced, plan)
    assert "Use docstrings." in (repo / SOURCE).read_text()


def test_an_edit_to_a_source_is_not_said_to_go_to_one(synced):
    assert save(synced, SOURCE, "type hints", "docstrings")["adopts"] is False


def test_nor_is_an_edit_that_cannot_be_moved(synced, repo):
    write(repo, {"api/CLAUDE.md": "Name each route.\n"})
    plan = save(synced, COPY, "**/*.py", "**/*.pyi")
    assert plan["files"] and not plan["adopts"]


def test_a_plan_that_something_else_has_written_says_so(editor, repo, cli):
    client = editor(FILES)
    plan = client.request("rulescope/planSync", {})
    cli("sync")
    before = tree(repo)
    apply(client, plan)
    assert [each["message"] for each in client.sent(MESSAGE)] == ["This sync has already been made."]
    assert tree(repo) == before


def test_a_plan_that_another_has_replaced_is_refused(editor, repo):
    client = editor(FILES)
    plan, before = client.request("rulescope/planSync", {}), tree(repo)
    client.request("rulescope/planSync", {"uri": plan["uri"]})
    apply(client, plan)
    refusal = "Rulescope did not make this change: the plan is out of date; run Sync Agents again."
    assert (tree(repo), client.sent(MESSAGE)[0]["message"]) == (before, refusal)
