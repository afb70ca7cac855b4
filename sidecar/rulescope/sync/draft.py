"""One attempt at a layout: the files as they should be, and each thing that was done to get there."""

import codecs
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulescope.agents import Target
from rulescope.agents.base import Scope
from rulescope.checks.config import NAME, Config
from rulescope.core import paths
from rulescope.edits import guards
from rulescope.edits.changes import EditError, changes_of, status_of
from rulescope.edits.edit import Edit
from rulescope.formats import guidance
from rulescope.workspace.ignored import is_ignored, left_out_by_git
from rulescope.workspace.snapshot import Snapshot

HOME = "AGENTS.md"
# In the order of a report: first what needs a person, then what is only told.
NoticeCode = Literal[
    "edited",
    "new-error",
    "still-named",
    "personal",
    "not-in-use",
    "disagree",
    "mark",
    "joined",
    "old-errors",
    "deleted",
    "reworded",
    "taken-over",
    "merged",
    "kept",
    "repaired",
]


class Link(NamedTuple):
    target: str


class Act(NamedTuple):
    """Something that a draft does and could leave undone, such as moving one file."""

    kind: Literal["move", "copy", "inline", "mend", "point", "index", "skills"]
    path: str


class Notice(NamedTuple):
    """What a person should look at. `diff` shows two texts that sync will not choose between."""

    code: NoticeCode
    path: str
    text: str
    diff: str = ""


class Adoption(NamedTuple):
    """An edit that can be taken back to a source: its text as sync wrote it elsewhere, and as it stands there now."""

    source: str
    written: str
    edited: str


class Row(NamedTuple):
    """A rule as it will stand: when it should arrive, and the real files in which its text can."""

    path: str
    kind: Literal["file", "rule", "import"]
    want: Scope
    carriers: tuple[str, ...]
    # Why an agent that does not get it may not be sent to it either, and the agents that it is for if not all.
    barred: str = ""
    only: tuple[str, ...] | None = None
    # For each part that is marked in a file which cannot be taken apart, the agents that it names.
    parts_for: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, eq=False)
class Setting:
    """What stays the same through all attempts."""

    snapshot: Snapshot
    config: Config
    targets: tuple[Target, ...]
    may_link: bool
    _obstacles: dict[str, str] = field(default_factory=dict, init=False)

    @property
    def root(self) -> str:
        return self.config.team.root

    def label(self, path: str) -> str:
        return self.snapshot.workspace.label(path)

    def text(self, path: str) -> str:
        """Sync works on text with plain line endings and no byte-order mark. A file gets its own back."""
        return self.snapshot.read(path).without_bom.replace("\r\n", "\n")

    def home(self, folder: str) -> str:
        """The file that holds a folder's guidance, which its AGENTS.md may be a link to."""
        return self.snapshot.real(paths.join(folder, HOME))

    def is_excluded(self, path: str) -> bool:
        return self.config.ignores_at(path, "not-received")

    def obstacle(self, path: str) -> str:
        """Why a file that is not ours may not be written or deleted, if it may not."""
        if path not in self._obstacles:
            self._obstacles[path] = self._obstacle(path)
        return self._obstacles[path]

    def _obstacle(self, path: str) -> str:
        snapshot, label = self.snapshot, self.label(path)
        if self.is_excluded(path):
            return f"{NAME} leaves out {label}"
        if snapshot.is_link(path):
            return f"{label} is a link"
        # A clone lacks a person's private file, but nothing can be written in its place.
        is_new = not snapshot.exists(path)
        if is_new and (is_ignored(snapshot, path) or (status_of(path) and left_out_by_git(snapshot, [path]))):
            return f"git ignores {label}"
        if snapshot.read(path).flaw:
            return f"{label} is not UTF-8 text"
        try:
            edit = Edit("delete", path) if snapshot.exists(path) else Edit("create", path)
            return next((why for _, why in guards.protected(snapshot, changes_of(snapshot, [edit]))), "")
        except EditError as error:
            return str(error)


@dataclass
class Draft:
    setting: Setting
    # The acts that an earlier attempt showed to be unsafe, each with why.
    ruled_out: Mapping[Act, str]
    # None deletes.
    files: dict[str, str | Link | None] = field(default_factory=dict)
    # The paths that each act bears on.
    acts: dict[Act, tuple[str, ...]] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    adoptions: list[Adoption] = field(default_factory=list)
    # Where the text of each file has gone.
    moved: dict[str, str] = field(default_factory=dict)
    # For the proof: the lines that are written anew, and the files that hold nothing but what we wrote.
    replaced: set[str] = field(default_factory=set)
    generated: set[str] = field(default_factory=set)

    def text(self, path: str) -> str:
        content = self.files[path] if path in self.files else self.setting.text(path)
        return content if isinstance(content, str) else ""

    def exists(self, path: str) -> bool:
        return self.files[path] is not None if path in self.files else self.setting.snapshot.exists(path)

    def may(self, act: Act, *others: str) -> bool:
        """Whether the act is allowed. If so it is taken to be done, and to bear on these paths too."""
        if act not in self.ruled_out:
            self.acts[act] = (*self.acts.get(act, (act.path,)), *others)
        return act not in self.ruled_out

    def respelled(self, old: str, new: str) -> str:
        """Returns the new text, of which only paths differ from the old."""
        if old != new:
            self.replaced |= {line.written for line in guidance.lines(old)} - set(new.split("\n"))
        return new

    def tell(self, code: NoticeCode, path: str, text: str, diff: str = "") -> None:
        self.notices.append(Notice(code, path, text, diff))

    def edits(self) -> list[Edit]:
        return [edit for path in sorted(self.files) for edit in self._edits(path, self.files[path])]

    def _edits(self, path: str, content: str | Link | None) -> Iterable[Edit]:
        file = self.setting.snapshot.read(path)
        deletion = [Edit("delete", path)] if self.setting.snapshot.exists(path) else []
        if content is None:
            return deletion
        if isinstance(content, Link):
            return [*deletion, Edit("link", path, target=content.target)]
        if not deletion:
            return [Edit("create", path, content.encode())]
        if content == self.setting.text(path):
            return []
        if 2 * file.data.count(b"\r\n") > file.data.count(b"\n"):
            content = content.replace("\n", "\r\n")
        # JSON may have no byte-order mark, and an agent would not read the setting that we add after one.
        has_mark = file.data.startswith(codecs.BOM_UTF8) and not path.endswith(".json")
        return [Edit("rewrite", path, content.encode("utf-8-sig" if has_mark else "utf-8"))]


def way(start: str, end: str) -> str:
    """How a file spells the path of another."""
    return paths.relative(end, os.path.dirname(start))
