"""Gathers the findings about items, one for each cause."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rulescope.analysis import discovery
from rulescope.analysis.item_reach import ItemReach, item_files
from rulescope.analysis.team import Team, in_use
from rulescope.checks.delivery.common import for_all_copies, is_really_used, merged
from rulescope.checks.delivery.files import bad_settings
from rulescope.checks.finding import READABLE_BY_ALL, WITHIN_THE_LIMIT, Finding
from rulescope.checks.items import descriptions, dropped, namesakes, unshared
from rulescope.checks.items.common import Survey, names_in
from rulescope.workspace.generated import is_source, origin_of
from rulescope.workspace.memo import per_files, per_tree
from rulescope.workspace.snapshot import Snapshot


def surveyed(snapshot: Snapshot, team: Team) -> list[Finding]:
    """All that the rules' text has to say in the matter is worked out here, so that the rest outlives an edit to it."""
    unusual = _unusual_names(snapshot)
    texts = (snapshot.read(path).text for path in discovery.everywhere(snapshot)) if unusual else ()
    named = frozenset(name for text in texts for name in names_in(text) & unusual)
    used = tuple(agent for agent in in_use(snapshot, team) if is_really_used(snapshot, team, agent))
    return _surveyed(snapshot.for_items(), team, used, named)


@per_tree
def _unusual_names(snapshot: Snapshot) -> frozenset[str]:
    return frozenset(os.path.basename(file.path) for file in item_files(snapshot).files) - {"SKILL.md"}


@per_files
def _surveyed(snapshot: Snapshot, team: Team, used: tuple[str, ...], named: frozenset[str]) -> list[Finding]:
    survey = Survey(snapshot, team, used, named)
    found = _with_fixes(survey, faults) if (faults := list(dropped.faults(survey))) else []
    of_descriptions = (descriptions.cut, descriptions.commented_out, descriptions.crowded_out)
    for detector in (*of_descriptions, namesakes.namesakes, _bad_settings):
        found += [finding for reach in survey.tables for finding in detector(survey, reach)]
    found = _once_for_each_source(snapshot, merged(found))
    found += [*unshared.unshared(survey), *_stops(survey)]
    found.sort(key=lambda finding: (finding.path, finding.line or 0))
    return [finding for finding in found if not is_source(snapshot, finding.path)]


def _with_fixes(survey: Survey, faults: list[dropped.Fault]) -> list[Finding]:
    from rulescope.checks.items import repairs

    fixes = repairs.that_work(survey, faults)
    return [replace(fault.finding, fixes=fixes.get(fault.finding.identity, ())) for fault in faults]


def _bad_settings(survey: Survey, reach: ItemReach) -> Iterator[Finding]:
    for note in reach.notes:
        finding = bad_settings(reach.spec, note, is_in_use=reach.spec.id in survey.used)
        if finding and survey.is_shared(note.path):
            yield finding


def _stops(survey: Survey) -> Iterator[Finding]:
    notes = [*item_files(survey.snapshot).stops, *(note for reach in survey.tables for note in reach.notes)]
    for note in dict.fromkeys(note for note in notes if note.code in ("limit", "unreadable")):
        repair = WITHIN_THE_LIMIT if note.code == "limit" else READABLE_BY_ALL
        yield Finding(note.code, "advisory", note.path, note.text, repair, subject=note.text)


def _once_for_each_source(snapshot: Snapshot, found: Iterable[Finding]) -> list[Finding]:
    """A generator writes one item for several agents, and one change to its source mends every copy."""
    alike: dict[object, list[Finding]] = {}
    for finding in sorted(found, key=lambda finding: finding.severity != "error"):
        origin = origin_of(snapshot, finding.path) if snapshot.is_file(finding.path) else None
        has_own_source = origin and origin.source and snapshot.is_file(origin.source)
        key = (finding.code, finding.subject, origin) if has_own_source else finding
        alike.setdefault(key, []).append(finding)
    return [for_all_copies(*same) for same in alike.values()]
