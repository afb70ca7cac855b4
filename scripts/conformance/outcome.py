"""What reached the model in a run, in the form that stored recordings have."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rulescope.core.tokens import count
from scripts.conformance.agents import Driver, strings, texts
from scripts.conformance.recorder import Recording
from scripts.conformance.scenario import ITEM_MARKER, MARKER, Scenario

Outcome = dict[str, Any]


class FailedRunError(Exception):
    """The agent stopped early or refused a step, so the run says nothing of its instructions."""


def observe(driver: Driver, scenario: Scenario, recording: Recording) -> Outcome:
    if driver.upload and recording.agent.status == 0:
        uploaded = sorted(driver.upload.observed(scenario, recording.agent.stdout))
        return {"at_launch": [], "after_read": [], "uploaded": uploaded}
    bodies, expected = recording.turns, len(recording.replies) + 1
    if scenario.subagent:
        expected -= 2 if driver.wait else 1
        bodies = list(filter(driver.is_subagent, bodies))[:expected]
    if recording.agent.status != 0 or len(bodies) != expected:
        said = (recording.agent.stderr + recording.agent.stdout).strip()[-400:]
        raise FailedRunError(f"exit {recording.agent.status} after {len(bodies)} turns: {said}")
    turns = ["\n".join(texts(body)) for body in bodies]
    for path, text in scenario.files.items():
        if not scenario.calls and re.fullmatch(r"DATA\d+\n", text) and not any(text.strip() in turn for turn in turns):
            raise FailedRunError(f"the read of {path} did not return the file")
    outcome = from_markers(scenario, turns)
    if named := driver.named_only(turns[0]):
        outcome["named_only"] = [scenario.relative(path) for path in named]
    if folder := driver.unordered_folder:
        steps = (outcome["at_launch"], *outcome.get("after_each_read", [outcome["after_read"]]))
        shared = [Counter(path.split(folder)[0] for path in step if folder in path) for step in steps]
        if any(count > 1 for step in shared for count in step.values()):
            outcome["rule_order_arbitrary"] = True
    logs = b"".join(recording.collected.values()).decode(errors="replace")
    if not scenario.subagent and (window := driver.window(recording.agent.stdout + logs)):
        outcome["window"] = window
    outcome["texts"] = _new_blocks(driver.instructions, scenario, bodies)
    if driver.listings:
        # The whole request is searched, tools and all, so that an item cannot arrive where the driver does not look.
        outcome["described"] = new_item_markers("\n".join(strings(body)) for body in bodies)
        outcome["request_tokens"] = _size(bodies[0])
        outcome["listings"] = _new_blocks(driver.listings, scenario, bodies)
    return outcome


def _size(body: dict[str, Any]) -> int:
    """The tokens of a request's texts and tools. An `input` may hold the tools, and gives each message a random id."""
    given = body.get("input", [])
    tools = [tool for holder in (body, *given) for tool in holder.get("tools", [])]
    words = texts(body | {"input": [each.get("content") for each in given]})
    return count("\n".join(words)) + count(json.dumps(tools, ensure_ascii=False, separators=(",", ":")))


def new_item_markers(turns: Iterable[str]) -> list[str]:
    """For each request, the items' markers that no earlier one held, as one text."""
    seen: set[str] = set()
    steps = []
    for turn in turns:
        markers = set(ITEM_MARKER.findall(turn))
        steps.append(" ".join(sorted(markers - seen)))
        seen |= markers
    return steps


def from_markers(scenario: Scenario, turns: Sequence[str]) -> Outcome:
    """`turns` holds all the text of each request. Files that are copies share a marker, and go by the first's name."""
    owners: dict[str, str] = {}
    for path, text in scenario.all_files.items():
        for marker in MARKER.findall(text):
            owners.setdefault(marker, path)
    steps: list[list[str]] = []
    for turn in turns:
        present = dict.fromkeys(owners[marker] for marker in MARKER.findall(turn) if marker in owners)
        steps.append([path for path in present if not any(path in step for step in steps)])
    counts = Counter(marker for marker in MARKER.findall(turns[-1]) if marker in owners)
    parts = [marker for marker in owners if "_" in marker]
    optional = {
        "after_each_read": steps[1:] if len(steps) > 2 else None,
        "repeated": {owners[marker]: count for marker, count in counts.items() if count > 1 and "_" not in marker},
        "parts_sent": [part for part in parts if part in counts],
        "parts_dropped": [part for part in parts if part not in counts],
    }
    later = [path for step in steps[1:] for path in step]
    return {"at_launch": steps[0], "after_read": later} | {key: value for key, value in optional.items() if value}


def _new_blocks(
    blocks_of: Callable[[dict[str, Any]], list[str]], scenario: Scenario, bodies: Sequence[dict[str, Any]]
) -> list[list[str]]:
    """For each request, the blocks that the one before it lacked; after a compaction, all of them."""
    actions = ["launch", *(action[0] for action in scenario.actions if action[0] != "edit")]
    steps = []
    earlier: list[str] = []
    for number, body in enumerate(bodies):
        blocks = blocks_of(body)
        new = list(blocks)
        for block in [] if actions[number : number + 1] == ["compact"] else earlier:
            if block in new:
                new.remove(block)
        steps.append(new)
        earlier = blocks
    return steps
