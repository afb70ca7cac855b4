"""What Cursor makes of the file of a skill, a subagent or a command."""

import os
import re

from rulescope.agents.cursor.syntax import DESCRIPTION_CHARACTERS, FOR_SOME_PLACES, decoded, matcher, split_patterns
from rulescope.agents.items import Candidate, bad_header
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.headers import affordable
from rulescope.formats.item_headers import read_header
from rulescope.formats.settings import dig
from rulescope.workspace.file import File

_LIMITING_KEYS = ("environments", "disabled-environments", "disabledEnvironments", "scopedTo")
# The header of a subagent need not be at the top.
_OPENING, _CLOSING = re.compile(r"(?m)^---[^\S\n]*+\n"), re.compile(r"\n---")


def parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    file = decoded(file)
    header = read_header(file.text)
    if file.problem:
        return file.problem
    if error := header.error or next((f"it has {key} twice" for key in header.repeated), None):
        return bad_header(f"Cursor drops this skill: its header is not valid YAML ({error}).", line=header.line)
    values, metadata = header.values, dig(header.values, "metadata")
    surfaces = split_patterns(dig(metadata, "surfaces"))
    if surfaces and "ide" not in surfaces:
        return Reason("setting", "Its metadata.surfaces leaves out `ide`, the editor.")
    is_limited = any(dig(table, key) for table in (values, metadata) for key in _LIMITING_KEYS)
    skill = found._replace(
        why=found.why.doubted(FOR_SOME_PLACES if is_limited else ""),
        description=header.text("description"),
        # One that always applies is sent whole, header and all.
        body=file.text if values.get("alwaysApply") is True else header.body.strip(),
        values=values,
        flaw=file.flaw,
    )
    if not (skill.description or is_always(skill) or is_only_called(skill)):
        if header.source is None:
            return bad_header("Cursor drops a skill that does not open with a header.", line=1)
        return bad_header("Cursor drops a skill whose header has no text for its description.", key="description")
    # Patterns that are past a limit raise here, where that gives the file a row.
    matcher(patterns_of(skill))
    return skill


def is_always(skill: Candidate) -> bool:
    return skill.values.get("alwaysApply") is True


def is_only_called(skill: Candidate) -> bool:
    return skill.values.get("disable-model-invocation") is True


def patterns_of(skill: Candidate) -> tuple[str, ...]:
    written = skill.values.get("paths")
    return split_patterns(skill.values.get("globs") if written is None else written)


def lost_characters(skill: Candidate) -> int:
    return max(0, javascript.length(skill.description) - DESCRIPTION_CHARACTERS)


def parse_subagent(found: Candidate, file: File) -> Candidate | Reason:
    """Its header is read line by line, so a value keeps its quotes and cannot go on below its key."""
    file = decoded(file)
    opening = _OPENING.search(file.text)
    closing = opening and _CLOSING.search(file.text, opening.end())
    if not (opening and closing):
        return file.problem or bad_header("Cursor drops a subagent that has no header.", line=1)
    if not (body := javascript.trim(file.text[closing.end() :])):
        return Reason("empty", "Cursor drops a subagent that has no text below its header.")
    lines = (line.partition(":") for line in affordable(file.text[opening.end() : closing.start()]).split("\n"))
    values = {key.strip().lower(): value.strip() for key, colon, value in lines if colon}
    name = values.get("name") or re.sub(r"[\s_]+", "-", os.path.splitext(os.path.basename(file.path))[0])
    return found._replace(name=name, description=values.get("description", ""), body=body, flaw=file.flaw)


def parse_command(found: Candidate, file: File) -> Candidate:
    header = read_header(file.text)
    return found._replace(description=header.text("description"), body=header.body.strip())
