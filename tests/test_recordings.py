"""Replays what real agents sent against our models of them."""

import json
import os
import re
from itertools import groupby
from pathlib import Path

import pytest

import rulescope
from rulescope.agents import every_agent
from tests.support import HOME, absolute

WORKSPACE = "/srv/outer/parent/repo"
MODELLED = {model.about.id for model in every_agent()}
CASES = [
    pytest.param(recording["agent"], scenario, id=f"{recording['agent']}-{scenario['id']}")
    for path in sorted(Path(__file__).with_name("recordings").glob("*.json"))
    if (recording := json.loads(path.read_text()))["agent"] in MODELLED
    for scenario in recording["scenarios"]
]


def order(paths, arbitrary):
    """The paths, with each run of files from one rules folder sorted if the file system chose their order."""
    if not arbitrary:
        return paths
    groups = groupby(paths, lambda path: path.split(".claude/rules/")[0] if ".claude/rules/" in path else None)
    return [path for _, group in groups for path in sorted(group)]


@pytest.mark.parametrize(("agent", "scenario"), CASES)
def test_the_model_predicts_what_the_agent_sent(agent, scenario):
    root = scenario.get("workspace", WORKSPACE)
    named = {**scenario["files"], **{f"~/{name}": text for name, text in scenario["home"].items()}}
    files = {absolute(name, root): text for name, text in named.items()}
    if scenario["git"]:
        files[f"{root}/.git/HEAD"] = ""
    links = {absolute(name, root): target for name, target in scenario["symlinks"].items()}
    run = rulescope.start(agent, [root], scenario["cwd"], HOME, reader=rulescope.MemoryReader(files, links))
    later = [run.read(os.path.join(root, name)) for name in scenario["read"]]
    rules = [rule for rule in run.report().rules if re.search(r"MK\d", "".join(rule.sent))]
    arbitrary = scenario.get("rule_order_arbitrary")
    for state, key in (("launch", "at_launch"), ("touch", "after_read")):
        predicted = [rule.real_path for rule in rules if rule.state == state]
        assert order(predicted, arbitrary) == order([absolute(name, root) for name in scenario[key]], arbitrary)
    text = "\n".join(delivery.text for delivery in (run.launch, *later))
    markers = set(re.findall(r"MK\d{3}_[a-z0-9]+", text))
    assert markers == set(scenario.get("parts_sent", []))
    repeated = {absolute(name, root): copies for name, copies in scenario.get("repeated", {}).items()}
    assert {rule.real_path: rule.copies for rule in rules if rule.copies > 1} == repeated
