"""What the editor's state keeps, and lets go of, as a file is typed in."""

import random

import pytest

from rulescope import agents
from rulescope.agents.claude.syntax import read_memory
from rulescope.analysis.run import Run
from rulescope.lsp.editor import Editor
from rulescope.lsp.panel import panel
from rulescope.workspace.roots import Root
from tests.support import write


def typing_in(repo, home):
    write(repo, {"AGENTS.md": "A", "CLAUDE.md": "C"})
    editor = Editor(str(home), {})
    editor.set_folders([Root(str(repo))], {})

    def type_in(name, text):
        editor.documents[str(repo / name)] = text
        editor.update_buffers()
        return editor.files

    return editor.files, type_in


def test_a_keystroke_rereads_only_its_file_and_a_new_file_is_seen(repo, home):
    before, type_in = typing_in(repo, home)
    other, _ = before.read(str(repo / "CLAUDE.md")), before.read(str(repo / "AGENTS.md"))
    after = type_in("AGENTS.md", "Edited")
    assert (after.read(str(repo / "AGENTS.md")).text, before.read(str(repo / "AGENTS.md")).text) == ("Edited", "A")
    assert after.read(other.path) is other
    assert "GEMINI.md" not in after.names(str(repo))
    assert "GEMINI.md" in type_in("GEMINI.md", "Not saved yet").names(str(repo))


def test_old_versions_are_let_go_after_much_typing(repo, home):
    _, type_in = typing_in(repo, home)
    parsed = read_memory("A")
    type_in("AGENTS.md", "A little")
    assert read_memory("A") is parsed
    type_in("AGENTS.md", "much " * 250_000)
    assert read_memory("A") is not parsed


RULES = ("AGENTS.md", "CLAUDE.md", "src/AGENTS.md", "src/CLAUDE.md", "src/GEMINI.md", ".claude/rules/a.md")
RULES += (".cursor/rules/a.mdc", ".github/instructions/a.instructions.md")
SCOPES = ("src/**", "**/*.py")
TEXTS = ("", "A.", "B. @AGENTS.md", "\0", *(f'---\npaths: "{p}"\nglobs: {p}\napplyTo: "{p}"\n---\nC.' for p in SCOPES))
TEXTS += ("---\nalwaysApply: true\n---\nD.", "---\npaths: src/**\n---\n@../../src/AGENTS.md")


@pytest.mark.parametrize("agent", agents.IDS)
def test_what_outlives_a_keystroke_is_what_a_new_editor_would_show(agent, repo, home):
    def opened():
        editor = Editor(str(home), {})
        editor.set_folders([Root(str(repo))], {})
        editor.agent = agents.agent(agent)
        return editor

    write(repo, dict.fromkeys((*RULES, "src/a.ts", "b.py"), "Saved."))
    typed, chance = opened(), random.Random(agent)
    for _ in range(25):
        typed.documents[str(repo / chance.choice(RULES))] = chance.choice(TEXTS)
        typed.activate(str(repo / chance.choice(("src/a.ts", "b.py"))))
        typed.start_folder = str(repo / chance.choice(("src", ".")))
        new = opened()
        vars(new).update({key: vars(typed)[key] for key in ("documents", "active_file", "moves", "start_folder")})
        for editor in (typed, new):
            editor.update_buffers()
        assert panel(typed) == panel(new)


def test_an_edited_rule_is_read_again_while_the_others_are_kept(repo, home):
    scoped = "---\npaths: src/**\n---\n"
    write(repo, {".claude/rules/a.md": scoped + "A.", ".claude/rules/b.md": scoped + "B.", "src/a.ts": ""})
    files, type_in = typing_in(repo, home)

    def sent(snapshot):
        run = Run(agents.agent("claude"), lambda: snapshot)
        return sorted(text for rule in run.read("src/a.ts").rules for text in rule.sent)

    assert sent(files) == ["A.", "B."]
    assert sent(type_in(".claude/rules/a.md", scoped + "Edited.")) == ["B.", "Edited."]
    assert sent(type_in(".claude/rules/a.md", "Always.")) == ["B."]
    assert sent(files) == ["A.", "B."]


SKILL = "---\nname: {}\ndescription: Does it.\n{}---\nSteps."
SKILLS = {
    f"{owner}{place}/skills/{name}/SKILL.md": SKILL.format(name, header)
    for place in (".claude", ".cursor", ".qwen")
    for owner, name, header in (("", "top", ""), ("", "scoped", 'paths: "**/*.py"\n'), ("api/", "nested", ""))
} | {"web/.agents/skills/shared/SKILL.md": SKILL.format("shared", "")}


@pytest.mark.parametrize("agent", ["claude", "cursor", "qwen", "codex"])
def test_the_items_of_each_active_file_are_those_of_a_run_that_reads_it_alone(agent, repo, home):
    names = ("docs/a.txt", "docs/b.py", "docs/c.txt", "api/d.txt", "docs/e.py", "web/f.txt", "api/g.py", "docs/a.txt")
    write(repo, {".git/HEAD": "", **SKILLS, **dict.fromkeys(names, "")})
    editor = Editor(str(home), {})
    editor.set_folders([Root(str(repo))], {})
    editor.agent = agents.agent(agent)
    for name in names:
        editor.activate(str(repo / name))
        (run := Run(editor.agent, editor.files.fresh)).read(name)
        shown, whole = panel(editor), run.report(whole_workspace=True)
        assert shown["report"]["items"] == run.report().to_json()["items"]
        [skills] = [group for group in shown["tree"]["groups"] if group["id"] == "skills"]
        rows = [row for each in skills["children"] for row in each.get("children", [each])]
        expected = [[item.label, item.reason.text] for item in whole.items if item.path]
        assert sorted(row["tooltip"][:2] for row in rows if row["opens"]) == sorted(expected)


def test_a_file_that_brings_no_item_launches_none_and_redraws_no_step(repo, home, monkeypatch):
    write(repo, {".git/HEAD": "", "CLAUDE.md": "Be kind.", **SKILLS})
    editor = Editor(str(home), {})
    editor.set_folders([Root(str(repo))], {})
    editor.agent = agents.agent("claude")
    editor.activate(str(repo / "docs/a.txt"))
    before = panel(editor)
    monkeypatch.delattr(agents.Target, "new_item_model")
    editor.activate(str(repo / "lib/b.txt"))
    after = panel(editor)
    assert after["report"]["items"] is before["report"]["items"]
    assert list(map(id, after["timeline"]["steps"][:-1])) == list(map(id, before["timeline"]["steps"]))
