"""What the checks of items share: whether a file is meant as one, for whom, and what it weighs."""

import os
import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal

from rulescope import agents
from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.agents.spec import Spec
from rulescope.analysis.item_reach import ItemReach, is_available, item_files, item_reaches
from rulescope.analysis.item_rows import item_file
from rulescope.analysis.team import Team
from rulescope.checks.delivery.common import SAMPLE_FOLDERS
from rulescope.checks.finding import Finding
from rulescope.core import paths, tokens
from rulescope.core.caches import cached
from rulescope.core.items import Item
from rulescope.core.limits import LimitError
from rulescope.formats.item_headers import read_header
from rulescope.workspace.ignored import in_submodule, is_ignored
from rulescope.workspace.snapshot import Snapshot

# How sure it is that a file's author meant it as an item.
Intent = Literal["sure", "likely"]

_SAMPLES = SAMPLE_FOLDERS | {"example", "examples", "sample", "samples", "test", "tests", "__tests__", "e2e"}
# Within a folder of items, what is in these is put aside, or is for an item to read.
_ASIDE = (_SAMPLES - {"skills", "test", "tests", "e2e"}) | {"archive", "archived", "backup", "deprecated", "disabled"}
_ASIDE |= {"old", "drafts", "docs", "reference", "references", "resources", "scripts", "shared"}
_PAGES = ("readme", "license", "changelog", "contributing", "index", "template", "agents", "claude", "gemini")
_DESCRIBING_KEY = re.compile(r"(?m)^(name|description)[ \t]*:")


class Survey:
    """`used` are the agents that the team surely uses, and `named` the names of items' files that a rule speaks of."""

    def __init__(self, snapshot: Snapshot, team: Team, used: tuple[str, ...], named: frozenset[str]) -> None:
        self.snapshot, self.team, self.used, self._named = snapshot, team, used, named
        self.label = snapshot.workspace.label
        self.tables = item_reaches(snapshot, team)
        self._shared: dict[str, bool] = {}
        self._files = {file.path: file for file in item_files(snapshot).files}

    def file_of(self, row: Item) -> ItemFile | None:
        """Where a row's file lies, if it is the repository's own and is no sample."""
        file = self._files.get(row.path or "") or item_file(row.path or "")
        return file if file and self.is_own(file) else None

    def is_own(self, file: ItemFile) -> bool:
        if file.owner == self.team.root or file.owner in self.team.start_folders:
            return True
        folders = paths.relative(file.owner, self.team.root).lower().split("/")
        return not any(name in _SAMPLES or name.startswith(".") for name in folders)

    def concerns(self, reach: ItemReach, file: ItemFile) -> bool:
        """A skill is written for any agent. A command or a subagent in one agent's folder is written for that one."""
        return file.kind == "skill" or self.team.agents is not None or _is_its_place(reach.spec, file.place)

    def intent(self, file: ItemFile) -> Intent | None:
        """None for a page about the folder, a file for an item to read, and one that is put aside."""
        *folders, name = file.parts
        groups = folders[:-1] if file.kind == "skill" else folders
        if any(each.lower() in _ASIDE for each in groups) or any(each[0] in "._" for each in file.parts):
            return None
        if name == SKILL_FILE:
            return "sure"
        if not (content := self.snapshot.read(file.path)).problem and not content.text.strip():
            return None
        if file.kind == "skill" and name.lower().startswith("skill."):
            return "sure"
        if is_page(name):
            return None
        if not name.lower().endswith((".md", ".markdown", ".mdx", ".mdc")):
            return "sure" if name.endswith(_endings(file.place)) else None
        # Without its mark and its NULs, a header in UTF-16 can be made out.
        legible = re.sub("[\0\ufffd]", "", content.text) if content.flaw else content.text
        keys = set(_DESCRIBING_KEY.findall(_header_of(legible)))
        if self._is_spoken_of(file):
            return "likely" if len(keys) == 2 else None
        if keys:
            return "sure"
        is_note = bool(groups) or name.partition(".")[0].isupper()
        return None if is_note or (file.kind == "command" and name.endswith(".md")) else "likely"

    def is_shared(self, path: str) -> bool:
        """What git ignores, or lies outside the repository, is one person's."""
        return paths.inside(path, self.team.root) and not is_ignored(self.snapshot, path)

    def is_shared_item(self, file: ItemFile) -> bool:
        """People ignore a skill by its folder, and to ask of that is quicker."""
        folder = file.path.rpartition(os.sep)[0]
        if folder not in self._shared:
            self._shared[folder] = not is_ignored(self.snapshot, folder, is_folder=True)
        return self._shared[folder]

    def may_be_absent(self, path: str) -> bool:
        """Whether it may be missing in this checkout alone."""
        return is_ignored(self.snapshot, path) or in_submodule(self.snapshot, path)

    def source(self, path: str) -> str:
        """Where to report a file that several agents may reach by links."""
        real = self.snapshot.real(path)
        return real if paths.inside(real, self.team.root) and self.snapshot.exists(real) else path

    def weight(self, path: str) -> int:
        return tokens.count(self.snapshot.read(path).text)

    def finding(
        self, reach: ItemReach, file: ItemFile, code: str, message: str, repair: str, *, certain: bool, **rest: Any
    ) -> Finding:
        path = rest.pop("path", None) or self.source(file.path)
        # Unless the team names an agent, it may not care what that one makes of another agent's folder.
        is_meant = self.team.agents is not None or _is_its_place(reach.spec, file.place)
        is_proven = certain and reach.spec.evidence != "documented" and reach.spec.id in self.used
        severity: Any = "error" if is_proven and is_meant and self.is_shared(path) else "advisory"
        return Finding(code, severity, path, message, repair, agents=(reach.spec.id,), **rest)

    @cached_property
    def available(self) -> set[str | None]:
        """The real files that some agent in use has."""
        return {row.real_path for reach in self.tables for row in reach.rows if is_available(row)}

    @cached_property
    def _mentions(self) -> Counter[str]:
        reals = {self.snapshot.real(file.path): file.path for file in item_files(self.snapshot).files}
        return Counter(name for path in reals.values() for name in names_in(self.snapshot.read(path).text))

    def _is_spoken_of(self, file: ItemFile) -> bool:
        name = os.path.basename(file.path)
        return name in self._named or self._mentions[name] > (name in names_in(self.snapshot.read(file.path).text))


@cached(8192, by="text")
def names_in(text: str) -> frozenset[str]:
    """The names of Markdown files that a text speaks of."""
    return frozenset(re.findall(r"(?<![\w.-])[\w.-]+\.(?:md[cx]?|markdown)\b", text) if ".m" in text else ())


def is_page(path: str) -> bool:
    return os.path.basename(path).lower().partition(".")[0] in _PAGES


def line_of_key(text: str, key: str | None) -> int | None:
    found = re.search(rf"(?m)^{re.escape(key)}[ \t]*:", _header_of(text)) if key else None
    return text.count("\n", 0, text.index(_header_of(text)) + found.start()) + 1 if found else None


def _header_of(text: str) -> str:
    """With the blank lines before it that keep an agent from seeing it."""
    with suppress(LimitError):
        return read_header(text.lstrip("\ufeff \t\r\n")).source or ""
    return ""


def _endings(place: str) -> tuple[str, ...]:
    places = (each for spec in agents.SPECS.values() for each in spec.item_places if each.name == place)
    return tuple(ending for each in places for ending in each.endings)


@cached(256)
def _is_its_place(spec: Spec, place: str) -> bool:
    return spec.claims(place) or not any(other.claims(place) for other in agents.SPECS.values())
