"""What Qwen Code's settings, variables, list of trusted folders and ignore files decide."""

from itertools import islice, takewhile
from typing import Any, NamedTuple

from rulescope.agents.base import Agent
from rulescope.agents.gemini import layers as gemini
from rulescope.agents.gemini.layers import Family, Layers, from_home, parse_commented, read_strictly
from rulescope.agents.qwen import NAMES
from rulescope.agents.settings_keys import Keys
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.globs import gitignore
from rulescope.formats.settings import strings
from rulescope.workspace.snapshot import Snapshot

KEYS = Keys(
    agent="Qwen Code",
    known=(
        *("context.fileName", "context.importFormat", "context.includeDirectories"),
        *("context.loadFromIncludeDirectories", "context.fileFiltering.customIgnoreFiles", "general.outputStyle"),
        *("skills.disabled", "skills.defaultDisabled", "skills.disabledLevels", "skills.directories"),
        *("memory.enableManagedAutoMemory", "mcpServers", "mcp.allowed", "mcp.excluded"),
    ),
    obsolete={
        "contextFileName": "context.fileName",
        "memoryImportFormat": "context.importFormat",
        "includeDirectories": "context.includeDirectories",
        "loadMemoryFromIncludeDirectories": "context.loadFromIncludeDirectories",
        "allowMCPServers": "mcp.allowed",
        "excludeMCPServers": "mcp.excluded",
    },
    free=("agents", "env", "hooks", "modelProviders"),
)
FAMILY = Family(
    keys=KEYS,
    folder=".qwen",
    prefix="QWEN_CODE",
    managed=("/etc/qwen-code", "/Library/Application Support/QwenCode", "C:\\ProgramData\\qwen-code"),
    # It has no value to fall back on, so the last group never matches.
    variable=r"\$(?:(\w+)|\{([^}]{1,200})\}|((?!)))",
)
_MIGRATED = {**KEYS.obsolete, "model": "model.name", "folderTrust": "security.folderTrust.enabled"}
_DISTRUSTED = Reason("setting", "Qwen Code is set not to trust this folder, so it does not use the project's file.")
_UNASKED = Reason("setting", "Qwen Code's folder trust is on, and you have not yet trusted this folder.")


class Settings(NamedTuple):
    home: str
    layers: Layers
    # Why the project's files are not used, if they are not.
    distrust: Reason | None
    # The variable that switches off all that is not built in, if one is set.
    switch: str | None
    names: tuple[str, ...]
    flat: bool
    # The folders from which it looks upward for its files.
    starts: tuple[str, ...]
    ignore_files: tuple[str, ...]

    @property
    def switched_off(self) -> Reason | None:
        text = f"With {self.switch} set, Qwen Code does not load it."
        return Reason("setting", text) if self.switch else None


def read_settings(agent: Agent, step: Step) -> Settings:
    workspace = step.workspace
    home = from_home(workspace.env.get("QWEN_HOME") or "~/.qwen", workspace.home, workspace.cwd)
    layers = Layers(agent, step, FAMILY, home, lambda path: read_strictly(step, path, _parse, KEYS.agent))
    distrust = _distrust(step, home, layers)
    if workspace.cwd != workspace.home:
        project = paths.join(workspace.cwd, ".qwen", "settings.json")
        values = step.settings(project, _parse, effect="Qwen Code keeps a copy, and empties this file")
        if not distrust:
            layers.add_project(project, values)
    layers.env_files = _env_files(step.snapshot, home, is_trusted=not distrust)
    layers.note_slips(step)
    named = layers.last("context", "fileName")
    names = [name.strip() for name in strings([named] if isinstance(named, str) else named) if name.strip()]
    gemini.note_dead_names(step, layers, home, names, NAMES)
    folders = gemini.included_folders(step, layers, workspace.home, "Qwen Code passes over it")
    custom = layers.last("context", "fileFiltering", "customIgnoreFiles")
    switches = ("QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE")
    return Settings(
        home=home,
        layers=layers,
        distrust=distrust,
        switch=next((name for name in switches if _is_true(layers.variable(name))), None),
        names=tuple(dict.fromkeys(name.lstrip("/") for name in names)) or NAMES,
        flat=layers.last("context", "importFormat") == "flat",
        starts=folders if layers.last("context", "loadFromIncludeDirectories") else folders[:1],
        ignore_files=(".qwenignore", *((".agentignore", ".aiignore") if custom is None else strings(custom))),
    )


def ignored_by(snapshot: Snapshot, settings: Settings, path: str) -> str | None:
    """The file in the start folder that makes it refuse to read the path. May raise `LimitError`."""
    cwd = snapshot.workspace.cwd
    for name in settings.ignore_files if paths.inside(path, cwd) else ():
        if paths.inside(file := paths.join(cwd, name), cwd):
            patterns = snapshot.read(file).without_bom.splitlines()
            if gitignore(patterns, ignore_case=True).matches(paths.relative(path, cwd)):
                return name
    return None


def _is_true(value: str | None) -> bool:
    return (value or "").strip().lower() in ("1", "true", "yes", "on")


def _parse(text: str) -> Any:
    """It moves the keys of its first versions to their new places, unless the file says that it is of a later one."""
    values = parse_commented(text)
    if isinstance(version := values.get("$version"), int) and version >= 2:
        return values
    for old in [key for key in _MIGRATED if key in values and not isinstance(values[key], dict)]:
        *tables, name = _MIGRATED[old].split(".")
        value, table = values.pop(old), values
        for key in tables:
            if not isinstance(table.get(key), dict):
                table[key] = {}
            table = table[key]
        table[name] = value
    return values


def _distrust(step: Step, home: str, layers: Layers) -> Reason | None:
    if not layers.last("security", "folderTrust", "enabled"):
        return None
    level = gemini.trust_level(step, FAMILY, home)
    if level is None:
        return _UNASKED.doubted("Unless it is run with -p, it asks you.")
    return _DISTRUSTED if level == "DO_NOT_TRUST" else None


def _env_files(snapshot: Snapshot, home: str, *, is_trusted: bool) -> list[str]:
    """The nearest one of the project's, and then the user's own."""
    workspace = snapshot.workspace
    folders = takewhile(lambda up: up != workspace.home, paths.upward(workspace.cwd) if is_trusted else ())
    candidates = (paths.join(folder, name) for folder in folders for name in (".qwen/.env", ".env"))
    users = (paths.join(home, ".env"), paths.join(workspace.home, ".qwen/.env"), paths.join(workspace.home, ".env"))
    return [*islice(filter(snapshot.kind, candidates), 1), *users]
