"""What the panel says for an editor in a given state, worked out in this process."""

import re

import pytest

from rulescope.agents import agent, every_agent
from rulescope.core.model import Share
from rulescope.lsp.editor import Editor
from rulescope.lsp.panel import panel
from rulescope.lsp.simulation import MOST_MOVES, Move
from rulescope.lsp.views.ring import Usage, ring
from rulescope.workspace.readers import DiskReader
from rulescope.workspace.roots import Root
from tests.support import write


@pytest.fixture
def editor(repo, home):
    editor = Editor(str(home), {})
    editor.set_folders([Root(str(repo))], {})
    return editor


def rows(editor):
    groups = panel(editor)["tree"]["groups"]
    return {row["label"]: (group["id"], row["description"]) for group in groups for row in group["children"]}


@pytest.mark.parametrize("target", every_agent(), ids=lambda target: target.agent)
def test_the_report_is_what_show_prints(target, editor, repo, cli):
    write(repo, {".git/HEAD": "", "AGENTS.md": "a", "CLAUDE.md": "b", "api/AGENTS.md": "c", "web/AGENTS.md": "d"})
    editor.agent = target
    editor.activate(str(repo / "api/db.py"))
    assert panel(editor)["report"] == cli("show", "--json", "--agent", target.agent, "api/db.py").json()
    assert "web/AGENTS.md" in rows(editor)


def test_neither_another_active_file_nor_a_keystroke_lists_the_tree(editor, repo, monkeypatch):
    write(repo, {"AGENTS.md": "a", "api/AGENTS.md": "b"})
    assert rows(editor)["api/AGENTS.md"][0] == "waiting"
    monkeypatch.delattr(DiskReader, "files")
    monkeypatch.setattr(DiskReader.__base__, "files", None)
    editor.activate(str(repo / "api/db.py"))
    editor.documents[str(repo / "api/AGENTS.md")] = "b c d"
    editor.update_buffers()
    assert rows(editor)["api/AGENTS.md"] == ("touch", "3 tokens")


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("gemini", ".gemini/settings.json", '{"a": 1,}'),
        ("opencode", ".opencode/agents/x.md", "---\ndescription: d\ntools: Read, Grep\n---\n"),
    ],
)
def test_an_agent_that_does_not_start_is_the_first_note(name, path, text, editor, repo):
    write(repo, {".git/HEAD": "", "AGENTS.md": "a", path: text})
    editor.agent = agent(name)
    first = panel(editor)["notes"][0]
    assert first["gist"] == "Does not start" and path in first["text"]


def test_an_untrusted_workspace_names_a_link_that_leaves_it(editor, repo, tmp_path):
    write(tmp_path, {"private.md": "secret"})
    write(repo, links={"AGENTS.md": "../private.md"})
    editor.trusted = False
    assert "outside this untrusted workspace" in rows(editor)["AGENTS.md"][1]
    assert (
        str(tmp_path / "private.md") in panel(editor)["tree"]["groups"][0]["children"][0]["opens"]["consent"]["detail"]
    )
    assert not editor.disk.files_read & {str(tmp_path / "private.md")}


def test_a_file_is_read_once_until_a_compaction_and_a_run_is_bounded(editor, repo):
    for name in "abab":
        editor.activate(str(repo / name))
    editor.play(Move("compact"))
    editor.activate(str(repo / "a"))
    titles = [step["title"] for step in panel(editor)["timeline"]["steps"]]
    assert titles == ["No rules at launch", "a", "b", "Compacted", "a"]
    for number in range(MOST_MOVES):
        editor.play(Move("say", str(number)))
    assert len(panel(editor)["timeline"]["steps"]) == 5


@pytest.mark.parametrize(
    ("name", "text", "line", "character"),
    [
        ("codex", "a" * 32_760 + "\n" + "b" * 20, 1, 7),
        ("codex", "\ufeff" + "a" * 32_754 + "\r\n😀😀😀", 1, 4),
        ("codex", "a" * 32_767 + "\nlost", 1, 0),
        ("levelcode", "\n\n  " + "😀" * 8001 + "\n\n", 2, 16_002),
        ("levelcode", "a" + "😀" * 8001, 0, 15_999),
    ],
    ids=["mid-line", "in an emoji, with BOM and CRLF", "between lines", "after trimming", "in a surrogate pair"],
)
def test_a_cut_is_placed_to_the_character(name, text, line, character, editor, repo):
    write(repo, {"AGENTS.md": text})
    editor.agent = agent(name)
    assert [(cut["line"], cut["character"]) for cut in panel(editor)["cuts"]] == [(line, character)]


def test_every_link_to_a_cut_file_opens_at_the_cut(editor, repo):
    write(repo, {"api/AGENTS.md": "Title\n" + "a " * 9000})
    editor.activate(str(repo / "api/db.py"))
    drawn = panel(editor)
    row, arrival = drawn["tree"]["groups"][0]["children"][0], drawn["timeline"]["steps"][1]["rules"][0]
    links = [row["opens"], arrival, drawn["notes"][0]["actions"][0]["arguments"][0]]
    assert [(link["line"], link["character"]) for link in links] == [(1, 15_994)] * 3


def test_every_figure_has_its_unit(editor, repo):
    write(repo, {"AGENTS.md": "a", "api/AGENTS.md": "b"})
    editor.activate(str(repo / "api/db.py"))
    drawn = panel(editor)
    steps = drawn["timeline"]["steps"]
    parts = [*drawn["strip"], *drawn["ring"]["categories"], *steps, *steps[1]["rules"], drawn["guardrails"]]
    assert all(re.fullmatch(r"≈?[\d.]+k? tokens?|not known", part["cost"]) for part in parts)


def test_all_that_is_cut_is_added_up_under_the_ring(editor, repo):
    write(repo, {".git/HEAD": "", "AGENTS.md": "a " * 17_000, "api/AGENTS.md": "lost"})
    editor.agent, editor.start_folder = agent("codex"), str(repo / "api")
    texts = [note["text"] for note in panel(editor)["notes"]]
    assert texts == ["1,236 bytes of 2 files are cut off.", "Codex starts in api."]


@pytest.mark.parametrize(
    ("used", "label", "level", "advised"),
    [
        (0, "1k", "normal", False),
        (4, "<1%", "normal", False),
        (744, "74%", "normal", False),
        (745, "75%", "normal", True),
        (800, "80%", "warning", True),
        (914, "91%", "warning", True),
        (920, "92%", "critical", True),
        (1000, "100%", "critical", True),
        (1001, "101%", "critical", True),
        (5000, "500%", "critical", True),
    ],
)
def test_the_ring_warns_as_the_window_fills(used, label, level, advised):
    drawn = ring(Usage(agent("codex").spec, [Share("rules", "Rules", used)], 1000))
    assert (drawn["label"], drawn["level"], bool(drawn["advice"])) == (label, level, advised)
    assert sum(category["size"] for category in drawn["categories"]) == pytest.approx(100)


@pytest.mark.parametrize(("used", "share"), [(0, "0.0%"), (289, "<0.1%"), (900, "0.1%")])
def test_a_small_share_is_not_shown_as_none(used, share):
    drawn = ring(Usage(agent("codex").spec, [Share("rules", "Rules", used)], 1_000_000))
    assert drawn["categories"][0]["share"] == share


def test_a_ring_that_is_nearly_empty_has_the_same_figure_in_its_heading():
    drawn = ring(Usage(agent("codex").spec, [Share("rules", "Rules", 4)], 1000))
    assert (drawn["label"], drawn["heading"]) == ("<1%", "4 / 1k tokens (<1%)")
