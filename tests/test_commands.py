"""`show`, `prompt`, `compare` and `who`, on a real disk."""

import os
import re
import sys

import pytest

from rulescope.agents import every_agent
from rulescope.workspace.readers import DiskReader
from tests.support import git, make_pipe, write

AGENTS = [target.agent for target in every_agent()]
TYPESCRIPT = '---\npaths: "src/**/*.ts"\n---\nUse strict types.\n'


@pytest.fixture
def project(repo):
    git(repo, "init", "-q")
    files = {
        "AGENTS.md": "Root rules.\n",
        "CLAUDE.md": "@AGENTS.md\n",
        "api/AGENTS.md": "API rules.\n",
        "api/CLAUDE.md": "@../docs/api.md\n",
        "api/db.py": "",
        "docs/api.md": "More API rules.\n",
        ".claude/rules/ts.md": TYPESCRIPT,
        "src/a.ts": "",
        "src/deep/b.ts": "",
        "src/c.py": "",
    }
    return write(repo, files)


def test_show_gives_the_fixed_json(cli, project):
    report = cli("show", "--agent", "claude", "src/a.ts", "--json").json()
    assert (report["schema"], report["agent"], report["evidence"]) == (1, "claude", "recorded")
    assert report["chip"] == "📋 project rules · CLAUDE.md, AGENTS.md"
    assert report["rules"][1] == {
        "label": "AGENTS.md",
        "path": str(project / "AGENTS.md"),
        "real_path": str(project / "AGENTS.md"),
        "state": "launch",
        "trigger": None,
        "via": "CLAUDE.md",
        "copies": 1,
        "tokens": 3,
        "cut": None,
        "reason": {"code": "import", "text": "CLAUDE.md imports it.", "certain": True},
    }
    assert [(rule["label"], rule["state"], rule["trigger"]) for rule in report["rules"][2:]] == [
        (".claude/rules/ts.md", "touch", "src/a.ts")
    ]
    assert report["tokens"]["touch"] > report["rules"][2]["tokens"] > 0


def test_show_lists_other_agents_files_on_the_way_only(cli, project):
    rules = cli("show", "--agent", "codex", "--json").json()["rules"]
    assert {rule["label"]: rule["state"] for rule in rules} == {
        "AGENTS.md": "launch",
        "CLAUDE.md": "skipped",
        ".claude/rules/ts.md": "skipped",
    }


@pytest.mark.parametrize("agent", AGENTS)
def test_show_never_lists_the_tree(cli, project, monkeypatch, agent):
    monkeypatch.setattr(DiskReader, "files", None)
    assert cli("show", "--agent", agent, "api/db.py").status == 0


@pytest.mark.parametrize(
    ("here", "arguments", "start"),
    [
        (".", ["--cwd", "api"], "api"),
        ("api", [], "api"),
        ("api", ["--cwd", ".."], "."),
        ("..", ["--root", "repo"], "."),
        ("..", ["--root", "repo", "--cwd", "api"], "api"),
        ("..", ["--cwd", "repo/api"], "api"),
    ],
)
def test_the_start_folder(cli, project, monkeypatch, here, arguments, start):
    monkeypatch.chdir(project / here)
    report = cli("show", "--agent", "codex", "--json", *arguments).json()
    assert report["cwd"] == str(project / start)
    assert report["rules"][0]["label"] == "AGENTS.md"


def test_an_agent_with_one_folder_starts_in_the_root_of_the_file(cli, repo):
    write(repo, {"app/AGENTS.md": "A", "api/AGENTS.md": "B", "api/x.py": ""})
    report = cli("show", "--agent", "codex", "--root", "app", "--root", "api", "api/x.py", "--json").json()
    assert report["chip"] == "📋 project rules · api/AGENTS.md"


def test_a_root_opened_through_a_link(cli, project):
    (project.parent / "link").symlink_to(project)
    link = project.parent / "link"
    rules = cli("show", "--root", link, link / "api/db.py", "--json").json()["rules"]
    assert [(rule["label"], rule["state"]) for rule in rules[:2]] == [
        ("AGENTS.md", "launch"),
        ("api/AGENTS.md", "touch"),
    ]


def test_prompt_prints_the_text_and_nothing_else(cli, project):
    text = f"# AGENTS.md instructions for {project}\n\n<INSTRUCTIONS>\nRoot rules.\n\n</INSTRUCTIONS>"
    assert cli("prompt", "--agent", "codex").out == text
    assert cli("prompt", "--agent", "codex", "--json").json()["text"] == text
    assert cli("prompt", "api/db.py").out.endswith("### AGENTS.md\nRoot rules.\n\n### api/AGENTS.md\nAPI rules.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "--agent", "codx"], "unknown agent 'codx'"),
        (["show", "--cwd", "nowhere"], "not a directory"),
        (["prompt", "--root", "AGENTS.md"], "not a directory"),
        (["who", "nothing"], "no rule file is called nothing"),
        (["who", "AGENTS"], "could be any of AGENTS.md, api/AGENTS.md"),
        (["show", "--wrong"], "unrecognized arguments"),
        (["wrong"], "invalid choice"),
    ],
)
def test_a_wrong_call_names_its_cause(cli, project, arguments, cause):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


needs_devices = pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="there is no /dev/zero")


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (make_pipe, "special"),
        (os.mkdir, "folder"),
        pytest.param(lambda path: path.symlink_to("/dev/zero"), "special", marks=needs_devices),
        (lambda path: path.symlink_to(path.name), "link-loop"),
        (lambda path: path.symlink_to("gone.md"), "broken-link"),
        (lambda path: path.write_bytes(b"\x89PNG\0\0"), "binary"),
        (lambda path: path.write_bytes("Café".encode("latin-1")), "encoding"),
        (lambda path: path.write_bytes("Rules".encode("utf-16")), "encoding"),
        (lambda path: path.write_bytes(b"word " * 1_000_000), "limit"),
    ],
)
@pytest.mark.parametrize("agent", ["default", "opencode"])
def test_a_bad_file_is_a_row_with_its_cause(cli, repo, agent, make, code):
    write(repo, {"AGENTS.md": "Good.", "api/x.py": ""})
    make(repo / "api/AGENTS.md")
    rules = cli("show", "--agent", agent, "api/x.py", "--json").json()["rules"]
    assert {rule["label"]: rule["reason"]["code"] for rule in rules} == {"AGENTS.md": "start", "api/AGENTS.md": code}


@pytest.mark.parametrize("command", [["show"], ["compare"], ["who", "AGENTS.md"], ["show", "--json"]])
def test_names_cannot_steer_a_terminal(cli, repo, command):
    write(repo, {".claude/rules/\x1b[2J\x9b\u202e[red]\udce9.md": "A", "AGENTS.md": "A", "\x1b]0;x\x07/a": ""})
    result = cli(*command, "--agent", "claude")
    assert result.status == 0
    assert not set(result.out) & set("\x1b\x9b\u202e\x07")


def test_secrets_in_settings_are_never_shown(cli, repo, home):
    write(home, {".codex/config.toml": 'token = "sk-SECRET\n', ".claude/settings.json": '{"env": {"KEY": "sk-SECRET"'})
    for agent in ("codex", "claude"):
        result = cli("show", "--agent", agent, "--json")
        assert [(note["code"], note["line"]) for note in result.json()["notes"]] == [("settings", 1)]
        assert "SECRET" not in result.out + result.err


def test_compare_has_a_cell_for_every_file_and_agent(cli, project):
    result = cli("compare", "src/a.ts", "--json").json()
    assert [column["agent"] for column in result["agents"]] == AGENTS
    rows = {row["label"]: row for row in result["files"]}
    assert all(
        len(row["cells"]) == len(AGENTS) and all(c["reason"]["text"] for c in row["cells"]) for row in rows.values()
    )
    states = {cell["agent"]: cell["state"] for cell in rows[".claude/rules/ts.md"]["cells"]}
    assert (states["claude"], states["copilot"], states["codex"]) == ("touch", "offered", "skipped")
    tokens = {column["agent"]: column["tokens"] for column in result["agents"]}
    assert tokens["claude"] == cli("show", "--agent", "claude", "src/a.ts", "--json").json()["tokens"]


def test_compare_marks_the_rows_that_differ(cli, project):
    out = cli("compare", "--agent", "claude", "--agent", "codex").out
    assert "\n  AGENTS.md " in out
    assert "\n≠ CLAUDE.md " in out


def test_compare_sees_one_text_behind_a_link(cli, repo):
    write(repo, {"AGENTS.md": "A"}, {"CLAUDE.md": "AGENTS.md"})
    rows = cli("compare", "--agent", "claude", "--agent", "codex", "--json").json()["files"]
    assert [(row["label"], row["differs"]) for row in rows] == [("AGENTS.md", False), ("CLAUDE.md", False)]


@pytest.mark.parametrize(
    ("rule", "agent", "when", "files"),
    [
        ("AGENTS.md", "codex", "always", []),
        ("AGENTS.md", "claude", "always", []),
        ("ts", "claude", "files", ["src/a.ts", "src/deep/b.ts"]),
        (".claude/rules/ts.md", "copilot", "files", ["src/a.ts", "src/deep/b.ts"]),
        ("ts.md", "codex", "never", []),
        ("api/AGENTS.md", "default", "files", ["api/AGENTS.md", "api/CLAUDE.md", "api/db.py"]),
        ("api/AGENTS.md", "claude", "never", []),
        ("docs/api.md", "claude", "files", ["api/AGENTS.md", "api/CLAUDE.md", "api/db.py"]),
    ],
)
def test_who_receives_a_rule(cli, project, rule, agent, when, files):
    [found] = cli("who", rule, "--agent", agent, "--json").json()["agents"]
    assert (found["when"], found["files"]) == (when, files)
    assert (found["tokens"] > 0) == (when != "never")
    assert found["reason"]["text"].split(" ", 1)[1] in cli("who", rule, "--agent", agent).out


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("mine", "~/.coddy/rules/mine.md"),
        ("~/.coddy/rules/mine.md", "~/.coddy/rules/mine.md"),
        ("TS", ".claude/rules/ts.md"),
        ("v1.2", ".coddy/rules/v1.2.md"),
    ],
)
def test_who_finds_a_rule_by_any_name_that_we_print(cli, project, home, name, label):
    write(home, {".coddy/rules/mine.md": "Mine."})
    write(project, {".coddy/rules/v1.2.md": "Old."})
    assert cli("who", name, "--agent", "coddy", "--json").json()["label"] == label


def test_who_starts_in_the_root_that_holds_a_named_rule(cli, repo):
    write(repo, {"app/x": "", "api/.coddy/rules/go.md": "Go."})
    [found] = cli("who", "go", "--root", "app", "--root", "api", "--agent", "coddy", "--json").json()["agents"]
    assert found["when"] == "always"


@pytest.mark.parametrize("command", ["show", "prompt", "compare"])
def test_a_file_that_is_not_there_is_answered_with_a_warning(cli, project, command):
    result = cli(command, "--agent", "default", "api/db.py", "api/bd.py")
    assert (result.status, result.err.count("\n")) == (0, 1)
    assert "api/bd.py does not exist" in result.err


@pytest.mark.parametrize("command", [["show"], ["compare"], ["who", "CLAUDE.md"]])
def test_a_doubt_is_printed(cli, project, command):
    assert "(not certain)" in cli(*command, "--agent", "cursor").out


def test_list_names_no_folder_above_the_roots(cli, repo):
    write(repo, {"app/x": "", "api/.github/instructions/a.instructions.md": "---\napplyTo: '*.go'\n---\nA"})
    [rule] = cli("list", "--root", "app", "--root", "api", "--agent", "copilot", "--json").json()["rules"]
    assert rule["activates_on"] == ["*.go"]


@pytest.mark.parametrize("command", [["show", "src/a.ts"], ["list"], ["compare"], ["who", "typescript-everywhere"]])
def test_a_terminal_of_80_columns_breaks_no_name(cli, project, monkeypatch, command):
    name = ".claude/rules/language/typescript-everywhere.md"
    write(project, {name: TYPESCRIPT})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    out = re.sub(r"\x1b\[[\d;]*m", "", cli(*command, *["--agent", "claude"] * (command != ["compare"])).out)
    assert name in out
    assert max(map(len, out.splitlines())) <= 80
    if command == ["compare"]:
        rows = [line.replace("≠", "").split() for line in out.splitlines() if re.search(r"[ ≠] CLAUDE.md\b", line)]
        assert sum(len(row) - len(["tokens", "name"]) for row in rows[:2]) == len(AGENTS)
