"""Reads what a header's author meant, however it was typed, and rewrites a header in its place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.core.value import Value
from rulescope.formats import bom, markdown
from rulescope.formats.headers import parse_yaml, split_commas
from rulescope.formats.settings import dig, strings

# Keys are compared in lower case, without dashes and underscores.
_SCOPE_KEYS = ("paths", "globs", "applyto", "glob", "path", "appliesto")
_KNOWN_KEYS = (*_SCOPE_KEYS, "alwaysapply", "description", "trigger")
_KEY = re.compile(r"""["']?([A-Za-z_][\w-]*)["']?[ \t]*:(.*)""")
_QUOTED_OR_COMMENT = re.compile(r"""(?:"[^"]*"|'[^']*')|(?<=\s)(#.*)""")
_OPENING = re.compile(
    r"\s*((?:<!--(?:(?!-->).)*-->\s*)*)(?:---|[—–][—–-]{0,2}|-{1,2}[—–])[ \t]*(?:\r\n|\r|\n)", re.DOTALL
)
_CLOSING = re.compile(r"---|\.\.\.|[—–][—–-]{0,2}|-{1,2}[—–]")
_EVERYTHING = frozenset({"*", "**", "**/*", "**/**", "**/*.*"})


class Intent(NamedTuple):
    """When a rule is meant to apply. `always` is None where the header does not say."""

    patterns: tuple[str, ...]
    always: bool | None
    description: str | None


@dataclass(frozen=True, eq=False)
class Entry(Value):
    """A top-level key, with the lines (from 0) that it takes and its value as typed, one item for each line."""

    key: str
    lines: range
    typed: tuple[str, ...]

    @cached_property
    def name(self) -> str:
        return self.key.lower().replace("-", "").replace("_", "")

    @property
    def is_scope(self) -> bool:
        """Whether it says when the rule applies."""
        return self.name in _KNOWN_KEYS and self.name != "description"


@dataclass(frozen=True, eq=False)
class Header(Value):
    """`inner` is the lines (from 0) between the fences, and `end` is the first line after the header."""

    inner: range
    end: int
    entries: tuple[Entry, ...]
    # Whether a fence is made of dashes, as a word processor writes three hyphens.
    is_autocorrected: bool = False

    @property
    def is_closed(self) -> bool:
        return self.end > self.inner.stop

    def scope_entries(self, preferred: str = "") -> list[Entry]:
        """The entries of the key that holds the patterns. Where several keys do, `preferred` wins."""
        named = (entry for entry in self.entries if entry.name in _SCOPE_KEYS or entry.key == preferred)
        holders = [entry for entry in named if _patterns(entry)]
        name = next((entry.name for entry in holders if entry.key == preferred), holders[0].name if holders else "")
        return [entry for entry in holders if entry.name == name]

    def patterns(self, preferred: str = "") -> tuple[str, ...]:
        return tuple(dict.fromkeys(item for entry in self.scope_entries(preferred) for item in _patterns(entry)))

    def intent(self, preferred: str) -> Intent:
        return Intent(self.patterns(preferred), self.always, self.description)

    @property
    def description(self) -> str | None:
        return self._text("description") or None

    @property
    def always(self) -> bool | None:
        if trigger := self._text("trigger"):
            return trigger == "always_on"
        return {"true": True, "yes": True, "false": False, "no": False}.get(self._text("alwaysapply").lower())

    def _text(self, name: str) -> str:
        for entry in self.entries:
            if entry.name == name:
                value = _yaml(entry)
                return str(value).strip() if isinstance(value, str | bool) else " ".join(entry.typed).strip()
        return ""


@cached(4096, by="text")
def headers(text: str) -> tuple[Header, ...]:
    """The headers at the top of a file. Blank lines or a comment may come first, and the closing fence may be lost."""
    text = bom.strip(text)
    found: list[Header] = []
    lines = markdown.lines(text) if _OPENING.match(text) else []
    at = 0
    # Two are enough to tell that there is more than one.
    while len(found) < 2 and (opening := _OPENING.match("".join(lines[at:]))):
        header = _header(lines, at + len(markdown.lines(opening[0])))
        # Anywhere but at the very top, two rules with a line of prose between them look just the same.
        if (found or header.inner.start > 1 or header.is_autocorrected) and not any(
            entry.name in _KNOWN_KEYS for entry in header.entries
        ):
            break
        found.append(header)
        at = header.end
    return tuple(found)


def covers_everything(patterns: Sequence[str]) -> bool:
    return bool(_EVERYTHING.intersection(patterns)) and not any(pattern.startswith("!") for pattern in patterns)


def rescoped(text: str, key: str, scope: Sequence[str], *, always: bool) -> str:
    """The file with its header on top, and the lines of `scope` in place of those that said when it applies."""
    mark, lines = _split(text)
    if not headers(text):
        ending = "\r\n" if "\r\n" in text else "\n"
        return mark + "".join(line + ending for line in ["---", *scope, "---"]) + "".join(lines)
    header = headers(text)[0]
    old = [entry for entry in header.entries if entry.name == "alwaysapply"] if always else header.scope_entries(key)
    old += [entry for entry in header.entries if not always and entry.key == key]
    dropped = {at for entry in old for at in entry.lines if not lines[at].lstrip().startswith("#")}
    first, ending = min(dropped, default=header.inner.start), lines[header.inner.start - 1].lstrip("-—– \t")[-2:]
    ending = ending if ending == "\r\n" else ending[-1]
    inner = [line.rstrip("\r\n") for line in lines[header.inner.start : header.inner.stop]]
    # A comment after a pattern gets a line of its own, since not every dialect can end a value with one.
    remarks = [found for at in sorted(dropped) for found in _QUOTED_OR_COMMENT.findall(lines[at].rstrip()) if found]
    kept = [] if header.inner else list(scope)
    for at, typed in zip(header.inner, inner, strict=True):
        if at == first:
            kept += [*remarks, *scope]
        if at not in dropped:
            kept.append(typed)
    comment = "".join(lines[: header.inner.start - 1]).lstrip()
    return mark + "".join(line + ending for line in ["---", *kept, "---"]) + comment + "".join(lines[header.end :])


def without_header(text: str, which: int) -> str:
    """A file with two headers, less the first (0) or the second (1)."""
    mark, lines = _split(text)
    first, second = headers(text)
    kept = lines[: first.end] + lines[second.end :] if which else lines[second.inner.start - 1 :]
    return mark + "".join(kept).lstrip(" \t")


@cached(4096, by="text")
def body(text: str) -> str:
    found = headers(text)
    return "".join(_split(text)[1][found[-1].end :]) if found else bom.strip(text)


def _split(text: str) -> tuple[str, list[str]]:
    mark, rest = bom.split(text)
    return mark, markdown.lines(rest)


def _header(lines: list[str], start: int) -> Header:
    rest = range(start, len(lines))
    stop = next((at for at in rest if _CLOSING.fullmatch(lines[at].strip())), None)
    prose = next((at for at in rest if not _KEY.match(lines[at]) and not re.match(r"[ \t]+\S|- ", lines[at])), None)
    # A later rule is not this header's fence if a blank line and then something other than keys come before it.
    if stop is not None and prose is not None and not lines[prose].strip():
        tail = [line for line in lines[prose:stop] if line.strip() and not re.match(r"[ \t]|#", line)]
        stop = None if tail and not any(map(_KEY.match, tail)) and not re.match(r"- +[\"'*]", tail[0]) else stop
    inner = range(start, stop if stop is not None else prose if prose is not None else len(lines))
    keys = [(at, key) for at in inner if (key := _KEY.match(lines[at].rstrip("\r\n")))]
    entries = []
    for number, (at, key) in enumerate(keys):
        end = keys[number + 1][0] if number + 1 < len(keys) else inner.stop
        typed = (key[2].strip(), *(line.rstrip("\r\n") for line in lines[at + 1 : end]))
        entries.append(Entry(key[1], range(at, end), typed))
    fences = [lines[start - 1], *([] if stop is None else [lines[stop]])]
    is_autocorrected = any(
        fence.strip().endswith(("—", "–")) or fence.lstrip().startswith(("—", "–")) for fence in fences
    )
    return Header(inner, inner.stop + (stop is not None), tuple(entries), is_autocorrected)


def _yaml(entry: Entry) -> object:
    """The entry's value if, taken alone, it is YAML; else the entry itself."""
    try:
        parsed = parse_yaml("key: " + "\n".join(entry.typed))
    except LimitError:
        return None
    return entry if parsed.error else dig(parsed.value, "key")


@cached(4096)
def _patterns(entry: Entry) -> tuple[str, ...]:
    value = _yaml(entry)
    value = value["include"] if isinstance(value, dict) and "include" in value else value
    if isinstance(value, str | list):
        items = value.split("\n") if isinstance(value, str) else strings(value)
        return tuple(pattern for item in items for pattern in split_commas(item, brackets=True))
    if value is not entry and not entry.typed[0].startswith("{"):
        return ()
    typed = ",".join(re.sub(r"^\s*- |(?:^|\s)#.*", "", line).strip() for line in entry.typed).strip(",")
    # Brackets round the whole value are a list; in `[ab]*.py` they are part of the pattern.
    if re.fullmatch(r"\[.*\]|\[\s*[\"'].*", typed):
        typed = typed[1:].removesuffix("]")
    return tuple(filter(None, (item.strip("\"'`“”‘’ ") for item in split_commas(typed, brackets=True))))
