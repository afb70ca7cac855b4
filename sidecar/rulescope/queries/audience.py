"""Who receives one rule: which agents, for which files and at what cost, and who never does."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from rulescope import agents
from rulescope.agents import Target
from rulescope.agents.spec import Spec
from rulescope.analysis import discovery
from rulescope.analysis.reach import reach_of_file
from rulescope.analysis.run import guarded, halt_of, launched, rules_of
from rulescope.core.limits import LimitError
from rulescope.core.model import NOT_READ, Cut, Reason, UsageError
from rulescope.core.tokens import counted
from rulescope.queries.comparison import cells_for, identity
from rulescope.workspace import search, sparse
from rulescope.workspace.snapshot import Snapshot

When = Literal["always", "files", "mention", "model", "never"]


@dataclass(frozen=True)
class Reception:
    """When one agent receives the rule. `files` are those that bring it, and `tokens` its cost when it comes."""

    spec: Spec
    when: When
    reason: Reason
    tokens: int = 0
    files: tuple[str, ...] = ()
    cut: Cut | None = None

    @property
    def is_unknown(self) -> bool:
        """Whether `never` means only that we did not read the file."""
        return self.when == "never" and self.reason.code in NOT_READ

    @property
    def summary(self) -> str:
        none = "with matching files" if self.reason.code == "limit" else "with no file here"
        files = f"with {counted(len(self.files), 'file')}" if self.files else none
        # Some agents go by the files that a message names, and by none that the model reads.
        files += " attached" if self.files and "read" not in self.spec.triggers else ""
        words = {"always": "in every run", "files": files, "mention": "when named", "model": "if the model asks"}
        return words.get(self.when, "not known" if self.is_unknown else "never")

    def to_json(self, snapshot: Snapshot) -> dict[str, Any]:
        return {
            **identity(self.spec),
            "when": self.when,
            "tokens": self.tokens,
            "cut": self.cut and self.cut.to_json(),
            "files": [snapshot.workspace.label(path) for path in self.files],
            "reason": self.reason.to_json(),
        }


def find_rule(snapshot: Snapshot, path: str, name: str, otherwise: Callable[[], list[str]] = list) -> str:
    """The file at the path, else the one instruction file with this name, else the one that `otherwise` finds."""
    if snapshot.exists(path) and not snapshot.is_folder(path):
        return path

    def outside(file: str) -> UsageError:
        return UsageError(
            f"{snapshot.workspace.label(file)} lies outside this sparse checkout, so no agent here gets it"
        )

    if (left_out := sparse.left_out(snapshot)).has(path):
        raise outside(path)

    def among(files: Iterable[str]) -> list[str]:
        return [found for found in dict.fromkeys(files) if name.lower() in _names(snapshot, found)]

    # A user's own files and imports are in no workspace listing: only a run meets them.
    runs = (launched(target, snapshot) for target in agents.every_agent())
    met = (rule.path for run in runs for rule in rules_of(run, snapshot))
    named = among(discovery.everywhere(snapshot)) or among(met) or otherwise()
    if len(named) == 1:
        return named[0]
    absent = () if named else among(filter(discovery.known_place, filter(left_out.has, left_out.blobs)))
    if absent:
        raise outside(absent[0])
    choices = ", ".join(map(snapshot.workspace.label, named))
    raise UsageError(f"{name} could be any of {choices}" if named else f"no rule file is called {name}")


def _names(snapshot: Snapshot, path: str) -> set[str]:
    base = os.path.basename(path).lower()
    return {snapshot.workspace.label(path).lower(), base, os.path.splitext(base)[0], base.partition(".")[0]} - {""}


def audience(snapshot: Snapshot, targets: Sequence[Target], path: str) -> list[Reception]:
    if not snapshot.workspace.root_of(path):
        snapshot = guarded(snapshot, (launched(target, snapshot) for target in agents.every_agent()))
    return [_unless_halted(snapshot, target, _reception(snapshot, target, path)) for target in targets]


def _unless_halted(snapshot: Snapshot, target: Target, reception: Reception) -> Reception:
    """Another refusal gives way too, since it may follow only from the faulty settings being left out."""
    if reception.reason.is_foreign or reception.is_unknown or not (halt := halt_of(target, snapshot)):
        return reception
    if halt.certain:
        return Reception(target.spec, "never", halt)
    return reception if reception.when == "never" else replace(reception, reason=reception.reason.doubted(halt.text))


def _reception(snapshot: Snapshot, target: Target, path: str) -> Reception:
    spec, verdict = target.spec, cells_for(launched(target, snapshot), snapshot, [path])[0]
    if verdict.sent:
        return Reception(spec, "always", verdict.reason, verdict.tokens, cut=verdict.cut)
    reach = reach_of_file(target, snapshot, path)
    arrivals = reach.arrivals_of(path)
    if not arrivals:
        return Reception(spec, "never", reach.refusals.get(path, verdict.reason), cut=verdict.cut)
    delivered = reach.sent.get(snapshot.real(path))
    reason = delivered.reason if delivered and verdict.state == "skipped" else verdict.reason
    if not (with_files := [each for each in arrivals if each.scope.mode in ("folder", "paths")]):
        return Reception(
            spec, "mention" if arrivals[0].scope.mode == "mention" else "model", reason, arrivals[0].tokens
        )
    try:
        files = {file for each in with_files for file in search.matching(snapshot, each.scope.base, each.scope.glob)}
    except LimitError as error:
        why = Reason("limit", f"{verdict.reason.text} Which files those are is not known: {error}.", certain=False)
        return Reception(spec, "files", why, with_files[0].tokens)
    return Reception(spec, "files", reason, with_files[0].tokens, tuple(sorted(files)), with_files[0].cut)
