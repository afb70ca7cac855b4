"""Adds a name to a list in a JSON file of settings, keeping its comments, its layout and its other keys."""

import json
import re
from collections.abc import Sequence
from typing import Any

from rulescope.formats.settings import SettingsError, dig, parse_jsonc

_TOKEN = re.compile(r'//[^\n]*|/\*(?s:.*?)\*/|("(?>(?:[^"\\\n]++|\\.)*)"|[][{}:,]|[^\s][{}:,"/]+)')
_Tokens = Sequence[re.Match[str]]


def with_name(text: str, keys: Sequence[str], name: str, usual: Sequence[str]) -> str | None:
    """None if the file is not as expected. The `usual` names hold while the key is not set, so a new list has them."""
    try:
        values = parse_jsonc(text)
    except SettingsError:
        return None
    tokens = [found for found in _TOKEN.finditer(text) if found[1]]
    if not tokens:
        return text + json.dumps(_nested(keys, [name, *usual]), indent=2) + "\n"
    present = dig(values, *keys)
    if name in (present if isinstance(present, list) else [present]):
        return text
    at = 0
    for depth, key in enumerate(keys):
        if tokens[at][1] != "{":
            return None
        if (value := _value_of(tokens, at, key)) is None:
            return _with_first(
                text, tokens, at, f"{json.dumps(key)}: {_spaced(_nested(keys[depth + 1 :], [name, *usual]))}"
            )
        at = value
    if isinstance(present, str):
        return f"{text[: tokens[at].start()]}{json.dumps([present, name])}{text[tokens[at].end() :]}"
    if not isinstance(present, list) or not all(isinstance(each, str) for each in present):
        return None
    # The agent keeps its notes in the first file of the list, so the new name goes last.
    close = next(n for n in range(at, len(tokens)) if tokens[n][1] == "]")
    last = tokens[close - 2 if tokens[close - 1][1] == "," else close - 1]
    return f"{text[: last.end()]}{', ' if present else ''}{json.dumps(name)}{text[last.end() :]}"


def _nested(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _spaced(value: Any) -> str:
    return json.dumps(value).replace("{", "{ ").replace("}", " }")


def _value_of(tokens: _Tokens, opening: int, key: str) -> int | None:
    """Where a key's value starts in the table that opens here. Of two such keys the last counts."""
    found, depth = None, 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at][1] in ("{", "[")) - (tokens[at][1] in ("}", "]"))
        if not depth:
            break
        if depth == 1 and tokens[at][1] == ":" and json.loads(tokens[at - 1][1]) == key:
            found = at + 1
    return found


def _with_first(text: str, tokens: _Tokens, opening: int, member: str) -> str:
    """The table that opens here with one more member, set in as the next one is."""
    end, following = tokens[opening].end(), tokens[opening + 1]
    if following[1] == "}":
        return f"{text[:end]} {member} {text[end:]}"
    indent = re.search(r"\n[ \t]*$", text[end : following.start()])
    # A comment beside the brace stays there.
    end = text.index("\n", end) if indent and re.match(r"[ \t]*//", text[end:]) else end
    return f"{text[:end]}{indent[0] if indent else ' '}{member},{text[end:]}"
