"""Coddy's catalogue of rules: the first project folder that holds one, and the user's own folder."""

import os
from dataclasses import dataclass

from rulescope.agents.base import Entry, Scope
from rulescope.agents.coddy import CHAIN
from rulescope.agents.coddy.settings import Settings
from rulescope.agents.coddy.syntax import doublestar, parse_rule, split_name
from rulescope.agents.helpers import past_limit
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

USER = "user"
# `agents` names no folder, so a list that holds nothing else admits none.
_SYSTEMS = frozenset({USER, "agents", *CHAIN})
# Coddy's own footer names this many files before it counts the rest.
_NAMED_FILES = 10
_NO_RULE = Reason("misnamed", "Coddy reads only .md and .mdc files in a rules folder.")


@dataclass(frozen=True)
class CatalogueRule:
    """A row of the catalogue, with the file that it was read from."""

    entry: Entry
    file: File


class Catalogue:
    """The rules of one generation, in Coddy's order, and why each other file in a rules folder is not among them."""

    def __init__(self, step: Step, settings: Settings) -> None:
        self.cwd, self.label = step.workspace.cwd, step.workspace.label
        self.settings = settings
        self.folders = {source: paths.join(self.cwd, name) for source, name in CHAIN.items()}
        self.folders[USER] = paths.join(settings.home, "rules")
        self.admitted = (settings.systems & _SYSTEMS or _SYSTEMS) if settings.auto_discover else frozenset()
        self.winner = next((s for s in CHAIN if s in self.admitted and self.rule_files(step, s)), None)
        self.rules: dict[str, CatalogueRule] = {}
        self.refused: dict[str, Reason] = {}
        names: dict[str, str] = {}
        for source in (source for source in (self.winner, USER) if source and source in self.admitted):
            for file in self.rule_files(step, source):
                first = names.setdefault(os.path.basename(file.path).lower(), file.path)
                if first != file.path:
                    why = f"{self.label(first)} takes its place: Coddy keeps one rule of each file name."
                    self.refused[file.path] = Reason("hidden", why, winner=first)
                elif file.path not in self.rules:
                    self.add(file, source)
        self.rules = dict(sorted(self.rules.items(), key=lambda item: (item[1].entry.source, os.fsencode(item[0]))))

    def rule_files(self, step: Step, source: str) -> list[File]:
        """A folder's rule files in the order of Coddy's walk, with those that it reads though we do not."""
        folder = self.folders[source]
        found = [] if step.snapshot.is_link(folder) else step.walk(folder, follow_links=False)
        files = (step.snapshot.read(path) for path in found if split_name(path)[1])
        return [file for file in files if not file.problem or not file.problem.certain]

    def add(self, file: File, source: str) -> None:
        name, dialect = split_name(file.path)
        if file.problem or not dialect:
            self.refused[file.path] = file.problem or _NO_RULE
            return
        try:
            rule = parse_rule(file.text)
            glob = doublestar(rule.patterns, ignore_case=self.settings.platform == "win32") if rule.patterns else None
        except LimitError as error:
            self.refused[file.path] = past_limit(error)
            return
        scope = Scope(rule.mode(dialect), self.cwd, rule.body, rule.patterns, glob, rule.description)
        self.rules[file.path] = CatalogueRule(Entry(file.path, name, source, dialect, scope), file)

    def named(self, name: str, *, any_mode: bool) -> CatalogueRule | None:
        """The first rule of this name: of any mode, or among those that only a mention brings."""
        rules = (rule for rule in self.rules.values() if any_mode or rule.entry.scope.mode == "mention")
        return next((rule for rule in rules if rule.entry.name.lower() == name.lower()), None)

    def why_not(self, snapshot: Snapshot, path: str) -> Reason:
        """Why a readable file in a rules folder is not in the catalogue."""
        if path in self.refused:
            return self.refused[path]
        source = next((source for source, folder in self.folders.items() if paths.inside(path, folder)), None)
        if source is None:
            return Reason("elsewhere", "Coddy reads rules folders only in the start folder and in its own home.")
        if not split_name(path)[1]:
            return _NO_RULE
        if source not in self.admitted:
            key = "sets rules.auto_discover to false"
            key = f"leaves {source} out of rules.systems" if self.settings.auto_discover else key
            return Reason("setting", f"{self.label(self.settings.path)} {key}.")
        if link := next(filter(snapshot.is_link, paths.between(self.folders[source], os.path.dirname(path))), None):
            return Reason("not-followed", f"{self.label(link)} is a link to a folder, which Coddy does not enter.")
        if self.winner and source not in (self.winner, USER):
            winner = self.folders[self.winner]
            why = f"{self.label(winner)} takes its folder's place: Coddy reads one project rules folder."
            return Reason("hidden", why, winner=winner)
        return Reason("late", "It is newer than this run's catalogue. A compaction or a reload brings it in.")

    def footer(self, snapshot: Snapshot) -> list[str]:
        """The lines that Coddy prints under its table."""
        from_user = any(rule.entry.source == USER for rule in self.rules.values())
        count = f"{len(self.rules)} rule(s) under {self.cwd}" + (f" and {self.folders[USER]}" if from_user else "")
        lines = [count if self.rules else "No rules found."]
        chain = [source for source in CHAIN if source in self.admitted]
        if self.winner:
            lines += [f"Project rules folder: {CHAIN[self.winner]}", *self._not_read(snapshot, self.winner, chain)]
        errors = {CHAIN[source]: _listing_error(snapshot, self.folders[source]) for source in chain}
        if unreadable := [f"{name} ({error})" for name, error in errors.items() if error]:
            lines.append(f"Could not read: {'; '.join(unreadable)}")
        if not self.settings.auto_discover:
            lines.append(f"No rules folder is read: {self.label(self.settings.path)} turns rules.auto_discover off.")
        nested = "Nested AGENTS.md and DESIGN.md files are not listed: they are read on demand"
        return [*lines, f"{nested}, from the folders a tool enters."]

    def _not_read(self, snapshot: Snapshot, winner: str, chain: list[str]) -> list[str]:
        # These folders are no part of the run, so nothing that is met in them is kept.
        aside, later = Step(snapshot, "launch"), chain[chain.index(winner) + 1 :]
        skipped = {CHAIN[source]: files for source in later if (files := self.rule_files(aside, source))}
        if not skipped:
            return []
        order = ", ".join(CHAIN[source] for source in chain)
        why = f"one project folder is read: the first of {order} that holds a rule file"
        lines = [f"Not read: {', '.join(skipped)} ({why})"]
        read = {split_name(file.path)[0].lower() for file in self.rule_files(aside, winner)}
        others = (file.path for files in skipped.values() for file in files)
        only = sorted(paths.relative(path, self.cwd) for path in others if split_name(path)[0].lower() not in read)
        if only:
            more = f" and {len(only) - _NAMED_FILES} more" if len(only) > _NAMED_FILES else ""
            lines.append(f"Only in a folder not read: {', '.join(only[:_NAMED_FILES])}{more}")
        return lines


def _listing_error(snapshot: Snapshot, folder: str) -> str:
    """What Go would say of a folder that it cannot list."""
    if snapshot.kind(folder) == "link":
        return f"stat {folder}: too many levels of symbolic links"
    if snapshot.is_file(os.path.dirname(folder)):
        return f"stat {folder}: not a directory"
    cause = None if snapshot.is_link(folder) else snapshot.why_closed(folder)
    return f"open {folder}: {cause}" if cause else ""
