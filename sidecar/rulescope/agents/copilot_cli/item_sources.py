"""Where Copilot CLI looks for skills, commands, subagents and MCP servers, each in the order in which they win."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulescope.agents.items import USERS, ItemStep
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, parse_jsonc, strings

_MANIFESTS = (".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json")
_SKILLS_VARIABLE = "COPILOT_SKILLS_DIRS"


class Source(NamedTuple):
    """A folder of items, or a file of MCP servers."""

    path: str
    why: Reason
    # What the model is told of where its skills come from.
    location: str
    # Neighbours in one group are listed together, by name.
    group: str
    plugin: str = ""


class Sources:
    """The user's settings that bear on items, and the places that follow from them."""

    def __init__(self, step: ItemStep, home: str) -> None:
        self.step, self.home = step, home
        workspace = step.workspace
        self.settings_path = paths.join(home, "settings.json")
        settings = step.settings(self.settings_path, parse_jsonc)
        self.disabled_skills = strings(dig(settings, "disabledSkills"))
        self.disabled_subagents = strings(dig(settings, "subagents", "disabledSubagents"))
        self.disabled_servers = strings(dig(settings, "disabledMcpServers"))
        self.ignored = [paths.join(path) for path in strings(dig(settings, "ignoredSkillsLocations"))]
        self._added = strings(dig(settings, "skillDirectories"))
        state = step.settings(paths.join(home, "config.json"), parse_jsonc)
        self.is_trusted = workspace.env.get("COPILOT_ALLOW_ALL") == "true" or any(
            paths.inside(workspace.cwd, paths.join(folder)) for folder in strings(dig(state, "trustedFolders"))
        )
        self._plugins = self._installed(dig(state, "installedPlugins"), dig(settings, "enabledPlugins"))
        self.git_root = step.snapshot.nearest(workspace.cwd)
        above = paths.upward(workspace.cwd)
        top = self.git_root or (workspace.home if workspace.home in above else above[-1])
        self._chain = paths.between(top, workspace.cwd)[::-1]
        self.project_settings_path = paths.join(self.git_root or workspace.cwd, ".github/copilot/settings.json")

    def denied(self, key: str) -> list[str]:
        """The names on one of the project's own lists of what is turned off."""
        return strings(dig(self.step.settings(self.project_settings_path, parse_jsonc), key))

    def skills(self) -> Iterator[Source]:
        workspace = self.step.workspace
        yield from self._project(".github/skills", ".agents/skills", ".claude/skills")
        yield Source(paths.join(self.home, "skills"), USERS, "user", "own")
        if not workspace.env.get("COPILOT_HOME"):
            yield Source(paths.join(workspace.home, ".agents/skills"), USERS, "user", "shared")
        yield from self._of_plugins("skills", "skills")
        in_variable = map(str.strip, workspace.env.get(_SKILLS_VARIABLE, "").split(","))
        for setting, names in (("skillDirectories", self._added), (_SKILLS_VARIABLE, in_variable)):
            why = Reason("configured", f"{setting} names its folder.")
            yield from (Source(paths.join(workspace.cwd, name), why, "custom", "custom") for name in names if name)

    def commands(self) -> Iterator[Source]:
        yield from self._project(".claude/commands")
        yield from self._of_plugins("commands", "commands")

    def subagents(self) -> Iterator[Source]:
        yield Source(paths.join(self.home, "agents"), USERS, "user", "own")
        yield from self._project(".github/agents", ".claude/agents")
        yield from self._of_plugins("agents", "agents")

    def servers_of_project(self) -> list[list[str]]:
        """For each folder, the files that it has. Only the first of them counts."""
        folders = self._chain if self.git_root else self._chain[:1]
        files = ([paths.join(folder, name) for name in (".mcp.json", ".github/mcp.json")] for folder in folders)
        return [list(filter(self.step.snapshot.exists, each)) for each in files]

    def servers_of_user(self) -> list[str]:
        plugins = (source.path for source in self._of_plugins("mcpServers", ".mcp.json"))
        return [*plugins, paths.join(self.home, "mcp-config.json")]

    def _project(self, *names: str) -> Iterator[Source]:
        workspace = self.step.workspace
        for name in names:
            for folder in self._chain:
                if folder != workspace.home or not name.startswith(".claude"):
                    group = "start" if folder == workspace.cwd else "above"
                    yield Source(paths.join(folder, name), self.step.found_in(folder), "project", group)

    def _installed(self, installed: Any, switches: Any) -> dict[str, str]:
        """The folder of each plugin that is on, by its name."""
        folders, known = {}, set()
        for plugin in installed if isinstance(installed, list) else ():
            name, folder = dig(plugin, "name"), dig(plugin, "cache_path")
            known.add(key := f"{name}@{dig(plugin, 'marketplace')}")
            is_off = dig(plugin, "enabled") is False or dig(switches, key) is False
            if isinstance(name, str) and isinstance(folder, str) and not is_off:
                folders[name] = paths.join(self.home, folder)
        for key, is_on in switches.items() if isinstance(switches, dict) else ():
            if is_on and key not in known:
                text = f"The plugin {key} is on, but has no installed copy, so what it adds is not known."
                self.step.note("not-read", self.settings_path, None, text, certain=False)
        return folders

    def _of_plugins(self, key: str, usual: str) -> Iterator[Source]:
        for name, folder in self._plugins.items():
            manifest = next(filter(self.step.snapshot.is_file, (paths.join(folder, each) for each in _MANIFESTS)), None)
            named = dig(self.step.settings(manifest, parse_json), key) if manifest else None
            why = Reason("plugin", f"It comes with the plugin {name}.")
            # A table of servers may stand in the manifest itself.
            named = manifest if key == "mcpServers" and isinstance(named, dict) else named
            for place in [named] if isinstance(named, str) else strings(named) or [usual]:
                yield Source(paths.join(folder, place), why, "plugin", "plugin", name)
