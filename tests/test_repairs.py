"""Repairs: what `--fix` writes, what it refuses, and the guarantees that hold for any workspace."""

import os
import re
import stat
from pathlib import Path

import pytest

from rulescope.analysis.team import reaches
from rulescope.checks import engine
from rulescope.checks.config import read_config
from rulescope.checks.finding import Fix
from rulescope.checks.repair import plan as planner
from rulescope.checks.repair import trial
from rulescope.cli import main
from rulescope.cli.options import snapshot_of as on_disk
from rulescope.edits import delivery, writer
from rulescope.edits.changes import changes_of
from rulescope.edits.edit import Edit
from rulescope.edits.patch import as_patch
from tests.support import CAN_LINK, NO_LINKS, ROOT, WINDOWS, absolute, git, needs_links, needs_modes, write
from tests.test_findings import CLAUDE, CURSOR, PAIR, TEXT, rule, snapshot_of

SCOPED = f'---\npaths:\n  - "src/**"\n---\n{TEXT}'
ALWAYS = "---\nalwaysApply: true\n---\n"
FROM_API = {"api/x": "", "rulescope.toml": 'start-folders = ["api"]\n'}
DELIVERY = ["--select", "delivery"]


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): f"->{Path(os.readlink(path)).as_posix()}"
        if path.is_symlink()
        else path.read_bytes().decode("latin-1")
        for path in folder.rglob("*")
        if ".git" not in path.parts and (path.is_symlink() or path.is_file())
    }


def require_links_for(*case):
    """Skips a case whose repair is a link, or is advised to be one, where none can be made."""
    if not CAN_LINK and re.search("--symlink|'->", repr(case)):
        pytest.skip(NO_LINKS)


def possible(layout):
    """A drawn layout, less its links where none can be made."""
    return {name: text for name, text in layout.items() if CAN_LINK or not (text or "").startswith("->")}


def build(folder, files):
    links = {name: text[2:] for name, text in files.items() if text[:2] == "->"}
    write(folder, {name: text.encode("latin-1") for name, text in files.items() if name not in links}, links)
    git(folder, "init")


# The files, the flags, what changes (None is gone), and a part of the output.
CASES = {
    "a key": (rule(CLAUDE, "globs: src/**"), DELIVERY, {CLAUDE: SCOPED}, "Repaired scope-ignored"),
    "a mark and line endings are kept": (
        {CLAUDE: "\xef\xbb\xbf---\r\nname: x\r\nglobs: src/**\r\n# why\r\n---\r\nText\n", "src/a.ts": ""},
        DELIVERY,
        {CLAUDE: '\xef\xbb\xbf---\r\nname: x\r\npaths:\r\n  - "src/**"\r\n# why\r\n---\r\nText\n'},
        "",
    ),
    "a header after a comment": (
        {CLAUDE: f"<!-- c -->\n---\npaths: src/**\n---\n{TEXT}", "src/a.ts": ""},
        DELIVERY,
        {CLAUDE: SCOPED.replace(TEXT, f"<!-- c -->\n{TEXT}")},
        "",
    ),
    "a link as text, saved with a mark and CRLF": (
        {"AGENTS.md": f"\xef\xbb\xbf{TEXT.strip()}\r\n", "CLAUDE.md": "\xef\xbb\xbfAGENTS.md\r\n"},
        [],
        {"CLAUDE.md": "->AGENTS.md"},
        "Repaired broken-link",
    ),
    "a link as text, where only the layout is checked": (
        {"AGENTS.md": TEXT, "CLAUDE.md": "./AGENTS.md"},
        ["--select", "layout", "--symlink"],
        {"CLAUDE.md": "->AGENTS.md"},
        "Repaired no-ref",
    ),
    "a pattern's form": (rule(CLAUDE, "paths: ./src/**"), DELIVERY, {CLAUDE: SCOPED}, ""),
    "for an agent that reads rules only at launch": (
        rule(".coddy/rules/r.md", "glob: src/**"),
        DELIVERY,
        {".coddy/rules/r.md": SCOPED},
        "",
    ),
    "a name and its dialect": (rule(CLAUDE + "c", "globs: src/**"), DELIVERY, {CLAUDE + "c": None, CLAUDE: SCOPED}, ""),
    "every false import": (
        {"GEMINI.md": "Ask @a, @b/c and @a.\n\n    @code\n"},
        DELIVERY,
        {"GEMINI.md": "Ask `@a`, `@b/c` and `@a`.\n\n    @code\n"},
        "Fence this code",
    ),
    "a full stop": ({"GEMINI.md": "Read @x.md.\n", "x.md": TEXT}, DELIVERY, {"GEMINI.md": "Read @x.md .\n"}, ""),
    "a call and a name stay whole": (
        {"GEMINI.md": "Use @Out(a, b), @In() and @all__.\n"},
        DELIVERY,
        {"GEMINI.md": "Use `@Out(a, b)`, `@In()` and `@all__`.\n"},
        "",
    ),
    "a backslash": (
        {"CLAUDE.md": "See @.\\a\\x.md.\n", "a/x.md": TEXT},
        DELIVERY,
        {"CLAUDE.md": "See @./a/x.md.\n"},
        "",
    ),
    "a word run on": (
        {"CLAUDE.md": "See @x.md;then go\n", "x.md": TEXT},
        DELIVERY,
        {"CLAUDE.md": "See @x.md ;then go\n"},
        "",
    ),
    "a dash run on": (
        {"CLAUDE.md": "See @x.md\xe2\x80\x94now\n", "x.md": TEXT},
        DELIVERY,
        {"CLAUDE.md": "See @x.md \xe2\x80\x94now\n"},
        "",
    ),
    "a pattern's comment is kept": (
        rule(CLAUDE, 'globs:\n  - src/** # why\n  - "a #b"'),
        DELIVERY,
        {CLAUDE: f'---\n# why\npaths:\n  - "src/**"\n  - "a #b"\n---\n{TEXT}'},
        "",
    ),
    "of two headers, the one with the scope": (
        {CLAUDE: SCOPED.replace(TEXT, f"---\ndescription: Crates\n---\n{TEXT}"), "src/a.ts": ""},
        [*DELIVERY, "--pick", "double-header"],
        {CLAUDE: SCOPED},
        "",
    ),
    "a short copy is not sent twice": (
        dict.fromkeys(PAIR, "# A\n\nBe brief.\n"),
        [],
        {"CLAUDE.md": "@AGENTS.md\n"},
        "Replace the copy",
    ),
    "an item keeps its parent": ({**PAIR, "CLAUDE.md": f"@AGENTS.md\n\n{TEXT}  - Not pears.\n"}, [], {}, "duplicated"),
    "a colon keeps its list": ({**PAIR, "CLAUDE.md": f"@AGENTS.md\n\nNot in old/:\n\n{TEXT}"}, [], {}, "duplicated"),
    "unless the list goes on": (
        {**PAIR, "CLAUDE.md": f"@AGENTS.md\n\nRules:\n{TEXT}- Use /x.\n"},
        [],
        {"CLAUDE.md": "@AGENTS.md\n\nRules:\n- Use /x.\n"},
        "",
    ),
    "imports alone do not move": ({"CLAUDE.md": "# A\n\n@x.md\n", "x.md": TEXT}, [], {}, "no-agents"),
    "nothing is written where it is excluded": (
        {"CLAUDE.md": TEXT, "rulescope.toml": 'exclude = ["AGENTS.md"]'},
        [],
        {},
        "it would change AGENTS.md, which rulescope.toml leaves out",
    ),
    "a link as text": ({**PAIR, "CLAUDE.md": "AGENTS.md"}, [], {"CLAUDE.md": "->AGENTS.md"}, ""),
    "one repair leads to another": (
        {"claude.md": TEXT},
        [],
        {"claude.md": None, **PAIR},
        "",
    ),
    "a name that would hide a nested file": (
        {"claude.md": TEXT, "api/AGENTS.md": "Typed errors.\n"},
        [],
        {},
        "would lose guidance from api/AGENTS.md",
    ),
    "no-claude is the user's choice": ({"AGENTS.md": TEXT}, ["--symlink"], {}, "no-claude"),
    "picked": ({"AGENTS.md": TEXT}, ["--pick", "no-claude"], {"CLAUDE.md": "@AGENTS.md\n"}, "needs approval"),
    "picked as a symlink": (
        {"AGENTS.md": TEXT},
        ["--pick", "no-claude", "--symlink"],
        {"CLAUDE.md": "->AGENTS.md"},
        "",
    ),
    "a pointer that a start folder drops": (
        {"CLAUDE.md": TEXT, **FROM_API},
        [],
        {},
        "Claude Code, started in api/, would lose guidance from CLAUDE.md. Try --symlink.",
    ),
    "its symlink": (
        {"CLAUDE.md": TEXT, **FROM_API},
        ["--symlink"],
        {"AGENTS.md": TEXT, "CLAUDE.md": "->AGENTS.md"},
        "",
    ),
    "a pointer turned into a symlink": (
        {**PAIR, **FROM_API},
        ["--pick", "not-followed"],
        {"CLAUDE.md": "->AGENTS.md"},
        "",
    ),
    "a scope that would match nothing": (rule(CLAUDE, "globs: gone/**"), DELIVERY, {}, "it would add dead-glob"),
    "one refusal does not stop the rest": (
        rule(CLAUDE, "globs: src/**") | rule(".claude/rules/a.md", "globs: gone/**"),
        DELIVERY,
        {CLAUDE: SCOPED},
        "Left scope-ignored",
    ),
    "not through a link": ({**rule("common.md", "globs: src/**"), CLAUDE: "->../../common.md"}, DELIVERY, {}, "scope"),
    "not through a linked folder": (
        {**rule("common/r.md", "alwaysApply: true"), ".cursor/rules": "->../common"},
        DELIVERY,
        {},
        "behind a link",
    ),
    "two files that want one name": (
        {".cursor/rules/r.md": f"{ALWAYS}One.\n", ".cursor/rules/r.txt": f"{ALWAYS}Two.\n"},
        DELIVERY,
        {".cursor/rules/r.md": None, CURSOR: f"{ALWAYS}One.\n"},
        "",
    ),
    "not text that did not decode": ({"GEMINI.md": "Caf\xe9 @team\n"}, DELIVERY, {}, "false-import"),
    "never a guess at an import": ({"CLAUDE.md": "@a/x.md\n", "b/x.md": TEXT}, DELIVERY, {}, "broken-import"),
    "not what is ignored": (
        rule(CLAUDE, "globs: src/**") | {"rulescope.toml": 'exclude = ".claude"'},
        DELIVERY,
        {},
        "",
    ),
}


@pytest.mark.parametrize(("files", "flags", "changed", "said"), CASES.values(), ids=CASES)
def test_fix(files, flags, changed, said, repo, cli):
    require_links_for(flags, changed, said)
    build(repo, files)
    if "claude.md" in files and (repo / "CLAUDE.md").exists():
        pytest.skip("this disk ignores letter case, so the rename is left to git")
    expected = {name: text for name, text in (files | changed).items() if text is not None}
    cli("check", *flags, "--dry-run")
    assert tree(repo) == files
    assert said in cli("check", *flags, "--fix").out
    assert tree(repo) == expected
    assert cli("check", *flags, "--fix", "--json").json()["diff"] == ""


@needs_links
def test_the_dry_run_is_a_patch(repo, cli, tmp_path):
    files = {"CLAUDE.md": TEXT.strip(), "GEMINI.md": "Ask @a\r\n", ".cursor/rules/my rule.md": f"{ALWAYS}A.\n"}
    build(repo, files)
    build(tmp_path / "patched", files)
    for name in ("CLAUDE.md", ".cursor/rules/my rule.md"):
        (repo / name).chmod(0o755)
        (tmp_path / "patched" / name).chmod(0o755)
    (tmp_path / "patch").write_bytes(cli("check", "--dry-run", "--symlink").out.encode())
    git(tmp_path / "patched", "apply", tmp_path / "patch")
    cli("check", "--fix", "--symlink")
    assert tree(tmp_path / "patched") == tree(repo) != files
    for name in () if WINDOWS else ("AGENTS.md", ".cursor/rules/my rule.mdc"):
        assert [(folder / name).stat().st_mode & 0o100 for folder in (repo, tmp_path / "patched")] == [0o100, 0o100]


@pytest.mark.parametrize(
    "edits",
    [
        [("move", "a", "b")],
        [("move", "a", "b"), ("create", "a", b"Text.\n")],
        [("move", "a", "b"), ("rewrite", "b", "New.\n".encode("utf-16"))],
        pytest.param([("move", "a", "b"), ("link", "a", "b")], marks=needs_links),
        [("delete", "a", b""), ("create", "new/empty", b"")],
    ],
)
def test_the_patch_of_a_utf_16_file_does_what_the_writer_does(edits, repo, tmp_path):
    def made(kind, name, value):
        if isinstance(value, bytes):
            return Edit(kind, str(repo / name), value)
        return Edit(kind, str(repo / name), target=str(repo / value) if kind == "move" else value)

    for folder in (repo, tmp_path / "patched"):
        build(folder, {"a": ("Old.\r\n" * 200).encode("utf-16").decode("latin-1")})
    changes = changes_of(on_disk(str(repo)), [made(*edit) for edit in edits])
    (tmp_path / "patch").write_bytes(as_patch(changes, str(repo)).encode(errors="surrogateescape"))
    git(tmp_path / "patched", "apply", tmp_path / "patch")
    writer.write(changes, str(repo))
    assert tree(tmp_path / "patched") == tree(repo)


def test_each_agents_tokens_are_shown_before_and_after(repo, cli):
    def shown(agent, *files):
        return cli("show", "--agent", agent, *files, "--json").json()

    build(repo, {"AGENTS.md": "Be brief.\n", **rule(CLAUDE, "globs: src/**"), "rulescope.toml": 'ignore = "layout"'})
    before = {agent: shown(agent)["tokens"]["launch"] for agent in ("claude", "codex")}
    said, result = cli("check", "--dry-run").err, cli("check", "--fix", "--json").json()
    after = {agent: shown(agent)["tokens"]["launch"] for agent in ("claude", "codex")}
    later = shown("claude", "src/a.ts")["rules"][1]["tokens"]
    assert f"Claude Code  ≈{before['claude']} → ≈{after['claude']} at launch, 0 → ≈{later} with files" in said
    assert {each["agent"]: each["launch"] for each in result["tokens"]} == {
        agent: {"before": before[agent], "after": after[agent]} for agent in before
    }


def test_a_patch_keeps_bytes_that_are_not_utf_8(repo, capsysbinary):
    build(repo, {"AGENTS.md": TEXT})
    (repo / "CLAUDE.md").write_bytes(b"Caf\xe9.\n")
    main(["check", "--dry-run"])
    (repo / "patch").write_bytes(capsysbinary.readouterr().out)
    git(repo, "apply", "patch")
    assert (repo / "CLAUDE.md").read_bytes() == b"@AGENTS.md\n\nCaf\xe9.\n"


@pytest.mark.parametrize("folder", ["api", 'a\t"b'])
def test_a_folders_patch_applies_anywhere_in_the_repository(folder, repo, cli, tmp_path):
    build(repo, {f"{folder}/CLAUDE.md": TEXT})
    (tmp_path / "patch").write_bytes(cli("check", folder, "--dry-run").out.encode())
    git(repo / folder, "apply", tmp_path / "patch")
    assert tree(repo / folder) == PAIR


@needs_modes
def test_permissions_are_kept(repo, cli):
    build(repo, {"CLAUDE.md": "Be brief.\n", **rule(CURSOR, "glob: src/**")})
    (repo / "CLAUDE.md").chmod(0o600)
    (repo / CURSOR).chmod(0o754)
    cli("check", "--fix")
    modes = [stat.S_IMODE((repo / name).stat().st_mode) for name in ("AGENTS.md", "CLAUDE.md", CURSOR)]
    assert (modes, "globs:" in (repo / CURSOR).read_text()) == ([0o600, 0o600, 0o754], True)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (Edit("rewrite", absolute("src/a.ts"), b"x"), "would not clear"),
        (Edit("delete", absolute(CLAUDE)), "would be in no file"),
        (Edit("rewrite", absolute(CLAUDE), SCOPED.replace("src/**", "src/a.ts").encode()), "would lose guidance"),
        (
            Edit("rewrite", absolute(CLAUDE), f"{SCOPED}@gone.md".encode()),
            "would add broken-import at .claude/rules/r.md for Claude Code",
        ),
        (Edit("move", absolute(CLAUDE), target=absolute("src/a.ts")), "would write over"),
        (Edit("rewrite", absolute("link"), b"x"), "is a link"),
        (Edit("create", absolute("../x"), b"x"), "outside the workspace"),
    ],
)
def test_a_wrong_repair_is_refused(edit, reason):
    snapshot = snapshot_of(rule(CLAUDE, "globs: src/**", link="->src/a.ts"))
    [finding] = engine.check(snapshot, ROOT, ["delivery"])
    config = read_config(snapshot, ROOT)
    right, wrong = (planner.Plan(snapshot, snapshot, ROOT, config) for _ in range(2))
    planner.make(right, [trial.Repair(finding, finding.fixes[0])])
    planner.make(wrong, [trial.Repair(finding, Fix("Wrong", (edit,)), is_asked=True)])
    assert right.after.read(absolute(CLAUDE)).text == SCOPED
    assert (wrong.made, reason in wrong.refused[0].objection.text) == ([], True)


@pytest.mark.parametrize(("after", "lost"), [("Second.\n", True), ("First.\nSecond.\n", False)])
def test_the_line_after_a_mark_is_guidance_for_an_agent_that_keeps_the_mark(after, lost):
    snapshots = (snapshot_of({"AGENTS.md": text}) for text in ("\ufeffFirst.\nSecond.\n", after))
    old, new = (reaches(each, read_config(each, ROOT).team)[0] for each in snapshots)
    assert any(delivery.losses(old, new, (), lambda line: False)) == lost
