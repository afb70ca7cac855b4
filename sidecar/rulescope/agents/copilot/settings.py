"""VS Code's settings for the Local harness, and the folder of the user's profile."""

from typing import Any

from rulescope.agents.copilot import DEFAULTS
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.formats.settings import dig, parse_jsonc
from rulescope.workspace.roots import Workspace


def profile_folder(workspace: Workspace, platform: str) -> str:
    """That of the default profile of VS Code itself. Insiders and other builds have folders of their own."""
    if workspace.env.get("VSCODE_PORTABLE"):
        return paths.join(workspace.user_folder("VSCODE_PORTABLE", ""), "user-data", "User")
    usual = {
        "win32": workspace.user_folder("APPDATA", "AppData/Roaming"),
        "darwin": paths.join(workspace.home, "Library/Application Support"),
    }.get(platform) or workspace.user_folder("XDG_CONFIG_HOME", ".config")
    return paths.join(workspace.user_folder("VSCODE_APPDATA", usual), "Code", "User")


def read_settings(step: Step, profile: str) -> dict[str, Any]:
    """What the editor told us, else the workspace's settings over the user's."""
    root = step.workspace.root
    files = [paths.join(profile, "settings.json")]
    # These settings hold for a whole window. Among several folders, VS Code does not take them from any one.
    files += [paths.join(root.path, ".vscode", "settings.json")] if len(step.workspace.roots) == 1 else []
    is_told = all(root.settings.get(name) is not None for name in DEFAULTS)
    layers = [] if is_told else [step.settings(path, parse_jsonc) for path in files]
    found = {}
    for name, default in DEFAULTS.items():
        told = root.settings.get(name)
        written = [dig(layer, name) for layer in layers] if told is None else [told]
        values: list[Any] = [default, *(value for value in written if isinstance(value, type(default)))]
        found[name] = _locations(values) if isinstance(default, dict) else values[-1]
    return found


def _locations(tables: list[dict[str, object]]) -> dict[str, bool]:
    """Tables are merged key by key. A switch may be written as text, and any other value is passed over."""
    merged = {name.strip(): str(value).strip().lower() for table in tables for name, value in table.items()}
    return {name: value == "true" for name, value in merged.items() if name and value in ("true", "false")}
