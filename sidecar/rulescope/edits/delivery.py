"""Proves that an agent loses no line, gets none twice, and stays within its budget."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial

from rulescope.agents.base import Scope
from rulescope.analysis.item_reach import listed_tokens
from rulescope.analysis.reach import Arrival, Reach
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.core.tokens import counted, quoted
from rulescope.edits.objection import Objection
from rulescope.formats import guidance, intent
from rulescope.formats.guidance import Line
from rulescope.workspace import search

_LABEL = re.compile(r"(?:\S+ ){0,2}\S+:[*_]*|</?\w+>")
_RANKS = {"mention": 0, "model": 1, "paths": 2, "folder": 2, "always": 3}

# For each wording, the arrivals that bring it.
_Index = dict[str, list[Arrival]]


def losses(
    before: Reach,
    after: Reach,
    rescoped: Collection[str],
    may_go: Callable[[Line], bool],
    generated: Collection[str] = (),
) -> Iterator[Objection]:
    """The files of which the agent would get less, or less often. Those in `rescoped` may get their written scope."""
    kept = set(after.arrivals)
    changed = [arrival for arrival in before.arrivals if arrival not in kept and arrival.path not in generated]
    index = _index(after, _letters_in(before, changed))
    is_as_wide = cache(partial(_is_as_wide, after))
    for old in changed:
        written = _written_scopes(before, old.path) if old.path in rescoped else []
        for line in (line for line in _lines(before, old) if not may_go(line)):
            scopes = [new.scope for new in index.get(line.wording, ())]
            is_restored = any(scope.mode == "paths" and set(scope.patterns) in written for scope in scopes)
            if not is_restored and not any(is_as_wide(scope, old.scope) for scope in scopes):
                yield Objection(
                    f"{before.who} would lose guidance from {before.label(old.path)}",
                    (old.path,),
                    is_about_delivery=True,
                )
                break


def repeats(before: Reach, after: Reach) -> Iterator[Objection]:
    """The files of which one conversation would newly hold some lines twice."""
    had = set(before.arrivals)
    changed = [arrival for arrival in after.arrivals if arrival not in had and arrival.certain]
    wanted = _letters_in(after, changed)
    old_index, new_index = _index(before, wanted), _index(after, wanted)
    for new in changed:
        twice: dict[str, Line] = {}
        involved = {new.path: None}
        for line in (line for line in _lines(after, new) if not _is_label(line)):
            old = old_index.get(line.wording, [])
            if new.scope.mode != "always" and any(_was_always(each, new) for each in old):
                continue
            together = [each for each in new_index[line.wording] if each.certain and after.meet(each.scope, new.scope)]
            times = sum(each.copies for each in together)
            if times > 1 and times > sum(each.copies for each in old if after.meet(each.scope, new.scope)):
                twice[line.wording] = line
                involved |= dict.fromkeys(each.path for each in together)
        if twice:
            first = quoted(next(iter(twice.values())).written)
            text = f"{after.who} would get {counted(len(twice), 'line')} twice, from {first}"
            yield Objection(text, tuple(involved), is_waivable=True, is_about_delivery=new.copies > 1)


def overspending(before: Reach, after: Reach, budget: int, counts_items: bool) -> Iterator[Objection]:
    def paid(reach: Reach) -> int:
        listed = listed_tokens(reach.snapshot, reach.target, reach.start) if counts_items else 0
        return reach.tokens_in_every_run + listed

    if paid(after) > budget >= paid(before):
        had = set(before.arrivals)
        grown = tuple(each.path for each in after.arrivals if each not in had)
        yield Objection(f"{after.who} would pass its budget of {counted(budget, 'token')}", grown)


def _is_label(line: Line) -> bool:
    """A heading, a table's first row and a few words before a list say nothing by themselves."""
    text = line.written.strip()
    is_first_row = text.startswith("|") and "|" not in line.lead_in
    return line.kind == "heading" or (line.kind == "prose" and (is_first_row or bool(_LABEL.fullmatch(text))))


def _was_always(old: Arrival, new: Arrival) -> bool:
    """Giving a rule a scope cannot make it meet another."""
    return old.path == new.path and old.scope.mode == "always" and old.copies >= new.copies


def _letters_in(reach: Reach, arrivals: Iterable[Arrival]) -> set[str]:
    return {line for arrival in arrivals for line in _letters(reach.snapshot.read(arrival.path).text)}


@cached(4096, by="text")
def _letters(text: str) -> frozenset[str]:
    """Each line's letters and digits. Two lines of one wording have the same, and these are far quicker to get."""
    folded = guidance.composed(text).casefold()
    marks = {ord(each): None for each in set(folded) if not each.isalnum() and each not in "\r\n"}
    return frozenset(folded.translate(marks).splitlines()) - {""}


def _index(reach: Reach, wanted: set[str]) -> _Index:
    """Of the files that may hold a line with the `wanted` letters."""
    index: _Index = {}
    for arrival in reach.arrivals if wanted else ():
        if _letters(reach.snapshot.read(arrival.path).text).isdisjoint(wanted):
            continue
        for wording in {line.wording for line in _lines(reach, arrival)}:
            index.setdefault(wording, []).append(arrival)
    return index


def _lines(reach: Reach, arrival: Arrival) -> tuple[Line, ...]:
    return _sent_lines(reach.snapshot.read(arrival.path).text, arrival.texts[0], arrival.cut is None)


@cached(4096, by="text")
def _sent_lines(source: str, sent: str, is_whole: bool) -> tuple[Line, ...]:
    """The file's own lines that are in what is sent. A lone import is no guidance: it only brings some."""

    def letters(line: str) -> str:
        return re.sub(r"[\W_]+", "", guidance.composed(line))

    arrived = set(map(letters, re.split(r"\r\n|\r|\n", sent)))
    lines = (line for line in guidance.lines(source) if line.kind != "header")
    lines = (line for line in lines if not re.fullmatch(r"@\S+", line.written.strip()))
    # An agent may put something in the place of an `@`, so such a line counts unless a cut may have taken it.
    return tuple(line for line in lines if letters(line.written) in arrived or (is_whole and "@" in line.written))


def _written_scopes(reach: Reach, path: str) -> list[set[str]]:
    found = intent.headers(reach.snapshot.read(path).text)
    return [set(header.patterns(entry.key)) for header in found for entry in header.entries]


def _is_as_wide(reach: Reach, new: Scope, old: Scope) -> bool:
    if _RANKS[old.mode] != 2 or _RANKS[new.mode] != 2:
        return _RANKS[new.mode] >= _RANKS[old.mode]
    if new == old or (new.mode == "folder" and paths.inside(old.base, new.base)):
        return True
    try:
        return old.mode == "paths" and all(map(new.covers, search.matching(reach.snapshot, old.base, old.glob)))
    except LimitError:
        return False
