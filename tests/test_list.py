"""`rulescope list`: Coddy's own table and footer, and the same table for every other agent."""

import sys

import pytest

from rulescope import agents
from rulescope.analysis.run import Run
from rulescope.queries.catalogue import catalogue_of
from rulescope.workspace.snapshot import open_workspace
from tests.editable import Editable
from tests.support import HOME, ROOT, absolute, write

NESTED = "Nested AGENTS.md and DESIGN.md files are not listed: they are read on demand, from the folders a tool enters."
WHY = "(one project folder is read: the first of {} that holds a rule file)"


def listed(agent, files, links=None, denied=()):
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=Editable(files, links, denied))
    return catalogue_of(Run(agents.agent(agent), lambda: snapshot), snapshot)


def test_coddys_table(cli, repo, home):
    rules = {
        ".agents/rules/go.mdc": "---\ndescription: 装箱\nglobs: **/*.go, go.mod\n---\nx",
        ".agents/rules/run.mdc": "---\n---\nx",
        ".claude/rules/GO.md": "x",
        ".claude/rules/own.md": "x",
        "a/AGENTS.md": "x",
    }
    write(repo, rules)
    write(home, {".coddy/rules/mine.md": "x"})
    chain = ".coddy/rules, .agents/rules, .cursor/rules, .claude/rules, .codex/rules"
    assert cli("list", "--agent", "coddy").out.splitlines() == [
        "╭────────────┬────────┬──────┬─────────┬────────┬─────────────────┬─────────────╮",
        "│ SOURCE     │ FORMAT │ NAME │ APPLY   │ ALWAYS │ ACTIVATES ON    │ DESCRIPTION │",
        "├────────────┼────────┼──────┼─────────┼────────┼─────────────────┼─────────────┤",
        "│ agents-dir │ cursor │ go   │ auto    │ false  │ **/*.go, go.mod │ 装箱        │",
        "│ agents-dir │ cursor │ run  │ mention │ false  │                 │             │",
        "│ user       │ claude │ mine │ auto    │ true   │                 │             │",
        "╰────────────┴────────┴──────┴─────────┴────────┴─────────────────┴─────────────╯",
        "",
        f"3 rule(s) under {repo} and {home / '.coddy/rules'}",
        "Project rules folder: .agents/rules",
        f"Not read: .claude/rules {WHY.format(chain)}",
        "Only in a folder not read: .claude/rules/own.md",
        NESTED,
    ]


def test_long_cells_are_clipped_in_the_table_only(cli, repo):
    write(repo, {".coddy/rules/r.md": f"---\ndescription: {'é' * 26}\npaths: {'p' * 61}\n---\nx"})
    assert f"│ {'p' * 57}... │ {'é' * 23}... │" in cli("list", "--agent", "coddy").out
    (row,) = cli("list", "--agent", "coddy", "--json").json()["rules"]
    assert row == {
        "label": ".coddy/rules/r.md",
        "path": str(repo / ".coddy/rules/r.md"),
        "source": "coddy",
        "format": "claude",
        "name": "r",
        "apply": "auto",
        "always": False,
        "activates_on": ["p" * 61],
        "description": "é" * 26,
        "certain": True,
    }


@pytest.mark.parametrize("terminal", [False, True])
def test_a_description_stays_text(cli, repo, monkeypatch, terminal):
    write(repo, {".coddy/rules/r.md": '---\ndescription: "[red]\\e[2J"\n---\nx'})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("COLUMNS", "120")
    assert "[red]\\x1b[2J" in cli("list", "--agent", "coddy").out


def test_broken_settings_are_named_beside_the_table(cli, repo, home):
    write(repo, {".cursor/rules/r.md": "x"})
    write(home, {".coddy/config.yaml": "rules:\n  systems: cursor\n"})
    result = cli("list", "--agent", "coddy")
    assert (result.status, "1 rule(s)" in result.out) == (0, True)
    assert "~/.coddy/config.yaml:2: These settings are left out: rules.systems must be a list." in result.err


def test_coddys_footer():
    assert listed("coddy", {"AGENTS.md": "x"}).footer == ("No rules found.", NESTED)
    files = {
        "~/.coddy/config.yaml": "rules: {systems: [codex, cursor, coddy, agents-dir]}",
        ".agents": "",
        **dict.fromkeys([".coddy/rules/a.md", ".cursor/rules/a.md", ".claude/rules/b.md"], "x"),
        **{f".codex/rules/{number:02}.md": "x" for number in range(12)},
    }
    assert listed("coddy", files, denied=[".coddy/rules"]).footer == (
        f"1 rule(s) under {ROOT}",
        "Project rules folder: .cursor/rules",
        f"Not read: .codex/rules {WHY.format('.coddy/rules, .agents/rules, .cursor/rules, .codex/rules')}",
        f"Only in a folder not read: {', '.join(f'.codex/rules/{number:02}.md' for number in range(10))} and 2 more",
        f"Could not read: .coddy/rules (open {absolute('.coddy/rules')}: permission denied); "
        f".agents/rules (stat {absolute('.agents/rules')}: not a directory)",
        NESTED,
    )


def test_another_agents_rules_come_from_the_whole_workspace():
    files = {
        "~/.claude/CLAUDE.md": "x",
        "CLAUDE.md": "@docs/style.md",
        "docs/style.md": "x",
        "AGENTS.md": "x",
        "DESIGN.md": "x",
        "api/CLAUDE.md": "x",
        "web/.claude/rules/ts.md": "---\npaths: ['src/*.ts']\n---\nx",
    }
    catalogue = listed("claude", files)
    assert [(row.source, row.format, row.name, row.always, row.activates_on) for row in catalogue.rules] == [
        ("user", "markdown", "~/.claude/CLAUDE.md", True, ()),
        ("project", "markdown", "CLAUDE.md", True, ()),
        ("import", "markdown", "docs/style.md", True, ()),
        ("project", "markdown", "api/CLAUDE.md", False, ("api/**",)),
        ("project", "claude", "web/.claude/rules/ts.md", False, ("src/*.ts (in web/)",)),
    ]
    assert catalogue.footer == (
        f"5 rule(s) under {ROOT}",
        "Not read: AGENTS.md. CLAUDE.md takes its place.",
        "Not listed: 1 file(s) that only other agents read.",
    )


@pytest.mark.parametrize("agent", [target.agent for target in agents.every_agent()])
def test_every_agent_has_a_catalogue(cli, repo, agent):
    assert cli("list", "--agent", agent).out.startswith("No rules found.\n")
    write(repo, dict.fromkeys(["AGENTS.md", "GEMINI.md", ".coddy/rules/r.md"], "x"))
    assert "│ auto" in cli("list", "--agent", agent).out
    assert any(row["always"] for row in cli("list", "--agent", agent, "--json").json()["rules"])


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_what_a_nested_file_imports_is_listed_with_its_folder(agent):
    name, folders = f"{agent.upper()}.md", ("api", "web")
    files = {f"{folder}/{name}": "@../docs/db.md\n" for folder in folders}
    catalogue = listed(agent, {**files, "docs/db.md": "Use the pool.\n"})
    assert {(row.label, row.activates_on, row.description) for row in catalogue.rules if row.source == "import"} == {
        ("docs/db.md", (f"{folder}/**",), f"Imported by {folder}/{name}") for folder in folders
    }
    assert catalogue.footer[0].startswith("3 rule(s)")


def test_both_of_clines_folders_have_its_format():
    assert [row.format for row in listed("cline", {".clinerules/a.md": "A.", ".cline/rules/b.md": "B."}).rules] == [
        "cline"
    ] * 2
