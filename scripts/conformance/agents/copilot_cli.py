"""Copilot CLI: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import json
import re
from typing import Any

from scripts.conformance import item_generator
from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import MANAGED, SUBTASK, Scenario

# The second opening is the end of a custom subagent's prose.
_AT_LAUNCH = re.compile(
    r"^(?:</tools>\n(?!\s*<prohibited_actions>)|- Do NOT use `cat >[^\n]*\.\n)(.*?)"
    r"^<(?:system_notifications|session_context|environment_context)>",
    re.S | re.M,
)
_SKILLS = re.compile(r'<available_skills>\n.*?</available_skills>|<skill-context name=".*?</skill-context>', re.S)
_SKILLS_PROSE = re.compile(
    r"<skill>\n.*\n.*\n  <location>builtin</location>\n</skill>\n|^Additional skills .*?: ", re.M
)
# Rulescope does not count these names of a skill's other files, and says so.
_RELATED_FILES = re.compile(r"^Related files .*\n(?:  - .*\n)+\n", re.M)
_OWN_PROMPT = re.compile(r"\A(Help\..*?)\n\n<tools>", re.S)
_BUILT_IN_SUBAGENTS = ("explore", "task", "general-purpose", "code-review", "research", "security-review")
_MODEL = "claude-sonnet-4.5"
_POLICY = f"{MANAGED}/github-copilot/managed-settings.json"
_SETTINGS = (
    *("~/.copilot/settings.json", _POLICY),
    *(f"{folder}/settings{end}" for folder in (".claude", ".github/copilot") for end in (".json", ".local.json")),
)
_VARIABLES = {
    "COPILOT_MODEL": ("claude-opus-5.5", "claude-haiku-4.5", "claude-sonnet-4.6", "llama"),
    "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": ("90000", "400000"),
    "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS": ("8000",),
}
_TABLE_PREAMBLE = re.compile(r"^Here is a list of (?:instruction|nested AGENTS.md) files.*?(?=\n\|)", re.S | re.M)
_TABLE_ROW = re.compile(r"^\|.*\| '(.+\.md)' \|", re.M)
_WITH_A_READ = re.compile(r"<system_reminder>\nCustom instructions from .*</system_reminder>", re.S)


def _launch(scenario: Scenario) -> Launch:
    return Launch(
        argv=[f"{PACKAGES}/@github/copilot-linux-x64/copilot", "-p", scenario.prompt, "--allow-all-tools"],
        env={
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": _MODEL,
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


def _listings(body: dict[str, Any]) -> list[str]:
    blocks = [block for text in texts(body) for block in _OWN_PROMPT.findall(text)]
    lists = (_RELATED_FILES.sub("", block) for text in texts(body) for block in _SKILLS.findall(text))
    blocks += [_SKILLS_PROSE.sub(lambda words: prose(words[0]), block) for block in lists]
    for tool in (tool["function"] for tool in body["tools"] if tool.get("function", {}).get("name") == "task"):
        own, heading, custom = tool["description"].partition("User-provided custom agents:")
        custom = custom.partition("\n\n- Each agent is stateless")[0]
        blocks += [*map(prose, re.findall(r"^- \*\*.*", own, re.M)), prose(heading) + custom if heading else ""]
        names = tool["parameters"]["properties"]["agent_type"]["enum"]
        blocks.append(json.dumps(names, ensure_ascii=False, separators=(",", ":")))
    return list(filter(None, blocks))


def _window(logs: str) -> int | None:
    found = re.search(r'"maxPromptTokens":(\d+)(?:,"maxOutputTokens":(\d+))?', logs)
    return int(found[1]) + int(found[2] or 0) if found else None


def _generate_items(draft: Draft) -> None:
    keys = ("disable-model-invocation: true", "user-invocable: false", "allowed-tools: Read", "argument-hint: [file]")
    agent_keys = ("tools: Read, Grep", "infer: false", "disable-model-invocation: true", "model: sonnet", "skills: a")
    for owner in [*item_generator.owners(draft), "~"]:
        for folder in draft.some((".copilot" if owner == "~" else ".github", ".agents", ".claude"), 3, 1):
            item_generator.skills(draft, draft.join(owner, folder, "skills"), keys)
            ending = draft.pick((".md", ".agent.md"))
            item_generator.markdown_items(draft, draft.join(owner, folder, "agents"), agent_keys, ending=ending)
        item_generator.markdown_items(draft, draft.join(owner, ".claude/commands"), keys)
    if draft.chance(0.25):
        item_generator.crowd(draft, draft.pick((".github/skills", ".claude/skills", "~/.copilot/skills")), 13_000)
    elif draft.chance(0.15):
        draft.env["SKILL_CHAR_BUDGET"] = str(draft.random.randint(100, 2000))
    if draft.chance(0.25):
        item_generator.skills(draft, "~/more-skills", keys)
        settings = {
            "disabledSkills": draft.some((*item_generator.NAMES, "github-pr-media"), 3),
            "skillDirectories": [draft.absolute("~/more-skills")],
            "ignoredSkillsLocations": draft.some([draft.absolute(".claude/skills")], 1),
            "subagents": {"disabledSubagents": draft.some(item_generator.NAMES, 2)},
        }
        draft.write_json("~/.copilot/settings.json", settings)
    if draft.chance(0.25):
        _generate_plugins(draft, keys)
    if draft.chance(0.15):
        item_generator.skills(draft, "../second/.github/skills", keys)
        item_generator.markdown_items(draft, "../second/.github/agents", agent_keys)
        draft.write("../second/AGENTS.md", "{M}\n")
        draft.args += ["--add-dir", draft.absolute("../second")]
    if draft.chance(0.3):
        own_keys = (*["include-custom-instructions: true"] * 2, "tools: [read, skill]", "skills: [release, deploy]")
        path = draft.join(draft.cwd, ".github/agents/helper.agent.md")
        item_generator.delegate(draft, _BUILT_IN_SUBAGENTS, path, own_keys)
    elif draft.chance(0.15):
        draft.add_settings(_POLICY, {"strictPluginOnlyCustomization": draft.pick((True, ["skills"], ["agents"]))})


def _generate_plugins(draft: Draft, keys: tuple[str, ...]) -> None:
    installed, market = [], draft.pick(("", "team", "team"))
    for name in ("kit", "box"):
        folder = f"~/.copilot/installed-plugins/{market or '_direct'}/{name}"
        draft.write_json(f"{folder}/{draft.pick(('plugin.json', '.claude-plugin/plugin.json'))}", {"name": name})
        item_generator.skills(draft, f"{folder}/skills", keys)
        item_generator.markdown_items(draft, f"{folder}/agents")
        item_generator.markdown_items(draft, f"{folder}/commands")
        entry: dict[str, object] = {"name": name, "marketplace": market, "installed_at": "2026-01-01T00:00:00Z"}
        source = {"source": "local", "path": draft.absolute(f"~/{name}")}
        entry |= {} if market else {"source": source}
        installed.append(entry | {"enabled": draft.chance(0.8), "cache_path": draft.absolute(folder)})
    trusted = draft.some([draft.workspace], 1)
    draft.write_json("~/.copilot/config.json", {"installedPlugins": installed, "trustedFolders": trusted})
    for path in draft.some(_SETTINGS, 3) if market else ():
        draft.add_settings(
            path, {"enabledPlugins": draft.draw(dict.fromkeys(("kit@team", "box@team"), (True, False)), 0.6)}
        )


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
    if provider := draft.draw(_VARIABLES, 0.12):
        draft.env |= {"COPILOT_MODEL": _MODEL, "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1", **provider}
    _generate_items(draft)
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
    listings=_listings,
    delegate=lambda name: Reply(
        "task", {"description": "Help", "prompt": SUBTASK, "agent_type": name, "name": "help", "mode": "sync"}
    ),
    named_only=_TABLE_ROW.findall,
    window=_window,
    logs=(".copilot/session-state/*/events.jsonl", "other/session-state/*/events.jsonl"),
)
