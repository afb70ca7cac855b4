"""Reads a header line by line, as the editors do that accept headers which are not YAML."""

import re
from typing import NamedTuple

from rulescope.formats.headers import affordable


class Field(NamedTuple):
    """What follows a key on its line, and the trimmed lines under it."""

    value: str = ""
    below: tuple[str, ...] = ()

    @property
    def items(self) -> list[str]:
        """The entries of a `- item` list."""
        return [line[1:].strip() for line in self.below if line.startswith("-") and not self.value]


def split_header(text: str, *, may_stay_open: bool = False) -> tuple[dict[str, Field] | None, str]:
    """The fields of a header that starts on the first line, or None, and the body. A repeated key keeps its first."""
    closing = r"(?:^---[ \t]*\r?$\n?|\Z)" if may_stay_open else r"^---[ \t]*\r?$\n?"
    header = re.match(rf"---[ \t]*\r?\n(.*?){closing}", text, re.DOTALL | re.MULTILINE)
    if not header:
        return None, text
    fields: dict[str, Field] = {}
    for key, value, below in re.findall(r"(?m)^([\w-]+)[ \t]*:(.*)((?:\n(?![\w-]+[ \t]*:).*)*)", affordable(header[1])):
        lines = (line.strip() for line in below.split("\n"))
        fields.setdefault(key, Field(value.strip(), tuple(line for line in lines if line and line[0] != "#")))
    return fields, text[header.end() :]


def is_quoted(value: str) -> bool:
    return len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"


def unquoted(value: str) -> str:
    return value[1:-1] if is_quoted(value) else value
