"""Words a plan, and gives it as JSON."""

from typing import Any, Literal

from rulescope.core.model import SCHEMA
from rulescope.edits.changes import Change
from rulescope.sync.plan import Plan
from rulescope.sync.table import Line, Result

WORDS: dict[Result, str] = {
    "exact": "exact",
    "indexed": "indexed",
    "impossible": "not possible",
    "withheld": "withheld",
}


def when(plan: Plan, line: Line) -> str:
    want = line.want
    folder = "" if want.base == plan.first.root else f"{plan.first.label(want.base)}/"
    if want.mode == "paths":
        return ", ".join(want.patterns) + (f" in {folder}" if folder else "")
    return "skill" if line.kind == "skill" else {"always": "always", "folder": folder}.get(want.mode, "on request")


def action(change: Change) -> Literal["create", "delete", "link", "update"]:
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
                        "result": WORDS[cell.result],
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
                "action": action(change),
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
        "tokens": [
            {
                "agent": cost.spec.id,
                "launch": {"before": cost.launch[0], "after": cost.launch[1]},
                "later": {"before": cost.later[0], "after": cost.later[1]},
            }
            for cost in plan.costs
        ],
    }
