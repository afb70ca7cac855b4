"""Moves scoped rules to their one folder, and gives a marked copy to each agent that needs one."""

import os
import re
from collections.abc import Collection, Sequence

from rulescope.agents import Target
from rulescope.agents.base import Mode, Scope
from rulescope.analysis.team import reach_of
from rulescope.core import paths
from rulescope.formats import intent, markdown, sync_marks
from rulescope.formats.headers import parse_yaml
from rulescope.sync import copies, patterns, routes, texts
from rulescope.sync.draft import Act, Draft, Row
from rulescope.sync.guides import Guide, dialects_of
from rulescope.sync.survey import Survey


def place(draft: Draft, survey: Survey, staying: Sequence[Guide]) -> None:
    """`staying` are the guides for a whole folder that could not go into its AGENTS.md."""
    scoped = [guide for guide in survey.guides if guide.is_scoped and guide.text]
    # The twins go first, since a copy may take the place of one.
    twins = [guide for guide in scoped if guide in survey.twins and _drop(draft, survey, guide)]
    homes = {guide: _home(draft, survey, guide) for guide in scoped if guide not in twins}
    draft.moved |= {twin.path: homes.get(survey.twins[twin], survey.twins[twin].path) for twin in twins}
    for twin, kept in survey.twins.items():
        if twin in homes and kept in homes:
            _pass_description(draft, twin, homes[kept])
    for guide, home in {**homes, **{guide: guide.path for guide in staying}}.items():
        if guide in survey.twins and survey.twins[guide] in homes:
            continue
        same = [each for each, kept in survey.twins.items() if kept is guide and each in homes]
        carriers = [guide.real if home == guide.path else home, *(each.real for each in same)]
        if guide.is_rule and guide not in survey.rivals:
            carriers += _copies_of_rule(draft, survey, guide, home, same)
        draft.rows.append(
            Row(home, "rule" if guide.is_rule else "file", guide.want, (*carriers,), survey.dispute(guide))
        )


def copy_folders(draft: Draft, survey: Survey, served: Collection[Target]) -> None:
    """A folder's AGENTS.md becomes a scoped rule for an agent that has those, but is not `served` with nested files."""
    setting = draft.setting
    made: dict[str, list[str]] = {}
    for row in draft.rows:
        if (
            row.kind == "file"
            and row.want.mode == "folder"
            and row.carriers[0] == setting.home(row.want.base)
            and not row.barred
        ):
            name = re.sub(r"[^\w.]+", "-", setting.label(row.want.base))
            text = draft.text(row.carriers[0])
            made[row.carriers[0]] = _copies(draft, survey, row.want, row.carriers[0], name, [], text, None, served)
    # The text of an import that stands in such a file is in its copies too.
    for at, row in enumerate(draft.rows):
        more = (copy for carrier in row.carriers for copy in made.get(carrier, ()))
        draft.rows[at] = row._replace(carriers=(*row.carriers, *more))


def _drop(draft: Draft, survey: Survey, twin: Guide) -> bool:
    """Removes a rule that another says word for word, unless its header has more to say."""
    kept = survey.twins[twin]
    said = {re.sub("[\"']", "", line) for line in texts.header_lines(kept.text)}
    if any(re.sub("[\"']", "", line) not in said for line in texts.header_lines(twin.text)):
        return False
    if survey.why_stays(twin) or not draft.may(Act("move", twin.path), kept.path):
        return False
    draft.files[twin.path] = None
    return True


def _pass_description(draft: Draft, twin: Guide, home: str) -> None:
    """Once the rule that is kept has its twin's description, the next round can do without the twin."""
    text, lines = draft.text(home), markdown.lines(twin.text)
    entries = [entry for header in intent.headers(twin.text) for entry in header.entries if entry.name == "description"]
    own = [entry for header in intent.headers(text) for entry in header.entries if entry.name == "description"]
    if twin.want.description and not own and text.startswith("---\n") and not draft.setting.obstacle(home):
        described = "".join(lines[at] for at in entries[0].lines)
        # A line that one agent's lenient parser takes can make another drop the whole header.
        if not parse_yaml(described).error and "---" not in described and draft.may(Act("mend", home)):
            draft.files[home] = text.replace("---\n", f"---\n{described}", 1)
            why = f"which lacked the description that {draft.setting.label(twin.path)} has for the same text"
            _tell_of_header(draft, home, text, why)


def _tell_of_header(draft: Draft, path: str, old: str, why: str) -> None:
    label = draft.setting.label(path)
    draft.tell("repaired", path, f"Repaired its header, {why}.", texts.diff(old, draft.text(path), label, label))


def _home(draft: Draft, survey: Survey, guide: Guide) -> str:
    """Where a scoped rule is to lie. One that is for a subfolder, on request or for no file stays as it is."""
    setting, folder = draft.setting, survey.rules_folder
    if guide.want.mode != "paths" or guide in survey.rivals or guide in survey.twins:
        return guide.path
    if folder and folder != guide.place.name and guide.place.owner == setting.root:
        path, act = routes.path_in(setting.root, folder, guide.name), Act("move", guide.path)
        is_free = not draft.exists(path) and not setting.obstacle(path)
        has_imports = any(texts.imports(setting, guide.path, guide.text, guide.place.owner))
        is_movable = is_free and not has_imports and not patterns.is_dead(setting.snapshot, guide.want)
        # With other patterns, the next round would take it and a twin that stays for two versions.
        has_twin = any(kept is guide and draft.exists(twin.path) for twin, kept in survey.twins.items())
        spelled = patterns.spelled(setting, guide.want, folder, as_written=has_twin) if is_movable else None
        if spelled and (why := survey.why_stays(guide) or draft.ruled_out.get(act)):
            draft.tell("kept", guide.path, f"It stays where it is, since {why}.")
        elif spelled and draft.may(act, path):
            body = draft.respelled(guide.body, texts.moved(setting, guide.body, guide.path, path))
            header = [*texts.header_lines(guide.text), *routes.scope_lines(folder, "paths", spelled)]
            draft.files |= {guide.path: None, path: texts.with_header(header, body)}
            draft.moved[guide.path] = path
            return path
    if guide.is_misread and not setting.obstacle(guide.path):
        mended = dialects_of(guide.place.name)[0].rescoped(guide.text, guide.want.patterns)
        if patterns.is_read(setting, guide, mended) and draft.may(Act("mend", guide.path)):
            draft.files[guide.path] = mended
            _tell_of_header(draft, guide.path, guide.text, "whose patterns its agent did not read as they are meant")
    return guide.path


def _copies_of_rule(draft: Draft, survey: Survey, guide: Guide, home: str, same: Sequence[Guide]) -> list[str]:
    setting = draft.setting
    is_moved, is_nested = home != guide.path, guide.place.owner != setting.root
    source = survey.rules_folder if is_moved else None if is_nested else guide.place.name
    # An import, a link or a twin may bring it to an agent that does not read its folder.
    served = []
    for target in () if is_moved else setting.targets:
        reach = reach_of(setting.snapshot, target, setting.root, None)
        ways = [each for one in (guide, *same) for each in reach.arrivals_of(one.path) if each.scope.mode != "mention"]
        if ways and not routes.modes(setting.snapshot, target, _mode(guide.want), [source or ""]):
            served.append(target)
    name = "-".join([*(setting.label(guide.place.owner).split("/") if is_nested else []), guide.name])
    header = texts.described(guide.want.description or (guide.name if guide.want.mode == "model" else ""))
    body = intent.body(draft.text(home))
    return _copies(draft, survey, guide.want, home, name, header, body, source, served)


def _mode(want: Scope) -> Mode:
    return "paths" if want.mode == "folder" else want.mode


def _copies(
    draft: Draft,
    survey: Survey,
    want: Scope,
    home: str,
    name: str,
    header: list[str],
    body: str,
    source: str | None,
    served: Collection[Target],
) -> list[str]:
    """Writes the best set of copies that can be written, and returns their paths."""
    setting, mode = draft.setting, _mode(want)
    barred: list[str] = []
    spellings: dict[str, tuple[str, ...]] = {}
    while unknown := [each for each in routes.best(setting, mode, source, served, barred)[1] if each not in spellings]:
        for folder in unknown:
            path = routes.path_in(setting.root, folder, name)
            spelled = None
            if _is_free(draft, survey, path, home) and Act("copy", path) not in draft.ruled_out:
                spelled = patterns.spelled(setting, want, folder) if mode == "paths" else ()
            if spelled is None:
                barred.append(folder)
            else:
                spellings[folder] = spelled
    made = []
    for folder in routes.best(setting, mode, source, served, barred)[1]:
        made.append(path := routes.path_in(setting.root, folder, name))
        draft.may(Act("copy", path))
        # What a rule imports is sent whether or not the rule is, so a copy only names the file.
        text = texts.moved(setting, body, home, path, want.base, may_import=False)
        copies.put(
            draft, path, texts.with_header([*header, *routes.scope_lines(folder, mode, spellings[folder])], text), home
        )
    return made


def _is_free(draft: Draft, survey: Survey, path: str, source: str) -> bool:
    """Whether a copy of this source may be written there."""
    setting = draft.setting
    if path in draft.files:
        return draft.files[path] is None
    if mark := survey.copies.get(path):
        old = paths.join(setting.root, mark.source)
        is_intact = sync_marks.sums_of_copy(setting.text(path)) == mark.sum
        return draft.moved.get(old, old) == source or (is_intact and not draft.exists(old))
    is_taken = os.path.basename(path).lower() in map(str.lower, setting.snapshot.names(os.path.dirname(path)))
    return not is_taken and not setting.obstacle(path)
