"""`rulescope runs` reads back, from a real agent's transcript, the files that the mock received and its usage."""

import json
import sys
from collections import Counter
from typing import Any

from scripts.conformance.agents import texts
from scripts.conformance.generator import generate
from scripts.conformance.jail import Command
from scripts.conformance.mock import Reply
from scripts.conformance.proofs import Options
from scripts.conformance.recorder import Installed, Recording, record, rulescope_binds, script_of
from scripts.conformance.scenario import MARKER, WORKSPACE, Scenario

AGENTS = ("claude", "codex")
_LAST = Reply(input_tokens=4321, cached_tokens=30_000)
_SUBAGENT = Reply("Agent", {"description": "Look", "prompt": "Look.", "run_in_background": False})
_SCOPED = "---\npaths: '**/*.ts'\n---\n{M}\n"
_MEMORY = f".claude/projects/{WORKSPACE.replace('/', '-')}/memory/MEMORY.md"
_RULES = {
    "CLAUDE.md": "{M}\n@docs/a.md\n",
    "docs/a.md": "{M}\n",
    ".claude/rules/ts.md": _SCOPED,
    "a/CLAUDE.md": "{M}\n",
}
_NESTED = {"AGENTS.md": "{M}\n", "a/AGENTS.md": "{M}\n" + "é word\n" * 6000}
_CASES = {
    "claude": [
        Scenario("rules", files=_RULES, home={".claude/CLAUDE.md": "{M}\n", _MEMORY: "{M}\n"}, read=["a/b.ts"]),
        Scenario("nested-agents", files={"AGENTS.md": "{M}\n", "a/AGENTS.md": "{M}\n"}, read=["a/b.ts"]),
        Scenario("compaction", files=_RULES, read=["a/b.ts"], steps=[["compact"], ["read", "c.ts"]]),
        Scenario(
            "reached-again",
            files={"CLAUDE.md": "{M}\n", "a/CLAUDE.md": "{M}\n", "c/CLAUDE.md": "{M}\n"}
            | dict.fromkeys(("b.ts", "a/d.ts", "c/d.ts"), "x\n"),
            symlinks={"top": ".", "to-a": "a", "to-c": "c", "also-c": "c"},
            read=["top/b.ts", "a/b.ts", "to-a/d.ts", "to-c/d.ts", "also-c/b.ts", "c/b.ts"],
        ),
        Scenario("subagent", files=_RULES | {"a/b.ts": "x\n"}),
        Scenario("nothing"),
    ],
    "codex": [
        Scenario("cut", files=_NESTED, home={".codex/AGENTS.md": "{M}\n"}, cwd="a"),
        Scenario("compaction", files=_NESTED, steps=[["compact"], ["read", "c.ts"]]),
        Scenario("user-only", home={".codex/AGENTS.md": "{M}\n"}),
        Scenario("nothing"),
    ],
}


def prove(agent: Installed, options: Options) -> list[str]:
    random = [generate(options.seed + number, agent.driver.generate) for number in range(options.count)]
    cases = [*(case.marked() for case in _CASES[agent.driver.id]), *random]
    found = {case.id: _check(agent, case) for case in cases}
    print(f"  {sum(not problems for problems in found.values())} of {len(cases)} are read back; seed {options.seed}")
    return [f"{name}: {problem}" for name, problems in found.items() for problem in problems]


def _script(agent: Installed, scenario: Scenario) -> list[Reply]:
    driver = agent.driver
    if scenario.id == "subagent":
        return [_SUBAGENT, driver.read(scenario.absolute("a/b.ts")), Reply(input_tokens=777), _LAST]
    return [*script_of(driver, scenario), _LAST]


def _check(agent: Installed, scenario: Scenario) -> list[str]:
    runs = Command([sys.executable, "-m", "rulescope", "runs", "--json", "--root", scenario.workspace])
    recording = record(agent, scenario, replies=_script(agent, scenario), binds=rulescope_binds(), after=[runs])
    for finished in (recording.agent, *recording.after):
        if finished.status != 0:
            return [f"exit {finished.status}: {finished.stderr.strip()[-400:]}"]
    listed = json.loads(recording.after[0].stdout)["runs"]
    if len(listed) != 1:
        return [f"{len(listed)} runs are listed"]
    run = listed[0]
    problems = [entry["text"] for entry in (*run["notices"], *run["differences"])]
    usage, reported = run["usage"], _LAST.sent_tokens
    counted = (usage["context_tokens"], sum(share["tokens"] or 0 for share in usage["categories"]))
    if counted != (reported, reported):
        problems.append(f"the mock reported {reported} tokens; the total and the categories' sum are {counted}")
    received, read_back = _received(recording), _read_back(scenario, run)
    # A file that a tool returned is in the request without being a rule.
    for path in (path for _, *paths in scenario.actions for path in paths):
        if marker := _marker(scenario, scenario.absolute(path)):
            del received[marker], read_back[marker]
    if received != read_back:
        problems.append(f"the last request held {dict(received)}, but the transcript gives {dict(read_back)}")
    return problems


def _received(recording: Recording) -> Counter[str]:
    """The copies of each file's own marker in the last request."""
    return Counter(marker for marker in MARKER.findall("\n".join(texts(recording.turns[-1]))) if "_" not in marker)


def _read_back(scenario: Scenario, run: dict[str, Any]) -> Counter[str]:
    found: Counter[str] = Counter()
    for rule in run["rules"]:
        lost = rule["cut"]["lost_bytes"] if rule["cut"] else 0
        if rule["in_context"] and (marker := _marker(scenario, rule["real_path"], lost)):
            found[marker] += rule["copies"]
    return found


def _marker(scenario: Scenario, path: str, lost_bytes: int = 0) -> str | None:
    data = scenario.absolute_files().get(path, "").encode(errors="surrogateescape")
    kept = data[: len(data) - lost_bytes].decode(errors="replace")
    return next((marker for marker in MARKER.findall(kept) if "_" not in marker), None)
