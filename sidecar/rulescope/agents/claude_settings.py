"""The few of Claude Code's settings that decide which instruction files it loads."""

import os
import re
from dataclasses import dataclass

from rulescope import paths
from rulescope.agents.step import Step
from rulescope.formats import globs
from rulescope.formats.settings import dig, parse_json, strings
from rulescope.limits import LimitError
from rulescope.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Settings:
    home: str
    excludes: globs.Glob
    # Which instruction files the built-in AGENTS.md plugin is set to load.
    mode: str
    # Whether the user has approved imports from outside the start folder.
    approved: bool
    memory: str
    # In a worktree inside its main checkout, that checkout's folders: their checked-in files are passed over.
    outer: tuple[str, ...]


def read_settings(step: Step) -> Settings:
    snapshot, workspace = step.snapshot, step.workspace
    home = workspace.user_folder("CLAUDE_CONFIG_DIR", ".claude")
    root = snapshot.nearest(workspace.cwd) or workspace.cwd
    project = _main_checkout(snapshot, root)
    files = dict.fromkeys(
        [
            paths.join(home, "settings.json"),
            paths.join(workspace.cwd, ".claude/settings.json"),
            paths.join(root, ".claude/settings.local.json"),
            paths.join(workspace.cwd, ".claude/settings.local.json"),
        ]
    )
    layers = {path: step.settings(path, parse_json) for path in files}
    excludes: list[str] = []
    for path, layer in layers.items():
        try:
            excludes += map(globs.affordable, globs.expand_braces(strings(dig(layer, "claudeMdExcludes"))))
        except LimitError as error:
            step.note("limit", path, None, f"claudeMdExcludes is left out: {error}.")
    mode = dig(next(iter(layers.values())), "pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
    state = paths.join(workspace.user_folder("CLAUDE_CONFIG_DIR", "."), ".claude.json")
    approved = dig(step.settings(state, parse_json), "projects", project, "hasClaudeMdExternalIncludesApproved")
    return Settings(
        home=home,
        excludes=globs.anchored(excludes),
        mode=mode if isinstance(mode, str) else "",
        approved=approved is True,
        memory=paths.join(home, "projects", re.sub(r"[^a-zA-Z0-9]", "-", project), "memory", "MEMORY.md"),
        outer=tuple(paths.between(project, root)[:-1]),
    )


def _main_checkout(snapshot: Snapshot, root: str) -> str:
    pointer = snapshot.read(paths.join(root, ".git")).text.strip()
    if pointer.startswith("gitdir:"):
        folder = paths.join(root, pointer.removeprefix("gitdir:").strip())
        if common := snapshot.read(paths.join(folder, "commondir")).text.strip():
            return os.path.dirname(paths.join(folder, common))
    return root
