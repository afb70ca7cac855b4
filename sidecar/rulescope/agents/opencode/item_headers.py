"""What opencode makes of the header of a skill, a command or an agent."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from rulescope.agents.items import Candidate, bad_header
from rulescope.core.caches import cached
from rulescope.core.model import Reason
from rulescope.formats import bom, javascript
from rulescope.formats.headers import affordable, parse_yaml
from rulescope.formats.item_headers import Header
from rulescope.workspace.file import File

_HEADER = re.compile(r"---[ \t\r]*\n(.*?)(?:^---\r?\n?|\Z)", re.DOTALL | re.MULTILINE)
_CLOSED_HEADER = re.compile(r"---\r?\n(.*?)\r?\n---", re.DOTALL)
_VALUE_WITH_A_COLON = re.compile(r"([a-zA-Z_][a-zA-Z0-9_]*)\s*+:\s*+(?![\"'])(.*:.*)")
# Its parser reads this as a date, where ours has text.
_DATE = r"^{}:[ \t]+\d{{4}}-\d\d-\d\d\s*$"
_COLOUR = re.compile("#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info")
_ACTIONS = ("ask", "allow", "deny")

_Type = tuple[str, Callable[[Any], bool]]


def _is_permission(value: object, levels: int = 2) -> bool:
    if isinstance(value, dict) and levels:
        return all(_is_permission(each, levels - 1) for each in value.values())
    return value in _ACTIONS


_TEXT: _Type = ("text", lambda value: isinstance(value, str))
_SWITCH: _Type = ("true or false", lambda value: isinstance(value, bool))
_NUMBER: _Type = ("a number", lambda value: type(value) in (int, float))
_TYPES: dict[str, dict[str, _Type]] = {
    "command": {**dict.fromkeys(("description", "agent", "model", "variant"), _TEXT), "subtask": _SWITCH},
    "subagent": {
        **dict.fromkeys(("description", "model", "variant"), _TEXT),
        **dict.fromkeys(("disable", "hidden"), _SWITCH),
        **dict.fromkeys(("temperature", "top_p", "steps", "maxSteps"), _NUMBER),
        "mode": ("subagent, primary or all", lambda value: value in ("subagent", "primary", "all")),
        "color": ("#RRGGBB or a theme's colour", lambda value: bool(_COLOUR.fullmatch(str(value)))),
        "tools": (
            "a table of true and false",
            lambda value: isinstance(value, dict) and all(isinstance(each, bool) for each in value.values()),
        ),
        "permission": ("ask, allow or deny, or a table of them", _is_permission),
    },
}


def parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    header = _header(file.text)
    if header.source is None:
        return bad_header("opencode drops a skill that does not open with a header.", line=1)
    if header.error:
        return _invalid(found, header)
    values = {"description": "", **header.values}
    for key in ("name", "description"):
        if not isinstance(values.get(key), str) or re.search(_DATE.format(key), header.source, re.MULTILINE):
            return bad_header(f"opencode drops a skill whose header has no text for its {key}.", key=key)
    return found._replace(
        name=values["name"], description=values["description"], body=header.body, values=header.values
    )


def parse_definition(found: Candidate, file: File) -> Candidate | Reason:
    """A command or an agent."""
    header = _header(file.text)
    if header.error and header.body != file.text:
        return _invalid(found, header)
    if header.error:
        # A second try at the very same text gets the parser's unfinished result, which has no header.
        text = f"{found.why.text} Its header is not valid YAML ({header.error}), so opencode takes it for the prompt."
        found = found._replace(why=Reason("header", text, line=header.line))
    if refusal := _refusal(header.values, _TYPES[found.kind]):
        return refusal
    name, body = header.text("name") or found.name, javascript.trim(header.body)
    return found._replace(name=name, description=header.text("description"), body=body, values=header.values)


def _invalid(found: Candidate, header: Header) -> Reason:
    text = f"opencode drops this {found.kind}: its header is not valid YAML ({header.error})."
    return bad_header(text, line=header.line)


def _refusal(values: Mapping[str, Any], types: Mapping[str, _Type]) -> Reason | None:
    for key, (wanted, fits) in types.items():
        if key in values and not fits(values[key]):
            text = f"opencode refuses to start at all: the {key} in this header must be {wanted}."
            return Reason("header", text, key=key, halts=True)
    return None


@cached(8192, by="text")
def _header(text: str) -> Header:
    """If it does not parse, opencode tries again with each value that holds a colon made a block of text.

    Where that changes nothing, the result has the error, and the whole text for a body. May raise `LimitError`.
    """
    header = _parsed(text)
    if not header.error:
        return header
    closed = _CLOSED_HEADER.match(text)
    if closed and (mended := "\n".join(map(_mended, re.split(r"\r?\n", closed[1])))) != closed[1]:
        second = _parsed(text[: closed.start(1)] + mended + text[closed.end(1) :])
        return header if second.error else second
    return header._replace(body=text)


def _mended(line: str) -> str:
    found = _VALUE_WITH_A_COLON.fullmatch(line)
    return f"{found[1]}: |-\n  {found[2].strip()}" if found else line


def _parsed(text: str) -> Header:
    """A header that is never closed runs to the end of the file."""
    text = bom.strip(text)
    if not (found := _HEADER.match(text)):
        return Header(None, text)
    source, body = found[1], text[found.end() :]
    parsed = parse_yaml(affordable(source))
    if error := parsed.error or next((f"it has {key} twice" for key in parsed.repeated), None):
        return Header(source, body, error=error, line=parsed.line and parsed.line + 1)
    return Header(source, body, parsed.value if isinstance(parsed.value, dict) else {})
