"""The library's way in."""

import os
from collections.abc import Mapping, Sequence

from rulescope import agents
from rulescope.agents.spec import ADD_DIR
from rulescope.analysis.run import Run, StrPath
from rulescope.core import paths
from rulescope.core.folders import home_folder
from rulescope.core.model import UsageError
from rulescope.workspace.readers import FileReader
from rulescope.workspace.roots import Root
from rulescope.workspace.snapshot import open_workspace


def start(
    agent: str,
    roots: Sequence[StrPath],
    cwd: StrPath | None = None,
    home: StrPath | None = None,
    *,
    env: Mapping[str, str] | None = None,
    reader: FileReader | None = None,
    settings: Mapping[str, object] | None = None,
    trusted: bool = True,
    subagent: str | None = None,
    add_dirs: Sequence[StrPath] = (),
) -> Run:
    """Launches a simulated run of an agent.

    `cwd` is where it starts: by default the first root, to which it may be relative. `home` and `env` say where the
    user's own files are. With neither, they are this process's; with only `home`, no variable redirects it.
    `reader` stands in for the disk, and `settings` for the editor's, such as `rulescope.projectRules.nested`.
    Unless `trusted`, what the roots point to outside themselves is named but not read.
    With `subagent`, the run is that subagent's conversation.
    `add_dirs` are more workspace folders, which an agent that has the flag is given with `--add-dir`.
    """
    model = agents.agent(agent)._replace(subagent=subagent)
    for name, folders in (("roots", roots), ("add_dirs", add_dirs)):
        if isinstance(folders, str | os.PathLike):
            raise UsageError(f"{name} takes a list of folders, not one path")
    if env is None:
        env = dict(os.environ) if home is None else {}
    # On Windows, Git Bash and some networks set a HOME of their own, which no agent follows.
    profile = env.get("USERPROFILE") if os.sep == "\\" else None
    snapshot = open_workspace(
        with_added([Root(os.fspath(root), settings=settings or {}) for root in roots], add_dirs),
        cwd=None if cwd is None else os.fspath(cwd),
        home=os.fspath(home or profile or env.get("HOME") or home_folder()),
        env=env,
        reader=reader,
        trusted=trusted,
    )
    if reader is None:
        snapshot.require_folders()
    return Run(model, snapshot.fresh)


def with_added(roots: Sequence[Root], add_dirs: Sequence[StrPath]) -> list[Root]:
    """The roots and then the other added folders, with each added one marked as the editor's setting would."""
    added = dict.fromkeys(paths.absolute(os.fspath(folder)) for folder in add_dirs)
    known = {paths.absolute(root.path) for root in roots}
    found = [*roots, *(Root(folder) for folder in added if folder not in known)] if roots else []
    return [
        root._replace(settings={**root.settings, ADD_DIR: True}) if paths.absolute(root.path) in added else root
        for root in found
    ]
