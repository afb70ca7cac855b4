"""A file that an agent refuses by name still waits, if a waiting file imports it or is a link to it."""

import json

import pytest

from tests.support import start, write

NESTED = {"CLAUDE.md": "Root.", "api/AGENTS.md": "Api.", "api/x.ts": ""}
EXCLUDED = {".claude/settings.json": json.dumps({"claudeMdExcludes": ["**/api/AGENTS.md"]})}
# The agent, further files, and the state of api/AGENTS.md with whether that is certain.
CASES = {
    "a pointer": ("claude", {"api/CLAUDE.md": "@AGENTS.md"}, ("waiting", True)),
    "Gemini's pointer": ("gemini", {"api/GEMINI.md": "@AGENTS.md"}, ("waiting", True)),
    "two imports deep": ("claude", {"api/CLAUDE.md": "@a.md", "api/a.md": "@AGENTS.md"}, ("waiting", False)),
    "from another folder": ("gemini", {"web/GEMINI.md": "@../api/AGENTS.md"}, ("waiting", False)),
    "an excluded file": ("claude", {"api/CLAUDE.md": "@AGENTS.md", **EXCLUDED}, ("waiting", False)),
    "no import": ("claude", {"api/CLAUDE.md": "Own."}, ("skipped", True)),
}


@pytest.mark.parametrize(("agent", "files", "expected"), CASES.values(), ids=CASES)
def test_the_row_agrees_with_a_read(agent, files, expected):
    run = start(agent, NESTED | files)
    [row] = [rule for rule in run.report(whole_workspace=True).rules if rule.label == "api/AGENTS.md"]
    assert (row.state, row.reason.certain) == expected
    assert not row.reason.certain or ("Api." in run.read("api/x.ts").text) == (row.state == "waiting")


def test_the_catalogue_gives_the_importers_scope(repo, cli):
    write(repo, NESTED | {"api/CLAUDE.md": "@AGENTS.md"})
    [row] = [
        row for row in cli("list", "--agent", "claude", "--json").json()["rules"] if row["label"] == "api/AGENTS.md"
    ]
    assert (row["source"], row["apply"], row["activates_on"]) == ("import", "auto", ["api/**"])


def test_the_target_of_a_waiting_link_is_not_called_hidden(repo, cli):
    write(repo, NESTED, {"api/CLAUDE.md": "AGENTS.md"})
    assert "api/AGENTS.md. It is the same file as api/CLAUDE.md" in cli("list", "--agent", "claude").out
    cells = {row["label"]: row["cells"][0] for row in cli("compare", "--agent", "claude", "--json").json()["files"]}
    assert cells["api/AGENTS.md"]["state"] == cells["api/CLAUDE.md"]["state"] == "waiting"
