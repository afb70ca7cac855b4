"""Finds and reads Cline's Markdown. Rules, skills and workflows have one form of header."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulescope.agents.cline import ENDINGS
from rulescope.agents.helpers import EMPTY
from rulescope.agents.step import Step
from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.headers import affordable, parse_yaml
from rulescope.workspace.walk import folder_stops, stop_at_limit

_HEADER = re.compile(r"---\r?\n(.*?)\r?\n---", re.DOTALL)


class Document(NamedTuple):
    # Empty if the header gives none.
    name: str
    body: str
    values: Mapping[str, Any]
    # Why its header switches it off, if it does. It takes its name all the same.
    off: Reason | None


def entries(step: Step, folder: str) -> list[str]:
    """What is directly in a folder, in the file system's order."""
    snapshot = step.snapshot
    if not snapshot.is_folder(folder) or snapshot.escapes(folder, folder):
        return []
    step.stops += folder_stops(snapshot, folder)
    names = list(snapshot.names(folder))
    if len(names) > limits.RULES_FOLDER_ENTRIES:
        limit = f"Rulescope's limit of {limits.RULES_FOLDER_ENTRIES:,} entries"
        step.stops.append(stop_at_limit(folder, f"This folder is past {limit}, so the rest of it is left out."))
    return [os.path.join(folder, name) for name in names[: limits.RULES_FOLDER_ENTRIES]]


def markdown_files(step: Step, place: str) -> list[str]:
    """A place of rules or workflows is one file, or a folder that is not searched below its top."""
    found = [path for path in (place, *entries(step, place)) if has_ending(path)]
    return list(filter(step.snapshot.is_file, found))


def has_ending(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in ENDINGS or os.path.basename(path) == ".clinerules"


@cached(8192, by="text")
def parse(text: str) -> Document | Reason:
    """`text` has no BOM. May raise `LimitError`."""
    found = _HEADER.match(text)
    values = header_values(found[1]) if found else {}
    if isinstance(values, Reason):
        return values
    if not (body := javascript.trim(text[found.end() if found else 0 :])):
        return EMPTY
    # `enabled` is not looked at where `disabled` is set.
    switch = "enabled" if values.get("disabled") is None else "disabled"
    if not isinstance(name := values.get("name"), str | None):
        return wrong("name", "text")
    if not isinstance(value := values.get(switch), bool | None):
        return wrong(switch, "true or false")
    is_off = value is (switch == "disabled")
    off = Reason("setting", f"Its header sets {switch} to {str(value).lower()}.") if is_off else None
    return Document(javascript.trim(name or ""), body, values, off)


def header_values(source: str) -> Mapping[str, Any] | Reason:
    parsed = parse_yaml(affordable(source + "\n"))
    if parsed.error:
        text = f"Cline drops a file whose header is not valid YAML: {parsed.error}."
        return Reason("header", text, line=parsed.line and parsed.line + 1)
    if parsed.repeated:
        return Reason("header", f"Cline drops a file whose header has {parsed.repeated[0]} twice.")
    return parsed.value if isinstance(parsed.value, dict) else {}


def wrong(key: str, right: str) -> Reason:
    return Reason("header", f"Cline drops a file whose {key} is not {right}.", key=key)
