"""Finds the plugins that Claude Code would load, from its record of those installed and from folders of skills."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from rulescope.agents.claude.layers import Layers
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, strings

MANIFEST = ".claude-plugin/plugin.json"


class Plugin(NamedTuple):
    name: str
    root: str
    # The paths that its manifest gives for `skills`, `commands`, `agents` and `outputStyles`.
    named: dict[str, list[str]]
    # Whether the skills that are named are all that it has, as where several plugins share one folder.
    has_only_named_skills: bool = False

    @property
    def why(self) -> Reason:
        return Reason("plugin", f"It comes with the plugin {self.name}.")

    def places(self, key: str, usual: str) -> list[str]:
        """Named skills add to the usual folder. Any other kind's replace it."""
        named = self.named[key]
        keeps_usual = not named or (key == "skills" and not self.has_only_named_skills)
        return list(dict.fromkeys([*([paths.join(self.root, usual)] if keeps_usual else []), *named]))


def find_plugins(step: Step, layers: Layers) -> list[Plugin]:
    named = filter(os.path.isabs, str(layers.env.get("CLAUDE_CODE_PLUGIN_DIRS") or "").split(os.pathsep))
    found = [_plugin(step, os.path.basename(root), root, None) for root in map(paths.join, named)]
    found += _installed(step, layers)
    folders = [paths.join(layers.home, "skills")]
    if layers.project_state(step, "hasTrustDialogAccepted") is True:
        folders.append(paths.join(step.workspace.cwd, ".claude/skills"))
    for folder in (folder for folder in folders if not step.snapshot.escapes(folder, folder)):
        for name in sorted(step.snapshot.names(folder)):
            if step.snapshot.is_file(paths.join(folder, name, MANIFEST)):
                plugin = _plugin(step, name, paths.join(folder, name), None)
                if layers.last("enabledPlugins", f"{plugin.name}@skills-dir") is not False:
                    found.append(plugin)
    return found


def _installed(step: Step, layers: Layers) -> Iterator[Plugin]:
    """A plugin loads only while its marketplace still offers it."""
    enabled = [key for key, value in layers.merged("enabledPlugins").items() if value and not key.endswith("@builtin")]
    if not enabled:
        return
    folder = step.workspace.env.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or paths.join(layers.home, "plugins")
    installed = dig(step.settings(paths.join(folder, "installed_plugins.json"), parse_json), "plugins")
    markets = step.settings(paths.join(folder, "known_marketplaces.json"), parse_json)
    for key in enabled:
        name, _, market = key.partition("@")
        if not isinstance(location := dig(markets, market, "installLocation"), str):
            continue
        offer = step.settings(paths.join(folder, location, ".claude-plugin/marketplace.json"), parse_json)
        entry = next((each for each in _list(dig(offer, "plugins")) if dig(each, "name") == name), None)
        here = (None, layers.project, step.workspace.cwd)
        copies = [dig(each, "installPath") for each in _list(dig(installed, key)) if _project_of(each) in here]
        if dig(markets, market, "source", "source") == "directory" and isinstance(dig(entry, "source"), str):
            copies = [os.path.join(location, dig(entry, "source"))]
        if entry and (root := next(iter(strings(copies)), None)):
            yield _plugin(step, name, paths.join(folder, root), entry)


def _project_of(copy: Any) -> str | None:
    path = dig(copy, "projectPath")
    return None if path is None else paths.join(str(path))


def _plugin(step: Step, name: str, root: str, entry: Any) -> Plugin:
    manifest = step.settings(paths.join(root, MANIFEST), parse_json)
    named = {}
    for key in ("skills", "commands", "agents", "outputStyles"):
        written = [path for source in (manifest, entry) for path in strings(_list(dig(source, key)))]
        named[key] = [path for each in written if paths.inside(path := paths.join(root, each), root)]
    own = dig(manifest, "name")
    return Plugin(own if own and isinstance(own, str) else name, root, named, dig(entry, "source") == "./")


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
