"""Cline's own folders, and what its settings say of tools, plugins and the window."""

from typing import NamedTuple

from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.formats.settings import dig, parse_json, strings

_ONE_DRIVES = ("OneDrive", "OneDriveConsumer", "OneDriveCommercial")


class Settings(NamedTuple):
    home: str
    # The user's folders of rules, in the order in which they are read.
    rule_folders: tuple[str, ...]
    documents: str
    servers_file: str
    disabled_tools: list[str]
    # Plugins of code go by the path of a module, and those of the shared format by name.
    disabled_plugins: list[str]
    starts_in_plan_mode: bool
    # Whether that adds a tool depends on the provider.
    searches_the_web: bool
    window: int | None


def read_settings(step: Step, platform: str) -> Settings:
    workspace = step.workspace

    def named(variable: str, *usual: str) -> str:
        return paths.join(workspace.cwd, workspace.env.get(variable, "").strip() or paths.join(*usual))

    home = named("CLINE_DIR", workspace.home, ".cline")
    folder = paths.join(named("CLINE_DATA_DIR", home, "data"), "settings")
    providers_file = named("CLINE_PROVIDER_SETTINGS_PATH", folder, "providers.json")
    if workspace.env.get("CLINE_SANDBOX", "").strip() == "1":
        temporary = named("TEMP" if platform == "win32" else "TMPDIR", "/tmp")
        folder = paths.join(named("CLINE_SANDBOX_DATA_DIR", temporary, "cline-sandbox"), "settings")
        providers_file = paths.join(folder, "providers.json")
    values = _global_settings(step, named("CLINE_GLOBAL_SETTINGS_PATH", folder, "global-settings.json"))
    providers = step.settings(providers_file, parse_json)
    window = dig(providers, "providers", str(dig(providers, "lastUsedProvider")), "settings", "contextWindow")
    # Every system has these under the home. On Windows, OneDrive may have moved the Documents folder.
    # There, Python gives the name of every variable in capitals.
    drives = (named(name.upper() if platform == "win32" else name, workspace.home) for name in _ONE_DRIVES)
    documents = [paths.join(drive, "Documents", "Cline") for drive in (workspace.home, *drives)]
    rules = [paths.join(each, "Rules") for each in (paths.join(workspace.home, "Cline"), *documents)]
    return Settings(
        home=home,
        rule_folders=tuple(dict.fromkeys([paths.join(home, "rules"), *rules])),
        documents=documents[0],
        servers_file=named("CLINE_MCP_SETTINGS_PATH", folder, "cline_mcp_settings.json"),
        disabled_tools=[name.strip() for name in strings(dig(values, "disabledTools"))],
        disabled_plugins=[*strings(dig(values, "disabledPlugins")), *strings(dig(values, "disabledAgentPlugins"))],
        starts_in_plan_mode=dig(values, "planActMode") == "plan",
        searches_the_web=dig(values, "tools", "web_search", "enabled") is True,
        window=window if type(window) is int and window > 0 else None,
    )


def _global_settings(step: Step, path: str) -> object:
    """Cline mends a wrong value under any key but `tools`."""
    values = step.settings(path, parse_json)
    tools = values.get("tools", {}) if isinstance(values, dict) else {}
    if tools == {} or (isinstance(dig(tools, "web_search", "enabled"), bool) and len(tools) == 1):
        return values
    text = "Cline ignores this whole file, since its tools may hold only web_search, with enabled true or false."
    step.note("settings", path, None, text)
    return None


def managed_folders(step: Step, owner: str) -> list[str]:
    """Where Cline keeps an organisation's rules, skills and workflows in a project, after it has fetched them."""
    top = paths.join(owner, ".cline")
    folders = (paths.join(top, name) for name in sorted(step.snapshot.names(top)))
    return [
        folder
        for folder in folders
        if step.snapshot.is_file(manifest := paths.join(folder, "managed.json"))
        and not step.snapshot.is_link(folder)
        and isinstance(step.settings(manifest, parse_json), dict)
    ]
