"""Quick fixes through the protocol: what reaches the editor, what reaches the disk, and how it is taken back."""

import pytest

from rulescope.checks.repair import trial
from tests.lsp.test_language import MESSAGE, PAIR, PUBLISH, RULE, SCOPED, UNSCOPED, codes_of, titled
from tests.support import needs_modes, write
from tests.test_repairs import tree

ASK = "window/showMessageRequest"
NO_LAYOUT = {"rulescope.toml": 'ignore = ["layout"]\n'}
LONG = "Weigh every crate before it ships, and note the weight.\n"
MOVE = {"CLAUDE.md": "😀 hi\n"}, "CLAUDE.md", "Move", {"AGENTS.md": "😀 hi\n", "CLAUDE.md": "@AGENTS.md\n"}
FLIP = {"AGENTS.md": "See CLAUDE.md.\n", "CLAUDE.md": LONG}, "AGENTS.md", "Move"
FLIP = *FLIP, {"AGENTS.md": LONG, "CLAUDE.md": "@AGENTS.md\n"}
ON_DISK = {
    "a move": MOVE,
    "a flip": FLIP,
    "a new file": ({"AGENTS.md": "Be kind.\n"}, "AGENTS.md", "Create CLAUDE.md", {"CLAUDE.md": "@AGENTS.md\n"}),
    "new options": ({"AGENTS.md": "Be kind.\n"}, "AGENTS.md", "Ignore", {"rulescope.toml": 'ignore = ["no-claude"]\n'}),
    "a rename with a new header": (
        {".cursor/rules/c.md": "---\npaths: a.css\n---\nRem.\n", "a.css": "", **NO_LAYOUT},
        *(".cursor/rules/c.md", "Rename it to c.mdc"),
        {".cursor/rules/c.md": None, ".cursor/rules/c.mdc": "---\nglobs: a.css\n---\nRem.\n"},
    ),
}


def fix(client, name, title, line=0):
    client.open(name)
    client.run(titled(client.actions(name, line), title))


def press(client):
    """Presses the button of the last notification that has one."""
    client.request("rulescope/panel", {})
    *_, question = (message for message in client.seen if message.get("method") == ASK)
    client.send({"id": question["id"], "result": question["params"]["actions"][0]})
    return question["params"]["message"]


def after(files, changed):
    return {name: text.encode().decode("latin-1") for name, text in (files | changed).items() if text is not None}


@pytest.mark.parametrize(
    ("files", "title", "expected"),
    [
        ({RULE: UNSCOPED}, "Write `paths`", {RULE: SCOPED}),
        (
            {RULE: "\ufeff" + UNSCOPED.replace("\n", "\r\n")},
            "Write `paths`",
            {RULE: "\ufeff" + SCOPED.replace("\n", "\r\n")},
        ),
        (
            {RULE: UNSCOPED, "rulescope.toml": '# ours\nignore = ["hidden"]\n'},
            "Ignore scope-ignored",
            {"rulescope.toml": '# ours\nignore = ["hidden", "scope-ignored"]\n'},
        ),
    ],
)
def test_a_change_to_one_text_is_one_workspace_edit(editor, repo, files, title, expected):
    client = editor(PAIR | files)
    fix(client, RULE, title, line=1)
    assert (client.sent(MESSAGE), len(client.sent("workspace/applyEdit"))) == ([], 1)
    assert {name: (repo / name).read_bytes().decode() for name in expected} == expected


@pytest.mark.parametrize(("files", "name", "title", "changed"), ON_DISK.values(), ids=ON_DISK)
def test_any_other_lands_on_the_disk_whole_and_so_does_its_undo(editor, repo, files, name, title, changed):
    client = editor(files)
    fix(client, name, title)
    assert (tree(repo), client.sent("workspace/applyEdit")) == (after(files, changed), [])
    client.request("rulescope/undoRepair", {})
    assert (tree(repo), client.sent(MESSAGE)) == (after(files, {}), [])
    client.request("rulescope/undoRepair", {})
    assert "no repair" in client.sent(MESSAGE)[0]["message"]


@pytest.mark.parametrize(("files", "name", "title", "changed"), [MOVE, FLIP])
def test_the_other_files_follow_an_undo_and_a_redo_in_one(editor, repo, files, name, title, changed):
    def follows(text):
        return client.request("rulescope/followUndo", {"uri": client.uri(name), "text": text})

    client = editor(files)
    fix(client, name, title)
    assert (follows("Something else.\n"), tree(repo)) == (False, after(files, changed))
    assert (follows(files[name]), tree(repo)) == (True, after(files, {}))
    assert (follows(changed[name]), tree(repo)) == (True, after(files, changed))


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        (lambda client: write(client.folder, {"AGENTS.md": "😀 hi\nMore.\n"}), "has been changed since"),
        (lambda client: (client.folder / "AGENTS.md").unlink(), "has been deleted since"),
        (
            lambda client: (client.open("AGENTS.md"), client.type("AGENTS.md", "More.")),
            "has unsaved edits; save or revert it first",
        ),
    ],
)
def test_an_undo_never_drops_what_was_written_since(editor, repo, meanwhile, cause):
    client = editor(MOVE[0])
    fix(client, *MOVE[1:3])
    meanwhile(client)
    before = tree(repo)
    client.request("rulescope/undoRepair", {})
    refusal = f"Rulescope did not undo this: AGENTS.md {cause}."
    assert (tree(repo), client.sent(MESSAGE)[0]["message"]) == (before, refusal)


def test_a_refused_redo_is_called_one(editor, repo):
    files, name, title, changed = MOVE
    client = editor(files)
    fix(client, name, title)
    client.request("rulescope/undoRepair", {})
    write(repo, {"AGENTS.md": "Mine.\n"})
    assert client.request("rulescope/followUndo", {"uri": client.uri(name), "text": changed[name]}) is False
    assert client.sent(MESSAGE)[0]["message"] == "Rulescope did not redo this: AGENTS.md has been created since."


def test_the_button_of_a_repair_that_is_undone_says_so(editor, repo):
    client = editor(MOVE[0])
    fix(client, *MOVE[1:3])
    client.request("rulescope/undoRepair", {})
    press(client)
    assert client.next(MESSAGE)["message"] == "This has already been undone."
    assert tree(repo) == after(MOVE[0], {})


def test_a_copy_is_not_dropped_for_one_that_is_unsaved(editor, repo):
    client = editor({**PAIR, "AGENTS.md": "Be kind.\n", "CLAUDE.md": f"@AGENTS.md\n\n{LONG}"})
    client.open("AGENTS.md")
    client.type("AGENTS.md", LONG)
    fix(client, "CLAUDE.md", "Delete the duplicated", line=2)
    assert "AGENTS.md has unsaved edits" in client.sent(MESSAGE)[0]["message"]
    assert LONG in (repo / "CLAUDE.md").read_text()


def test_a_repair_that_doubles_lines_is_made_only_when_confirmed(editor, repo):
    client = editor({"AGENTS.md": "Be kind.\nBe brief.\n", "CLAUDE.md": "Be kind.\nUse /press.\n"})
    fix(client, "CLAUDE.md", "Add @AGENTS.md")
    assert client.sent("workspace/applyEdit") == []
    assert 'Claude Code would get 1 line twice, from "Be kind."' in press(client)
    client.next("workspace/applyEdit")
    assert (repo / "CLAUDE.md").read_text().startswith("@AGENTS.md\n")


def test_a_fix_is_proven_only_when_picked_and_a_refusal_says_why(editor, repo, monkeypatch):
    client = editor({"CLAUDE.md": "Be kind.\n", "api/a.py": "", "rulescope.toml": 'start-folders = ["api"]'})
    with monkeypatch.context() as patch:
        patch.delattr(trial, "attempt")
        client.open("CLAUDE.md")
        pointer, symlink, *_ = client.actions("CLAUDE.md").values()
    assert ("needs approval" in pointer["title"], "symlink" in symlink["title"]) == (True, True)
    client.run(pointer)
    [refusal] = client.sent(MESSAGE)
    assert "did not make this change" in refusal["message"]
    assert "Claude Code" in refusal["message"]
    assert not (repo / "AGENTS.md").exists()


@needs_modes
def test_a_symlink_is_made_on_the_disk_and_can_be_taken_back(editor, repo):
    client = editor({"CLAUDE.md": "Be kind.\n"})
    (repo / "CLAUDE.md").chmod(0o600)
    client.open("CLAUDE.md")
    client.run(list(client.actions("CLAUDE.md").values())[1])
    assert ((repo / "CLAUDE.md").readlink().name, (repo / "AGENTS.md").read_text()) == ("AGENTS.md", "Be kind.\n")
    client.next(PUBLISH, lambda got: got["diagnostics"] == [])
    press(client)
    client.next(PUBLISH, lambda got: codes_of(got["diagnostics"]) == ["no-agents"])
    assert ((repo / "CLAUDE.md").lstat().st_mode & 0o777, (repo / "AGENTS.md").exists()) == (0o600, False)


@pytest.mark.parametrize(
    ("title", "meanwhile", "cause"),
    [
        ("Create", lambda client: write(client.folder, {"CLAUDE.md": "Mine.\n"}), "CLAUDE.md changed"),
        ("Create", lambda client: write(client.folder, links={"CLAUDE.md": "gone.md"}), "CLAUDE.md changed"),
        ("Create", lambda client: client.type("AGENTS.md", ""), "files have changed"),
        ("Ignore", lambda client: None, "rulescope.toml is a link"),
    ],
)
def test_a_fix_never_goes_over_a_file_or_through_a_link(editor, title, meanwhile, cause):
    links = {"rulescope.toml": "shared.toml"} if title == "Ignore" else {}
    client = editor({"AGENTS.md": "Be kind.\n", "shared.toml": ""}, links)
    client.open("AGENTS.md")
    command = titled(client.actions("AGENTS.md"), title)
    meanwhile(client)
    client.run(command)
    assert cause in client.sent(MESSAGE)[0]["message"]
    assert client.sent("workspace/applyEdit") == []
