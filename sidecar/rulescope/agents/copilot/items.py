"""The items of VS Code's Local harness. The list of skills is recorded; the rest is from the editor's own code."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from rulescope.agents.copilot import AGENT_FOLDERS, PROMPT_FOLDERS, SKILL_FOLDERS, SKILLS, SUBAGENTS, vscode
from rulescope.agents.copilot.model import Copilot
from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.agents.items import USERS, Candidate, ItemModel, ItemStep, shortened
from rulescope.core import paths
from rulescope.core.items import ItemKind
from rulescope.core.model import Reason
from rulescope.formats import bom, javascript
from rulescope.formats.settings import parse_jsonc
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

# For each kind, the setting that adds folders or turns them off, and the folders that it starts from.
FOLDERS: dict[ItemKind, tuple[str, tuple[str, ...]]] = {
    "skill": (
        SKILL_FOLDERS,
        (
            ".github/skills",
            ".agents/skills",
            ".claude/skills",
            "~/.copilot/skills",
            "~/.agents/skills",
            "~/.claude/skills",
        ),
    ),
    "command": (PROMPT_FOLDERS, (".github/prompts",)),
    "subagent": (AGENT_FOLDERS, (".github/agents", ".claude/agents", "~/.claude/agents", "~/.copilot/agents")),
}
MOST_DESCRIPTION_CHARACTERS = 1024
# The sentences that open each list.
SKILLS_PROSE_TOKENS, SUBAGENTS_PROSE_TOKENS = 69, 63
AT_THE_TOP = Reason("start", "It belongs to a workspace folder.")
_ONLY_SELECTED = Reason("awaits-call", "The model is not told of it. It runs only when you select it.")


class CopilotItems(ItemModel):
    def launch(self, step: ItemStep) -> str:
        self.on, self.profile = cast(Copilot, self.agent).on, cast(Copilot, self.agent).profile
        texts = [self.list_skills(step) if self.on[SKILLS] else "", self.list_subagents(step)]
        for command in self.markdown(step, "command", ".prompt.md"):
            step.hold(command)
        files = [paths.join(root.path, ".vscode/mcp.json") for root in step.workspace.roots]
        for path in [*files, paths.join(self.profile, "mcp.json")]:
            table = step.table_of_servers(path, step.settings(path, parse_jsonc), self.spec.name, "servers")
            for server in step.servers(path, table):
                step.connect(
                    server, server.why.doubted("Whether it is trusted and on is kept in the editor's own state.")
                )
        return "\n\n".join(filter(None, texts))

    def list_skills(self, step: ItemStep) -> str:
        found = (
            Candidate("skill", os.path.basename(path.removesuffix(os.sep + SKILL_FILE)), path, why)
            for folder, why in self.folders(step, "skill")
            for path in step.skill_files(folder)
        )
        entries = []
        for skill in step.first_of_each(filter(None, (step.load(each, _parse) for each in found))):
            whole = re.sub("<[^<>]+>", "", skill.description)
            kept = javascript.head(whole, MOST_DESCRIPTION_CHARACTERS)
            entry = vscode.entry("skill", name=skill.name, description=kept, file=skill.path or "")
            if skill.values.get("disable-model-invocation") == "true":
                step.hold(skill)
            elif kept != whole:
                why = shortened(self.spec.name, MOST_DESCRIPTION_CHARACTERS, len(whole) - len(kept))
                entries.append(step.tell(skill, entry, "cut", why))
            else:
                entries.append(_told(step, skill, entry, kept))
        return _wrapped(step, "skill", "skills", entries, SKILLS_PROSE_TOKENS)

    def list_subagents(self, step: ItemStep) -> str:
        entries = []
        for found in self.markdown(step, "subagent", ".md"):
            values = found.values
            is_offered = (
                values["infer"] == "true" if "infer" in values else values.get("disable-model-invocation") != "true"
            )
            if is_offered and self.on[SUBAGENTS]:
                hint = values.get("argument-hint", "")
                entry = vscode.entry("agent", name=found.name, description=found.description, argumentHint=hint)
                entries.append(_told(step, found, entry, found.description))
            else:
                step.hold(found, _ONLY_SELECTED)
        return _wrapped(step, "subagent", "agents", entries, SUBAGENTS_PROSE_TOKENS)

    def markdown(self, step: ItemStep, kind: ItemKind, ending: str) -> Iterator[Candidate]:
        # The profile keeps all kinds in one folder, so there an agent's name must say what it is.
        profile = paths.join(self.profile, "prompts")
        for folder, why in [*self.folders(step, kind), (profile, USERS)]:
            wanted = ".agent.md" if folder == profile and kind == "subagent" else ending
            for path in step.walk(folder):
                name = os.path.basename(path)
                if os.path.dirname(path) == folder and name.endswith(wanted) and name != "README.md":
                    found = Candidate(kind, name.removesuffix(ending).removesuffix(".agent"), path, why)
                    yield from filter(None, [step.load(found, _parse)])

    def folders(self, step: ItemStep, kind: ItemKind) -> list[tuple[str, Reason]]:
        """Those of the workspace, and then the user's."""
        workspace, (setting, usual) = step.workspace, FOLDERS[kind]
        named_by = paths.join(workspace.roots[0].path, ".vscode", "settings.json")
        locations = {**dict.fromkeys(usual, True), **self.on[setting]}
        found: dict[str, Reason] = {}
        for name in sorted((name for name in locations if locations[name] is True), key=lambda name: name[:2] == "~/"):
            is_users = name.startswith("~/")
            why = (USERS if is_users else AT_THE_TOP) if name in usual else Reason("configured", f"{setting} adds it.")
            why = why.doubted("Whether a subagent is told of it is unconfirmed." if self.agent.subagent else "")
            for owner in [workspace.home] if is_users else cast(Copilot, self.agent).tops:
                folder = paths.join(owner, name.removeprefix("~/"))
                if name not in usual and step.snapshot.escapes(folder, named_by):
                    text = f"{name} lies outside this untrusted workspace, so Rulescope did not read it."
                    step.note("not-read", named_by, None, text, target=folder, certain=False)
                elif re.search(r"[*?{\[]", name):
                    text = f"{setting} holds the pattern {name}. What it finds is not known."
                    step.note("not-read", named_by, None, text, certain=False)
                else:
                    found.setdefault(folder, why)
        return list(found.items())

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        setting, usual = FOLDERS.get(found.kind, ("", ()))
        if found.place in usual and found.kind == "skill" and not self.on[SKILLS]:
            return Reason("setting", f"The setting {SKILLS} is off.")
        if found.place in usual and self.on[setting].get(found.place) is False:
            return Reason("setting", f"The setting {setting} turns this folder off.")
        return super().explain(snapshot, found)


def _parse(found: Candidate, file: File) -> Candidate:
    values, body = vscode.read_texts(file.text)
    name, doubt = values.get("name") or found.name, ""
    if found.kind == "skill" and name != found.name:
        name, doubt = found.name, "Its name is not its folder's. This version takes the folder's; others drop it."
    elif file.text.startswith(f"{bom.BOM}---"):
        found = found._replace(why=Reason("header", "A byte-order mark hides its header from VS Code.", line=1))
    description = values.get("description", "")
    return found._replace(name=name, why=found.why.doubted(doubt), description=description, body=body, values=values)


def _told(step: ItemStep, found: Candidate, entry: str, description: str) -> str:
    if description:
        return step.tell(found, entry)
    why = replace(found.why, text=f"VS Code finds no description in its header. {found.why.text}")
    return step.tell(found, entry, "name", why)


def _wrapped(step: ItemStep, kind: ItemKind, tag: str, entries: list[str], prose_tokens: int) -> str:
    if not entries:
        return ""
    return "".join([step.wrap(kind, f"<{tag}>\n", prose_tokens=prose_tokens), *entries, step.wrap(kind, f"</{tag}>")])


ITEMS = CopilotItems
