"""Finds the topic rules in a `.claude/rules` folder, and sorts them by when Claude Code loads them."""

import os
import re
from collections import deque
from itertools import filterfalse
from typing import Literal, NamedTuple

from rulescope.agents.claude.syntax import read_memory
from rulescope.checks.layout import tiers
from rulescope.checks.layout.document import is_unknown
from rulescope.checks.layout.tiers import RULES
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Note
from rulescope.formats import globs
from rulescope.workspace import search
from rulescope.workspace.memo import per_files, per_tree
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import listing_stops

# Nobody reviews a glob that stands for more patterns than this.
GLOB_EXPANSIONS = 64
# Ignored files looked at from one folder, nearest first. What lies deeper is installed or built, not worked on.
_IGNORED_ENTRIES = 5000


class Topic(NamedTuple):
    """One rule. `name` is its path from the rules folder. A `bad` one has one pattern, and its `fault`."""

    path: str
    name: str
    kind: Literal["always", "scoped", "retired", "bad"]
    patterns: tuple[str, ...] = ()
    fault: str = ""
    # False where the search for a matching file was given up. The rule then counts as scoped, to stay in the index.
    certain: bool = True


def stops(snapshot: Snapshot, owner: str) -> list[Note]:
    """Where the search for a folder's rules, or for the files that they match, left some out."""
    if tiers.is_users(snapshot, folder := paths.join(owner, RULES)):
        return []
    searched = any(topic.kind in ("scoped", "retired") for topic in of(snapshot, owner))
    listing = listing_stops(snapshot, snapshot.workspace.top_of(owner)) if searched else []
    return [*snapshot.walk(folder, follow_links=False).stops, *listing]


def files(snapshot: Snapshot, owner: str) -> list[str]:
    folder = paths.join(owner, RULES)
    if tiers.is_users(snapshot, folder):
        return []
    found = snapshot.walk(folder, follow_links=False)
    return sorted(path for path in found if path.endswith(".md") and snapshot.is_file(path))


@per_files
def of(snapshot: Snapshot, owner: str) -> list[Topic]:
    """The rules that a folder owns, less those that cannot be read."""
    readable = (path for path in files(snapshot, owner) if not is_unknown(snapshot, path))
    return [topic for path in readable if (topic := _classified(snapshot, owner, path))]


def owners(snapshot: Snapshot, directory: str) -> list[str]:
    """The folder, and each below it that has a rules folder."""
    nested = {name.partition(f"/{RULES}/") for name in tiers.markdown_files(snapshot, directory) if RULES in name}
    return [directory, *sorted({paths.join(directory, owner) for owner, found, _ in nested if found})]


def _classified(snapshot: Snapshot, owner: str, path: str) -> Topic | None:
    name, text = paths.relative(path, paths.join(owner, RULES)), snapshot.read(path).text
    try:
        memory = read_memory(text)
    except LimitError:
        # The reader gave up before it could name the patterns. If braces were the cause, we can still name those.
        braced = (word for word in re.findall(r"[^\s\"']+", text.partition("\n---")[0]) if "{" in word)
        return next((Topic(path, name, "bad", (word,), why) for word in braced if (why := _fault(word))), None)
    if memory.glob is None:
        return Topic(path, name, "always")
    for pattern in memory.patterns:
        if fault := _fault(pattern):
            return Topic(path, name, "bad", (pattern,), fault)
    glob, patterns = memory.glob, memory.patterns
    is_live = _liveness(snapshot, owner)
    try:
        if patterns not in is_live:
            is_live[patterns] = _matches_a_file(snapshot, owner, glob, patterns)
    except LimitError:
        return Topic(path, name, "scoped", patterns, certain=False)
    return Topic(path, name, "scoped" if is_live[patterns] else "retired", patterns)


@per_tree
def _liveness(snapshot: Snapshot, owner: str) -> dict[tuple[str, ...], bool]:
    """Whether each set of patterns that has been tried matches a file."""
    return {}


def _matches_a_file(snapshot: Snapshot, owner: str, glob: globs.Glob, patterns: tuple[str, ...]) -> bool:
    ignored = (file for folder in _fixed_folders(patterns) for file in _unlisted(snapshot, paths.join(owner, folder)))
    # Git still lists a tracked file that has been deleted.
    return any(map(snapshot.exists, search.matching(snapshot, owner, glob, unlisted=ignored, shared=True)))


def _fault(pattern: str) -> str:
    too_many = f"expands to more than {GLOB_EXPANSIONS} patterns"
    try:
        expanded = globs.expand_braces([pattern], trim=True) if "{" in pattern else [pattern]
    except LimitError:
        return too_many
    if any(re.match(r"~?/|[A-Za-z]:[/\\]", each) for each in expanded):
        return "is absolute"
    if any(".." in each.split("/") for each in expanded):
        return "climbs out of its folder with .."
    return too_many if len(expanded) > GLOB_EXPANSIONS else ""


def _fixed_folders(patterns: tuple[str, ...]) -> set[str]:
    """The folders that the patterns spell out before their first wildcard."""
    expanded = globs.expand_braces((pattern for pattern in patterns if not pattern.startswith("!")), trim=True)
    return {re.split(r"[*?\[\\]", pattern)[0].rpartition("/")[0] for pattern in expanded}


@per_tree
def _unlisted(snapshot: Snapshot, top: str) -> list[str]:
    """The files below a folder that git does not list. A rule for ignored files is as alive as any."""
    root = snapshot.workspace.root_of(top)
    if root is None or not snapshot.is_folder(top) or snapshot.real(top) != top:
        return []
    listed = search.listed_below(snapshot, root.path, top)
    found: list[str] = []
    folders = deque([top])
    while folders and len(found) < _IGNORED_ENTRIES:
        folder = folders.popleft()
        prefix = "" if folder == root.path else paths.relative(folder, root.path) + "/"
        names = snapshot.names_in_passing(folder)
        unlisted = [name.removeprefix(prefix) for name in filterfalse(listed.__contains__, map(prefix.__add__, names))]
        # A listed name without a dot may be a submodule, whose files are not listed.
        for name in sorted({*unlisted, *[name for name in names if "." not in name]}):
            path = os.path.join(folder, name)
            if name == ".git":
                continue
            if snapshot.is_link(path) or not snapshot.is_folder(path):
                found += [] if prefix + name in listed else [path]
            else:
                folders.append(path)
    return found
