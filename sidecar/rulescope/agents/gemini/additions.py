"""What adds to Gemini CLI from outside its own folders: installed extensions, and a system prompt of one's own."""

import re
from typing import Any, NamedTuple

from rulescope.agents.gemini.settings import Settings
from rulescope.agents.settings_keys import peek
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.formats.settings import dig, parse_json, strings

_VARIABLE = "GEMINI_SYSTEM_MD"


class Extension(NamedTuple):
    name: str
    folder: str
    manifest: str
    servers: Any


def extensions(step: Step, home: str) -> list[Extension]:
    """Those that are installed and, for the start folder, switched on."""
    top, found = paths.join(home, "extensions"), []
    switches = step.settings(paths.join(top, "extension-enablement.json"), parse_json)
    for entry in sorted(step.snapshot.names(top)):
        folder = paths.join(top, entry)
        install = step.settings(paths.join(folder, ".gemini-extension-install.json"), parse_json)
        if dig(install, "type") == "link" and isinstance(source := dig(install, "source"), str):
            folder = paths.join(step.workspace.cwd, source)
        values = step.settings(manifest := paths.join(folder, "gemini-extension.json"), parse_json)
        name = dig(values, "name")
        is_sound = isinstance(name, str) and re.fullmatch(r"[A-Za-z0-9-]+", name) and dig(values, "version")
        if is_sound and _is_on(strings(dig(switches, name, "overrides")), step.workspace.cwd):
            found.append(Extension(name, folder, manifest, dig(values, "mcpServers")))
    return found


def system_prompt(step: Step, settings: Settings) -> tuple[str, str | None] | None:
    """The file that replaces the system prompt, and the `.env` file that says so if the environment does not."""
    workspace, usual = step.workspace, paths.join(step.workspace.cwd, ".gemini", "system.md")
    value, source = workspace.env.get(_VARIABLE), None
    if value is None and settings.trusted:
        folders = (*paths.upward(workspace.cwd), paths.join(settings.home, ".."))
        candidates = (paths.join(folder, name) for folder in folders for name in (".gemini/.env", ".env"))
        source = next(filter(step.snapshot.kind, candidates), None)
        # A plain `.env` holds a project's secrets, so it is opened only where there is a prompt for it to switch on.
        if source and (source.endswith(paths.join(".gemini", ".env")) or step.snapshot.exists(usual)):
            value = peek(step.snapshot, source, _variable_in)
    value = (value or "").strip()
    if value.lower() in ("", "0", "false"):
        return None
    if value.lower() in ("1", "true"):
        return usual, source
    return paths.join(settings.home, "..", value[2:]) if value[:2] == "~/" else paths.join(workspace.cwd, value), source


def _variable_in(text: str) -> str | None:
    values = re.findall(rf"""(?m)^[ \t]*(?:export[ \t]+)?{_VARIABLE}[ \t]*=[ \t]*["']?([^"'#\r\n]*)""", text)
    return values[-1] if values else None


def _is_on(overrides: list[str], cwd: str) -> bool:
    """The last that fits counts. Each is a folder, with `!` before it for off and `*` after it for all below."""
    here = "/" + cwd.replace("\\", "/").strip("/") + "/"
    for override in reversed(overrides):
        folder = override.removeprefix("!")
        if here == folder or (folder.endswith("*") and here.startswith(folder[:-1])):
            return folder == override
    return True
