"""Copilot CLI: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import re
from typing import Any

from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import Scenario

_AT_LAUNCH = re.compile(r"^</tools>\n(.*?)^<system_notifications>", re.S | re.M)
_TABLE_PREAMBLE = re.compile(r"^Here is a list of (?:instruction|nested AGENTS.md) files.*?(?=\n\|)", re.S | re.M)
_TABLE_ROW = re.compile(r"^\|.*\| '(.+\.md)' \|", re.M)
_WITH_A_READ = re.compile(r"<system_reminder>\nCustom instructions from .*</system_reminder>", re.S)


def _launch(scenario: Scenario) -> Launch:
    return Launch(
        argv=[f"{PACKAGES}/@github/copilot-linux-x64/copilot", "-p", scenario.prompt, "--allow-all-tools"],
        env={
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
        },
        # It unpacks 235 MB of itself here.
        cache=".cache/copilot/pkg",
    )


def _instructions(body: dict[str, Any]) -> list[str]:
    blocks = []
    for text in texts(body):
        if (found := _AT_LAUNCH.search(text)) and found[1].strip():
            blocks.append(_TABLE_PREAMBLE.sub(lambda preamble: prose(preamble[0]), found[1].strip()))
        blocks += _WITH_A_READ.findall(text)
    return blocks


def _generate(draft: Draft) -> None:
    names = {"AGENTS.md": 0.4, "CLAUDE.md": 0.25, "GEMINI.md": 0.1, ".claude/CLAUDE.md": 0.1}
    draft.rules(names | {".github/copilot-instructions.md": 0.3})
    if draft.chance(0.35):
        draft.rule("~/.copilot/copilot-instructions.md")
    kinds = ((".github/instructions", ".instructions.md", "applyTo"), (".claude/rules", ".md", "paths"))
    places = [(folder, *kind) for folder in (".", ".", *draft.folders) for kind in kinds]
    places += [("~", ".copilot/instructions", ".instructions.md", "applyTo")] * 2
    for folder, subfolder, suffix, key in draft.some(places, 3, 1):
        for name in draft.some(("style", "api", "Zed", "team/web", "team", ".draft"), 3, 1):
            header = draft.header(key) if draft.chance(0.7) else ""
            if header and draft.chance(0.1):
                excluded = draft.pick(("coding-agent", "code-review"))
                header = header.replace("---\n", f"---\nexcludeAgent: {excluded}\n", 1)
            draft.rule(draft.join(folder, subfolder, name + suffix), header, imports=0.05)
    if draft.chance(0.2):
        draft.rule(draft.join(draft.pick(draft.folders), draft.pick(("agents.md", "Claude.md", "AGENTS.MD"))))
    if draft.chance(0.15):
        # A copy, with characters that it removes and a byte that is not UTF-8.
        for _ in range(3):
            path = draft.join(draft.pick((".", draft.cwd, *draft.folders)), draft.pick(list(names)))
            draft.write(path, "MK900 soft\xadly\u200b \udce9\n")
    if draft.chance(0.1):
        added = draft.pick(("../more", *draft.folders[1:]))
        draft.env["COPILOT_CUSTOM_INSTRUCTIONS_DIRS"] = draft.absolute(added)
        for name in draft.some(("AGENTS.md", "a.instructions.md", "deep/b.instructions.md"), 3, 1):
            draft.rule(draft.join(added, name), draft.header("applyTo") if draft.chance(0.4) else "")
    if draft.chance(0.08):
        draft.env["COPILOT_HOME"] = draft.absolute("~/other")
        draft.rule(f"~/other/{draft.pick(('copilot-instructions.md', 'instructions/a.instructions.md'))}")
    draft.work(outside=0.2)
    # Without this it refuses files that are outside the folder where it started.
    draft.args.append("--allow-all-paths")


DRIVER = Driver(
    id="copilot-cli",
    package="@github/copilot",
    launch=_launch,
    read=lambda path: Reply("view", {"path": path}),
    write=lambda path: Reply("create", {"path": path, "file_text": "x\n"}),
    idle=Reply("bash", {"command": "true", "description": "Wait"}),
    generate=_generate,
    instructions=_instructions,
    named_only=_TABLE_ROW.findall,
)
