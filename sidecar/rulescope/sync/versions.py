"""Tells which guides say the same, and which are versions of one text that have come to disagree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, product
from typing import NamedTuple

from rulescope.checks.delivery.common import substance
from rulescope.formats import guidance
from rulescope.formats.globs import expand_braces
from rulescope.sync.guides import Guide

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
# A line that more files hold comes from a template, and more lines than this are not compared word by word.
_MOST_HOLDERS, _MOST_PAIRS = 12, 10_000


class Versions(NamedTuple):
    # For a guide that adds nothing, the one that says all that it does.
    twins: dict[Guide, Guide]
    # For a guide that disagrees with others, the first of them.
    rivals: dict[Guide, Guide]


def compare(guides: Sequence[Guide]) -> Versions:
    """Of two guides that are the same, the earlier is kept."""
    found = Versions({}, {})
    pairs = list(_suspects(guides))
    for one, other in pairs:
        if one not in found.twins and other not in found.twins:
            if _adds_nothing(other, one):
                found.twins[other] = one
            elif _adds_nothing(one, other):
                found.twins[one] = other
    for twin in found.twins:
        while found.twins[twin] in found.twins:
            found.twins[twin] = found.twins[found.twins[twin]]
    for one, other in pairs:
        if one not in found.twins and other not in found.twins and _disagree(one, other):
            found.rivals.setdefault(one, other)
            found.rivals.setdefault(other, one)
    # While a text is in dispute, each agent keeps the version that it has.
    for twin in [twin for twin, kept in found.twins.items() if kept in found.rivals]:
        found.rivals[twin] = found.rivals[found.twins.pop(twin)]
    return found


def _suspects(guides: Sequence[Guide]) -> Iterator[tuple[Guide, Guide]]:
    """The pairs in different places of one folder that have a name or a line in common, or are both for all of it."""
    groups: dict[tuple[str, ...], list[int]] = {}
    for at, guide in enumerate(guides):
        if lines := substance(guide.text):
            for key in (("name", guide.name if guide.is_rule else ""), *(("line", line) for line in lines)):
                groups.setdefault((guide.place.owner, *key), []).append(at)
    pairs = {pair for group in groups.values() if len(group) <= _MOST_HOLDERS for pair in combinations(group, 2)}
    return ((guides[a], guides[b]) for a, b in sorted(pairs) if guides[a].place.name != guides[b].place.name)


def _adds_nothing(part: Guide, whole: Guide) -> bool:
    if part.want.mode != whole.want.mode or _patterns(part) != _patterns(whole):
        return False
    if not substance(part.text) <= substance(whole.text):
        return False
    ours, theirs = (guidance.lines(guide.body) for guide in (part, whole))
    if [line.wording for line in ours] == [line.wording for line in theirs]:
        return True
    # Of two rules, the shorter may be the one from which a line was taken on purpose.
    if part.is_rule and whole.is_rule:
        return False
    if not {line.wording for line in ours} <= {line.wording for line in theirs}:
        return False
    return all(any(each.wording == line.wording and each.is_placed_like(line) for each in theirs) for line in ours)


def advice(guide: Guide, rival: Guide, name: str) -> str:
    """What a person can do about two versions. Keeping either as it is would lose the other's scope."""
    if guide.want.mode == rival.want.mode and _patterns(guide) == _patterns(rival):
        return f"It disagrees with {name}, so both stay as they are. Keep one of the two."
    is_same = substance(guide.text) == substance(rival.text)
    what = f"It has the text of {name} and another scope" if is_same else f"It disagrees with {name}, in scope too"
    how = "the patterns of both" if guide.want.mode == rival.want.mode else "the scope that you mean"
    return f"{what}, so both stay as they are. Give one of them {how}, and delete the other."


def _patterns(guide: Guide) -> set[str]:
    return set(expand_braces(guide.want.patterns))


def _disagree(one: Guide, other: Guide) -> bool:
    if one.is_rule and other.is_rule and one.name == other.name:
        return True
    ours, theirs = substance(one.text), substance(other.text)
    if len(ours & theirs) >= _MANY_LINES and not (one.is_scoped or other.is_scoped):
        return True
    enough = _SHARE * min(sum(map(len, ours)), sum(map(len, theirs)))
    shared = sum(map(len, ours & theirs))
    if shared >= enough or one.is_rule or other.is_rule:
        return shared >= enough
    headings = Counter(wording for guide in (one, other) for wording in _headings(guide))
    if sum(times > 1 for times in headings.values()) >= _HEADINGS:
        return True
    pairs = near_lines(one.text, other.text)
    return shared + max(sum(map(len, {pair[side] for pair in pairs})) for side in (0, 1)) >= enough


def near_lines(one: str, other: str) -> list[tuple[str, str]]:
    """The lines of two texts that are nearly the same, in lower case."""
    ours, theirs = substance(one), substance(other)
    pairs = product(ours - theirs, theirs - ours) if len(ours) * len(theirs) <= _MOST_PAIRS else ()
    return sorted(pair for pair in pairs if _are_alike(*pair))


def _headings(guide: Guide) -> set[str]:
    return {line.wording for line in guidance.lines(guide.body) if line.kind == "heading"}


def _are_alike(one: str, other: str) -> bool:
    ours, theirs = (line.lstrip("-*+ ").split() for line in (one, other))
    if set(ours).isdisjoint(theirs):
        return False
    if min(len(ours), len(theirs)) > _FEWEST_WORDS:
        matcher, least = SequenceMatcher(None, ours, theirs), _ALIKE
    else:
        matcher, least = SequenceMatcher(None, " ".join(ours), " ".join(theirs)), _ALIKE_IN_LETTERS
    return matcher.real_quick_ratio() >= least and matcher.ratio() >= least
