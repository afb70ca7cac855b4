"""Chooses the rules folders that a rule is to lie in, by trying every set of them on the agents' models."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from rulescope import agents
from rulescope.agents import Target
from rulescope.agents.base import Mode
from rulescope.core import paths
from rulescope.sync import probe, texts
from rulescope.sync.draft import Setting
from rulescope.sync.guides import dialects_of
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

_UNASKED = ("always", "folder", "paths")


class Score(NamedTuple):
    """Less is better, and the first count matters most. Every copy has the same text, so tokens follow from these."""

    # Agents that get it when it does not apply, texts too many, and agents that are left to the index.
    misplaced: int
    duplicates: int
    unserved: int
    files: int


def scope_lines(folder: str, mode: Mode, patterns: Sequence[str]) -> list[str]:
    """The lines by which a header in this folder says when its rule applies."""
    dialect = dialects_of(folder)[0]
    return dialect.on_request() if mode == "model" else dialect.applying(patterns)


def path_in(root: str, folder: str, name: str) -> str:
    return paths.join(root, folder, name + dialects_of(folder)[0].ending)


def open_folders(setting: Setting) -> tuple[str, ...]:
    """The folders of the agents in use in which a new file may be written."""
    return _open_folders(setting.snapshot, setting)


def home_of_rules(setting: Setting, ranked: Sequence[str]) -> str | None:
    """The folder that the team uses most, unless keeping the rules in another serves the agents better."""
    if not ranked:
        return None
    writable = [name for name in ranked if not setting.obstacle(path_in(setting.root, name, probe.NAME))]
    choices = dict.fromkeys([*writable, *open_folders(setting)])
    scores = {name: best(setting, "paths", name)[0][:-1] for name in choices}
    return min(scores, key=scores.__getitem__, default=None)


def best(
    setting: Setting, mode: Mode, source: str | None, served: Collection[Target] = (), barred: Collection[str] = ()
) -> tuple[Score, tuple[str, ...]]:
    """The folders for the copies of a rule that lies in `source`. The agents in `served` get it in some other way."""
    free = tuple(name for name in open_folders(setting) if name != source and name not in barred)
    return _best(setting.snapshot, setting.targets, mode, source, frozenset(served), free)


def modes(clone: Snapshot, target: Target, mode: Mode, folders: Collection[str]) -> list[Mode]:
    """When an agent gets a rule that lies in each of these folders, once for each time."""
    return _modes(clone, target, mode, tuple(name for name in target.spec.folders if name in folders))


@per_files
def _modes(clone: Snapshot, target: Target, mode: Mode, folders: tuple[str, ...]) -> list[Mode]:
    root, patterns = clone.workspace.cwd, [f"{probe.NAME}/*.txt"] if mode == "paths" else []
    described = [f"description: {probe.NAME}"] if mode == "model" else []
    files = {paths.join(root, probe.NAME, "any.txt"): ""}
    for folder in folders:
        header = [*described, *scope_lines(folder, mode, patterns)]
        files[path_in(root, folder, probe.NAME)] = texts.with_header(header, f"{probe.TEXT}\n{folder}\n")
    return [each.scope.mode for each in probe.arrivals(clone, target, files)] if folders else []


@per_files
def _best(
    clone: Snapshot,
    targets: tuple[Target, ...],
    mode: Mode,
    source: str | None,
    served: frozenset[Target],
    free: tuple[str, ...],
) -> tuple[Score, tuple[str, ...]]:
    def score(copies: tuple[str, ...]) -> Score:
        misplaced = duplicates = unserved = 0
        for target in targets:
            got = modes(clone, target, mode, [*copies, *([source] if source else [])])
            times = sum(each in (*_UNASKED, mode) for each in got) + (target in served)
            misplaced += sum(each in _UNASKED and each != mode for each in got)
            duplicates += max(0, times - 1)
            unserved += not times
        return Score(misplaced, duplicates, unserved, len(copies))

    every = (copies for size in range(len(free) + 1) for copies in combinations(free, size))
    return min(((score(copies), copies) for copies in every), key=lambda tried: tried[0])


@per_files
def _open_folders(clone: Snapshot, setting: Setting) -> tuple[str, ...]:
    own = {name for target in setting.targets for name in target.spec.folders if target.spec.claims(name)}
    names = (name for name in agents.FOLDERS if name in own and not clone.is_file(paths.join(setting.root, name)))
    return tuple(name for name in names if not setting.obstacle(path_in(setting.root, name, probe.NAME)))
