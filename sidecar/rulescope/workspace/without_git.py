"""Lists a repository's files by its ignore files alone, for when git is missing or refuses."""

import os

from rulescope.core import paths
from rulescope.workspace.ignored import is_ignored
from rulescope.workspace.readers import FileReader, GitlessListing, every_file
from rulescope.workspace.snapshot import open_workspace


def files_without_git(reader: FileReader, top: str, root: str, cause: str) -> list[str]:
    """The files below a folder of the repository at `top`. A folder that is itself ignored keeps them all."""
    snapshot = open_workspace([top], home=top, env={}, reader=reader, trusted=False)
    if is_ignored(snapshot, root, is_folder=True):
        return every_file(reader, root)
    passed_over = False

    def is_wanted(path: str, is_folder: bool) -> bool:
        nonlocal passed_over
        is_repository = is_folder and reader.kind(os.path.join(path, ".git")) is not None
        if unwanted := is_repository or is_ignored(snapshot, paths.join(path), is_folder=is_folder):
            passed_over = True
        return not unwanted

    found = every_file(reader, root, is_wanted)
    # Where nothing is ignored, git would have said the same. A listing that was cut short has its own warning.
    return GitlessListing(found, cause) if passed_over and type(found) is list else found
