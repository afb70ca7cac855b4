"""Writes the steps that install the Claude Code plugin from the copy that the extension carries."""

import json
import os
import re
import shlex
import sys

from rulescope.lsp.server import Server
from rulescope.lsp.uris import path_of

_STEPS = """\
# The Claude Code plugin

Three hooks keep guidance in `AGENTS.md` while Claude Code works, and tell it when a write stops a rule from arriving.
This extension carries the plugin and the program behind it, so you need only bash 3.2+, or PowerShell on Windows.

## 1. Install it

{install}

## 2. Say where the program is

Add this to `~/.claude/settings.json`, beside what is there:

{settings}

## 3. Start a new session

If the plugin cannot find the program, it says so once and blocks nothing.

## Afterwards

Both paths change when the extension is updated. Open this page again then, remove the plugin, and repeat the steps.
To remove it:

{remove}

To try it for one session without installing it:

{trial}
"""


def register(server: Server) -> None:
    server.answer("rulescope/pluginSteps", lambda editor, params: steps(path_of(params["extension"]) or "", _program()))


def steps(extension: str, program: str) -> str:
    """Markdown. The extension's folder is a marketplace, as the top of our repository is."""
    plugin = shlex.quote(os.path.join(extension, "plugin"))
    add = f"claude plugin marketplace add {shlex.quote(extension)}"
    return _STEPS.format(
        install=_fenced("sh", add, "claude plugin install rulescope@rulescope"),
        settings=_fenced("json", json.dumps({"env": {"RULESCOPE_COMMAND": program}}, indent=2, ensure_ascii=False)),
        remove=_fenced("sh", "claude plugin marketplace remove rulescope"),
        trial=_fenced("sh", f"RULESCOPE_COMMAND={shlex.quote(program)} claude --plugin-dir {plugin}"),
    )


def _program() -> str:
    return sys.executable if getattr(sys, "frozen", False) else os.path.abspath(sys.argv[0])


def _fenced(language: str, *lines: str) -> str:
    text = "\n".join(lines)
    fence = "`" + max(["``", *re.findall("`+", text)], key=len)
    return f"{fence}{language}\n{text}\n{fence}"
