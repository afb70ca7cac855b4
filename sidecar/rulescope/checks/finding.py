"""A finding, and the repairs that it offers as data."""

from dataclasses import dataclass, field
from typing import Literal

from rulescope.core.value import Value
from rulescope.edits.edit import Edit

Severity = Literal["error", "advisory"]

# The repair of a `limit` finding, in either group.
WITHIN_THE_LIMIT = "Bring it within the limit."
# The repair of a file or a folder without permission.
READABLE_BY_ALL = "Let everyone who runs an agent read it."
OR_SYNC = "Or let `rulescope sync` do it for every agent."


@dataclass(frozen=True, eq=False)
class Fix(Value):
    """One way to clear a finding. Its edits apply in order. `--fix` makes only those that are `automatic`."""

    title: str
    edits: tuple[Edit, ...]
    automatic: bool = True
    # Lines that Rulescope wrote, and that this writes anew. No other line may be dropped.
    replaces: tuple[str, ...] = ()

    @property
    def makes_link(self) -> bool:
        return any(edit.kind == "link" for edit in self.edits)


@dataclass(frozen=True, eq=False)
class Finding(Value):
    """Something wrong at an absolute path. `message` says the effect, and `repair` what clears it."""

    code: str
    severity: Severity
    path: str
    message: str
    repair: str
    # From 1. `columns` are code points from 0 on that line, the end excluded; without them the whole line is meant.
    line: int | None = None
    columns: tuple[int, int] | None = None
    agents: tuple[str, ...] = ()
    # What tells this finding from others of its code and path. It survives edits elsewhere, so it holds no number.
    subject: str = ""
    fixes: tuple[Fix, ...] = field(default=(), compare=False, repr=False)
    # Other files that share in its cause.
    related: tuple[str, ...] = ()
    # The tokens that it loses, wastes or keeps from an agent, where that is known. Findings are ranked by this.
    tokens: int = 0
    # What `--since` watches for growth, if that is not the tokens.
    amount: int | None = None
    # Whether it is house style, which costs no agent in use anything.
    is_style: bool = False
    # Where a generated file comes from, if that is known.
    source: str | None = None
    is_generated: bool = False
    # Whether the cause is in an agent's settings, which sync does not overrule.
    is_of_settings: bool = False
    # Whether `rulescope sync` sees to it.
    is_for_sync: bool = False

    @property
    def advice(self) -> str:
        """What a person is told to do: the repair, and that sync can make it."""
        return f"{self.repair} {OR_SYNC}" if self.is_for_sync else self.repair

    @property
    def size(self) -> int:
        return self.tokens if self.amount is None else self.amount

    @property
    def is_fixable(self) -> bool:
        """Whether `--fix` will try."""
        return not self.is_generated and any(fix.automatic for fix in self.fixes)

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.code, self.path, self.subject
