"""The extensions that a person has installed in Gemini CLI, or in a fork of it."""

import os
import re
from typing import Any, NamedTuple

from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, strings


class Manifests(NamedTuple):
    """What sets one agent's extensions apart."""

    # As in `gemini-extension.json`.
    stem: str
    # The instruction file of one that names none.
    context_file: str
    # The pattern of an extension's name.
    names: str
    needs_version: bool


class Extension(NamedTuple):
    name: str
    folder: str
    manifest: str
    servers: Any
    context_files: list[str]
    why: Reason


def extensions(step: Step, home: str, form: Manifests) -> list[Extension]:
    """Those that are installed and, for the start folder, switched on."""
    top, found = paths.join(home, "extensions"), []
    switches = step.settings(paths.join(top, "extension-enablement.json"), parse_json)
    for entry in sorted(step.snapshot.names(top)):
        folder = paths.join(top, entry)
        install = step.settings(paths.join(folder, f".{form.stem}-extension-install.json"), parse_json)
        if dig(install, "type") == "link" and isinstance(source := dig(install, "source"), str):
            folder = paths.join(step.workspace.cwd, source)
        values = step.settings(manifest := paths.join(folder, f"{form.stem}-extension.json"), parse_json)
        name = dig(values, "name")
        if not isinstance(name, str) or not re.fullmatch(form.names, name):
            continue
        if form.needs_version and not dig(values, "version"):
            continue
        if _is_on(strings(dig(switches, name, "overrides")), step.workspace.cwd):
            named = dig(values, "contextFileName") or form.context_file
            files = (paths.join(folder, each) for each in strings([named] if isinstance(named, str) else named))
            present = [path for path in files if paths.inside(path, folder) and step.snapshot.kind(path)]
            why = Reason("plugin", f"It comes with your extension {name}.")
            found.append(Extension(name, folder, manifest, dig(values, "mcpServers"), present, why))
    return found


def _is_on(overrides: list[str], cwd: str) -> bool:
    """The last that fits counts. Each is a folder, with `!` before it for off and `*` after it for all below."""
    here = "/" + cwd.replace(os.sep, "/").strip("/") + "/"
    for override in reversed(overrides):
        folder = override.removeprefix("!")
        if here == folder or (folder.endswith("*") and here.startswith(folder[:-1])):
            return folder == override
    return True
