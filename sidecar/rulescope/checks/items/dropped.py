"""Items that an agent never has: `undiscovered` for a file's place or name, and `dropped-item` for what it holds."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.analysis.item_reach import ItemReach, is_available
from rulescope.checks.delivery.files import REFUSALS
from rulescope.checks.finding import Finding
from rulescope.checks.items.common import Survey, line_of_key
from rulescope.core.items import Item
from rulescope.formats import invisible

MISPLACED = ("flat", "too-deep", "misnamed")
_DROPPED = ("header", "too-large", "empty")
_GARBLED = ("encoding", "binary")
_CODES = frozenset({*MISPLACED, *_DROPPED, *_GARBLED, *REFUSALS})


class Fault(NamedTuple):
    """A finding, with what its repair is made from."""

    finding: Finding
    reach: ItemReach
    row: Item
    file: ItemFile


def faults(survey: Survey) -> Iterator[Fault]:
    for reach in survey.tables:
        for row in reach.rows:
            file = survey.file_of(row) if row.reason.code in _CODES else None
            if file and survey.concerns(reach, file) and (finding := _finding(survey, reach, row, file)):
                yield Fault(finding, reach, row, file)


def _finding(survey: Survey, reach: ItemReach, row: Item, file: ItemFile) -> Finding | None:
    reason, snapshot = row.reason, survey.snapshot
    if reason.code in ("broken-link", "link-loop"):
        if survey.may_be_absent(snapshot.real(file.path)):
            return None
        # The link is at fault, rather than the name that it leads to.
        path = os.path.join(snapshot.real(os.path.dirname(file.path)), os.path.basename(file.path))
        code, repair = REFUSALS[reason.code]
        message = f"{reach.who} gets none of it. {reason.text}"
        return survey.finding(reach, file, code, message, repair, certain=reason.certain, path=path)
    if not (intent := survey.intent(file)):
        return None
    certain = reason.certain and intent == "sure"
    if reason.code in _GARBLED:
        flaw = snapshot.read(file.path).flaw or reason
        effect = "does not get the text that was written" if is_available(row) else f"never has this {row.kind}"
        message = f"{reach.spec.name} {effect}. {flaw.text}"
        return survey.finding(reach, file, "unreadable", message, "Save it as UTF-8.", certain=certain, line=flaw.line)
    if reason.code in REFUSALS:
        code, repair = REFUSALS[reason.code]
        message = reason.text if code == "limit" else f"{reach.who} never has this {row.kind}. {reason.text}"
        return survey.finding(reach, file, code, message, repair, certain=certain, path=file.path)
    if _has_a_twin(survey, reach, row):
        return None
    weight = survey.weight(file.path)
    if reason.code in MISPLACED:
        message = f"This {row.kind} is never found. {reason.text}"
        return survey.finding(reach, file, "undiscovered", message, _move(survey, row), certain=certain, tokens=weight)
    text = snapshot.read(file.path).text
    line = line_of_key(text, reason.key)
    repair = _mend(row, text, has_key=line is not None)
    return survey.finding(
        reach, file, "dropped-item", reason.text, repair, certain=certain, line=reason.line or line, tokens=weight
    )


def _has_a_twin(survey: Survey, reach: ItemReach, row: Item) -> bool:
    """With a rightly named file beside it, this one is its source, its backup or another agent's version."""
    if row.reason.code in ("flat", "misnamed") and row.reason.target and survey.snapshot.exists(row.reason.target):
        return True
    read = survey.snapshot.read
    for other in reach.rows:
        if other.name == row.name and other.kind == row.kind and is_available(other):
            is_a_version = row.real_path in survey.available or (row.reason.code, row.reason.target) == (
                "misnamed",
                None,
            )
            if is_a_version or read(other.path or "").data == read(row.path or "").data:
                return True
    return False


def _move(survey: Survey, row: Item) -> str:
    target = row.reason.target
    if not target:
        if row.reason.code == "flat":
            return f"Move it into a folder of its own, as NAME/{SKILL_FILE}."
        return "Give it the name and the form that the agent reads."
    if row.reason.code == "misnamed":
        return f"Rename it to {os.path.basename(target)}."
    if row.reason.code == "too-deep" and row.kind == "skill":
        return f"Move its folder to {survey.label(os.path.dirname(target))}, or put a symlink to it there."
    return f"Move it to {survey.label(target)}."


def _mend(row: Item, text: str, *, has_key: bool) -> str:
    reason = row.reason
    if not text.strip():
        return "It is empty. Write it, with a `name` and a `description` in its header, or delete it."
    if reason.code == "too-large":
        return "Move detail to other files that it names."
    if reason.lost_characters:
        return f"Shorten its {reason.key}."
    if unseen := invisible.header_repair(text):
        return unseen
    if reason.key:
        return f"Correct `{reason.key}` in its header." if has_key else f"Give it a header with a `{reason.key}`."
    return "Give it a header of valid YAML between `---` lines, from line 1. Quote a value that holds `: `."
