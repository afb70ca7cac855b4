"""The project's rules for some files, as one text for a model that has no loader of its own."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from rulescope import agents
from rulescope.analysis.run import Run, rules_of
from rulescope.core import paths
from rulescope.core.model import Rule, whole_text
from rulescope.core.tokens import counted
from rulescope.workspace.snapshot import Snapshot


class Handed(NamedTuple):
    """`notices` say what was left out."""

    text: str
    rules: list[Rule]
    notices: list[str]


def hand_over(files: Snapshot, names: Iterable[str | None]) -> Handed:
    """`names` are as a model gave them, with None for one that is no path."""
    # The text goes to a model, so links that leave the workspace are refused however much it is trusted.
    snapshot = Snapshot(replace(files.workspace, trusted=False), files.reader)
    run = Run(agents.agent(agents.DEFAULT), lambda: snapshot)
    located = [None if name is None else _locate(snapshot, name) for name in names]
    deliveries = [run.launch, *(run.read(path) for path in located if path)]
    rules = [rule for delivery in deliveries for rule in delivery.rules]
    text, verdicts = whole_text(deliveries).lstrip("\n"), rules_of(run, snapshot)
    notices = []
    if None in located:
        notices.append(f"{counted(located.count(None), 'path')} outside the workspace brought no rules.")
    notices += [
        f"{rule.label} is left out, because it links outside the workspace."
        for rule in verdicts
        if rule.reason.code == "untrusted"
    ]
    notices += [
        f"{rule.label} is cut at line {rule.cut.line}, which leaves out {counted(rule.cut.lost_bytes, 'byte')}."
        for rule in rules
        if rule.cut
    ]
    if not rules:
        notices += dict.fromkeys(rule.reason.text for rule in verdicts if rule.reason.code == "setting")
    return Handed(text, rules, notices)


def _locate(snapshot: Snapshot, name: str) -> str | None:
    """Where a model's name for a file leads, if that is in the workspace. It may begin with a folder's label."""
    workspace = snapshot.workspace
    readings = [*workspace.labelled_as(name), *(paths.join(root.path, name) for root in workspace.roots)]
    inside = [path for path in map(workspace.locate, readings) if workspace.root_of(path)]
    path = next(filter(snapshot.exists, inside), inside[0] if inside else None)
    return path if path and workspace.root_of(snapshot.real(path)) else None
