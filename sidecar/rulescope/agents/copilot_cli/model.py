"""Copilot CLI: every agent's main files, modular files with `applyTo`, and nested ones after a read."""

import os
from collections.abc import Iterator
from dataclasses import replace

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.copilot_cli import DOT_CLAUDE, GEMINI, INSTRUCTIONS, OWN, SPEC
from rulescope.agents.copilot_cli.imports import Expansion, imports_of, note_unfollowed
from rulescope.agents.copilot_cli.subagents import start_of
from rulescope.agents.copilot_cli.syntax import escaped, glob, read_header, table, visible
from rulescope.agents.copilot_cli.window import window_of
from rulescope.agents.helpers import EMPTY, USER, imported_by, matched, nested, not_for_subagent, on_the_way, past_limit
from rulescope.agents.inherited import Inherited
from rulescope.agents.step import Step
from rulescope.agents.worktrees import marked_root
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.core.model import Action, Reason
from rulescope.formats.imports import Import
from rulescope.workspace.file import File
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot

MAIN = SPEC.files
# A main file is found in any letter case.
_USUAL_NAMES = {name.lower(): name for name in map(os.path.basename, MAIN)}
# The folders of modular files, each with the ending that a name in it needs.
MODULAR = {place.name: place.dialects[0].ending for place in SPEC.places if place.kind == "folder"}
ADDED_FOLDERS = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"
# The sentences before the table of scoped files, and before that of the added folders' AGENTS.md files.
PATTERNS_PREAMBLE_TOKENS = 83
FOLDERS_PREAMBLE_TOKENS = 86
FOLDED_AWAY = Reason("duplicate", "A compaction dropped it, and Copilot CLI sends a file only once in a session.")


class CopilotCli(Agent):
    def launch(self, step: Step) -> str:
        snapshot, workspace = step.snapshot, step.workspace
        self.home = workspace.user_folder("COPILOT_HOME", ".copilot")
        self.window = window_of(workspace.env)
        self.root = marked_root(snapshot) or workspace.cwd
        self.chain = paths.between(self.root, workspace.cwd)
        self.ends = list(dict.fromkeys([self.root, workspace.cwd]))
        named = (name.strip() for name in workspace.env.get(ADDED_FOLDERS, "").split(","))
        self.added = [paths.join(workspace.cwd, name) for name in named if name]
        # The files that are not the project's, each with why it is read.
        self.outer: dict[str, tuple[Place, Reason]] = {}
        self.duplicates: dict[str, Reason] = {}
        # Each folder is searched once. Its scoped files then wait here, and arrive before any newly found file.
        self.searched = set(self.chain)
        self.waiting: list[Place] = []
        # The real paths that came with a read. Launch files are not among them, so a link to one sends it again.
        self.arrived: set[str] = set()
        self.folded_away: set[str] = set()
        self.inherited = Inherited(step)
        self.find_outer(step)
        self.has_rules = start_of(snapshot, self.subagent).has_rules
        if not self.has_rules:
            step.considered += self.outer
            # This sends nothing, but leaves the scoped files waiting for a read.
            list(self.modular_blocks(step))
            return ""
        blocks = [*self.main_blocks(step), *self.modular_blocks(step)]
        return "\n\n".join([*blocks, *self.folders_table(step), *self.patterns_table(step)])

    def find_outer(self, step: Step) -> None:
        if path := _spelling(step.snapshot, paths.join(self.home, os.path.basename(OWN))):
            self.outer[path] = (Place(path, self.root, OWN), USER)
        for path in step.walk(paths.join(self.home, "instructions"), follow_links=False):
            self.outer[path] = (Place(path, self.root, INSTRUCTIONS), USER)
        added = Reason("configured", f"{ADDED_FOLDERS} names its folder.")
        for folder in self.added:
            places = [] if folder in self.ends else list(_places(step, folder, tuple(MODULAR)))
            places += [
                Place(path, folder, INSTRUCTIONS)
                for path in step.walk(folder, follow_links=False)
                if path.lower().endswith(MODULAR[INSTRUCTIONS]) and "/." not in f"/{paths.relative(path, folder)}"
            ]
            for place in places:
                self.outer.setdefault(place.path, (place._replace(owner=self.root), added))

    def is_outer(self, place: Place) -> bool:
        """An added folder may lie in the project, so that one path is found in both ways."""
        return place.path in self.outer and self.outer[place.path][0] is place

    def main_blocks(self, step: Step) -> Iterator[str]:
        places = [place for place, _ in self.outer.values() if place.name == OWN]
        for names in ((OWN,), ("AGENTS.md", "CLAUDE.md", GEMINI)):
            places += [place for folder in self.ends for place in _places(step, folder, names)]
        places += [place for folder in reversed(self.chain[1:-1]) for place in _places(step, folder, MAIN)]
        senders: dict[str, File] = {}
        for place in places:
            if not (file := step.read(place.path)):
                continue
            text, imported = self.expand(step, place, file)
            if text in senders:
                if senders[text].real != file.real:
                    same = f"{step.workspace.label(senders[text].path)} has the same text, which is sent once."
                    self.duplicates[place.path] = Reason("duplicate", same) if text.strip() else EMPTY
                    step.skip(place.path, self.duplicates[place.path])
            else:
                senders[text] = file
                _record(step, file, self.why(step, place), imported)
                yield f"<custom_instruction>\n{text}\n</custom_instruction>"

    def modular_blocks(self, step: Step) -> Iterator[str]:
        places = [place for place, why in self.outer.values() if place.name != OWN and why is USER]
        places += [place for folder in self.ends for place in _places(step, folder, tuple(MODULAR))]
        places += [place for place, why in self.outer.values() if why is not USER]
        seen: set[tuple[str, bool]] = set()
        for place in places:
            # Two links to one file count as one, unless one of them is the user's and the other is not.
            identity = step.snapshot.real(place.path), self.why(step, place) is USER
            if not (due := self.due(step, place)) or identity in seen:
                continue
            file, scope = due
            seen.add(identity)
            if isinstance(scope, Scope) and scope.mode == "paths":
                self.waiting.append(place)
            elif self.has_rules:
                text, imported = self.expand(step, place, file)
                _record(step, file, self.why(step, place), imported)
                yield text

    def folders_table(self, step: Step) -> Iterator[str]:
        rows = []
        for folder in self.added:
            # Here alone, it tries no other letter case.
            if folder != self.root and step.snapshot.is_file(path := paths.join(folder, "AGENTS.md")):
                text = f"{ADDED_FOLDERS} names its folder, so the model is told of it and decides whether to read it."
                step.offer(path, Reason("awaits-model", text))
                name = paths.relative(folder, self.root)
                rows.append((f"{name}/", paths.relative(path, self.root), f"Agent instructions for {name}/**/*"))
        if rows:
            step.prose_tokens += FOLDERS_PREAMBLE_TOKENS
            yield table("Directory", rows)

    def patterns_table(self, step: Step) -> Iterator[str]:
        rows = []
        for place in self.waiting:
            header = read_header(step.snapshot.read(place.path).text)
            patterns = ", ".join(header.patterns)
            step.offer(place.path, _why_offered(patterns))
            rows.append((patterns, self.printed(step.snapshot, place), header.description))
        if rows:
            step.prose_tokens += PATTERNS_PREAMBLE_TOKENS
            yield table("Pattern", rows)

    def touch(self, step: Step, path: str, action: Action) -> str:
        snapshot = step.snapshot
        if snapshot.is_folder(path):
            return ""
        self.folded_away = {real for real in self.arrived if not step.has(real)}
        places, inherited = list(self.waiting), self.inherited.at(step)
        for folder in reversed(paths.between(self.root, os.path.dirname(snapshot.real(path)))):
            if folder not in self.searched:
                self.searched.add(folder)
                places += _places(step, folder, (*MAIN, *MODULAR))
        self.waiting, blocks = [], []
        for place in places:
            if not (due := self.due(step, place)) or due[0].real in self.arrived or due[0].real in inherited:
                continue
            file, scope = due
            is_scoped = isinstance(scope, Scope) and scope.mode == "paths"
            if isinstance(scope, Scope) and is_scoped and not scope.covers(path):
                self.waiting.append(place)
                continue
            self.arrived.add(file.real)
            text, imported = self.expand(step, place, file)
            patterns = scope.patterns if isinstance(scope, Scope) else ()
            _record(step, file, matched(step, patterns) if is_scoped else nested(step), imported)
            heading = (
                f"Custom instructions from {self.printed(snapshot, place)}. Apply these to any code you write here:"
            )
            blocks.append(f"<system_reminder>\n{escaped(heading)}\n\n{escaped(text)}\n</system_reminder>")
        return "\n".join(blocks)

    def due(self, step: Step, place: Place) -> tuple[File, Scope | Reason] | None:
        """The file with its scope, unless it is refused. A blank modular file still gets its wrapping."""
        if place.name in MODULAR and not _has_ending(place):
            step.considered.append(place.path)
            return None
        if not (file := step.read(place.path)):
            return None
        scope = self.scope(step.snapshot, place)
        if isinstance(scope, Reason) and not (scope is EMPTY and place.name in MODULAR):
            step.skip(place.path, scope)
            return None
        return file, scope

    def expand(self, step: Step, place: Place, file: File) -> tuple[str, list[tuple[File, str]]]:
        if not _may_import(place):
            note_unfollowed(step, file)
            return visible(file.text), []
        expansion = Expansion(step, self.home if self.is_outer(place) else self.root)
        return visible(expansion.text(file, self.import_base(place, file))), expansion.imported

    def import_base(self, place: Place | None, file: File) -> str:
        """A link imports from beside itself at launch, but from beside its target after a read."""
        return file.path if place and place.owner in self.chain else file.real

    def why(self, step: Step, place: Place) -> Reason:
        return self.outer[place.path][1] if self.is_outer(place) else on_the_way(step, place.owner)

    def printed(self, snapshot: Snapshot, place: Place) -> str:
        """The path that the model is given, which is that of a link's target."""
        real = snapshot.real(place.path)
        if not self.is_outer(place):
            return paths.relative(real, place.owner if place.owner in self.ends else self.root)
        base = next((folder for folder in self.added if paths.inside(place.path, folder)), "")
        if base in self.ends:
            return paths.relative(real, base)
        # The way from an added folder to a link's target is put after that folder as it is, with any `..` in it.
        return os.path.join(base, os.path.relpath(real, snapshot.real(base))) if base else real

    def imports(self, snapshot: Snapshot, path: str) -> list[tuple[Import, str]]:
        place = self.place(snapshot, path)
        if place and not _may_import(place):
            return []
        file = snapshot.read(path)
        return [(found, target) for _, found, target in imports_of(snapshot, file, self.import_base(place, file))]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if path in self.outer:
            return self.outer[path][0]
        folder, name = os.path.split(path)
        usual = _USUAL_NAMES.get(name.lower())
        place = find_place(os.path.join(folder, usual) if usual else path, MAIN, tuple(MODULAR))
        return place and Place(path, place.owner, place.name)

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        if refusal := self.duplicates.get(place.path) or self.refusal(snapshot, place):
            return refusal
        file = snapshot.read(place.path)
        text = visible(file.text)
        try:
            header = read_header(file.text if place.name in MODULAR else "")
            matcher = glob(header.patterns)
        except LimitError as error:
            return past_limit(error)
        if header.excluded:
            return Reason("setting", "Its excludeAgent leaves Copilot CLI out.")
        if not text.strip():
            return EMPTY
        if file.real in self.folded_away and (header.patterns or place.owner not in self.chain):
            return FOLDED_AWAY
        if not header.patterns and place.owner in self.chain and not self.has_rules:
            return not_for_subagent(self)
        if not header.patterns:
            scope = Scope("always", place.owner, text, description=header.description)
            return scope if place.owner in self.chain else replace(scope, mode="folder")
        if place.owner not in self.searched:
            # Only a read in its folder finds the file. From then on its patterns reach the whole project.
            folder, fits = paths.relative(place.owner, self.root) + "/", matcher.test
            matcher = matcher._replace(test=lambda path: path.startswith(folder) and fits(path))
        return Scope("paths", self.root, text, header.patterns, matcher, header.description)

    def refusal(self, snapshot: Snapshot, place: Place) -> Reason | None:
        """Why a file's name or place keeps it out."""
        if not paths.inside(place.owner, self.root):
            where = "git root" if marked_root(snapshot) else "start folder, and there is no git root"
            return Reason("elsewhere", f"Copilot CLI does not look there: it lies outside the {where}.")
        if place.name in MODULAR and (refusal := self.modular_refusal(snapshot, place)):
            return refusal
        if place.name == DOT_CLAUDE and place.owner in self.ends:
            return Reason(
                "elsewhere", "Copilot CLI passes over .claude/CLAUDE.md in the git root and the start folder."
            )
        if place.name in MAIN and not self.is_outer(place):
            winner = _spelling(snapshot, paths.join(place.owner, place.name))
            if winner and winner != place.path:
                label = snapshot.workspace.label(winner)
                return Reason("hidden", f"Copilot CLI ignores letter case, and {label} takes its place.")
        if place.owner not in self.chain and not paths.inside(snapshot.real(place.path), self.root):
            return Reason("not-followed", "Copilot CLI does not follow a nested file's link out of the project.")
        return None

    def modular_refusal(self, snapshot: Snapshot, place: Place) -> Reason | None:
        if not _has_ending(place):
            return Reason(
                "misnamed", f"In this folder, Copilot CLI reads only names that end in {MODULAR[place.name]}."
            )
        if place.owner in self.chain[1:-1]:
            return Reason("elsewhere", "Copilot CLI skips the rules folders between the git root and the start folder.")
        top = paths.join(place.owner, place.name)
        if self.is_outer(place):
            tops = [paths.join(self.home, "instructions")]
            tops += [top for folder in self.added for top in (folder, paths.join(folder, place.name))]
            top = max((top for top in tops if paths.inside(place.path, top)), key=len)
        return _why_not_walked(snapshot, top, place.path)


def _places(step: Step, folder: str, names: tuple[str, ...]) -> Iterator[Place]:
    for name in names:
        path = paths.join(folder, name)
        for found in step.walk(path, follow_links=False) if name in MODULAR else [_spelling(step.snapshot, path)]:
            if found:
                yield Place(found, folder, name)


def _spelling(snapshot: Snapshot, path: str) -> str | None:
    """The file with this name, or else the first that the file system lists with it in another letter case."""
    if snapshot.is_file(path):
        return path
    folder, name = os.path.split(path)
    others = (os.path.join(folder, other) for other in snapshot.names(folder) if other.lower() == name.lower())
    return next(filter(snapshot.is_file, others), None)


@cached(4096)
def _why_offered(patterns: str) -> Reason:
    text = f"The model is told of it, and it arrives with a read of a file that matches {patterns}."
    return Reason("awaits-paths", text)


@per_tree
def _why_not_walked(snapshot: Snapshot, top: str, path: str) -> Reason | None:
    """Why the search of a rules folder passes over a file below it."""
    if f"{os.sep}." in path[len(top.rstrip(os.sep)) :]:
        return Reason("misnamed", "In a rules folder, Copilot CLI skips names that start with a dot.")
    if any(map(snapshot.is_link, paths.between(top, os.path.dirname(path))[1:])):
        return Reason("not-followed", "Copilot CLI does not enter a linked folder inside a rules folder.")
    return None


def _has_ending(place: Place) -> bool:
    return place.path.lower().endswith(MODULAR[place.name])


def _may_import(place: Place) -> bool:
    return place.name in MAIN and place.name != GEMINI


def _record(step: Step, file: File, reason: Reason, imported: list[tuple[File, str]]) -> None:
    """Records the file and then its imports, each with its own text, which is escaped if it comes after launch."""
    for part, importer in [(file, None), *imported]:
        text = visible(part.text.rstrip() if importer else part.text)
        why = imported_by(step, importer) if importer else reason
        if text.strip():
            step.send(part, text if step.state == "launch" else escaped(text), why, via=importer)
        else:
            step.skip(part.path, EMPTY, via=importer)


AGENT = CopilotCli
