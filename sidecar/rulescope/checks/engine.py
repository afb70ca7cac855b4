"""Runs both groups of checks, and keeps the findings that are asked for, one for each cause."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from rulescope.agents import FILES
from rulescope.analysis import discovery
from rulescope.analysis.team import in_use, launch_all, reaches
from rulescope.checks import codes, for_sync, layout, letter_case, overlap
from rulescope.checks.config import Config, read_config
from rulescope.checks.finding import Finding
from rulescope.checks.stand_ins import StandIns
from rulescope.core import paths
from rulescope.workspace.generated import Origin, is_source, origin_of
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

# With fewer files than this, copying the process takes longer than the work that the copy would do.
_MANY_FILES = 200

IsNew = Callable[[Finding], bool]


def check(
    snapshot: Snapshot,
    directory: str,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    *,
    config: Config | None = None,
    is_last: bool = False,
    is_new: IsNew = lambda _: True,
) -> list[Finding]:
    """The findings in a directory, `delivery` first. May raise `ConfigError`.

    `select` and `ignore` are as on the command line. `config` is by default what `rulescope.toml` says.
    A command that will ask no more of the snapshot says `is_last`, and other processors then take part.
    A caller that will drop old findings says which are new, so that no old fault stands for a new loss.
    """
    snapshot = snapshot.portable()
    config = config or read_config(snapshot, directory)
    if select or ignore:
        config = config.overridden(select, ignore)
    delivered, laid_out, told = _both_groups(snapshot, directory, config, is_new, is_last)
    delivered = [finding for finding in delivered if finding not in told and config.wants(finding.code)]
    found = [*delivered, *overlap.unexplained(snapshot, laid_out, delivered)]
    found = [finding for finding in found if not snapshot.workspace.left_out.has(finding.path)]
    found = [finding for finding in found if not for_sync.is_about_a_copy(snapshot, finding)]
    found = [_as_told(snapshot, config.graded(finding)) for finding in found if config.reports(finding)]
    return for_sync.marked(snapshot, config.team.root, found)


def causes(snapshot: Snapshot, directory: str, config: Config, is_new: IsNew = lambda _: True) -> list[Finding]:
    """The findings that are asked for, those too that `check` leaves out because another tells of their cause."""
    delivered, laid_out, _ = _both_groups(snapshot.portable(), directory, config, is_new)
    return [config.graded(finding) for finding in (*delivered, *laid_out) if config.reports(finding)]


def _both_groups(
    snapshot: Snapshot, directory: str, config: Config, is_new: IsNew, is_last: bool = False
) -> tuple[list[Finding], list[Finding], set[Finding]]:
    """Every finding of each group that is needed, and the `delivery` ones that a `layout` one stands for."""
    wanted = [code for code in codes.GROUPS["layout"] if config.wants(code)]
    of_items: Callable[[], list[Finding]] = partial(_of_items, snapshot, directory, config)
    of_layout: Callable[[], list[Finding]] = partial(_of_layout, snapshot, directory, config)
    delivered = []
    # What a `layout` finding costs is for the other group to say.
    if any(map(config.wants, codes.DELIVERY)) or not all(map(config.insists_on, wanted)):
        from rulescope.checks import delivery

        if is_last and len(snapshot.files(config.team.root)) >= _MANY_FILES:
            from rulescope.core.aside import aside

            of_layout = aside(of_layout)
            # The other two parts both need the agents launched.
            launch_all(snapshot, config.team)
            of_items = aside(of_items)
        budget = delivery.Budget(config.path, config.budget_line, tuple(config.budgets.items()), config.counts_items)
        stand_ins = _stand_ins(delivery.faults(snapshot, directory, config.team), directory, config, is_new)
        delivered = delivery.findings(snapshot, directory, config.team, budget, stand_ins)
        if is_last:
            # Each finding will need this, and the other processes may still be at work.
            for finding in filter(config.reports, delivered):
                _origin(snapshot, finding)
    known = {finding.identity for finding in delivered}
    delivered = [*delivered, *(finding for finding in of_items() if finding.identity not in known)]
    return delivered, *overlap.graded(snapshot, of_layout(), delivered, config, in_use(snapshot, config.team))


def _stand_ins(faults: Iterable[Finding], directory: str, config: Config, is_new: IsNew) -> StandIns:
    errors = (fault for fault in map(config.graded, faults) if fault.severity == "error" and config.reports(fault))
    return StandIns(
        frozenset(error for error in errors if paths.inside(error.path, directory) and is_new(error)),
        frozenset(code for code in codes.DELIVERY if config.severity_of(code) == "error"),
    )


def _of_items(snapshot: Snapshot, directory: str, config: Config) -> list[Finding]:
    if not any(map(config.wants, (*codes.ITEMS, *codes.OF_ANY_FILE))):
        return []
    from rulescope.checks import items

    return items.findings(snapshot, directory, config.team)


def _of_layout(snapshot: Snapshot, directory: str, config: Config) -> list[Finding]:
    if not any(map(config.wants, codes.GROUPS["layout"])):
        return []
    starts = None if config.insists_on("shadowed") else (config.team.root, *config.start_folders)
    return _laid_out(snapshot, directory, config.agents or (), starts)


@per_files
def _laid_out(
    snapshot: Snapshot, directory: str, agents: tuple[str, ...], starts: tuple[str, ...] | None
) -> list[Finding]:
    return [each for each in layout.findings(snapshot, directory, agents, starts) if not is_source(snapshot, each.path)]


def check_file(snapshot: Snapshot, path: str, config: Config, agents: Sequence[str]) -> list[Finding]:
    """One file's `delivery` findings, at the cost of that file and those that load on the way to it.

    This is for a file that is being typed in. `agents` is what `team.in_use` last said. It cannot see a fault that
    takes a second scoped rule or a deeper folder to show, nor drop what `layout` reports.
    """
    from rulescope.analysis.item_rows import item_file
    from rulescope.checks import items
    from rulescope.checks.delivery import of_tables

    snapshot = snapshot.portable()
    if item_file(path):
        # What becomes of an item depends on all the others.
        found = items.findings(snapshot, path, config.team)
        return [_as_told(snapshot, config.graded(finding)) for finding in found if config.reports(finding)]
    names = {os.path.basename(name) for name in FILES}
    folders = paths.between(snapshot.workspace.top_of(path), os.path.dirname(path))
    near = [found for up in folders for found in discovery.in_folder(snapshot, up) if os.path.basename(found) in names]
    tables = reaches(snapshot, config.team._replace(agents=tuple(agents)), [*near, path])
    found = [config.graded(f) for f in of_tables(tables) if f.path == path and config.reports(f)]
    return [letter_case.on_this_disk(snapshot, finding) for finding in found]


def left_unread(snapshot: Snapshot, directory: str, config: Config) -> set[str]:
    """The paths that a check would read, were the workspace trusted."""
    if snapshot.workspace.trusted:
        return set()
    from rulescope.analysis.item_reach import item_files
    from rulescope.checks.layout import tiers

    refused = {path for reach in reaches(snapshot, config.team) for path in reach.untrusted}
    listed = [*discovery.everywhere(snapshot), *tiers.markdown_files(snapshot, directory).values()]
    listed += [file.path for file in item_files(snapshot).files]
    listed += [paths.join(directory, name) for name in (*tiers.foreign_places(), ".gitignore", ".gitattributes")]
    return refused | {path for path in listed if paths.inside(path, directory) and snapshot.escapes(path, path)}


def new_since(old: Snapshot, snapshot: Snapshot, directory: str, config: Config) -> list[Finding]:
    """The findings that an older state of the files did not have, or had less of. A rename makes none new."""
    snapshot = snapshot.portable()
    if not check(snapshot, directory, config=config):
        return []
    # A loss for which an old fault stood is old too.
    before = causes(old, directory, config, is_new=lambda _: False)
    known = {finding.identity: finding for finding in before}
    moved = {(f.code, f.subject, old.read(f.path).data): f for f in before if not snapshot.exists(f.path)}

    def if_new(finding: Finding) -> Finding | None:
        earlier = known.get(finding.identity)
        if not earlier and not old.exists(finding.path):
            earlier = moved.get((finding.code, finding.subject, snapshot.read(finding.path).data))
        if not earlier or (earlier.severity, finding.severity) == ("advisory", "error"):
            return finding
        grown = f"{finding.message} It is not new, but its amount has grown from {earlier.size:,} to {finding.size:,}."
        return replace(finding, message=grown) if finding.size > earlier.size else None

    found = check(snapshot, directory, config=config, is_new=lambda fault: if_new(fault) is not None)
    return list(filter(None, map(if_new, found)))


def _as_told(snapshot: Snapshot, finding: Finding) -> Finding:
    return _at_source(snapshot, letter_case.on_this_disk(snapshot, finding))


def _at_source(snapshot: Snapshot, finding: Finding) -> Finding:
    """What is done to a generated file is undone by the next run of its generator."""
    if not (origin := _origin(snapshot, finding)):
        return finding
    what = "folder" if snapshot.is_folder(finding.path) else "file"
    message = f"{finding.message} This {what} is {origin.how}: {origin.advice(snapshot)}."
    return replace(finding, message=message, source=origin.source, is_generated=True)


def _origin(snapshot: Snapshot, finding: Finding) -> Origin | None:
    is_item = finding.code in codes.ITEMS and snapshot.is_folder(finding.path)
    if finding.code == "no-guidance" or not (is_item or snapshot.is_file(finding.path)):
        return None
    return origin_of(snapshot, snapshot.real(finding.path))
