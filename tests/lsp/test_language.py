"""Findings, quick fixes, lenses, hovers, links, completion and the matrix, through the protocol."""

import json
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.converters import get_converter
from pygls.uris import to_fs_path

from rulescope.agents import IDS, SPECS
from rulescope.checks import codes
from rulescope.lsp.language import diagnostics
from rulescope.lsp.language.text import edits_between
from rulescope.workspace.readers import DiskReader
from tests.lsp.language_client import PATIENCE_SECONDS, edited

RULE = ".claude/rules/css.md"
UNSCOPED, SCOPED = '---\nglobs: "*.css"\n---\nUse rem.\n', '---\npaths:\n  - "*.css"\n---\nUse rem.\n'
PAIR = {"AGENTS.md": "# Rules\n\nBe kind.\n", "CLAUDE.md": "@AGENTS.md\n", "a.css": ""}
PUBLISH, MESSAGE = "textDocument/publishDiagnostics", "window/showMessage"
CONVERTER = get_converter()


def codes_of(found):
    return [diagnostic["code"] for diagnostic in found]


def corners(place):
    return [place[end][axis] for end in ("start", "end") for axis in ("line", "character")]


def titled(actions, start):
    return next(command for title, command in actions.items() if title.startswith(start))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("😀 see @gone.md\n", [0, 7, 0, 15]),
        ("\ufeff😀 see @gone.md\n", [0, 7, 0, 15]),
        ("\ufeffone\r\n\r\na\u2028😀😀 @gone.md now\r\n", [2, 7, 2, 15]),
    ],
)
def test_a_finding_is_at_its_range_in_utf_16(editor, text, expected):
    [found] = [each for each in editor({"CLAUDE.md": text}).open("CLAUDE.md") if each["code"] == "broken-import"]
    assert (corners(found["range"]), found["severity"]) == (expected, 1)


@pytest.mark.parametrize(
    ("files", "name", "code"),
    [
        ({"a.css": ""}, "AGENTS.md", "unguided"),
        (
            {**PAIR, ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nBe kind.\n"},
            ".cursor/rules/a.mdc",
            "foreign-config",
        ),
    ],
)
def test_a_finding_about_a_folder_is_put_where_a_click_can_open_it(editor, files, name, code):
    client = editor(files)
    published = client.next(PUBLISH)
    assert (published["uri"], codes_of(published["diagnostics"])) == (client.uri(name), [code])


def test_every_code_links_to_its_entry():
    entries = diagnostics._entries(None)
    for code in (*codes.MEANINGS, "rulescope.toml"):
        page, line = entries[code].split("#L")
        assert Path(to_fs_path(page)).read_text().splitlines()[int(line) - 1].lstrip("# ") == code


@pytest.mark.parametrize(
    ("text", "options", "severity"),
    [("Be kind.\n", "", 3), ("Be kind.\n", 'select = ["layout"]', 1), ("Other words.\n", "", 1)],
)
def test_layout_is_information_unless_it_is_selected_or_costs_something(editor, text, options, severity):
    [found] = editor({**PAIR, "CLAUDE.md": text, "rulescope.toml": options}).open("CLAUDE.md")
    assert (found["code"], found["severity"]) == ("no-ref", severity)
    assert "checks.md#L" in found["codeDescription"]["href"]


def test_broken_options_are_a_diagnostic_and_the_last_sound_ones_stand(editor):
    client = editor({**PAIR, RULE: UNSCOPED, "CLAUDE.md": "Other.\n", "rulescope.toml": 'ignore = ["no-ref"]\n'})
    assert client.open("rulescope.toml") == []
    [found] = client.type("rulescope.toml", "# options\nagnets = []\n")
    assert corners(found["range"]) == [1, 0, 1, 11]
    assert "'agents'" in found["message"]
    assert client.open("CLAUDE.md") == []
    assert codes_of(client.open(RULE)) == ["scope-ignored"]


@pytest.mark.parametrize("many", [0, diagnostics.MANY_RULE_FILES])
def test_each_edit_is_answered_and_other_files_only_when_they_change(editor, monkeypatch, many):
    monkeypatch.setattr(diagnostics, "MANY_RULE_FILES", many)
    client = editor(
        {
            **PAIR,
            RULE: UNSCOPED,
            "CLAUDE.md": "@AGENTS.md @gone.md\n",
            "rulescope.toml": 'ignore="layout"\nagents="claude"',
        }
    )
    client.open("CLAUDE.md")
    assert codes_of(client.open(RULE)) == ["scope-ignored"]
    client.seen.clear()
    monkeypatch.delattr(DiskReader, "files")
    assert codes_of(client.type(RULE, UNSCOPED + "More.\n")) == ["scope-ignored"]
    assert client.type(RULE, SCOPED) == []
    assert client.type(RULE, SCOPED) == []
    assert codes_of(client.type(RULE, SCOPED.replace("css", "scss"))) == ["dead-glob"]
    assert {published["uri"] for published in client.sent(PUBLISH)} == {client.uri(RULE)}


def test_another_active_file_neither_starts_a_check_nor_waits_for_one(editor, repo, monkeypatch):
    started, released, calls, check = threading.Event(), threading.Event(), [], diagnostics.check

    def held(snapshot, directory, **options):
        # An earlier test's server may still be ending.
        if directory == str(repo):
            calls.append(started.set())
            released.wait(PATIENCE_SECONDS)
        return check(snapshot, directory, **options)

    monkeypatch.setattr(diagnostics, "check", held)
    client = editor({**PAIR, RULE: UNSCOPED})
    started.wait(PATIENCE_SECONDS)
    client.activate("a.css")
    client.next("rulescope/panel", lambda got: got["panel"]["tree"]["description"] == "for a.css")
    assert client.sent(PUBLISH) == []
    released.set()
    assert codes_of(client.open(RULE)) == ["scope-ignored"]
    assert len(calls) == 1


def test_the_index_goes_where_the_user_says(editor, repo, cli):
    client = editor({**PAIR, "AGENTS.md": "# Rules\nBe kind.\n## Last\nBye.", RULE: SCOPED})
    assert codes_of(client.open(RULE)) == ["unlisted-rule"]
    _, choices = titled(client.actions(RULE, 2), "Insert the rules index in AGENTS.md")["arguments"]
    assert [choice["label"] for choice in choices] == ["At the end", "Above ## Last"]
    client.open("AGENTS.md")
    here = client.actions("AGENTS.md", 2)["Insert the rules index here"]
    assert here["arguments"] == choices[1]["arguments"]
    client.run(here)
    assert (repo / "AGENTS.md").read_text() == f"# Rules\nBe kind.\n\n{cli('index').out}\n## Last\nBye."


TEXTS = st.lists(st.sampled_from(["a", "b", "😀", "\n", "\r\n", "\u2028"]), max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_edits_turn_one_text_into_the_other(before, after):
    assert edited(before, CONVERTER.unstructure(edits_between(before, after))) == after


def test_edits_touch_only_what_differs():
    [edit] = CONVERTER.unstructure(edits_between("a\r\n😀 globs: x\r\nb\r\n", "a\r\n😀 paths: x\r\nb\r\n"))
    assert (corners(edit["range"]), edit["newText"]) == ([1, 3, 1, 7], "path")


@pytest.mark.parametrize(
    ("name", "header", "expected"),
    [
        (RULE, "", ["paths"]),
        (".cursor/rules/a.mdc", "", ["alwaysApply", "description", "globs"]),
        (".cursor/rules/a.mdc", "globs: a\n", ["alwaysApply", "description"]),
        (".github/instructions/a.instructions.md", "", ["applyTo", "description", "excludeAgent", "paths"]),
        ("AGENTS.md", "", []),
    ],
)
def test_completion_offers_the_keys_that_the_files_agents_read(editor, name, header, expected):
    client = editor({name: f"---\n\n{header}---\nText\n"})
    items = client.ask("completion", name, position={"line": 1, "character": 0})
    assert sorted(item["label"] for item in items) == expected
    assert all(item["documentation"] and item["detail"].startswith("Read by ") for item in items)
    # An editor would wrap a selected sample in the `*` that is typed over it.
    for item in (item for item in items if item["label"] in ("paths", "globs", "applyTo")):
        assert item["textEdit"]["newText"].rstrip('"').endswith("$1")
    assert client.ask("completion", name, position={"line": 3 + header.count("\n"), "character": 0}) == []


def test_a_hover_gives_each_agents_reading_of_one_pattern(editor):
    rule = '---\npaths: ["😀/**", "*.css", "!a.css"]\n---\nUse rem.\n'
    client = editor({RULE: rule, "a.css": "", "web/`[x](y).css": "", "😀/b.txt": ""})

    def hover(character, line=1):
        return client.ask("hover", RULE, position={"line": line, "character": character})

    assert corners(hover(20)["range"]) == [1, 18, 1, 23]
    claude, *others = hover(20)["contents"]["value"].split("\n\n")[1:]
    assert claude.startswith("**Claude Code")
    assert claude.endswith("Matches 2 files\\.\n- `a.css`\n- `` web/`[x](y).css ``")
    assert any("Coddy" in reading and "Matches 1 file" in reading for reading in others)
    assert "Excludes 1 file\\.\n- `a.css`" in hover(28)["contents"]["value"]
    assert (hover(2), hover(2, line=3)) == (None, None)


def test_imports_that_lead_to_a_file_are_links(editor):
    client = editor({"CLAUDE.md": "\ufeff😀 @docs/a.md @gone.md `@b.md`\n", "docs/a.md": "@../b.md\n", "b.md": "b"})
    [link] = client.ask("documentLink", "CLAUDE.md")
    assert (corners(link["range"]), link["target"]) == ([0, 3, 0, 13], client.uri("docs/a.md"))
    assert [link["target"] for link in client.ask("documentLink", "docs/a.md")] == [client.uri("b.md")]


def test_in_restricted_mode_an_import_from_outside_is_no_link(editor):
    client = editor({"CLAUDE.md": "@../private.md @b.md\n", "../private.md": "Mine.", "b.md": "b"})
    assert len(client.ask("documentLink", "CLAUDE.md")) == 2
    client.notify("rulescope/editorState", {"activeFile": None, "unsaved": [], "trusted": False})
    assert [link["target"] for link in client.ask("documentLink", "CLAUDE.md")] == [client.uri("b.md")]


def test_the_lens_says_what_who_says(editor, cli):
    client = editor({**PAIR, RULE: SCOPED, "web/b.css": "", "rulescope.toml": ""})
    titles = [lens["command"]["title"] for lens in client.ask("codeLens", RULE)]
    assert titles[0].startswith("With 2 files: Claude Code")
    assert titles[1].startswith("Never: Codex")
    listed = client.request("rulescope/audience", {"uri": client.uri(RULE)})["agents"]
    assert {each["label"]: ([file["label"] for file in each["files"]], each["detail"]) for each in listed} == {
        each["name"]: (each["files"], each["reason"]["text"]) for each in cli("who", RULE, "--json").json()["agents"]
    }
    assert client.ask("codeLens", "rulescope.toml") == []


@pytest.mark.parametrize("used", [["cursor"], ["gemini", "copilot"], IDS])
def test_the_lenses_fit_a_line_and_start_with_an_agent_in_use(editor, used):
    client = editor({**PAIR, RULE: SCOPED, "rulescope.toml": f"agents = {json.dumps(used)}"})
    titles = [lens["command"]["title"] for lens in client.ask("codeLens", RULE)]
    assert len(" | ".join(titles)) <= 100
    first = client.request("rulescope/audience", {"uri": client.uri(RULE)})["agents"][0]["label"]
    assert first in [SPECS[name].name for name in used]
    assert first in titles[0] or (used == IDS and " agents" in titles[0])


def test_the_lens_keeps_the_doubt_of_an_agent_that_it_does_not_name(editor):
    # What Cursor makes of a repeat of a file above the workspace is not certain.
    lenses = editor({"CLAUDE.local.md": "Rem", "../AGENTS.md": "Rem"}).ask("codeLens", "CLAUDE.local.md")
    first, last = (lenses[end]["command"]["title"] for end in (0, -1))
    assert first.endswith(" · ≈1 token")
    assert "Cursor" not in last
    assert last.endswith("?")


def test_the_matrix_says_what_compare_says(editor, cli):
    client = editor(
        {**PAIR, RULE: SCOPED, ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\n"}
    )
    client.activate("a.css")
    matrix, expected = client.request("rulescope/compare", {"inUse": False}), cli("compare", "a.css", "--json").json()
    titles, names = [each["title"] for each in matrix["columns"]], [each["name"] for each in expected["agents"]]
    assert titles[:3] == ["Claude Code", "Codex", "Project rules"]
    assert matrix["columns"][2]["items"] == "0"
    for row in (*expected["files"], *expected["items"]):
        row["cells"] = [row["cells"][names.index(title)] for title in titles]
    assert [(row["label"], row["differs"], [cell["state"] for cell in row["cells"]]) for row in matrix["rows"]] == [
        (row["label"], row["differs"], [cell["state"] for cell in row["cells"]]) for row in expected["files"]
    ]
    assert "after reading a.css" in matrix["subject"]
    [skills] = matrix["groups"]
    states = [
        [cell["item"]["state"] if cell["item"] else "skipped" for cell in row["cells"]] for row in expected["items"]
    ]
    assert (skills["title"], [[cell["state"] for cell in row["cells"]] for row in skills["rows"]]) == ("Skills", states)
    claude, codex = client.request("rulescope/compare", {"inUse": True})["columns"]
    assert (claude["title"], claude["touch"][0], codex["touch"]) == ("Claude Code", "≈", "0")


@pytest.mark.parametrize(
    ("rules_alone", "total", "reason"),
    [
        (True, "0", "LevelCode hands over rules alone."),
        (False, "?", "Rulescope does not model what LevelCode makes of it."),
    ],
)
def test_the_spec_tells_the_matrix_that_an_agent_has_no_items(editor, monkeypatch, rules_alone, total, reason):
    monkeypatch.setitem(SPECS, "levelcode", SPECS["levelcode"]._replace(rules_alone=rules_alone))
    client = editor({".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\n"})
    matrix = client.request("rulescope/compare", {"inUse": False})
    at = [column["title"] for column in matrix["columns"]].index("LevelCode")
    assert (matrix["columns"][at]["items"], matrix["groups"][0]["rows"][0]["cells"][at]["reason"]) == (total, reason)


def test_a_plan_for_a_sync_counts_the_files_that_go(editor):
    client = editor({"CLAUDE.md": "Weigh it.\n", "rulescope.toml": 'agents = ["claude", "copilot-cli"]\n'})
    plan = client.request("rulescope/planSync", {})
    assert (plan["files"], plan["deleted"]) == (2, 1)
