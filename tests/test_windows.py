"""What only Windows has, on its real disk and streams. `npm run test:windows` runs these under Wine."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import rulescope
from rulescope.workspace.readers import DiskReader
from tests.support import WINDOWS, WINE, git, write

pytestmark = pytest.mark.skipif(not WINDOWS, reason="it needs Windows")

TEXT = "- Weigh every crate before it ships, and note the weight in the ledger.\n"
SCOPED = {"CLAUDE.md": TEXT, ".claude/rules/db.md": "---\npaths: src/**\n---\nUse transactions.\n", "src/db.py": ""}


def rows(result):
    return {rule["label"]: rule["state"] for rule in result.json()["rules"]}


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "rulescope", *arguments], stdin=subprocess.PIPE, capture_output=True)


def test_any_spelling_of_a_file_brings_its_rule(repo, home, cli):
    write(repo, SCOPED)
    write(home, {".claude/CLAUDE.md": "Mine.\n"})
    file = str(repo / "src/db.py")
    for root, name in (
        (repo, file),
        (str(repo).upper(), file.lower()),
        (str(repo), rf"\\?\{file}"),
        (".", "SRC/DB.py"),
    ):
        assert rows(cli("show", "--agent", "claude", "--json", "--root", root, name)) == {
            "~/.claude/CLAUDE.md": "launch",
            "CLAUDE.md": "launch",
            ".claude/rules/db.md": "touch",
        }


@pytest.mark.skipif(not WINE, reason="only scripts/test-windows.mjs makes these to spare")
@pytest.mark.parametrize("top", ["e:\\", "\\\\NAS\\Code\\"], ids=["a drive's root", "a network share"])
def test_a_workspace_at_the_top(top, cli):
    write(Path(top), SCOPED)
    assert rows(cli("show", "--agent", "claude", "--json", "--root", top, f"{top.lower()}src\\db.py")) == {
        "CLAUDE.md": "launch",
        ".claude/rules/db.md": "touch",
    }
    assert cli("check", top, "--select", "layout", "--fix", "--pick", "layout").status == 0
    assert TEXT in Path(top, "AGENTS.md").read_text()


def test_a_name_in_the_wrong_case_is_one_row_and_a_finding_that_its_repair_clears(repo, cli):
    git(write(repo, {"agents.md": TEXT}), "init")
    git(repo, "add", "-A")
    assert rows(cli("show", "--agent", "codex", "--json")) == {"AGENTS.md": "launch"}
    [finding] = cli("check", "--fix", "--json").json()["findings"]
    assert (finding["code"], finding["path"], finding["severity"]) == ("misnamed", "agents.md", "error")
    assert "git mv agents.md AGENTS.md" in finding["repair"]
    git(repo, "mv", "agents.md", "AGENTS.md")
    assert cli("check", "--select", "misnamed").out == ""


def junction(path, target, monkeypatch):
    import _winapi

    try:
        _winapi.CreateJunction(str(target), str(path))
    except OSError:
        # Wine has none, so a folder answers as Python's manual says that one does.
        path.mkdir(exist_ok=True)
        status = SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=stat.IO_REPARSE_TAG_MOUNT_POINT)
        lstat, readlink = os.lstat, os.readlink
        monkeypatch.setattr(os, "lstat", lambda name: status if Path(name) == path else lstat(name))
        monkeypatch.setattr(os, "readlink", lambda name: rf"\\?\{target}" if Path(name) == path else readlink(name))


def test_a_junction_is_a_link(repo, tmp_path, cli, monkeypatch):
    write(repo, {"CLAUDE.md": "@docs/secret.md\n"})
    junction(repo / "docs", write(tmp_path / "outside", {"secret.md": "Secret.\n"}), monkeypatch)
    found = cli("show", "--agent", "claude", "--json", "--untrusted").json()["rules"][1]
    assert (found["real_path"], found["reason"]["code"]) == (str(tmp_path / "outside/secret.md"), "untrusted")


def test_a_last_dot_is_part_of_a_name(repo):
    write(repo, {"a.md": TEXT})
    assert [DiskReader().kind(rf"{repo}\{name}") for name in ("a.md", "a.md.", "a.md ")] == ["file", None, None]


def test_pipes_carry_any_text_and_a_patch_that_git_takes(repo):
    git(write(repo, {"CLAUDE.md": f"{TEXT}- 京都 → é\n", "京/CLAUDE.md": "Here.\n"}), "init")
    assert "京都 → é\n".encode() in command("prompt", "--agent", "claude").stdout
    listed = command("list", "--agent", "claude", "--json").stdout
    assert listed.isascii() and "京/CLAUDE.md" in json.dumps(json.loads(listed), ensure_ascii=False)
    preview = command("check", "--select", "layout", "--dry-run")
    assert b"nul\n" not in preview.stdout and b"\r" not in preview.stdout and "→" in preview.stderr.decode()
    git(write(repo, {"patch": preview.stdout}), "apply", "patch")
    assert "京都" in (repo / "AGENTS.md").read_text()


def test_without_the_right_to_make_links_the_other_repairs_are_made(repo, cli, monkeypatch):
    def refuse(*_):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", refuse)
    git(write(repo, {"AGENTS.md": TEXT, "CLAUDE.md": "AGENTS.md", ".claude/rules/a.mdc": "Be brief here.\n"}), "init")
    assert "only in Developer Mode" in cli("check", "--fix").out
    assert os.listdir(repo / ".claude/rules") == ["a.md"]


def test_a_repositorys_own_git_exe_is_not_run(repo):
    from rulescope.workspace.git import program

    shutil.copy(sys.executable, repo / "git.exe")
    assert os.path.isabs(program()) and Path(program()).parent != repo


def test_sync_reaches_every_agent_without_a_link_and_then_rests(repo, cli):
    agents = 'agents = ["claude", "codex", "cursor", "cline", "pi", "qwen"]\r\n'
    files = {name: text.replace("\n", "\r\n") for name, text in SCOPED.items()}
    git(write(repo, files | {"rulescope.toml": agents, "src/QWEN.md": "- Close each cursor after use.\r\n"}), "init")
    preview = cli("sync", str(repo).upper(), "--dry-run").out
    assert "+++ b/.cursor/rules/db.mdc" in preview and "\\" not in preview
    assert [cli("sync", repo).status, cli("sync", "--check").status, cli("check").status] == [0, 0, 0]
    for agent in ("claude", "codex", "cursor", "cline", "pi", "qwen"):
        assert cli("prompt", "--agent", agent).out.count(TEXT.strip()) == 1


@pytest.mark.parametrize("command", ["sync", "check --select layout,delivery --fix"])
def test_no_text_is_lost_to_a_name_in_another_case(command, repo, cli):
    files = {"agents.md": TEXT, "CLAUDE.md": "- Seal each crate with tape.\n", "api/claude.md": "- Answer in JSON.\n"}
    git(write(repo, files | {"api/AGENTS.md": "- Version each route.\n", ".codex/config.toml": ""}), "init")
    result = cli(*command.split())
    now = "".join(path.read_text() for path in repo.rglob("*.md"))
    assert all(text in now for text in files.values())
    assert "meanwhile" not in result.err and "agents.md" in result.out + result.err


def test_the_home_is_the_profile_whatever_git_bash_sets(repo, home, tmp_path, monkeypatch):
    write(home, {".codex/AGENTS.md": TEXT})
    monkeypatch.setenv("HOME", str(tmp_path))
    assert TEXT.strip() in rulescope.start("codex", [repo]).launch.text
