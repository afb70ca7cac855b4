"""Where Copilot CLI looks for skills, commands, subagents and MCP servers, each in the order in which they win."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulescope.agents.helpers import added_folders
from rulescope.agents.items import USERS, ItemStep
from rulescope.agents.settings_keys import peek
from rulescope.agents.worktrees import git_root, marked_root
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, parse_jsonc, strings

_MANIFESTS = (".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json")
_SKILLS_VARIABLE = "COPILOT_SKILLS_DIRS"

# A project's settings, of which a later one wins.
_PROJECT_SETTINGS = tuple(
    f"{folder}/settings{ending}" for folder in (".claude", ".github/copilot") for ending in (".json", ".local.json")
)
ADDED = Reason("configured", "It belongs to a folder given with --add-dir.")
_PLUGINS_ONLY = Reason("setting", "The administrator's strictPluginOnlyCustomization keeps it out.")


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
    """The settings that bear on items, and the places that follow from them."""

    def __init__(self, step: ItemStep, home: str, managed: str) -> None:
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
        self.git_root = marked_root(step.snapshot)
        self._chain = self._up_to(self.git_root)
        files = (paths.join(self.git_root or workspace.cwd, name) for name in _PROJECT_SETTINGS)
        # What is wrong with Claude Code's files is said for that agent.
        own = {
            path: peek(step.snapshot, path, parse_jsonc) if at < 2 else step.settings(path, parse_jsonc)
            for at, path in enumerate(files)
        }
        self._own = list(own.items())[2:]
        policy_path = paths.join(managed, "managed-settings.json")
        self._policy = step.settings(policy_path, parse_json)
        layers = {self.settings_path: settings, **(own if self.is_trusted else {}), policy_path: self._policy}
        self._plugins = self._installed(dig(state, "installedPlugins"), layers)

    def denied(self, key: str) -> dict[str, str]:
        """The names on the project's own lists of what is turned off, each with its file."""
        return {name: path for path, values in self._own for name in strings(dig(values, key))}

    def closed(self, kind: str) -> Reason | None:
        """Why only plugins may bring `skills`, `agents` or `mcp`, if the administrator says so."""
        strict = dig(self._policy, "strictPluginOnlyCustomization")
        return _PLUGINS_ONLY if strict is True or kind in strings(strict) else None

    @property
    def may_refuse_servers(self) -> bool:
        keys = ("allowedMcpServers", "deniedMcpServers", "allowManagedMcpServersOnly")
        return bool(self.closed("mcp")) or any(dig(self._policy, key) not in (None, False) for key in keys)

    def skills(self) -> Iterator[Source]:
        workspace = self.step.workspace
        yield from self._project(self._chain, ".github/skills", ".agents/skills", ".claude/skills")
        yield from self._of_added(".github/skills")
        yield Source(paths.join(self.home, "skills"), USERS, "user", "own")
        if not workspace.env.get("COPILOT_HOME"):
            yield Source(paths.join(workspace.home, ".agents/skills"), USERS, "user", "shared")
        yield from self._of_plugins("skills", "skills")
        in_variable = map(str.strip, workspace.env.get(_SKILLS_VARIABLE, "").split(","))
        for setting, names in (("skillDirectories", self._added), (_SKILLS_VARIABLE, in_variable)):
            why = Reason("configured", f"{setting} names its folder.")
            yield from (Source(paths.join(workspace.cwd, name), why, "custom", "custom") for name in names if name)

    def commands(self) -> Iterator[Source]:
        yield from self._project(self._chain, ".claude/commands")
        yield from self._of_plugins("commands", "commands")

    def subagents(self) -> Iterator[Source]:
        yield Source(paths.join(self.home, "agents"), USERS, "user", "own")
        yield from self._project(self._up_to(git_root(self.step.snapshot)), ".github/agents", ".claude/agents")
        yield from self._of_added(".github/agents")
        yield from self._of_plugins("agents", "agents")

    def servers_of_project(self) -> list[list[str]]:
        """For each folder, the files that it has. Only the first of them counts."""
        folders = self._chain if self.git_root else self._chain[:1]
        files = ([paths.join(folder, name) for name in (".mcp.json", ".github/mcp.json")] for folder in folders)
        return [list(filter(self.step.snapshot.exists, each)) for each in files]

    def servers_of_user(self) -> list[str]:
        plugins = (source.path for source in self._of_plugins("mcpServers", ".mcp.json"))
        return [*plugins, paths.join(self.home, "mcp-config.json")]

    def _up_to(self, root: str | None) -> Sequence[str]:
        workspace = self.step.workspace
        above = paths.upward(workspace.cwd)
        return paths.between(root or (workspace.home if workspace.home in above else above[-1]), workspace.cwd)[::-1]

    def _project(self, chain: Sequence[str], *names: str) -> Iterator[Source]:
        workspace = self.step.workspace
        for name in names:
            for folder in chain:
                if folder != workspace.home or not name.startswith(".claude"):
                    group = "start" if folder == workspace.cwd else "above"
                    yield Source(paths.join(folder, name), self.step.found_in(folder), "project", group)

    def _of_added(self, name: str) -> Iterator[Source]:
        for folder in added_folders(self.step):
            if folder not in self._chain:
                yield Source(paths.join(folder, name), ADDED, "project", "start")

    def _installed(self, installed: Any, layers: dict[str, Any]) -> dict[str, str]:
        """The folder of each plugin that is on, by its name."""
        tables = ((path, dig(values, "enabledPlugins")) for path, values in layers.items())
        switches = {key: (on, path) for path, table in tables if isinstance(table, dict) for key, on in table.items()}
        # Once the user's settings have the table, a marketplace's plugin that is not in it is off.
        has_table = isinstance(dig(layers[self.settings_path], "enabledPlugins"), dict)
        folders, known = {}, set()
        for plugin in installed if isinstance(installed, list) else ():
            name, folder = dig(plugin, "name"), dig(plugin, "cache_path")
            known.add(key := f"{name}@{dig(plugin, 'marketplace')}")
            usual = False if has_table and dig(plugin, "marketplace") else dig(plugin, "enabled")
            is_off = (switches[key][0] if key in switches else usual) is False
            if isinstance(name, str) and isinstance(folder, str) and not is_off:
                folders[name] = paths.join(self.home, folder)
        for key, (is_on, path) in switches.items():
            if is_on and key not in known:
                text = f"The plugin {key} is on, but has no installed copy, so what it adds is not known."
                self.step.note("not-read", path, None, text, certain=False)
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
