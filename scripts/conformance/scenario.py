"""A workspace and what happens in it, as data: the input of a recording and of a prediction."""

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

HOME = "/home/user"
# Where an administrator's files are. In the jail they belong to root.
MANAGED = "/etc"
WORKSPACE = "/srv/outer/parent/repo"
PROMPT = "Do the task."
# What a subagent is asked to do.
SUBTASK = "Do the subtask."
MARKER = re.compile(r"MK\d{3}(?:_[a-z0-9]+)?")
# The same in the text of a skill, a command, a subagent or an output style.
ITEM_MARKER = re.compile(r"IT\d{3}(?:_[a-z0-9]+)?")
_ALWAYS_STORED = ("id", "note", "files", "home", "symlinks", "git", "cwd", "read")


@dataclass(frozen=True)
class Scenario:
    """Paths are relative to the workspace or start with `~/` or `/etc/`; those in `home` are relative to HOME.

    A byte that is not UTF-8 is written as a lone surrogate, as Python's `surrogateescape` does.
    """

    id: str
    note: str = ""
    files: dict[str, str] = field(default_factory=dict)
    home: dict[str, str] = field(default_factory=dict)
    symlinks: dict[str, str] = field(default_factory=dict)
    git: bool = True
    cwd: str = "."
    read: list[str] = field(default_factory=list)
    # After the reads: ["read", path], ["write", path], ["edit", path, text] (behind the agent's back) or ["compact"].
    steps: list[list[str]] = field(default_factory=list)
    # Raw [tool, arguments] pairs, played in place of the reads and steps.
    calls: list[list[Any]] = field(default_factory=list)
    fifos: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    env: dict[str, str | None] = field(default_factory=dict)
    prompt: str = PROMPT
    workspace: str = WORKSPACE
    trusted: bool = True
    commit: bool = False
    # One to which the model delegates at once. The reads and steps are then its own, and so is all that is compared.
    subagent: str | None = None

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Scenario":
        """Ignores the results that a recording holds beside its inputs."""
        return cls(**{known.name: stored[known.name] for known in fields(cls) if known.name in stored})

    def to_json(self) -> dict[str, Any]:
        defaults = asdict(Scenario(""))
        return {key: value for key, value in asdict(self).items() if key in _ALWAYS_STORED or value != defaults[key]}

    @property
    def all_files(self) -> dict[str, str]:
        return self.files | {f"~/{path}": text for path, text in self.home.items()}

    @property
    def actions(self) -> list[list[str]]:
        return [["read", path] for path in self.read] + self.steps

    def absolute(self, path: str) -> str:
        """The path as the agent sees it inside the jail."""
        if path.startswith("~/"):
            return posixpath.normpath(f"{HOME}/{path[2:]}")
        return posixpath.normpath(posixpath.join(self.workspace, path))

    def relative(self, path: str) -> str:
        """The inverse of `absolute`."""
        path = as_on_linux(path)
        if path.startswith(f"{HOME}/") and not path.startswith(f"{self.workspace}/"):
            return f"~{path.removeprefix(HOME)}"
        is_as_written = not path.startswith("/") or path.startswith(f"{MANAGED}/")
        return path if is_as_written else posixpath.relpath(path, self.workspace)

    def absolute_files(self) -> dict[str, str]:
        return {self.absolute(path): text for path, text in self.all_files.items()}

    def absolute_links(self) -> dict[str, str]:
        return {
            self.absolute(path): self.absolute(target) if target.startswith("~/") else target
            for path, target in self.symlinks.items()
        }

    def marked(self) -> "Scenario":
        """Turns `{M}`, `{I}` and their `{M:part}` into each file's own markers, and creates the files to be read."""
        files = {path: _mark(text, number) for number, (path, text) in enumerate(self.files.items(), 1)}
        home = {path: _mark(text, number) for number, (path, text) in enumerate(self.home.items(), len(files) + 1)}
        for number, (action, *paths) in enumerate(self.actions):
            if action == "read" and not any(f"{paths[0]}/".startswith(f"{link}/") for link in self.symlinks):
                files.setdefault(paths[0], f"DATA{number:03}\n")
        return replace(self, files=files, home=home)


def as_on_linux(text: str) -> str:
    """A scenario's paths are those of Linux. On Windows they gain a drive and backslashes, which this takes away."""
    return text if os.sep == "/" else re.sub(r"\\+", "/", re.sub(r"\b[A-Za-z]:(?=[\\/])", "", text))


def _mark(text: str, number: int) -> str:
    def marker(found: re.Match[str]) -> str:
        return f"{'MK' if found[1] == 'M' else 'IT'}{number:03}" + (f"_{found[2]}" if found[2] else "")

    return re.sub(r"\{([MI])(?::(\w+))?\}", marker, text)
