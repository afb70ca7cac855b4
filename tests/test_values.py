"""A class that inherits from `Value` behaves as the dataclass that Python would have made of its fields."""

from dataclasses import FrozenInstanceError, field, fields, make_dataclass
from itertools import combinations

import pytest

import rulescope
from rulescope.agents.base import Scope
from rulescope.checks.finding import Finding
from rulescope.core.value import Value

RELEASED = [kind for name in rulescope.__all__ if Value in getattr(kind := getattr(rulescope, name), "__bases__", ())]


def samples(kind):
    """One value, and for each field another that differs in that field alone."""
    same = {each.name: 0 for each in fields(kind)}
    return [kind(**same), kind(**same), *(kind(**same | {name: "other"}) for name in same)]


@pytest.mark.parametrize("kind", [*RELEASED, Scope, Finding])
def test_equality_hash_and_repr_are_a_dataclass_s(kind):
    declared = [(each.name, object, field(compare=each.compare, repr=each.repr)) for each in fields(kind)]
    pairs = list(zip(samples(kind), samples(make_dataclass(kind.__name__, declared, frozen=True)), strict=True))
    for ours, usual in pairs:
        assert (repr(ours), hash(ours)) == (repr(usual), hash(usual))
        assert ours != usual
    for (one, usual_one), (other, usual_other) in combinations(pairs, 2):
        assert (one == other, one != other) == (usual_one == usual_other, usual_one != usual_other)


@pytest.mark.parametrize("kind", RELEASED)
def test_a_released_value_cannot_be_changed(kind):
    with pytest.raises(FrozenInstanceError):
        setattr(samples(kind)[0], fields(kind)[0].name, 1)
