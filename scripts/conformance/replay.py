"""Runs scenarios from files against a real agent: new ones to learn from, and stored ones to find drift."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from scripts.conformance import cases
from scripts.conformance.outcome import FailedRunError, Outcome, observe
from scripts.conformance.prediction import disagreements
from scripts.conformance.recorder import Installed, record
from scripts.conformance.scenario import Scenario

_LISTS_OF_FILES = ("at_launch", "after_read")
_OTHER_RESULTS = ("repeated", "parts_sent", "parts_dropped", "named_only", "uploaded")
# Older cases lack these.
_LATER_RESULTS = ("texts", "described", "listings", "window")
_EXCERPT_CHARACTERS = 100


@dataclass(frozen=True)
class Selection:
    files: Sequence[Path]
    only: Sequence[str]
    store: bool
    # A folder that gets each run's full requests and output.
    requests: Path | None


def run(agent: Installed, selection: Selection) -> list[str]:
    problems = []
    chosen = [
        case
        for path in selection.files
        for case in cases.load(path)
        if any(fnmatchcase(case["id"], pattern) for pattern in selection.only)
    ]
    for case in chosen:
        found = _run_one(agent, case, selection)
        problems += [f"{case['id']}: {line}" for line in found[:1]]
        print(*(f"    {line}\n" for line in found), sep="", end="")
    print(f"  {len(chosen) - len(problems)} of {len(chosen)} agree")
    return problems if chosen else ["no scenario was chosen"]


def _run_one(agent: Installed, case: dict[str, Any], selection: Selection) -> list[str]:
    scenario = Scenario.from_json(case).marked()
    recording = record(agent, scenario)
    if selection.requests:
        selection.requests.mkdir(parents=True, exist_ok=True)
        log = {"output": recording.agent.stdout + recording.agent.stderr, "requests": recording.requests}
        (selection.requests / Path(f"{scenario.id}.json").name).write_text(json.dumps(log, indent=1))
    try:
        outcome = observe(agent.driver, scenario, recording)
    except FailedRunError as error:
        print(f"  {scenario.id}")
        return [f"the run failed: {error}"]
    print(
        f"  {scenario.id}",
        *(
            f"{key}={outcome[key]}"
            for key in (*_LISTS_OF_FILES, *_OTHER_RESULTS, "described")
            if any(outcome.get(key, ()))
        ),
    )
    if selection.store:
        cases.store(agent.driver.id, agent.version, scenario, outcome)
    drift = changes(case, outcome) if "at_launch" in case else []
    # Raw tool calls have no counterpart in the library.
    return drift or ([] if scenario.calls else disagreements(agent.driver.id, scenario, outcome))


def changes(stored: Outcome, outcome: Outcome) -> list[str]:
    """One line for each result of a stored case that a new run gives otherwise."""

    def comparable(result: Outcome, key: str) -> object:
        # A case with no texts may come from a file system with another order of listing.
        loosely = key in _LISTS_OF_FILES and stored.get("rule_order_arbitrary") and "texts" not in stored
        return sorted(result[key]) if loosely else result.get(key)

    keys = [*_LISTS_OF_FILES, *_OTHER_RESULTS, *(key for key in _LATER_RESULTS if key in stored)]
    return [
        f"drift in {key}: {_difference(stored.get(key), outcome.get(key))}"
        for key in keys
        if comparable(stored, key) != comparable(outcome, key)
    ]


def _difference(was: object, now: object) -> str:
    """The two around the place where they part ways."""
    texts = [json.dumps(value, ensure_ascii=False) for value in (was, now)]
    at = next((at for at, (one, other) in enumerate(zip(*texts, strict=False)) if one != other), 0)
    start = max(0, at - _EXCERPT_CHARACTERS)
    before, after = (f"{'…' if start else ''}{text[start : at + _EXCERPT_CHARACTERS]}" for text in texts)
    return f"was {before}, is {after}"
