"""Windows paths, and disks that ignore letter case, simulated. What Linux is told is the oracle."""

import json
import ntpath
import os

import pytest

import rulescope
from rulescope import agents
from rulescope.checks import engine
from rulescope.checks.config import read_config
from rulescope.checks.repair.plan import plan
from rulescope.core import paths
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, absolute
from tests.systems import Caseless, windows

TEXT = "- Weigh every crate before it ships, and note the weight in the ledger.\n"
SKILL = "---\nname: ship\ndescription: Ships a crate.\n---\nShip it.\n"
NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md")
# Something of each kind for every agent, with a fault or two.
EVERYTHING = {
    ".git/HEAD": "",
    **{f"{up}{name}": f"{up}{name}\n@docs/style.md\n@docs/gone.md\n" for name in NAMES for up in ("", "src/")},
    "docs/style.md": TEXT,
    "src/db.py": "",
    ".claude/rules/py.md": "---\npaths: src/**/*.py\n---\nClaude's.\n",
    ".claude/rules/dead.md": "---\npaths: lib/**\n---\nDead.\n",
    ".cursor/rules/py.mdc": "---\nglobs: src/**/*.py\n---\nCursor's.\n",
    ".github/instructions/py.instructions.md": "---\napplyTo: 'src/**/*.py'\n---\nCopilot's.\n",
    ".claude/skills/ship/SKILL.md": SKILL,
    ".agents/skills/ship/SKILL.md": SKILL,
    "~/.claude/CLAUDE.md": "Mine.\n",
    "~/.claude/rules/mine.md": "---\npaths: src/**\n---\nMine too.\n",
    "~/.codex/AGENTS.md": "Mine for Codex.\n",
    "~/.gemini/GEMINI.md": "Mine for Gemini.\n",
    **{f"~/{name}": f"{name}\n" for name in (".pi/agent/AGENTS.md", ".qwen/QWEN.md", ".config/opencode/AGENTS.md")},
    **{f"~/{name}": f"{name}\n" for name in (".copilot/copilot-instructions.md", "Documents/Cline/Rules/a.md")},
    ".qwen/rules/py.md": "---\npaths: src/**/*.py\n---\nQwen's.\n",
    ".clinerules/a.md": "Cline's.\n",
}
# How the workspace is stored, how its root is given, and how a file in it is.
SPELLINGS = {
    "any letter case": (r"C:\Work\Api", r"C:\WORK\api", "c:/work/API/Src/DB.py"),
    "the root of another drive than the home's": ("D:\\", "d:\\", r"\\?\D:\src\db.py"),
    "a network share": ("\\\\nas\\code\\", r"\\NAS\code", r"\\?\UNC\nas\CODE\src\db.py"),
}


def rows(agent, reader, root, home, file):
    run = rulescope.start(agent, [root], home=home, reader=reader)
    run.read(file)
    report = run.report(whole_workspace=True)
    return [(each.label, each.state, each.reason.code) for each in (*report.rules, *report.items)]


def findings(reader, root, home):
    snapshot = open_workspace([root], home=home, env={}, reader=reader)
    found = engine.check(snapshot, snapshot.workspace.cwd)
    return [(each.code, snapshot.workspace.label(each.path), each.line, each.severity) for each in found]


def answers(reader, root, home, file):
    return {agent: rows(agent, reader, root, home, file) for agent in agents.IDS} | {"": findings(reader, root, home)}


@pytest.fixture(scope="module")
def on_linux():
    return answers(in_memory(EVERYTHING, rulescope.MemoryReader), ROOT, HOME, "src/db.py")


@pytest.mark.parametrize(("stored", "root", "file"), SPELLINGS.values(), ids=SPELLINGS)
def test_a_workspace_on_windows_gets_the_answers_that_it_gets_on_linux(stored, root, file, on_linux):
    with windows():
        places = {name: ntpath.join(stored, name.replace("~/", "C:/Users/Me/")) for name in EVERYTHING}
        reader = Caseless({places[name]: text for name, text in EVERYTHING.items()})
        found = answers(reader, root, r"c:\users\me", file)
    # Qwen Code never looks in the top folder of a disk, which also changes the findings.
    differing = {"qwen", ""} if ntpath.dirname(stored) == stored else set()
    assert {key for key in on_linux if found[key] != on_linux[key]} == differing


def on_windows(agent, files):
    """The verdicts for a workspace on D:, whose user's home is on C:."""
    with windows():
        places = {name: ntpath.join("D:/Work/Api", name.replace("~/", "C:/Users/Me/")) for name in files}
        reader = Caseless({r"D:\Work\Api\.git\HEAD": "", **{places[name]: text for name, text in files.items()}})
        return {label: state for label, state, _ in rows(agent, reader, r"d:\work\api", r"C:\Users\Me", "a.py")}


def as_text(settings):
    return settings if isinstance(settings, str) else json.dumps(settings)


CODEX_FILES = {".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]', "TEAM.md": TEXT}
SERVERS = {".mcp.json": json.dumps({"mcpServers": {"db": {"command": "db"}}})}
OUTSIDE = {"CLAUDE.md": "@../common.md", "../common.md": TEXT}
# The agent, a setting of the user's that names the project, the workspace's files, and the one that it decides on.
KEYS = [
    *(
        ("codex", "~/.codex/config.toml", f"projects.'{key}'.trust_level = 'trusted'", CODEX_FILES, "TEAM.md")
        for key in (r"d:\work\api", r"D:\Work\Api")
    ),
    *(
        (
            "claude",
            "~/.claude.json",
            {"projects": {key: {"hasClaudeMdExternalIncludesApproved": True}}},
            OUTSIDE,
            "../common.md",
        )
        for key in ("D:/Work/Api", "d:/Work/Api")
    ),
    ("copilot-cli", "~/.copilot/config.json", {"trustedFolders": [r"d:\Work"]}, SERVERS, ".mcp.json"),
    ("gemini", "~/.gemini/trustedFolders.json", {"d:/work/api": "DO_NOT_TRUST"}, {"GEMINI.md": TEXT}, "GEMINI.md"),
    ("pi", "~/.pi/agent/trust.json", {r"d:\work": False}, {".pi/APPEND_SYSTEM.md": TEXT}, ".pi/APPEND_SYSTEM.md"),
]


@pytest.mark.parametrize(("agent", "name", "setting", "files", "label"), KEYS)
def test_a_project_is_found_by_the_key_that_its_agent_writes_on_windows(agent, name, setting, files, label):
    assert len({on_windows(agent, files | more).get(label) == "launch" for more in ({}, {name: as_text(setting)})}) == 2


NAMING = {"context": {"fileName": "TEAM.md"}}
MANAGED = {
    "claude": ("C:/Program Files/ClaudeCode/managed-settings.json", {"claudeMdExcludes": ["**/CLAUDE.md"]}),
    "codex": ("C:/ProgramData/OpenAI/Codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]'),
    "gemini": ("C:/ProgramData/gemini-cli/settings.json", NAMING),
    "qwen": ("C:/ProgramData/qwen-code/settings.json", NAMING),
    "opencode": ("C:/ProgramData/opencode/opencode.json", {"instructions": ["TEAM.md"]}),
}


@pytest.mark.parametrize("agent", MANAGED)
def test_an_administrators_settings_are_found_on_windows(agent):
    files, (path, settings) = {"CLAUDE.md": TEXT, "TEAM.md": "Ours."}, MANAGED[agent]
    before, after = (on_windows(agent, files | more) for more in ({}, {path: as_text(settings)}))
    assert after["CLAUDE.md" if agent == "claude" else "TEAM.md"] == ("skipped" if agent == "claude" else "launch")
    assert before != after


def test_a_link_that_git_wrote_with_forward_slashes_is_followed_on_windows():
    with windows():
        reader = Caseless({r"D:\Api\docs\a.md": TEXT}, {r"D:\Api\AGENTS.md": "docs/a.md"})
        [rule] = rulescope.start("codex", [r"D:\Api"], home=r"C:\Me", reader=reader).launch.rules
    assert rule.real_path == r"D:\Api\docs\a.md"


def test_a_path_on_another_drive_is_given_whole():
    with windows():
        assert paths.relative(r"C:\Users\Me\a.md", r"D:\api") == "C:/Users/Me/a.md"


def in_memory(files, kind=Caseless, links=None):
    return kind({absolute(name): text for name, text in {".git/HEAD": "", **files}.items()}, links)


@pytest.mark.parametrize("agent", agents.IDS)
def test_a_file_in_another_letter_case_has_one_row(agent):
    def verdicts(name):
        run = rulescope.start(agent, [ROOT], home=HOME, reader=in_memory({name: TEXT, f"api/{name}": "Nested."}))
        waiting = run.report(whole_workspace=True).rules
        run.read("api/a.py")
        return [(rule.label.lower(), rule.state) for rule in (*waiting, *run.report(whole_workspace=True).rules)]

    assert verdicts("agents.md") == verdicts("AGENTS.md")


def test_the_row_says_that_it_depends_on_the_disk():
    [rule] = rulescope.start("codex", [ROOT], home=HOME, reader=in_memory({"agents.md": TEXT})).report().rules
    assert (rule.state, rule.real_path) == ("launch", absolute("agents.md"))
    assert rule.reason.text.endswith("It is named agents.md, and found only where the disk ignores letter case.")


MISCASED = {
    "a name": ({"agents.md": TEXT}, "It loads here", "git mv agents.md AGENTS.md"),
    "a skill": ({"CLAUDE.md": TEXT, ".claude/skills/ship/skill.md": SKILL}, "It loads here", "git mv .claude/skills/"),
    "an import": ({"CLAUDE.md": "@Docs/Style.md\n", "docs/style.md": TEXT}, "It works here", "docs/style.md"),
    "a link": ({"CLAUDE.md": "See [it](docs/Style.md).\n", "docs/style.md": TEXT}, "It works here", "docs/style.md"),
}


@pytest.mark.parametrize(("files", "message", "repair"), MISCASED.values(), ids=MISCASED)
def test_what_works_only_on_this_disk_is_a_finding(files, message, repair):
    assert findings(in_memory(files), ROOT, HOME) == findings(in_memory(files, rulescope.MemoryReader), ROOT, HOME)
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=in_memory(files))
    [finding] = engine.check(snapshot, ROOT, ["delivery"])
    assert finding.message.startswith(f"{message}, since this disk ignores letter case, but will not for colleagues")
    assert repair in finding.repair
    changes = plan(snapshot, ROOT, read_config(snapshot, ROOT)).changes
    assert len({change.path.lower() for change in changes}) == len(changes)


def test_an_edit_reaches_the_checks_on_such_a_disk():
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=in_memory({"CLAUDE.md": TEXT}))
    assert engine.check(snapshot, ROOT, ["broken-import"]) == []
    edits = {absolute("CLAUDE.md"): "@docs/gone.md\n"}
    edited = snapshot.rewritten(rulescope.MemoryReader(edits, base=snapshot.reader), edits)
    assert [finding.code for finding in engine.check(edited, ROOT, ["broken-import"])] == ["broken-import"]


def test_two_spellings_of_an_accent_are_one_name():
    reader = in_memory({"CLAUDE.md": "@caf\u00e9.md @cafe\u0301.md\n", "cafe\u0301.md": TEXT})
    run = rulescope.start("claude", [ROOT], home=HOME, reader=reader)
    assert (run.launch.text.count(TEXT.strip()), len(run.report().rules)) == (1, 2)
    assert "broken-import" not in [code for code, *_ in findings(reader, ROOT, HOME)]


def test_a_file_may_be_named_through_a_link_above_the_root():
    reader = in_memory({"src/CLAUDE.md": TEXT}, links={"/tmp": os.path.dirname(ROOT)})
    assert TEXT.strip() in rulescope.start("claude", [ROOT], home=HOME, reader=reader).read("/tmp/repo/src/a.py").text
