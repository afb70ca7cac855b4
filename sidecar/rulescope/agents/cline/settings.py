"""Cline's own folders, and what its settings say of tools, plugins and the window."""

from dataclasses import dataclass

from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.formats.settings import dig, parse_json, strings

_ONE_DRIVES = ("OneDrive", "OneDriveConsumer", "OneDriveCommercial")


@dataclass(frozen=True)
class Settings:
    home: str
    # The user's folders of rules, in the order in which they are read.
    rule_folders: tuple[str, ...]
    documents: str
    servers_file: str
    disabled_tools: list[str]
    # Plugins of code go by the path of a module, and those of the shared format by name.
    disabled_plugins: list[str]
    starts_in_plan_mode: bool
    window: int | None


def read_settings(step: Step, platform: str) -> Settings:
    workspace = step.workspace

    def named(variable: str, *usual: str) -> str:
        return paths.join(workspace.cwd, workspace.env.get(variable, "").strip() or paths.join(*usual))

    home = named("CLINE_DIR", workspace.home, ".cline")
    folder = paths.join(named("CLINE_DATA_DIR", home, "data"), "settings")
    values = step.settings(named("CLINE_GLOBAL_SETTINGS_PATH", folder, "global-settings.json"), parse_json)
    providers = step.settings(named("CLINE_PROVIDER_SETTINGS_PATH", folder, "providers.json"), parse_json)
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
        window=window if type(window) is int and window > 0 else None,
    )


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
