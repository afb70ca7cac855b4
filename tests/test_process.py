"""What makes the command's own process quick changes nothing that it says."""

import subprocess
import sys

import pytest

from rulescope import agents
from tests.support import write

LOADED = "import sys; from rulescope.cli import console; console(); print(*sys.modules, file=sys.stderr)"


def in_a_process(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("arguments", [["--help"], ["show", "--help"], ["show", "--agent"], ["shwo"], ["who"]])
def test_help_and_wrong_calls_read_as_argparse_words_them(arguments, repo, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    here = cli(*arguments)
    assert in_a_process("-m", "rulescope", *arguments) == (here.status, here.out, here.err)


def test_a_check_on_several_processors_finds_what_one_does(repo, cli):
    files = {"AGENTS.md": "Weigh it.\n", "CLAUDE.md": "Ship it.\n", ".claude/skills/ship.md": "Steps."}
    write(repo, files | {f"src/m{number}.py": "" for number in range(300)})
    here = cli("check", "--json")
    assert {"no-ref", "undiscovered"} <= {finding["code"] for finding in here.json()["findings"]}
    assert in_a_process("-m", "rulescope", "check", "--json") == (here.status, here.out, here.err)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="dataclasses then needs inspect")
def test_a_check_of_plain_files_loads_no_slow_module(repo):
    """A dataclass without a docstring is enough to load `inspect`."""
    write(repo, {"AGENTS.md": "Weigh it.\n", "rulescope.toml": f"agents = {list(agents.IDS)}\n"})
    _, _, said = in_a_process("-c", LOADED, "check")
    assert {"inspect", "gettext", "yaml", "markdown_it", "tiktoken"}.isdisjoint(said.split())
    assert "rulescope.agents.coddy.model" in said.split()
