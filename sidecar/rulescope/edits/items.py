"""Proves that an agent loses no item and gets none twice, and that a moved item still finds the files that it names."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from rulescope.agents.item_files import SKILL_FILE
from rulescope.analysis.item_reach import ItemReach, is_available, item_files, item_reaches
from rulescope.analysis.item_rows import item_file
from rulescope.analysis.team import Team, in_use
from rulescope.core import paths
from rulescope.core.items import Item
from rulescope.edits.changes import Change, text_of
from rulescope.edits.objection import Objection
from rulescope.formats import sync_marks
from rulescope.formats.references import relative_paths
from rulescope.workspace.git import GitError, files_holding
from rulescope.workspace.snapshot import Snapshot

# How a script finds its way up from its own folder.
_CLIMBS = re.compile(r"\.\.[/\\\"']|\.parents\[|\.parent\.parent")


def objections(
    before: Snapshot, after: Snapshot, changes: Sequence[Change], team: Team, generated: Collection[str]
) -> Iterator[Objection]:
    if not item_files(before).files and not item_files(after).files:
        return
    moved = {change.origin: change.path for change in changes if change.origin and change.after is not None}
    yield from _lost_paths(before, after, changes, moved)
    yield from _old_places(before, after, moved)
    # Some agents meet a folder's items only when they are started in it.
    owners = sorted({file.owner for change in changes if (file := item_file(change.path))})
    team = team._replace(agents=in_use(before, team))
    tables = {(new.target, new.start): new for new in item_reaches(after, team, owners)}
    for old in item_reaches(before, team, owners):
        if new := tables.get((old.target, old.start)):
            yield from (each for each in _losses(old, new, moved, team.root) if each.paths[0] not in generated)
            yield from _repeats(old, new)


def _losses(old: ItemReach, new: ItemReach, moved: Mapping[str, str], root: str) -> Iterator[Objection]:
    """It may come from another file than before, if that has the same text or is sync's pointer to it."""
    kept = [row for row in new.rows if is_available(row)]
    by_path, by_text = {row.real_path: row for row in kept}, {_sense(row): row for row in kept}
    for row in kept:
        if mark := sync_marks.first(row.body or "", "copy"):
            by_path.setdefault(paths.join(root, mark.source), row)
    for row in filter(is_available, old.rows):
        path = row.real_path or ""
        now = by_path.get(moved.get(path, path)) or by_text.get(_sense(row))
        if not now or (row.is_told and not now.is_told):
            yield Objection(f"{old.who} would lose the {row.kind} {row.label}", (path,))
        elif _told(now) < _told(row):
            yield Objection(f"{old.who} would lose some of the description of {row.label}", (path,))


def _repeats(old: ItemReach, new: ItemReach) -> Iterator[Objection]:
    had, has = (Counter(_sense(row) for row in table.rows if row.is_told) for table in (old, new))
    for sense, times in has.items():
        if times > max(1, had[sense]):
            rows = [row for row in new.rows if row.is_told and _sense(row) == sense]
            text = f"{new.who} would be told of the {rows[0].kind} {rows[0].name} twice"
            is_sure = sum(row.reason.certain for row in rows) > 1
            yield Objection(text, tuple(row.path or "" for row in rows), is_waivable=not is_sure)


def _sense(row: Item) -> tuple[str, str, str]:
    return row.kind, row.name, (row.body or "").strip()


def _told(row: Item) -> int:
    return {"name": 0, "cut": 1}.get(row.listed or "full", 2)


def _lost_paths(
    before: Snapshot, after: Snapshot, changes: Sequence[Change], moved: Mapping[str, str]
) -> Iterator[Objection]:
    for change in changes:
        if not change.origin or change.origin == change.path or change.after is None or not item_file(change.path):
            continue
        old, new, root = (
            os.path.dirname(change.origin),
            os.path.dirname(change.path),
            before.workspace.top_of(change.path),
        )
        leads = {paths.join(new, name) for name in relative_paths(text_of(change.after))}
        for name in relative_paths(before.read(change.origin).text):
            target = paths.join(old, name)
            # A name that the root has too is most likely meant from there.
            if not before.exists(target) or (not name.startswith("..") and before.exists(paths.join(root, name))):
                continue
            has_come_along = after.is_folder(paths.join(new, name)) and paths.inside(target, old) and old != new
            if moved.get(target, target) not in leads and not has_come_along:
                text = f"{before.workspace.label(change.origin)} names {name}, and would no longer find it"
                yield Objection(text, (change.origin,))
                break


def _old_places(before: Snapshot, after: Snapshot, moved: Mapping[str, str]) -> Iterator[Objection]:
    """Scripts, settings and manifests name an item by its path too, and we cannot rewrite those."""
    label, spelled = before.workspace.label, {}
    for old, new in moved.items():
        if old == new or not (file := item_file(old)):
            continue
        is_lifted = os.path.basename(old) == os.path.basename(new)
        if is_lifted and not old.endswith(".md") and _CLIMBS.search(before.read(old).text):
            yield Objection(f"{label(old)} may name a path above its folder, and would no longer find it", (old,))
        parts = file.parts[:-1] if is_lifted and file.parts[-1] == SKILL_FILE else file.parts
        spelled["/".join([os.path.basename(file.place), *parts])] = old
    for root in {before.workspace.top_of(old) for old in spelled.values()}:
        try:
            holders = files_holding(root, spelled) if os.path.isdir(root) else []
        except GitError as error:
            yield Objection(f"other files may name what it moves, and only git can search them: {error}", tuple(moved))
            continue
        for holder in holders:
            text = after.read(moved.get(holder, holder)).text
            for name, old in spelled.items():
                if re.search(rf"{re.escape(name)}(?![\w-])", text):
                    yield Objection(f"{label(holder)} names {name}, which would be gone", (old,))
