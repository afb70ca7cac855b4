"""One tool call as a hook's payload describes it, with the repository round its file."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rulescope.api.layout import tiers
from rulescope.api.workspace import open_workspace, real_path
from rulescope.core import paths
from rulescope.hooks.state import Session

if TYPE_CHECKING:
    from rulescope.api.options import Config

Answer = dict[str, Any]

_GUIDES = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "data", "guides")
RUBRIC, PLACEMENT_GUIDE = os.path.join(_GUIDES, "rubric.md"), os.path.join(_GUIDES, "placement.md")
_TOOLS = {"PreToolUse": ("Write", "Edit"), "PostToolUse": ("Write", "Edit", "Read")}


class PayloadError(ValueError):
    """The payload is not what Claude Code sends."""


class Call:
    """`path` is the file, in its real folder. `top` is its git root, if it has one."""

    def __init__(self, fields: dict[str, Any], home: str, env: Mapping[str, str]) -> None:
        self.event, self.tool = _text(fields, "hook_event_name"), _text(fields, "tool_name")
        self._input = fields.get("tool_input", {})
        self._session_id, given = _text(fields, "session_id"), self.text("file_path")
        self.replaces_all = bool(self._input.get("replace_all"))
        if not given or "\0" in given:
            raise PayloadError("tool_input.file_path is not a path")
        start = fields["cwd"] if isinstance(fields.get("cwd"), str) else ""
        self.given = paths.absolute(os.path.join(start, given))
        self.name = os.path.basename(self.given)
        disk = open_workspace([os.path.dirname(self.given)], home=home, env=env)
        self.folder = disk.workspace.cwd
        self.path = paths.join(self.folder, self.name)
        self.top = disk.nearest(self.folder)
        self.snapshot = open_workspace([self.top or self.owner], home=home, env=env)

    @classmethod
    def of(cls, fields: object, home: str, env: Mapping[str, str]) -> "Call | None":
        """The call, unless it is an event or a tool that we are not registered for."""
        if not isinstance(fields, dict):
            raise PayloadError("it is not a JSON object")
        tools = _TOOLS.get(_text(fields, "hook_event_name"), ())
        return cls(fields, home, env) if tools and _text(fields, "tool_name") in tools else None

    def text(self, key: str) -> str:
        """One of the tool's inputs."""
        return _text(self._input, key, "tool_input.")

    def label(self, path: str) -> str:
        return self.snapshot.workspace.label(path)

    @property
    def is_users(self) -> bool:
        return tiers.is_users(self.snapshot, self.given)

    @cached_property
    def rules_owner(self) -> str | None:
        """The folder whose `.claude/rules` holds the file, whether or not that is a link."""
        inner = os.sep + os.path.normpath(tiers.RULES) + os.sep
        return next((real_path(p.rpartition(inner)[0] + os.sep) for p in (self.given, self.path) if inner in p), None)

    @property
    def owner(self) -> str:
        """The folder that the file guides."""
        parent, name = os.path.split(self.folder)
        return self.rules_owner or (parent if name == ".claude" else self.folder)

    @cached_property
    def session(self) -> Session:
        return Session(self.snapshot.workspace.env.get("CLAUDE_PLUGIN_DATA"), self._session_id)

    @cached_property
    def config(self) -> "Config | None":
        """The repository's options. Most have none, and are spared the import of their reader."""
        folders = paths.between(self.snapshot.workspace.root.path, self.owner)
        if not any(self.snapshot.exists(paths.join(folder, "rulescope.toml")) for folder in folders):
            return None
        from rulescope.api.options import read_config

        return read_config(self.snapshot, self.owner)

    def cares_about(self, code: str, path: str) -> bool:
        """Whether `rulescope check` would report this code here. What a repository ignores, the hooks let be."""
        if self.config is None:
            return True
        from rulescope.api.options import Finding

        return self.config.reports(Finding(code, "error", path, "", ""))


def context(text: str) -> Answer:
    """An answer that adds to what the model is told of a finished tool call."""
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}}


def _text(fields: object, key: str, within: str = "") -> str:
    value = fields.get(key) if isinstance(fields, dict) else None
    if not isinstance(value, str):
        raise PayloadError(f"{within}{key} is missing or is not text")
    return value
