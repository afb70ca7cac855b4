"""`show`, `who`, `list`, `compare`, `diff` and `check` are views of one table, so none may contradict another."""

import json
import os

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulescope.agents import SPECS
from tests.support import git, remove
from tests.test_repairs import build, possible

AGENTS = list(SPECS)
# Any rule's scope takes in one of these.
WORK = ["src/a.ts", "api/b.py", "api/deep/c.py"]
MAINS = ["OWN", "OWN", "", "@../common.md\nOWN", "@AGENTS.md\nOWN"]
RULES = ["OWN", *(f"---\n{header}\n---\nOWN" for header in ("paths: '**/*.py'", "globs: src/**", "applyTo: api/**"))]
CHOICES = {
    "AGENTS.md": ["OWN", "@common.md\nOWN", "OWN See s.mdc."],
    "CLAUDE.md": ["OWN", "@AGENTS.md", "->AGENTS.md", "<!-- Nothing. -->"],
    "GEMINI.md": ["OWN", "->AGENTS.md"],
    "api/AGENTS.md": MAINS[:4],
    "api/CLAUDE.md": [*MAINS, "->AGENTS.md"],
    "api/GEMINI.md": MAINS,
    "api/deep/AGENTS.md": ["OWN"],
    "api/deep/CLAUDE.md": ["@../../common.md"],
    ".claude/settings.json": ['{"claudeMdExcludes": ["**/CLAUDE.md"]}'],
    **dict.fromkeys([".claude/rules/r.md", ".cursor/rules/s.mdc", ".github/instructions/t.instructions.md"], RULES),
    **dict.fromkeys([".cursor/rules/s.web.mdc", ".cursor/rules/web/r.mdc"], RULES),
}
LOSSES = ("not-received", "unlisted-rule")
LAYOUTS = st.fixed_dictionaries({}, optional={name: st.sampled_from(texts) for name, texts in CHOICES.items()})


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(LAYOUTS, st.sampled_from(AGENTS))
def test_the_commands_agree(tmp_path, monkeypatch, cli, layout, agent):
    def ask(*arguments):
        return cli(*arguments, "--agent", agent, "--json").json()

    def sent(*files):
        rules = ask("show", *files)["rules"]
        return {
            str(rule["real_path"]).removeprefix(f"{folder}{os.sep}").replace(os.sep, "/"): rule
            for rule in rules
            if rule["copies"]
        }

    folder = tmp_path / "repo"
    remove(folder)
    texts = {name: text.replace("OWN", f"Mind the crates of {name}.") for name, text in possible(layout).items()}
    build(folder, {**dict.fromkeys(WORK, ""), "rulescope.toml": f"agents = {json.dumps(AGENTS)}"})
    git(folder, "commit", "--allow-empty", "-m", "Start")
    build(folder, {**texts, "common.md": "Shared by several."})
    monkeypatch.chdir(folder)
    at_launch, with_file = sent(), {file: sent(file) for file in WORK}
    ever = {name for rules in with_file.values() for name in rules}
    listed = {(folder / row["path"]).resolve().relative_to(folder).as_posix(): row for row in ask("list")["rules"]}
    loads = {rule["path"]: rule["after"] for rule in ask("diff", "HEAD")["agents"][0]["rules"]}

    for name in [
        *(name for name, text in texts.items() if name.endswith(("md", "mdc")) and text[:2] != "->"),
        "common.md",
    ]:
        [who] = ask("who", name)["agents"]
        assert (who["when"] == "always") == (name in at_launch) == (loads.get(name, {}).get("when") == "launch"), name
        if name in at_launch:
            assert who["tokens"] == at_launch[name]["tokens"] == loads[name]["tokens"]
        else:
            # `show` reads its files, and VS Code's Local harness goes only by those that are attached.
            bringing = set() if agent == "copilot" else set(who["files"]) & set(WORK)
            assert {file for file in WORK if name in with_file[file]} == bringing, name
            assert (who["when"] == "files") == (loads.get(name, {}).get("when") in ("folder", "paths")), name
        if name in listed:
            assert (listed[name]["always"], who["when"] != "never") == (name in at_launch, True), name
        else:
            # Coddy's own listing is of its rules folders alone.
            assert who["when"] == "never" or agent == "coddy", name

    findings = cli("check", "--json", "--all").json()["findings"]
    own = [each for each in findings if agent in each["agents"]]
    # Another fault in what the agent reads from a folder is told first.
    excused = {os.path.dirname(each["path"]) for each in own if each["code"] not in LOSSES}
    for name in (name for name in texts if "/rules/" in name or "/instructions/" in name):
        whens = {each["agent"]: each["when"] for each in cli("who", name, "--json").json()["agents"]}
        is_lost = whens[agent] == "never" and {"always", "files"} & set(whens.values())
        is_named = any(f"See {os.path.basename(name)}" in text for text in texts.values())
        if is_lost and at_launch and not is_named and os.path.dirname(name) not in excused:
            assert name in [each["path"] for each in own]

    for finding in findings:
        is_lost = finding["code"] in ("hidden", "shadowed", "not-received") and finding["line"] is None
        if agent in finding["agents"] and is_lost:
            assert finding["path"] not in ever, finding
        if agent in finding["agents"] and finding["code"] == "no-guidance":
            assert not ever, finding
        if agent == "claude" and finding["code"] == "no-ref":
            assert "AGENTS.md" not in ever, finding


HEADERS = ["name: NAME\ndescription: OWN", "name: twin\ndescription: OWN", "name: NAME"]
SKILLS = [f"---\n{header}\n---\nBody." for header in (*HEADERS, f"{HEADERS[0]}\ndisable-model-invocation: true")]
ITEMS = {
    **{f"{tool}/skills/one/SKILL.md": SKILLS for tool in (".claude", ".agents", "api/.claude", "api/.agents")},
    ".claude/skills/link": ["->../../.agents/skills/one"],
    ".claude/skills/flat.md": SKILLS[:1],
    ".claude/commands/one.md": SKILLS,
    ".claude/agents/one.md": SKILLS,
    ".mcp.json": ['{"mcpServers": {"db": {"command": "db"}, "docs": {"command": "docs"}}}'],
}
ITEM_LAYOUTS = st.fixed_dictionaries({}, optional={name: st.sampled_from(texts) for name, texts in ITEMS.items()})


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(ITEM_LAYOUTS, st.sampled_from([name for name, spec in SPECS.items() if spec.item_places]))
def test_the_commands_agree_on_items(tmp_path, monkeypatch, cli, layout, agent):
    def ask(*arguments):
        return cli(*arguments, "--agent", agent, "--json").json()

    def usable(items):
        return {
            (item["label"], item["name"]): item
            for item in items
            if item and item["path"] and item["state"] != "skipped"
        }

    folder = tmp_path / "repo"
    remove(folder)
    build(folder, dict.fromkeys(WORK, ""))
    git(folder, "commit", "--allow-empty", "-m", "Start")
    build(
        folder,
        {name: text.replace("NAME", "one").replace("OWN", f"Is {name}.") for name, text in possible(layout).items()},
    )
    monkeypatch.chdir(folder)
    shown, compared, [diff] = ask("show"), ask("compare"), ask("diff", "HEAD")["agents"]
    listed = usable({key: row[key] for key in row.keys() - {"description"}} for row in ask("list")["items"])
    told = {key: item for key, item in listed.items() if item["state"] == "launch"}

    assert usable(shown["items"]).items() <= listed.items() and told.keys() <= usable(shown["items"]).keys()
    assert shown["tokens"]["items"] == compared["agents"][0]["tokens"]["items"] == diff["item_tokens"]["after"]
    # These three give a file and a link to it one row.
    files = {item["real_path"] for item in listed.values()}
    in_compare = usable(row["cells"][0]["item"] for row in compared["items"])
    assert in_compare.items() <= listed.items() and {item["real_path"] for item in in_compare.values()} == files
    loaded = (row for row in diff["items"] if row["change"] != "unloaded")
    added = {(row["path"], row["name"]): row["after"] for row in loaded if row["path"] and not row["after"]["start"]}
    assert {key: (each["state"], each["tokens"]) for key, each in added.items()} == {
        key: (each["state"], each["tokens"]) for key, each in in_compare.items()
    }
    answers = [
        each for name in layout if name.endswith(("md", "json")) for each in ask("who", name)["agents"][0]["items"]
    ]
    assert usable(each["item"] for each in answers) == in_compare
    later = {item["real_path"]: item["tokens"] for item in ask("show", "api/b.py")["items"] if item["state"] == "touch"}
    assert {each["item"]["real_path"]: each["tokens"] for each in answers if each["when"] == "files"} == later
