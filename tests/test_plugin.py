"""The plugin's files, and its prefilter in front of a stand-in for the command. TEST_BASH names another bash."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest
import yaml

from scripts.plugin import COMMAND, ROOT, generated
from tests.support import WINDOWS, WINE, git, write

BASH = os.environ.get("TEST_BASH") or shutil.which("bash")
BOTH = ["CLAUDE.md", "a/AGENTS.md", "README.md", "CONTRIBUTING.md", ".claude/rules/a.md", ".cursorrules"]
BOTH += [".cursor/rules/a.mdc", ".github/copilot-instructions.md", ".windsurfrules", "GEMINI.md"]
# Past a pipe's buffer, with all that a shell might take for its own.
CONTENT = 'See CLAUDE.md in docs/. "file_path":"AGENTS.md" $(touch ran) `touch ran` %s \\ é\n' * 1000


@pytest.fixture
def prefilter(repo, tmp_path):
    """Runs it with no programs at hand but git, the two that keep state, and a `rulescope` that echoes and fails."""
    if WINDOWS:
        pytest.skip("its stand-ins are programs of Linux and macOS")
    tools = {name: shutil.which(name) for name in ("git", "mkdir", "find")}
    folder = write(
        tmp_path / "bin", {"rulescope": f'#!/bin/sh\n[ "$1" = hook ] && {shutil.which("cat")}\nexit 2\n'}, tools
    )
    (folder / "rulescope").chmod(0o755)
    git(repo, "init", "-q", "--template=")

    def run(name, *mode, session="one", raw=None, **env):
        inputs = {"file_path": str(repo / name), "content": CONTENT}
        sent = raw or json.dumps({"session_id": session, "tool_input": inputs})
        env = {"PATH": str(folder), "HOME": os.environ["HOME"], "CLAUDE_PLUGIN_DATA": str(tmp_path / "data"), **env}
        env["RULESCOPE_SYSTEM_ROOT"] = os.environ["RULESCOPE_SYSTEM_ROOT"]
        argv = [BASH, ROOT / "plugin/hooks/prefilter.sh", *mode]
        done = subprocess.run(argv, input=sent, capture_output=True, text=True, env=env, check=True)
        assert done.stderr == "" and not (repo / "ran").exists()
        return done.stdout == sent or (json.loads(done.stdout) if done.stdout else False)

    return run


@pytest.mark.parametrize(("name", "text"), generated().items(), ids=generated())
def test_generated_files_are_current(name, text):
    assert (ROOT / name).read_text(encoding="utf-8") == text, "run `python -m scripts.plugin`"


def test_the_plugin_is_three_hooks_and_nothing_resident():
    hooks = json.loads((ROOT / "plugin/hooks/hooks.json").read_text())["hooks"]
    assert [(event, e["matcher"], h["command"]) for event in hooks for e in hooks[event] for h in e["hooks"]] == [
        ("PreToolUse", "Write|Edit", COMMAND.replace("MODE", "write")),
        ("PostToolUse", "Write|Edit", COMMAND.replace("MODE", "write")),
        ("PostToolUse", "Read", COMMAND.replace("MODE", "read")),
    ]
    assert not {"commands", "skills", "agents"} & set(os.listdir(ROOT / "plugin"))
    source = yaml.safe_load((ROOT / "plugin/plugin.yml").read_text())
    assert source["suite"] == {"group": "record", "activations": ["agent"]}


@pytest.mark.parametrize(
    ("name", "on_write", "on_read"),
    [(name, True, True) for name in BOTH]
    + [(name, True, False) for name in ("docs/a/b.md", "x/SKILL.md", "team/rules/a.md")]
    + [(name, True, False) for name in ("AGENTS.override.md", ".github/instructions/a.instructions.md")]
    + [(name, False, False) for name in ("src/a.py", "notes.md", "docs/logo.svg")],
)
def test_only_a_candidate_reaches_the_command_and_it_arrives_whole(prefilter, name, on_write, on_read):
    assert [prefilter(name, *mode) for mode in ([], ["write"], ["read"])] == [on_write, on_write, on_read]


def test_an_extra_rules_folder_passes_whatever_its_name(prefilter, repo):
    git(repo, "config", "--add", "rulescope.rulesDir", "how we work")
    assert [prefilter(name) for name in ("how we work/new/a.md", 'é "x"/a.md', "how we work/a.py")] == [
        True,
        True,
        False,
    ]
    assert not prefilter("how we work/a.md", "read")


def test_a_payload_of_another_shape_is_searched_whole(prefilter):
    sent = ['{"broken": CLAUDE.md', '{"file_path":"C:\\\\a\\\\.cursor\\\\rules\\\\a.mdc"}', "{broken"]
    assert [prefilter("", "read", raw=raw) for raw in sent] == [True, True, False]


def test_the_command_can_be_named(prefilter, tmp_path):
    program = shutil.move(tmp_path / "bin/rulescope", tmp_path / "another place")
    assert prefilter("CLAUDE.md", RULESCOPE_COMMAND=str(program)) is True


def test_a_missing_command_is_told_once_a_session_and_blocks_nothing(prefilter, tmp_path):
    (tmp_path / "bin/rulescope").unlink()
    old = write(tmp_path / "data", {"missing-1/old": ""}) / "missing-1/old"
    os.utime(old, (0, 0))
    assert not prefilter("a.py")
    answers = [prefilter("CLAUDE.md", session=session) for session in ("one", "one", "../../two")]
    assert [answer and list(answer) for answer in answers] == [["systemMessage"], False, ["systemMessage"]]
    assert sorted(os.listdir(old.parent)) == ["one", "unknown"]


@pytest.mark.parametrize("shell", ["sh", "pwsh", "powershell"])
def test_the_hooks_command_works_in_each_shell_that_claude_code_uses(shell, repo, tmp_path):
    # Wine's is a stub.
    if not (program := shutil.which(shell)) or (WINE and shell == "powershell"):
        pytest.skip(f"{shell} is not installed")

    def answer(name, command):
        inputs = {"file_path": str(repo / "é 京" / name), "content": "Weigh every crate.\n"}
        sent = {"hook_event_name": "PreToolUse", "tool_name": "Write", "session_id": "one", "tool_input": inputs}
        line = COMMAND.replace("MODE", "write").replace("${CLAUDE_PLUGIN_ROOT}", (ROOT / "plugin").as_posix())
        options = ["-c"] if shell == "sh" else ["-NoProfile", "-ExecutionPolicy", "Bypass", "-Command"]
        env = {**os.environ, "CLAUDE_PLUGIN_DATA": str(tmp_path / "data"), "RULESCOPE_COMMAND": command}
        given = json.dumps(sent, ensure_ascii=False).encode()
        done = subprocess.run([program, *options, line], input=given, capture_output=True, env=env)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout and json.loads(done.stdout)

    git(repo, "init", "-q")
    denial = answer("CLAUDE.md", shutil.which("rulescope", path=sysconfig.get_path("scripts")))["hookSpecificOutput"]
    assert denial["permissionDecision"] == "deny" and "é 京" in denial["permissionDecisionReason"]
    assert not answer("a.py", "absent")
    assert "was not found" in answer("CLAUDE.md", "absent")["systemMessage"]
    assert not answer("CLAUDE.md", "absent")
