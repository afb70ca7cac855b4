"""The layout checks, their repairs and the index, over the cases in cases/layout.yaml."""

import os
from pathlib import Path
from string import Template

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rulescope.checks import layout
from rulescope.checks.layout import index
from rulescope.cli.options import snapshot_of
from rulescope.edits.changes import applied, changes_of
from rulescope.workspace.readers import DiskReader
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, absolute, git, memory, write

CASES = yaml.safe_load((Path(__file__).parent / "cases/layout.yaml").read_text(encoding="utf-8"))
LONG = "- Weigh every crate before it ships, and note the weight in the ledger.\n"
RUN = "Press the apples on Monday.\nBottle the juice on Tuesday.\nLabel the bottles on Friday.\n"
PAIR = {"AGENTS.md": f"# Orchard\n\n{LONG}", "CLAUDE.md": "@AGENTS.md\n"}


def encoded(files):
    return {
        name: Template(text).safe_substitute(LONG=LONG, RUN=RUN).encode(errors="surrogateescape")
        for name, text in files.items()
        if text is not None
    }


def rule_files(rules):
    return {f".claude/rules/{name}": f"---\npaths: {value}\n---\nR" if value else "R" for name, value in rules.items()}


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def in_memory(files):
    return open_workspace([ROOT], home=HOME, env={}, reader=memory(files))


def codes(snapshot):
    return [finding.code for finding in layout.findings(snapshot, ROOT)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_case(case, repo, cli):
    files = ({} if case.get("bare") else PAIR) | case.get("files", {}) | rule_files(case.get("rules", {}))
    write(repo, encoded(files), case.get("links"))
    for folder in (".", *case.get("repositories", ())):
        git(repo / folder, "init", "-q", "--template=")
    before = contents(repo)
    result = cli("check", case.get("dir", "."), "--select", "layout", "--json")
    found = result.json()["findings"]
    assert [
        f"{f['code']}{'?' * (f['severity'] == 'advisory')} {f['path']}" + (f":{f['line']}" if f["line"] else "")
        for f in found
    ] == case["expect"]
    assert result.status == any(f["severity"] == "error" for f in found)
    for words in case.get("says", ()):
        assert words in " ".join(f["message"] + " " + f["repair"] for f in found)
    if "rules" in case or "index" in case:
        check_index(case, repo, cli, before)
    if "offer" in case:
        snapshot = snapshot_of(str(repo))
        fix = layout.findings(snapshot, snapshot.workspace.cwd)[0].fixes[0]
        changes = changes_of(snapshot, fix.edits)
        assert {os.path.basename(change.path): change.after for change in changes} == encoded(case["offer"])
    if "fix" in case or "offer" in case:
        cli("check", "--select", "layout", "--fix")
        assert contents(repo) == before | encoded(case.get("fix", {}))


def check_index(case, repo, cli, before):
    """The command writes nothing, and what it prints clears the findings about the index."""
    printed = cli("index")
    assert (printed.status, contents(repo)) == (0, before)
    if "index" in case:
        assert printed.out == case["index"]
    write(repo, {"AGENTS.md": LONG + printed.out})
    assert cli("check", "--select", ",".join(index.CODES), "--json").json()["findings"] == []


def test_every_code_has_a_case():
    assert {line.split()[0].rstrip("?") for case in CASES for line in case["expect"]} == set(layout.CODES)


@pytest.mark.parametrize(("size", "expected"), [(2048, []), (2049, ["toc-bloat"])])
def test_the_budget_counts_the_bytes_of_lines_that_name_a_rule(size, expected):
    line = "é" * 1000 + " a.md ".ljust(size - 2001, "x")
    files = {"AGENTS.md": f"{'Other text. ' * 300}\n{line}\n", "a.py": ""} | rule_files({"a.md": "a.py"})
    assert codes(in_memory(PAIR | files)) == expected


def test_an_index_that_is_itself_past_the_budget_asks_for_fewer_sets_of_globs():
    files = PAIR | {"a.py": ""} | rule_files({f"r{n}.md": f"[a.py, packages/number-{n}/**]" for n in range(60)})
    files["AGENTS.md"] = index.render(in_memory(files), ROOT)
    (finding,) = layout.findings(in_memory(files), ROOT)
    assert (finding.code, finding.repair.split()[0]) == ("toc-bloat", "Consolidate")


def test_the_users_own_rules_need_no_index(home, repo, cli):
    write(home, PAIR | {"a.py": ""} | rule_files({"a.md": "a.py"}))
    write(repo, PAIR | {"a.py": ""}, {".claude/rules": home / ".claude/rules"})
    for folder in (home, repo):
        assert cli("check", folder, "--select", "layout").out == cli("index", folder).out == ""


def test_the_index_as_json(repo, cli):
    write(repo, {"web/a.py": ""} | {f"web/{k}": v for k, v in rule_files({"a.md": "a.py", "b.md": "b.py"}).items()})
    result = cli("index", "web", "--json").json()
    assert (result["text"], result["bytes"]) == (cli("index", "web").out, len("| `a.py` | a.md |\n"))
    assert result["rules"] == [
        {"path": ".claude/rules/a.md", "kind": "scoped", "patterns": ["a.py"]},
        {"path": ".claude/rules/b.md", "kind": "retired", "patterns": ["b.py"]},
    ]


@pytest.mark.parametrize("command", [["index"], ["check", "--select", "layout"]])
def test_a_need_that_cannot_be_read_is_named(command, repo, cli, monkeypatch):
    def refuse(self, path, most):
        raise PermissionError(13, "Permission denied")

    write(repo, rule_files({"a.md": None}))
    missing = cli(*command, "nowhere")
    assert missing.status == 2 and "not a directory" in missing.err
    monkeypatch.setattr(DiskReader, "read", refuse)
    refused = cli(*command)
    assert refused.status == 2 and f"cannot read {repo / '.claude/rules/a.md'}: permission denied" in refused.err


def test_outside_git_nothing_is_shadowed(repo, cli):
    write(repo, PAIR | {"a/AGENTS.md": "A"})
    assert cli("check", "--select", "layout").out == ""


def test_a_new_file_revives_a_rule():
    files = PAIR | rule_files({"a.md": "a.py"})
    snapshot = in_memory(files)
    assert (codes(snapshot), codes(snapshot.changed({absolute("a.py"): ""}))) == ([], ["unlisted-rule"])


PIECES = [
    LONG,
    RUN,
    "@AGENTS.md\n",
    "@CLAUDE.md\n",
    "See CLAUDE.md.\n",
    "# Title\n",
    "## Part\n",
    "\n",
    "```\n",
    "---\n",
]
PIECES += ["<!--\n", "-->\n", "Be brief.", "\ufeff", "\r", "\udce9", "[a](CLAUDE.md)\n", "| a | b |\n", "    "]
TEXTS = st.none() | st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@given(TEXTS, TEXTS, st.sampled_from(["\n", "\r\n"]))
def test_any_pair_gets_fixes_that_apply_and_keep_its_line_endings(agents, claude, ending):
    files = encoded({"AGENTS.md": agents, "CLAUDE.md": claude})
    plain = not any(b"\r" in data or b"\n" not in data for data in files.values())
    snapshot = in_memory({name: data.replace(b"\n", ending.encode()) for name, data in files.items()})
    for finding in layout.findings(snapshot, ROOT):
        for fix in finding.fixes:
            changes = changes_of(snapshot, fix.edits)
            assert finding.identity not in {f.identity for f in layout.findings(applied(snapshot, changes), ROOT)}
            for data in (change.after for change in changes if plain and isinstance(change.after, bytes)):
                assert data.count(b"\n") == data.count(ending.encode())
