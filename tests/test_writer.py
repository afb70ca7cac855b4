"""The writer: whatever fails, is killed or runs beside it, each line is in some file, and the message is true."""

import builtins
import itertools
import os
import shutil
from contextlib import nullcontext, suppress

import pytest

from rulescope.cli.options import snapshot_of
from rulescope.edits import disk, writer
from rulescope.edits.changes import Change, EditError, changes_of
from rulescope.edits.edit import Edit
from tests.support import CAN_LINK, NO_LINKS, WINDOWS, write
from tests.test_repairs import build, tree

GUIDE, RULE = "Run the tests.\nKeep it short.\n", "---\nglobs: src/**\n---\nNo any.\n"
# The files, and the edits as (kind, name, content or target).
PLANS = {
    "a move and one more repair": (
        {"CLAUDE.md": GUIDE, "r/a.md": RULE},
        [("move", "CLAUDE.md", "AGENTS.md"), ("create", "CLAUDE.md", b"@AGENTS.md\n"), ("move", "r/a.md", "new/a.mdc")],
    ),
    "a flip, in the wrong order": (
        {"AGENTS.md": "", "CLAUDE.md": GUIDE},
        [("rewrite", "CLAUDE.md", b"@AGENTS.md\n"), ("rewrite", "AGENTS.md", GUIDE.encode())],
    ),
    "a link": ({"CLAUDE.md": GUIDE}, [("move", "CLAUDE.md", "AGENTS.md"), ("link", "CLAUDE.md", "AGENTS.md")]),
}
CALLS = [*((os, name) for name in ("fsync", "replace", "unlink", "symlink", "makedirs", "chown")), (builtins, "open")]


def planned(folder, files, edits):
    if not CAN_LINK and any(kind == "link" for kind, *_ in edits):
        pytest.skip(NO_LINKS)
    shutil.rmtree(folder, ignore_errors=True)
    write(folder, files)
    made = (
        Edit(kind, str(folder / name), value)
        if isinstance(value, bytes)
        else Edit(kind, str(folder / name), target=str(folder / value) if kind == "move" else value)
        for kind, name, value in edits
    )
    return changes_of(snapshot_of(str(folder)), made)


def visible(folder):
    return {name: text for name, text in tree(folder).items() if ".rulescope-" not in name}


def assert_nothing_is_lost(folder, *texts):
    """Staged files do not count, since the next run clears them."""
    lines = {line for text in visible(folder).values() for line in text.splitlines()}
    assert {line for text in texts for line in text.splitlines()} <= lines


def at_each_call(monkeypatch, act):
    """Has `act` called with the number of each call that touches the disk, before that call is made."""
    numbers, is_busy = itertools.count(), []

    def watched(real):
        def call(*arguments, **named):
            if not is_busy:
                is_busy.append(True)
                try:
                    act(next(numbers))
                finally:
                    is_busy.clear()
            return real(*arguments, **named)

        return call

    for module, name in filter(lambda call: hasattr(*call), CALLS):
        monkeypatch.setattr(module, name, watched(getattr(module, name)))
    return numbers


def calls_in(monkeypatch, folder, plan):
    changes = planned(folder, *plan)
    with monkeypatch.context() as patch:
        numbers = at_each_call(patch, lambda number: None)
        writer.write(changes, str(folder))
    return range(next(numbers))


@pytest.mark.parametrize("lasting", [False, True], ids=["once", "from then on"])
@pytest.mark.parametrize("plan", PLANS.values(), ids=PLANS)
def test_each_write_fails_in_turn(plan, lasting, tmp_path, monkeypatch):
    folder, files = tmp_path / "repo", plan[0]
    calls, finished, messages = calls_in(monkeypatch, folder, plan), visible(folder), set()
    for failing in calls:

        def act(number, failing=failing):
            assert_nothing_is_lost(folder, *files.values())
            if number == failing or (lasting and number > failing):
                raise OSError(28, "No space left on device")

        changes, said = planned(folder, *plan), ""
        with monkeypatch.context() as patch:
            at_each_call(patch, act)
            try:
                writer.write(changes, str(folder))
            except EditError as error:
                said = str(error)
        assert_nothing_is_lost(folder, *files.values())
        now, outcome = visible(folder), said.partition("; ")[2]
        differing = {name for name in {*now, *files} if now.get(name) != files.get(name)}
        assert (
            now == finished if not said else differing == {name for name in {*now, *files} if f"{name} was" in outcome}
        )
        assert (outcome == "nothing was changed") == (not differing)
        # On Windows the call that fails may be the one that removes a file's second name. The next run clears it.
        assert lasting or WINDOWS or tree(folder) == now
        messages.add(outcome == "nothing was changed")
    assert True in messages


@pytest.mark.parametrize("can_lock", [True, False])
def test_a_second_run_at_each_instant_of_the_first(can_lock, tmp_path, cli, monkeypatch):
    repo = tmp_path / "repo"
    if not can_lock:
        monkeypatch.setattr(disk, "locked", lambda folder: nullcontext())
    monkeypatch.setattr(disk, "_LOCK_PAUSE_SECONDS", 0)
    plan, statuses = PLANS["a move and one more repair"], set()
    for pause in calls_in(monkeypatch, repo, plan):

        def act(number, pause=pause):
            if number == pause:
                statuses.add(cli("check", repo, "--fix").status)
            assert_nothing_is_lost(repo, GUIDE)

        changes = planned(repo, *plan)
        with monkeypatch.context() as patch, suppress(EditError):
            at_each_call(patch, act)
            writer.write(changes, str(repo))
        assert_nothing_is_lost(repo, GUIDE, RULE)
    assert 2 in statuses or not can_lock or WINDOWS


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_an_editor_saves_at_each_instant(name, tmp_path, monkeypatch):
    folder, plan = tmp_path / "repo", PLANS["a move and one more repair"]
    for pause in calls_in(monkeypatch, folder, plan):

        def act(number, pause=pause):
            if number == pause:
                with (folder / name).open("a") as file:
                    file.write("Typed meanwhile.\n")

        changes = planned(folder, *plan)
        with monkeypatch.context() as patch:
            at_each_call(patch, act)
            try:
                writer.write(changes, str(folder))
            except EditError as error:
                assert "changed meanwhile" in str(error)
        assert_nothing_is_lost(folder, GUIDE, RULE, "Typed meanwhile.")


def test_the_next_run_clears_and_finishes_what_a_killed_one_left(repo, cli, tmp_path, monkeypatch):
    files = {"CLAUDE.md": GUIDE, ".claude/rules/a.md": RULE, "src/a.ts": "", "rulescope.toml": 'agents = ["claude"]'}
    build(repo, files)
    copies = []
    with monkeypatch.context() as patch:
        real = writer.write

        def copying(*arguments, **named):
            with monkeypatch.context() as inner:
                at_each_call(inner, lambda number: copies.append(tree(repo)))
                real(*arguments, **named)

        patch.setattr("rulescope.api.repairs.write", copying)
        cli("check", "--fix")
    states = list({str(sorted(copy.items())): copy for copy in copies}.values())
    assert any(state.get("AGENTS.md") == "" for state in states)
    for number, state in enumerate(states):
        build(folder := tmp_path / str(number), state)
        cli("check", folder, "--fix")
        assert tree(folder) == tree(repo)


def test_no_hard_link_is_needed(repo, cli, monkeypatch):
    def refuse(*arguments):
        raise OSError(1, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    build(repo, {"CLAUDE.md": GUIDE})
    cli("check", "--fix")
    assert tree(repo) == {"AGENTS.md": GUIDE, "CLAUDE.md": "@AGENTS.md\n"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"a": (b"One.", b"Two."), "b": (b"Two.", b"One.")}, "would swap text"),
        ({"a": (b"One.", b""), "b": (b"Two. One.", b"Two. One.")}, "b: it has been changed meanwhile"),
        ({"a": (None, b"New.")}, "a: it has been changed meanwhile"),
    ],
)
def test_what_cannot_be_done_safely_is_not_begun(changes, cause, repo):
    write(repo, {"a": "One.", "b": "Two."})
    with pytest.raises(EditError, match=f"{cause}.*; nothing was changed"):
        writer.write([Change(str(repo / name), *sides) for name, sides in changes.items()], str(repo))
    assert tree(repo) == {"a": "One.", "b": "Two."}
