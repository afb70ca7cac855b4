"""The `delivery` findings: what the agents' own models say goes wrong between a file and the request."""

from collections.abc import Iterable, Sequence

from rulescope.analysis import discovery
from rulescope.analysis.reach import Reach
from rulescope.analysis.team import Team, from_own_folders, reaches, with_limited
from rulescope.checks import codes
from rulescope.checks.delivery import amounts, copies, files, imports, missed, names, references, scopes, strays, width
from rulescope.checks.delivery.amounts import Budget as Budget
from rulescope.checks.delivery.common import for_all_copies, is_sample, merged
from rulescope.checks.finding import READABLE_BY_ALL, WITHIN_THE_LIMIT, Finding
from rulescope.checks.layout.document import AGENTS
from rulescope.checks.stand_ins import StandIns
from rulescope.core import paths
from rulescope.formats import intent
from rulescope.workspace.generated import is_source, origin_of
from rulescope.workspace.ignored import ignore_stops
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

_DETECTORS = (
    files.refused,
    files.hidden,
    files.garbled,
    files.conflicted,
    files.noted,
    files.links_as_text,
    names.misnamed,
    names.too_deep,
    scopes.headers,
    width.too_wide,
    imports.imports,
)
_OF_THE_TEXT = ("not-received", "too-wide", "stale-path", "broken-link")
# What else is found at a file, or at the file that it stands for, follows from these.
_ROOT_CAUSES = ("broken-link", "limit")


@per_files
def faults(snapshot: Snapshot, directory: str, team: Team) -> list[Finding]:
    """The findings from which a loss of guidance may follow, in the whole workspace."""
    tables = reaches(snapshot, team)
    found = [*of_tables(tables), *strays.misplaced(snapshot, team, tables), *references.references(tables)]
    return _without_samples(tables, snapshot, directory, found)


@per_files
def findings(snapshot: Snapshot, directory: str, team: Team, budget: Budget, stand_ins: StandIns) -> list[Finding]:
    """Every `delivery` finding in the directory, for the agents in use, less the losses that a fault stands for."""
    tables, causes = reaches(snapshot, team), faults(snapshot, directory, team)
    spared = stand_ins.with_bad_settings
    found = [each for each in causes if each.code != "truncated" or not spared.issuperset(each.agents)]
    found += missed.missed([*tables, *from_own_folders(tables)], team, causes, stand_ins)
    limited = reaches(snapshot, with_limited(snapshot, team, dict(budget.tokens)))
    found += merged(finding for reach in limited for finding in amounts.over_budget(reach, budget))
    found += [*merged(copies.identical(tables)), *copies.near(tables)]
    found += strays.not_modelled(snapshot, team.root)
    found = _once_for_each_source(snapshot, _without_samples(tables, snapshot, directory, found))
    order = list(codes.DELIVERY)
    found.sort(key=lambda each: (each.code != "no-guidance", each.path, each.line or 0, order.index(each.code)))
    stops = [*discovery.everywhere(snapshot).stops, *(stop for reach in tables for stop in reach.stops)]
    # What git ignores is spared these findings, so they are in doubt where that is not known.
    asked = [finding.path for finding in found if finding.code in ("broken-link", "dead-glob")]
    asked += [path for finding in found if finding.code in ("hidden", "broken-import") for path in finding.related]
    stops += [stop for path in asked for stop in ignore_stops(snapshot, path)]
    # That git did not answer is no fault of the repository's.
    for stop in dict.fromkeys(stop for stop in stops if stop.code != "no-git"):
        # A search that stopped above the directory may have missed files in it.
        path = directory if paths.inside(directory, stop.path) else stop.path
        repair = WITHIN_THE_LIMIT if stop.code == "limit" else READABLE_BY_ALL
        found.append(Finding(stop.code, "advisory", path, stop.text, repair, subject=stop.text))
    inside = (each for each in found if paths.inside(each.path, directory) or each.path == budget.path)
    return [finding for finding in inside if not is_source(snapshot, finding.path)]


def of_tables(tables: Sequence[Reach]) -> list[Finding]:
    """The findings that one agent's table shows by itself, one for each cause."""
    every = [*tables, *from_own_folders(tables)]
    found = [finding for reach in every for detector in _DETECTORS for finding in detector(reach)]
    found += [finding for reach in tables for finding in amounts.sent_twice(reach)]
    found += amounts.truncated(every)
    causes = {finding.path for finding in found if finding.code in _ROOT_CAUSES}
    return merged(
        finding
        for finding in found
        if finding.code in _ROOT_CAUSES
        or not (finding.path in causes or (finding.code == "hidden" and causes.intersection(finding.related)))
    )


def _without_samples(
    tables: Sequence[Reach], snapshot: Snapshot, directory: str, found: list[Finding]
) -> list[Finding]:
    if is_sample(snapshot, paths.join(directory, AGENTS)):
        return found
    at_launch = {rule.real_path for reach in tables for rule in reach.run.launch.rules}
    return [each for each in found if each.path in at_launch or not is_sample(snapshot, each.path)]


def _once_for_each_source(snapshot: Snapshot, found: Iterable[Finding]) -> list[Finding]:
    """A generator writes one rule for several agents, and what is wrong with its text is then wrong with each copy."""
    alike: dict[object, list[Finding]] = {}
    for finding in found:
        origin = origin_of(snapshot, finding.path) if finding.code in _OF_THE_TEXT else None
        same_text = origin and (finding.code, finding.subject, intent.body(snapshot.read(finding.path).text).strip())
        alike.setdefault(same_text or finding, []).append(finding)
    return [for_all_copies(*same) for same in alike.values()]
