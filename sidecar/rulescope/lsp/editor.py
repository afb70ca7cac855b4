"""All that the server knows of the editor, and the snapshot that follows from it. Nothing here knows the protocol."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from rulescope.api.items import item_file, item_sources, subagents_of
from rulescope.api.runs import DEFAULT_AGENT, Target, known_place, target_of
from rulescope.api.text import bom
from rulescope.api.workspace import (
    DiskReader,
    FileReader,
    MemoryReader,
    Root,
    Snapshot,
    open_workspace,
    per_files,
    per_start,
    per_tree,
    real_path,
)
from rulescope.core import caches
from rulescope.core.model import Reason, Rule
from rulescope.lsp.disk import WatchedDisk
from rulescope.lsp.simulation import Move, Simulation, having_read, moves_after

if TYPE_CHECKING:
    from rulescope.api.transcripts import RealRun, RuleUse

T = TypeVar("T")

# In place of a transcript's path: whichever run was last written to.
LATEST = "latest"
# Each version of an edited file is parsed and kept several ways. After this much text, all is parsed afresh.
_TYPED_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class RealRuns:
    """What was last read from transcripts. `read` is false until the chosen run has been looked for."""

    read: bool = False
    run: "RealRun | None" = None
    notices: tuple[Reason, ...] = ()
    uses: "tuple[RuleUse, ...] | None" = None


class Editor:
    """Results live in the snapshot, so they last until a file changes, and no longer."""

    def __init__(self, home: str, env: Mapping[str, str]) -> None:
        self.home, self.env = home, env
        self.disk = WatchedDisk()
        # Grows with every change that could alter what is shown.
        self.revision = 0
        # False until the folders and their settings are known.
        self.ready = False
        self.roots: list[Root] = []
        self.windows: Mapping[str, object] = {}
        self.trusted = True
        # The text of each open document, and which are unsaved. A client that does not say has all taken as unsaved.
        self.documents: dict[str, str] = {}
        self.unsaved: set[str] | None = None
        self.versions: dict[str, int] = {}
        # The client's copy of docs/checks.md, to which findings link.
        self.checks_page: str | None = None
        # Whether the client takes each panel as its difference from the one before.
        self.takes_patches = False
        # Whether it will watch a single folder by itself, where its editor's watchers may not.
        self.watches_folders = False
        # When its window opened, in seconds since the epoch.
        self.opened_at: float | None = None
        self.active_file: str | None = None
        self.agent = target_of(DEFAULT_AGENT)
        self.subagent: str | None = None
        self.start_folder: str | None = None
        self.moves: tuple[Move, ...] = ()
        # Whether the user lets us read transcripts, and what they want to see of them.
        self.reads_transcripts = False
        self.chosen_run: str | None = None
        self.shows_across_runs = False
        self.real_runs = RealRuns()
        self._last_folder = ""
        self._typed = 0
        self._buffers: dict[str, str] = {}

    def changed(self) -> None:
        """Notes a change that leaves the files as they were."""
        self.revision += 1

    def reread(self) -> None:
        """Forgets what was read, but not the list of the workspace's files."""
        vars(self).pop("files", None)
        self.changed()

    def relist(self) -> None:
        self.disk.listings.clear()
        self.reread()

    def set_folders(self, roots: list[Root], windows: Mapping[str, object]) -> None:
        self.roots, self.windows, self.ready = roots, windows, True
        self.disk.set_roots([root.path for root in roots])
        self.relist()

    def update_buffers(self) -> None:
        """A saved document is read from the disk, because the editor's decoding of it hides what agents would see."""
        buffers = {path: text for path, text in self.documents.items() if self.unsaved is None or path in self.unsaved}
        edited = {real_path(path) for path, _ in buffers.items() ^ self._buffers.items()}
        self._buffers = buffers
        if not edited:
            return
        self._typed += sum(map(len, buffers.values()))
        if self._typed > _TYPED_CHARACTERS:
            self._typed = 0
            caches.forget_texts()
        if "files" in vars(self) and all(self.disk.kind(path) == self.files.kind(path) == "file" for path in edited):
            # No file came or went, so a keystroke need not read the others again.
            self.files = self.files.rewritten(self._reader(), edited, are_rules=_are_rules(self.files, edited))
            self.changed()
        else:
            self.reread()

    def activate(self, path: str | None) -> None:
        if path != self.active_file:
            self.active_file = path
            self.changed()
            if path:
                self.play(Move("open", path))

    def play(self, move: Move) -> None:
        self.moves = moves_after(self.moves, replace(move, start=self.snapshot.workspace.cwd if self.roots else ""))
        self.changed()

    def allow_transcripts(self, allowed: bool) -> None:
        if allowed != self.reads_transcripts:
            self.reads_transcripts, self.real_runs = allowed, RealRuns()
            self.changed()

    def follow(self, path: str) -> None:
        """Has a change to this path noticed, although it is not read through `files`."""
        self.files.kind(path)
        self.disk.followed |= {path, self.files.real(path)}

    @property
    def shown_run(self) -> str | None:
        """The real run on the timeline: a transcript's path or `LATEST`. None is the simulation."""
        return self.chosen_run if self.reads_transcripts else None

    @property
    def saved_files(self) -> Snapshot:
        """`files` without the unsaved edits, which no real agent has seen."""
        files = self.files
        return files if files.reader is self.disk else _saved(files, self.disk)

    @cached_property
    def files(self) -> Snapshot:
        """The workspace with its unsaved edits, started at the first folder. There must be a folder."""
        return open_workspace(self.roots, home=self.home, env=self.env, reader=self._reader(), trusted=self.trusted)

    def _reader(self) -> FileReader:
        edits = {(real := real_path(path)): _as_saved(real, text) for path, text in self._buffers.items()}
        return MemoryReader(edits, base=self.disk) if edits else self.disk

    @property
    def chosen_start(self) -> str | None:
        """The start folder that the user chose, for as long as it is a folder of this workspace."""
        workspace = self.files.workspace
        folder = self.start_folder and workspace.locate(self.start_folder)
        return folder if folder and workspace.root_of(folder) and self.files.is_folder(folder) else None

    @property
    def active_root(self) -> Root | None:
        workspace = self.files.workspace
        return workspace.root_of(workspace.locate(self.active_file)) if self.active_file else None

    @property
    def snapshot(self) -> Snapshot:
        """`files`, started where the user chose, else in the workspace folder of the last active file."""
        workspace = self.files.workspace
        self._last_folder = (self.active_root or workspace.root_of(self._last_folder) or workspace.root).path
        return self.files.at(self.chosen_start or self._last_folder)

    @property
    def target(self) -> Target:
        """The selected agent, or its chosen subagent for as long as it has one of that name."""
        is_wanted = self.subagent is not None and not self.shown_run
        if is_wanted and any(each.name == self.subagent for each in subagents_of(self.agent, self.snapshot)):
            return self.agent._replace(subagent=self.subagent)
        return self.agent

    def drawn(self, name: str, rules: Sequence[Rule], draw: Callable[[Rule], T]) -> list[T]:
        """How the selected agent's rows are drawn. Most outlive a keystroke, and so do their drawings."""
        kept: dict[str, tuple[Rule, T]] = _drawings(self.files, name, self.target)
        for rule in rules:
            if rule.path not in kept or not ((last := kept[rule.path][0]) is rule or last == rule):
                kept[rule.path] = rule, draw(rule)
        return [kept[rule.path][1] for rule in rules]

    def at_active_file(self) -> Simulation:
        """A run of the selected agent that has read the active file and no other."""
        return having_read(self.target, self.snapshot, self.active_file)

    def simulation(self, *, for_items: bool = False) -> Simulation:
        """The run on the timeline. A new move costs one step; a changed file replays them all.

        Ask its twin `for_items` about skills and the like, since that one outlives a keystroke in a rule file.
        """
        by_folder = self.agent.spec.one_folder and not self.chosen_start
        simulation = _simulation(self.snapshot.for_items() if for_items else self.snapshot, self.target, by_folder)
        simulation.catch_up(self.moves)
        return simulation


@per_files
def _saved(files: Snapshot, disk: FileReader) -> Snapshot:
    return Snapshot(files.workspace, disk)


@per_tree
def _drawings(files: Snapshot, name: str, target: Target) -> dict[str, Any]:
    return {}


@per_start
def _simulation(snapshot: Snapshot, target: Target, by_folder: bool) -> Simulation:
    return Simulation(target, snapshot, by_folder=by_folder)


def _are_rules(files: Snapshot, reals: set[str]) -> bool:
    """Whether each file is a rule or could be imported by one, and so is neither an item nor an agent's settings."""
    is_prose = all((path.endswith(".md") or known_place(path)) and not item_file(path) for path in reals)
    # The checks look at the portable files.
    return is_prose and all(reals.isdisjoint(item_sources(each)) for each in (files, files.portable()))


def _as_saved(path: str, text: str) -> str:
    """The editor hides a byte-order mark, and writes it back on saving."""
    disk = DiskReader()
    with suppress(OSError):
        if disk.kind(path) == "file" and disk.read(path, len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
            return bom.BOM + bom.strip(text)
    return text
