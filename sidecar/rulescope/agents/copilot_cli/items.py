"""Copilot CLI's items: skills and commands in one list with a budget, and subagents in the text of a tool."""

import json
import os
from typing import cast

from rulescope.agents.copilot_cli.item_headers import is_for_the_model
from rulescope.agents.copilot_cli.item_search import Skill, find_servers, find_skills, find_subagents
from rulescope.agents.copilot_cli.item_sources import ADDED, Sources
from rulescope.agents.copilot_cli.model import CopilotCli
from rulescope.agents.copilot_cli.subagents import BUILT_IN_SUBAGENTS, Start, start_of
from rulescope.agents.copilot_cli.syntax import escaped
from rulescope.agents.helpers import managed_folder
from rulescope.agents.items import Candidate, ItemModel, ItemStep, built_in, over_budget
from rulescope.core.model import Reason
from rulescope.formats import javascript

BUDGET_VARIABLE, USUAL_BUDGET = "SKILL_CHAR_BUDGET", 15_000
# The characters and the tokens of each one's entry.
BUILT_IN_SKILLS = {"customize-cloud-agent": (444, 98), "github-pr-media": (325, 76)}
# The words before the names that are past the budget, and before the custom subagents.
MORE_SKILLS_TOKENS = 8
CUSTOM_SUBAGENTS_TOKENS = 6
_ONLY_SELECTED = Reason("awaits-call", "The model is not told of it. It runs only when you select it with /agent.")


class CopilotCliItems(ItemModel):
    def launch(self, step: ItemStep) -> str:
        managed = managed_folder(
            self.agent,
            step.workspace,
            "/etc/github-copilot",
            macos="/Library/Application Support/GitHubCopilot",
            windows=r"C:\Program Files\GitHubCopilot",
        )
        sources = Sources(step, cast(CopilotCli, self.agent).home, managed)
        start = start_of(step.snapshot, self.agent.subagent)
        skills = self.enabled(step, sources, find_skills(step, sources, BUILT_IN_SKILLS))
        preloaded = {skill.found.name: skill.found for skill in skills if skill.found.name in start.skills}
        texts = [
            self.own_prompt(step, start),
            self.list_skills(step, skills, start),
            *(self.preload(step, preloaded[name]) for name in start.skills if name in preloaded),
            self.list_subagents(step, sources, start),
        ]
        find_servers(step, sources)
        return "\n".join(filter(None, texts))

    def own_prompt(self, step: ItemStep, start: Start) -> str:
        if not (subagent := self.agent.subagent):
            return ""
        step.sizes |= {"system": start.system_tokens, "tools": start.tool_tokens}
        if not subagent.body:
            return ""
        why = Reason("configured", "It is this subagent's own prompt.")
        return step.tell(Candidate("output-style", subagent.name, subagent.path, why), subagent.body, None)

    def enabled(self, step: ItemStep, sources: Sources, skills: list[Skill]) -> list[Skill]:
        kept, denied = [], sources.denied("disabledSkills")
        for found, source in skills:
            if found.name in sources.disabled_skills:
                label = step.workspace.label(sources.settings_path)
                step.drop(found, Reason("setting", f"disabledSkills in {label} turns it off."))
                continue
            if self.agent.subagent and source.why is ADDED:
                step.drop(found, Reason("subagent", "A subagent does not get the skills of an added folder."))
                continue
            if found.name in denied:
                doubt = "The project's disabledSkills names it. A run with -p lists it all the same; others may not."
                found = found._replace(why=found.why.doubted(doubt))
            kept.append(Skill(found, source))
        return kept

    def list_skills(self, step: ItemStep, skills: list[Skill], start: Start) -> str:
        written = step.workspace.env.get(BUDGET_VARIABLE, "")
        budget = int(written) if written.isdecimal() and len(written) < 20 else USUAL_BUDGET
        spent, entries = 0, []
        names: list[str] = []
        for found, source in skills:
            if not is_for_the_model(found):
                step.hold(found)
            elif not start.has_skills:
                step.drop(found, Reason("subagent", "This subagent does not have the skill tool."))
            else:
                entry = _entry(found, source.location) if found.path else ""
                size, prose_tokens = (javascript.length(entry), 0) if found.path else BUILT_IN_SKILLS[found.name]
                # After the first that does not fit, even a short one is only named.
                if (spent := spent + size) <= budget:
                    entries.append(step.tell(found, entry, prose_tokens=prose_tokens))
                else:
                    names.append(self.name_only(step, found, budget, is_first=not names))
        if not entries and not names:
            return ""
        opening = step.wrap("skill", "<available_skills>\n", prose_tokens=MORE_SKILLS_TOKENS if names else 0)
        closing = step.wrap("skill", "\n</available_skills>" if names else "</available_skills>")
        return "".join([opening, *entries, *names, closing])

    def name_only(self, step: ItemStep, found: Candidate, budget: int, *, is_first: bool) -> str:
        reason = over_budget(self.spec.name, f"{budget:,} characters", len(found.description))
        if not found.description:
            reason = Reason("budget", f"Only its name is listed, past a budget of {budget:,} characters.")
        return step.tell(found, found.name if is_first else f", {found.name}", "name", reason)

    def preload(self, step: ItemStep, skill: Candidate) -> str:
        """The whole of a skill that a subagent's header names. It is a row of its own, beside that of the listing."""
        why = Reason("configured", "The subagent's header names it under skills, so all of it is sent.")
        why = why.doubted("The names of any other files in its folder come too, and are not counted.")
        if not skill.path:
            return step.tell(skill, None, None, why)
        folder = f"Base directory for this skill: {os.path.dirname(skill.path)}"
        return step.tell(
            skill, f'<skill-context name="{skill.name}">\n{folder}\n\n{skill.body}\n</skill-context>', None, why
        )

    def list_subagents(self, step: ItemStep, sources: Sources, start: Start) -> str:
        entries, names = [], []
        for found in [*(built_in("subagent", name) for name in BUILT_IN_SUBAGENTS), *find_subagents(step, sources)]:
            if found.name in sources.disabled_subagents:
                label = step.workspace.label(sources.settings_path)
                step.drop(found, Reason("setting", f"subagents.disabledSubagents in {label} turns it off."))
            elif not is_for_the_model(found):
                step.hold(found, _ONLY_SELECTED)
            elif not start.has_subagents:
                step.drop(found, Reason("subagent", "This subagent does not have the task tool."))
            elif not found.path:
                step.tell(found, "", prose_tokens=BUILT_IN_SUBAGENTS[found.name].entry_tokens)
                names.append(found.name)
            else:
                is_shadowed = found.name in BUILT_IN_SUBAGENTS
                why = (
                    Reason("hidden", f"It is listed, but a call runs the built-in {found.name}.")
                    if is_shadowed
                    else None
                )
                entries.append(step.tell(found, f"- **{found.name}**: {found.description}", reason=why))
                names.append(found.name)
        if not names:
            return ""
        # The tool's schema names each once more.
        choices = json.dumps(names, ensure_ascii=False, separators=(",", ":"))
        choices = step.wrap("subagent", choices, prose_tokens=CUSTOM_SUBAGENTS_TOKENS if entries else 0)
        return "\n\n".join([*entries, choices])


def _entry(found: Candidate, location: str) -> str:
    fields = {"name": found.name, "description": escaped(found.description), "location": location}
    return "<skill>\n" + "".join(f"  <{tag}>{text}</{tag}>\n" for tag, text in fields.items()) + "</skill>\n"


ITEMS = CopilotCliItems
