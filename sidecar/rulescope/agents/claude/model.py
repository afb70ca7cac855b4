"""Claude Code: its own files and rules in every folder above the start, nested ones on touch, and AGENTS.md."""

import os
from collections.abc import Iterable
from itertools import filterfalse

from rulescope.agents.base import Agent, Place, Scope
from rulescope.agents.claude import AGENTS_MD, CHECKED_IN, LOCAL, OWN, RULES, agents_md, places, subagents
from rulescope.agents.claude import files as claude_files
from rulescope.agents.claude.files import Kind, Loaded, Loader, content
from rulescope.agents.claude.layers import read_layers
from rulescope.agents.claude.memory import beginning, cut_of, memory_block
from rulescope.agents.claude.settings import BOTH, FALLBACK, MANAGED_ONLY, read_settings
from rulescope.agents.claude.syntax import Memory, escape_reminders, mentions
from rulescope.agents.claude.window import window_of
from rulescope.agents.helpers import USER, hidden, matched, nested, not_for_subagent, on_the_way
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Action, Reason
from rulescope.core.tokens import count
from rulescope.formats.imports import Import
from rulescope.formats.javascript import trim
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot

# The sentences that open the launch block.
PREAMBLE_TOKENS = 35
# The sentences that close a reference to a file that was sent before.
REFERENCE_TOKENS = 20
# The sentences under a file that is cut, less its path.
CUT_TOKENS = 26
MANAGED = Reason("user", "It comes from this machine's administrator, and is sent in every workspace.")
ADDED = Reason("configured", "It belongs to a folder given with --add-dir.")
KINDS = {
    "managed": "organization-managed policy instructions",
    "user": "user's private global instructions for all projects",
    "project": "project instructions, checked into the codebase",
    "local": "user's private project instructions, not checked in",
}


class Claude(Agent):
    def launch(self, step: Step) -> str:
        layers = read_layers(step, self)
        self.settings = read_settings(step, layers)
        self.is_older = window_of(layers).is_older
        self.window = self.settings.window
        self.chain = paths.upward(step.workspace.cwd)[::-1]
        self.switched_off_by = next(filter(None, (self.own_file(step.snapshot, up) for up in self.chain[::-1])), None)
        # What each of the two loaders holds to be in the conversation: real paths, by the path that was printed.
        self.given: dict[str, str] = {}
        self.given_by_plugin: dict[str, str] = {}
        self.at_launch = self.launch_files(step)
        given = [loaded for loaded in self.at_launch if self.gets_at_launch(step.snapshot, loaded.kind)]
        if not (has_memory := self.gets_at_launch(step.snapshot, "user")):
            withheld = (loaded.file.path for loaded in self.at_launch if loaded not in given)
            for path in (*withheld, self.settings.memory):
                step.skip(path, not_for_subagent(self))
            # A scoped rule that a launch file imports can then still come with a matching file.
            self.given = {}
        # The main loader counts the plugin's launch files as its own, so a later import of one sends nothing.
        self.given |= {loaded.file.path: loaded.file.real for loaded in given}
        self.first_names = {_identity(step.snapshot, loaded): loaded.file.path for loaded in given}
        parts = [self.launch_part(step, loaded) for loaded in given]
        step.prose_tokens += PREAMBLE_TOKENS if parts else 0
        memory = memory_block(step, self.settings) if has_memory and not self.settings.disabled else ""
        self.sent_at_launch = {rule.real_path for rule in step.sent}
        return "\n".join(map(_reminder, filter(None, ["\n\n".join(parts), memory])))

    def gets_at_launch(self, snapshot: Snapshot, kind: Kind) -> bool:
        return subagents.gets_launch_rules(snapshot, self.subagent, managed=kind == "managed")

    def launch_part(self, step: Step, loaded: Loaded) -> str:
        if loaded.kind in ("managed", "user"):
            reason = USER if loaded.kind == "user" else MANAGED
        else:
            folder = agents_md.folder_of(loaded)
            is_added = folder in self.settings.added and folder not in self.chain
            reason = ADDED if is_added else on_the_way(step, folder)
        is_setting = self.settings.managed_text == (loaded.file.path, loaded.memory.text)
        text = self.send(step, loaded, trim(loaded.memory.text), reason)
        return (
            f"Contents of {'<managed-settings>' if is_setting else loaded.file.path} ({KINDS[loaded.kind]}):\n\n{text}"
        )

    def launch_files(self, step: Step) -> list[Loaded]:
        if self.settings.disabled:
            return []
        loader, found = Loader(step, self.settings, honours_approval=True), []
        for kind, (file, rules) in places.personal(self.settings).items():
            step.considered += step.walk(rules)
            found += loader.file(file, kind) + (loader.managed_text() if kind == "managed" else [])
            found += _unscoped(loader.rules(rules, kind))
        for folder in self.settings.added:
            # Whoever adds a folder expects its rules, so those that stay out get a row.
            step.considered += [paths.join(folder, name) for name in self.spec.files]
            step.considered += step.walk(paths.join(folder, RULES))
        for folder in (*self.chain, *(self.settings.added if self.settings.reads_added else ())):
            for name in (*CHECKED_IN, RULES, LOCAL):
                if name == LOCAL or folder not in self.settings.outer:
                    loaded = self.load(loader, folder, name)
                    found += _unscoped(loaded) if name == RULES else loaded
        self.given = {loaded.file.path: loaded.file.real for loaded in found}
        if self.settings.mode == MANAGED_ONLY:
            return [loaded for loaded in found if loaded.kind == "managed"]
        if self.plugin_refusal(step.snapshot):
            return found
        folders = [folder for folder in self.chain if folder not in self.settings.outer]
        return agents_md.placed(found, agents_md.unseen(step, agents_md.gather(step, self.settings, folders), found))

    def touch(self, step: Step, path: str, action: Action) -> str:
        if action == "mention":
            return self.attachments(step, [path])
        if action != "read":
            return "\n".join(self.reminders(step, path))
        if self.is_older:
            return "\n".join([*map(_reminder, self.hook(step, path, "tool.call")), *self.reminders(step, path)])
        return "\n".join([*self.reminders(step, path), *self.hook(step, path, "tool.call")])

    def say(self, step: Step, message: str) -> str:
        return self.attachments(
            step, list(dict.fromkeys(filter(step.snapshot.kind, map(step.workspace.locate, mentions(message)))))
        )

    def attachments(self, step: Step, files: list[str]) -> str:
        if not self.settings.follows_mentions:
            return ""
        blocks = [_reminder(text) for path in files for text in self.hook(step, path, "prompt.mention")]
        return "\n".join(blocks + [text for path in files for text in self.reminders(step, path)])

    def reminders(self, step: Step, path: str) -> list[str]:
        """What the main loader attaches for work on a file."""
        if (below := self.folders_to(step, path)) is None:
            return []
        files = self.new(step, self.nested_files(step, below, path), self.given, path)
        self.given[path] = step.snapshot.real(path)
        return [_reminder(self.reference(step, loaded) or self.attached(step, loaded)) for loaded in files]

    def attached(self, step: Step, loaded: Loaded) -> str:
        """Unlike a launch file or one of the plugin's, a file of the main loader's may be cut."""
        whole, most = loaded.memory.text, self.settings.later_characters
        if (kept := beginning(whole, most)) == whole:
            return self.contents(step, loaded, escape_reminders(whole))
        file, cut = loaded.file, cut_of(loaded.file, whole[len(kept) :].removeprefix("\n").rstrip())
        why = f"It is cut at line {cut.line}: after launch, Claude Code sends at most {most:,} characters of a file."
        reason, via = Reason("truncated", why, line=cut.line), loaded.via.file.path if loaded.via else None
        step.prose_tokens += CUT_TOKENS + count(file.path)
        return f"Contents of {file.path}:\n\n{step.send(file, escape_reminders(kept), reason, via=via, cut=cut)}\n\n> "

    def reference(self, step: Step, loaded: Loaded) -> str | None:
        """What stands in for a file that was sent under another name of its folder. An older model gets it whole."""
        path = loaded.file.path
        first = self.first_names.setdefault(_identity(step.snapshot, loaded), path)
        if first == path or self.is_older:
            return None
        step.skip(path, Reason("same-file", f"It is the same file as {step.workspace.label(first)}.", target=first))
        step.prose_tokens += REFERENCE_TOKENS
        return f"Contents of {path}: the same text as the contents of {first}"

    def hook(self, step: Step, path: str, event: str) -> list[str]:
        """What the AGENTS.md plugin attaches."""
        files = self.new(
            step, self.nested_agents_md(step, self.folders_to(step, path) or []), self.given_by_plugin, path
        )
        texts = [self.contents(step, loaded, escape_reminders(loaded.memory.text, "&lt;")) for loaded in files]
        return [f"{event} hook additional context: " + "\n".join(texts)] if texts else []

    def folders_to(self, step: Step, path: str) -> list[str] | None:
        """The folders below the start that hold a file; None if work on it brings no rules at all."""
        cwd, is_on = step.workspace.cwd, self.settings.attaches and not self.settings.disabled
        is_within = any(paths.inside(path, folder) for folder in self.settings.working)
        if not is_on or not is_within or step.snapshot.is_folder(path):
            return None
        step.trigger = step.workspace.label(path)
        return paths.between(cwd, os.path.dirname(path))[1:]

    def contents(self, step: Step, loaded: Loaded, text: str) -> str:
        reason = matched(step, loaded.memory.patterns) if _is_scoped(loaded) else nested(step)
        return f"Contents of {loaded.file.path}:\n\n{self.send(step, loaded, text, reason)}"

    def nested_files(self, step: Step, below: list[str], path: str) -> list[Loaded]:
        def matching(files: list[Loaded], base: str) -> list[Loaded]:
            if not paths.inside(path, base):
                return []
            relative = paths.relative(path, base)
            return [loaded for loaded in files if loaded.memory.glob and loaded.memory.glob.matches(relative)]

        loader, found = Loader(step, self.settings, honours_approval=False), []
        for kind, (_, own) in places.personal(self.settings).items():
            found += matching(loader.rules(own, kind), step.workspace.cwd)
        for folder in filterfalse(places.is_worktree, below):
            found += [loaded for name in OWN for loaded in self.load(loader, folder, name)]
            rules = self.load(loader, folder, RULES)
            found += [*_unscoped(rules), *matching(rules, folder)]
        for folder in self.chain:
            if folder not in self.settings.outer:
                found += matching(self.load(loader, folder, RULES), folder)
        return found

    def nested_agents_md(self, step: Step, below: list[str]) -> list[Loaded]:
        if self.plugin_refusal(step.snapshot):
            return []
        free = [folder for folder in below if self.settings.mode == BOTH or not self.own_file(step.snapshot, folder)]
        found = agents_md.gather(step, self.settings, below)
        if not (candidates := [loaded for loaded in found if agents_md.folder_of(loaded) in free]):
            return []
        own = agents_md.gather(step, self.settings, below, OWN)
        return agents_md.unseen(step, candidates, [*self.at_launch, *own])

    def load(self, loader: Loader, folder: str, name: str) -> list[Loaded]:
        path = paths.join(folder, name)
        if places.is_no_projects(self.settings, loader.step.workspace, path):
            return []
        kind: Kind = "local" if name == LOCAL else "project"
        return loader.rules(path, kind) if name == RULES else loader.file(path, kind)

    def new(self, step: Step, files: list[Loaded], given: dict[str, str], touched: str) -> list[Loaded]:
        """The files to attach. Claude Code goes by a file's path, so a second link to one file sends it again."""
        kept = []
        known = (self.given.values(), self.given_by_plugin.values(), self.sent_at_launch)
        unknown = {loaded.file.real for loaded in files}.difference(*(known if files else ()))
        for loaded in files:
            file = loaded.file
            # A file that this generation does not know of may have come before a reload.
            if file.path in given or (step.has(file.real) and file.real in unknown):
                if not step.has(file.real):
                    step.skip(file.path, Reason("duplicate", "The model has opened this file itself."))
                continue
            given[file.path] = file.real
            if file.path == touched:
                step.send(file, file.text, Reason("opened", "The model opens this very file, so it is not attached."))
            else:
                kept.append(loaded)
        return kept

    def send(self, step: Step, loaded: Loaded, text: str, reason: Reason) -> str:
        if not (importer := loaded.via):
            return step.send(loaded.file, text, reason)
        why = f"{step.workspace.label(importer.file.path)} imports it"
        loose = not step.has(importer.file.real) and importer.memory.glob
        why += ", and a rule's imports are not scoped with it." if loose else "."
        return step.send(loaded.file, text, Reason("import", why), via=importer.file.path)

    def own_file(self, snapshot: Snapshot, folder: str) -> str | None:
        """The path of a Claude file that loads in this folder, which keeps AGENTS.md out."""
        for path in _present(snapshot, folder, (LOCAL,) if folder in self.settings.outer else OWN):
            if places.is_no_projects(self.settings, snapshot.workspace, path):
                continue
            if not (file := snapshot.read(path)).problem and isinstance(
                content(self.settings, file, "project"), Memory
            ):
                return path
        return None

    def plugin_refusal(self, snapshot: Snapshot) -> Reason | None:
        if not self.settings.plugin:
            return Reason("setting", "Claude Code's settings turn off the plugin that reads AGENTS.md.")
        if self.settings.mode not in (FALLBACK, BOTH):
            return Reason("setting", f"Claude Code's instructionFiles setting is {self.settings.mode}.")
        winner = self.switched_off_by if self.settings.mode == FALLBACK else None
        return hidden(snapshot, winner) if winner else None

    def imports(self, snapshot: Snapshot, path: str) -> list[tuple[Import, str]]:
        return claude_files.imports(snapshot, snapshot.read(path))

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if places.kind_of(self.settings, path) == "project":
            return super().place(snapshot, path)
        # These rules have patterns relative to the start folder, so that folder counts as their owner.
        is_rule = os.path.dirname(path) not in (self.settings.home, self.settings.managed)
        return Place(path, snapshot.workspace.cwd, RULES if is_rule else "CLAUDE.md")

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        file, kind = snapshot.read(place.path), places.kind_of(self.settings, place.path)
        is_added = self.settings.reads_added and place.owner in self.settings.added and place.name not in AGENTS_MD
        at_launch = is_added or place.owner in self.chain
        memory = self.refusal(snapshot, place) or content(self.settings, file, kind)
        if isinstance(memory, Reason):
            return memory
        is_scoped = place.name == RULES and memory.glob is not None
        if place.name == RULES and file.real != file.path:
            loader = Loader(Step(snapshot, "launch"), self.settings, honours_approval=at_launch and not is_scoped)
            if refusal := loader.link_refusal(file, kind):
                return refusal
        if not self.settings.attaches and (is_scoped or not at_launch):
            return Reason("setting", "With CLAUDE_CODE_DISABLE_ATTACHMENTS set, nothing arrives after launch.")
        if is_scoped and places.is_beside(snapshot.workspace, place.owner):
            return places.ADDED_NO_SCOPES
        if is_scoped:
            return Scope("paths", place.owner, memory.text, memory.patterns, memory.glob, memory.description)
        if at_launch and self.settings.mode == MANAGED_ONLY and kind != "managed":
            return Reason("setting", "Claude Code's instructionFiles setting is managed-only.")
        if at_launch and not self.gets_at_launch(snapshot, kind):
            return not_for_subagent(self)
        return Scope("always" if at_launch else "folder", place.owner, memory.text, description=memory.description)

    def refusal(self, snapshot: Snapshot, place: Place) -> Reason | None:
        """Why a file in this place is never sent, whatever it holds."""
        if (reason := places.refusal(self.settings, snapshot.workspace, place)) or place.name not in AGENTS_MD:
            return reason
        if excluded := claude_files.barred(self.settings, snapshot.read(place.path), "project"):
            # Unlike the refusals below, this one holds for an import of the file too.
            return excluded
        winner = self.own_file(snapshot, place.owner) if self.settings.mode == FALLBACK else None
        return hidden(snapshot, winner) if winner and self.settings.plugin else self.plugin_refusal(snapshot)


@per_tree
def _present(snapshot: Snapshot, folder: str, names: tuple[str, ...]) -> list[str]:
    return [path for name in names if snapshot.exists(path := paths.join(folder, name))]


def _identity(snapshot: Snapshot, loaded: Loaded) -> tuple[str, ...]:
    """Links are resolved in the folder only: a link to the file itself counts as another file."""
    folder, name = os.path.split(loaded.file.path)
    return snapshot.real(folder), name, loaded.memory.text


def _is_scoped(loaded: Loaded) -> bool:
    return bool(loaded.memory.glob) and os.path.basename(loaded.file.path) not in (*OWN, *AGENTS_MD)


def _unscoped(files: Iterable[Loaded]) -> list[Loaded]:
    """An import stands or falls by its own header, not by that of the rule which imports it."""
    return [loaded for loaded in files if not loaded.memory.glob]


def _reminder(text: str) -> str:
    return f"<system-reminder>\n{text}\n</system-reminder>"


AGENT = Claude
