"""Gives each skill to the agents that do not read its folder, by a marked pointer to it or by a link."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from rulescope import agents
from rulescope.agents import Target
from rulescope.agents.base import Scope
from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.analysis.item_reach import item_files, item_reach
from rulescope.checks.items.headers import mend
from rulescope.core import paths
from rulescope.core.items import Item
from rulescope.core.limits import LimitError
from rulescope.core.tokens import joined
from rulescope.formats import intent, sync_marks
from rulescope.formats.item_headers import read_header
from rulescope.formats.markdown import code_span
from rulescope.sync import copies, probe, texts
from rulescope.sync.draft import Act, Draft, Link, Setting, way
from rulescope.sync.guides import require_known
from rulescope.sync.table import Cell, Line
from rulescope.workspace.ignored import is_ignored
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

# A pointer is the skill's header and these words, so only an edit to that header calls for another sync.
_POINTER = "This skill is kept in {}, a path from the repository's root. Read that file and follow it.\n"
_OTHER_FILES = "Paths that it gives relative to itself start in its own folder.\n"


def share(draft: Draft) -> dict[str, list[ItemFile]]:
    """Returns the skills that people have written, each with its versions, by the name of its folder."""
    setting, present = draft.setting, {}
    by_name: dict[str, list[ItemFile]] = {}
    for file in files(setting):
        require_known(setting, file.path, setting.text(file.path))
        mark = sync_marks.first(setting.text(file.path), "copy")
        if mark and setting.snapshot.real(file.path) == file.path:
            present[file.path] = mark
        elif not mark:
            by_name.setdefault(file.parts[-2], []).append(file)
    for name, versions in by_name.items():
        source = versions[0]
        if rival := _rival(setting, versions):
            labels = [setting.label(each.path) for each in (source, rival)]
            diff = texts.diff(setting.text(source.path), setting.text(rival.path), *labels)
            draft.tell("disagree", rival.path, f"It disagrees with {labels[0]}. Keep one of the two.", diff)
        elif not why_not(setting, source):
            _mend(draft, name, versions)
            for twin in (each for each in versions[1:] if _is_spare(setting, each, source)):
                if draft.may(Act("skills", paths.join(setting.root, twin.place)), twin.path):
                    real = setting.snapshot.real(source.path)
                    draft.files[twin.path] = sync_marks.as_copy(_pointer(draft, real), setting.label(real))
                    draft.generated.add(twin.path)
                    draft.moved[twin.path] = source.path
            for place in _places(draft, name, versions, present):
                _give(draft, source, paths.join(setting.root, place, name))
    copies.sweep(draft, present, are_pointers=True)
    return by_name


def lines(
    setting: Setting, after: Snapshot, by_name: dict[str, list[ItemFile]], ruled_out: Sequence[str]
) -> Iterator[Line]:
    """`ruled_out` says why pointers were not written, if some were not."""
    for name, versions in by_name.items():
        why = why_not(setting, versions[0]) or ("its versions disagree" if _rival(setting, versions) else "")
        why = why or next(iter(ruled_out), "")
        cells = {
            each.agent: _cell(after, each, name, why or _why_closed(setting, each, name)) for each in setting.targets
        }
        yield Line(versions[0].path, "skill", Scope("model", setting.root), cells)


def _mend(draft: Draft, name: str, versions: Sequence[ItemFile]) -> None:
    """Makes a header valid YAML if an agent in use drops the skill for it. A pointer would have the same fault."""
    setting = draft.setting
    for path in dict.fromkeys(setting.snapshot.real(file.path) for file in versions):
        with suppress(LimitError):
            if not read_header(text := setting.text(path)).error or setting.obstacle(path):
                continue
            rows = (row for target in setting.targets for row in _rows(setting.snapshot, target, name))
            mended = any(row.reason.code == "header" for row in rows) and mend(text, None, name)
            if mended and not read_header(mended.text).error and draft.may(Act("mend", path)):
                draft.files[path] = mended.text
                draft.tell("repaired", path, f"Repaired dropped-item. {mended.step.capitalize()}.")


def _why_closed(setting: Setting, target: Target, name: str) -> str:
    """Why none of an agent's folders would take a skill."""
    folders = [paths.join(setting.root, place) for place in places_of(target)]
    if folders and all(is_ignored(setting.snapshot, paths.join(each, name, SKILL_FILE)) for each in folders):
        return f"git ignores {joined([setting.label(each) for each in folders])}"
    return "each folder that this agent reads is closed to it, or would give it to another agent twice"


def _is_spare(setting: Setting, twin: ItemFile, source: ItemFile) -> bool:
    """Whether a skill is a copy that a person made of another, and so could be a pointer to that."""
    snapshot = setting.snapshot
    is_alone = snapshot.real(twin.path) == twin.path and snapshot.names(os.path.dirname(twin.path)) == [SKILL_FILE]
    is_same = snapshot.real(source.path) != twin.path and setting.text(twin.path) == setting.text(source.path)
    return is_alone and is_same and not setting.obstacle(twin.path)


def files(setting: Setting) -> list[ItemFile]:
    """The root's skills, those under their real names first, and then those in the folder that has most."""
    snapshot = setting.snapshot
    found = (file for file in item_files(snapshot).files if file.kind == "skill" and file.owner == setting.root)
    found = (file for file in found if file.parts[1:] and file.parts[-1] == SKILL_FILE)
    own = [file for file in found if not setting.config.ignores_at(file.path, "unshared-skills")]
    # A skill may hold others as its examples.
    folders = {os.path.dirname(file.path) for file in own}
    own = [file for file in own if folders.isdisjoint(paths.upward(file.path)[2:]) and not snapshot.problem(file.path)]
    written = (file for file in own if not sync_marks.first(setting.text(file.path), "copy"))
    used = Counter(file.place for file in written if snapshot.real(file.path) == file.path)
    return sorted(own, key=lambda file: (snapshot.real(file.path) != file.path, -used[file.place], file.path))


def _rival(setting: Setting, versions: Sequence[ItemFile]) -> ItemFile | None:
    sums = [sync_marks.sum_of(intent.body(setting.text(file.path))) for file in versions]
    return next((file for file, own in zip(versions, sums, strict=True) if own != sums[0]), None)


def _rows(snapshot: Snapshot, target: Target, name: str) -> list[Item]:
    return _by_folder(snapshot, target).get(name, [])


@per_files
def _by_folder(snapshot: Snapshot, target: Target) -> dict[str, list[Item]]:
    found: dict[str, list[Item]] = {}
    if target.spec.item_places:
        for row in item_reach(snapshot, target, snapshot.workspace.cwd, whole_workspace=False).rows:
            if row.kind == "skill" and row.path:
                found.setdefault(os.path.basename(os.path.dirname(row.path)), []).append(row)
    return found


def why_not(setting: Setting, source: ItemFile) -> str:
    """Why a skill is not to be passed on, if it is not."""
    text = setting.text(source.path)
    if sync_marks.first(text, "only"):
        return "it is marked for the agents that read its folder"
    if setting.snapshot.read(source.path).flaw:
        return "it is not UTF-8 text"
    if not any(header.description for header in intent.headers(text)):
        return "its header has no description"
    owners = [spec for spec in agents.SPECS.values() if any(place.name == source.place for place in spec.item_places)]
    own = [Target(spec.id, setting.targets[0].platform) for spec in owners if spec.claims(source.place)]
    readers = [each for each in setting.targets if each.spec in owners]
    # Another agent's model might use, unasked, a skill that is meant to be called by a person.
    rows = [row for each in own or readers for row in _rows(setting.snapshot, each, source.parts[-2])]
    return "its own agent does not offer it to the model" if rows and not any(row.is_told for row in rows) else ""


def _places(
    draft: Draft, name: str, versions: Sequence[ItemFile], present: dict[str, sync_marks.Mark]
) -> tuple[str, ...]:
    setting = draft.setting
    had = tuple(sorted({file.place for file in versions}))
    unused = [spec for spec in agents.SPECS.values() if spec not in [each.spec for each in setting.targets]]
    free = []
    for place in dict.fromkeys(place for each in setting.targets for place in places_of(each) if place not in had):
        path = paths.join(setting.root, place, name, SKILL_FILE)
        is_foreign = any(spec.claims(place) for spec in unused) and not any(
            each.spec.claims(place) for each in setting.targets
        )
        is_open = path in present or not (setting.snapshot.walk(os.path.dirname(path)) or setting.obstacle(path))
        if is_open and not is_foreign and Act("skills", paths.join(setting.root, place)) not in draft.ruled_out:
            free.append(place)
    return _best(setting.snapshot, setting.targets, had, tuple(free))


def places_of(target: Target) -> list[str]:
    return [place.name for place in target.spec.item_places if place.kind == "skill"]


@per_files
def _best(clone: Snapshot, targets: tuple[Target, ...], had: tuple[str, ...], free: tuple[str, ...]) -> tuple[str, ...]:
    """The fewest duplicates, then the most agents, then the fewest folders, and those that most agents read."""

    def score(places: tuple[str, ...]) -> tuple[int, ...]:
        own = [tuple(name for name in places_of(each) if name in (*had, *places)) for each in targets]
        times = [probe.listings(clone, each, names) for each, names in zip(targets, own, strict=True)]
        readers = sum(place in places_of(each) for place in places for each in agents.every_agent())
        return sum(max(0, each - 1) for each in times), times.count(0), len(places), -readers

    # A folder that only agents read which have the skill already cannot help.
    lacking = [each for each in targets if not set(had).intersection(places_of(each))]
    useful = [place for place in free if any(place in places_of(each) for each in lacking)]
    return min((places for size in range(len(lacking) + 1) for places in combinations(useful, size)), key=score)


def _give(draft: Draft, source: ItemFile, folder: str) -> None:
    setting, path = draft.setting, os.path.join(folder, SKILL_FILE)
    real = setting.snapshot.real(source.path)
    draft.may(Act("skills", os.path.dirname(folder)), path, folder)
    if setting.may_link and not setting.snapshot.exists(folder):
        draft.files[folder] = Link(way(folder, os.path.dirname(real)))
        return
    copies.put(draft, path, _pointer(draft, real), real, is_pointer=True)


def _pointer(draft: Draft, source: str) -> str:
    setting, text = draft.setting, draft.text(source)
    header = text[: len(text) - len(intent.body(text))].strip("\n")
    return f"{header}\n{_POINTER.format(code_span(setting.label(source)))}{_OTHER_FILES}"


def _cell(after: Snapshot, target: Target, name: str, why: str) -> Cell:
    if not target.spec.item_places:
        return Cell("not possible", "Its skills are not modelled.", False)
    rows, is_known = _rows(after, target, name), target.spec.evidence != "documented"
    told = [row for row in rows if row.is_told] or [row for row in rows if row.state == "waiting"][:1]
    if sum(row.reason.certain for row in told) > 1:
        return Cell("not possible", f"It is listed from both {' and '.join(row.label for row in told)}.", is_known)
    if told:
        return Cell("exact", certain=is_known and all(row.reason.certain for row in told))
    refusal = next((row.reason for row in rows if row.reason.code != "other-agent"), None)
    return Cell("not possible", refusal.text if refusal else f"It is not passed on, since {why}.", is_known)
