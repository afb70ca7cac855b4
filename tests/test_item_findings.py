"""Findings about skills, commands and subagents, their repairs, and what the proof of any repair says of them."""

from pathlib import Path
from string import Template

import pytest
import yaml

from rulescope.analysis.team import Team
from rulescope.checks import engine, items
from rulescope.checks.config import read_config
from rulescope.checks.items.headers import mend
from rulescope.edits.edit import Edit
from rulescope.edits.proof import Expectation, prove
from rulescope.workspace.readers import MemoryReader
from tests.support import HOME, ROOT, absolute
from tests.test_findings import check, named, snapshot_of
from tests.test_repairs import build, tree

CASES = yaml.safe_load((Path(__file__).parent / "cases/item_findings.yaml").read_text(encoding="utf-8"))
HEADER = "---\nname: ship\ndescription: Ships a release.\n---\n"
SKILL, OTHER = f"{HEADER}Tag the commit.\n", f"{HEADER}Hoist the sails.\n"
BASE = {"AGENTS.md": "Run the tests first.\n", "CLAUDE.md": "->AGENTS.md"}
FLAT, SHIP, DEEP = ".claude/skills/ship.md", ".claude/skills/ship/SKILL.md", ".claude/skills/ops/ship/"


def crowd(number):
    header = "---\nname: s{0:02}\ndescription: {1}\n---\nStep {0}.\n"
    return {f".claude/skills/s{at:02}/SKILL.md": header.format(at, "Ship well." * 100) for at in range(number)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_case(case):
    texts = {"SKILL": SKILL, "OTHER": OTHER, "WORDS": "Ship well." * 170}
    files = {**BASE, **case["files"], **crowd(case.get("crowd", 0))}
    files = {
        name.replace("~", HOME): Template(text).substitute(texts) for name, text in files.items() if text is not None
    }
    if agents := case.get("agents", ["claude"]):
        files |= named(*agents, more=case.get("options", ""))
    check(files, case["expect"])
    if "fix" in case:
        [finding] = engine.check(snapshot_of(files), ROOT, ["delivery"])
        assert [fix.title for fix in finding.fixes] == ([case["fix"]] if case["fix"] else [])


@pytest.mark.parametrize(
    ("header", "key", "mended"),
    [
        ("description: Use it: now\n", None, 'description: "Use it: now"\n'),
        ('description: It\'s "x": y\r\n', None, "description: 'It''s \"x\": y'\r\n"),
        ("description: One\n  two: three\nmodel: x\n", None, 'description: "One\n  two: three"\nmodel: x\n'),
        ("argument-hint: [file]\n", "argument-hint", 'argument-hint: "[file]"\n'),
        ("description: Fine.\r\n", "name", "name: ship\r\ndescription: Fine.\r\n"),
        ("description: 'it's'\n", None, None),
        ("description: [a, b]\n", "description", None),
        ("name:\n", "name", None),
    ],
)
def test_a_header_is_mended_only_where_one_reading_is_right(header, key, mended):
    fence = "---\r\n" if "\r" in header else "---\n"
    result = mend(f"{fence}{header}{fence}a: b: c", key, "ship")
    assert (result and result.text) == (mended and f"{fence}{mended}{fence}a: b: c")


# The files, the flags, what changes (None is gone), and a part of the output.
REPAIRS = {
    "a flat file keeps its links, and gets a name": (
        {FLAT: "---\ndescription: Use it: now\n---\nSee [a](../../AGENTS.md#top).\n", **named("claude", "opencode")},
        [],
        {FLAT: None, SHIP: '---\nname: ship\ndescription: "Use it: now"\n---\nSee [a](../../../AGENTS.md#top).\n'},
        "Repaired undiscovered",
    ),
    "a description gets back what a comment took": (
        {SHIP: '\xef\xbb\xbf---\r\ndescription: It\'s for "bug #1"\r\nname: ship\r\n---\r\nGo.\r\n', **named("claude")},
        [],
        {SHIP: "\xef\xbb\xbf---\r\ndescription: 'It''s for \"bug #1\"'\r\nname: ship\r\n---\r\nGo.\r\n"},
        "Repaired description-cut",
    ),
    "but not if an agent would then drop it": (
        {SHIP: f"---\nname: ship\ndescription: Closes #1{' and more' * 120}\n---\nGo.\n", **named("copilot-cli")},
        [],
        {},
        "would lose the skill",
    ),
    "Cline's subagent gets its ending": (
        {".cline/agents/ship.md": SKILL, **named("cline")},
        [],
        {".cline/agents/ship.md": None, ".cline/agents/ship.yml": SKILL},
        "Repaired undiscovered",
    ),
    "a skill is lifted with its folder": (
        {f"{DEEP}SKILL.md": f"{SKILL}Run [it](bin/go).\n", f"{DEEP}bin/go": "\0\xff", **named("claude")},
        [],
        {f"{DEEP}SKILL.md": None, f"{DEEP}bin/go": None, SHIP: f"{SKILL}Run [it](bin/go).\n"}
        | {".claude/skills/ship/bin/go": "\0\xff"},
        "",
    ),
    "but not from under its script": (
        {f"{DEEP}SKILL.md": SKILL, f"{DEEP}go.sh": ". ../lib.sh\n", ".claude/skills/ops/lib.sh": "", **named("claude")},
        [],
        {},
        "names ../lib.sh, and would no longer find it",
    ),
    "nor from under a script that climbs": (
        {f"{DEEP}SKILL.md": SKILL, f"{DEEP}go.sh": 'cat "$(dirname "$0")/../../../../a"\n', **named("claude")},
        ["--pick", "undiscovered"],
        {},
        "may name a path above its folder",
    ),
    "nor from the path that it names itself": (
        {f"{DEEP}SKILL.md": f"{SKILL}Run `sh {DEEP}go.sh`.\n", f"{DEEP}go.sh": "", **named("claude")},
        ["--pick", "undiscovered"],
        {},
        "names skills/ops/ship, which would be gone",
    ),
    "nor from under a manifest": (
        {FLAT: SKILL, "plugin.json": f'["./{FLAT}"]', **named("claude")},
        ["--pick", "undiscovered"],
        {},
        "plugin.json names skills/ship.md",
    ),
    "nor from the skill beside it": (
        {f"{DEEP}SKILL.md": f"{SKILL}[b](../b/SKILL.md)\n", ".claude/skills/ops/b/SKILL.md": OTHER, **named("claude")},
        [],
        {},
        "2 errors",
    ),
    "nor from under a link": (
        {f"{DEEP}SKILL.md": SKILL, "tools": f"->{DEEP}", **named("claude")},
        [],
        {},
        "tools is a link",
    ),
    "a link is made when it is picked": (
        {SHIP: SKILL, **named("claude", "codex")},
        ["--pick", "unshared-skills"],
        {".agents/skills": "->../.claude/skills"},
        "",
    ),
}


@pytest.mark.parametrize("name", REPAIRS)
def test_repair(name, repo, cli):
    files, flags, changes, words = REPAIRS[name]
    build(repo, BASE | files)
    expected = {path: text for path, text in (tree(repo) | changes).items() if text is not None}
    assert words in cli("check", "--fix", *flags).out
    assert tree(repo) == expected
    assert [path for path in repo.glob(".claude/**/*") if path.is_dir() and not any(path.iterdir())] == []


@pytest.mark.parametrize(
    ("agent", "files", "edit", "objection"),
    [
        ("claude", {SHIP: SKILL}, Edit("move", absolute(SHIP), target=absolute("ship.md")), "would lose the skill"),
        ("claude", {".claude/commands/ship.md": OTHER}, Edit("create", absolute(SHIP), SKILL.encode()), "the command"),
        ("claude", {SHIP: SKILL}, Edit("rewrite", absolute(SHIP), HEADER.encode()), "would be in no file"),
        (
            "codex",
            {".codex/skills/ship/SKILL.md": SKILL},
            Edit("create", absolute(".agents/skills/ship/SKILL.md"), SKILL.encode()),
            "told of the skill ship twice",
        ),
        (
            "copilot-cli",
            crowd(13),
            Edit(
                "create", absolute(".github/skills/a/SKILL.md"), crowd(14).popitem()[1].replace("s13", "a13").encode()
            ),
            "would lose some of the description",
        ),
    ],
)
def test_the_proof_covers_items(agent, files, edit, objection):
    proof = prove(snapshot_of(files), [edit], Expectation(Team(ROOT, (agent,))))
    assert any(objection in each.text for each in proof.objections)


def test_since_reports_a_budget_only_when_more_is_lost():
    old, same, more = (snapshot_of(crowd(number) | named("copilot-cli")) for number in (15, 15, 16))
    config = read_config(old, ROOT).overridden(["crowded-out"])
    assert [len(engine.new_since(old, new, ROOT, config)) for new in (same, more)] == [0, 1]


def test_a_keystroke_in_a_rule_leaves_the_items_alone_and_one_in_an_item_does_not():
    first = snapshot_of({**BASE, ".claude/agents/a.md": "---\nname: a\n---\nText.\n"})
    config = read_config(first, ROOT)

    def typed(name, text):
        reader = MemoryReader({absolute(name): text}, base=first.reader)
        return first.rewritten(reader, {absolute(name)}, are_rules=name in BASE)

    [finding] = items.findings(first, ROOT, config.team)
    assert items.findings(typed("AGENTS.md", "Run all tests.\n"), ROOT, config.team)[0] is finding
    assert engine.check_file(first, finding.path, config, ["claude"]) == [finding]
    assert engine.check_file(typed(".claude/agents/a.md", SKILL), finding.path, config, ["claude"]) == []
