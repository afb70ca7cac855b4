"""Tries some repairs together: they must be proven, clear their findings, and bring no new error."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulescope.agents import SPECS
from rulescope.checks import engine
from rulescope.checks.config import NAME, Config
from rulescope.checks.finding import Finding, Fix
from rulescope.checks.layout import index, links
from rulescope.core.tokens import joined
from rulescope.edits import guards
from rulescope.edits.changes import EditError, changes_of
from rulescope.edits.objection import Objection
from rulescope.edits.proof import Expectation, Proof, prove
from rulescope.workspace.snapshot import Snapshot

# A repair may bring an error that has a repair of its own, as a rule that gets its scope needs a row in the index.
_ROUNDS_OF_SEQUELS = 2


class Repair(NamedTuple):
    finding: Finding
    fix: Fix
    # Whether a person chose it, and so may overrule what would stop an automatic repair.
    is_asked: bool = False

    @property
    def paths(self) -> set[str]:
        """The files that it is about or changes."""
        return {self.finding.path, *(path for edit in self.fix.edits for path in edit.paths)}


class Trial(NamedTuple):
    """`sequels` are the further repairs that the tried ones called for."""

    proof: Proof
    sequels: list[Repair]
    objections: list[Objection]


def obstacle(snapshot: Snapshot, config: Config, repair: Repair) -> str | None:
    """Why a repair cannot even be tried."""
    for path in (path for edit in repair.fix.edits for path in edit.paths):
        if config.ignores_at(path, repair.finding.code):
            return f"it would change {snapshot.workspace.label(path)}, which {NAME} leaves out"
    try:
        return next((why for _, why in guards.protected(snapshot, changes_of(snapshot, repair.fix.edits))), None)
    except EditError as error:
        return str(error)


def attempt(before: Snapshot, directory: str, config: Config, repairs: Sequence[Repair]) -> Trial:
    """The repairs must share no file, and have no `obstacle`."""
    sequels: list[Repair] = []
    for rounds_left in reversed(range(_ROUNDS_OF_SEQUELS + 1)):
        made = [*repairs, *sequels]
        edits = [edit for repair in made for edit in repair.fix.edits]
        expectation = Expectation(
            config.team,
            config.budgets,
            rescoped={before.real(repair.finding.path) for repair in made},
            replaced={line for repair in made for line in repair.fix.replaces},
            counts_items=config.counts_items,
        )
        proof = prove(before, edits, expectation)
        origins = {change.path: change.origin or change.path for change in proof.changes}
        errors = _new_errors(before, proof.after, directory, config, origins)
        if not rounds_left or not all(each.is_waivable for each in proof.objections):
            break
        if not (more := _sequels(proof.after, config, errors)):
            break
        sequels += more
    label = before.workspace.label
    objections = [*proof.objections, *_uncleared(proof.after, directory, config, made, origins)]
    objections += [
        Objection(f"it would add {f.code} at {label(f.path)}{_for_whom(f)}", (f.path, *f.related)) for f in errors
    ]
    objections += _left_dangling(before, proof, directory)
    return Trial(proof, sequels, sorted(objections, key=lambda objection: objection.is_waivable))


def apart(repairs: Iterable[Repair]) -> tuple[list[Repair], list[Repair]]:
    """Repairs that share no file, and the rest. A fix holds a whole text, so another makes it stale."""
    taken: set[str] = set()
    batch, rest = [], []
    for repair in repairs:
        if repair.paths & taken:
            rest.append(repair)
        else:
            batch.append(repair)
            taken |= repair.paths
    return batch, rest


def _for_whom(finding: Finding) -> str:
    return f" for {joined([SPECS[agent].name for agent in finding.agents])}" if finding.agents else ""


def _identities(finding: Finding, origins: Mapping[str, str]) -> set[tuple[str, str, str]]:
    """A finding moves with its file."""
    return {finding.identity, (finding.code, origins.get(finding.path, finding.path), finding.subject)}


def _uncleared(
    after: Snapshot, directory: str, config: Config, made: Sequence[Repair], origins: Mapping[str, str]
) -> Iterator[Objection]:
    targets = {repair.finding.identity for repair in made}
    for finding in engine.causes(after, directory, config):
        if _identities(finding, origins) & targets:
            yield Objection("it would not clear the finding", (finding.path,))


def _new_errors(
    before: Snapshot, after: Snapshot, directory: str, config: Config, origins: Mapping[str, str]
) -> list[Finding]:
    """Those of either group that this check would report, or the next one without its --select and --ignore."""

    def errors(snapshot: Snapshot) -> list[Finding]:
        found: dict[object, Finding] = {}
        for options in (config, config.as_written or config):
            found |= {f.identity: f for f in engine.causes(snapshot, directory, options) if f.severity == "error"}
        return list(found.values())

    known = {finding.identity for finding in errors(before)}
    return [finding for finding in errors(after) if not _identities(finding, origins) & known]


def _sequels(after: Snapshot, config: Config, errors: Sequence[Finding]) -> list[Repair]:
    offered = (
        Repair(finding, fix)
        for finding in errors
        for fix in finding.fixes[:1]
        if fix.automatic or finding.code in index.CODES
    )
    return [repair for repair in apart(offered)[0] if not obstacle(after, config, repair)]


def _left_dangling(before: Snapshot, proof: Proof, directory: str) -> Iterator[Objection]:
    """The documents that send their reader to a file or a heading that would be gone."""
    label, after = before.workspace.label, proof.after
    gone = {change.path for change in proof.changes if change.after is None}
    changed = (change.path for change in proof.changes if isinstance(change.before, bytes))
    emptied = {path for path in changed if "#" in before.read(path).text and "#" not in after.read(path).text}
    for path, target in links.leading_to(before, before.workspace.top_of(directory), gone, emptied):
        if path not in gone | emptied:
            what = "it" if target in gone else "its heading"
            text = f"{label(path)} links to {label(target)}, and {what} would be gone"
            yield Objection(text, (target,), is_waivable=True)
