"""Walks a rules folder, and says where that or any other search for files stopped short."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rulescope.core import limits
from rulescope.core.model import Note
from rulescope.workspace.memo import per_tree
from rulescope.workspace.readers import GitlessListing, PartialListing

if TYPE_CHECKING:
    from rulescope.workspace.snapshot import Snapshot


class Found(list[str]):
    """The paths that a search found. A stop is where it left some out, which have no row in which to say so."""

    def __init__(self, found: Iterable[str] = (), stops: Iterable[Note] = ()) -> None:
        super().__init__(found)
        self.stops = tuple(dict.fromkeys(stops))


def stop_at_limit(path: str, text: str) -> Note:
    return Note("limit", path, None, text, certain=False)


def folder_stops(snapshot: "Snapshot", folder: str) -> list[Note]:
    """A stop, if the folder cannot be listed."""
    cause = snapshot.why_closed(folder)
    if cause is None:
        return []
    text = f"This folder cannot be read ({cause}), so any instruction files in it are left out."
    return [Note("unreadable", folder, None, text, certain=False)]


def listing_stops(snapshot: "Snapshot", root: str) -> list[Note]:
    """A stop, if `Snapshot.files` does not have all of a project's files."""
    if isinstance(listing := snapshot.files(root), GitlessListing):
        text = "Git did not list the files, so any that .gitignore names are left out, tracked or not."
        return [Note("no-git", root, None, f"{text} The cause: {listing.cause}", certain=False)]
    if not isinstance(listing, PartialListing):
        return []
    limit = f"Rulescope's limit of {limits.WALKED_FILES:,} files outside git"
    return [stop_at_limit(root, f"This folder is past {limit}, so the deepest ones are left out.")]


@per_tree
def walk(snapshot: "Snapshot", folder: str, follow_links: bool, ordered: bool) -> Found:
    seen = {snapshot.real(folder)}
    found: list[str] = []
    stops: list[Note] = []

    def entries(parent: str) -> Iterator[str]:
        if snapshot.escapes(parent, parent):
            return iter(())
        stops.extend(folder_stops(snapshot, parent))
        names, prefix = snapshot.names(parent), os.path.join(parent, "")
        return (prefix + name for name in (sorted(names) if ordered else names))

    stack = [entries(folder)]
    while stack:
        path = next(stack[-1], None)
        if path is None:
            stack.pop()
        elif len(found) + len(seen) > limits.RULES_FOLDER_ENTRIES:
            limit = f"Rulescope's limit of {limits.RULES_FOLDER_ENTRIES:,} entries"
            stops.append(stop_at_limit(folder, f"This folder is past {limit}, so the rest of it is left out."))
            break
        elif not snapshot.is_folder(path) or snapshot.escapes(path, path):
            found.append(path)
        elif snapshot.real(path) not in seen and (follow_links or not snapshot.is_link(path)):
            seen.add(snapshot.real(path))
            stack.append(entries(path))
    return Found(found, stops)
