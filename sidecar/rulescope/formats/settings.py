"""Parses settings files. An error gives the line but none of the text, since these files hold secrets."""

import json
import re
from typing import Any

from rulescope.core import limits
from rulescope.formats import bom

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""


class SettingsError(Exception):
    """Settings that do not parse."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def parse_json(text: str) -> Any:
    """May raise `LimitError`."""
    try:
        return json.loads(bom.strip(text)) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise SettingsError(f"it is not valid JSON ({error.msg.lower()})", error.lineno) from None
    except RecursionError:
        raise limits.LimitError("it is nested past Rulescope's limit of about 1,000 levels") from None
    except ValueError:
        raise SettingsError("it is not valid JSON") from None


def parse_jsonc(text: str) -> Any:
    """JSON with comments and trailing commas, as editors write it."""
    return parse_json(re.sub(rf"{_STRING}|,(?=\s*+[\]}}])", lambda m: m[1] or "", without_comments(text)))


def without_comments(text: str) -> str:
    """JSON less its comments, with every line where it was."""
    return re.sub(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)", lambda m: m[1] or "\n" * m[0].count("\n"), text)


def affordable_toml(text: str) -> str:
    """The text without its BOM. Raises `LimitError` if parsing it could fill the memory."""
    if text.count(".") >= limits.KEY_PARTS and re.search(f"(?:{_KEY_PART}){{{limits.KEY_PARTS}}}", text):
        raise limits.LimitError(f"a dotted key is past Rulescope's limit of {limits.KEY_PARTS} parts")
    return bom.strip(text)


def parse_toml(text: str) -> Any:
    """May raise `LimitError`."""
    import tomllib

    try:
        return tomllib.loads(affordable_toml(text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise SettingsError("it is not valid TOML", int(line[1]) if line else None) from None


def dig(value: Any, *keys: str) -> Any:
    """The value under these keys, or None where anything on the way is not a table."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def strings(value: Any) -> list[str]:
    """The text items of a list; none if the value is no list."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
