"""Explains an instruction file that has not been sent: what it waits for, or why it never comes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rulescope.agents import FOLDERS
from rulescope.agents.base import About, Agent, Scope, find_place
from rulescope.agents.helpers import past_limit
from rulescope.limits import LimitError
from rulescope.model import Reason, Rule, State
from rulescope.workspace.snapshot import Snapshot

_AWAITS = {
    "always": "It is sent at launch, but was not there when this run began.",
    "folder": "It arrives with work on a file in {base}/.",
    "paths": "It arrives with a file that matches {patterns}{where}.",
    "mention": "It arrives when a message names it.",
    "model": "The model is told of it, and decides whether to read it.",
}


def scope_of(agent: Agent, snapshot: Snapshot, path: str) -> Scope | Reason:
    """When a launched agent would send any file, or why it would not."""
    about, place = agent.about, agent.place(snapshot, path)
    if place is None:
        if about.folders and find_place(path + os.sep, (), about.folders):
            return snapshot.problem(path) or Reason("misnamed", "It is a file where a folder of rules belongs.")
        if near := find_place(path, about.files, fold=True):
            return Reason("misnamed", f"{about.name} reads {near.name}, in that letter case only.")
        return _foreign(about.name)[find_place(path, (), FOLDERS) is not None]
    try:
        return snapshot.problem(path) or agent.scope(snapshot, place)
    except LimitError as error:
        return past_limit(error)


def is_foreign(about: About, reason: Reason) -> bool:
    """Whether all that a reason says is that the file is another agent's."""
    return reason in _foreign(about.name)


def unsent(agent: Agent, snapshot: Snapshot, path: str) -> Rule:
    """The row for a file of which no step of the run has said anything."""
    scope = scope_of(agent, snapshot, path)
    flaw = snapshot.read(path).flaw if isinstance(scope, Scope) else None
    # An edit changes the verdict on few files. The others keep their very row, so nothing is drawn or sent again.
    kept: dict[str, tuple[object, Rule]] = snapshot.layout_memo(("rows", type(agent)), dict)
    grounds, rule = kept.get(path, (None, None))
    if rule is None or grounds != (scope, flaw):
        state, reason = _verdict(snapshot, scope)
        reason = reason.despite(flaw) if flaw else reason
        rule = Rule(snapshot.workspace.label(path), path, snapshot.real(path), state, reason)
        kept[path] = (scope, flaw), rule
    return rule


def doubted(agent: Agent, snapshot: Snapshot, rows: Sequence[Rule], unread: Sequence[str]) -> tuple[Rule, ...]:
    """The rows, with a doubt on those that a file which we did not read, or not to the end, could change.

    Settings can change any. The files outside rules folders hide and import each other, and may share a budget.
    """

    def is_alone(path: str) -> bool:
        place = agent.place(snapshot, path)
        return place is not None and place.name in agent.about.folders

    listed = {rule.path for rule in rows}
    settings, rivals = [path for path in unread if path not in listed], [path for path in unread if not is_alone(path)]

    def doubt(rule: Rule) -> Rule:
        stands = is_alone(rule.path) or rule.reason.code in ("other-agent", "elsewhere", "misnamed")
        cause = next((path for path in (settings if stands else rivals) if path != rule.path), None)
        if cause is None or snapshot.problem(rule.path):
            return rule
        text = f"{rule.reason.text} What was left out of {snapshot.workspace.label(cause)} may change that."
        return replace(rule, reason=Reason(rule.reason.code, text, certain=False))

    return tuple(map(doubt, rows))


def _verdict(snapshot: Snapshot, scope: Scope | Reason) -> tuple[State, Reason]:
    if isinstance(scope, Reason):
        return "skipped", scope
    base = snapshot.workspace.label(scope.base)
    text = _AWAITS[scope.mode].format(
        base=base, patterns=", ".join(scope.patterns), where=f" in {base}/" * (base != ".")
    )
    offered = "Whether the model sees its description meanwhile is unconfirmed." * scope.may_be_offered
    doubts = [doubt for doubt in (scope.doubt, offered) if doubt]
    reason = Reason(f"awaits-{scope.mode}", " ".join([text, *doubts]), not doubts)
    return "offered" if scope.mode == "model" else "waiting", reason


@cache
def _foreign(agent_name: str) -> tuple[Reason, ...]:
    return tuple(Reason("other-agent", f"{agent_name} does not read this {what}.") for what in ("name", "folder"))
