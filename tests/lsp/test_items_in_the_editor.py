"""Skills, commands, subagents and MCP servers in the panel, the CodeLens and the hover."""

import json
import re

import pytest

from rulescope.agents import IDS, agent
from rulescope.agents.items import ItemStep
from rulescope.lsp.editor import Editor
from rulescope.lsp.panel import panel
from rulescope.workspace.roots import Root
from tests.support import write

SKILL, NESTED = ".claude/skills/release/SKILL.md", "api/.claude/skills/migrate/SKILL.md"
SETTINGS, SUBAGENT = ".claude/settings.json", ".claude/agents/critic.md"


def item(name, description="Does it."):
    return f"---\nname: {name}\ndescription: {description}\n---\nThe steps.\n"


FILES = {
    ".git/HEAD": "",
    "CLAUDE.md": "Be kind. @docs/style.md",
    "docs/style.md": "Be brief.",
    "api/db.py": "",
    SKILL: item("release"),
    NESTED: item("migrate"),
    SUBAGENT: item("critic"),
    ".claude/skills/flat.md": item("flat"),
    ".claude/commands/ship.md": "Ship it.",
    ".mcp.json": json.dumps({"mcpServers": {"db": {"command": "db", "env": {"KEY": "hunter2"}}}}),
    SETTINGS: '{"enableAllProjectMcpServers": true}',
}


@pytest.fixture
def opened(repo, home):
    def open_editor(documents=()):
        editor = Editor(str(home), {})
        editor.set_folders([Root(str(repo))], {})
        editor.agent = agent("claude")
        editor.documents = dict(documents)
        editor.update_buffers()
        return editor

    write(repo, FILES)
    return open_editor


def type_in(editor, path, text):
    editor.documents[str(path)] = text
    editor.update_buffers()
    return panel(editor)


def nodes(drawn):
    """Each node of the tree by its label."""
    found, pending = {}, list(drawn["tree"]["groups"])
    while pending:
        node = pending.pop()
        found[node["label"]] = node
        pending += node.get("children", ())
    return found


def test_the_ring_the_tree_and_the_status_bar_agree(opened, repo, cli):
    drawn = panel(opened())
    assert drawn["report"] == cli("show", "--json", "--agent", "claude").json()
    slices, tree = {each["title"]: each for each in drawn["ring"]["categories"]}, nodes(drawn)
    assert len({each["colour"] for each in slices.values()}) == len(slices)
    for kind in ("Skills", "Commands", "Subagents"):
        assert tree[kind]["description"] == f"{slices[kind]['tokens']} tokens"
        assert f"{kind}: {slices[kind]['tokens']} tokens." in drawn["status"]["tooltip"]
    assert (slices["MCP servers"]["tokens"], tree["db"]["description"]) == ("not known", "cost not known")
    shares = {each["key"]: each["tokens"] for each in drawn["report"]["context"]["categories"]}
    total = sum(shares[key] for key in ("rules", "skills", "commands", "subagents"))
    assert drawn["status"]["text"] == f"≈{total / 1000:.1f}k+ tokens".replace(".0k", "k")
    assert "hunter2" not in json.dumps(drawn)


def test_the_tree_puts_a_slip_first_and_folds_what_is_built_in(opened, repo):
    skills = nodes(panel(opened()))["Skills"]["children"]
    assert [(row["label"], row.get("icon")) for row in skills] == [
        ("flat", "warning"),
        ("release", "pass"),
        ("migrate", "watch"),
        ("Built in", None),
    ]
    assert (skills[1]["opens"]["uri"], skills[-1]["expanded"]) == ((repo / SKILL).as_uri(), False)


def test_unsaved_edits_to_an_item_and_to_its_settings_count(opened, repo):
    editor = opened()
    panel(editor)
    drawn = type_in(editor, repo / SKILL, item("release", "word " * 400))
    assert nodes(drawn)["release"]["description"].startswith("description cut · ≈")
    assert drawn["notes"][0]["text"] == "The skill release loses part of its description."
    drawn = type_in(editor, repo / SETTINGS, '{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "10"}}')
    assert nodes(drawn)["release"]["description"].startswith("description lost · ≈")
    assert nodes(drawn)["Skills"]["description"].startswith("1 description lost · ≈")


def test_a_nested_skill_arrives_with_a_read(opened, repo):
    editor = opened()
    editor.activate(str(repo / "api/db.py"))
    drawn = panel(editor)
    launch, read = drawn["timeline"]["steps"]
    assert (launch["items"], [each["label"] for each in read["items"]]) == ([], ["skill migrate"])
    assert "1 MCP server" in launch["counted"]
    assert read["textVersion"]
    assert nodes(drawn)["migrate"]["description"].endswith("tokens · with this file")


@pytest.mark.parametrize("subagent", [None, "critic"])
@pytest.mark.parametrize("name", ["CLAUDE.md", "docs/style.md"])
def test_a_keystroke_in_a_rule_works_out_no_item_again(name, subagent, opened, repo, monkeypatch):
    editor, fresh = opened(), opened({str(repo / name): "Be very kind."})
    for each in (editor, fresh):
        each.subagent = subagent
        each.activate(str(repo / name))
    before, wanted = panel(editor), panel(fresh)
    monkeypatch.delattr(ItemStep, "listing")
    assert type_in(editor, repo / name, "Be very kind.") == wanted != before


def test_a_rule_that_is_also_a_skill_is_read_again_as_both(opened, repo):
    write(repo, {"AGENTS.md": item("linked")}, {".claude/skills/linked/SKILL.md": "../../../AGENTS.md"})
    editor = opened()
    panel(editor)
    drawn = type_in(editor, repo / "AGENTS.md", item("linked", "word " * 400))
    assert nodes(drawn)["linked"]["description"].startswith("description cut")


def test_a_subagent_that_has_gone_gives_way_to_the_main_conversation(opened, repo):
    editor = opened()
    editor.subagent = "critic"
    assert panel(editor)["subagent"]["label"] == "critic"
    drawn = type_in(editor, repo / SUBAGENT, item("judge"))
    assert (drawn["subagent"]["label"], drawn["report"]["subagent"]) == ("Main conversation", None)
    assert drawn["notes"][0]["text"] == "Claude Code has no subagent critic here, so this is its main conversation."


def test_a_subagent_is_chosen_until_another_agent_is(editor):
    client = editor(FILES)
    client.notify("rulescope/selectAgent", {"agent": "claude"})
    offered = {each["value"]: each["description"] for each in client.request("rulescope/subagents", {})}
    assert offered["critic"] == offered[None].replace("Claude Code", SUBAGENT)
    assert offered["Explore"] == "no rules at launch · built in"
    client.notify("rulescope/selectSubagent", {"subagent": "Explore"})
    assert client.request("rulescope/panel", {})["report"]["tokens"]["launch"] == 0
    client.notify("rulescope/selectAgent", {"agent": "claude"})
    client.activate("api/db.py")
    assert client.request("rulescope/panel", {})["report"]["subagent"] is None
    assert "- migrate: Does it." in client.request("rulescope/stepText", {"index": 1})


def test_the_lens_and_the_hover_say_who_lists_an_item(editor):
    client = editor({**FILES, ".claude/skills/release/notes.md": "More."})

    def titles(name):
        return [lens["command"]["title"] for lens in client.ask("codeLens", name)]

    def hover(line):
        return client.ask("hover", SKILL, position={"line": line, "character": 3})

    assert titles(SUBAGENT)[0].startswith("Listed in every run: Claude Code")
    assert titles(NESTED)[0].startswith("Listed with some files: Claude Code")
    assert titles(".claude/skills/release/notes.md") == titles(".mcp.json") == []
    claude = hover(2)["contents"]["value"].replace("\\", "").split("\n\n")[0]
    assert claude == "**Claude Code**: In every run, ≈6 tokens."
    assert hover(4) is None
    listed = client.request("rulescope/audience", {"uri": client.uri(SKILL)})["agents"]
    assert listed[0]["description"] == "Listed in every run · ≈6 tokens"


def test_the_lens_on_a_skill_keeps_its_cost_with_every_agent_in_use(editor):
    client = editor({**FILES, "rulescope.toml": f"agents = {json.dumps(IDS)}"})
    line = " | ".join(lens["command"]["title"] for lens in client.ask("codeLens", SKILL))
    assert re.fullmatch(r"Listed in every run: \d agents · ≈.* tokens.* \| By name only: 1 agent \| Never: .*", line)
    assert len(line) <= 100


def test_a_finding_on_a_skill_is_a_problem_with_a_quick_fix(editor, repo):
    client, flat = editor(FILES), ".claude/skills/flat.md"
    assert [problem["severity"] for problem in client.open(flat)] == [1]
    title, command = next(iter(client.actions(flat).items()))
    assert "flat/SKILL.md" in title
    client.run(command)
    assert (repo / ".claude/skills/flat/SKILL.md").read_text() == FILES[flat]
    assert not (repo / flat).exists()
