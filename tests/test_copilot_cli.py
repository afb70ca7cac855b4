"""What Copilot CLI's model says beyond the recordings: reasons, notes, limits and compaction."""

import pytest

from rulescope.agents import agent
from rulescope.analysis.run import Run
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, absolute, memory, start, verdicts

KIB = 1024


def test_each_unsent_file_has_its_reason():
    files = {
        "AGENTS.md": "Same",
        "CLAUDE.md": "Same",
        "GEMINI.md": "\n",
        "agents.md": "Other",
        "../AGENTS.md": "Above",
        ".claude/CLAUDE.md": "Text",
        ".claude/rules/ts.md": "---\npaths: '*.ts'\n---\nText",
        ".claude/rules/.draft.md": "Text",
        ".github/instructions/plain.md": "Text",
        ".github/instructions/a.instructions.md": "---\nexcludeAgent: coding-agent\n---\nText",
        "a/.claude/rules/between.md": "Text",
        "beside/AGENTS.md": "Text",
    }
    assert verdicts(start("copilot-cli", files | {"a/b/x.ts": ""}, cwd="a/b")) == {
        "AGENTS.md": ("launch", "start"),
        "CLAUDE.md": ("skipped", "duplicate"),
        "GEMINI.md": ("skipped", "empty"),
        "agents.md": ("skipped", "hidden"),
        "../AGENTS.md": ("skipped", "elsewhere"),
        ".claude/CLAUDE.md": ("skipped", "elsewhere"),
        ".claude/rules/ts.md": ("offered", "awaits-paths"),
        ".claude/rules/.draft.md": ("skipped", "misnamed"),
        ".github/instructions/plain.md": ("skipped", "misnamed"),
        ".github/instructions/a.instructions.md": ("skipped", "setting"),
        "a/.claude/rules/between.md": ("skipped", "elsewhere"),
        "beside/AGENTS.md": ("waiting", "awaits-folder"),
    }


@pytest.mark.parametrize(
    ("listed", "sent"),
    [
        (["Agents.md", "agents.md"], "Agents.md"),
        (["agents.md", "Agents.md"], "agents.md"),
        (["agents.md", "AGENTS.md"], "AGENTS.md"),
    ],
)
def test_of_several_spellings_the_exact_one_wins_and_else_the_first_listed(listed, sent):
    assert [rule.label for rule in start("copilot-cli", dict.fromkeys(listed, "Text")).launch.rules] == [sent]


@pytest.mark.parametrize(
    ("name", "text", "codes"),
    [
        ("AGENTS.md", "Install @types/node and @a.md.", []),
        ("AGENTS.md", "@docs/gone.md", ["broken-import"]),
        ("AGENTS.md", "@../up.md @~/mine.md", ["not-followed", "not-followed"]),
        ("GEMINI.md", "@a.md @gone.md", ["not-followed"]),
        (".claude/rules/r.md", "@../../a.md", ["not-followed"]),
    ],
)
def test_notes_on_imports(name, text, codes):
    run = start("copilot-cli", {name: text, "a.md": "A", "../up.md": "Up", "~/mine.md": "Mine"})
    assert [note.code for note in run.report().notes] == codes


@pytest.mark.parametrize(
    ("sizes", "sent"),
    [([512 * KIB], [0]), ([512 * KIB + 1], []), ([200 * KIB, 200 * KIB, 200 * KIB, 112 * KIB], [0, 1, 3])],
)
def test_one_files_imports_share_a_budget(sizes, sent):
    files = {f"{number}.md": "x".ljust(size) for number, size in enumerate(sizes)}
    run = start("copilot-cli", files | {"AGENTS.md": " ".join(f"@{name}" for name in files)})
    assert [rule.label for rule in run.launch.rules[1:]] == [f"{number}.md" for number in sent]


def test_what_a_compaction_drops_never_comes_back():
    run = start("copilot-cli", {"AGENTS.md": "Root", "a/AGENTS.md": "Inner"})
    assert "Inner" in run.read("a/x.ts").text
    run.compact()
    assert run.read("a/y.ts").text == ""
    assert verdicts(run) == {"AGENTS.md": ("launch", "start"), "a/AGENTS.md": ("skipped", "duplicate")}


def test_an_untrusted_folder_cannot_import_from_the_repository_round_it():
    reader = memory({"pkg/AGENTS.md": "@../secret.md", "secret.md": "Secret"})
    for trusted in (True, False):
        snapshot = open_workspace([absolute("pkg")], home=HOME, env={}, reader=reader, trusted=trusted)
        assert ("Secret" in Run(agent("copilot-cli"), snapshot.fresh).launch.text) == trusted
