"""Explains an instruction file that has not been sent: what it waits for, or why it never comes."""

import os

from rulescope.agents.base import Agent, Scope, find_place
from rulescope.agents.helpers import past_limit
from rulescope.discovery import known_places
from rulescope.limits import LimitError
from rulescope.model import Reason, Rule, State
from rulescope.workspace.snapshot import Snapshot


def scope_of(agent: Agent, snapshot: Snapshot, path: str) -> Scope | Reason:
    """When a launched agent would send any file, or why it would not."""
    about, place = agent.about, agent.place(snapshot, path)
    if place is None:
        if about.folders and find_place(path + os.sep, (), about.folders):
            return snapshot.problem(path) or Reason("misnamed", "It is a file where a folder of rules belongs.")
        if near := find_place(path, about.files, fold=True):
            return Reason("misnamed", f"{about.name} reads {near.name}, in that letter case only.")
        return Reason("other-agent", f"{about.name} does not read this {'name' if _is_named(path) else 'folder'}.")
    try:
        return snapshot.problem(path) or agent.scope(snapshot, place)
    except LimitError as error:
        return past_limit(error)


def unsent(agent: Agent, snapshot: Snapshot, path: str) -> Rule:
    """The row for a file of which no step of the run has said anything."""
    scope = scope_of(agent, snapshot, path)
    state, reason = _verdict(snapshot, scope)
    if state != "skipped" and (flaw := snapshot.read(path).flaw):
        reason = reason.despite(flaw)
    return Rule(snapshot.workspace.label(path), path, snapshot.real(path), state, reason)


def _verdict(snapshot: Snapshot, scope: Scope | Reason) -> tuple[State, Reason]:
    if isinstance(scope, Reason):
        return "skipped", scope
    base = snapshot.workspace.label(scope.base)
    where = "" if base == "." else f" in {base}/"
    state: State = "offered" if scope.mode == "model" else "waiting"
    text = {
        "always": "It is sent at launch, but was not there when this run began.",
        "folder": f"It arrives with work on a file in {base}/.",
        "paths": f"It arrives with a file that matches {', '.join(scope.patterns)}{where}.",
        "mention": "It arrives when a message names it.",
        "model": "The model is told of it, and decides whether to read it.",
    }[scope.mode]
    offered = "Whether the model sees its description meanwhile is unconfirmed." * scope.may_be_offered
    doubts = [doubt for doubt in (scope.doubt, offered) if doubt]
    return state, Reason(f"awaits-{scope.mode}", " ".join([text, *doubts]), not doubts)


def _is_named(path: str) -> bool:
    return find_place(path, (), known_places()[1]) is None
