"""Tells whether two texts are versions of one, which `rulescope sync` leaves to a person."""

from difflib import SequenceMatcher
from itertools import combinations, product

from rulescope.analysis import discovery
from rulescope.checks.delivery.common import rule_name, substance
from rulescope.core import paths
from rulescope.formats import guidance
from rulescope.workspace.snapshot import Snapshot

# Two texts are versions of one if this part of the shorter is in the other. Below it they agree on a few things.
_SHARE = 0.5
# They are also if they have this many lines in common, which one file would hold twice.
_MANY_LINES = 10
# Two lines are versions of one if this part of their words is the same, and they have enough words to tell.
_ALIKE, _FEWEST_WORDS = 0.7, 3
# Shorter lines are compared by their letters, of which unrelated ones share more.
_ALIKE_IN_LETTERS = 0.75
# Two files for a whole folder that share this many headings cover the same ground.
_HEADINGS = 3
# More pairs of lines than this are not compared word by word.
_MOST_PAIRS = 10_000


def are_versions(one: str, other: str, *, is_whole: bool = True, is_main: bool = True) -> bool:
    """Whether two texts were one. With `is_whole` both are for a whole folder; with `is_main` neither is a rule."""
    ours, theirs = substance(one), substance(other)
    if is_whole and len(ours & theirs) >= _MANY_LINES:
        return True
    enough = _SHARE * min(sum(map(len, ours)), sum(map(len, theirs)))
    shared = sum(map(len, ours & theirs))
    if shared >= enough or not is_main:
        return shared >= enough
    if len(_headings(one) & _headings(other)) >= _HEADINGS:
        return True
    pairs = near_lines(one, other)
    return shared + max(sum(map(len, {pair[side] for pair in pairs})) for side in (0, 1)) >= enough


def near_lines(one: str, other: str) -> list[tuple[str, str]]:
    """The lines of two texts that are nearly the same, in lower case."""
    ours, theirs = substance(one), substance(other)
    pairs = product(ours - theirs, theirs - ours) if len(ours) * len(theirs) <= _MOST_PAIRS else ()
    return sorted(pair for pair in pairs if _are_alike(*pair))


def _are_alike(one: str, other: str) -> bool:
    ours, theirs = (line.lstrip("-*+ ").split() for line in (one, other))
    if set(ours).isdisjoint(theirs):
        return False
    if min(len(ours), len(theirs)) > _FEWEST_WORDS:
        matcher, least = SequenceMatcher(None, ours, theirs), _ALIKE
    else:
        matcher, least = SequenceMatcher(None, " ".join(ours), " ".join(theirs)), _ALIKE_IN_LETTERS
    return matcher.real_quick_ratio() >= least and matcher.ratio() >= least


def _headings(text: str) -> set[str]:
    return {line.wording for line in guidance.lines(text) if line.kind == "heading"}


def rival_main_files(snapshot: Snapshot) -> set[str]:
    """The files for one folder that are versions of each other. One that points to AGENTS.md is an addition to that."""
    by_owner: dict[str, dict[str, str]] = {}
    for path in discovery.everywhere(snapshot):
        place = discovery.known_place(path)
        if place and path == paths.join(place.owner, place.name) and ".local." not in place.name:
            by_owner.setdefault(place.owner, {})[path] = snapshot.read(path).text
    found: set[str] = set()
    for texts in by_owner.values():
        for pair in combinations((path for path in texts if "@AGENTS.md" not in texts[path]), 2):
            ours, theirs = (substance(texts[path]) for path in pair)
            if ours - theirs and theirs - ours and are_versions(*(texts[path] for path in pair)):
                found.update(pair)
    return found


def namesakes(snapshot: Snapshot) -> set[str]:
    """The rules that have another's name and not its text."""
    by_name: dict[tuple[str, str], list[str]] = {}
    for path in discovery.everywhere(snapshot):
        by_name.setdefault(rule_name(path), []).append(path)
    groups = (same for same in by_name.values() if same[1:])
    return {path for same in groups if len({substance(snapshot.read(each).text) for each in same}) > 1 for path in same}
