"""The command line of the conformance suite."""

import argparse
import json
import random
import sys
from pathlib import Path

from rulescope.agents import SPECS
from scripts.conformance import cases, proofs, replay
from scripts.conformance.agents import drivers
from scripts.conformance.recorder import Installed, install

# Seeds are drawn from a range so wide that two runs will hardly ever share a workspace.
_SEEDS = 1_000_000_000
_COUNT = 20


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="npm run conformance --",
        description="Runs real agents offline against a mock model, and compares what they send with our predictions.",
    )
    add = parser.add_argument
    add("--agent", action="append", choices=drivers(), help="may be repeated (default: all)")
    add("--version", help="of the one --agent: a number, or an npm tag such as latest (default: the one modelled)")
    add("--seed", type=int, default=random.randrange(_SEEDS), help="of the first workspace (default: a fresh one)")
    add("--count", type=int, help=f"random workspaces for each agent (default: {_COUNT}, or the proof's own)")
    add("--no-shrink", action="store_true", help="leave a disagreement as large as it was found")
    add("--store", action="store_true", help="keep each disagreement, or each scenario given, in tests/recordings")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--proof", action="append", choices=proofs.names(), help="may be repeated (default: all)")
    mode("--record", type=Path, metavar="FILE", help="run this JSON list of scenarios on the one --agent")
    mode("--replay", action="store_true", help="run the stored recordings again, and report drift")
    mode("--latest", action="store_true", help="the same on each agent's newest release")
    add("--only", action="append", metavar="GLOB", help="with --record, --replay or --latest: the ids to run")
    add("--requests", type=Path, metavar="DIR", help="with the same: write the full requests here")
    arguments = parser.parse_args()
    if arguments.latest and arguments.version:
        parser.error("--latest chooses the version itself")
    if (arguments.version or arguments.record) and len(arguments.agent or ()) != 1:
        parser.error("--version and --record need exactly one --agent")
    if arguments.count is not None and arguments.count < 1:
        parser.error("--count must be at least 1")
    return arguments


def _problems(agent_id: str, arguments: argparse.Namespace) -> list[str]:
    def announced(title: str) -> Installed:
        agent = install(drivers()[agent_id], "latest" if arguments.latest else arguments.version)
        modelled = SPECS[agent_id].version
        other = "" if agent.version == modelled else f" (Rulescope models {modelled})"
        print(f"{agent_id} {agent.version}{other}: {title}", flush=True)
        return agent

    if arguments.record or arguments.replay or arguments.latest:
        files = [arguments.record] if arguments.record else cases.stored_files(agent_id)
        selection = replay.Selection(files, arguments.only or ["*"], arguments.store, arguments.requests)
        return replay.run(announced(", ".join(path.name for path in files)), selection)
    problems = []
    for name in arguments.proof or proofs.names():
        if agent_id in (proof := proofs.load(name)).AGENTS:
            count = arguments.count or getattr(proof, "COUNT", _COUNT)
            options = proofs.Options(arguments.seed, count, not arguments.no_shrink, arguments.store)
            problems += [f"{name}: {line}" for line in proof.prove(announced(name), options)]
    return problems


def main() -> int:
    arguments = _arguments()
    problems, status = [], 0
    for agent in arguments.agent or drivers():
        try:
            problems += [f"{agent}: {line}" for line in _problems(agent, arguments)]
        except (OSError, json.JSONDecodeError) as error:
            # One release that cannot be installed must not hide the drift of the others.
            problems.append(f"{agent}: it cannot run. {error}")
            status = 2
    print(f"\nProblems: {len(problems)}" if problems else "\nNo problems.", *problems, sep="\n  ")
    return status or int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
