"""The files of a guardrails repository: reads them, and writes a new set."""

import os

from rulescope.core import paths
from rulescope.core.model import UsageError
from rulescope.guardrails.template import BUILT_IN
from rulescope.workspace.snapshot import open_workspace
from rulescope.workspace.tree import real_path

PROMPT = "guardrails/system-prompt.md"
# In the order in which the prompt lists them.
_LANGUAGES = ("dotnet", "go", "java", "nodejs", "python", "ruby", "rust", "system")
LISTS = {language: f"packages/{language}/approved.txt" for language in _LANGUAGES}


class UnusableError(Exception):
    """A file of the repository cannot be used. The message names it and the cause."""


class Folder:
    """A folder that is laid out as a guardrails repository."""

    def __init__(self, folder: str) -> None:
        self._snapshot = open_workspace([folder], home=folder, env={})
        self._root = self._snapshot.workspace.root.path

    def template(self) -> str:
        text = self._text(PROMPT)
        if not text.strip():
            raise UnusableError(f"{PROMPT} cannot be used. It is empty.")
        return text

    def packages(self) -> tuple[dict[str, tuple[str, ...]], list[str]]:
        """The approved names of each language that has any, and a warning for each list that is lost."""
        approved, warnings = {}, []
        # Going by the listing keeps the names case-sensitive on every file system.
        present = self._snapshot.names(paths.join(self._root, "packages"))
        for language, name in LISTS.items():
            if language not in present or not self._snapshot.exists(paths.join(self._root, name)):
                continue
            try:
                if names := tuple(filter(None, map(str.strip, self._text(name).split("\n")))):
                    approved[language] = names
            except UnusableError as error:
                warnings.append(f"{error} No {language} package is listed as approved.")
        return approved, warnings

    def _text(self, name: str) -> str:
        path = paths.join(self._root, name)
        real = self._snapshot.real(path)
        # Git's own folder counts as outside: its config can hold the credentials of the clone's URL.
        if not paths.inside(real, self._root) or paths.inside(real, paths.join(self._root, ".git")):
            raise UnusableError(f"{name} is refused. It links outside its repository.")
        file = self._snapshot.read(path)
        if problem := file.problem or file.flaw:
            raise UnusableError(f"{name} cannot be used. {problem.text}")
        return file.without_bom.replace("\r\n", "\n").replace("\r", "\n")


def init(folder: str | os.PathLike[str]) -> list[str]:
    """Writes the built-in prompt and an empty list for each language, keeps what is there, and names what it wrote."""
    if not os.fspath(folder):
        raise UsageError("no folder was named; write . for this one")
    from rulescope.edits.changes import Change
    from rulescope.edits.writer import write

    texts = {PROMPT: BUILT_IN, **dict.fromkeys(LISTS.values(), "")}
    missing = [name for name in texts if not os.path.lexists(os.path.join(folder, name))]
    changes = [Change(real_path(os.path.join(folder, name)), None, texts[name].encode()) for name in missing]
    write(changes, real_path(os.fspath(folder)))
    return missing
