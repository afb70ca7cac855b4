"""The settings files of Gemini CLI and its forks, one over another, with the variables that they can use."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from rulescope.agents.base import Agent
from rulescope.agents.helpers import managed_folder
from rulescope.agents.settings_keys import Keys, note_key, note_slips
from rulescope.agents.step import Step
from rulescope.core import limits, paths
from rulescope.core.model import Halts
from rulescope.formats import bom
from rulescope.formats.settings import SettingsError, dig, parse_json, parse_jsonc, strings, without_comments


class Family(NamedTuple):
    """What sets one agent's settings apart."""

    keys: Keys
    # Its own folder in a project.
    folder: str
    # How the variables that move its files begin.
    prefix: str
    # The administrator's folder on Linux, macOS and Windows.
    managed: tuple[str, str, str]
    # A variable in a value. The groups are a bare name, a name in braces, and the value to fall back on.
    variable: str


class Layers:
    """The administrator's defaults, the user's settings, the project's, and the administrator's last word."""

    def __init__(self, agent: Agent, step: Step, family: Family, home: str, read: Callable[[str], Any]) -> None:
        self.family, self._snapshot = family, step.snapshot
        linux, macos, windows = family.managed
        folder = managed_folder(agent, step.workspace, linux, macos=macos, windows=windows)
        self.system = _moved(step, f"{family.prefix}_SYSTEM_SETTINGS_PATH", paths.join(folder, "settings.json"))
        beside = paths.join(os.path.dirname(self.system), "system-defaults.json")
        defaults = _moved(step, f"{family.prefix}_SYSTEM_DEFAULTS_PATH", beside)
        # The values of each file in force. The last wins.
        self.files = {path: read(path) for path in (defaults, paths.join(home, "settings.json"), self.system)}
        self.project: str | None = None
        # The `.env` files in force. The first wins.
        self.env_files: Sequence[str] = ()

    def add_project(self, path: str, values: Any) -> None:
        system = self.files.pop(self.system)
        self.project = path
        self.files |= {path: values, self.system: system}

    def source(self, *keys: str) -> str | None:
        """The file whose value for a key counts."""
        return next((path for path in reversed(self.files) if dig(self.files[path], *keys) is not None), None)

    def is_personal(self, *keys: str) -> bool:
        """Whether the value that counts is the user's or the administrator's, rather than the project's."""
        return self.project is None or self.source(*keys) != self.project

    def last(self, *keys: str) -> Any:
        path = self.source(*keys)
        value = path and dig(self.files[path], *keys)
        return [self.expanded(item) for item in value] if isinstance(value, list) else self.expanded(value)

    def every(self, *keys: str) -> list[str]:
        """The texts of a list that each file adds to."""
        return [self.expanded(text) for values in self.files.values() for text in strings(dig(values, *keys))]

    def expanded(self, value: Any) -> Any:
        """A text with its variables filled in. One that is not set stays as it is written."""

        def filled(found: re.Match[str]) -> str:
            text, fallback = self.lookup(found[1] or found[2], is_expected=True)[0], found[3]
            return (found[0] if text is None else text) if fallback is None else text or fallback

        if not isinstance(value, str):
            return value
        return re.sub(self.family.variable, filled, value, count=limits.FEW_EXPANSIONS, flags=re.ASCII)

    def variable(self, name: str) -> str | None:
        return self.lookup(name, is_expected=False)[0]

    def lookup(self, name: str, *, is_expected: bool) -> tuple[str | None, str | None]:
        """A variable's value, and the `.env` file that sets it if the environment does not.

        A plain `.env` holds a project's secrets, so it is opened only where something shows that the variable is used.
        """
        workspace = self._snapshot.workspace
        if (value := workspace.env.get(name, workspace.home if name == "HOME" else None)) is not None:
            return value, None
        for path in self.env_files:
            if is_expected or os.path.basename(os.path.dirname(path)) == self.family.folder:
                line = rf"""(?m)^[ \t]*(?:export[ \t]+)?{re.escape(name)}[ \t]*=[ \t]*["']?([^"'#\r\n]*)"""
                if values := re.findall(line, self._snapshot.read(path).without_bom):
                    return values[-1].strip(), path
        return None, None

    def note_slips(self, step: Step) -> None:
        for path, values in self.files.items():
            note_slips(step, path, values, self.family.keys)


def parse_commented(text: str) -> Any:
    """JSON with comments, but with no trailing comma. May raise `LimitError`."""
    if not (bare := without_comments(bom.strip(text))).strip():
        raise SettingsError("it is empty")
    try:
        values = parse_json(bare)
    except SettingsError as error:
        # This raises in its turn if there is more amiss than a comma.
        parse_jsonc(text)
        comma = re.search(r",\s*+[\]}]", bare)
        line = bare.count("\n", 0, comma.start()) + 1 if comma else error.line
        raise SettingsError("it has a comma before a closing bracket", line) from None
    if not isinstance(values, dict):
        raise SettingsError("it is not a JSON object")
    return values


def read_strictly(step: Step, path: str, parse: Callable[[str], Any], agent: str) -> Any:
    """The values of a file in which a fault stops the agent. We show what it would do without."""
    return step.settings(path, parse, effect=f"{agent} does not start with this file", halts="always")


def from_home(name: str, home: str, folder: str) -> str:
    """The path that a setting means by a name, which may start at the home."""
    start = re.match(r"(?i)(?:~|%userprofile%)(?:[/\\]+|$)", name)
    return paths.join(home, name[start.end() :]) if start else paths.join(folder, name)


def included_folders(step: Step, layers: Layers, home: str, effect: str, halts: Halts | None = None) -> tuple[str, ...]:
    """The start folder, and then those of `context.includeDirectories`. `effect` is that of one that is missing."""
    workspace, snapshot = step.workspace, step.snapshot
    folders = [workspace.cwd]
    for path, values in layers.files.items():
        for written in strings(dig(values, "context", "includeDirectories")):
            name = layers.expanded(written)
            folder = from_home(name, home, workspace.cwd)
            # A variable's value may be a secret, so a note gives only what is written.
            target = folder if name == written else None
            if not snapshot.is_folder(folder):
                text = f"context.includeDirectories names {written}, which is no folder, so {effect}."
                # The agent may be started from a shell that sets a variable which we do not have.
                step.note("settings", path, None, text, target=target, certain="$" not in name, halts=halts)
            elif workspace.trusted or not workspace.root_of(path) or workspace.root_of(snapshot.real(folder)):
                folders.append(snapshot.real(folder))
            else:
                text = f"{written} lies outside this untrusted workspace, so Rulescope did not read it."
                step.note("not-read", path, None, text, target=target, certain=False)
    return tuple(dict.fromkeys(folders))


def note_dead_names(step: Step, layers: Layers, home: str, names: Sequence[str], usual: Collection[str]) -> None:
    """A list often has a name to spare, so a project's is only worth a note when none of them is in use."""
    snapshot, path = step.snapshot, layers.source("context", "fileName")
    if not path or layers.is_personal("context", "fileName") or snapshot.read(path).flaw:
        return
    # Where a variable gives a name, it can be another for each person.
    if set(names) <= set(usual) or "$" in str(dig(layers.files[path], "context", "fileName")):
        return
    if any(snapshot.exists(paths.join(up, name)) for up in (home, *paths.upward(step.workspace.cwd)) for name in names):
        return
    endings = tuple(f"/{name}" for name in names)
    if not any(f"/{file}".endswith(endings) for file in snapshot.files(step.workspace.root.path)):
        text = f"context.fileName names {' and '.join(names)}, but the workspace has no file of that name."
        note_key(step, path, ["context", "fileName"], text)


def trust_level(step: Step, family: Family, home: str) -> object:
    """What the list of trusted folders says of the start folder, if anything."""
    path = _moved(step, f"{family.prefix}_TRUSTED_FOLDERS_PATH", paths.join(home, "trustedFolders.json"))
    listed, cwd = step.settings(path, parse_jsonc), step.workspace.cwd
    levels = {}
    for name, level in listed.items() if isinstance(listed, dict) else ():
        folder = paths.join(cwd, name, ".." if level == "TRUST_PARENT" else ".")
        if paths.inside(cwd, step.snapshot.real(folder)):
            levels[name] = level
    return levels[max(levels, key=len)] if levels else None


def _moved(step: Step, variable: str, usual: str) -> str:
    return paths.join(step.workspace.cwd, step.workspace.env.get(variable) or usual)
