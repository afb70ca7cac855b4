"""Explains an instruction file that has not been sent: what it waits for, or why it never comes."""

import os
from typing import Literal

from rulescope.agents import FOLDERS, Target
from rulescope.agents.base import AWAITS, Agent, Scope, find_place
from rulescope.agents.helpers import past_limit
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason, ReasonCode, Rule, State
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot

# The refusals that hold whatever a file says.
BY_PATH: tuple[ReasonCode, ...] = ("other-agent", "elsewhere", "misnamed")
_NO_FOLDER = Reason("misnamed", "It is a file where a folder of rules belongs.")
_ARRIVES = {
    "always": "It is sent at launch, but was not there when this run began.",
    "folder": "It arrives with work on a file in {base}/.",
    "paths": "It arrives with a file that matches {patterns}{where}.",
    "mention": "It arrives when a message names it.",
    "model": "The model is told of it, and decides whether to read it.",
}


def scope_of(agent: Agent, snapshot: Snapshot, path: str) -> Scope | Reason:
    """When a launched agent would send any file, or why it would not."""
    place = agent.place(snapshot, path)
    if place is None:
        reason = _why_no_place(agent.spec.name, *agent.usual_places, path)
        return (snapshot.problem(path) if reason is _NO_FOLDER else None) or reason
    try:
        problem = snapshot.problem(path)
        if problem and not (problem.code == "limit" and snapshot.is_file(path)):
            return problem
        scope = agent.scope(snapshot, place)
        # A file past a limit has a verdict only if its path settles it.
        return scope if not problem or (isinstance(scope, Reason) and scope.code in BY_PATH) else problem
    except LimitError as error:
        return past_limit(error)


def unsent(agent: Agent, snapshot: Snapshot, path: str) -> Rule:
    """The row for a file of which no step of the run has said anything."""
    scope = scope_of(agent, snapshot, path)
    flaw = agent.flaw(snapshot.read(path)) if isinstance(scope, Scope) else None
    # An edit changes the verdict on few files. The others keep their very row, so nothing is drawn or sent again.
    kept = _rows(snapshot, agent.target)
    grounds, rule = kept.get(path, (None, None))
    if rule is None or grounds != (scope, flaw):
        state, reason = _verdict(snapshot, scope)
        reason = reason.despite(flaw) if flaw else reason
        rule = Rule(snapshot.workspace.label(path), path, snapshot.real(path), state, reason)
        kept[path] = (scope, flaw), rule
    return rule


@per_tree
def _rows(snapshot: Snapshot, target: Target) -> dict[str, tuple[object, Rule]]:
    """The last row of each path, with the grounds for it."""
    return {}


def _verdict(snapshot: Snapshot, scope: Scope | Reason) -> tuple[State, Reason]:
    if isinstance(scope, Reason):
        return "skipped", scope
    base = snapshot.workspace.label(scope.base)
    text = _ARRIVES[scope.mode].format(
        base=base, patterns=", ".join(scope.patterns), where=f" in {base}/" if base != "." else ""
    )
    offered = "Whether the model sees its description meanwhile is unconfirmed." if scope.may_be_offered else ""
    doubts = [doubt for doubt in (scope.doubt, offered) if doubt]
    reason = Reason(AWAITS[scope.mode], " ".join([text, *doubts]), not doubts)
    return "offered" if scope.mode == "model" else "waiting", reason


@cached(16_384)
def _why_no_place(agent_name: str, files: tuple[str, ...], folders: tuple[str, ...], path: str) -> Reason:
    if folders and find_place(path + os.sep, (), folders):
        return _NO_FOLDER
    if near := find_place(path, files, fold=True):
        return Reason("misnamed", f"{agent_name} reads {near.name}, in that letter case only.")
    return _foreign(agent_name, "folder" if find_place(path, (), FOLDERS) else "name")


@cached(256)
def _foreign(agent_name: str, what: Literal["name", "folder"]) -> Reason:
    return Reason("other-agent", f"{agent_name} does not read this {what}.", foreign=what)
