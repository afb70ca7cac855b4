"""Headers, globs, imports and text as Copilot CLI reads them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.formats.globs import Glob, affordable, compiled, expand_braces, needles
from rulescope.formats.headers import parse_yaml, split_commas
from rulescope.formats.imports import Import
from rulescope.formats.settings import strings

_EVERYTHING = frozenset({"*", "**", "**/*"})
_OWN_NAMES = frozenset({"coding-agent", "cloud-agent"})
_KEYS = ("applyTo", "paths")
_INVISIBLE = re.compile("[\xad\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]")
# A code span ends at a run of the same length, or else with its line. An `@` after part of an address is no import.
_SPAN_OR_WORD = re.compile(
    r"(`++)(?:.*?(?<!`)\1(?!`)|.*)|(?<![A-Za-z0-9_.%+-])@((?:[^\s`\"'<>@]|(?<=[A-Za-z0-9_./%+-])@)+)"
)


class Header(NamedTuple):
    """With no patterns, the file applies to everything."""

    patterns: tuple[str, ...] = ()
    description: str = ""
    excluded: bool = False


def visible(text: str) -> str:
    """The text without the characters that Copilot CLI removes: a BOM, soft hyphens, direction marks and the like."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


@cached(4096, by="text")
def read_header(text: str) -> Header:
    """Where the YAML does not parse, it reads only the line of patterns. May raise `LimitError`."""
    found = re.match(r"\ufeff?---[ \t\r]*\n(.*?)\n---([^\n]*)", text, re.DOTALL)
    if not found:
        return Header()
    parsed = parse_yaml(found[1])
    if parsed.error or parsed.repeated or found[2].strip():
        return Header(_narrowing(split_commas(next(_line_values(found[1]), ""), brackets=True)))
    values = parsed.value if isinstance(parsed.value, dict) else {}
    value = next((values[key] for key in _KEYS if key in values), None)
    patterns = split_commas(value, brackets=True) if isinstance(value, str) else strings(value)
    if not re.search(r"\"\"|''", found[1]):
        # An empty item that is not written so is an unquoted `!pattern`: a YAML tag on nothing, which leaves no item.
        patterns = list(filter(None, patterns))
    description, excluded = values.get("description"), values.get("excludeAgent")
    return Header(
        _narrowing(patterns),
        description.strip() if isinstance(description, str) else "",
        bool(_OWN_NAMES.intersection(strings(excluded if isinstance(excluded, list) else [excluded]))),
    )


def _line_values(header: str) -> Iterator[str]:
    for key in _KEYS:
        if line := re.search(rf"^{key}:[ \t]*(\S.*)", header, re.MULTILINE):
            value = line[1].partition(" #")[0].strip()
            yield value[1:-1] if value[:1] in ('"', "'") and value.endswith(value[0]) else value


def _narrowing(patterns: list[str]) -> tuple[str, ...]:
    return () if _EVERYTHING.issuperset(patterns) else tuple(patterns)


@cached(4096)
def glob(patterns: tuple[str, ...]) -> Glob:
    """Each pattern is tried on the path and on its last name, and any one that fits will do. May raise `LimitError`.

    So `!x` never excludes: it adds every file of which the path or the name is not x.
    """
    readings = []
    # The limit is on all of a rule's patterns together.
    expand_braces(patterns)
    for pattern in patterns:
        plain = pattern.removeprefix("./").lstrip("!")
        negated = (len(pattern.removeprefix("./")) - len(plain)) % 2 == 1
        spellings = [affordable("**" if spelled == "**/" else spelled) for spelled in expand_braces([plain])]
        readings.append((negated, [spelled for spelled in spellings if not re.search(r"^/|//|/$|\[\[:", spelled)]))

    def test(path: str) -> bool:
        return any(
            any(compiled(spelled)(name) for spelled in spellings) != negated
            for negated, spellings in readings
            for name in (path, path.rpartition("/")[2])
        )

    groups = [group for negated, spellings in readings for group in ([()] if negated else map(needles, spellings))]
    return Glob(test, tuple(groups))


@cached(512, by="text")
def at_paths(text: str) -> tuple[tuple[int, Import], ...]:
    """Each `@name` with a dot or a slash that is outside fences and code spans, with the offset at which it ends."""
    found: list[tuple[int, Import]] = []
    fence, start = "", 0
    for number, line in enumerate(text.split("\n") if "@" in text else (), 1):
        opening = line.lstrip()[:3]
        if opening in ("```", "~~~") and fence in ("", opening):
            fence = "" if fence else opening
        elif not fence and "@" in line:
            for word in _SPAN_OR_WORD.finditer(line):
                # One past the limit is enough for a run to say so.
                if len(found) > limits.IMPORTS:
                    return tuple(found)
                name = (word[2] or "").rstrip(".,;:!?)]}")
                if "." in name or "/" in name:
                    found.append((start + word.start(2) + len(name), Import(name, f"@{name}", number, word.start())))
        start += len(line) + 1
    return tuple(found)


def escaped(text: str) -> str:
    for character, name in (("&", "amp"), ("<", "lt"), (">", "gt"), ('"', "quot"), ("'", "apos")):
        text = text.replace(character, f"&{name};")
    return text


def table(heading: str, rows: list[tuple[str, str, str]]) -> str:
    """The table in which files are named to the model. Each row has a first cell, a path and a description."""

    def cell(text: str) -> str:
        return text.replace("\\", "\\\\").replace("|", "\\|").replace("\n", " ")

    lines = [f"| {heading} | File Path | Description |", f"| {'-' * len(heading)} | --------- | ----------- |"]
    return "\n".join([*lines, *(f"| {cell(first)} | '{cell(path)}' | {cell(last)} |" for first, path, last in rows)])
