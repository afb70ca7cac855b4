"""Codex's layers of settings, and the few keys that decide which instruction files it loads, and how much of them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rulescope.agents.base import Agent
from rulescope.agents.codex import NAMES
from rulescope.agents.codex.window import Model, model_of
from rulescope.agents.helpers import managed_folder
from rulescope.agents.settings_keys import Keys, note_key, note_slips, peek
from rulescope.agents.step import Step
from rulescope.agents.worktrees import main_checkout, marked_root
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_toml, strings
from rulescope.workspace.snapshot import Snapshot

# In bytes, for all of a project's files together.
BUDGET = 32_768
VALID: dict[str, Callable[[Any], bool]] = {
    "project_doc_max_bytes": lambda value: type(value) is int and value >= 0,
    "project_doc_fallback_filenames": lambda value: value == strings(value),
    "project_root_markers": lambda value: value == strings(value),
    "model": lambda value: isinstance(value, str),
    "model_context_window": lambda value: type(value) is int,
}
_REFUSAL = "Codex does not start with this file"
KEYS = Keys(
    agent="Codex",
    known=(
        *VALID,
        *("model_instructions_file", "developer_instructions"),
        *("skills.max_context_tokens", "skills.include_instructions", "features.omit_skill_descriptions"),
        "mcp_servers",
    ),
    obsolete={"experimental_instructions_file": "model_instructions_file"},
    free=("agents", "profiles", "shell_environment_policy"),
)


class Settings(NamedTuple):
    home: str
    # The administrator's folder.
    managed: str
    model: Model
    # The folders from the project root down to the start folder.
    chain: list[str]
    names: tuple[str, ...]
    budget: int
    untrusted: bool
    # Where the project may have a config.toml, from the root down.
    configs: list[str]
    # All the files in force, of which a later one wins, and those that Codex ignores for lack of trust.
    files: list[str]
    ignored: list[str]


def read_settings(step: Step, agent: Agent) -> Settings:
    snapshot, cwd, platform = step.snapshot, step.workspace.cwd, agent.target.platform
    home = step.workspace.user_folder("CODEX_HOME", ".codex")
    managed = managed_folder(agent, step.workspace, "/etc/codex", windows=r"C:\ProgramData\OpenAI\Codex")
    # The files that a project's settings override, and the one that overrides them.
    below = [paths.join(folder, "config.toml") for folder in (managed, home)]
    above = [] if platform == "win32" else [paths.join(managed, "managed_config.toml")]
    own = {path: _layer(step, path, is_own=True) for path in (*below, *above)}
    outer = list(own.values())
    markers = _merged(outer).get("project_root_markers", [".git"])
    checkout = marked_root(snapshot)
    repository = checkout and (
        checkout if snapshot.is_folder(paths.join(checkout, ".git")) else main_checkout(step, checkout)
    )
    # Unlike the search for AGENTS.md, this passes a `.git` folder that has no HEAD.
    root = marked_root(snapshot, markers) or cwd
    configs = {
        paths.join(folder, ".codex", "config.toml"): _trust(platform, outer, folder, root, repository) == "trusted"
        for folder in paths.between(root, cwd)
        if paths.join(folder, ".codex") != home
    }
    trusted = [path for path in configs if configs[path]]
    files = [*below, *trusted, *above]
    layers = [own[path] if path in own else _layer(step, path) for path in files]
    for path in (path for path in configs if not configs[path]):
        _note_untrusted(step, path)
    merged = _merged(layers)
    fallbacks = (name.strip() for name in merged.get("project_doc_fallback_filenames", []))
    return Settings(
        home=home,
        managed=managed,
        model=model_of(merged.get("model"), merged.get("model_context_window")),
        chain=paths.between(snapshot.nearest(cwd, markers) or cwd, cwd),
        names=tuple(dict.fromkeys([*NAMES, *(name for name in fallbacks if name.strip(".") and "/" not in name)])),
        budget=merged.get("project_doc_max_bytes", BUDGET),
        untrusted=_trust(platform, layers, cwd, repository) == "untrusted",
        configs=list(configs),
        files=files,
        ignored=[path for path in configs if not configs[path]],
    )


def ignored_budget(snapshot: Snapshot, settings: Settings) -> str:
    """A sentence on the budget that the project's own settings would set if Codex trusted it, if that is another."""
    for path in reversed(settings.configs):
        budget = dig(peek(snapshot, path, parse_toml), "project_doc_max_bytes")
        if VALID["project_doc_max_bytes"](budget):
            label = snapshot.workspace.label(path)
            text = f"{label} sets {budget:,} bytes, but Codex ignores that file since the project is not trusted."
            return text if path in settings.ignored and budget != settings.budget else ""
    return ""


def locate(step: Step, name: str, folder: str) -> str:
    """The path that a config.toml in this folder means by a name."""
    return paths.join(step.workspace.home, name[2:]) if name.startswith("~/") else paths.join(folder, name)


def _merged(layers: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {key: layer[key] for layer in layers for key in VALID if key in layer}


def _layer(step: Step, path: str, *, is_own: bool = False) -> dict[str, Any]:
    """The keys that we need of one config.toml. With a wrong value Codex stops, so we show what it would do without."""
    noted = len(step.notes)
    values = step.settings(path, parse_toml, effect=_REFUSAL, halts="always") or {}
    for at, note in enumerate(step.notes[noted:], noted):
        if note.code == "settings" and not note.halts:
            step.notes[at] = replace(note, text=f"{note.text} Codex may refuse the file.", halts="always")
    wrong = [key for key, is_valid in VALID.items() if key in values and not is_valid(values[key])]
    for key in wrong:
        step.halt(path, f"Codex will not start: {key} has a value of the wrong type.")
    if is_own and "profile" in values:
        step.halt(path, "Codex will not start: it no longer takes profile as a key, only --profile.")
    note_slips(step, path, values, KEYS)
    _note_dead_names(step, path, values)
    return {key: values[key] for key in (*VALID, "projects") if key in values and key not in wrong}


def _note_untrusted(step: Step, path: str) -> None:
    """Codex does not read the file, but a fault in it is one for everybody who does trust the project."""
    trial = Step(step.snapshot, "launch")
    values = trial.settings(path, parse_toml, effect=f"For those who trust the project, {_REFUSAL}")
    note_slips(step, path, values, KEYS)
    for note in trial.notes:
        if note.code == "settings" and note.certain:
            step.note("settings", path, note.line, note.text, reason=Reason("does-not-start", note.text))


def _note_dead_names(step: Step, path: str, values: dict[str, Any]) -> None:
    key = "project_doc_fallback_filenames"
    if name := next((name for name in strings(values.get(key)) if "/" in name), None):
        note_key(step, path, [key], f"Codex ignores {name} in {key}, which takes a file's name and no folder.")
    key = "model_instructions_file"
    if isinstance(named := values.get(key), str):
        target = locate(step, named, os.path.dirname(path))
        if not step.snapshot.escapes(target, path) and not step.snapshot.is_file(target):
            text = f"{key} names {step.workspace.label(target)}, which is no file, so Codex does not start."
            text += " The path is taken from the folder of config.toml."
            note_key(step, path, [key], text, target=target, halts="always")


def _trust(platform: str, layers: Sequence[dict[str, Any]], *folders: str | None) -> object:
    """The trust level of the first of these folders that has one."""
    tables = [layer["projects"] for layer in layers[::-1] if isinstance(layer.get("projects"), dict)]
    # On Windows it puts the folder's ASCII letters in lower case, and takes that key before one in another case.
    fold = (lambda path: os.fsencode(path).lower()) if platform == "win32" else os.fsencode
    levels = (
        dig(table, key, "trust_level")
        for wanted in map(fold, filter(None, folders))
        for table in tables
        for key in sorted(table, key=lambda key: (os.fsencode(key) != wanted, key))
        if fold(key) == wanted
    )
    return next(filter(None, levels), None)
