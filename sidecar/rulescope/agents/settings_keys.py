"""Notes the keys of a settings file that were meant to shape the context, and that the agent passes over."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from rulescope.agents.step import Step
from rulescope.core.caches import cached
from rulescope.core.model import Halts
from rulescope.workspace.snapshot import Snapshot

# How alike two names must be for one to be a slip of the other: a letter or two in a long name.
_ALIKE = 0.9
# A shorter name, such as `enabled`, has honest uses in other tables.
_DISTINCT_LETTERS = 12
# Deep enough for a key that has slipped under a table of the form `[projects."/path"]`.
_DEEPEST = 3
# Each note searches the file for its line.
_MOST_NOTES = 20


class Keys(NamedTuple):
    """What an agent's settings can say about context. Each key is written with dots."""

    agent: str
    known: tuple[str, ...]
    # The keys of earlier versions, each with the one that replaced it.
    obsolete: Mapping[str, str]
    # Top-level tables in which any key can be right.
    free: tuple[str, ...]


def peek(snapshot: Snapshot, path: str, parse: Callable[[str], Any]) -> Any:
    """A settings file's values with no note, for a file that the agent ignores or that has had its notes."""
    return Step(snapshot, "launch").settings(path, parse)


def note_slips(step: Step, path: str, values: object, keys: Keys) -> None:
    for parts, text in islice(_slips(values, keys, ()), _MOST_NOTES):
        note_key(step, path, parts, text)


def note_key(
    step: Step, path: str, parts: Sequence[str], text: str, *, target: str | None = None, halts: Halts | None = None
) -> None:
    """Notes something about a key, at the line that sets it. `parts` are the tables that hold it, and its name."""
    source, at, line = step.snapshot.read(path).text, 0, None
    for part in parts:
        key = re.compile(rf"""(?m)(?:^|[{{,.\[])[ \t]*+["']?({re.escape(part)})["']?[ \t]*[:=.\]]""")
        found = key.search(source, at)
        at, line = (found.end(1), source.count("\n", 0, found.start(1)) + 1) if found else (at, None)
    step.note("settings-key", path, line, text, target=target, written=parts[-1], halts=halts)


def _slips(table: object, keys: Keys, above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    for name, value in table.items() if isinstance(table, dict) and len(above) < _DEEPEST else ():
        parts = (*above, name)
        written = ".".join(parts)
        if written in keys.free or (written in keys.known and "." not in name):
            continue
        if right := keys.obsolete.get(written):
            yield parts, f"{keys.agent} no longer reads {written}. The key is now {right}."
        elif written in keys.known:
            yield parts, f"{keys.agent} does not read {written} as one key. Put each part inside the one before it."
        elif right := _meant(".".join(above), name, keys.known):
            place = f" under {above[0]}" if above else ""
            top = ", at the top level" if above and "." not in right else ""
            yield parts, f"{keys.agent} does not read {name}{place}. The key is {right}{top}."
        else:
            yield from _slips(value, keys, parts)


def _meant(tables: str, name: str, known: tuple[str, ...]) -> str | None:
    """The known key of which this is another spelling, or which it would be at the top level or below it."""
    whole, letters = _letters(tables + name), _letters(name)
    for key, its_tables, its_whole, its_letters in _spellings(known):
        has_strayed = letters == its_letters and len(letters) >= _DISTINCT_LETTERS and not (tables and its_tables)
        if whole == its_whole or has_strayed or (tables == its_tables and _is_alike(letters, its_letters)):
            return key
    return None


@cached(16)
def _spellings(known: tuple[str, ...]) -> list[tuple[str, str, str, str]]:
    return [(key, key.rpartition(".")[0], _letters(key), _letters(key.rpartition(".")[2])) for key in known]


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(".", "")


def _is_alike(one: str, other: str) -> bool:
    # Every run comes here with every key, so the module is imported only for those that have a chance.
    if one[:2] != other[:2] or abs(len(one) - len(other)) > len(other) // 4:
        return False
    from difflib import SequenceMatcher

    return SequenceMatcher(None, one, other).ratio() >= _ALIKE
