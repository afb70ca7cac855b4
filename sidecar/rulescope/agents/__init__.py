"""Finds the agents, and adds up what their specs say.

Each module or folder here, but for the shared ones, is an agent. It holds a `SPEC`, and its model as `AGENT`. A folder
keeps the model in `model.py`, which is not imported until the agent is run, and that of its items as `ITEMS` in
`items.py`.
"""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from rulescope.agents.spec import ItemPlace, PlaceKind, Spec
from rulescope.core.model import UsageError

if TYPE_CHECKING:
    from rulescope.agents.base import Agent
    from rulescope.agents.items import ItemModel

DEFAULT = "default"
_SHARED = ("base", "helpers", "inherited", "item_files", "items", "settings_keys", "spec", "step", "worktrees")


def _module_names() -> list[str]:
    if getattr(sys, "frozen", False):
        # A frozen build has no folder to list. Elsewhere listing it is several times quicker than this.
        from pkgutil import iter_modules

        return [module.name for module in iter_modules(__path__)]
    names = (name.removesuffix(".py") for name in os.listdir(__path__[0]))
    return [name for name in names if name.isidentifier() and not name.startswith("_")]


_MODULES = {
    module.SPEC.id: module
    for module in (import_module(f"{__name__}.{name}") for name in _module_names() if name not in _SHARED)
}
SPECS: dict[str, Spec] = {
    spec.id: spec for spec in sorted((module.SPEC for module in _MODULES.values()), key=lambda it: (it.rank, it.id))
}


def _places(kind: PlaceKind) -> tuple[str, ...]:
    """In the order of a report's rows: the names that are common to agents, each agent's own, and then the rest."""
    names = [(spec, [place.name for place in spec.places if place.kind == kind]) for spec in SPECS.values()]
    own = [name for spec, its in names for name in sorted(its, key=len) if spec.claims(name)]
    common = [name for name in own if name.startswith("AGENTS.")]
    return tuple(dict.fromkeys([*common, *own, *(name for _, its in names for name in its)]))


IDS = tuple(SPECS)
FILES, FOLDERS = _places("file"), _places("folder")
# Each name once, without what differs between agents.
ITEM_PLACES = tuple(
    dict.fromkeys(ItemPlace(place.name, place.kind) for spec in SPECS.values() for place in spec.item_places)
)
EVERYDAY_NAMES = frozenset(place.name for spec in SPECS.values() for place in spec.places if place.is_everyday)
# The folders within rules folders that hold other things, such as skills.
APART = tuple(f"/{place.name}/{name}/" for spec in SPECS.values() for place in spec.places for name in place.apart)
EDITOR_SETTINGS = sorted({name for spec in SPECS.values() for name in spec.editor_settings})


class Target(NamedTuple):
    """Whom a question is about. Two equal targets get the same answer from the same files."""

    agent: str
    # As `sys.platform` names it.
    platform: str
    # None is the main conversation.
    subagent: str | None = None
    # None is the version that the spec names.
    version: str | None = None

    @property
    def spec(self) -> Spec:
        return SPECS[self.agent]

    def new_model(self) -> "Agent":
        """The agent's model, not yet launched."""
        module = _MODULES[self.agent]
        if not hasattr(module, "AGENT"):
            module = import_module(f"{module.__name__}.model")
        model: Agent = module.AGENT(self)
        return model

    def new_item_model(self, agent: "Agent") -> "ItemModel":
        """The model of a launched agent's items."""
        module = _MODULES[self.agent]
        if not hasattr(module, "ITEMS"):
            module = import_module(f"{module.__name__}.items")
        model: ItemModel = module.ITEMS(agent)
        return model


def agent(name: str, platform: str = sys.platform) -> Target:
    """The agent with this id, by default as it runs on this machine."""
    if name not in SPECS:
        raise UsageError(f"unknown agent {name!r}; the agents are {', '.join(IDS)}")
    return Target(name, platform)


def every_agent() -> tuple[Target, ...]:
    return tuple(map(agent, IDS))
