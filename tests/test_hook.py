"""`rulescope hook`: dispatch, the gate, the placement ask, the nudge, the offers and their state."""

import io
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rulescope import hooks
from rulescope.hooks.call import PLACEMENT_GUIDE, RUBRIC
from rulescope.hooks.nudge import MOST_FINDINGS
from tests.support import git, write

LONG = "- Weigh every crate before it ships, and note the weight in the ledger.\n"
RUN = "Press the apples on Monday.\nBottle the juice on Tuesday.\nLabel the bottles on Friday.\n"
PAIR = {"AGENTS.md": LONG, "CLAUDE.md": "@AGENTS.md\n"}
SCOPED = "---\npaths: a.py\n---\nBe brief.\n"
# What marks each part of a denial.
PARTS = {"gate": "two writes", "ask": "single tool call", "own place": "topic rule", "copy": "already in"}


def payload(event, tool, path, session="one", **inputs):
    inputs["file_path"] = str(path)
    return {"hook_event_name": event, "tool_name": tool, "session_id": session, "tool_input": inputs}


class Hook:
    """Plays Claude Code's part, in a git repository."""

    def __init__(self, repo, cli, monkeypatch):
        self.repo, self.cli, self.monkeypatch, self.data = repo, cli, monkeypatch, repo.parent / "data"
        monkeypatch.setenv("CLAUDE_PLUGIN_DATA", str(self.data))
        git(repo, "init", "-q", "--template=")

    def send(self, sent):
        data = sent if isinstance(sent, bytes) else json.dumps(sent).encode()
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        result = self.cli("hook")
        assert (result.status, result.err) == (0, "") and result.out.count("\n") == bool(result.out)
        return result.json() if result.out else None

    def told(self, event, tool, name, **inputs):
        answer = self.send(payload(event, tool, self.repo / name, **inputs))
        if answer is None:
            return ""
        assert set(answer) == {"hookSpecificOutput", *["systemMessage"] * (tool == "Read")}, answer
        output = answer["hookSpecificOutput"]
        assert output["hookEventName"] == event
        if event == "PostToolUse":
            return output["additionalContext"]
        assert output["permissionDecision"] == "deny"
        return output["permissionDecisionReason"]

    def denial(self, name, content, **inputs):
        return self.told("PreToolUse", "Write", name, content=content, **inputs)

    def nudge(self, name, content=None, **inputs):
        write(self.repo, {} if content is None else {name: content})
        return self.told("PostToolUse", "Write", name, **inputs)

    def offer(self, name, **inputs):
        return self.told("PostToolUse", "Read", name, **inputs)


@pytest.fixture
def hook(repo, cli, monkeypatch):
    return Hook(repo, cli, monkeypatch)


def parts(denial):
    assert bool(denial) == ("same write again" in denial)
    return [name for name, words in PARTS.items() if words in denial]


def codes(nudge):
    return re.findall(r"(?m)^([a-z-]+)  +\S", nudge)


ASKED = ["ask", "own place"]
WRITES = {
    "guidance with no AGENTS.md": ({}, "CLAUDE.md", LONG, ["gate", *ASKED]),
    "in a folder still to be made": (PAIR, "new/deep/CLAUDE.md", LONG, ["gate", *ASKED]),
    "a blank sibling is none": ({"AGENTS.md": " \n", "CLAUDE.md": LONG}, "CLAUDE.md", LONG, ["gate"]),
    "a ref in code is none": ({"CLAUDE.md": "`@AGENTS.md`"}, "CLAUDE.md", "`@AGENTS.md`", ["gate"]),
    "a real sibling": ({"AGENTS.md": "A", "CLAUDE.md": LONG}, "CLAUDE.md", LONG, []),
    "nothing": ({}, "CLAUDE.md", " \n", []),
    "the pointer": ({}, "CLAUDE.md", "@AGENTS.md\n", []),
    "the pointer reshaped": (PAIR, "CLAUDE.md", "\ufeffSee @./AGENTS.md\r\n\r\n[It](AGENTS.md)\r\n", []),
    "the pointer in .claude": (PAIR, ".claude/CLAUDE.md", "@../AGENTS.md\n", []),
    "a file in .claude, under a real AGENTS.md": (PAIR, ".claude/CLAUDE.md", "Use /press.\n", ASKED),
    "the pointer and more": ({}, "CLAUDE.md", "@AGENTS.md\n\nUse /press.\n", ASKED),
    "a local file": ({}, "CLAUDE.local.md", LONG, []),
    "another name": ({}, "MY-CLAUDE.md", LONG, []),
    "the first AGENTS.md": ({}, "AGENTS.md", "# Orchard\n", ASKED),
    "a removal": ({"AGENTS.md": RUN + LONG}, "AGENTS.md", RUN, []),
    "case, spacing and rules": (PAIR, "AGENTS.md", f"{LONG.upper()}\n\n-----\n", []),
    "a topic rule": (PAIR, "web/.claude/rules/x/a.md", SCOPED, ["ask"]),
    "only a rule's scope": ({".claude/rules/a.md": "Be brief."}, ".claude/rules/a.md", SCOPED, []),
    "not Markdown": (PAIR, ".claude/rules/a.txt", LONG, []),
    "a README": (PAIR, "README.md", RUN, []),
    "a copy": (PAIR | {"docs/juice.md": RUN}, "AGENTS.md", LONG + RUN, [*ASKED, "copy"]),
    "a copy on the way": (PAIR | {"api/README.md": RUN}, "api/db/AGENTS.md", RUN, [*ASKED, "copy"]),
    "a copy that git ignores": (PAIR | {"docs/out/a.md": RUN, ".gitignore": "out/"}, "AGENTS.md", LONG + RUN, ASKED),
    "an old copy": ({"AGENTS.md": RUN, "README.md": RUN}, "AGENTS.md", RUN + LONG, ASKED),
    "half of a surrogate pair": ({}, "AGENTS.md", "Caf\ud800", ASKED),
    "an ignored code": ({"rulescope.toml": 'ignore = ["no-agents"]'}, "CLAUDE.md", LONG, ASKED),
    "an ignored group": ({"rulescope.toml": 'ignore = ["layout"]'}, "CLAUDE.md", LONG, []),
    "an excluded folder": ({"rulescope.toml": 'exclude = ["samples"]'}, "samples/CLAUDE.md", LONG, []),
}


@pytest.mark.parametrize(("files", "name", "content", "expected"), WRITES.values(), ids=WRITES)
def test_a_write(hook, files, name, content, expected):
    write(hook.repo, files)
    assert parts(hook.denial(name, content)) == expected


@pytest.mark.parametrize(
    ("before", "inputs", "expected"),
    [
        ("@AGENTS.md\n", {"old_string": "@AGENTS.md", "new_string": "Hello"}, ["gate", *ASKED]),
        ("@AGENTS.md\n\n@AGENTS.md\n", {"old_string": "@AGENTS.md", "new_string": ""}, []),
        ("@AGENTS.md\nA\n@AGENTS.md\n", {"old_string": "@AGENTS.md", "new_string": "", "replace_all": True}, ["gate"]),
        ("@AGENTS.md\r\nA\r\n", {"old_string": "md\nA", "new_string": "md\nB"}, ASKED),
        ("A\n", {"old_string": "absent", "new_string": "B"}, []),
        (None, {"old_string": "", "new_string": "B"}, ["gate", *ASKED]),
        (" \n", {"old_string": "", "new_string": "B"}, ["gate", *ASKED]),
        ("A\n", {"old_string": "", "new_string": "B"}, []),
    ],
)
def test_an_edit_is_judged_by_the_file_that_it_leaves(hook, before, inputs, expected):
    write(hook.repo, {"CLAUDE.md": before} if before else {})
    assert parts(hook.told("PreToolUse", "Edit", "CLAUDE.md", **inputs)) == expected


def test_a_denial_names_real_guides_and_the_copy(hook):
    write(hook.repo, {"docs/juice.md": RUN})
    denial = hook.denial("CLAUDE.md", RUN)
    assert all(words in denial for words in (RUBRIC, PLACEMENT_GUIDE, "docs/juice.md", "nested AGENTS.md"))
    assert "@AGENTS.md" in Path(RUBRIC).read_text() and "rubric.md" in Path(PLACEMENT_GUIDE).read_text()


def test_the_same_write_again_passes_and_exempts_that_path_for_that_session(hook):
    assert parts(hook.denial("CLAUDE.md", LONG)) == ["gate", *ASKED]
    assert parts(hook.denial("CLAUDE.md", RUN)) == ["gate"]
    assert hook.denial("CLAUDE.md", LONG, session="two") and hook.denial("a/CLAUDE.md", LONG)
    receipts = len(list(hook.data.glob("sessions/*/denied/*")))
    assert hook.denial("CLAUDE.md", LONG) == ""
    assert len(list(hook.data.glob("sessions/*/denied/*"))) == receipts - 1
    assert hook.denial("CLAUDE.md", "Anything else.") == ""
    assert hook.denial("CLAUDE.md", "Anything else.", session="two")


def test_the_placement_ask_comes_once_for_a_path_and_a_session(hook):
    asked = [hook.denial("AGENTS.md", text, session=s) for s, text in [("a", LONG), ("a", RUN), ("b", RUN), ("b", RUN)]]
    assert list(map(bool, asked)) == [True, False, True, False]


def test_extra_rules_folders(hook):
    assert hook.denial("team notes/a.md", LONG) == ""
    for folder in ("team notes", "./guidance/"):
        git(hook.repo, "config", "--add", "rulescope.rulesDir", folder)
    names = ("team notes/a.md", "guidance/x/b.md", "guidance/c.txt", "guidance-old/d.md")
    assert [parts(hook.denial(name, LONG)) for name in names] == [["ask"], ["ask"], [], []]


def test_a_relative_path_starts_from_the_payloads_folder(hook):
    write(hook.repo, {"a/AGENTS.md": "A", "a/CLAUDE.md": LONG})
    assert hook.send(payload("PreToolUse", "Write", "CLAUDE.md", content=LONG) | {"cwd": f"{hook.repo}/a"}) is None


def test_the_users_own_files_are_left_alone(hook, home):
    own = write(home / ".claude", {"CLAUDE.md": LONG, "AGENTS.md": RUN, "GEMINI.md": RUN})
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "rules/a.md", "x/CLAUDE.md"):
        assert hook.denial(own / name, "New.") == hook.nudge(own / name) == hook.offer(own / name) == ""


NUDGES = {
    "the pair's own folder": (PAIR | {".cursorrules": "R"}, "a/CLAUDE.md", "Use /press.", ["no-agents"]),
    "a dangling ref": ({}, "CLAUDE.md", "@AGENTS.md\n", ["dangling-ref"]),
    "advisories too": ({}, "AGENTS.md", LONG, ["no-claude"]),
    "a clean write": (PAIR, "AGENTS.md", RUN, []),
    "a file in .claude guides the folder above": (PAIR, ".claude/CLAUDE.md", "Use /press.", []),
    "a rule's owner": (PAIR | {"a.py": ""}, ".claude/rules/x/a.md", SCOPED, ["unlisted-rule"]),
    "documentation, from the root": (PAIR | {"README.md": RUN}, "docs/x/a.md", RUN, ["restated"]),
    "a README in an unguided repository": ({}, "README.md", RUN, ["unguided"]),
    "other Markdown": ({}, "notes.md", RUN, []),
    "delivery": (PAIR, "AGENTS.md", "".join(f"{n} {LONG}" for n in range(500)), ["truncated"]),
    "an override that hides": (PAIR, "AGENTS.override.md", "", ["hidden"]),
    "another agent's file": (PAIR | {"a/CLAUDE.md": "@gone.md"}, "GEMINI.md", "Ask @team.", ["false-import"]),
    "one that works": (PAIR, ".cursorrules", RUN, []),
    "what the repository ignores": ({"rulescope.toml": 'ignore = ["no-claude"]'}, "AGENTS.md", LONG, []),
}


@pytest.mark.parametrize(("files", "name", "content", "expected"), NUDGES.values(), ids=NUDGES)
def test_a_nudge(hook, files, name, content, expected):
    write(hook.repo, files)
    assert codes(hook.nudge(name, content)) == expected


def test_a_finding_is_told_once_while_it_persists(hook):
    write(hook.repo, PAIR)
    first = hook.nudge("CLAUDE.md", "@AGENTS.md\n" + LONG)
    assert codes(first) == ["duplicated"] and "-> Delete the duplicated content from CLAUDE.md" in first
    assert "AGENTS.md is canonical" in first
    assert hook.nudge("CLAUDE.md", "@AGENTS.md\n\nMoved down.\n" + LONG) == ""
    assert codes(hook.nudge("CLAUDE.md", LONG)) == ["no-ref"]
    assert codes(hook.nudge("CLAUDE.md", session="two")) == ["no-ref", "duplicated"]
    assert hook.nudge("CLAUDE.md", "@AGENTS.md\n") == ""
    assert codes(hook.nudge("CLAUDE.md", "@AGENTS.md\n" + LONG)) == ["duplicated"]


def test_checks_of_two_folders_tell_of_one_finding_once(hook):
    write(hook.repo, PAIR)
    assert [codes(hook.nudge(name, LONG)) for name in ("a/AGENTS.md", "AGENTS.md")] == [["shadowed"], []]


def test_the_nudge_carries_the_index_of_the_folder_that_owns_the_rule(hook):
    write(hook.repo, PAIR | {f"web/{name}": text for name, text in (PAIR | {"AGENTS.md": RUN, "a.py": ""}).items()})
    assert "| `a.py` | a.md |" in hook.nudge("web/.claude/rules/a.md", SCOPED)
    assert "index for web/AGENTS.md" in hook.nudge("AGENTS.md", session="two")


def test_a_nudge_is_bounded_and_leaves_out_an_index_past_its_budget(hook):
    rules = {f".claude/rules/r{n}.md": f"---\npaths: a.py, packages/number-{n}/**\n---\nR{n}" for n in range(60)}
    write(hook.repo, PAIR | rules | {"a.py": ""})
    nudge = hook.nudge(".claude/rules/r59.md")
    assert len(codes(nudge)) == MOST_FINDINGS and "r59.md" in nudge and "48 more findings" in nudge
    assert "Applies to" not in nudge


def test_outside_git_only_the_pair_and_rules_are_nudged(hook, tmp_path):
    assert hook.nudge(tmp_path / "loose/README.md", RUN) == ""
    assert codes(hook.nudge(tmp_path / "loose/CLAUDE.md", LONG)) == ["no-agents"]


READS = {
    "no ref": ({"AGENTS.md": LONG, "CLAUDE.md": RUN}, "AGENTS.md", "not loaded at startup"),
    "the target shape": (PAIR, "AGENTS.md", ""),
    "AGENTS.md alone": ({"AGENTS.md": LONG}, "AGENTS.md", ""),
    "shadowed": (PAIR | {"a/AGENTS.md": RUN}, "a/AGENTS.md", "add the pointer a/CLAUDE.md"),
    "a README": ({"README.md": RUN}, "README.md", "bootstrap AGENTS.md"),
    "a guide for contributors": ({"CONTRIBUTING.md": RUN}, "CONTRIBUTING.md", "bootstrap AGENTS.md"),
    "a nested README": ({"a/README.md": RUN}, "a/README.md", ""),
    "a guided README": ({"README.md": RUN, "CLAUDE.md": LONG}, "README.md", ""),
    "an ignored code": ({"README.md": RUN, "rulescope.toml": 'ignore = ["unguided"]'}, "README.md", ""),
    "a named agent": ({"GEMINI.md": RUN, "rulescope.toml": 'agents = ["gemini"]'}, "GEMINI.md", ""),
} | {
    name: ({name: RUN}, name, "consolidate it into AGENTS.md")
    for name in (
        ".cursorrules",
        ".cursor/rules/x/a.mdc",
        ".github/copilot-instructions.md",
        "a/.windsurfrules",
        "GEMINI.md",
    )
}


@pytest.mark.parametrize(("files", "name", "expected"), READS.values(), ids=READS)
def test_a_read(hook, files, name, expected):
    write(hook.repo, files)
    offer = hook.offer(name)
    assert (expected in offer and RUBRIC in offer) if expected else offer == ""
    assert (hook.offer(name), hook.offer(name, session="two")) == ("", offer)


def test_each_trigger_fires_once_for_a_folder(hook):
    names = ["README.md", "CONTRIBUTING.md", ".cursor/rules/a.mdc", ".cursor/rules/b.mdc", "GEMINI.md", "a/GEMINI.md"]
    write(hook.repo, dict.fromkeys(names, RUN))
    assert [bool(hook.offer(name)) for name in names] == [True, False, True, False, True, True]


def test_a_name_cannot_steer_the_users_terminal(hook):
    write(hook.repo, {"\x1b[2J/GEMINI.md": RUN})
    answer = hook.send(payload("PostToolUse", "Read", hook.repo / "\x1b[2J/GEMINI.md"))
    assert answer["systemMessage"].startswith("rulescope: \\x1b[2J/GEMINI.md")


GOOD = payload("PreToolUse", "Write", "CLAUDE.md", content=LONG)
BAD = [b"", b"{", b"\xff", b"[" * 100_000, [], None, {}, GOOD | {"tool_input": []}, GOOD | {"session_id": 7}]
BAD += [{key: value for key, value in GOOD.items() if key != absent} for absent in GOOD]
BAD += [payload("PreToolUse", tool, "CLAUDE.md") for tool in ("Write", "Edit")]
BAD += [payload("PreToolUse", "Write", path, content=LONG) for path in ("", "a\0/CLAUDE.md")]


@pytest.mark.parametrize("sent", BAD, ids=lambda sent: str(sent)[:20])
def test_a_bad_payload_is_a_message_and_no_decision(hook, sent):
    answer = hook.send(sent)
    assert list(answer) == ["systemMessage"] and "unparseable hook payload" in answer["systemMessage"]


def test_other_events_and_tools_are_let_be(hook):
    assert hook.send({"hook_event_name": "Stop"}) is hook.send(GOOD | {"tool_name": "Read"}) is None


@pytest.mark.parametrize("cause", ["CLAUDE_PLUGIN_DATA is not set", "Read-only", "another version", "rulescope.toml:1"])
def test_a_failure_is_a_message_and_no_decision(hook, monkeypatch, cause):
    def refuse(*_):
        raise OSError(30, "Read-only file system")

    assert hook.denial("AGENTS.md", LONG)
    if cause == "Read-only":
        monkeypatch.setattr(
            os, "open", lambda path, *rest, real=os.open: (refuse if "sessions" in path else real)(path, *rest)
        )
    elif cause == "another version":
        (marker,) = hook.data.glob("sessions/*/format-1")
        marker.rename(marker.with_name("format-2"))
    elif cause == "rulescope.toml:1":
        write(hook.repo, {"rulescope.toml": "ignor = []"})
    else:
        monkeypatch.delenv("CLAUDE_PLUGIN_DATA")
    answer = hook.send(GOOD)
    assert list(answer) == ["systemMessage"] and cause in answer["systemMessage"]
    assert hook.denial("CLAUDE.md", "@AGENTS.md\n") == ""


@pytest.mark.parametrize("session", ["../../out", "/", "", "a\0b", "\ud800", "x" * 5000], ids=ascii)
def test_any_session_id_stays_in_the_state_folder(hook, session):
    assert hook.denial("CLAUDE.md", LONG, session=session) and not hook.denial("CLAUDE.md", LONG, session=session)
    assert sorted(os.listdir(hook.repo.parent)) == ["data", "repo"]
    for path in hook.data.rglob("*"):
        assert re.fullmatch(
            r"sessions(/[0-9a-f]{32}(/format-1|/[a-z]+(/[0-9a-f]{64})?)?)?", path.relative_to(hook.data).as_posix()
        )


def test_a_session_unused_for_seven_days_is_pruned(hook):
    kept = write(hook.repo, {"kept.txt": "Mine."})
    sessions = write(hook.data / "sessions", {"old/denied/x": "", "recent/denied/x": ""}, {"old/link": kept})
    for name, days in (("old", 7.1), ("recent", 6.9)):
        os.utime(sessions / name, (0, time.time() - days * 86400))
    hook.denial("CLAUDE.md", LONG)
    assert [path.exists() for path in (sessions / "old", sessions / "recent", kept / "kept.txt")] == [False, True, True]


def test_hooks_that_run_at_once_say_each_thing_once(hook, home):
    write(hook.repo, {"CLAUDE.md": LONG, "GEMINI.md": RUN})
    calls = [payload("PostToolUse", "Read", "GEMINI.md"), payload("PostToolUse", "Write", "CLAUDE.md")] * 4
    calls += [payload("PreToolUse", "Write", "a/AGENTS.md", content=f"Rule {n}") for n in range(8)]
    with ThreadPoolExecutor(len(calls)) as pool:
        said = json.dumps(
            list(pool.map(lambda c: hooks.answer(json.dumps(c).encode(), home=str(home), env=os.environ), calls))
        )
    assert "failed" not in said
    assert [said.count(words) for words in ("Offer to", "no-agents", "single tool call")] == [1, 1, 1]


def test_a_tracked_copy_is_found_anywhere(hook):
    write(hook.repo, PAIR | {"web/deep/README.md": RUN})
    git(hook.repo, "add", ".")
    assert "already in web/deep/README.md" in hook.told("PreToolUse", "Write", "api/AGENTS.md", content=RUN)


def test_the_gate_loads_nothing_heavy(hook):
    command = [sys.executable, "-X", "importtime", "-m", "rulescope", "hook"]
    done = subprocess.run(command, input=json.dumps(GOOD), capture_output=True, text=True, check=True)
    assert "deny" in done.stdout
    assert not re.findall(r"pygls|tiktoken|markdown_it|yaml|wcmatch|argparse|urllib|rulescope\.agents", done.stderr)
