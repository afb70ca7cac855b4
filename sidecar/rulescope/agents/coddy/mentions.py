"""Finds the `@` references in a message as Coddy does. Which reading is meant is for the files to decide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_START = re.compile(r"""(?<![^\s(\[{"'])@""")
_ADDRESS = re.compile(r'https?://[^\s"<>`]*')
_SCHEME = re.compile(r"(rule|session|agent|coddy):([A-Za-z0-9_.-]*[A-Za-z0-9_-])")
_QUOTED = re.compile(r'"([^"]+)"')
_WORD = r"(?>(?:[\w./\\~+-]|(?<=[/\\])@)+)"
# A path runs on over a space if the next word holds a slash, or a dot that does not end a sentence.
_PATH = re.compile(rf"(?:[A-Za-z]:(?=[/\\]))?{_WORD}(?>(?:[ \t](?=\w[\w-]*+(?:/|\.++[\w/-])){_WORD})*)")
_RANGE = re.compile(r"(?>:([0-9]{1,9})-([0-9]{1,9})|#L?([0-9]{1,9})(?:-L?([0-9]{1,9}))?)(?![^\W_]|-)")


@dataclass(frozen=True)
class Reading:
    """A path as typed, and the first and last line if it is narrowed to some."""

    path: str
    lines: tuple[int, int] | None = None


@dataclass(frozen=True)
class Mention:
    """`@rule:name`, or the paths that a word may stand for, longest first, and else the rule that it names."""

    readings: tuple[Reading, ...] = ()
    name: str = ""
    explicit: bool = False


def find_mentions(message: str) -> Iterator[Mention]:
    """The mentions outside code and quotations. Web pages, sessions, subagents and manual pages bring no rules."""
    fenced = False
    for line in message.split("\n"):
        lead = line.lstrip(" \t")
        if lead.startswith("```"):
            fenced = not fenced
        elif not fenced and not lead.startswith(">"):
            yield from _in_line(line)


def _in_line(line: str) -> Iterator[Mention]:
    at = 0
    while start := _START.search(line, at):
        at = start.end()
        if line.count("`", 0, at) % 2:
            continue
        if found := _QUOTED.match(line, at):
            yield Mention((Reading(found[1], _lines(line, found.end())),))
        elif found := _SCHEME.match(line, at):
            if found[1] == "rule":
                yield Mention(name=found[2], explicit=True)
        elif not (found := _ADDRESS.match(line, at)) and (found := _PATH.match(line, at)):
            readings = tuple(_readings(found[0], _lines(line, found.end())))
            shortest = readings[-1].path if readings else ""
            yield Mention(readings, "" if re.search(r"[/\\.~:]", shortest) else shortest)
        at = found.end() if found else at


def _readings(run: str, lines: tuple[int, int] | None) -> Iterator[Reading]:
    if lines:
        yield Reading(run, lines)
    ends = [space.start() for space in re.finditer(r"[ \t]", run)] + ([] if lines else [len(run)])
    for end in reversed(ends):
        for path in dict.fromkeys((run[:end], run[:end].rstrip("."))):
            if path.strip(".") and path not in ("/", "\\", "~"):
                yield Reading(path)


def _lines(line: str, at: int) -> tuple[int, int] | None:
    found = _RANGE.match(line, at)
    numbers = [int(number) for number in found.groups() if number] if found else []
    return (numbers[0], numbers[-1]) if numbers and 1 <= numbers[0] <= numbers[-1] else None
