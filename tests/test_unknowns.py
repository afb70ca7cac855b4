"""What we did not read is never taken for absent: verdicts that rest on it say so, and so do answers without rows."""

import os
import re

import pytest

from rulescope.agents import FOLDERS, IDS
from rulescope.agents.base import find_place
from rulescope.core import limits
from rulescope.lsp.editor import Editor
from rulescope.lsp.panel import panel
from rulescope.workspace.roots import Root
from scripts.conformance import prediction
from tests.agent_cases import RECORDED, scenario_of
from tests.support import git, start, write

HUGE = "word\n" * (limits.FILE_LINES + 1)
# Enough of each recorded workspace to meet every kind of dependence.
MOST_FILES = 3


def rows(agent, scenario):
    return {rule.path: rule for rule in prediction.predict(agent, scenario).report.rules}


@pytest.mark.parametrize("agent", sorted({case.values[0] for case in RECORDED}))
def test_a_main_file_keeps_its_verdict_or_gets_a_doubt(agent, monkeypatch):
    huge, read = None, prediction._ScenarioReader.read
    monkeypatch.setattr(
        prediction._ScenarioReader, "read", lambda self, at, most: bytes(most) if at == huge else read(self, at, most)
    )
    for scenario in (scenario_of(case.values[1]) for case in RECORDED if case.values[0] == agent):
        # These are about items, and a subagent whose file we do not read cannot be started.
        if scenario.subagent or any(name.endswith("/SKILL.md") for name in scenario.files):
            continue
        huge = None
        known = rows(agent, scenario)
        main = [path for path, rule in known.items() if not rule.via and not find_place(rule.real_path, (), FOLDERS)]
        settings = [os.path.abspath(path) for path in scenario.absolute_files() if path.endswith((".json", ".toml"))]
        for huge in [*settings, *main][:MOST_FILES]:
            for path, rule in rows(agent, scenario).items():
                if rule.reason.certain and path in main and path != huge:
                    assert (rule.state, rule.cut) == (known[path].state, known[path].cut), (scenario.id, huge, path)


def test_a_rule_in_a_rules_folder_stands_alone():
    def certain(name):
        files = {".claude/rules/a.md": "A.", "AGENTS.md": "B.", name: HUGE}
        return {rule.label for rule in start("claude", files).report().rules if rule.reason.certain}

    assert certain(".claude/rules/huge.md") == {".claude/rules/a.md", "AGENTS.md"}
    assert certain("CLAUDE.md") == {".claude/rules/a.md"}
    assert certain(".claude/settings.json") == set()


def test_an_import_that_was_not_parsed_may_bring_a_hidden_file():
    rules = start("claude", {"CLAUDE.md": "@AGENTS.md\n" + "[" * 60_000, "AGENTS.md": "A."}).report().rules
    assert [(rule.reason.code, rule.reason.certain) for rule in rules] == [("start", True), ("hidden", False)]


@pytest.mark.parametrize("agent", IDS)
def test_a_large_file_that_its_name_keeps_out_raises_no_doubt(agent):
    files = {"AGENTS.md": "A.", **{f"{folder}/diagram.png": HUGE for folder in FOLDERS}}
    report = start(agent, files).report()
    assert not report.notes and not any(
        "limit" in rule.reason.text or "left out" in rule.reason.text for rule in report.rules
    )


def test_no_total_is_given_as_whole(repo, home, cli):
    write(repo, {"AGENTS.md": HUGE})
    assert "What is sent at launch is not known" in cli("show", "--agent", "codex").out
    assert re.search(r"at launch +\?", cli("compare", "--agent", "codex").out)
    editor = Editor(str(home), {})
    editor.set_folders([Root(str(repo))], {})
    shown = panel(editor)
    assert [entry["tokens"] for entry in shown["strip"]] == ["?", "?"] and shown["status"]["text"] == "? tokens"
    assert "not known" in shown["timeline"]["steps"][0]["title"] and "AGENTS.md" in shown["notes"][0]["text"]


def test_answers_without_rows_name_the_limit(repo, cli):
    write(repo, {"AGENTS.md": "Small.", "a.ts": ""})
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "First")):
        git(repo, *arguments)
    write(repo, {"AGENTS.md": HUGE})
    for command in ("prompt --agent codex", "diff HEAD", "diff HEAD --format markdown", "who a.ts", "who AGENTS.md"):
        result = cli(*command.split())
        assert "limit of 100,000 lines" in result.out + result.err, command
        assert "stops loading" not in result.out and "not an instruction file" not in result.out
    assert "Never" not in cli("who", "AGENTS.md", "--agent", "codex").out
    [codex] = cli("diff", "HEAD", "--json").json()["agents"]
    assert (codex["rules"], [each["path"] for each in codex["unknown"]]) == ([], ["AGENTS.md"])
