"""The agents, commands and MCP servers that opencode's files define. A later one is merged over an earlier one."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

from rulescope.agents.items import USERS, Candidate, ItemStep
from rulescope.agents.opencode import CONFIGURATIONS, configuration
from rulescope.agents.opencode.configuration import tables
from rulescope.agents.opencode.item_headers import parse_definition
from rulescope.agents.opencode.permissions import as_table, merged, of_tools
from rulescope.agents.opencode.settings import Settings
from rulescope.core import paths
from rulescope.core.items import ItemKind
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.formats.settings import SettingsError, dig, parse_jsonc, strings

_KEYS = ("mode", "disable", "tools", "permission")


@dataclass
class Definition:
    """One agent or command, from all the files that name it."""

    # The files that describe it or give it a prompt, the last of which counts most.
    sources: list[Candidate] = field(default_factory=list)
    description: str | None = None
    # With the file that gives it.
    prompt: Candidate | None = None
    mode: str | None = None
    is_disabled: bool = False
    permission: dict[str, Any] = field(default_factory=dict)


class Definitions:
    """Of a settings file it keeps names and switches, and none of a server's address, command or variables."""

    def __init__(self, step: ItemStep, settings: Settings) -> None:
        self.step = step
        self.agents: dict[str, Definition] = {}
        self.commands: dict[str, Definition] = {}
        self.servers: list[Candidate] = []
        self.server_switches: dict[str, object] = {}
        # Each described folder that the prompt names, with its path. That of a repository is not known.
        self.references: dict[str, tuple[Candidate, str | None]] = {}
        # The folders that `skills.paths` adds, and the file that lists them.
        self.skill_paths: tuple[list[str], str] = [], ""
        self.main_agent = "build"
        self._tools: dict[str, str] = {}
        self._permission: dict[str, Any] = {}
        # References come through a newer loader, which has fewer places and no switch for the project's.
        downward = settings.chain[::-1]
        for folder in (settings.home, *downward, *(paths.join(folder, ".opencode") for folder in downward)):
            for name in CONFIGURATIONS:
                self._read_references(paths.join(folder, name))
        for path in settings.layers:
            if path in settings.folders:
                self._read_folder(path)
            else:
                self._read_settings(path, configuration.with_older_keys(configuration.values_of(step, path)))
        self._permission = merged(self._permission, as_table(_from_variable(step, "OPENCODE_PERMISSION")))
        self.permission = merged(self._tools, self._permission)

    def _read_folder(self, folder: str) -> None:
        why = why_found(self.step, folder)
        kinds: dict[str, ItemKind] = {"command": "command", "agent": "subagent", "mode": "subagent"}
        for name, kind in kinds.items():
            for top in (paths.join(folder, f"{name}s"), paths.join(folder, name)):
                for path in self.step.walk(top):
                    if not path.endswith(".md") or (name == "mode" and os.path.dirname(path) != top):
                        continue
                    found = Candidate(kind, paths.relative(path, top).removesuffix(".md"), path, why)
                    if loaded := self.step.load(found, parse_definition):
                        self._define(
                            loaded._replace(values={**loaded.values, "mode": "primary"}) if name == "mode" else loaded
                        )

    def _read_settings(self, path: str, values: Any) -> None:
        why = Reason("configured", f"{configuration.label_of(self.step, path)} defines it.")
        for key, body_key in (("command", "template"), ("agent", "prompt"), ("mode", "prompt")):
            for name, table in tables(dig(values, key)).items():
                description, body = (self._text(path, table.get(each)) for each in ("description", body_key))
                keys = {each: value for each, value in table.items() if each in _KEYS}
                keys |= {"description": description} if description is not None else {}
                keys |= {"mode": "primary"} if key == "mode" else {}
                kind: ItemKind = "command" if key == "command" else "subagent"
                self._define(Candidate(kind, name, path, why, description or "", body, keys))
        servers = tables(dig(values, "mcp"))
        self.servers += [server for server in self.step.servers(path, servers) if "type" in servers[server.name]]
        self.server_switches |= {name: table["enabled"] for name, table in servers.items() if "enabled" in table}
        if (listed := dig(values, "skills", "paths")) is not None:
            self.skill_paths = [configuration.filled(self.step, path, each) for each in strings(listed)], path
        if dig(values, "skills", "urls"):
            text = "skills.urls holds a URL. opencode fetches skills from it; Rulescope does not, so they are left out."
            self.step.note("not-read", path, None, text, certain=False)
        if isinstance(main := dig(values, "default_agent"), str):
            self.main_agent = main
        self._tools |= of_tools(dig(values, "tools"))
        self._permission = merged(self._permission, as_table(dig(values, "permission")))

    def _read_references(self, path: str) -> None:
        why = Reason("configured", "It is a reference with a description, which the system prompt names.")
        for name, table in configuration.references_in(configuration.values_of(self.step, path)).items():
            description, folder = table.get("description"), table.get("path")
            self.references.pop(name, None)
            if isinstance(description, str) and re.fullmatch(r"[^/\s`,]+", name):
                found = Candidate("output-style", name, path, why, description)
                self.references[name] = (
                    found,
                    configuration.beside(self.step, path, folder) if isinstance(folder, str) else None,
                )

    def _define(self, found: Candidate) -> None:
        values = found.values
        known = (self.commands if found.kind == "command" else self.agents).setdefault(found.name, Definition())
        # One that only changes a model or a permission is no item of its own.
        if found.body is not None or "description" in values or not known.sources:
            known.sources.append(found)
        known.description = values.get("description", known.description)
        known.prompt = known.prompt if found.body is None else found
        known.mode = values.get("mode", known.mode)
        known.is_disabled = values.get("disable", known.is_disabled)
        known.permission = merged(known.permission, of_tools(values.get("tools")) | as_table(values.get("permission")))

    def _text(self, path: str, value: object) -> str | None:
        """A variable's value may be a secret, so `{env:…}` stays as it is."""
        return configuration.with_files(self.step, path, value) if isinstance(value, str) else None


def why_found(step: ItemStep, folder: str) -> Reason:
    """Why the items in a folder such as `.opencode` or `.claude` are listed."""
    owner = os.path.dirname(folder)
    is_projects = os.path.basename(folder).startswith(".") and paths.inside(step.workspace.cwd, owner)
    return step.found_in(owner) if is_projects and owner != step.workspace.home else USERS


def _from_variable(step: ItemStep, name: str) -> Any:
    try:
        return parse_jsonc(step.workspace.env.get(name, ""))
    except (SettingsError, LimitError):
        return None
