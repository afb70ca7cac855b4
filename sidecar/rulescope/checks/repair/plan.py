"""Plans all the repairs that can be proven. Nothing is written."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rulescope.agents.spec import Spec
from rulescope.analysis.team import compared
from rulescope.checks import engine
from rulescope.checks.config import Config
from rulescope.checks.finding import Finding
from rulescope.checks.repair import trial
from rulescope.checks.repair.trial import Repair
from rulescope.edits.changes import Change, changes_of
from rulescope.edits.objection import Objection
from rulescope.edits.patch import as_patch
from rulescope.workspace.snapshot import Snapshot

# A trial costs a check. So few repairs are halved until each stands alone, which finds the very one that is at fault.
_FEW = 8


class Refusal(NamedTuple):
    repair: Repair
    objection: Objection


class Cost(NamedTuple):
    """An agent's tokens before and after, for a start at the root. `later` is all that files can bring."""

    spec: Spec
    launch: tuple[int, int]
    later: tuple[int, int]

    def as_json(self) -> dict[str, object]:
        return {
            "agent": self.spec.id,
            "launch": {"before": self.launch[0], "after": self.launch[1]},
            "later": {"before": self.later[0], "after": self.later[1]},
        }


@dataclass
class Plan:
    """The repairs that are proven, those that are refused, and the workspace and its findings after them."""

    before: Snapshot
    after: Snapshot
    directory: str
    config: Config
    made: list[Repair] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    remaining: list[Finding] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    costs: list[Cost] = field(default_factory=list)
    # The files that some proof counted on to stay as they were.
    relied_on: set[str] = field(default_factory=set)

    @property
    def unchanged(self) -> list[Change]:
        """What the writer is to find as it was."""
        kept = self.relied_on - {change.path for change in self.changes}
        return [Change(path, data := self.before.read(path).data, data) for path in sorted(kept)]

    @property
    def patch(self) -> str:
        return as_patch(self.changes, self.before.workspace.top_of(self.directory))


def plan(
    snapshot: Snapshot,
    directory: str,
    config: Config,
    *,
    picks: Collection[str] = (),
    symlink: bool = False,
    since: Snapshot | None = None,
) -> Plan:
    """Every automatic repair, and those of the codes in `picks`, until no more can be made."""
    snapshot = snapshot.portable()
    result, count = Plan(snapshot, snapshot, directory, config), -1
    while count < len(result.made):
        count, result.refused = len(result.made), []
        if since is None:
            result.remaining = engine.check(result.after, directory, config=config)
        else:
            result.remaining = engine.new_since(since, result.after, directory, config)
        # Two repairs that undo each other must not go round for ever.
        done = {repair.finding.identity for repair in result.made}
        open_findings = (finding for finding in result.remaining if finding.identity not in done)
        waiting = [repair for f in open_findings if (repair := _choice(f, f.code in picks, symlink))]
        while waiting and count == len(result.made):
            batch, waiting = trial.apart(waiting)
            for is_asked in (False, True):
                make(result, [repair for repair in batch if repair.is_asked == is_asked])
    result.changes = changes_of(snapshot, (edit for repair in result.made for edit in repair.fix.edits))
    result.costs = _costs(result)
    return result


def make(result: Plan, batch: Sequence[Repair]) -> None:
    """Adds each of some repairs, which share no file and are all asked for or all not, to the made or the refused.

    They are tried at once. Each objection names its files, so one more trial is enough for most.
    """
    if not (batch := _still_possible(result, batch)):
        return
    tried = trial.attempt(result.after, result.directory, result.config, batch)
    objections = [each for each in tried.objections if not (each.is_waivable and batch[0].is_asked)]
    if not objections:
        result.after = tried.proof.after
        result.made += [*batch, *tried.sequels]
        result.relied_on |= {change.path for change in tried.proof.changes if change.before == change.after}
    elif blamed := _blamed(batch, tried.sequels, objections):
        result.refused += [Refusal(batch[at], blamed[at]) for at in sorted(blamed)]
        make(result, [repair for at, repair in enumerate(batch) if at not in blamed])
    else:
        make(result, batch[: len(batch) // 2])
        make(result, batch[len(batch) // 2 :])


def cost_lines(costs: Sequence[Cost]) -> list[str]:
    lines = ["Tokens before and after:"] if costs else []
    width = max((len(cost.spec.name) for cost in costs), default=0)
    for spec, launch, later in costs:
        amounts = [f"{_change(launch, spec.exact)} at launch"]
        if any(later):
            amounts.append(f"{_change(later, spec.exact)} with files")
        lines.append(f"  {spec.name:{width}}  {', '.join(amounts)}")
    return lines


def _change(tokens: tuple[int, int], exact: bool) -> str:
    return " → ".join(f"{'' if exact or not number else '≈'}{number:,}" for number in tokens)


def _costs(plan: Plan) -> list[Cost]:
    return [
        Cost(old.spec, (old.run.launch.tokens, new.run.launch.tokens), (old.later_tokens, new.later_tokens))
        for old, new in compared(plan.before, plan.after, plan.config.team)
        if old.at_root
    ]


def _choice(finding: Finding, picked: bool, symlink: bool) -> Repair | None:
    allowed = [fix for fix in finding.fixes if fix.automatic] or [fix for fix in finding.fixes if picked]
    links = [fix for fix in finding.fixes if symlink and allowed and fix.makes_link]
    return next((Repair(finding, fix, picked) for fix in (*links, *allowed)), None)


def _still_possible(result: Plan, batch: Sequence[Repair]) -> list[Repair]:
    """An earlier repair may have cleared a finding, or changed what its repair should be."""
    if result.made:
        found = engine.causes(result.after, result.directory, result.config)
        offered = {(finding.identity, fix) for finding in found for fix in finding.fixes}
        batch = [repair for repair in batch if (repair.finding.identity, repair.fix) in offered]
    possible = []
    for repair in batch:
        if why := trial.obstacle(result.after, result.config, repair):
            result.refused.append(Refusal(repair, Objection(why, ())))
        else:
            possible.append(repair)
    return possible


def _blamed(
    batch: Sequence[Repair], sequels: Sequence[Repair], objections: Sequence[Objection]
) -> dict[int, Objection]:
    """The first objection to each repair that some objection is plainly about, by its place in the batch."""
    if len(batch) == 1:
        return {0: objections[0]}
    if len(batch) <= _FEW:
        return {}
    by_path = {path: [at] for at, repair in enumerate(batch) for path in repair.paths}
    by_folder: dict[str, list[int]] = {}
    for at, repair in enumerate(batch):
        by_folder.setdefault(os.path.dirname(repair.finding.path), []).append(at)
    # What a sequel touches is laid to the repairs in the folder of its finding.
    for sequel in sequels:
        by_path = dict.fromkeys(sequel.paths, by_folder.get(os.path.dirname(sequel.finding.path), [])) | by_path
    blamed: dict[int, Objection] = {}
    for objection in objections:
        suspects = {at for path in objection.paths for at in by_path.get(path, ())}
        suspects = suspects or {at for path in objection.paths for at in by_folder.get(os.path.dirname(path), ())}
        if len(suspects) == 1 or len(suspects) > _FEW:
            blamed = dict.fromkeys(suspects, objection) | blamed
    return blamed
