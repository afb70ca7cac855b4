"""Chooses the rules folders that a rule is to lie in, by trying every set of them on the agents' models."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from rulescope import agents
from rulescope.agents import Target
from rulescope.agents.base import Mode
from rulescope.analysis.reach import Arrival
from rulescope.core import paths
from rulescope.sync import probe, texts
from rulescope.sync.draft import Setting
from rulescope.sync.guides import dialects_of
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

_UNASKED = ("always", "folder", "paths")


class Score(NamedTuple):
    """Less is better, and the first count matters most."""

    # Agents that get it when it does not apply, texts too many, and agents that are left to the index.
    misplaced: int
    duplicates: int
    unserved: int
    # Every copy has the same body, but some agents are sent its header too.
    tokens: int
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
    # A few tokens or files are no reason to move all of a team's rules.
    scores = {name: best(setting, "paths", name)[0]._replace(tokens=0, files=0) for name in choices}
    return min(scores, key=scores.__getitem__, default=None)


def best(
    setting: Setting, mode: Mode, source: str | None, served: Collection[Target] = (), barred: Collection[str] = ()
) -> tuple[Score, tuple[str, ...]]:
    """The folders for the copies of a rule that lies in `source`. The agents in `served` get it in some other way."""
    free = tuple(name for name in open_folders(setting) if name != source and name not in barred)
    return _best(setting.snapshot, setting.targets, mode, source, frozenset(served), free)


def modes(clone: Snapshot, target: Target, mode: Mode, folders: Collection[str]) -> list[Mode]:
    """When an agent gets a rule that lies in each of these folders, once for each time."""
    return [each.scope.mode for each in _arrivals(clone, target, mode, folders)]


def _arrivals(clone: Snapshot, target: Target, mode: Mode, folders: Collection[str]) -> list[Arrival]:
    return _probed(clone, target, mode, tuple(name for name in target.spec.folders if name in folders))


@per_files
def _probed(clone: Snapshot, target: Target, mode: Mode, folders: tuple[str, ...]) -> list[Arrival]:
    root, patterns = clone.workspace.cwd, [f"{probe.NAME}/*.txt"] if mode == "paths" else []
    described = [f"description: {probe.NAME}"] if mode == "model" else []
    files = {paths.join(root, probe.NAME, "any.txt"): ""}
    for folder in folders:
        header = [*described, *scope_lines(folder, mode, patterns)]
        # Some agents drop a text that they have had, so each differs, but by as many tokens.
        body = f"{probe.TEXT}\n{agents.FOLDERS.index(folder)}\n"
        files[path_in(root, folder, probe.NAME)] = texts.with_header(header, body)
    return probe.arrivals(clone, target, files) if folders else []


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
        misplaced = duplicates = unserved = tokens = 0
        for target in targets:
            arrivals = _arrivals(clone, target, mode, [*copies, *([source] if source else [])])
            got = [each.scope.mode for each in arrivals]
            times = sum(each in (*_UNASKED, mode) for each in got) + (target in served)
            misplaced += sum(each in _UNASKED and each != mode for each in got)
            duplicates += max(0, times - 1)
            unserved += not times
            tokens += sum(each.tokens for each in arrivals if each.scope.mode in (*_UNASKED, mode))
        return Score(misplaced, duplicates, unserved, tokens, len(copies))

    every = (copies for size in range(len(free) + 1) for copies in combinations(free, size))
    return min(((score(copies), copies) for copies in every), key=lambda tried: tried[0])


@per_files
def _open_folders(clone: Snapshot, setting: Setting) -> tuple[str, ...]:
    own = {name for target in setting.targets for name in target.spec.folders if target.spec.claims(name)}
    names = (name for name in agents.FOLDERS if name in own and not clone.is_file(paths.join(setting.root, name)))
    return tuple(name for name in names if not setting.obstacle(path_in(setting.root, name, probe.NAME)))
