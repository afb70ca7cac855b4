"""Cursor's SDK. Its servers write the prompt, so what is compared is what it uploads to them: see cursor.mjs."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import rulescope
from rulescope.agents.base import Scope
from rulescope.analysis.run import agent_of
from rulescope.analysis.verdicts import scope_of
from rulescope.formats import javascript
from rulescope.workspace.snapshot import open_workspace
from scripts.conformance import item_generator
from scripts.conformance.agents import KEY, NODE_22, PACKAGES, Driver, Launch, Upload
from scripts.conformance.generator import Draft
from scripts.conformance.mock import PORT, Reply
from scripts.conformance.scenario import HOME, Scenario

_MODES = {"always": "always", "folder": "always", "paths": "globs", "model": "description", "mention": "manual"}
_CUT_NOTICE = re.compile(r"\n\n\[truncated: [^\n]*\]\Z")
# A longer text is stored as its digest.
_LONGEST_TEXT = 400
_HEADERS = (
    *("alwaysApply: true",) * 6,
    *('alwaysApply: "true"', "alwaysApply: True", "alwaysApply: true # for now", "  alwaysApply:true"),
    *("alwaysApply: true\nalwaysApply: false", "# alwaysApply: true", "description: A --- B\nalwaysApply: true"),
    *(
        "description: Use when: editing # it",
        'description: "Quoted"\nglobs:\nalwaysApply: false',
        "description: >\n  A",
    ),
    *(
        "globs: []\ndescription: D",
        "globs:\n- src/**",
        "globs: *.ts # types",
        "globs: *.{a,b",
        "globs: a/**\nglobs: b/**",
    ),
    *("metadata:\n  alwaysApply: true\n  tags:\n    - a", 'globs: "a/**" # why', "alwaysApply: false", ""),
)


def _launch(scenario: Scenario) -> Launch:
    script = Path(__file__).with_suffix(".mjs").read_text()
    return Launch(
        argv=[NODE_22, "--input-type=module", "-e", script, PACKAGES, scenario.workspace, scenario.prompt],
        env={
            "CURSOR_BACKEND_URL": f"http://127.0.0.1:{PORT + 1}",
            "CURSOR_API_KEY": KEY,
            "CURSOR_RIPGREP_PATH": f"{PACKAGES}/@cursor/sdk-linux-x64/bin/rg",
        },
    )


def _line(kind: str, path: str, *facts: str) -> str:
    texts = (javascript.trim(fact) for fact in facts)
    short = (text if len(text) <= _LONGEST_TEXT else sha256(text.encode()).hexdigest()[:16] for text in texts)
    return " | ".join([f"{kind} {path}", *short])


def _uploaded(scenario: Scenario, output: str) -> Iterator[str]:
    upload = json.loads(next(line for line in output.split("\n") if line.startswith("{")))
    for rule in upload["rules"]:
        path, text = scenario.relative(rule["path"]), _CUT_NOTICE.sub("", rule["text"])
        # Every skill is among the rules too, but one that always applies is nowhere else.
        if path.endswith("/SKILL.md"):
            yield from [_line("skill", path, "always", text)] if rule["type"] == "always" else []
        elif javascript.trim(text):
            yield _line("rule", path, rule["type"], "\n".join(rule["globs"]) or rule["description"], text)
    for skill in (skill for skill in upload["skills"] if not skill["error"]):
        use = "called" if skill["only_called"] else "offered"
        yield _line("skill", scenario.relative(skill["path"]), use, skill["description"])
    for subagent in upload["subagents"]:
        yield _line("subagent", scenario.relative(subagent["path"]), subagent["name"], subagent["description"])


def _predicted(scenario: Scenario) -> Iterator[str]:
    git = {f"{scenario.workspace}/.git/HEAD": ""} if scenario.git else {}
    files = {path: text.encode(errors="surrogateescape") for path, text in (git | scenario.absolute_files()).items()}
    reader = rulescope.MemoryReader(files, scenario.absolute_links())
    run = rulescope.start("cursor", [scenario.workspace], home=HOME, env={}, reader=reader)
    snapshot = open_workspace([scenario.workspace], home=HOME, env={}, reader=reader)
    # Work in every folder brings all that waits for one.
    for path in (*scenario.files, *scenario.symlinks):
        folder = path if snapshot.is_folder(os.path.abspath(scenario.absolute(path))) else posixpath.dirname(path)
        run.read(scenario.absolute(posixpath.join(folder, "any-file")))
    report = run.report(whole_workspace=True)
    sent = {rule.real_path for rule in report.rules if rule.copies}
    # Two names for one file share a row, so every name is asked about.
    links = list(map(os.path.abspath, scenario.absolute_links()))
    for path in {*map(os.path.abspath, files), *links, *(path for link in links for path in snapshot.walk(link))}:
        if isinstance(scope := scope_of(agent_of(run), snapshot, path), Scope):
            when = "\n".join(scope.patterns) or (scope.description if scope.mode == "model" else "")
            is_missing = scope.mode in ("always", "folder") and snapshot.real(path) not in sent
            yield _line("rule", scenario.relative(path), _MODES[scope.mode], when, "" if is_missing else scope.text)
    for item in (item for item in report.items if item.path and item.state != "skipped"):
        path = scenario.relative(item.path or "")
        if item.kind == "skill" and item.text:
            yield _line("skill", path, "always", item.text)
        elif item.kind == "skill":
            use = "called" if item.reason.code == "awaits-call" else "offered"
            yield _line("skill", path, use, javascript.head(item.description, 1536).removesuffix("\ufffd"))
        # The user's own subagents are the editor's, and are predicted with a doubt.
        elif item.kind == "subagent" and not path.startswith("~"):
            yield _line("subagent", path, item.name, item.description)


def _generate_rules(draft: Draft, owner: str) -> None:
    names = ("a.mdc", "b.mdc", "team/c.mdc", "old/d.mdc", ".e.mdc", "F.MDC", "g.md", "build/h.mdc")
    for name in draft.some(names, 4, 1):
        header = draft.header("globs") if draft.chance(0.4) else f"---\n{draft.pick(_HEADERS)}\n---\n"
        slip = draft.pick((f"\n{header}", "", f"# Title\n{header}", header[:-4]))
        draft.rule(draft.join(owner, ".cursor/rules", name), slip if draft.chance(0.15) else header, imports=0.05)


def _generate_items(draft: Draft) -> None:
    keys = ("disable-model-invocation: true", "alwaysApply: true", 'paths: ["src/**"]', "globs: a/**, b/**")
    places = (".cursor", ".cursor", ".claude", ".codex", ".grok", ".agents")
    for owner in [*item_generator.owners(draft), "~"]:
        # Below the top, which of two namesakes it meets first is chance.
        for place in draft.some(places, 3 if owner in (".", "~") else 1):
            earlier = dict(draft.symlinks)
            item_generator.skills(draft, draft.join(owner, place, "skills"), keys)
            draft.symlinks = draft.symlinks if owner in (".", "~") else earlier
            item_generator.markdown_items(draft, draft.join(owner, place, "agents"), ("readonly: true",))


def _generate(draft: Draft) -> None:
    draft.cwd = "."
    draft.folders += [draft.join(draft.pick(draft.folders), name) for name in draft.some(("build", "Out", "logs"), 1)]
    draft.rules({"AGENTS.md": 0.5, "CLAUDE.md": 0.3, ".cursorrules": 0.15}, imports=0.05)
    for folder in draft.some([each for each in draft.folders if draft.is_free(draft.join(each, "CLAUDE.md"))], 1):
        draft.rule(draft.join(folder, "CLAUDE.local.md"), imports=0)
    if draft.chance(0.3):
        text = draft.pick(("Be brief.\n",) * 9 + ("Größe 日本語 😀\n" * 6000,))
        for folder in draft.some([*draft.folders, ".."], 3, 2):
            draft.write(draft.join(folder, draft.pick(("AGENTS.md", "CLAUDE.md"))), text + draft.pick(("", "\n")))
    for owner in item_generator.owners(draft):
        _generate_rules(draft, owner)
    names = [posixpath.basename(folder) for folder in draft.folders[1:]]
    lines = (*names, *(f"{name}/" for name in names), "AGENTS.md", "*.mdc", ".cursor/", "old", "!AGENTS.md", "common/*")
    for name in draft.some((".gitignore", ".ignore", ".cursorignore", ".cursorignore"), 2):
        draft.write(draft.join(draft.pick([".", ".", *draft.folders]), name), "\n".join(draft.some(lines, 3, 1)))
    _generate_items(draft)


DRIVER = Driver(
    id="cursor",
    package="@cursor/sdk",
    launch=_launch,
    # No model is asked anything.
    read=lambda _path: Reply(),
    write=lambda _path: Reply(),
    idle=Reply(),
    generate=_generate,
    instructions=lambda _body: [],
    upload=Upload(_uploaded, _predicted),
)
