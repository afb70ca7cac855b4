"""Finds the files that may be items, by their names alone. A skill's other files are never read."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from rulescope.agents.spec import ItemPlace
from rulescope.core import limits, paths
from rulescope.core.items import ItemKind
from rulescope.core.model import Note
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import Found, folder_stops, stop_at_limit

SKILL_FILE = "SKILL.md"
# People group skills a folder or two deep. Below this lie other projects' checkouts and packages.
_DEEPEST_SLIP = 4
# The endings of a file that was meant as a command, a subagent or an output style, rather than as a script for one.
_MEANT = (".md", ".markdown", ".mdx", ".mdc", ".toml", ".yaml", ".yml")
_MEANT_AS_SKILL = r"(?i)skills?\.(?:md|markdown|mdx|mdc|txt|md\.\w+)"
# These are about a folder, and nobody means them as items.
_ABOUT = frozenset({"readme.md", "license.md", "changelog.md", "contributing.md", "index.md", "agents.md", "claude.md"})


class ItemFile(NamedTuple):
    """A file that looks meant as an item: its kind, the folder that owns it, and the name of the place it is in."""

    path: str
    kind: ItemKind
    owner: str
    place: str

    @property
    def parts(self) -> list[str]:
        """The names on the way from the place to the file."""
        return paths.relative(self.path, paths.join(self.owner, self.place)).split("/")

    @property
    def name(self) -> str:
        """As its path gives it. Its header may give another."""
        folders, last = self.parts[:-1], os.path.basename(self.path)
        return folders[-1] if self.kind == "skill" and folders else last.partition(".")[0] or last


@per_tree
def skill_files(
    snapshot: Snapshot, folder: str, depth: int = 1, *, within_skills: bool = False, ordered: bool = True
) -> Found:
    """Each SKILL.md from one to `depth` folders below this one, depth first, by name or in the file system's order.

    A link that cannot be followed is among them, so that reading it gives the cause.
    """
    found: list[str] = []
    stops: list[Note] = []
    for below, level, names in _folders(snapshot, folder, depth, stops, ordered):
        if names is None:
            found.append(below)
        elif level and SKILL_FILE in names:
            found.append(os.path.join(below, SKILL_FILE))
            if not within_skills:
                names.clear()
    return Found(found, stops)


@per_tree
def meant_as_items(snapshot: Snapshot, owner: str, place: ItemPlace) -> tuple[list[ItemFile], tuple[Note, ...]]:
    """What looks meant as an item in one place of one folder, slips included, and where the search stopped short."""
    folder = paths.join(owner, place.name)
    found = _meant_as_skills(snapshot, folder) if place.kind == "skill" else _meant_as_others(snapshot, folder)
    return [ItemFile(path, place.kind, owner, place.name) for path in found], found.stops


def _meant_as_others(snapshot: Snapshot, folder: str) -> Found:
    if _is_dead_end(snapshot, folder):
        return Found([folder])
    found = snapshot.walk(folder)
    meant = (path for path in found if path.lower().endswith(_MEANT) and os.path.basename(path).lower() not in _ABOUT)
    return Found(meant, found.stops)


def _meant_as_skills(snapshot: Snapshot, folder: str) -> Found:
    found: list[str] = []
    stops: list[Note] = []
    for below, level, names in _folders(snapshot, folder, _DEEPEST_SLIP, stops, True):
        if names is None:
            found.append(below)
        elif not level:
            flat = (name for name in names if name.lower().endswith(".md") and name.lower() not in _ABOUT)
            found += [path for name in flat if not snapshot.is_folder(path := os.path.join(below, name))]
        elif name := _skill_name(os.path.basename(below), names, level):
            found.append(os.path.join(below, name))
            names.clear()
    return Found(dict.fromkeys(found), stops)


def _is_dead_end(snapshot: Snapshot, path: str) -> bool:
    """Whether it is a link that leads nowhere, or out of an untrusted workspace."""
    return snapshot.exists(path) and (snapshot.kind(path) in (None, "link") or snapshot.escapes(path, path))


def _skill_name(folder: str, names: list[str], level: int) -> str | None:
    if SKILL_FILE in names:
        return SKILL_FILE
    slips = (name for name in names if re.fullmatch(_MEANT_AS_SKILL, name) or (level == 1 and name == f"{folder}.md"))
    return next(slips, None)


def _folders(
    snapshot: Snapshot, top: str, depth: int, stops: list[Note], ordered: bool
) -> Iterator[tuple[str, int, list[str] | None]]:
    """Each folder with its level and its names, which the caller may clear to go no deeper. A dead end has None."""
    # With each path come the real folders above it, since a link to one of those would lead round and round.
    stack: list[tuple[str, int, tuple[str, ...]]] = [(top, 0, ())]
    visited = 0
    while stack:
        path, level, above = stack.pop()
        kind, real = snapshot.kind(path), snapshot.real(path)
        if (kind != "folder" or not snapshot.workspace.trusted) and _is_dead_end(snapshot, path):
            yield path, level, None
        elif kind == "folder" and real not in above:
            if (visited := visited + 1) > limits.RULES_FOLDER_ENTRIES:
                limit = f"Rulescope's limit of {limits.RULES_FOLDER_ENTRIES:,} folders"
                stops.append(stop_at_limit(top, f"This folder is past {limit}, so the rest of it is left out."))
                return
            stops += folder_stops(snapshot, path)
            names = sorted(snapshot.names(path)) if ordered else list(snapshot.names(path))
            yield path, level, names
            if level < depth:
                stack += [(os.path.join(path, name), level + 1, (*above, real)) for name in reversed(names)]
