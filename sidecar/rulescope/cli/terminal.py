"""Prints for people and for programs. Users' text stays text: it can steer neither a terminal nor a CI runner.

rich only colours. A pipe needs the same columns without the time that importing rich takes, and rich's wrapping and
tables break or crop a path that is wider than its room, so the layout is made here.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from rulescope.core.model import Reason

# Control characters, and the marks that reorder text.
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
# In fewer columns than this a sentence is hard to read, so it goes under its row.
_NARROWEST = 36
_GAP = "  "
# How far a last cell is set in when no row leaves room beside it.
_SET_IN = 4

# A cell is a text, or a text with a style in rich's words, such as "dim".
Cell = str | tuple[str, str]


def plain(text: str, *, lines: bool = False) -> str:
    """A part of a line, with control characters spelled out. With `lines`, whole lines, which keep breaks and tabs."""
    text = _without_controls(text, lines=lines)
    return _without_commands(text) if lines else text.replace("##[", "##\\x5b")


def print_json(value: object, *, compact: bool = False) -> None:
    """With `compact`, a program gets one line, which Python writes many times faster than it indents."""
    if compact and not sys.stdout.isatty():
        text = json.dumps(value, check_circular=False)
    else:
        # PowerShell decodes a pipe by the console's code page, and only ASCII is the same in all of them.
        text = json.dumps(value, indent=2, ensure_ascii=sys.platform == "win32" and not sys.stdout.isatty())
        # JSON escapes only the lowest controls. The others, and bytes of names that are not UTF-8, are escaped too.
        text = re.sub(f"[{_CONTROLS}\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text)
    # This is the same string to a parser, and no command to GitHub's runner.
    print(text.replace("##[", "##\\u005b"))


def print_text(text: str) -> None:
    """Prints a prompt: byte for byte into a pipe, made harmless on a terminal."""
    if text and sys.stdout.isatty():
        print(_without_controls(text, lines=True).removesuffix("\n"))
    else:
        # A patch of a Latin-1 file holds bytes that are not UTF-8. Any other lone surrogate stands for no byte.
        text = re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text)
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="surrogateescape"))


def print_line(*cells: Cell) -> None:
    """One line from differently styled parts."""
    parts = list(map(_styled, cells))
    line = "".join(text for text, _ in parts)
    harmless = _without_commands(line)
    if harmless != line or not sys.stdout.isatty():
        print(harmless)
        return
    from rich.console import Console
    from rich.text import Text

    Console().print(Text.assemble(*parts), soft_wrap=True)


def print_wrapped(*cells: Cell, hanging: int = 2, whole: int = 0) -> None:
    """A line of prose. On a terminal it breaks between words, and goes on after `hanging` spaces.

    It does not break within the first `whole` cells.
    """
    if not sys.stdout.isatty():
        print_line(*cells)
        return
    parts = list(map(_styled, cells))
    unbroken = sum(len(text) for text, _ in parts[:whole])
    for number, (start, end) in enumerate(_line_spans("".join(text for text, _ in parts), hanging, unbroken)):
        print_line(" " * hanging if number else "", *_sliced(parts, start, end))


def _line_spans(text: str, hanging: int, unbroken: int) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends. A word that is wider than the room stays whole, so that a path can be copied."""
    room, start, end, lead = columns(), 0, 0, 0
    for word in re.finditer(r"\S+", text):
        may_break = word.start() >= unbroken and lead + word.start() - start > hanging
        if may_break and lead + width(text[start : word.end()]) > room:
            yield start, end
            start, lead = word.start(), hanging
        end = word.end()
    yield start, end


def _sliced(parts: list[tuple[str, str]], start: int, end: int) -> Iterator[Cell]:
    for text, style in parts:
        yield text[max(start, 0) : max(end, 0)], style
        start, end = start - len(text), end - len(text)


def print_rows(
    rows: Iterable[Sequence[Cell]], *, right: Sequence[int] = (), indent: int = 2, narrowest: int = _NARROWEST
) -> None:
    """Aligned columns, those in `right` flush right. On a terminal the last one wraps, beside its row or under it."""
    cells = [[_styled(cell) for cell in row] for row in rows]
    last = [row[-1][0] for row in cells]
    last_width = max(map(width, last), default=0)
    longest_word = max((width(word) for text in last for word in text.split()), default=0)
    room = columns() - indent - max(min(last_width, narrowest), longest_word)
    heads = [[width(text) for text, _ in row[:-1]] for row in cells]
    widths = _shared_widths(heads, room)
    lead = indent + sum(each + len(_GAP) for each in widths)
    if not widths and any(heads):
        lead += _SET_IN
    for row, head in zip(cells, heads, strict=True):
        if len(head) == len(widths) and all(own <= shared for own, shared in zip(head, widths, strict=True)):
            print_wrapped(*_aligned(row, [*widths, last_width], right, indent), hanging=lead)
            continue
        if first_line := _aligned(row[:-1], head, right, indent):
            print_wrapped(*first_line, hanging=indent)
        if row[-1][0]:
            print_wrapped(" " * lead, row[-1], hanging=lead)


def _aligned(row: list[tuple[str, str]], widths: list[int], right: Sequence[int], indent: int) -> Sequence[Cell]:
    parts: list[Cell] = [" " * indent]
    for at, ((text, style), room) in enumerate(zip(row, widths, strict=True)):
        padding = " " * (room - width(text))
        parts += [padding, (text, style), _GAP] if at in right else [(text, style), padding, _GAP]
    return _trimmed(parts)


def _shared_widths(rows: list[list[int]], room: int) -> list[int]:
    """Column widths for as many rows as fit the room, so that one long path does not squeeze all the others."""
    widths: list[int] = []
    for row in sorted(rows, key=sum):
        wider = list(map(max, widths or row, row))
        if sum(each + len(_GAP) for each in wider) <= room:
            widths = wider
    return widths


def columns() -> int:
    """The room on a line. A pipe has no limit."""
    if not sys.stdout.isatty():
        return sys.maxsize // 2
    # Not imported above, since it brings three compressors with it.
    from shutil import get_terminal_size

    return get_terminal_size().columns


def width(text: str) -> int:
    """The columns that a text fills."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)


def said(reason: Reason) -> str:
    return reason.text if reason.certain else f"{reason.text} (not certain)"


def not_starting(agent: str, halt: Reason) -> str:
    return f"{agent} {'does' if halt.certain else 'may'} not start. {halt.text}"


def warn(warnings: Iterable[str]) -> None:
    """On stderr, so that a warning never becomes part of a piped result."""
    for warning in warnings:
        print(f"rulescope: warning: {plain(warning)}", file=sys.stderr)


def _without_controls(text: str, *, lines: bool) -> str:
    unsafe = rf"[{_CONTROLS}]|\r(?!\n)" if lines else rf"[{_CONTROLS}\t\r\n]"
    return re.sub(unsafe, lambda found: found[0].encode("unicode_escape").decode(), text)


def _without_commands(text: str) -> str:
    """GitHub's runner obeys `::` at the start of a line, also after spaces, and `##[` anywhere."""
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\x3a:", text).replace("##[", "##\\x5b")


def _trimmed(parts: Sequence[Cell]) -> Sequence[Cell]:
    while parts and not _styled(parts[-1])[0].strip():
        parts = parts[:-1]
    return parts


def _styled(cell: Cell) -> tuple[str, str]:
    text, style = (cell, "") if isinstance(cell, str) else cell
    return plain(text), style
