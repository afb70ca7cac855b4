"""A dialect reads back what it writes, and the place chooses it."""

import pytest

from rulescope import agents
from rulescope.analysis.run import agent_of, launched
from rulescope.analysis.verdicts import scope_of
from rulescope.formats import dialects
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, absolute, memory

PATTERNS = ("src/**", "**/*.py")
PLACES = [
    pytest.param(spec.id, f"{place.name}/a{dialect.ending}", dialect, id=f"{spec.id} {place.name} {dialect.ending}")
    for spec in agents.SPECS.values()
    for place in spec.places
    for dialect in place.dialects
]


def launch(agent, files):
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=memory(files))
    return agent_of(launched(agents.agent(agent), snapshot)), snapshot


@pytest.mark.parametrize(("agent", "name", "dialect"), PLACES)
@pytest.mark.parametrize(("patterns", "mode"), [(PATTERNS, "paths"), ((), "always")])
def test_an_agent_reads_what_its_dialect_writes(agent, name, dialect, patterns, mode):
    text = "\n".join(["---", *dialect.render(patterns), "---", "Rule."])
    model, snapshot = launch(agent, {name: text})
    scope = scope_of(model, snapshot, absolute(name))
    assert model.dialect(snapshot, absolute(name)) is dialect
    if patterns and not model.spec.triggers:
        # Nothing comes after launch, so the dialect serves another version of the agent, of which the doubt tells.
        assert (scope.mode, bool(scope.doubt), dialect.parse(text).patterns) == ("always", True, patterns)
    elif patterns:
        assert (scope.mode, scope.patterns, dialect.parse(text).patterns) == (mode, patterns, patterns)
    else:
        assert scope.mode == mode or scope.covers(absolute("any/file"))


def test_the_place_outranks_the_ending():
    model, snapshot = launch("claude", {})
    assert model.dialect(snapshot, absolute(".claude/rules/a.instructions.md")) is dialects.PATHS
