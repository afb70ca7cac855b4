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
_AT_WORDS = ("Ask @alice, or `@bob`.", "Use @Override\n\n\n\nand @/lib.", "An odd ` tick, @docs and \udce9.", "@. @..")
_IGNORED = ("*.ts", "*.py", "!a.ts", "/src", "src/*", "**/api/**", "GEMINI.md", "# A note", "Makefile", "!*/")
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
        if draft.chance(0.1):
            draft.rule("../other/GEMINI.md")
            draft.write("../other/a.ts", "x\n")
            context["includeDirectories"] = [draft.absolute("../other")]
        if draft.chance(0.1):
            context["fileFiltering"] = {draft.pick(("respectGitIgnore", "respectGeminiIgnore")): False}
        draft.write_json(draft.join(folder, ".gemini/settings.json"), {"context": context})
    if draft.chance(0.2):
        draft.write(draft.join(draft.pick(draft.folders), "GEMINI.md"), f"{{M}}\n\n{draft.pick(_AT_WORDS)}\n")
    if draft.chance(0.1):
        draft.folders.append(draft.join(draft.cwd, "node_modules/p"))
        draft.rule(draft.join(draft.folders[-1], "GEMINI.md"))
    for name in (".gitignore", ".geminiignore"):
        if draft.chance(0.25):
            patterns = (*_IGNORED, *(f"{folder.rpartition('/')[2]}/" for folder in draft.folders[1:]))
            folder = draft.pick((".", draft.cwd, draft.cwd, draft.pick(draft.folders)))
            draft.write(draft.join(folder, name), "\n".join(draft.some(patterns, 3, 1)))
    if draft.chance(0.12) and draft.is_free(mentioned := draft.source()):
        draft.write(mentioned, "x\n")
        spelled = draft.path_from(draft.join(draft.cwd, "x"), mentioned).replace(" ", "\\ ")
        draft.prompt = f"Look at @{spelled} first."
    draft.work(outside=0.15)
    # It writes a build file only once a person has agreed.
    draft.steps = [step for step in draft.steps if step[0] == "read" or not step[1].endswith("Makefile")]
    # A file with a text of its own need not come back, so a read that Gemini CLI refuses is compared too.
    for action, path in draft.steps:
        if action == "read":
            draft.write(path, "x\n")


DRIVER = Driver(
    id="gemini",
    package="@google/gemini-cli",
    launch=_launch,
    read=lambda path: Reply("read_file", {"file_path": path}),
    write=lambda path: Reply("write_file", {"file_path": path, "content": "x\n"}),
    idle=Reply("glob", {"pattern": "nothing"}),
    generate=_generate,
    instructions=_instructions,
)
