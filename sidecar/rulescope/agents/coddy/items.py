"""Coddy's skills, subagents and MCP servers, as its source and its manual give them."""

import hashlib
import os
import re
from collections.abc import Iterable
from typing import Any

from rulescope.agents.coddy.model import Coddy
from rulescope.agents.coddy.syntax import SPACE, split_name
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.items import USERS, Candidate, ItemModel, ItemStep, bad_header, built_in, shortened
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats import bom
from rulescope.formats.item_headers import read_header
from rulescope.formats.settings import dig, parse_json
from rulescope.workspace.file import File

_BLURB_BYTES = 160
_DESCRIPTION_CHARACTERS = 200
_DEFINITION_BYTES = 256 * 1024
_UNAPPROVED = "Coddy gives only its name, and refuses to start it, until you run `coddy agents trust`."


class CoddyItems(ItemModel):
    agent: Coddy

    def launch(self, step: ItemStep) -> str:
        """The skills that come with Coddy are met only once it has copied them to its home."""
        self.settings = self.agent.settings
        # Coddy counts the list of subagents as part of its system prompt.
        step.sizes["subagents"] = 0
        self.connect(step)
        return self.skills(step) + self.subagents(step)

    def folders(self, step: ItemStep, name: str, more: Iterable[str]) -> dict[str, Reason]:
        """The strongest first. A folder that is named twice counts at its stronger place."""
        workspace = step.workspace
        project = step.found_in(workspace.cwd)
        usual = [
            (paths.join(workspace.home, ".agents", name), USERS),
            (paths.join(workspace.cwd, ".agents", name), project),
            (paths.join(self.settings.home, name), USERS),
            (paths.join(workspace.cwd, ".coddy", name), project),
        ]
        configured = Reason("configured", "Coddy's config.yaml names its folder.")
        named = [(folder, configured) for folder in more if not step.snapshot.escapes(folder, self.settings.path)]
        strongest = {step.snapshot.real(folder): (folder, why) for folder, why in [*usual, *named]}
        return dict(pair for pair in reversed([*usual, *named]) if pair in strongest.values())

    def skills(self, step: ItemStep) -> str:
        found = []
        for folder, why in self.folders(step, "skills", self.settings.skill_folders).items():
            names = () if step.snapshot.escapes(folder, folder) else step.snapshot.names(folder)
            flat = (paths.join(folder, name) for name in names if split_name(name)[1])
            files = {*step.skill_files(folder), *filter(step.snapshot.is_file, flat)}
            for parts in sorted((paths.relative(path, folder).split("/") for path in files), reverse=True):
                path = paths.join(folder, *parts)
                is_own = os.path.basename(path).lower() == SKILL_FILE.lower()
                name = os.path.basename(os.path.dirname(path)) if is_own else split_name(path)[0] or parts[-1]
                if parts[0][0] != "." and (skill := step.load(Candidate("skill", name, path, why), _parse_skill)):
                    found.append(skill)
        off = step.snapshot.read(paths.join(self.settings.home, "skills", ".disabled")).text.split()
        entries = []
        for skill in sorted(step.first_of_each(found), key=lambda each: each.name):
            if skill.name in off:
                step.drop(skill, Reason("setting", "You have switched it off with `coddy skills disable`."))
            elif "Skills" not in self.agent.prompt.lists:
                step.hold(skill, Reason("awaits-call", "The prompt template does not print {{.Skills}}."))
            else:
                entries.append(step.tell(skill, f"- **`/{skill.name}`** {skill.description}\n"))
        return "".join(entries)

    def subagents(self, step: ItemStep) -> str:
        settings, found = self.settings, []
        for folder, why in self.folders(step, "agents", settings.subagent_folders).items():
            for path in step.walk(folder):
                *above, last = paths.relative(path, folder).split("/")
                name = above[-1] if above and last == "AGENT.md" else last.removesuffix(".md")
                if last.endswith(".md") and not any(part[0] == "." for part in (*above, last)):
                    candidate = Candidate("subagent", name.lower(), path, why)
                    if settings.subagent_trust == "deny" and paths.inside(folder, step.workspace.cwd):
                        step.drop(candidate, Reason("setting", "subagents.project_trust in Coddy's settings is deny."))
                    elif subagent := step.load(candidate, _parse_subagent):
                        found.append(subagent)
        found += [built_in("subagent", name) for name in ("explore", "general")]
        found.append(built_in("subagent", "crossreview")._replace(values={"hidden": True}))
        return "".join(self.entry(step, each) for each in sorted(step.first_of_each(found), key=lambda each: each.name))

    def entry(self, step: ItemStep, subagent: Candidate) -> str:
        whole, kept = subagent.description, _DESCRIPTION_CHARACTERS - 1
        is_cut = len(whole) > _DESCRIPTION_CHARACTERS
        text = f"- `{subagent.name}`: {' '.join((whole[:kept] + '…' if is_cut else whole).split())}\n"
        if not self.settings.has_subagents:
            step.drop(subagent, Reason("setting", "subagents.enable in Coddy's settings is false."))
        elif self.agent.subagent:
            step.drop(subagent, Reason("subagent", "By default one subagent cannot start another.", certain=False))
        elif subagent.values.get("hidden") or "Subagents" not in self.agent.prompt.lists:
            step.hold(subagent)
        elif not subagent.path:
            return step.tell(subagent, None)
        elif not self.is_approved(step, subagent.name, subagent.path):
            return step.tell(subagent, None, "name", Reason("awaits-approval", _UNAPPROVED))
        elif is_cut:
            return step.tell(subagent, text, "cut", shortened("Coddy", _DESCRIPTION_CHARACTERS, len(whole) - kept))
        else:
            return step.tell(subagent, text)
        return ""

    def is_approved(self, step: ItemStep, name: str, path: str) -> bool:
        if self.settings.subagent_trust == "allow" or not paths.inside(path, step.workspace.cwd):
            return True
        store = step.settings(paths.join(self.settings.home, "subagents-trust.json"), parse_json)
        receipts: Any = dig(store, "workspaces", step.workspace.cwd)
        wanted = (name, hashlib.sha256(step.snapshot.read(path).data).hexdigest())
        return isinstance(receipts, list) and wanted in ((dig(each, "name"), dig(each, "digest")) for each in receipts)

    def connect(self, step: ItemStep) -> None:
        project = paths.join(step.workspace.cwd, ".coddy", "mcp.json")
        files = (project, paths.join(self.settings.home, "mcp.json"))
        tables = {path: step.table_of_servers(path, step.settings(path, parse_json), self.spec.name) for path in files}
        for server in step.first_of_each(each for path in tables for each in step.servers(path, tables[path])):
            trust = self.settings.server_trust if server.path == project else "allow"
            if trust == "deny" or dig(tables[server.path or ""], server.name, "disabled") is True:
                step.drop(server, Reason("setting", "Coddy's settings switch it off."))
            elif trust == "allow":
                step.connect(server)
            else:
                text = "Coddy starts a project's server only after `coddy mcp trust`, which you may have run."
                step.hold(server, Reason("awaits-approval", text, certain=False))


def _parse_skill(found: Candidate, file: File) -> Candidate:
    """No header drops a skill, and its name is always its path's. Without a description, its first line serves."""
    header = read_header(file.text)
    if not file.text.startswith(("---\n", "---\r\n")):
        return found._replace(description=_blurb(file.text), body=file.text.strip(SPACE))
    description = "" if header.repeated else header.text("description").strip(SPACE)
    return found._replace(description=description or _blurb(header.body), body=header.body.strip(SPACE))


def _blurb(text: str) -> str:
    in_fence = False
    for line in (line.strip(SPACE) for line in text.split("\n")):
        if line.startswith("```"):
            in_fence = not in_fence
        elif not in_fence and line not in ("", "---") and not line.startswith("#"):
            data = line.encode()
            return line if len(data) <= _BLURB_BYTES else data[: _BLURB_BYTES - 3].decode(errors="replace") + "..."
    return "(no description)"


def _parse_subagent(found: Candidate, file: File) -> Candidate | Reason:
    if len(file.data) > _DEFINITION_BYTES:
        return bad_header("Coddy drops a subagent whose file is over 256 KiB.")
    header = read_header(file.text)
    name, description = header.text("name") or found.name, header.text("description").strip(SPACE)
    if not description or header.repeated or file.text.startswith(bom.BOM):
        text = "Coddy drops a subagent with no description in a valid header."
        return bad_header(text, key="description", line=header.line)
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        text = "Coddy drops a subagent whose name is not small letters, digits, - and _."
        return bad_header(text, key="name")
    hidden = {"hidden": header.values.get("hidden") is True}
    return found._replace(name=name, description=description, body=header.body.strip(SPACE), values=hidden)


ITEMS = CoddyItems
