"""Claude Code's built-in plugin for AGENTS.md, which adds to what the main loader found."""

import os
from collections.abc import Iterable, Sequence

from rulescope.agents.base import find_place
from rulescope.agents.claude import AGENTS_MD, SPEC
from rulescope.agents.claude.files import PROJECTS, Loaded, Loader
from rulescope.agents.claude.settings import Settings
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.javascript import trim


def gather(step: Step, settings: Settings, folders: Iterable[str], names: Sequence[str] = AGENTS_MD) -> list[Loaded]:
    """The plugin's own pass over these folders, which knows nothing of what the main loader took."""
    loader = Loader(step, settings, honours_approval=True)
    return [
        loaded for folder in folders for name in names for loaded in loader.file(paths.join(folder, name), "project")
    ]


def unseen(step: Step, candidates: Sequence[Loaded], held: Sequence[Loaded]) -> list[Loaded]:
    """The candidates that the main loader's files do not hold already, by path or, for a project's, by text."""
    taken = {loaded.file.path for loaded in held}
    texts = {trim(loaded.memory.text): loaded.file.path for loaded in held if loaded.kind in PROJECTS}
    kept = []
    for loaded in candidates:
        if loaded.file.path in taken:
            continue
        if twin := texts.get(trim(loaded.memory.text)):
            same = Reason("duplicate", f"The same text is already loaded from {step.workspace.label(twin)}.")
            step.skip(loaded.file.path, same)
        else:
            taken.add(loaded.file.path)
            kept.append(loaded)
    return kept


def placed(held: Sequence[Loaded], added: Sequence[Loaded]) -> list[Loaded]:
    """A folder's files go before the first project file of a deeper folder, or else last."""
    merged = list(held)
    for loaded in added:
        folder = folder_of(loaded)
        deeper = (
            at
            for at, other in enumerate(merged)
            if other.kind in PROJECTS and folder_of(other) != folder and paths.inside(folder_of(other), folder)
        )
        merged.insert(next(deeper, len(merged)), loaded)
    return merged


def folder_of(loaded: Loaded) -> str:
    """The folder that owns the file at the head of its chain. A linked rule's target may lie anywhere."""
    place = find_place(loaded.head, SPEC.files, SPEC.folders)
    return place.owner if place else os.path.dirname(loaded.head)
