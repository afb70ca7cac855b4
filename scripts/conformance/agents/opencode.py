"""opencode: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import json
import re
from typing import Any

from scripts.conformance import item_generator
from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import MANAGED, SUBTASK, Scenario

_AT_LAUNCH = re.compile(
    r"</(?:env|available_references)>\n(Instructions from: .*?)(?:\nSkills provide specialized|\Z)", re.S
)
_WITH_A_READ = re.compile(r"(<system-reminder>\nInstructions from: .*</system-reminder>)", re.S)
# Every prompt of its own opens with these words.
_OWN_PROMPT = re.compile(r"\A(?!You are )(.*?)\nYou are powered by the model", re.S)
_LISTS = re.compile(r"^Project references provide.*?</available_references>|^Skills provide specialized.*", re.S | re.M)
_PROSE = re.compile(
    r"\AProject references.*|\ASkills provide.*\n.*|^No skills are.*"
    r"|  <skill>\n.*\n.*\n.*&lt;built-in&gt;.*\n  </skill>\n"
    r"|^- explore: Fast agent.*|^- general: General-purpose.*|This subagent should only be called.*",
    re.M,
)
_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "models": {"mock-model": {}},
    "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
}
_CONFIGURATION = {
    "autoupdate": False,
    "share": "disabled",
    "snapshot": False,
    "enabled_providers": ["mock"],
    "provider": {"mock": _PROVIDER},
}
_SWITCHES = ("DISABLE_AUTOUPDATE", "DISABLE_MODELS_FETCH", "DISABLE_LSP_DOWNLOAD", "DISABLE_DEFAULT_PLUGINS", "PURE")
_VARIABLES = {
    f"OPENCODE_DISABLE_{name}": ("1", "true", "yes", "on", "0")
    for name in ("CLAUDE_CODE", "CLAUDE_CODE_PROMPT", "CLAUDE_CODE_SKILLS", "EXTERNAL_SKILLS", "PROJECT_CONFIG")
} | {"OPENCODE_PERMISSION": ('{"skill": {"*e*": "deny"}}',)}


def _launch(scenario: Scenario) -> Launch:
    # The variable overrides the files, so it names a model only if they do not.
    has_model = any('"model": "mock/' in text for text in scenario.all_files.values())
    env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(_CONFIGURATION | ({} if has_model else {"model": "mock/mock-model"})),
        # It installs a package at start-up; the mock refuses at once, which saves a long wait.
        "npm_config_registry": URL,
        "npm_config_fetch_retries": "0",
    }
    return Launch(
        argv=[f"{PACKAGES}/opencode-linux-x64/bin/opencode", "run", "--title", "t", scenario.prompt],
        env=env | {f"OPENCODE_{switch}": "1" for switch in _SWITCHES},
    )


def _instructions(body: dict[str, Any]) -> list[str]:
    return [block for text in texts(body) for block in _AT_LAUNCH.findall(text) or _WITH_A_READ.findall(text)]


def _listings(body: dict[str, Any]) -> list[str]:
    system = body["messages"][0]["content"]
    tasks = (tool["function"]["description"] for tool in body["tools"] if tool["function"]["name"] == "task")
    lists = [*_LISTS.findall(system), *(text.partition("they have access to:")[2] for text in tasks)]
    return [*_OWN_PROMPT.findall(system), *(_PROSE.sub(lambda words: prose(words[0]), text) for text in lists)]


def _generate_items(draft: Draft) -> None:
    earlier = set(draft.files)
    keys = ("mode: subagent", "mode: primary", "disable: true", "hidden: true", "tools:\n  write: false")
    for owner in [*item_generator.owners(draft), "~"]:
        own = "~/.config/opencode" if owner == "~" and draft.chance(0.7) else draft.join(owner, ".opencode")
        for folder in draft.some((own, draft.join(owner, ".claude"), draft.join(owner, ".agents")), 2, 1):
            skills = draft.join(folder, draft.pick(("skills", "skills", "skills", "skill")))
            item_generator.skills(draft, skills, ("disable-model-invocation: true", "license: MIT"))
        item_generator.markdown_items(draft, draft.join(own, draft.pick(("agents", "agent"))), keys)
        item_generator.markdown_items(draft, draft.join(own, "commands"), most=1)
    if draft.chance(0.08):
        item_generator.crowd(draft, ".claude/skills", 30_000)
    if draft.chance(0.4):
        _generate_settings(draft)
    _avoid_races(draft, [path for path in draft.files if path not in earlier and "/agent" not in path])
    # So is the order of two agents with one name in a folder, so none takes the name of a file beside it.
    for path in (path for path in draft.files if path not in earlier and re.search("/agents?/", path)):
        name = re.search(r"(?m)^name: ([\w-]+)", draft.files[path])
        beside = [other for other in draft.files if other != path and other.startswith(path.rpartition("/agent")[0])]
        if name and any(other.endswith(f"/{name[1]}.md") or name[0] in draft.files[other] for other in beside):
            draft.files[path] = draft.files[path].replace(name[0], f"{name[0]}-{len(path)}", 1)
    if draft.chance(0.25):
        own_keys = ("tools:\n  skill: false", "permission:\n  task: allow", "mode: subagent")
        path = "~/.opencode/agents/helper.md"
        item_generator.delegate(draft, ("explore", "general"), path, own_keys)


def _generate_settings(draft: Draft) -> None:
    item_generator.skills(draft, draft.join(draft.cwd, "more-skills"))
    folder = draft.pick((".opencode", "~/.opencode", "~/.config/opencode", f"{MANAGED}/opencode"))
    draft.write(f"{folder}/prompt.txt", "{I} Be brief.\n")
    choices: dict[str, object] = {
        "skills": draft.pick(({"paths": ["more-skills"]}, ["more-skills"])),
        "agents": {"newer": {"description": "In the newer format.", "system": "Help.", "disabled": draft.chance(0.3)}},
        "permission": draft.pick(
            ({"skill": {"*": "deny", "d*": "allow"}}, {"task": {"?e*l*": "deny"}}, {"skill": "deny"})
        ),
        "agent": {
            draft.pick(("build", "explore", "release")): {"prompt": "{file:./prompt.txt}"},
            draft.pick(item_generator.NAMES[1:]): draft.pick(({"description": "From settings."}, {"disable": True})),
        },
        "references": {"docs": {"path": "./docs", "description": "The manual."}},
    }
    draft.write_json(f"{folder}/opencode.jsonc", {key: choices[key] for key in draft.some(list(choices), 3, 1)})


def _avoid_races(draft: Draft, paths: list[str]) -> None:
    """Which of two skills with one name it keeps is chance, so each gets a name of its own and only one path."""
    for number, path in enumerate(paths):
        draft.files[path] = re.sub(r"(?m)^name: [\w-]+", rf"\g<0>{number}", draft.files[path])
    seen = set()
    for path, target in list(draft.symlinks.items()):
        folder = draft.join(draft.absolute(path), "..", target).removesuffix("/SKILL.md")
        if re.search("skills?/", path) and ("/common/" not in folder or folder in seen):
            del draft.symlinks[path]
        seen.add(folder)


def _generate(draft: Draft) -> None:
    draft.rules({"AGENTS.md": draft.pick((0.5, 0.5, 0.1)), "CLAUDE.md": 0.35, "CONTEXT.md": 0.15}, imports=0.05)
    for path in draft.some(("~/.config/opencode/AGENTS.md", "~/.claude/CLAUDE.md"), 2):
        draft.rule(path, imports=0.05)
    listed = {
        "docs/style.md": "docs/style.md",
        "GUIDE.md": "GUIDE.md",
        "AGENTS.md": "AGENTS.md",
        "rules/*.md": "rules/a.md",
        ".cursor/rules/*.mdc": ".cursor/rules/b.mdc",
        "**/TEAM.md": "team/TEAM.md",
        "~/notes.md": "~/notes.md",
        "../common.md": "../common.md",
        "./docs/*.md": "docs/b.md",
        # Two alternatives that both exist come in an order that changes from one request to the next.
        "{nothing,TEAM}.md": "TEAM.md",
        "rules/**": "rules/deep/c.md",
        "~/rules/*.md": "~/rules/a.md",
        "{env:HOME}/mine.md": "~/mine.md",
        "CLAUDE.md": "CLAUDE.md",
        "{file:~/which.txt}": "docs/named.md",
    }
    places = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", "~/.config/opencode/opencode.json")
    rarer: tuple[str, ...] = (
        "~/.config/opencode/opencode.jsonc",
        "~/.config/opencode/config.json",
        "~/.opencode/opencode.json",
    )
    rarer += (f"{MANAGED}/opencode/opencode.json", f"{MANAGED}/opencode/opencode.jsonc")
    draft.write("~/which.txt", "docs/named.md\n")
    nested = [draft.join(draft.cwd, name) for name in ("opencode.json", ".opencode/opencode.jsonc")]
    for place in draft.some((*places, *places, *rarer, *nested, "../opencode.json"), 3):
        # Outside git it would search the whole disk for a pattern that starts with `**`.
        entries = draft.some([entry for entry in listed if draft.git or not entry.startswith("**")], 3, 1)
        draft.write_json(place, {"instructions": entries})
        for path in (listed[entry] for entry in entries):
            for folder in draft.some((".", draft.cwd), 2, 1):
                draft.rule(path if path.startswith("~") else draft.join(folder, path), imports=0)
    draft.env |= draft.draw(_VARIABLES, 0.06)
    if draft.chance(0.06):
        draft.env["OPENCODE_CONFIG"] = draft.absolute("~/custom.json")
        draft.write_json("~/custom.json", {"instructions": ["GUIDE.md", "docs/style.md"]})
    if draft.chance(0.15):
        model = draft.pick(("claude-sonnet-5", "gemini-3-pro", "gpt-4.1"))
        draft.add_settings(
            "~/.opencode/opencode.json", {"model": f"mock/{model}", "provider": {"mock": {"models": {model: {}}}}}
        )
    if draft.chance(0.12):
        draft.env[draft.pick(("XDG_CONFIG_HOME", "OPENCODE_CONFIG_DIR"))] = draft.absolute("~/other")
        for path in draft.some(("~/other/AGENTS.md", "~/other/opencode/AGENTS.md"), 2, 1):
            draft.rule(path, imports=0)
        draft.write_json("~/other/opencode.json", {"instructions": ["GUIDE.md", "docs/*.md"]})
    _generate_items(draft)
    draft.work(outside=0.2 if draft.git else 0)
    # It asks before it reads a file that may hold secrets, and stops when nobody answers.
    draft.steps = [step for step in draft.steps if ".env" not in step[1]]


DRIVER = Driver(
    id="opencode",
    package="opencode-ai",
    launch=_launch,
    read=lambda path: Reply("read", {"filePath": path}),
    write=lambda path: Reply("write", {"filePath": path, "content": "x\n"}),
    idle=Reply("bash", {"command": "true", "description": "Wait"}),
    generate=_generate,
    instructions=_instructions,
    listings=_listings,
    delegate=lambda name: Reply("task", {"description": "Help", "prompt": SUBTASK, "subagent_type": name}),
)
