"""The frozen values for items: the skills, commands, subagents, MCP servers and output styles that an agent finds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from rulescope.core.tokens import count
from rulescope.core.value import Value

if TYPE_CHECKING:
    from rulescope.core.model import Note, Reason

ItemKind = Literal["skill", "command", "subagent", "mcp-server", "output-style"]
ItemState = Literal["launch", "touch", "waiting", "skipped"]
# How much of its description the model is told: all, a part, or none.
Listed = Literal["full", "cut", "name"]

# Each kind's category of the context window: its key and its label.
CATEGORIES: dict[ItemKind, tuple[str, str]] = {
    "skill": ("skills", "Skills"),
    "command": ("commands", "Commands"),
    "subagent": ("subagents", "Subagents"),
    "mcp-server": ("mcp", "MCP servers"),
    "output-style": ("outputStyle", "Output style"),
}
BUILT_IN_LABEL = "built in"


@dataclass(frozen=True, eq=False)
class Item(Value):
    """What becomes of one item. One that is built in has no paths, and an MCP server has those of its settings."""

    kind: ItemKind
    name: str
    label: str
    path: str | None
    real_path: str | None
    state: ItemState
    reason: "Reason"
    listed: Listed | None = None
    # The label of the file that brought it in after launch.
    trigger: str | None = None
    # All of it, however much is listed.
    description: str = field(default="", repr=False)
    # Its entry in the listing, less the agent's own prose. None if that is not known.
    text: str | None = field(default="", repr=False)
    prose_tokens: int = field(default=0, repr=False)
    # What the model gets when the item is used. None if that is not known.
    body: str | None = field(default=None, repr=False)

    @property
    def is_told(self) -> bool:
        """Whether the model has been told of it."""
        return self.state in ("launch", "touch")

    @property
    def tokens(self) -> int | None:
        return None if self.text is None else count(self.text) + self.prose_tokens

    @property
    def body_tokens(self) -> int | None:
        return None if self.body is None else count(self.body)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "name": self.name,
            "label": self.label,
            "path": self.path,
            "real_path": self.real_path,
            "state": self.state,
            "trigger": self.trigger,
            "listed": self.listed,
            "tokens": self.tokens,
            "body_tokens": self.body_tokens,
            "reason": self.reason.to_json(),
        }


@dataclass(frozen=True, eq=False)
class Listing(Value):
    """What an agent makes of items in one step of a run."""

    # What the model is told, less the agent's own prose.
    text: str = ""
    # Every item that the agent met, listed or not.
    items: tuple[Item, ...] = ()
    # What stands around the entries: the kind that it serves, its text, and the size of the prose in it.
    wrapping: tuple[tuple[ItemKind, str, int], ...] = ()
    # The agent's other categories whose size is not the usual one, by key.
    sizes: Mapping[str, int | None] = field(default_factory=dict, hash=False)
    notes: tuple["Note", ...] = ()

    @cached_property
    def costs(self) -> dict[ItemKind, int | None]:
        """What each kind of which the model is told costs, wrapping included. None where that is not known."""
        parts = [(item.kind, item.tokens) for item in self.items if item.is_told]
        parts += [(kind, count(text) + prose) for kind, text, prose in self.wrapping]
        costs: dict[ItemKind, int | None] = {}
        for kind, tokens in parts:
            before = costs.get(kind, 0)
            costs[kind] = None if before is None or tokens is None else before + tokens
        return costs

    @property
    def prose_tokens(self) -> int:
        return sum(item.prose_tokens for item in self.items) + sum(prose for _, _, prose in self.wrapping)


def limited_tokens(items: Iterable[Item]) -> int:
    """What a team's limits count of these items. It cannot change those that are built in, so they are left out."""
    return sum(item.tokens or 0 for item in items if item.path)
