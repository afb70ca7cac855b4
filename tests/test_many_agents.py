"""The views of all agents at once: those in use come first, and each answer says what it is for."""

import json
import re
import sys

import pytest

from rulescope.agents import IDS
from tests.support import write

RULE = ".claude/rules/style-of-the-front-end.md"
FILES = {"AGENTS.md": "Be brief.\n", RULE: "Use rem.\n", "rulescope.toml": 'agents = ["cursor", "copilot"]\n'}


@pytest.fixture
def at_100_columns(cli, repo, monkeypatch):
    write(repo, FILES)
    monkeypatch.setenv("COLUMNS", "100")

    def lines(*arguments):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        out = re.sub(r"\x1b\[[\d;]*m", "", cli(*arguments).out)
        assert max(map(len, out.splitlines())) <= 100
        return [" ".join(line.split()) for line in out.splitlines()]

    return lines


def test_compare_gives_the_agents_in_use_a_table_of_their_own(at_100_columns):
    lines = at_100_columns("compare")
    own = lines[: lines.index("Other agents")]
    assert own[:2] == ["Agents in use", "tokens copilot cursor"]
    # The other agents differ on AGENTS.md, but these two do not.
    assert own[-3:-1] == ["AGENTS.md 3 launch launch", f"≠ {RULE} 3 launch ·"]


def test_who_names_the_agents_in_use_before_all_others(at_100_columns):
    text = "\n".join(at_100_columns("who", RULE))
    order = ["Received by", "Copilot in VS Code (Local)", "Never received by", "Cursor", "not in use", "Claude Code"]
    assert sorted(order, key=text.index) == order
    assert "Copilot harness" in text


@pytest.mark.parametrize("command", [["compare"], ["who", RULE]])
def test_the_json_keeps_its_order_and_names_each_harness(cli, repo, command):
    write(repo, FILES)
    agents = cli(*command, "--json").json()["agents"]
    assert tuple(each["agent"] for each in agents) == IDS
    assert {each["agent"]: each["harness"] for each in agents if each["harness"]} == {
        "copilot": "Local",
        "copilot-cli": "Copilot",
    }


def test_show_says_what_the_other_harness_does_otherwise(cli, repo):
    write(repo, {"AGENTS.md": "A\n", "CLAUDE.local.md": "L\n", "api/AGENTS.md": "N\n", "api/a.py": ""})
    out = cli("show", "--agent", "copilot", "api/a.py").out
    assert "The Copilot harness (copilot-cli) adds api/AGENTS.md; and leaves out CLAUDE.local.md." in out
    assert cli("show", "--agent", "copilot", "--json").json()["harness"] == "Local"


@pytest.mark.parametrize(
    ("name", "agent"), [(".mcp.json", "claude"), (".cursor/mcp.json", "cursor"), (".gemini/settings.json", "gemini")]
)
def test_who_gives_the_cause_for_settings_that_do_not_parse(cli, repo, name, agent):
    write(repo, {name: '{"key": "sk-SECRET"\n oops'})
    out, data = cli("who", name).out, cli("who", name, "--json", "--agent", agent).json()
    assert "Line 2: " in out and "not valid JSON" in out and "not an instruction file" not in out
    assert [(note["code"], note["line"]) for note in data["agents"][0]["notes"]] == [("settings", 2)]
    assert "SECRET" not in out + json.dumps(data)


def test_who_says_that_a_file_of_servers_has_none(cli, repo):
    write(repo, {".mcp.json": "{}"})
    assert "None of these agents finds an MCP server in it" in cli("who", ".mcp.json").out
