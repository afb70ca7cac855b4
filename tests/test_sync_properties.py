"""What holds of a sync on any layout: no line is lost, each agent gets each rule as meant, and nothing changes twice.

The oracle is the layout's own record of its rules, and `show`. It shares no code with sync.
"""

import os
import random
import re
from pathlib import Path

import pytest

import rulescope
from rulescope.agents import IDS
from scripts.conformance import sync_layouts
from tests.support import git, write

SEEDS = range(
    int(os.environ.get("FIRST_SEED", 0)), int(os.environ.get("FIRST_SEED", 0)) + int(os.environ.get("FUZZ", 3))
)


def files_in(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def sentences(files):
    return {line for data in files.values() for line in re.findall(rb"(?m)^(?:- [A-Z]|# |Run ).*?(?=\r?$)", data)}


def as_people_save_it(chance, files):
    def saved(text):
        text = text.replace("\n", "\r\n") if chance.random() < 0.15 else text
        return text.rstrip() if chance.random() < 0.1 else text

    return {name: saved(text) if name.endswith((".md", ".mdc")) else text for name, text in files.items()}


def times_sent(repo, home, agent, source):
    """All that an agent has at launch, and what one read adds."""
    run = rulescope.start(agent, [str(repo)], home=str(home), env={})
    return run.launch.text, run.touch(str(repo / source), "mention" if agent == "copilot" else "read").text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_layout(seed, repo, home, cli):
    chance = random.Random(seed)
    layout = sync_layouts.draw(chance)
    write(repo, as_people_save_it(chance, layout.files))
    if chance.random() < 0.5:
        team = chance.sample([each for each in IDS if each != "default"], chance.randint(1, 5))
        write(repo, {"rulescope.toml": f"agents = {team!r}\n"})
    git(repo, "init")
    before = files_in(repo)

    done = cli("sync", "--json")
    assert done.status == 0, done.err
    after, report = files_in(repo), done.json()
    assert sentences(before) <= sentences(after)
    assert {change["path"] for change in report["changes"]} == {
        name for name in {*before, *after} if before.get(name) != after.get(name)
    }

    for agent in report["agents"]:
        sent = {source: times_sent(repo, home, agent, source) for source in sync_layouts.SOURCES}
        for marker, meant in layout.meant.items():
            rows = [rule for rule in report["rules"] if marker.encode() in after[rule["path"]]]
            row = min(rows, key=lambda rule: rule["path"].endswith("AGENTS.md"))
            result = next(cell["result"] for cell in row["agents"] if cell["agent"] == agent)
            for source, (launch, later) in sent.items():
                counts, where = (launch.count(marker), later.count(marker)), (agent, row["path"], source)
                if result == "exact":
                    assert counts == (meant is None, source in (meant or ())), where
                elif result == "indexed":
                    assert counts == (0, 0), where
                    assert row["path"] in launch, where

    assert cli("sync", "--check").status == 0
    assert cli("sync", "--json").json()["changes"] == []
    assert files_in(repo) == after
    checked = cli("check", "--dry-run", "--json").json()
    assert checked["diff"] == ""
    left = [each for each in checked["findings"] if each["severity"] == "error" or "rulescope sync" in each["repair"]]
    assert not left, [f"{each['severity']} {each['code']} {each['path']}: {each['message']}" for each in left]
