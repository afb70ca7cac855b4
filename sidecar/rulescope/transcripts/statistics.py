"""Across runs: how often each rule was loaded, which scoped ones never were, and what each has cost."""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from rulescope import agents
from rulescope.analysis import discovery
from rulescope.analysis.run import Run, rules_of
from rulescope.transcripts.history import History
from rulescope.transcripts.results import RuleUse, Transcript
from rulescope.workspace.snapshot import Snapshot


def statistics(history: History, runs: Sequence[Transcript], snapshot: Snapshot) -> list[RuleUse]:
    """The costliest first. Subagents count here, since a rule that only they load is still in use."""
    uses = [
        use
        for agent in dict.fromkeys(run.agent for run in runs)
        for use in _of_agent(history, [run for run in runs if run.agent == agent], snapshot)
    ]
    return sorted(uses, key=lambda use: (-use.spent_tokens, use.agent, use.label))


def _of_agent(history: History, runs: Sequence[Transcript], snapshot: Snapshot) -> list[RuleUse]:
    agent, label = runs[0].agent, snapshot.workspace.label
    uses: dict[str, RuleUse] = {}
    known, last = 0, 0.0
    for run in runs:
        followers = [history.follow(run, subagent) for subagent in (None, *run.subagents)]
        for follower in followers:
            follower.poll(snapshot)
        if not followers[0].ledger.rules_known:
            continue
        known, last = known + 1, max(last, datetime.fromisoformat(run.updated).timestamp())
        counted = set()
        for path, account in (item for follower in followers for item in follower.ledger.accounts.items()):
            if path:
                real = snapshot.real(path)
                use = uses.get(real) or RuleUse(agent, label(path), path, False, 0, 0, 0, 0)
                uses[real] = replace(
                    use,
                    scoped=use.scoped or not account.at_launch,
                    runs=use.runs + (real not in counted),
                    loads=use.loads + account.loads,
                    spent_tokens=use.spent_tokens + account.spent_tokens,
                )
                counted.add(real)
    target = agents.agent(agent)
    for root in snapshot.workspace.roots if known and target.spec.triggers else ():
        start = snapshot.at(root.path)
        for rule in rules_of(Run(target, start.fresh), start, discovery.everywhere(snapshot)):
            if rule.state == "waiting":
                is_new = _written_after(rule.real_path, last)
                uses.setdefault(rule.real_path, RuleUse(agent, rule.label, rule.path, True, 0, 0, 0, 0, is_new))
    return [replace(use, of_runs=known) for use in uses.values()]


def _written_after(path: str, time: float) -> bool:
    try:
        return os.path.getmtime(path) > time
    except OSError:
        return False
