"""What each agent gains and loses between two states of a repository."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rulescope.agents.spec import Spec
from rulescope.analysis.reach import Reach
from rulescope.analysis.run import gaps_of, halt_of
from rulescope.analysis.team import Team, compared, from_own_folders
from rulescope.core import tokens
from rulescope.core.items import limited_tokens
from rulescope.core.model import NOT_READ, Note, Reason
from rulescope.queries.item_impact import ItemChange, item_changes
from rulescope.queries.items import cost_of, has_unknown_cost, items_everywhere
from rulescope.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Loading:
    """When a rule loads (`launch`, `folder`, `paths`, `mention`, `model` or `start`), and its text as sent."""

    when: str
    sent: tuple[str, ...]
    # The patterns for `paths`; the folder for `folder`, and for `start`, where the agent must be started in it.
    where: tuple[str, ...] = ()

    @property
    def tokens(self) -> int:
        return sum(map(tokens.count, self.sent))

    def to_json(self) -> dict[str, Any]:
        return {"when": self.when, "where": list(self.where), "tokens": self.tokens, "copies": len(self.sent)}


@dataclass(frozen=True)
class RuleChange:
    path: str
    before: Loading | None
    after: Loading | None

    @property
    def change(self) -> str:
        if not self.before or not self.after:
            return "starts" if self.after else "stops"
        return "changed" if (self.before.when, self.before.where) == (self.after.when, self.after.where) else "rescoped"

    @property
    def more_copies(self) -> int:
        """How many more times it is sent, if it is sent on both sides."""
        return len(self.after.sent) - len(self.before.sent) if self.before and self.after else 0

    @property
    def text_changed(self) -> bool:
        if not self.before or not self.after:
            return False
        if not self.more_copies:
            return self.before.sent != self.after.sent
        # A copy that comes by another way may be trimmed differently, so one in common is enough.
        return {text.strip() for text in self.before.sent}.isdisjoint(text.strip() for text in self.after.sent)

    @property
    def delta(self) -> int:
        return (self.after.tokens if self.after else 0) - (self.before.tokens if self.before else 0)


@dataclass(frozen=True)
class Cutting:
    """The bytes that an agent loses when started in a folder."""

    start: str
    before: int
    after: int


@dataclass(frozen=True)
class Halting:
    """Why an agent does not start in a folder, on one side or on both."""

    start: str
    before: Reason | None
    after: Reason | None

    @property
    def changed(self) -> bool:
        return (self.before and self.before.certain) != (self.after and self.after.certain)

    def to_json(self) -> dict[str, Any]:
        before, after = (side and side.to_json() for side in (self.before, self.after))
        return {"start": self.start, "before": before, "after": after}


@dataclass(frozen=True)
class BadSetting:
    path: str
    line: int | None
    text: str

    def to_json(self) -> dict[str, Any]:
        return {"path": self.path, "line": self.line, "text": self.text}


@dataclass(frozen=True)
class Impact:
    """The change for one agent. Each pair is the tokens before and after, from a start at the root."""

    spec: Spec
    # The rules at launch, and those that the first file read brings, whichever it is. Both include wrapping.
    launch: tuple[int, int]
    first_read: tuple[int, int]
    # The most by which the sum of those two grows, from any of the team's start folders.
    rule_growth: int
    # The entries of the items that are listed at launch.
    item_tokens: tuple[int, int]
    # Whether those leave out some whose cost is not known.
    partial_items: bool
    # The part of the change in those that a limit may count.
    item_growth: int
    items: tuple[ItemChange, ...]
    rules: tuple[RuleChange, ...]
    cuts: tuple[Cutting, ...]
    # The files that we did not read on one side or both, each with why. The figures leave them out.
    unknown: tuple[tuple[str, str], ...]
    # All the rest is what it would get if it started, so that mending a fault does not count as growth.
    halts: tuple[Halting, ...]
    # The new faults in its settings and its files of servers, other than those that stop it.
    bad_settings: tuple[BadSetting, ...]

    @property
    def gained(self) -> int:
        return sum(max(rule.delta, 0) for rule in self.rules)

    @property
    def lost(self) -> int:
        return sum(max(-rule.delta, 0) for rule in self.rules)

    @property
    def changed(self) -> bool:
        return (
            bool(self.rules or self.items or self.unknown or self.bad_settings)
            or self.launch[0] != self.launch[1]
            or self.first_read[0] != self.first_read[1]
            or any(c.before != c.after for c in self.cuts)
            or any(halt.changed for halt in self.halts)
        )

    def growth(self, *, items: bool) -> int:
        """What a limit on growth counts: the change in what every run pays for rules, and for items if asked."""
        return self.rule_growth + (self.item_growth if items else 0)

    def to_json(self) -> dict[str, Any]:
        return {
            "agent": self.spec.id,
            "launch_tokens": {"before": self.launch[0], "after": self.launch[1]},
            "first_read_tokens": {"before": self.first_read[0], "after": self.first_read[1]},
            "item_tokens": {"before": self.item_tokens[0], "after": self.item_tokens[1]},
            "tokens": {"gained": self.gained, "lost": self.lost},
            "rules": [
                {
                    "path": rule.path,
                    "change": rule.change,
                    "text_changed": rule.text_changed,
                    "before": rule.before and rule.before.to_json(),
                    "after": rule.after and rule.after.to_json(),
                }
                for rule in self.rules
            ],
            "items": [item.to_json() for item in self.items],
            "cut_bytes": [{"start": cut.start, "before": cut.before, "after": cut.after} for cut in self.cuts],
            "unknown": [{"path": path, "text": text} for path, text in self.unknown],
            "does_not_start": [halt.to_json() for halt in self.halts],
            "bad_settings": [each.to_json() for each in self.bad_settings],
        }


def impacts(old: Snapshot, new: Snapshot, team: Team) -> list[Impact]:
    """One for each agent that is in use in either state."""
    pairs = compared(old, new.portable(), team)
    targets = dict.fromkeys(reach.target for reach, _ in pairs)
    return [_impact(*zip(*(pair for pair in pairs if pair[0].target == target), strict=True)) for target in targets]


def _impact(olds: Sequence[Reach], news: Sequence[Reach]) -> Impact:
    """The tables are one agent's, the first of each side from the root."""
    old, new = roots = olds[0], news[0]
    before, after = _loadings(olds), _loadings(news)
    refused = {path for reach in roots for path, why in reach.refusals.items() if why.code in NOT_READ}
    then, now = map(_gaps, roots)
    # Git knows that a file outside a sparse checkout is as it was, and the two sides then say the same of it.
    same = {path for path, _ in then.items() & now.items() if new.snapshot.workspace.left_out.has(path)}
    gaps = {path: why for path, why in (now | then).items() if path not in same}
    unread = {new.label(reach.snapshot.real(path)) for reach in roots for path in refused}
    names = sorted((before.keys() | after.keys()) - unread)
    rules = (RuleChange(path, before.get(path), after.get(path)) for path in names)
    sides = [{reach.start: reach for reach in (*side, *from_own_folders(side))} for side in (olds, news)]

    def lost(start: str, side: int) -> int:
        # A folder is tried on both sides, though only one may have a file in it.
        reach = sides[side].get(start) or Reach(new.target, roots[side].snapshot.at(start), ())
        return sum(rule.cut.lost_bytes for rule in reach.cuts if rule.cut)

    starts = sorted(sides[0].keys() | sides[1].keys())
    cuttings = (Cutting(new.label(start), lost(start, 0), lost(start, 1)) for start in starts)
    return Impact(
        new.spec,
        (old.run.launch.tokens, new.run.launch.tokens),
        (old.with_any_file.tokens, new.with_any_file.tokens),
        max(now.tokens_in_every_run - then.tokens_in_every_run for then, now in zip(olds, news, strict=True)),
        (cost_of(old.run.launch.items), cost_of(new.run.launch.items)),
        has_unknown_cost([*old.run.launch.items, *new.run.launch.items]) or not new.spec.item_places,
        limited_tokens(new.run.launch.items) - limited_tokens(old.run.launch.items),
        item_changes(olds, news),
        tuple(rule for rule in rules if rule.before != rule.after),
        tuple(cut for cut in cuttings if cut.before or cut.after),
        tuple((new.label(path), why) for path, why in gaps.items()),
        _haltings(olds, news),
        _new_faults(olds, news),
    )


def _new_faults(olds: Sequence[Reach], news: Sequence[Reach]) -> tuple[BadSetting, ...]:
    """A fault that has only moved to another line is not new."""

    def faults(tables: Sequence[Reach]) -> dict[tuple[str, str], Note]:
        of_items = items_everywhere(tables[0].snapshot, tables[0].target).notes
        notes = (*(note for reach in tables for note in reach.notes), *of_items)
        return {(n.path, n.text): n for n in notes if n.code in ("settings", "settings-key") and not n.halts}

    known = faults(olds)
    new = (note for key, note in faults(news).items() if key not in known)
    return tuple(BadSetting(news[0].label(note.path), note.line, note.text) for note in new)


def _haltings(olds: Sequence[Reach], news: Sequence[Reach]) -> tuple[Halting, ...]:
    """A fault that holds in several start folders is given for the first."""
    found: dict[tuple[Reason | None, Reason | None], str] = {}
    for old, new in zip(olds, news, strict=True):
        sides = halt_of(old.target, old.snapshot), halt_of(new.target, new.snapshot)
        found.setdefault(sides, new.label(new.start))
    return tuple(Halting(start, *sides) for sides, start in found.items() if any(sides))


def _gaps(reach: Reach) -> dict[str, str]:
    refused = {path: why.text for path, why in reach.refusals.items() if why.code in NOT_READ}
    return refused | gaps_of(reach.run, reach.snapshot)


def _loadings(tables: Sequence[Reach]) -> dict[str, Loading]:
    """Each real file's widest way in."""
    root, *others = tables
    found: dict[str, Loading] = {}
    for path, scope, texts, *_ in root.arrivals:
        where = {"paths": scope.patterns, "folder": (root.label(scope.base),)}.get(scope.mode, ())
        found.setdefault(path, Loading("launch" if scope.mode == "always" else scope.mode, texts, where))
    for reach in (*others, *from_own_folders(tables)):
        for rule in (rule for rule in reach.run.launch.rules if reach in others or rule.path in reach.scopes):
            found.setdefault(rule.real_path, Loading("start", rule.sent, (root.label(reach.start),)))
    return {root.label(path): value for path, value in found.items()}
