"""Qwen Code's listings of subagents, skills and commands, and what changes its system prompt."""

import os
from collections.abc import Sequence

from rulescope.agents.gemini.own_prompt import own_prompt
from rulescope.agents.item_files import ItemFile
from rulescope.agents.items import ELSEWHERE, Candidate, ItemModel, ItemStep, over_budget
from rulescope.agents.items import built_in as built_in_item
from rulescope.agents.qwen import built_in
from rulescope.agents.qwen.model import Qwen
from rulescope.agents.qwen.sources import Sources
from rulescope.agents.qwen.syntax import escape_xml
from rulescope.agents.qwen.tools import bar_on, is_deferred, tools_are_usual
from rulescope.core import paths
from rulescope.core.model import Action, Reason
from rulescope.formats import javascript
from rulescope.workspace.snapshot import Snapshot

# Past this many characters in a list, each description but the built-in ones is cut to its first line.
BUDGET = 8000
# The sentences above the skills, above the commands, and above the skills that a file brings.
_SKILLS_TOKENS, _COMMANDS_TOKENS, _LATE_TOKENS = 33, 30, 33
_NOT_GIVEN = Reason("subagent", "This subagent is not told of it.")
_DEFERRED = Reason(
    "awaits-call", "tools.eager leaves the agent tool out, so it is listed once the model looks that up."
)
_CHOSEN = Reason("configured", "It is the output style, so all of its text is sent.")
_NOT_CHOSEN = Reason("awaits-call", "It is sent only when general.outputStyle in Qwen Code's settings names it.")


class QwenItems(ItemModel):
    agent: Qwen

    def launch(self, step: ItemStep) -> str:
        sources = Sources(self.agent, step)
        # The skills that wait for a file.
        self.waiting: list[Candidate] = []
        sources.servers()
        subagents, skills = sources.subagents(), sources.skills()
        commands = sources.commands(skills)
        name = self.agent.subagent.name if self.agent.subagent else None
        own = next((each.values for each in subagents if each.name == name), {})
        tools, barred = own.get("tools"), own.get("barred", ())
        has_all = (tools is None or "*" in tools) and self.agent.settings.switch != "QWEN_CODE_SIMPLE"
        text = "" if name else self.system_prompt(step, sources)
        if not tools_are_usual(self.agent.settings):
            step.sizes["tools"] = None
        if why := bar_on("agent", self.agent.settings):
            self.leave_out(step, subagents, why)
        elif not name and is_deferred("agent", self.agent.settings):
            for each in subagents:
                step.hold(each, _DEFERRED)
        elif (has_all or "agent" in (tools or ())) and "agent" not in barred:
            text += "".join(self.subagent_entry(step, each) for each in subagents)
        else:
            self.leave_out(step, subagents)
        if not has_all and "skill" not in (tools or ()):
            self.leave_out(step, [*skills, *commands])
            return text
        if why := bar_on("skill", self.agent.settings):
            # The first list is sent all the same. Those that would follow it are not.
            self.leave_out(step, [*(skill for skill in skills if skill.values.get("paths")), *commands], why)
            skills, commands = [skill for skill in skills if not skill.values.get("paths")], []
        skills, commands = self.listed(step, skills, commands)
        if name:
            return text + _list(step, [*skills, *commands], _SKILLS_TOKENS)
        # The main run hears of commands only once it has started, in a list of their own.
        return text + _list(step, skills, _SKILLS_TOKENS) + _list(step, commands, _COMMANDS_TOKENS)

    def touch(self, step: ItemStep, path: str, action: Action) -> str:
        cwd = step.workspace.cwd
        if not self.waiting or action not in self.spec.triggers or not paths.inside(path, cwd):
            return ""
        names = [paths.relative(each, cwd) for each in (path, step.snapshot.real(path)) if paths.inside(each, cwd)]
        new = [skill for skill in self.waiting if any(map(skill.values["glob"].matches, names))]
        if not new or self.agent.refuser(step, path, action):
            return ""
        self.waiting = [skill for skill in self.waiting if skill not in new]
        matched = [
            skill._replace(why=Reason("matched", f"{step.trigger} matches {', '.join(skill.values['paths'])}."))
            for skill in new
        ]
        return _list(step, matched, _LATE_TOKENS)

    def listed(
        self, step: ItemStep, skills: Sequence[Candidate], commands: Sequence[Candidate]
    ) -> tuple[list[Candidate], list[Candidate]]:
        """Those of which the model is told at launch, in order. The others get their rows."""
        offered = {skill.name: skill for skill in skills if not skill.values.get("is_hidden")}
        told: dict[str, list[Candidate]] = {"skill": [], "command": []}
        for each in sorted((*skills, *commands), key=lambda each: javascript.locale_key(each.name)):
            if each.values.get("is_hidden"):
                step.hold(each)
            elif each.kind == "command" and each.name in offered:
                text = f"The model is not told of it, since a skill is named {each.name} too."
                step.hold(each, Reason("awaits-call", text))
            elif patterns := each.values.get("paths"):
                step.hold(
                    each,
                    Reason("awaits-paths", f"It is listed after work on a file that matches {', '.join(patterns)}."),
                )
                self.waiting.append(each)
            else:
                told[each.kind].append(each)
        return told["skill"], told["command"]

    def subagent_entry(self, step: ItemStep, found: Candidate) -> str:
        tokens = 0 if found.path else built_in.SUBAGENTS[found.name].description
        return step.tell(found, f"- **{found.name}**: {found.description}\n", prose_tokens=tokens)

    def leave_out(self, step: ItemStep, items: Sequence[Candidate], why: Reason = _NOT_GIVEN) -> None:
        for each in items:
            step.drop(each, self.agent.settings.switched_off or why)

    def system_prompt(self, step: ItemStep, sources: Sources) -> str:
        """A prompt of one's own, or else the output style."""
        layers, styles = self.agent.settings.layers, sources.styles()
        prompt = own_prompt(step, layers, "QWEN_SYSTEM_MD", step.workspace.home)
        is_off = prompt or self.agent.settings.switch
        wanted = "" if is_off else str(layers.last("general", "outputStyle") or "").strip().lower()
        chosen = next((each for each in styles if each.name.lower() == wanted), None)
        for each in styles:
            if each is not chosen:
                step.hold(
                    each, Reason("awaits-call", "QWEN_SYSTEM_MD leaves no place for it.") if prompt else _NOT_CHOSEN
                )
        if prompt:
            step.sizes["system"] = self.agent.added_prose
            return step.tell(prompt._replace(body=None), prompt.body, None)
        if chosen:
            if not chosen.values["keeps"]:
                step.sizes["system"] = built_in.PROMPT_TOKENS - built_in.CODING_TOKENS + self.agent.added_prose
            return step.tell(chosen, f"# Output Style: {chosen.name}\n{chosen.body}\n", None, _CHOSEN)
        if tokens := built_in.STYLES.get(name := wanted.capitalize()):
            style = built_in_item("output-style", name)
            return step.tell(style, f"# Output Style: {name}\n", None, _CHOSEN, prose_tokens=tokens)
        return ""

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        reason, settings = super().explain(snapshot, found), self.agent.settings
        if reason is not ELSEWHERE or found.owner != snapshot.workspace.cwd:
            return reason
        return settings.switched_off or settings.distrust or reason


def _list(step: ItemStep, items: Sequence[Candidate], prose_tokens: int) -> str:
    if not items:
        return ""
    unseen = sum(built_in.SKILLS[each.name][1] for each in items if not each.path)
    size = unseen + javascript.length("".join(_entry(each, _description(each)) for each in items)) - 1
    text = step.wrap(items[0].kind, "<available_skills>\n", prose_tokens=prose_tokens)
    for each in items:
        whole = _description(each)
        kept = javascript.trim(_description(each, with_use=False).partition("\n")[0])
        if not each.path:
            text += step.tell(each, _entry(each, ""), prose_tokens=built_in.SKILLS[each.name][0])
        elif size <= BUDGET or step.state == "touch":
            text += step.tell(each, _entry(each, whole))
        elif lost := len(javascript.trim(whole)) - len(kept):
            why = over_budget("Qwen Code", f"{BUDGET:,} characters, so only a first line is kept", lost)
            text += step.tell(each, _entry(each, kept), "cut" if kept else "name", why)
        else:
            text += step.tell(each, _entry(each, kept))
    return text + step.wrap(items[0].kind, "</available_skills>\n")


def _description(found: Candidate, *, with_use: bool = True) -> str:
    if found.kind == "command":
        stand_in = f"Custom command from {os.path.basename(found.path or '')}"
        return f"{found.values.get('prefix', '')}{found.description or stand_in}"
    when = found.values.get("when") if with_use else ""
    return f"{found.description} — {when}" if when else found.description


def _entry(found: Candidate, description: str) -> str:
    level = found.values.get("level")
    whose, where = (f" ({level})", f"<location>\n{level}\n</location>\n") if level else ("", "")
    name, words = escape_xml(found.name), escape_xml(description)
    return f"<skill>\n<name>\n{name}\n</name>\n<description>\n{words}{whose}\n</description>\n{where}</skill>\n"


ITEMS = QwenItems
