"""Says of each rule and agent whether the rule arrives as it should, from a simulation of the finished layout."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rulescope.agents.base import Scope
from rulescope.analysis.reach import Arrival, Reach
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.sync import cues, patterns
from rulescope.sync.draft import Row

# `withheld` is for the agents that a text is not meant for.
Result = Literal["exact", "indexed", "not possible", "withheld"]
_UNASKED = ("always", "folder", "paths")


class Cell(NamedTuple):
    result: Result
    # A sentence, for any result but the first two.
    reason: str = ""
    certain: bool = True


class Line(NamedTuple):
    """A rule or a skill, when it is meant to arrive, and its cell for each agent."""

    path: str
    kind: str
    want: Scope
    cells: dict[str, Cell]


def line(row: Row, reaches: Sequence[Reach], unindexed: str) -> Line:
    """`unindexed` says why a row that the index should have is not there."""
    cells = {each.spec.id: _cell(row, each, unindexed) for each in reaches}
    for agent, cell in cells.items():
        if cell.result in ("exact", "indexed") and any(agent not in named for named in row.parts_for):
            cells[agent] = Cell("not possible", "It gets the part that is marked for another agent too.", cell.certain)
    return Line(row.path, row.kind, row.want, cells)


def needs_index(row: Row, reach: Reach) -> bool:
    """Whether some of the work that the rule is for does not bring it to this agent."""
    if row.barred or row.only is not None:
        return False
    if not (found := _arrivals(row, reach)):
        return not _is_offered(row, reach)
    try:
        scope = found[0].scope
        return scope.mode == "paths" and row.want.mode != "model" and bool(_missed(reach, row.want, scope))
    except LimitError:
        return False


def times(row: Row, reach: Reach) -> int:
    return sum(each.copies for each in _arrivals(row, reach))


def _arrivals(row: Row, reach: Reach) -> list[Arrival]:
    """Those that count: a rule that is only offered is as it should be if it is on request."""
    modes = (*_UNASKED, row.want.mode)
    return [each for path in row.carriers for each in reach.arrivals_of(path) if each.scope.mode in modes]


def _is_offered(row: Row, reach: Reach) -> bool:
    return any(each.scope.mode == "model" for path in row.carriers for each in reach.arrivals_of(path))


def _missed(reach: Reach, want: Scope, scope: Scope) -> str | None:
    return patterns.stray(reach.snapshot, want, scope)


def _cell(row: Row, reach: Reach, unindexed: str) -> Cell:
    found, is_known = _arrivals(row, reach), reach.spec.evidence != "documented"
    if row.only is not None and reach.spec.id not in row.only:
        if found:
            return Cell("not possible", "It is for another agent, but this one reads that agent's file too.", is_known)
        return Cell("withheld", "It is for another agent.", is_known)
    if not found:
        if _is_offered(row, reach) or (not row.barred and _is_indexed(row, reach)):
            return Cell("indexed", certain=is_known)
        return Cell("not possible", _why_never(row, reach, unindexed), is_known)
    is_known = is_known and all(each.certain for each in found)
    try:
        if fault := _fault(row, reach, found):
            return Cell("not possible", fault, is_known)
        missed = (
            row.want.mode != "model" and found[0].scope.mode == "paths" and _missed(reach, row.want, found[0].scope)
        )
    except LimitError as error:
        return Cell("not possible", f"Which files bring it is not known: {error}.", False)
    if not missed:
        return Cell("exact", certain=is_known)
    if _is_indexed(row, reach):
        return Cell("indexed", certain=is_known)
    return Cell("not possible", f"It does not arrive with {reach.label(missed)}.", is_known)


def _is_indexed(row: Row, reach: Reach) -> bool:
    return cues.is_told(row, reach.run.launch.text, reach.start, reach.label)


def _fault(row: Row, reach: Reach, found: Sequence[Arrival]) -> str:
    """What is wrong with the way in which it does arrive, short of missing some files."""
    scope, want = found[0].scope, row.want
    if (copies := times(row, reach)) > 1:
        ways = dict.fromkeys(reach.label(each.via or each.path) for each in found)
        how = "" if list(ways) == [reach.label(row.path)] else f", through {' and '.join(ways)}"
        return f"It arrives {'twice' if copies == 2 else f'{copies} times'}{how}."
    if cut := found[0].cut:
        return f"It is cut at line {cut.line}."
    if scope.mode == "always" and want.mode != "always":
        through = f", since {reach.label(found[0].via)} imports it" if found[0].via else ""
        return f"It arrives in every run{through}."
    if want.mode == "always" and scope.mode != "always":
        is_any_file = scope.covers(reach.any_file(reach.start))
        return "" if is_any_file else "It arrives only with some files."
    if want.mode == "model":
        return "" if scope.mode == "model" else "It arrives unasked."
    extra = scope.mode != "always" and patterns.stray(reach.snapshot, scope, want)
    return f"It also arrives with other files, such as {reach.label(extra)}." if extra else ""


def _why_never(row: Row, reach: Reach, unindexed: str) -> str:
    if row.barred:
        return f"It is not passed on, since {row.barred}."
    if patterns.is_dead(reach.snapshot, row.want):
        return "Its patterns match no file."
    refusal = reach.refusals.get(row.path)
    if row.path == paths.join(reach.start, "AGENTS.md") and isinstance(refusal, Reason):
        return refusal.text
    return f"It does not arrive, and {unindexed or 'neither does the index in AGENTS.md'}."
