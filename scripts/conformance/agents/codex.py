"""Codex: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import json
import shlex
from typing import Any

from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import Scenario

_CONFIGURATION = (
    'model_provider="mock"',
    f'model_providers.mock={{name="mock",base_url="{URL}/v1",env_key="MOCK_KEY",wire_api="responses"}}',
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    "features.plugins=false",
    "features.apps=false",
)


def _launch(scenario: Scenario) -> Launch:
    program = f"{PACKAGES}/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
    options = [word for setting in _CONFIGURATION for word in ("-c", setting)]
    # The jail is the sandbox; Codex's own cannot be nested in it.
    argv = [program, "exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", *options, scenario.prompt]
    return Launch(argv, {"MOCK_KEY": KEY})


def _shell(*words: str) -> Reply:
    """The default model has no tool for files: it gets one JavaScript tool, which can call the shell."""
    return Reply("exec", f"text(await tools.exec_command({json.dumps({'cmd': shlex.join(words)})}))")


def _instructions(body: dict[str, Any]) -> list[str]:
    return [text for text in texts(body) if text.startswith("# AGENTS.md instructions")]


def _generate(draft: Draft) -> None:
    if draft.chance(0.5):
        draft.cwd = draft.pick(draft.folders)
    names = {"AGENTS.md": 0.6, "AGENTS.override.md": 0.15, "CLAUDE.md": 0.3, "TEAM.md": 0.2}
    draft.rules(names, imports=0.05, large=0.2)
    home = "~/.codex"
    if draft.chance(0.1):
        home = "~/elsewhere"
        draft.env["CODEX_HOME"] = draft.absolute(home)
        draft.rule("~/.codex/AGENTS.md")
    for name in draft.some(("AGENTS.md", "AGENTS.override.md", "CLAUDE.md"), 2):
        draft.rule(f"{home}/{name}", imports=0.05, large=0.1)
    trust = "".join(
        f'[projects."{draft.absolute(folder)}"]\ntrust_level = "{draft.pick(("trusted",) * 3 + ("untrusted",))}"\n'
        for folder in draft.some(list(dict.fromkeys((".", draft.cwd, draft.pick([*draft.folders, ".."])))), 2)
    )
    draft.write(f"{home}/config.toml", _settings(draft) + trust)
    for folder in draft.some([".", *draft.folders], 2):
        draft.write(draft.join(folder, ".codex/config.toml"), _settings(draft))
    if draft.chance(0.3):
        draft.write(draft.join(draft.pick([*draft.folders, ".."]), "package.json"), "{}\n")
    # In an untrusted project it runs no command without a person's approval.
    if draft.chance(0.3) and "untrusted" not in trust:
        draft.work(outside=0.3)


def _settings(draft: Draft) -> str:
    choices: dict[str, tuple[float, object]] = {
        "project_doc_fallback_filenames": (0.45, draft.some(("CLAUDE.md", "TEAM.md", "README.md"), 2, 1)),
        "project_doc_max_bytes": (0.3, draft.pick((0, 20, 100, 257, 4096, 65536))),
        "project_root_markers": (0.15, draft.some((".git", "package.json", ".hg"), 2)),
    }
    return "".join(f"{key} = {json.dumps(value)}\n" for key, (odds, value) in choices.items() if draft.chance(odds))


DRIVER = Driver(
    id="codex",
    package="@openai/codex",
    launch=_launch,
    read=lambda path: _shell("cat", path),
    write=lambda path: _shell("install", "-D", "/dev/null", path),
    idle=_shell("true"),
    generate=_generate,
    instructions=_instructions,
)
