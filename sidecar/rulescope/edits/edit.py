"""A change to one path, as data."""

from dataclasses import dataclass, field
from typing import Literal

from rulescope.core.value import Value


@dataclass(frozen=True, eq=False)
class Edit(Value):
    """One change to one path.

    `create` and `link` need the path to be free, and `move` its `target`. `rewrite` and `delete` need a regular file.
    """

    kind: Literal["create", "rewrite", "move", "link", "delete"]
    path: str
    # The whole new content, for `create` and `rewrite`, in the file's own encoding and line endings.
    content: bytes = field(default=b"", repr=False)
    # The new absolute path for `move`; what the link says for `link`.
    target: str = ""

    @property
    def paths(self) -> tuple[str, ...]:
        """The paths that it changes."""
        return (self.path, self.target) if self.kind == "move" else (self.path,)
