"""Tells of a person's marks that stand where they cannot do what they say."""

import os

from rulescope.formats import sync_marks
from rulescope.sync.draft import HOME, Draft
from rulescope.sync.guides import named


def in_shared_files(draft: Draft) -> None:
    """An AGENTS.md and what it imports go to every agent whole."""
    for at, row in enumerate(draft.rows):
        if row.kind != "import" and (row.kind, os.path.basename(row.path)) != ("file", HOME):
            continue
        if marks := [mark for mark in sync_marks.marks(draft.text(row.carriers[0])) if mark.kind == "only"]:
            draft.rows[at] = row._replace(parts_for=tuple(filter(None, map(named, marks))))
            how = "Move that part to the agent's own file, such as CLAUDE.md."
            draft.tell("mark", row.path, f"Its rulescope:only mark does nothing: agents get the whole file. {how}")


def in_rule_or_skill(draft: Draft, path: str, text: str) -> None:
    if sync_marks.first(text, "only") and sync_marks.first(text, "end"):
        what = "Its rulescope:end mark does nothing: in a rule or a skill, rulescope:only holds for the whole file."
        draft.tell("mark", path, f"{what} Move what is for every agent to a file of its own.")
