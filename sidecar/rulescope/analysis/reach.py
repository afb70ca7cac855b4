"""The one table of who gets what: for an agent and a start folder, when each file arrives, how often, and as what."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rulescope.agents import Target
from rulescope.agents.base import Scope
from rulescope.analysis import discovery, relations, verdicts
from rulescope.analysis.run import Run, agent_of, launched, notes_of, stops_of, unsent_of
from rulescope.core import paths, tokens
from rulescope.core.limits import LimitError
from rulescope.core.model import Action, Cut, Delivery, Note, Reason, Rule
from rulescope.workspace import search, trust
from rulescope.workspace.snapshot import Snapshot

# A name that no pattern is likely to single out. The agent is made to read it, to see what any file in a folder brings.
ANY_FILE = "rulescope-any-file"
# No agent cuts a file that is shorter than this, so only longer ones are worth delivering to find out.
_SHORTEST_CUT = 4000
# A file that git does not list is looked for among this many entries.
_NEAR_ENTRIES = 100
# Two scopes are tried on this many of each other's files, to see whether they meet.
_FILES_TRIED = 50


class Arrival(NamedTuple):
    """A row of the table: a real file, when it arrives, and its text once for each time that it is then sent."""

    path: str
    scope: Scope
    texts: tuple[str, ...]
    cut: Cut | None = None
    certain: bool = True
    # The real file that imports it, if that is how it comes.
    via: str | None = None

    @property
    def copies(self) -> int:
        return len(self.texts)

    @property
    def tokens(self) -> int:
        return sum(map(tokens.count, self.texts))


class _Later(NamedTuple):
    """What reading files brings: each delivery with the scope that was met, and what was amiss."""

    deliveries: Sequence[tuple[Scope, Delivery]] = ()
    notes: Sequence[Note] = ()
    unsent: Sequence[Rule] = ()


class Reach:
    """What one agent, started in the snapshot's start folder, makes of some instruction files and of their imports.

    Most files arrive as their scope says. The agent is made to read a file only where that can show more, and for
    those that are `asked` about.
    """

    def __init__(self, target: Target, snapshot: Snapshot, files: Sequence[str], asked: Collection[str] = ()) -> None:
        self.target, self.spec, self.snapshot, self._asked = target, target.spec, snapshot, asked
        # How a file brings its rules. One agent goes only by those that a message names.
        self._work: Action = "mention" if self.spec.triggers == ("mention",) else "read"
        self.start = snapshot.workspace.cwd
        self.at_root = self.start == snapshot.workspace.root.path
        self.run = launched(target, snapshot)
        self.agent = agent_of(self.run)
        self._unsent = unsent_of(self.run)
        self._at_launch = {rule.real_path for rule in self.run.launch.rules}
        self._samples: dict[Scope, list[str]] = {}
        # When each of the files would be sent, or why never.
        self.scopes = {path: self._scope_of(path) for path in files}

    @cached_property
    def arrivals(self) -> list[Arrival]:
        """All that the agent gets, what comes at launch first."""
        real = self.snapshot.real
        doubted = {real(path) for path, scope in self.scopes.items() if isinstance(scope, Scope) and scope.doubt}
        found = []
        for met, delivery in ((Scope("always", self.start), self.run.launch), *self._later.deliveries):
            by_label = {rule.label: rule for rule in delivery.rules}
            for rule in delivery.rules:
                scope = met if met.mode == "always" else self._waiting.get(_head(rule, by_label).path, met)
                is_sure = rule.reason.certain and rule.real_path not in doubted
                via = by_label[rule.via].real_path if rule.via in by_label else None
                found.append(Arrival(rule.real_path, _when(scope), rule.sent, rule.cut, is_sure, via))
        for path, scope in self._waiting.items():
            if real(path) not in self.sent:
                found.append(Arrival(real(path), _when(scope), (scope.text,), None, not scope.doubt))
        return list(dict.fromkeys(found))

    def arrivals_of(self, path: str) -> list[Arrival]:
        """The ways in which a file's text arrives, under any of its names."""
        return self._by_path.get(self.snapshot.real(path), [])

    @property
    def later_tokens(self) -> int:
        """All that files can bring after launch."""
        ways = ([each for each in own if each.scope.mode in ("folder", "paths")] for own in self._by_path.values())
        return sum(own[0].tokens for own in ways if own)

    @cached_property
    def with_any_file(self) -> Delivery:
        """What the first file that is read brings, whichever it is."""
        file = self.any_file(self.start)
        if not any(scope.covers(file) for scope in self._waiting.values()):
            return Delivery()
        snapshot = self.snapshot.changed({file: ""})
        return Run(self.target, lambda: snapshot).touch(file, self._work)

    @property
    def tokens_in_every_run(self) -> int:
        return self.run.launch.tokens + self.with_any_file.tokens

    @staticmethod
    def any_file(folder: str) -> str:
        """A file below the folder that only a catch-all pattern matches."""
        return paths.join(folder, ANY_FILE, f"{ANY_FILE}.{ANY_FILE}")

    def meet(self, one: Scope, other: Scope) -> bool:
        """Whether one piece of work can bring in the files of both scopes."""
        if "always" in (one.mode, other.mode):
            return all(scope.mode != "paths" or self._some_files(scope) for scope in (one, other))
        if one == other:
            return True
        return any(map(one.covers, self._some_files(other))) or any(map(other.covers, self._some_files(one)))

    @property
    def deliveries(self) -> list[Delivery]:
        return [self.run.launch, *(delivery for _, delivery in self._later.deliveries)]

    @property
    def notes(self) -> list[Note]:
        return [*notes_of(self.run), *self._later.notes]

    @property
    def stops(self) -> list[Note]:
        """Where a limit or a closed folder left out something that has no row."""
        scopes = (scope for scope in self.scopes.values() if isinstance(scope, Scope))
        return [*stops_of(self.run, self.snapshot), *(stop for scope in scopes for stop in scope.stops)]

    @property
    def untrusted(self) -> set[str]:
        """The paths outside an untrusted workspace that the agent meets, and we did not read."""
        return trust.refused([*self._unsent.values(), *self._later.unsent]) | trust.refused(self.notes)

    @cached_property
    def sent(self) -> dict[str, Rule]:
        """The files that were really delivered, by real path."""
        return {rule.real_path: rule for delivery in reversed(self.deliveries) for rule in delivery.rules}

    @property
    def cuts(self) -> list[Rule]:
        """The files that lose text, in the order in which the agent meets them."""
        sent = [rule for delivery in self.deliveries for rule in delivery.rules]
        return [rule for rule in (*sent, *self._unsent.values(), *self._later.unsent) if rule.cut]

    @cached_property
    def refusals(self) -> dict[str, Reason]:
        """Why each file in one of the agent's places, or named by an import, is not sent under that name."""
        met = (*self._later.unsent, *self._unsent.values())
        refused = {rule.path: rule.reason for rule in met if rule.state == "skipped"}
        return refused | {path: scope for path, scope in self.scopes.items() if isinstance(scope, Reason)}

    def example(self, scope: Scope) -> str | None:
        """A file that brings a scoped rule in: a listed one, or else one near where a pattern starts.

        May raise `LimitError`.
        """
        snapshot = self.snapshot

        def below(path: str) -> Iterator[str]:
            yield path
            for name in () if snapshot.is_link(path) else sorted(snapshot.names(path)):
                yield from below(os.path.join(path, name))

        starts = (paths.join(scope.base, re.sub(r"[^/]*[*?{\[(\\].*", "", pattern)) for pattern in scope.patterns)
        inner = (start for start in starts if start != scope.base and paths.inside(start, scope.base))
        near = (path for start in inner for path in islice(below(start), _NEAR_ENTRIES) if snapshot.is_file(path))
        return next(search.matching(snapshot, scope.base, scope.glob, unlisted=near, shared=True), None)

    def scope_with(self, path: str, text: str) -> Scope | Reason:
        """What the agent would make of a file if it held this text."""
        trial = self.snapshot.changed({self.snapshot.real(path): text})
        scope = verdicts.scope_of(self.agent, trial, path)
        # Some agents answer from what they read at launch, so no change is believed only of a new run.
        if scope == self.scopes.get(path):
            scope = verdicts.scope_of(agent_of(Run(self.target, lambda: trial)), trial, path)
        return scope

    def label(self, path: str) -> str:
        return self.snapshot.workspace.label(path)

    @property
    def who(self) -> str:
        """The subject of a sentence about what happens here."""
        return self.spec.name + ("" if self.at_root else f", started in {self.label(self.start)}/,")

    def _scope_of(self, path: str) -> Scope | Reason:
        # Only the run knows that it was an untrusted workspace which named the file.
        if (unsent := self._unsent.get(path)) and unsent.reason.code == "untrusted":
            return unsent.reason
        return verdicts.scope_of(self.agent, self.snapshot, path)

    @cached_property
    def _by_path(self) -> dict[str, list[Arrival]]:
        found: dict[str, list[Arrival]] = {}
        for arrival in self.arrivals:
            found.setdefault(arrival.path, []).append(arrival)
        return found

    @cached_property
    def _waiting(self) -> dict[str, Scope]:
        return {path: each for path, each in self.scopes.items() if isinstance(each, Scope) and each.mode != "always"}

    @cached_property
    def _later(self) -> _Later:
        snapshot = self.snapshot
        needed = {path: scope for path, scope in self._waiting.items() if self._is_worth_delivering(path, scope)}
        probes = sorted(self._probes(needed), key=lambda probe: (len(probe[1].base), probe[1].mode))
        if not probes:
            return _Later()
        # Without the rules that can show nothing new, a read costs its own folder rather than every scoped rule.
        imported = {real for path in needed for real in relations.reached(self.agent, snapshot, path)}
        idle = [p for p, scope in self._waiting.items() if scope.mode != "folder" and snapshot.real(p) == p]
        missing = {file: "" for file, _, _ in probes if not snapshot.exists(file)}
        thin = snapshot.changed({**dict.fromkeys(set(idle) - imported), **missing})
        runs, brought, deliveries = [Run(self.target, lambda: thin)], set[str](), {}
        at_launch = set(notes_of(runs[0]))
        for file, scope, rule in probes:
            if file in deliveries:
                continue
            # An agent sends a shared import once, so a second importer needs a conversation of its own.
            if not brought.isdisjoint(relations.reached(self.agent, snapshot, rule)):
                runs.append(Run(self.target, lambda: thin))
                brought = set()
            deliveries[file] = scope, runs[-1].touch(file, self._work)
            brought.update(each.real_path for each in deliveries[file][1].rules)
        notes = dict.fromkeys(note for run in runs for note in notes_of(run) if note not in at_launch)
        unsent = {path: rule for run in runs for path, rule in unsent_of(run).items() if path not in self._unsent}
        return _Later(list(deliveries.values()), list(notes), list(unsent.values()))

    def _some_files(self, scope: Scope) -> list[str]:
        if scope not in self._samples:
            self._samples[scope] = [paths.join(scope.base, ANY_FILE)] if scope.mode == "folder" else []
            with suppress(LimitError):
                if scope.mode == "paths":
                    self._samples[scope] = list(
                        islice(search.matching(self.snapshot, scope.base, scope.glob), _FILES_TRIED)
                    )
        return self._samples[scope]

    def _probes(self, rules: dict[str, Scope]) -> Iterator[tuple[str, Scope, str]]:
        """The files to read, each with the scope that it meets and the rule that it is read for."""
        for path, scope in rules.items():
            any_file = paths.join(scope.base, ANY_FILE)
            if scope.mode == "folder" or (scope.mode == "paths" and scope.covers(any_file)):
                yield any_file, scope, path
            elif scope.mode == "paths":
                # An import can escape its importer's patterns, and come with any file in the folder.
                if scope.base != self.start and self.agent.imports(self.snapshot, path):
                    yield any_file, Scope("folder", scope.base), path
                # The search for dead globs says where the limit was met.
                with suppress(LimitError):
                    if file := self.example(scope):
                        yield file, scope, path

    def _is_worth_delivering(self, path: str, scope: Scope) -> bool:
        """Whether sending the file can show more than its scope does: a second copy, a cut, or an import."""
        file = self.snapshot.read(path)
        if path in self._asked or file.real in self._at_launch or (scope.mode == "folder" and file.real != path):
            return True
        shortened = len(file.text) > _SHORTEST_CUT and file.text.rstrip()[-80:] not in scope.text
        return shortened or bool(self.agent.imports(self.snapshot, path))


def reach_of_file(target: Target, snapshot: Snapshot, path: str) -> Reach:
    """The part of the table that bears on one file: the file, and those that link to it or import it."""
    agent, real = agent_of(launched(target, snapshot)), snapshot.real(path)
    own = (each for each in discovery.everywhere(snapshot) if agent.place(snapshot, each))
    files = dict.fromkeys([path, *(each for each in own if real in relations.reached(agent, snapshot, each))])
    return Reach(target, snapshot, list(files), asked=files)


def _head(rule: Rule, by_label: dict[str, Rule]) -> Rule:
    """The file at the start of a chain of imports."""
    for _ in by_label:
        rule = by_label.get(rule.via or "", rule)
    return rule


def _when(scope: Scope) -> Scope:
    """A scope without its text, so that two which apply alike are equal."""
    return Scope(scope.mode, scope.base, "", scope.patterns, scope.glob)
