"""`rulescope check --fix` and `--dry-run`: makes or previews the repairs, and says what they do."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from rulescope.api.options import Config
from rulescope.api.workspace import Snapshot
from rulescope.cli.terminal import plain, print_line, print_text
from rulescope.core import paths
from rulescope.core.model import UsageError
from rulescope.core.tokens import counted

if TYPE_CHECKING:
    from rulescope.api.repairs import Plan, Refusal, Repair


def repair(
    arguments: argparse.Namespace, snapshot: Snapshot, directory: str, config: Config, since: Snapshot | None
) -> "Plan | None":
    if not arguments.fix and not arguments.dry_run:
        if arguments.pick or arguments.symlink:
            raise UsageError(f"{'--pick' if arguments.pick else '--symlink'} needs --fix or --dry-run")
        return None
    from rulescope.api.repairs import fix

    return fix(snapshot, directory, config, arguments.pick, since, symlink=arguments.symlink, dry_run=arguments.dry_run)


def as_json(plan: "Plan", *, written: bool) -> dict[str, Any]:
    def entry(repair: "Repair", refused: str | None) -> dict[str, Any]:
        return {"code": repair.finding.code, "path": _name(plan, repair), "title": repair.fix.title, "refused": refused}

    return {
        "repairs": [
            *(entry(repair, None) for repair in plan.made),
            *(entry(repair, objection.text) for repair, objection in plan.refused),
        ],
        "written": written,
        "diff": plan.patch,
        "tokens": [cost.as_json() for cost in plan.costs],
    }


def print_made(plan: "Plan") -> None:
    lines = _lines(plan, "Repaired")
    for line in [*lines, ""] if lines and plan.remaining else lines:
        print_line(line)


def print_patch(plan: "Plan") -> None:
    """Only the diff goes to stdout, so that it can be piped to `git apply`."""
    print_text(plan.patch)
    sys.stdout.flush()
    lines = _lines(plan, "Would repair") or ["There is nothing to repair."]
    if plan.remaining:
        lines.append(f"That leaves {counted(len(plan.remaining), 'finding')}, which `rulescope check` lists.")
    for line in lines:
        print(plain(line), file=sys.stderr)


def _lines(plan: "Plan", verb: str) -> list[str]:
    from rulescope.api.repairs import cost_lines

    lines = [f"{verb} {repair.finding.code} in {_name(plan, repair)}: {repair.fix.title}." for repair in plan.made]
    lines += [_refusal(plan, refusal) for refusal in plan.refused]
    return [*lines, *(cost_lines(plan.costs) if plan.made else [])]


def _refusal(plan: "Plan", refusal: "Refusal") -> str:
    (finding, fix, _), objection = refusal
    line = f"Left {finding.code} in {_name(plan, refusal.repair)} as it is: {objection.text}."
    if objection.is_about_delivery and not fix.makes_link and any(other.makes_link for other in finding.fixes):
        line += " Try --symlink."
    if objection.is_waivable:
        line += f" To make it all the same, pass --pick {finding.code}."
    return line


def _name(plan: "Plan", repair: "Repair") -> str:
    return paths.relative(repair.finding.path, plan.directory)
