"""What is known of a real run, as frozen values with their JSON."""

from dataclasses import dataclass
from typing import Any, Literal

from rulescope.core.model import Cut, Reason, Share

StepKind = Literal["launch", "touch", "compact", "restore", "reload"]
DifferenceCode = Literal["older", "not-loaded", "not-expected"]


@dataclass(frozen=True)
class Transcript:
    """One run in a listing. Times are ISO 8601, in UTC."""

    agent: str
    id: str
    path: str
    cwd: str
    started: str | None
    updated: str
    # The transcripts of the subagents that it started.
    subagents: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "id": self.id,
            "path": self.path,
            "cwd": self.cwd,
            "started": self.started,
            "updated": self.updated,
        }


@dataclass(frozen=True)
class LoadedRule:
    """A file that the run loaded: the fields of `model.Rule`, with counts in the place of its text."""

    label: str
    path: str
    real_path: str
    state: Literal["launch", "touch"]
    reason: Reason
    trigger: str | None
    via: str | None
    cut: Cut | None
    # In the latest context that held it. After a compaction that may no longer be the present one.
    copies: int
    tokens: int
    in_context: bool
    # Over the whole run: how often it was sent anew, and its tokens summed over every request that carried it.
    loads: int
    spent_tokens: int

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "path": self.path,
            "real_path": self.real_path,
            "state": self.state,
            "reason": self.reason.to_json(),
            "trigger": self.trigger,
            "via": self.via,
            "cut": self.cut and self.cut.to_json(),
            "copies": self.copies,
            "tokens": self.tokens,
            "in_context": self.in_context,
            "loads": self.loads,
            "spent_tokens": self.spent_tokens,
        }


@dataclass(frozen=True)
class TimelineStep:
    """`launch` comes again after a compaction, `restore` is a later rule put back then, and `reload` an edit."""

    kind: StepKind
    time: str | None
    text: str
    trigger: str | None
    # The label, the path and the tokens of each file.
    rules: tuple[tuple[str, str, int], ...]
    tokens: int
    # For a view that lists the files under it. The launch's still names them.
    title: str

    def to_json(self) -> dict[str, Any]:
        rules = [{"label": label, "path": path, "tokens": tokens} for label, path, tokens in self.rules]
        return {
            "kind": self.kind,
            "time": self.time,
            "text": self.text,
            "trigger": self.trigger,
            "rules": rules,
            "tokens": self.tokens,
        }


@dataclass(frozen=True)
class UsedShare(Share):
    """A category of a real request. Only the total is the provider's own count."""

    estimated: bool = True

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"estimated": self.estimated}


@dataclass(frozen=True)
class Usage:
    """The last request of the main conversation. Before the first there are no counts and no categories."""

    context_tokens: int | None
    cached_tokens: int | None
    window: int | None
    window_estimated: bool
    requests: int
    categories: tuple[UsedShare, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "context_tokens": self.context_tokens,
            "cached_tokens": self.cached_tokens,
            "window": self.window,
            "window_estimated": self.window_estimated,
            "requests": self.requests,
            "categories": [share.to_json() for share in self.categories],
        }


@dataclass(frozen=True)
class Difference:
    """One way in which the run is not what we predict from the files as they are now."""

    code: DifferenceCode
    # Both are None for text that matches no file.
    label: str | None
    path: str | None
    text: str
    certain: bool

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "label": self.label, "path": self.path, "text": self.text, "certain": self.certain}


@dataclass(frozen=True)
class RealRun:
    transcript: Transcript
    version: str | None
    # Whether the transcript settles what was loaded at launch. If not, `notices` says why, and no rules means nothing.
    rules_known: bool
    chip: str | None
    rules: tuple[LoadedRule, ...]
    # Instruction text that the transcript holds without a path and that matches no file.
    unattributed_tokens: int
    steps: tuple[TimelineStep, ...]
    usage: Usage
    differences: tuple[Difference, ...]
    notices: tuple[Reason, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            **self.transcript.to_json(),
            "version": self.version,
            "rules_known": self.rules_known,
            "chip": self.chip,
            "rules": [rule.to_json() for rule in self.rules],
            "unattributed_tokens": self.unattributed_tokens,
            "steps": [step.to_json() for step in self.steps],
            "usage": self.usage.to_json(),
            "differences": [difference.to_json() for difference in self.differences],
            "notices": [notice.to_json() for notice in self.notices],
        }


@dataclass(frozen=True)
class RuleUse:
    """One rule across an agent's runs, their subagents included."""

    agent: str
    label: str
    path: str
    # Whether it waits for a file, rather than coming at launch.
    scoped: bool
    # The runs that loaded it, out of those whose rules are known.
    runs: int
    of_runs: int
    loads: int
    spent_tokens: int
    # Whether one that no run loaded was written after the last of them, and so has had no chance.
    newer_than_runs: bool = False

    @property
    def why_unused(self) -> str:
        return "newer than every run" if self.newer_than_runs else "never fired"

    def to_json(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "label": self.label,
            "path": self.path,
            "scoped": self.scoped,
            "runs": self.runs,
            "of_runs": self.of_runs,
            "loads": self.loads,
            "spent_tokens": self.spent_tokens,
            "newer_than_runs": self.newer_than_runs,
        }
