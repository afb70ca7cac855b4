"""What opencode's environment and configuration files decide, and the files that `instructions` entries find."""

import os
import re
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from rulescope.agents.base import Agent
from rulescope.agents.helpers import managed_folder
from rulescope.agents.opencode import CONFIGURATIONS
from rulescope.agents.opencode.configuration import filled, parse, values_of
from rulescope.agents.settings_keys import Keys, note_slips, peek
from rulescope.agents.step import Step
from rulescope.agents.worktrees import git_root
from rulescope.core import limits, paths
from rulescope.core.limits import LimitError
from rulescope.core.model import NoteCode
from rulescope.formats.globs import compiled, expand_braces
from rulescope.formats.settings import dig, strings
from rulescope.workspace import trust
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

KEYS = Keys("opencode", ("instructions",), obsolete={}, free=("agent", "command", "mcp", "mode", "provider"))
# The spellings that its switches take. With any other, opencode does not start.
_ON, _OFF = ("true", "yes", "on", "1", "y"), ("false", "no", "off", "0", "n")
_SWITCHES = ("CLAUDE_CODE", "CLAUDE_CODE_PROMPT", "CLAUDE_CODE_SKILLS", "EXTERNAL_SKILLS")


class Settings(NamedTuple):
    home: str
    # From the start folder up to the git root; without git, to the top of the file system.
    chain: tuple[str, ...]
    reads_claude: bool
    reads_project: bool
    # Each entry of `instructions` as written, with the source that first lists it.
    entries: dict[str, str]
    # The folders that hold skills, commands and agents; and those with the sources of settings, as they are merged.
    folders: tuple[str, ...]
    layers: tuple[str, ...]

    @property
    def sources(self) -> list[str]:
        """Each is a file, but for the start folder, which stands for the variable that holds settings."""
        return [layer for layer in self.layers if layer not in self.folders]


class _OutsideError(Exception):
    """A search would list this folder outside an untrusted workspace. Even the names there are not its own."""


def read_settings(step: Step, agent: Agent) -> Settings:
    workspace, env = step.workspace, step.workspace.env
    top = git_root(step.snapshot) or paths.upward(workspace.cwd)[-1]
    chain = paths.between(top, workspace.cwd)[::-1]
    # This one switch has spellings of its own.
    project = [] if env.get("OPENCODE_DISABLE_PROJECT_CONFIG", "").lower() in ("1", "true") else chain
    usual = paths.join(workspace.user_folder("XDG_CONFIG_HOME", ".config"), "opencode")
    home = workspace.user_folder("OPENCODE_CONFIG_DIR", usual)
    # Among the user's own files the last list replaces the others. Every later list adds to it.
    own = [paths.join(usual, name) for name in ("config.json", *CONFIGURATIONS)]
    files = [paths.join(workspace.cwd, named)] if (named := env.get("OPENCODE_CONFIG")) else []
    files += [path for folder in reversed(project) for path in _configurations(folder)]
    folders = [paths.join(folder, ".opencode") for folder in (*project, workspace.home)]
    folders += [home] if env.get("OPENCODE_CONFIG_DIR") else []
    windows = os.path.join(env.get("ProgramData") or env.get("PROGRAMDATA") or r"C:\ProgramData", "opencode")
    managed = managed_folder(
        agent, workspace, "/etc/opencode", macos="/Library/Application Support/opencode", windows=windows
    )
    last = [workspace.cwd, *_configurations(managed)]
    layers = [*own, *files, usual, *(path for folder in folders for path in (*_configurations(folder), folder)), *last]
    files += [*(path for folder in folders for path in _configurations(folder)), *last]
    files[:0] = [path for path in own if dig(values_of(step, path), "instructions") is not None][-1:]
    entries: dict[str, str] = {}
    for path in files:
        if path != workspace.cwd:
            note_slips(step, path, peek(step.snapshot, path, parse), KEYS)
        for entry in strings(dig(values_of(step, path), "instructions")):
            entries.setdefault(entry, path)
    for name in (f"OPENCODE_DISABLE_{name}" for name in _SWITCHES):
        if env.get(name, "0") not in (*_ON, *_OFF):
            text = f"opencode does not start while {name} is set to something other than {', '.join(_ON + _OFF)}."
            step.halt(workspace.cwd, text)
    reads_claude = not switched(env, "CLAUDE_CODE") and not switched(env, "CLAUDE_CODE_PROMPT")
    return Settings(
        home, tuple(chain), reads_claude, bool(project), entries, (usual, *folders), tuple(dict.fromkeys(layers))
    )


def switched(env: Mapping[str, str], name: str) -> bool:
    return env.get(f"OPENCODE_DISABLE_{name}") in _ON


def _configurations(folder: str) -> list[str]:
    return [paths.join(folder, name) for name in CONFIGURATIONS]


def files_of(step: Step, settings: Settings, entry: str) -> list[str]:
    """The files that an entry finds. A relative one is tried in each folder of the chain, not beside its own file."""
    workspace, source = step.workspace, settings.entries[entry]
    if not step.may_import(source) or not (pattern := filled(step, source, entry)):
        return []
    if pattern.startswith(("https://", "http://")):
        text = "instructions holds a URL. opencode fetches and sends its text; Rulescope does not, so it is left out."
        step.note("not-read", source, None, text, certain=False)
        return []
    pattern = paths.join(workspace.home, pattern[2:]) if pattern.startswith("~/") else pattern
    folders = list(settings.chain if settings.reads_project else [settings.home])
    absolute = os.path.isabs(pattern)
    if absolute:
        folder, pattern = os.path.split(pattern)
        folders = [paths.join(folder)]
    elif "**" in pattern and len(paths.upward(folders[-1])) == 1:
        folders = [folder for folder in folders if workspace.root_of(folder)]
        text = f"Outside git, opencode searches the whole disk for {entry}. Rulescope searched only the workspace."
        step.note("not-read", source, None, text, certain=False)
    pattern = re.sub(r"@\(([^()]*)\)", lambda group: "{" + group[1].replace("|", ",") + "}", pattern)
    if re.search(r"[?*+!@]\(", pattern):
        text = f"Rulescope does not read the extended pattern {entry}, so what it finds is not known."
        step.note("not-read", source, None, text, certain=False)
        return []
    try:
        found = [
            path for folder in folders for path in _search(step.snapshot, folder, pattern, source, dots=not absolute)
        ]
    except _OutsideError as outside:
        text = f"{entry} searches outside this untrusted workspace, so what it finds is not known."
        step.note("untrusted", source, None, text, reason=trust.refusal(str(outside)), certain=False)
        return []
    except LimitError as error:
        step.note("limit", source, None, f"What {entry} finds is not known: {error}.", certain=False)
        return []
    if not found and workspace.root_of(source) and source != workspace.cwd:
        lines = step.snapshot.read(source).text.split("\n")
        line = next((number for number, text in enumerate(lines, 1) if f'"{entry}"' in text), None)
        # What a file or a variable holds may be a secret.
        is_filled = "{file:" in entry or "{env:" in entry
        target = paths.join(folders[-1], pattern) if folders and not is_filled else None
        code: NoteCode = "settings" if is_filled or _is_pattern(pattern) else "broken-import"
        text = f"The instructions entry {entry} {step.absence(target)}, so nothing is sent for it."
        step.note(code, source, line, text, target=target, written=entry)
    return found


def _is_pattern(text: str) -> bool:
    return bool(re.search(r"[*?\[{\\]", text))


@per_files
def _search(snapshot: Snapshot, top: str, pattern: str, source: str, *, dots: bool) -> list[str]:
    """Shallow files first, and those of one folder in the reverse of the file system's order, as opencode has them."""
    found: dict[str, None] = {}
    pending = deque((top, tuple(spelled.split("/"))) for spelled in expand_braces([pattern]))
    visited = 0
    while pending:
        path, parts = pending.popleft()
        while parts and not _is_pattern(parts[0]):
            path, parts = paths.join(path, parts[0]), parts[1:]
        if not parts:
            found |= {path: None} if snapshot.exists(path) and not snapshot.is_folder(path) else {}
            continue
        if snapshot.escapes(path, source) and snapshot.is_folder(path):
            raise _OutsideError(path)
        names = snapshot.names(path)[::-1]
        if (visited := visited + len(names) + 1) > limits.WALKED_FILES:
            raise LimitError(f"the search goes past Rulescope's limit of {limits.WALKED_FILES:,} files")
        if parts[0] != "**":
            fits = compiled(parts[0], dots=dots)
            pending.extendleft((paths.join(path, name), parts[1:]) for name in reversed(names) if fits(name))
            continue
        rest = parts[1:] or ("*",)
        pending.appendleft((path, rest))
        for child in (os.path.join(path, name) for name in names if dots or not name.startswith(".")):
            # `**` goes no further than into a linked folder, and at the start of a pattern not even that far.
            if snapshot.is_folder(child) and not (snapshot.is_link(child) and pattern.startswith("**")):
                pending.append((child, rest if snapshot.is_link(child) else parts))
    return list(found)
