"""Cline's items: skills by name alone, workflows, a tool for each subagent, and MCP servers."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from rulescope.agents.cline import SKILL_FOLDERS, documents, plugins
from rulescope.agents.cline.model import Cline
from rulescope.agents.cline.settings import managed_folders
from rulescope.agents.cline.subagents import allowed_skills, find_subagents, tool_names
from rulescope.agents.helpers import not_for_subagent
from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.agents.items import USERS, Candidate, ItemModel, ItemStep, built_in
from rulescope.agents.worktrees import git_root
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.settings import dig, parse_json
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

# The sizes of its own prose: the tool that lists the skills, each subagent's tool, and the subagents that it has.
SKILLS_TOOL_TOKENS, EMPTY_SKILLS_TOOL_TOKENS = 208, 205
SUBAGENT_TOOL_TOKENS = 53
BUILT_IN_SUBAGENTS = {"spawn_agent": 101, "ux_verifier": 223}
_MANAGED = Reason("configured", "Your organisation gives it to Cline.")
_BY_NAME = "Cline lists a skill's name, and never its description."


class ClineItems(ItemModel):
    def launch(self, step: ItemStep) -> str:
        self.settings = settings = cast(Cline, self.agent).settings
        # Unlike the rules, these come from the top of the repository.
        self.root = git_root(step.snapshot) or step.workspace.cwd
        self.project = step.found_in(self.root)
        self.managed = managed_folders(step, self.root)
        self.plugins = plugins.shared_plugins(step, settings)
        if settings.starts_in_plan_mode:
            step.sizes |= {"system": None, "tools": None}
        elif settings.searches_the_web or set(settings.disabled_tools) - {"skills", *BUILT_IN_SUBAGENTS}:
            step.sizes["tools"] = None
        folders = {paths.join(self.root, ".cline", "agents"): self.project}
        folders.setdefault(paths.join(settings.home, "agents"), USERS)
        subagents = find_subagents(step, folders)
        running = next((each for each in subagents if each.name == self.agent.target.subagent), None)
        skills = _last_of_each(step, self.skills(step))
        for workflow in _last_of_each(step, self.workflows(step)):
            if skill := next((skill for skill in skills if skill.name.lower() == workflow.name.lower()), None):
                step.hide(workflow, skill)
            else:
                step.hold(workflow)
        self.list_servers(step)
        texts = [self.own_prompt(step, running), self.list_skills(step, skills, running)]
        return "\n".join(filter(None, [*texts, self.list_subagents(step, subagents)]))

    def skills(self, step: ItemStep) -> Iterator[Candidate]:
        folders = {paths.join(self.root, name): self.project for name in SKILL_FOLDERS}
        for owner in (self.settings.home, paths.join(step.workspace.home, ".agents")):
            folders.setdefault(paths.join(owner, "skills"), USERS)
        for plugin in plugins.code_plugins(step, self.settings, self.root):
            folders.setdefault(paths.join(plugin.folder, "skills"), plugin.why)
        for folder, why in folders.items():
            yield from _skills_in(step, folder, why)
        for plugin in self.plugins:
            found = _skills_in(step, paths.join(plugin.folder, "skills"), plugin.why)
            for skill in sorted(found, key=lambda skill: javascript.locale_key(skill.name)):
                if reason := plugins.refusal(step, plugin, skill):
                    step.drop(skill, reason)
                else:
                    yield skill._replace(name=f"{plugin.name}:{skill.name}")
        for folder in self.managed:
            yield from _skills_in(step, paths.join(folder, "skills"), _MANAGED)

    def workflows(self, step: ItemStep) -> Iterator[Candidate]:
        folders = {
            paths.join(self.root, ".clinerules", "workflows"): self.project,
            paths.join(self.settings.documents, "Workflows"): USERS,
            paths.join(self.settings.home, "workflows"): USERS,
            paths.join(self.root, ".cline", "workflows"): self.project,
        }
        for folder, why in (folders | {paths.join(each, "workflows"): _MANAGED for each in self.managed}).items():
            for path in documents.markdown_files(step, folder):
                found = Candidate("command", os.path.splitext(os.path.basename(path))[0], path, why)
                if loaded := step.load(found, _parse):
                    yield loaded

    def own_prompt(self, step: ItemStep, running: Candidate | None) -> str:
        if not running:
            return ""
        step.sizes["system"] = 0
        why = Reason("configured", f"It is the prompt of the subagent {running.name}, and replaces Cline's own.")
        return step.tell(running._replace(kind="output-style", description="", body=None), running.body, None, why)

    def list_skills(self, step: ItemStep, skills: list[Candidate], running: Candidate | None) -> str:
        allowed = allowed_skills(running) if running else set()
        listed = []
        for skill in skills:
            name = skill.name.lower()
            if "skills" in self.settings.disabled_tools:
                step.hold(skill, Reason("setting", "disabledTools has skills, so it comes only when you call it."))
            elif allowed and allowed.isdisjoint((name, name.rpartition(":")[2])):
                step.drop(skill, not_for_subagent(self.agent))
            else:
                listed.append(skill)
        if not listed:
            # A subagent whose header has `skills` is given the tool even if there is none to list.
            is_given = running and "skills" in running.values and "skills" not in self.settings.disabled_tools
            return step.wrap("skill", prose_tokens=EMPTY_SKILLS_TOOL_TOKENS) if is_given else ""
        texts = [step.wrap("skill", prose_tokens=SKILLS_TOOL_TOKENS)]
        for skill in listed:
            entry = f" {skill.name.lower() if ':' in skill.name else skill.name}{'.' if skill is listed[-1] else ','}"
            texts.append(step.tell(skill, entry, "name", replace(skill.why, text=f"{skill.why.text} {_BY_NAME}")))
        return "".join(texts)

    def list_subagents(self, step: ItemStep, subagents: list[Candidate]) -> str:
        tools = dict(zip(tool_names(subagents), subagents, strict=True))
        tools |= {name: built_in("subagent", name) for name in BUILT_IN_SUBAGENTS}
        entries = []
        for tool, found in tools.items():
            # The verifier is started through the other built-in tool.
            if off := {tool, tool if found.path else "spawn_agent"}.intersection(self.settings.disabled_tools):
                step.drop(found, Reason("setting", f"disabledTools has {min(off)}."))
            elif self.agent.subagent and (self.agent.subagent.path or tool != "spawn_agent"):
                step.drop(found, not_for_subagent(self.agent))
            elif found.path:
                entry = f'{tool}\nUse the "{found.name}" subagent: {found.description}\n'
                entries.append(step.tell(found, entry, prose_tokens=SUBAGENT_TOOL_TOKENS))
            else:
                step.tell(found, "", prose_tokens=BUILT_IN_SUBAGENTS[tool])
        return "".join(entries)

    def list_servers(self, step: ItemStep) -> None:
        """A project cannot add one."""
        path = self.settings.servers_file
        table = step.table_of_servers(path, step.settings(path, parse_json), self.spec.name)
        servers = step.servers(path, table)
        keys = ("command", "url", "transport")
        bad = next((each for each in servers if not any(dig(table, each.name, key) for key in keys)), None)
        found = []
        for server in servers:
            if bad:
                text = f"{bad.name} has neither a command nor a url, so Cline takes no server from this file."
                step.drop(server, Reason("setting", text))
            else:
                found.append(server._replace(values={"disabled": dig(table, server.name, "disabled")}))
        for plugin in self.plugins:
            path = paths.join(plugin.folder, "mcp.json")
            own = step.servers(path, dig(step.settings(path, parse_json), "mcpServers"))
            found += [server._replace(name=f"{plugin.name}.{server.name}") for server in own]
        for server in step.first_of_each(found):
            if server.values.get("disabled") is True:
                step.drop(server, Reason("setting", "Its disabled is true."))
            elif self.agent.subagent:
                step.drop(server, not_for_subagent(self.agent))
            else:
                step.connect(server)

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        reason = super().explain(snapshot, found)
        if found.kind == "subagent" and reason.code == "misnamed" and found.path.endswith(".md"):
            # The text is in the right form already, and only the ending is wrong.
            return replace(reason, target=f"{found.path.removesuffix('.md')}.yml")
        return reason


def _skills_in(step: ItemStep, folder: str, why: Reason) -> Iterator[Candidate]:
    for entry in documents.entries(step, folder):
        is_own = os.path.basename(entry) == SKILL_FILE and not step.snapshot.is_link(entry)
        path = entry if is_own else os.path.join(entry, SKILL_FILE)
        found = Candidate("skill", os.path.basename(os.path.dirname(path)), path, why)
        if step.snapshot.exists(path) and (loaded := step.load(found, _parse)):
            yield loaded


def _parse(found: Candidate, file: File) -> Candidate | Reason:
    document = documents.parse(file.without_bom)
    if isinstance(document, Reason):
        return document
    description = document.values.get("description")
    if found.kind == "skill" and not isinstance(description, str | None):
        return documents.wrong("description", "text")
    return found._replace(
        name=document.name or found.name,
        why=document.off or found.why,
        description=javascript.trim(description) if isinstance(description, str) else "",
        body=document.body,
        values=document.values,
    )


def _last_of_each(step: ItemStep, found: Iterable[Candidate]) -> list[Candidate]:
    """The last with a name wins, in the position of the first. It does so even if its header switches it off."""
    every = list(found)
    winners = {each.name.lower(): each for each in every}
    for each in every:
        if (winner := winners[each.name.lower()]) is not each:
            step.hide(each, winner)
        elif each.why.code == "setting":
            step.drop(each, each.why)
    return [each for each in winners.values() if each.why.code != "setting"]


ITEMS = ClineItems
