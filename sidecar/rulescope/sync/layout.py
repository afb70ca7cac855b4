"""Drafts a layout and proves it. Whatever the proof objects to is left undone, and the layout is drafted again."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rulescope.agents import FOLDERS
from rulescope.agents.base import find_place
from rulescope.agents.item_files import ItemFile
from rulescope.analysis.reach import Reach
from rulescope.analysis.team import Team, from_own_folders, reach_of
from rulescope.core.tokens import counted
from rulescope.edits.changes import EditError, applied, changes_of
from rulescope.edits.edit import Edit
from rulescope.edits.objection import Objection
from rulescope.edits.proof import Expectation, prove
from rulescope.sync import copies, homes, idle_marks, imports, index, pointers, rules, skills, table, texts, versions
from rulescope.sync.draft import Act, Draft, Row, Setting
from rulescope.sync.survey import Survey
from rulescope.workspace.snapshot import Snapshot

# What is given up first, of the acts that an objection bears on. Text that stays where it is can still be indexed.
_GIVEN_UP = ("copy", "mend", "inline", "move", "skills", "point", "index")


@dataclass
class Layout:
    draft: Draft
    edits: list[Edit]
    after: Snapshot
    # The unchanged files on which the proof rests, and why the index lacks some rules, if it does.
    relied_on: list[str]
    unindexed: str
    skills: dict[str, list[ItemFile]]

    @cached_property
    def lines(self) -> list[table.Line]:
        draft, tables = self.draft, reaches(self.draft.setting, self.after)
        ruled_out = [why for act, why in draft.ruled_out.items() if act.kind == "skills"]
        found = [table.line(row, tables, self.unindexed) for row in draft.rows]
        return [*found, *skills.lines(draft.setting, self.after, self.skills, ruled_out)]

    def duplicates(self) -> Iterator[tuple[Row, Reach]]:
        """Each text for a whole folder, with an agent that gets it more than once."""
        tables = reaches(self.draft.setting, self.after)
        rows = (row for row in self.draft.rows if row.kind == "file")
        return ((row, reach) for row in rows for reach in tables if table.times(row, reach) > 1)


def lay_out(setting: Setting, ruled_out: dict[Act, str] | None = None) -> Layout:
    """Raises `EditError` if no layout can be proven."""
    survey = Survey(setting)
    best = _proven_layout(survey, ruled_out or {})
    # One agent's pointer can give another the text twice. Then it may be better to leave the text where it was.
    twice = {row.path: reach for row, reach in best.duplicates()}
    moves = [guide for guide in survey.guides if not guide.is_rule and best.draft.moved.get(guide.path) in twice]
    if moves:
        why = {Act("move", each.path): f"{twice[best.draft.moved[each.path]].who} would get it twice" for each in moves}
        other = _proven_layout(survey, {**best.draft.ruled_out, **why})
        best = min((best, other), key=_faults)
    return best


def _faults(layout: Layout) -> int:
    return sum(cell.result == "not possible" for line in layout.lines for cell in line.cells.values())


def _proven_layout(survey: Survey, ruled_out: dict[Act, str]) -> Layout:
    while True:
        layout, objections = _attempt(survey, ruled_out)
        if not objections:
            return layout
        ruled_out = ruled_out | (_given_up(layout.draft, objections) or _culprits(survey, layout.draft, objections[0]))


def _attempt(survey: Survey, ruled_out: dict[Act, str]) -> tuple[Layout, list[Objection]]:
    setting = survey.setting
    _arrange(draft := Draft(setting, ruled_out), survey)
    by_name = skills.share(draft)
    for skill in (each for same in by_name.values() for each in same):
        idle_marks.in_rule_or_skill(draft, skill.path, setting.text(skill.path))
    index.keep(draft)
    unindexed = index.write(draft, reaches(setting, _after(setting.snapshot, draft.edits())))
    edits = draft.edits()
    after, objections, relied_on = _proven(draft, edits)
    return Layout(draft, edits, after, relied_on, unindexed, by_name), objections


def reaches(setting: Setting, snapshot: Snapshot) -> list[Reach]:
    return [reach_of(snapshot, target, setting.root, None) for target in setting.targets]


def team_of(setting: Setting) -> Team:
    return setting.config.team._replace(agents=tuple(target.agent for target in setting.targets))


def _arrange(draft: Draft, survey: Survey) -> None:
    staying = homes.fill(draft, survey)
    imports.expand(draft)
    rules.place(draft, survey, staying)
    imports.add_rows(draft)
    rules.copy_folders(draft, survey, pointers.connect(draft, survey))
    copies.sweep(draft, survey.copies)
    idle_marks.in_shared_files(draft)
    label, told = draft.setting.label, set()
    for guide in survey.guides:
        if guide.is_rule:
            idle_marks.in_rule_or_skill(draft, guide.path, guide.own)
        if guide.own and pointers.says_more(draft.text(guide.path)):
            draft.rows.append(
                Row(guide.path, "rule" if guide.is_rule else "file", guide.want, (guide.real,), only=guide.only)
            )
        if (rival := survey.rivals.get(guide)) and (rival in told or survey.rivals[rival] is not guide):
            text = versions.advice(guide, rival, label(rival.path))
            diff = texts.diff_of_versions(rival.text, guide.text, label(rival.path), label(guide.path))
            draft.tell("disagree", guide.path, text, diff)
        told.add(guide)


def _after(before: Snapshot, edits: Sequence[Edit]) -> Snapshot:
    return applied(before, changes_of(before, edits)) if edits else before


def _proven(draft: Draft, edits: list[Edit]) -> tuple[Snapshot, list[Objection], list[str]]:
    setting, before = draft.setting, draft.setting.snapshot
    if not edits:
        return before, [], []
    expectation = Expectation(
        team_of(setting),
        setting.config.budgets,
        rescoped={act.path for act in draft.acts if act.kind in ("move", "mend")},
        replaced=draft.replaced,
        counts_items=setting.config.counts_items,
        generated=draft.generated,
        may_repeat=True,
    )
    proof = prove(before, edits, expectation)
    # Whole texts are moved, so a line may stand under a new title. The table tells of a text that arrives twice.
    objections = [each for each in proof.objections if not each.is_waivable] or list(_cuts(setting, proof.after))
    return proof.after, objections, [change.path for change in proof.changes if change.before == change.after]


def _cuts(setting: Setting, after: Snapshot) -> Iterator[Objection]:
    """Where an agent would cut more than it did, from the root or started in a folder that has guidance of its own."""
    tables = reaches(setting, after)
    for new in (each for each in (*tables, *from_own_folders(tables)) if each.cuts):
        old = reach_of(setting.snapshot.at(new.start), new.target, setting.root, None if new.at_root else ())
        lost = {rule.real_path: rule.cut.lost_bytes for rule in old.cuts if rule.cut}
        for rule in new.cuts:
            if rule.cut and rule.cut.lost_bytes > lost.get(rule.real_path, 0):
                text = f"{new.who} would cut {counted(rule.cut.lost_bytes, 'byte')} from {new.label(rule.path)}"
                # The files that come at launch may share one budget.
                sharers = () if rule.state == "touch" else (each.real_path for each in new.run.launch.rules)
                yield Objection(text, (rule.real_path, *sharers))


def _given_up(draft: Draft, objections: Sequence[Objection]) -> dict[Act, str]:
    """For each objection, the act that is the likeliest cause: one on its own file, or else one that bears on it."""

    def order(act: Act) -> tuple[int, bool, int]:
        """A rule before an agent's main file, and the largest first."""
        size = len(draft.setting.snapshot.read(act.path).data) if act.kind in ("move", "inline") else 0
        return _GIVEN_UP.index(act.kind), not find_place(act.path, (), FOLDERS), -size

    found: dict[Act, str] = {}
    for objection in objections:
        own = [act for act in draft.acts if act.path in objection.paths[:1] and act.kind != "index"]
        near = own or [act for act, files in draft.acts.items() if not set(files).isdisjoint(objection.paths)]
        if near and found.keys().isdisjoint(near):
            found[min(near, key=order)] = objection.text
    return found


def _culprits(survey: Survey, draft: Draft, objection: Objection) -> dict[Act, str]:
    """An act can harm a file that it never touches, as a new AGENTS.md hides a CLAUDE.md. Only trying tells which."""
    groups: dict[tuple[str, str], dict[Act, str]] = {}
    for act in sorted(draft.acts, key=lambda act: _GIVEN_UP.index(act.kind)):
        folder = os.path.dirname(act.path) if act.kind == "copy" else ""
        groups.setdefault((act.kind, folder), {})[act] = objection.text
    if not groups:
        raise EditError(f"cannot sync, since {objection.text}; nothing was changed")
    cures = (acts for acts in groups.values() if objection not in _attempt(survey, {**draft.ruled_out, **acts})[1])
    # Where several do the harm together, one goes, and the next attempt finds the others.
    return next(cures, next(iter(groups.values())))
