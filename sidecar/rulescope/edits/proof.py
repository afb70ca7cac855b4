"""Proves edits by making them on a snapshot. Nothing is written."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from rulescope.analysis.team import Team, compared, in_use
from rulescope.edits import delivery, guards, items
from rulescope.edits.changes import Change, applied, changes_of
from rulescope.edits.edit import Edit
from rulescope.edits.objection import Objection
from rulescope.edits.text import Text
from rulescope.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Expectation:
    """What must hold of a change, besides what holds of every one."""

    team: Team
    # The most tokens, by agent id.
    budgets: Mapping[str, int] = field(default_factory=dict)
    # The files that may arrive less often than before, if that is the scope which their own header asks for.
    rescoped: Collection[str] = ()
    # Lines that we wrote ourselves and now write anew, as they stand.
    replaced: Collection[str] = ()
    # Whether the budgets count items too.
    counts_items: bool = False
    # The files that hold only what was written from another, and so may be written anew or removed.
    generated: Collection[str] = ()
    # Whether the caller counts duplicates itself, so that a line which comes twice is no objection.
    may_repeat: bool = False


@dataclass(frozen=True)
class Proof:
    """The changes hold if there is no objection. Among them are the unchanged files on which that rests."""

    after: Snapshot
    changes: list[Change]
    objections: list[Objection]


def prove(before: Snapshot, edits: Iterable[Edit], expectation: Expectation) -> Proof:
    """Raises `EditError` if the edits cannot be made at all."""
    changes = changes_of(before, edits)
    after = applied(before, changes)
    # Nothing else is worth saying of a file that may not be touched.
    if protected := [Objection(why, (path,)) for path, why in guards.protected(before, changes, expectation.generated)]:
        return Proof(after, changes, protected)
    text = Text(before, after, changes, expectation.replaced, expectation.generated)
    objections = [*text.objections(), *_for_agents(before, after, text, expectation)]
    objections += items.objections(before, after, changes, expectation.team, expectation.generated)
    unchanged = [Change(path, before.read(path).data, before.read(path).data) for path in sorted(text.relied_on)]
    return Proof(after, [*changes, *unchanged], objections)


def _for_agents(before: Snapshot, after: Snapshot, text: Text, expectation: Expectation) -> Iterator[Objection]:
    for old, new in compared(before, after, expectation.team):
        if old.spec.id in in_use(before, expectation.team):
            yield from delivery.losses(old, new, expectation.rescoped, text.may_go, expectation.generated)
            yield from () if expectation.may_repeat else delivery.repeats(old, new)
        if old.spec.id in expectation.budgets:
            yield from delivery.overspending(old, new, expectation.budgets[old.spec.id], expectation.counts_items)
