"""What follows from the agents' specs, and that a new agent is one module."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from rulescope import agents
from rulescope.analysis.run import Run
from rulescope.checks.layout.tiers import foreign_places
from rulescope.workspace.snapshot import open_workspace
from scripts.plugin import ROOT as PROJECT
from tests.support import HOME, ROOT, memory, needs_shell, write

TOY = '''
"""An agent that sends a file of .toy/guides when a path that it names is read."""

from rulescope.agents.base import Agent, Scope
from rulescope.agents.helpers import reason_for
from rulescope.agents.spec import PlaceSpec, Spec
from rulescope.core import paths
from rulescope.formats import globs
from rulescope.formats.dialects import Dialect, Key
from rulescope.formats.fields import Field, split_header


class Covers(Dialect):
    ending = ".md"
    keys = (Key("covers", " $1", ("a/**",), "The files that bring this rule."),)


GUIDES = PlaceSpec(".toy/guides", "folder", (Covers(),))
TOY_MD = PlaceSpec("TOY.md", written_for="Toy")
SPEC = Spec("toy", "Toy", "1", "source", 1000, (TOY_MD, GUIDES), signs=(".toy",), triggers=("read",))


class Toy(Agent):
    def launch(self, step):
        return self.send(step, lambda scope: scope.mode == "always")

    def touch(self, step, path, action):
        return self.send(step, lambda scope: scope.covers(path))

    def send(self, step, is_due):
        snapshot, texts = step.snapshot, []
        for path in step.walk(paths.join(step.workspace.cwd, GUIDES.name)):
            scope = self.scope(snapshot, self.place(snapshot, path))
            if is_due(scope) and not step.has(snapshot.real(path)):
                texts.append(step.send(snapshot.read(path), scope.text, reason_for(step, scope)))
        return "".join(texts)

    def scope(self, snapshot, place):
        fields, body = split_header(snapshot.read(place.path).text)
        if pattern := (fields or {}).get("covers", Field()).value:
            return Scope("paths", place.owner, body, (pattern,), globs.anchored([pattern]))
        return Scope("always", place.owner, body)


AGENT = Toy
'''
COMPLETE = """
import json, pathlib
from tests.lsp.language_client import Client
client = Client(pathlib.Path.cwd())
print(json.dumps(client.ask("completion", ".toy/guides/new.md", position={"line": 1, "character": 0})))
client.close()
"""
FILES = {
    ".git/HEAD": "",
    "src/a.py": "",
    "TOY.md": "Be kind.",
    ".toy/guides/python.md": "---\ncovers: src/**\n---\nType it.\n",
    ".toy/guides/dead.md": "---\ncovers: gone/**\n---\nNever.\n",
    ".toy/guides/new.md": "---\n\n---\nText\n",
}


@pytest.fixture
def with_toy(tmp_path, repo):
    """Runs Python in a workspace, on a copy of the project that has one more module."""
    copy = tmp_path / "project"
    for name in ("sidecar", "scripts", "plugin"):
        shutil.copytree(PROJECT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    write(copy, {"sidecar/rulescope/agents/toy.py": TOY})
    write(repo, FILES)
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (copy / "sidecar", copy, PROJECT)))}

    def python(*arguments):
        done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)
        assert done.stderr == ""
        return json.loads(done.stdout or "null")

    return python


def test_the_commands_know_a_new_agent(with_toy):
    shown = with_toy("-m", "rulescope", "show", "--json", "--agent", "toy", "src/a.py")
    states = {os.path.basename(rule["label"]): rule["state"] for rule in shown["rules"]}
    assert (states["new.md"], states["python.md"], states["dead.md"]) == ("launch", "touch", "waiting")
    *others, toy = with_toy("-m", "rulescope", "who", "--json", "python")["agents"]
    assert (toy["agent"], toy["files"], {other["when"] for other in others}) == ("toy", ["src/a.py"], {"never"})
    found = {(each["code"], each["path"]) for each in with_toy("-m", "rulescope", "check", "--json")["findings"]}
    assert found >= {("dead-glob", ".toy/guides/dead.md"), ("foreign-config", "TOY.md")}


def test_completion_knows_a_new_agent(with_toy):
    assert [(item["label"], item["detail"]) for item in with_toy("-c", COMPLETE)] == [("covers", "Read by Toy")]


@needs_shell
def test_the_prefilter_knows_a_new_agent(with_toy, tmp_path, repo):
    def passes(project, name):
        payload = json.dumps({"tool_input": {"file_path": str(tmp_path / name)}})
        argv, env = ["bash", project / "plugin/hooks/prefilter.sh"], {**os.environ, "RULESCOPE_COMMAND": "echo"}
        return subprocess.run(argv, input=payload, env=env, capture_output=True, text=True).stdout == "hook\n"

    with_toy("-m", "scripts.plugin")
    for name in (".toy/guides/a.md", "TOY.md"):
        assert (passes(PROJECT, name), passes(tmp_path / "project", name)) == (False, True)


@pytest.mark.parametrize(
    ("names", "released"),
    [
        (agents.IDS, "default claude codex gemini opencode copilot-cli copilot cursor coddy levelcode"),
        (
            agents.FILES,
            "AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md .claude/CLAUDE.md .claude/AGENTS.md GEMINI.md "
            ".github/copilot-instructions.md .cursorrules CONTEXT.md DESIGN.md",
        ),
        (agents.FOLDERS, ".claude/rules .github/instructions .cursor/rules .coddy/rules .agents/rules .codex/rules"),
        (foreign_places(), ".cursorrules .cursor/rules .github/copilot-instructions.md .windsurfrules GEMINI.md"),
    ],
)
def test_agents_and_places_are_listed_in_their_released_order(names, released):
    assert [name for name in names if name in released.split()] == released.split()


def test_the_specs_load_no_model():
    code = "import sys, rulescope.agents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith("rulescope.agents.") and name.count(".") > 2] == []


@pytest.mark.parametrize(("platform", "arrives"), [("linux", False), ("win32", True)])
def test_a_model_takes_its_platform_from_the_target(platform, arrives):
    reader = memory({".coddy/rules/a.mdc": "---\nglobs: SRC/**\n---\nRule."})
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=reader)
    assert bool(Run(agents.agent("coddy", platform), snapshot.fresh).read("src/a.py").text) == arrives
