"""Claude Code's items: its listings of subagents and skills, its output style, and what a subagent has of them."""

import os
from collections.abc import Mapping
from typing import Any, cast

from rulescope.agents.claude import subagents
from rulescope.agents.claude.items import built_in, headers, policy
from rulescope.agents.claude.items.servers import list_servers
from rulescope.agents.claude.items.skills import Skills
from rulescope.agents.claude.items.sources import Sources
from rulescope.agents.claude.layers import BARE, read_layers
from rulescope.agents.claude.model import Claude
from rulescope.agents.claude.syntax import mentions
from rulescope.agents.claude.window import LONG_SYSTEM, has_long_prompt, prompt_sizes
from rulescope.agents.helpers import not_for_subagent
from rulescope.agents.item_files import ItemFile
from rulescope.agents.items import Candidate, ItemModel, ItemStep
from rulescope.agents.items import built_in as built_in_item
from rulescope.agents.settings_keys import note_key
from rulescope.core import paths
from rulescope.core.items import Item
from rulescope.core.model import Action, Reason
from rulescope.core.tokens import count
from rulescope.formats.javascript import locale_key
from rulescope.workspace.snapshot import Snapshot

# Claude Code's own sentences: above and below the subagents, about an output style, and about a language.
SUBAGENTS_TOKENS, STYLE_TOKENS, LANGUAGE_TOKENS = 32, 22, 99
# The passage on coding in the long system prompt, which a user's own output style replaces.
CODING_TOKENS = 671
NOT_YET = Reason("awaits-always", "A subagent is told of the others only after its first step.")
NOT_CHOSEN = Reason("awaits-call", "It is sent only when the outputStyle setting names it.")
NO_ATTACHMENTS = Reason("setting", "With CLAUDE_CODE_DISABLE_ATTACHMENTS set, only a subagent is told of skills.")
NONE_LATER = Reason("setting", "With CLAUDE_CODE_DISABLE_ATTACHMENTS set, no skill arrives after launch.")


class ClaudeItems(ItemModel):
    has_nested_items = True

    def launch(self, step: ItemStep) -> str:
        self.layers = read_layers(step, self.agent)
        self.settings = cast(Claude, self.agent).settings
        has_memory = self.settings.memory_enabled and not self.settings.disabled
        step.sizes |= prompt_sizes(self.layers, has_memory=has_memory)
        sources, subagent = Sources(step, self.layers), self.agent.subagent
        self.denied = self.layers.unless("allowManagedPermissionRulesOnly").every("permissions", "deny")
        self.subagents = self._subagents(step, sources)
        main = next((each for each in self.subagents if each.name == self.layers.last("agent") and each.path), None)
        self.values = subagents.values_of(step.snapshot, subagent) if subagent else main.values if main else {}
        found = sources.skills_and_commands()
        self.subagents = policy.unless_refused(step, self.subagents, self._lacks("Agent"))
        if subagent:
            text = self._start_subagent(step, subagent, found)
        else:
            own, style, others = self._own_prompt(step, main), self._style(step, sources), self._list_subagents(step)
            text = own + (style + others if self.settings.attaches else others + style)
        allowed, _ = headers.tools_of(self.values)
        has_servers = allowed is None or any(tool.startswith("mcp__") for tool in allowed)
        list_servers(step, self.layers, sources.plugins, None if has_servers else self._withheld())
        text += self._list_skills(step, found)
        if not subagent and not self.layers.switch(BARE) and "workflow-authoring" not in self.skills.listed_at_launch:
            # Without that skill its tool is described at length, or is gone.
            step.sizes["tools"] = None
        return text

    def touch(self, step: ItemStep, path: str, action: Action) -> str:
        text = self._list_subagents(step)
        triggers = ("read", "write", "mention") if self.settings.follows_mentions else ("read", "write")
        if self.no_later_skills or action not in triggers or step.snapshot.is_folder(path):
            return text
        return text + self.skills.touch(step, path)

    def say(self, step: ItemStep, message: str) -> str:
        texts = []
        for path in filter(step.snapshot.is_file, map(step.workspace.locate, mentions(message))):
            step.trigger = step.workspace.label(path)
            texts.append(self.touch(step, path, "mention"))
        return "".join(texts)

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        reason = super().explain(snapshot, found)
        if reason.code != "elsewhere":
            return reason
        if found.kind == "skill" and self.no_later_skills:
            return self.no_later_skills
        if refusal := policy.refusal(self.layers, os.path.basename(found.place), found.owner):
            return refusal
        if found.kind == "command" and "skill.md" in map(str.lower, snapshot.names(os.path.dirname(found.path))):
            return Reason("not-followed", "It lies beside a SKILL.md, so Claude Code takes it for a part of that.")
        if "node_modules" in found.parts:
            return Reason("not-followed", "Claude Code passes over folders named node_modules.")
        is_below = found.owner != snapshot.workspace.cwd and paths.inside(found.owner, snapshot.workspace.cwd)
        if is_below and found.kind != "skill":
            return Reason("elsewhere", "Below the start folder, Claude Code finds only skills.")
        return reason

    def _subagents(self, step: ItemStep, sources: Sources) -> list[Candidate]:
        off = {name for variable, names in subagents.SWITCHES.items() if self.layers.switch(variable) for name in names}
        own = (built_in_item("subagent", name) for name in subagents.BUILT_IN if name not in off)
        found = step.first_of_each([*sources.subagents(), *own])
        kept = []
        for each in sorted(found, key=lambda each: locale_key(each.name)):
            if f"Agent({each.name})" in self.denied or f"Task({each.name})" in self.denied:
                step.drop(each, _denied(f"Agent({each.name})"))
            else:
                kept.append(each)
        return kept

    def _list_subagents(self, step: ItemStep) -> str:
        """Those of which the model has not been told."""
        lines = [step.wrap("subagent", prose_tokens=SUBAGENTS_TOKENS)] if self.subagents else []
        longer = subagents.LONG_ENTRIES if self.subagents and has_long_prompt(self.layers) else {}
        for each in self.subagents:
            if each.path:
                lines.append(step.tell(each, f"- {each.name}: {each.description} (Tools: {_tools(each.values)})\n"))
            else:
                tokens = longer.get(each.name, subagents.BUILT_IN[each.name].entry)
                lines.append(step.tell(each, f"- {each.name}: \n", prose_tokens=tokens))
        self.subagents = []
        return "".join(lines)

    def _list_skills(self, step: ItemStep, found: list[Candidate]) -> str:
        self.skills = Skills(step, self.layers)
        attaches = self.settings.attaches
        no_skills = self._lacks("Skill") if attaches or self.agent.subagent else NO_ATTACHMENTS
        self.no_later_skills = no_skills or (None if attaches else NONE_LATER)
        if not no_skills:
            return self.skills.launch(step, found, self.no_later_skills)
        for each in found:
            step.drop(each, no_skills)
        return ""

    def _lacks(self, tool: str) -> Reason | None:
        """Why the model does not have the tool by which it uses a kind of item, if it does not."""
        if self.layers.switch(BARE):
            return Reason("setting", f"With {BARE} set, Claude Code has no {tool} tool.")
        if tool in self.denied:
            return _denied(tool)
        allowed, disallowed = headers.tools_of(self.values)
        has = tool not in disallowed and (allowed is None or any(each.partition("(")[0] == tool for each in allowed))
        return None if has else self._withheld()

    def _withheld(self) -> Reason:
        if self.agent.subagent:
            return not_for_subagent(self.agent)
        return Reason("setting", "The agent setting names a subagent that does not have the tool for it.")

    def _start_subagent(self, step: ItemStep, subagent: Item, found: list[Candidate]) -> str:
        """Sizes its prompt, and returns the whole text of the skills that its header names."""
        for each in self.subagents:
            step.hold(each, NOT_YET)
        sizes = subagents.CUSTOM if subagent.path else subagents.BUILT_IN[subagent.name]
        has_usual_tools = "tools" not in step.sizes and (
            not subagent.path or headers.tools_of(self.values) == (None, [])
        )
        # A subagent's own memory and the guidance on it are not modelled.
        step.sizes["system"] = None if headers.keeps_notes(self.values) else sizes.system + (subagent.body_tokens or 0)
        step.sizes["tools"] = sizes.tools if has_usual_tools else None
        by_name = {each.name: each for each in reversed(found)}
        named = (by_name[name] for name in headers.names_in(self.values.get("skills")) if name in by_name)
        return "".join(step.wrap("skill", _preloaded(skill)) for skill in named)

    def _own_prompt(self, step: ItemStep, main: Candidate | None) -> str:
        """The settings that replace the system prompt or add to it."""
        if isinstance(language := self.layers.last("language"), str) and language:
            why = Reason("configured", "The language setting adds a passage to the system prompt.")
            found = Candidate("output-style", "language", self.layers.source("language"), why)
            step.tell(found, "", None, prose_tokens=LANGUAGE_TOKENS - 3 + 3 * count(language))
        if not main:
            return ""
        step.sizes["system"] = built_in.REPLACED_SYSTEM_TOKENS
        if headers.tools_of(main.values) != (None, []):
            step.sizes["tools"] = None
        why = Reason("configured", "The agent setting makes its text the system prompt.")
        return step.tell(main._replace(kind="output-style"), f"{main.body}\n", None, why)

    def _style(self, step: ItemStep, sources: Sources) -> str:
        styles = step.first_of_each(sources.styles())
        wanted = str(self.layers.last("outputStyle"))
        forced = (
            each for each in styles if each.why.code == "plugin" and headers.is_on(each.values, "force-for-plugin")
        )
        chosen = next(forced, None) or next((each for each in styles if each.name == wanted), None)
        for each in styles:
            if each is not chosen:
                step.hold(each, NOT_CHOSEN)
        why = Reason("configured", "It is the output style, so all of its text is sent.")
        reminder = STYLE_TOKENS if self.settings.attaches else 0
        if chosen:
            if step.sizes.get("system") == LONG_SYSTEM and not headers.is_on(chosen.values, "keep-coding-instructions"):
                step.sizes["system"] = LONG_SYSTEM - CODING_TOKENS
            text = f"# Output Style: {chosen.name}\n{chosen.body}\n"
            return step.tell(chosen, text, None, why, prose_tokens=reminder)
        if (name := wanted.capitalize()) in built_in.STYLES:
            tokens = reminder + built_in.STYLES[name]
            return step.tell(
                built_in_item("output-style", name), f"# Output Style: {name}\n", None, why, prose_tokens=tokens
            )
        # One that was dropped or not read has a row that says so.
        has_row = any(row.kind == "output-style" and row.state == "skipped" for row in step.items)
        source, is_name = self.layers.source("outputStyle"), isinstance(self.layers.last("outputStyle"), str)
        if source and is_name and name not in ("", "Default") and not has_row:
            note_key(
                step, source, ["outputStyle"], f"Claude Code finds no output style called {wanted}, so it uses none."
            )
        return ""


def _tools(values: Mapping[str, Any]) -> str:
    allowed, disallowed = headers.tools_of(values)
    if allowed is not None:
        return ", ".join(tool for tool in allowed if tool not in disallowed) or "None"
    return f"All tools except {', '.join(disallowed)}" if disallowed else "All tools"


def _preloaded(skill: Candidate) -> str:
    tags = f"<command-message>{skill.name}</command-message>\n<command-name>{skill.name}</command-name>\n"
    folder = f"Base directory for this skill: {os.path.dirname(skill.path or '')}\n\n" if skill.kind == "skill" else ""
    return f"{tags}<skill-format>true</skill-format>\n{folder}{skill.body}\n"


def _denied(permission: str) -> Reason:
    return Reason("setting", f"permissions.deny in Claude Code's settings holds {permission}.")
