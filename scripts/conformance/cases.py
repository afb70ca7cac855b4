"""The stored recordings under tests/recordings, which `npm test` replays against our models."""

import json
from pathlib import Path
from typing import Any

from rulescope import agents
from scripts.conformance.outcome import Outcome
from scripts.conformance.scenario import Scenario

FOLDER = Path(__file__).parents[2] / "tests" / "recordings"
SCHEMA = 1


def stored_files(agent: str, version: str | None = None) -> list[Path]:
    """Those of one version: by default the one that Rulescope models. The others are kept as a record."""
    wanted = version or agents.SPECS[agent].version
    own = (path for path in FOLDER.glob("*.json") if path.name.partition(".")[0] == agent)
    return sorted(path for path in own if _version(path) == wanted)


def _version(path: Path) -> str:
    return path.stem.partition(".")[2] or json.loads(path.read_text(encoding="utf-8"))["version"]


def load(path: Path) -> list[dict[str, Any]]:
    """Reads a recording, or a bare list of scenarios."""
    document = json.loads(path.read_text(encoding="utf-8"))
    return document if isinstance(document, list) else [*document["scenarios"], *document.get("extra_scenarios", [])]


def store(agent: str, version: str, scenario: Scenario, outcome: Outcome) -> Path:
    """Adds a case, or replaces the one with its id. Each version of an agent has a file of its own."""
    # Windows has no such module, and only replays.
    import fcntl

    path = FOLDER / f"{agent}.{version}.json"
    FOLDER.mkdir(exist_ok=True)
    with path.open("a+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        cases = {case["id"]: case for case in load(path)} if path.stat().st_size else {}
        cases[scenario.id] = scenario.to_json() | outcome
        document = {"schema": SCHEMA, "agent": agent, "version": version, "scenarios": list(cases.values())}
        file.truncate(0)
        file.write(json.dumps(document, indent=1) + "\n")
    return path
