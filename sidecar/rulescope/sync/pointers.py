"""Finds each agent's way to AGENTS.md: by itself, through a setting, or from a file of its own that points there."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from rulescope import agents
from rulescope.agents import Target
from rulescope.analysis import discovery
from rulescope.analysis.team import reach_of
from rulescope.core import paths, tokens
from rulescope.core.tokens import joined
from rulescope.formats import guidance, markdown, sync_marks
from rulescope.sync import probe, settings, table
from rulescope.sync.draft import HOME, Act, Draft, Link, way
from rulescope.sync.guides import MAIN_FILES, PLATFORM
from rulescope.sync.survey import Survey

# What becomes of an agent's own files in a folder. Any other choice is the name of the one that is to point.
_AS_THEY_ARE, _NO_POINTER, _NO_NEW_FILE = "as they are", "no pointer", "no new file"
_FOR_THE_ROOT = f"{probe.TEXT} It is for the root."

Changes = dict[str, str | Link | None]


class Way(NamedTuple):
    """One agent's choice for the root, for the folders below it, and whether a setting names AGENTS.md."""

    top: str = _AS_THEY_ARE
    nested: str = _AS_THEY_ARE
    is_set: bool = False


class Score(NamedTuple):
    """Less is better, and the first count matters most."""

    missed: int
    duplicates: int
    # Those of new pointers. One in a file that people know is worth its few tokens.
    tokens: int
    # Deleting a file that a person knows is no less a change than leaving a pointer in it.
    files: int
    deleted: int


def connect(draft: Draft, survey: Survey) -> list[Target]:
    """Takes the best ways, and returns the agents that then get a nested AGENTS.md with work in its folder."""
    trial = _Trial(draft, survey)
    ways = dict.fromkeys(trial.names, Way())
    score = trial.score(ways)
    for target in (target for target in ways if Act("point", target.agent) not in draft.ruled_out):
        for tried in ({**ways, target: each} for each in trial.choices(target, ways)):
            if (new := trial.score(tried)) < score:
                ways, score = tried, new
    served = [target for target in draft.setting.targets if trial.serves_folders(target, ways)]
    for target, chosen in ways.items():
        changes = {path: new for folder in trial.folders for path, new in trial.changes(target, chosen, folder).items()}
        if changes := changes | trial.settings(target, chosen):
            draft.may(Act("point", target.agent), *changes)
        for path, content in changes.items():
            draft.respelled(draft.text(path), content if isinstance(content, str) else "")
        draft.files |= changes
    for target in (target for target in ways if target in draft.setting.targets):
        _tell_of_deletion(draft, trial, target, ways)
    _sweep(draft, survey)
    return served


def _tell_of_deletion(draft: Draft, trial: "_Trial", target: Target, ways: Mapping[Target, Way]) -> None:
    """People know an agent by its main file, and would ask how it does without."""
    setting, spec = draft.setting, target.spec
    own = {name: paths.join(setting.root, name) for name in trial.names[target]}
    gone = [name for name, path in own.items() if setting.snapshot.exists(path) and not draft.exists(path)]
    if gone and not any(map(draft.exists, own.values())) and trial.times(target, ways, setting.root):
        how = f"through {spec.names_setting[0]}" if spec.names_setting else "without this file"
        twice = [each.spec.name for each in trial.doubled(target, gone[0], ways)]
        why = f" A pointer here would give {joined(twice)} the text twice." if twice else ""
        draft.tell("deleted", own[gone[0]], f"It is deleted: {spec.name} {spec.version} reads {HOME} {how}.{why}")


def says_more(text: str) -> bool:
    """Whether a file does anything but point to AGENTS.md."""
    lines = (line.written for line in guidance.lines(text) if not any(sync_marks.marks(line.written)))
    return not all(guidance.is_signpost(line, [HOME]) for line in lines)


def _sweep(draft: Draft, survey: Survey) -> None:
    """Removes our pointers to an AGENTS.md that is gone."""
    for path in survey.pointers:
        text, place = draft.setting.text(path), discovery.known_place(path)
        if place and not draft.exists(paths.join(place.owner, HOME)) and not says_more(text):
            draft.files[path] = None
            draft.generated.add(path)


class _Trial:
    def __init__(self, draft: Draft, survey: Survey) -> None:
        self.draft, self.setting = draft, draft.setting
        setting, root = draft.setting, draft.setting.root
        self.disputed = {guide.real for guide in survey.rivals}
        self.staying = {row.path for row in draft.rows if row.kind == "file"}
        self.folders = [row.want.base for row in draft.rows if row.path == paths.join(row.want.base, HOME)]
        # An AGENTS.md that is nothing but the index has to arrive too, but only for the agents that it is for.
        self.indifferent: set[Target] = set()
        if root not in self.folders and sync_marks.first(setting.text(setting.home(root)), "index"):
            self.folders.insert(0, root)
            for target in setting.targets:
                reach = reach_of(setting.snapshot, target, root, None)
                if not any(table.needs_index(row, reach) for row in draft.rows):
                    self.indifferent.add(target)
        # The files in which each agent could be pointed to AGENTS.md. Of two agents with one name, the first has it.
        self.names: dict[Target, list[str]] = {}
        unused = (agents.agent(each, PLATFORM) for each in agents.IDS)
        for target in dict.fromkeys([*setting.targets, *unused]):
            own = (
                name for name in target.spec.files if name in MAIN_FILES and name != HOME and target.spec.claims(name)
            )
            free = (name for name in own if not any(name in names for names in self.names.values()))
            if target not in setting.targets:
                # Its pointers may still give an agent in use the text twice.
                if left := [name for name in free if any(self._state(at, name) == "pointer" for at in self.folders)]:
                    self.names[target] = left
                continue
            able = [name for name in free if probe.follows_imports(setting.snapshot, target, paths.join(root, name))]
            if able or target.spec.names_setting:
                self.names[target] = able
        # Folders whose files are alike are tried once.
        alike: dict[object, list[str]] = {}
        for folder in self.folders:
            alike.setdefault(folder == root or tuple(self._state(folder, name) for name in MAIN_FILES), []).append(
                folder
            )
        self.samples = {same[0]: len(same) for same in alike.values()}

    def choices(self, target: Target, ways: Mapping[Target, Way]) -> Iterator[Way]:
        each: tuple[str, ...] = (_AS_THEY_ARE, _NO_POINTER, _NO_NEW_FILE, *self.names[target])
        has_nested = any(folder != self.setting.root for folder in self.folders)
        may_set = (False, True) if self.settings(target, Way(is_set=True)) else (False,)
        if target not in self.setting.targets:
            each, may_set = (_AS_THEY_ARE, _NO_POINTER), (False,)
        if any(self.score(ways)):
            yield from (Way(*choice) for choice in product(each, each if has_nested else each[:1], may_set))

    def score(self, ways: Mapping[Target, Way]) -> Score:
        missed = duplicates = cost = files = deleted = 0
        for folder, weight in self.samples.items():
            changes = self._all_changes(ways, folder)
            for target in self.setting.targets:
                times = self.times(target, ways, folder)
                # A rule for every run matters more than all the folders' files together.
                if not times and folder == self.setting.root:
                    missed += 0 if target in self.indifferent else len(self.folders)
                elif not times:
                    missed += weight
                duplicates += weight * max(0, times - 1)
                cost += weight * self._tokens(target, folder, changes)
            emptied = (paths.join(folder, name) for name in MAIN_FILES if paths.join(folder, name) in self.draft.moved)
            changes = {path: self.draft.files[path] for path in emptied} | changes
            files += weight * len(changes)
            deleted += weight * list(changes.values()).count(None)
        files += sum(len(self.settings(target, each)) for target, each in ways.items())
        return Score(missed, duplicates, cost, files, deleted)

    def _tokens(self, target: Target, folder: str, changes: Changes) -> int:
        """What the new files that this agent reads in a folder would cost it."""
        new = (changes.get(paths.join(folder, name)) for name in target.spec.files if self._is_new(folder, name))
        return sum(tokens.count(text) for text in new if isinstance(text, str))

    def _is_new(self, folder: str, name: str) -> bool:
        return not self.setting.snapshot.exists(paths.join(folder, name))

    def doubled(self, target: Target, name: str, ways: Mapping[Target, Way]) -> list[Target]:
        """The agents that would get the root's text twice if this file of an agent's pointed to it."""
        root = self.setting.root
        pointer = {paths.join(root, name): f"@{way(paths.join(root, name), paths.join(root, HOME))}\n"}
        others = (each for each in self.setting.targets if each != target)
        layouts = {each: self._miniature(each, ways, root, _FOR_THE_ROOT) | pointer for each in others}
        return [
            each for each in layouts if probe.arrivals(self.setting.snapshot, each, layouts[each], _FOR_THE_ROOT)[1:]
        ]

    def serves_folders(self, target: Target, ways: Mapping[Target, Way]) -> bool:
        return any(self.times(target, ways, folder) for folder in self.samples if folder != self.setting.root)

    def changes(self, target: Target, chosen: Way, folder: str) -> Changes:
        choice = chosen.top if folder == self.setting.root else chosen.nested
        found: Changes = {}
        for name in self.names[target] if choice != _AS_THEY_ARE else ():
            path, state = paths.join(folder, name), self._state(folder, name)
            if choice == name or (choice == _NO_NEW_FILE and state in ("own", "own and pointer")):
                if state in ("emptied", "own") or (state == "absent" and not self.setting.obstacle(path)):
                    found[path] = self._pointing(path, folder)
            elif state == "pointer":
                found[path] = None
            elif state == "own and pointer":
                found[path] = self._not_pointing(path, folder, target)
        return found

    def settings(self, target: Target, chosen: Way) -> dict[str, str]:
        """An agent reads its settings from the folder in which it starts."""
        found, named = {}, target.spec.names_setting
        for start in (self.setting.root, *self.setting.config.start_folders) if chosen.is_set and named else ():
            path = paths.join(start, named[0]) if named else ""
            text = settings.with_name(self.setting.text(path), named[1:] if named else (), HOME, target.spec.files)
            if text not in (None, self.setting.text(path)) and text and not self.setting.obstacle(path):
                found[path] = text
        return found

    def _all_changes(self, ways: Mapping[Target, Way], folder: str) -> Changes:
        return {path: new for target, each in ways.items() for path, new in self.changes(target, each, folder).items()}

    def times(self, target: Target, ways: Mapping[Target, Way], folder: str) -> int:
        """How often an agent would get a folder's AGENTS.md unasked."""
        root = self.setting.root
        files = self._miniature(target, ways, root, _FOR_THE_ROOT) | self.settings(target, ways.get(target, Way()))
        if folder == root:
            return len(probe.arrivals(self.setting.snapshot, target, files, _FOR_THE_ROOT))
        files |= self._miniature(target, ways, folder, probe.NAME)
        return sum(
            each.scope.mode == "folder" for each in probe.arrivals(self.setting.snapshot, target, files, probe.NAME)
        )

    def _miniature(self, target: Target, ways: Mapping[Target, Way], folder: str, text: str) -> dict[str, str | Link]:
        """A folder's files as far as this agent can tell, with `text` for its AGENTS.md and for any version of that."""
        snapshot, home, changes = self.setting.snapshot, self.setting.home(folder), self._all_changes(ways, folder)
        found: dict[str, str | Link] = {home: text} if folder in self.folders else {}
        for name in dict.fromkeys([HOME, *MAIN_FILES]):
            path = paths.join(folder, name)
            if not (path in changes or snapshot.is_link(path) or self.draft.exists(path)):
                continue
            if name != HOME and name not in target.spec.files and not self._is_set_to_read(target, name):
                continue
            if path in changes:
                found |= {path: content} if (content := changes[path]) else {}
            elif snapshot.is_link(path):
                found[path] = Link(way(path, snapshot.real(path)))
                found.setdefault(snapshot.real(path), self.setting.text(path))
            elif path != home:
                found[path] = f"{text} {name}" if {path, home} <= self.disputed else self.draft.text(path)
        return found

    def _is_set_to_read(self, target: Target, name: str) -> bool:
        """Whether the repository's settings send an agent to a main file that is not one of its own."""
        return bool(probe.arrivals(self.setting.snapshot, target, {paths.join(self.setting.root, name): probe.TEXT}))

    def _state(self, folder: str, name: str) -> str:
        draft, path = self.draft, paths.join(folder, name)
        if not draft.exists(path):
            return "emptied" if path in draft.moved else "absent"
        if name == HOME or path == self.setting.home(folder) or path in self.disputed or self.setting.obstacle(path):
            return f"fixed {self.setting.snapshot.target(path)} {path in self.disputed}"
        pointers = self._pointer_lines(path, folder)
        if path in self.staying and pointers:
            return "fixed"
        return ("own and pointer" if says_more(draft.text(path)) else "pointer") if pointers else "own"

    def _pointer_lines(self, path: str, folder: str) -> Sequence[int]:
        lines = (line for line in guidance.lines(self.draft.text(path)) if line.kind == "prose")
        names = {f"@{lead}{way(path, paths.join(folder, HOME))}" for lead in ("", "./")}
        return [line.number - 1 for line in lines if line.written.strip() in names]

    def _pointing(self, path: str, folder: str) -> str | Link:
        name, own = way(path, paths.join(folder, HOME)), self.draft.text(path)
        if path in self.staying:
            return f"@{name}\n\n{sync_marks.POINTER_ABOVE_SHARED}\n\n{own}"
        if own.strip():
            return f"@{name}\n\n{own}"
        return Link(name) if self.setting.may_link else f"@{name}\n\n{sync_marks.POINTER}\n"

    def _not_pointing(self, path: str, folder: str, target: Target) -> str:
        """The import said that the rest is for this agent alone, so a mark has to say it now."""
        text, pointers = self.draft.text(path), self._pointer_lines(path, folder)
        lines = (line for at, line in enumerate(markdown.lines(text)) if at not in pointers)
        rest = "".join(line for line in lines if line.strip() != sync_marks.POINTER).lstrip("\n")
        mark = sync_marks.first(rest, "only")
        return rest if mark and not mark.line else f"{sync_marks.only(target.agent)}\n\n{rest}"
