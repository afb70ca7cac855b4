"""What every agent's model provides."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.items import Item
from rulescope.core.model import Action, Delivery, Note, Reason, ReasonCode, Share
from rulescope.core.value import Value
from rulescope.formats.dialects import Dialect
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from rulescope.agents import Target
    from rulescope.formats.globs import Glob
    from rulescope.formats.imports import Import


Mode = Literal["always", "folder", "paths", "mention", "model"]
# The code of a file that waits, by when it would be sent.
AWAITS: dict[Mode, ReasonCode] = {
    "always": "awaits-always",
    "folder": "awaits-folder",
    "paths": "awaits-paths",
    "mention": "awaits-mention",
    "model": "awaits-model",
}


# Never change one. It is not frozen only because that makes each five times as slow to build, and a check builds many.
@dataclass(eq=False)
class Scope(Value):
    """When an agent sends a file: always, with work below `base`, with a matching path, if named, or if it asks."""

    mode: Mode
    # The folder that owns the file, to which its patterns are relative.
    base: str
    text: str = field(default="", repr=False)
    patterns: tuple[str, ...] = ()
    glob: "Glob | None" = field(default=None, compare=False, repr=False)
    description: str = ""
    # A sentence on each thing that the evidence leaves open about whether and when it is sent.
    doubts: tuple[str, ...] = ()
    # And one on what is sent with it, which has no bearing on its header.
    text_doubt: str = ""
    # Whether, while it waits, the model might be shown its description. That is all the evidence says.
    may_be_offered: bool = False
    # What was left out at a limit in working this out.
    stops: tuple[Note, ...] = ()

    @property
    def doubt(self) -> str:
        return " ".join([*self.doubts, self.text_doubt]).strip()

    def doubted(self, *doubts: str) -> "Scope":
        """This scope with those of the doubts that are not empty."""
        return replace(self, doubts=(*self.doubts, *filter(None, doubts))) if any(doubts) else self

    def covers(self, path: str) -> bool:
        """Whether work on this path brings the file in."""
        if self.mode not in ("folder", "paths") or not paths.inside(path, self.base):
            return False
        return self.glob is None or self.glob.matches(paths.relative(path, self.base))


class Place(NamedTuple):
    """A path in one of an agent's places: the folder that owns it, and which of `Spec.files` or `folders` it is in."""

    path: str
    owner: str
    name: str


class Entry(NamedTuple):
    """A row of an agent's catalogue of rules. `source` is where it is kept and `format` the dialect it is read in."""

    path: str
    name: str
    source: str
    format: str
    scope: Scope


class Agent(ABC):
    """One generation of a conversation: `launch` is called first and once, and settles whatever stays frozen."""

    # The row, in the main conversation, of the subagent that the target names. It is set before `launch`.
    subagent: Item | None = None

    def __init__(self, target: "Target") -> None:
        self.target, self.spec = target, target.spec
        self.usual_places = self.spec.files, self.spec.folders

    @cached_property
    def window(self) -> int:
        """The size of the context window. Where settings choose another, set it in `launch` or override this."""
        return self.spec.window

    @abstractmethod
    def launch(self, step: Step) -> str:
        """Records what the first request holds, and returns that text as the agent wraps it."""

    def touch(self, step: Step, path: str, action: Action) -> str:
        """The same for what rides with the result of an action, one of `Spec.triggers`."""
        return ""

    def say(self, step: Step, message: str) -> str:
        """The same for what is attached to a user's message. By default each `@path` that exists is a mention."""
        if "mention" not in self.spec.triggers:
            return ""
        texts = []
        for quoted, bare in re.findall(r'(?:^|\s)@(?:"([^"]+)"|([^\s#]+))', message):
            readings = (step.workspace.locate(name) for name in (quoted or bare, bare.rstrip(".,;:!?)")) if name)
            if path := next(filter(step.snapshot.kind, readings), None):
                step.trigger = step.workspace.label(path)
                texts.append(self.touch(step, path, "mention"))
        return "\n".join(filter(None, texts))

    @abstractmethod
    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        """When this generation would send a readable file in one of its places, or why it never would."""

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        """Which of the agent's places holds the path. Override this where settings add names or case is ignored."""
        return find_place(path, *self.usual_places)

    def flaw(self, file: File) -> Reason | None:
        """Why the agent does not get the text that was written. Override this where it knows more than UTF-8."""
        return file.flaw

    def dialect(self, snapshot: Snapshot, path: str) -> Dialect:
        """The dialect in which to write the header of a file in one of its places."""
        place = self.place(snapshot, path)
        choices = self.spec.dialects(place.name if place else "")
        fitting = (dialect for dialect in choices if path.endswith(dialect.ending))
        return max(fitting, key=lambda dialect: len(dialect.ending), default=choices[0])

    def imports(self, snapshot: Snapshot, path: str) -> "list[tuple[Import, str]]":
        """What the agent takes for imports in a file, each with the path that it would try."""
        return []

    def catalogue(self, snapshot: Snapshot) -> tuple[list[Entry], list[str]] | None:
        """The agent's own listing of its rules, with the lines under it, if it has one."""
        return None

    def context(self, launch: Delivery, later: Sequence[Delivery]) -> tuple[Share, ...]:
        """How the context window is shared out, in the agent's own categories."""
        return (
            Share("system", "System prompt", None if self.subagent else self.spec.system_tokens),
            Share("tools", "Tools", None if self.subagent else self.spec.tool_tokens),
            Share("rules", "Rules", sum(delivery.tokens for delivery in (launch, *later))),
        )


@cached(16_384)
def find_place(path: str, files: tuple[str, ...], folders: tuple[str, ...] = (), *, fold: bool = False) -> Place | None:
    """The place of a path among these names and rules folders. `fold` ignores letter case."""
    spelled = path.replace(os.sep, "/")
    spelled = spelled.lower() if fold else spelled
    for name, middle in _middles(folders, fold):
        if middle in spelled:
            return Place(path, paths.as_folder(path[: spelled.rfind(middle)]), name)
    for name, ending in _endings(files, fold):
        if spelled.endswith(ending):
            return Place(path, paths.as_folder(path[: -len(name) - 1]), name)
    return None


@cached(64)
def _middles(folders: tuple[str, ...], fold: bool) -> list[tuple[str, str]]:
    return [(name, f"/{name.lower() if fold else name}/") for name in folders]


@cached(64)
def _endings(files: tuple[str, ...], fold: bool) -> list[tuple[str, str]]:
    """The longest name first, so that `.claude/CLAUDE.md` belongs to the folder above `.claude`."""
    return [(name, f"/{name.lower() if fold else name}") for name in sorted(files, key=len, reverse=True)]
