"""A built wheel, installed by pip with its dependencies alone, works outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support import WINDOWS, WINE, write

CHECKOUT = Path(__file__).parent.parent
# Taken before the tests' scratch home, so that pip finds its own configuration.
PIP_ENVIRONMENT = dict(os.environ)


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True, env=PIP_ENVIRONMENT)


@pytest.mark.skipif(WINE, reason="the locked tiktoken needs a library that Wine lacks")
def test_an_installed_wheel_counts_tokens_with_nothing_on_the_path(tmp_path, repo, home):
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, CHECKOUT)
    venv.create(tmp_path / "venv")
    locked = ("--constraint", CHECKOUT / "requirements/lock.txt")
    pip("--python", tmp_path / "venv", "install", "--no-compile", *locked, *tmp_path.glob("*.whl"))

    write(repo, {"AGENTS.md": "one two three"})
    command = [
        tmp_path / "venv" / ("Scripts/rulescope.exe" if WINDOWS else "bin/rulescope"),
        "show",
        "--agent",
        "codex",
        "--json",
    ]
    env = {"HOME": str(home), "RULESCOPE_SYSTEM_ROOT": str(home), "PATH": ""}
    if WINDOWS:
        env |= {name: os.environ[name] for name in ("SYSTEMROOT", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA")}
    report = json.loads(subprocess.check_output(command, env=env))
    assert [(rule["label"], rule["tokens"]) for rule in report["rules"]] == [("AGENTS.md", 3)]
