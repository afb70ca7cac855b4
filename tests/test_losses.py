"""Losses that are easy to pass over: an agent that does not start, and items, servers and rules that never load."""

import json
import re
import sys

import pytest

from tests.support import git, write
from tests.test_check_command import commit
from tests.test_clones import keep_only
from tests.test_item_commands import CLAUDE, MAIN, SKILL, lines, skill

GUIDES = {
    "AGENTS.md": "Be brief.\n",
    "GEMINI.md": "Be brief.\n",
    ".agents/skills/a/SKILL.md": "---\nname: a\ndescription: A.\n---\nDo.\n",
}
HALTS = [
    ("opencode", {".opencode/agents/x.md": "---\ndescription: d\ntools: Read, Grep\n---\nLook.\n"}),
    ("opencode", {"opencode.json": '{"instructions": ["{file:gone.txt}"]}'}),
    ("gemini", {".gemini/settings.json": '{"a":1,}'}),
    ("codex", {".codex/config.toml": "x = "}),
    ("codex", {".codex/config.toml": 'project_doc_max_bytes = "many"'}),
    ("codex", {".codex/config.toml": 'model_instructions_file = "gone.md"'}),
    ("codex", {".codex/config.toml": 'model_instructions_file = "blank.md"', ".codex/blank.md": ""}),
    ("pi", {".pi/settings.json": '{"packages": ["./bare"]}', ".pi/bare/notes.txt": "Nothing."}),
]
REVIEWER = "---\nname: rev\ndescription: Reviews.\n{}---\nReview.\n"


def findings(cli, code):
    return [each for each in cli("check", "--json").json()["findings"] if each["code"] == code]


@pytest.mark.parametrize(("agent", "fault"), HALTS)
def test_every_command_says_that_an_agent_does_not_start(agent, fault, repo, home, cli):
    write(home, {".codex/config.toml": f"[projects.{json.dumps(str(repo))}]\ntrust_level = 'trusted'\n"})
    commit(repo, GUIDES)
    only = ["--agent", agent]
    assert cli("show", *only, "--json").json()["does_not_start"] is None
    write(repo, fault)
    halt = cli("show", *only, "--json").json()["does_not_start"]
    assert halt["code"] == "does-not-start" and halt["text"].startswith(tuple(fault))
    assert re.search("(does|may) not start", cli("show", *only).out.splitlines()[1])
    assert halt["text"] in cli("prompt", *only).err and halt["text"] in cli("list", *only).err
    assert halt["certain"]

    rule = "GEMINI.md" if agent == "gemini" else "AGENTS.md"
    [answer] = cli("who", rule, *only, "--json").json()["agents"]
    assert (answer["when"], answer["reason"]) == ("never", halt)
    assert f"It does not start. {halt['text']}" in cli("who", rule, *only).out
    [of_skill] = cli("who", ".agents/skills/a/SKILL.md", *only, "--json").json()["agents"][0]["items"]
    assert (of_skill["when"], of_skill["reason"]) == ("never", halt)

    compared = cli("compare", *only, "--json").json()
    assert compared["agents"][0]["does_not_start"] == halt and not any(compared["agents"][0]["tokens"].values())
    assert {row["cells"][0]["state"] for row in compared["files"]} == {"skipped"}
    assert halt["text"] in cli("compare", *only).out

    [impact] = cli("diff", "HEAD", *only, "--json").json()["agents"]
    assert impact["does_not_start"] == [{"start": ".", "before": None, "after": halt}]
    assert f"It no longer starts. {halt['text']}" in cli("diff", "HEAD", *only).out
    assert "no longer starts" in cli("diff", "HEAD", *only, "--format", "markdown").out


def test_diff_tells_of_a_fault_that_stays_and_of_one_that_goes(repo, cli):
    commit(repo, {**GUIDES, ".gemini/settings.json": '{"a":1,}'})
    assert "Gemini CLI still does not start." in cli("diff", "HEAD").out
    write(repo, {".gemini/settings.json": '{"a":1}'})
    mended = cli("diff", "HEAD", "--max-growth", "0")
    assert "It is rid of a fault that stopped it from starting." in mended.out and mended.status == 0


def test_a_fault_that_stops_only_some_runs_is_a_doubt(repo, cli):
    write(repo, {**GUIDES, ".gemini/settings.json": '{"context": {"includeDirectories": ["gone"]}}'})
    [answer] = cli("who", "GEMINI.md", "--agent", "gemini", "--json").json()["agents"]
    assert (answer["when"], answer["reason"]["certain"]) == ("always", False)
    assert "Gemini CLI may not start." in cli("compare", "--agent", "gemini").out


def test_settings_that_an_agent_passes_over_do_not_stop_it(repo, cli):
    write(repo, {**GUIDES, ".qwen/settings.json": '{"a":1,}', ".claude/settings.json": "{"})
    assert not any(each["does_not_start"] for each in cli("compare", "--json").json()["agents"])


@pytest.mark.parametrize("loses", [True, False])
def test_diff_tells_of_a_subagents_launch_rules(loses, repo, cli):
    texts = [REVIEWER.format(""), REVIEWER.format("omitClaudeMd: true\n")][:: 1 if loses else -1]
    commit(repo, {**MAIN, ".claude/agents/rev.md": texts[0]})
    write(repo, {".claude/agents/rev.md": texts[0] + "Be kind.\n"})
    assert cli("diff", "HEAD", "--json").json()["agents"][0]["items"] == []
    write(repo, {".claude/agents/rev.md": texts[1]})
    [item] = cli("diff", "HEAD", "--json").json()["agents"][0]["items"]
    assert item["launch_rules"] == {"gained": [], "lost": []} | {"lost" if loses else "gained": ["CLAUDE.md"]}
    verb, when = ("loses", "no longer") if loses else ("gains", "now")
    row = f"{verb} launch rules .claude/agents/rev.md 0 at launch. It {when} starts with CLAUDE.md."
    assert row in lines(cli("diff", "HEAD"))


def test_diff_has_a_row_for_a_new_item_that_never_loads(repo, cli):
    commit(repo, MAIN)
    write(repo, {".claude/skills/a/b/SKILL.md": skill(), ".cursor/skills/c/SKILL.md": skill()})
    [row] = [line for line in lines(cli("diff", "HEAD")) if "SKILL.md" in line]
    assert (
        row
        == "is added, not loaded .claude/skills/a/b/SKILL.md 0 Claude Code looks only 1 folder deep in .claude/skills."
    )


def test_diff_says_why_a_skill_has_no_description(repo, cli):
    commit(repo, {**MAIN, SKILL: skill()})
    write(repo, {SKILL: "---\nname: release\n---\nTag it.\n"})
    assert "VS Code finds no description in its header." in cli("diff", "HEAD", "--agent", "copilot").out


@pytest.mark.parametrize("agent", ["claude", "qwen"])
@pytest.mark.parametrize(
    "text",
    ['{"servers": {"db": {"command": "SECRET"}}}', '{"db": {"command": "SECRET"}}', '{"mcpServers": ["SECRET"]}'],
)
def test_servers_under_the_wrong_key(agent, text, repo, cli):
    write(repo, {**MAIN, "rulescope.toml": f'agents = ["{agent}"]\n', ".mcp.json": text})
    for command in (["who", ".mcp.json", "--agent", agent], ["show", "--agent", agent], ["check"]):
        out = cli(*command).out
        assert 'looks only in a top-level "mcpServers" object' in out and "SECRET" not in out
    [answer] = cli("who", ".mcp.json", "--agent", agent, "--json").json()["agents"]
    assert answer["notes"]


@pytest.mark.parametrize("text", ["{}", '{"mcpServers": {}}'])
def test_a_file_with_no_servers_yet_is_no_fault(text, repo, cli):
    write(repo, {**MAIN, ".mcp.json": text})
    assert findings(cli, "bad-settings") == []


def test_an_agent_that_reads_a_file_of_servers_is_not_said_to_ignore_its_name(repo, cli):
    write(repo, {**MAIN, ".mcp.json": '{"db": {"command": "db"}}'})
    assert "Claude Code Claude Code finds no MCP server in it, from this start folder." in lines(
        cli("who", ".mcp.json")
    )


def test_a_server_with_no_command_is_a_finding(repo, cli):
    write(repo, {**MAIN, ".mcp.json": '{"mcpServers": {\n"db": {"comand": "SECRET"}}}'})
    [finding] = findings(cli, "bad-settings")
    assert finding["line"] == 2 and "drops the MCP server db" in finding["message"] and "SECRET" not in str(finding)


@pytest.mark.parametrize("agent", ["codex", "opencode", "cline"])
def test_an_empty_skill_is_a_finding(agent, repo, cli):
    write(repo, {**GUIDES, "rulescope.toml": f'agents = ["{agent}"]\n', ".agents/skills/b/SKILL.md": ""})
    [finding] = findings(cli, "dropped-item")
    assert finding["path"] == ".agents/skills/b/SKILL.md" and finding["repair"].startswith("It is empty.")


@pytest.mark.parametrize("is_shared", [True, False])
def test_guidance_that_a_setting_turns_off(is_shared, repo, home, cli):
    write(repo, {"AGENTS.md": "Run the tests before you hand work over.\n", "CLAUDE.md": "@AGENTS.md\n"})
    write(repo if is_shared else home, {".claude/settings.json": '{"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}}'})
    [finding] = findings(cli, "no-guidance")
    assert finding["repair"].startswith("Change that setting.") and "sync" not in finding["repair"]
    assert finding["severity"] == ("error" if is_shared else "advisory")


def test_a_servers_file_is_checked_when_only_its_code_is_selected(repo, cli):
    write(repo, {**MAIN, ".mcp.json": '{"mcpServers": {},}'})
    found = cli("check", "--select", "bad-settings", "--json").json()["findings"]
    assert [(each["path"], each["severity"]) for each in found] == [(".mcp.json", "error")]


def test_codexs_broken_settings_are_an_error_though_this_home_does_not_trust_the_project(repo, cli):
    write(repo, {"AGENTS.md": "Weigh it.\n", ".codex/config.toml": "model = "})
    [finding] = findings(cli, "bad-settings")
    assert finding["severity"] == "error" and finding["message"].startswith("For those who trust the project, Codex")
    assert cli("show", "--agent", "codex", "--json").json()["does_not_start"] is None


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ("", ["--select", "truncated,not-received"]),
        ("", ["--ignore", "bad-settings"]),
        ("[severity]\nbad-settings = 'advisory'", []),
        ("[ignore-paths]\n'.codex/**' = 'bad-settings'", []),
    ],
)
def test_a_fault_in_settings_that_is_no_error_hides_no_loss(options, flags, repo, cli):
    write(repo, {"AGENTS.md": "Weigh it.\n" * 4000, ".codex/config.toml": "[", "api/CLAUDE.md": "Version it.\n"})
    write(repo, {"rulescope.toml": f"agents = ['claude', 'codex']\n{options}"})
    findings = cli("check", *flags, "--json").json()["findings"]
    assert {"truncated", "not-received"} <= {each["code"] for each in findings if each["severity"] == "error"}


@pytest.mark.parametrize(
    ("agents", "fault", "loss", "code"),
    [
        ("['codex']", {".codex/config.toml": "["}, {"AGENTS.md": "Weigh it.\n" * 4000}, "truncated"),
        ("['claude', 'cursor']", {".claude/settings.json": "{,"}, {".cursorrules": "Use tabs."}, "not-received"),
        (
            "['claude', 'cursor']",
            {"CLAUDE.md": "@AGENTS.md\n@gone.md\n"},
            {".cursorrules": "Use tabs."},
            "not-received",
        ),
    ],
)
def test_since_judges_a_loss_apart_from_a_fault_that_stood_for_it(agents, fault, loss, code, repo, cli):
    def commit_then_write(old, new):
        git(write(repo, old), "add", "-A")
        git(repo, "commit", "-m", "Add files")
        write(repo, new)
        result = cli("check", "--select", "delivery", "--since", "HEAD", "--json")
        return [each["code"] for each in result.json()["findings"] if each["severity"] == "error"]

    git(repo, "init")
    sound = {"CLAUDE.md": "@AGENTS.md\n", ".codex/config.toml": "", ".claude/settings.json": "{}"}
    start = {"rulescope.toml": f"agents = {agents}", "AGENTS.md": "Weigh it.\n", **sound, **fault}
    assert commit_then_write(start, loss) == [code]
    assert commit_then_write(loss, sound) == []


@pytest.mark.parametrize("setting", ['project_doc_max_bytes = "99999"', 'model_instructions_file = "gone.md"', "a ="])
def test_a_fault_that_stops_an_agent_is_one_error(setting, repo, home, cli):
    write(repo, {"AGENTS.md": "Weigh it.\n" * 4000, ".codex/config.toml": setting})
    write(home, {".codex/config.toml": f"[projects.'{repo}']\ntrust_level = 'trusted'\n"})
    [finding] = cli("check", "--select", "delivery", "--json").json()["findings"]
    assert (finding["code"], finding["severity"], finding["message"].count("Codex")) == ("bad-settings", "error", 1)


def test_sync_plans_nothing_round_an_agent_that_does_not_start(repo, cli):
    write(repo, {"AGENTS.md": "Weigh it.\n", ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"},}'})
    done = cli("sync")
    assert (done.status, (repo / "GEMINI.md").exists()) == (2, False)
    assert "until Gemini CLI starts. .gemini/settings.json:1" in done.err
    assert "rulescope sync" not in cli("check").out


def test_check_wraps_on_a_terminal_only(repo, cli, monkeypatch):
    name = ".claude/rules/a rule with a name so long that it has many spaces in it.md"
    write(repo, {**MAIN, name: "See\n\n@docs/gone.md\n"})
    monkeypatch.setenv("COLUMNS", "60")
    piped = cli("check").out
    assert any(f"{name}:3: " in line and line.endswith(".") for line in piped.splitlines())
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = re.sub(r"\x1b\[[\d;]*m", "", cli("check").out)
    assert out.split() == piped.split() and f"{name}:3:\n" in out
    assert all(len(line) <= 60 for line in out.splitlines() if name not in line)


def test_what_lies_outside_a_sparse_checkout(repo, cli):
    files = {"CLAUDE.md": "@docs/a.md\n\n@docs/gone.md\n", "docs/a.md": "A.", "api/AGENTS.md": "B.", "web/a.ts": ""}
    commit(repo, files)
    keep_only(repo, "web")
    for name in ("api/AGENTS.md", "agents"):
        assert "api/AGENTS.md lies outside this sparse checkout" in cli("who", name).err
    out = cli("show", *CLAUDE).out
    assert "@docs/a.md lies outside this sparse checkout" in out and "@docs/gone.md names no file" in out
    write(repo, {"opencode.json": '{"instructions": ["docs/a.md"]}'})
    assert "docs/a.md lies outside this sparse checkout" in cli("show", "--agent", "opencode").out


@pytest.mark.parametrize(
    ("style", "is_noted"), [("nope", True), ("default", False), ("Learning", False), ("own", False)]
)
def test_an_output_style_that_is_not_there(style, is_noted, repo, cli):
    write(repo, {".claude/settings.json": json.dumps({"outputStyle": style}), ".claude/output-styles/own.md": "Rhyme."})
    assert ("finds no output style called" in cli("show", *CLAUDE).out) == is_noted


def test_an_added_folder_that_brings_no_rules(repo, cli):
    write(repo.parent, {"extra/CLAUDE.md": "More.", "extra/.claude/rules/a.md": "Rule."})
    shown = cli("show", *CLAUDE, "--add-dir", "../extra", "--json")
    reasons = {rule["label"]: rule["reason"]["text"] for rule in shown.json()["rules"]}
    assert reasons.keys() == {"extra/CLAUDE.md", "extra/.claude/rules/a.md"} and not shown.err
    assert all("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD" in text for text in reasons.values())
    assert "--add-dir has no effect" in cli("show", "--agent", "codex", "--add-dir", "../extra").err


def test_a_named_file_that_git_has_is_said_to_be_deleted(repo, cli):
    write(repo, {"AGENTS.md": "See [the notes](docs/notes.md).\n", "docs/notes.md": "Notes.\n", "docs/b.md": ""})
    git(repo, "init")
    git(repo, "add", "-A")
    (repo / "docs/notes.md").unlink()
    [finding] = findings(cli, "stale-path")
    assert finding["message"].endswith("Git has it, but it is deleted in this work tree.")
