"""What Gemini CLI's settings, its list of trusted folders and its ignore files decide."""

import os
import re
from itertools import islice
from typing import Any, NamedTuple

from rulescope.agents.base import Agent
from rulescope.agents.gemini import NAME, SPEC
from rulescope.agents.gemini.layers import (
    Family,
    Layers,
    included_folders,
    note_dead_names,
    parse_commented,
    read_strictly,
    trust_level,
)
from rulescope.agents.settings_keys import Keys
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.formats import bom
from rulescope.formats.globs import gitignore
from rulescope.formats.settings import SettingsError, dig, parse_jsonc, strings
from rulescope.workspace.snapshot import Snapshot

_OFF_LIMITS = re.compile(r"node_modules|\.git|\.env|\.env\.(?!(?:example|sample|template|dist)$).*|gha-creds-.*\.json")
KEYS = Keys(
    agent="Gemini CLI",
    known=(
        *("context.fileName", "context.importFormat", "context.includeDirectories", "context.memoryBoundaryMarkers"),
        *("context.fileFiltering.respectGitIgnore", "context.fileFiltering.respectGeminiIgnore"),
        "context.fileFiltering.customIgnoreFilePaths",
        *("skills.disabled", "mcpServers", "mcp.allowed", "mcp.excluded"),
    ),
    obsolete={
        "contextFileName": "context.fileName",
        "context.contextFileName": "context.fileName",
        "memoryImportFormat": "context.importFormat",
        "fileFiltering": "context.fileFiltering",
        "allowMCPServers": "mcp.allowed",
        "excludeMCPServers": "mcp.excluded",
    },
    free=("agents", "hooks", "modelConfigs"),
)
FAMILY = Family(
    keys=KEYS,
    folder=".gemini",
    prefix="GEMINI_CLI",
    managed=("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:\\ProgramData\\gemini-cli"),
    variable=r"\$(?:(\w+)|\{([^}]{1,200}?)(?::-([^}]{0,4000}))?\})",
)
# Gemini CLI takes every other model to have the usual window.
_WINDOWS = {"gemma-4-31b-it": 256_000, "gemma-4-26b-a4b-it": 256_000}


class Settings(NamedTuple):
    home: str
    trusted: bool
    layers: Layers
    names: tuple[str, ...]
    markers: tuple[str, ...]
    flat: bool
    # The start folder, then those that settings add. Its tools reach nothing else.
    folders: tuple[str, ...]
    # Where it keeps its private memory of this project, if it has been started here before.
    memory: str | None
    respects_gitignore: bool
    # The other files in the start folder whose patterns keep its tools out.
    ignore_files: tuple[str, ...]
    window: int


def read_settings(agent: Agent, step: Step) -> Settings:
    workspace = step.workspace
    user = workspace.user_folder("GEMINI_CLI_HOME", "")
    home = paths.join(user, ".gemini")
    layers = Layers(agent, step, FAMILY, home, lambda path: read_strictly(step, path, _parse, KEYS.agent))
    trusted = _is_trusted(step, home, layers)
    project = paths.join(workspace.cwd, ".gemini", "settings.json")
    if workspace.cwd != user:
        # A fault in this file stops it even where it would not use the file.
        values = read_strictly(step, project, _parse, KEYS.agent)
        if trusted:
            layers.add_project(project, values)
    if trusted:
        layers.env_files = _env_files(step.snapshot, user, layers.last("advanced", "ignoreLocalEnv") is True)
    layers.note_slips(step)
    named, markers = layers.last("context", "fileName"), layers.last("context", "memoryBoundaryMarkers")
    added = [os.path.normpath(name.strip()) for name in strings([named] if isinstance(named, str) else named)]
    note_dead_names(step, layers, home, added, [NAME])
    slug = dig(step.settings(paths.join(home, "projects.json"), parse_jsonc), "projects", _project_key(agent, step))
    ignore_files = [] if layers.last("context", "fileFiltering", "respectGeminiIgnore") is False else [".geminiignore"]
    model = layers.variable("GEMINI_MODEL") or layers.last("model", "name")
    return Settings(
        home=home,
        trusted=trusted,
        layers=layers,
        names=tuple(dict.fromkeys([*(name.lstrip("/") for name in added if name != "."), NAME])),
        markers=tuple(
            marker
            for marker in (strings(markers) if isinstance(markers, list) else [".git"])
            if ".." not in marker and not os.path.isabs(marker)
        ),
        flat=layers.last("context", "importFormat") == "flat",
        folders=included_folders(step, layers, user, "`gemini -p` does not start", "sometimes"),
        memory=paths.join(home, "tmp", slug, "memory") if isinstance(slug, str) else None,
        respects_gitignore=layers.last("context", "fileFiltering", "respectGitIgnore") is not False,
        ignore_files=(*ignore_files, *layers.every("context", "fileFiltering", "customIgnoreFilePaths")),
        window=_WINDOWS.get(str(model).strip(), SPEC.window),
    )


def _parse(text: str) -> Any:
    if text.startswith(bom.BOM):
        raise SettingsError("it starts with a byte-order mark", 1)
    return parse_commented(text)


def _project_key(agent: Agent, step: Step) -> str:
    return step.workspace.cwd.lower() if agent.target.platform == "win32" else step.workspace.cwd


def _env_files(snapshot: Snapshot, user: str, skips_local: bool) -> list[str]:
    """The nearest one alone counts."""
    folders = (*paths.upward(snapshot.workspace.cwd), user)
    candidates = (
        paths.join(folder, name)
        for folder in folders
        for name in (".gemini/.env", ".env")
        if not skips_local or name != ".env" or folder == user
    )
    return list(islice(filter(snapshot.kind, candidates), 1))


def _is_trusted(step: Step, home: str, layers: Layers) -> bool:
    """A folder of which nothing is said counts as trusted, since Gemini CLI asks before it starts there."""
    env = step.workspace.env
    if env.get("GEMINI_RESTRICTED_MODE") == "true" or env.get("GEMINI_CLI_TRUST_WORKSPACE") == "false":
        return False
    if env.get("GEMINI_CLI_TRUST_WORKSPACE") == "true" or layers.last("security", "folderTrust", "enabled") is False:
        return True
    return trust_level(step, FAMILY, home) != "DO_NOT_TRUST"


def is_off_limits(path: str, start: str) -> bool:
    """Whether its tools refuse the path whatever the settings say: dependencies, git's own files and secrets."""
    return any(map(_OFF_LIMITS.fullmatch, paths.relative(path, start).lower().split("/")))


def is_ignored(snapshot: Snapshot, settings: Settings, path: str, *, is_folder: bool = False) -> bool:
    """Whether it refuses to read the path. Ignore files above the start folder do not count. May raise `LimitError`."""
    cwd = snapshot.workspace.cwd
    if path == cwd or not paths.inside(path, cwd):
        return False
    patterns: list[str] = []
    if settings.respects_gitignore and snapshot.nearest(cwd):
        patterns += [".git", *_patterns(snapshot, paths.join(cwd, ".git", "info", "exclude"), ".")]
        for folder in paths.between(cwd, os.path.dirname(path)):
            patterns += _patterns(snapshot, paths.join(folder, ".gitignore"), paths.relative(folder, cwd))
    for name in settings.ignore_files:
        patterns += _patterns(snapshot, paths.join(cwd, name), ".")
    # No pattern for files fits this name, so only one for the folder, or for all that is in it, can match.
    name = paths.relative(path, cwd) + ("/\0" if is_folder else "")
    return gitignore(patterns, ignore_case=True).matches(name)


def _patterns(snapshot: Snapshot, path: str, folder: str) -> list[str]:
    """An ignore file's patterns, made relative to the start folder."""
    patterns = []
    for line in map(str.lstrip, snapshot.read(path, via=snapshot.workspace.cwd).without_bom.splitlines()):
        if line and not line.startswith("#"):
            sign, pattern = ("!", line[1:]) if line.startswith("!") else ("", line)
            below = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
            patterns.append(line if folder == "." else f"{sign}/{folder}/{below}")
    return patterns
