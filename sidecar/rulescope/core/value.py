"""Equality and hashing for the dataclasses that every command loads.

`dataclass` would compile both for each class at each start. So such a class says `eq=False` and inherits them. They
treat its fields in the usual way.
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
        return hash(_compared(type(self), True)(self))


@cached(128)
def _compared(kind: Any, for_hash: bool = False) -> Callable[[object], object]:
    """As with methods that were compiled for a class, the fields that a subclass adds play no part."""
    own = next(each for each in kind.__mro__ if Value in each.__bases__)
    compared = (field for field in fields(own) if field.compare)
    return attrgetter(*(field.name for field in compared if not (for_hash and field.hash is False)))
