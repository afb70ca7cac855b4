"""What Copilot CLI makes of the header of a skill, a command or a subagent. One value of a wrong type drops it."""

import re
from collections.abc import Callable, Mapping
from itertools import islice

from rulescope.agents.items import Candidate, bad_header
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.headers import parse_yaml
from rulescope.formats.item_headers import Header, read_header
from rulescope.workspace.file import File

MOST_DESCRIPTION_CHARACTERS = 1024
# With no description, a skill is described by this many lines of its body.
_DESCRIBING_LINES = 3
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.: -]{0,63}")

_Type = tuple[str, Callable[[object], bool]]


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


_TEXT: _Type = ("text", lambda value: isinstance(value, str))
_SWITCH: _Type = ("true or false", lambda value: isinstance(value, bool))
_NAMES: _Type = ("text or a list", lambda value: isinstance(value, str) or _is_texts(value))
_SHARED_TYPES = {"name": _TEXT, "description": _TEXT, "disable-model-invocation": _SWITCH, "user-invocable": _SWITCH}
_SKILL_TYPES: dict[str, _Type] = _SHARED_TYPES | {
    "argument-hint": ("text", lambda value: isinstance(value, str | None)),
    "allowed-tools": _NAMES,
}
_SUBAGENT_TYPES: dict[str, _Type] = _SHARED_TYPES | {
    "tools": _NAMES,
    "model": _NAMES,
    "skills": ("a list", _is_texts),
    "mcp-servers": ("a table", lambda value: isinstance(value, dict)),
    "infer": _SWITCH,
    "include-custom-instructions": _SWITCH,
}


def parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    """A skill or a command. They differ only in that a command needs no header."""
    header = _header(file.text)
    if header.source is None and (found.kind == "skill" or file.text.lstrip(" \t\r\n").startswith("---")):
        return _headless(found)
    if flaw := _flaw(found, header, _SKILL_TYPES):
        return flaw
    name = header.values.get("name", found.name).strip()
    if not _NAME.fullmatch(name):
        rule = "1 to 64 ASCII letters, digits, spaces and _ . : - that start with a letter or a digit"
        return bad_header(f"Copilot CLI drops a {found.kind} unless its name is {rule}.", key="name")
    description = header.values["description"] if "description" in header.values else _opening(header.body)
    if (excess := javascript.length(description) - MOST_DESCRIPTION_CHARACTERS) > 0:
        limit = f"{MOST_DESCRIPTION_CHARACTERS:,} characters, and this one has {excess:,} more"
        text = f"Copilot CLI drops a {found.kind} whose description is past {limit}."
        return Reason("header", text, key="description", lost_characters=excess)
    name = re.sub(" +", "-", name)
    body = header.body.replace("\r\n", "\n").lstrip("\n")
    return found._replace(name=name, description=description, body=body, values=header.values)


def parse_subagent(found: Candidate, file: File) -> Candidate | Reason:
    header = _header(file.text)
    if header.source is None:
        return _headless(found)
    if flaw := _flaw(found, header, _SUBAGENT_TYPES):
        return flaw
    if "description" not in header.values:
        return bad_header("Copilot CLI drops a subagent that has no description.", key="description")
    name, description = header.text("name") or found.name, header.text("description")
    return found._replace(name=name, description=description, body=header.body.strip(), values=header.values)


def is_for_the_model(found: Candidate) -> bool:
    older = found.kind == "subagent" and found.values.get("infer") is False
    return not found.values.get("disable-model-invocation", older)


def _header(text: str) -> Header:
    header = read_header(text)
    if header.source and header.text("description").endswith("\n"):
        # Its header stops before the last line break, so a block of text that comes last does not end with one.
        values = parse_yaml(header.source.removesuffix("\n").removesuffix("\r")).value
        return header._replace(values=values) if isinstance(values, dict) else header
    return header


def _headless(found: Candidate) -> Reason:
    return bad_header(f"Copilot CLI drops this {found.kind}: it does not open with a header between --- lines.", line=1)


def _flaw(found: Candidate, header: Header, types: Mapping[str, _Type]) -> Reason | None:
    drops = f"Copilot CLI drops this {found.kind}"
    # YAML that is sound but no table counts as an empty header.
    if header.error and parse_yaml(header.source or "").error:
        return bad_header(f"{drops}: its header is not valid YAML ({header.error}).", line=header.line)
    if header.repeated:
        return bad_header(f"{drops}: its header has {header.repeated[0]} twice.", key=header.repeated[0])
    for key, (wanted, fits) in types.items():
        if key in header.values and not fits(header.values[key]):
            return bad_header(f"{drops}: its {key} must be {wanted}.", key=key)
    return None


def _opening(body: str) -> str:
    lines = (line for line in map(str.strip, body.split("\n")) if line and not line.startswith("#"))
    return javascript.head(" ".join(islice(lines, _DESCRIBING_LINES)), MOST_DESCRIPTION_CHARACTERS)
