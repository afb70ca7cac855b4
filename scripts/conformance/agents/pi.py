"""pi: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import re
from typing import Any

from scripts.conformance import item_generator
from scripts.conformance.agents import KEY, NODE_22, PACKAGES, Driver, Launch, prose
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import HOME, Scenario

_PACKAGE = "@earendil-works/pi-coding-agent"
_PROVIDER = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": KEY, "models": [{"id": "mock-model"}]}
_RULES = re.compile(r"^<addendum>\n.*?\n</addendum>|^<project_context>\n.*\n</project_context>", re.S | re.M)
_SKILLS = re.compile(r"^<skills>\n.*\n</skills>", re.S | re.M)
_OWN_PROMPT = re.compile(r"\A(?!You are a coding)(.*?)\n\n<(?:addendum|project_context|skills|model)>\n", re.S)
_PROSE = re.compile(r"(?<=\A<project_context>\n).*|(?<=\A<skills>\n)(?s:.*?)(?=\n\n<available_skills>)")


def _launch(scenario: Scenario) -> Launch:
    folder = (scenario.env.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").removeprefix("~/").removeprefix(f"{HOME}/")
    # The flag stands for the user's yes to the question that pi asks where nothing is decided.
    is_decided = f"{folder}/trust.json" in scenario.home or "defaultProjectTrust" in scenario.home.get(
        f"{folder}/settings.json", ""
    )
    program = [NODE_22, f"{PACKAGES}/{_PACKAGE}/dist/bundle/cli.js", "--provider", "mock", "--model", "mock-model"]
    return Launch(
        argv=[*program, *([] if is_decided else ["--approve"]), "-p", scenario.prompt],
        env={"PI_OFFLINE": "1", "NODE_COMPILE_CACHE": f"{HOME}/.cache/node"},
        settings={f"{folder}/models.json": {"providers": {"mock": _PROVIDER}}},
        cache=".cache/node",
    )


def _blocks(pattern: re.Pattern[str], body: dict[str, Any]) -> list[str]:
    return [_PROSE.sub(lambda words: prose(words[0]), text) for text in pattern.findall(body["messages"][0]["content"])]


def _generate_package(draft: Draft, own: str) -> object:
    """Writes an installed package, and returns its entry for the settings."""
    source, inner = draft.pick(
        (
            ("npm:@team/kit", "npm/node_modules/@team/kit"),
            ("npm:kit@1.0.0", "npm/node_modules/kit"),
            ("git:example.invalid/team/kit@v1", "git/example.invalid/team/kit"),
            ("https://example.invalid/team/kit.git", "git/example.invalid/team/kit"),
            ("./kit", "kit"),
        )
    )
    manifests = ({}, {}, {"skills": ["./more"]}, {"skills": ["more/*", "skills", "!d*"]}, {"prompts": ["prompts"]})
    draft.write_json(f"{own}/{inner}/package.json", {"version": "1.0.0", "pi": draft.pick(manifests)})
    for name in ("skills", "more"):
        item_generator.skills(draft, f"{own}/{inner}/{name}", most=2)
    filters = ({}, {"skills": []}, {"skills": ["!release", "-skills/deploy"]}, {"skills": ["*e*", "+skills/Zed"]})
    return {"source": source, **draft.pick(filters)} if draft.chance(0.4) else source


def _generate_settings(draft: Draft, own: str) -> dict[str, object]:
    settings: dict[str, object] = {}
    if draft.chance(0.6):
        item_generator.skills(draft, draft.join(own, draft.pick(("extra", "../.claude/skills"))))
        names = ("extra", "./extra", "../.claude/skills", "~/.claude/skills", "extra/release/SKILL.md", "skills")
        patterns = ("!d*", "!skills/**", "+skills/deploy", "-skills/release/SKILL.md", "!Zed", "*i*", "-./extra/triage")
        settings["skills"] = [*draft.some(names, 3), *draft.some(patterns, 2)]
    if draft.chance(0.5):
        settings["packages"] = [_generate_package(draft, own)]
    if draft.chance(0.3):
        settings["defaultTools"] = draft.pick((["+grep"], ["-read"], ["edit", "ls"], ["-bash", "-read", "+ls"]))
    return settings


def _generate_items(draft: Draft, users: str) -> None:
    keys = ("disable-model-invocation: true", 'disable-model-invocation: "true"', "license: MIT", "name: twice")
    for owner in [*item_generator.owners(draft), draft.cwd, "~"]:
        own = users if owner == "~" else draft.join(owner, ".pi")
        for folder in draft.some((own, draft.join(owner, ".agents"), draft.join(owner, ".claude")), 2):
            item_generator.skills(draft, f"{folder}/skills", keys)
            if draft.chance(0.12):
                lines = draft.some(("d*", "/release/", "SKILL.md", "!deploy", "zed", "# note", "group/"), 3, 1)
                draft.write(f"{folder}/skills/{draft.pick(('.gitignore', '.ignore'))}", "\n".join(lines))
        item_generator.markdown_items(draft, f"{own}/prompts", most=1)
        if draft.chance(0.1):
            draft.write(f"{own}/SYSTEM.md", draft.pick(("{I} Be brief.\n", "\ufeff{I}\r\n", "")))
        if draft.chance(0.05):
            draft.write_json(f"{own}/mcp.json", {"mcpServers": {"docs": {"command": "false", "enabled": False}}})
    if draft.chance(0.06):
        item_generator.crowd(draft, ".agents/skills", 30_000)


def _generate(draft: Draft) -> None:
    names = {"AGENTS.md": 0.45, "CLAUDE.md": 0.3, "AGENTS.override.md": 0.12, "AGENTS.MD": 0.05, "CLAUDE.MD": 0.05}
    draft.rules(names | {".pi/APPEND_SYSTEM.md": 0.2}, imports=0.05)
    users = "~/.pi/agent"
    if draft.chance(0.12):
        draft.rule(f"{users}/AGENTS.md", imports=0)
        users = "~/other"
        draft.env["PI_CODING_AGENT_DIR"] = draft.pick((users, draft.absolute(users)))
    for name in draft.some((*names, "APPEND_SYSTEM.md", "APPEND_SYSTEM.md"), 3):
        draft.rule(f"{users}/{name}", imports=0.05)
    _generate_items(draft, users)
    settings = {own: _generate_settings(draft, own) for own in draft.some((users, draft.join(draft.cwd, ".pi")), 2)}
    if draft.chance(0.1):
        settings.setdefault(users, {})["defaultProjectTrust"] = draft.pick(("always", "never"))
    if draft.chance(0.15):
        folders = (draft.absolute(draft.pick((".", ".."))), draft.absolute(draft.cwd))
        draft.write_json(f"{users}/trust.json", {folder: draft.chance(0.5) for folder in folders[: draft.pick((1, 2))]})
    for own, values in settings.items():
        draft.write_json(f"{own}/settings.json", values)
    if not any("defaultTools" in values for values in settings.values()):
        draft.work(outside=0.2)


DRIVER = Driver(
    id="pi",
    package=_PACKAGE,
    launch=_launch,
    read=lambda path: Reply("read", {"path": path}),
    write=lambda path: Reply("write", {"path": path, "content": "x\n"}),
    idle=Reply("bash", {"command": "true"}),
    generate=_generate,
    instructions=lambda body: _blocks(_RULES, body),
    listings=lambda body: [*_blocks(_OWN_PROMPT, body), *_blocks(_SKILLS, body)],
)
