"""Gemini CLI: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import re
from typing import Any

from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import HOME, Scenario

_LOADED = re.compile(
    r"(?P<preamble>^# Contextual Instructions.*?)?(?P<files>^<loaded_context>.*</loaded_context>)", re.S | re.M
)
_DISCOVERED = re.compile(r"--- Newly Discovered Project Context ---.*--- End Project Context ---", re.S)
_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


def _launch(scenario: Scenario) -> Launch:
    program = f"{PACKAGES}/@google/gemini-cli/bundle/gemini.js"
    # Without a person to ask, it offers no tool that writes.
    writes = ["--approval-mode", "auto_edit"] if any(step[0] == "write" for step in scenario.steps) else []
    env = {
        "GEMINI_API_KEY": KEY,
        "GOOGLE_GEMINI_BASE_URL": URL,
        "GEMINI_TELEMETRY_ENABLED": "false",
        "GEMINI_CLI_NO_RELAUNCH": "true",
        "NODE_COMPILE_CACHE": f"{HOME}/.cache/node",
    }
    return Launch(
        argv=["/usr/bin/node", program, "-m", "gemini-3-pro-preview", "-p", scenario.prompt, *writes],
        env=env | ({"GEMINI_CLI_TRUST_WORKSPACE": "true"} if scenario.trusted else {}),
        settings={".gemini/settings.json": _SETTINGS},
        cache=".cache/node",
    )


def _instructions(body: dict[str, Any]) -> list[str]:
    blocks = []
    for text in texts(body):
        if loaded := _LOADED.search(text):
            blocks.append((f"{prose(loaded['preamble'].strip())}\n\n" if loaded["preamble"] else "") + loaded["files"])
        blocks += _DISCOVERED.findall(text)
    return blocks


def _generate(draft: Draft) -> None:
    draft.rules({"GEMINI.md": 0.55, "AGENTS.md": 0.3, "CONTEXT.md": 0.1})
    for name in draft.some(("GEMINI.md", "AGENTS.md"), 2):
        draft.rule(f"~/.gemini/{name}")
    for folder in draft.some(("~", ".", draft.cwd), 2):
        context: dict[str, object] = {}
        if draft.chance(0.7):
            context["fileName"] = draft.pick(("AGENTS.md", draft.some(("AGENTS.md", "GEMINI.md", "CONTEXT.md"), 3, 1)))
        if draft.chance(0.15):
            context["importFormat"] = "flat"
        if draft.chance(0.15):
            context["memoryBoundaryMarkers"] = draft.some((".git", "package.json"), 2)
            draft.write(draft.join(draft.pick([*draft.folders, ".."]), "package.json"), "{}\n")
        draft.write_json(draft.join(folder, ".gemini/settings.json"), {"context": context})
    draft.work()


DRIVER = Driver(
    id="gemini",
    package="@google/gemini-cli",
    version="0.72.0",
    launch=_launch,
    read=lambda path: Reply("read_file", {"file_path": path}),
    write=lambda path: Reply("write_file", {"file_path": path, "content": "x\n"}),
    idle=Reply("glob", {"pattern": "nothing"}),
    generate=_generate,
    instructions=_instructions,
)
