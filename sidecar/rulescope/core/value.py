"""Equality, hashing and `repr` for the dataclasses that every command loads.

`dataclass` would compile these three for each class at each start, which is a twentieth of the time of `show`. So such
a class says `@dataclass(frozen=True, eq=False, repr=False)` and inherits them. They treat its fields in the usual way.
"""

from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from rulescope.core.caches import cached


class Value:
    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        compared = _compared(type(self))
        return compared(self) == compared(other)

    def __hash__(self) -> int:
        return hash(_compared(type(self))(self))

    def __repr__(self: Any) -> str:
        shown = (f"{field.name}={getattr(self, field.name)!r}" for field in fields(self) if field.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"


@cached(64)
def _compared(kind: Any) -> Callable[[object], object]:
    return attrgetter(*(field.name for field in fields(kind) if field.compare))
