"""The writer's single steps: lock a folder, stage a file, put it in place, and clear what is left over."""

import os
import re
import stat
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from rulescope.edits.changes import Change, Content, EditError
from rulescope.workspace.readers import DiskReader
from rulescope.workspace.tree import real_path

# A staged file's name. For a new file, the first half of the digits stands for that file's name.
STAGED = re.compile(r"\.rulescope-[0-9a-f]{16}")
# Another run needs milliseconds. One that takes this long has been paused, and may stay so.
_LOCK_TRIES, _LOCK_PAUSE_SECONDS = 40, 0.05


class ChangedError(OSError):
    """Another program has changed a file."""

    def __init__(self) -> None:
        super().__init__("it has been changed meanwhile")


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Keeps other runs out. The lock ends with the process, so a killed run leaves none.

    Where the system cannot lock a folder, a second run makes the first fail at its next step, and nothing is lost.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            for _ in range(_LOCK_TRIES):
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(_LOCK_PAUSE_SECONDS)
                except OSError:
                    break
            else:
                raise EditError("another run of Rulescope is changing these files; nothing was changed")
        yield


def content_of(path: str) -> Content:
    """What is at the path now. Raises `ChangedError` for what no change expects, such as a folder."""
    folder = os.path.dirname(path)
    if real_path(folder) != folder:
        raise ChangedError
    if os.path.islink(path):
        return DiskReader().target(path)
    if not os.path.lexists(path):
        return None
    if not os.path.isfile(path):
        raise ChangedError
    with open(path, "rb") as file:
        return file.read()


def require(path: str, content: Content) -> None:
    if content_of(path) != content:
        raise ChangedError


def stage(change: Change) -> str | None:
    """Writes the new content beside its path, whole and on the disk, and returns where. A deletion has none."""
    if change.after is None:
        return None
    folder, name = os.path.split(change.path)
    mark = _mark(name) if change.before is None else os.urandom(4).hex()
    staged = os.path.join(folder, f".rulescope-{mark}{os.urandom(4).hex()}")
    os.makedirs(folder, exist_ok=True)
    if isinstance(change.after, str):
        os.symlink(change.after.replace("/", os.sep), staged)
        return staged
    with open(staged, "xb") as file:
        if like := change.status_after:
            if sys.platform != "win32":
                with suppress(PermissionError):
                    os.chown(staged, like.st_uid, like.st_gid)
            if stat.S_IMODE(os.stat(staged).st_mode) != stat.S_IMODE(like.st_mode):
                os.chmod(staged, stat.S_IMODE(like.st_mode))
        file.write(change.after)
        file.flush()
        os.fsync(file.fileno())
    return staged


def swap(change: Change, staged: str | None) -> None:
    """Puts what was staged in the place of what the change expects to find. Anything else stays, with an error."""
    path, expected = change.path, change.before
    if expected is None:
        # A rename would go over a file that has just appeared. This claims the name, or fails.
        try:
            open(path, "xb").close()
        except FileExistsError:
            raise ChangedError from None
        expected = b""
    with ExitStack() as stack:
        # An editor may save between our look and our rename, and its text is then only in the file that we hold on to.
        # Windows refuses to replace a file that is open, so there it is held by a second name.
        old, second_name = None, None
        if isinstance(expected, bytes) and os.path.isfile(path):
            if sys.platform == "win32":
                second_name = stack.enter_context(_second_name(path))
            else:
                old = stack.enter_context(open(path, "rb"))
        require(path, expected)
        if staged:
            os.replace(staged, path)
        else:
            os.unlink(path)
        if second_name:
            with suppress(OSError):
                old = stack.enter_context(open(second_name, "rb"))
        if old and (saved := old.read()) != expected:
            if rescued := stage(Change(path, expected, saved, status_after=os.fstat(old.fileno()))):
                os.replace(rescued, path)
            raise ChangedError


@contextmanager
def _second_name(path: str) -> Iterator[str]:
    """A hard link, named as a staged file is. On a disk that has no such links, nothing is at that name."""
    name = os.path.join(os.path.dirname(path), f".rulescope-{os.urandom(8).hex()}")
    with suppress(OSError):
        os.link(path, name)
    try:
        yield name
    finally:
        with suppress(OSError):
            os.unlink(name)


def settle(folder: str) -> None:
    """Makes the folder's renames outlast a power cut. Windows and some file systems refuse, and need no more."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def clear(folders: Iterable[str]) -> None:
    """Removes staged files, and the empty files that claimed names for them. None holds the only copy of a line."""
    for folder in folders:
        with suppress(OSError):
            names = os.listdir(folder)
            staged = [name for name in names if STAGED.fullmatch(name)]
            marks = {name[-16:-8] for name in staged}
            claims = [name for name in names if marks and _mark(name) in marks]
            for name in [*(name for name in claims if content_of(os.path.join(folder, name)) == b""), *staged]:
                os.unlink(os.path.join(folder, name))


def _mark(name: str) -> str:
    return f"{zlib.crc32(os.fsencode(name)):08x}"
