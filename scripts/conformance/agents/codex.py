"""Codex: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import json
import re
import shlex
from typing import Any

from scripts.conformance import item_generator as items
from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose, strings, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import MANAGED, SUBTASK, Scenario

_CONFIGURATION = (
    'model_provider="mock"',
    f'model_providers.mock={{name="mock",base_url="{URL}/v1",env_key="MOCK_KEY",wire_api="responses"}}',
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    "features.plugins=false",
    "features.apps=false",
)
# Codex's own words within its lists.
_PROSE = (
    r"(?m)(?<=^## Skills\n).*",
    r"(?s)### How to use skills\n.*(?=</skills_instructions>)",
    r"(?s)\A.*(?=\nAvailable roles:\n)",
    r"(?m)^- This role's .*",
)
_LISTING = re.compile(r"\s*IT\d+_prompt|<(?:skills|managed_developer)_instructions>")
_MODELS = ("gpt-6.2-sol", "gpt-6.1-terra", "gpt-6-luna", "openai/gpt-6.1-sol-fast", "gpt-daybreak-red-latest")
_BUILT_IN_SKILL = re.compile(r"(?m)^(- (?:imagegen|openai-docs|skill-\w+): )(?!IT\d)(.+)(?= \(file: )")
_BUILT_IN_ROLE = re.compile(r"(?ms)^((?:default|explorer|worker): \{\n)(?!IT\d)(.*?)(?=\n\})")
_SKILL_KEYS = ("disable-model-invocation: true", "metadata:\n  short-description: Short.", "metadata: x", "paths: a/**")
_ROLE_KEYS = (
    *('model_reasoning_effort = "high"', 'model = "gpt-6-sol"', 'sandbox_mode = "read-only"'),
    *("project_doc_max_bytes = 3", "skills.include_instructions = false", "skills.bundled.enabled = false"),
    'skills.config = [{name = "release", enabled = false}]',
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


def _listings(body: dict[str, Any]) -> list[str]:
    """The subagents, what settings put in the system prompt, and the skills."""
    roles = [text for text in strings(body["input"][0].get("tools")) if "\nAvailable roles:\n" in text]
    blocks = []
    for text in roles + list(filter(_LISTING.match, texts(body))):
        for pattern in _PROSE:
            text = re.sub(pattern, lambda found: prose(found[0]), text)
        for built_in in (_BUILT_IN_SKILL, _BUILT_IN_ROLE):
            text = built_in.sub(lambda found: found[1] + prose(found[2]), text)
        blocks.append(text)
    return blocks


def _delegate(name: str) -> Reply:
    """With the default, `all`, a subagent gets a copy of its parent's whole conversation as well."""
    arguments = {"task_name": "sub", "message": SUBTASK, "agent_type": name, "fork_turns": "none"}
    return Reply("spawn_agent", arguments, namespace="collaboration")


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
    _items(draft, home)
    own_trust = "" if draft.chance(0.25) and _managed(draft, trust) else trust
    draft.write(f"{home}/config.toml", _settings(draft) + _item_settings(draft, home) + own_trust)
    for folder in draft.some([".", *draft.folders], 2):
        own = draft.join(folder, ".codex")
        draft.write(f"{own}/config.toml", _settings(draft) + _item_settings(draft, own))
    if draft.chance(0.3):
        draft.write(draft.join(draft.pick([*draft.folders, ".."]), "package.json"), "{}\n")
    if draft.chance(0.2):
        draft.subagent = draft.pick(("default", "explorer", "worker", "helper", "helper", "helper"))
        draft.write(f"{home}/agents/helper.toml", _role(draft, "helper", odds=1))
    # In an untrusted project it runs no command without a person's approval.
    elif draft.chance(0.3) and "untrusted" not in trust:
        draft.work(outside=0.3)


def _managed(draft: Draft, trust: str) -> bool:
    """Adds an administrator's files, and says whether the table of trust went into one of them."""
    folder, has_trust = f"{MANAGED}/codex", draft.chance(0.4)
    for name in draft.some(("config.toml", "managed_config.toml"), 2, 1):
        draft.write(f"{folder}/{name}", _settings(draft) + _item_settings(draft, folder) + (trust if has_trust else ""))
    items.skills(draft, f"{folder}/skills", _SKILL_KEYS)
    if draft.chance(0.3):
        draft.write(f"{folder}/agents/docs.toml", _role(draft, "docs"))
    required = (
        'additional_developer_instructions = "{I:prompt} Keep secrets out.\\n"',
        f"features.omit_skill_descriptions = {draft.pick(('true', 'false'))}",
    )
    draft.write(f"{folder}/requirements.toml", "\n".join(draft.some(required, 2)))
    return has_trust


def _settings(draft: Draft) -> str:
    choices: dict[str, tuple[float, object]] = {
        "project_doc_fallback_filenames": (0.45, draft.some(("CLAUDE.md", "TEAM.md", "README.md"), 2, 1)),
        "project_doc_max_bytes": (0.3, draft.pick((0, 20, 100, 257, 4096, 65536))),
        "project_root_markers": (0.15, draft.some((".git", "package.json", ".hg"), 2)),
    }
    return "".join(f"{key} = {json.dumps(value)}\n" for key, (odds, value) in choices.items() if draft.chance(odds))


def _items(draft: Draft, home: str) -> None:
    owners = items.owners(draft)
    places = (".agents/skills", ".codex/skills", ".claude/skills")
    folders = [draft.join(owner, place) for owner in owners for place in draft.some(places, 2)]
    if draft.chance(0.1):
        draft.link(".codex/skills", ".agents/skills")
    for folder in (*folders, *draft.some((f"{home}/skills", "~/.agents/skills"), 2)):
        items.skills(draft, folder, _SKILL_KEYS)
    if draft.chance(0.2):
        items.crowd(draft, draft.pick((".agents/skills", "~/.agents/skills")), draft.pick((4000, 26_000)))
    if draft.chance(0.08):
        draft.write_json(draft.join(draft.pick([*owners, "common"]), ".claude-plugin/plugin.json"), {"name": "kit"})
    for folder in draft.some([home, *(draft.join(owner, ".codex") for owner in owners)], 2):
        for name in draft.some(("review", "docs", "triage"), 2):
            spelling = draft.pick((f"{name}.toml", f"{name}.toml", f"team/{name}.toml", f"{name}.md"))
            draft.write(f"{folder}/agents/{spelling}", _role(draft, draft.pick((name, name, "docs", "worker"))))


def _role(draft: Draft, name: str, odds: float = 0.9) -> str:
    """Each key that a role needs is there with these odds."""
    needed = {"name": name, "description": items.description(draft), "developer_instructions": "{I:prompt} Help.\n"}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in needed.items() if draft.chance(odds)]
    slips = [] if draft.chance(odds) else [draft.pick(('tools = ["Read"]', "oops"))]
    return "\n".join([*lines, *draft.some(_ROLE_KEYS, 2), *slips, ""])


def _item_settings(draft: Draft, folder: str) -> str:
    skills = [draft.absolute(path) for path in draft.files if path.endswith("/SKILL.md")]
    selector = draft.pick((f'name = "{draft.pick(items.NAMES)}"', f'path = "{draft.pick(skills or ["/none"])}"'))
    choices = {
        "features.omit_skill_descriptions = false": 0.5,
        f"skills.max_context_tokens = {draft.pick((40, 90, 300, 700, 20_000))}": 0.2,
        f"model_context_window = {draft.pick((60_000, 128_000, 1_000_000))}": 0.1,
        f'model = "{draft.pick(_MODELS)}"': 0.15,
        "skills.bundled.enabled = false": 0.1,
        "skills.include_instructions = false": 0.03,
        f"skills.config = [{{{selector}, enabled = false}}]": 0.25,
        'developer_instructions = "{I:prompt} Be brief."': 0.15,
        'model_instructions_file = "system.md"': 0.1,
        'agents.docs = {description = "{I} Declared."}': 0.1,
        'agents.audit = {description = "{I:audit}", config_file = "audit.toml"}': 0.1,
    }
    text = "".join(f"{line}\n" for line, odds in choices.items() if draft.chance(odds))
    if "system.md" in text:
        draft.write(f"{folder}/system.md", "\n{I:prompt} You are ours.\n")
    if "audit.toml" in text:
        draft.write(f"{folder}/audit.toml", _role(draft, "audit", odds=0.5))
    return text


DRIVER = Driver(
    id="codex",
    package="@openai/codex",
    launch=_launch,
    read=lambda path: _shell("cat", path),
    write=lambda path: _shell("install", "-D", "/dev/null", path),
    idle=_shell("true"),
    generate=_generate,
    instructions=_instructions,
    listings=_listings,
    delegate=_delegate,
    wait=Reply("wait_agent", {}, namespace="collaboration"),
    window=lambda logs: int(found[1]) if (found := re.search(r'"model_context_window":(\d+)', logs)) else None,
    logs=(".codex/sessions/**/*.jsonl", "elsewhere/sessions/**/*.jsonl"),
    is_subagent=lambda body: "x-openai-subagent" in body["client_metadata"],
)
