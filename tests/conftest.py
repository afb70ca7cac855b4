"""Gives every test a scratch home and a clean environment, and the fixtures that several share."""

import json
import os
import re
import sys
import tempfile
from functools import partialmethod
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from rulescope.cli import main
from rulescope.core import tokens
from rulescope.workspace.readers import DiskReader
from tests.support import CAN_LINK, NO_LINKS, WINDOWS, remove

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

NO_RIGHT_TO_LINK = 1314
AGENT_VARIABLES = (
    "CLAUDE",
    "CODEX",
    "CODDY",
    "GEMINI",
    "OPENCODE",
    "COPILOT",
    "CURSOR",
    "XDG_",
    "GIT_DIR",
    "GIT_INDEX",
    "ANTHROPIC",
)
MANAGED = re.compile(r"(/private)?/etc/|/Library/|.:.Program ?(Data|Files)", re.IGNORECASE)
# Where each system keeps a person's files, from the home.
SYSTEM_FOLDERS = {
    "win32": {
        "USERPROFILE": "",
        **dict.fromkeys(("APPDATA", "WIN_PD_OVERRIDE_APPDATA"), "AppData/Roaming"),
        **dict.fromkeys(("LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), "AppData/Local"),
    },
}
if WINDOWS:
    # The tests' own files are the same bytes everywhere. Rulescope leaves the encoding open only for ASCII.
    _read_text = Path.read_text
    Path.read_text = lambda path, encoding="utf-8", errors=None: _read_text(path, encoding, errors)
    Path.write_text = partialmethod(Path.write_text, encoding="utf-8", newline="\n")


def as_typed(argument):
    """A path has its drive in lower case, as in VS Code's terminal, while Rulescope and the tests write a capital."""
    text = str(argument)
    return text[0].lower() + text[1:] if isinstance(argument, Path) and argument.drive else text


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except OSError as error:
        if getattr(error, "winerror", None) == NO_RIGHT_TO_LINK:
            pytest.skip(NO_LINKS)
        raise


# A fixture may make links too.
pytest_runtest_setup = pytest_runtest_call


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    # On Windows this is on C:, wherever the workspaces are.
    folder = Path(tempfile.mkdtemp(prefix="home")).resolve() if WINDOWS else tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(AGENT_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    for name, inner in SYSTEM_FOLDERS.get(sys.platform, {}).items():
        monkeypatch.setenv(name, str(folder / inner))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    if WINDOWS and CAN_LINK:
        # Git for Windows keeps this among the system's settings.
        for name, value in {"COUNT": "1", "KEY_0": "core.symlinks", "VALUE_0": "true"}.items():
            monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    # This machine's managed files stay out: of other processes by the variable, and of this one whatever its `env`.
    monkeypatch.setenv("RULESCOPE_SYSTEM_ROOT", str(folder / "system"))
    kind = DiskReader.kind
    monkeypatch.setattr(DiskReader, "kind", lambda self, path: None if MANAGED.match(path) else kind(self, path))
    yield folder
    tokens.keep_counts_in(None)
    if WINDOWS:
        remove(folder)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty folder, which is also the current one."""
    folder = tmp_path / "repo"
    folder.mkdir()
    monkeypatch.chdir(as_typed(folder))
    return folder


@pytest.fixture
def cli(capsys):
    """Runs the command in this process. The result has `status`, `out`, `err` and `json()`."""

    def call(*arguments):
        status = main([as_typed(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return call
