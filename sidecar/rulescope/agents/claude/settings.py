"""The few of Claude Code's settings that decide what it loads."""

import os
import re
import string
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from rulescope.agents.claude.layers import Layers
from rulescope.agents.claude.syntax import permission_glob
from rulescope.agents.claude.window import window_of
from rulescope.agents.helpers import added_folders
from rulescope.agents.settings_keys import note_key
from rulescope.agents.step import Step
from rulescope.core import limits, paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.formats import globs
from rulescope.formats.settings import dig, strings

# The built-in plugin that reads AGENTS.md answers to both names.
PLUGIN_IDS = ("cc-plugin-agents-md@builtin", "agents-md@builtin")
FALLBACK, BOTH, CLAUDE_ONLY, MANAGED_ONLY = MODES = (
    "claude-md-or-agents-md",
    "claude-md-and-agents-md",
    "claude-md",
    "managed-only",
)
# The values of the option's older name, `projectInstructions`.
OLDER_MODES = {"agents-fallback": FALLBACK, "both": BOTH, "none": MANAGED_ONLY}
# The name of a project's folder under `projects` is cut to this, and then ends in a hash of the whole path.
PROJECT_NAME_CHARACTERS = 200
# A file that comes after launch may fill a twentieth of the window, or else this much.
LEAST_LATER_CHARACTERS = 40_000
READS_ADDED = "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"


class Settings(NamedTuple):
    # The user's own folder, and the administrator's.
    home: str
    managed: str
    # The administrator's file that sets `claudeMd`, and that text.
    managed_text: tuple[str, str] | None
    is_excluded: Callable[[str], bool]
    # Whether `permissions.deny` forbids reading a path. This holds for a project's files, not for the user's own.
    is_denied: Callable[[str], bool]
    # Which instruction files the AGENTS.md plugin is set to load, and whether it runs at all.
    mode: str
    plugin: bool
    # Whether the user has approved imports from outside the start folder.
    approved: bool
    memory: str
    # The settings file that moves the memory, if one does.
    memory_named_by: str | None
    memory_enabled: bool
    # Why every file is turned off, if it is; and whether all are but the administrator's.
    disabled: Reason | None
    is_restricted: bool
    # Whether anything may arrive after launch; CLAUDE_CODE_DISABLE_ATTACHMENTS forbids it.
    attaches: bool
    follows_mentions: bool
    # In a worktree inside its main checkout, that checkout's folders: their checked-in files are passed over.
    outer: tuple[str, ...]
    window: int
    # Where a file that comes after launch is cut.
    later_characters: int
    # The folders given with --add-dir, and whether their instruction files are read.
    added: tuple[str, ...]
    reads_added: bool
    # The folders in which work on a file can bring rules.
    working: tuple[str, ...]


def read_settings(step: Step, layers: Layers) -> Settings:
    workspace, last, switch = step.workspace, layers.last, layers.switch
    memory, named_by = _memory_folder(step, layers)
    memory_off = layers.is_restricted or switch("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    window, added = window_of(layers), added_folders(step)
    text, text_source = layers.policy.last("claudeMd"), layers.policy.source("claudeMd")
    return Settings(
        home=layers.home,
        managed=layers.managed,
        managed_text=(text_source, text) if text_source and isinstance(text, str) and text.strip() else None,
        is_excluded=_excludes(step, layers.files),
        is_denied=_denials(step, layers.unless("allowManagedPermissionRulesOnly").files, layers.home),
        mode=_mode(layers),
        plugin=all(last("enabledPlugins", name) is not False for name in PLUGIN_IDS),
        approved=layers.project_state(step, "hasClaudeMdExternalIncludesApproved") is True,
        memory=paths.join(memory, "MEMORY.md"),
        memory_named_by=named_by,
        memory_enabled=last("autoMemoryEnabled") is not False if memory_off is None else not memory_off,
        disabled=layers.turned_off("instruction files", "CLAUDE_CODE_DISABLE_CLAUDE_MDS"),
        is_restricted=layers.is_restricted,
        window=window.tokens,
        later_characters=max(LEAST_LATER_CHARACTERS, window.characters // 20),
        attaches=not switch("CLAUDE_CODE_DISABLE_ATTACHMENTS"),
        follows_mentions=not switch("CLAUDE_CODE_DISABLE_FILE_MENTIONS"),
        outer=tuple(paths.between(layers.project, layers.root or workspace.cwd)[:-1]),
        added=added,
        reads_added=bool(switch(READS_ADDED)),
        working=(workspace.cwd, *added, *_additional_directories(step, layers)),
    )


def _memory_folder(step: Step, layers: Layers) -> tuple[str, str | None]:
    """With the settings file that moves it, if one does."""
    named = re.sub(r"^~(?=/)", lambda _: step.workspace.home, layers.last("autoMemoryDirectory") or "")
    if os.path.isabs(named):
        return named, layers.source("autoMemoryDirectory")
    name = layers.env.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    if not (layers.env.get("CLAUDE_CONFIG_DIR") and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)):
        name = project_folder_name(layers.project)
    return paths.join(layers.home, "projects", name, "memory"), None


def _additional_directories(step: Step, layers: Layers) -> list[str]:
    """Those of a project's checked-in settings count only once the user has trusted it."""
    workspace, files = step.workspace, dict(layers.files)
    checked_in = paths.join(workspace.cwd, ".claude/settings.json")
    if not paths.inside(checked_in, layers.home) and layers.project_state(step, "hasTrustDialogAccepted") is not True:
        files.pop(checked_in, None)
    names = layers._replace(files=files).every("permissions", "additionalDirectories")[: limits.IMPORTS]
    return [paths.join(workspace.cwd, re.sub(r"^~(?=/|$)", lambda _: workspace.home, name)) for name in names]


def project_folder_name(project: str) -> str:
    """Claude Code works on UTF-16 code units, so an emoji becomes two dashes."""
    units = memoryview(project.encode("utf-16", "surrogatepass")).cast("H")[1:]
    name = re.sub(r"[^a-zA-Z0-9]", "-", "".join(map(chr, units)))
    if len(name) <= PROJECT_NAME_CHARACTERS:
        return name
    unsigned = reduce(lambda total, unit: (total * 31 + unit) % 2**32, units, 0)
    number, digits = min(unsigned, 2**32 - unsigned), ""
    while number:
        number, digit = divmod(number, 36)
        digits = (string.digits + string.ascii_lowercase)[digit] + digits
    return f"{name[:PROJECT_NAME_CHARACTERS]}-{digits}"


def _mode(layers: Layers) -> str:
    """A project's settings have no say in it."""
    files = [*reversed(layers.policy.files.values()), layers.files.get(paths.join(layers.home, "settings.json"))]

    def option(name: str) -> Any:
        values = (dig(file, "pluginConfigs", plugin, "options", name) for file in files for plugin in PLUGIN_IDS)
        return next(filter(None, values), None)

    mode, older = option("instructionFiles"), option("projectInstructions")
    if mode in MODES and mode != FALLBACK:
        return str(mode)
    return OLDER_MODES.get(str(older), CLAUDE_ONLY) if older else FALLBACK


def _excludes(step: Step, layers: dict[str, Any]) -> Callable[[str], bool]:
    """Each pattern stands alone, so `!x` leaves out everything but x."""
    tests: list[tuple[globs.Glob, bool]] = []
    for path, layer in layers.items():
        try:
            patterns = strings(dig(layer, "claudeMdExcludes"))
            # The limit is on all of the patterns together.
            globs.expand_braces(patterns)
            for pattern in patterns:
                if re.match(r"[\w.-]+(?:/|$)", relative := pattern.removeprefix("./")):
                    text = f"Claude Code tries claudeMdExcludes on whole paths, so {pattern} leaves nothing out."
                    note_key(step, path, ["claudeMdExcludes"], f"{text} Write **/{relative}.")
                tests.append((globs.anchored(_spellings(step, pattern.removeprefix("!"))), pattern.startswith("!")))
        except LimitError as error:
            step.note("limit", path, None, f"claudeMdExcludes is left out: {error}.")
    if not tests:
        return _never
    return lambda path: any(glob.matches(path.replace(os.sep, "/")) != negated for glob, negated in tests)


def _never(path: str) -> bool:
    """Most people leave nothing out, and every rule is asked about at every step."""
    return False


def _spellings(step: Step, pattern: str) -> list[str]:
    """An exclude in our plain dialect. One that starts in a linked folder also covers that folder's real path."""
    pattern = re.sub(r"@?\(([^()|]*\|[^()]*)\)", lambda group: f"{{{group[1].replace('|', ',')}}}", pattern)
    # A first `*` stands for the nothing before the first slash, or on Windows for the drive.
    pattern = re.sub(r"^\*/", "/" if os.sep == "/" else "*/", pattern.removeprefix("./"))
    spellings = [pattern]
    if fixed := re.match(r"/[^*?\[{\0]*(?=/)", pattern):
        spellings.append(step.snapshot.real(fixed[0]).replace(os.sep, "/") + pattern[fixed.end() :])
    return [*spellings, *(spelling.removesuffix("/**") for spelling in spellings)]


def _denials(step: Step, layers: dict[str, Any], home: str) -> Callable[[str], bool]:
    cwd = step.workspace.cwd
    tests: list[tuple[str, globs.Glob]] = []
    for path, layer in layers.items():
        # The folder from which each form of path is taken.
        bases = {
            "//": paths.upward(cwd)[-1],
            "~/": step.workspace.home,
            "/": home if paths.inside(path, home) else cwd,
        }
        patterns: dict[str, list[str]] = {}
        for permission in strings(dig(layer, "permissions", "deny")):
            if found := re.fullmatch(r"Read(?:\((//|~/|/)?(?:\./)?(.+)\))?", permission):
                prefix, rest = (found[1], found[2]) if found[2] else ("//", "**")
                base = bases.get(prefix, cwd)
                if prefix == "//" and os.sep != "/" and re.match(r"[A-Za-z]/", rest):
                    # On Windows, a drive is written as `//c/`.
                    base, rest = paths.join(f"{rest[0]}:/"), rest[2:]
                # A relative pattern holds in each added folder too.
                for folder in (base,) if prefix else (base, *added_folders(step)):
                    patterns.setdefault(folder, []).append(f"/{rest}" if prefix else rest)
        try:
            tests += [(base, permission_glob(lines)) for base, lines in patterns.items()]
        except LimitError as error:
            step.note("limit", path, None, f"permissions.deny is left out: {error}.")
    if not tests:
        return _never
    return lambda path: any(
        paths.inside(path, base) and glob.matches(paths.relative(path, base)) for base, glob in tests
    )
