"""Finds how a disk that takes several spellings of a name has stored it."""

import os
import stat
import unicodedata

from rulescope.core.caches import cached


def stored_name(path: str) -> str:
    """The last name of a path as its folder lists it, or as it is given if nothing is there."""
    folder, name = os.path.split(path)
    try:
        found = os.lstat(path)
        namesakes = _listing(folder, os.stat(folder).st_mtime_ns).get(folded(name), ())
        if name in namesakes:
            return composed(folder, name)
        same = (each for each in namesakes if os.path.samestat(os.lstat(os.path.join(folder, each)), found))
        if other := next(same, None):
            return composed(folder, other)
        # Windows also knows a file by a short name, such as PROGRA~1.
        is_short = "~" in name and not stat.S_ISLNK(found.st_mode)
        return os.path.basename(os.path.realpath(path)) if is_short else name
    except (OSError, ValueError):
        return name


def composed(folder: str, name: str) -> str:
    """macOS may store `é` as two characters, and finds it by either spelling. Git lists it as one, so we do too."""
    if name.isascii() or (short := unicodedata.normalize("NFC", name)) == name:
        return name
    try:
        is_one = os.path.samestat(*(os.lstat(os.path.join(folder, each)) for each in (name, short)))
    except OSError:
        return name
    return short if is_one else name


def folded(name: str) -> str:
    """What all the spellings of a name have in common."""
    return unicodedata.normalize("NFC", name).casefold()


def differ_in_case(one: str, other: str) -> bool:
    """Whether two names are one only on a disk that ignores letter case."""
    return folded(one) == folded(other) and unicodedata.normalize("NFC", one) != unicodedata.normalize("NFC", other)


@cached(1024, by="path")
def _listing(folder: str, changed: int) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        found.setdefault(folded(name), []).append(name)
    return found
