"""The panel with several workspace folders, and the mentions that name files in them."""

import shutil

import pytest

from rulescope.agents import agent
from rulescope.lsp.editor import Editor
from rulescope.lsp.mentions import completions
from rulescope.lsp.panel import panel
from rulescope.lsp.simulation import Move
from rulescope.workspace.roots import Root
from tests.support import write


@pytest.fixture
def opened(repo, home):
    def open_folders(folders, files):
        write(repo, files)
        editor = Editor(str(home), {})
        editor.set_folders([Root(str(repo / folder)) for folder in folders], {})
        return editor

    return open_folders


def states(editor):
    return {row["label"]: group["id"] for group in panel(editor)["tree"]["groups"] for row in group["children"]}


def test_a_rule_between_two_nested_folders_arrives(opened, repo):
    files = {f"{folder}/AGENTS.md": folder for folder in ("shop", "shop/packages", "shop/packages/api")}
    editor = opened(["shop", "shop/packages/api"], files)
    editor.activate(str(repo / "shop/packages/api/db.py"))
    assert states(editor) == {"shop/AGENTS.md": "launch", "api/AGENTS.md": "launch", "shop/packages/AGENTS.md": "touch"}


@pytest.mark.parametrize(
    ("folders", "labels"),
    [
        (["client", "old/client/app", "server/app"], ["client", "old/client/app", "server/app"]),
        (["old/client/app", "server/app", "client"], ["old/client/app", "server/app", "client"]),
        (["client", "client/app", "server/app"], ["client", "client/app", "server/app"]),
        (["a/web", "b/web", "c/a/web/x", "d/web/x"], ["a/web", "b/web", "c/a/web/x", "d/web/x"]),
    ],
)
def test_no_label_reads_as_a_path_in_another_folder(folders, labels, opened):
    editor = opened(folders, {f"{folder}/AGENTS.md": "x" for folder in folders})
    assert list(states(editor)) == [f"{label}/AGENTS.md" for label in labels]


SHOP = {
    **dict.fromkeys(["api/.git/HEAD", "web/.git/HEAD", "api/src/db.py", "api/src/my notes.txt", "web/src/cart.ts"], ""),
    **{f"{folder}/{name}.md": name for folder in ("api/src", "web/src") for name in ("AGENTS", "CLAUDE", "GEMINI")},
    "api/.cursor/rules/runbook.mdc": "---\nalwaysApply: false\n---\nDrain the queue.\n",
}


@pytest.fixture
def shop(opened):
    return opened(["api", "web"], SHOP)


def steps(editor):
    """Each step after the launch: its title, the rules that it brings, and its note."""
    drawn = panel(editor)["timeline"]["steps"][1:]
    return [(step["title"], [rule["label"] for rule in step["rules"]], step["note"]) for step in drawn]


@pytest.mark.parametrize(
    ("name", "message", "brought", "note"),
    [
        ("default", "Fix @api/src/db.py", ["api/src/AGENTS.md"], None),
        ("default", "Fix @src/db.py, then @web/src/cart.ts.", ["api/src/AGENTS.md", "web/src/AGENTS.md"], None),
        ("default", 'See @"api/src/my notes.txt"', ["api/src/AGENTS.md"], None),
        ("claude", "Fix @api/src/db.py#L3", ["api/src/CLAUDE.md"], None),
        ("gemini", "Fix @api/src/db.py", ["api/src/GEMINI.md"], None),
        ("claude", "Fix @web/src/cart.ts", [], "web/src/cart.ts is outside api, the start folder."),
        ("default", "Is @api/src/gone.py used? Ask me@example.com", [], "Not found: api/src/gone.py"),
        ("cursor", "Follow @runbook", ["api/.cursor/rules/runbook.mdc"], None),
        ("default", "Follow @runbook", [], "The rule runbook is not attached."),
    ],
)
def test_a_message_names_files_as_the_panel_does(name, message, brought, note, shop):
    shop.agent = agent(name)
    shop.play(Move("say", message))
    assert steps(shop) == [(message, brought, note)]


@pytest.mark.parametrize("name", ["default", "claude"])
def test_a_past_step_stays_as_it_was_when_the_active_file_moves(name, shop, repo):
    shop.agent = agent(name)
    shop.activate(str(repo / "web/src/cart.ts"))
    shop.play(Move("say", "@src/db.py"))
    before = steps(shop)
    assert (len(before[0][1]), before[1]) == (1, ("@src/db.py", [], "Not found: src/db.py"))
    shop.activate(str(repo / "api/AGENTS.md"))
    shop.play(Move("say", "@src/db.py"))
    shop.play(Move("compact"))
    after = steps(shop)
    assert (after[:2], len(after[3][1])) == (before, 1)
    shop.activate(str(repo / "web/src/cart.ts"))
    assert steps(shop)[:-1] == after
    elsewhere = [bool(step["elsewhere"]) for step in panel(shop)["timeline"]["steps"]]
    assert elsewhere == [False] * 3 + [name == "claude"] * 3 + [False]


@pytest.mark.parametrize(
    ("name", "before", "texts"),
    [
        ("default", "Fix @DB", ["Fix @api/src/db.py "]),
        ("default", "@web/src/c", ["@web/src/CLAUDE.md ", "@web/src/cart.ts "]),
        ("default", 'See @"my n', ['See @"api/src/my notes.txt" ']),
        ("cursor", "@runb", ["@runbook ", "@api/.cursor/rules/runbook.mdc "]),
        ("default", "me@db", []),
        ("default", "@db.py is", []),
    ],
)
def test_a_mention_is_completed(name, before, texts, shop):
    assert [offer["text"] for offer in completions(shop.snapshot, agent(name), before)] == texts


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_another_folder_is_offered_to_an_agent_that_has_add_dir(name, shop, repo):
    def note():
        [last] = panel(shop)["notes"]
        return last["text"], [each["title"] for each in last["actions"]]

    shop.agent = agent(name)
    before = note()
    shop.set_folders([Root(str(repo / "api")), Root(str(repo / "web"), settings={"rulescope.addDir": True})], {})
    if name == "codex":
        assert before == note() == ("Codex works in one folder: api.", ["Change"])
    else:
        assert before == ("Claude Code works in one folder: api.", ["Change", "Add a folder"])
        assert note() == ("Claude Code starts in api. It is given web with --add-dir.", ["Change", "Added folders"])


def test_a_start_folder_that_has_gone_is_named(shop, repo):
    shop.agent, shop.start_folder = agent("codex"), str(repo / "web/src")
    shutil.rmtree(repo / "web/src")
    for folder in ("api", "web"):
        (repo / folder / "AGENTS.md").write_text("A line that Codex will cut.\n" * 2000)
    assert any("cut off" in note["text"] for note in panel(shop)["notes"])
    assert panel(shop)["notes"][0]["text"] == "The start folder web/src is no longer in the workspace."


@pytest.mark.parametrize(
    ("folder", "shown"),
    [
        ("api/src", "api/src"),
        ("acme-platform-checkout-main/services/payments", "…/services/payments"),
        ("acme-platform-checkout-main/web", "acme…-main/web"),
        ("packages/storefront/.claude/rules", "…/storefront/.claude/rules"),
    ],
)
def test_a_row_starts_with_its_name_and_cost(folder, shown, opened, repo):
    editor = opened(["."], {f"{folder}/CLAUDE.md": "Be brief."})
    editor.activate(str(repo / folder / "a"))
    [row] = panel(editor)["tree"]["groups"][0]["children"]
    assert (row["name"], row["detail"], row["label"]) == ("CLAUDE.md", f"3 tokens · {shown}", f"{folder}/CLAUDE.md")
