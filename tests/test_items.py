"""What holds for every agent's items, shown on Claude Code's: their JSON, their cost, their laziness and bad input."""

import json
import os

import pytest

import rulescope
from rulescope.core import limits
from rulescope.formats.headers import parse_yaml
from scripts.conformance import cases
from scripts.conformance.prediction import predict
from scripts.conformance.scenario import Scenario
from tests.support import HOME, ROOT, WINDOWS, absolute, memory, start

RELEASE = ".claude/skills/release/SKILL.md"


def skill(description="Cuts a release.", body="Tag it.\n"):
    return f"---\ndescription: {description}\n---\n{body}"


def own(run, **options):
    return {item.label: item for item in run.report(**options).items if item.path}


def reading(files):
    """A reader, and the paths that it has been asked to read."""
    reader, read = memory(files), []
    plain = reader.read
    reader.read = lambda path, most: read.append(path) or plain(path, most)
    return reader, read


def test_an_item_is_no_rule_and_has_its_own_cost():
    plain, report = start("claude", {}).report(), start("claude", {RELEASE: skill()}).report()
    (row,) = [row for row in report.to_json()["items"] if row["real_path"]]
    assert row == {
        "kind": "skill",
        "name": "release",
        "label": RELEASE,
        "path": absolute(RELEASE),
        "real_path": absolute(RELEASE),
        "state": "launch",
        "trigger": None,
        "listed": "full",
        "tokens": 7,
        "body_tokens": 3,
        "reason": {"code": "start", "text": "It belongs to the start folder.", "certain": True},
    }
    assert (report.rules, report.tokens.launch, report.tokens.items) == ((), 0, plain.tokens.items + 7)
    grown = {new.key: new.tokens - old.tokens for old, new in zip(plain.context, report.context, strict=True)}
    assert grown == {"system": 0, "tools": 0, "rules": 0, "skills": 7, "commands": 0, "subagents": 0}


def test_no_item_is_read_until_one_is_asked_for_and_a_skills_other_files_never():
    files = {RELEASE: skill(), ".claude/skills/release/notes.md": "x", "api/.claude/skills/b/SKILL.md": skill()}
    reader, read = reading(files)
    run = rulescope.start("claude", [ROOT], home=HOME, reader=reader)
    assert run.launch.tokens == run.read("api/a.py").tokens == run.report(items=False).tokens.items == 0
    assert [path for path in read if "skills" in path] == []
    run.report(whole_workspace=True).to_json()
    assert {os.path.basename(path) for path in read if "skills" in path} == {"SKILL.md"}


def test_a_nested_skill_waits_and_then_arrives_once():
    nested = "api/.claude/skills/b/SKILL.md"
    run = start("claude", {nested: skill()})
    assert own(run) == {}
    assert own(run, whole_workspace=True)[nested].reason.code == "awaits-folder"
    elsewhere, first, second = run.read("a.py"), run.read("api/a.py"), run.read("api/b.py")
    assert second.items == elsewhere.items == ()
    assert [(item.label, item.state, item.trigger) for item in first.items] == [(nested, "touch", "api/a.py")]
    assert first.item_tokens > 0 and list(own(run, whole_workspace=True).values()) == list(first.items)


@pytest.mark.parametrize(
    ("name", "code", "belongs"),
    [
        (".claude/skills/release.md", "flat", RELEASE),
        (".claude/skills/team/release/SKILL.md", "too-deep", RELEASE),
        (".claude/skills/release/skill.md", "misnamed", RELEASE),
        (".claude/agents/helper.markdown", "misnamed", ".claude/agents/helper.md"),
    ],
)
def test_a_slip_says_where_the_file_belongs(name, code, belongs):
    (item,) = own(start("claude", {name: skill(), ".claude/skills/README.md": "About."})).values()
    assert (item.label, item.state, item.reason.code, item.reason.target) == (name, "skipped", code, absolute(belongs))


def test_a_reason_holds_the_winner_and_the_loss():
    items = own(start("claude", {RELEASE: skill(), f"~/{RELEASE}": skill("x" * 1600)}))
    assert items[RELEASE].reason.winner == absolute(f"~/{RELEASE}")
    assert (items[f"~/{RELEASE}"].listed, items[f"~/{RELEASE}"].reason.lost_characters) == ("cut", 65)


def test_bad_input_becomes_a_row_with_its_cause():
    files = {
        ".claude/skills/wide/SKILL.md": skill().encode("utf-16"),
        ".claude/skills/huge/SKILL.md": "x" * (limits.FILE_BYTES + 1),
        ".claude/skills/bomb/SKILL.md": skill("[" * 100 + "]" * 100),
        ".claude/skills/hollow/SKILL.md/x": "",
        "../outside/SKILL.md": skill(),
    }
    links = {"loop": "loop", "gone": "nowhere", "out": "../../../outside", "round": "."}
    links = {f".claude/skills/{name}": to for name, to in links.items()} | {".claude/commands": "../../outside"}
    run = start("claude", files, links, trusted=False)
    assert {item.name: item.reason.code for item in own(run, whole_workspace=True).values()} == {
        "wide": "encoding",
        "huge": "limit",
        "bomb": "limit",
        "hollow": "folder",
        "loop": "link-loop",
        "gone": "broken-link",
        "out": "untrusted",
        "commands": "untrusted",
    }


def test_a_crowded_folder_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "RULES_FOLDER_ENTRIES", 3)
    report = start("claude", {f".claude/skills/s{number}/SKILL.md": skill() for number in range(5)}).report()
    assert [note.code for note in report.notes] == ["limit"]


def test_only_the_names_of_servers_are_kept():
    servers = {"db": {"command": "hush", "args": ["hush"], "env": {"KEY": "hush"}}, "web": {"url": "hush"}}
    report = start("claude", {"~/.claude.json": json.dumps({"mcpServers": servers})}).report()
    assert [(item.name, item.tokens) for item in report.items if item.path] == [("db", None), ("web", None)]
    assert (report.context[-1].key, report.context[-1].tokens) == ("mcp", None)
    assert "hush" not in json.dumps(report.to_json()) + repr([vars(item) for item in report.items])


def test_an_unknown_subagent_is_refused_with_the_names_of_the_known():
    files = {".claude/agents/a.md": "---\nname: helper\ndescription: Helps.\n---\n"}
    assert {"Explore", "helper"} < {item.name for item in start("claude", files).subagents()}
    with pytest.raises(rulescope.UsageError, match=r"no subagent 'explore' here; .*Explore.*helper"):
        start("claude", files, subagent="explore")
    with pytest.raises(rulescope.UsageError, match="knows of none"):
        start("default", files, subagent="helper")


def test_nothing_is_said_of_the_items_of_an_agent_that_has_no_model_of_them():
    assert start("default", {RELEASE: skill()}).report(whole_workspace=True).items == ()


@pytest.mark.parametrize(
    "value", ["a, [b] {c} & *d 'e'", "é 日 😀", "a:b a#b", "a: b", "a #b", "a:", "a ", "True", "a\tb"]
)
def test_the_quick_way_through_a_header_agrees_with_the_parser(value):
    # A comment at the end sends a header the slow way.
    quick, slow = parse_yaml(f"name: x\nkey: {value}\n"), parse_yaml(f"name: x\nkey: {value}\n#")
    assert (quick.value, quick.error) == (slow.value, slow.error)


@pytest.mark.parametrize(
    ("agent", "fewest"), [("claude", 10), ("opencode", 10), ("pi", 10), ("qwen", 10), ("cline", 5)]
)
@pytest.mark.skipif(WINDOWS, reason="the requests were made with Linux's paths and settings")
def test_the_ring_is_within_three_percent_of_the_first_request(agent, fewest):
    recorded = [case for path in cases.stored_files(agent) for case in cases.load(path) if "request_tokens" in case]
    compared = 0
    for case in recorded:
        sizes = [
            share.tokens
            for share in predict(agent, Scenario.from_json(case | {"read": [], "steps": []})).report.context
        ]
        if None not in sizes:
            assert sum(sizes) == pytest.approx(case["request_tokens"], rel=0.03), case["id"]
            compared += 1
    assert compared >= fewest
