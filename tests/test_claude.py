"""The reasons that Claude Code's and Codex's models give. What they send is checked against recordings."""

import json

import pytest

from tests.support import ROOT, start, verdicts
from tests.transcript_support import slug

MEMORY = f"~/.claude/projects/{slug(ROOT)}/memory/MEMORY.md"
SCOPED = "---\npaths: '*.py'\n---\nx"


def settings(**values):
    return {".claude/settings.json": json.dumps(values)}


@pytest.mark.parametrize(
    ("agent", "files", "links", "label", "verdict", "note"),
    [
        ("claude", {"CLAUDE.md": "@a.mdc", "a.mdc": "x"}, {}, "a.mdc", ("skipped", "not-followed"), "not-followed"),
        ("claude", {"CLAUDE.md": "Read @a.txt.", "a.txt": "x"}, {}, "a.txt", None, "broken-import"),
        (
            "claude",
            {"a.mdc": "x"},
            {".claude/rules/a.md": "../../a.mdc"},
            ".claude/rules/a.md",
            ("skipped", "not-followed"),
            None,
        ),
        (
            "claude",
            {"CLAUDE.md": "x", **settings(permissions={"deny": ["Read(*.md)"]})},
            {},
            "CLAUDE.md",
            ("skipped", "setting"),
            None,
        ),
        (
            "claude",
            {"CLAUDE.md": "x", **settings(claudeMdExcludes=["**", 5])},
            {},
            "CLAUDE.md",
            ("launch", "start"),
            "settings",
        ),
        (
            "claude",
            {"AGENTS.md": "x", **settings(enabledPlugins={"agents-md@builtin": False})},
            {},
            "AGENTS.md",
            ("skipped", "setting"),
            None,
        ),
        ("claude", {"~/.claude/rules/a.md": SCOPED}, {}, "~/.claude/rules/a.md", ("waiting", "awaits-paths"), None),
        ("claude", {MEMORY: "x", **settings(autoMemoryEnabled=False)}, {}, MEMORY, ("skipped", "setting"), None),
        (
            "codex",
            {"AGENTS.md": "x"},
            {"AGENTS.override.md": "AGENTS.override.md"},
            "AGENTS.md",
            ("skipped", "blocked"),
            None,
        ),
        (
            "codex",
            {"AGENTS.md": "x", "~/.codex/config.toml": "project_doc_max_bytes = -1"},
            {},
            "AGENTS.md",
            ("launch", "start"),
            "settings",
        ),
    ],
)
def test_each_verdict_has_its_reason(agent, files, links, label, verdict, note):
    run = start(agent, files, links)
    assert verdicts(run).get(label) == verdict
    assert [found.code for found in run.report().notes] == ([note] if note else [])


def test_a_cut_in_the_memory_is_at_the_files_own_line():
    (rule,) = start("claude", {MEMORY: "---\na: b\n---\n" + "kept\n" * 200 + "lost\nlost\n"}).launch.rules
    assert (rule.cut.line, rule.cut.lost_bytes) == (204, len("lost\nlost"))


def test_after_a_compaction_only_what_comes_again_later_is_in_doubt():
    run = start("claude", {"CLAUDE.md": "x", "a/CLAUDE.md": "y"})
    run.read("a/a.py")
    assert [rule.reason.certain for rule in (*run.compact().rules, *run.read("a/b.py").rules)] == [True, False]


def test_a_rule_that_the_model_opens_has_a_row_and_is_not_attached():
    delivery = start("claude", {"a/CLAUDE.md": "x"}).read("a/CLAUDE.md")
    assert (delivery.text, [rule.reason.code for rule in delivery.rules]) == ("", ["opened"])
