"""Tells which guides say the same, and which are versions of one text that have come to disagree."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rulescope.checks.delivery.common import substance
from rulescope.checks.versions import are_versions
from rulescope.formats import guidance
from rulescope.formats.globs import expand_braces
from rulescope.sync.guides import Guide

# A line that more files hold comes from a template.
_MOST_HOLDERS = 12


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
    is_whole, is_main = not (one.is_scoped or other.is_scoped), not (one.is_rule or other.is_rule)
    return are_versions(one.text, other.text, is_whole=is_whole, is_main=is_main)
