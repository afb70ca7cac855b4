"""Finds instruction files that are written for one tool."""

from collections.abc import Collection, Iterator

from rulescope.checks.finding import Finding
from rulescope.checks.layout import refs
from rulescope.checks.layout.document import AGENTS, read
from rulescope.checks.layout.tiers import foreign_places
from rulescope.core import paths
from rulescope.formats import sync_marks
from rulescope.workspace.snapshot import Snapshot


def findings(snapshot: Snapshot, directory: str, named_agents: Collection[str]) -> Iterator[Finding]:
    for name, (tool, ids) in foreign_places().items():
        path = paths.join(directory, name)
        if not any(agent in named_agents for agent in ids) and is_foreign(snapshot, path, directory):
            keep = f" To keep it, name {ids[0]} among the agents in rulescope.toml." if ids else ""
            # Moving a scoped rule would make it apply always.
            rules = f"Move its rules for every run to {AGENTS}, and say there when to read each of the others."
            repair = rules if snapshot.is_folder(path) else f"Move its guidance to {AGENTS} and delete it."
            yield Finding(
                "foreign-config",
                "error",
                path,
                f"{name} is written for {tool}, so most other agents never get its guidance.",
                repair + keep,
            )


def _is_synced(snapshot: Snapshot, place: str, directory: str) -> bool:
    """Whether sync passes a file or a folder's rules on: each is a copy, or its index in AGENTS.md names it."""
    index = sync_marks.indexed(snapshot.read(paths.join(directory, AGENTS)).text)
    rules = [place] if snapshot.is_file(place) else snapshot.walk(place)
    return bool(rules) and all(
        paths.relative(path, directory) in index or sync_marks.first(snapshot.read(path).text, "copy") for path in rules
    )


def is_foreign(snapshot: Snapshot, path: str, directory: str) -> bool:
    """Whether something is at the path, other than a pointer at the AGENTS.md in `directory` or a link to it."""
    if not snapshot.is_file(path):
        return bool(snapshot.names(path)) and not _is_synced(snapshot, path, directory)
    is_link = snapshot.real(path) == snapshot.real(paths.join(directory, AGENTS))
    words = snapshot.read(path).without_bom.split()
    is_ours = words[1:] == sync_marks.POINTER.split() and words[0].endswith(AGENTS)
    return not (
        is_link or is_ours or refs.is_pointer_only(read(snapshot, path)) or _is_synced(snapshot, path, directory)
    )
