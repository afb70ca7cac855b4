"""Writes changes to the disk: all of them or none, each file whole or not at all."""

import os
import stat
from collections.abc import Sequence
from contextlib import suppress

from rulescope.checks.repair.changes import Change, Content, RepairError


def write(changes: Sequence[Change]) -> None:
    """May raise `RepairError`, with the files as they were."""
    # New files come first and deletions last, so that at no moment is a text in no file.
    ordered = sorted(changes, key=lambda change: (change.before is not None, change.after is None))
    done: list[Change] = []
    path = ""
    try:
        for change in ordered:
            path = change.path
            _require_unchanged(change)
        sources = {name for change in ordered for name in (change.path, change.origin) if name and os.path.isfile(name)}
        statuses = {name: os.stat(name) for name in sources}
        for change in ordered:
            path = change.path
            _put(path, change.after, statuses.get(change.origin or ""), new=change.before is None)
            done.append(change)
    except BaseException as error:
        for change in reversed(done):
            with suppress(OSError):
                _put(change.path, change.before, statuses.get(change.path), new=change.after is None)
        if isinstance(error, OSError):
            raise RepairError(
                f"cannot write {path}: {(error.strerror or str(error)).lower()}; nothing was changed"
            ) from error
        raise


def _require_unchanged(change: Change) -> None:
    path, folder = change.path, os.path.dirname(change.path)
    found: Content = None
    if os.path.islink(path):
        found = os.readlink(path)
    elif os.path.isfile(path):
        with open(path, "rb") as file:
            found = file.read()
    if found != change.before or os.path.realpath(folder) != folder or (found is None and os.path.lexists(path)):
        raise RepairError(f"{path} changed while it was being checked; nothing was changed")


def _put(path: str, content: Content, like: os.stat_result | None, *, new: bool) -> None:
    if content is None:
        os.unlink(path)
        return
    os.makedirs(os.path.dirname(path), exist_ok=True)
    staged = os.path.join(os.path.dirname(path), f".rulescope-{os.urandom(8).hex()}")
    try:
        if isinstance(content, str):
            os.symlink(content, path if new else staged)
        else:
            _stage(staged, content, like)
        if not new:
            os.replace(staged, path)
        elif isinstance(content, bytes):
            # Unlike a rename, this fails if a file has appeared there since we looked.
            os.link(staged, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(staged)


def _stage(path: str, content: bytes, like: os.stat_result | None) -> None:
    with open(path, "xb") as file:
        if like:
            with suppress(PermissionError, AttributeError):
                os.chown(path, like.st_uid, like.st_gid)
            os.chmod(path, stat.S_IMODE(like.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
