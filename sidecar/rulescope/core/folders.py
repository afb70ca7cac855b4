"""Where Rulescope keeps a person's own files."""

import os
import sys


def config_folder() -> str:
    import platformdirs

    return platformdirs.user_config_dir("rulescope", appauthor=False)


def data_folder() -> str:
    import platformdirs

    return platformdirs.user_data_dir("rulescope", appauthor=False)


def cache_folder() -> str:
    # Every command asks for this one, and loading platformdirs is a tenth of what `show` takes.
    if sys.platform == "linux" and not os.environ.get("XDG_CACHE_HOME"):
        return os.path.expanduser("~/.cache/rulescope")
    import platformdirs

    return platformdirs.user_cache_dir("rulescope", appauthor=False)
