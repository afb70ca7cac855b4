"""How Coddy cuts a document, and what it leaves unread or unsaid."""

from pathlib import Path

import pytest

from rulescope import Cut, Run, agents
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, absolute, memory, start

CONFIG = "~/.coddy/config.yaml"
CAP = 262_144
TREE = {"AGENTS.md": "<root>", "a/AGENTS.md": "<a>", "a/b/AGENTS.md": "<b>", "c/AGENTS.md": "<c>", "a/b/f.go": ""}


def listing(*entries):
    return {CONFIG: "instructions:\n  files:\n" + "".join(f'    - "{entry}"\n' for entry in entries)}


@pytest.mark.parametrize("name", ["AGENTS.md", "~/.coddy/DESIGN.md", "a/AGENTS.md", "extra.md"])
def test_a_document_is_trimmed_then_cut_in_bytes(name):
    kept = "ab\n" * (CAP // 3)
    run = start("coddy", {**listing("extra.md"), name: f"\n\n{kept}éz\n"})
    (row,) = run.launch.rules or run.read("a/x").rules
    assert row.sent == (f"{kept}\ufffd\n\n...(truncated)",)
    assert (row.cut, row.reason.code) == (Cut(CAP // 3 + 3, 2), "truncated")


def test_a_document_at_the_cap_and_a_larger_rule_are_whole():
    run = start("coddy", {"AGENTS.md": "a" * CAP + "\n", ".coddy/rules/r.md": "---\n\n---\n<r>\n" + "b" * CAP})
    assert [(row.cut, len(row.sent[0])) for row in run.launch.rules] == [(None, CAP), (None, CAP + 4)]


def test_no_folder_is_opened_before_a_tool_enters_it():
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=memory(TREE))
    Run(agents.agent("coddy"), lambda: snapshot).read("a/x")
    assert not [folder for folder in snapshot.listed if Path(folder).name != "rules"]
    assert not {absolute("a/b"), absolute("c")} & snapshot.consulted


def test_an_untrusted_workspace_cannot_name_files_outside_it():
    config = "instructions: {files: [~/private.md]}\nprompts: {dir: ~/p}"
    reader = memory({"config.yaml": config, "~/private.md": "<x>", "~/p/agent.md": "<y>"})
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=reader, trusted=False)
    run = Run(agents.agent("coddy"), snapshot.fresh)
    assert run.launch.text == ""
    assert [row.reason.code for row in run.report().rules] == ["untrusted"]


def test_a_report_does_not_repeat_a_variable():
    report = start("coddy", listing("/${TOKEN}.md"), env={"TOKEN": "hush"}).report()
    assert [note.certain for note in report.notes] == [False]
    assert "hush" not in str(report.to_json())
