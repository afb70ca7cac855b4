"""What the chat tool, the API and a composed task hand over, and the guardrails in the panel."""

import json
import shlex
from pathlib import Path

import pytest

from rulescope.agents.levelcode.model import PREAMBLE
from rulescope.core.model import UsageError
from rulescope.guardrails import load, repos
from rulescope.guardrails.settings import change_settings, config_path
from rulescope.lsp import handover, plugin
from rulescope.lsp.editor import Editor
from rulescope.lsp.panel import panel
from rulescope.workspace.roots import Root
from tests.lsp.language_client import Client
from tests.support import CAN_LINK, WINDOWS, git, needs_links, write

PROMPT = "guardrails/system-prompt.md"


@pytest.fixture
def editor(repo, home, tmp_path):
    write(tmp_path, {"private/AGENTS.md": "HIDDEN", "AGENTS.md": "HIDDEN"})
    write(repo, {"AGENTS.md": "Top", "api/AGENTS.md": "Api", "my dir/CLAUDE.md": "Spaced"})
    links = {"out": "../private", "linked/AGENTS.md": "../../private/AGENTS.md", "in/AGENTS.md": "../n.md"}
    write(repo, links=links if CAN_LINK else {})
    write(repo, {"n.md": "Inside"})
    editor = Editor(str(home), {})
    editor.set_folders([Root(str(repo))], {})
    return editor


def labels(rules):
    return [file["label"] for file in rules["files"]]


@pytest.mark.parametrize(
    ("name", "brought", "notice"),
    [
        ("api/new.py", ["api/AGENTS.md"], ""),
        ("api", ["api/AGENTS.md"], ""),
        ("{repo}/api/db.py", ["api/AGENTS.md"], ""),
        ("{uri}/my%20dir/x", ["my dir/CLAUDE.md"], ""),
        pytest.param("in/x", ["in/AGENTS.md"], "", marks=needs_links),
        ("", [], ""),
        ("x" * 5000, [], ""),
        ("../private/x", [], "1 path outside"),
        ("api/../../private/x", [], "1 path outside"),
        ("{repo}/../private/x", [], "1 path outside"),
        pytest.param("out/x", [], "1 path outside", marks=needs_links),
        ("api/\0", [], "1 path outside"),
        # Half a surrogate pair is a name like any other on Windows.
        ("api/\ud800", ["api/AGENTS.md"], "") if WINDOWS else ("api/\ud800", [], "1 path outside"),
        ("file://[", [], "1 path outside"),
        ("other://host/api/x", [], "1 path outside"),
        pytest.param("linked/x", [], "linked/AGENTS.md is left out", marks=needs_links),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_rules_come_from_the_workspace_alone(name, brought, notice, editor, repo, tmp_path):
    rules = handover.project_rules(editor, [name.format(repo=repo, uri=repo.as_uri())] * 2)
    assert labels(rules) == ["AGENTS.md", *brought]
    assert rules["text"].startswith(PREAMBLE.lstrip() + "### AGENTS.md\nTop")
    assert notice in rules["answer"] and len(rules["notices"]) == bool(notice)
    assert all(path.startswith(str(repo)) for path in editor.disk.files_read)


def test_a_top_file_that_links_outside_is_refused_even_after_the_panel_has_read_it(editor, repo):
    (repo / "AGENTS.md").unlink()
    write(repo, links={"AGENTS.md": "../private/AGENTS.md"})
    assert panel(editor)["report"]["chip"]
    assert "HIDDEN" not in json.dumps([handover.project_rules(editor, ["api"]), handover.task(editor, "Go")])


def test_each_folder_has_its_own_switch_and_label(editor, repo, tmp_path):
    write(tmp_path, {"web/AGENTS.md": "Web", "web/src/AGENTS.md": "Source", "web/src/a.ts": ""})
    off = Root(str(repo), settings={"rulescope.projectRules.enabled": False})
    editor.set_folders([off, Root(str(tmp_path / "web"))], {})
    for name in ("web/src/new.ts", "src/a.ts"):
        assert labels(handover.project_rules(editor, [name, "repo/api/x"])) == ["web/AGENTS.md", "web/src/AGENTS.md"]
    editor.set_folders([off], {})
    rules = handover.project_rules(editor, ["api/x"])
    assert (rules["text"], rules["chip"]) == ("", None)
    assert "rulescope.projectRules.enabled is off" in rules["answer"]


def test_an_untrusted_workspace_hands_over_nothing(editor):
    editor.trusted = False
    assert handover.project_rules(editor, ["api"])["answer"] == "No project rules are handed over in Restricted Mode."
    handover.post_chip(editor, {"source": "x", "chip": "y", "text": "z"})
    assert not editor.moves and not editor.disk.files_read
    assert handover.task(editor, "Go")["text"] == load().prompt("Go")


def test_each_call_has_a_chip_that_leaves_the_simulated_run_as_it_was(editor):
    before, rules = panel(editor)["ring"], handover.project_rules(editor, ["api"])
    for _ in range(2):
        handover.post_chip(editor, {"source": "#projectRules", **rules})
    after = panel(editor)
    posted = ("📋 project rules · AGENTS.md, api/AGENTS.md", "Handed to #projectRules")
    assert [(step["title"], step["note"]) for step in after["timeline"]["steps"][1:]] == [posted] * 2
    assert after["ring"] == before


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("Be safe.\n", "Be safe.\n\n{rules}\n\nUSER OBJECTIVE\n{objective}"),
        ("Be safe.\n\n## Objective:\n\n", "Be safe.\n\n{rules}\n\n## Objective:\n\n{objective}"),
        ("Meet the objective", "Meet the objective\n\n{rules}\n\nUSER OBJECTIVE\n{objective}"),
        (None, "{rules}\n\nUSER OBJECTIVE\n{objective}"),
    ],
)
def test_a_task_is_guardrails_then_rules_then_the_objective(template, expected, editor, repo, tmp_path):
    change_settings(enabled=bool(template), repo=str(write(tmp_path / "team", {PROMPT: template or ""})))
    editor.activate(str(repo / "api/db.py"))
    rules, objective = f"{PREAMBLE.lstrip()}### AGENTS.md\nTop\n\n### api/AGENTS.md\nApi", " {packages_context} \\1"
    assert handover.task(editor, objective) == {
        "text": expected.format(rules=rules, objective=objective),
        "warnings": [],
    }
    with pytest.raises(UsageError):
        handover.task(editor, " ")


def test_guardrails_are_changed_over_the_protocol_and_follow_their_files(repo, home, tmp_path):
    team = write(tmp_path / "team", {PROMPT: "Use {packages_context}", "packages/go/approved.txt": "a\nb\n"})
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(team, *command)
    clone = repos.add("team", str(team)).folder
    client = Client(repo)

    def shown(wanted):
        return client.next("rulescope/panel", lambda got: wanted(got["panel"]["guardrails"]))["panel"]["guardrails"]

    def touched(path):
        client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": Path(path).as_uri(), "type": 2}]})

    assert [row["value"] for row in client.request("rulescope/guardrailsRepositories", {})] == ["", "team"]
    assert "no such folder" in client.request("rulescope/changeGuardrails", {"repository": client.uri("nowhere")})
    config = Path(config_path())
    assert not config.exists()
    change = {"id": "change", "method": "rulescope/changeGuardrails", "params": {"repository": "team"}}
    client.send(change)
    assert {"title": "Approved for go", "text": "a, b"} in shown(lambda rails: rails["source"] == "team")["facts"]

    write(tmp_path, {f"{clone}/{PROMPT}": ""})
    touched(f"{clone}/{PROMPT}")
    assert "It is empty" in shown(lambda rails: rails["source"] == "built-in")["warnings"][0]

    config.write_text("guardrails_enabled = false")
    touched(config)
    assert shown(lambda rails: rails["source"] == "off")["actions"][0]["command"] == "rulescope.enableGuardrails"
    client.close()
    assert not list(repo.iterdir())


def test_the_plugins_steps_keep_odd_paths_as_text():
    folder = "/a b/it's ``` $(x) {y}"
    lines = plugin.steps(folder, f"{folder}/bin/rulescope").splitlines()
    at = next(number for number, line in enumerate(lines) if "marketplace add" in line)
    assert (lines[at - 1], shlex.split(lines[at])[-1]) == ("````sh", folder)
    start = lines.index("````json") + 1
    settings = json.loads("".join(lines[start : lines.index("````", start)]))
    assert settings == {"env": {"RULESCOPE_COMMAND": f"{folder}/bin/rulescope"}}


def test_a_task_warns_of_a_rule_that_is_cut(editor, repo):
    write(repo, {"AGENTS.md": "a" * 15_999 + "\nlost"})
    assert handover.task(editor, "Go")["warnings"] == ["AGENTS.md is cut at line 2, which leaves out 4 bytes."]
