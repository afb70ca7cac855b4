"""Qwen Code: how to launch it, what its workspaces hold, and where its requests carry instructions."""

import re
from typing import Any

from scripts.conformance import item_generator as items
from scripts.conformance.agents import KEY, NODE_22, PACKAGES, Driver, Launch, prose, strings, texts
from scripts.conformance.generator import Draft
from scripts.conformance.mock import URL, Reply
from scripts.conformance.scenario import HOME, SUBTASK, Scenario

_FILES = re.compile(r"^--- (?:Context|Rule) from: .*^--- End of (?:Context|Rule) from: [^\n]* ---$", re.S | re.M)
# Qwen Code writes this file for itself at every start, so it counts as a part of its system prompt.
_OWN_LANGUAGE = re.compile(
    r"--- Context from: (\S+/output-language\.md) ---\n(?:--- File: [^\n]*\n)?#[^\n]*\n<!-- qwen-code:"
    r".*?--- End of Context from: \1 ---\n*",
    re.S,
)
_MEMORY = re.compile(r"^## /\S[^\n]*/MEMORY\.md\n\n(?!Your MEMORY\.md is).*?(?=\n\n## /|\Z)", re.S | re.M)
_WARNING = re.compile(r"> WARNING: MEMORY\.md is.*")
_STYLE = re.compile(r"^(# Output Style: [^\n]*\n)(.*?)(?=\n\n---\n\n|\n\nGit snapshot|\Z)", re.S | re.M)
_SKILLS = re.compile(r"^(The following skill[^\n]*)\n+(<available_skills>.*?</available_skills>)", re.S | re.M)
_BUNDLED = re.compile(r"(?<=<description>\n)[^<]*?(?= \(bundled\)\n</description>)")
_SUBAGENTS = re.compile(r"(?<=the tools they have access to:\n).*?(?=\n\nWhen using the Agent tool)", re.S)
_BUILT_IN = ("general-purpose", "Explore", "statusline-setup", "review-agent", "claude-code", "codex")
# A file can take such a name. Its description then holds a marker, or is only the `>` of a header that is not YAML.
_BUILT_IN_ENTRY = re.compile(rf"(?m)^(- \*\*(?:{'|'.join(_BUILT_IN)})\*\*: )(?!.*IT\d)(.{{3,}})")
_SETTINGS = {"privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}

_AT_WORDS = (
    *("Ask @alice, or `cat @docs`.", "Use @Override\n\n\n\nand @/lib.", "An odd ` tick, @docs and \udce9.", "@. @.."),
    *("<!-- open {M:open}", "<system-reminder>{M:tag}</system-reminder>"),
)
_IGNORED = ("*.ts", "*.py", "!a.ts", "/src", "src/*", "**/api/**", "QWEN.md", "# A note", "Makefile")
_SKILL_KEYS = (
    *("disable-model-invocation: true", "description: Again.", "when_to_use: When {I:when} asked.", "model: 4"),
    *("allowedTools: read_file", "allowed-tools: Read", "user-invocable: false", "paths: src/**"),
    *('paths: ["**/*.ts"]', "paths:\n  - '**/*.py'\n  - src/**", "paths:\n  - **/*.*", 'paths: ["/src/**"]'),
)
_COMMAND_KEYS = ("disable-model-invocation: true", "disable-model-invocation: 'true'", "argument-hint: [file]")
_SUBAGENT_KEYS = (
    "tools: [read_file, skill]",
    "tools: read_file, glob",
    "color: red",
    "disallowedTools: Task",
    "model: inherit",
)
_SUBAGENT_SLIPS = ("approvalMode: always", "approvalMode: plan", "name: default", "tools: Read, Grep", "name: Explore")


def _launch(scenario: Scenario) -> Launch:
    program = f"{PACKAGES}/@qwen-code/qwen-code/cli.js"
    env = {
        "OPENAI_API_KEY": KEY,
        "OPENAI_BASE_URL": f"{URL}/v1",
        "OPENAI_MODEL": "qwen3-coder-plus",
        "QWEN_CODE_SUPPRESS_YOLO_WARNING": "1",
        "NODE_COMPILE_CACHE": f"{HOME}/.cache/node",
    }
    # It starts itself a second time, which costs seconds, and shows only in that settings can use a project's `.env`.
    if not any(path.endswith(".env") for path in scenario.all_files):
        env["QWEN_CODE_NO_RELAUNCH"] = "true"
    # After an answer with no tool call it asks the model what to remember, which would count as one more turn.
    memory = {} if scenario.actions or scenario.subagent else {"memory": {"enableManagedAutoMemory": False}}
    return Launch(
        # With no person to ask, only this mode offers the tools that a person's run has.
        argv=[NODE_22, program, "--auth-type", "openai", "--approval-mode", "yolo", "-p", scenario.prompt],
        env=env,
        settings={".qwen/settings.json": _SETTINGS | memory},
        cache=".cache/node",
    )


def _instructions(body: dict[str, Any]) -> list[str]:
    system = "\n".join(strings(body["messages"][0]["content"]))
    files, _, memory = _OWN_LANGUAGE.sub("", system).partition("\n# auto memory\n")
    blocks = _FILES.findall(files)
    blocks += [_WARNING.sub(lambda found: prose(found[0]), index) for index in _MEMORY.findall(memory)]
    for text in texts(body):
        if late := re.search(r"(?s)<system-reminder>\n--- Rule from: .*--- End of Rule from: [^\n]* ---", text):
            blocks.append(f"{late[0]}\n</system-reminder>")
    return blocks


def _listings(body: dict[str, Any]) -> list[str]:
    system = "\n".join(strings(body["messages"][0]["content"]))
    blocks = re.findall(r"\AIT\d+_prompt.*", system)
    blocks += [heading + (words if "IT" in words[:80] else prose(words)) for heading, words in _STYLE.findall(system)]
    for tool in strings(body["tools"]):
        listed = _SUBAGENTS.findall(tool)
        blocks += [_BUILT_IN_ENTRY.sub(lambda found: found[1] + prose(found[2]), entries) for entries in listed]
    for text in texts(body):
        for before, entries in _SKILLS.findall(text):
            blocks.append(prose(before) + _BUNDLED.sub(lambda found: prose(found[0]), entries))
    return blocks


def _generate(draft: Draft) -> None:
    home = "~/elsewhere" if draft.chance(0.08) else "~/.qwen"
    if home != "~/.qwen":
        draft.env["QWEN_HOME"] = draft.pick((home, draft.absolute(home)))
    _rules(draft, home)
    _items(draft, home)
    is_trusted = _settings(draft, home)
    for name in draft.some((".qwenignore", ".aiignore", ".gitignore"), 1) if draft.chance(0.4) else ():
        patterns = (*_IGNORED, *(f"{folder.rpartition('/')[2]}/" for folder in draft.folders[1:]))
        draft.write(draft.join(draft.pick((".", draft.cwd)), name), "\n".join(draft.some(patterns, 3, 1)))
    if draft.chance(0.05):
        draft.env[draft.pick(("QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"))] = draft.pick(("1", "true", "0"))
    elif draft.chance(0.2) and not any('"deny"' in text or '"eager"' in text for text in draft.files.values()):
        items.delegate(draft, ("general-purpose", "Explore"), f"{home}/agents/helper.md", _SUBAGENT_KEYS)
        # It drops one whose prompt is shorter than ten characters.
        if draft.subagent == "helper":
            draft.files[f"{home}/agents/helper.md"] += "And be kind.\n"
    elif draft.chance(0.1) and draft.is_free(mentioned := draft.join(draft.cwd, "named.ts")):
        draft.write(mentioned, "x\n")
        draft.prompt = "Look at @named.ts first."
    may_write = is_trusted and not draft.subagent and not draft.env.keys() & {"QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"}
    draft.work(outside=0.2 if may_write else 0, writes=0.2 if may_write else 0)
    # A file with a text of its own need not come back, so a read that Qwen Code refuses is compared too.
    for action, path in draft.steps:
        if action == "read":
            draft.write(path, "x\n")


def _rules(draft: Draft, home: str) -> None:
    draft.rules({"QWEN.md": 0.4, "AGENTS.md": 0.35, "CONTEXT.md": 0.1, ".qwen/QWEN.local.md": 0.15})
    for name in draft.some(("QWEN.md", "AGENTS.md", "../AGENTS.md"), 2):
        draft.rule(draft.join(home, name))
    for folder in (".qwen/rules", *draft.some((f"{home}/rules", draft.join(draft.cwd, ".qwen/rules")), 2)):
        for name in draft.some(("a.md", "B.md", "a/deep.md", "a-b.md", "c.md", "d.mdc", ".e.md"), 4):
            draft.rule(
                f"{folder}/{name}", draft.header(draft.pick(("paths",) * 6 + ("globs",))) if draft.chance(0.7) else ""
            )
    if draft.chance(0.3):
        name = draft.pick(("QWEN.md", "AGENTS.md", ".qwen/rules/odd.md"))
        header = draft.pick(("", '---\npaths: ["**"]\n---\n')) if "rules" in name else ""
        draft.write(name, f"{header}{{M}}\n\n{draft.pick(_AT_WORDS)}\n")
    if draft.chance(0.15):
        marker = draft.pick(("", "<!-- qwen-code:llm-output-language: German -->\n"))
        draft.write(
            draft.join(draft.pick((home, draft.join(draft.cwd, ".qwen"))), "output-language.md"), "{M}\n" + marker
        )
    if draft.chance(0.2):
        project = re.sub(r"[^A-Za-z0-9]", "-", draft.workspace)
        for folder in draft.some(("memories", f"projects/{project}/memory"), 2, 1):
            lines = draft.pick(("- A note.\n" * 3, "- A note.\n" * 230, f"- {'Long ' * 60}\n" * 100))
            draft.write(f"{home}/{folder}/MEMORY.md", f"{{M}}\n{lines}{{M:end}}\n")


def _items(draft: Draft, home: str) -> None:
    owners = list(dict.fromkeys([draft.cwd, *items.owners(draft)]))
    own = [home, *(draft.join(owner, ".qwen") for owner in owners)]
    if draft.chance(0.25):
        own.append(extension := f"{home}/extensions/kit")
        names = draft.pick(({}, {"contextFileName": "KIT.md"}, {"contextFileName": ["KIT.md", "QWEN.md"]}))
        draft.write_json(f"{extension}/qwen-extension.json", {"name": "kit", "version": "1", **names})
        overrides = draft.some([f"!{draft.absolute('.')}/*", f"!{draft.absolute('.')}/", "/srv/*"], 1)
        draft.write_json(f"{home}/extensions/extension-enablement.json", {"kit": {"overrides": overrides}})
        for name in draft.some(("QWEN.md", "KIT.md", "rules/always.md"), 3, 1):
            draft.rule(f"{extension}/{name}")
        draft.rule(f"{extension}/rules/scoped.md", '---\npaths: ["**/*.*"]\n---\n')
    others = [draft.join(owner, draft.pick((".agents", ".agents", ".claude"))) for owner in (*owners, "~")]
    for folder in (*own, *others, "tools"):
        if draft.chance(0.6):
            items.skills(draft, f"{folder}/skills", _SKILL_KEYS)
    for folder in own:
        if draft.chance(0.5):
            items.markdown_items(draft, f"{folder}/agents", (*_SUBAGENT_KEYS, *_SUBAGENT_SLIPS), most=3)
        if draft.chance(0.4):
            items.markdown_items(draft, f"{folder}/commands", _COMMAND_KEYS)
        if draft.chance(0.15):
            described = draft.pick(('description = "{I}"\n', ""))
            draft.write(f"{folder}/commands/{draft.pick(items.NAMES)}.toml", described + 'prompt = "{I:body}"\n')
        if draft.chance(0.2):
            header = draft.pick(("", "---\nname: Terse\n---\n", "---\nkeep-coding-instructions: true\n---\n"))
            draft.write(
                f"{folder}/output-styles/{draft.pick(('terse', 'concise'))}.md", header + "{I} <!-- {I:note} -->\n"
            )
    if draft.chance(0.12):
        items.crowd(draft, draft.join(draft.cwd, ".qwen/skills"), draft.pick((1500, 10_000)))
    if draft.chance(0.12):
        draft.write(draft.join(draft.cwd, ".qwen/system.md"), "{I:prompt} Be brief.\n")
        if draft.chance(0.4):
            draft.env["QWEN_SYSTEM_MD"] = draft.pick(("true", "0", ".qwen/system.md"))
        for name in draft.some((".env", ".qwen/.env"), 2):
            draft.write(draft.join(draft.pick(owners), name), draft.pick(("QWEN_SYSTEM_MD=1\n",) * 3 + ("A=b\n",)))


def _settings(draft: Draft, home: str) -> bool:
    """Returns whether the start folder is trusted."""
    files = [f"{home}/settings.json", ".qwen/settings.json", draft.join(draft.cwd, ".qwen/settings.json")]
    files += ["/etc/qwen-code/settings.json", "/etc/qwen-code/system-defaults.json"]
    drawn = {path: _values(draft) for path in draft.some(files, 3)}
    level = draft.pick(("TRUST_FOLDER", "DO_NOT_TRUST", "TRUST_PARENT")) if draft.chance(0.12) else None
    if level:
        drawn.setdefault(files[0], {})["security"] = {"folderTrust": {"enabled": True}}
        draft.write_json(f"{home}/trustedFolders.json", {draft.absolute("."): level})
    for path, values in drawn.items():
        draft.write_json(path, values)
    if draft.chance(0.1) and files[2] in draft.files:
        text = draft.files[files[2]]
        draft.files[files[2]] = draft.pick((f"// Ours\n{text}", f"\ufeff{text}", f"{text[:-1]},}}"))
    return level != "DO_NOT_TRUST"


def _values(draft: Draft) -> dict[str, Any]:
    context: dict[str, object] = {}
    if draft.chance(0.35):
        context["fileName"] = draft.pick(("AGENTS.md", "$NOTES", draft.some(("AGENTS.md", "QWEN.md", "CONTEXT.md"), 3)))
        draft.env |= {"NOTES": "CONTEXT.md"} if draft.chance(0.7) else {}
    if draft.chance(0.15):
        context["importFormat"] = "flat"
    if draft.chance(0.15):
        draft.rule("~/other/QWEN.md")
        draft.write("~/other/a.ts", "x\n")
        context["includeDirectories"] = [draft.pick(("~/other", "${HOME}/other", f"{HOME}/other", "gone"))]
        context["loadFromIncludeDirectories"] = draft.chance(0.7)
    if draft.chance(0.1):
        context["fileFiltering"] = draft.pick(({"respectQwenIgnore": False}, {"customIgnoreFiles": [".gitignore"]}))
    names = [name.upper() for name in draft.some((*items.NAMES, "review"), 3, 1)]
    skills = (
        *({"disabled": names}, {"defaultDisabled": names, "enabled": names[:1]}),
        *({"directories": [draft.absolute("tools/skills")]}, {"disabledLevels": [draft.pick(("user", "bundled"))]}),
    )
    choices: dict[str, tuple[float, object]] = {
        "skills": (0.35, draft.pick(skills)),
        "slashCommands": (0.1, {"disabled": names}),
        "general": (0.25, {"outputStyle": draft.pick(("terse", "Concise", "Explanatory", "Proactive"))}),
        "memory": (0.15, {"enableManagedAutoMemory": False}),
        "permissions": (0.08, {"deny": draft.pick((["Agent", "WebFetch"], ["Skill"]))}),
        "tools": (0.05, {"eager": draft.pick((["read_file"], ["agent", "read_file"]))}),
        "contextFileName": (0.1, "CONTEXT.md"),
        "$version": (0.3, 4),
    }
    return {"context": context} | {key: value for key, (odds, value) in choices.items() if draft.chance(odds)}


DRIVER = Driver(
    id="qwen",
    package="@qwen-code/qwen-code",
    launch=_launch,
    read=lambda path: Reply("read_file", {"file_path": path}),
    write=lambda path: Reply("write_file", {"file_path": path, "content": "x\n"}),
    idle=Reply("list_agents", {}),
    generate=_generate,
    instructions=_instructions,
    listings=_listings,
    delegate=lambda name: Reply(
        "agent", {"description": "d", "prompt": SUBTASK, "subagent_type": name, "run_in_background": False}
    ),
)
