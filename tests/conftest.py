"""Gives every test a scratch home and a clean environment, and the fixtures that several share."""

import json
import os
import re
from types import SimpleNamespace

import pytest
from hypothesis import settings

from rulescope.cli import main
from rulescope.core import tokens
from rulescope.workspace.readers import DiskReader

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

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


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(AGENT_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # This machine's managed files stay out: of other processes by the variable, and of this one whatever its `env`.
    monkeypatch.setenv("RULESCOPE_SYSTEM_ROOT", str(folder / "system"))
    kind = DiskReader.kind
    monkeypatch.setattr(DiskReader, "kind", lambda self, path: None if MANAGED.match(path) else kind(self, path))
    yield folder
    tokens.keep_counts_in(None)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty folder, which is also the current one."""
    folder = tmp_path / "repo"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def cli(capsys):
    """Runs the command in this process. The result has `status`, `out`, `err` and `json()`."""

    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return call
