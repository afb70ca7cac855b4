"""The findings of small workspaces: the shared cases through the command, and each `delivery` code in memory."""

import json
import re
from pathlib import Path
from string import Template

import pytest
import yaml

from rulescope.analysis.team import in_use
from rulescope.checks import codes, engine
from rulescope.checks import text as plain_text
from rulescope.checks.config import read_config
from rulescope.formats import dialects, intent
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, absolute, git, memory, write

PROJECT = Path(__file__).parent.parent
SHARED = json.loads((PROJECT / "tests/inputs/findings.json").read_text())
BY_DEFAULT = yaml.safe_load((PROJECT / "tests/cases/findings.yaml").read_text(encoding="utf-8"))
HEADERS = json.loads((PROJECT / "tests/inputs/headers.json").read_text())

TEXT = "- Weigh every crate before it ships, and note the weight in the ledger.\n"
PAIR = {"AGENTS.md": TEXT, "CLAUDE.md": "@AGENTS.md\n"}
BIG = "".join(f"- Check lot {number:05} against the ledger, twice.\n" for number in range(800))
CLAUDE, CURSOR, COPILOT = ".claude/rules/r.md", ".cursor/rules/r.mdc", ".github/instructions/r.instructions.md"


def rule(path, header, **others):
    return {path: f"---\n{header}\n---\n{TEXT}", "src/a.ts": "", **others}


def named(*agents, more=""):
    return {"rulescope.toml": f"agents = {json.dumps(agents)}\n{more}\n"}


def snapshot_of(files):
    """A value that starts with `->` is a link."""
    links = {name: text[2:] for name, text in files.items() if text[:2] == "->"}
    reader = memory({name: text for name, text in files.items() if name not in links}, links)
    return open_workspace([ROOT], home=HOME, env={}, reader=reader)


def check(files, expected, select=("delivery",), ignore=(), directory=ROOT):
    """Each expectation is `code path[:line] severity`, then after ` ~ ` a part of the message."""
    found = engine.check(snapshot_of(files), directory, select, ignore)
    places = [f"{f.code} {plain_text.place(f, ROOT)} {'style' if f.is_style else f.severity}" for f in found]
    assert places == [line.partition(" ~ ")[0] for line in expected]
    for finding, line in zip(found, expected, strict=True):
        assert line.partition(" ~ ")[2] in f"{finding.message} {finding.advice}"


@pytest.mark.parametrize("case", SHARED, ids=lambda case: case["id"])
def test_shared_case(case, repo, cli):
    git(write(repo, case["files"], case.get("symlinks")), "init")
    result = cli("check", "--select", case["select"], "--json")
    found = result.json()["findings"]
    assert [{"code": finding["code"], "path": finding["path"]} for finding in found] == case["expect"]
    assert result.status == any(finding["severity"] == "error" for finding in found)


@pytest.mark.parametrize("case", HEADERS, ids=lambda case: case["id"])
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_what_a_header_means(case, saved):
    text = saved(case["content"])
    header = next(iter(intent.headers(text)), intent.Header(range(0), 0, ()))
    meant = {"description": header.description, "patterns": list(header.patterns()), "always_apply": header.always}
    assert meant == case["expect"]
    for dialect in dialects.SHARED if header.patterns() else ():
        rewritten = dialect.rescoped(text, header.patterns())
        [again] = intent.headers(rewritten)
        assert (again.patterns(), again.description) == (header.patterns(), header.description)
        assert intent.body(rewritten) == intent.body(text)


CASES = {
    "a pattern that no name can hold": (rule(CLAUDE, 'paths: ["\\0"]'), [f"dead-glob {CLAUDE}:2 error"]),
    "lines that end in CR": (
        {CLAUDE: '---\rpaths: ["*.py"]\r---\rText.\r'},
        [f"scope-ignored {CLAUDE}:2 error ~ Save it with LF or CRLF"],
    ),
    "an import after a BOM": (
        {"GEMINI.md": "\ufeff@style.md\n", "style.md": TEXT},
        ["not-followed GEMINI.md:1 error ~ byte-order mark"],
    ),
    "a Latin-1 import is no link": (
        {**PAIR, "AGENTS.md": b"Caf\xe9", **named("copilot-cli")},
        ["unreadable AGENTS.md:1 error"],
    ),
    "an import that is not followed of a file that comes anyway": (
        {
            f"{at}{name}": text
            for at in ("", "a/")
            for name, text in {"AGENTS.md": at + TEXT, "GEMINI.md": "@AGENTS.md"}.items()
        }
        | named("copilot-cli"),
        [],
    ),
    "a cut root file is one cause, whatever lies below": (
        {"AGENTS.md": BIG, "a/AGENTS.md": TEXT, "b/AGENTS.md": TEXT},
        ["truncated AGENTS.md:729 error ~ 3,232 bytes are lost. Nothing is left for a/AGENTS.md and 1 more."],
    ),
    "a budget spent to the byte": (
        {"AGENTS.md": BIG[:32768], "a/AGENTS.md": TEXT},
        ["truncated a/AGENTS.md:1 error ~ started in a/"],
    ),
    "our own loader counts only when named": ({"AGENTS.md": TEXT, "a/AGENTS.md": BIG[:20000]}, []),
    "a nested file past a cap": (
        {"AGENTS.md": TEXT, "a/AGENTS.md": BIG[:20000], **named("default")},
        ["truncated a/AGENTS.md:356 error ~ 4,000 bytes"],
    ),
    "a nested override": (
        {"a/AGENTS.md": TEXT, "a/AGENTS.override.md": "Other.\n"},
        ["hidden a/AGENTS.md error ~ started in a/"],
    ),
    "a personal override": (
        {"AGENTS.md": TEXT, "AGENTS.override.md": "Mine.\n", ".gitignore": "*.override.md\n"},
        ["hidden AGENTS.md advisory"],
    ),
    "an override that holds the text": ({"AGENTS.md": TEXT, "AGENTS.override.md": TEXT + "More.\n"}, []),
    "another agent's file is not hidden": ({**PAIR, "opencode.json": "{}"}, []),
    "unless an empty file hides it": (
        {"AGENTS.md": "", "CLAUDE.md": TEXT, "opencode.json": "{}"},
        ["hidden CLAUDE.md error ~ opencode"],
    ),
    "a hidden folder is one cause": (
        {".coddy/rules/a.md": TEXT, ".claude/rules/b.md": "B.\n", ".claude/rules/c.md": "C.\n", **named("coddy")},
        ["hidden .claude/rules/b.md error ~ nor of 1 more"],
    ),
    "an unquoted list item": (
        rule(CLAUDE, "paths:\n  - **/*.ts"),
        [f"scope-ignored {CLAUDE}:2 error ~ this form of `paths`, so it loads in every run, ≈17 tokens"],
    ),
    "a key in capitals": (rule(CLAUDE, 'PATHS: "**/*.ts"'), [f"scope-ignored {CLAUDE}:2 error ~ `PATHS`"]),
    "an unquoted bracket list": (rule(CLAUDE, "paths: [**/*.ts]"), [f"scope-ignored {CLAUDE}:2 error ~ was meant"]),
    "a block of text": (rule(CLAUDE, "paths: |\n  x/**\n  src/**"), [f"scope-ignored {CLAUDE}:2 error"]),
    "a header after a blank line": (
        {CLAUDE: f"\n---\npaths: src/**\n---\n{TEXT}", "src/a.ts": ""},
        [f"scope-ignored {CLAUDE}:3 error ~ this header"],
    ),
    "an unclosed header": (
        {CLAUDE: f"---\npaths: src/**\n\n{TEXT}", "src/a.ts": ""},
        [f"scope-ignored {CLAUDE}:2 error ~ this header"],
    ),
    "a scope in a file that has none": (
        rule("CLAUDE.md", "paths: src/**"),
        ["scope-ignored CLAUDE.md:2 error ~ every run"],
    ),
    "one header, several agents": (
        rule(CLAUDE, "globs: src/**", **named("claude", "copilot-cli", "copilot")),
        [f"scope-ignored {CLAUDE}:2 error ~ It affects Copilot CLI and Copilot in VS Code (Local) too."],
    ),
    "a foreign key that means every file": (rule(CLAUDE, 'globs: "**/*"'), []),
    "a foreign key beside alwaysApply": (rule(CLAUDE, "globs: src/**\nalwaysApply: true"), []),
    "a key for each agent": (rule(CLAUDE, "globs: lib/**\npaths: src/**"), []),
    "escapes and comments": (rule(CLAUDE, 'paths:\n  # why\n  - "a/\\\\[id\\\\]/*" # c', **{"a/[id]/p.ts": ""}), []),
    "quotes that Cursor takes off": (rule(CURSOR, 'globs: "src/**"'), []),
    "a list that is not indented": (rule(CURSOR, "globs:\n- src/**"), [f"scope-ignored {CURSOR}:2 error ~ this form"]),
    "a quoted alwaysApply": (rule(CURSOR, 'alwaysApply: "true"'), [f"scope-ignored {CURSOR}:2 error ~ this form"]),
    "hyphens that end a header early": (
        rule(CURSOR, "description: A --- B\nalwaysApply: true"),
        [f"scope-ignored {CURSOR}:3 error ~ three hyphens"],
    ),
    "an empty list": (
        rule(CURSOR, "description: D\nglobs: []"),
        [f"scope-ignored {CURSOR}:3 advisory ~ Leave `globs`"],
    ),
    "an empty list in a manual rule": (rule(CURSOR, "globs: []"), []),
    "a rule with no header": ({CURSOR: TEXT}, [f"scope-ignored {CURSOR}:1 error ~ never loads it"]),
    "UTF-16, which Cursor reads": ({CURSOR: "---\nalwaysApply: true\n---\nRem.".encode("utf-16")}, []),
    "a form in doubt": (rule(CURSOR, 'globs: ["src/**"]'), [f"scope-ignored {CURSOR}:2 advisory ~ the brackets"]),
    "and only the doubt that is about the form": (
        {CURSOR: '---\nglobs: ["src/**"]\nmetadata:\n  scopedTo: x\n---\nSee @src/a.ts', "src/a.ts": ""},
        [f"scope-ignored {CURSOR}:2 advisory ~ was meant. Cursor keeps the brackets"],
    ),
    "a misspelt key": (rule(CURSOR, "glob: src/**"), [f"scope-ignored {CURSOR}:2 error ~ `glob`"]),
    "alwaysApply where it is not read": (
        rule(COPILOT, "alwaysApply: true"),
        [f"scope-ignored {COPILOT}:2 error ~ never attached"],
    ),
    "a byte-order mark in VS Code": (
        {COPILOT: "\ufeff---\napplyTo: '**'\n---\nRem.\n", **named("copilot")},
        [f"scope-ignored {COPILOT}:2 error ~ without a byte-order mark"],
    ),
    "a manual rule": (rule(CURSOR, "description:\nglobs:\nalwaysApply: false"), []),
    "a dialect's dead pattern": (rule(CLAUDE, "paths: ./src/**"), [f"dead-glob {CLAUDE}:2 error ~ Write `src/**`"]),
    "one live pattern is enough": (rule(CLAUDE, "paths: gone/**, src/**"), []),
    "an unconfirmed dialect gets the benefit": (rule(CURSOR, "globs: *.ts"), []),
    "but not when nothing could match": (rule(CURSOR, "globs: *.rs"), [f"dead-glob {CURSOR}:2 advisory"]),
    "a glob into an ignored folder": (rule(CLAUDE, "paths: dist/**/*.js", **{".gitignore": "/dist/\n"}), []),
    "a glob for ignored files": (rule(CLAUDE, 'paths: "**/*.log"', **{".gitignore": "*.log\n"}), []),
    "a glob into a submodule": (rule(CLAUDE, "paths: lib/x/**/*.c", **{".gitmodules": "\tpath = lib/x\n"}), []),
    "a glob through a link": (rule(CLAUDE, "paths: code/*.ts", code="->src"), []),
    "a Cursor extension": (rule(".claude/rules/r.mdc", "globs: src/**"), ["misnamed .claude/rules/r.mdc error ~ r.md"]),
    "a missing suffix": (
        rule(".github/instructions/r.md", "applyTo: src/**"),
        ["misnamed .github/instructions/r.md error ~ r.instructions.md"],
    ),
    "lower case at the root": ({"claude.md": TEXT}, ["misnamed claude.md error ~ CLAUDE.md"]),
    "mixed case in a package": ({**PAIR, "api/Agents.md": TEXT}, ["misnamed api/Agents.md error"]),
    "pages about agents": (
        {**PAIR, "docs/agents.md": "A.", "guide/claude.md": "C.", "guide/x.md": "", ".claude/commands/claude.md": "D."},
        [],
    ),
    "what is kept beside rules": (
        {
            CURSOR: "---\nalwaysApply: true\n---\nSee notes.md.",
            **{f".cursor/rules/{name}": "X." for name in ("README.md", "notes.md", "a.png", "r.md")},
        },
        [],
    ),
    "a file where a folder belongs": ({".cursor/rules": TEXT}, ["misnamed .cursor/rules error ~ a folder"]),
    "a nested file's import": ({"a/CLAUDE.md": "@gone.md\n"}, ["broken-import a/CLAUDE.md:1 error ~ a/gone.md"]),
    "an import written from the root": (
        {"a/CLAUDE.md": "@docs/x.md\n", "docs/x.md": TEXT, ".gitignore": "docs/\n"},
        ["broken-import a/CLAUDE.md:1 error ~ write @../docs/x.md"],
    ),
    "data from the root": ({"a/CLAUDE.md": "@x.toml\n", "x.toml": ""}, ["broken-import a/CLAUDE.md:1 error ~ @../x"]),
    "an import of code": ({"CLAUDE.md": "@src/gone.ts\n", "src/a.ts": ""}, ["broken-import CLAUDE.md:1 error"]),
    "one import, two agents": (
        {"AGENTS.md": "@gone.md\n", "CLAUDE.md": "->AGENTS.md", **named("claude", "copilot-cli")},
        ["broken-import AGENTS.md:1 error ~ Copilot CLI"],
    ),
    "an entry in settings": ({"opencode.json": '{"instructions": ["x.md"]}'}, ["broken-import opencode.json:1 error"]),
    "words that are not paths": (
        {"CLAUDE.md": "@pytest.mark.skip @a.b @scope/pkg.js @src @v1.2 @path/to/x.md @docs/*.md\n", "src/a.ts": ""},
        [],
    ),
    "optional imports": ({"CLAUDE.md": "@~/mine.md @local.md\n", ".gitignore": "local.md\n"}, []),
    "a pointer and a start folder": (
        {**PAIR, "a/x": "", **named("claude", more='start-folders = ["a"]')},
        ["not-followed CLAUDE.md:1 error ~ symlink to AGENTS.md"],
    ),
    "a symlink and a start folder": (
        {**PAIR, "CLAUDE.md": "->AGENTS.md", "a/x": "", **named("claude", more='start-folders = ["a"]')},
        [],
    ),
    "a rule's link out of the start folder": (
        {CLAUDE: "->../../../common.md", "../common.md": TEXT},
        [f"not-followed {CLAUDE} error"],
    ),
    "a full stop": ({"GEMINI.md": "Read @x.md.\n", "x.md": TEXT}, ["not-followed GEMINI.md:1 error ~ `.`"]),
    "a handle and an alias": (
        {"GEMINI.md": "Ask @team, or `@me`.\nUse @/lib/db.\n"},
        ["false-import GEMINI.md:1 error ~ round @team.", "false-import GEMINI.md:2 error"],
    ),
    "prose run on to a name": (
        {
            "CLAUDE.md": "见 @x.md。\n\n@y.md's rules\n\n@z.md:12\n\n@gone.mdを読む\n",
            "x.md": "X",
            "y.md": "Y",
            "z.md": "Z",
        },
        ["not-followed CLAUDE.md:1 error ~ `。`", "not-followed CLAUDE.md:3 error", "broken-import CLAUDE.md:7 error"],
    ),
    "an import in the wrong case": (
        {"CLAUDE.md": "@Style.md\n", "style.md": TEXT},
        ["broken-import CLAUDE.md:1 error ~ is named style.md"],
    ),
    "a pointer with more, and a start folder": (
        {**PAIR, "CLAUDE.md": "@AGENTS.md\n\nUse /x.\n", "a/x": "", **named("claude", more='start-folders = ["a"]')},
        ["not-followed CLAUDE.md:1 error ~ to .claude/CLAUDE.md"],
    ),
    "a key in quotes": (rule(CLAUDE, '"globs": src/**'), [f"scope-ignored {CLAUDE}:2 error"]),
    "True in capitals": (rule(CURSOR, "alwaysApply: True"), [f"scope-ignored {CURSOR}:2 error ~ this form of"]),
    "a program's prompt, and a provider's page": (
        {**PAIR, "src/prompts/claude.md": "A.", "claude/claude.md": "B."},
        [],
    ),
    "a rules folder that two agents share": (
        {**rule(CURSOR, "globs: src/**"), ".claude/rules": "->../.cursor/rules"},
        [f"misnamed .claude/rules/r.mdc error ~ if another agent reads {CURSOR}"],
    ),
    "a dangling link": ({"CLAUDE.md": "->gone.md"}, ["broken-link CLAUDE.md error ~ gone.md"]),
    "a loop": ({"CLAUDE.md": "->CLAUDE.md"}, ["broken-link CLAUDE.md error ~ loop"]),
    "a link into a submodule": ({"CLAUDE.md": "->lib/x.md", ".gitmodules": "path = lib\n"}, []),
    "a rules folder checked out as text": (
        {".claude/rules": "../common", "common/a.md": TEXT},
        ["broken-link .claude/rules:1 error"],
    ),
    "a rule is no second header": ({CURSOR: "---\nalwaysApply: true\n---\n---\nNote: short.\n---\n"}, []),
    "a pointer that is also read": (
        {**PAIR, **named("copilot-cli")},
        ["sent-twice AGENTS.md advisory ~ since CLAUDE.md imports it: ≈17 tokens"],
    ),
    "mirrored rules": (
        rule(CLAUDE, "paths: src/**") | rule(COPILOT, "applyTo: src/**"),
        [f"sent-twice {COPILOT} advisory ~ {CLAUDE}"],
    ),
    "a link that may not be read twice": ({**PAIR, "CLAUDE.md": "->AGENTS.md", **named("cursor")}, []),
    "Latin-1 and UTF-16 stop nothing": (
        {"AGENTS.md": b"ok\ncaf\xe9\n", "CLAUDE.md": TEXT.encode("utf-16"), "a/CLAUDE.md": "@gone.md"},
        ["unreadable AGENTS.md:2 error", "unreadable CLAUDE.md error ~ UTF-16", "broken-import a/CLAUDE.md:1 error"],
    ),
    "a folder with a file's name": ({"CLAUDE.md/x": ""}, ["unreadable CLAUDE.md error"]),
    "settings that do not parse": ({".claude/settings.json": "{\n,"}, ["bad-settings .claude/settings.json:2 error"]),
    "a huge file": ({"CLAUDE.md": "x" * (4 * 2**20 + 1)}, ["limit CLAUDE.md advisory ~ 4 MiB"]),
    "a brace bomb": (rule(CLAUDE, f'paths: "{"{a,b}" * 20}"'), [f"limit {CLAUDE} advisory ~ 1,000"]),
    "over one agent's budget": (
        {**PAIR, "rulescope.toml": "\n[budget]\ncodex = 20\nclaude = 2000\n"},
        ["over-budget rulescope.toml:2 error ~ over the budget of 20. The largest: AGENTS.md (17)."],
    ),
    "a named agent excludes the others": ({**PAIR, "GEMINI.md": "Ask @team", **named("claude")}, []),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_delivery(files, expected):
    check(files, expected)


ONE_CAUSE = {
    "a dangling ref": ({"CLAUDE.md": "@AGENTS.md\n"}, ["dangling-ref CLAUDE.md:1 error"]),
    "a link as text": ({**PAIR, "CLAUDE.md": "AGENTS.md"}, ["broken-link CLAUDE.md:1 error"]),
    "a wrong name is not also a missing file": ({"agents.md": TEXT}, ["misnamed agents.md error"]),
    "nor a dangling ref": ({"Agents.md": TEXT, "CLAUDE.md": "@AGENTS.md\n"}, ["misnamed Agents.md error"]),
    "nor a missing pointer": ({"AGENTS.md": TEXT, "claude.md": "@AGENTS.md\n"}, ["misnamed claude.md error"]),
    "a pointer at a dangling link": ({**PAIR, "AGENTS.md": "->gone.md"}, ["broken-link AGENTS.md error"]),
    "a pointer in UTF-16": ({**PAIR, "CLAUDE.md": "@AGENTS.md".encode("utf-16")}, ["unreadable CLAUDE.md error"]),
    "an index in UTF-16": (
        {**PAIR, "AGENTS.md": CLAUDE.encode("utf-16"), **rule(CLAUDE, "paths: src/**")},
        ["unreadable AGENTS.md error"],
    ),
    "a name that no index can hold": (
        {**PAIR, "AGENTS.md": "Be brief.", **rule(".claude/rules/a\nb.md", "paths: src/**"), **named("claude")},
        [],
    ),
    "a bad glob": ({**PAIR, **rule(CLAUDE, "paths: ../x/**")}, [f"bad-glob {CLAUDE}:2 error"]),
    "an ignored one": ({"CLAUDE.md": "@AGENTS.md\n", "rulescope.toml": 'ignore = ["dangling-ref"]'}, []),
    "with layout off": (
        {"CLAUDE.md": "@AGENTS.md\n", "rulescope.toml": 'ignore = ["layout"]'},
        ["broken-import CLAUDE.md:1 error"],
    ),
    "a named agent is not foreign": ({**PAIR, ".cursorrules": "Be brief.\n", **named("cursor")}, []),
    "delivery comes first": (
        {"AGENTS.md": TEXT, "CLAUDE.md": "Hello.\n", "z/CLAUDE.md": "@gone.md"},
        ["broken-import z/CLAUDE.md:1 error", "no-ref CLAUDE.md:1 error"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), ONE_CAUSE.values(), ids=ONE_CAUSE)
def test_both_groups(files, expected):
    check(files, expected, select=())


def filled(text):
    def lines(found):
        return "".join(f"- Keep each crate of kind {number} small, and name it.\n" for number in range(int(found[1])))

    headers = {"ALWAYS": "---\nalwaysApply: true\n---\n", "SRC": "---\npaths: src/**\n---\n"}
    return re.sub(r"\$(\d+)", lines, Template(text).safe_substitute(headers))


@pytest.mark.parametrize("case", BY_DEFAULT, ids=lambda case: case["case"])
def test_by_default(case):
    files = {"AGENTS.md": "Run the tests first.\n", "CLAUDE.md": "->AGENTS.md", **case["files"]}
    files = {name: filled(text) for name, text in files.items() if text is not None}
    files |= named(*case["agents"], more=case.get("options", "")) if "agents" in case else {}
    ignore = case["ignore"].split(",") if "ignore" in case else ()
    check(files, case["expect"], (), ignore, absolute(case.get("dir", ".")))


@pytest.mark.parametrize("name", ["an unquoted list item", "a nested file's import", "a budget spent to the byte"])
def test_one_file_alone_gives_its_findings(name):
    snapshot = snapshot_of(CASES[name][0])
    [finding], config = engine.check(snapshot, ROOT, ["delivery"]), read_config(snapshot, ROOT)
    assert engine.check_file(snapshot.fresh(), finding.path, config, in_use(snapshot, config.team)) == [finding]


def test_every_code_is_explained():
    page = (PROJECT / "docs/checks.md").read_text()
    assert set(codes.MEANINGS) == set(codes.NAMES) - set(codes.GROUPS)
    assert [code for code in codes.MEANINGS if f"\n### {code}\n" not in page] == []


def test_our_own_repository_is_clean(cli):
    result = cli("check", PROJECT)
    assert (result.status, result.out, result.err) == (0, "", "")


def test_sync_is_advised_only_for_a_place_that_it_knows():
    files = {**PAIR, ".windsurfrules": "Tabs.", ".cursorrules": "Rem.", CURSOR: "---\nalwaysApply: true\n---\nUse em."}
    found = engine.check(snapshot_of(files), ROOT, ["foreign-config"])
    assert {plain_text.place(each, ROOT): each.is_for_sync for each in found} == {
        ".cursorrules": True,
        ".cursor/rules": True,
        ".windsurfrules": False,
    }


def test_sync_is_not_advised_for_a_rule_that_its_own_agent_does_not_find():
    files = {**PAIR, **named("claude", "cline"), ".clinerules/a.md": "Rem.", ".clinerules/api/b.md": "Tabs."}
    found = [each for each in engine.check(snapshot_of(files), ROOT) if each.code == "not-received"]
    assert {plain_text.place(each, ROOT): each.is_for_sync for each in found} == {
        ".clinerules/a.md": True,
        ".clinerules/api/b.md": False,
    }
