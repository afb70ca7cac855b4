"""A prompt that `rulescope guardrails` pipes into a real agent reaches the model byte for byte."""

import shlex
import sys

from scripts.conformance.agents import texts
from scripts.conformance.jail import Command
from scripts.conformance.proofs import Options
from scripts.conformance.recorder import Installed, record, rulescope_binds
from scripts.conformance.scenario import HOME, Scenario

AGENTS = ("codex", "claude")
# What stands in the prompt's place on each command line, for the agent to read its standard input.
_FROM_STDIN = {"codex": ["-"], "claude": []}
_OBJECTIVE = 'Add "retries" to $CLIENT, é {packages_context}'
_EXPECTED = f"Team rules\n   Approved python packages: requests, httpx\nUSER OBJECTIVE\n{_OBJECTIVE}"
_SCENARIO = Scenario(
    "guardrails",
    files={"rulescope.toml": "guardrails_enabled = false\n"},
    home={
        "team/guardrails/system-prompt.md": "Team rules\n{packages_context}\nUSER OBJECTIVE\n",
        "team/packages/python/approved.txt": "requests\nhttpx\n",
    },
)


def prove(agent: Installed, options: Options) -> list[str]:
    rulescope = [sys.executable, "-m", "rulescope"]
    identity = ["-c", "user.name=u", "-c", "user.email=u@example.invalid"]
    preparation = [
        ["git", "init", "-q"],
        ["git", "add", "-A"],
        ["git", *identity, "commit", "-qm", "a"],
        [*rulescope, "repos", "add", "team", "."],
        [*rulescope, "guardrails", "--use", "team"],
    ]
    launch = agent.driver.launch(_SCENARIO).argv
    reader = [
        part for word in launch for part in (_FROM_STDIN[agent.driver.id] if word == _SCENARIO.prompt else [word])
    ]
    pipeline = f"{shlex.join([*rulescope, 'guardrails', _OBJECTIVE])} | {shlex.join(reader)}"
    recording = record(
        agent,
        _SCENARIO,
        argv=["bash", "-o", "pipefail", "-c", pipeline],
        binds=rulescope_binds(),
        before=[Command(argv, cwd=f"{HOME}/team") for argv in preparation],
    )
    if recording.agent.status != 0 or not recording.turns:
        return [f"the pipeline ended with {recording.agent.status}: {recording.agent.stderr.strip()[-400:]}"]
    if _EXPECTED not in texts(recording.turns[0]):
        return ["no message of the first request is the piped prompt"]
    print("  the piped prompt reached the model whole")
    return []
