"""Sorts findings for a person: grouped by cause, the costliest first, and few enough to read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rulescope.checks import codes
from rulescope.checks.finding import OR_SYNC, Finding

# The whole output fits in 80 lines. These are for the groups; the rest are for the lines under them.
_LINES = 74
# A code whose findings have more repairs than this is one group, with the code's general remedy.
_MOST_REPAIRS = 3
_MOST_SHOWN_OF_A_GROUP = 6


class Group(NamedTuple):
    """Findings with one cause, the costliest first. Only the first `shown` are printed."""

    findings: list[Finding]
    remedy: str
    shown: int


class Digest(NamedTuple):
    groups: list[Group]
    # The findings that there is no room for, and those that are only house style, counted by code.
    crowded_out: Counter[str]
    style: Counter[str]


def digest(findings: Sequence[Finding], *, everything: bool) -> Digest:
    """With `everything`, each finding is shown with its own repair."""
    style = Counter(finding.code for finding in findings if finding.is_style and not everything)
    by_code: dict[tuple[str, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: -finding.tokens):
        if everything or not finding.is_style:
            by_code.setdefault((finding.code, finding.severity), []).append(finding)
    groups = sorted((group for own in by_code.values() for group in _by_repair(own, everything)), key=_rank)
    if everything:
        return Digest(groups, Counter(), style)
    # A group takes at least a finding, a count of the rest and its remedy.
    kept, left = groups[: _LINES // 3], groups[_LINES // 3 :]
    for most in reversed(range(1, _MOST_SHOWN_OF_A_GROUP + 1)):
        # A line that counts one more finding might as well show it.
        cut = [group._replace(shown=most) if group.shown > most + 1 else group for group in kept]
        if sum(group.shown + 1 + (group.shown < len(group.findings)) for group in cut) <= _LINES:
            break
    return Digest(cut, Counter(finding.code for group in left for finding in group.findings), style)


def _by_repair(findings: list[Finding], everything: bool) -> list[Group]:
    by_repair: dict[str, list[Finding]] = {}
    for finding in findings:
        by_repair.setdefault(finding.advice, []).append(finding)
    if len(by_repair) > _MOST_REPAIRS and not everything:
        first = findings[0]
        remedy = codes.REMEDIES.get(first.code, f"For the first: {first.advice}")
        if first.is_for_sync and first.code in codes.REMEDIES:
            remedy += f" {OR_SYNC}"
        by_repair = {f"{remedy} --all gives each one's own repair.": findings}
    return [Group(own, repair, len(own)) for repair, own in by_repair.items()]


def _rank(group: Group) -> tuple[bool, bool, bool, int]:
    first = group.findings[0]
    return (
        first.code != "no-guidance",
        first.severity != "error",
        first.is_style,
        -sum(f.tokens for f in group.findings),
    )
