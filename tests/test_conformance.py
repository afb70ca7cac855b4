"""The parts of the conformance suite that need no real agent: it must notice a wrong prediction, and shrink it."""

import json
from dataclasses import replace

import pytest

from rulescope.agents import SPECS
from scripts.conformance import __main__ as command
from scripts.conformance import cases, replay
from scripts.conformance.agents import drivers
from scripts.conformance.generator import generate
from scripts.conformance.prediction import disagreements
from scripts.conformance.recorder import Installed
from scripts.conformance.scenario import Scenario
from scripts.conformance.shrinking import shrink
from tests.support import WINDOWS

needs_locks = pytest.mark.skipif(WINDOWS, reason="recordings are stored under a lock that Windows lacks")
SCENARIO = Scenario("a", files={"AGENTS.md": "{M}\n<!-- {M:note} -->\n", "p/AGENTS.md": "{M}\n"}, cwd="p").marked()
TEXT = (
    "# AGENTS.md instructions for /srv/outer/parent/repo/p\n\n"
    "<INSTRUCTIONS>\nMK001\n<!-- MK001_note -->\n\n\nMK002\n\n</INSTRUCTIONS>"
)
SENT = {"at_launch": ["AGENTS.md", "p/AGENTS.md"], "after_read": [], "parts_sent": ["MK001_note"], "texts": [[TEXT]]}


def test_a_right_prediction_has_no_disagreement():
    assert disagreements("codex", SCENARIO, SENT) == []


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"at_launch": ["p/AGENTS.md", "AGENTS.md"]}, "at_launch"),
        ({"parts_sent": []}, "parts_sent"),
        ({"repeated": {"AGENTS.md": 2}}, "repeated"),
        ({"named_only": ["x.md"]}, "named_only"),
        ({"texts": [[TEXT.replace("\n\n\n", "\n\n")]]}, "request 0: sent"),
        ({"window": 1000}, "window"),
        ({"texts": [[]]}, "predicted but not sent"),
        ({"texts": [["{prose:30}" + TEXT]]}, "prose has 30 tokens"),
    ],
)
def test_each_kind_of_difference_is_noticed(change, named):
    (found,) = disagreements("codex", SCENARIO, SENT | change)
    assert named in found


@pytest.mark.parametrize("driver", drivers().values(), ids=drivers())
def test_a_seed_gives_one_workspace_that_survives_storing(driver):
    scenario = generate(7, driver.generate)
    assert Scenario.from_json(json.loads(json.dumps(scenario.to_json()))) == generate(7, driver.generate)
    assert scenario.files != generate(8, driver.generate).files


def test_shrinking_keeps_only_what_the_failure_needs():
    large = generate(7, drivers()["claude"].generate)
    large = replace(large, files=large.files | {"x.md": "MK900\nneedle\nhay\n"})
    small = shrink(large, lambda scenario: "needle" in scenario.files.get("x.md", ""))
    assert small == Scenario(large.id, files={"x.md": "needle\n"})


@needs_locks
def test_storing_a_case_again_replaces_it(tmp_path, monkeypatch):
    monkeypatch.setattr(cases, "FOLDER", tmp_path)
    for scenario in (replace(SCENARIO, note="old"), replace(SCENARIO, id="b"), SCENARIO):
        cases.store("codex", "1.0", scenario, SENT)
    (path,) = cases.stored_files("codex", "1.0")
    assert [(case["id"], case["note"]) for case in cases.load(path)] == [("a", ""), ("b", "")]


def test_the_version_that_is_modelled_has_recordings():
    recorded = {path.name.partition(".")[0] for path in cases.FOLDER.glob("*.json")}
    assert [agent for agent in recorded if not cases.stored_files(agent)] == []


@needs_locks
def test_the_newest_release_is_replayed_and_the_older_recordings_stay(tmp_path, monkeypatch, capsys):
    def install(driver, version):
        if driver.id == "claude":
            raise OSError("No such release.")
        return Installed(driver, {"latest": "99.0"}[version], tmp_path)

    monkeypatch.setattr(cases, "FOLDER", tmp_path)
    old = cases.store("codex", SPECS["codex"].version, SCENARIO, SENT)
    before = old.read_bytes()
    monkeypatch.setattr(command, "install", install)
    monkeypatch.setattr(replay, "record", lambda agent, scenario: None)
    monkeypatch.setattr(replay, "observe", lambda *_: SENT | {"at_launch": ["AGENTS.md"]})
    monkeypatch.setattr("sys.argv", ["conformance", "--latest", "--store", "--agent=claude", "--agent=codex"])
    assert command.main() == 2
    said = capsys.readouterr().out
    assert "claude: it cannot run. No such release." in said
    assert f"codex 99.0 (Rulescope models {SPECS['codex'].version})" in said
    assert 'codex: a: drift in at_launch: was ["AGENTS.md", "p/AGENTS.md"], is ["AGENTS.md"]' in said
    assert (cases.stored_files("codex"), old.read_bytes()) == ([old], before)
    assert [cases.load(path)[0]["at_launch"] for path in cases.stored_files("codex", "99.0")] == [["AGENTS.md"]]
