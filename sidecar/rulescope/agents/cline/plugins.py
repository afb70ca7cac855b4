"""Finds the plugins that bring Cline skills: packages of code, and folders in the format that agents share."""

import os
import re
from typing import NamedTuple

from rulescope.agents.cline.documents import entries, wrong
from rulescope.agents.cline.settings import Settings
from rulescope.agents.items import Candidate, ItemStep, bad_header
from rulescope.core import limits, paths
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.settings import dig, parse_json, strings

_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
_NAME = re.compile(r"(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?")
_SKILL_NAME = re.compile(r"(?=.{1,64}\Z)[^\W_]+(?:-[^\W_]+)*")
_SKILL_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
_DESCRIPTION_UNITS = 1024


class Plugin(NamedTuple):
    name: str
    folder: str

    @property
    def why(self) -> Reason:
        return Reason("plugin", f"It comes with the plugin {self.name}.")


def code_plugins(step: ItemStep, settings: Settings, root: str) -> list[Plugin]:
    """The packages whose manifest names a module that is there and is not switched off. None is run."""
    tops = (paths.join(root, ".cline", "plugins"), paths.join(settings.home, "plugins"))
    stack = [paths.join(settings.documents, "Plugins"), *reversed(tops)]
    found = []
    for _ in range(limits.RULES_FOLDER_ENTRIES):
        if not stack:
            break
        folder = stack.pop()
        declared = dig(step.settings(paths.join(folder, "package.json"), parse_json), "cline", "plugins")
        names = [name for each in declared for name in strings(dig(each, "paths"))] if type(declared) is list else []
        modules = list(filter(step.snapshot.is_file, (paths.join(folder, name) for name in names[: limits.IMPORTS])))
        for module in (module for module in modules if module not in settings.disabled_plugins):
            # Its installer wraps a package in a manifest of its own.
            inner = paths.join(folder, "package")
            found.append(Plugin(os.path.basename(folder), inner if paths.inside(module, inner) else folder))
        if not modules and not step.snapshot.exists(paths.join(folder, "plugin.json")):
            below = (path for path in entries(step, folder) if not re.search(r"[/\\](\.[^/\\]*|node_modules)$", path))
            folders = (path for path in below if step.snapshot.is_folder(path) and not step.snapshot.is_link(path))
            stack += sorted(folders, key=javascript.locale_key, reverse=True)
    return list(dict.fromkeys(found))


def shared_plugins(step: ItemStep, settings: Settings) -> list[Plugin]:
    """Those in the user's `.agents/plugins` that have a sound manifest and are not switched off."""
    folders = map(step.snapshot.real, entries(step, paths.join(step.workspace.home, ".agents", "plugins")))
    found: dict[str, Plugin] = {}
    for folder in sorted(filter(step.snapshot.is_folder, folders), key=javascript.locale_key):
        manifest = step.settings(paths.join(folder, "plugin.json"), parse_json)
        name = dig(manifest, "name")
        if dig(manifest, "$schema") == _SCHEMA and isinstance(name, str) and _NAME.fullmatch(name):
            found.setdefault(name, Plugin(name, folder))
    return [plugin for plugin in found.values() if plugin.name not in settings.disabled_plugins]


def refusal(step: ItemStep, plugin: Plugin, skill: Candidate) -> Reason | None:
    """Why the stricter rules of the shared format drop a skill that Cline would take from elsewhere."""
    path, values = skill.path or "", skill.values
    if not paths.inside(step.snapshot.real(path), plugin.folder):
        return Reason("not-followed", "Cline follows no link that leads out of a plugin.")
    if strange := [key for key in values if key not in _SKILL_KEYS]:
        return bad_header(f"Cline drops a plugin's skill that has the key {strange[0]}.", key=str(strange[0]))
    name = values.get("name")
    if name != os.path.basename(os.path.dirname(path)) or name != name.lower() or not _SKILL_NAME.fullmatch(name):
        return wrong("name", "that of its folder, in small letters, digits and hyphens")
    if not 0 < javascript.length(skill.description) <= _DESCRIPTION_UNITS:
        return wrong("description", f"text of up to {_DESCRIPTION_UNITS:,} characters")
    table = values.get("metadata", {})
    if not isinstance(table, dict) or not all(isinstance(value, str) for value in table.values()):
        return wrong("metadata", "a table of texts")
    others = (key for key in ("license", "compatibility", "allowed-tools") if not isinstance(values.get(key, ""), str))
    return next((wrong(key, "text") for key in others), None)
