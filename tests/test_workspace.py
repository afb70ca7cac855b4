"""Readers and snapshots: what they list, what they follow, and what they refuse."""

import pytest

from rulescope import UsageError
from rulescope.agents import agent
from rulescope.analysis import discovery
from rulescope.analysis.run import Run
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, WINDOWS, absolute, git, memory, needs_shell, start, write
from tests.systems import Caseless


def on_disk(folder):
    return open_workspace([str(folder)], home=HOME, env={})


def test_links_resolve_as_the_system_resolves_them(repo):
    write(
        repo, {"a/b/file": "", "a/other": ""}, {"deep": "a/b", "up": "deep/../other", "ring": "ring", "abs": repo / "a"}
    )
    # Windows takes `..` out of a link's target before it follows anything.
    for name in ("deep/file", "abs/b/file", "deep/missing", *["up"] * (not WINDOWS)):
        assert on_disk(repo).real(str(repo / name)) == str((repo / name).resolve())
    assert on_disk(repo).kind(str(repo / "ring")) == "link"


def test_changes_lie_over_the_files_without_touching_them(repo):
    write(repo, {"AGENTS.md": "old", "gone.md": ""})
    before = on_disk(repo)
    after = before.changed(
        {str(repo / "AGENTS.md"): "new", str(repo / "gone.md"): None}, {str(repo / "a/CLAUDE.md"): "../AGENTS.md"}
    )
    assert after.read(str(repo / "a/CLAUDE.md")).text == "new"
    assert sorted(after.files(str(repo))) == ["AGENTS.md", "a/CLAUDE.md"]
    assert sorted(after.names(str(repo))) == ["AGENTS.md", "a"]
    assert before.read(str(repo / "AGENTS.md")).text == "old"


def test_the_index_finds_ignored_files_beside_listed_ones(repo):
    git(repo, "init", "-q")
    names = ["CLAUDE.local.md", "é #%\n/AGENTS.md", "é #%\n/CLAUDE.local.md", "pkg/.cursor/rules/a/b.mdc"]
    noise = ["build/AGENTS.md", "pkg/.cursor/rules/.gitkeep", "docs/design.md", "myAGENTS.md"]
    write(repo, {".gitignore": "*.local.md\nbuild/\n", **dict.fromkeys(names + noise, "x")})
    snapshot = on_disk(repo)
    assert sorted(map(snapshot.workspace.label, discovery.everywhere(snapshot))) == sorted(names)


@needs_shell
def test_listing_runs_nothing_from_the_repository(repo):
    git(repo, "init", "-q")
    write(repo, {"AGENTS.md": "x", "monitor": f"#!/bin/sh\ntouch {repo}/ran\n"})
    (repo / "monitor").chmod(0o755)
    git(repo, "add", ".")
    git(repo, "config", "core.fsmonitor", str(repo / "monitor"))
    assert "AGENTS.md" in on_disk(repo).files(str(repo))
    assert not (repo / "ran").exists()


@pytest.mark.parametrize(
    ("name", "files", "links"),
    [
        ("codex", {}, {"AGENTS.md": "../secret.md"}),
        ("default", {}, {"AGENTS.md": "../secret.md"}),
        ("claude", {"CLAUDE.md": "@../secret.md"}, {}),
        ("cursor", {}, {".cursor/rules/a.mdc": "../../../secret.md"}),
        ("cursor", {}, {".cursor/rules": "../.."}),
    ],
)
def test_an_untrusted_workspace_names_what_lies_outside_but_does_not_read_it(name, files, links):
    reader = memory({**files, "../secret.md": "SECRET"}, links)
    read, seen = reader.read, []
    reader.read = lambda path, most: seen.append(path) or read(path, most)
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=reader, trusted=False)
    rules = Run(agent(name), snapshot.fresh).report().rules
    assert absolute("../secret.md") not in seen
    assert [rule.reason.certain for rule in rules if rule.reason.code == "untrusted"] == [False]


@pytest.mark.parametrize("header", ["globs: src/**", "description: Ask"])
def test_a_garbled_rule_says_so_before_it_is_sent(header):
    [rule] = start("cursor", {".cursor/rules/a.mdc": f"---\n{header}\n---\nCafé".encode("latin-1")}).report().rules
    assert (rule.copies, rule.reason.code) == (0, "encoding")


def test_an_unknown_action_is_refused():
    with pytest.raises(UsageError, match="unknown action 'reed'"):
        start("default", {}).touch("a.py", "reed")


def test_the_reader_says_when_two_paths_are_one_file():
    files = {"CLAUDE.md": "@Docs/Style.md @docs/STYLE.MD", "docs/style.md": "Once."}
    reader = Caseless({absolute(name): text for name, text in files.items()})
    snapshot = open_workspace([ROOT.upper()], home=HOME, env={}, reader=reader)
    assert snapshot.real(absolute("DOCS/style.MD")) == absolute("docs/style.md")
    run = Run(agent("claude"), snapshot.fresh)
    assert (run.launch.text.count("Once."), run.report().notes) == (1, ())
    edited = snapshot.changed({absolute("docs/STYLE.md"): "Edited."})
    assert edited.read(absolute("Docs/style.md")).text == "Edited."
