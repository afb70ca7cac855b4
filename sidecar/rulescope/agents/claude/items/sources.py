"""Where Claude Code looks for skills, commands, subagents and output styles, and what it finds there."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from rulescope.agents.claude.items import headers, policy
from rulescope.agents.claude.items.plugins import Plugin, find_plugins
from rulescope.agents.claude.layers import Layers
from rulescope.agents.claude.syntax import split_header
from rulescope.agents.helpers import added_folders
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.items import USERS, Candidate, ItemStep
from rulescope.core import paths
from rulescope.core.items import ItemKind
from rulescope.core.model import Reason
from rulescope.formats.javascript import locale_key, trim
from rulescope.workspace.file import File

Parse = Callable[[Candidate, File], Candidate | Reason]
# A folder of items, and why they are listed.
_Folder = tuple[str, Reason]

# Claude Code keeps what it downloads for an account under this name.
RESERVED = Reason("misnamed", "Claude Code keeps the folder name synced for itself.")
LINKED = Reason("not-followed", "It is reached by a link that Claude Code does not follow in a plugin.")
MANAGED = Reason("user", "It comes from this machine's administrator, and is offered in every workspace.")
ADDED = Reason("configured", "It belongs to a folder given with --add-dir.")
UNORDERED = "Which of two in one folder wins may depend on the file system."


class _Folders(NamedTuple):
    managed: _Folder
    user: _Folder
    # From the start folder up to the git root, or to just below the home.
    projects: list[_Folder]
    added: list[_Folder]

    @property
    def first_to_last(self) -> list[_Folder]:
        return [self.managed, self.user, *self.projects, *self.added]


class Sources:
    """Each method returns its kind in the order of the listing, less the files that it has dropped."""

    def __init__(self, step: ItemStep, layers: Layers) -> None:
        self.step, self.layers = step, layers
        self.plugins = [] if layers.turned_off("plugins") else find_plugins(step, layers)

    def skills_and_commands(self) -> list[Candidate]:
        step = self.step
        found = self._gather("skills", self._folders("skills").first_to_last, partial(skills_in, step))
        found += self._gather("commands", self._folders("commands").first_to_last, self._commands_in)
        found = self._each_file_once(found)
        skills = [each for each in found if each.kind == "skill"]
        found = skills + _by_name(each for each in found if each.kind == "command")
        for plugin in self.plugins:
            places = plugin.places("commands", "commands")
            commands = (each for place in places for each in self._commands_in(place, plugin.why, f"{plugin.name}:"))
            found += _by_name(self._unlinked(plugin, commands))
        return found + [skill for plugin in self.plugins for skill in self._plugin_skills(plugin)]

    def subagents(self) -> list[Candidate]:
        """The winners first."""

        def load(folder: str, why: Reason) -> list[Candidate]:
            own = self._load("subagent", folder, why, headers.parse_subagent)[::-1]
            return self.step.first_of_each(own, doubt=UNORDERED)

        managed, user, projects, added = self._folders("agents")
        found = self._gather("agents", [managed, *projects, *reversed(added), user], load)
        for plugin in self.plugins:
            for place in plugin.places("agents", "agents"):
                found += self._unlinked(
                    plugin, self._load("subagent", place, plugin.why, _plugin_subagent(plugin, place))[::-1]
                )
        return found

    def styles(self) -> list[Candidate]:
        managed, user, projects, _ = self._folders("output-styles")
        load = partial(self._load, "output-style", parse=headers.parse_style)
        found = self._gather("output-styles", [managed, *projects, user], load)
        for plugin in self.plugins:
            for place in plugin.places("outputStyles", "output-styles"):
                styles = self._load("output-style", place, plugin.why, headers.parse_style)
                found += [style._replace(name=f"{plugin.name}:{style.name}") for style in styles]
        return found

    def _unlinked(self, plugin: Plugin, found: Iterable[Candidate]) -> Iterator[Candidate]:
        """In a plugin, only a skill may be reached by a link, and only by one that stays inside."""
        root = self.step.snapshot.real(plugin.root)
        for each in found:
            real = self.step.snapshot.real(path := each.path or "")
            if real == paths.join(root, paths.relative(path, plugin.root)) or (
                each.kind == "skill" and paths.inside(real, root)
            ):
                yield each
            else:
                self.step.drop(each, LINKED)

    def _gather(
        self, name: str, folders: list[_Folder], load: Callable[[str, Reason], Iterable[Candidate]]
    ) -> list[Candidate]:
        found = []
        for folder, why in folders:
            refusal = policy.refusal(self.layers, name, folder)
            found += policy.unless_refused(self.step, list(load(folder, why)), refusal)
        return found

    def _folders(self, name: str) -> _Folders:
        step, root = self.step, self.layers.root
        above = paths.between(root, step.workspace.cwd)[::-1] if root else paths.upward(step.workspace.cwd)
        owners = takewhile(lambda folder: folder != step.workspace.home, above)
        found = [(paths.join(owner, ".claude", name), step.found_in(owner)) for owner in owners]
        if root and root != self.layers.project and not step.snapshot.exists(paths.join(root, ".claude", name)):
            why = Reason("start", "It belongs to the main checkout, and this worktree has no such folder.")
            found.append((paths.join(self.layers.project, ".claude", name), why))
        user = paths.join(self.layers.home, name)
        added = (paths.join(owner, ".claude", name) for owner in added_folders(step))
        return _Folders(
            (paths.join(self.layers.managed, ".claude", name), MANAGED),
            (user, USERS),
            [each for each in found if each[0] != user],
            [(folder, ADDED) for folder in added if folder != user and folder not in dict(found)],
        )

    def _markdown(self, place: str) -> list[str]:
        if self.step.snapshot.is_file(place):
            return [place] if place.endswith(".md") else []
        files = (path for path in self.step.walk(place) if path.endswith(".md"))
        return [path for path in files if "node_modules" not in paths.relative(path, place).split("/")]

    def _load(self, kind: ItemKind, place: str, why: Reason, parse: Parse) -> list[Candidate]:
        found = (Candidate(kind, os.path.basename(path)[:-3], path, why) for path in self._markdown(place))
        return [loaded for each in found if (loaded := self.step.load(each, parse))]

    def _commands_in(self, place: str, why: Reason, prefix: str = "") -> Iterator[Candidate]:
        """A folder that holds a SKILL.md is one command, and its other files are none."""
        files = self._markdown(place)
        whole = {os.path.dirname(path): path for path in files if os.path.basename(path).lower() == "skill.md"}
        for path in files:
            folder = os.path.dirname(path)
            if whole.get(folder, path) == path:
                named = folder if folder in whole else path[:-3]
                name = paths.relative(named, place) if paths.inside(named, place + os.sep) else os.path.basename(named)
                found = Candidate("command", prefix + name.replace("/", ":"), path, why)
                if command := self.step.load(found, headers.parse_skill):
                    yield command

    def _plugin_skills(self, plugin: Plugin) -> list[Candidate]:
        step, found = self.step, []
        for place in plugin.places("skills", "skills"):
            own = paths.join(place, SKILL_FILE)
            for path in [own] if step.snapshot.is_file(own) else step.skill_files(place):
                if skill := step.load(Candidate("skill", _skill_name(path), path, plugin.why), headers.parse_skill):
                    name = (path == own and headers.as_text(skill.values.get("name"))) or skill.name
                    found.append(skill._replace(name=f"{plugin.name}:{re.sub('[^A-Za-z0-9_-]', '-', name)}"))
        # Of two names for one file, its own wins, and else the last.
        found.reverse()
        found.sort(key=lambda each: step.snapshot.real(each.path or "") != each.path)
        return _by_name(self._each_file_once(self._unlinked(plugin, found)))

    def _each_file_once(self, found: Iterable[Candidate]) -> list[Candidate]:
        return self.step.first_of_each(found, lambda each: self.step.snapshot.real(each.path or ""))


def skills_in(step: ItemStep, folder: str, why: Reason) -> list[Candidate]:
    found = []
    for path in step.skill_files(folder):
        name = _skill_name(path)
        if name == "synced":
            step.drop(Candidate("skill", name, path, why), RESERVED)
        elif skill := step.load(Candidate("skill", name, path, why), headers.parse_skill):
            found.append(skill)
    return _by_name(found)


def _by_name(found: Iterable[Candidate]) -> list[Candidate]:
    return sorted(found, key=lambda each: locale_key(each.name))


def _skill_name(path: str) -> str:
    """A link that leads nowhere stands for the skill's folder."""
    return os.path.basename(path.removesuffix(os.sep + SKILL_FILE))


def _plugin_subagent(plugin: Plugin, place: str) -> Parse:
    def parse(found: Candidate, file: File) -> Candidate:
        values, body = split_header(file.text)
        folders = paths.relative(file.path, place).split("/")[:-1]
        name = ":".join([plugin.name, *folders, headers.as_text(values.get("name")) or found.name])
        description = headers.written_description(values).replace("<", "&lt;") or f"Agent from {plugin.name} plugin"
        return found._replace(name=name, description=description, body=trim(body), values=values)

    return parse
