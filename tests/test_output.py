"""Where the output goes: a pipe that is closed, a full disk, no stream at all, and the log of a CI runner."""

import json
import os
import re
import subprocess
import sys

import pytest

from rulescope.cli import main
from tests.support import git, write

NO_ROOM = "rulescope: cannot write to standard output: no space left on device\n"
# More findings than one buffer holds, so that the failure comes while they are being printed.
FAULTY = {"CLAUDE.md": "".join(f"@gone{number}.md\n" for number in range(100))}
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return open(writer, "w")


@pytest.mark.parametrize(("files", "status"), [(FAULTY, 1), ({"AGENTS.md": "Be brief."}, 0)])
def test_a_closed_pipe_keeps_the_exit_status(files, status, repo):
    write(repo, files)
    with closed_pipe() as pipe:
        result = subprocess.run([sys.executable, "-m", "rulescope", "check"], stdout=pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (status, b"")


def test_so_does_one_that_takes_the_messages_too(repo, monkeypatch):
    with closed_pipe() as pipe:
        monkeypatch.setattr(sys, "stderr", pipe)
        assert main(["check", "gone"]) == 2


@needs_dev_full
@pytest.mark.parametrize("command", ["check", "show --json", "prompt --agent claude", "list", "compare", "--help"])
def test_a_full_or_closed_stdout_gets_a_message(command, repo, cli, monkeypatch):
    write(repo, FAULTY)
    with open("/dev/full", "w") as full:
        for stream, message in ((full, NO_ROOM), (None, "rulescope: cannot write to standard output: it is closed\n")):
            monkeypatch.setattr(sys, "stdout", stream)
            result = cli(*command.split())
            assert (result.status, result.err.endswith(message)) == (2, True)


@needs_dev_full
@pytest.mark.parametrize("command", ["hook", "hook --json"])
def test_a_full_stdout_never_makes_the_hook_block_the_agent(command, cli, monkeypatch):
    monkeypatch.setattr("rulescope.hooks.answer", lambda *_, **__: {"systemMessage": "Hello."})
    monkeypatch.setattr(sys, "stdin", None)
    with open("/dev/full", "w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        result = cli(*command.split())
    assert (result.status, result.err) == (0, NO_ROOM)


def test_options_may_come_between_files_and_a_subcommand_refuses_a_stray_one(repo, cli):
    write(repo, {"a": "", "b": ""})
    assert cli("show", "a", "--json", "b").status == 0
    assert cli("repos", "list", "stray").err.endswith("unrecognized arguments: stray\n")


@pytest.mark.parametrize("terminal", [False, True])
def test_no_name_or_text_starts_a_workflow_command(terminal, repo, cli, monkeypatch):
    name = " ::error::a ##[error]b ::error::" + "c" * 30
    header = f"---\npaths: {json.dumps(name)}\ndescription: {json.dumps(name)}\n---\nx"
    git(repo, "init", "-q")
    git(repo, "commit", "-qm", "First", "--allow-empty")
    write(repo, {f"{name}/CLAUDE.md": "@gone.md", ".claude/rules/a.md": header, "CLAUDE.md": "x"})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setenv("COLUMNS", "60")
    commands = [["show", "--agent", "claude", f"{name}/CLAUDE.md"], ["list", "--agent", "claude"], ["check"]]
    commands += [["diff", "HEAD"], ["diff", "HEAD", "--format", "markdown"], ["check", f"gone\n{name}"]]
    for command in [*commands, ["check", "--json"]]:
        result = cli(*command)
        assert "error]" in result.out + result.err, command
        assert not re.search(r"(?m)^\s*::|##\[", result.out + result.err), command
    assert f"{name}/CLAUDE.md" in [finding["path"] for finding in result.json()["findings"]]


def test_show_folds_the_rules_folder_of_another_agent(repo, cli):
    write(repo, {f".cursor/rules/r{number}.mdc": "Text.\n" for number in range(8)})
    assert "  .cursor/rules/ (8 files)\n" in cli("show", "--agent", "codex").out
    assert cli("show", "--agent", "codex", "--all").out.count(".mdc") == 8
