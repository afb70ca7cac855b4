"""Prints for people and for programs. Users' text stays text: it can neither style nor steer a terminal."""

import json
import re
import sys
from collections.abc import Iterable, Sequence

# Control characters, and the marks that reorder text.
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"

# A cell is a text, or a text with a style in rich's words, such as "dim".
Cell = str | tuple[str, str]


def plain(text: str, *, lines: bool = False) -> str:
    """The text with control characters spelled out. With `lines`, line breaks and tabs are kept."""
    unsafe = rf"[{_CONTROLS}]|\r(?!\n)" if lines else rf"[{_CONTROLS}\t\r\n]"
    return re.sub(unsafe, lambda found: found[0].encode("unicode_escape").decode(), text)


def print_json(value: object) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    # JSON escapes only the lowest controls. The others, and bytes of names that are not UTF-8, are escaped too.
    print(re.sub(f"[{_CONTROLS}\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text))


def print_text(text: str) -> None:
    """Prints a prompt: byte for byte into a pipe, made harmless on a terminal."""
    if text and sys.stdout.isatty():
        print(plain(text, lines=True).removesuffix("\n"))
    else:
        sys.stdout.write(text)


def print_line(*cells: Cell) -> None:
    """One line from differently styled parts."""
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        Console().print(Text.assemble(*map(_styled, cells)), soft_wrap=True)
    else:
        print("".join(_styled(cell)[0] for cell in cells))


def print_rows(rows: Iterable[Sequence[Cell]], *, right: Sequence[int] = (), indent: int = 2) -> None:
    """Aligned columns, those in `right` flush right. On a terminal the last one wraps."""
    cells = [[_styled(cell) for cell in row] for row in rows]
    if not cells:
        return
    if not sys.stdout.isatty():
        widths = [max(len(text) for text, _ in column) for column in zip(*cells, strict=True)]
        for row in cells:
            padded = ((str.rjust if at in right else str.ljust)(text, widths[at]) for at, (text, _) in enumerate(row))
            print(" " * indent + "  ".join(padded).rstrip())
        return
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2))
    for at in range(len(cells[0])):
        table.add_column(justify="right" if at in right else "left", overflow="fold")
    for row in cells:
        table.add_row(*(Text(text, style) for text, style in row))
    Console().print(Padding(table, (0, 0, 0, indent), expand=False))


def _styled(cell: Cell) -> tuple[str, str]:
    text, style = (cell, "") if isinstance(cell, str) else cell
    return plain(text), style
