"""Cline: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import json
import re
from typing import Any

from scripts.conformance import item_generator
from scripts.conformance.agents import KEY, PACKAGES, Driver, Launch, prose
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import HOME, SUBTASK, Scenario

_PROVIDER = {
    "settings": {"provider": "openai-compatible", "apiKey": KEY, "model": "mock-model", "baseUrl": f"{URL}/v1"},
    "updatedAt": "2026-01-01T00:00:00.000Z",
    "tokenSource": "manual",
}
_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
_BUILT_IN_CALLS: dict[str, dict[str, Any]] = {
    "spawn_agent": {"systemPrompt": "You are a helper.", "task": SUBTASK},
    "ux_verifier": {"task": SUBTASK, "checklist": [{"id": "a", "steps": ["Look."], "expected": "A page."}]},
}
_RULE_NAMES = ("style.md", "Style.md", "01-first.md", "10 tests.md", "_b.txt", "api.markdown", "Zed.MD", "AGENTS.md")
_SWITCHES = ("disabled: true", "enabled: false", "disabled: false\nenabled: false", 'disabled: "yes"')


def _launch(scenario: Scenario) -> Launch:
    program = f"{PACKAGES}/@cline/cli-linux-x64/bin/cline"
    return Launch(
        # Act is the mode of an interactive start. Without the flag, a run with a prompt goes on until it is submitted.
        argv=[program, "--act", "-P", "openai-compatible", "-m", "mock-model", scenario.prompt],
        env={
            "CLINE_NO_AUTO_UPDATE": "1",
            "CLINE_TELEMETRY_DISABLED": "1",
            "CLINE_PROVIDER_SETTINGS_PATH": f"{HOME}/.cline/data/settings/providers.json",
        },
        settings={".cline/data/settings/providers.json": {"version": 1, "providers": {"openai-compatible": _PROVIDER}}},
    )


def _instructions(body: dict[str, Any]) -> list[str]:
    return re.findall(r"(?s)\n\n(# Rules\n.*)", body["messages"][0]["content"])


def _listings(body: dict[str, Any]) -> list[str]:
    """A custom subagent's prompt, and then the tools that stand for items, of which the form is Cline's prose."""
    own = body["messages"][0]["content"].partition("\n\n# Rules\n")[0]
    blocks = [] if own.startswith("You are ") else [own]
    for tool in sorted(body["tools"], key=lambda tool: tool["function"]["name"] != "skills"):
        name, description = tool["function"]["name"], tool["function"]["description"]
        if name == "skills":
            words, lead, text = description.partition("Available skills:")
            rest = {"description": words + lead}
        elif name.startswith("subagent_"):
            text, rest = f"{name}\n{description}", {"name": "", "description": ""}
        elif name in _BUILT_IN_CALLS:
            text, rest = "", {}
        else:
            continue
        blocks.append(prose(json.dumps(tool | {"function": tool["function"] | rest}, separators=(",", ":"))) + text)
    return blocks


def _delegate(name: str) -> Reply:
    if name in _BUILT_IN_CALLS:
        return Reply(name, _BUILT_IN_CALLS[name])
    return Reply(f"subagent_{name}", {"prompt": SUBTASK})


def _generate_rules(draft: Draft, folder: str) -> None:
    for name in draft.some((*_RULE_NAMES, "deep/inner.md", "plain", "a.mdc"), 4, 1):
        lines = ("name: Style", "name: 2024", "description: House style", "name: House rules", *_SWITCHES)
        headers = ("", "", draft.header(draft.pick(("paths", "paths", "globs"))), f"---\n{draft.pick(lines)}\n---\n")
        draft.rule(draft.join(folder, name), draft.pick(headers), imports=0.05)


def _generate_plugins(draft: Draft, users: str) -> None:
    if draft.chance(0.2):
        draft.write_json(
            "~/.agents/plugins/a/plugin.json", {"$schema": draft.pick((_SCHEMA,) * 5 + ("",)), "name": "kit"}
        )
        item_generator.skills(draft, "~/.agents/plugins/a/skills", ("license: MIT", "disabled: false"))
    if draft.chance(0.1):
        folder = draft.join(draft.pick((".cline", users)), "plugins", draft.pick(("kit", "_installed/npm/kit")))
        module = draft.pick(("index.js", "package/index.js"))
        draft.write_json(f"{folder}/package.json", {"cline": {"plugins": [{"paths": [module]}]}})
        draft.write(f"{folder}/{module}", "export default {name: 'kit', manifest: {capabilities: ['tools']}}\n")
        item_generator.skills(draft, draft.join(folder, module, "../skills"))
    if draft.chance(0.1):
        folder = draft.join(draft.pick((".", draft.cwd)), ".cline/company")
        draft.write(f"{folder}/managed.json", "{}")
        draft.rule(f"{folder}/rules.md", imports=0)
        item_generator.skills(draft, f"{folder}/skills")


def _generate_items(draft: Draft, users: str) -> None:
    agent_keys = ("tools: read_files, editor", "skills: [release]", "maxIterations: 0", "tools:", "modelId: mock-model")
    for owner in [*item_generator.owners(draft), "~"]:
        own = users if owner == "~" else draft.join(owner, ".cline")
        others = [draft.join(owner, name) for name in (".agents", ".claude", ".clinerules")]
        for folder in draft.some((own, *others), 3):
            item_generator.skills(draft, f"{folder}/skills", (*_SWITCHES, "disable-model-invocation: true"))
        item_generator.markdown_items(draft, f"{own}/agents", agent_keys, ending=draft.pick((".yml", ".yaml", ".md")))
        item_generator.markdown_items(draft, f"{draft.pick((own, others[2]))}/workflows", most=1)
    if draft.chance(0.05):
        item_generator.crowd(draft, ".agents/skills", 30_000)
    _generate_plugins(draft, users)


def _generate(draft: Draft) -> None:
    draft.rules({"AGENTS.md": 0.5, "CLAUDE.md": 0.1, ".clinerules": 0.1}, imports=0.05)
    elsewhere = draft.absolute("~/other")
    draft.env |= draft.draw({"CLINE_DIR": [elsewhere], "CLINE_DATA_DIR": [f"{elsewhere}/state"]}, 0.1)
    draft.env |= draft.draw({name: [f"{HOME}/drive"] for name in ("OneDrive", "OneDriveCommercial")}, 0.1)
    draft.env |= draft.draw({"CLINE_GLOBAL_SETTINGS_PATH": [f"{HOME}/mine.json"]}, 0.1)
    users = "~/other" if "CLINE_DIR" in draft.env else "~/.cline"
    for owner in dict.fromkeys((draft.cwd, draft.pick(draft.folders))):
        for name in draft.some((".clinerules", ".clinerules", ".cline/rules"), 2):
            _generate_rules(draft, draft.join(owner, name))
    own = (
        f"{users}/rules",
        "~/.cline/rules",
        "~/Cline/Rules",
        "~/Documents/Cline/Rules",
        "~/drive/Documents/Cline/Rules",
    )
    for folder in draft.some(own, 2):
        _generate_rules(draft, folder)
    if draft.chance(0.3):
        draft.rule("~/.agents/AGENTS.md", imports=0.05)
    _generate_items(draft, users)
    tools = [["skills"], ["subagent_release", "ux_verifier"], ["spawn_agent"], ["fetch_web_content"]]
    if draft.chance(0.25):
        keys = ("skills: release, deploy", "tools: [read_files, editor]", "skills: []")
        item_generator.delegate(draft, list(_BUILT_IN_CALLS), f"{users}/agents/helper.yml", keys)
        tools = tools[:1]
    for path in (f"{users}/data/settings", "~/other/state/settings"):
        choices: dict[str, list[Any]] = {"disabledTools": tools, "disabledAgentPlugins": [["kit"]]}
        draft.add_settings(f"{path}/global-settings.json", draft.draw(choices, 0.2))
    draft.add_settings("~/mine.json", draft.draw({"disabledTools": tools}, 0.2))
    draft.work(outside=0.2)


DRIVER = Driver(
    id="cline",
    package="cline",
    launch=_launch,
    read=lambda path: Reply("read_files", {"files": [{"path": path}]}),
    write=lambda path: Reply("editor", {"path": path, "new_text": "x\n"}),
    idle=Reply("run_commands", {"commands": ["true"]}),
    generate=_generate,
    instructions=_instructions,
    listings=_listings,
    delegate=_delegate,
)
