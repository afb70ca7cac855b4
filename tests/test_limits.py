"""Past a limit, a file gets a finding that names the limit, and the other files still get their answers."""

import json
import re
from pathlib import Path

import pytest

from rulescope import agents
from rulescope.analysis.run import Run
from rulescope.checks.config import ConfigError
from rulescope.checks.engine import check
from rulescope.core import limits
from rulescope.workspace.revision import at_revision
from rulescope.workspace.snapshot import open_workspace
from tests.editable import Editable
from tests.support import HOME, ROOT, absolute, git, make_pipe, memory, start, write

CLAUDE, CURSOR, COPILOT = ".claude/rules/r.md", ".cursor/rules/r.mdc", ".github/instructions/r.instructions.md"
CODDY = ".coddy/rules/r.md"
# The rule file of each agent that reads patterns.
DIALECTS = {"claude": CLAUDE, "cursor": CURSOR, "copilot": COPILOT, "copilot-cli": COPILOT, "coddy": CODDY}
READS_YAML = ("claude", "copilot-cli", "coddy")
KEYS = {CLAUDE: "paths", CURSOR: "globs", COPILOT: "applyTo", CODDY: "paths"}


def said(agent, files, links=None):
    """What the agent's report says of limits, by label, after checking that `check` says it too."""
    files = {"AGENTS.md": "Root.", "rulescope.toml": f'agents = ["{agent}"]', **files}
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=memory(files, links))
    run = Run(agents.agent(agent), lambda: snapshot)
    run.read("src/a.ts")
    report, label = run.report(whole_workspace=True), snapshot.workspace.label
    assert "AGENTS.md" in [rule.label for rule in report.rules]
    found = {label(note.path): note.text for note in report.notes if note.code == "limit"}
    found |= {rule.label: rule.reason.text for rule in report.rules if rule.reason.code == "limit"}
    findings = check(snapshot, ROOT, ["delivery"])
    assert {label(finding.path) for finding in findings if finding.code == "limit"} >= found.keys()
    return found


def scoped(agent, value, before=""):
    return {DIALECTS[agent]: f"---\n{before}{KEYS[DIALECTS[agent]]}: {value}\n---\nBody."}


@pytest.mark.parametrize("agent", agents.IDS)
@pytest.mark.parametrize(
    ("text", "limit"),
    [(b"x" * (limits.FILE_BYTES + 1), "4 MiB a file"), (b"\n" * (limits.FILE_LINES + 1), "100,000 lines")],
    ids=["bytes", "lines"],
)
def test_a_huge_file(agent, text, limit):
    name = "GEMINI.md" if agent == "gemini" else "AGENTS.md"
    assert limit in said(agent, {name: text})[name]


@pytest.mark.parametrize("agent", DIALECTS)
@pytest.mark.parametrize(
    ("value", "limit"),
    [
        ("a" + "{a,b}" * 60, "expand past Rulescope's limit of 1,000"),
        (",".join(f"x{at}" + "{a,b}" * 9 for at in range(9)), "expand past Rulescope's limit of 1,000"),
        ("a*" * 40, "6 wildcards"),
        ("a" * 2000, "1,024 characters"),
        ("a\n" + "other: a\n" * 8000, "65,536 characters"),
    ],
    ids=["braces", "many braces", "wildcards", "length", "header"],
)
def test_a_costly_pattern(agent, value, limit):
    assert limit in said(agent, scoped(agent, value))[DIALECTS[agent]]


@pytest.mark.parametrize("agent", READS_YAML)
@pytest.mark.parametrize(
    ("before", "value", "limit"),
    [
        ("", "[" * 500 + "]" * 500, "32 levels"),
        ("", "&a [*a]", "32 levels"),
        ("a: &a " + "[" * 20 + "]" * 20 + "\n", "[" * 20 + "*a" + "]" * 20, "32 levels"),
        ("a: &a x\n", "[" + "*a," * 17 + "]", "16 aliases"),
        (f"a: &a [{'x' * 9000}]\nb: &b [*a,*a,*a]\n", "[*b,*b,*b]", "aliases expand past"),
    ],
    ids=["deep", "holds itself", "deep by alias", "aliases", "laughs"],
)
def test_costly_yaml(agent, before, value, limit):
    assert limit in said(agent, scoped(agent, value, before))[DIALECTS[agent]]


MANY_IMPORTS = "".join(f"@a{at}.md " for at in range(50))
DIAMOND = {f"d{at}.md": "word " * 100_000 + f"@d{at + 1}.md " * 30 for at in range(3)}
CASES = {
    "marks": ("claude", "CLAUDE.md", "[" * 60_000 + " @a.md", "50,000 line breaks and marks"),
    "marks round a comment": ("claude", CLAUDE, "- a\n" * 30_000 + "<!-- a -->", "50,000 line breaks and marks"),
    "long Markdown": ("claude", CLAUDE, "a" * 2**20 + " @a.md", "1,048,576 characters"),
    "excludes": ("claude", ".claude/settings.json", json.dumps({"claudeMdExcludes": ["{a,b}" * 20]}), "1,000"),
    "denials": ("claude", ".claude/settings.json", json.dumps({"permissions": {"deny": ["Read(a)"] * 5000}}), "4,000"),
    "deep settings": ("claude", ".claude/settings.json", "[" * 100_000 + "]" * 100_000, "about 1,000 levels"),
    "one line of imports": ("gemini", "GEMINI.md", "@a " * 170_000, "2,000"),
    "huge settings": ("gemini", ".gemini/settings.json", " " * (limits.FILE_BYTES + 1), "4 MiB"),
    "locations": (
        "copilot",
        ".vscode/settings.json",
        json.dumps({"chat.instructionsFilesLocations": {"a*" * 9: True}}),
        "6",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_costly_file(case):
    agent, name, text, limit = CASES[case]
    assert f"limit of {limit}" in said(agent, {name: text})[name]


def test_a_file_whose_imports_are_past_a_limit_is_still_sent():
    assert start("claude", {"CLAUDE.md": CASES["marks"][2]}).launch.rules[0].label == "CLAUDE.md"


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude", "CLAUDE.md", MANY_IMPORTS),
        ("gemini", "GEMINI.md", MANY_IMPORTS),
        ("gemini", "GEMINI.md", MANY_IMPORTS.replace("@", "@~/")),
        ("copilot-cli", "AGENTS.md", MANY_IMPORTS),
        ("opencode", "opencode.json", json.dumps({"instructions": MANY_IMPORTS.split()})),
    ],
    ids=["claude", "gemini", "gemini from home", "copilot-cli", "opencode"],
)
def test_imports_that_fan_out(agent, name, text, monkeypatch):
    monkeypatch.setattr(limits, "IMPORTS", 20)
    # Parsed texts are remembered, so this one must differ from any that is parsed under the real limit.
    assert "limit of 20" in said(agent, {name: text + " "})[name]


def test_large_imports_that_repeat():
    assert "8 MiB" in said("gemini", {"GEMINI.md": "@d0.md", **DIAMOND})["d0.md"]


@pytest.mark.parametrize("agent", ["claude", "gemini", "copilot-cli"])
def test_an_import_of_an_endless_path(agent):
    files = dict.fromkeys(("CLAUDE.md", "GEMINI.md"), "@" + "a/" * 5000 + "a.md")
    reader = memory({**files, "rulescope.toml": f'agents = ["{agent}"]'})
    findings = check(open_workspace([ROOT], home=HOME, env={}, reader=reader), ROOT, ["delivery"])
    assert any("128 folders deep" in finding.message for finding in findings)


def test_many_large_files_do_not_hide_a_small_one():
    large = dict.fromkeys((f"p{at}/AGENTS.md" for at in range(12)), b"x" * limits.FILE_BYTES)
    found = said("default", {**large, "z/AGENTS.md": "Small."})
    assert len(found) == 4 and all("32 MiB for all files together" in text for text in found.values())


def test_braces_have_a_total_that_does_not_hide_a_plain_rule(monkeypatch):
    monkeypatch.setattr(limits, "TOTAL_EXPANSIONS", 200)
    files = {f".claude/rules/{at}.md": f"---\npaths: x{at}{'{a,b}' * 6}\n---\nBody." for at in range(5)}
    found = said("claude", files | scoped("claude", "src/*.{ts,tsx}"))
    assert len(found) == 2 and CLAUDE not in found and all("limit of 200 patterns" in text for text in found.values())


def test_a_revision_is_read_no_further_than_the_limit(repo):
    write(repo, {"AGENTS.md": "x" * 2 * limits.FILE_BYTES})
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "First")):
        git(repo, *arguments)
    write(repo, {"AGENTS.md": "Small."})
    old = at_revision(open_workspace([str(repo)], home=HOME, env={}), str(repo), "HEAD")
    assert old.reader.read(str(repo / "AGENTS.md"), 10) == b"x" * 10
    assert old.read(str(repo / "AGENTS.md")).problem.code == "limit"


def test_a_real_folder_that_is_too_deep(repo, cli):
    deep = "a/" * limits.PATH_DEPTH
    write(repo, {f"{deep}x": ""})
    assert all("128 folders deep" in cli("show", *words).err for words in ([f"{deep}x"], ["--cwd", deep]))


@pytest.mark.parametrize("folder", [".claude/rules", ".cursor", "api"])
def test_a_folder_that_cannot_be_listed_is_named(folder):
    reader = Editable({CLAUDE: "A.", CURSOR: "B.", "api/AGENTS.md": "C."}, denied=[folder])
    reader.files = lambda root: [CLAUDE, CURSOR, "api/AGENTS.md"]
    findings = check(open_workspace([ROOT], home=HOME, env={}, reader=reader), ROOT, ["unreadable"])
    assert [(f.path, "permission denied" in f.message) for f in findings] == [(absolute(folder), True)]


def test_an_ignore_file_that_is_a_pipe_is_not_waited_for(repo, cli):
    git(write(repo, {"api/AGENTS.md": "A."}), "init", "-q")
    make_pipe(repo / ".gitignore")
    assert "api/AGENTS.md" in cli("list").out


def test_a_key_of_endless_parts():
    key = "a." * 5000 + "a = 1"
    [note] = start("codex", {"~/.codex/config.toml": key}).report().notes
    assert (note.code, note.certain) == ("limit", False) and "64 parts" in note.text and "not start" not in note.text
    with pytest.raises(ConfigError, match="64 parts"):
        said("codex", {"rulescope.toml": key})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/a.md", "- [a](../AGENTS.md)\n" * 20_000),
        ("docs/a.md", "\n" * 200_000),
        ("AGENTS.md", "\n" * 200_000),
        ("CLAUDE.md", "@AGENTS.md\n" + "[" * 60_000),
        (".gitignore", "a*" * 40),
    ],
    ids=["links", "document", "guidance", "pointer", "ignore file"],
)
def test_both_groups_together_give_one_finding(name, text):
    reader = memory({"AGENTS.md": "See @gone.md", "CLAUDE.md": "@AGENTS.md", name: text})
    findings = check(open_workspace([ROOT], home=HOME, env={}, reader=reader), ROOT)
    assert [finding.code for finding in findings if finding.path == absolute(name)] == ["limit"]


def test_an_ignore_file_that_gemini_reads():
    assert (
        "6 wildcards" in said("gemini", {".geminiignore": "a*" * 40, "src/GEMINI.md": "Nested.", "src/a.ts": ""})["."]
    )


CROWDED = {f".claude/rules/{at}.md": f"Rule {at}." for at in range(12)}
NESTED = {f"p{at}/AGENTS.md": f"Rule {at}." for at in range(12)}


@pytest.mark.parametrize(
    ("limit", "files", "commands", "words"),
    [
        (
            "RULES_FOLDER_ENTRIES",
            CROWDED,
            ["show --agent claude", "show --agent codex", "index"],
            "limit of 10 entries",
        ),
        ("RULE_FILES", NESTED, [], "limit of 10 instruction files"),
        ("WALKED_FILES", NESTED, [], "limit of 10 files outside git"),
    ],
)
def test_every_command_says_where_a_search_stopped(limit, files, commands, words, repo, cli, monkeypatch):
    monkeypatch.setattr(limits, limit, 10)
    write(repo, {"AGENTS.md": "Root.", **files})
    for command in (*commands, "list", "compare", "who AGENTS.md", "check", "check --select layout"):
        result = cli(*command.split())
        assert (result.out + result.err).count(words) == 1, command


def test_the_library_says_where_a_search_stopped_and_keeps_the_other_folders(monkeypatch):
    monkeypatch.setattr(limits, "RULE_FILES", 10)
    monkeypatch.setattr(limits, "RULES_FOLDER_ENTRIES", 10)
    report = start("codex", {**CROWDED, "src/AGENTS.md": "Nested."}).report(whole_workspace=True)
    assert [note.path for note in report.notes] == [absolute(".claude/rules"), ROOT]
    assert "src/AGENTS.md" in [rule.label for rule in report.rules]


def test_a_folder_just_at_the_limit_is_whole(monkeypatch):
    monkeypatch.setattr(limits, "RULES_FOLDER_ENTRIES", len(CROWDED))
    report = start("claude", CROWDED).report(whole_workspace=True)
    assert (len(report.rules), report.notes) == (len(CROWDED), ())


def test_layout_leaves_out_the_same_files(monkeypatch):
    monkeypatch.setattr(limits, "RULE_FILES", 10)
    reader = memory({"AGENTS.md": "Root.", "CLAUDE.md": "@AGENTS.md", "a/b/AGENTS.md": "Deep.", **NESTED})
    findings = check(open_workspace([ROOT], home=HOME, env={}, reader=reader), ROOT)
    shadowed = [finding.path for finding in findings if finding.code == "shadowed"]
    assert 0 < len(shadowed) <= 10 and absolute("a/b/AGENTS.md") not in shadowed


@pytest.mark.parametrize("agent", DIALECTS)
def test_a_search_that_takes_too_many_tries(agent, repo, cli, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_TRIES", 50)
    monkeypatch.setattr(limits, "FEW_PATTERN_TRIES", 10)
    files = {f"src/{at}.ts": "" for at in range(60)} | {"AGENTS.md": "Root.", "rulescope.toml": f'agents = ["{agent}"]'}
    for name, pattern in {"costly": "**/[x-z]?", "dead": "gone/**", "live": "src/**"}.items():
        files[DIALECTS[agent].replace("/r.", f"/{name}.")] = f"---\n{KEYS[DIALECTS[agent]]}: '{pattern}'\n---\n{name}"
    write(repo, {name: text.replace("'", "" if agent == "cursor" else "'") for name, text in files.items()})
    findings = [each for each in cli("check", "--json").json()["findings"] if each["path"].count("/") == 2]
    found = {(Path(finding["path"]).name.partition(".")[0], finding["code"]) for finding in findings}
    assert found - {("live", "unlisted-rule")} == {("costly", "limit"), ("dead", "dead-glob")}
    assert "limit of 50 tries" in findings[0]["message"]
    assert re.search("with matching files.*limit of 50 tries", cli("who", "costly", "--agent", agent).out)
    assert ("costly.md" in cli("index").out) == (agent == "claude")


@pytest.mark.parametrize("agent", DIALECTS)
def test_an_extension_is_not_tried_on_longer_ones(agent, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_TRIES", 20)
    monkeypatch.setattr(limits, "FEW_PATTERN_TRIES", 10)
    files = {f"src/{at}.json": "" for at in range(60)} | {"z.js": "", "rulescope.toml": f'agents = ["{agent}"]'}
    reader = memory(files | scoped(agent, "**/*.js" if agent == "cursor" else '"**/*.js"'))
    assert check(open_workspace([ROOT], home=HOME, env={}, reader=reader), ROOT, ["delivery"]) == []


def test_loops_of_links_end(repo, cli):
    links = {"AGENTS.md": "CLAUDE.md", "CLAUDE.md": "AGENTS.md", "GEMINI.md": "GEMINI.md/" + "a/" * 100}
    links |= {".claude/rules/up": "..", ".cursor/rules": "rules", ".github": ".github/.github"}
    write(repo, {CLAUDE: "Rule."}, links)
    rows = {row["label"]: row["cells"] for row in cli("compare", "--json").json()["files"]}
    assert rows["AGENTS.md"][0]["reason"]["code"] == "link-loop"
    assert rows[CLAUDE][agents.IDS.index("claude")]["state"] == "launch"
    assert "broken-link" in cli("check").out


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
@pytest.mark.parametrize(
    ("agent", "name"),
    [
        *DIALECTS.items(),
        ("gemini", "GEMINI.md"),
        *((agent, "AGENTS.md") for agent in ("codex", "opencode", "default", "levelcode")),
    ],
)
def test_another_encoding_is_named(agent, name, encoding):
    rules = start(agent, {name: "---\ndescription: Café\n---\nCafé.".encode(encoding)}).report().rules
    row = next(rule for rule in rules if rule.label == name)
    is_decoded = agent == "cursor" and encoding != "latin-1"
    assert row.state == "offered" if is_decoded else re.search("UTF-(8|16)", row.reason.text)


@pytest.mark.parametrize(
    ("agent", "name", "text", "encoding"),
    [
        ("claude", ".claude/settings.json", "{}", "utf-16"),
        ("gemini", ".gemini/settings.json", '{"context": {"fileName": "Café.md"}}', "latin-1"),
        ("coddy", "~/.coddy/config.yaml", "rules: {}", "utf-16"),
        ("codex", "~/.codex/config.toml", "model = 'a' # Café", "utf-16"),
        ("codex", "~/.codex/config.toml", "model = 'a' # Café", "latin-1"),
    ],
)
def test_the_encoding_of_settings_is_named(agent, name, text, encoding):
    [note] = start(agent, {name: text.encode(encoding)}).report().notes
    assert "not UTF-8" in note.text


def test_the_manual_gives_every_limit_with_its_value():
    page = (Path(__file__).parent.parent / "docs/limits.md").read_text(encoding="utf-8")
    units = {"": 1, " KiB": 2**10, " MiB": 2**20}
    rows = re.findall(r"^\| [^|]+ \| ([\d,]+)( [KM]iB)? \|.* `([A-Z_]+)` \|$", page, re.MULTILINE)
    stated = {name: int(number.replace(",", "")) * units[unit] for number, unit, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
