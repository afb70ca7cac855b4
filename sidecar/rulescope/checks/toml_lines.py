"""Finds the line of a key or a value in TOML, of which neither tomllib nor tomlkit keeps the places."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

# A string, a bare word, a comment or one mark. A string that is never closed ends with its line.
_TOKEN = r"""  "(?>(?:[^"\\]++|\\.)*)"?  |  '[^']*+'?  |  [\w-]++  |  \#.*  |  \S  """


class Key(NamedTuple):
    name: str
    line: int


def line_of(text: str, keys: Sequence[str], item: str = "") -> int | None:
    """The line that sets a key, given after its table's; with `item`, the first from there that lists it."""
    lines = [_tokens(line) for line in text.split("\n")]
    top, *inner = keys
    # A table's heading comes first, since an earlier table may have a key of the same name.
    headings = [at for at, line in enumerate(lines) if line[:1] == ["["] and _opening(line)[:1] == [top]]
    found = next(iter(headings or [at for at, line in enumerate(lines) if _opening(line)[:1] == [top]]), None)
    if found is None:
        return None
    for key in inner:
        found = next((at for at in range(found, len(lines)) if _sets(lines[at], key)), found)
    # A name that is itself the key, as in `[budget]`, is on the key's line.
    if item and item not in inner:
        found = next((at for at in range(found, len(lines)) if _lists(lines[at], item)), found)
    return found + 1


def last_key(text: str, line: int) -> Key | None:
    """The key whose value, or heading, ends on this line."""
    for number, written in reversed(list(enumerate(text.split("\n")[:line], 1))):
        if parts := _opening(_tokens(written)):
            return Key(".".join(parts), number)
    return None


def _tokens(line: str) -> list[str]:
    return [token for token in re.findall(_TOKEN, line, re.VERBOSE) if not token.startswith("#")]


def _unquoted(token: str) -> str:
    return re.sub(r'\\([\\"])', r"\1", token[1:-1]) if token.startswith('"') else token.strip("'")


def _opening(line: list[str]) -> list[str]:
    """The parts of the key that a line opens with, as in `[a.b]` or `a.b = 1`."""
    end = "]" if line[:1] == ["["] else "="
    if end not in line:
        return []
    return [_unquoted(token) for token in line[: line.index(end)] if token not in ("[", ".")]


def _sets(line: list[str], key: str) -> bool:
    return key in _opening(line) or any(_unquoted(token) == key and after == "=" for token, after in pairwise(line))


def _lists(line: list[str], item: str) -> bool:
    """One string may hold several names, with commas."""
    strings = [_unquoted(token).strip() for token in line if token.startswith(('"', "'"))]
    return any(item == string or item in map(str.strip, string.split(",")) for string in strings)
