"""Finds the items in Copilot CLI's sources, settles which of two with one name wins, and puts them in its order."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rulescope.agents.copilot_cli.item_headers import parse_skill, parse_subagent
from rulescope.agents.copilot_cli.item_sources import Source, Sources
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.items import BUILT_IN, Candidate, ItemStep, built_in
from rulescope.core import limits, paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json

DOTTED = Reason("misnamed", "Copilot CLI skips names that start with a dot.")
_ITS_OWN = Source("", BUILT_IN, "builtin", "builtin")
_UNTRUSTED = Reason("awaits-approval", "Copilot CLI starts a project's servers only once you trust the folder.")


class Skill(NamedTuple):
    """Copilot CLI takes a command for one more skill."""

    found: Candidate
    source: Source


def find_skills(step: ItemStep, sources: Sources, built_in_names: Iterable[str]) -> list[Skill]:
    # Outside git, `~/.agents` can be both the user's and a folder above the start folder.
    folders: dict[str, Source] = {}
    for source in sources.skills():
        folders.setdefault(source.path, source)
    skills = [skill for source in folders.values() for skill in _skills_in(step, source, sources)]
    skills = _firsts(step, skills, lambda found: step.snapshot.real(found.path or ""))
    # A skill hides a command by its own name, even where it is listed under its plugin's.
    plain = {skill.found.name: skill.found for skill in reversed(skills)}
    commands = []
    for command in (command for source in sources.commands() for command in _commands_in(step, source, sources)):
        if command.found.name in plain:
            step.hide(command.found, plain[command.found.name])
        else:
            commands.append(command)
    skills = _told_apart(skills)
    skills += [Skill(built_in("skill", name), _ITS_OWN) for name in built_in_names]
    kept = _firsts(step, [*skills, *commands], lambda found: found.name)
    groups = groupby(kept, lambda skill: (skill.found.kind, skill.source.group))
    return [skill for _, group in groups for skill in sorted(group, key=lambda skill: skill.found.name)]


def find_subagents(step: ItemStep, sources: Sources) -> list[Candidate]:
    """The custom ones. It tells them apart by the name of the file, so two can be listed under one name."""
    winners: dict[str, Candidate] = {}
    for source in sources.subagents():
        # Of `x.agent.md` and `x.md`, the first wins.
        for path in sorted(path for path in step.walk(source.path) if path.endswith(".md")):
            parts = paths.relative(path, source.path).removesuffix(".md").removesuffix(".agent").split("/")
            key = f"{source.plugin}:{'--'.join(parts)}" if source.plugin else "--".join(parts)
            found = Candidate("subagent", key, path, source.why)
            if any(part.startswith(".") for part in parts):
                step.drop(found, DOTTED)
            elif not source.plugin and (why := sources.closed("agents")):
                step.drop(found, why)
            elif source.plugin and len(parts) > 1:
                step.drop(
                    found, Reason("too-deep", "Copilot CLI does not look in a plugin's subfolders for subagents.")
                )
            elif loaded := step.load(found, parse_subagent):
                loaded = loaded._replace(name=key) if source.plugin else loaded
                if (winner := winners.setdefault(key, loaded)) is not loaded:
                    step.hide(loaded, winner)
    return sorted(winners.values(), key=lambda found: (found.name, found.description))


def find_servers(step: ItemStep, sources: Sources) -> None:
    project: list[Candidate] = []
    for first, *others in filter(None, sources.servers_of_project()):
        project += _servers_in(step, first)
        why = f"Copilot CLI reads one file of servers in a folder, and {step.workspace.label(first)} comes first."
        for server in (server for path in others for server in _servers_in(step, path)):
            step.drop(server, Reason("hidden", why, winner=first))
    disabled = dict.fromkeys(sources.disabled_servers, sources.settings_path)
    if sources.is_trusted:
        disabled |= sources.denied("disabledMcpServers")
    else:
        for server in step.first_of_each(project):
            step.hold(server, _UNTRUSTED)
        project = []
    users = (server for path in sources.servers_of_user() for server in _servers_in(step, path))
    for server in step.first_of_each([*project, *users]):
        if server.name in disabled:
            label = step.workspace.label(disabled[server.name])
            step.drop(server, Reason("setting", f"disabledMcpServers in {label} turns it off."))
        elif sources.may_refuse_servers:
            step.connect(server, server.why.doubted("The administrator's settings may not allow it."))
        else:
            step.connect(server)


def _servers_in(step: ItemStep, path: str) -> Iterator[Candidate]:
    settings = step.settings(path, parse_json)
    table = settings.get("mcpServers", settings) if isinstance(settings, dict) else None
    for server in step.servers(path, table):
        entry = dig(table, server.name)
        if isinstance(entry, dict) and ("command" in entry or "url" in entry):
            yield server
        elif isinstance(entry, dict):
            why = Reason("setting", "Copilot CLI drops a server that has neither a command nor a url.")
            step.drop_unusable(server, "Copilot CLI", why)


def _skills_in(step: ItemStep, source: Source, sources: Sources) -> Iterator[Skill]:
    # A SKILL.md in the folder itself makes it one skill, in which no others are looked for.
    own = paths.join(source.path, SKILL_FILE)
    inner = step.skill_files(source.path, limits.PATH_DEPTH)
    is_one_skill = step.snapshot.is_file(own)
    for path in [own, *inner] if is_one_skill else sorted(inner):
        found = Candidate("skill", os.path.basename(path.removesuffix(os.sep + SKILL_FILE)), path, source.why)
        if source.path in sources.ignored:
            step.drop(found, Reason("setting", "ignoredSkillsLocations names its folder."))
        elif not source.plugin and (closed := sources.closed("skills")):
            step.drop(found, closed)
        elif is_one_skill and path != own:
            why = f"{step.workspace.label(own)} makes the whole folder one skill."
            step.drop(found, Reason("hidden", why, winner=own))
        elif f"{os.sep}." in path[len(source.path) :]:
            step.drop(found, DOTTED)
        elif loaded := step.load(found, parse_skill):
            yield Skill(loaded, source)


def _commands_in(step: ItemStep, source: Source, sources: Sources) -> Iterator[Skill]:
    for path in step.walk(source.path):
        if os.path.dirname(path) == source.path and path.lower().endswith(".md"):
            found = Candidate("command", os.path.basename(path)[:-3], path, source.why)
            if found.name.startswith("."):
                step.drop(found, DOTTED)
            elif not source.plugin and (why := sources.closed("skills")):
                step.drop(found, why)
            elif loaded := step.load(found, parse_skill):
                yield Skill(loaded, source)


def _firsts(step: ItemStep, skills: list[Skill], key: Callable[[Candidate], str]) -> list[Skill]:
    winners = {id(found) for found in step.first_of_each((skill.found for skill in skills), key)}
    return [skill for skill in skills if id(skill.found) in winners]


def _told_apart(skills: list[Skill]) -> list[Skill]:
    """Plugins' skills that share a name each get the plugin's before it, unless one from elsewhere has that name."""
    owners = {(skill.found.name, skill.source.plugin) for skill in skills}
    times = Counter(name for name, _ in owners)
    return [
        Skill(found._replace(name=f"{source.plugin}:{found.name}"), source)
        if times[found.name] > 1 and (found.name, "") not in owners
        else Skill(found, source)
        for found, source in skills
    ]
