"""Loads and checks the agents' cases: those in recordings/, from real agents, and those written in cases/.

A file is named after its agent and holds `scenarios`. Each has an `id` and the inputs of a conformance `Scenario`:
`files`, `symlinks`, `unreadable`, `cwd`, `env` and `steps`, such as `[read, a.py]`, `[edit, a.md, text]` or
`[compact]`. A written case may also have editor `settings`, and a `subagent`. A recording expects what the agent sent.
A written case expects any of these:

- `sent`: for the launch and each step but an edit, the markers in its text. A file holds a marker such as `<root>`.
- `ends`: how each of those texts ends. In both, "" means that a step sends nothing.
- `text`: the whole text at launch.
- `rows`: some files' state and reason at the end, with `?` if it is not certain. `all_rows` has every file, and the
  loaded ones in order.
- `items`: the same for items, with how each is listed. Where several share a label, the key is `label#name`.
- `doubts`: without `all_rows`, the files whose verdict is not certain. By default none is.
- `notes`: each note's code, file name, line and some of its words. By default there is none.
"""

import re
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml

import rulescope
from rulescope import agents
from scripts.conformance import cases
from scripts.conformance.prediction import disagreements
from scripts.conformance.scenario import Scenario, as_on_linux
from tests.editable import Editable
from tests.support import HOME, ROOT, WINDOWS
from tests.windows_cases import for_windows, has_linux_folders

# Why a case fails, by its agent and id. One that starts to pass fails the suite until it is taken out.
KNOWN_FAILURES = {}
INPUTS = {"id", "files", "symlinks", "unreadable", "cwd", "env", "settings", "steps", "subagent"}
EXPECTATIONS = {"sent", "ends", "text", "rows", "all_rows", "items", "doubts", "notes"}
ACTIONS = {
    **dict.fromkeys(["Read", "read", "view"], "read"),
    **dict.fromkeys(["Write", "write", "write_file", "create"], "write"),
    **dict.fromkeys(["Bash", "bash", "run_shell_command", "exec"], "shell"),
    **dict.fromkeys(["glob", "grep_search"], "search"),
    "list_directory": "list",
}


def parameter(agent, case):
    reason = KNOWN_FAILURES.get((agent, case["id"]))
    marks = [pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)] if reason else []
    return pytest.param(agent, case, id=f"{agent}: {case['id']}", marks=marks)


RECORDED = [
    parameter(agent, case) for agent in agents.IDS for path in cases.stored_files(agent) for case in cases.load(path)
]
WRITTEN = [
    parameter(agent, case)
    for agent in agents.IDS
    for path in sorted((Path(__file__).parent / "cases").glob(f"{agent}.*"))
    for case in yaml.safe_load(path.read_bytes())["scenarios"]
]


def check(agent, case):
    platform = "linux" if sys.platform == "linux" or has_linux_folders(case) else sys.platform
    with patch.object(agents.agent, "__defaults__", (platform,)):
        check_as_it_is(agent, for_windows(agent, case) if WINDOWS else case)


def check_as_it_is(agent, case):
    if "at_launch" in case:
        # The conformance suite judges a live agent by the same comparison.
        assert not (found := disagreements(agent, scenario_of(case), case)), found
        return
    assert case.keys() <= INPUTS | EXPECTATIONS
    run, texts = play(agent, case)
    check_texts(case, list(map(as_on_linux, texts)))
    check_rows(case, run)
    check_items(case, run)


def step_of(scenario, tool, arguments):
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
        return replace(scenario, read=[], steps=[step_of(scenario, *call) for call in scenario.calls])
    return scenario


def play(agent, case):
    """The run at its end, and the text of the launch and of each step."""
    files = {name: text.encode(errors="surrogateescape") for name, text in case["files"].items()}
    reader = Editable(files, case.get("symlinks"), case.get("unreadable", ()))
    options = {name: case[name] for name in ("cwd", "env", "settings", "subagent") if name in case}
    run = rulescope.start(agent, [ROOT], home=HOME, reader=reader, **options)
    prompt = run.launch.text
    texts = [prompt]
    for action, *operands in case.get("steps", []):
        if action == "edit":
            reader.edit(dict([operands]))
        elif action in ("compact", "reload"):
            prompt = getattr(run, action)().text
            texts.append(prompt)
        elif action in ("say", "read", "write"):
            texts.append(getattr(run, action)(*operands).text)
        else:
            texts.append(run.touch(*operands, action).text)
        assert run.launch.text == prompt
    return run, texts


def check_texts(case, texts):
    if "sent" in case:
        assert [" ".join(re.findall(r"<([a-z0-9]+)>", text)) for text in texts] == case["sent"]
        for text, markers in zip(texts[1:], case["sent"][1:], strict=True):
            assert markers or not text
    if "text" in case:
        assert texts[0] == as_on_linux(case["text"])
    if "ends" in case:
        for text, ending in zip(texts, case["ends"], strict=True):
            assert text.endswith(as_on_linux(ending)) if ending else not text


def check_items(case, run):
    found = {}
    for item in run.report(whole_workspace=True).items if "items" in case else ():
        verdict = f"{item.state} {item.reason.code}{'' if item.reason.certain else '?'} {item.listed or ''}".strip()
        found[item.label] = found[f"{item.label}#{item.name}"] = verdict
    assert {key: found.get(key) for key in case.get("items", {})} == case.get("items", {})


def check_rows(case, run):
    rules, report = run.report(whole_workspace=True, items=False).rules, run.report()
    found = {rule.label: f"{rule.state} {rule.reason.code}{'' if rule.reason.certain else '?'}" for rule in rules}
    rows, notes = case.get("rows", {}), case.get("notes", [])
    assert {label: found.get(label) for label in rows} == rows
    if "all_rows" in case:
        assert found == case["all_rows"]
        loaded = [label for label, verdict in case["all_rows"].items() if verdict.startswith(("launch", "touch"))]
        assert [rule.label for rule in rules if rule.copies] == loaded
    else:
        assert [rule.label for rule in report.rules if not rule.reason.certain] == case.get("doubts", [])
    assert [[note.code, Path(note.path).name, note.line] for note in report.notes] == [note[:3] for note in notes]
    for note, (*_, words) in zip(report.notes, notes, strict=True):
        assert words in note.text
