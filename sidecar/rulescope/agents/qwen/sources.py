"""Where Qwen Code looks for items, and which of those that it finds it keeps."""

import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from rulescope.agents.gemini.layers import from_home, parse_commented
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.items import USERS, Candidate, ItemStep
from rulescope.agents.items import built_in as built_in_item
from rulescope.agents.qwen import built_in
from rulescope.agents.qwen.item_syntax import parse_command, parse_skill, parse_style, parse_subagent
from rulescope.agents.qwen.model import Qwen
from rulescope.core import paths
from rulescope.core.items import ItemKind
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_jsonc
from rulescope.workspace.file import File

_ADDED = Reason("configured", "skills.directories in Qwen Code's settings adds its folder.")
_UNAPPROVED = Reason("awaits-approval", "Qwen Code starts a project's server once you have approved it.")


class Sources:
    def __init__(self, agent: Qwen, step: ItemStep) -> None:
        self.step, self.settings, self.layers = step, agent.settings, agent.settings.layers
        self.extensions = agent.extensions
        cwd = step.workspace.cwd
        # Each maps a folder that may hold `skills`, `agents` and the like to the reason for what is in it.
        self.user = {self.settings.home: USERS}
        self.project = {paths.join(cwd, ".qwen"): step.found_in(cwd)} if cwd != step.workspace.home else {}
        # In safe mode, commands are all that it still reads.
        self.with_commands = {} if self.settings.switch == "QWEN_CODE_SIMPLE" else self.user | self.project
        if self.settings.switch:
            self.user, self.project = {}, {}

    def skills(self) -> list[Candidate]:
        """The first with a name wins. Each one's `level` says whose it is."""
        step, found = self.step, []
        for level, folder, why, prefix, named_by in self._skill_folders():
            for path in [] if named_by and step.snapshot.escapes(folder, named_by) else step.skill_files(folder):
                name = os.path.basename(path.removesuffix(os.sep + SKILL_FILE))
                if skill := step.load(Candidate("skill", name, path, why), parse_skill):
                    found.append(skill._replace(name=prefix + skill.name, values={**skill.values, "level": level}))
        if self.settings.switch != "QWEN_CODE_SIMPLE":
            found += [built_in_item("skill", name)._replace(values={"level": "bundled"}) for name in built_in.SKILLS]
        levels = self._names("skills", "disabledLevels")
        found = self._without(found, "skills.disabledLevels", lambda each: each.values["level"] in levels)
        found = step.first_of_each(found)
        by_default = self._names("skills", "defaultDisabled") - self._names("skills", "enabled")
        for key, names in (("disabled", self._names("skills", "disabled")), ("defaultDisabled", by_default)):
            found = self._without(found, f"skills.{key}", _is_among(names))
        return found

    def _skill_folders(self) -> Iterator[tuple[str, str, Reason, str, str | None]]:
        """Each with its level, the reason for what is in it, what goes before a name, and the file that names it."""
        workspace = self.step.workspace
        for level, own, owner in (("project", self.project, workspace.cwd), ("user", self.user, workspace.home)):
            for folder, why in own.items():
                yield level, paths.join(folder, "skills"), why, "", None
                yield level, paths.join(owner, ".agents", "skills"), why, "", None
        for name in dict.fromkeys(self.layers.every("skills", "directories") if self.user else ()):
            yield "user", from_home(name.strip(), workspace.home, workspace.cwd), _ADDED, "", self.layers.project
        for each in self.extensions:
            yield "extension", paths.join(each.folder, "skills"), each.why, f"{each.name}:", None

    def subagents(self) -> list[Candidate]:
        """The first with a name wins, so a project's or a user's can take the place of a built-in one."""
        found = self._flat("subagent", "agents", self.project | self.user, parse_subagent)
        for name, subagent in built_in.SUBAGENTS.items():
            found.append(built_in_item("subagent", name)._replace(values={"tools": subagent.tools}))
        found += self._flat("subagent", "agents", {each.folder: each.why for each in self.extensions}, parse_subagent)
        return self.step.first_of_each(found)

    def styles(self) -> list[Candidate]:
        folders = ({} if self.settings.distrust else self.project) | self.user
        found = []
        for each in self._flat("output-style", "output-styles", folders, parse_style):
            if each.why is not USERS and self.step.snapshot.is_link(each.path or ""):
                self.step.drop(each, Reason("not-followed", "Qwen Code does not follow a link to a project's style."))
            else:
                found.append(each)
        return self.step.first_of_each(found, lambda each: each.name.lower())

    def commands(self, skills: list[Candidate]) -> list[Candidate]:
        """The last with a name wins, but an extension's takes a longer name instead, as it does beside a skill's."""
        step, of_skills = self.step, {skill.name for skill in skills}
        found = [each for folder, why in self.with_commands.items() for each in self._commands_in(folder, why)]
        winners = {each.name: each for each in step.first_of_each(found[::-1])}
        for extension in self.extensions:
            for each in self._commands_in(extension.folder, extension.why):
                is_taken = each.name in winners or each.name in of_skills
                name = f"{extension.name}.{each.name}" if is_taken else each.name
                is_hidden = each.values.get("is_hidden") or not (each.description or each.values.get("when"))
                values = {"is_hidden": is_hidden, "prefix": f"[{extension.name}] "}
                winners[name] = each._replace(name=name, values=values)
        off = self._names("slashCommands", "disabled")
        off |= {
            name.strip().lower() for name in (self.layers.variable("QWEN_DISABLED_SLASH_COMMANDS") or "").split(",")
        }
        return self._without(list(winners.values()), "slashCommands.disabled", lambda each: each.name.lower() in off)

    def _commands_in(self, owner: str, why: Reason) -> Iterator[Candidate]:
        files = self.step.walk(folder := paths.join(owner, "commands"))
        for path in (path for ending in (".toml", ".md") for path in files if path.endswith(ending)):
            name = os.path.splitext(paths.relative(path, folder))[0].replace(":", "_").replace("/", ":")
            if command := self.step.load(Candidate("command", name, path, why), parse_command):
                yield command

    def servers(self) -> None:
        """Of two with one name the administrator's wins, then the project's, that of `.mcp.json`, and the user's."""
        step, layers, cwd = self.step, self.layers, self.step.workspace.cwd
        common = paths.join(cwd, ".mcp.json")
        tables = {path: layers.files[path] for path in (layers.system, layers.project) if path}
        tables[common] = step.settings(common, parse_commented)
        step.table_of_servers(common, tables[common], layers.family.keys.agent)
        tables |= dict(reversed(layers.files.items()))
        found = [each for path, values in tables.items() for each in step.servers(path, dig(values, "mcpServers"))]
        found += [server for each in self.extensions for server in step.servers(each.manifest, each.servers)]
        answers = step.settings(paths.join(self.settings.home, "mcpApprovals.json"), parse_jsonc)
        allowed, excluded = layers.every("mcp", "allowed"), layers.every("mcp", "excluded")
        for server in step.first_of_each(found):
            answer = dig(answers, cwd, server.name, "status") or dig(answers, cwd.lower(), server.name, "status")
            if refusal := self.settings.switched_off or self.settings.distrust:
                step.drop(server, refusal)
            elif _fits(server.name, excluded) or (layers.source("mcp", "allowed") and not _fits(server.name, allowed)):
                step.drop(server, Reason("setting", "mcp.allowed or mcp.excluded in Qwen Code's settings bars it."))
            elif server.path not in (layers.project, common):
                step.connect(server)
            elif answer == "approved":
                step.connect(server, server.why.doubted("Qwen Code asks again if its entry has changed since."))
            elif answer == "rejected":
                step.drop(server, Reason("setting", "You have told Qwen Code not to start it."))
            else:
                step.hold(server, _UNAPPROVED)

    def _flat(
        self,
        kind: ItemKind,
        name: str,
        owners: dict[str, Reason],
        parse: Callable[[Candidate, File], Candidate | Reason],
    ) -> list[Candidate]:
        """The items of the Markdown files that lie straight in the folder with this name."""
        snapshot, found = self.step.snapshot, []
        for owner, why in owners.items():
            folder = paths.join(owner, name)
            for entry in () if snapshot.escapes(folder, folder) else sorted(snapshot.names(folder)):
                if entry.endswith(".md") and entry.lower() != "readme.md":
                    found.append(self.step.load(Candidate(kind, entry[:-3], paths.join(folder, entry), why), parse))
        return [each for each in found if each]

    def _names(self, *keys: str) -> set[str]:
        return set() if self.settings.switch else {name.strip().lower() for name in self.layers.every(*keys)}

    def _without(self, found: list[Candidate], key: str, is_off: Callable[[Candidate], bool]) -> list[Candidate]:
        for each in filter(is_off, found):
            self.step.drop(each, Reason("setting", f"{key} in Qwen Code's settings switches it off."))
        return [each for each in found if not is_off(each)]


def _is_among(names: set[str]) -> Callable[[Candidate], bool]:
    """An extension's skill also goes by the name that its author gave it."""

    def test(skill: Candidate) -> bool:
        authored = skill.name.partition(":")[2] if skill.values["level"] == "extension" else skill.name
        return not names.isdisjoint((skill.name.lower(), authored.lower()))

    return test


def _fits(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern.replace("[", "[[]")) for pattern in patterns)
