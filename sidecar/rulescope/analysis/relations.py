"""Corrects the rows of a report for what other files do to them: carry them in, or leave them in doubt."""

import os
from collections.abc import Container, Sequence
from dataclasses import replace

from rulescope.agents import Target
from rulescope.agents.base import Agent
from rulescope.analysis.verdicts import BY_PATH
from rulescope.core import paths
from rulescope.core.model import NOT_READ, Reason, Rule
from rulescope.workspace.memo import per_start
from rulescope.workspace.snapshot import Snapshot


def reached(agent: Agent, snapshot: Snapshot, start: str) -> dict[str, int]:
    """The real path of a file and of all that it imports, each with the number of imports that lead to it."""
    known = _reached_so_far(snapshot, agent.target)
    if start not in known:
        known[start] = _follow(agent, snapshot, start)
    return known[start]


@per_start
def _reached_so_far(snapshot: Snapshot, target: Target) -> dict[str, dict[str, int]]:
    return {}


def _follow(agent: Agent, snapshot: Snapshot, start: str) -> dict[str, int]:
    hops, pending = {snapshot.real(start): 0}, [start]
    for importer in pending:
        for _, target in agent.imports(snapshot, importer):
            if snapshot.real(target) not in hops:
                hops[snapshot.real(target)] = hops[snapshot.real(importer)] + 1
                pending += [] if snapshot.read(target, via=importer).problem else [target]
    return hops


def carried(agent: Agent, snapshot: Snapshot, rows: Sequence[Rule], unsent: Container[str]) -> list[Rule]:
    """The unsent rows, where a file that is refused by name goes with a waiting one that imports or links to it."""
    carriers: dict[str, tuple[Rule, int]] = {}
    for rule in (rule for rule in rows if rule.reason.code in ("awaits-folder", "awaits-paths")):
        for real, hops in reached(agent, snapshot, rule.path).items():
            if hops or real != rule.path:
                carriers.setdefault(real, (rule, hops))

    def waiting(rule: Rule, carrier: Rule, hops: int) -> Rule:
        if rule.reason.code not in ("hidden", "other-agent", "misnamed", "setting"):
            return rule
        if not (file := snapshot.read(rule.path, via=carrier.path)).text.strip():
            return rule
        if not hops:
            why = f"It is the same file as {carrier.label}, which waits."
            return replace(rule, reason=Reason("same-file", why, target=carrier.path))
        # Agents differ on depth, on other kinds of file and on other folders. Only a read there settles those.
        is_near = hops == 1 and rule.path.endswith(".md") and paths.inside(rule.path, os.path.dirname(carrier.path))
        is_plain = is_near and not file.flaw and rule.reason.code != "setting"
        doubt = "" if is_plain else " Whether that import is followed shows once such a file is read."
        text = f"{carrier.label} imports it. {carrier.reason.text}{doubt}"
        reason = Reason(carrier.reason.code, text, is_plain and carrier.reason.certain)
        return replace(rule, state="waiting", reason=reason, via=carrier.label)

    return [
        waiting(rule, *carriers[rule.path]) if rule.path in carriers and rule.path not in unsent else rule
        for rule in rows
    ]


def once_for_each_name(snapshot: Snapshot, rows: Sequence[Rule]) -> tuple[Rule, ...]:
    """The first row of each file that is met in several letter cases, with a word on the case that it really has."""
    from rulescope.workspace.spelling import differ_in_case

    kept: dict[str, Rule] = {}
    for rule in rows:
        stored = snapshot.spelled(rule.path)
        if differ_in_case(stored, rule.path) and snapshot.workspace.root_of(stored):
            why = f"It is named {snapshot.workspace.label(stored)}, and found only where the disk ignores letter case."
            rule = replace(rule, reason=replace(rule.reason, text=f"{rule.reason.text} {why}"))
        kept.setdefault(stored, rule)
    return tuple(kept.values())


def doubted(agent: Agent, snapshot: Snapshot, rows: Sequence[Rule], unread: Sequence[str]) -> tuple[Rule, ...]:
    """The rows, with a doubt on those that a file which we did not read, or not to the end, could change.

    Settings can change any. The files outside rules folders hide and import each other, and may share a budget.
    """

    def is_alone(path: str) -> bool:
        place = agent.place(snapshot, path)
        return place is not None and place.name in agent.spec.folders

    listed = {rule.path for rule in rows}
    settings, rivals = [path for path in unread if path not in listed], [path for path in unread if not is_alone(path)]

    def doubt(rule: Rule) -> Rule:
        stands = is_alone(rule.path) or rule.reason.code in BY_PATH
        cause = next((path for path in (settings if stands else rivals) if path != rule.path), None)
        # An import may lie outside an untrusted workspace, so only its row is asked.
        if cause is None or rule.reason.code in NOT_READ or (not rule.via and snapshot.problem(rule.path)):
            return rule
        why = f"What was left out of {snapshot.workspace.label(cause)} may change that."
        return replace(rule, reason=rule.reason.doubted(why))

    return tuple(map(doubt, rows))
