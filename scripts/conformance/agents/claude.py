"""Claude Code: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import re
from typing import Any

from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import Scenario

_REMINDER = re.compile(r"<system-reminder>\n(?:(?P<preamble>[^\n]+)\n\n)?Contents of /.*</system-reminder>", re.S)
# After several steps, a nudge to report progress can follow in the same message.
_HOOK = re.compile(
    r"(?:<system-reminder>\n)?[a-z.]+ hook additional context: Contents of /.*?(?=\n\nThe user hasn't|\Z)", re.S
)
# A note above the auto-memory, a warning below one that is cut, and the end of a reference to an earlier file.
_ASIDES = re.compile(
    r"(?<=conversations\):\n\n)[^>\n].*|(?<=\n> \n> )WARNING: MEMORY.md.*|(?<= )shown above, because a link.*"
)


def _launch(scenario: Scenario) -> Launch:
    program = f"{PACKAGES}/@anthropic-ai/claude-code-linux-x64/claude"
    quiet = ("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING")
    return Launch(
        argv=[program, "-p", scenario.prompt, "--permission-mode", "acceptEdits"],
        env={"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": KEY}
        | dict.fromkeys((*quiet, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), "1"),
    )


def _instructions(body: dict[str, Any]) -> list[str]:
    blocks = []
    for text in texts(body):
        if found := _REMINDER.match(text):
            block = found[0].replace(found["preamble"], prose(found["preamble"]), 1) if found["preamble"] else found[0]
            blocks.append(_ASIDES.sub(lambda aside: prose(aside[0]), block))
        elif found := _HOOK.search(text):
            blocks.append(found[0])
    return blocks


def _generate(draft: Draft) -> None:
    if draft.chance(0.65):
        draft.rules({"CLAUDE.md": 0.5, ".claude/CLAUDE.md": 0.15, "CLAUDE.local.md": 0.15, "AGENTS.md": 0.25})
    else:
        draft.rules({"AGENTS.md": 0.6, ".claude/AGENTS.md": 0.1, "CLAUDE.md": 0.1})
    for folder in [".", *draft.some([*draft.folders, "~", "~", ".."], 3)]:
        for name in draft.some(("style.md", "api.md", "Zed.md", "team/web.md", ".hidden.md", "other.mdc"), 3):
            header = draft.header(draft.pick(("paths",) * 9 + ("globs",))) if draft.chance(0.7) else ""
            draft.rule(draft.join(folder, ".claude/rules", name), header, imports=0.12)
    if draft.chance(0.1):
        draft.rule("shared/rules/linked.md", draft.header("paths") if draft.chance(0.5) else "")
        draft.link(draft.join(draft.pick((".", "~", draft.cwd)), ".claude/rules/shared"), "shared/rules")
    if draft.chance(0.4):
        draft.rule("~/.claude/CLAUDE.md")
    project = draft.absolute("." if draft.git else draft.cwd)
    if draft.chance(0.15):
        draft.rule(f"~/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', project)}/memory/MEMORY.md", large=0.2)
    if draft.chance(0.2):
        draft.write_json("~/.claude.json", {"projects": {project: {"hasClaudeMdExternalIncludesApproved": True}}})
    _generate_settings(draft)
    draft.work()
    if draft.chance(0.1):
        linked = draft.pick(draft.folders[1:])
        draft.link(alias := draft.join(draft.cwd, "alias"), linked)
        if f"{linked}/".startswith(f"{draft.cwd}/") or draft.cwd == ".":
            draft.write(f"{linked}/through.ts", "Reached through a link.\n")
            draft.steps.append(["read", f"{alias}/through.ts"])
    if draft.chance(0.1) and " " not in (mentioned := draft.source()):
        draft.write(mentioned, "Mentioned.\n")
        draft.steps = [step for step in draft.steps if step[1] != mentioned]
        draft.prompt = f"Look at @{draft.path_from(draft.join(draft.cwd, 'prompt'), mentioned)}"


def _generate_settings(draft: Draft) -> None:
    names = (".claude/settings.json", ".claude/settings.local.json")
    places = ["~/.claude/settings.json", *(draft.join(folder, name) for folder in (".", draft.cwd) for name in names)]
    excludes = [draft.absolute(path) for path in draft.files]
    excludes += ["**/CLAUDE.local.md", "**/AGENTS.md", "**/.claude/rules/**", "**/docs/*.md", "CLAUDE.md", "**/*.txt"]
    excludes += [f"**/{folder}/**" for folder in draft.folders[1:]]
    for place in draft.some(places, 2):
        settings: dict[str, object] = {}
        if draft.chance(0.5):
            settings["claudeMdExcludes"] = draft.some(excludes, 3, 1)
        if draft.chance(0.15):
            denied = draft.some(("./secrets/**", "./docs/**", "*.txt", "**/CLAUDE.local.md", "/shared/**"), 3, 1)
            settings["permissions"] = {"deny": [f"Read({pattern})" for pattern in denied]}
        if draft.chance(0.1):
            settings["autoMemoryEnabled"] = draft.chance(0.5)
        if draft.chance(0.5):
            mode = draft.pick(("claude-md", "claude-md-and-agents-md", "claude-md-and-agents-md", "managed-only"))
            settings["pluginConfigs"] = {"agents-md@builtin": {"options": {"instructionFiles": mode}}}
        draft.write_json(place, settings)


DRIVER = Driver(
    id="claude",
    package="@anthropic-ai/claude-code",
    launch=_launch,
    read=lambda path: Reply("Read", {"file_path": path}),
    write=lambda path: Reply("Write", {"file_path": path, "content": "x\n"}),
    idle=Reply("Bash", {"command": "true", "description": "Wait"}),
    generate=_generate,
    instructions=_instructions,
    unordered_folder=".claude/rules/",
    message_first=True,
)
