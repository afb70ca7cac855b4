"""One pass of Claude Code's loader: a file, then its imports, and no file twice."""

import os
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulescope.agents.claude.imports import markdown_imports
from rulescope.agents.claude.layers import ONLY_MANAGED
from rulescope.agents.claude.settings import Settings
from rulescope.agents.claude.syntax import Memory, read_memory
from rulescope.agents.helpers import EMPTY, past_limit
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.formats.imports import Import
from rulescope.formats.javascript import trim
from rulescope.workspace.file import File
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot

Kind = Literal["managed", "user", "project", "local"]
PROJECTS: tuple[Kind, ...] = ("project", "local")

IMPORT_HOPS = 4
# A name with no extension is taken for text too.
_TEXT_EXTENSIONS = """
    md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv env ini cfg conf config properties lock log
    diff patch html htm css scss sass less vue svelte astro ejs hbs pug jade erb js jsx mjs cjs ts tsx mts cts py pyi
    pyw rb rake go rs java kt kts scala c cc cpp cxx h hpp hxx cs swift php pl pm lua r dart ex exs erl hrl clj cljs
    cljc edn hs lhs elm ml mli f f90 f95 for sh bash zsh fish ps1 bat cmd sql graphql gql proto cmake make makefile
    gradle sbt
"""
TEXT_SUFFIXES = frozenset(["", *(f".{extension}" for extension in _TEXT_EXTENSIONS.split())])
EXCLUDED = Reason("setting", "claudeMdExcludes in Claude Code's settings leaves it out.")
DENIED = Reason("setting", "A Read rule under permissions.deny in Claude Code's settings covers it.")
UNAPPROVED = Reason("not-followed", "It lies outside the start folder, so Claude Code drops it until you approve it.")
OUTSIDE = Reason("not-followed", "It lies outside the start folder, where only what is sent at launch may lead.")


class Loaded(NamedTuple):
    """A file that the loader took. `file.path` is the path that Claude Code prints."""

    file: File
    memory: Memory
    kind: Kind
    # The file at the head of its chain of imports, and the one that imports it.
    head: str
    via: "Loaded | None" = None


@dataclass
class Loader:
    """One pass, which remembers the files that it has taken."""

    step: Step
    settings: Settings
    # Whether the user's approval of files outside the start folder counts in this pass.
    honours_approval: bool
    seen: set[str] = field(default_factory=set)

    def file(self, path: str, kind: Kind) -> list[Loaded]:
        file = self.step.read(path)
        return self._take(file, kind) if file else []

    def managed_text(self) -> list[Loaded]:
        """The `claudeMd` setting, which is sent as it is written, with its comments and without imports."""
        if not self.settings.managed_text:
            return []
        path, text = self.settings.managed_text
        return [Loaded(File(path, self.step.snapshot.real(path)), Memory(text, text), "managed", path)]

    def rules(self, folder: str, kind: Kind) -> list[Loaded]:
        """Scoped or not. A rule goes by the path of its link's target."""
        loaded: list[Loaded] = []
        # Every read of a file goes through all the rules again. One that came alone before does so now.
        alone = _rules_alone(self.step.snapshot, folder, kind)
        for path in self.step.walk(folder, ordered=False):
            earlier = alone.get(path)
            is_unchanged = earlier and earlier.file.data is self.step.snapshot.read(path).data
            if earlier and is_unchanged and path not in self.seen and not barred(self.settings, earlier.file, kind):
                self.seen.add(path)
                loaded.append(earlier)
                continue
            if not path.endswith(".md") or not (file := self.step.read(path)):
                continue
            noted = len(self.step.notes)
            if refusal := self.link_refusal(file, kind):
                self.step.skip(path, refusal)
            elif taken := self._take(File(file.real, file.real, file.data), kind):
                loaded += taken
                if file.real == path and len(self.step.notes) == noted and not imports(self.step.snapshot, file):
                    alone[path] = taken[0]
        return loaded

    def link_refusal(self, rule: File, kind: Kind) -> Reason | None:
        """Why a rule that is reached through a link is not followed to its target."""
        if rule.real == rule.path:
            return None
        if kind != "managed" and (self.settings.is_excluded(rule.path) or self.settings.is_excluded(rule.real)):
            return EXCLUDED
        folder = os.path.dirname(rule.path)
        targets = {rule.real, self.step.snapshot.real(folder)} - {folder}
        return _not_text(rule.real) or self._outside(kind, *targets)

    def _outside(self, kind: Kind, *spellings: str) -> Reason | None:
        if kind == "user" or all(paths.inside(path, self.step.workspace.cwd) for path in spellings):
            return None
        if not self.honours_approval:
            return OUTSIDE
        return None if self.settings.approved else UNAPPROVED

    def _take(self, file: File, kind: Kind, via: Loaded | None = None, hop: int = 0) -> list[Loaded]:
        if file.path in self.seen or file.real in self.seen:
            return []
        memory = content(self.settings, file, kind)
        if isinstance(memory, Reason):
            self.step.skip(file.path, memory, via=via.file.path if via else None)
            return []
        self.seen |= {file.path, file.real}
        loaded = [importer := Loaded(file, memory, kind, via.head if via else file.path, via)]
        for found, path in imports(self.step.snapshot, file, self.step):
            if path not in self.seen and (target := self._imported(importer, found, path, hop + 1)):
                loaded += self._take(target, kind, importer, hop + 1)
        return loaded

    def _imported(self, importer: Loaded, found: Import, path: str, hop: int) -> File | None:
        """The file that an import names, or None after noting why it is not followed."""
        step, source = self.step, importer.file.path
        if not step.may_import(source):
            return None
        file = step.snapshot.read(path, via=source)
        if file.missing:
            step.note_broken_import(source, found, path)
            return None
        if not (
            refusal := file.problem
            or _too_deep(hop)
            or _not_text(path)
            or self._outside(importer.kind, path, file.real)
        ):
            return file
        # A later pass meets again what was sent at launch, and that is no loss.
        if not step.has(file.real) and file.real not in self.seen:
            step.note_not_imported(source, found, path, refusal)
            if refusal.code != "folder":
                step.skip(path, refusal, via=source)
        return None


def content(settings: Settings, file: File, kind: Kind) -> Memory | Reason:
    """A readable file as Claude Code parses it, or why it has nothing to send."""
    if refusal := barred(settings, file, kind):
        return refusal
    try:
        memory = read_memory(file.text)
    except LimitError as error:
        return past_limit(error)
    return memory if trim(memory.text) else EMPTY


def imports(snapshot: Snapshot, file: File, step: Step | None = None) -> list[tuple[Import, str]]:
    """There are none past a limit, of which the step gets a note."""
    home, folder = snapshot.workspace.home, os.path.dirname(file.real)
    try:
        written = markdown_imports(read_memory(file.text).body)
    except LimitError as error:
        if step:
            step.note("limit", file.path, None, f"Its imports were not followed: {error}.", certain=False)
        return []
    return [
        (found, paths.join(home, found.name[2:]) if found.name.startswith("~/") else paths.join(folder, found.name))
        for found in written
    ]


def barred(settings: Settings, file: File, kind: Kind) -> Reason | None:
    if kind == "managed":
        return None
    if settings.is_restricted:
        return ONLY_MANAGED
    if settings.is_excluded(file.path):
        return EXCLUDED
    return DENIED if kind != "user" and (settings.is_denied(file.path) or settings.is_denied(file.real)) else None


@per_tree
def _rules_alone(snapshot: Snapshot, folder: str, kind: Kind) -> dict[str, Loaded]:
    """A folder's rules that last came with no import and no note, by path. Each holds until its file is edited."""
    return {}


def _too_deep(hop: int) -> Reason | None:
    text = f"Claude Code follows imports {IMPORT_HOPS} deep, and this is one deeper."
    return Reason("not-followed", text) if hop > IMPORT_HOPS else None


def _not_text(path: str) -> Reason | None:
    suffix = os.path.splitext(path)[1].lower()
    text = f"Claude Code loads only the kinds of text that it knows, and {suffix} is not one."
    return None if suffix in TEXT_SUFFIXES else Reason("not-followed", text, target=f"{os.path.splitext(path)[0]}.md")
