"""Keeps what follows from a project's list of files for as long as that list stands.

A reader hands out the same list until a file comes or goes, so a keystroke or a repair's proof finds all this done.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from rulescope.workspace.snapshot import Snapshot

T = TypeVar("T")

# More folders than one editor has open.
_KEPT_ROOTS = 16
# Typing a glob asks a new question with each key, so the answers are dropped when there are this many.
_KEPT_ANSWERS = 4096


def derived(snapshot: Snapshot, folder: str, question: Hashable, compute: Callable[[str, list[str]], T]) -> T:
    """The answer to a question about a folder. `compute` is given the project's root and its files."""
    top = snapshot.workspace.top_of(folder)
    listed, kept = snapshot.files(top), _slot(top)[0]
    if kept.get(None) is not listed or len(kept) > _KEPT_ANSWERS:
        kept = _slot(top)[0] = {None: listed}
    if (folder, question) not in kept:
        kept[folder, question] = compute(top, listed)
    answer: T = kept[folder, question]
    return answer


@lru_cache(maxsize=_KEPT_ROOTS)
def _slot(top: str) -> list[dict[Hashable, Any]]:
    """Holds the answers for a root, with the list that they follow from under None."""
    return [{}]
