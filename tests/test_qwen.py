"""What Qwen Code's model says beyond its cases: the window, and what an untrusted workspace can reach."""

import json

import pytest

from rulescope.agents import agent
from rulescope.analysis.run import Run
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, memory, start

SETTINGS = ".qwen/settings.json"


@pytest.mark.parametrize(
    ("settings", "env", "window"),
    [
        ({}, {}, 1_000_000),
        ({}, {"OPENAI_MODEL": "qwen/qwen3-coder-30b:free"}, 262_144),
        ({"model": {"name": "GLM-5.1"}}, {"OPENAI_MODEL": "gpt-5"}, 202_752),
        ({"model": {"name": "our-own"}}, {}, 200_000),
        ({"model": {"name": "gpt-5", "generationConfig": {"contextWindowSize": 9000}}}, {}, 9000),
        (
            {
                "model": {"name": "a", "generationConfig": {"contextWindowSize": 9000}},
                "modelProviders": {"openai": [{"id": "a", "generationConfig": {"contextWindowSize": 7000}}]},
            },
            {},
            7000,
        ),
    ],
)
def test_the_window_follows_the_model_and_the_settings(settings, env, window):
    assert start("qwen", {SETTINGS: json.dumps(settings)}, env=env).report().window == window


@pytest.mark.parametrize(
    "settings",
    [
        {"context": {"fileName": "../secret.md"}},
        {"context": {"fileName": "secret.md"}},
        {"context": {"fileName": "../out/AGENTS.md"}},
        {"context": {"includeDirectories": ["../out"], "loadFromIncludeDirectories": True}},
        {"advanced": {"runtimeOutputDir": "../out"}},
        {"skills": {"directories": ["../out"]}},
    ],
)
def test_an_untrusted_workspace_cannot_name_a_file_outside_it(settings):
    outside = dict.fromkeys(("../secret.md", "../out/AGENTS.md", "../out/memories/MEMORY.md"), "Secret")
    skill = {"../out/a/SKILL.md": "---\nname: a\ndescription: Secret\n---\n"}
    reader = memory(outside | skill | {SETTINGS: json.dumps(settings)})
    for trusted in (True, False):
        launch = Run(
            agent("qwen"), open_workspace([ROOT], home=HOME, env={}, reader=reader, trusted=trusted).fresh
        ).launch
        assert ("Secret" in launch.text + launch.listing.text) == trusted
