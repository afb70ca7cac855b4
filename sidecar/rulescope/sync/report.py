"""Words a plan, and gives it as JSON."""

import textwrap
from itertools import groupby
from typing import Any, Literal, get_args

from rulescope.checks.repair.plan import cost_lines
from rulescope.core.model import SCHEMA
from rulescope.core.tokens import counted, joined
from rulescope.edits.changes import Change
from rulescope.sync.draft import NoticeCode
from rulescope.sync.plan import Plan
from rulescope.sync.table import Cell, Line

# More rows of one kind and outcome than this are folded into one, and a longer diff or list is cut.
_MOST_ALIKE, _MOST_LINES = 12, 20
_WIDEST_WHEN = 30
# What an editor shows beside a sidebar on a laptop.
_COLUMN = 80
DOUBT = "?"


def rows(plan: Plan) -> list[list[str]]:
    """The table under its heading; nothing if there is no guidance."""
    alike: dict[tuple[str, ...], list[Line]] = {}
    for line in plan.lines:
        alike.setdefault((line.kind, line.want.mode, *map(_shown, line.cells.values())), []).append(line)
    found = [["Rule", "When", *(target.agent for target in plan.setting.targets)]] if alike else []
    for (_, _, *results), lines in alike.items():
        shown = lines if len(lines) <= _MOST_ALIKE else lines[:1]
        found += [[plan.first.label(line.path), _shortened(_when(plan, line)), *results] for line in shown]
        if shown != lines:
            found.append([f"and {len(lines) - 1:,} more like it", "", *results])
    return found


def in_a_column(plan: Plan, verb: str) -> list[str]:
    """The report, no wider for more agents: rules that fare alike stand together, over the agents of each result."""
    names = [target.spec.name for target in plan.setting.targets]
    found = ["What each agent will get:", ""] if plan.lines else []
    for results, alike in groupby(rows(plan)[1:], key=lambda row: row[2:]):
        for label, when, *_ in alike:
            is_own = when == _shortened(f"{label.rpartition('/')[0]}/")
            found.append(f"{label} · {'its folder' if is_own else when}" if when else label)
        for result in sorted(set(results)):
            who = [name for name, own in zip(names, results, strict=True) if own == result]
            found += _wrapped(f"{result}: {'every agent in use' if who == names else ', '.join(who)}", "  ")
        found.append("")
    for line in under_the_table(plan, verb):
        # An indented line is part of a list or of a diff.
        found += [line] if line[:1] in ("", " ") else _wrapped(line, "")
    return found


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.TextWrapper(_COLUMN, indent, f"{indent}  ", break_long_words=False, break_on_hyphens=False).wrap(
        text
    )


def under_the_table(plan: Plan, verb: str) -> list[str]:
    if not plan.lines and not plan.changes and not plan.notices:
        return ["There is no guidance to sync. Write an AGENTS.md, or rules for any agent."]
    is_doubted = any(not cell.certain for line in plan.lines for cell in line.cells.values())
    legend = [f"{DOUBT} Not certain: no recorded run of that agent settles it.", ""] if is_doubted else []
    return [*legend, *_reasons(plan), *cost_lines(plan.costs), "", *notices(plan), *changes(plan, verb)]


def notices(plan: Plan, only: NoticeCode | None = None) -> list[str]:
    """Those that need a person come first."""
    found = []
    for notice in sorted(plan.notices, key=lambda each: get_args(NoticeCode).index(each.code)):
        if only in (None, notice.code):
            diff = [f"    {line}" for line in _cut(notice.diff.splitlines(), "line")]
            found.append("\n".join([" ".join(f"{plan.first.label(notice.path)}: {notice.text}".split("\n")), *diff]))
    return [*(line for each in _cut(found, "notice") for line in each.split("\n")), ""] if found else []


def changes(plan: Plan, verb: str) -> list[str]:
    if not plan.changes:
        return ["No other file needs a change." if plan.has_edited_copies else "No file needs a change."]
    label, found = plan.first.label, [f"{verb} {counted(len(plan.changes), 'file')}:"]
    for change in plan.changes:
        moved = f" (its text is in {label(plan.moved[change.path])})" if change.path in plan.moved else ""
        found.append(f"  {_action(change):6}  {label(change.path)}{moved}")
    return found


def _shown(cell: Cell) -> str:
    return cell.result if cell.certain else cell.result + DOUBT


def _reasons(plan: Plan) -> list[str]:
    """Each reason once, with the agents and the rules that it holds for."""
    alike: dict[tuple[str, str], list[str]] = {}
    for line in plan.lines:
        refused = {agent: cell.reason for agent, cell in line.cells.items() if cell.result == "not possible"}
        for reason in dict.fromkeys(refused.values()):
            who = joined([agent for agent in refused if refused[agent] == reason])
            alike.setdefault((reason, who), []).append(plan.first.label(line.path))
    found = []
    for (reason, who), (first, *more) in alike.items():
        found.append(f"Not possible for {who}: {first}{f' and {len(more):,} more' if more else ''}. {reason}")
    return [*_cut(found, "reason"), ""] if found else []


def _cut(lines: list[str], noun: str) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"… and {counted(rest, f'more {noun}')}, which --json has."] if rest > 1 else lines


def _shortened(text: str) -> str:
    return text if len(text) <= _WIDEST_WHEN else f"{text[: _WIDEST_WHEN - 1]}…"


def _when(plan: Plan, line: Line) -> str:
    want = line.want
    folder = "" if want.base == plan.first.root else f"{plan.first.label(want.base)}/"
    if want.mode == "paths":
        return ", ".join(want.patterns) + (f" in {folder}" if folder else "")
    return "skill" if line.kind == "skill" else {"always": "always", "folder": folder}.get(want.mode, "on request")


def _action(change: Change) -> Literal["create", "delete", "link", "update"]:
    if change.after is None:
        return "delete"
    return "link" if isinstance(change.after, str) else "create" if change.before is None else "update"


def as_json(plan: Plan, *, written: bool) -> dict[str, Any]:
    label = plan.first.label
    return {
        "schema": SCHEMA,
        "agents": [target.agent for target in plan.setting.targets],
        "rules": [
            {
                "path": label(line.path),
                "kind": line.kind,
                "mode": line.want.mode,
                "folder": label(line.want.base),
                "patterns": list(line.want.patterns),
                "agents": [
                    {
                        "agent": agent,
                        "result": cell.result,
                        "reason": cell.reason or None,
                        "certain": cell.certain,
                    }
                    for agent, cell in line.cells.items()
                ],
            }
            for line in plan.lines
        ],
        "changes": [
            {
                "path": label(change.path),
                "action": _action(change),
                "moved_to": label(plan.moved[change.path]) if change.path in plan.moved else None,
            }
            for change in plan.changes
        ],
        "notices": [
            {"code": each.code, "path": label(each.path), "text": each.text, "diff": each.diff or None}
            for each in plan.notices
        ],
        "written": written,
        "diff": plan.patch,
        "tokens": [cost.as_json() for cost in plan.costs],
    }
