"""On random workspaces, each agent sends the files, parts, copies and text that Rulescope predicts."""

import itertools
import json
from dataclasses import replace

from scripts.conformance import cases
from scripts.conformance.agents import drivers
from scripts.conformance.generator import generate
from scripts.conformance.outcome import FailedRunError, Outcome, observe
from scripts.conformance.prediction import disagreements
from scripts.conformance.proofs import Options
from scripts.conformance.recorder import Installed, record
from scripts.conformance.scenario import Scenario
from scripts.conformance.shrinking import shrink

AGENTS = tuple(drivers())
# An agent may refuse a step now and then, and that seed is passed over. This many in a row mean that it cannot run.
MOST_FAILED_RUNS_IN_A_ROW = 5


def prove(agent: Installed, options: Options) -> list[str]:
    problems: list[str] = []
    compared = passed_over = failed_in_a_row = 0
    for seed in itertools.count(options.seed):
        scenario = generate(seed, agent.driver.generate)
        try:
            found = _compare(agent, scenario)[1]
        except FailedRunError as error:
            print(f"  seed {seed} is passed over: {error}")
            passed_over += 1
            failed_in_a_row += 1
            if failed_in_a_row == MOST_FAILED_RUNS_IN_A_ROW:
                return [*problems, f"{failed_in_a_row} runs in a row failed: {error}"]
            continue
        compared += 1
        failed_in_a_row = 0
        if found:
            problems.append(f"seed {seed}: {found[0]}")
            print(f"  seed {seed} disagrees:", *found, sep="\n    ")
            _keep(agent, scenario, options)
        if compared == options.count:
            break
    print(
        f"  {compared - len(problems)} of {compared} agree; seeds {options.seed} to {seed}, {passed_over} passed over"
    )
    return problems


def _compare(agent: Installed, scenario: Scenario) -> tuple[Outcome, list[str]]:
    outcome = observe(agent.driver, scenario, record(agent, scenario))
    return outcome, disagreements(agent.driver.id, scenario, outcome)


def _keep(agent: Installed, scenario: Scenario, options: Options) -> None:
    def still_fails(candidate: Scenario) -> bool:
        try:
            return bool(_compare(agent, candidate)[1])
        except FailedRunError:
            return False

    if not (options.shrink or options.store):
        return
    small = shrink(scenario, still_fails) if options.shrink else scenario
    outcome, found = _compare(agent, small)
    if options.shrink:
        print(f"    shrunk to {json.dumps(small.to_json(), ensure_ascii=False)}", *found, sep="\n      ")
    if options.store:
        path = cases.store(agent.driver.id, agent.version, replace(small, note="From a random workspace"), outcome)
        print(f"    stored in {path.name}")
