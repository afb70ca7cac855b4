"""What the recorder knows of each agent: one file an agent, which defines `DRIVER`."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from rulescope.core.tokens import count
from scripts.conformance.generator import Draft
from scripts.conformance.mock import Reply
from scripts.conformance.scenario import PROMPT, SUBTASK, Scenario

# Where the jail has the agent's node_modules.
PACKAGES = "/opt/agent/node_modules"
# An agent that is too new for the host's Node names this as its program, and the jail then has it.
NODE_22 = "/opt/node/bin/node"
KEY = "made-up-key"


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]
    # JSON files under HOME that the agent needs in order to start. A scenario's own keys are merged over them.
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    # A folder under HOME that runs share, because the agent is slow to fill it. It must hold no instructions.
    cache: str | None = None


@dataclass(frozen=True)
class Upload:
    """For an agent whose servers write the prompt: a line for each thing that it uploads to them, in any order."""

    # From the agent's output, and from our model.
    observed: Callable[[Scenario, str], Iterable[str]]
    predicted: Callable[[Scenario], Iterable[str]]


def _has_only_the_subtask(body: dict[str, Any]) -> bool:
    text = "\n".join(texts(body))
    return SUBTASK in text and PROMPT not in text


@dataclass(frozen=True)
class Driver:
    id: str
    package: str
    launch: Callable[[Scenario], Launch]
    # The tool calls that read a file, that create one, and that touch none.
    read: Callable[[str], Reply]
    write: Callable[[str], Reply]
    idle: Reply
    # Adds the agent's own files and settings to a random workspace.
    generate: Callable[[Draft], None]
    # Every block of instructions in a request's body, wrapping included, with the agent's prose given by `prose`.
    instructions: Callable[[dict[str, Any]], list[str]]
    # The paths that a request's text names to the model without including them.
    named_only: Callable[[str], list[str]] = lambda _text: []
    # Whether files in this folder come in the order of the file system's listing.
    unordered_folder: str | None = None
    # Whether what a first message brings stands before the launch text in the request, rather than after it.
    message_first: bool = False
    # Every block that lists items, in the same form as `instructions`.
    listings: Callable[[dict[str, Any]], list[str]] | None = None
    # The tool call that gives `SUBTASK` to the subagent with this name, and whether a request is that subagent's.
    delegate: Callable[[str], Reply] | None = None
    is_subagent: Callable[[dict[str, Any]], bool] = _has_only_the_subtask
    # Where a subagent runs beside its parent: the call that keeps the parent from ending before it has started.
    wait: Reply | None = None
    # If set, this is compared in place of the requests to a model.
    upload: Upload | None = None
    # The size of the context window, where the agent's output or its logs, named by patterns from HOME, tell it.
    window: Callable[[str], int | None] = lambda _output: None
    logs: tuple[str, ...] = ()


@cache
def drivers() -> dict[str, Driver]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {module.DRIVER.id: module.DRIVER for module in modules}


def prose(words: str) -> str:
    """Stands for a passage that the agent's maker wrote: we keep its size in tokens and never its words."""
    return f"{{prose:{count(words)}}}"


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def texts(body: dict[str, Any]) -> list[str]:
    """Everything that the model reads in a request apart from the list of tools, in reading order."""
    keys = ("system", "instructions", "systemInstruction", "messages", "input", "contents")
    return list(strings([body.get(key) for key in keys]))
