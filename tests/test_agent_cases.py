"""Runs every agent's cases, recorded and written, and the tables of headers and patterns for Cursor and Copilot."""

import json
from pathlib import Path

import pytest

import rulescope
from rulescope.agents import Target
from rulescope.analysis.run import Run, agent_of
from rulescope.analysis.verdicts import scope_of
from rulescope.workspace.snapshot import open_workspace
from tests.agent_cases import RECORDED, WRITTEN, check
from tests.support import HOME, ROOT, absolute, memory, start

HERE = Path(__file__).parent
HEADERS = {header["id"]: header for header in json.loads((HERE / "inputs" / "headers.json").read_text())}


@pytest.mark.parametrize(("agent", "case"), [*RECORDED, *WRITTEN])
def test_case(agent, case):
    check(agent, case)


def scope(agent, header):
    files = {header["filename"]: header["content"]}
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=memory(files))
    return scope_of(agent_of(start(agent, files)), snapshot, absolute(header["filename"]))


# Where Cursor does not do what the author meant: its mode and patterns, or the code of its refusal.
CURSOR_DEPARTS = {
    "cursor-flow-list": ("paths", ['["**/*.ex"', '"**/*.exs"]']),
    "cursor-flow-list-one": ("paths", ['["orchard/**"]']),
    "cursor-flow-list-single": ("paths", ["['**/*.zig']"]),
    "cursor-extra-keys": ("paths", ['["orchard/**"]']),
    "cursor-singular-key": ("model", []),
    "cursor-quoted-items": ("paths", ['**/*.r"', '"**/*.rmd']),
    "cursor-first-item-quoted": ("paths", ['"*.ini"', "conf/*.ini", "setup.cfg"]),
    "cursor-backticks": ("paths", ["`**/crates/**`", "`**/ledger.md`"]),
    "cursor-always-with-globs": ("always", []),
    "cursor-no-header": "header",
    "cursor-empty-body": "empty",
    "cursor-md-wrong-extension": "misnamed",
}


@pytest.mark.parametrize("name", [name for name in HEADERS if name.startswith("cursor-")])
def test_cursor_reads_each_header(name):
    meant, found = HEADERS[name]["expect"], scope("cursor", HEADERS[name])
    mode = "paths" if meant["patterns"] else "model" if meant["description"] else "mention"
    expected = CURSOR_DEPARTS.get(name, ("always" if meant["always_apply"] else mode, meant["patterns"]))
    assert (getattr(found, "code", None) or (found.mode, list(found.patterns))) == expected


@pytest.mark.parametrize("name", [name for name in HEADERS if name.startswith(("copilot-", "claude-"))])
def test_copilot_reads_each_header(name):
    meant, found = HEADERS[name]["expect"], scope("copilot", HEADERS[name])
    patterns = meant["patterns"] or (["**"] if name.startswith("claude-") else [])
    assert (list(found.patterns), found.description) == (patterns, meant["description"] or "")
    assert found.mode == ("always" if patterns == ["**"] else "paths" if patterns else "model")


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("*.py", "a/b/c.py", True),
        ("src/**", "pkg/src/a", True),
        ("work-space/**", "anything.c", True),
        ("repo/src/*.c", "src/a.c", True),
        ("/src/**", "src/a", False),
        (f"{Path(ROOT).as_posix()}/src/**", "src/a", True),
        ("./src/**", "src/a", False),
        ("SRC/*.TS", "src/a.ts", True),
        ("!**/*.py", "a.ts", False),
        ("*.(a|b)", "x.a", False),
        ("**.cs", "a/b/c.cs", True),
        ("*.{ts,tsx}", ".hidden/a.tsx", True),
        ("x/**, [a,b].ts", "b.ts", True),
        ("*.{js,{ts,tsx}}", "a.ts", False),
        ("*.{js,{ts,tsx}}", "a.js", True),
        ("*.go", "/elsewhere/a.go", True),
    ],
)
def test_copilot_matches_at_any_depth_of_the_absolute_path(pattern, path, matches):
    run = start("copilot", {".github/instructions/a.instructions.md": f"---\napplyTo: '{pattern}'\n---\nA"})
    assert run.touch(path, "mention").text == ("A" if matches else "")


def test_copilot_takes_no_window_setting_from_one_of_several_folders():
    files = {"a/AGENTS.md": "A", "b/AGENTS.md": "B", "a/.vscode/settings.json": '{"chat.useAgentsMdFile": false}'}
    options = {"roots": [absolute("a"), absolute("b")], "home": HOME, "reader": memory(files)}
    assert rulescope.start("copilot", **options).launch.text == "A\n\nB"
    assert rulescope.start("copilot", **options, settings={"chat.useAgentsMdFile": False}).launch.text == ""


@pytest.mark.parametrize(
    ("platform", "env", "profile"),
    [
        ("linux", {}, "~/.config/Code/User"),
        ("linux", {"XDG_CONFIG_HOME": "/xdg"}, "/xdg/Code/User"),
        ("darwin", {"XDG_CONFIG_HOME": "/xdg"}, "~/Library/Application Support/Code/User"),
        ("win32", {}, "~/AppData/Roaming/Code/User"),
        ("win32", {"APPDATA": "/roaming"}, "/roaming/Code/User"),
        ("win32", {"APPDATA": "/roaming", "VSCODE_PORTABLE": "/stick"}, "/stick/user-data/User"),
    ],
)
def test_the_users_folders_on_each_system(platform, env, profile):
    header = "---\napplyTo: '**'\ndescription: D\n---\n"
    files = {
        "AGENTS.md": "A",
        f"{profile}/settings.json": '{"chat.useAgentsMdFile": false}',
        f"{profile}/prompts/mine.instructions.md": f"{header}Mine",
        f"{profile}/prompts/helper.agent.md": header,
        "~/.cursor/skills/own/SKILL.md": header,
    }
    snapshot = open_workspace([ROOT], home=HOME, env=env, reader=memory(files))
    copilot, cursor = (Run(Target(name, platform), lambda: snapshot).launch for name in ("copilot", "cursor"))
    assert [rule.sent for rule in copilot.rules] == [("Mine",)]
    assert [item.name for item in (*copilot.items, *cursor.items) if item.path] == ["helper", "own"]
