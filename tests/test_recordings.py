"""Replays what real agents sent against our models of them."""

from dataclasses import replace

import pytest

from rulescope.agents import every_agent
from scripts.conformance import cases
from scripts.conformance.prediction import disagreements
from scripts.conformance.scenario import Scenario

# Our models take no command-line flags, and this one changes what is loaded.
UNMODELLED_FLAG = "--add-dir"
ACTIONS = {
    **dict.fromkeys(["Read", "read", "view"], "read"),
    **dict.fromkeys(["Write", "write", "write_file", "create"], "write"),
    **dict.fromkeys(["Bash", "bash", "run_shell_command", "exec"], "shell"),
    **dict.fromkeys(["glob", "grep_search"], "search"),
    "list_directory": "list",
}
CASES = [
    pytest.param(agent, case, id=f"{agent}-{case['id']}")
    for agent in (model.about.id for model in every_agent())
    for path in cases.stored_files(agent)
    for case in cases.load(path)
    if UNMODELLED_FLAG not in case.get("args", [])
]


def step(scenario, tool, arguments):
    """The library's action and path for a raw tool call."""
    if isinstance(arguments, str):
        return [ACTIONS[tool], "."]
    if "command" in arguments:
        program, path = arguments["command"].split()
        return ["list" if program == "ls" else "shell", path]
    key = next(key for key in ("file_path", "filePath", "path", "dir_path", "pattern") if key in arguments)
    path = scenario.relative(arguments[key])
    is_folder = any(name.startswith(f"{path}/") for name in scenario.files)
    return ["list" if is_folder and ACTIONS[tool] == "read" else ACTIONS[tool], path]


def scenario_of(case):
    scenario = Scenario.from_json(case)
    if scenario.calls:
        return replace(scenario, read=[], steps=[step(scenario, *call) for call in scenario.calls])
    return scenario


@pytest.mark.parametrize(("agent", "case"), CASES)
def test_the_model_predicts_what_the_agent_sent(agent, case):
    assert disagreements(agent, scenario_of(case), case) == []
