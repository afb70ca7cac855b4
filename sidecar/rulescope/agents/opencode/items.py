"""opencode's items: every skill and subagent that permissions allow, in full, and prompts that replace its own."""

import html
import re
import unicodedata
from typing import NamedTuple, cast

from rulescope.agents.item_files import ItemFile
from rulescope.agents.items import Candidate, ItemModel, ItemStep, built_in
from rulescope.agents.opencode.definitions import Definition, Definitions
from rulescope.agents.opencode.model import Opencode
from rulescope.agents.opencode.permissions import Permission, allows, has_tool, in_order
from rulescope.agents.opencode.skills import find_skills
from rulescope.agents.opencode.window import chosen_model, prompt_sizes
from rulescope.core.model import Reason
from rulescope.workspace.snapshot import Snapshot

_UNORDERED = "Which of two files with one name in a folder opencode takes last is not known."


class BuiltIn(NamedTuple):
    # The sizes of its entry in the list of subagents, of its system prompt and of its tools.
    entry_tokens: int
    system_tokens: int
    tool_tokens: int


BUILT_IN_SUBAGENTS = {"explore": BuiltIn(101, 261, 2616), "general": BuiltIn(28, 1857, 3270)}
BUILT_IN_MAIN_AGENTS = ("build", "plan", "compaction", "title", "summary")
# The sizes of its own prose: a skill, the words before each list, those for an empty list and a missing description.
BUILT_IN_SKILL_TOKENS = 121
SKILLS_TOKENS, REFERENCES_TOKENS = 25, 12
NO_SKILLS_TOKENS, NO_DESCRIPTION_TOKENS = 6, 12
# What is left of the system prompt when an agent has a prompt of its own.
ENVIRONMENT_TOKENS = 92
# Unicode's usual order of the marks, all of which come before digits and letters.
_MARKS = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_ONLY_SELECTED = Reason("awaits-call", "It is a primary agent: its prompt replaces opencode's when you switch to it.")


class OpencodeItems(ItemModel):
    def launch(self, step: ItemStep) -> str:
        self.settings = settings = cast(Opencode, self.agent).settings
        self.definitions = definitions = Definitions(step, settings)
        subagent = self.agent.subagent
        self.name = subagent.name if subagent else definitions.main_agent
        running = definitions.agents.get(self.name, Definition())
        self.permissions = [Permission("*", "*", "deny")] if self.name == "explore" else []
        self.permissions += [*in_order(definitions.permission), *in_order(running.permission)]
        texts = [
            self.own_prompt(step, running),
            self.list_references(step),
            self.list_skills(step, find_skills(step, settings, definitions)),
            self.list_subagents(step),
        ]
        for command in definitions.commands.values():
            step.hold(_settled(step, command))
        for server in step.first_of_each(reversed(definitions.servers)):
            if definitions.server_switches.get(server.name) is False:
                step.drop(server, Reason("setting", "Its enabled is false."))
            else:
                step.connect(server)
        return "\n".join(filter(None, texts))

    def own_prompt(self, step: ItemStep, running: Definition) -> str:
        step.sizes |= prompt_sizes(chosen_model(step, self.settings)[1])
        if self.agent.subagent:
            sizes = BUILT_IN_SUBAGENTS.get(self.name, BUILT_IN_SUBAGENTS["general"])
            has_usual_tools = not running.permission and not self.definitions.permission and "tools" not in step.sizes
            step.sizes["tools"] = sizes.tool_tokens if has_usual_tools else None
            if self.name == "explore":
                step.sizes["system"] = sizes.system_tokens
        if not running.prompt or not running.prompt.body:
            return ""
        step.sizes["system"] = ENVIRONMENT_TOKENS
        why = Reason("configured", f"It is the prompt of the agent {self.name}, and replaces opencode's own.")
        return step.tell(running.prompt._replace(kind="output-style"), running.prompt.body, None, why)

    def list_references(self, step: ItemStep) -> str:
        entries = []
        for name in sorted(self.definitions.references, key=_collated):
            found, folder = self.definitions.references[name]
            why = found.why.doubted("" if folder else "The path of its checkout is not known, and is not counted.")
            entry = _entry("reference", name=name, path=folder or "", description=found.description)
            entries.append(step.tell(found, entry, reason=why))
        if not entries:
            return ""
        opening = step.wrap("output-style", "<available_references>\n", prose_tokens=REFERENCES_TOKENS)
        return "".join([opening, *entries, step.wrap("output-style", "</available_references>")])

    def list_skills(self, step: ItemStep, skills: list[Candidate]) -> str:
        entries, is_on = [], has_tool(self.permissions, "skill")
        for skill in sorted(skills, key=lambda skill: _collated(skill.name)):
            if not is_on or not allows(self.permissions, "skill", skill.name):
                step.drop(skill, self.denied("skill"))
            elif not skill.path:
                entries.append(step.tell(skill, "", prose_tokens=BUILT_IN_SKILL_TOKENS))
            elif "description" not in skill.values:
                text = "opencode does not list a skill that has no description. It comes only when you call it."
                step.hold(skill, Reason("header", text, key="description"))
            else:
                location = html.escape(skill.path).replace("&#x27;", "&#39;")
                entry = _entry("skill", name=skill.name, description=skill.description, location=location)
                entries.append(step.tell(skill, entry))
        if not entries:
            return step.wrap("skill", prose_tokens=SKILLS_TOKENS + NO_SKILLS_TOKENS) if is_on else ""
        opening = step.wrap("skill", "<available_skills>\n", prose_tokens=SKILLS_TOKENS)
        return "".join([opening, *entries, step.wrap("skill", "</available_skills>")])

    def list_subagents(self, step: ItemStep) -> str:
        agents = {name: Definition() for name in BUILT_IN_SUBAGENTS} | self.definitions.agents
        # A subagent can start others only if some permission names the tool.
        may_nest = not self.agent.subagent or any(each.tool == "task" for each in self.permissions)
        entries, is_on = [], may_nest and has_tool(self.permissions, "task")
        for name in sorted(agents, key=_collated):
            agent = agents[name]
            is_written = agent.prompt is not None or agent.description is not None
            is_primary = agent.mode == "primary" or (name in BUILT_IN_MAIN_AGENTS and not agent.mode)
            if is_primary and not is_written:
                continue
            found = (
                _settled(step, agent) if is_written or name not in BUILT_IN_SUBAGENTS else built_in("subagent", name)
            )
            found = found._replace(kind="output-style") if is_primary else found
            if agent.is_disabled:
                step.drop(found, Reason("setting", "Its disable is true."))
            elif is_primary:
                if name != self.name or not found.body:
                    step.hold(found, _ONLY_SELECTED)
            elif not is_on or not allows(self.permissions, "task", name):
                step.drop(found, self.denied("task"))
            elif agent.description is not None:
                entries.append(step.tell(found, f"- {name}: {agent.description}\n"))
            elif name in BUILT_IN_SUBAGENTS:
                step.tell(found, "", prose_tokens=BUILT_IN_SUBAGENTS[name].entry_tokens)
            else:
                text = "It has no description, so the model is told to leave it for you to call."
                why = found.why if found.why.code == "header" else Reason("header", text, key="description")
                entries.append(step.tell(found, f"- {name}: ", "name", why, prose_tokens=NO_DESCRIPTION_TOKENS))
        return "".join(entries)

    def denied(self, tool: str) -> Reason:
        if self.agent.subagent:
            return Reason("subagent", f"This subagent does not have the {tool} permission for it.")
        return Reason("setting", f"The {tool} permission denies it.")

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        if not self.settings.reads_project and found.place.startswith(".opencode/"):
            return Reason("setting", "OPENCODE_DISABLE_PROJECT_CONFIG turns the project's .opencode folders off.")
        return super().explain(snapshot, found)


def _settled(step: ItemStep, definition: Definition) -> Candidate:
    """The file that stands for a definition, after giving a row to each that it is merged over."""
    *earlier, last = definition.sources
    for each in earlier:
        if each.body is not None or "description" in each.values:
            label = step.workspace.label(last.path or "")
            text = f"{label} has the same name. Only the keys that it lacks come from here."
            hidden = Reason("hidden", text, winner=last.path)
            if _folder_of(each) and _folder_of(each) == _folder_of(last):
                hidden, last = hidden.doubted(_UNORDERED), last._replace(why=last.why.doubted(_UNORDERED))
            step.drop(each, hidden)
    return last._replace(description=definition.description or "", body=definition.prompt and definition.prompt.body)


def _folder_of(found: Candidate) -> str | None:
    """The configuration folder in which a Markdown file was found."""
    inner = re.search(r"[/\\](?:agent|command|mode)s?[/\\].*\.md$", found.path or "")
    return inner.string[: inner.start()] if inner else None


def _entry(tag: str, **fields: str) -> str:
    return f"  <{tag}>\n" + "".join(f"    <{key}>{text}</{key}>\n" for key, text in fields.items()) + f"  </{tag}>\n"


def _collated(name: str) -> tuple[list[int], str, str]:
    """A key for the order of JavaScript's `localeCompare`: by letter, then by accent, then small before capital."""
    spelled = unicodedata.normalize("NFD", name)
    letters = (letter for letter in spelled.lower() if not unicodedata.combining(letter))
    ranks = [_MARKS.index(letter) if letter in _MARKS else len(_MARKS) + ord(letter) for letter in letters]
    return ranks, spelled.lower(), spelled.swapcase()


ITEMS = OpencodeItems
