"""What Gemini CLI's settings, its list of trusted folders and its ignore files decide."""

import os
import re
from dataclasses import dataclass
from typing import Any

from rulescope.agents.gemini import NAME
from rulescope.agents.settings_keys import Keys, note_key, note_slips
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.formats.globs import gitignore
from rulescope.formats.settings import dig, parse_jsonc, strings
from rulescope.workspace.snapshot import Snapshot

_OFF_LIMITS = re.compile(r"node_modules|\.git|\.env|\.env\.(?!(?:example|sample|template|dist)$).*|gha-creds-.*\.json")
KEYS = Keys(
    agent="Gemini CLI",
    known=(
        *("context.fileName", "context.importFormat", "context.includeDirectories", "context.memoryBoundaryMarkers"),
        *("context.fileFiltering.respectGitIgnore", "context.fileFiltering.respectGeminiIgnore"),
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


@dataclass(frozen=True)
class Settings:
    home: str
    trusted: bool
    # The settings files in force. The last wins.
    files: tuple[str, ...]
    names: tuple[str, ...]
    markers: tuple[str, ...]
    flat: bool
    # The start folder, then those that settings add. Its tools reach nothing else.
    folders: tuple[str, ...]
    # Where it keeps its private memory of this project, if it has been started here before.
    memory: str | None
    respects_gitignore: bool
    respects_geminiignore: bool


def read_settings(step: Step) -> Settings:
    workspace = step.workspace
    user = workspace.user_folder("GEMINI_CLI_HOME", "")
    home = paths.join(user, ".gemini")
    files = [paths.join(home, "settings.json")]
    layers = [step.settings(files[0], parse_jsonc)]
    trusted = _is_trusted(step, home, layers[0])
    if trusted and workspace.cwd != user:
        files.append(paths.join(workspace.cwd, ".gemini", "settings.json"))
        layers.append(step.settings(files[1], parse_jsonc))

    def last(*keys: str) -> Any:
        return next((value for layer in reversed(layers) if (value := dig(layer, "context", *keys)) is not None), None)

    folders = [workspace.cwd]
    for path, layer in zip(files, layers, strict=True):
        note_slips(step, path, layer, KEYS)
        for name in strings(dig(layer, "context", "includeDirectories")):
            folder = paths.join(user, name[2:]) if f"{name}/".startswith("~/") else paths.join(workspace.cwd, name)
            if not step.snapshot.is_folder(folder):
                text = f"context.includeDirectories names {name}, which is no folder, so `gemini -p` does not start."
                step.note("settings", path, None, text, target=folder)
            elif workspace.trusted or not workspace.root_of(path) or workspace.root_of(step.snapshot.real(folder)):
                folders.append(step.snapshot.real(folder))
            else:
                text = f"{name} lies outside this untrusted workspace, so Rulescope did not read it."
                step.note("not-read", path, None, text, target=folder, certain=False)
    named, markers = last("fileName"), last("memoryBoundaryMarkers")
    added = [os.path.normpath(name.strip()) for name in strings([named] if isinstance(named, str) else named)]
    if len(files) > 1 and dig(layers[1], "context", "fileName") and not step.snapshot.read(files[1]).flaw:
        _note_dead_names(step, files[1], home, added)
    project = dig(step.settings(paths.join(home, "projects.json"), parse_jsonc), "projects", workspace.cwd)
    return Settings(
        home=home,
        trusted=trusted,
        files=tuple(files),
        names=tuple(dict.fromkeys([*(name.lstrip("/") for name in added if name != "."), NAME])),
        markers=tuple(
            marker
            for marker in (strings(markers) if isinstance(markers, list) else [".git"])
            if ".." not in marker and not os.path.isabs(marker)
        ),
        flat=last("importFormat") == "flat",
        folders=tuple(dict.fromkeys(folders)),
        memory=paths.join(home, "tmp", project, "memory") if isinstance(project, str) else None,
        respects_gitignore=last("fileFiltering", "respectGitIgnore") is not False,
        respects_geminiignore=last("fileFiltering", "respectGeminiIgnore") is not False,
    )


def _note_dead_names(step: Step, path: str, home: str, names: list[str]) -> None:
    """A list often has a name to spare, so it is only worth a note when none of them is in use."""
    snapshot, root = step.snapshot, step.workspace.root.path
    folders = (home, *paths.upward(step.workspace.cwd))
    if set(names) <= {NAME} or any(snapshot.exists(paths.join(up, name)) for up in folders for name in names):
        return
    endings = tuple(f"/{name}" for name in names)
    if not any(f"/{file}".endswith(endings) for file in snapshot.files(root)):
        text = f"context.fileName names {' and '.join(names)}, but the workspace has no file of that name."
        note_key(step, path, ["context", "fileName"], text)


def _is_trusted(step: Step, home: str, settings: Any) -> bool:
    """A folder of which nothing is said counts as trusted, since Gemini CLI asks before it starts there."""
    env = step.workspace.env
    if env.get("GEMINI_RESTRICTED_MODE") == "true" or env.get("GEMINI_CLI_TRUST_WORKSPACE") == "false":
        return False
    if env.get("GEMINI_CLI_TRUST_WORKSPACE") == "true" or dig(settings, "security", "folderTrust", "enabled") is False:
        return True
    listed = step.settings(paths.join(home, "trustedFolders.json"), parse_jsonc)
    levels = {
        folder: level
        for folder, level in (listed.items() if isinstance(listed, dict) else ())
        if paths.inside(step.workspace.cwd, os.path.dirname(folder) if level == "TRUST_PARENT" else folder)
    }
    return not levels or levels[max(levels, key=len)] != "DO_NOT_TRUST"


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
    if settings.respects_geminiignore:
        patterns += _patterns(snapshot, paths.join(cwd, ".geminiignore"), ".")
    # No pattern for files fits this name, so only one for the folder, or for all that is in it, can match.
    name = paths.relative(path, cwd) + ("/\0" if is_folder else "")
    return gitignore(patterns, ignore_case=True).matches(name)


def _patterns(snapshot: Snapshot, path: str, folder: str) -> list[str]:
    """An ignore file's patterns, made relative to the start folder."""
    patterns = []
    for line in map(str.lstrip, snapshot.read(path).without_bom.splitlines()):
        if line and not line.startswith("#"):
            sign, pattern = ("!", line[1:]) if line.startswith("!") else ("", line)
            below = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
            patterns.append(line if folder == "." else f"{sign}/{folder}/{below}")
    return patterns
