"""End-to-end proofs against real agents: one file a proof, named as `--proof` names it.

A proof defines `AGENTS`, the ids that it applies to, and `prove(agent, options)`, which returns one line for each
thing that went wrong. It may print its progress, and set `COUNT`, the number of workspaces that it draws by default.
"""

import importlib
import pkgutil
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from scripts.conformance.recorder import Installed


@dataclass(frozen=True)
class Options:
    seed: int
    count: int
    shrink: bool
    store: bool


class Proof(Protocol):
    AGENTS: Collection[str]

    def prove(self, agent: Installed, options: Options) -> list[str]: ...


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def load(name: str) -> Proof:
    return importlib.import_module(f"{__name__}.{name}")
