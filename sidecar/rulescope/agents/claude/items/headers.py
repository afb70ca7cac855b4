"""What Claude Code takes from the file of a skill, a command, a subagent or an output style."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from rulescope.agents.claude.layers import SWITCHES
from rulescope.agents.claude.syntax import split_header
from rulescope.agents.items import Candidate, bad_header
from rulescope.core.caches import cached
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.workspace.file import File

SKILL_BYTES, OTHER_BYTES = 1_000_000, 1024 * 1024
# Of the first line, which stands in for a description that is missing.
FIRST_LINE_CHARACTERS = 100
# Control characters, and those that have no shape.
_UNSEEN = re.compile(
    r"[\x00-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164"
    r"\ue000-\uf8ff\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]+"
)


def parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    """A command is read in the same way. No mistake in a header drops either."""
    if refusal := _too_large(file, SKILL_BYTES if found.kind == "skill" else OTHER_BYTES):
        return refusal
    values, body = split_header(file.text)
    stand_in = "Skill" if found.kind == "skill" else "Custom command"
    description = written_description(values) or _first_line(body) or stand_in
    return found._replace(description=cleaned(description), body=body, values=values)


def parse_subagent(found: Candidate, file: File) -> Candidate | Reason:
    if refusal := _too_large(file, OTHER_BYTES):
        return refusal
    values, body = split_header(file.text)
    name, description = values.get("name"), values.get("description")
    if not values and re.match(r"\ufeff?---\s*\n(?:(?!---).*\n)*?name:", file.text):
        return bad_header("Claude Code drops a subagent whose header is not valid YAML.")
    if not name or not isinstance(name, str):
        return bad_header("Claude Code drops a subagent whose header gives no name.", key="name")
    if name.startswith("-") or ":" in name:
        return bad_header("Claude Code drops a subagent whose name starts with - or holds a colon.", key="name")
    if not description or not isinstance(description, str):
        return bad_header("Claude Code drops a subagent whose header gives no description.", key="description")
    description = description.replace("\\n", "\n")
    return found._replace(name=name, description=description, body=javascript.trim(body), values=values)


def parse_style(found: Candidate, file: File) -> Candidate:
    values, body = split_header(file.text)
    name = as_text(values.get("name")) or found.name
    return found._replace(name=name, description=written_description(values), body=javascript.trim(body), values=values)


def written_description(values: Mapping[str, Any]) -> str:
    value = values.get("description")
    return "" if isinstance(value, list | dict) else javascript.trim(as_text(value))


def as_text(value: object) -> str:
    """As JavaScript makes text of a value, and none of a missing one."""
    if isinstance(value, list):
        return ",".join(map(as_text, value))
    if isinstance(value, dict):
        return "[object Object]"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def is_on(values: Mapping[str, Any], key: str) -> bool:
    return SWITCHES.get(as_text(values.get(key)).strip().lower(), False)


def names_in(value: object) -> list[str]:
    """A list of tools or skills, parted by commas or spaces outside brackets."""
    texts = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    return [name for text in texts for name in re.findall(r"(?:\([^)]*\)?|[^\s,(])+", text)]


def tools_of(values: Mapping[str, Any]) -> tuple[list[str] | None, list[str]]:
    """A subagent's own tools, or None if it has all, and those that it is denied."""
    allowed = names_in(values.get("tools"))
    if allowed and keeps_notes(values):
        allowed += [tool for tool in ("Write", "Edit", "Read") if tool not in allowed]
    return None if not allowed or "*" in allowed else allowed, names_in(values.get("disallowedTools"))


def keeps_notes(values: Mapping[str, Any]) -> bool:
    """Whether a subagent has a memory of its own, and so the tools to keep it."""
    return values.get("memory") in ("user", "project", "local")


@cached(8192, by="text")
def cleaned(text: str) -> str:
    """A description as it is listed: on one line, and with nothing that could pass for a tag."""

    def blank(found: re.Match[str]) -> str:
        follows_emoji = found.start() and unicodedata.category(text[found.start() - 1]) in ("So", "Sk")
        return found[0] if follows_emoji and not found[0].strip("\u200d\ufe0f") else " "

    return _UNSEEN.sub(blank, text).replace("<", "&lt;").replace(">", "&gt;")


def _first_line(body: str) -> str:
    line = javascript.trim(javascript.trim(body).partition("\n")[0])
    line = re.sub(r"^#+\s+(?=.)", "", line)
    is_long = javascript.length(line) > FIRST_LINE_CHARACTERS
    return f"{javascript.head(line, FIRST_LINE_CHARACTERS - 3)}..." if is_long else line


def _too_large(file: File, most: int) -> Reason | None:
    text = f"Claude Code passes over such a file if it has more than {most:,} bytes."
    return Reason("too-large", text) if len(file.data) > most else None
