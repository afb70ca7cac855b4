"""What pi's model says beyond its cases: the window, other systems, and bad input."""

import json

import pytest

import rulescope
from tests.support import start
from tests.systems import Caseless, windows

SKILL = "---\ndescription: Secret\n---\n"
MODELS = {
    "providers": {
        "local": {"models": [{"id": "sized", "contextWindow": 32_000}, {"id": "plain"}]},
        "openai": {"modelOverrides": {"gpt-5.5": {"contextWindow": 900_000}}},
    }
}


@pytest.mark.parametrize(
    ("provider", "model", "window"),
    [
        ("anthropic", "claude-opus-5-5", 1_000_000),
        ("openai", "gpt-6.2-sol", 272_000),
        ("openai-codex", "gpt-6.2-sol", 500_000),
        ("openai", "gpt-5.5", 900_000),
        ("local", "sized", 32_000),
        ("local", "plain", 128_000),
        ("local", "unknown", 200_000),
    ],
)
def test_the_window_follows_the_model_that_the_project_chooses(provider, model, window):
    files = {
        "~/.pi/agent/settings.json": json.dumps({"defaultProvider": provider, "defaultModel": "other"}),
        "~/.pi/agent/models.json": json.dumps(MODELS),
        ".pi/settings.json": json.dumps({"defaultModel": model}),
    }
    assert start("pi", files).report().window == window


def test_on_windows_its_folder_is_in_the_home_and_trust_ignores_letter_case():
    files = {
        r"C:\Users\Me\.pi\agent\AGENTS.md": "Mine.",
        r"C:\Users\Me\.pi\agent\trust.json": json.dumps({r"c:\work": False}),
        r"C:\Work\Api\AGENTS.md": "Ours.",
        r"C:\Work\Api\.pi\APPEND_SYSTEM.md": "Added.",
    }
    with windows():
        report = rulescope.start("pi", [r"C:\Work\Api"], home=r"C:\Users\Me", env={}, reader=Caseless(files)).report()
    states = {rule.label: rule.state for rule in report.rules}
    assert states == {"~/.pi/agent/AGENTS.md": "launch", "AGENTS.md": "launch", ".pi/APPEND_SYSTEM.md": "skipped"}


@pytest.mark.parametrize(
    "files",
    [
        {".pi/settings.json": '{"skills": ["~/private"]}'},
        {".pi/settings.json": '{"packages": ["~/private"]}'},
        {".pi/settings.json": '{"packages": ["kit"]}', ".pi/kit/package.json": '{"pi": {"skills": ["../../../*"]}}'},
    ],
)
def test_an_untrusted_workspace_cannot_name_skills_outside_itself(files):
    files = {"~/private/skills/a/SKILL.md": SKILL, "../private/SKILL.md": SKILL, **files}
    assert "Secret" in start("pi", files).launch.listing.text
    run = start("pi", files, trusted=False)
    assert (run.launch.listing.text, [note.code for note in run.report().notes]) == ("", ["untrusted"])


@pytest.mark.parametrize("value", [None, 1, "a", {"a": 1}, [None, [], {"source": 1}, "", "\0", "!" + "*a" * 600]])
def test_a_wrong_value_in_a_setting_hides_no_rule(value):
    keys = ("skills", "prompts", "packages", "extensions", "defaultTools", "defaultProjectTrust", "mcpServers")
    text = json.dumps(dict.fromkeys(keys, value))
    names = (".pi/settings.json", ".pi/mcp.json", "~/.pi/agent/settings.json", "~/.pi/agent/trust.json")
    report = start("pi", {"AGENTS.md": "Rule.", ".pi/skills/a.md": SKILL, **dict.fromkeys(names, text)}).report()
    assert [rule.state for rule in report.rules] == ["launch"]
