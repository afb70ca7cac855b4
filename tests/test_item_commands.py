"""What `show`, `list`, `who`, `compare` and `diff` say of items and subagents, and how they fold a long answer."""

import json
import re

import pytest

from rulescope.core.tokens import count
from tests.support import write
from tests.test_check_command import commit

CLAUDE = ["--agent", "claude"]
SKILL = ".claude/skills/release/SKILL.md"
CATCH_ALL = '---\npaths: "**/*"\n---\nMind every file.\n'
MAIN = {"CLAUDE.md": "Be brief.\n", "rulescope.toml": 'agents = ["claude"]\n'}


def skill(description="Cuts a release."):
    return f"---\ndescription: {description}\n---\nTag it.\n"


def skills(number, description="Does a chore."):
    return {f".claude/skills/chore-{each:02}/SKILL.md": skill(description) for each in range(number)}


def budget(characters):
    return {".claude/settings.json": json.dumps({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(characters)}})}


def lines(result):
    """Without the padding, which is not what is tested."""
    return [" ".join(line.split()) for line in result.out.splitlines()]


def test_show_gives_the_size_of_what_waits(repo, cli):
    write(
        repo, {".claude/rules/all.md": CATCH_ALL, ".claude/rules/go.md": "---\npaths: '*.go'\n---\nUse gofmt here.\n"}
    )
    sent = {rule["label"]: rule["tokens"] for rule in cli("show", *CLAUDE, "a.go", "--json").json()["rules"]}
    everywhere, out = sent[".claude/rules/all.md"], lines(cli("show", *CLAUDE))
    total = f"≈{sum(sent.values())} tokens if all arrive"
    assert f"Waiting {total}; the first file read brings ≈{everywhere} tokens, whichever it is" in out
    assert f".claude/rules/all.md ≈{everywhere} It arrives with a file that matches **/*." in out


def test_show_keeps_its_chip_to_a_line_and_folds_repeated_notes(repo, cli):
    write(repo, {f".claude/rules/rule-{each:02}.md": f"Ask @team-{each}" for each in range(30)})
    out = lines(cli("show", *CLAUDE))
    assert re.fullmatch(r"📋 project rules · \S+, \S+, \S+ and 27 more", out[1])
    [note] = [line for line in out if "names no file" in line]
    assert re.fullmatch(r"\S+:1 and 29 more @team-\d+ names no file.* Likewise @team-\d+, .* and 26 more\.", note)
    assert cli("show", *CLAUDE, "--all").out.count("names no file") == 30


@pytest.mark.parametrize("command", ["show", "list", "compare"])
def test_a_repository_with_no_items_hears_of_none(command, repo, cli):
    write(repo, MAIN)
    assert not re.search("(?i)skill|item|built in|subagent", cli(command, *CLAUDE).out.replace(str(repo), ""))


def test_ninety_skills_stay_readable(repo, cli):
    write(repo, skills(90, "Does a chore. " * 30))
    items = cli("show", *CLAUDE, "--json").json()["items"]
    bare = [item for item in items if item["path"] and item["listed"] == "name"]
    out, cost = lines(cli("show", *CLAUDE)), sum(item["tokens"] for item in bare)
    assert len(out) < 20 and len(lines(cli("compare", *CLAUDE))) < 30
    assert any(
        line.startswith(f"{len(bare)} skills in .claude/skills/ at launch, by name only ≈{cost} ") for line in out
    )
    assert cli("show", *CLAUDE, "--all").out.count("/SKILL.md") == cli("list", *CLAUDE).out.count("chore-") == 90


def test_compare_puts_totals_first_and_gives_each_file_its_tokens(repo, cli):
    write(repo, {"api/CLAUDE.md": "Mind the crates.", SKILL: skill()})
    out = lines(cli("compare", *CLAUDE, "--agent", "levelcode"))
    assert [line.split()[0] for line in out[2:5]] == ["at", "on", "items"]
    entry = count("- release: Cuts a release.\n")
    assert out[5:7] == [f"≠ api/CLAUDE.md {count('Mind the crates.')} waiting ·", f"{SKILL} {entry} launch ?"]


@pytest.mark.parametrize("name", [SKILL, ".claude/skills/release", "Release"])
def test_who_lists_a_skill(name, repo, cli):
    write(repo, {SKILL: skill()})
    entry, body = count("- release: Cuts a release.\n"), count("Tag it.\n")
    assert lines(cli("who", name, *CLAUDE, "--agent", "levelcode")) == [
        SKILL,
        "",
        "Known to",
        f"Claude Code skill release in every run ≈{entry} tokens It belongs to the start folder. "
        f"Using it adds ≈{body} tokens.",
        "",
        "Rulescope does not model this for LevelCode.",
    ]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (f"ignored/{SKILL}", skill(), [("never", 0)]),
        (".claude/commands/ship.md", "---\ndisable-model-invocation: true\n---\nShip.", [("call", 0)]),
        (".claude/agents/nameless.md", "Review.", [("never", 0)]),
    ],
)
def test_who_says_when_an_item_comes(path, text, expected, repo, cli):
    commit(repo, {path: text, ".gitignore": "ignored/\n"})
    [claude] = cli("who", path, *CLAUDE, "--json").json()["agents"]
    assert [(each["when"], each["tokens"]) for each in claude["items"]] == expected


def test_who_does_not_know_of_a_skill_that_was_withheld(repo, cli):
    outside = write(repo.parent / "outside", {"SKILL.md": skill()})
    write(repo, {}, {".claude/skills/release": str(outside)})
    [claude] = cli("who", SKILL, *CLAUDE, "--untrusted", "--json").json()["agents"]
    assert [(each["when"], each["reason"]["code"]) for each in claude["items"]] == [("unknown", "untrusted")]


def test_who_names_the_servers_in_a_file_and_no_secret(repo, cli):
    servers = {name: {"command": "run", "env": {"KEY": "hunter2"}} for name in ("db", "docs")}
    write(repo, {".mcp.json": json.dumps({"mcpServers": servers})})
    text, data = cli("who", ".mcp.json", *CLAUDE), cli("who", ".mcp.json", *CLAUDE, "--json")
    assert [(each["item"]["name"], each["tokens"]) for each in data.json()["agents"][0]["items"]] == [
        ("db", None),
        ("docs", None),
    ]
    assert text.out.count("cost not known") == 2 and "hunter2" not in text.out + data.out


def test_who_on_a_skills_other_file(repo, cli):
    write(repo, {"kit/SKILL.md": skill(), "kit/notes/tags.md": "Sign them."}, {".claude/skills/release": "../../kit"})
    assert "read only when that skill is used" in cli("who", "kit/notes/tags.md", *CLAUDE).out
    assert cli("who", "kit/notes/tags.md", *CLAUDE, "--json").json()["part_of"] == SKILL


@pytest.mark.parametrize(("rule", "without"), [("CLAUDE.md", ["Explore", "Plan"]), (".claude/rules/all.md", [])])
def test_who_says_which_subagents_never_get_a_rule(rule, without, repo, cli):
    write(repo, {**MAIN, ".claude/rules/all.md": CATCH_ALL})
    [claude] = cli("who", rule, *CLAUDE, "--json").json()["agents"]
    assert [each["name"] for each in claude["subagents_without"]] == without
    assert ("Claude Code Explore, Plan" in lines(cli("who", rule, *CLAUDE))) == bool(without)


def test_a_subagents_view(repo, cli):
    write(repo, MAIN)
    assert "CLAUDE.md Claude Code does not give it to the subagent Explore." in lines(
        cli("show", *CLAUDE, "--subagent", "Explore")
    )
    assert cli("prompt", *CLAUDE, "--subagent", "Explore").out == ""
    assert "Be brief." in cli("prompt", *CLAUDE, "--subagent", "general-purpose").out
    result = cli("compare", *CLAUDE, "--agent", "levelcode", "--subagent", "Explore", "--json").json()
    assert [(each["agent"], each["tokens"]["launch"]) for each in result["agents"]] == [("claude", 0)]
    assert result["without_subagent"] == [{"agent": "levelcode", "known": False}]


@pytest.mark.parametrize("command", ["show", "prompt", "compare"])
def test_an_unknown_subagent_is_refused_with_the_known_ones(command, repo, cli):
    result = cli(command, *CLAUDE, "--subagent", "nobody")
    assert (result.status, result.out) == (2, "") and "'nobody'" in result.err and "Explore" in result.err


def test_twenty_skills_are_a_change_that_a_limit_counts_only_if_asked(repo, cli):
    commit(repo, MAIN)
    write(repo, skills(20))
    cost = sum(count(f"- chore-{each:02}: Does a chore.\n") for each in range(20))
    result = cli("diff", "HEAD", "--max-growth", "0")
    assert result.status == 0
    assert lines(result)[2].startswith(f"is added 20 skills in .claude/skills/ +{cost} at launch: chore-00, ")
    assert f"| `20 skills in .claude/skills/` | is added | +{cost} |" in cli("diff", "HEAD", "--format", "markdown").out
    write(repo, {"rulescope.toml": MAIN["rulescope.toml"] + "count-items = true"})
    result = cli("diff", "HEAD", "--max-growth", "0", "--json")
    assert (result.status, result.json()["agents"][0]["growth"]["tokens"]) == (1, cost)


def test_diff_shows_a_skill_that_loses_its_description_to_another(repo, cli):
    commit(repo, {**MAIN, **budget(7600), SKILL: skill("Cuts a release. " * 50)})
    write(repo, skills(1, "Does a chore. " * 50))
    [claude] = cli("diff", "HEAD", "--json").json()["agents"]
    changes = {each["name"]: (each["change"], each["after"]["listed"]) for each in claude["items"]}
    assert changes == {"chore-00": ("starts", "full"), "release": ("relisted", "name")}
    [line] = [line for line in lines(cli("diff", "HEAD")) if SKILL in line]
    assert line.startswith("loses description") and "budget of 7,600 characters" in line


def test_a_folders_new_number_in_the_listing_is_no_change(repo, cli):
    commit(repo, {**MAIN, ".agents/skills/release/SKILL.md": skill()})
    added = {name.replace(".claude", ".codex"): text for name, text in skills(7, "Does a chore.").items()}
    write(repo, added)
    [codex] = cli("diff", "HEAD", "--agent", "codex", "--json").json()["agents"]
    assert {each["path"]: each["change"] for each in codex["items"]} == dict.fromkeys(added, "starts")


@pytest.mark.parametrize(
    ("name", "text"), [(".mcp.json", "{,"), (".mcp.json", '{"servers": {"a": {}}}'), (".claude/settings.json", "{,")]
)
def test_diff_tells_of_a_new_fault_in_settings(name, text, repo, cli):
    commit(repo, MAIN)
    write(repo, {name: text})
    [fault] = cli("diff", "HEAD", "--json").json()["agents"][0]["bad_settings"]
    assert fault["path"] == name and fault["text"] in " ".join(cli("diff", "HEAD").out.split())
    assert f"| `{name}" in cli("diff", "HEAD", "--format", "markdown").out
    commit(repo, {})
    assert cli("diff", "HEAD").out.startswith("No agent's instructions have changed")


def test_a_skills_body_is_no_change(repo, cli):
    commit(repo, {**MAIN, SKILL: skill()})
    write(repo, {SKILL: skill() + "Then push."})
    caveat = "Skill bodies and server commands are not compared."
    assert cli("diff", "HEAD").out == f"No agent's instructions have changed since HEAD. {caveat}\n"


def test_what_any_file_brings_is_growth(repo, cli):
    commit(repo, {**MAIN, ".claude/rules/all.md": CATCH_ALL.replace("**/*", "src/**")})
    write(repo, {".claude/rules/all.md": CATCH_ALL})
    brought = cli("show", *CLAUDE, "rulescope.toml", "--json").json()["tokens"]["touch"]
    result = cli("diff", "HEAD", "--max-growth", "0")
    assert result.status == 1 and f"Claude Code grows by ≈{brought} tokens" in result.out
    assert f"Tokens with the first file read, whichever it is: 0 → ≈{brought} (+{brought})" in lines(result)


@pytest.mark.parametrize(
    ("text", "words"), [("Be brief.\n", "sent once more"), ("Be kind.\n", "changes text, sent once more")]
)
def test_diff_tells_another_copy_from_another_text(text, words, repo, cli):
    commit(repo, {"AGENTS.md": "Be brief.\n"})
    write(repo, {"AGENTS.md": text}, {".cursorrules": "AGENTS.md"})
    assert lines(cli("diff", "HEAD", "--agent", "cursor"))[1].startswith(f"{words} AGENTS.md +")


def test_a_cost_that_is_not_known_is_never_shown_as_none(repo, cli):
    commit(repo, MAIN)
    write(repo, {".cursor/skills/release/SKILL.md": "---\nname: release\ndescription: Cuts a release.\n---\n"})
    cursor = ["--agent", "cursor"]
    assert "items ?" in lines(cli("compare", *cursor))
    assert "Tokens of skills and other items at launch: not known" in lines(cli("diff", "HEAD", *cursor))
    assert "an unknown number of tokens" in cli("list", *cursor).out
