"""Finds opencode's skills: at any depth of its own folders, of Claude Code's, and of the shared ones."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.items import Candidate, ItemStep, built_in
from rulescope.agents.opencode.definitions import Definitions, why_found
from rulescope.agents.opencode.item_headers import parse_skill
from rulescope.agents.opencode.settings import Settings, switched
from rulescope.core import limits, paths
from rulescope.core.model import Reason

BUILT_IN_SKILL = "customize-opencode"
_RACE = "opencode reads both at once and keeps the one that it finishes last, so that can change from run to run."


class _Source(NamedTuple):
    folder: str
    why: Reason
    takes_dots: bool = False
    # The variable that turns it off, and the settings file that names it.
    switch: str | None = None
    named_by: str | None = None


def find_skills(step: ItemStep, settings: Settings, definitions: Definitions) -> list[Candidate]:
    found: dict[str, Candidate | None] = {}
    for source in _sources(step, settings, definitions):
        for path in _files(step, source):
            if path not in found:
                found[path] = _load(step, source, path)
    namesakes: dict[str, list[Candidate]] = {}
    for skill in filter(None, found.values()):
        namesakes.setdefault(skill.name, []).append(skill)
    winners = {name: _winner(step, skills) for name, skills in namesakes.items()}
    own = built_in("skill", BUILT_IN_SKILL)
    if winners.setdefault(own.name, own) is not own:
        step.hide(own, winners[own.name])
    return list(winners.values())


def _sources(step: ItemStep, settings: Settings, definitions: Definitions) -> Iterator[_Source]:
    workspace = step.workspace
    switches = {".claude": ("EXTERNAL_SKILLS", "CLAUDE_CODE", "CLAUDE_CODE_SKILLS"), ".agents": ("EXTERNAL_SKILLS",)}
    for owner in (workspace.home, *settings.chain):
        for name, names in switches.items():
            switch = next((f"OPENCODE_DISABLE_{each}" for each in names if switched(workspace.env, each)), None)
            folder = paths.join(owner, name)
            yield _Source(paths.join(folder, "skills"), why_found(step, folder), True, switch)
    for folder in settings.folders:
        yield from (_Source(paths.join(folder, name), why_found(step, folder)) for name in ("skills", "skill"))
    listed, path = definitions.skill_paths
    for name in listed[: limits.IMPORTS]:
        folder = paths.join(workspace.home, name[2:]) if name.startswith("~/") else paths.join(workspace.cwd, name)
        yield _Source(folder, Reason("configured", "skills.paths lists its folder."), named_by=path)


def _files(step: ItemStep, source: _Source) -> list[str]:
    if source.named_by and step.snapshot.escapes(source.folder, source.named_by):
        text = "skills.paths leads outside this untrusted workspace, so what it finds is not known."
        step.note("untrusted", source.named_by, None, text, certain=False)
        return []
    own = paths.join(source.folder, SKILL_FILE)
    inner = step.skill_files(source.folder, limits.PATH_DEPTH, within_skills=True)
    return [own, *inner] if step.snapshot.is_file(own) else inner


def _load(step: ItemStep, source: _Source, path: str) -> Candidate | None:
    found = Candidate("skill", os.path.basename(path.removesuffix(os.sep + SKILL_FILE)), path, source.why)
    if source.switch:
        step.drop(found, Reason("setting", f"{source.switch} turns this folder off."))
    elif not source.takes_dots and f"{os.sep}." in path[len(source.folder) :]:
        step.drop(found, Reason("misnamed", "In this folder, opencode skips names that start with a dot."))
    else:
        return step.load(found, parse_skill, via=source.named_by)
    return None


def _winner(step: ItemStep, namesakes: list[Candidate]) -> Candidate:
    *losers, winner = namesakes
    label, real = step.workspace.label, step.snapshot.real
    for loser in losers:
        if real(loser.path or "") == real(winner.path or ""):
            step.hide(loser, winner)
            continue
        hidden = Reason("hidden", f"{label(winner.path or '')} has the same name.", winner=winner.path)
        step.drop(loser, hidden.doubted(_RACE))
        if winner.why.certain and (loser.description, loser.body) != (winner.description, winner.body):
            winner = winner._replace(why=winner.why.doubted(f"{label(loser.path or '')} has the same name. {_RACE}"))
    return winner
