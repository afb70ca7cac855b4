"""Gemini CLI's skills, subagents, commands and MCP servers, and a system prompt that takes the place of its own."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rulescope.agents.gemini.imports import squeezed
from rulescope.agents.gemini.item_syntax import parse_command, parse_skill, parse_subagent
from rulescope.agents.gemini.model import Gemini, cannot_start
from rulescope.agents.gemini.own_prompt import own_prompt
from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.agents.items import ELSEWHERE, USERS, Candidate, ItemModel, ItemStep, built_in
from rulescope.core import paths
from rulescope.core.items import ItemKind
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, strings
from rulescope.workspace.snapshot import Snapshot

# The tokens of each description. A skill's also has the path at which Gemini CLI is installed.
_BUILT_IN_SKILLS = {"skill-creator": 42 + 22, "antigravity-support": 52 + 24}
_BUILT_IN_SUBAGENTS = {"codebase_investigator": 68, "cli_help": 49, "generalist": 62}
# The passages round each list.
_SKILLS_TOKENS, _SUBAGENTS_TOKENS = 37, 377 + 71
_UNTRUSTED = Reason("setting", "Gemini CLI is set not to trust this folder, so it does not use it.")
_UNAPPROVED = Reason(
    "awaits-approval", "Gemini CLI lists a project's subagent once you have accepted it, and asks again after any edit."
)
_NOT_GIVEN = Reason("subagent", "This subagent is not told of it.")
_RACE = "Which of two in one folder wins changes from run to run."


class Source(NamedTuple):
    """A folder that may hold `skills`, `agents` and `commands`."""

    folder: str
    why: Reason
    # What goes before the name of a command that has a namesake.
    prefix: str


class GeminiItems(ItemModel):
    agent: Gemini

    def launch(self, step: ItemStep) -> str:
        self.settings = settings = self.agent.settings
        self.layers, self.extensions = settings.layers, self.agent.extensions
        self.user = Source(settings.home, USERS, "user.")
        own = Source(paths.join(step.workspace.cwd, ".gemini"), step.found_in(step.workspace.cwd), "workspace.")
        self.project = [own] if settings.trusted and own.folder != settings.home else []
        self.added = [Source(each.folder, each.why, f"{each.name}:") for each in self.extensions]
        # The lists that are left out of its own system prompt, each with the variable that says so.
        self.switched_off: dict[str, str] = {}
        self.commands(step)
        self.connect(step)
        subagents, skills = self.subagents(step), self.skills(step)
        name = self.agent.subagent.name if self.agent.subagent else None
        own_tools = next((each.values.get("tools", ()) for each in subagents if each.name == name), ())
        # Only the generalist has the main run's system prompt, and a subagent that can use skills gets a list too.
        prompt, lists = self.prompt(step) if name in (None, "generalist") else ("", [])
        if name == "generalist" or "*" in own_tools or "activate_skill" in own_tools:
            lists = [*lists, "AgentSkills"]
        return (
            prompt
            + self.list_subagents(step, subagents, lists.count("SubAgents"))
            + self.list_skills(step, skills, lists.count("AgentSkills"))
        )

    def prompt(self, step: ItemStep) -> tuple[str, list[str]]:
        """The text of a system prompt of one's own, and the lists that the one in force holds."""
        user = os.path.dirname(self.settings.home)
        if not (loaded := own_prompt(step, self.layers, "GEMINI_SYSTEM_MD", user)):
            switches = {"SubAgents": "GEMINI_PROMPT_AGENTCONTEXTS", "AgentSkills": "GEMINI_PROMPT_AGENTSKILLS"}
            self.switched_off = {
                name: variable
                for name, variable in switches.items()
                if (self.layers.variable(variable) or "").strip().lower() in ("0", "false")
            }
            return "", [name for name in switches if name not in self.switched_off]
        step.sizes["system"] = 0
        lists = r"\$\{(SubAgents|AgentSkills)\}"
        text = re.sub(r"\$\{(\w+)_ToolName\}", r"\1", re.sub(lists, "", loaded.body or ""))
        return step.tell(loaded._replace(body=None), squeezed(text), None), re.findall(lists, loaded.body or "")

    def skills(self, step: ItemStep) -> list[Candidate]:
        """The last with a name wins. `.agents` comes after `.gemini`."""
        folders = {paths.join(source.folder, "skills"): source.why for source in self.added}
        for source in (self.user, *self.project):
            folders |= {paths.join(source.folder, "..", name, "skills"): source.why for name in (".gemini", ".agents")}
        winners = {name: built_in("skill", name) for name in _BUILT_IN_SKILLS}
        for folder, why in folders.items():
            here: set[str] = set()
            for path in _skill_files(step, folder):
                name = os.path.basename(path.removesuffix(os.sep + SKILL_FILE))
                if skill := step.load(Candidate("skill", name, path, why), parse_skill):
                    if loser := winners.get(skill.name):
                        step.hide(loser, skill)
                    winners[skill.name] = skill._replace(why=why.doubted(_RACE if skill.name in here else ""))
                    here.add(skill.name)
        off = {name.lower() for name in self.layers.every("skills", "disabled")}
        all_off, kept = self.layers.last("skills", "enabled") is False, []
        for _, skill in sorted(winners.items()):
            if all_off or skill.name.lower() in off:
                key = "skills.enabled" if all_off else "skills.disabled"
                step.drop(skill, Reason("setting", f"{key} in Gemini CLI's settings switches it off."))
            else:
                kept.append(skill)
        return kept

    def subagents(self, step: ItemStep) -> list[Candidate]:
        """The first with a name wins, so none takes the place of a built-in one that is switched on."""
        found = [built_in("subagent", name) for name in _BUILT_IN_SUBAGENTS]
        for source in (*self.project, self.user, *self.added):
            found += _subagents_in(step, paths.join(source.folder, "agents"), source.why)
        accepted = step.settings(paths.join(self.settings.home, "acknowledgments", "agents.json"), parse_json)
        kept = []
        for each in found:
            if self.layers.last("experimental", "enableAgents") is False:
                step.drop(each, Reason("setting", "experimental.enableAgents in Gemini CLI's settings is false."))
            elif self.layers.last("agents", "overrides", each.name, "enabled") is False:
                step.drop(each, Reason("setting", "agents.overrides in Gemini CLI's settings switches it off."))
            elif each.why.code == "start" and dig(accepted, step.workspace.cwd, each.name) != _digest(step, each):
                if each.name in _BUILT_IN_SUBAGENTS and self.layers.last("agents", "overrides", each.name) is None:
                    step.hide(each, built_in("subagent", each.name))
                else:
                    step.hold(each, _UNAPPROVED)
            else:
                kept.append(each)
        return step.first_of_each(kept)

    def list_subagents(self, step: ItemStep, subagents: Sequence[Candidate], copies: int) -> str:
        entries = []
        for each in subagents:
            text = f"  <subagent>\n    <name>{each.name}</name>\n"
            text += f"    <description>{self.squeezed(each.description)}</description>\n  </subagent>\n"
            if not copies:
                self.leave_out(step, each, "SubAgents")
            elif not each.path:
                entries.append(step.tell(each, text, prose_tokens=_BUILT_IN_SUBAGENTS[each.name]))
            elif each.body is None:
                step.tell(each, None)
            else:
                why = Reason(each.why.code, f"{each.why.text} {cannot_start(each.body)}".strip())
                entries.append(step.tell(each, text, reason=why))
        return _listed(step, "subagent", entries, copies, _SUBAGENTS_TOKENS)

    def list_skills(self, step: ItemStep, skills: Sequence[Candidate], copies: int) -> str:
        entries = []
        for each in skills:
            text = f"  <skill>\n    <name>{each.name}</name>\n"
            text += f"    <description>{self.squeezed(each.description)}</description>\n"
            text += f"    <location>{each.path or ''}</location>\n  </skill>\n"
            if copies:
                entries.append(step.tell(each, text, prose_tokens=0 if each.path else _BUILT_IN_SKILLS[each.name]))
            else:
                self.leave_out(step, each, "AgentSkills")
        return _listed(step, "skill", entries, copies, _SKILLS_TOKENS)

    def squeezed(self, text: str) -> str:
        return text if self.agent.subagent else squeezed(text)

    def leave_out(self, step: ItemStep, found: Candidate, placeholder: str) -> None:
        text = f"The system prompt that GEMINI_SYSTEM_MD names has no ${{{placeholder}}}, so it is not listed."
        if variable := self.switched_off.get(placeholder):
            text = f"{variable} leaves the list out of the system prompt."
        if self.agent.subagent:
            step.drop(found, _NOT_GIVEN)
        else:
            step.hold(found, Reason("awaits-call", text))

    def commands(self, step: ItemStep) -> None:
        """None is listed to the model, and namesakes all stay, each under a longer name."""
        found: list[tuple[Candidate, str]] = []
        for source in (self.user, *self.project, *(self.added if self.settings.trusted else ())):
            folder = paths.join(source.folder, "commands")
            for path in (path for path in step.walk(folder) if path.endswith(".toml")):
                name = re.sub(r"[^A-Za-z0-9_./-]", "_", paths.relative(path, folder).removesuffix(".toml"))
                if command := step.load(Candidate("command", name.replace("/", ":"), path, source.why), parse_command):
                    found.append((command, source.prefix))
        counts = Counter(command.name for command, _ in found)
        for command, prefix in found:
            step.hold(command._replace(name=prefix + command.name) if counts[command.name] > 1 else command)

    def connect(self, step: ItemStep) -> None:
        servers = []
        for path, layer in reversed(self.layers.files.items()):
            servers += step.servers(path, dig(layer, "mcpServers"))
        for extension in self.extensions:
            servers += step.servers(extension.manifest, extension.servers)
        switches = step.settings(paths.join(self.settings.home, "mcp-server-enablement.json"), parse_json)
        allowlists = [names for layer in self.layers.files.values() if (names := strings(dig(layer, "mcp", "allowed")))]
        for server in step.first_of_each(servers):
            if not self.settings.trusted:
                step.drop(server, _UNTRUSTED)
            elif server.name in self.layers.every("mcp", "excluded") or not all(server.name in n for n in allowlists):
                step.drop(server, Reason("setting", "mcp.allowed or mcp.excluded in Gemini CLI's settings bars it."))
            elif dig(switches, server.name.lower().strip(), "enabled") is False:
                step.drop(server, Reason("setting", "You have switched it off with `gemini mcp disable`."))
            else:
                step.connect(server)

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        reason = super().explain(snapshot, found)
        if reason is not ELSEWHERE or found.owner != snapshot.workspace.cwd:
            return reason
        if not self.settings.trusted:
            return _UNTRUSTED
        return Reason("misnamed", "Gemini CLI passes over a folder of this name.") if found.kind == "skill" else reason


def _skill_files(step: ItemStep, folder: str) -> list[str]:
    top = [paths.join(folder, SKILL_FILE)] if SKILL_FILE in step.snapshot.names(folder) else []
    named = ((paths.relative(path, folder), path) for path in step.skill_files(folder))
    # Most often it meets them in this order.
    return top + [path for name, path in named if not name.startswith((".", "node_modules/"))][::-1]


def _subagents_in(step: ItemStep, folder: str, why: Reason) -> list[Candidate]:
    loaded = []
    for name in () if step.snapshot.escapes(folder, folder) else sorted(step.snapshot.names(folder)):
        found = Candidate("subagent", name.removesuffix(".md"), path := paths.join(folder, name), why)
        if not name.endswith(".md") or name.lower() == "readme.md":
            continue
        if name.startswith("_"):
            step.drop(found, Reason("setting", "Gemini CLI passes over a subagent whose file starts with _."))
        elif step.snapshot.is_link(path):
            step.drop(found, Reason("not-followed", "Gemini CLI does not follow a link to a subagent's file."))
        elif subagent := step.load(found, parse_subagent):
            loaded.append(subagent)
    return loaded


def _digest(step: ItemStep, subagent: Candidate) -> str:
    return hashlib.sha256(step.snapshot.read(subagent.path or "").text.encode()).hexdigest()


def _listed(step: ItemStep, kind: ItemKind, entries: list[str], copies: int, prose_tokens: int) -> str:
    """A row counts its entry once, so any further copy of the list is wrapping."""
    if not entries:
        return ""
    opening, closing = f"<available_{kind}s>\n", f"</available_{kind}s>\n"
    text = step.wrap(kind, opening, prose_tokens=prose_tokens) + "".join(entries) + step.wrap(kind, closing)
    prose_tokens += sum(item.prose_tokens for item in step.items if item.kind == kind)
    return text + "".join(step.wrap(kind, text, prose_tokens=prose_tokens) for _ in range(copies - 1))


ITEMS = GeminiItems
