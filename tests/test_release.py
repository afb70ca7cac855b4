"""What the released commit stored opens today, and what a program asked of it is still answered.

The release is taken from git and really run, so nothing here can drift along with the code.
"""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import git, write

RELEASE = "cb7d0b5"
CHECKOUT = Path(__file__).parent.parent
TODAY = CHECKOUT / "sidecar"
FILES = {
    "AGENTS.md": "Run the tests.\n",
    "CLAUDE.md": "@AGENTS.md\n@docs/gone.md\n",
    "api/AGENTS.md": "Use the pool.\n",
    "api/db.py": "",
    ".claude/rules/python.md": '---\npaths: ["**/*.py"]\n---\nAdd types.\n',
    ".claude/rules/future.md": '---\npaths: ["**/*.zig"]\n---\nFree memory.\n',
    "guardrails/system-prompt.md": "Touch nothing outside.\n",
    "rulescope.toml": """
        version = 1
        agents = ["claude", "codex"]
        start-folders = ["api"]
        select = ["delivery"]
        ignore = ["sent-twice", "hidden"]
        exclude = ["vendor/"]
        [budget]
        codex = 2
        [ignore-paths]
        ".claude/rules/future*" = ["dead-glob"]
    """,
}
CALLS = [
    "show --agent claude --root . --cwd . api/db.py",
    "prompt --agent codex --cwd api",
    "list --agent claude",
    "compare --agent claude --agent codex api/db.py",
    "who --agent claude .claude/rules/python.md",
    "check --select broken-import,over-budget,dead-glob",
    "diff HEAD",
    "index",
    "runs",
]
# One process makes all the calls, since each start of the release takes a second.
COMMANDS = """
import contextlib, io, json, sys
from rulescope.cli import main

def answer(line):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        status = main([*line.split(), "--json"])
    return {"status": status, "json": json.loads(out.getvalue())}

print(json.dumps({line: answer(line) for line in sys.argv[1:]}))
"""
LIBRARY = """
import dataclasses, inspect, json, rulescope
from rulescope import guardrails

def shape(thing):
    if dataclasses.is_dataclass(thing):
        return dict.fromkeys(field.name for field in dataclasses.fields(thing))
    return {name: None for name in dir(thing) if not name.startswith("_")}

run = rulescope.start("claude", ["."], cwd=".", home="nowhere", env={}, reader=None, settings={}, trusted=True)
steps = [run.launch, run.read("api/db.py"), run.write("a.py"), run.say("hello"), run.compact(), run.reload()]
print(json.dumps({
    "names": {name: shape(getattr(rulescope, name)) for name in rulescope.__all__},
    "start": list(inspect.signature(rulescope.start).parameters),
    "steps": [[step.text, step.tokens, step.chip, [rule.label for rule in step.rules]] for step in steps],
    "report": run.report(whole_workspace=True).to_json(),
    "guardrails": guardrails.load(".").prompt("Add retries"),
}))
"""
# Sentences are for people, and the sizes of an agent's own parts follow its releases.
FREE_TO_CHANGE = {"message", "repair", "footer", "version", "context", "reason.text"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    archive = subprocess.run(
        ["git", "-C", CHECKOUT, "archive", "--format=zip", RELEASE, "sidecar"], capture_output=True
    )
    if archive.returncode:
        pytest.skip("this clone lacks the released commit")
    folder = tmp_path_factory.mktemp("release")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder / "sidecar"


@pytest.fixture
def workspace(repo):
    git(write(repo, FILES), "init")
    git(repo, "add", "-A")
    git(repo, "commit", "-m", "Begin")
    return write(repo, {"AGENTS.md": "Run the tests before you commit.\n"})


def python(source, *arguments, given=""):
    """What a program prints, which is JSON or nothing, when it runs on one state of the source."""
    env = {**os.environ, "PYTHONPATH": str(source)}
    # The release printed a drive as it was given, and today's is always a capital.
    drive, rest = os.path.splitdrive(os.getcwd())
    done = subprocess.run(
        [sys.executable, *arguments], cwd=drive.upper() + rest, env=env, input=given.encode(), capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "null")


def lost(old, new, at=""):
    """The places where the new answer lacks something of the old. It may have more."""
    if any(at.endswith(f".{name}") for name in FREE_TO_CHANGE):
        return [] if type(old) is type(new) else [at]
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost(old[key], new.get(key, "missing"), f"{at}.{key}")]
    if isinstance(old, list) and isinstance(new, list):
        return [f"{at}: {each}" for each in old if all(lost(each, other, at) for other in new)]
    return [] if old == new else [f"{at}: {old!r} became {new!r}"]


def test_commands_answer_as_they_did(released, workspace):
    assert lost(*(python(source, "-c", COMMANDS, *CALLS) for source in (released, TODAY))) == []


def test_the_library_answers_as_it_did(released, workspace):
    old, new = (python(source, "-c", LIBRARY) for source in (released, TODAY))
    assert new["start"][: len(old["start"])] == old["start"]
    assert lost(old, new) == []


def test_registered_repositories_and_settings_open(released, workspace, cli):
    old = python(released, "-c", COMMANDS, "repos add team .", "guardrails --use team", "repos list")
    assert lost(old["repos list"]["json"], cli("repos", "list", "--json").json()) == []
    assert cli("guardrails", "Add retries").out == "Touch nothing outside.\nAdd retries"
    assert cli("repos", "update").out == "team is up to date.\n"


def test_a_write_that_the_release_denied_passes_when_it_is_repeated(released, workspace, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_DATA", str(home / "plugin"))
    (workspace / "rulescope.toml").unlink()

    def decision(source, session):
        call = {"hook_event_name": "PreToolUse", "tool_name": "Write", "session_id": session, "cwd": str(workspace)}
        call["tool_input"] = {"file_path": "web/CLAUDE.md", "content": "Use hooks.\n"}
        answer = python(source, "-m", "rulescope", "hook", given=json.dumps(call))
        return answer and answer["hookSpecificOutput"]["permissionDecision"]

    assert [decision(released, "one"), decision(TODAY, "one"), decision(TODAY, "two")] == ["deny", None, "deny"]
