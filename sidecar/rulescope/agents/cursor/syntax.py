"""What Cursor makes of a file's bytes, and of the header of an .mdc rule, which it does not read as YAML."""

import codecs
import re
from dataclasses import replace

from rulescope.agents.base import Scope
from rulescope.agents.helpers import EMPTY
from rulescope.core.caches import cached
from rulescope.core.model import Reason
from rulescope.formats import bom, globs, javascript
from rulescope.formats.fields import unquoted
from rulescope.formats.headers import affordable, split_commas
from rulescope.workspace.file import File

DESCRIPTION_CHARACTERS = 1536
NO_HEADER = Reason("header", "Cursor loads an .mdc file only if it opens with a header between two --- marks.", line=1)
BINARY = Reason("binary", "It holds NUL bytes, so Cursor takes it for a binary file and does not load it.")
FOR_SOME_PLACES = "Its metadata limits where it applies, which Cursor's servers decide."
# Cursor's servers do the matching. Of these patterns the documentation says nothing, or two things.
_PATTERN_DOUBTS = {
    r"^[^/]*$": "Whether a pattern without a slash also matches in subfolders is unconfirmed.",
    r"^\.?/": "What Cursor makes of a leading slash or ./ is unconfirmed.",
    r"^!": "Whether Cursor honours a negated pattern is unconfirmed.",
    r"/$": "Whether a pattern that ends in a slash covers its folder is unconfirmed.",
    r"/\[[^/]*\]/": "Whether Cursor takes brackets for a folder's name or for a set of letters is unconfirmed.",
    r"\(": "Whether Cursor reads parentheses as alternatives is unconfirmed.",
}
# Cursor guesses among many. This is the commonest, and any other gives a text of much the same size.
_GUESS = "cp1252"
_LIMITING_KEYS = ("metadata.environments", "metadata.disabledEnvironments", "metadata.scopedTo")


def decoded(file: File) -> File:
    """The file as Cursor reads it: it knows UTF-16 and older encodings, and drops a BOM and most carriage returns."""
    if file.problem or not (file.flaw or b"\r" in file.data or file.data.startswith(codecs.BOM_UTF8)):
        return file
    encoding = _encoding(file)
    if encoding is None:
        return File(file.path, file.real, problem=BINARY)
    text = bom.strip(file.data.decode(encoding, errors="replace"))
    # One line ending in twenty makes it a CRLF file.
    if 20 * text.count("\r\n") >= text.count("\n"):
        text = text.replace("\r\n", "\n")
    clean = File(file.path, file.real, text.encode())
    if file.flaw and encoding == _GUESS:
        why = "It is not UTF-8, so Cursor guesses its encoding, and some characters may be garbled."
        clean.flaw = Reason("encoding", why, certain=False, line=file.flaw.line)
    return clean


def _encoding(file: File) -> str | None:
    data = file.data
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" not in data:
        return _GUESS if file.flaw else "utf-8"
    start = data[:100]
    halves = {"utf-16-le": start[1::2], "utf-16-be": start[::2]}
    return next((name for name, half in halves.items() if half.count(0) > 0.8 * len(half)), None)


@cached(4096)
def matcher(patterns: tuple[str, ...], *, ignore_case: bool = False) -> globs.Glob:
    """May raise `LimitError`."""
    wanted = (re.sub(r"^\.?/", "", pattern) for pattern in patterns if not pattern.startswith("!"))
    return globs.anchored(wanted, ignore_case=ignore_case)


def split_patterns(written: object) -> tuple[str, ...]:
    """Those of a list, or of a text with commas. A brace that is never closed holds nothing together."""
    if isinstance(written, list):
        return tuple(each.strip() for each in written if isinstance(each, str) and each.strip())
    *closed, last = (split_commas(written) if isinstance(written, str) else []) or [""]
    rest = last.split(",") if last.count("{") > last.count("}") else [last]
    return (*closed, *filter(None, map(str.strip, rest)))


def pattern_doubt(patterns: tuple[str, ...]) -> str:
    if patterns and patterns[0].startswith("[") and patterns[-1].endswith("]"):
        return "Cursor keeps the brackets of a list as part of its patterns, which are then reported never to match."
    if any(re.search("[\"'`]", pattern) for pattern in patterns):
        return "Cursor keeps these quotes as part of the pattern, so it probably never matches."
    return " ".join(why for form, why in _PATTERN_DOUBTS.items() if any(re.search(form, each) for each in patterns))


@cached(4096, by="text")
def read_rule(content: str) -> Scope | Reason:
    """An .mdc file's scope, still without its base. May raise `LimitError`."""
    content = content.lstrip(javascript.WHITESPACE)
    # Any three hyphens end the header, even inside a line.
    parts = [part for part in content.split("---") if part]
    if not content.startswith("---") or len(parts) < 2:
        return EMPTY if parts and content.startswith("---") and content.endswith("---") else NO_HEADER
    values = _values(affordable(javascript.trim(parts[0])))
    description = values.get("description")
    description = javascript.head(description, DESCRIPTION_CHARACTERS) if isinstance(description, str) else ""
    limited = FOR_SOME_PLACES if any(key in values for key in _LIMITING_KEYS) else ""
    scope = Scope("mention", "", javascript.trim("---".join(parts[1:])), description=description).doubted(limited)
    if values.get("alwaysApply") is True:
        return replace(scope, mode="always")
    if patterns := split_patterns(values.get("globs")):
        # Read as a set of letters, a bracket list would match names that nobody meant.
        glob = matcher(tuple(each for each in patterns if not re.match(r"\[(?:[\"'\]]|[^\]]*\]$)", each)))
        scope = replace(scope, mode="paths", patterns=patterns, glob=glob, may_be_offered=bool(description))
        return scope.doubted(pattern_doubt(patterns))
    return replace(scope, mode="model") if description.strip() else scope


def _values(header: str) -> dict[str, str | bool | list[str]]:
    """A key may be indented, and takes its last value. Only `globs` and the keys in `metadata` can hold a list."""
    values: dict[str, str | bool | list[str]] = {}
    in_metadata = False
    items: list[str] | None = None
    for line in header.split("\n"):
        line = line.removesuffix("\r")
        if line.lstrip().startswith("#"):
            continue
        if items is not None and (item := re.fullmatch(r"\s+-\s+(.*)", line)):
            items.append(unquoted(_without_comment(item[1])))
            continue
        key, colon, rest = line.partition(":")
        in_metadata = in_metadata and line.startswith(("  ", "\t"))
        if colon or not in_metadata:
            items = None
        if not colon:
            continue
        key = f"metadata.{key.strip()}" if in_metadata else key.strip()
        value = rest.strip() if key == "description" else _without_comment(rest)
        if not value and key == "metadata":
            in_metadata = True
        elif not value and (in_metadata or key == "globs"):
            items = values[key] = []
        else:
            values[key] = {"true": True, "false": False}.get(value, unquoted(value))
    return values


def _without_comment(value: str) -> str:
    if quoted := re.match(r"""\s*+("(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^']|'')*)')\s+#""", value):
        return quoted[1]
    return value.strip() if value.lstrip().startswith(('"', "'")) else re.split(r"\s#", value)[0].strip()
