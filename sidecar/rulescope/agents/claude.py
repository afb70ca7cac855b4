"""Claude Code: its own files and rules in every folder above the start, nested ones on touch, and AGENTS.md."""

import os
from collections.abc import Iterator
from dataclasses import replace

from rulescope import paths
from rulescope.agents.base import About, Agent, Place, Scope
from rulescope.agents.claude_settings import read_settings
from rulescope.agents.helpers import EMPTY, USER, hidden, matched, nested, on_the_way, past_limit
from rulescope.agents.step import Step
from rulescope.formats.claude import read_memory
from rulescope.formats.imports import Import, markdown_imports
from rulescope.formats.javascript import trim
from rulescope.limits import LimitError
from rulescope.model import Action, Reason
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

CHECKED_IN, LOCAL, RULES = ("CLAUDE.md", ".claude/CLAUDE.md"), "CLAUDE.local.md", ".claude/rules"
AGENTS = ("AGENTS.md", ".claude/AGENTS.md")
IMPORT_HOPS = 4
# The sentences that open the launch block.
PREAMBLE_TOKENS = 38
NOT_TEXT = frozenset([".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".gz"])
KINDS = {
    "user": "user's private global instructions for all projects",
    "project": "project instructions, checked into the codebase",
    "local": "user's private project instructions, not checked in",
}

# A file that was sent: the path that Claude Code prints, whose it is, and its text.
Sent = tuple[str, str, str]


class Claude(Agent):
    about = About(
        id="claude",
        name="Claude Code",
        version="2.1.358",
        evidence="recorded",
        window=200_000,
        files=(*CHECKED_IN, LOCAL, *AGENTS),
        folders=(RULES,),
        signs=("CLAUDE.md", LOCAL, ".claude"),
        triggers=("read", "write", "shell", "mention"),
        system_tokens=4100,
        tool_tokens=7333,
    )

    def launch(self, step: Step) -> str:
        self.settings = read_settings(step)
        self.chain = paths.upward(step.workspace.cwd)[::-1]
        self.switched_off_by = next(filter(None, (self.own_file(step.snapshot, up) for up in self.chain[::-1])), None)
        sent = [part for place in self.user_places(step.snapshot) for part in self.load(step, place, USER)]
        for folder in self.chain:
            for place in self.places(step.snapshot, folder, (*CHECKED_IN, RULES, LOCAL, *AGENTS)):
                sent += self.load(step, place, on_the_way(step, folder))
        blocks = []
        if sent:
            step.prose_tokens += PREAMBLE_TOKENS
            parts = (f"Contents of {path} ({KINDS[kind]}):\n\n{trim(text)}" for path, kind, text in sent)
            blocks.append("\n\n".join(parts))
        memory = step.read(self.settings.memory)
        if memory and trim(memory.text):
            text = "\n".join(f"> {line}" for line in trim(memory.text).split("\n"))
            step.send(memory, text, Reason("memory", "It is Claude Code's own memory of this project."))
            blocks.append(f"Contents of {memory.path} (user's auto-memory, persists across conversations):\n\n{text}")
        return "\n".join(f"<system-reminder>\n{block}\n</system-reminder>" for block in blocks)

    def touch(self, step: Step, path: str, action: Action) -> str:
        snapshot = step.snapshot
        if not paths.inside(path, step.workspace.cwd) or snapshot.is_folder(path):
            return ""
        below = paths.between(step.workspace.cwd, os.path.dirname(path))[1:]
        places = [place for place in self.user_places(snapshot) if place.name == RULES]
        places += [place for folder in below for place in self.places(snapshot, folder, (*CHECKED_IN, LOCAL, RULES))]
        places += [place for folder in self.chain for place in self.places(snapshot, folder, (RULES,))]
        blocks = [
            f"<system-reminder>\nContents of {name}:\n\n{text}\n</system-reminder>"
            for place in places
            for name, _, text in self.load(step, place, nested(step), path)
        ]
        if action == "read":
            agents = [
                f"Contents of {name}:\n\n{text}"
                for folder in below
                for place in self.places(snapshot, folder, AGENTS)
                for name, _, text in self.load(step, place, nested(step), path)
            ]
            blocks += ["tool.call hook additional context: " + "\n".join(agents)] if agents else []
        return "\n".join(blocks)

    def user_places(self, snapshot: Snapshot) -> list[Place]:
        """The user's rules have patterns relative to the start folder, so that folder counts as their owner."""
        home, cwd = self.settings.home, snapshot.workspace.cwd
        rules = snapshot.walk(paths.join(home, "rules"), ordered=False)
        return [Place(paths.join(home, "CLAUDE.md"), cwd, "CLAUDE.md"), *(Place(path, cwd, RULES) for path in rules)]

    def places(self, snapshot: Snapshot, folder: str, names: tuple[str, ...]) -> Iterator[Place]:
        for name in names:
            path = paths.join(folder, name)
            if not self.is_users(path):
                for found in snapshot.walk(path, ordered=False) if name == RULES else [path]:
                    yield Place(found, folder, name)

    def is_users(self, path: str) -> bool:
        home = self.settings.home
        return path == paths.join(home, "CLAUDE.md") or paths.inside(path, paths.join(home, "rules"))

    def own_file(self, snapshot: Snapshot, folder: str) -> str | None:
        """The label of a Claude file that loads in this folder, which keeps AGENTS.md out."""
        for place in self.places(snapshot, folder, (*CHECKED_IN, LOCAL)):
            if not snapshot.read(place.path).problem and isinstance(self.scope(snapshot, place), Scope):
                return snapshot.workspace.label(place.path)
        return None

    def load(self, step: Step, place: Place, reason: Reason, touched: str | None = None) -> list[Sent]:
        """Sends a file, if it is due, and then its imports."""
        if not (file := step.read(place.path)):
            return []
        scope = self.scope(step.snapshot, place)
        if isinstance(scope, Reason):
            step.skip(place.path, scope)
            return []
        if step.has(file.real) or (touched and scope.mode == "always"):
            return []
        if place.name in AGENTS and self.repeats(step, scope.text, at_launch=not touched):
            step.skip(place.path, Reason("duplicate", "The same text is already loaded from another file."))
            return []
        kind = "user" if self.is_users(place.path) else "local" if place.name == LOCAL else "project"
        file = replace(file, path=file.real) if place.name == RULES else file
        sent = []
        if scope.mode != "paths" or (touched and scope.covers(touched)):
            step.send(
                file,
                scope.text if touched else trim(scope.text),
                reason if not scope.glob else matched(step, scope.patterns),
            )
            sent.append((file.path, kind, scope.text))
        return sent + self.follow(step, file, kind, 1, loose=not sent)

    def repeats(self, step: Step, text: str, *, at_launch: bool) -> bool:
        if at_launch:
            return any(rule.sent == (trim(text),) for rule in step.sent if not rule.path.endswith(AGENTS))
        return any(trim(other) == trim(text) for texts in step.texts.values() for other in texts)

    def follow(self, step: Step, importer: File, kind: str, hop: int, *, loose: bool = False) -> list[Sent]:
        """Sends a file's imports, depth first. `loose` says that the importer is a scoped rule that was not sent."""
        sent: list[Sent] = []
        label = step.workspace.label(importer.path)
        for found, path in self.imports(step.snapshot, importer.path):
            if step.has(step.snapshot.real(path)) or step.snapshot.real(path) == importer.real:
                continue
            if not step.may_import(importer.path):
                break
            file = step.snapshot.read(path, via=importer.path)
            if file.missing:
                text = f"{found.written} names no file, so nothing is imported."
                step.note("broken-import", importer.path, found.line, text, target=path)
                continue
            verdict = file.problem or self.imported(step.snapshot, file, kind, hop)
            if isinstance(verdict, Reason):
                if verdict.code not in ("empty", "setting"):
                    text = f"{found.written} is not imported. {verdict.text}"
                    step.note("not-followed", importer.path, found.line, text, target=path, certain=verdict.certain)
                if verdict.code != "folder":
                    step.skip(path, verdict, via=importer.path)
                continue
            why = f"{label} imports it" + (", and a rule's imports are not scoped with it." if loose else ".")
            step.send(
                file, trim(verdict) if step.state == "launch" else verdict, Reason("import", why), via=importer.path
            )
            sent += [(path, kind, verdict), *self.follow(step, file, kind, hop + 1)]
        return sent

    def imported(self, snapshot: Snapshot, file: File, kind: str, hop: int) -> str | Reason:
        if hop > IMPORT_HOPS:
            return Reason("not-followed", f"Claude Code follows imports {IMPORT_HOPS} deep, and this is one deeper.")
        if os.path.splitext(file.path)[1].lower() in NOT_TEXT:
            return Reason("not-followed", "Claude Code imports only text files.")
        return (None if kind == "user" else self.unapproved(snapshot, file)) or self.text(file)

    def unapproved(self, snapshot: Snapshot, file: File) -> Reason | None:
        if self.settings.approved or paths.inside(file.real, snapshot.workspace.cwd):
            return None
        return Reason("not-followed", "It lies outside the start folder, so Claude Code drops it until you approve it.")

    def text(self, file: File) -> str | Reason:
        if any(self.settings.excludes.matches(path.replace(os.sep, "/")) for path in {file.path, file.real}):
            return Reason("setting", "claudeMdExcludes in Claude Code's settings leaves it out.")
        try:
            text = read_memory(file.text).text
        except LimitError as error:
            return past_limit(error)
        return text if trim(text) else EMPTY

    def imports(self, snapshot: Snapshot, path: str) -> list[tuple[Import, str]]:
        file, home = snapshot.read(path), snapshot.workspace.home
        folder = os.path.dirname(file.real)
        try:
            body = read_memory(file.text).body
        except LimitError:
            return []
        return [
            (found, paths.join(home, found.name[2:]) if found.name.startswith("~/") else paths.join(folder, found.name))
            for found in markdown_imports(body)
        ]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        place = super().place(snapshot, path)
        if self.is_users(path):
            return next((place for place in self.user_places(snapshot) if place.path == path), None)
        return place

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        file, at_launch = snapshot.read(place.path), place.owner in self.chain
        if not at_launch and not paths.inside(place.owner, snapshot.workspace.cwd):
            return Reason("elsewhere", "It lies beside the start folder, where even reading a file brings no rules.")
        if place.name == RULES and not place.path.endswith(".md"):
            return Reason("misnamed", "In .claude/rules, Claude Code reads only names that end in .md.")
        if place.owner in self.settings.outer and place.name != LOCAL:
            return Reason("elsewhere", "It belongs to the main checkout, and Claude Code starts in a worktree.")
        if place.name in AGENTS and (refusal := self.agents_refused(snapshot, place)):
            return refusal
        if isinstance(text := self.text(file), Reason):
            return text
        memory = read_memory(file.text)
        if place.name == RULES and file.real != place.path and not self.is_users(place.path):
            if refusal := self.unapproved(snapshot, file):
                return refusal
            if memory.glob and not paths.inside(file.real, snapshot.workspace.cwd):
                return Reason(
                    "not-followed", "Claude Code does not follow a scoped rule's link out of the start folder."
                )
        if place.name == RULES and memory.glob:
            return Scope("paths", place.owner, text, memory.patterns, memory.glob, memory.description)
        if at_launch and self.settings.mode == "managed-only":
            return Reason("setting", "Claude Code's instructionFiles setting is managed-only.")
        return Scope("always" if at_launch else "folder", place.owner, text, description=memory.description)

    def agents_refused(self, snapshot: Snapshot, place: Place) -> Reason | None:
        if self.settings.mode in ("claude-md", "managed-only"):
            return Reason("setting", f"Claude Code's instructionFiles setting is {self.settings.mode}.")
        if self.settings.mode == "claude-md-and-agents-md":
            return None
        winner = self.own_file(snapshot, place.owner) or self.switched_off_by
        return hidden(winner) if winner else None


AGENT = Claude
