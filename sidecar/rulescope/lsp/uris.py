"""Turns the editor's addresses into paths, and paths into addresses and patterns."""

import os
import re
from pathlib import Path
from typing import Any

from pygls.uris import to_fs_path

from rulescope.api.workspace import Workspace
from rulescope.core import paths
from rulescope.core.caches import cached


def path_of(uri: str | None) -> str | None:
    """The path, or None for anything that is not a file."""
    path = uri and to_fs_path(uri)
    return paths.join(path) if path else None


@cached(4096)
def uri_of(path: str) -> str:
    return Path(path).as_uri()


def place(workspace: Workspace, path: str, line: int | None = None) -> dict[str, Any]:
    """A file as the editor knows it. Our lines count from 1, and the editor's from 0."""
    return {"uri": uri_of(workspace.as_opened(path)), "line": line - 1 if line else None}


def as_pattern(name: str) -> str:
    """A glob that matches this name. It may match a few others, which costs nothing."""
    # The editor minds letter case here, and spells a drive or a share in another way than we do.
    drive, rest = os.path.splitdrive(name)
    return ("**" if drive else "") + re.sub(r"[][{}*,]", "?", rest.replace(os.sep, "/"))
