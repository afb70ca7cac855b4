"""Qwen Code: its files from above the project root down to the start folder, and one folder of rules."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.gemini.extensions import Manifests, extensions
from rulescope.agents.helpers import EMPTY, USER, on_the_way, past_limit, reason_for
from rulescope.agents.inherited import Inherited
from rulescope.agents.qwen import LOCAL, NAME, NAMES, RULES, built_in, memory
from rulescope.agents.qwen.imports import QwenExpansion, at_words
from rulescope.agents.qwen.settings import ignored_by, read_settings
from rulescope.agents.qwen.syntax import escape_reminders, is_modelled, read_rule
from rulescope.agents.qwen.window import window_of
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Action, Delivery, Reason, Share
from rulescope.formats.imports import Import
from rulescope.formats.javascript import trim
from rulescope.workspace.snapshot import Snapshot
from rulescope.workspace.walk import stop_at_limit

MANIFESTS = Manifests("qwen", NAME, names=r"[A-Za-z0-9_.-]+", needs_version=False)
LANGUAGE = "output-language.md"
_NAMES_A_LANGUAGE = re.compile(
    r"(?i)<!--\s*+qwen-code:llm-output-language:\s*+\S|CRITICAL:.{1,80} Output Language Rule"
)
INCLUDED = Reason("configured", "It belongs to a folder that context.includeDirectories adds, or to one above that.")
PERSONAL = Reason("start", "It is your own file for this project.")
SPENT = Reason("duplicate", "It was sent before the compaction, and Qwen Code sends a scoped rule only once.")
IN_LANGUAGE = Reason("configured", "It tells Qwen Code which language to answer in.")


class Qwen(Agent):
    def launch(self, step: Step) -> str:
        snapshot, cwd = step.snapshot, step.workspace.cwd
        self.settings = settings = read_settings(self, step)
        self.window = window_of(settings.layers)
        self.git_root = snapshot.nearest(cwd)
        self.root = self.git_root or cwd
        self.extensions = [] if settings.switch else extensions(step, settings.home, MANIFESTS)
        self.chains = [self.down_to(snapshot, start) for start in settings.starts]
        # Each folder of rules, with the extension that it belongs to.
        self.folders = {paths.join(settings.home, "rules"): "", paths.join(self.root, RULES): ""}
        self.folders |= {paths.join(each.folder, "rules"): each.name for each in self.extensions}
        self.language = self.language_file(step)
        self.files = dict(reversed(list(self.candidates(step))))
        self.scoped: dict[str, Scope] = {}
        self.given: set[str] = set()
        self.inherited = Inherited(step)
        self.remembers = False
        self.indexes = memory.indexes(step, settings, self.target.platform)
        memory.note_team_memory(step, settings, self.root)
        if self.withheld():
            step.considered += list(self.files)
            return ""
        blocks = [*self.contexts(step), *self.rules(step)]
        remembered = [memory.index_block(step, settings, path) for path in self.indexes]
        self.remembers = any(remembered)
        return "\n\n".join(filter(None, (*blocks, *remembered)))

    def withheld(self) -> Reason | None:
        """Why nothing at all is sent. A subagent that starts here gets all that the main run does."""
        failure = built_in.cannot_start(self.subagent) if self.subagent else None
        return self.settings.switched_off or failure

    def down_to(self, snapshot: Snapshot, start: str) -> list[str]:
        """It looks one folder above the project root, or outside git one above the home, but never in the very top."""
        home = snapshot.workspace.home
        if start == home:
            return [home]
        last, chain = os.path.dirname(snapshot.nearest(start) or home), []
        for folder in paths.upward(start)[:-1]:
            if folder in (self.settings.home, paths.join(home, ".qwen")):
                break
            chain.append(folder)
            if folder == last:
                break
        return chain[::-1]

    def language_file(self, step: Step) -> str | None:
        """None if Qwen Code writes its own, as it does over a user's that does not name a language in its way."""
        own, users = paths.join(step.workspace.cwd, ".qwen", LANGUAGE), paths.join(self.settings.home, LANGUAGE)
        if own != users and step.snapshot.kind(own):
            return own
        return users if _NAMES_A_LANGUAGE.search(step.snapshot.read(users).text) else None

    def candidates(self, step: Step) -> Iterator[tuple[str, Reason]]:
        """Where it looks at launch, in order: every folder for one name, and then for the next."""
        settings = self.settings
        for chain in self.chains:
            for name in settings.names:
                yield paths.join(settings.home, name), USER
                for folder in [] if settings.distrust else chain:
                    yield paths.join(folder, name), on_the_way(step, folder) if folder in self.chains[0] else INCLUDED
            yield from ((path, each.why) for each in self.extensions for path in each.context_files)
            if self.language:
                yield self.language, IN_LANGUAGE
        if self.git_root and not settings.distrust:
            yield paths.join(self.git_root, LOCAL), PERSONAL

    def contexts(self, step: Step) -> Iterator[str]:
        snapshot, seen = step.snapshot, set()
        is_usual = set(self.settings.names) <= set(NAMES) or self.settings.layers.is_personal("context", "fileName")
        for path, why in self.candidates(step):
            # A name in the project's settings can lead anywhere, which matters where the workspace is not trusted.
            is_users = why.code == "plugin" or is_usual or path == self.language
            if snapshot.real(path) in seen or not (
                file := step.read(path, via=None if is_users else step.workspace.cwd)
            ):
                continue
            seen.add(file.real)
            expansion = QwenExpansion(step, snapshot.nearest(folder := os.path.dirname(path)) or folder)
            if text := trim(expansion.flat(file, why) if self.settings.flat else expansion.tree(file, why)):
                name = paths.relative(path, step.workspace.cwd).replace("/", os.sep)
                yield f"--- Context from: {name} ---\n{text}\n--- End of Context from: {name} ---"

    def rules(self, step: Step) -> Iterator[str]:
        """Sends those that are always on, and keeps the others as they are now."""
        for folder in self.folders:
            for path in sorted(step.walk(folder, follow_links=False)):
                step.considered.append(path)
                if not path.endswith(".md") or not (file := step.read(path)):
                    continue
                try:
                    scope = self.scope(step.snapshot, Place(path, self.root, RULES))
                except LimitError as error:
                    scope = past_limit(error)
                if isinstance(scope, Reason):
                    step.skip(path, scope)
                elif scope.mode == "paths":
                    self.scoped[path] = scope
                else:
                    why = USER if folder == paths.join(self.settings.home, "rules") else reason_for(step, scope)
                    yield self.wrapped(path, step.send(file, scope.text, why))

    def wrapped(self, path: str, text: str) -> str:
        folder = self.folder_of(path) or self.root
        extension = self.folders.get(folder)
        name = f"{extension}:rules/{paths.relative(path, folder)}" if extension else paths.relative(path, self.root)
        return f"--- Rule from: {name} ---\n{text}\n--- End of Rule from: {name} ---"

    def touch(self, step: Step, path: str, action: Action) -> str:
        snapshot = step.snapshot
        spellings = {path, snapshot.real(path)} if paths.inside(path, self.root) else ()
        matching = [rule for rule, scope in self.scoped.items() if any(map(scope.covers, spellings))]
        for rule in (rule for rule in matching if rule in self.given and not step.has(snapshot.real(rule))):
            step.skip(rule, SPENT)
        earlier = self.inherited.at(step)
        new = [rule for rule in matching if rule not in self.given and snapshot.real(rule) not in earlier]
        if new and (ignore_file := self.refuser(step, path, action)):
            text = f"It does not arrive, since Qwen Code refuses {step.trigger}: {ignore_file} covers it."
            for rule in new:
                step.note("not-read", rule, None, text, target=path)
            return ""
        self.given.update(new)
        blocks = []
        for rule in new:
            scope = self.scoped[rule]
            text = step.send(snapshot.read(rule), escape_reminders(scope.text), reason_for(step, scope))
            blocks.append(self.wrapped(rule, text))
        return "<system-reminder>\n{}\n</system-reminder>".format("\n\n".join(blocks)) if blocks else ""

    def refuser(self, step: Step, path: str, action: Action) -> str | None:
        """The ignore file for which its tool refuses an action, which then brings nothing."""
        try:
            return ignored_by(step.snapshot, self.settings, path) if action == "read" else None
        except LimitError as error:
            text = f"The ignore files that Qwen Code reads here are left out: {error}."
            step.stops.append(stop_at_limit(step.workspace.cwd, text))
            return None

    def folder_of(self, path: str) -> str | None:
        return next((folder for folder in self.folders if path != folder and paths.inside(path, folder)), None)

    def imports(self, snapshot: Snapshot, path: str) -> list[tuple[Import, str]]:
        place = self.place(snapshot, path)
        words = () if place and place.name == RULES else at_words(snapshot.read(path).text)
        return [(found, paths.join(os.path.dirname(path), found.name)) for _, found in words if found.name[0] != "~"]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if self.folder_of(path):
            # The patterns of the user's rules start at the project root too, so that folder counts as their owner.
            return Place(path, self.root, RULES)
        found = find_place(path, (*self.settings.names, *NAMES, LOCAL), (RULES,))
        if path in self.files and (not found or self.files[path].code in ("user", "plugin")):
            return Place(path, snapshot.workspace.cwd, os.path.basename(path))
        return found

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        if place.name == RULES:
            return self.rule_scope(snapshot, place)
        if place.path in self.files:
            text = trim(snapshot.read(place.path).text)
            return self.withheld() or (Scope("always", place.owner, text) if text else EMPTY)
        if place.name == LOCAL:
            if place.owner != self.git_root:
                return Reason("elsewhere", f"Qwen Code reads {LOCAL} only at the root of a git repository.")
        elif place.name not in self.settings.names:
            return Reason("setting", f"context.fileName in Qwen Code's settings leaves {place.name} out.")
        elif not any(place.owner in chain for chain in self.chains):
            if os.path.dirname(place.owner) == place.owner:
                return Reason("elsewhere", "Qwen Code never looks in the top folder of a disk.")
            if paths.inside(snapshot.workspace.cwd, place.owner):
                return Reason("elsewhere", "It lies too far above the project root for Qwen Code to look.")
            return Reason("elsewhere", "Qwen Code reads it only when started in its folder or below.")
        return self.settings.distrust or Reason("elsewhere", "Qwen Code does not look here.")

    def rule_scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        if not (folder := self.folder_of(place.path)):
            root = "the root of the git repository" if self.git_root else "the start folder"
            return Reason("elsewhere", f"Of a project's folders, Qwen Code reads {RULES} only in {root}.")
        if not place.path.endswith(".md"):
            return Reason("misnamed", f"In {RULES}, Qwen Code reads only names that end in .md.")
        if any(map(snapshot.is_link, paths.between(folder, place.path)[1:])):
            return Reason("not-followed", f"Qwen Code does not follow a link inside {RULES}.")
        is_projects = not self.folders[folder] and folder != paths.join(self.settings.home, "rules")
        if refusal := self.withheld() or (self.settings.distrust if is_projects else None):
            return refusal
        rule = read_rule(snapshot.read(place.path).text)
        if not rule.text:
            return EMPTY
        if rule.patterns:
            odd = next((pattern for pattern in rule.patterns if not is_modelled(pattern)), None)
            doubt = f"Rulescope does not work out what {odd} matches." if odd else ""
            return Scope("paths", self.root, rule.text, rule.patterns, rule.glob, rule.description).doubted(doubt)
        if self.folders[folder]:
            return Reason("setting", "Qwen Code takes an extension's rule only if it has paths.")
        return Scope("always", self.root, rule.text, description=rule.description)

    @property
    def added_prose(self) -> int:
        """The passages that follow any system prompt: on the language to answer in, and on keeping a memory."""
        tokens = 0 if self.language or self.settings.switch else built_in.LANGUAGE_TOKENS
        if memory.is_on(self.settings):
            tokens += built_in.FULL_MEMORY_TOKENS if self.remembers else built_in.MEMORY_TOKENS
        return tokens

    def context(self, launch: Delivery, later: Sequence[Delivery]) -> tuple[Share, ...]:
        system, *others = super().context(launch, later)
        return system if self.subagent else replace(system, tokens=built_in.PROMPT_TOKENS + self.added_prose), *others


AGENT = Qwen
