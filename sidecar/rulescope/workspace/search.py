"""Searches the list of a workspace's files, at a small part of the cost of looking at each name."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from rulescope.core import limits, paths
from rulescope.core.caches import cached
from rulescope.workspace.memo import per_files, per_tree
from rulescope.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from rulescope.formats.globs import Glob

# Enough names to tell a common text from a rare one.
_SAMPLE = 1000
# Looking through this many characters of names takes about as long as trying a pattern on one.
_CHARACTERS_A_TRY = 8192
# This many more patterns of one rule take as long again on a name. One that matches was asked for, and counts less.
_PATTERNS_A_MISS = 4
_PATTERNS_A_HIT = 32


class _Tries:
    """Counts one search's tries of a pattern on a name. `total` is shared by all searches under one limit."""

    def __init__(self, total: list[int]) -> None:
        self._own, self._total = 0, total

    def spend(self, number: int) -> None:
        self._own += number
        self._total[0] += number
        if self._total[0] > limits.PATTERN_TRIES and self._own > limits.FEW_PATTERN_TRIES:
            limit = f"Rulescope's limit of {limits.PATTERN_TRIES:,} tries"
            raise limits.LimitError(f"the search for matching files went past {limit}")

    def matches(self, glob: "Glob", name: str) -> bool:
        found = glob.matches(name)
        self.spend(len(glob.needles) // _PATTERNS_A_HIT if found else 1 + len(glob.needles) // _PATTERNS_A_MISS)
        return found


def matching(
    snapshot: Snapshot, base: str, glob: "Glob | None", *, unlisted: Iterable[str] = (), shared: bool = False
) -> Iterator[str]:
    """The workspace's files below `base` that the glob matches, or all of them, as absolute paths.

    May raise `LimitError`. A caller that goes through every rule passes `shared`, for one limit on all its searches.
    The `unlisted` paths are tried last.
    """
    tries = _Tries(_shared_tries(snapshot) if shared else [0])
    for root in snapshot.workspace.roots:
        if not paths.inside(base, root.path) and not paths.inside(root.path, base):
            continue
        # A path from the base is the listed name less `below`, or `above` plus the listed name.
        below = "" if paths.inside(root.path, base) else paths.relative(base, root.path) + "/"
        above = "" if paths.inside(base, root.path) else paths.relative(root.path, base) + "/"
        folder = below.lower() if below.isascii() else ""
        groups = [(folder, *group) for group in (glob.needles if glob and not above else [()])]
        for name in _candidates(snapshot, root.path, groups, tries):
            if name.startswith(below) and (not glob or tries.matches(glob, above + name[len(below) :])):
                yield paths.join(root.path, name)
    yield from (path for path in unlisted if not glob or tries.matches(glob, paths.relative(path, base)))


def with_ending(snapshot: Snapshot, root: str, endings: Iterable[str]) -> set[str]:
    """The listed names in which a file or a folder ends in a dot and one of these lower-case texts."""
    joined, folded = _searchable(snapshot, root)
    pattern = rf"\.(?:{'|'.join(map(re.escape, sorted(endings)))})/"
    return {_name_at(joined, found.start()) for found in re.finditer(pattern, folded)}


def named(snapshot: Snapshot, root: str, name: str) -> list[str]:
    """The listed files, and the folders that hold some, with this name."""
    joined, _ = _searchable(snapshot, root)
    found = re.finditer(rf"{re.escape(name)}(?=/)", joined)
    whole = (each for each in found if joined[each.start() - 1] in "/\0")
    return list(dict.fromkeys(joined[joined.rfind("\0", 0, each.start()) + 1 : each.end()] for each in whole))


def listed_below(snapshot: Snapshot, root: str, folder: str) -> set[str]:
    """The listed names that lie below a folder."""
    if folder == root:
        return set(snapshot.files(root))
    return set(_starting(_in_order(snapshot, root), paths.relative(folder, root) + "/"))


def _candidates(snapshot: Snapshot, root: str, groups: list[tuple[str, ...]], tries: _Tries) -> Iterator[str]:
    """Each name that holds the rarest text of any group, once. Most that lack a text of every group are left out."""
    names, sample = snapshot.files(root), _sample(snapshot, root)
    common = [text for group in groups[:1] for text in group if all(text in other for other in groups)]
    needles: set[str] = set()
    seen: set[str] = set()
    for group in groups:
        tries.spend(1 + len(group) * len(sample) // _CHARACTERS_A_TRY)
        if (needle := min(group, key=lambda text: (_occurrences(sample, text), -len(text)))) in needles:
            continue
        needles.add(needle)
        if "\0" in needle:
            # No name holds the character that parts them.
            continue
        holders = chain(_starting(names, needle.rstrip("/")), _holding(snapshot, root, needle, common, tries))
        for name in holders if needle else names:
            if name not in seen:
                seen.add(name)
                yield name


@cached(4096)
def _occurrences(sample: str, text: str) -> int:
    """Several agents ask after one pattern, and many patterns share a text."""
    return sample.count(text)


def _starting(names: list[str], prefix: str) -> Iterator[str]:
    """Most callers want one match, and most patterns start with a folder. Git's list is nearly all in order."""
    at = bisect_left(names, prefix)
    while at < len(names) and names[at].startswith(prefix):
        yield names[at]
        at += 1


def _holding(snapshot: Snapshot, root: str, needle: str, others: list[str], tries: _Tries) -> Iterator[str]:
    """The names that hold the lower-case text and the `others`, found by searching them all as one string."""
    joined, folded = _searchable(snapshot, root)

    def find(text: str, start: int) -> int:
        # In stretches, so that a search that is past the limit does not first go to the end.
        stretch = _CHARACTERS_A_TRY * limits.FEW_PATTERN_TRIES // 4
        for begin in range(start, len(folded), stretch):
            if (at := folded.find(text, begin, begin + stretch + len(text))) >= 0:
                tries.spend((at - begin) // _CHARACTERS_A_TRY)
                return at
            tries.spend(min(stretch, len(folded) - begin) // _CHARACTERS_A_TRY)
        return -1

    # Several agents ask after one pattern.
    firsts = _first_holders(snapshot, root)
    if needle not in firsts:
        firsts[needle] = find(needle, 0)
    at = firsts[needle]
    while at >= 0:
        end = folded.index("\0", at)
        name = folded[folded.rfind("\0", 0, at) + 1 : end]
        if lacking := next((text for text in (needle, *others) if text not in name), None):
            tries.spend(1)
        else:
            yield _name_at(joined, at)
        # Going on to what this name lacks passes over whole folders.
        at = find(lacking or needle, end + 1)


@per_files
def _shared_tries(snapshot: Snapshot) -> list[int]:
    return [0]


@per_files
def _first_holders(snapshot: Snapshot, root: str) -> dict[str, int]:
    """Where in the searchable text each needle is first found."""
    return {}


@per_tree
def _in_order(snapshot: Snapshot, root: str) -> list[str]:
    return sorted(snapshot.files(root))


@per_tree
def _sample(snapshot: Snapshot, root: str) -> str:
    names = snapshot.files(root)
    return "/\0".join(names[:: len(names) // _SAMPLE + 1]).lower()


@per_tree
def _searchable(snapshot: Snapshot, root: str) -> tuple[str, str]:
    """The listed names as one string, each with a slash at its end, and that in lower case with nothing moved."""
    joined = "/\0".join([*snapshot.files(root), ""])
    # U+0130 is the one letter whose lower case is longer.
    return joined, joined.replace("\u0130", "i").lower()


def _name_at(joined: str, at: int) -> str:
    return joined[joined.rfind("\0", 0, at) + 1 : joined.index("\0", at) - 1]
