"""The library's results behave as plain frozen dataclasses, whatever makes them quick."""

import copy
import json
import pickle
from dataclasses import FrozenInstanceError, asdict, dataclass, field, fields, make_dataclass, replace
from itertools import combinations

import pytest

import rulescope
from rulescope import agents
from rulescope.agents.base import Scope
from rulescope.checks.finding import Finding
from rulescope.core.value import Value
from tests.support import start

RELEASED = [kind for name in rulescope.__all__ if Value in getattr(kind := getattr(rulescope, name), "__bases__", ())]


def samples(kind):
    """One value, and for each field another that differs in that field alone."""
    same = {each.name: 0 for each in fields(kind)}
    return [kind(**same), kind(**same), *(kind(**same | {name: "other"}) for name in same)]


@pytest.mark.parametrize("kind", [*RELEASED, Scope, Finding])
def test_equality_and_hash_are_a_dataclass_s(kind):
    declared = [(each.name, object, field(compare=each.compare, hash=each.hash)) for each in fields(kind)]
    pairs = list(zip(samples(kind), samples(make_dataclass(kind.__name__, declared, frozen=True)), strict=True))
    for ours, usual in pairs:
        assert hash(ours) == hash(usual)
        assert ours != usual
    for (one, usual_one), (other, usual_other) in combinations(pairs, 2):
        assert (one == other, one != other) == (usual_one == usual_other, usual_one != usual_other)


@pytest.mark.parametrize("kind", RELEASED)
def test_a_released_value_cannot_be_changed(kind):
    with pytest.raises(FrozenInstanceError):
        setattr(samples(kind)[0], fields(kind)[0].name, 1)


def test_the_fields_that_a_subclass_adds_are_not_compared():
    @dataclass(frozen=True, eq=False)
    class Tagged(rulescope.Cut):
        tags: list

    assert len({Tagged(1, 2, ["a"]), Tagged(1, 2, ["b"]), Tagged(3, 2, ["a"])}) == 2


@pytest.mark.parametrize("kind", RELEASED)
def test_a_subclass_can_add_a_field_and_check_it(kind):
    seen = []
    checks = {"__post_init__": lambda self: seen.append(self.tag)}
    tagged = make_dataclass("Tagged", [("tag", int, 0)], bases=(kind,), namespace=checks, frozen=True)
    tagged(*(0 for each in fields(kind) if not each.kw_only), 7)
    assert seen == [7]


@pytest.mark.parametrize("agent", agents.IDS)
def test_a_delivery_is_plain_data_and_keeps_its_items(agent):
    skill = "---\nname: ship\ndescription: Ships it.\n---\nSteps."
    run = start(agent, {"AGENTS.md": "A.", "api/AGENTS.md": "B.", ".claude/skills/ship/SKILL.md": skill})
    for delivery in (run.launch, run.read("api/a.py")):
        assert json.loads(json.dumps(asdict(delivery))).keys() == {"text", "rules", "chip", "prose_tokens"}
        for twin in (pickle.loads(pickle.dumps(delivery)), copy.deepcopy(delivery), copy.copy(delivery)):
            assert (twin, twin.items) == (delivery, delivery.items)
        assert len({delivery, replace(delivery)}) == len({delivery.listing, replace(delivery.listing)}) == 1
    assert pickle.loads(pickle.dumps(report := run.report())) == report
