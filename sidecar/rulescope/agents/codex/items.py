"""Codex's skills, subagents and MCP servers, and the settings that replace or extend its system prompt."""

import os
import re
from typing import Any, NamedTuple

from rulescope.agents.codex.listing import BUILT_IN_SKILLS, Entry, list_skills
from rulescope.agents.codex.model import WHITESPACE, Codex
from rulescope.agents.codex.roles import find_roles, list_roles
from rulescope.agents.codex.settings import locate
from rulescope.agents.codex.skills import manifest, prefix, skills_in
from rulescope.agents.codex.window import model_of
from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.agents.items import ELSEWHERE, USERS, Candidate, ItemModel, ItemStep, built_in
from rulescope.agents.settings_keys import peek
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, parse_toml, strings
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

_MOST_CONFIGURED_TOKENS = 10_000
# This model is also told how to use skills, at some length.
_OLD_MODEL, _HOW_TO_TOKENS = "gpt-5.5", 551
# Each of these, when off, takes a passage out of the system prompt.
_PASSAGES = ("include_permissions_instructions", "include_environment_context")
_MANAGED = Reason("user", "It comes from this machine's administrator, and is offered in every workspace.")
_NOT_TRUSTED = Reason("setting", "Codex ignores this .codex folder's settings until you trust the project.")
_SWITCHED_OFF = Reason("setting", "A skills.config entry in Codex's settings switches it off.")
_POLICY = "Its agents/openai.yaml, which Rulescope does not read, can keep it off the list."


class Layer(NamedTuple):
    """A config.toml, and why what it brings is listed."""

    path: str
    values: Any
    why: Reason


class CodexItems(ItemModel):
    agent: Codex

    def launch(self, step: ItemStep) -> str:
        self.settings = self.agent.settings
        self.layers = [
            Layer(path, peek(step.snapshot, path, parse_toml), self.why(step, path)) for path in self.settings.files
        ]
        self.user = next(layer for layer in self.layers if layer.path == paths.join(self.settings.home, "config.toml"))
        path = paths.join(self.settings.managed, "requirements.toml")
        self.required = Layer(path, step.settings(path, parse_toml), _MANAGED)
        roles = find_roles(step, self.layers)
        # A subagent's own file is one more layer, of which Codex takes only a few keys.
        own = roles.get(self.agent.subagent.name) if self.agent.subagent else None
        self.own = [Layer(own.path, own.values, own.why)] if own and own.path else []
        self.plugins = self.installed(step)
        self.connect(step)
        self.recall(step)
        texts = [list_roles(step, roles, self.unlisted()), *self.prompts(step), self.skills(step)]
        return "\n".join([*texts, *self.managed_prompt(step)])

    def why(self, step: ItemStep, path: str) -> Reason:
        """For a config.toml or a folder of skills, either of which lies two levels below its owner."""
        folder = os.path.dirname(path)
        outer = {self.settings.managed: _MANAGED, self.settings.home: USERS}
        return outer.get(folder) or step.found_in(os.path.dirname(folder))

    def last(self, kind: type, *keys: str) -> tuple[Any, Layer]:
        """The value in force, or None, and its layer."""
        layers = [*self.layers, *self.own, *([self.required] if keys[0] == "features" else [])]
        values = ((dig(layer.values, *keys), layer) for layer in reversed(layers))
        return next((pair for pair in values if type(pair[0]) is kind), (None, self.user))

    def is_off(self, *keys: str) -> bool:
        return self.last(bool, *keys)[0] is False

    def unlisted(self) -> Reason | None:
        if self.is_off("agents", "enabled"):
            return Reason("setting", "Codex's config.toml sets agents.enabled to false.")
        if (model := self.last(str, "model")[0]) in (_OLD_MODEL, "gpt-5.6-luna"):
            return Reason("awaits-call", f"With {model}, the first request lists no subagents.")
        return None

    def prompts(self, step: ItemStep) -> list[str]:
        def tell(key: str, path: str, effect: str, text: str) -> str:
            why = Reason("configured", f"Codex's {key} {effect} its system prompt.")
            return step.tell(Candidate("output-style", key, path, why), text, None)

        texts = []
        (name, naming), (inline, holding) = self.last(str, "model_instructions_file"), self.last(str, "instructions")
        if name:
            path = locate(step, name, os.path.dirname(naming.path))
            found = Candidate("output-style", "model_instructions_file", path, naming.why)
            if loaded := step.load(found, _parse_prompt, via=naming.path):
                texts.append(tell(found.name, path, "replaces", loaded.body or ""))
        elif inline:
            texts.append(tell("instructions", holding.path, "replaces", inline))
        model = self.settings.model
        is_resized = any(map(self.is_off, _PASSAGES)) or self.last(str, "personality")[0] == "none"
        # An untrusted project gets other words on permissions.
        is_resized = is_resized or self.settings.untrusted
        step.sizes["system"] = None if is_resized else model.system - (model.base if texts else 0)
        step.sizes["tools"] = None if self.agent.subagent else model.tools
        added, layer = self.last(str, "developer_instructions")
        return [*texts, tell("developer_instructions", layer.path, "extends", added)] if added else texts

    def managed_prompt(self, step: ItemStep) -> list[str]:
        key, tag = "additional_developer_instructions", "managed_developer_instructions"
        text = dig(self.required.values, key)
        if not isinstance(text, str) or not text.strip(WHITESPACE):
            return []
        why = Reason("configured", f"The administrator's {key} extends Codex's system prompt.")
        return [step.tell(Candidate("output-style", key, self.required.path, why), f"<{tag}>\n{text}\n</{tag}>", None)]

    def recall(self, step: ItemStep) -> None:
        """Codex rewrites this file as it starts, so what it will hold is not known."""
        path = paths.join(self.settings.home, "memories", "memory_summary.md")
        if self.last(bool, "features", "memories")[0] and step.snapshot.is_file(path):
            why = Reason("configured", "With features.memories on, Codex adds it to its system prompt.")
            found = Candidate("output-style", "memories", path, why.doubted("Codex rewrites it as it goes."))
            if not self.is_off("memories", "use_memories"):
                step.tell(found, None, None)

    def skills(self, step: ItemStep) -> str:
        home, configs = self.settings.home, reversed(self.settings.configs)
        ours = {paths.join(home, "skills"): USERS, paths.join(step.workspace.home, ".agents", "skills"): USERS}
        folders = [paths.join(os.path.dirname(config), "skills") for config in configs]
        shared = [paths.join(folder, ".agents", "skills") for folder in self.settings.chain]
        whys = ours | {folder: why for plugin, why in self.plugins for folder in _skill_folders(step, plugin)}
        system = paths.join(step.snapshot.real(home), "skills", ".system")
        managed = paths.join(self.settings.managed, "skills")
        order = dict.fromkeys([*folders, *ours, system, managed, *whys, *shared])
        entries: list[Entry] = []
        for folder in order:
            if folder != system:
                entries += self.entries(step, folder, whys.get(folder) or self.why(step, folder))
            elif not self.is_off("skills", "bundled", "enabled"):
                entries += [
                    Entry(built_in("skill", name), system, paths.join(system, name, SKILL_FILE))
                    for name in BUILT_IN_SKILLS
                ]
        entries = self.visible(step, entries)
        roots = list(dict.fromkeys(_alias_root(entry, entries, home) for entry in entries))
        entries.sort(key=lambda entry: _rank(step, entry.skill, managed))
        if entries and self.last(str, "model")[0] == _OLD_MODEL:
            step.wrap("skill", prose_tokens=_HOW_TO_TOKENS)
        return list_skills(step, entries, roots, self.budget(), self.is_off("features", "omit_skill_descriptions"))

    def entries(self, step: ItemStep, folder: str, why: Reason) -> list[Entry]:
        snapshot, entries = step.snapshot, []
        found = skills_in(snapshot, folder)
        step.stops += found.stops
        if not found:
            return []
        from rulescope.agents.codex.skill_header import parse_skill

        root = snapshot.real(folder)
        for path in found:
            own = os.path.dirname(path)
            candidate = Candidate("skill", os.path.basename(own), path, why)
            if snapshot.is_link(path):
                text = "Codex follows a link to a skill's folder, but not a SKILL.md that is itself a link."
                step.drop(candidate, Reason("not-followed", text))
            elif skill := step.load(candidate, parse_skill):
                has_policy = "agents" in snapshot.names(own) and snapshot.is_file(f"{own}/agents/openai.yaml")
                name = prefix(snapshot, os.path.dirname(snapshot.real(own))) + skill.name
                skill = skill._replace(name=name, why=why.doubted(_POLICY if has_policy else ""))
                entries.append(Entry(skill, root, root + path[len(folder) :]))
        return entries

    def visible(self, step: ItemStep, entries: list[Entry]) -> list[Entry]:
        """Those that go on the list. Namesakes all do, but a file only once."""
        real = step.snapshot.real
        kept = step.first_of_each(
            (entry.skill for entry in entries), lambda skill: real(skill.path) if skill.path else skill.name
        )
        firsts = {skill.path or skill.name for skill in kept}
        # Only the user's entries have any effect.
        switches: dict[str, tuple[int, bool]] = {}
        for layer in (self.user, *self.own):
            tables = dig(layer.values, "skills", "config")
            for table in tables if isinstance(tables, list) else ():
                name, path = dig(table, "name"), dig(table, "path")
                key = real(locate(step, path, os.path.dirname(layer.path))) if isinstance(path, str) else name
                if isinstance(key, str):
                    switches[key] = (len(switches), dig(table, "enabled") is False)
        visible = []
        for entry in (entry for entry in entries if (entry.skill.path or entry.skill.name) in firsts):
            if max(switches.get(key, (-1, False)) for key in (entry.skill.name, real(entry.path)))[1]:
                step.drop(entry.skill, _SWITCHED_OFF)
            elif self.is_off("skills", "include_instructions"):
                step.hold(entry.skill, Reason("awaits-call", "With skills.include_instructions off, none is listed."))
            else:
                visible.append(entry)
        return visible

    def budget(self) -> int:
        if tokens := self.last(int, "skills", "max_context_tokens")[0]:
            return int(min(tokens, _MOST_CONFIGURED_TOKENS))
        model = model_of(self.last(str, "model")[0], self.last(int, "model_context_window")[0])
        return max(1, model.window // 50)

    def installed(self, step: ItemStep) -> list[tuple[str, Reason]]:
        """The folder of each plugin that is switched on, at its newest version."""
        plugins = []
        tables = (dig(layer.values, "plugins") for layer in self.layers if not self.is_off("features", "plugins"))
        for key in sorted({key for table in tables if isinstance(table, dict) for key in table}):
            named = re.fullmatch(r"(\w[\w.-]*)@(\w[\w.-]*)", key)
            if named and not self.is_off("plugins", key, "enabled"):
                folder = paths.join(self.settings.home, "plugins", "cache", named[2], named[1])
                if versions := step.snapshot.names(folder):
                    why = Reason("plugin", f"It comes with your plugin {named[1]}.")
                    plugins.append((paths.join(folder, max(versions, key=_newness)), why))
        return plugins

    def connect(self, step: ItemStep) -> None:
        """Tables of one name are merged, so a server's row goes to the last file that names it."""
        snapshot, servers = step.snapshot, []
        for layer in reversed(self.layers):
            servers += step.servers(layer.path, dig(layer.values, "mcp_servers"))
        for plugin, _ in self.plugins:
            path = paths.join(plugin, ".mcp.json")
            servers += step.servers(path, dig(step.settings(path, parse_json), "mcpServers"))
        for server in step.first_of_each(servers):
            if self.is_off("mcp_servers", server.name, "enabled"):
                step.drop(server, Reason("setting", "Codex's config.toml sets its enabled to false."))
            elif dig(self.required.values, "mcp_servers") is not None:
                step.connect(server, server.why.doubted("The administrator's requirements.toml may not allow it."))
            else:
                step.connect(server)
        for path in self.settings.ignored:
            for server in step.servers(path, dig(peek(snapshot, path, parse_toml), "mcp_servers")):
                step.drop(server, _NOT_TRUSTED)

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        reason = super().explain(snapshot, found)
        if reason is not ELSEWHERE:
            return reason
        if found.kind == "subagent" and paths.join(found.owner, ".codex", "config.toml") in self.settings.ignored:
            return _NOT_TRUSTED
        if found.kind == "skill" and any(part.startswith(".") for part in found.parts):
            return Reason("misnamed", "Codex passes over a folder whose name starts with a dot.")
        return reason


def _parse_prompt(found: Candidate, file: File) -> Candidate | Reason:
    text = file.text.strip(WHITESPACE)
    return (
        found._replace(body=text) if text else Reason("empty", "It has no text, so Codex does not start.", halts=True)
    )


def _skill_folders(step: ItemStep, plugin: str) -> list[str]:
    if not (path := manifest(step.snapshot, plugin)):
        return []
    named = dig(step.settings(path, parse_json), "skills")
    names = strings([named] if isinstance(named, str) else named) or ["skills"]
    return [folder for name in names if paths.inside(folder := paths.join(plugin, name), plugin)]


def _newness(version: str) -> tuple[bool, list[int]]:
    return version == "local", [int(number) for number in re.findall(r"[0-9]{1,9}", version)]


def _alias_root(entry: Entry, entries: list[Entry], home: str) -> str:
    """A plugin with one skill has no short name of its own, and shares its marketplace's."""
    cache = paths.join(home, "plugins", "cache")
    if paths.inside(entry.root, cache) and sum(other.root == entry.root for other in entries) == 1:
        return paths.join(cache, paths.relative(entry.root, cache).partition("/")[0])
    return entry.root


def _rank(step: ItemStep, skill: Candidate, managed: str) -> tuple[int, str, str]:
    """Codex's own come first and the user's last, so those are the first to be left out."""
    is_managed = skill.path and paths.inside(skill.path, managed)
    scope = 1 if is_managed else {"built-in": 0, "start": 2}.get(skill.why.code, 3)
    return scope, skill.name, step.snapshot.real(skill.path) if skill.path else ""


ITEMS = CodexItems
