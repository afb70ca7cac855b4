"""Finds the instruction files of every agent: on the way to a folder, or in a whole workspace."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from rulescope.agents import APART, EVERYDAY_NAMES, FILES, FOLDERS
from rulescope.agents.base import Place, find_place
from rulescope.agents.spec import Spec
from rulescope.core import limits, paths
from rulescope.core.caches import cached
from rulescope.core.model import Note
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import Found, folder_stops, listing_stops, stop_at_limit

# Placeholders and litter, which nobody means as rules.
_LITTER = frozenset({".gitkeep", ".keep", ".gitignore", ".DS_Store"})


@cached(16_384)
def known_place(path: str, *, fold: bool = False) -> Place | None:
    """The place of a path among those that any agent reads."""
    place = find_place(path, FILES, FOLDERS, fold=fold)
    return None if place and _is_apart(path) else place


def _is_apart(path: str) -> bool:
    spelled = path.replace(os.sep, "/") + "/"
    return any(folder in spelled for folder in APART)


@per_tree
def in_folder(snapshot: Snapshot, folder: str) -> Found:
    """The instruction files that one folder owns, for any agent."""
    found: list[str] = []
    spellings = {entry.lower() for entry in snapshot.names(folder)}
    stops = folder_stops(snapshot, folder)
    for head in sorted(spellings.intersection(name.partition("/")[0] for name in FOLDERS)):
        stops += folder_stops(snapshot, paths.join(folder, head))
    for name in FILES:
        # A name that may be a file or a folder is found with the folders.
        if name.partition("/")[0].lower() in spellings and name not in FOLDERS:
            within, _, base = name.rpartition("/")
            for entry in sorted(snapshot.names(paths.join(folder, within))):
                if entry == base or (entry.lower() == base.lower() and base not in EVERYDAY_NAMES):
                    path, right = paths.join(folder, within, entry), paths.join(folder, name)
                    # Where the disk ignores letter case, agents find it by the name that they ask for.
                    found.append(right if path != right and snapshot.entry(path) == snapshot.entry(right) else path)
    for name in FOLDERS:
        if name.partition("/")[0] in spellings and snapshot.exists(path := paths.join(folder, name)):
            problem = snapshot.problem(path)
            inner = snapshot.walk(path) if problem and problem.code == "folder" else Found([path])
            files = [each for each in inner if each.rpartition(os.sep)[2] not in _LITTER]
            found += [each for each in files if not _is_apart(each)] if any(name in part for part in APART) else files
            stops += inner.stops
    return Found(dict.fromkeys(found), stops)


def on_the_way(snapshot: Snapshot, spec: Spec, ends: Iterable[str]) -> Found:
    """Instruction files from the workspace folders down to each end, and this agent's own in the folders above."""
    workspace = snapshot.workspace
    ends = [workspace.cwd, *ends, *(() if spec.one_folder else (root.path for root in workspace.roots))]
    found: list[str] = []
    stops: list[Note] = []
    for folder in dict.fromkeys(folder for end in ends for folder in reversed(paths.upward(end))):
        if workspace.root_of(folder):
            owned = in_folder(snapshot, folder)
            found += owned
            stops += owned.stops
        elif spec.one_folder and paths.inside(workspace.cwd, folder):
            found += _present(snapshot, folder, spec.files)
    return Found(found, stops)


@per_tree
def everywhere(snapshot: Snapshot) -> Found:
    """Every instruction file in the workspace. An ignored one is found if its folder owns one that is not."""
    roots = [root.path for root in snapshot.workspace.roots]
    owners = [folder for root in roots for folder in _owning_folders(snapshot, root)]
    nearest = set(sorted(owners, key=lambda folder: folder.count(os.sep))[: limits.RULE_FILES + 1])
    owned = [in_folder(snapshot, folder) for folder in owners if folder in nearest]
    found = dict.fromkeys(path for each in owned for path in each)
    stops = [stop for root in roots for stop in listing_stops(snapshot, root)]
    stops += [stop for each in owned for stop in each.stops]
    if len(found) <= limits.RULE_FILES and nearest.issuperset(owners):
        return Found(found, stops)
    limit = f"Rulescope's limit of {limits.RULE_FILES:,} instruction files"
    stops.append(stop_at_limit(roots[0], f"The workspace is past {limit}, so the rest are left out."))
    # One crowded folder must not push out the files of all the others.
    crowds = Counter(map(os.path.dirname, found))
    kept = set(sorted(found, key=lambda path: crowds[os.path.dirname(path)])[: limits.RULE_FILES])
    return Found((path for path in found if path in kept), stops)


def signs_of(snapshot: Snapshot, spec: Spec) -> bool:
    """Whether the workspace shows that this agent is in use."""
    at_roots = (paths.join(root.path, sign) for root in snapshot.workspace.roots for sign in spec.signs)
    return any(map(snapshot.exists, at_roots)) or any(f"/{sign}/" in _labels(snapshot) for sign in spec.signs)


@per_tree
def _present(snapshot: Snapshot, folder: str, names: tuple[str, ...]) -> list[str]:
    found = {name: path for name in names if snapshot.exists(path := paths.join(folder, name))}
    return [path for name, path in found.items() if not (name in FOLDERS and snapshot.is_folder(path))]


@per_tree
def _labels(snapshot: Snapshot) -> str:
    """Those of every instruction file, as one text to search."""
    return "".join(f"/{snapshot.workspace.label(path)}/\0" for path in everywhere(snapshot))


def _owning_folders(snapshot: Snapshot, root: str) -> list[str]:
    """The folders that the listing shows to own an instruction file, the root among them."""
    from rulescope.workspace import search

    # Every place has a dot in it, so one pass from dots finds the names that may lie in one.
    heads = [*FILES, *(name.partition("/")[0] for name in FOLDERS)]
    names = search.with_ending(snapshot, root, {name.rpartition(".")[2].lower() for name in heads})
    owners = {"", *(match[1] for match in map(_owners().match, names) if match)}
    # Git keeps the letter case in which a folder was first added.
    return [snapshot.workspace.spelled(paths.join(root, owner)) for owner in sorted(owners)]


@cache
def _owners() -> re.Pattern[str]:
    # A rules folder, or the dot folder round it, may be listed as one link.
    folders = (*FOLDERS, *(name.split("/")[0] for name in FOLDERS))
    places = [f"{re.escape(name)}$" for name in FILES] + [f"{re.escape(name)}(?:/|$)" for name in folders]
    return re.compile(rf"((?:[^/]+/)*?)(?:{'|'.join(places)})", re.IGNORECASE)
