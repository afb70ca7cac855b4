"""Reads one of opencode's settings files: its placeholders, and the keys that its next major version spells anew."""

import os
import re
from typing import Any

from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Halts
from rulescope.formats import javascript
from rulescope.formats.settings import SettingsError, dig, parse_jsonc, strings

INLINE = "OPENCODE_CONFIG_CONTENT"
_VARIABLE = r"\{env:([^}]+)\}"
_FILE = r"\{file:((?>(?:\{env:[^{}]+\}|[^{}])+))\}"
_STRING_OR_PLACEHOLDER = rf'("(?>(?:[^"\\\n]++|\\.)*)"?)|{_FILE}|{_VARIABLE}'


def parse(text: str) -> Any:
    """opencode fills placeholders in before it parses, so one may stand for a whole value. That value is not known."""
    return parse_jsonc(re.sub(_STRING_OR_PLACEHOLDER, lambda found: found[1] or "null", text))


def values_of(step: Step, source: str) -> Any:
    """Those of a file; or, given the start folder, those of the variable, whose paths are taken from there."""
    if source != step.workspace.cwd:
        return step.settings(source, parse)
    try:
        return parse(step.workspace.env.get(INLINE, ""))
    except (SettingsError, LimitError) as error:
        step.note("settings", source, None, f"{INLINE} is left out: {error}.")
        return None


def label_of(step: Step, source: str) -> str:
    return INLINE if source == step.workspace.cwd else step.workspace.label(source)


def with_variables(step: Step, text: str) -> str:
    return re.sub(_VARIABLE, lambda found: step.workspace.env.get(found[1], ""), text)


def with_files(step: Step, source: str, text: str) -> str:
    """With each `{file:…}` filled in. Only values that we need come here, since others name files of secrets."""

    def content(found: re.Match[str]) -> str:
        if not step.may_import(source):
            return ""
        file = step.snapshot.read(beside(step, source, with_variables(step, found[1])), via=source)
        if problem := file.problem:
            outcome = "opencode does not start without" if problem.certain else "Rulescope leaves out"
            said = f"{outcome} {found[0]}. {problem.text}"
            halts: Halts | None = "always" if problem.certain else None
            step.note("settings", source, None, said, target=file.path, certain=problem.certain, halts=halts)
        return javascript.trim(file.text) if step.may_repeat(source, file) else ""

    return re.sub(_FILE, content, text)


def filled(step: Step, source: str, text: str) -> str:
    """A path or a name with both kinds of placeholder filled in."""
    return with_files(step, source, with_variables(step, text))


def beside(step: Step, source: str, name: str) -> str:
    workspace = step.workspace
    if name.startswith("~/"):
        return paths.join(workspace.home, name[2:])
    return paths.join(source if source == workspace.cwd else os.path.dirname(source), name)


def tables(value: object) -> dict[str, dict[str, Any]]:
    return {name: table for name, table in value.items() if isinstance(table, dict)} if isinstance(value, dict) else {}


def with_older_keys(values: Any) -> dict[str, Any]:
    """The same settings as this version spells them. Where a file has both spellings of a name, the older wins."""
    found = dict(values) if isinstance(values, dict) else {}
    for key in ("agent", "command"):
        found[key] = _respelled(found.get(f"{key}s")) | tables(found.get(key))
    servers = tables(found.get("mcp"))
    newer = {} if {"type", "enabled"} & servers.get("servers", {}).keys() else servers.pop("servers", {})
    found["mcp"] = {
        name: {"enabled": not table["disabled"], **table} if "disabled" in table else table
        for name, table in (tables(newer) | servers).items()
    }
    if isinstance(found.get("skills"), list):
        urls = [each for each in strings(found["skills"]) if re.match(r"(?i)https?://", each)]
        found["skills"] = {"paths": [each for each in strings(found["skills"]) if each not in urls], "urls": urls}
    return found


def _respelled(value: object) -> dict[str, dict[str, Any]]:
    older = {"system": "prompt", "disabled": "disable"}
    return {name: {older.get(key, key): each for key, each in table.items()} for name, table in tables(value).items()}


# The loader of references takes a file for the older format if it has any of these.
_OLDER_KEYS = frozenset(
    [
        "logLevel",
        "server",
        "command",
        "reference",
        "snapshot",
        "plugin",
        "autoshare",
        "disabled_providers",
        "enabled_providers",
        "small_model",
        "mode",
        "agent",
        "provider",
        "permission",
        "tools",
        "attachment",
        "layout",
    ]
)


def references_in(values: Any) -> dict[str, dict[str, Any]]:
    """A file that is taken for the newer format is dropped whole if its `skills` has the older shape."""
    if not isinstance(values, dict) or isinstance(values.get("skills"), list if _OLDER_KEYS & values.keys() else dict):
        return {}
    return tables(dig(values, "references" if "references" in values else "reference"))
