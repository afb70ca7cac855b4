"""What the hooks remember of a session.

Each fact is an empty file named by a hash. Making or removing one is atomic, so hooks that run at once need no lock,
and neither a payload's text nor the user's reaches a path or the disk.
"""

import hashlib
import os
import time
from contextlib import suppress

FORMAT = "format-1"
# A session is rarely resumed after a week, and losing its state costs one repeated question.
KEPT_SECONDS = 7 * 24 * 60 * 60


class StateError(Exception):
    """There is nowhere to keep state."""


def digest(*parts: str) -> str:
    return hashlib.sha256(b"".join(part.encode(errors="surrogatepass") + b"\0" for part in parts)).hexdigest()


class Session:
    """One session's facts, each a `key` from `digest` in a named `group`."""

    def __init__(self, data: str | None, session_id: str) -> None:
        if not data:
            raise StateError("CLAUDE_PLUGIN_DATA is not set, so there is nowhere to keep the session's state")
        self.id = session_id
        self._folder = os.path.join(data, "sessions", digest(session_id)[:32])
        formats = {name for name in self.keys("") if name.startswith("format-")}
        if formats - {FORMAT}:
            raise StateError("another version of Rulescope keeps this session's state; start a new session")
        if not formats and self.claim("", FORMAT):
            _prune(os.path.dirname(self._folder))
        # Age is counted from the last use.
        os.utime(self._folder)

    def has(self, group: str, key: str) -> bool:
        return os.path.exists(os.path.join(self._folder, group, key))

    def keys(self, group: str) -> list[str]:
        try:
            return os.listdir(os.path.join(self._folder, group))
        except FileNotFoundError:
            return []

    def claim(self, group: str, key: str) -> bool:
        """Records a fact, and says whether it is new. Of hooks that race, one is told so."""
        os.makedirs(os.path.join(self._folder, group), exist_ok=True)
        try:
            os.close(os.open(os.path.join(self._folder, group, key), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except FileExistsError:
            return False
        return True

    def forget(self, group: str, key: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(self._folder, group, key))


def _prune(sessions: str) -> None:
    oldest = time.time() - KEPT_SECONDS
    for name in os.listdir(sessions):
        path = os.path.join(sessions, name)
        # Another hook may be pruning too.
        with suppress(OSError):
            if os.lstat(path).st_mtime < oldest:
                import shutil

                shutil.rmtree(path)
