"""Arithmetic on absolute, normalised paths. Nothing here touches a disk.

Paths are compared as strings, so one that comes from outside goes through `absolute` or `join` first.
"""

import os

from rulescope.core.caches import cached


@cached(16_384)
def join(folder: str, *parts: str) -> str:
    path = os.path.normpath(os.path.join(folder, *parts))
    return path if os.sep == "/" else _with_plain_drive(path)


def absolute(path: str) -> str:
    """A path from the current folder, in our one spelling."""
    return join(os.path.abspath(path))


def as_folder(start: str) -> str:
    """The folder that a path starts with. Cut off before a separator, the top is an empty string, or a bare `C:`."""
    return start if os.path.splitdrive(start)[1] else start + os.sep


def _with_plain_drive(path: str) -> str:
    """Windows takes `c:`, `C:` and `\\\\?\\C:` for one drive, and a network share in any letter case."""
    if path[:8].upper() == "\\\\?\\UNC\\":
        path = "\\" + path[7:]
    elif path.startswith("\\\\?\\") and path[5:6] == ":":
        path = path[4:]
    drive, rest = os.path.splitdrive(path)
    return (drive.upper() if drive.endswith(":") else drive.lower()) + (rest or os.sep)


def inside(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies below it."""
    return path.startswith(folder) and (path[len(folder) : len(folder) + 1] in ("", os.sep) or folder.endswith(os.sep))


@cached(16_384)
def relative(path: str, folder: str) -> str:
    """The path from the folder, with forward slashes. On another drive, there is no way but the whole path."""
    if inside(path, folder):
        return path[len(folder) :].lstrip(os.sep).replace(os.sep, "/") or "."
    is_near = os.path.splitdrive(path)[0].lower() == os.path.splitdrive(folder)[0].lower()
    return (os.path.relpath(path, folder) if is_near else path).replace(os.sep, "/")


@cached(8192)
def upward(folder: str) -> tuple[str, ...]:
    """The folder, then each one above it."""
    found = [folder]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return tuple(found)


def between(top: str, bottom: str) -> list[str]:
    """The folders from top down to bottom, both included; none if bottom lies elsewhere."""
    above = upward(bottom)
    return list(above[above.index(top) :: -1]) if top in above else []
