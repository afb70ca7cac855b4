"""The agents, their runs, and the places that they read."""

from rulescope.agents import DEFAULT as DEFAULT_AGENT
from rulescope.agents import EDITOR_SETTINGS, FILES, FOLDERS, SPECS, Target, every_agent
from rulescope.agents import IDS as AGENT_IDS
from rulescope.agents import agent as target_of
from rulescope.agents.base import Agent, Scope
from rulescope.agents.spec import ADD_DIR, Spec
from rulescope.analysis.discovery import everywhere, known_place
from rulescope.analysis.run import Run, agent_of, context_of, gaps_of, halt_of, launched
from rulescope.analysis.verdicts import scope_of

__all__ = [
    "ADD_DIR",
    "AGENT_IDS",
    "DEFAULT_AGENT",
    "EDITOR_SETTINGS",
    "FILES",
    "FOLDERS",
    "SPECS",
    "Agent",
    "Run",
    "Scope",
    "Spec",
    "Target",
    "agent_of",
    "context_of",
    "every_agent",
    "everywhere",
    "gaps_of",
    "halt_of",
    "known_place",
    "launched",
    "scope_of",
    "target_of",
]
