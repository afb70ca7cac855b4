"""What the parser of each agent's transcripts provides."""

import json
import os
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, BinaryIO, ClassVar

from rulescope.core.tokens import count
from rulescope.transcripts.ledger import Ledger
from rulescope.transcripts.values import Record, records_of, text_of
from rulescope.workspace.roots import Workspace
from rulescope.workspace.snapshot import Snapshot


class UnknownFormatError(Exception):
    """The beginning of a transcript does not say, in a way that we know, where the run started."""


@dataclass(frozen=True)
class Head:
    """What the beginning of a transcript says."""

    id: str
    cwd: str
    started: str | None = None
    # For a subagent that is filed among the runs, the id of its run.
    parent: str | None = None


@dataclass(frozen=True)
class Watch:
    """Files whose change can alter the runs: a glob from a folder, which need not exist yet."""

    folder: str
    pattern: str
    # For the transcripts of subagents, where they are filed under their run.
    subagents: str = ""

    @property
    def patterns(self) -> list[str]:
        """The two, and the folders on the way to them, since a new folder may arrive without word of its files."""
        globs = (pattern.split("/") for pattern in (self.pattern, self.subagents) if pattern)
        return list(dict.fromkeys("/".join(parts[: end + 1]) for parts in globs for end in range(len(parts))))


class Parser(ABC):
    """Enters one transcript's records in a ledger, and keeps none of their text."""

    agent: ClassVar[str]

    def __init__(self, ledger: Ledger, cwd: str, *, subagent: bool) -> None:
        self.ledger = ledger
        self.cwd = cwd
        self.subagent = subagent

    @staticmethod
    @abstractmethod
    def watches(workspace: Workspace) -> list[Watch]:
        """Where the transcripts that may be this workspace's are written."""

    @staticmethod
    @abstractmethod
    def head(path: str, file: BinaryIO, workspace: Workspace) -> Head | None:
        """Reads as little as it can. None while nothing has begun; may raise `UnknownFormatError`."""

    @staticmethod
    def subagents(path: str) -> list[str]:
        """The transcripts of a run's subagents, where they are filed under the run."""
        return []

    @abstractmethod
    def take(self, record: Record, snapshot: Snapshot) -> None:
        """Any JSON object may come here. One that is not understood is passed over."""

    def is_outdated(self, snapshot: Snapshot) -> bool:
        """Whether the records would be understood better if they were read again, beside these files."""
        return False

    def count_tools(self, tools: Any) -> None:
        """Counts definitions as compact JSON. Those whose loading is deferred are not in the context."""
        sizes = {"tools": 0, "mcp": 0}
        for tool in records_of(tools):
            if not tool.get("defer_loading"):
                category = "mcp" if text_of(tool.get("name")).startswith("mcp__") else "tools"
                sizes[category] += count(json.dumps(tool, ensure_ascii=False, separators=(",", ":")))
        self.ledger.beside |= sizes

    def count_listing(self, text: str) -> None:
        """Counts a list that names deferred tools, one a line."""
        mcp = count("\n".join(re.findall(r"^(?:- )?mcp__.*", text, re.MULTILINE)))
        self.ledger.within["mcp"] += mcp
        self.ledger.within["tools"] += max(0, count(text) - mcp)

    def note_version(self, value: Any) -> None:
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}){1,3}([-+][\w.+-]{1,32})?", text_of(value)):
            self.ledger.version = value


def stem(path: str) -> str:
    return os.path.basename(path).removesuffix(".jsonl")
