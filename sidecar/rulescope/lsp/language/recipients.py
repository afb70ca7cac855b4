"""Which agents have to do with a file, and what they would make of another text in its place."""

from collections.abc import Sequence

from rulescope.api.items import ItemReception, has_own_file, item_audience, item_file, item_sources
from rulescope.api.options import in_use_here
from rulescope.api.queries import Reception, audience
from rulescope.api.runs import Agent, Run, Scope, agent_of, every_agent, launched, scope_of
from rulescope.api.workspace import Snapshot, per_start
from rulescope.core.model import Reason

in_use = in_use_here


@per_start
def models(snapshot: Snapshot) -> list[Agent]:
    """Every agent, launched, with those in use first, since a short list of names must hold them."""
    used = in_use(snapshot)
    targets = sorted(every_agent(), key=lambda target: target.agent not in used)
    return [agent_of(launched(target, snapshot)) for target in targets]


def looking_at(snapshot: Snapshot, path: str) -> list[Agent]:
    """The agents that have the path among their places."""
    return [agent for agent in models(snapshot) if agent.place(snapshot, path)]


@per_start
def receptions(snapshot: Snapshot, path: str) -> list[Reception]:
    return audience(snapshot, [agent.target for agent in models(snapshot)], path)


def listings(snapshot: Snapshot, path: str) -> list[ItemReception]:
    """What becomes of the skill or the like that a file is, for each agent whose items we model."""
    is_item = item_file(path) or snapshot.real(path) in item_sources(snapshot)
    return _listings(snapshot.for_items(), path) if is_item else []


@per_start
def _listings(snapshot: Snapshot, path: str) -> list[ItemReception]:
    found = item_audience(snapshot, [agent.target for agent in models(snapshot)], path)
    if not all(has_own_file(each.item) for each in found if each.item):
        return []
    return [each for each in found if each.item or each.when != "unknown"]


def scopes_with(snapshot: Snapshot, recipients: Sequence[Agent], path: str, text: str) -> list[Scope | Reason]:
    """Each agent's own reading of the file, if it held this text."""
    changed = snapshot.changed({snapshot.real(path): text})
    # Some agents read their rules once, at launch, so each is launched again.
    return [scope_of(agent_of(Run(agent.target, lambda: changed)), changed, path) for agent in recipients]
