"""What VS Code attached to requests in its Local harness, against the model. `scripts/editor-recorder` records it."""

import json
import os
import re
from pathlib import Path

import pytest

import rulescope
from rulescope import agents
from rulescope.workspace.tree import Tree
from scripts.conformance.scenario import HOME, Scenario, as_on_linux

RECORDING = Path(os.environ.get("EDITOR_RECORDING") or Path(__file__).parent / "recordings/editor/copilot.json")
CASES = json.loads(RECORDING.read_text(encoding="utf-8"))["scenarios"]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_local_harness(case, monkeypatch):
    # The recordings hold the profile's folder on Linux.
    monkeypatch.setattr(agents.agent, "__defaults__", ("linux",))
    scenario = Scenario.from_json(case)
    attached = [scenario.absolute(name) for name in scenario.read]
    git = {scenario.absolute(".git/HEAD"): ""} if scenario.git else {}
    reader = rulescope.MemoryReader(
        dict.fromkeys(attached, "") | git | scenario.absolute_files(), scenario.absolute_links()
    )
    for sent, path in zip(case["attached"], [None, *attached], strict=True):
        run = rulescope.start("copilot", [scenario.workspace], home=HOME, env={}, reader=reader)
        rules = [*run.launch.rules, *(run.touch(path, "mention").rules if path else ())]
        # VS Code attaches a file with no text too, and a link is named by where it leads.
        empty = {rule.real_path for rule in run.report().rules if rule.reason.code == "empty"}
        reals = (Tree(reader).real(each) for each in sent)
        assert sorted(rule.real_path for rule in rules for _ in rule.sent) == sorted(r for r in reals if r not in empty)
    entries = re.finditer(r"(?ms)^<(instruction|skill)>$.*?^</\1>$", f"{run.launch.text}\n{run.launch.listing.text}")
    assert sorted(as_on_linux(entry[0]) for entry in entries) == sorted(map(as_on_linux, case["listed"]))
