"""Finds the guidance that people have written, and when each piece is meant to arrive."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from rulescope import agents
from rulescope.agents import Target
from rulescope.agents.base import Place, Scope
from rulescope.analysis import discovery, verdicts
from rulescope.analysis.run import agent_of, launched
from rulescope.checks.config import unknown
from rulescope.checks.delivery.common import is_sample
from rulescope.core import paths
from rulescope.core.model import Reason, UsageError
from rulescope.formats import guidance, intent, markdown, sync_marks
from rulescope.formats.dialects import Dialect
from rulescope.sync import blocks, texts
from rulescope.sync.draft import HOME, Setting
from rulescope.workspace.generated import is_source
from rulescope.workspace.ignored import in_submodule

# The model of an agent is asked as on this platform, wherever sync runs.
PLATFORM = "linux"
# Files that several agents read, or that are one tool's form of AGENTS.md. Any other is there for one agent's sake.
MAIN_FILES = tuple(
    name
    for name in agents.FILES
    if name not in agents.EVERYDAY_NAMES and ".local." not in name and ".override." not in name
    if (same := [place for spec in agents.SPECS.values() for place in spec.places if place.name == name])
    if len(same) > 1 or same[0].written_for
)


@dataclass(frozen=True, eq=False)
class Guide:
    """One file that a person wrote. `text` is the part of it that is for every agent, and `own` the rest."""

    place: Place
    real: str
    text: str
    want: Scope
    own: str = ""
    # The agents that `own` is for.
    only: tuple[str, ...] = ()
    # Whether its own agent does not read its header as it is meant.
    is_misread: bool = False

    @property
    def path(self) -> str:
        return self.place.path

    @property
    def is_rule(self) -> bool:
        return _is_in_a_folder(self.place)

    @property
    def is_home(self) -> bool:
        return self.place.name == HOME

    @property
    def is_scoped(self) -> bool:
        return self.want.mode in ("paths", "model")

    @cached_property
    def body(self) -> str:
        return intent.body(self.text) if self.is_rule else self.text

    @cached_property
    def name(self) -> str:
        """A rule's path within its folder, without the ending."""
        name = paths.relative(self.path, paths.join(self.place.owner, self.place.name))
        endings = (dialect.ending for dialect in dialects_of(self.place.name) if name.endswith(dialect.ending))
        return name.removesuffix(max(endings, key=len, default=os.path.splitext(name)[1]))


def owners_of(name: str, targets: tuple[Target, ...]) -> list[Target]:
    """The agents whose own place this is, or else that read it: those in use first, and then the best known."""
    readers = [spec for spec in agents.SPECS.values() if name in (*spec.files, *spec.folders)]
    specs = [spec for spec in readers if spec.claims(name)] or readers
    found = (agents.agent(spec.id, PLATFORM) for spec in specs)
    return sorted(found, key=lambda target: (target not in targets, target.spec.evidence == "documented"))


def dialects_of(folder: str) -> tuple[Dialect, ...]:
    return owners_of(folder, ())[0].spec.dialects(folder)


def places(setting: Setting) -> Iterator[Place]:
    """Those of the instruction files that guide the team's work, rather than being shipped or left out."""
    snapshot = setting.snapshot
    for path in discovery.everywhere(snapshot):
        place = discovery.known_place(path)
        if not place or place.name not in (*MAIN_FILES, *agents.FOLDERS) or snapshot.problem(path):
            continue
        is_elsewhere = is_sample(snapshot, path) or is_source(snapshot, path) or in_submodule(snapshot, path)
        if not is_elsewhere and not setting.is_excluded(path):
            yield place


def gather(setting: Setting) -> list[Guide]:
    """A file with several names is here once: as an AGENTS.md if it is one, and else under its real name."""
    snapshot, found = setting.snapshot, {}
    for place in sorted(places(setting), key=lambda each: (each.name != HOME, snapshot.real(each.path) != each.path)):
        real, text = snapshot.real(place.path), setting.text(place.path)
        require_known(setting, place.path, text)
        if real not in found and not sync_marks.first(text, "copy"):
            read = _rule if _is_in_a_folder(place) else _main
            if guide := read(setting, place, text):
                found[real] = guide
    return list(found.values())


def _is_in_a_folder(place: Place) -> bool:
    """One name may be either a file or a folder of rules."""
    return place.path != paths.join(place.owner, place.name)


def require_known(setting: Setting, path: str, text: str) -> None:
    """Raises `UsageError` for a mark that cannot be understood."""
    for mark in sync_marks.marks(text):
        where = f"{setting.label(path)}:{mark.line + 1}"
        if mark.version > sync_marks.VERSION:
            raise UsageError(f"{where}: a newer Rulescope wrote this mark (v{mark.version}); update Rulescope")
        for name in named(mark) if mark.kind == "only" else ():
            if name not in agents.IDS:
                raise UsageError(f"{where}: {unknown('agent', name, agents.IDS)}")


def named(mark: sync_marks.Mark) -> tuple[str, ...]:
    return tuple(mark.rest.lower().replace(",", " ").split())


def _everywhere_in(setting: Setting, folder: str) -> Scope:
    return Scope("always" if folder == setting.root else "folder", folder)


def _main(setting: Setting, place: Place, text: str) -> Guide:
    real, want = setting.snapshot.real(place.path), _everywhere_in(setting, place.owner)
    if place.name == HOME:
        return Guide(place, real, blocks.without_ours(setting, real, text), want)
    if (pointer := sync_marks.first(text, "pointer")) and pointer.rest == sync_marks.SHARED:
        above = range(pointer.line + 1)
        kept = (line for at, line in enumerate(markdown.lines(text)) if at not in above or not _is_pointer(line))
        text = "".join(kept).lstrip("\n")
    lines, home = markdown.lines(text), setting.home(place.owner)
    readers = tuple(target.agent for target in owners_of(place.name, ()))
    mark = sync_marks.first(text, "only")
    # What stands beside a pointer to AGENTS.md is an addition to that, for the agent whose file this is.
    points = any(each.target == home for each in texts.imports(setting, place.path, text))
    if points or any(guidance.is_signpost(line.written, [HOME]) for line in guidance.lines(text)):
        return Guide(place, real, "", want, text, (mark and named(mark)) or readers)
    if not mark:
        return Guide(place, real, text, want)
    ends = (each.line + 1 for each in sync_marks.marks(text) if each.kind == "end" and each.line > mark.line)
    # With several parts for one agent, the file is not taken apart.
    is_one_part = sum(each.kind == "only" for each in sync_marks.marks(text)) == 1
    start, end = (mark.line, next(ends, len(lines))) if is_one_part else (0, len(lines))
    shared = texts.joined("".join(lines[:start]), "".join(lines[end:]))
    return Guide(place, real, shared, want, "".join(lines[start:end]), named(mark) or readers)


def _is_pointer(line: str) -> bool:
    return line.strip() in (f"@{HOME}", f"@../{HOME}", sync_marks.POINTER_ABOVE_SHARED)


def _is_garbled(scope: Scope, meant: intent.Intent) -> bool:
    """Whether an agent takes a list's brackets or quotes for part of a pattern, or splits one within its braces."""
    is_split = any(pattern.count("{") != pattern.count("}") for pattern in set(scope.patterns) - set(meant.patterns))
    strays = set("".join(scope.patterns)) - set("".join(meant.patterns))
    return bool(meant.patterns) and (is_split or not strays.isdisjoint("[]\"'`“”‘’"))


def _rule(setting: Setting, place: Place, text: str) -> Guide | None:
    """None for a file that no agent is given unless a person names it."""
    snapshot, owners = setting.snapshot, owners_of(place.name, setting.targets)
    read = [verdicts.scope_of(agent_of(launched(target, snapshot)), snapshot, place.path) for target in owners]
    scopes = [scope for scope in read if isinstance(scope, Scope)]
    # A header that its agent cannot read still says what was meant. Any other refusal is for `check` to tell of.
    is_readable = scopes or any(isinstance(reason, Reason) and reason.code == "header" for reason in read)
    if not is_readable or not intent.body(text).strip():
        return None
    meant = dialects_of(place.name)[0].parse(text) or intent.Intent((), None, None)
    scoped = next((scope for scope in scopes if scope.mode == "paths" and not _is_garbled(scope, meant)), None)
    patterns = scoped.patterns if scoped else () if meant.always else meant.patterns
    modes = {scope.mode for scope in scopes}
    if patterns and not intent.covers_everything(patterns):
        want = Scope("paths", place.owner, "", patterns, scoped.glob if scoped and scoped.base == place.owner else None)
    elif patterns or meant.always or (modes and modes <= {"always", "folder"} and meant.always is None):
        want = _everywhere_in(setting, place.owner)
    elif meant.description or "model" in modes:
        want = Scope("model", place.owner)
    else:
        return None
    want = replace(want, description=" ".join((meant.description or "").split()))
    guide = Guide(place, snapshot.real(place.path), text, want, is_misread=want.mode == "paths" and not scoped)
    mark = sync_marks.first(text, "only")
    if mark or any(entry.name == "excludeagent" for header in intent.headers(text) for entry in header.entries):
        return replace(guide, text="", own=text, only=(mark and named(mark)) or tuple(each.agent for each in owners))
    return guide
