"""Gemini CLI: its files from the project root to the start folder, nested ones on touch, and imports in place."""

import os
import re
from collections.abc import Iterable

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.gemini import NAME
from rulescope.agents.gemini.extensions import Manifests, extensions
from rulescope.agents.gemini.imports import Expansion, squeezed
from rulescope.agents.gemini.settings import is_ignored, is_off_limits, read_settings
from rulescope.agents.gemini.syntax import at_words
from rulescope.agents.helpers import EMPTY, USER, nested, not_for_subagent, on_the_way
from rulescope.agents.inherited import Inherited
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Action, Note, Reason
from rulescope.formats.imports import Import
from rulescope.formats.javascript import trim
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import stop_at_limit

# The passage on precedence before the user's files, and what each further name in its heading adds.
PREAMBLE_TOKENS = 171
NAME_TOKENS = 3
MANIFESTS = Manifests("gemini", NAME, names=r"[A-Za-z0-9-]+", needs_version=True)
MEMORY = Reason("memory", "It is Gemini CLI's private memory of this project.")
INCLUDED = Reason("configured", "It belongs to a folder that context.includeDirectories adds, or to one above that.")
UNTRUSTED = Reason("setting", "Gemini CLI is set not to trust this folder, so it reads none of the project's files.")


class Gemini(Agent):
    def launch(self, step: Step) -> str:
        snapshot = step.snapshot
        self.settings = settings = read_settings(self, step)
        self.window, self.extensions = settings.window, extensions(step, settings.home, MANIFESTS)
        # The real paths of the instruction files met so far. Imports are not among them, so one can come again.
        self.loaded: set[str] = set()
        self.inherited = Inherited(step)
        self.chain = [folder for start in settings.folders for folder in self.down_to(snapshot, start, start)]
        self.own = dict.fromkeys(self.present(snapshot, [settings.home]), USER)
        self.added = {path: each.why for each in self.extensions for path in each.context_files}
        if self.withheld():
            return ""
        user = self.contexts(step, self.own)
        added = self.contexts(step, dict(sorted(self.added.items())))
        present = self.present(snapshot, self.chain if settings.trusted else [])
        # Of several names for one file, the first is kept.
        found = {snapshot.real(path): path for path in reversed(present)}.values()
        if settings.memory:
            index = paths.join(settings.memory, "MEMORY.md")
            memories = [index] if snapshot.kind(index) else self.present(snapshot, [settings.memory])
            self.own |= dict.fromkeys(memories, MEMORY)
        memory = self.contexts(step, {path: why for path, why in self.own.items() if why is MEMORY})
        # It sorts the paths as plain strings, so `Apps/GEMINI.md` comes before the root's file.
        project = self.contexts(step, {path: self.why(step, path) for path in sorted(found)})
        if memory:
            title = "Private Project Memory Index"
            memory = f"--- {title} (private, not committed to repo) ---\n{memory}\n--- End {title} ---"
            user = "\n".join(filter(None, (_tagged("global_context", user), _tagged("user_project_memory", memory))))
        elif user:
            step.prose_tokens += PREAMBLE_TOKENS + (0 if self.subagent else NAME_TOKENS * (len(settings.names) - 1))
        session = "\n".join(filter(None, (_tagged("extension_context", added), _tagged("project_context", project))))
        blocks = (user if self.subagent else squeezed(user), session)
        return "\n\n".join(_tagged("loaded_context", block) for block in blocks if block)

    def withheld(self) -> Reason | None:
        """Why a subagent gets no rules. One that starts here gets them all."""
        if not self.subagent or not self.subagent.path:
            return None
        if self.subagent.body is None:
            return not_for_subagent(self).doubted("It is a remote agent, and what it reads is not known.")
        failure = cannot_start(self.subagent.body)
        return Reason("subagent", f"The subagent {self.subagent.name} gets nothing. {failure}") if failure else None

    def touch(self, step: Step, path: str, action: Action) -> str:
        return "" if self.withheld() else _discovered([self.discover(step, path, action)])

    def say(self, step: Step, message: str) -> str:
        """The files that a message names are read in one go, by falling path. A folder brings nothing."""
        if self.subagent:
            return ""
        names = re.findall(r"(?<!\\)@((?:\\.|[^\s,;!?()\[\]{}])+)", message)
        named = {step.workspace.locate(re.sub(r"\\(.)", r"\1", name).rstrip(".")) for name in names}
        texts = []
        for path in sorted(filter(step.snapshot.is_file, named), reverse=True):
            step.trigger = step.workspace.label(path)
            texts.append(self.discover(step, path, "mention"))
        return _discovered(texts)

    def discover(self, step: Step, path: str, action: Action) -> str:
        snapshot, real = step.snapshot, step.snapshot.real(path)
        self.loaded |= self.inherited.at(step)
        start = self.start_of(real)
        if not start or not self.settings.trusted or snapshot.is_folder(real) != (action == "list"):
            return ""
        folders = self.down_to(snapshot, start, real if action == "list" else os.path.dirname(real))
        new = [found for found in self.present(snapshot, folders) if snapshot.real(found) not in self.loaded]
        if new and (refusal := self.refusal(step, start, path, action)):
            text = f"It does not arrive, since Gemini CLI refuses {step.trigger}: {refusal}."
            for found in new:
                step.note("not-read", found, None, text, target=path)
            return ""
        return self.contexts(step, dict.fromkeys(new, nested(step)))

    def start_of(self, path: str) -> str | None:
        """The innermost folder in its tools' reach that holds the path."""
        return max((folder for folder in self.settings.folders if paths.inside(path, folder)), key=len, default=None)

    def refusal(self, step: Step, start: str, path: str, action: Action) -> str:
        snapshot = step.snapshot
        spellings = {path, snapshot.real(path)}
        if is_off_limits(snapshot.real(path), start):
            return "its tools keep out of node_modules, .git and .env files"
        filters = [self.settings] if action in ("read", "mention") else []
        if action == "mention":
            # It first tries git's ignore files and its own apart, so a `!` in one cannot lift the other.
            filters += [self.settings._replace(ignore_files=()), self.settings._replace(respects_gitignore=False)]
        try:
            if any(is_ignored(snapshot, each, name) for each in filters for name in spellings):
                return "an ignore file covers it"
        except LimitError as error:
            step.stops.append(_ignore_stop(snapshot, error))
        return ""

    def down_to(self, snapshot: Snapshot, start: str, folder: str) -> list[str]:
        """The folders from the project root of `start` down to this one. Its own folder ends the way up."""
        top = self.settings.home if paths.inside(folder, self.settings.home) else None
        chain = paths.between(self.root(snapshot, start), folder)
        return chain[chain.index(top) + 1 :] if top in chain else chain

    def root(self, snapshot: Snapshot, folder: str) -> str:
        return snapshot.nearest(folder, self.settings.markers) or folder

    def present(self, snapshot: Snapshot, folders: Iterable[str]) -> list[str]:
        candidates = (paths.join(folder, name) for folder in folders for name in self.settings.names)
        return [path for path in candidates if snapshot.exists(path)]

    def why(self, step: Step, path: str) -> Reason:
        place = self.place(step.snapshot, path)
        owner = place.owner if place else os.path.dirname(path)
        return on_the_way(step, owner) if paths.inside(step.workspace.cwd, owner) else INCLUDED

    def contexts(self, step: Step, files: dict[str, Reason]) -> str:
        blocks = []
        for path, reason in files.items():
            # A name in the project's settings can lead anywhere, which matters where the workspace is not trusted.
            named_by = None if self.is_users(path) else step.workspace.cwd
            if step.snapshot.real(path) in self.loaded or not (file := step.read(path, via=named_by)):
                continue
            self.loaded.add(file.real)
            expansion = Expansion(step, self.root(step.snapshot, os.path.dirname(path)), path in self.own)
            flat = self.settings.flat and step.state == "launch"
            if text := trim(expansion.flat(file, reason) if flat else expansion.tree(file, reason)):
                blocks.append(f"--- Context from: {path} ---\n{text}\n--- End of Context from: {path} ---")
        return "\n\n".join(blocks)

    def is_users(self, path: str) -> bool:
        return path in self.added or (path in self.own and os.path.basename(path) in (NAME, "MEMORY.md"))

    def imports(self, snapshot: Snapshot, path: str) -> list[tuple[Import, str]]:
        words = (found for _, found in at_words(snapshot.read(path).text) if not found.name.startswith("~/"))
        return [(found, paths.join(os.path.dirname(path), found.name)) for found in words]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if path in self.own or path in self.added:
            return Place(path, snapshot.workspace.cwd, os.path.basename(path))
        # AGENTS.md has a place even when it is not read, since the reason can then name the setting that adds it.
        return find_place(path, (*self.settings.names, "AGENTS.md"))

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        text, is_own = trim(snapshot.read(place.path).text), place.path in self.own or place.path in self.added
        if not is_own and place.name not in self.settings.names:
            return Reason("other-agent", "Gemini CLI reads this name only if context.fileName in its settings adds it.")
        if withheld := self.withheld():
            return withheld
        if not is_own and not self.settings.trusted:
            return UNTRUSTED
        if is_own or place.owner in self.chain:
            return Scope("always", place.owner, text) if text else EMPTY
        if not (start := self.start_of(place.owner)):
            if paths.inside(snapshot.workspace.cwd, place.owner):
                return Reason("elsewhere", "It lies above the project root, where Gemini CLI does not look.")
            return Reason("elsewhere", "It lies beside the start folder, and Gemini CLI's tools do not leave that.")
        if is_off_limits(place.owner, start):
            return Reason("elsewhere", "Gemini CLI's tools keep out of this folder, so nothing brings it in.")
        if not text:
            return EMPTY
        try:
            ignored = is_ignored(snapshot, self.settings, place.owner, is_folder=True)
        except LimitError as error:
            stop = _ignore_stop(snapshot, error)
            return Scope("folder", place.owner, text, doubts=(stop.text,), stops=(stop,))
        doubt = "Gemini CLI refuses to read files in this ignored folder, so it may never come." if ignored else ""
        return Scope("folder", place.owner, text).doubted(doubt)


def _ignore_stop(snapshot: Snapshot, error: LimitError) -> Note:
    return stop_at_limit(snapshot.workspace.cwd, f"The ignore files that Gemini CLI reads here are left out: {error}.")


def cannot_start(body: str) -> str:
    """A sentence on why a subagent with this prompt fails whenever it is called, if it does."""
    unknown = re.search(r"\$\{(?!(?:query|cliVersion|activeModel|today)\})\w+\}", body, re.ASCII)
    if unknown:
        return f"It fails to start, since Gemini CLI has no value for {unknown[0]} in its prompt."
    return "" if body else "It fails to start, since it has no prompt below its header."


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>\n{text}\n</{tag}>" if text else ""


def _discovered(texts: list[str]) -> str:
    text = "\n".join(filter(None, texts))
    return f"\n\n--- Newly Discovered Project Context ---\n{text}\n--- End Project Context ---" if text else ""


AGENT = Gemini
