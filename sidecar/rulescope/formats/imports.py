"""An `@path` import, however an agent finds it."""

import re
from typing import NamedTuple


class Import(NamedTuple):
    """`name` is the path that the agent looks for. `written` starts with its `@`, at `line` (from 1) and `column`."""

    name: str
    written: str
    line: int
    column: int


def is_meant_as_path(name: str) -> bool:
    """Whether the author meant a file, rather than a package such as `@types/node`, a person or a decorator."""
    return bool(re.match(r"\.{0,2}/|.*\.(?:md|mdc|mdx|markdown|txt|rst|json|ya?ml|toml)\b(?![(/-])", name, re.I))
