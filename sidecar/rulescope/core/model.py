"""The frozen values that analysis produces, and their JSON."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any, Literal

from rulescope.core.items import Item, Listing
from rulescope.core.tokens import count
from rulescope.core.value import Value

SCHEMA = 1

State = Literal["launch", "touch", "waiting", "offered", "skipped"]
Evidence = Literal["recorded", "source", "documented"]
# What an agent does with a path: `list` and `search` name a folder, and `shell` prints a file with a command.
Action = Literal["read", "write", "list", "search", "shell", "mention"]
# Whether a fault keeps an agent from starting however it is run, or only in some ways of running it.
Halts = Literal["always", "sometimes"]
# fmt: off
ReasonCode = Literal[
    # It is sent. The last three say that it is cut short or garbled.
    "user", "start", "nested", "matched", "import", "mention", "configured", "memory", "opened",
    "truncated", "encoding", "binary",
    # It is waiting or offered.
    "awaits-always", "awaits-folder", "awaits-paths", "awaits-mention", "awaits-model",
    # The agent skips it.
    "hidden", "empty", "misnamed", "not-followed", "elsewhere", "other-agent", "setting", "duplicate", "same-file",
    "late", "blocked",
    # The subagent that is asked about does not get it.
    "subagent",
    # A fault in some other file keeps the agent from starting at all.
    "does-not-start",
    # Only of items: why one is listed or loses its description, what it waits for, and why it is dropped.
    "built-in", "plugin", "budget", "awaits-call", "awaits-approval", "flat", "too-deep", "too-large", "header",
    # It cannot be read.
    "broken-link", "link-loop", "folder", "special", "unreadable", "missing", "limit", "untrusted",
    "not-checked-out",
    # How a file is known to be in a real run.
    "recorded", "attributed", "scoped",
    # A notice on a real run as a whole.
    "unknown-format", "not-started", "unknown-usage", "newer-version", "unattributed", "compacted", "skipped-lines",
    "long-run", "deleted", "failed",
]
NoteCode = Literal[
    "broken-import", "not-followed", "false-import", "settings", "settings-key", "not-read", "template",
    "limit", "untrusted", "not-checked-out", "unreadable", "no-git",
]
# fmt: on
# The codes of a reason or a note that says that we, not the agent, left something unread.
NOT_READ: tuple[Literal["limit", "untrusted", "not-checked-out"], ...] = ("limit", "untrusted", "not-checked-out")


class UsageError(ValueError):
    """A wrong call, or a need that cannot be read. The message names the cause."""


@dataclass(frozen=True, eq=False)
class Reason(Value):
    """Why a verdict holds: a stable code, a sentence, and whether the evidence settles it.

    The other fields are facts: what the sentence says, for code to use. They are no part of equality or of the JSON.
    """

    code: ReasonCode
    text: str
    certain: bool = True
    _: KW_ONLY
    # The path of what takes a `hidden` file's place.
    winner: str | None = field(default=None, compare=False, repr=False)
    # The path under which a `same-file` is sent, to which a `broken-link` leads, or that is `untrusted`.
    # For an item that is `flat`, `too-deep` or `misnamed`, it is where the file belongs; for an import that is
    # `not-followed`, a name under which it would be.
    target: str | None = field(default=None, compare=False, repr=False)
    # Where a file is cut or first garbled, and how much of it is lost. Each is set only if the sentence gives it.
    line: int | None = field(default=None, compare=False, repr=False)
    lost_bytes: int | None = field(default=None, compare=False, repr=False)
    # How much of an item's description is not listed, and the key of a `header` that is missing or wrong.
    lost_characters: int | None = field(default=None, compare=False, repr=False)
    key: str | None = field(default=None, compare=False, repr=False)
    # The system's own words for why a file is `unreadable`.
    cause: str | None = field(default=None, compare=False, repr=False)
    # What marks a file as another agent's, where there is no more to say of it.
    foreign: Literal["name", "folder"] | None = field(default=None, compare=False, repr=False)
    # Whether what drops this item also keeps the agent from starting.
    halts: bool = field(default=False, compare=False, repr=False)

    @property
    def is_foreign(self) -> bool:
        """Whether all that it says is that the file is another agent's."""
        return self.foreign is not None and self.certain

    def despite(self, flaw: "Reason") -> "Reason":
        """This verdict on a file whose content is garbled. The flaw gives the code, since it matters more."""
        return replace(self, code=flaw.code, text=f"{self.text} {flaw.text}")

    def doubted(self, doubt: str) -> "Reason":
        """This verdict with a sentence on why it may not hold, if there is one."""
        return replace(self, text=f"{self.text} {doubt}", certain=False) if doubt else self

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "text": self.text, "certain": self.certain}


@dataclass(frozen=True, eq=False)
class Cut(Value):
    """Where an agent stops sending a file: the line (from 1) of the first lost byte, and how many are lost."""

    line: int
    lost_bytes: int

    def to_json(self) -> dict[str, Any]:
        return {"line": self.line, "lost_bytes": self.lost_bytes}


@dataclass(frozen=True, eq=False)
class Rule(Value):
    """What becomes of one instruction file."""

    label: str
    path: str
    real_path: str
    state: State
    reason: Reason
    trigger: str | None = None
    via: str | None = None
    cut: Cut | None = None
    # The file's own text as the model gets it, once for each time that it is sent.
    sent: tuple[str, ...] = field(default=(), repr=False)

    @property
    def copies(self) -> int:
        return len(self.sent)

    @property
    def tokens(self) -> int:
        return sum(map(count, self.sent))

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "path": self.path,
            "real_path": self.real_path,
            "state": self.state,
            "trigger": self.trigger,
            "via": self.via,
            "copies": self.copies,
            "tokens": self.tokens,
            "cut": self.cut and self.cut.to_json(),
            "reason": self.reason.to_json(),
        }


@dataclass(frozen=True, eq=False)
class Note(Value):
    """Something amiss at a place in a file, met while loading: a broken import, settings that do not parse."""

    code: NoteCode
    path: str
    line: int | None
    text: str
    # The file that an import or an entry names.
    target: str | None = None
    certain: bool = True
    _: KW_ONLY
    # Facts, as on a `Reason`: that import or entry as it is written, and why it is not followed.
    written: str | None = field(default=None, compare=False, repr=False)
    reason: Reason | None = field(default=None, compare=False, repr=False)
    # Whether it keeps the agent from starting, which the text then says.
    halts: Halts | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "path": self.path,
            "line": self.line,
            "text": self.text,
            "target": self.target,
            "certain": self.certain,
        }


@dataclass(frozen=True, eq=False)
class Delivery(Value):
    """The instruction text that one step of a run gives the model."""

    text: str = ""
    rules: tuple[Rule, ...] = ()
    chip: str | None = None
    # The size of the agent's own prose around the rules. It is counted, but its words are not in `text`.
    prose_tokens: int = 0

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a copy holds the items, and not the run from which they come."""
        return vars(self) | {"_list": partial(replace, self.listing)}

    @property
    def tokens(self) -> int:
        return count(self.text) + self.prose_tokens

    @property
    def listing(self) -> Listing:
        listing: Listing = vars(self).get("_list", Listing)()
        return listing

    @property
    def items(self) -> tuple[Item, ...]:
        """Those of which the model is told in this step."""
        return tuple(item for item in self.listing.items if item.is_told)

    @property
    def item_tokens(self) -> int:
        return sum(item.tokens or 0 for item in self.items)


def with_listing(delivery: Delivery, listing: Callable[[], Listing]) -> Delivery:
    """Gives a new delivery the way to its items, which are worked out only when they are asked for.

    That is no field, so `asdict` gives plain data, and a subclass has just the arguments that it declares.
    """
    vars(delivery)["_list"] = listing
    return delivery


@dataclass(frozen=True, eq=False)
class Share(Value):
    """One category of the context window. `tokens` is None where we cannot know it."""

    key: str
    label: str
    tokens: int | None
    # What the agent's own, rougher count would show, where it has one.
    agent_estimate: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {"key": self.key, "label": self.label, "tokens": self.tokens, "agent_estimate": self.agent_estimate}


@dataclass(frozen=True, eq=False)
class Tokens(Value):
    """The cost of a run's rules, wrapping included, and apart from that of its items' entries."""

    launch: int
    touch: int
    items: int = 0

    def to_json(self) -> dict[str, Any]:
        return {"launch": self.launch, "touch": self.touch, "items": self.items}


@dataclass(frozen=True, eq=False)
class Report(Value):
    """What an agent has at one point of a run, and why it does not have the rest."""

    agent: str
    version: str
    evidence: Evidence
    cwd: str
    chip: str | None
    rules: tuple[Rule, ...]
    tokens: Tokens
    window: int
    context: tuple[Share, ...]
    notes: tuple[Note, ...]
    items: tuple[Item, ...] = ()
    subagent: str | None = None
    harness: str | None = None
    # Why the agent does not start. The rest is then what it would have with what is at fault left out.
    does_not_start: Reason | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "agent": self.agent,
            "harness": self.harness,
            "subagent": self.subagent,
            "version": self.version,
            "evidence": self.evidence,
            "cwd": self.cwd,
            "does_not_start": self.does_not_start and self.does_not_start.to_json(),
            "chip": self.chip,
            "rules": [rule.to_json() for rule in self.rules],
            "items": [item.to_json() for item in self.items],
            "tokens": self.tokens.to_json(),
            "context": {"window": self.window, "categories": [share.to_json() for share in self.context]},
            "notes": [note.to_json() for note in self.notes],
        }


def cause_of(error: OSError) -> str:
    """The system's own words for a failure, to go inside a sentence."""
    return (error.strerror or str(error)).lower()


def chip(labels: list[str]) -> str | None:
    """The timeline's line for these launch files."""
    return "📋 project rules · " + ", ".join(dict.fromkeys(labels)) if labels else None


def whole_text(deliveries: Iterable[Delivery]) -> str:
    """The texts of several steps as one document, with a blank line wherever one does not bring its own."""
    first, *rest = [delivery.text for delivery in deliveries if delivery.text] or [""]
    return first + "".join(text if text.startswith("\n\n") else f"\n\n{text}" for text in rest)
