"""Reads Qwen Code's skills, subagents, commands and output styles as it does."""

import os
import re
from collections.abc import Mapping
from typing import Any

from rulescope.agents.gemini.item_syntax import parse_command as parse_toml_command
from rulescope.agents.helpers import EMPTY
from rulescope.agents.items import Candidate, bad_header
from rulescope.agents.qwen import built_in
from rulescope.agents.qwen.syntax import as_text, header_values, matcher, normalized, split_header, without_comments
from rulescope.core.model import Reason
from rulescope.formats.item_headers import without_spaces_after_fences
from rulescope.formats.javascript import length, trim
from rulescope.formats.settings import strings
from rulescope.workspace.file import File

_RESERVED = ("self", "system", "user", "model", "tool", "config", "default", "main")
_APPROVAL_MODES = ("", "plan", "default", "auto-edit", "auto", "yolo", "bubble")
_SHORTEST_PROMPT = 10
_STYLE_BYTES = 25_000
_STYLE_HEADER = re.compile(r"---[ \t]*\n(.*?)\n?---[ \t]*(?:\n|\Z)", re.DOTALL)
# A line of a block that is a style's header, rather than a part of its text.
_STYLE_LINE = re.compile(r"$|[\s#]|(?:name|description|keep-coding-instructions):(?:\s|$)")
_COMMAND_KEYS = {"description": str, "argument-hint": str, "when_to_use": str, "disable-model-invocation": bool}


def parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    """`values` holds `when`, `is_hidden`, and for one that waits for a file, its `paths` and their `glob`."""
    values, body = split_header(file.text)
    if values is None or _lack(values):
        return _incomplete("skill", values, file.text)
    name, patterns = as_text(values["name"]), values.get("paths", [])
    if not re.fullmatch(r"[\w:.-]+", name):
        return _wrong("skill", "name", "may hold only letters, digits and _ : . -")
    for key in ("allowedTools", "paths"):
        if not isinstance(values.get(key, []), list):
            return _wrong("skill", key, "must be a list")
    if not isinstance(values.get("model", ""), str):
        return _wrong("skill", "model", "must be text")
    patterns = [pattern for each in patterns if (pattern := trim(as_text(each)))]
    if any(re.search(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)", pattern) for pattern in patterns):
        return _wrong("skill", "paths", "must stay inside the project, with no / at the start")
    kept = {
        "when": when if isinstance(when := values.get("when_to_use"), str) else "",
        "is_hidden": values.get("disable-model-invocation") in (True, "true"),
        "paths": patterns,
        "glob": matcher(patterns) if patterns else None,
    }
    return found._replace(name=name, description=as_text(values["description"]), body=trim(body), values=kept)


def parse_subagent(found: Candidate, file: File) -> Candidate | Reason:
    """One that another program runs has no body. `values` holds its `tools` if it names any, and those `barred`."""
    values, body = split_header(file.text)
    if values is None or _lack(values):
        return _incomplete("subagent", values, file.text)
    name = as_text(values["name"])
    if trim(name).lower() in _RESERVED:
        return _wrong("subagent", "name", "is one that is reserved")
    if not re.fullmatch(r"[^\W_][\w-]{0,48}[^\W_]", trim(name)):
        return _wrong("subagent", "name", "must be 2 to 50 letters and digits, with - or _ only between them")
    if values.get("approvalMode", "") not in _APPROVAL_MODES:
        return _wrong("subagent", "approvalMode", f"must be one of {', '.join(_APPROVAL_MODES[1:])}")
    if length(trim(body)) < _SHORTEST_PROMPT:
        return Reason("empty", f"Qwen Code drops a subagent whose prompt has under {_SHORTEST_PROMPT} characters.")
    return found._replace(
        name=name,
        description=as_text(values["description"]),
        body=None if "executor" in values else trim(body),
        values={"tools": tool_names(values.get("tools")) or None, "barred": tool_names(values.get("disallowedTools"))},
    )


def parse_command(found: Candidate, file: File) -> Candidate | Reason:
    """`values` holds `when` and `is_hidden`."""
    if file.path.endswith(".toml"):
        return parse_toml_command(found, file, "Qwen Code")
    values, body = split_header(file.text)
    values = values or {}
    for key, kind in _COMMAND_KEYS.items():
        if key in values and not isinstance(values[key], kind):
            return _wrong(
                "command", key, "must be true or false" if kind is bool else "must be text, so put it in quotes"
            )
    kept = {"when": values.get("when_to_use"), "is_hidden": values.get("disable-model-invocation")}
    return found._replace(description=values.get("description", ""), body=trim(body), values=kept)


def parse_style(found: Candidate, file: File) -> Candidate | Reason:
    """`values` says whether it `keeps` the system prompt's part on coding."""
    if len(file.data) > _STYLE_BYTES:
        return Reason("too-large", f"Qwen Code drops an output style of more than {_STYLE_BYTES:,} bytes.")
    if b"\0" in file.data:
        return Reason("binary", "Qwen Code drops an output style that is not UTF-8 text.")
    text, values = normalized(file.text), {}
    if (header := _STYLE_HEADER.match(text)) and all(map(_STYLE_LINE.match, header[1].split("\n"))):
        text, values = text[header.end() :], dict(header_values(header[1]))
    name = trim(name if isinstance(name := values.get("name"), str) else os.path.basename(file.path)[:-3])
    if name.lower() in ("", "default") or length(name) > 64:
        return _wrong("output style", "name", "must have 1 to 64 characters, and not be `default`")
    if not (body := trim(without_comments(text))):
        return EMPTY
    keeps = as_text(values.get("keep-coding-instructions", name.capitalize() in built_in.STYLES)).lower() == "true"
    return found._replace(name=name, description=as_text(values.get("description")), body=body, values={"keeps": keeps})


def tool_names(named: object) -> list[str]:
    """Those of a list, or of a text with commas, in small letters and with `agent` for its older name."""
    names = named.split(",") if isinstance(named, str) else strings(named)
    return ["agent" if name == "task" else name for each in names if (name := each.strip().lower())]


def _lack(values: Mapping[str, Any]) -> str | None:
    return next((key for key in ("name", "description") if not trim(as_text(values.get(key)))), None)


def _incomplete(kind: str, values: Mapping[str, Any] | None, text: str) -> Reason:
    if values is None and without_spaces_after_fences(text) != text:
        return bad_header(f"Qwen Code drops a {kind} that has a space after the `---` of its header.", line=1)
    if values is None:
        return bad_header(f"Qwen Code drops a {kind} that has no header on its first line.", line=1)
    return bad_header(f"Qwen Code drops a {kind} with no {_lack(values)}.", key=_lack(values))


def _wrong(kind: str, key: str, rule: str) -> Reason:
    return bad_header(f"Qwen Code drops this {kind}: {key} {rule}.", key=key)
