"""What Codex's cases cannot say: sizes, sentences, and what stays unread."""

import json

import pytest

from scripts.conformance import cases
from scripts.conformance.prediction import predict
from scripts.conformance.scenario import Scenario
from tests.support import ROOT, WINDOWS, start
from tests.windows_cases import has_linux_folders

TRUSTED = f"projects.'{ROOT}'.trust_level = 'trusted'"


def test_the_ring_is_within_three_percent_of_the_first_request():
    recorded = [case for path in cases.stored_files("codex") for case in cases.load(path) if "request_tokens" in case]
    # The size of a subagent's tools is not known, nor that of the prompt in an untrusted project.
    usual = [case for case in recorded if "subagent" not in case and "untrusted" not in case["id"]]
    usual = [case for case in usual if not (WINDOWS and has_linux_folders(case))]
    assert len(usual) >= 10
    for case in usual:
        shares = predict("codex", Scenario.from_json(case)).report.context
        assert sum(share.tokens for share in shares) == pytest.approx(case["request_tokens"], rel=0.03), case["id"]


@pytest.mark.parametrize(
    ("project", "user", "is_named"),
    [
        ("project_doc_max_bytes = 65536", "", True),
        ("project_doc_max_bytes = 32768", "", False),
        ("project_doc_max_bytes = 100", TRUSTED, False),
        ("model = 'a'", "", False),
        ("not TOML", "", False),
    ],
)
def test_a_cut_names_the_ignored_settings_that_would_change_the_budget(project, user, is_named):
    files = {"AGENTS.md": "x" * 40_000, ".codex/config.toml": project, "~/.codex/config.toml": user}
    report = start("codex", files).report()
    [rule] = report.rules
    assert (rule.reason.code, bool(report.notes)) == ("truncated", project == "not TOML")
    assert (".codex/config.toml sets 65,536 bytes, but Codex ignores" in rule.reason.text) == is_named
    assert ("not trusted" in rule.reason.text) == is_named


def test_an_untrusted_workspace_brings_nothing_from_outside_it():
    config = """
        model_instructions_file = "../../out/prompt.md"
        agents.a.config_file = "../../out/role.toml"
        mcp_servers.db = {command = "SECRET", env.KEY = "SECRET"}
    """
    files = {
        ".codex/config.toml": config,
        "~/.codex/config.toml": TRUSTED,
        "../out/prompt.md": "SECRET",
        "../out/role.toml": "name = 'SECRET'\ndescription = 'SECRET'",
        "../out/SKILL.md": "---\nname: SECRET\ndescription: SECRET\n---\n",
    }
    run = start("codex", files, {".agents/skills/a": "../../../out"}, trusted=False)
    report = run.report(whole_workspace=True)
    assert "SECRET" not in json.dumps(report.to_json()) + run.launch.listing.text
    assert sorted(item.kind for item in report.items if item.reason.code == "untrusted") == [
        "output-style",
        "skill",
        "subagent",
    ]
