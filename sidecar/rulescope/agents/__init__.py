"""The models of the agents, one file each, and the list of them."""

from functools import cache
from importlib import import_module

from rulescope.agents.base import Agent
from rulescope.model import UsageError

DEFAULT = "default"
IDS = ("default", "claude", "codex", "gemini", "opencode", "copilot-cli", "copilot", "cursor", "coddy", "levelcode")


def agent(name: str) -> type[Agent]:
    """The model with this id."""
    if name not in IDS:
        raise UsageError(f"unknown agent {name!r}; the agents are {', '.join(IDS)}")
    model: type[Agent] = import_module(f"{__name__}.{name.replace('-', '_')}").AGENT
    return model


@cache
def every_agent() -> tuple[type[Agent], ...]:
    from importlib.util import find_spec

    return tuple(agent(name) for name in IDS if find_spec(f"{__name__}.{name.replace('-', '_')}"))
