"""Where a person's home is, and where Rulescope keeps their own files."""

import os
import sys

# A container's user may have no home. Nothing is ever found here, and nothing can be made.
_NO_HOME = os.path.join(os.devnull, "no-home")


def home_folder() -> str:
    found = os.path.expanduser("~")
    return found if os.path.isabs(found) else _NO_HOME


def lacks_home(path: str) -> bool:
    """Whether this would be one of the person's files, if they had a home."""
    return path.startswith(_NO_HOME)


def require_home(path: str) -> None:
    """Refuses to write one of the person's files if there is nowhere to keep it."""
    if lacks_home(path):
        from rulescope.core.model import UsageError

        raise UsageError("this user has no home folder to keep that in; set HOME")


def config_folder() -> str:
    return _folder("config")


def data_folder() -> str:
    return _folder("data")


def cache_folder() -> str:
    # Every command asks for this one, and loading platformdirs is a tenth of what `show` takes.
    if sys.platform == "linux" and not os.environ.get("XDG_CACHE_HOME"):
        return os.path.join(home_folder(), ".cache", "rulescope")
    return _folder("cache")


def _folder(kind: str) -> str:
    import platformdirs

    try:
        found: str = getattr(platformdirs, f"user_{kind}_dir")("rulescope", appauthor=False)
    except RuntimeError:
        return _NO_HOME
    return found if os.path.isabs(found) else _NO_HOME
