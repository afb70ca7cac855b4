"""Syncs random layouts, runs the real agents on each result, and holds what they send against sync's own table."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from scripts.conformance import sync_layouts
from scripts.conformance.agents import drivers, strings, texts
from scripts.conformance.proofs import Options
from scripts.conformance.recorder import Installed, record
from scripts.conformance.scenario import MARKER, Scenario
from scripts.conformance.sync_layouts import SOURCES, Layout

# An agent whose servers write the prompt does not show when a rule arrives. It takes part in teams all the same.
AGENTS = tuple(name for name, driver in drivers().items() if not driver.upload)
COUNT = 30


def prove(agent: Installed, options: Options) -> list[str]:
    problems, results, runs = [], Counter[str](), 0
    for seed in range(options.seed, options.seed + options.count):
        chance = random.Random(seed)
        layout = sync_layouts.draw(chance)
        # The team decides what the best plan is, so it is drawn too. Each of its members is run on the result.
        team = [
            *chance.sample(AGENTS, chance.randint(2, 5)),
            *(each for each in drivers() if each not in AGENTS and chance.random() < 0.5),
        ]
        if agent.driver.id not in team:
            continue
        files, table = _synced(*layout.files.items(), ("rulescope.toml", f"agents = {json.dumps(sorted(team))}\n"))
        reads = chance.sample(SOURCES, len(SOURCES))
        runs += 1
        turns = record(agent, Scenario(f"sync-{seed}", files=files, read=reads)).turns
        if len(turns) != len(reads) + 1:
            problems.append(f"seed {seed}: the agent stopped after {len(turns)} requests")
            continue
        cells = {rule["path"]: _cell(rule, agent.driver.id) for rule in table["rules"]}
        results.update(cells.values())
        found = [*_untrue_of_rules(layout, files, cells, reads, turns), *_untrue_of_skills(layout, cells, turns[0])]
        problems += [f"seed {seed}: {line}" for line in found]
    seeds = f"seeds {options.seed} to {options.seed + options.count - 1}"
    print(f"  {seeds}: in {runs} teams, {dict(results)}, {len(problems)} untrue", flush=True)
    return problems


@cache
def _synced(*files: tuple[str, str]) -> tuple[dict[str, str], dict[str, Any]]:
    """The files after the real command has run on them, and its report."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "repo")
        for name, text in files:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        env = {"PATH": os.environ["PATH"], "HOME": folder, "PYTHONPATH": str(Path(__file__).parents[3] / "sidecar")}
        subprocess.run(["git", "init", "--quiet", root], check=True, env=env)
        command = [sys.executable, "-m", "rulescope", "sync", "--json", str(root)]
        done = subprocess.run(command, capture_output=True, text=True, env=env)
        if done.returncode:
            raise OSError(f"sync failed: {done.stderr.strip()}")
        kept = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.relative_to(root).parts)
        return {path.relative_to(root).as_posix(): path.read_text() for path in kept}, json.loads(done.stdout)


def _cell(rule: dict[str, Any], agent: str) -> str:
    return str(next(each["result"] for each in rule["agents"] if each["agent"] == agent))


def _untrue_of_rules(
    layout: Layout, files: dict[str, str], cells: dict[str, str], reads: list[str], turns: list[dict[str, Any]]
) -> Iterator[str]:
    sent = ["\n".join(texts(body)) for body in turns]
    for marker, sources in layout.meant.items():
        holders = [path for path in cells if marker in MARKER.findall(files[path])]
        if not holders:
            yield f"{marker} is in no file of the table"
            continue
        # An import has a row of its own, besides that of the file which holds its text.
        path = min(holders, key=lambda path: path.endswith("AGENTS.md"))
        first = 0 if sources is None else min((reads.index(name) + 1 for name in sources), default=len(sent))
        once = [int(at >= first) for at in range(len(sent))]
        counts = [text.count(marker) for text in sent]
        is_true = {
            "exact": counts == once,
            "indexed": not any(counts) and f"`{path}`" in sent[0],
            "not possible": counts != once or sources == (),
        }
        if not is_true[cells[path]]:
            yield f"{path} is said to be {cells[path]}, but the requests hold it {counts} times, not {once}"


def _untrue_of_skills(layout: Layout, cells: dict[str, str], launch: dict[str, Any]) -> Iterator[str]:
    """Most agents list a skill's description, one its path alone, and one only its name."""
    sent = "\n".join(strings(launch))
    for number, name in enumerate(layout.skills):
        times = sent.count(f"Does job {number}.") or sent.count(f"/{name}/SKILL.md") or sent.count(name)
        result = next(cell for path, cell in cells.items() if path.endswith(f"/{name}/SKILL.md"))
        if (result == "exact") != (times == 1):
            yield f"the skill {name} is said to be {result}, but it is listed {times} times"
