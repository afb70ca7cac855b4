"""Guidance that some agents in use get and others never do: `not-received` and `no-guidance`."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rulescope.agents import FOLDERS
from rulescope.agents.base import Place, find_place
from rulescope.analysis import discovery
from rulescope.analysis.reach import ANY_FILE, Reach
from rulescope.analysis.team import Team
from rulescope.checks.delivery.common import in_rules_folder, is_really_used, is_sample, prose_of, rule_name, substance
from rulescope.checks.finding import Finding, Severity
from rulescope.checks.layout.tiers import RULES
from rulescope.checks.stand_ins import StandIns
from rulescope.core import paths, tokens
from rulescope.core.model import Reason
from rulescope.formats import intent, sync_marks
from rulescope.workspace.generated import origin_of
from rulescope.workspace.ignored import is_ignored
from rulescope.workspace.snapshot import Snapshot

# The refusals that are no fault of the file's. Any other has a finding of its own, or is somebody's choice.
_BY_DESIGN = ("other-agent", "elsewhere", "hidden")
# The faults that keep nothing from an agent.
_HARMLESS = ("stale-path", "too-wide", "sent-twice")
_LONE_IMPORT = re.compile(r"\s*(?:[-*+] +)?@(\S+\.(?:md|mdc|markdown|txt))\s*")
_REPAIRS = {
    "main": "Move what holds for every agent into the AGENTS.md of the same folder, and point to that from here.",
    "rule": "Move the rule to a place that they read, or name it in AGENTS.md with the files that it is for.",
    "import": "Put the text itself in place of the import, or say in words when to read that file.",
}


class _Agent:
    """All that one agent gets from the repository, from whichever folder it is started."""

    def __init__(self, tables: Sequence[Reach], team: Team) -> None:
        self.root, self.spec, self.snapshot = tables[0], tables[0].spec, tables[0].snapshot
        self.is_named = team.agents is not None
        # Unless the team has named its agents, it may well mean a file for some of them alone.
        self.severity: Severity = "error" if self.is_named and self.spec.evidence != "documented" else "advisory"
        self.arrivals = [each for reach in tables for each in reach.arrivals if paths.inside(each.path, team.root)]
        self.files = {arrival.path for arrival in self.arrivals}
        signs = [paths.join(team.root, sign) for sign in self.spec.signs]
        self.is_used = is_really_used(self.snapshot, team, self.spec.id)
        # A file that is made after a checkout, as by a generator, may hold what seems to be missing.
        absent = (sign for sign in signs if sign.endswith(".md") and not self.snapshot.exists(sign))
        self.is_known = not any(origin_of(self.snapshot, sign) for sign in absent)

    @cached_property
    def lines(self) -> set[str]:
        """Those that it gets, or that sync's index sends it to."""
        home = paths.join(self.root.start, "AGENTS.md")
        named = sync_marks.indexed(self.snapshot.read(home).text) if self.snapshot.real(home) in self.files else ()
        indexed = (path for name in named if paths.inside(path := paths.join(self.root.start, name), self.root.start))
        texts = (self.snapshot.read(path, via=home).text for path in indexed)
        own = (self.snapshot.read(path).text for path in self.files)
        return {line for text in (*own, *texts) for line in substance(text)}

    @cached_property
    def _rules(self) -> dict[tuple[str, str], list[str]]:
        """Those that it gets, by their owner and the last part of their name."""
        found: dict[tuple[str, str], list[str]] = {}
        for path in (path for path in self.files if in_rules_folder(self.root, path)):
            owner, name = rule_name(path)
            found.setdefault((owner, os.path.basename(name)), []).append(path)
        return found

    @cached_property
    def text(self) -> str:
        """What it is sent at launch, where an index would be."""
        return self.root.run.launch.text

    def misses(self, path: str, is_rule: bool) -> bool:
        """Whether it gets neither the file nor most of its lines, nor a version of its own, nor word of where it is."""
        reason = self.root.refusals.get(path)
        if not reason or not reason.certain or reason.code not in _BY_DESIGN or self.snapshot.real(path) in self.files:
            return False
        place, text = discovery.known_place(path), self.snapshot.read(path).text
        if is_rule and place and self._has_version(path):
            return False
        if 2 * len(substance(text) - self.lines) <= len(substance(text)):
            return False
        if is_rule and place:
            names = [os.path.basename(each) for each in (path, *self._links.get(path, ()))]
            return not self._is_told_of(place, [*names, *([f"`{place.name}/`"] if not _patterns(text) else [])])
        # Two agents' own files at the top may be meant to differ. Only a team that names its agents has said otherwise.
        if place and place.owner == self.root.start and place.name != "AGENTS.md" and not self.is_named:
            return False
        # A file that speaks of the one which the agent gets is a pointer, or is written as an addition to that.
        beside = discovery.in_folder(self.snapshot, place.owner) if place else ()
        shared = (each for each in beside if self.snapshot.real(each) in self.files and each.endswith("AGENTS.md"))
        if "AGENTS.md" in text and any(shared):
            return False
        return not place or place.owner == self.root.start or not self._is_told_of(place, [self.root.label(path)])

    def _has_version(self, path: str) -> bool:
        """Whether it gets a rule of that name, or of that file name and for the same files."""
        owner, name = rule_name(path)

        def is_version(other: str) -> bool:
            if rule_name(other) == (owner, name):
                return True
            ours, theirs = (set(_patterns(self.snapshot.read(each).text)) for each in (path, other))
            return bool(ours) and ours == theirs

        return any(map(is_version, self._rules.get((owner, os.path.basename(name)), ())))

    def _is_told_of(self, place: Place, names: Sequence[str]) -> bool:
        """Any mention counts, since a model may take it up. Sync asks for more, as it can add the line itself."""
        texts, nearest = [(self.root.start, self.text)], paths.join(place.owner, "AGENTS.md")
        if self.snapshot.real(nearest) in self.files:
            texts.append((place.owner, self.snapshot.read(nearest).text))
        return any(
            not self._is_of_a_namesake(mention, folder, place.path)
            for folder, text in texts
            for name in names
            for mention in _mentions(name, text)
        )

    def _is_of_a_namesake(self, mention: str, folder: str, path: str) -> bool:
        """Whether it is the path of another file, or the end of one, and not of this."""
        if "/" not in mention:
            return False
        whole, end = paths.join(folder, mention), os.sep + os.path.normpath(mention)
        named = [whole] if self.snapshot.is_file(whole) else [each for each in self.root.scopes if each.endswith(end)]
        return bool(named) and self.snapshot.real(path) not in map(self.snapshot.real, named)

    @cached_property
    def _links(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.root.scopes:
            if (real := self.snapshot.real(path)) != path:
                found.setdefault(real, []).append(path)
        return found


def missed(tables: Sequence[Reach], team: Team, faults: Sequence[Finding], stand_ins: StandIns) -> Iterator[Finding]:
    """`tables` start with each agent's from the root. `faults` are the findings so far, which may tell of a cause."""
    by_target = {
        reach.target: [each for each in tables if each.target == reach.target] for reach in tables if reach.at_root
    }
    agents = [_Agent(own, team) for own in by_target.values()]
    guidance = _guidance(agents, {f.path for f in faults if f.code in ("misnamed", "scope-ignored")})
    served, spared = [], stand_ins.with_bad_settings
    for agent in (agent for agent in agents if agent.is_used and agent.is_known and agent.spec.id not in spared):
        if any(arrival.path in agent.files for arrival in agent.root.arrivals):
            served.append(agent)
        elif loss := _no_guidance(agent, team, guidance):
            causes = stand_ins.enough_for(loss.code, loss.severity, faults)
            if not any(agent.spec.id in fault.agents and fault.code != "bad-settings" for fault in causes):
                yield loss
    # An agent that lacks a rule which matches no file has lost nothing. One that `--fix` revives is still wanted.
    dead = {finding.path for finding in faults if finding.code == "dead-glob" and not finding.fixes}
    importers: dict[tuple[str, int, str], list[_Agent]] = {}
    for agent in served:
        for site in _unfollowed(agent):
            importers.setdefault(site, []).append(agent)
    imported = {(agent, target) for (_, _, target), missing in importers.items() for agent in missing}
    troubled = {agent: _troubled(agent, faults, stand_ins) for agent in served}
    living = [path for path in guidance if path not in dead]
    for versions in _versions(served[0].snapshot, living) if served else ():
        path, is_rule = versions[0], guidance[versions[0]]
        missing = [a for a in served if all((a, each) not in imported and a.misses(each, is_rule) for each in versions)]
        if missing := [agent for agent in missing if troubled[agent].isdisjoint([path, os.path.dirname(path)])]:
            yield _not_received(missing, path, path, "rule" if is_rule else "main")
    for (path, line, target), missing in importers.items():
        if path not in dead:
            yield _not_received(missing, path, target, "import", line)


def _troubled(agent: _Agent, faults: Sequence[Finding], stand_ins: StandIns) -> set[str]:
    """The files and the folders in which a fault comes before what the agent misses there."""
    # The agent's own fault with that very file is the same loss, so to ignore one must not bring out the other.
    found = {fault.path for fault in faults if agent.spec.id in fault.agents and fault.code not in _HARMLESS}
    for fault in stand_ins.enough_for("not-received", agent.severity, faults):
        if fault.code in _HARMLESS:
            continue
        if agent.spec.id in fault.agents:
            found.add(os.path.dirname(fault.path))
        elif not agent.is_named:
            found.add(fault.path)
    return found


def _guidance(agents: Sequence[_Agent], faulty: Collection[str]) -> dict[str, bool]:
    """The team's files that come unasked to some agent, or are meant to, and whether each is in a rules folder."""
    found: dict[str, bool] = {}
    for reach in (agent.root for agent in agents):
        for path in reach.scopes:
            arrivals = reach.arrivals_of(path)
            comes = any(each.scope.mode in ("always", "folder", "paths") and not each.via for each in arrivals)
            if path not in found and (comes or path in faulty) and _is_shared(reach.snapshot, path):
                found[path] = find_place(path, (), FOLDERS) is not None
    return found


def _versions(snapshot: Snapshot, files: Sequence[str]) -> list[list[str]]:
    """Rules of one name and scope in several agents' folders are one. That of `unlisted-rule` comes first."""
    found: dict[object, list[str]] = {}
    for path in files:
        if place := find_place(path, (), FOLDERS):
            patterns = frozenset(_patterns(snapshot.read(path).text))
            same = found.setdefault((rule_name(path), patterns), [])
            same.insert(0 if place.name == RULES else len(same), path)
        else:
            found[path] = [path]
    return list(found.values())


def _is_shared(snapshot: Snapshot, path: str) -> bool:
    """Whether it is the team's guidance under its real name, rather than one person's, a sample or a link."""
    is_personal = re.search(r"\.(?:local|override)\.md$", path) or is_ignored(snapshot, path)
    is_alias = snapshot.real(path) != path and discovery.known_place(snapshot.real(path))
    # A copy's source speaks for it, and a text that is marked for one agent is not meant for the others.
    # Nor is an index guidance to an agent that gets all that it names.
    text = snapshot.read(path).text
    is_marked = any(mark.kind in ("copy", "only") for mark in sync_marks.marks(text)) or sync_marks.is_only_index(text)
    return not (is_personal or is_alias or is_marked or is_sample(snapshot, path)) and bool(discovery.known_place(path))


def _unfollowed(agent: _Agent) -> Iterator[tuple[str, int, str]]:
    """Each import on a line of its own that the agent takes for plain text: the file, the line and the target."""
    snapshot = agent.snapshot
    for path in dict.fromkeys(arrival.path for arrival in agent.arrivals if arrival.certain):
        text = snapshot.read(path).text
        if "@" not in text or agent.root.agent.imports(snapshot, path) or any(n.path == path for n in agent.root.notes):
            continue
        for number, line in prose_of(text):
            if found := _LONE_IMPORT.fullmatch(line):
                file = snapshot.read(paths.join(os.path.dirname(path), found[1]), via=path)
                if snapshot.workspace.root_of(file.real) and substance(file.text) - agent.lines:
                    yield path, number, file.real


def _not_received(agents: Sequence[_Agent], path: str, target: str, kind: str, line: int | None = None) -> Finding:
    snapshot, specs = agents[0].snapshot, [agent.spec for agent in agents]
    weight = tokens.count(intent.body(snapshot.read(target).text).strip())
    size = tokens.tokens_of(weight, exact=all(spec.exact for spec in specs))
    who, verb = tokens.joined([spec.name for spec in specs]), "gets" if len(specs) == 1 else "get"
    message = f"{who} never {verb} it ({size})."
    if kind == "import":
        message = f"{who} never {verb} {snapshot.workspace.label(target)} ({size}), since this import is not followed."
    return Finding(
        "not-received",
        "error" if any(agent.severity == "error" for agent in agents) else "advisory",
        path,
        message,
        _REPAIRS[kind],
        line,
        agents=tuple(spec.id for spec in specs),
        subject=snapshot.workspace.label(target) if kind == "import" else "",
        tokens=weight,
    )


def _no_guidance(agent: _Agent, team: Team, guidance: Collection[str]) -> Finding | None:
    reach, snapshot = agent.root, agent.snapshot
    refused = {path: why for path, why in reach.scopes.items() if isinstance(why, Reason)}
    refused = {path: why for path, why in refused.items() if substance(snapshot.read(path).text)}
    at_top = [path for path in discovery.in_folder(snapshot, team.root) if path in refused]
    if not (files := [*at_top, *(path for path in guidance if path in refused)]):
        return None
    # A file that the agent would read but for a setting is the cause, whatever else lies beside it.
    path = next((each for each in at_top if refused[each].code == "setting"), files[0])
    is_turned_off = refused[path].code == "setting"
    if not all(why.certain for why in refused.values()) and reach.spec.evidence != "documented":
        return None
    settings = [note for note in reach.notes if note.code in ("settings", "settings-key")]
    causes = [refused[path].text, *(f"{reach.label(note.path)}: {note.text}" for note in settings[:1])]
    own = next((name for name in agent.spec.files if agent.spec.claims(name) and "." not in name[:-3]), None)
    is_loss = agent.spec.evidence != "documented" and (
        agent.is_named or bool(settings) or (is_turned_off and _is_off_for_all(reach, path))
    )
    repair = f"Add {own or agent.spec.files[0]} with the guidance, or as a symlink to {reach.label(path)}."
    if settings or is_turned_off:
        repair = "Correct that setting." if settings else "Change that setting."
    return Finding(
        "no-guidance",
        "error" if is_loss else "advisory",
        path,
        f"{agent.spec.name} gets none of this repository's guidance. {' '.join(causes)}",
        f"{repair} If nobody uses it, set `agents` in rulescope.toml without it.",
        agents=(agent.spec.id,),
        subject=agent.spec.id,
        tokens=tokens.count(snapshot.read(path).text),
        is_of_settings=is_turned_off or any(note.halts for note in settings),
    )


def _is_off_for_all(reach: Reach, path: str) -> bool:
    """Whether a setting keeps the file out without this person's home and variables too."""
    workspace = reach.snapshot.workspace
    own = {name: value for name, value in workspace.env.items() if name.startswith("RULESCOPE_")}
    anyones = replace(workspace, home=paths.join(workspace.home, ANY_FILE), env=own)
    scope = Reach(reach.target, Snapshot(anyones, reach.snapshot.reader), [path]).scopes[path]
    return isinstance(scope, Reason) and scope.code == "setting"


def _mentions(name: str, text: str) -> list[str]:
    """Each with the folders that are written before it. The words of a link give way to its target."""
    pattern = rf"(?<![\w./-])[\w./-]*?(?<![\w.-]){re.escape(name)}(?!`?\]\([^)\s]*{re.escape(name)})"
    return re.findall(pattern, text) if name in text else []


def _patterns(text: str) -> tuple[str, ...]:
    """Those that a rule's author meant. One that applies always has none."""
    return next((header.patterns() for header in intent.headers(text)[:1] if not header.always), ())
