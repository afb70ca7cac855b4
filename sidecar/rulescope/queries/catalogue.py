"""The catalogue of an agent's rules across a workspace, with how each is activated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rulescope.agents.base import Agent, Entry, Mode, Scope
from rulescope.analysis import discovery
from rulescope.analysis.reach import Arrival, Reach
from rulescope.analysis.run import Run, agent_of, notes_of, rules_of
from rulescope.core import paths
from rulescope.core.items import Item
from rulescope.core.model import SCHEMA, Note, Rule
from rulescope.queries.items import items_everywhere
from rulescope.workspace.snapshot import Snapshot

# The footer explains this many files that are not read before it counts the rest.
_EXPLAINED_FILES = 10


@dataclass(frozen=True)
class Row:
    """One rule of the listing."""

    label: str
    path: str
    source: str
    format: str
    name: str
    mode: Mode
    activates_on: tuple[str, ...]
    description: str
    certain: bool

    @property
    def apply(self) -> str:
        """The mode in the listing's own words: `auto`, `mention`, or `model` where the model decides."""
        return self.mode if self.mode in ("mention", "model") else "auto"

    @property
    def always(self) -> bool:
        return self.mode == "always"

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "path": self.path,
            "source": self.source,
            "format": self.format,
            "name": self.name,
            "apply": self.apply,
            "always": self.always,
            "activates_on": list(self.activates_on),
            "description": self.description,
            "certain": self.certain,
        }


@dataclass(frozen=True)
class Catalogue:
    agent: str
    cwd: str
    rules: tuple[Row, ...]
    footer: tuple[str, ...]
    notes: tuple[Note, ...]
    items: tuple[Item, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "agent": self.agent,
            "cwd": self.cwd,
            "rules": [row.to_json() for row in self.rules],
            "items": [{**item.to_json(), "description": item.description} for item in self.items],
            "footer": list(self.footer),
            "notes": [note.to_json() for note in self.notes],
        }


def catalogue_of(run: Run, snapshot: Snapshot) -> Catalogue:
    """The agent's own listing if it has one, else every file that it would send. `run` is newly launched."""
    agent = agent_of(run)
    own = agent.catalogue(snapshot)
    entries, footer = own or _listing(run, snapshot)
    items, item_notes = items_everywhere(snapshot, agent.target)
    notes = notes_of(run, snapshot, (*(() if own else discovery.everywhere(snapshot).stops), *item_notes))
    rows = tuple(_row(agent, snapshot, entry) for entry in entries)
    return Catalogue(agent.spec.id, snapshot.workspace.cwd, rows, tuple(footer), notes, items)


def _listing(run: Run, snapshot: Snapshot) -> tuple[list[Entry], list[str]]:
    rules = rules_of(run, snapshot, discovery.everywhere(snapshot))
    coming = [rule for rule in rules if rule.state != "skipped"]
    reach = Reach(agent_of(run).target, snapshot, [rule.path for rule in rules])
    listed = {rule.real_path for rule in coming}
    # What a waiting file imports has no row in a report, unless it has an instruction file's name.
    imports = [each for each in reach.arrivals if each.via and each.path not in listed]
    entries = [*(_entry(reach, rule) for rule in coming), *(_import(reach, each) for each in imports)]
    imported = {each.path for each in imports}
    roots = " and ".join(root.path for root in snapshot.workspace.roots)
    footer = [f"{len(coming) + len(imported)} rule(s) under {roots}" if entries else "No rules found."]
    footer += [f"Cut: {rule.label}. {rule.reason.text}" for rule in rules if rule.cut and rule.state != "skipped"]
    return entries, footer + _not_read(
        [rule for rule in rules if rule.state == "skipped" and rule.path not in imported]
    )


def _entry(reach: Reach, rule: Rule) -> Entry:
    agent, workspace = reach.agent, reach.snapshot.workspace
    place, own = agent.place(reach.snapshot, rule.path), reach.scopes[rule.path]
    arrival = next(iter(reach.arrivals_of(rule.path)), None)
    if isinstance(own, Scope) and not rule.via and (own.mode == "always" or rule.state != "launch"):
        scope = own
    else:
        # An import, or a file that settings name, has no scope of its own: only its arrival says when it comes.
        scope = replace(
            arrival.scope if arrival else Scope("model", workspace.cwd),
            description=f"Imported by {rule.via}" if rule.via else "",
            doubts=() if rule.reason.certain else (rule.reason.text,),
        )
    # Of the files outside the workspace, those in a folder above it are the project's, unless that is the home.
    owner = place.owner if place and paths.inside(rule.path, place.owner) else workspace.home
    in_project = workspace.root_of(rule.path) or (owner != workspace.home and paths.inside(workspace.cwd, owner))
    source = "import" if rule.via else "project" if in_project and rule.reason.code != "user" else "user"
    dialect = "markdown"
    if place and place.name in agent.spec.folders:
        # A rules folder has the dialect of the tool whose dot folder it is in, or else the agent's own.
        head, _, inner = place.name.partition("/")
        dialect = head[1:] if head.startswith(".") and inner else agent.spec.id
    return Entry(rule.path, rule.label, source, dialect, scope)


def _import(reach: Reach, arrival: Arrival) -> Entry:
    doubt = "" if arrival.certain else "Whether it arrives is unconfirmed."
    scope = replace(arrival.scope, description=f"Imported by {reach.label(arrival.via or '')}").doubted(doubt)
    return Entry(arrival.path, reach.label(arrival.path), "import", "markdown", scope)


def _not_read(skipped: Sequence[Rule]) -> list[str]:
    own = [rule for rule in skipped if rule.reason.code != "other-agent"]
    lines = [f"Not read: {rule.label}. {rule.reason.text}" for rule in own[:_EXPLAINED_FILES]]
    if len(own) > _EXPLAINED_FILES:
        lines.append(f"Not read: {len(own) - _EXPLAINED_FILES} more, which `rulescope compare` explains.")
    if others := len(skipped) - len(own):
        lines.append(f"Not listed: {others} file(s) that only other agents read.")
    return lines


def _row(agent: Agent, snapshot: Snapshot, entry: Entry) -> Row:
    workspace, scope = snapshot.workspace, entry.scope
    base = workspace.label(scope.base)
    if scope.mode == "folder":
        patterns: tuple[str, ...] = (f"{base}/**".removeprefix("./"),)
    elif scope.mode == "paths":
        # Dialects anchor a pattern differently, so its folder is named beside it, not joined to it.
        # An agent of several folders has a base above them only because it matches in all of them.
        everywhere = not agent.spec.one_folder and not workspace.root_of(scope.base)
        at_top = base == "." or (scope.base == workspace.cwd and agent.spec.one_folder)
        patterns = tuple(each if everywhere or at_top else f"{each} (in {base}/)" for each in scope.patterns)
    else:
        patterns = ()
    return Row(
        label=workspace.label(entry.path),
        path=entry.path,
        source=entry.source,
        format=entry.format,
        name=entry.name,
        mode=scope.mode,
        activates_on=patterns,
        description=scope.description,
        certain=not scope.doubt,
    )
