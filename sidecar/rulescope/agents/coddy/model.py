"""Coddy: a system message frozen for a generation, and scoped rules that ride with a tool result or a message."""

import os
from collections.abc import Sequence
from dataclasses import replace

from rulescope.agents.base import Agent, Entry, Place, Scope, find_place
from rulescope.agents.coddy import CHAIN, documents, messages
from rulescope.agents.coddy.documents import NAMES, Part
from rulescope.agents.coddy.mentions import find_mentions
from rulescope.agents.coddy.prompt import Blocks, joined, lay_out
from rulescope.agents.coddy.rules import Catalogue, CatalogueRule
from rulescope.agents.coddy.settings import read_settings
from rulescope.agents.coddy.syntax import estimate, split_name
from rulescope.agents.helpers import EMPTY, USER, matched, nested
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Action, Delivery, Reason, Share
from rulescope.core.tokens import count
from rulescope.workspace.snapshot import Snapshot

LEAD = "Project rules for the path this call touched; follow them from here on:"
_ALWAYS = Reason("start", "It is a rule that always applies.")
_ONLY_NAME = Reason("empty", "It has no text, so only its name is sent.")


class Coddy(Agent):
    def launch(self, step: Step) -> str:
        self.settings = read_settings(step, self.target.platform)
        self.standing = documents.Standing(step, self.settings)
        self.rules = Catalogue(step, self.settings)
        always = [_always(rule) for rule in self.rules.rules.values() if rule.entry.scope.mode == "always"]
        layers = (self.standing.documents, always, self.standing.instructions)
        self.blocks = Blocks.of(*layers)
        self.prompt = lay_out(step, self.settings, self.blocks)
        text = self.prompt.text
        printed = [(block, parts) for block, parts in zip(self.blocks, layers, strict=True) if parts]
        self.printed: list[str] = []
        for block, parts in sorted(printed, key=lambda pair: text.find(pair[0])):
            self.printed += [block] * text.count(block)
            for part in parts * text.count(block):
                if part.text:
                    step.send(part.file, part.text, part.reason.doubted(self.prompt.doubt), cut=part.cut)
        step.considered += [path for path in step.walk(self.rules.folders["user"]) if split_name(path)[1]]
        return text

    def touch(self, step: Step, path: str, action: Action) -> str:
        elements = self.activate(step, [path], by_mention=action == "mention")
        return joined(LEAD if elements and action != "mention" else "", *elements)

    def say(self, step: Step, message: str) -> str:
        """Ordinary files that a message quotes are not instructions, so they are left out, as a tool's output is."""
        elements: dict[object, str] = {}
        targets: dict[str, None] = {}
        for mention in find_mentions(message):
            if found := messages.resolve(step, mention):
                path, reading = found
                targets[path] = None
                step.trigger = step.workspace.label(path)
                if self.place(step.snapshot, path) and (path, reading.lines) not in elements:
                    elements[path, reading.lines] = messages.quote(step, path, reading)
            elif mention.name and (rule := self.rules.named(mention.name, any_mode=mention.explicit)):
                typed = f"rule:{mention.name}" if mention.explicit else mention.name
                step.trigger = f"@{typed}"
                if rule.file.path not in elements:
                    elements[rule.file.path] = messages.attach(step, _part(rule, messages.NAMED), typed)
        return joined(*elements.values(), *self.activate(step, list(targets), by_mention=True))

    def activate(self, step: Step, targets: list[str], *, by_mention: bool) -> list[str]:
        """The elements that these paths bring in: rules in the catalogue's order, then nested documents."""
        elements = []
        snapshot, label = step.snapshot, step.workspace.label

        def bring(part: Part | None) -> None:
            if not part or part.file.path in targets or self.settings.key(part.file.real) in self.standing.by_key:
                return
            if not messages.is_delivered(step, part):
                elements.append(messages.attach(step, part))

        tested = [path for path in targets if by_mention or not snapshot.is_folder(path)]
        for rule in self.rules.rules.values() if self.prompt.scoped_rules else ():
            if target := next(filter(rule.entry.scope.covers, tested), None):
                step.trigger = label(target)
                bring(_part(rule, matched(step, rule.entry.scope.patterns)))
        for target in targets:
            step.trigger = label(target)
            for path in (paths.join(folder, name) for folder in documents.chain(snapshot, target) for name in NAMES):
                bring(documents.read_document(step, path, paths.relative(path, step.workspace.cwd), nested(step)))
        return elements

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if paths.inside(os.path.dirname(path), self.rules.folders["user"]):
            return Place(path, self.settings.home, CHAIN["coddy"])
        listed = any(path == located for _, located in self.settings.instruction_files)
        found = find_place(path, self.spec.files, self.spec.folders)
        return found or (Place(path, snapshot.workspace.cwd, os.path.basename(path)) if listed else None)

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        workspace, file = snapshot.workspace, snapshot.read(place.path)
        first = self.standing.by_key.get(self.settings.key(file.real))
        if first and first.file.path == place.path:
            return Scope("always", workspace.cwd, first.text).doubted(self.prompt.doubt)
        if place.name in self.spec.folders:
            verdict = self.rule_scope(snapshot, place.path)
            carried = first and isinstance(verdict, Scope) and verdict.mode == "paths"
            return documents.already_sent(workspace, first) if first and carried else verdict
        if first:
            return documents.already_sent(workspace, first)
        if not (text := documents.capped(file)[0]):
            return EMPTY
        if place.owner in (workspace.cwd, self.settings.home):
            return Scope("always", workspace.cwd, text)
        if place.owner in documents.chain(snapshot, place.path):
            return Scope("folder", place.owner, text)
        if paths.inside(place.owner, workspace.cwd):
            name = next(filter(documents.ends_chain, paths.relative(place.owner, workspace.cwd).split("/")))
            return Reason("elsewhere", f"It lies under {name}/: Coddy enters no hidden folder, node_modules or vendor.")
        return Reason("elsewhere", "Coddy reads no documents above or beside the folder in which it starts.")

    def rule_scope(self, snapshot: Snapshot, path: str) -> Scope | Reason:
        if not (rule := self.rules.rules.get(path)):
            return self.rules.why_not(snapshot, path)
        scope = rule.entry.scope
        only = f"so it arrives only if a message says @rule:{rule.entry.name}."
        if scope.mode == "always" and self.blocks.rules not in self.printed:
            if self.prompt.doubt:
                return Reason("setting", f"Whether it is sent is not known. {self.prompt.doubt}", certain=False)
            return Reason("setting", f"The prompt template does not print {{{{.Rules}}}}, {only}")
        if scope.mode == "paths" and not self.prompt.scoped_rules:
            return Reason("setting", f"The prompt template does not name {{{{.Rules}}}}, {only}")
        if scope.mode == "always":
            return scope.doubted(self.prompt.doubt) if scope.text else _ONLY_NAME
        return scope

    def catalogue(self, snapshot: Snapshot) -> tuple[list[Entry], list[str]]:
        return [rule.entry for rule in self.rules.rules.values()], self.rules.footer(snapshot)

    def context(self, launch: Delivery, later: Sequence[Delivery]) -> tuple[Share, ...]:
        """Coddy's estimate of the rules counts all three blocks once, whatever the template prints."""
        rules = count(joined(*self.printed))
        attached = [delivery.text for delivery in later]
        return (
            Share("systemPrompt", "System prompt", max(0, launch.tokens - rules) if self.prompt.templated else None),
            Share("toolDefinitions", "Tool definitions", None),
            Share("rules", "Rules", rules, estimate(joined(*self.blocks))),
            Share("skills", "Skills", None),
            Share("mcp", "MCP", None),
            Share("subagents", "Subagents", 0, 0),
            Share("conversation", "Conversation", sum(map(count, attached)), sum(map(estimate, attached))),
        )


def _part(rule: CatalogueRule, reason: Reason) -> Part:
    return Part(rule.file, rule.entry.name, rule.entry.scope.text, reason)


def _always(rule: CatalogueRule) -> Part:
    part = _part(rule, USER if rule.entry.source == "user" else _ALWAYS)
    description = rule.entry.scope.description
    return replace(part, name=f"{part.name} ({description})") if description else part


AGENT = Coddy
