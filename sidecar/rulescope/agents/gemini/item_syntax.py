"""Reads Gemini CLI's skills, subagents and commands as it does: the first leniently, and the others strictly."""

import codecs
import re
from collections.abc import Callable, Mapping
from typing import Any

from rulescope.agents.items import Candidate, bad_header
from rulescope.core.model import Reason
from rulescope.formats.fields import unquoted
from rulescope.formats.item_headers import Header, read_header
from rulescope.formats.javascript import trim
from rulescope.formats.settings import SettingsError, parse_toml
from rulescope.workspace.file import File

_TOOL = re.compile(
    r"\*|mcp_\*|discovered_tool_.*|mcp_[A-Za-z0-9.:-]+_(?:\*|(?!_*$)[\w.:-]+)"
    r"|glob|write_todos|write_file|google_web_search|web_fetch|replace|run_shell_command|grep_search|read_many_files"
    r"|read_file|list_directory|activate_skill|ask_user|get_internal_docs|(?:enter|exit)_plan_mode|update_topic"
    r"|complete_task|invoke_agent|read_mcp_resource|list_mcp_resources|search_file_content"
    r"|tracker_(?:(?:create|update|get)_task|list_tasks|add_dependency|visualize)",
    re.ASCII,
)
_VALID: dict[str, Callable[[Any], object]] = {
    "kind": lambda value: value == "local",
    "name": lambda value: isinstance(value, str) and re.fullmatch(r"[a-z0-9_-]+", value),
    "description": lambda value: isinstance(value, str) and value,
    "display_name": lambda value: isinstance(value, str),
    "model": lambda value: isinstance(value, str),
    "tools": lambda value: isinstance(value, list) and all(isinstance(t, str) and _TOOL.fullmatch(t) for t in value),
    "mcp_servers": lambda value: isinstance(value, dict),
    "temperature": lambda value: type(value) in (int, float),
    "max_turns": lambda value: type(value) is int and value > 0,
    "timeout_mins": lambda value: type(value) is int and value > 0,
}
_WANTED = {"name": "small letters, digits, - and _", "tools": "a list of Gemini CLI's own tool names"}
_NO_HEADER = "Gemini CLI drops a {} that has no header on its first line."
_REMOTE = "It is a remote agent, which Gemini CLI lists only if its card can be had, in words that the card adds to."


def parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    text = file.text
    if file.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text, found = file.data.decode("utf-16", "replace"), found._replace(flaw=None)
    header = read_header(text)
    if header.source is None:
        return bad_header(_NO_HEADER.format("skill"), line=1)
    values = header.values
    if header.repeated or not all(isinstance(values.get(key), str) for key in ("name", "description")):
        values = _line_by_line(header.source)
    for key in ("name", "description"):
        if key not in values:
            return bad_header(f"Gemini CLI drops a skill with no {key}.", key=key)
    name = re.sub(r'[:\\/<>*?"|]', "-", values["name"])
    return found._replace(name=name, description=values["description"], body=trim(header.body))


def parse_subagent(found: Candidate, file: File) -> Candidate | Reason:
    """A remote one has no body. `values` holds only the tools."""
    header = read_header(file.text)
    if header.source is None:
        return bad_header(_NO_HEADER.format("subagent"), line=1)
    if "agent_card_url" in header.source or "agent_card_json" in header.source:
        return found._replace(name=header.text("name") or found.name, why=found.why.doubted(_REMOTE))
    if refusal := _refusal(header):
        return refusal
    tools = {"tools": header.values.get("tools", ["*"])}
    return found._replace(
        name=header.text("name"), description=header.text("description"), body=trim(header.body), values=tools
    )


def parse_command(found: Candidate, file: File, agent: str = "Gemini CLI") -> Candidate | Reason:
    try:
        values = parse_toml(file.text)
    except SettingsError as error:
        return bad_header(f"{agent} drops it, since {error}.", line=error.line)
    if not isinstance(prompt := values.get("prompt"), str):
        return bad_header(f"{agent} drops a command with no prompt.", key="prompt")
    if not isinstance(description := values.get("description", ""), str):
        return bad_header(f"{agent} drops a command whose description is not text.", key="description")
    return found._replace(description=description, body=prompt)


def _refusal(header: Header) -> Reason | None:
    if header.error or header.repeated:
        cause = header.error or f"{header.repeated[0]} is repeated"
        return bad_header(f"Gemini CLI drops a subagent whose header is not valid YAML ({cause}).", line=header.line)
    for key in ("name", "description"):
        if header.values.get(key) is None:
            return bad_header(f"Gemini CLI drops a subagent with no {key}.", key=key)
    for key, value in header.values.items():
        if key not in _VALID:
            return bad_header(f"Gemini CLI drops a subagent with a key that it does not know: {key}.", key=str(key))
        if not _VALID[key](value):
            wanted = f"must be {_WANTED[key]}" if key in _WANTED else "has a value that is not allowed"
            return bad_header(f"Gemini CLI drops this subagent: {key} {wanted}.", key=key)
    return None


def _line_by_line(source: str) -> Mapping[str, str]:
    """The second try at a header. A key may be indented or in capitals, and the last of each counts."""
    values: dict[str, list[str]] = {}
    # The indentation of a description that may go on over more lines.
    within: int | None = None
    for line in re.split(r"\r?\n", source):
        indent = len(line) - len(line.lstrip(" \t"))
        if field := re.match(r"(?i)[ \t]*(name|description)[ \t]*:(.*)", line):
            key, value = field[1].lower(), trim(field[2])
            within = indent if key == "description" else None
            values[key] = [] if within is not None and re.fullmatch(r"[>|][-+]?", value) else [value]
        elif within is not None:
            is_key = indent <= within and re.match(r"[ \t]*[A-Za-z0-9_-]+[ \t]*:", line)
            if is_key or line[indent : indent + 1] in ("", "#"):
                within = None
            else:
                values["description"].append(trim(line))
    return {key: unquoted(" ".join(filter(None, lines))) for key, lines in values.items()}
