"""The MCP servers that Claude Code is set to start. Only their names are taken from the settings."""

from collections.abc import Iterator
from typing import Any

from rulescope.agents.claude import SPEC
from rulescope.agents.claude.items.plugins import MANIFEST, Plugin
from rulescope.agents.claude.items.policy import closed, unless_refused
from rulescope.agents.claude.layers import Layers
from rulescope.agents.items import Candidate, ItemStep
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, strings

PROJECT_FILE = ".mcp.json"
UNUSABLE = Reason("setting", "Its entry has neither a command nor an address, so Claude Code passes over it.")
UNAPPROVED = "Unless it is run with -p, Claude Code first asks you to approve it."


def list_servers(step: ItemStep, layers: Layers, plugins: list[Plugin], refusal: Reason | None) -> None:
    """Of two with one name, the user's own for this project wins, then the nearest folder's, then the user's."""
    own = layers.project_state(step)
    found = [
        *_usable(step, layers.state_path, dig(own, "mcpServers")),
        *_of_project(step, layers, own),
        *_usable(step, layers.state_path, layers.state(step, "mcpServers")),
    ]
    found = unless_refused(step, found, closed(layers, "mcp"))
    found += [server for plugin in plugins for server in _of_plugin(step, plugin)]
    managed = paths.join(layers.managed, "managed-mcp.json")
    if step.snapshot.is_file(managed):
        unless_refused(step, found, Reason("setting", f"Claude Code starts only the servers in {managed}."))
        found = list(_usable(step, managed, dig(step.settings(managed, parse_json), "mcpServers")))
    refusal = layers.turned_off("MCP servers") or refusal
    barred = dict.fromkeys(strings(dig(own, "disabledMcpServers")), _turned_off("disabledMcpServers"))
    barred |= dict.fromkeys(_names(layers, "deniedMcpServers"), _turned_off("deniedMcpServers"))
    allowing = layers.unless("allowManagedMcpServersOnly")
    allowed = None if allowing.last("allowedMcpServers") is None else _names(allowing, "allowedMcpServers")
    for server in step.first_of_each(found):
        if reason := refusal or barred.get(server.name):
            step.drop(server, reason)
        elif allowed is not None and server.name not in allowed:
            doubt = "An entry may allow it by its command or address, which Rulescope does not compare."
            step.drop(server, _turned_off("allowedMcpServers").doubted(doubt if "" in allowed else ""))
        else:
            step.connect(server)


def _of_project(step: ItemStep, layers: Layers, own: Any) -> Iterator[Candidate]:
    """Unlike skills, these are looked for above the git root too."""
    refused, approved = (
        {*layers.every(key), *strings(dig(own, key))} for key in ("disabledMcpjsonServers", "enabledMcpjsonServers")
    )
    approves_all = layers.last("enableAllProjectMcpServers") is True
    for folder in paths.upward(step.workspace.cwd):
        path = paths.join(folder, PROJECT_FILE)
        for server in _usable(step, path, step.table_of_servers(path, step.settings(path, parse_json), SPEC.name)):
            if server.name in refused:
                step.drop(server, _turned_off("disabledMcpjsonServers"))
            else:
                yield server._replace(
                    why=server.why.doubted("" if approves_all or server.name in approved else UNAPPROVED)
                )


def _usable(step: ItemStep, path: str, table: Any) -> Iterator[Candidate]:
    for server in step.servers(path, table):
        if dig(table, server.name, "command") or dig(table, server.name, "url"):
            yield server
        else:
            step.drop_unusable(server, SPEC.name, UNUSABLE)


def _of_plugin(step: ItemStep, plugin: Plugin) -> Iterator[Candidate]:
    for name in (PROJECT_FILE, MANIFEST):
        values = step.settings(path := paths.join(plugin.root, name), parse_json)
        table = dig(values, "mcpServers") or (values if name == PROJECT_FILE else None)
        for server in _usable(step, path, table):
            yield server._replace(name=f"plugin:{plugin.name}:{server.name}")


def _names(layers: Layers, key: str) -> set[str]:
    """Those in a list of servers. An entry that goes by something else gives an empty one."""
    lists = (each for layer in layers.files.values() if isinstance(each := dig(layer, key), list))
    return {str(dig(entry, "serverName") or "") for each in lists for entry in each}


def _turned_off(key: str) -> Reason:
    return Reason("setting", f"{key} in Claude Code's settings keeps it from starting.")
