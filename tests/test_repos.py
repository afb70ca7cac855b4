"""Guardrails repositories by alias: real clones of local git repositories, their updates and their snapshots."""

import itertools
import os
from pathlib import Path

import pytest

from rulescope import guardrails
from rulescope.core import folders
from rulescope.guardrails import repos
from tests.support import git, remove, write

PROMPT = "guardrails/system-prompt.md"


def commit(origin, text, *options):
    write(origin, {PROMPT: f"{text}\n"})
    git(origin, "add", "-A")
    git(origin, "commit", "-m", text, *options)


def in_force():
    return guardrails.load("team").text.strip()


@pytest.fixture
def origin(repo):
    git(repo, "init")
    commit(repo, "one")
    repos.add("team", ".")
    return repo


@pytest.fixture
def clone(origin):
    return Path(folders.data_folder(), "repos", "team", "clone")


def test_add_list_update_remove(cli, origin, clone, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert cli("repos", "add", "team", origin).status == 2
    assert cli("repos", "add", "second", origin.as_uri()).out.startswith("Added second.")
    listed = cli("repos", "list", "--json").json()["repositories"][1]
    head = git(origin, "rev-parse", "HEAD").strip()
    assert [listed[key] for key in ("alias", "url", "folder", "commit")] == ["team", str(origin), str(clone), head]
    assert cli("repos", "update", "team").out == "team is up to date.\n"
    commit(origin, "rewritten", "--amend")
    assert in_force() == "one"
    assert cli("repos", "update").out.count("Updated") == 2
    assert in_force() == "rewritten"
    cli("guardrails", "--use", "team")
    assert "team (in use)" in cli("repos", "list").out
    assert "still name team" in cli("repos", "remove", "team").err
    assert os.listdir(clone.parents[1]) == ["second"]
    assert (origin / PROMPT).exists()


def test_the_live_clone_is_read_and_the_latest_snapshot_only_without_it(cli, origin, clone):
    commit(origin, "two")
    repos.update("team")
    write(clone, {PROMPT: "live"})
    assert in_force() == "live"
    (clone / PROMPT).unlink()
    assert guardrails.load("team").source == "built-in"
    remove(clone)
    assert in_force() == "two"
    assert "snapshot" in cli("repos", "list").out
    remove(clone.parent / "snapshots")
    assert "neither a clone nor a snapshot" in guardrails.load("team").warnings[0]
    repos.update("team")
    assert in_force() == "two"


def test_snapshots_are_ordered_by_number_and_few_are_kept(origin, clone):
    (clone.parent / "snapshots/1").rename(clone.parent / "snapshots/8")
    for _ in range(3):
        repos.update("team")
    remove(clone)
    assert sorted(os.listdir(clone.parent / "snapshots")) == ["10", "11", "9"]
    assert repos.copy_of("team") == (str(clone.parent / "snapshots/11"), False)


def test_a_failed_update_keeps_the_copy_and_the_others_go_on(cli, origin, tmp_path):
    git(tmp_path, "clone", origin, "other")
    repos.add("zed", str(tmp_path / "other"))
    remove(origin / ".git")
    result = cli("repos", "update")
    assert (result.status, result.out, in_force()) == (2, "zed is up to date.\n", "one")
    assert "team is unchanged: cannot clone" in result.err


def test_an_update_interrupted_at_any_rename_leaves_a_whole_copy(cli, origin, monkeypatch):
    commit(origin, "two")
    rename, seen = Path.rename, []
    for stop_at in range(3):
        calls = itertools.count()

        def interrupted(path, target, calls=calls, stop_at=stop_at):
            if next(calls) == stop_at:
                raise KeyboardInterrupt
            return rename(path, target)

        monkeypatch.setattr(Path, "rename", interrupted)
        seen.append((cli("repos", "update").status, in_force()))
    assert seen == [(130, "one"), (130, "one"), (130, "two")]


@pytest.mark.parametrize("committed", [False, True])
def test_an_update_keeps_edits_made_in_the_clone(clone, committed):
    write(clone, {PROMPT: "mine\n"})
    if committed:
        commit(clone, "mine")
    assert Path(repos.update("team"), PROMPT).read_text() == "mine\n"
    assert in_force() == "one"


@pytest.mark.parametrize("alias", ["..", ".", "../out", "a/b", "a\\b", "", ".hidden", "a\n", "a" * 65, "{tmp}/out"])
def test_an_alias_cannot_leave_the_data_folder(cli, home, tmp_path, alias):
    alias = alias.format(tmp=tmp_path)
    for arguments in (["add", alias, tmp_path], ["update", alias], ["remove", alias]):
        result = cli("repos", *arguments)
        assert (result.status, "is not an alias" in result.err) == (2, True)
    assert not Path(folders.data_folder()).exists()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("--upload-pack=touch {tmp}/ran", "not a URL or a folder"),
        ("ext::touch {tmp}/ran", "not allowed"),
        ("{tmp}/nowhere", "cannot clone"),
        ("{tmp}/unborn", "has no commit"),
    ],
)
def test_a_bad_url_registers_and_runs_nothing(cli, home, tmp_path, url, cause):
    write(home, {".gitconfig": '[protocol "ext"]\nallow = always\n'})
    git(tmp_path, "init", "unborn")
    result = cli("repos", "add", "--", "team", url.format(tmp=tmp_path))
    assert (result.status, cause in result.err) == (2, True)
    assert (repos.aliases(), (tmp_path / "ran").exists()) == ([], False)


def test_credentials_are_not_shown_and_a_damaged_record_costs_only_updates(cli, clone):
    write(clone.parent, {"repo.json": '{"schema": 1, "url": "https://me:token@example.invalid/a.git"}'})
    assert repos.describe("team").url == "https://example.invalid/a.git"
    write(clone.parent, {"repo.json": '{"schema": 2}'})
    assert "newer Rulescope" in cli("repos", "update").err
    assert "cannot be read" in cli("repos", "list").out
    assert in_force() == "one"


def test_a_plain_folder_is_named_as_that(cli, repo):
    result = cli("repos", "add", "team", repo)
    assert (result.status, "not the top folder of a git repository" in result.err) == (2, True)
