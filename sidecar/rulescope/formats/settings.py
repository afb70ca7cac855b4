"""Parses settings files. An error gives the line but none of the text, since these files hold secrets."""

import json
import re
from typing import Any

from rulescope.core import limits
from rulescope.formats import bom

_STRING = r'("(?>(?:[^"\\\n]++|\\.)*)"?)'
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?>(?:[^"\\\n]++|\\.)*)"|'[^'\n]*+')[ \t]*+"""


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
        raise _json_error(error) from None
    except RecursionError:
        raise limits.LimitError("it is nested past Rulescope's limit of about 1,000 levels") from None
    except ValueError:
        raise SettingsError("it is not valid JSON") from None


def _json_error(error: json.JSONDecodeError) -> SettingsError:
    """The parser says what it expected. A person needs to hear what it found."""
    from rulescope.formats.invisible import name_of

    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    # From Python 3.13 the error is at the comma, and before that at the bracket.
    if re.match(r",\s*[]}]", rest) or (before.endswith(",") and rest.startswith(("]", "}"))):
        line = error.lineno if rest.startswith(",") else before.count("\n") + 1
        return SettingsError("it is not valid JSON (a comma before a closing bracket)", line)
    found = "a comment" if rest.startswith(("//", "/*")) else name_of(rest[:1])
    return SettingsError(f"it is not valid JSON ({found or error.msg.lower()})", error.lineno)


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
        found = invisible_in_toml(text, error)
        cause = f"it is not valid TOML ({found})" if found else "it is not valid TOML"
        raise SettingsError(cause, int(line[1]) if line else None) from None


def invisible_in_toml(text: str, error: Exception) -> str | None:
    """The name of the character at which the parser stopped, if an editor does not show it."""
    from rulescope.formats.invisible import name_of

    if not (place := re.search(r"\(at line (\d+), column (\d+)\)$", str(error))):
        return None
    line = bom.strip(text).replace("\r\n", "\n").split("\n")[int(place[1]) - 1]
    return name_of(line[int(place[2]) - 1 :][:1])


def dig(value: Any, *keys: str) -> Any:
    """The value under these keys, or None where anything on the way is not a table."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def strings(value: Any) -> list[str]:
    """The text items of a list; none if the value is no list."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
