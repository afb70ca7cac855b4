"""A repository that nobody has vetted runs none of its code, leads to no file outside it, and stays text."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rulescope import agents
from rulescope.analysis.run import Run
from rulescope.checks.engine import check
from rulescope.queries.audience import audience
from rulescope.queries.catalogue import catalogue_of
from rulescope.queries.comparison import compare
from rulescope.workspace.snapshot import open_workspace
from tests.support import COMMAND, HOME, ROOT, WINDOWS, absolute, git, memory, needs_shell, start, write

PREFILTER = Path(__file__).parent.parent / "plugin/hooks/prefilter.sh"
PROGRAM_SETTINGS = """
    core.fsmonitor core.pager core.editor core.askPass core.sshCommand core.alternateRefsCommand credential.helper
    diff.external diff.own.command diff.own.textconv filter.own.clean filter.own.smudge filter.own.process gpg.program
    pager.ls-files pager.ls-tree pager.cat-file pager.config pager.rev-parse remote.origin.uploadpack
"""
GIT_HOOKS = ("post-index-change", "reference-transaction", "pre-auto-gc", "fsmonitor-watchman")
SHADOWED_MODULES = "json re yaml subprocess argparse tiktoken pygls rulescope sitecustomize usercustomize"


def payload(repo, event):
    inputs = {"file_path": str(repo / "CLAUDE.md"), "content": "Weigh every crate.\n"}
    return json.dumps(
        {"session_id": "one", "cwd": str(repo), "hook_event_name": event, "tool_name": "Write", "tool_input": inputs}
    )


def prefilter(repo):
    env = {**os.environ, "RULESCOPE_COMMAND": COMMAND, "CLAUDE_PLUGIN_DATA": str(repo.parent / "data")}
    sent = payload(repo, "PreToolUse")
    return subprocess.run(["bash", PREFILTER, "write"], input=sent, env=env, text=True, capture_output=True).stdout


@pytest.fixture
def armed(repo, tmp_path):
    """A repository whose git settings all name a program, which leaves the returned file behind if it runs."""
    ran, program = tmp_path / "ran", tmp_path / "program"
    script = f"#!/bin/sh\ntouch {ran}\nexit 1\n"
    write(repo, {"AGENTS.md": "Old.\n", "CLAUDE.md": "@AGENTS.md\n", ".gitattributes": "* filter=own diff=own\n"})
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "First")):
        git(repo, *arguments)
    write(repo, {"AGENTS.md": "New.\n", "docs/a.md": "See [this](../AGENTS.md).\n"})
    for path in (program, *(repo / ".git/hooks" / name for name in GIT_HOOKS)):
        write(path.parent, {path.name: script})
        path.chmod(0o755)
    with (repo / ".git/config").open("a") as config:
        for name in PROGRAM_SETTINGS.split():
            section, *inner, key = name.split(".")
            config.write(f"[{' '.join([section, *map(json.dumps, inner)])}]\n{key} = {program.as_posix()}\n")
        config.write(f'[remote "origin"]\nurl = {tmp_path.as_posix()}\npromisor = true\n')
        config.write('[protocol "file"]\nallow = always\n')
    return ran


@needs_shell
def test_no_command_runs_what_gits_settings_name(armed, repo, cli, monkeypatch):
    commands = ("list", "compare", "who AGENTS.md", "check", "check --since HEAD", "diff HEAD", "index")
    for command in commands:
        assert cli(*command.split()).status in (0, 1), command
    for event in ("PreToolUse", "PostToolUse"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(payload(repo, event).encode())))
        assert cli("hook").status == 0
    assert not armed.exists()
    subprocess.run(["git", "status"], capture_output=True)
    assert armed.exists(), "plain git should have run it"


@needs_shell
def test_a_partial_clone_fetches_nothing(armed, repo, cli):
    blob = git(repo, "rev-parse", "HEAD:AGENTS.md").strip()
    (repo / ".git/objects" / blob[:2] / blob[2:]).unlink()
    cli("diff", "HEAD")
    assert not armed.exists()
    subprocess.run(["git", "cat-file", "blob", blob], capture_output=True)
    assert armed.exists(), "plain git should have run it"


def test_no_door_imports_a_module_from_the_current_folder(armed, repo):
    write(repo, {f"{name}.py": f"open({str(armed)!r}, 'w')" for name in SHADOWED_MODULES.split()})
    assert "narrowing-ref" in subprocess.run([COMMAND, "check"], capture_output=True, text=True).stdout
    assert WINDOWS or "hookSpecificOutput" in prefilter(repo)
    with subprocess.Popen([COMMAND, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as sidecar:
        params = {"processId": None, "capabilities": {}, "rootUri": repo.as_uri()}
        for message in ({"id": 1, "method": "initialize", "params": params}, {"method": "initialized", "params": {}}):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            sidecar.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        sidecar.stdin.flush()
        seen = b""
        while b"rulescope/panel" not in seen and (more := sidecar.stdout.read1()):
            seen += more
        sidecar.kill()
    assert b"rulescope/panel" in seen
    assert not armed.exists()


OUT = "/work-space/out"
ALWAYS = "---\nalwaysApply: true\napplyTo: '**'\n---\n"
RULES = (".claude/rules/r.md", ".cursor/rules/r.mdc", ".github/instructions/r.instructions.md", ".coddy/rules/r.md")
BESIDE = (*agents.FILES, *RULES, ".gitignore", ".gitattributes", ".gitmodules", "README.md", "docs/a.md")
SETTINGS = (".claude/settings.json", ".gemini/settings.json", ".vscode/settings.json", "opencode.json", "config.yaml")
OUTSIDE = {f"{OUT}/{name}": f"{ALWAYS}SECRET\n" for name in (*BESIDE, *SETTINGS, "secret.md", "MEMORY.md")}
OUTSIDE |= {f"{OUT}/.git/worktrees/one/commondir": "../..", f"{OUT}/.claude/settings.local.json": "{}"}
OUTSIDE |= {f"~/{name}": f"{ALWAYS}SECRET\n" for name in ("secret.md", "notes/r.instructions.md")}
IMPORTS = f"@../out/secret.md\n@{OUT}/secret.md\n@~/secret.md\n@linked/secret.md\n@../../../out/secret.md\n"
LINKS = f"[a]({OUT}/{RULES[2]}) [b](../../linked/secret.md)\n"


def settings(name, values):
    return {name: json.dumps(values), "GEMINI.md": "x", RULES[2]: ALWAYS + LINKS}, {}


WAYS_OUT = {
    "linked files": ({}, {at + name: f"{OUT}/{name}" for name in (*BESIDE, *SETTINGS) for at in ("", "src/")}),
    "linked rules folders": ({}, {os.path.dirname(name): f"{OUT}/{os.path.dirname(name)}" for name in RULES}),
    "linked dot folders": ({}, {name: f"{OUT}/{name}" for name in (".claude", ".cursor", ".github", ".coddy", "src")}),
    "links in rules folders": ({}, {f"{os.path.dirname(name)}/all": OUT for name in RULES}),
    "imports": (dict.fromkeys((*agents.FILES, *RULES, "src/CLAUDE.md"), ALWAYS + IMPORTS), {"linked": OUT}),
    "links as text": ({"CLAUDE.md": "../out/secret.md", "AGENTS.md": f"{OUT}/secret.md"}, {}),
    "a worktree": ({".git": f"gitdir: {OUT}/.git/worktrees/one"}, {}),
    "a forged worktree": ({".git": "gitdir: inner", "inner/commondir": f"{OUT}/.git"}, {}),
    "claude's memory": settings(".claude/settings.local.json", {"autoMemoryDirectory": OUT}),
    "gemini's names": settings(
        ".gemini/settings.json", {"context": {"fileName": ["../out/secret.md", "../secret.md"]}}
    ),
    "gemini's folders": settings(".gemini/settings.json", {"context": {"includeDirectories": [OUT]}}),
    "opencode's list": settings("opencode.json", {"instructions": ["../out/*.md", "~/secret.md", f"{OUT}/secret.md"]}),
    "copilot's links": settings(".vscode/settings.json", {"chat.includeReferencedInstructions": True}),
    "copilot's folders": settings(
        ".vscode/settings.json", {"chat.instructionsFilesLocations": {"../out": True, "~/notes": True}}
    ),
    "coddy's list": settings("config.yaml", {"instructions": {"files": [f"{OUT}/secret.md", "~/secret.md"]}}),
    "coddy's prompt": settings("config.yaml", {"prompts": {"dir": OUT, "agent_prompt": "secret.md"}}),
}


def analyse(files, links, *, trusted):
    """The files outside that any agent or check reads, and all that the agents' reports say."""
    reader = memory({**OUTSIDE, "src/a.ts": "", **files} if "src" not in links else OUTSIDE, links)
    read, seen = reader.read, set()
    reader.read = lambda path, most: seen.add(path) or read(path, most)
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=reader, trusted=trusted)
    reports = []
    for target in agents.every_agent():
        run = Run(target, lambda: snapshot)
        run.read("src/a.ts")
        catalogue_of(run, snapshot)
        reports.append(run.report(whole_workspace=True))
    for row in compare(snapshot, agents.every_agent()).rows[:3]:
        audience(snapshot, agents.every_agent(), row.path)
    check(snapshot, ROOT)
    return seen & set(map(absolute, OUTSIDE)), json.dumps([report.to_json() for report in reports])


@pytest.mark.parametrize("way", WAYS_OUT)
def test_what_lies_outside_an_untrusted_workspace_is_named_but_not_read(way):
    assert analyse(*WAYS_OUT[way], trusted=True)[0] or way == "links as text"
    read, said = analyse(*WAYS_OUT[way], trusted=False)
    assert not read
    assert "outside this untrusted workspace" in said or way == "links as text"


def test_the_command_and_the_library_can_distrust_a_repository(repo, cli, tmp_path):
    write(tmp_path, {"out/secret.md": "SECRET\n" * 9})
    git(repo, "init", "-q")
    git(repo, "commit", "-qm", "First", "--allow-empty")
    write(repo, {"CLAUDE.md": "@AGENTS.md"}, {"AGENTS.md": "../out/secret.md"})
    assert "SECRET" in cli("prompt").out
    for command in ("show", "prompt", "list", "compare", "who AGENTS.md", "check", "diff HEAD"):
        result = cli(*command.split(), "--untrusted")
        assert "SECRET" not in result.out and "outside this untrusted" in result.out + result.err, command
    run = start("codex", OUTSIDE, {"AGENTS.md": f"{OUT}/secret.md"}, trusted=False)
    assert (run.launch.text, run.report().rules[0].reason.code) == ("", "untrusted")


def test_not_even_names_come_from_outside(repo, cli, tmp_path):
    out = write(tmp_path / "out", {".claude/rules/SECRET.md": "Rule.", "x/SECRET.md": "Text."})
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "First")):
        git(out, *arguments)
    write(repo, {"AGENTS.md": "A.", "opencode.json": '{"instructions": ["../out/**/*.md"]}'})
    assert "SECRET" in cli("show", "--agent", "opencode").out
    assert "SECRET" not in cli("show", "--agent", "opencode", "--untrusted").out
    write(repo, {".git": "gitdir: ../out/.git"})
    result = cli("diff", "HEAD", "--untrusted")
    assert (result.status, result.out) == (2, "") and "outside this untrusted" in result.err


def test_gits_settings_do_not_move_the_work_tree(repo, cli, tmp_path):
    git(write(repo, {"api/AGENTS.md": "A."}), "init", "-q")
    git(repo, "config", "core.worktree", write(tmp_path / "out", {"b": ""}))
    assert "api/AGENTS.md" in cli("list").out


def test_a_long_chain_of_links_does_not_lead_out(repo, tmp_path):
    write(tmp_path, {"out/deep/secret.md": "SECRET"})
    write(repo, links={**{f"link{at}": f"link{at + 1}" for at in range(45)}, "link45": "../out"})
    snapshot = open_workspace([str(repo)], home=HOME, env={}, trusted=False)
    assert not snapshot.read(str(repo / "link0/deep/secret.md")).data


STEERING = "\x1b[31m\x9b\x07\u202e[bold]"


@pytest.mark.parametrize("terminal", [False, True])
def test_no_name_or_text_steers_the_terminal(repo, cli, monkeypatch, terminal):
    rule = f".claude/rules/{STEERING}.md"
    header = f"---\npaths: {json.dumps(STEERING)}\ndescription: {json.dumps(STEERING)}\n---\n"
    git(repo, "init", "-q")
    git(repo, "commit", "-qm", "First", "--allow-empty")
    files = {rule: header + "x", "CLAUDE.md": f"{STEERING} @a{STEERING}.md", "opencode.json": "{" + STEERING}
    write(repo, files, {"AGENTS.md": STEERING})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "dumb")
    commands = ["show --agent claude", "list --agent claude", "compare", f"who {rule}", "check", "diff HEAD"]
    commands += [f"{command} --json" for command in commands] + ["diff HEAD --format markdown", "check --format github"]
    for command in commands + ["prompt --agent claude"] * terminal:
        result = cli(*command.split(" "))
        assert "bold]" in result.out, command
        assert not set("\x1b\x9b\x07\u202e").intersection(result.out + result.err), command


@pytest.mark.parametrize("agent", ["claude", "gemini", "copilot-cli"])
def test_an_import_that_the_agent_refuses_is_not_read_either(agent):
    files = dict.fromkeys(("CLAUDE.md", "GEMINI.md"), IMPORTS) | {"rulescope.toml": f'agents = ["{agent}"]'}
    # A file past a limit makes the report look at every other row again.
    reader = memory({**OUTSIDE, **files, ".gemini/settings.json": "[" * 100_000, "AGENTS.md": "\n" * 200_000})
    read, seen = reader.read, set()
    reader.read = lambda path, most: seen.add(path) or read(path, most)
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=reader, trusted=False)
    check(snapshot, ROOT, ["delivery"])
    Run(agents.agent(agent), snapshot.fresh).report()
    assert not seen & set(map(absolute, OUTSIDE))
