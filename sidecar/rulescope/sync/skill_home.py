"""Moves a skill into the team's one skills folder, where that spares it a pointer and leaves no agent with one."""

import os
from collections import Counter
from collections.abc import Iterator

from rulescope import agents
from rulescope.core import paths
from rulescope.edits.edit import Edit
from rulescope.formats import sync_marks
from rulescope.sync import skills
from rulescope.sync.draft import Setting

# An installer's list of the skills that it keeps up to date where it put them.
_LOCK = "skills-lock.json"


def moves(setting: Setting) -> Iterator[list[Edit]]:
    """The edits for each skill, yet to be proven. The first moves its main file."""
    snapshot = setting.snapshot
    written = [file for file in skills.files(setting) if not sync_marks.first(setting.text(file.path), "copy")]
    used = Counter(file.place for file in written if snapshot.real(file.path) == file.path)
    readers = {place: {each.spec.id for each in setting.targets if place in skills.places_of(each)} for place in used}
    home = max(sorted(used), key=lambda place: (used[place], len(readers[place])), default="")
    versions = Counter(file.parts[-2] for file in written)
    for file in (file for file in written if file.place in used and readers[file.place] < readers[home]):
        name, old = file.parts[-2], os.path.dirname(file.path)
        new = paths.join(setting.root, home, name)
        owners = (each for each in agents.every_agent() if each.spec.claims(file.place))
        if versions[name] > 1 or snapshot.walk(new) or any(home not in skills.places_of(each) for each in owners):
            continue
        if f'"{name}"' in setting.text(paths.join(setting.root, _LOCK)) or skills.why_not(setting, file):
            continue
        parts = sorted(snapshot.walk(old, follow_links=False), key=lambda path: path != file.path)
        if all(snapshot.real(path) == path for path in parts):
            yield [Edit("move", path, target=paths.join(new, paths.relative(path, old))) for path in parts]
