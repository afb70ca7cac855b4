"""Reads the header of a skill, a command or a subagent in its usual form, once for all agents."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulescope.core.caches import cached
from rulescope.formats.headers import affordable, parse_yaml

_HEADER = re.compile(r"\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*\r?$\n?", re.DOTALL | re.MULTILINE)


class Header(NamedTuple):
    """Results are shared: do not change `values`."""

    # The text between the two `---` lines; None if there are no such lines.
    source: str | None
    body: str
    # Empty unless the source is a YAML table.
    values: Mapping[str, Any] = {}
    # Why it is not one, and the line of the file.
    error: str | None = None
    line: int | None = None
    repeated: tuple[str, ...] = ()

    def text(self, key: str) -> str:
        """A value if it is text, else an empty one."""
        value = self.values.get(key)
        return value if isinstance(value, str) else ""


@cached(8192, by="text")
def read_header(text: str) -> Header:
    """A BOM and CRLF are accepted, so an agent that refuses them must look for itself. May raise `LimitError`."""
    found = _HEADER.match(text)
    if not found:
        return Header(None, text)
    source, body = found[1], text[found.end() :]
    parsed = parse_yaml(affordable(source))
    if parsed.error:
        return Header(source, body, error=parsed.error, line=parsed.line and parsed.line + 1)
    if not isinstance(parsed.value, dict | None):
        return Header(source, body, error="it is not a table of keys", line=2)
    return Header(source, body, parsed.value or {}, repeated=parsed.repeated)


def without_spaces_after_fences(text: str) -> str:
    """Some agents do not take `--- ` for the start or the end of a header."""
    return re.sub(r"(?m)(?:^|(?<=\A\ufeff))---[ \t]*(?=\r?$)", "---", text, count=2) if _HEADER.match(text) else text
