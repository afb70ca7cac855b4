"""Repairs: planned, proven and written."""

from collections.abc import Sequence
from typing import NamedTuple

from rulescope.checks import codes, engine
from rulescope.checks.config import Config, ignoring, read_config
from rulescope.checks.finding import Finding, Fix
from rulescope.checks.layout import index
from rulescope.checks.repair.plan import Plan, Refusal, cost_lines, plan
from rulescope.checks.repair.trial import Repair, attempt, obstacle
from rulescope.edits.changes import Change, EditError, changes_of
from rulescope.edits.leftovers import clear_leftovers
from rulescope.edits.objection import Objection
from rulescope.edits.writer import write
from rulescope.workspace.snapshot import Snapshot

__all__ = ["Plan", "Proven", "Refusal", "Repair", "cost_lines", "fix", "prove_fix", "prove_ignoring"]


class Proven(NamedTuple):
    title: str
    changes: list[Change]
    # What speaks against it, but is for the user to weigh.
    doubt: Objection | None = None


def fix(
    snapshot: Snapshot,
    directory: str,
    config: Config,
    pick: Sequence[str],
    since: Snapshot | None,
    *,
    symlink: bool,
    dry_run: bool,
) -> Plan:
    """Plans every automatic repair, and those of the codes and groups in `pick`, and writes them."""
    chosen = Config(config.path, select=()).overridden(pick)
    picks = [code for code in codes.MEANINGS if chosen.wants(code)]
    root = snapshot.workspace.top_of(directory)
    if not dry_run and clear_leftovers(snapshot, root):
        snapshot = snapshot.fresh()
    planned = plan(snapshot, directory, config, picks=picks, symlink=symlink, since=since)
    if planned.changes and not dry_run:
        write([*planned.changes, *planned.unchanged], root)
    return planned


def prove_fix(
    snapshot: Snapshot, root: str, config: Config, identity: tuple[object, ...], choice: str | range
) -> Proven:
    """One repair of the finding with this identity. `choice` is its title, or the lines that the index is to take."""
    finding = next((each for each in engine.check(snapshot, root, config=config) if each.identity == identity), None)
    if not finding or not (chosen := _chosen(snapshot, finding, choice)):
        raise EditError("the files have changed since it was offered")
    if why := obstacle(snapshot, config, Repair(finding, chosen)):
        raise EditError(why)
    proof, sequels, objections = attempt(snapshot, root, config, [Repair(finding, chosen)])
    if objections and not objections[0].is_waivable:
        raise EditError(objections[0].text)
    title = "; ".join([chosen.title, *(sequel.fix.title for sequel in sequels)])
    return Proven(title, proof.changes, next(iter(objections), None))


def prove_ignoring(snapshot: Snapshot, root: str, code: str) -> Proven:
    if snapshot.is_link(path := read_config(snapshot, root).path):
        raise EditError(f"{snapshot.workspace.label(path)} is a link")
    return Proven(f"Ignore {code}", changes_of(snapshot, [ignoring(snapshot, root, code)]))


def _chosen(snapshot: Snapshot, finding: Finding, choice: str | range) -> Fix | None:
    if isinstance(choice, range):
        return index.placed(snapshot, index.owner_of(finding), choice)
    return next((each for each in finding.fixes if each.title == choice), None)
