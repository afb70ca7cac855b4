"""A conversation with one agent: what arrives at launch, with a file, and with a message."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from rulescope.agents import Target
from rulescope.agents.base import Agent
from rulescope.agents.helpers import same_file
from rulescope.agents.step import Step
from rulescope.analysis import discovery, relations, verdicts
from rulescope.analysis.inventory import Inventory, Move, with_items
from rulescope.core.items import Item, Listing
from rulescope.core.model import (
    NOT_READ,
    Action,
    Delivery,
    Note,
    Reason,
    Report,
    Rule,
    Share,
    Tokens,
    UsageError,
    chip,
    with_listing,
)
from rulescope.workspace import trust
from rulescope.workspace.memo import per_files, per_start
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import Found

if TYPE_CHECKING:
    from rulescope.analysis.item_rows import ItemRows

StrPath = str | os.PathLike[str]


class Run:
    """A simulated conversation, made by `rulescope.start`. Relative paths are taken from the start folder."""

    # What the first request holds. It stays the same, byte for byte, until `compact` or `reload`.
    launch: Delivery

    def __init__(self, target: Target, snapshots: Callable[[], Snapshot]) -> None:
        self._target = target
        self._snapshots = snapshots
        self._later: list[tuple[Step, Delivery]] = []
        self._touched: dict[str, None] = {}
        self._doubt = ""
        self._stops: dict[Note, None] = {}
        self._moves: dict[Move, None] = {}
        self._subagent = None if target.subagent is None else _subagent(target, snapshots())
        self.reload()

    def read(self, path: StrPath) -> Delivery:
        """What rides with the result of reading a file. Its text is empty when nothing is new."""
        return self.touch(path, "read")

    def write(self, path: StrPath) -> Delivery:
        """What rides with the result of writing a file."""
        return self.touch(path, "write")

    def touch(self, path: StrPath, action: Action) -> Delivery:
        """What rides with the result of any action on a path. Agents differ in which actions bring rules."""
        if action not in get_args(Action):
            raise UsageError(f"unknown action {action!r}; the actions are {', '.join(get_args(Action))}")
        step = self._step()
        located = step.workspace.locate(os.fspath(path))
        self._touched[located] = None
        step.trigger = step.workspace.label(located)
        text = self._agent.touch(step, located, action) if action in self._target.spec.triggers else ""
        return self._keep(step, text, self._inventory.add(action, located))

    def say(self, message: str) -> Delivery:
        """What is attached to a user's message."""
        step = self._step()
        return self._keep(step, self._agent.say(step, message), self._inventory.add("say", message))

    def compact(self) -> Delivery:
        """Folds the conversation away, so that scoped rules can come again, and returns the new launch text."""
        spec = self._target.spec
        self._later.clear()
        self._recall()
        self._doubt = spec.compaction_doubt
        if spec.compaction == "unknown":
            self._doubt = f"What {spec.name} sends after a compaction is not known; this assumes a fresh start."
        return self.launch if spec.compaction == "keeps" else self.reload()

    def reload(self) -> Delivery:
        """Reads the launch files and settings again, keeping the conversation, and returns the new launch text."""
        self._agent = self._target.new_model()
        self._agent.subagent = self._subagent
        self._first = Step(self._snapshots(), "launch")
        self._inventory = Inventory(self._agent, self._first.snapshot, self._snapshots, self._moves)
        self._moves = self._inventory.moves
        self.launch = self._deliver(self._first, self._agent.launch(self._first), self._inventory.launch)
        self._recall()
        return self.launch

    def subagents(self) -> tuple[Item, ...]:
        """The subagents that the agent can start, built-in and custom."""
        return subagents_of(self._target, self._first.snapshot)

    def report(self, *, whole_workspace: bool = False, items: bool = True) -> Report:
        """What the agent has now, and why not the other instruction files on its way, or in the whole workspace.

        Without `items`, no skill or the like is read, and none is counted.
        """
        spec, snapshot = self._target.spec, self._snapshots()
        later = [delivery for _, delivery in self._later]
        others = discovery.everywhere(snapshot) if whole_workspace else Found()
        rows, notes = items_of(self, snapshot, whole_workspace=whole_workspace) if items else ((), ())
        listed = sum(item.tokens or 0 for item in rows)
        return Report(
            agent=spec.id,
            version=spec.version,
            evidence=spec.evidence,
            cwd=snapshot.workspace.cwd,
            chip=self.launch.chip,
            rules=rules_of(self, snapshot, others),
            tokens=Tokens(self.launch.tokens, sum(delivery.tokens for delivery in later), listed),
            window=self._agent.window,
            context=context_of(self, items=items),
            notes=notes_of(self, snapshot, (*others.stops, *notes)),
            items=rows,
            subagent=self._target.subagent,
            harness=spec.harness,
            does_not_start=_halt(self, self.launch.listing if items else Listing()),
        )

    def _steps(self) -> list[Step]:
        return [self._first, *(step for step, _ in self._later)]

    def _step(self) -> Step:
        return Step(self._snapshots(), "touch", self._texts)

    def _recall(self) -> None:
        """Works out again what the conversation holds, after some of it has gone."""
        self._texts: dict[str, tuple[str, ...]] = {}
        for step in self._steps():
            self._remember(step)

    def _remember(self, step: Step) -> None:
        for rule in step.sent:
            self._texts[rule.real_path] = self._texts.get(rule.real_path, ()) + rule.sent

    def _keep(self, step: Step, text: str, listing: Callable[[], Listing]) -> Delivery:
        delivery = self._deliver(step, text, listing)
        self._remember(step)
        if step.sent or step.unsent or step.notes or text:
            # A long run must not keep alive every snapshot that it has taken.
            step.snapshot, step.texts = self._first.snapshot, {}
            self._later.append((step, delivery))
        return delivery

    def _deliver(self, step: Step, text: str, listing: Callable[[], Listing]) -> Delivery:
        self._stops |= dict.fromkeys(step.stops)
        if self._doubt and (step.state == "touch" or self._target.spec.compaction == "unknown"):
            step.sent = [replace(rule, reason=rule.reason.doubted(self._doubt)) for rule in step.sent]
        labels = [rule.label for rule in step.sent] if step.state == "launch" else []
        return with_listing(Delivery(text, merged(step.sent), chip(labels), step.prose_tokens), listing)


# The functions below serve the rest of the package. They are not methods, since a method of `Run` is public.


def launched(target: Target, snapshot: Snapshot) -> Run:
    """A run that has done nothing yet. All who look at these files share it, so leave it that way."""
    return _launched(snapshot, target)


@per_start
def _launched(snapshot: Snapshot, target: Target) -> Run:
    return Run(target, lambda: snapshot)


def agent_of(run: Run) -> Agent:
    """The launched model behind a run, which can say when any file would be sent."""
    return run._agent


def context_of(run: Run, *, items: bool = True, twin: Run | None = None) -> tuple[Share, ...]:
    """`twin` is the same run on `snapshot.for_items()`, whose items need not be worked out again."""
    shares = run._agent.context(run.launch, [delivery for _, delivery in run._later])
    return with_items(shares, (twin or run)._inventory.listings()) if items else shares


def items_of(run: Run, snapshot: Snapshot, *, whole_workspace: bool = False) -> "ItemRows":
    """A report's items, and what was amiss in finding them, without counting a token."""
    from rulescope.analysis.item_rows import item_rows

    return item_rows(run._inventory, snapshot, whole_workspace=whole_workspace)


def items_at_launch(target: Target, snapshot: Snapshot, *, whole_workspace: bool) -> "ItemRows":
    """As `items_of` for a run that has done nothing, and quicker for a caller that has no other use for the run."""
    from rulescope.analysis.item_rows import item_rows

    spare = launched(target, snapshot)._inventory.trial(snapshot)
    return item_rows(spare, snapshot, whole_workspace=whole_workspace, is_spare=True)


def subagents_of(target: Target, snapshot: Snapshot) -> tuple[Item, ...]:
    """Those that the agent's main conversation can start."""
    met = launched(target._replace(subagent=None), snapshot.for_items()).launch.listing.items
    return tuple(item for item in met if item.kind == "subagent" and item.state != "skipped")


def _subagent(target: Target, snapshot: Snapshot) -> Item:
    known = {item.name: item for item in subagents_of(target, snapshot)}
    if target.subagent not in known:
        others = f"its subagents are {', '.join(known)}" if known else "Rulescope knows of none"
        raise UsageError(f"{target.spec.name} has no subagent {target.subagent!r} here; {others}")
    return known[target.subagent]


def notes_of(run: Run, snapshot: Snapshot | None = None, more_stops: Iterable[Note] = ()) -> tuple[Note, ...]:
    """What was amiss in the run. With the snapshot that its rows came from, also where a search for files stopped."""
    stops = (*stops_of(run, snapshot), *more_stops) if snapshot else ()
    return tuple(dict.fromkeys([*(note for step in run._steps() for note in step.notes), *stops]))


def halt_of(target: Target, snapshot: Snapshot) -> Reason | None:
    """Why the agent does not start in the snapshot's start folder. Its runs show what it would have if it did."""
    main = target._replace(subagent=None)
    listing = launched(main, snapshot.for_items()).launch.listing if target.spec.items_can_halt else Listing()
    return _halt(launched(main, snapshot), listing)


def _halt(run: Run, listing: Listing) -> Reason | None:
    workspace = run._first.workspace

    def because(path: str | None, line: int | None, text: str, certain: bool) -> Reason:
        # A note on a variable has the start folder for its path.
        place = "" if path in (None, workspace.cwd) else f"{workspace.label(path or '')}{f':{line}' if line else ''}: "
        return Reason("does-not-start", place + text, certain)

    notes = (note for note in (*run._first.notes, *listing.notes) if note.halts)
    found = [because(note.path, note.line, note.text, note.certain and note.halts == "always") for note in notes]
    found += [
        because(item.path, why.line, why.text, why.certain) for item in listing.items if (why := item.reason).halts
    ]
    return max(found, key=lambda reason: reason.certain, default=None)


def stops_of(run: Run, snapshot: Snapshot) -> list[Note]:
    """Where the agent's own search for files left some out, or ours on its way."""
    return [*run._stops, *discovery.on_the_way(snapshot, run._target.spec, run._touched).stops]


def unsent_of(run: Run) -> dict[str, Rule]:
    """The files that the agent met and did not send, by path."""
    return {path: rule for step in reversed(run._steps()) for path, rule in step.unsent.items()}


def rules_of(run: Run, snapshot: Snapshot, others: Iterable[str] = ()) -> tuple[Rule, ...]:
    """A report's rows, without counting a token: the loaded in order, then those on the way and `others`."""
    copies = [rule for step in run._steps() for rule in step.sent]
    loaded = {rule.real_path: rule for rule in merged(copies)}
    sent_as = {rule.path for rule in copies}
    unsent = unsent_of(run)
    rest = []
    # Every run of an agent that was launched on these very files explains them alike.
    shared = snapshot.has_same_files(run._first.snapshot)
    known = _explained_rows(snapshot, run._target) if shared else {}
    met = dict.fromkeys([*unsent, *_passed_by(run, snapshot)])
    for path in met | dict.fromkeys(others):
        if path in sent_as:
            continue
        rule = (
            unsent.get(path) or known.get(path) or known.setdefault(path, verdicts.unsent(run._agent, snapshot, path))
        )
        if twin := loaded.get(rule.real_path):
            rule = replace(rule, state="skipped", reason=same_file(twin.label, twin.path), cut=None)
        rest.append(rule)
    rest = relations.carried(run._agent, snapshot, rest, unsent)
    order = {"offered": 0, "waiting": 1, "skipped": 2}
    rows = (*loaded.values(), *sorted(rest, key=lambda rule: order[rule.state]))
    if snapshot.workspace.ignores_case:
        rows = relations.once_for_each_name(snapshot, rows)
    unread = [rule.path for rule in rest if rule.reason.code in NOT_READ and rule.path in met]
    unread += [note.path for note in notes_of(run) if note.code in NOT_READ]
    return relations.doubted(run._agent, snapshot, rows, unread) if unread else rows


def gaps_of(run: Run, snapshot: Snapshot) -> dict[str, str]:
    """What the agent meets and we did not read, each with why. An answer that has no rows must say so."""
    # The panel asks this of every agent at every key, and there is seldom anything to find.
    has_gaps = any(rule.reason.code in NOT_READ for rule in unsent_of(run).values())
    met = rules_of(run, snapshot) if has_gaps or _is_any_unread(snapshot, tuple(_passed_by(run, snapshot))) else ()
    rows = {rule.path: rule.reason.text for rule in met if rule.reason.code in NOT_READ}
    return rows | {note.path: note.text for note in notes_of(run, snapshot) if note.code in NOT_READ}


@per_files
def _is_any_unread(snapshot: Snapshot, files: tuple[str, ...]) -> bool:
    return any((problem := snapshot.problem(path)) and problem.code in NOT_READ for path in files)


def guarded(snapshot: Snapshot, runs: Iterable[Run]) -> Snapshot:
    """The snapshot in which to ask any agent about these runs' files.

    A file to which an untrusted workspace led one agent stays unread for the others, unless one finds it by itself.
    """
    if snapshot.workspace.trusted:
        return snapshot
    rows = [rule for run in runs for rule in rules_of(run, snapshot)]
    found = {rule.path for rule in rows if rule.reason.code != "untrusted" and (rule.sent or not rule.via)}
    outside = {path for path in trust.refused(rows) - found if not snapshot.workspace.root_of(path)}
    return snapshot.refusing(outside) if outside else snapshot


def _passed_by(run: Run, snapshot: Snapshot) -> list[str]:
    """The files that get a row though the agent may have said nothing of them."""
    on_the_way = discovery.on_the_way(snapshot, run._target.spec, run._touched)
    return [*filter(snapshot.exists, run._first.considered), *on_the_way]


@per_start
def _explained_rows(snapshot: Snapshot, target: Target) -> dict[str, Rule]:
    return {}


def merged(copies: Iterable[Rule]) -> tuple[Rule, ...]:
    """One row for each real file, in the order of first appearance, holding every copy."""
    rows: dict[str, Rule] = {}
    for rule in copies:
        first = rows.get(rule.real_path)
        rows[rule.real_path] = replace(first, sent=first.sent + rule.sent, cut=first.cut or rule.cut) if first else rule
    return tuple(rows.values())
