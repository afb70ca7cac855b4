"""Installs a real agent from npm, and records what it sends in one scenario."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rulescope import agents
from scripts.conformance import jail
from scripts.conformance.agents import NODE_22, PACKAGES, Driver
from scripts.conformance.generator import merged
from scripts.conformance.jail import Bind, Command, Finished
from scripts.conformance.mock import FULL_WINDOW_TOKENS, Reply, Request
from scripts.conformance.scenario import HOME, Scenario

STORE = Path(os.environ.get("RECORDER_DIR") or Path(tempfile.gettempdir()) / "rulescope-recorder")


@dataclass(frozen=True)
class Installed:
    driver: Driver
    version: str
    folder: Path


@dataclass(frozen=True)
class Recording:
    agent: Finished
    # Everything that the mock was asked, in order.
    requests: list[Request]
    replies: list[Reply]
    after: list[Finished]
    # The files asked for with `collect`, by their absolute path in the jail.
    collected: dict[str, bytes]

    @property
    def turns(self) -> list[dict[str, Any]]:
        return [request["body"] for request in self.requests if request["turn"]]


def install(driver: Driver, version: str | None = None) -> Installed:
    """`version` is a number or an npm tag such as `latest`; by default, the one that Rulescope models."""
    wanted = version or agents.agent(driver.id).spec.version
    if not wanted[0].isdigit():
        wanted = _npm("view", f"{driver.package}@{wanted}", "version")
    packages = STORE / "pkgs"
    for manifest in packages.glob(f"{driver.id}*/node_modules/{driver.package}/package.json"):
        if json.loads(manifest.read_text())["version"] == wanted:
            return Installed(driver, wanted, packages / manifest.relative_to(packages).parts[0])
    packages.mkdir(parents=True, exist_ok=True)
    # Installed aside and then renamed, so that an interrupted download is never taken for an agent.
    with tempfile.TemporaryDirectory(dir=packages) as aside:
        prefix = Path(aside, "agent")
        package = f"{driver.package}@{wanted}"
        _npm("install", package, "--prefix", str(prefix), "--ignore-scripts", "--no-audit")
        return Installed(driver, wanted, prefix.rename(packages / f"{driver.id}@{wanted}"))


def _npm(*arguments: str) -> str:
    # `npm run --silent` hands its level down, and an install that says nothing would look failed.
    done = subprocess.run(["npm", *arguments, "--loglevel=warn"], capture_output=True, text=True)
    if done.returncode or not done.stdout.strip():
        raise OSError(f"`npm {' '.join(arguments[:2])}` failed. {done.stderr.strip()}")
    return done.stdout.strip()


def _node_22() -> Bind:
    """Node 22 from conda-forge, installed on first use. It finds its libraries from wherever it is put."""
    folder = STORE / "node@22"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=STORE) as aside:
            installer = Path(__file__).parents[1] / "conda_install.py"
            done = subprocess.run([sys.executable, installer, "nodejs=22", f"{aside}/node"], capture_output=True)
            if done.returncode:
                raise OSError(f"Node 22 could not be installed. {done.stderr.decode(errors='replace').strip()}")
            if not folder.exists():
                Path(aside, "node").rename(folder)
    return Bind(folder, NODE_22.removesuffix("/bin/node"))


def rulescope_binds() -> list[Bind]:
    """What `[sys.executable, "-m", "rulescope"]` needs to run in the jail, each at the path that it has outside."""
    folders = {Path(sys.base_prefix), Path(sys.prefix), Path(__file__).parents[2] / "sidecar"} - {Path("/usr")}
    return [Bind(folder, str(folder)) for folder in sorted(folders)]


def record(
    agent: Installed,
    scenario: Scenario,
    *,
    replies: Sequence[Reply] | None = None,
    argv: Sequence[str] | None = None,
    stdin: str = "",
    binds: Sequence[Bind] = (),
    before: Sequence[Command] = (),
    after: Sequence[Command] = (),
    collect: Sequence[str] = (),
) -> Recording:
    """Runs the agent once, in a jail that is gone when this returns.

    `replies` scripts the model's tool calls and token counts, in place of the scenario's. `argv` replaces the agent's
    whole command line. `before` and `after` run in the same jail, with the same HOME and environment as the agent.
    `collect` names files to hand back, as patterns relative to HOME; by default, the driver's logs.
    """
    driver = agent.driver
    launch = driver.launch(scenario)
    script = list(script_of(driver, scenario) if replies is None else replies)
    files = scenario.absolute_files()
    for name, settings in launch.settings.items():
        path = f"{HOME}/{name}"
        files[path] = json.dumps(merged(settings, json.loads(files.get(path, "{}"))))
    mounts = [Bind(agent.folder / "node_modules", PACKAGES), *binds]
    if NODE_22 in launch.argv:
        mounts.append(_node_22())
    if launch.cache:
        cache = STORE / "caches" / f"{driver.id}@{agent.version}"
        cache.mkdir(parents=True, exist_ok=True)
        shutil.chown(cache, jail.USER_ID, jail.USER_ID)
        mounts.append(Bind(cache, f"{HOME}/{launch.cache}", writable=True))
    cwd = scenario.absolute(scenario.cwd)
    env = {"HOME": HOME, "PATH": "/usr/bin", "SHELL": "/bin/bash", "LANG": "C.UTF-8", "PWD": cwd}
    preparation = [*_git_commands(scenario), *before]
    job = jail.Job(
        commands=[*preparation, Command(argv or [*launch.argv, *scenario.args], stdin), *after],
        cwd=cwd,
        env={name: value for name, value in {**env, **launch.env, **scenario.env}.items() if value is not None},
        replies=script,
        binds=mounts,
        tree=jail.Tree(
            files=files,
            links=scenario.absolute_links(),
            folders=[HOME, scenario.workspace, cwd],
            fifos=[scenario.absolute(path) for path in scenario.fifos],
            unreadable=[scenario.absolute(path) for path in scenario.unreadable],
        ),
        collect=collect or driver.logs,
    )
    with tempfile.TemporaryDirectory(prefix="run-", dir=STORE) as scratch:
        result = jail.run(job, Path(scratch))
    for command, finished in zip(preparation, result.commands, strict=False):
        if finished.status != 0:
            raise OSError(f"`{' '.join(command.argv)}` failed in the jail: {finished.stderr.strip()}")
    finished, *later = result.commands[len(preparation) :]
    return Recording(finished, result.requests, script, later, result.collected)


def script_of(driver: Driver, scenario: Scenario) -> list[Reply]:
    """The answers of the model that make the agent take the scenario's steps."""
    if scenario.calls:
        return [Reply(tool, arguments) for tool, arguments in scenario.calls]
    script = [driver.delegate(scenario.subagent)] if scenario.subagent and driver.delegate else []
    edits: dict[str, str] = {}
    for action, *operands in scenario.actions:
        if action == "edit":
            edits[scenario.absolute(operands[0])] = operands[1]
        elif action == "compact":
            script.append(replace(driver.idle, input_tokens=FULL_WINDOW_TOKENS, edits=edits))
            edits = {}
        else:
            path = scenario.absolute(operands[0])
            script.append(replace(driver.read(path) if action == "read" else driver.write(path), edits=edits))
            edits = {}
    return [*script, driver.wait] if scenario.subagent and driver.wait else script


def _git_commands(scenario: Scenario) -> list[Command]:
    commands = [["init", "-q", "-b", "main", "--template="]] if scenario.git else []
    if scenario.commit:
        commands += [["add", "-A"], ["-c", "user.name=u", "-c", "user.email=u@example.invalid", "commit", "-qm", "a"]]
    return [Command(["git", *arguments], cwd=scenario.workspace) for arguments in commands]
