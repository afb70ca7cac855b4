"""`rulescope sync`: the cases in cases/sync.yaml, and what its flags print."""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import git, write
from tests.test_repairs import build, require_links_for, tree

CASES = yaml.safe_load((Path(__file__).parent / "cases/sync.yaml").read_text(encoding="utf-8"))
MIXED = {
    "CLAUDE.md": "# Orchard\n\nWeigh every crate.\n",
    ".cursor/rules/python.mdc": "---\nglobs: **/*.py\nalwaysApply: false\n---\nUse type hints.\n",
    "app.py": "",
}


def edit(repo, edits):
    for name, change in edits.items():
        if change is None:
            (repo / name).unlink()
        elif isinstance(change, list):
            text = tree(repo)[name]
            assert change[0] in text
            write(repo, {name: text.replace(*change).encode("latin-1")})
        else:
            write(repo, {name: change})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_case(case, repo, home, cli):
    require_links_for(case)
    options = {"rulescope.toml": f"agents = {case['agents']!r}\n"} if "agents" in case else {}
    build(repo, case["files"] | options)
    write(home, case.get("home"))
    if "then" in case:
        assert cli("sync").status == 0
        edit(repo, case["then"])
    before, done = tree(repo), cli("sync", *case.get("flags", ()))
    after, said = tree(repo), " ".join((done.out + done.err).split())

    assert done.status == case.get("status", 0), said
    assert [words for words in case.get("says", ()) if words not in said] == [], said
    changed = {name: after.get(name) for name in {*before, *after} if before.get(name) != after.get(name)}
    assert sorted(changed) == sorted(case.get("changes", {})), said
    for name, expected in case.get("changes", {}).items():
        if isinstance(expected, list):
            assert [part for part in expected if part not in changed[name]] == [], changed[name]
        else:
            assert changed[name] == expected
    if changed:
        assert cli("sync", "--check").status == 0
        found = cli("check", "--json").json()["findings"]
        assert [each["code"] for each in found if each["severity"] == "error"] == case.get("errors", []), found


def test_the_plan_does_not_depend_on_where_the_clone_lies(cli, tmp_path):
    """VS Code tries a pattern on the whole path, so under ~/src it takes every file for `src/**`."""
    rule = {".github/instructions/a.instructions.md": '---\napplyTo: "src/**"\n---\nType it.\n'}
    plans = []
    for folder in (tmp_path / "src" / "clone", tmp_path / "work" / "clone"):
        build(folder, {"rulescope.toml": 'agents = ["claude", "copilot"]\n', "src/a.py": "", "lib/b.py": "", **rule})
        plans.append(cli("sync", "--json", str(folder)).json())
    assert plans[0] == plans[1]


def test_what_a_persons_own_ignore_file_hides_is_not_passed_on(repo, cli, tmp_path):
    private = {"CLAUDE.md": "My own.\n", ".claude/rules/me.md": "Call me Al.\n"}
    shared = {"AGENTS.md": "Weigh it.\n", ".cursor/rules/a.mdc": "---\nglobs: a.py\n---\nType it.\n", "a.py": ""}
    build(repo, shared | {"rulescope.toml": 'agents = ["claude", "cursor"]\n'})
    write(tmp_path, {"ignore": ".claude\nCLAUDE.md\n"})
    git(repo, "config", "core.excludesFile", str(tmp_path / "ignore"))
    write(repo, private)
    report = cli("sync", "--json").json()
    assert [change["path"] for change in report["changes"]] == [".claude/rules/a.md"]
    assert [notice["path"] for notice in report["notices"]] == ["CLAUDE.md", ".claude/rules/a.md"]
    assert cli("sync", "--check").status == 0


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("CLAUDE.local.md", "Add the line @AGENTS.md to it."),
        (".claude/CLAUDE.md", "Add the line @../AGENTS.md to it."),
        ("AGENTS.override.md", "Rename or delete it."),
    ],
)
def test_advice_for_a_persons_own_file_is_at_that_file(name, advice, repo, cli):
    files = {"AGENTS.md": "Weigh it.\n", "api/AGENTS.md": "Version it.\n", ".gitignore": name}
    build(repo, files | {"rulescope.toml": 'agents = ["claude", "codex"]\n'})
    write(repo, {name: "Call me Al.\n"})
    [notice] = cli("sync", "--json").json()["notices"]
    assert notice["path"] == name and notice["text"].endswith(advice)


def test_an_empty_folder_is_no_sign_of_an_agent(repo, cli):
    build(repo, {"CLAUDE.md": "Weigh it.\n"})
    (repo / ".cursor/rules").mkdir(parents=True)
    assert cli("sync", "--json").json()["agents"] == ["claude", "codex"]


def test_a_dry_run_prints_the_patch_that_a_sync_would_make(repo, cli, tmp_path):
    build(repo, MIXED)
    build(other := tmp_path / "other", MIXED)
    done = cli("sync", "--dry-run")
    assert (done.status, cli("sync", "--check").status) == (0, 1)
    assert tree(repo) == MIXED
    assert "Tokens before and after" in done.err
    subprocess.run(["git", "apply"], cwd=other, input=done.out.encode(), check=True)
    cli("sync")
    assert tree(other) == tree(repo) != MIXED


def test_sync_is_not_advised_for_versions_that_it_leaves(repo, cli):
    build(repo, {"CLAUDE.md": "Use npm.\n", "AGENTS.md": "Use pnpm.\n"})
    repairs = [each["repair"] for each in cli("check", "--json").json()["findings"]]
    assert repairs
    assert not any("rulescope sync" in repair for repair in repairs)


def test_the_findings_that_name_sync_are_gone_after_it(repo, cli):
    build(repo, MIXED | {"rulescope.toml": 'agents = ["claude", "codex", "cursor"]\n'})

    def hinted():
        return [
            each["code"] for each in cli("check", "--json").json()["findings"] if "rulescope sync" in each["repair"]
        ]

    assert {"no-guidance", "not-received"} <= set(hinted())
    cli("sync")
    assert hinted() == []
