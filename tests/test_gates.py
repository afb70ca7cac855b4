"""What a team gates on: the severities that it sets, the growth limit, and what GitHub needs of SARIF."""

import pytest

from rulescope.checks import codes, engine, reports
from rulescope.checks.config import read_config
from rulescope.checks.finding import Finding
from rulescope.core.tokens import count
from tests.support import ROOT, absolute, git, write
from tests.test_check_command import commit
from tests.test_findings import snapshot_of

FAULTY = {"AGENTS.md": "Be brief.\n", "CLAUDE.md": "@gone.md\n"}
SHORT, LONG = "Be brief.\n", "Be brief.\n" + "Say why.\n" * 20
GROWTH = count(LONG) - count(SHORT)


@pytest.mark.parametrize(
    ("table", "broken_import", "no_ref"),
    [
        ("", "error", "error"),
        ('delivery = "advisory"', "advisory", "error"),
        ('layout = "advisory"\nBroken_Import = "Advisory"', "advisory", "advisory"),
        ('broken-import = "error"\ndelivery = "advisory"\nno-ref = "advisory"', "error", "advisory"),
    ],
)
def test_a_severity_holds_in_every_format(table, broken_import, no_ref, repo, cli):
    write(repo, {**FAULTY, "rulescope.toml": f'select = ["broken-import", "no-ref"]\n[severity]\n{table}'})
    expected = [broken_import, no_ref]
    levels = ["error" if severity == "error" else "warning" for severity in expected]
    result = cli("check", "--json")
    assert [finding["severity"] for finding in result.json()["findings"]] == expected
    assert result.status == cli("check").status == ("error" in expected)
    assert [each["level"] for each in cli("check", "--format", "sarif").json()["runs"][0]["results"]] == levels
    assert [line[2:].split()[0] for line in cli("check", "--format", "github").out.splitlines()] == levels


def test_an_advisory_made_an_error_gates_only_where_it_is_new(repo, cli):
    commit(repo, {"rulescope.toml": 'select = ["no-claude"]\n[severity]\nno-claude = "error"'})
    write(repo, {"AGENTS.md": SHORT})
    assert cli("check", "--since", "HEAD").status == 1
    commit(repo, {})
    assert (cli("check").status, cli("check", "--since", "HEAD").status) == (1, 0)


def test_before_the_first_commit_every_finding_is_new(repo, cli):
    git(write(repo, FAULTY), "init")
    result = cli("check", "--since", "HEAD")
    assert (result.status, result.out) == (1, cli("check").out)
    assert cli("check", "--since", "main").err == "rulescope: no such revision: main\n"


def test_a_severity_holds_for_the_file_that_is_typed_in():
    snapshot = snapshot_of({**FAULTY, "rulescope.toml": 'severity.delivery = "advisory"'})
    [finding] = engine.check_file(snapshot, absolute("CLAUDE.md"), read_config(snapshot, ROOT), ["claude"])
    assert (finding.code, finding.severity) == ("broken-import", "advisory")


@pytest.mark.parametrize(
    ("options", "flags", "limit", "over"),
    [
        ("", [], None, 0),
        (f"max-growth = {GROWTH}", [], GROWTH, 0),
        (f"max-growth = {GROWTH - 1}", [], GROWTH - 1, 1),
        ("[max-growth]\ngemini = 0", [], None, 0),
        ("[max-growth]\ncodex = 10", [], 10, GROWTH - 10),
        ("max-growth = 0", ["--max-growth", "1k"], 1000, 0),
        ("max-growth = 1000", ["--max-growth", "0"], 0, GROWTH),
    ],
)
def test_the_growth_limit(options, flags, limit, over, repo, cli):
    commit(repo, {"AGENTS.md": SHORT})
    write(repo, {"AGENTS.md": LONG, "rulescope.toml": f'agents = ["codex"]\n{options}'})
    text, markdown, json = (cli("diff", "HEAD", *flags, "--format", each) for each in ("text", "markdown", "json"))
    assert text.status == markdown.status == json.status == bool(over)
    codex = json.json()["agents"][0]
    assert codex.get("growth") == (None if limit is None else {"tokens": GROWTH, "limit": limit, "over": over})
    complaint = f"Codex grows by {GROWTH} tokens, which is {over} over the limit of {limit}."
    assert text.out.endswith(f"\n\n{complaint}\n") == (f"\n**{complaint}**\n" in markdown.out) == bool(over)


@pytest.mark.parametrize(
    "options", ['max-growth = 0\nagents = ["codex"]', 'max-growth = {codex = 0}\nagents = ["levelcode"]']
)
def test_the_growth_limit_holds_from_each_start_folder_and_for_each_agent_named(options, repo, cli):
    commit(repo, {"AGENTS.md": SHORT, "api/a.py": "", "rulescope.toml": f'start-folders = ["api"]\n{options}'})
    write(repo, {"api/AGENTS.md": LONG})
    result = cli("diff", "HEAD")
    assert (result.status, "Codex grows by" in result.out) == (1, True)


def test_shrinking_passes_any_limit_and_a_limit_is_a_number(repo, cli):
    commit(repo, {"AGENTS.md": LONG})
    write(repo, {"AGENTS.md": SHORT})
    assert cli("diff", "HEAD", "--max-growth", "0").status == 0
    wrong = cli("diff", "HEAD", "--max-growth", "5%")
    assert (wrong.status, "takes a whole number of tokens" in wrong.err) == (2, True)


def test_sarif_describes_every_code_as_github_requires():
    findings = [Finding(code, "error", absolute("AGENTS.md"), "Effect.", "Repair.") for code in codes.MEANINGS]
    rules = reports.as_sarif(findings, ROOT)["runs"][0]["tool"]["driver"]["rules"]
    for rule, meaning in zip(rules, codes.MEANINGS.values(), strict=True):
        for key in ("shortDescription", "fullDescription", "help"):
            assert rule[key]["text"].startswith(meaning)
            assert len(rule[key]["text"]) <= 1024
