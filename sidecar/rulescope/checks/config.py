"""Reads a repository's `rulescope.toml`, and says which findings it asks for."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rulescope import agents
from rulescope.analysis.team import Team
from rulescope.checks import codes
from rulescope.checks.finding import Finding, Severity
from rulescope.checks.toml_lines import last_key, line_of
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import UsageError
from rulescope.core.value import Value
from rulescope.edits.edit import Edit
from rulescope.formats import globs
from rulescope.formats.headers import split_commas
from rulescope.formats.settings import affordable_toml, invisible_in_toml
from rulescope.workspace.snapshot import Snapshot

NAME = "rulescope.toml"
VERSION = 1
# Files that are older than these keys may have a folder of that name in [ignore-paths].
_LATER_KEYS = ("severity", "max-growth", "count-items")
KEYS = ("version", "agents", "start-folders", "budget", "select", "ignore", "exclude", "ignore-paths", *_LATER_KEYS)
_SEVERITIES: tuple[Severity, ...] = ("error", "advisory")
# How alike two names must be for a suggestion: "claude-code" is near "claude", and "codeium" is not near "codex".
_NEAR = 0.7
# With more names than this, a list of them all is no help.
_MOST_LISTED = 16


class ConfigError(UsageError):
    """A mistake in `rulescope.toml`. `cause` is the message without the place."""

    def __init__(self, path: str, label: str, line: int | None, cause: str) -> None:
        super().__init__(f"{label}{f':{line}' if line else ''}: {cause}")
        self.path, self.line, self.cause = path, line, cause


@dataclass(frozen=True, eq=False)
class Config(Value):
    """A repository's options. `path` is where they are, or would be, and their paths start from its folder."""

    path: str
    # The workspace folder that holds them.
    root: str = ""
    # None leaves it to the files that are present.
    agents: tuple[str, ...] | None = None
    start_folders: tuple[str, ...] = ()
    # Launch tokens, by agent id.
    budgets: Mapping[str, int] = field(default_factory=dict)
    budget_line: int | None = None
    # The most that `diff` lets an agent's tokens grow, by agent id.
    max_growth: Mapping[str, int] = field(default_factory=dict)
    # Whether both limits count the entries of skills, commands and the like, as well as rules.
    counts_items: bool = False
    # By code or group.
    severities: Mapping[str, Severity] = field(default_factory=dict)
    select: tuple[str, ...] = tuple(codes.GROUPS)
    ignore: tuple[str, ...] = ()
    ignore_paths: tuple[tuple[globs.Glob, tuple[str, ...]], ...] = ()
    # The codes and groups that the file or the command line selects by name, rather than leaving them on.
    chosen: tuple[str, ...] = ()
    # The options before a command line changed them.
    as_written: "Config | None" = None

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path)

    @property
    def team(self) -> Team:
        return Team(self.root or self.folder, self.agents, self.start_folders)

    def wants(self, code: str) -> bool:
        """A code outranks its group, and between equals `ignore` outranks `select`."""
        name = next((name for name in (code, codes.group_of(code)) if name in self.ignore + self.select), None)
        return name is not None and name not in self.ignore

    def insists_on(self, code: str) -> bool:
        """Whether the team has asked for a `layout` code, so that it keeps its severity whatever it costs."""
        return code in self.chosen or "layout" in self.chosen

    def reports(self, finding: Finding) -> bool:
        return self.wants(finding.code) and not self.ignores_at(finding.path, finding.code)

    def severity_of(self, code: str) -> Severity | None:
        """The severity that the team has set, if any. A code outranks its group."""
        return self.severities.get(code) or self.severities.get(codes.group_of(code))

    def graded(self, finding: Finding) -> Finding:
        """The finding with the severity that the team has set for it."""
        severity = self.severity_of(finding.code)
        return replace(finding, severity=severity, is_style=False) if severity else finding

    def ignores_at(self, path: str, code: str) -> bool:
        name, names = paths.relative(path, self.folder), {code, codes.group_of(code)}
        return any(names.intersection(ignored) and glob.matches(name) for glob, ignored in self.ignore_paths)

    def overridden(self, select: Sequence[str] = (), ignore: Sequence[str] = ()) -> "Config":
        """These options under a command line's: its `select` replaces theirs, and its `ignore` adds to theirs."""
        for name in (*select, *ignore):
            if name not in codes.NAMES:
                raise UsageError(unknown("code", name, codes.NAMES))
        dropped = {*ignore, *(code for name in ignore for code in codes.GROUPS.get(name, ()))}
        return replace(
            self,
            chosen=tuple(select) or self.chosen,
            as_written=self.as_written or self,
            select=tuple(select) or tuple(name for name in self.select if name not in dropped),
            ignore=(*(name for name in self.ignore if name not in select), *ignore),
        )


def unknown(kind: str, name: str, known: Sequence[str]) -> str:
    """The complaint about a name, with a known one if that is near."""
    from difflib import get_close_matches

    complaint = f"unknown {kind} {name!r}"
    if near := get_close_matches(name.lower(), known, 1, _NEAR):
        return f"{complaint}; the nearest known one is {near[0]!r}"
    return f"{complaint}; the known ones are {', '.join(known)}" if len(known) <= _MOST_LISTED else complaint


def token_count(text: str) -> int | None:
    """The number in `8000` or `8k`."""
    if found := re.fullmatch(r"(\d{1,9})(?:\.0)?|(\d{1,6}(?:\.\d+)?)k", text.strip().lower()):
        return int(found[1]) if found[1] else round(float(found[2]) * 1000)
    return None


def read_config(snapshot: Snapshot, directory: str) -> Config:
    """The options in the directory, or in the nearest folder above it in the workspace. May raise `ConfigError`."""
    root = snapshot.workspace.top_of(directory)
    places = (paths.join(folder, NAME) for folder in reversed(paths.between(root, directory)))
    path = next(filter(snapshot.exists, places), None)
    return replace(_Reader(snapshot, path).config() if path else Config(paths.join(root, NAME)), root=root)


def ignoring(snapshot: Snapshot, directory: str, code: str) -> Edit:
    """The edit that makes `rulescope.toml` ignore a code, keeping its comments. May raise `ConfigError`."""
    return adding(snapshot, directory, "ignore", [code])


def adding(snapshot: Snapshot, directory: str, name: str, more: Sequence[str]) -> Edit:
    """The same for any of its lists."""
    import tomlkit

    file = snapshot.read(read_config(snapshot, directory).path)
    encoding = "utf-8-sig" if file.data.startswith(codecs.BOM_UTF8) else "utf-8"
    text = file.data.decode(encoding)
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    key = next((key for key in document if _spelled(key) == name), name)
    names = document.get(key, "")
    if not isinstance(names, list):
        document[key] = list(dict.fromkeys([*split_commas(names), *more]))
    else:
        names.extend([each for each in more if each not in names])
    written = document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")
    return Edit("create" if file.missing else "rewrite", file.real, written.encode(encoding))


def _spelled(name: str) -> str:
    """`start_folders`, `startFolders` and `Start-Folders` are all one key."""
    return re.sub(r"[_ ]|(?<=[a-z])(?=[A-Z])", "-", name.strip()).lower()


class _Reader:
    """Checks each value, and names the line of the first that is wrong.

    `keys` are a value's key as it is written, after that of its table if it is in one.
    """

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.snapshot, self.path, self.file = snapshot, path, snapshot.read(path)
        self.folder = os.path.dirname(path)
        self.text = self.file.data.decode("utf-8-sig", errors="replace")

    def config(self) -> Config:
        config, seen = Config(self.path), set()
        for key, value in self.parse().items():
            if (name := _spelled(key)) in seen:
                raise self.wrong(f"{key!r} is set twice", key)
            seen.add(name)
            config = self.take(config, name, key, value)
        return config

    def parse(self) -> dict[str, Any]:
        import tomllib

        if fault := self.file.problem or self.file.flaw:
            raise self.error(fault.text, None)
        try:
            return tomllib.loads(affordable_toml(self.text))
        except LimitError as error:
            raise self.error(str(error), None) from None
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else self.text.rstrip().count("\n") + 1
            if cause.startswith(("Cannot overwrite", "Cannot declare")) and (last := last_key(self.text, line)):
                raise self.error(f"{last.name!r} is set twice", last.line) from None
            if unseen := invisible_in_toml(self.text, error):
                raise self.error(f"it is not valid TOML ({unseen})", line) from None
            hint = ' (write key = "text" or key = ["a", "b"], with straight quotes)'
            raise self.error(f"it is not valid TOML: {cause[:1].lower()}{cause[1:]}{hint}", line) from None

    def take(self, config: Config, name: str, key: str, value: Any) -> Config:
        match name:
            case "version":
                if str(value) != str(VERSION):
                    raise self.wrong(f"version {value!r} is not known; this Rulescope reads version {VERSION}", key)
                return config
            case "agents":
                return replace(config, agents=self.names(value, "agent", agents.IDS, key))
            case "start-folders":
                return replace(config, start_folders=tuple(self.start(item, key) for item in self.texts(value, key)))
            case "budget":
                return replace(config, budgets=self.tokens_by_agent(value, key), budget_line=line_of(self.text, [key]))
            case "max-growth":
                return replace(config, max_growth=self.tokens_by_agent(value, key))
            case "count-items":
                if not isinstance(value, bool):
                    raise self.wrong(f"{key!r} takes true or false, without quotes, not {value!r}", key)
                return replace(config, counts_items=value)
            case "severity":
                return replace(config, severities=self.severities(value, key))
            case "select":
                select = self.names(value, "code", codes.NAMES, key)
                return replace(config, select=select, chosen=select)
            case "ignore":
                if isinstance(value, dict):
                    raise self.wrong(f"{key!r} is a list of codes; to ignore codes by path, use [ignore-paths]", key)
                return replace(config, ignore=self.names(value, "code", codes.NAMES, key))
            case "exclude":
                excluded = (self.glob(self.texts(value, key), key), tuple(codes.GROUPS))
                return replace(config, ignore_paths=(*config.ignore_paths, excluded))
            case "ignore-paths":
                return replace(config, ignore_paths=(*config.ignore_paths, *self.ignored_paths(value, key)))
        if name in codes.NAMES:
            raise self.wrong(f'unknown key {key!r}; to turn it off, write ignore = ["{name}"]', key)
        if isinstance(value, dict) and (name == "tool" or any(_spelled(inner) in KEYS for inner in value)):
            raise self.wrong(f"unknown table {key!r}; remove its heading, since the keys belong at the top", key)
        raise self.wrong(unknown("key", key, KEYS), key)

    def table(self, value: dict[str, Any], key: str, allowed: Sequence[str] = ()) -> Iterable[tuple[str, Any]]:
        for inner in value:
            if _spelled(inner) in KEYS and _spelled(inner) not in allowed:
                raise self.wrong(f"{inner!r} has landed inside [{key}]; move it above the first table", key, inner)
        return value.items()

    def ignored_paths(self, value: Any, key: str) -> list[tuple[globs.Glob, tuple[str, ...]]]:
        if not isinstance(value, dict):
            raise self.wrong(f'{key!r} is a table of lines like "docs/**" = ["restated"]; or use \'exclude\'', key)
        if dotted := next((inner for inner in value if isinstance(value[inner], dict)), None):
            raise self.wrong(f'put quotes round the path that starts with {dotted!r}, like "a.md"', key, dotted)
        folders = [name for name in _LATER_KEYS if not isinstance(value.get(name), int)]
        return [
            (self.glob([pattern], key, pattern), self.names(names, "code", codes.NAMES, key, pattern))
            for pattern, names in self.table(value, key, allowed=folders)
        ]

    def severities(self, value: Any, key: str) -> dict[str, Severity]:
        if not isinstance(value, dict):
            raise self.wrong(f'{key!r} is a table of lines like sent-twice = "error"', key)
        found: dict[str, Severity] = {}
        for inner, word in self.table(value, key):
            names = self.names(inner, "code", codes.NAMES, key, inner)
            severity = next((each for each in _SEVERITIES if each == str(word).strip().lower()), None)
            if severity is None:
                cause = f'{inner!r} takes "error" or "advisory", not {word!r}; to turn it off, use \'ignore\''
                raise self.wrong(cause, key, inner)
            if found.keys() & names:
                raise self.wrong(f"{inner!r} is set twice", key, inner)
            found |= dict.fromkeys(names, severity)
        return found

    def texts(self, value: Any, *keys: str) -> list[str]:
        if isinstance(value, str):
            return split_commas(value)
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise self.wrong(f'{keys[-1]!r} takes a list of quoted names, like ["a", "b"]', *keys)
        return [item.strip() for item in value]

    def names(self, value: Any, kind: str, known: Sequence[str], *keys: str) -> tuple[str, ...]:
        found = []
        for item in (item for text in self.texts(value, *keys) for item in split_commas(text)):
            name = next((name for name in (item.lower(), _spelled(item)) if name in known), None)
            if name is None:
                raise self.wrong(f"{unknown(kind, item, known)} (in {keys[0]!r})", *keys, item=item)
            found.append(name)
        return tuple(dict.fromkeys(found))

    def start(self, name: str, key: str) -> str:
        folder = self.snapshot.real(paths.join(self.folder, name.replace("\\", "/")))
        if not self.snapshot.is_folder(folder) or not paths.inside(folder, self.snapshot.workspace.top_of(self.folder)):
            raise self.wrong(f"{name!r} is not a folder of this repository (in {key!r})", key, item=name)
        return folder

    def tokens_by_agent(self, value: Any, key: str) -> dict[str, int]:
        if not isinstance(value, dict):
            return dict.fromkeys(agents.IDS, self.tokens(value, key))
        return {
            agent: self.tokens(number, key, inner)
            for inner, number in self.table(value, key)
            for agent in self.names(inner, "agent", agents.IDS, key, inner)
        }

    def tokens(self, value: Any, *keys: str) -> int:
        if (number := token_count(str(value))) is None:
            raise self.wrong(f"{keys[-1]!r} takes a whole number of tokens, like 8000, not {value!r}", *keys)
        return number

    def glob(self, patterns: list[str], *keys: str) -> globs.Glob:
        try:
            lines = (re.sub(r"^\./", "/", pattern.replace("\\", "/")) for pattern in patterns)
            return globs.gitignore(globs.expand_braces(lines, repeats=True))
        except LimitError as error:
            raise self.wrong(f"{error} (in {keys[0]!r})", *keys) from None

    def error(self, cause: str, line: int | None) -> ConfigError:
        return ConfigError(self.path, self.snapshot.workspace.label(self.path), line, cause)

    def wrong(self, cause: str, *keys: str, item: str = "") -> ConfigError:
        return self.error(cause, line_of(self.text, keys, item))
