"""Changes one path on the disk in one step, so that it is never seen half written."""

import os
import stat
from contextlib import suppress


def put(path: str, content: bytes | str | None, like: os.stat_result | None, *, new: bool) -> None:
    """Bytes make a file, with the owner and mode of `like`; text makes a link; None deletes. May raise `OSError`.

    With `new` the path must be free.
    """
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
