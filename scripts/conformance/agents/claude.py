"""Claude Code: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from rulescope.agents.claude.items.built_in import COMMANDS, SKILLS
from scripts.conformance import item_generator as items
from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import ITEM_MARKER, MANAGED, SUBTASK, Scenario

_REMINDER = re.compile(r"<system-reminder>\n(?:(?P<preamble>[^\n]+)\n\n)?Contents of [/<].*</system-reminder>", re.S)
# A listing of items can follow in the same message, and after several steps, a nudge to report progress.
_NEXT = (
    r"\n\n(?:The user hasn't|New skills discovered|The following skills are|Available agent types|\S+ output style is"
    r"|<total_tokens>)"
)
_HOOK = re.compile(rf"(?:<system-reminder>\n)?[a-z.]+ hook additional context: Contents of /.*?(?={_NEXT}|\Z)", re.S)
# For an older model, each reminder is appended to the tool's result.
_APPENDED = re.compile(r"\n\n(?=<system-reminder>\n)")
# A note above the auto-memory, a warning below a file that is cut, and the end of a reference to an earlier file.
_ASIDES = re.compile(
    r"(?<=conversations\):\n\n)[^>\n].*|(?<=\n> \n> )WARNING: MEMORY.md.*|(?<= )shown above, because a link.*"
    r"|(?<=\n\n> )Only the start of this file.*"
)
_SUBAGENTS = ("claude", "Explore", "general-purpose", "Plan", "statusline-setup")
_LISTINGS = re.compile(
    r"^(?P<style># Output Style: .*?)(?=\n\n(?:The following deferred tools|Today's date)|\n</system-reminder>)"
    r"|^(?P<above>(?:Available|New) agent types[^\n]*)\n(?P<subagents>.*?)\n\n(?P<below>When you launch multiple[^\n]*)"
    r"|^(?P<news>New skills discovered in )(?P<folder>[^\n]*)(?P<rest>, now available[^\n]*)(?P<names>(?:\n- [^\n]*)+)"
    r"|^(?P<heading>The following skills are available[^\n]*)\n\n(?P<skills>.*?)(?=\n\n|\n</system|\Z)"
    r"|^(?P<reminder>[^\n]* output style is active\.[^\n]*)",
    re.S | re.M,
)
_SKILL_KEYS = (
    *("when_to_use: Before a <tag> is made", "disable-model-invocation: true", "user-invocable: false"),
    *('paths: "**/*.ts"', "paths: ['*.py', 'src/**']", "allowed-tools: Read, Grep"),
)
_SUBAGENT_KEYS = (
    "tools: Read, Write",
    "tools: [Read, Write, Skill]",
    "disallowedTools: Skill, Edit",
    "omitClaudeMd: true",
)
_MANAGED = f"{MANAGED}/claude-code"
_MODELS = ("sonnet", "haiku", "opus[1m]", "claude-sonnet-4-5", "claude-sonnet-4-5[1m]", "claude-opus-4-1", "glm-5")
_SWITCHES = (
    *("SIMPLE", "SAFE_MODE", "RESTRICTED", "DISABLE_CLAUDE_MDS", "DISABLE_AUTO_MEMORY", "DISABLE_ATTACHMENTS"),
    *("DISABLE_1M_CONTEXT", "DISABLE_CRON", "DISABLE_CLAUDE_API_SKILL", "DISABLE_POLICY_SKILLS"),
    *("DISABLE_FILE_MENTIONS", "DISABLE_EXPLORE_PLAN_AGENTS", "DISABLE_LEGACY_MODEL_REMAP"),
)
_VARIABLES = {f"CLAUDE_CODE_{name}": ("1", "1", "true", "0") for name in _SWITCHES} | {
    "ANTHROPIC_MODEL": _MODELS,
    "ANTHROPIC_DEFAULT_OPUS_MODEL": ("claude-opus-4-5", "claude-opus-4-8"),
    "CLAUDE_CODE_MAX_CONTEXT_TOKENS": ("300000",),
}
_POLICY: dict[str, Sequence[object]] = {
    "claudeMd": ("{M} Keep secrets out.\n<!-- {M:comment} -->\n",),
    "claudeMdExcludes": (["**/CLAUDE.md"], ["**/.claude/rules/**"]),
    "model": _MODELS,
    "strictPluginOnlyCustomization": (True, ["skills"], ["agents"]),
    "allowManagedPermissionRulesOnly": (True,),
}


def _launch(scenario: Scenario) -> Launch:
    program = f"{PACKAGES}/@anthropic-ai/claude-code-linux-x64/claude"
    quiet = ("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING")
    return Launch(
        argv=[program, "-p", scenario.prompt, "--permission-mode", "acceptEdits", "--output-format", "json"],
        env={"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": KEY}
        | dict.fromkeys((*quiet, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), "1"),
    )


def _instructions(body: dict[str, Any]) -> list[str]:
    blocks = []
    for text in (part for whole in texts(body) for part in _APPENDED.split(whole)):
        if found := _REMINDER.match(text):
            block = found[0].replace(found["preamble"], prose(found["preamble"]), 1) if found["preamble"] else found[0]
            blocks.append(_ASIDES.sub(lambda aside: prose(aside[0]), block))
        elif found := _HOOK.search(text):
            blocks.append(found[0])
    return blocks


def _listings(body: dict[str, Any]) -> list[str]:
    # The whole text of a skill that a subagent's header names follows the tags that name it.
    first = body["messages"][0]["content"]
    parts = [part.get("text", "") for part in first] if isinstance(first, list) else []
    blocks = [text for pair in pairwise(parts) if pair[0].startswith("<command-message>") for text in pair]
    for found in (found for text in texts(body) for found in _LISTINGS.finditer(text)):
        if found["subagents"]:
            entries = _entries(found["subagents"], _SUBAGENTS)
            blocks.append(f"{prose(found['above'])}\n{entries}\n{prose(found['below'])}")
        elif found["news"]:
            blocks.append(f"{prose(found['news'])}{found['folder']}{prose(found['rest'])}{found['names']}")
        elif found["skills"]:
            blocks.append(f"{prose(found['heading'])}\n{_entries(found['skills'], [*SKILLS, *COMMANDS])}")
        elif found["reminder"]:
            blocks += [] if prose(found[0]) in blocks else [prose(found[0])]
        else:
            blocks.append(found[0])
    return blocks


def _entries(text: str, built_in: Sequence[str]) -> str:
    """An entry under a built-in name is the agent's prose, unless it has one of our markers."""
    entries = []
    for entry in re.split(r"\n(?=- )", text):
        start, colon, words = entry.partition(": ")
        is_prose = colon and start[2:] in built_in and not ITEM_MARKER.search(words)
        entries.append(f"{start}: {prose(words)}" if is_prose else entry)
    return "\n".join(entries)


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
        draft.rule("common/rules/linked.md", draft.header("paths") if draft.chance(0.5) else "")
        draft.link(draft.join(draft.pick((".", "~", draft.cwd)), ".claude/rules/common"), "common/rules")
    if draft.chance(0.4):
        draft.rule("~/.claude/CLAUDE.md")
    project = draft.absolute("." if draft.git else draft.cwd)
    if draft.chance(0.15):
        draft.rule(f"~/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', project)}/memory/MEMORY.md", large=0.2)
    if draft.chance(0.2):
        draft.write_json("~/.claude.json", {"projects": {project: {"hasClaudeMdExternalIncludesApproved": True}}})
    has_items = draft.chance(0.9)
    _generate_settings(draft, _generate_items(draft) if has_items else {})
    if draft.chance(0.3):
        _generate_managed(draft, has_items)
    draft.env |= draft.draw(_VARIABLES, 0.03)
    draft.work()
    if draft.chance(0.25):
        _generate_more_folders(draft, has_items)
    if draft.chance(0.1):
        linked = draft.pick(draft.folders[1:])
        draft.link(alias := draft.join(draft.cwd, "alias"), linked)
        if f"{linked}/".startswith(f"{draft.cwd}/") or draft.cwd == ".":
            draft.write(f"{linked}/through.ts", "Reached through a link.\n")
            draft.steps.append(["read", f"{alias}/through.ts"])
    if draft.chance(0.25):
        items.delegate(draft, _SUBAGENTS[:-1], "~/.claude/agents/helper.md", (*_SUBAGENT_KEYS, "skills: release"))
        # Some subagents cannot write.
        draft.steps = [step for step in draft.steps if step[0] == "read"]
    # What a mention brings is merged into the launch listing, where it cannot be told apart.
    elif not has_items and " " not in (mentioned := draft.source()):
        draft.write(mentioned, "Mentioned.\n")
        draft.steps = [step for step in draft.steps if step[1] != mentioned]
        draft.prompt = f"Look at @{draft.path_from(draft.join(draft.cwd, 'prompt'), mentioned)}"


def _generate_managed(draft: Draft, has_items: bool) -> None:
    for name in draft.some(("CLAUDE.md", ".claude/rules/policy.md", ".claude/rules/web.md"), 3):
        draft.rule(f"{_MANAGED}/{name}", draft.header("paths") if "web" in name else "")
    for name in ("managed-settings.json", "managed-settings.d/10-team.json"):
        draft.add_settings(f"{_MANAGED}/{name}", draft.draw(_POLICY, 0.15))
    if has_items:
        items.skills(draft, f"{_MANAGED}/.claude/skills", _SKILL_KEYS, 2)
        items.markdown_items(draft, f"{_MANAGED}/.claude/commands", _SKILL_KEYS, 1)
        items.markdown_items(draft, f"{_MANAGED}/.claude/agents", _SUBAGENT_KEYS, 1)


def _generate_more_folders(draft: Draft, has_items: bool) -> None:
    """Folders other than the start folder in which it may work."""
    if draft.chance(0.3):
        draft.add_settings("~/.claude/settings.json", {"permissions": {"additionalDirectories": [draft.absolute(".")]}})
        # Restricted, it would refuse the read.
        draft.env.pop("CLAUDE_CODE_RESTRICTED", None)
        source = draft.source(outside=1)
    else:
        draft.args += ["--add-dir", draft.absolute("../second")]
        draft.env |= draft.draw({"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": ("1",)}, 0.7)
        for name in draft.some(("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "src/CLAUDE.md", ".claude/rules/a.md"), 4):
            draft.rule(f"../second/{name}", draft.header("paths") if "rules" in name and draft.chance(0.4) else "")
        if has_items:
            items.skills(draft, "../second/.claude/skills", _SKILL_KEYS)
            items.markdown_items(draft, "../second/.claude/commands", _SKILL_KEYS, 1)
            items.markdown_items(draft, "../second/.claude/agents", _SUBAGENT_KEYS, 1)
        source = "../second/src/a.ts"
    if draft.is_free(source) and all(step[1] != source for step in draft.steps):
        draft.steps.append(["read", source])


def _generate_items(draft: Draft) -> dict[str, object]:
    """Returns the settings that go with them."""
    for owner in [*items.owners(draft), *draft.some([*draft.folders, "~"], 3)]:
        items.skills(draft, draft.join(owner, ".claude/skills"), _SKILL_KEYS)
        items.markdown_items(draft, draft.join(owner, ".claude/commands"), _SKILL_KEYS, 1)
        items.markdown_items(draft, draft.join(owner, ".claude/agents"), _SUBAGENT_KEYS, 1)
    settings: dict[str, object] = {}
    if draft.chance(0.1):
        name = draft.pick(("simplify", "init"))
        draft.write(f".claude/skills/{name}/SKILL.md", f"---\ndescription: {items.description(draft)}\n---\n")
    if draft.chance(0.3):
        items.crowd(draft, draft.join(draft.pick((".", "~", draft.cwd)), ".claude/skills"), draft.pick((8000, 30_000)))
    if draft.chance(0.25):
        budgets = (
            {"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(draft.random.randint(6000, 9000))},
            {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"},
        )
        settings |= draft.pick([{"skillListingBudgetFraction": 0.0025}, *({"env": env} for env in budgets)])
    if draft.chance(0.15):
        states = ("off", "name-only", "user-invocable-only", "on")
        settings["skillOverrides"] = {name: draft.pick(states) for name in draft.some((*items.NAMES, "loop"), 4, 1)}
    if draft.chance(0.1):
        settings |= draft.pick(({"disableBundledSkills": True}, {"skillListingMaxDescChars": 1500}))
    if draft.chance(0.15):
        draft.write(".claude/output-styles/terse.md", "---\nname: Terse\n---\n{I} Be brief.\n")
        settings["outputStyle"] = draft.pick(("Terse", "Terse", "terse"))
    if draft.chance(0.2):
        settings["enabledPlugins"] = {"kit@market": draft.chance(0.9)}
        _generate_plugin(draft)
    return settings


def _generate_plugin(draft: Draft) -> None:
    root, market = "~/.claude/plugins/cache/market/kit/1.0.0", "~/.claude/plugins/marketplaces/market"
    copy = {"scope": "user", "installPath": draft.absolute(root), "version": "1.0.0"}
    source = {"source": {"source": "github", "repo": "team/market"}, "lastUpdated": "2026-01-01T00:00:00Z"}
    offer = {"name": "market", "owner": {"name": "Team"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    draft.write_json("~/.claude/plugins/installed_plugins.json", {"version": 2, "plugins": {"kit@market": [copy]}})
    draft.write_json(
        "~/.claude/plugins/known_marketplaces.json", {"market": source | {"installLocation": draft.absolute(market)}}
    )
    draft.write_json(f"{market}/.claude-plugin/marketplace.json", offer)
    draft.write_json(f"{root}/.claude-plugin/plugin.json", {"name": "kit"})
    items.skills(draft, f"{root}/skills", _SKILL_KEYS)
    items.markdown_items(draft, f"{root}/commands", _SKILL_KEYS)
    items.markdown_items(draft, f"{root}/agents", _SUBAGENT_KEYS)


def _generate_settings(draft: Draft, for_items: dict[str, object]) -> None:
    names = (".claude/settings.json", ".claude/settings.local.json")
    places = ["~/.claude/settings.json", *(draft.join(folder, name) for folder in (".", draft.cwd) for name in names)]
    excludes = [draft.absolute(path) for path in draft.files]
    excludes += ["**/CLAUDE.local.md", "**/AGENTS.md", "**/.claude/rules/**", "**/docs/*.md", "CLAUDE.md", "**/*.txt"]
    excludes += [f"**/{folder}/**" for folder in draft.folders[1:]]
    for place in draft.some(places, 2):
        settings: dict[str, object] = {**draft.draw({"model": _MODELS}, 0.2)}
        if draft.chance(0.5):
            settings["claudeMdExcludes"] = draft.some(excludes, 3, 1)
        if draft.chance(0.15):
            denied = draft.some(("./secrets/**", "./docs/**", "*.txt", "**/CLAUDE.local.md", "/common/**"), 3, 1)
            settings["permissions"] = {"deny": [f"Read({pattern})" for pattern in denied]}
        if draft.chance(0.1):
            settings["autoMemoryEnabled"] = draft.chance(0.5)
        if draft.chance(0.5):
            mode = draft.pick(("claude-md", "claude-md-and-agents-md", "claude-md-and-agents-md", "managed-only"))
            settings["pluginConfigs"] = {"agents-md@builtin": {"options": {"instructionFiles": mode}}}
        draft.write_json(place, settings)
    draft.add_settings(draft.pick((places[0], draft.join(draft.cwd, names[0]))), for_items)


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
    listings=_listings,
    window=lambda output: int(found[1]) if (found := re.search(r'"contextWindow":(\d+)', output)) else None,
    delegate=lambda name: Reply(
        "Agent", {"description": "Help", "prompt": SUBTASK, "subagent_type": name, "run_in_background": False}
    ),
)
