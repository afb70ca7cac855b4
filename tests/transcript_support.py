"""Lays out the transcripts in tests/transcripts, with the workspaces in which they were recorded.

Real agents wrote them against the mock model. Unused records and fields are left out, the agents' own prose is
replaced by a few words in brackets, and every message reads PRIVATE.
"""

import os
import re
from pathlib import Path

from tests.support import write

SCOPED = "---\npaths: '**/*.{}'\n---\n"
MEMORY = "~/.claude/projects/{slug}/memory/MEMORY.md"
PROJECT = {
    "CLAUDE.md": "MK001\n@docs/a.md\n<!-- hi -->\n",
    "docs/a.md": "MK002\n",
    ".claude/rules/ts.md": SCOPED.format("ts") + "MK003\n@../../docs/b.md\n",
    "docs/b.md": "MK004\n",
    ".claude/rules/go.md": SCOPED.format("go") + "MK005\n",
    "api/CLAUDE.md": "MK006\n@c.md\n",
    "api/c.md": "MK007\n",
    "web/CLAUDE.md": "MK009\n",
    "lib/CLAUDE.md": "MK011\n",
    "m/CLAUDE.md": "MK013\n",
} | dict.fromkeys(("api/x.ts", "web/y.py", "m/m.py"), "x\n")
WORKSPACES = {
    "claude-rules": PROJECT | {"~/.claude/CLAUDE.md": "MK016\n", MEMORY: "MK017\nline\n"},
    "claude-parallel": PROJECT | {"w/CLAUDE.md": "MK016\n"},
    "claude-agents": {
        "AGENTS.md": "MK001\n@docs/a.md\n",
        "docs/a.md": "MK002\n",
        "api/AGENTS.md": "MK003\n@c.md\n",
        "api/c.md": "MK004\n",
        "api/d/AGENTS.md": "MK005\n",
        "w/AGENTS.md": "MK007\n",
    },
    "claude-resumed": {".claude/rules/r.md": "MK003\n"},
    "codex-cut": {
        "AGENTS.md": "MK001\nroot\n",
        "api/AGENTS.md": "MK002\n" + "é word\n" * 30 + "MK002_end\n",
        "~/.codex/AGENTS.md": "MK003\n",
        "~/.codex/config.toml": "project_doc_max_bytes = 100\n",
    },
    "codex-parent": {"AGENTS.md": "MK001\n"},
    "codex-resumed": {"AGENTS.md": "NEW\n"},
}


def slug(folder):
    return re.sub("[^a-zA-Z0-9]", "-", str(folder))


def recorded(name, folder, home):
    """A transcript's bytes, as if the run had been in this folder."""
    text = (Path(__file__).parent / "transcripts" / f"{name}.jsonl").read_text(encoding="utf-8")
    places = {"/srv/outer/parent/repo": folder, "/home/user": home}

    def moved(found):
        # A tool's arguments may be JSON inside JSON, where a backslash is escaped twice.
        quote, top, rest = found.groups("")
        return quote + f"{places[top]}{rest.replace('/', os.sep)}".replace("\\", "\\" * (4 if quote else 2))

    text = re.sub(rf'(:\\")?({"|".join(places)})([\w./-]*)', moved, text)
    return text.replace("-srv-outer-parent-repo", slug(folder)).encode()


def file_away(name, folder, home, *, run=None, content=None):
    """Writes a transcript where its agent would, and returns its path."""
    run = run or name
    path = f".claude/projects/{slug(folder)}/{run}" if "claude" in name else f".codex/sessions/2026/01/02/rollout-{run}"
    return (
        write(home, {f"{path}.jsonl": recorded(name, folder, home) if content is None else content}) / f"{path}.jsonl"
    )


def lay_out(name, repo, home, changes=None):
    """The workspace with these files changed or, with None, left out; and the transcript, whose path is returned."""
    for file, text in ({".git/HEAD": ""} | WORKSPACES[name] | (changes or {})).items():
        if text is not None:
            top, name_in_it = home if file.startswith("~/") else repo, file.removeprefix("~/").format(slug=slug(repo))
            # The files were there before the run.
            os.utime(write(top, {name_in_it: text}) / name_in_it, (0, 0))
    return file_away(name, repo, home)
