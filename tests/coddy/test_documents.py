"""AGENTS.md and DESIGN.md in their three layers, `instructions.files`, and settings that do not parse."""

import pytest

from rulescope import Cut, Run, agents
from rulescope.workspace.snapshot import open_workspace
from tests.coddy.cases import CONFIG, check, each, rule, scenario
from tests.support import HOME, ROOT, memory, start

CAP = 262_144
TREE = {"AGENTS.md": "<root>", "a/AGENTS.md": "<a>", "a/b/AGENTS.md": "<b>", "c/AGENTS.md": "<c>", "a/b/f.go": ""}


def listing(*entries):
    return {CONFIG: "instructions:\n  files:\n" + "".join(f'    - "{entry}"\n' for entry in entries)}


LAYERS = {
    "nothing costs nothing": scenario(files={}, text=""),
    "the home document reaches a project that has none": scenario(
        files={"~/.coddy/AGENTS.md": "<home>"}, launch="home"
    ),
    "a design note alone is read": scenario(files={"~/.coddy/DESIGN.md": "<home>"}, launch="home"),
    "the home pair comes first, and each file once": scenario(
        files={"DESIGN.md": "<pd>", "AGENTS.md": "<pa>\n", "~/.coddy/DESIGN.md": "<hd>", "~/.coddy/AGENTS.md": "<ha>"},
        launch="ha hd pa pd",
        text="### ~/.coddy/AGENTS.md\n\n<ha>\n\n### ~/.coddy/DESIGN.md\n\n<hd>\n\n"
        "### AGENTS.md\n\n<pa>\n\n### DESIGN.md\n\n<pd>",
    ),
    "an agent home outside the user's is named in full": scenario(
        files={"/srv/coddy/AGENTS.md": "<moved>", "~/.coddy/AGENTS.md": "<old>", "/srv/coddy/rules/r.md": "<r>"},
        env={"CODDY_HOME": "/srv/coddy"},
        launch="moved r",
        text="### /srv/coddy/AGENTS.md\n\n<moved>\n\n## Active project rules\n\n### r\n\n<r>",
    ),
    "a document is trimmed, and keeps its mark, line ends and header": scenario(
        files={"AGENTS.md": "\ufeff---\r\na: b\r\n---\r\n<x>\r\n\u3000"},
        launch="x",
        text="### AGENTS.md\n\n\ufeff---\r\na: b\r\n---\r\n<x>",
    ),
    "a session in the agent home reads the pair once, as the user's": scenario(
        files={"AGENTS.md": "<x>"}, env={"CODDY_HOME": ROOT}, launch="x", rows={"AGENTS.md": "launch user"}
    ),
    "a project link to the user's file is read once": scenario(
        files={"~/.coddy/AGENTS.md": "<x>"},
        links={"AGENTS.md": f"{HOME}/.coddy/AGENTS.md"},
        launch="x",
        rows={"AGENTS.md": "skipped same-file"},
    ),
    "nothing above or beside the start folder is read": scenario(
        files=TREE,
        cwd="a",
        launch="a",
        steps=[("read", "../c/x", ""), ("read", "b/f.go", "b")],
        rows={"AGENTS.md": "skipped elsewhere", "c/AGENTS.md": "skipped elsewhere"},
    ),
    "an edit waits for the next generation, or a mention": scenario(
        files=TREE,
        launch="root",
        steps=[
            ("edit", {"AGENTS.md": "<new>"}),
            ("read", "x", ""),
            ("say", "see @AGENTS.md", "new"),
            ("compact", "new"),
            ("edit", {"AGENTS.md": "<newer>"}),
            ("reload", "newer"),
        ],
    ),
    "no setting turns the documents off": scenario(
        files={**TREE, CONFIG: "rules: {auto_discover: false, systems: [cursor]}"},
        launch="root",
        steps=[("read", "a/x", "a")],
    ),
}

NESTED = {
    "the chain comes outermost first and once, and a sibling never": scenario(
        files=TREE,
        launch="root",
        steps=[("read", "a/b/f.go", "a b"), ("read", "a/b/g.go", "")],
        rows={"a/AGENTS.md": "touch nested", "c/AGENTS.md": "waiting awaits-folder"},
    ),
    "a pair comes together": scenario(
        files={"a/DESIGN.md": "<ad>", "a/AGENTS.md": "<aa>", "a/b/DESIGN.md": "<bd>"},
        steps=[("write", "a/b/new.go", "aa ad bd")],
    ),
    "a file written after the start is picked up": scenario(
        files={"a/AGENTS.md": " \n"},
        steps=[("read", "a/x", ""), ("edit", {"a/AGENTS.md": "<a>", "a/DESIGN.md": "<d>"}), ("read", "a/x", "a d")],
    ),
    "a rewritten file comes again, even with a text that it had before": scenario(
        files={"a/AGENTS.md": "<one>"},
        steps=[
            ("read", "a/x", "one"),
            ("edit", {"a/AGENTS.md": "<two>"}),
            ("read", "a/x", "two"),
            ("edit", {"a/AGENTS.md": "<one>"}),
            ("read", "a/x", "one"),
            ("edit", {"a/AGENTS.md": "<one>\n\n"}),
            ("read", "a/x", ""),
        ],
    ),
    "a compaction lets it come again, and a reload does not": scenario(
        files={"a/AGENTS.md": "<a>"},
        steps=[("read", "a/x", "a"), ("reload", ""), ("read", "a/x", ""), ("compact", ""), ("read", "a/x", "a")],
    ),
    "an existing folder brings its own pair, and a missing path counts as a file": scenario(
        files=TREE, launch="root", steps=[("read", "a/none", "a"), ("list", "a/b", "b"), ("search", "c", "c")]
    ),
    "a shell command brings nothing": scenario(files=TREE, launch="root", steps=[("shell", "a/b/f.go", "")]),
    "a call on the document itself does not get it back": scenario(
        files=TREE,
        launch="root",
        steps=[("read", "a/b/AGENTS.md", "a"), ("write", "c/AGENTS.md", ""), ("read", "a/b/f.go", "b")],
    ),
    "a link to a document in the prompt, or to one delivered, does not come": scenario(
        files={"AGENTS.md": "<root>", "a/AGENTS.md": "<a>"},
        links={"b/AGENTS.md": "../AGENTS.md", "c/AGENTS.md": "../a/AGENTS.md"},
        launch="root",
        steps=[("read", "b/x", ""), ("read", "c/x", "a"), ("read", "a/x", "")],
        rows={"b/AGENTS.md": "skipped same-file"},
    ),
    "a folder that is the agent home is not attached": scenario(
        files={"a/AGENTS.md": "<a>"}, env={"CODDY_HOME": f"{ROOT}/a"}, launch="a", steps=[("read", "a/x", "")]
    ),
    **{
        f"{name} ends the chain": scenario(
            files={"a/AGENTS.md": "<a>", f"a/{name}/AGENTS.md": "<in>", f"a/{name}/p/AGENTS.md": "<below>"},
            steps=[("read", f"a/{name}/p/x", "a")],
            rows={f"a/{name}/p/AGENTS.md": "skipped elsewhere"},
        )
        for name in (".hidden", "node_modules", "vendor")
    },
}

INSTRUCTIONS = {
    "files follow the rules in the order listed, each under its name": scenario(
        files={
            **listing("/srv/style.md", "${CWD}/docs/c.md", "${CODDY_HOME}/team.md", "~/me.md", "near.md"),
            "/srv/style.md": "<s>",
            "docs/c.md": "<c>",
            "~/.coddy/team.md": "<t>",
            "~/me.md": "<m>",
            "near.md": "<n>",
            ".coddy/rules/r.md": "<r>",
        },
        launch="r s c t m n",
        text="## Active project rules\n\n### r\n\n<r>\n\n## Project instructions\n\n### /srv/style.md\n\n<s>\n\n"
        "### docs/c.md\n\n<c>\n\n### ~/.coddy/team.md\n\n<t>\n\n### ~/me.md\n\n<m>\n\n### near.md\n\n<n>",
        rows={"near.md": "launch configured"},
    ),
    "a file that the prompt has adds nothing": scenario(
        files={**listing("AGENTS.md", "DESIGN.md", "x.md", "./x.md", ""), "AGENTS.md": "<root>", "x.md": "<x>"},
        launch="root x",
    ),
    "a listed nested document is not attached again": scenario(
        files={**listing("a/AGENTS.md"), "a/AGENTS.md": "<a>"}, launch="a", steps=[("read", "a/x", "")]
    ),
    "a late nested document comes with its folder, any other file with the next generation": scenario(
        files=listing("a/AGENTS.md", "${CWD}/a/x.md"),
        steps=[("edit", {"a/AGENTS.md": "<a>", "a/x.md": "<x>"}), ("read", "a/y", "a"), ("compact", "a x")],
    ),
    "a tilde before a name is no home": scenario(files={**listing("~x.md"), "~x.md": "<x>"}, launch="x"),
    "variables are expanded before the settings are parsed": scenario(
        files={CONFIG: "instructions: {files: [${TEAM}/a.md, $TEAM/$$b.md]}", "/t/a.md": "<a>", "/t/$b.md": "<b>"},
        env={"TEAM": "/t"},
        launch="a b",
    ),
    "each reason for not reading is given": scenario(
        files={
            **listing("/none.md", "~/none.md", "${CODDY_HOME}/none.md", "absent.md", "docs", "blank.md", "locked.md"),
            "docs/x": "",
            "blank.md": " \n",
            "locked.md": "<x>",
        },
        denied=["locked.md"],
        notes=[
            ("not-read", "config.yaml", 3, "instructions.files[0]: /none.md (not read: does not exist)"),
            ("not-read", "config.yaml", 4, "[1]: ~/none.md (not read: does not exist)"),
            ("not-read", "config.yaml", 5, "[2]: ${CODDY_HOME}/none.md (not read: does not exist)"),
            ("not-read", "config.yaml", 7, "[4]: docs (not read: is a folder, not a file)"),
            ("not-read", "config.yaml", 8, "[5]: blank.md (not read: is empty)"),
            ("not-read", "config.yaml", 9, "[6]: locked.md (not read: cannot be read: permission denied)"),
        ],
    ),
    "the start folder's settings serve when the home has none": scenario(
        files={"config.yaml": "instructions: {files: [x.md]}", "x.md": "<x>"}, launch="x"
    ),
    "the home's settings win": scenario(
        files={CONFIG: "", "config.yaml": "instructions: {files: [x.md]}", "x.md": "<x>"}
    ),
    "a variable names the settings": scenario(
        files={CONFIG: "", "/etc/c.yaml": "\ufeffinstructions:\r\n  files: [x.md]\r\n", "x.md": "<x>"},
        env={"CODDY_CONFIG": "/etc/c.yaml"},
        launch="x",
    ),
}


@each(LAYERS | NESTED | INSTRUCTIONS)
def test_case(case):
    case()


@pytest.mark.parametrize(
    ("config", "line", "cause"),
    [
        ("rules:\n  systems: [cursor\n", 2, "not valid YAML"),
        ("a: 1\nrules:\n\tsystems: []\n", 3, "not valid YAML"),
        ("rules:\n  systems: cursor\n", 2, "rules.systems must be a list"),
        ("rules:\n\n  auto_discover: maybe\n", 3, "rules.auto_discover must be true or false"),
        ("instructions:\n  files:\n    - {a: b}\n", 3, "instructions.files[0] must be a single value"),
        ("prompts: [a]\n", 1, "prompts must hold keys and values"),
        ("rules: {}\nrules: {}\n", 2, "repeats a key"),
        ("- a\n", 1, "must hold keys and values"),
        (b"a: \x00\xff", None, "it is not valid YAML. It holds NUL bytes"),
        ("? !a [b]\n: c\n", 1, "a key of the file must be a single value"),
    ],
)
def test_broken_settings_are_named_and_the_documents_still_load(config, line, cause):
    files = {CONFIG: config, "AGENTS.md": "<root>", ".claude/rules/r.md": "<r>"}
    check(files, "root r", notes=[("settings", "config.yaml", line, cause)])


def test_settings_that_are_not_utf_8_are_named():
    files = {CONFIG: "instructions:\n  files: [café.md]\n".encode("latin-1"), "café.md": "<extra>"}
    check(files, notes=[("settings", "config.yaml", None, "not UTF-8 (first at line 2)")])


@pytest.mark.parametrize("name", ["AGENTS.md", "~/.coddy/DESIGN.md", "a/AGENTS.md", "extra.md"])
def test_a_document_is_trimmed_then_cut_in_bytes(name):
    kept = "ab\n" * (CAP // 3)
    run = start("coddy", {**listing("extra.md"), name: f"\n\n{kept}éz\n"})
    (row,) = run.launch.rules or run.read("a/x").rules
    assert row.sent == (f"{kept}\ufffd\n\n...(truncated)",)
    assert (row.cut, row.reason.code) == (Cut(CAP // 3 + 3, 2), "truncated")


def test_a_document_at_the_cap_and_a_larger_rule_are_whole():
    run = start("coddy", {"AGENTS.md": "a" * CAP + "\n", ".coddy/rules/r.md": rule("", "r") + "b" * CAP})
    assert [(row.cut, len(row.sent[0])) for row in run.launch.rules] == [(None, CAP), (None, CAP + 4)]


def test_no_folder_is_opened_before_a_tool_enters_it():
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=memory(TREE))
    Run(agents.agent("coddy"), lambda: snapshot).read("a/x")
    assert not [folder for folder in snapshot.listed if not folder.endswith("/rules")]
    assert not {f"{ROOT}/a/b", f"{ROOT}/c"} & snapshot.consulted


def test_an_untrusted_workspace_cannot_name_files_outside_it():
    config = "instructions: {files: [~/private.md]}\nprompts: {dir: ~/p}"
    reader = memory({"config.yaml": config, "~/private.md": "<x>", "~/p/agent.md": "<y>"})
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=reader, trusted=False)
    run = Run(agents.agent("coddy"), snapshot.fresh)
    assert run.launch.text == ""
    assert [row.reason.code for row in run.report().rules] == ["untrusted"]


def test_a_report_does_not_repeat_a_variable():
    report = start("coddy", listing("/${TOKEN}.md"), env={"TOKEN": "hush"}).report()
    assert [note.certain for note in report.notes] == [False]
    assert "hush" not in str(report.to_json())
