"""Takes the keys that concern context from Coddy's `config.yaml`, and expands the paths in them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rulescope.agents.coddy.syntax import compose, is_null
from rulescope.core import paths
from rulescope.formats import bom
from rulescope.formats.headers import parse_yaml
from rulescope.formats.settings import SettingsError

# Coddy expands variables before it parses, so their braces are no YAML. These stand in for them until we have parsed.
_OPEN, _CLOSE = "\ue000", "\ue001"
_VARIABLE = re.compile(r"\$(?:\$|\{(\w+)\}|(\w+))", re.ASCII)
BOOLEANS = dict.fromkeys(("true", "yes", "y", "on"), True) | dict.fromkeys(("false", "no", "n", "off"), False)


@dataclass(frozen=True)
class Written:
    """A value as it is written, variables and all, and its line."""

    text: str
    line: int


@dataclass(frozen=True)
class Config:
    """What Coddy's config.yaml decides."""

    auto_discover: Written | None = None
    systems: tuple[Written, ...] = ()
    instruction_files: tuple[Written, ...] = ()
    prompts_dir: Written | None = None
    agent_prompt: Written | None = None
    skill_dirs: tuple[Written, ...] = ()
    subagent_dirs: tuple[Written, ...] = ()
    subagents_enable: Written | None = None
    subagent_trust: Written | None = None
    server_trust: Written | None = None


def parse_config(text: str) -> Config:
    """May raise `SettingsError` or `LimitError`."""
    text = re.sub(r"\$\{(?!CWD\})(\w+)\}", rf"${_OPEN}\1{_CLOSE}", bom.strip(text))
    parsed = parse_yaml(text)
    if parsed.error:
        # The parser finds an unclosed bracket or quote only past the last line.
        line = parsed.line and min(parsed.line, text.rstrip().count("\n") + 1)
        raise SettingsError(f"it is not valid YAML ({parsed.error})" if line else "it is not valid YAML", line)
    top = _table(compose(text), "the file")
    rules, instructions, prompts = (_table(top.get(name), name) for name in ("rules", "instructions", "prompts"))
    skills, subagents, mcp = (_table(top.get(name), name) for name in ("skills", "subagents", "mcp"))
    discover = _scalar(rules.get("auto_discover"), "rules.auto_discover")
    if discover and "$" not in discover.text and discover.text.lower() not in BOOLEANS:
        raise SettingsError("rules.auto_discover must be true or false", discover.line)
    return Config(
        auto_discover=discover,
        systems=_list(rules.get("systems"), "rules.systems"),
        instruction_files=_list(instructions.get("files"), "instructions.files"),
        prompts_dir=_scalar(prompts.get("dir"), "prompts.dir"),
        agent_prompt=_scalar(prompts.get("agent_prompt"), "prompts.agent_prompt"),
        skill_dirs=_list(skills.get("dirs"), "skills.dirs"),
        subagent_dirs=_list(subagents.get("dirs"), "subagents.dirs"),
        subagents_enable=_scalar(subagents.get("enable"), "subagents.enable"),
        subagent_trust=_scalar(subagents.get("project_trust"), "subagents.project_trust"),
        server_trust=_scalar(mcp.get("project_trust"), "mcp.project_trust"),
    )


def variables_in(value: Written) -> set[str]:
    return {name for found in _VARIABLE.finditer(value.text) if (name := found[1] or found[2])}


def expand(value: Written, variables: Mapping[str, str]) -> str:
    """The value with `$NAME` and `${NAME}` replaced, by nothing if they are not set. `$$` is a dollar sign."""
    return _VARIABLE.sub(
        lambda found: "$" if found[0] == "$$" else variables.get(found[1] or found[2], ""), value.text
    ).strip()


def locate(path: str, cwd: str, home: str) -> str:
    """The absolute path. `~` is the home only alone or before a slash."""
    return paths.join(home, path[1:].lstrip("/\\")) if re.match(r"~(?:[/\\]|\Z)", path) else paths.join(cwd, path)


def _line(node: Any) -> int:
    return int(node.start_mark.line) + 1


def _table(node: Any, name: str) -> dict[str, Any]:
    if is_null(node):
        return {}
    if node.id != "mapping":
        raise SettingsError(f"{name} must hold keys and values", _line(node))
    table: dict[str, Any] = {}
    for key, value in node.value:
        if key.id != "scalar":
            raise SettingsError(f"a key of {name} must be a single value", _line(key))
        if key.value in table:
            raise SettingsError(f"{name} repeats a key", _line(key))
        table[key.value] = value
    return table


def _scalar(node: Any, name: str) -> Written | None:
    if is_null(node):
        return None
    if node.id != "scalar":
        raise SettingsError(f"{name} must be a single value", _line(node))
    return Written(node.value.replace(_OPEN, "{").replace(_CLOSE, "}"), _line(node))


def _list(node: Any, name: str) -> tuple[Written, ...]:
    if is_null(node):
        return ()
    if node.id != "sequence":
        raise SettingsError(f"{name} must be a list", _line(node))
    return tuple(filter(None, (_scalar(item, f"{name}[{index}]") for index, item in enumerate(node.value))))
