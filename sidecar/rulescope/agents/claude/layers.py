"""Claude Code's settings files and variables, and which of them wins."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulescope.agents.base import Agent
from rulescope.agents.helpers import managed_folder
from rulescope.agents.settings_keys import Keys, note_slips
from rulescope.agents.step import Step
from rulescope.agents.worktrees import main_checkout
from rulescope.core import limits, paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, strings

# Claude Code ignores a whole settings file in which a key has the wrong type. These are the keys that we read.
TYPES = {"claudeMdExcludes": list, "autoMemoryEnabled": bool, "autoMemoryDirectory": str}
KEYS = Keys("Claude Code", tuple(TYPES), obsolete={}, free=("env", "hooks", "pluginConfigs", "enabledPlugins"))
SWITCHES = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(["0", "false", "no", "off"], False)
# The variables behind --bare, --safe-mode and --restricted.
BARE, SAFE, RESTRICTED = "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_RESTRICTED"
ONLY_MANAGED = Reason("setting", f"With {RESTRICTED} set, Claude Code reads only an administrator's files.")


class Layers(NamedTuple):
    """Claude Code's settings files for a start folder, by path. A later one overrides an earlier one."""

    files: dict[str, Any]
    env: Mapping[str, str]
    # The user's own folder, and the administrator's.
    home: str
    managed: str
    # The git root, if there is one, and the folder under whose name Claude Code keeps what it knows of the project.
    root: str | None
    project: str
    state_path: str

    def source(self, *keys: str) -> str | None:
        return next((path for path in reversed(self.files) if dig(self.files[path], *keys) is not None), None)

    def last(self, *keys: str) -> Any:
        return dig(self.files.get(self.source(*keys) or ""), *keys)

    def every(self, *keys: str) -> list[str]:
        """The lists of all the files, one after another."""
        return [text for layer in self.files.values() for text in strings(dig(layer, *keys))]

    def merged(self, key: str) -> dict[str, Any]:
        tables = (table for layer in self.files.values() if isinstance(table := dig(layer, key), dict))
        return {name: value for table in tables for name, value in table.items()}

    def variable(self, name: str) -> Any:
        return self.last("env", name) or self.env.get(name)

    def switch(self, variable: str) -> bool | None:
        return _as_switch(self.variable(variable))

    def turned_off(self, what: str, *more_variables: str) -> Reason | None:
        """Why Claude Code reads none of these from anyone's files, if a variable says so."""
        variable = next(filter(self.switch, (BARE, SAFE, *more_variables)), None)
        return Reason("setting", f"{variable} turns all of Claude Code's {what} off.") if variable else None

    @property
    def is_restricted(self) -> bool:
        """No settings file can set this one."""
        return bool(_as_switch(self.env.get(RESTRICTED)))

    @property
    def policy(self) -> "Layers":
        """The administrator's files alone, since some keys count only there."""
        own = {path: layer for path, layer in self.files.items() if paths.inside(path, self.managed)}
        return self._replace(files=own)

    def unless(self, key: str) -> "Layers":
        """The files that count for something which this key can keep to the administrator."""
        return self.policy if self.policy.last(key) is True else self

    def state(self, step: Step, *keys: str) -> Any:
        """A value in `~/.claude.json`."""
        return dig(step.settings(self.state_path, parse_json, most=limits.STATE_BYTES), *keys)

    def project_state(self, step: Step, *keys: str) -> Any:
        """The same under this project, whose key on Windows is `C:/Users/…`, or `c:/…` as an editor starts it."""
        name = self.project.replace(os.sep, "/")
        own = self.state(step, "projects", name) or self.state(step, "projects", name[0].lower() + name[1:])
        return dig(own, *keys)


def read_layers(step: Step, agent: Agent) -> Layers:
    workspace = step.workspace
    home = workspace.user_folder("CLAUDE_CONFIG_DIR", ".claude")
    managed = managed_folder(
        agent,
        workspace,
        "/etc/claude-code",
        macos="/Library/Application Support/ClaudeCode",
        windows=r"C:\Program Files\ClaudeCode",
    )
    root = step.snapshot.nearest(workspace.cwd)
    project = main_checkout(step, root or workspace.cwd) or root or workspace.cwd
    state = paths.join(workspace.user_folder("CLAUDE_CONFIG_DIR", "."), ".claude.json")
    layers = Layers({}, workspace.env, home, managed, root, project, state)
    files = [
        paths.join(home, "settings.json"),
        paths.join(workspace.cwd, ".claude/settings.json"),
        paths.join(workspace.cwd, ".claude/settings.local.json"),
        paths.join(project, ".claude/settings.local.json"),
    ]
    own = {} if layers.is_restricted else {path: _layer(step, path) for path in dict.fromkeys(files)}
    return layers._replace(files=own | {path: _managed_layer(step, path) for path in _managed_files(step, managed)})


def _as_switch(value: object) -> bool | None:
    return SWITCHES.get(str(value).strip().lower())


def _managed_files(step: Step, managed: str) -> list[str]:
    if not step.snapshot.is_folder(managed):
        return []
    folder = paths.join(managed, "managed-settings.d")
    names = (name for name in sorted(step.snapshot.names(folder)) if name.endswith(".json") and name[0] != ".")
    return [paths.join(managed, "managed-settings.json"), *(paths.join(folder, name) for name in names)]


def _mistyped(layer: Any) -> list[str]:
    return [
        key
        for key, kind in TYPES.items()
        if (value := dig(layer, key)) is not None
        and (not isinstance(value, kind) or (kind is list and value != strings(value)))
    ]


def _layer(step: Step, path: str) -> Any:
    layer = step.settings(path, parse_json)
    note_slips(step, path, layer, KEYS)
    if keys := _mistyped(layer):
        step.note("settings", path, None, f"These settings are left out: {keys[0]} has a value of the wrong type.")
        return None
    return layer


def _managed_layer(step: Step, path: str) -> dict[str, Any]:
    """An administrator's file loses only the keys that are wrong, but must parse."""
    layer = step.settings(path, parse_json)
    if not isinstance(layer, dict):
        if step.snapshot.read(path).text.strip():
            step.halt(path, "Claude Code does not start until this file holds a JSON object.")
        return {}
    wrong = _mistyped(layer)
    return {key: value for key, value in layer.items() if key not in wrong}
