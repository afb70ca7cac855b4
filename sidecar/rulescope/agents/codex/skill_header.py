"""What Codex makes of the header of a SKILL.md."""

import os
import re

from rulescope.agents.items import Candidate, bad_header
from rulescope.core.model import Reason
from rulescope.formats import bom
from rulescope.formats.headers import Yaml, affordable, parse_yaml
from rulescope.formats.settings import dig
from rulescope.workspace.file import File

_NAME_CHARACTERS = 64
_HEADER = re.compile(r"[ \t]*---[ \t]*\r?\n(.*?)^[ \t]*---[ \t]*\r?$\n?", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"(?P<key> *[^:\s][^:]*:[ \t]+)(?P<value>[^\s#'\"].*?)(?P<comment>[ \t]#.*)?")


def parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    if file.flaw and file.flaw.code == "encoding":
        return bad_header("Codex drops a skill that it cannot decode.")
    if not (header := _HEADER.match(file.text)):
        cause = "starts with a byte-order mark" if file.text.startswith(bom.BOM) else "has no header on its first line"
        return bad_header(f"Codex drops a skill that {cause}.", line=1)
    source = affordable(header[1])
    parsed = first = parse_yaml(source)
    if first.error or _wrong_key(first):
        parsed = parse_yaml(_repaired(source))
    if parsed.error:
        text = f"Codex drops a skill whose header is not valid YAML ({parsed.error})."
        return bad_header(text, line=parsed.line and parsed.line + 1)
    if key := _wrong_key(parsed):
        return bad_header(f"Codex drops it, since its {key} is repeated or has a value of the wrong type.", key=key)
    name, description = (_one_line(source, parsed, key) for key in ("name", "description"))
    name = name or " ".join(os.path.basename(os.path.dirname(file.real)).split())
    if not description:
        return bad_header("Codex drops a skill with no description.", key="description")
    if len(name) > _NAME_CHARACTERS:
        return bad_header(f"Codex drops a skill whose name has over {_NAME_CHARACTERS} characters.", key="name")
    return found._replace(name=name, description=description, body=file.text)


def _wrong_key(parsed: Yaml) -> str | None:
    wrong_types = {"name": (list, dict), "description": (list, dict), "metadata": (list, str, int, float)}
    for key, types in wrong_types.items():
        if key in parsed.repeated or isinstance(dig(parsed.value, key), types):
            return key
    return None


def _one_line(source: str, parsed: Yaml, key: str) -> str:
    """A number or a boolean counts as the text that it is written with."""
    value = dig(parsed.value, key)
    if not isinstance(value, str | None):
        written = re.search(rf"(?m)^{key}:\s+(\S+)", source)
        value = written[1] if written else str(value)
    return " ".join((value or "").split())


def _repaired(source: str) -> str:
    """Codex gives a header a second try, with quotes round each value that looks like prose with a colon in it."""
    lines, block = [], None
    for line in source.replace("\r\n", "\n").split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        if block is None or (line.strip() and indent <= block):
            field = _FIELD.fullmatch(line)
            value = field["value"].rstrip() if field else ""
            block = indent if value.startswith(("|", ">")) else None
            is_prose = re.search(r":\s", value) or (value.startswith(tuple("[{@`")) and parse_yaml(value).error)
            if field and block is None and is_prose:
                quoted = value.replace("'", "''")
                lines.append(f"{field['key']}'{quoted}'")
                continue
        lines.append(line)
    return "\n".join(lines)
