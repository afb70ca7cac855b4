"""Asks the agents' models what they would make of a layout, on a miniature that holds only a marked text."""

from collections.abc import Mapping

from rulescope.agents import Target
from rulescope.agents.base import Scope
from rulescope.agents.item_files import SKILL_FILE
from rulescope.analysis import discovery
from rulescope.analysis.item_reach import item_reach
from rulescope.analysis.reach import Arrival, Reach
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.sync.clone import bare
from rulescope.sync.draft import Link
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

TEXT = "This stands for the text of a rule."
# The name of the rule, and of the folder that it is for.
NAME = "rulescope-probe"

Files = Mapping[str, str | Link]


def arrivals(clone: Snapshot, target: Target, files: Files, text: str = TEXT) -> list[Arrival]:
    """Each time that the agent would be given the text, if these were the repository's only instruction files."""
    found = _reach(clone, target, tuple(sorted(files.items()))).arrivals
    return [each for each in found for sent in each.texts if text in sent]


def scope(clone: Snapshot, target: Target, path: str, text: str) -> Scope | Reason:
    """When the agent would send a file with this text, or why never."""
    return _reach(clone, target, ((path, text),)).scopes[path]


def follows_imports(clone: Snapshot, target: Target, path: str) -> bool:
    """Whether the agent would look for the file that an `@` line in this one names."""
    reach = _reach(clone, target, ((path, f"@./{NAME}.md\n"),))
    return bool(reach.agent.imports(reach.snapshot, path))


@per_files
def listings(clone: Snapshot, target: Target, places: tuple[str, ...]) -> int:
    """How often the agent would be told of a skill that lies in each of these folders."""
    if not places:
        return 0
    root, header = clone.workspace.cwd, f"---\nname: {NAME}\ndescription: {TEXT}\n---\n"
    files = tuple((paths.join(root, place, NAME, SKILL_FILE), f"{header}{place}\n") for place in places)
    rows = item_reach(_miniature(clone, files), target, root, whole_workspace=False).rows
    told = [row for row in rows if row.is_told and row.name == NAME]
    # A doubt that it may be listed twice is no reason to keep it from another agent.
    return sum(row.reason.certain for row in told) or len(told[:1])


@per_files
def _reach(clone: Snapshot, target: Target, files: tuple[tuple[str, str | Link], ...]) -> Reach:
    own = [path for path, _ in files if discovery.known_place(path)]
    return Reach(target, _miniature(clone, files), own)


@per_files
def _miniature(clone: Snapshot, files: tuple[tuple[str, str | Link], ...]) -> Snapshot:
    texts = {path: content for path, content in files if isinstance(content, str)}
    return _bare(clone).changed(texts, {path: content.target for path, content in files if isinstance(content, Link)})


_bare = per_files(bare)
