"""Tells, without the cost of a plan, which findings `rulescope sync` sees to."""

import os
from collections.abc import Sequence
from dataclasses import replace

from rulescope.analysis import discovery
from rulescope.checks.finding import Finding
from rulescope.core import paths
from rulescope.formats import sync_marks
from rulescope.workspace.generated import managers
from rulescope.workspace.snapshot import Snapshot

# What is wrong with where a text lies, rather than with the text.
_CODES = (
    *("no-guidance", "not-received", "unshared-skills", "sent-twice"),
    *("shadowed", "no-agents", "no-ref", "duplicated", "foreign-config"),
)

_OF_COPIES = ("restated", "unlisted-rule", "dead-glob", "stale-path", "too-wide", "hidden")


def marked(snapshot: Snapshot, root: str, found: Sequence[Finding]) -> list[Finding]:
    """The findings, marked where sync sees to them. Sync leaves versions that disagree to a person."""
    if not any(finding.code in _CODES for finding in found) or managers(snapshot, root):
        return list(found)
    from rulescope.checks import versions

    disputed = {path for each in found if each.code == "near-copy" for path in (each.path, *each.related)}
    disputed |= versions.namesakes(snapshot) | versions.rival_main_files(snapshot)
    # Sync passes on only what its own agent would read, once `--fix` has been.
    disputed |= {each.path for each in found if each.code == "misnamed" and not each.is_fixable}
    # Once sync has been, what is left in one tool's place is there for a reason.
    foreign = {each.path for each in found if each.code == "foreign-config"}
    marks = (mark for path in discovery.everywhere(snapshot) for mark in sync_marks.marks(snapshot.read(path).text))
    if foreign and any(mark.kind in ("index", "copy") for mark in marks):
        disputed |= foreign
    return [
        replace(finding, is_for_sync=True)
        if _is_for_sync(finding) and disputed.isdisjoint([finding.path, *finding.related])
        else finding
        for finding in found
    ]


def is_about_a_copy(snapshot: Snapshot, finding: Finding) -> bool:
    """Whether it only says that a copy is one, or repeats what is found at its source."""
    if finding.code not in _OF_COPIES:
        return False
    others = (
        [paths.join(snapshot.workspace.top_of(finding.path), finding.subject)] if finding.code == "restated" else []
    )
    return any(sync_marks.first(snapshot.read(path).text, "copy") for path in (finding.path, *others))


def _is_for_sync(finding: Finding) -> bool:
    if finding.code == "sent-twice":
        # Within one folder of rules, two files are two rules.
        places = {place.name for path in (finding.path, *finding.related) if (place := discovery.known_place(path))}
        return len(places) > 1 and not finding.is_generated
    # Sync knows only the places of the agents that we model.
    if finding.code == "foreign-config" and not any(map(discovery.known_place, (finding.path, finding.path + os.sep))):
        return False
    return finding.code in _CODES and not finding.is_generated and not finding.is_of_settings
