"""Finds the instruction files of every agent: on the way to a folder, or in a whole workspace."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from rulescope import limits, paths
from rulescope.agents import EVERYDAY_NAMES, FILES, FOLDERS
from rulescope.agents.base import About, Place, find_place
from rulescope.workspace.snapshot import NOT_FILES, Snapshot

if TYPE_CHECKING:
    from rulescope.formats.globs import Glob

# Placeholders and litter, which nobody means as rules.
_LITTER = frozenset({".gitkeep", ".keep", ".gitignore", ".DS_Store"})
# Enough names to tell a common text from a rare one.
_SAMPLE = 1000


def known_place(path: str, *, fold: bool = False) -> Place | None:
    """The place of a path among those that any agent reads."""
    return find_place(path, FILES, FOLDERS, fold=fold)


def known_places() -> tuple[tuple[str, ...], tuple[str, ...]]:
    return FILES, FOLDERS


def in_folder(snapshot: Snapshot, folder: str) -> list[str]:
    """The instruction files that one folder owns, for any agent."""
    return snapshot.layout_memo(("in folder", folder), lambda: list(_owned(snapshot, folder)))


def on_the_way(snapshot: Snapshot, about: About, ends: Iterable[str]) -> list[str]:
    """Instruction files from the workspace folders down to each end, and this agent's own in the folders above."""
    workspace = snapshot.workspace
    ends = [workspace.cwd, *ends, *(() if about.one_folder else (root.path for root in workspace.roots))]
    found: list[str] = []
    for folder in dict.fromkeys(folder for end in ends for folder in reversed(paths.upward(end))):
        if workspace.root_of(folder):
            found += in_folder(snapshot, folder)
        elif about.one_folder and paths.inside(workspace.cwd, folder):
            found += [path for name in about.files if snapshot.exists(path := paths.join(folder, name))]
    return found


def everywhere(snapshot: Snapshot) -> list[str]:
    """Every instruction file in the workspace. An ignored one is found if its folder owns one that is not."""

    def find() -> list[str]:
        found: dict[str, None] = {}
        for root in snapshot.workspace.roots:
            owners = {"", *(match[1] for match in map(_owners().match, _candidates(snapshot, root.path)) if match)}
            for owner in sorted(owners):
                found |= dict.fromkeys(in_folder(snapshot, paths.join(root.path, owner)))
        if len(found) <= limits.RULE_FILES:
            return list(found)
        limit = f"Rulescope's limit of {limits.RULE_FILES:,} instruction files"
        snapshot.stop(snapshot.workspace.roots[0].path, f"The workspace is past {limit}, so the rest are left out.")
        # One crowded folder must not push out the files of all the others.
        crowds = Counter(map(os.path.dirname, found))
        kept = set(sorted(found, key=lambda path: crowds[os.path.dirname(path)])[: limits.RULE_FILES])
        return [path for path in found if path in kept]

    return snapshot.layout_memo("everywhere", find)


def signs_of(snapshot: Snapshot, about: About) -> bool:
    """Whether the workspace shows that this agent is in use."""
    at_roots = (paths.join(root.path, sign) for root in snapshot.workspace.roots for sign in about.signs)
    if any(map(snapshot.exists, at_roots)):
        return True
    label = snapshot.workspace.label
    labels = snapshot.layout_memo("labels", lambda: "".join(f"/{label(p)}/\0" for p in everywhere(snapshot)))
    return any(f"/{sign}/" in labels for sign in about.signs)


def matching(snapshot: Snapshot, base: str, glob: "Glob | None") -> Iterator[str]:
    """The workspace's files below `base` that the glob matches, or all of them, as absolute paths."""
    for root in snapshot.workspace.roots:
        if not paths.inside(base, root.path) and not paths.inside(root.path, base):
            continue
        # A path from the base is the listed name less `below`, or `above` plus the listed name.
        below = "" if paths.inside(root.path, base) else paths.relative(base, root.path) + "/"
        above = "" if paths.inside(base, root.path) else paths.relative(root.path, base) + "/"
        groups = glob.needles if glob and not above else ((),)
        folder = below.lower() if below.isascii() else ""
        tried: set[str] = set()
        for needle in dict.fromkeys(_rarest(snapshot, root.path, (folder, *group)) for group in groups):
            for name in _holding(snapshot, root.path, needle):
                if name not in tried and name.startswith(below):
                    tried.add(name)
                    if not glob or glob.matches(above + name[len(below) :]):
                        yield paths.join(root.path, name)


def _rarest(snapshot: Snapshot, root: str, needles: Sequence[str]) -> str:
    """The text that the fewest names hold, judged on a sample of them."""
    names = snapshot.files(root)
    sample = snapshot.layout_memo(("sample", root), lambda: "\0".join(names[:: len(names) // _SAMPLE + 1]).lower())
    return min(needles, key=lambda needle: (sample.count(needle), -len(needle)))


def _holding(snapshot: Snapshot, root: str, needle: str) -> Iterator[str]:
    """The listed names that hold the lower-case text, found by searching them all as one string."""
    if not needle:
        yield from snapshot.files(root)
        return
    joined, folded = _searchable(snapshot, root)
    # Several agents ask after one pattern, and most want only to know whether it matches at all.
    at = snapshot.memo(("first holder", root, needle), lambda: folded.find(needle))
    while at >= 0:
        yield _name_at(joined, at)
        at = folded.find(needle, folded.index("\0", at))


def _searchable(snapshot: Snapshot, root: str) -> tuple[str, str]:
    """The listed names as one string, and that in lower case with every character where it was."""

    def build() -> tuple[str, str]:
        joined = "\0".join([*snapshot.files(root), ""])
        # U+0130 is the one letter whose lower case is longer.
        return joined, joined.replace("\u0130", "i").lower()

    return snapshot.layout_memo(("searchable", root), build)


def _name_at(joined: str, at: int) -> str:
    return joined[joined.rfind("\0", 0, at) + 1 : joined.index("\0", at)]


def _candidates(snapshot: Snapshot, root: str) -> set[str]:
    """The names that may lie in an agent's place. Every place has a dot in it, so one pass from dots finds them."""
    heads = [*FILES, *(name.partition("/")[0] for name in FOLDERS)]
    endings = "|".join(sorted({re.escape(name.rpartition(".")[2].lower()) for name in heads}))
    joined, folded = _searchable(snapshot, root)
    return {_name_at(joined, found.start()) for found in re.finditer(rf"\.(?:{endings})[/\0]", folded)}


@cache
def _owners() -> re.Pattern[str]:
    # A rules folder, or the dot folder round it, may be listed as one link.
    folders = (*FOLDERS, *(name.split("/")[0] for name in FOLDERS))
    places = [f"{re.escape(name)}$" for name in FILES] + [f"{re.escape(name)}(?:/|$)" for name in folders]
    return re.compile(rf"((?:[^/]+/)*?)(?:{'|'.join(places)})", re.IGNORECASE)


def _owned(snapshot: Snapshot, folder: str) -> Iterator[str]:
    spellings = {entry.lower() for entry in snapshot.names(folder)}
    for name in FILES:
        if name.partition("/")[0].lower() in spellings:
            within, _, base = name.rpartition("/")
            for entry in sorted(snapshot.names(paths.join(folder, within))):
                if entry == base or (entry.lower() == base.lower() and base not in EVERYDAY_NAMES):
                    yield paths.join(folder, within, entry)
    for name in FOLDERS:
        if name.partition("/")[0] in spellings and snapshot.exists(path := paths.join(folder, name)):
            is_folder = snapshot.read(path).problem == NOT_FILES["folder"]
            yield from (p for p in (snapshot.walk(path) if is_folder else [path]) if os.path.basename(p) not in _LITTER)
