"""pi's items: every skill in full, prompt templates, MCP servers, and a system prompt of one's own."""

import html
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, cast

from rulescope.agents.helpers import EMPTY, past_limit
from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.agents.items import ELSEWHERE, USERS, Candidate, ItemModel, ItemStep, bad_header
from rulescope.agents.pi.model import Pi
from rulescope.agents.pi.packages import package_files, packages
from rulescope.agents.pi.search import OVERRIDES, Loose, Search, is_pattern, turned_off_by
from rulescope.agents.pi.settings import USUAL_TOOLS, Layer, resolve
from rulescope.core import limits, paths
from rulescope.core.items import ItemKind
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.headers import affordable, parse_yaml
from rulescope.formats.settings import dig, parse_json, strings
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

# The sizes of its own prose: before the list of skills, and what is left of the system prompt beside a SYSTEM.md.
SKILLS_TOKENS = 49
ENVIRONMENT_TOKENS = 34
_KEYS: dict[ItemKind, str] = {"skill": "skills", "command": "prompts"}
# What an empty list in a package's entry stands for.
_NONE = ["!*"]
_SERVER_NAME = re.compile(r"[A-Za-z0-9_-]+")


class _Source(NamedTuple):
    """Some files, with the patterns that choose among them, the folder from which those start, and their file."""

    files: list[str]
    why: Reason
    patterns: list[str]
    base: str
    layer: Layer


class PiItems(ItemModel):
    def launch(self, step: ItemStep) -> str:
        self.pi = cast(Pi, self.agent)
        self.settings, self.search = self.pi.settings, Search(step)
        self.packages = list(packages(step, self.settings))
        if self.settings.tools != USUAL_TOOLS:
            step.sizes |= {"system": None, "tools": None}
        texts = [self.own_prompt(step), self.list_skills(step, self.find(step, "skill", _parse_skill))]
        for command in self.find(step, "command", _parse_template):
            step.hold(command)
        self.list_servers(step)
        return "\n\n".join(filter(None, texts))

    def own_prompt(self, step: ItemStep) -> str:
        why = Reason("configured", "It takes the place of pi's system prompt.")
        chosen, users = self.pi.own_file(step.snapshot, "SYSTEM.md"), self.settings.user.folder
        text = ""
        for folder in dict.fromkeys((paths.join(step.workspace.cwd, ".pi"), users)):
            path = paths.join(folder, "SYSTEM.md")
            found = Candidate("output-style", "SYSTEM.md", path, why if folder == users else self.pi.needing_trust(why))
            if not step.snapshot.exists(path):
                continue
            if folder != users and self.settings.distrust:
                step.drop(found, self.settings.distrust)
            elif chosen and path != chosen and step.snapshot.is_file(path):
                step.hide(found, found._replace(path=chosen))
            elif loaded := step.load(found, _parse_prompt):
                step.sizes["system"] = ENVIRONMENT_TOKENS
                text = step.tell(loaded._replace(body=None), loaded.body, None)
        return text

    def find(
        self, step: ItemStep, kind: ItemKind, parse: Callable[[Candidate, File], Candidate | Reason]
    ) -> list[Candidate]:
        """The first with a name wins, and so does the first name of a file, even one that is switched off."""
        met: dict[str, Candidate] = {}
        loaded = []
        for found, off in self.candidates(step, kind):
            path = found.path or ""
            if (first := met.setdefault(step.snapshot.real(path), found)) is not found:
                step.hide(found, first)
            elif off:
                step.drop(found, off)
            elif kind == "skill" and os.path.basename(path) != SKILL_FILE and (why := _no_skill(step, found)):
                # Any Markdown file can be a skill, so one without a description may well be a document.
                self.search.passed[path] = why
            elif each := step.load(found, parse):
                loaded.append(each)
        return step.first_of_each(loaded)

    def candidates(self, step: ItemStep, kind: ItemKind) -> list[tuple[Candidate, Reason | None]]:
        """Each file by precedence, with why settings switch it off. Of two ways to one path, the earlier decides."""
        found: dict[str, tuple[int, Candidate, Reason | None]] = {}
        try:
            for rank, source in self.sources(step, kind):
                for path in source.files:
                    entry = turned_off_by(path, source.patterns, source.base, step.workspace.home)
                    what = "An empty list for its package" if source.patterns is _NONE else f"The entry {entry}"
                    text = f"{what} in {step.workspace.label(source.layer.path)} leaves it out."
                    name = os.path.basename(os.path.dirname(path) if kind == "skill" else path.removesuffix(".md"))
                    off = Reason("setting", text) if entry else None
                    found.setdefault(path, (rank, Candidate(kind, name, path, source.why), off))
        except limits.LimitError as error:
            text = f"Some of pi's {_KEYS[kind]} are left out: {error}."
            step.note("limit", self.settings.layers[0].folder, None, text, reason=past_limit(error), certain=False)
        return [(candidate, off) for _, candidate, off in sorted(found.values(), key=lambda each: each[0])]

    def sources(self, step: ItemStep, kind: ItemKind) -> Iterator[tuple[int, _Source]]:
        """In the order in which pi meets them, each with its rank: the project's, the user's, and then packages'."""
        key, label = _KEYS[kind], step.workspace.label
        for package in self.packages:
            why = Reason("plugin", f"It comes with the package {package.name}.")
            patterns = dig(package.filters, key)
            patterns = _NONE if patterns == [] else strings(patterns)
            yield 4, _Source(package_files(self.search, package, key), why, patterns, package.folder, package.layer)
        lists = [(layer, layer.skills if kind == "skill" else layer.prompts) for layer in self.settings.layers]
        for layer, entries in lists:
            named = (resolve(step, entry, layer.folder) for entry in entries[: limits.IMPORTS] if not is_pattern(entry))
            files = self.search.named(named, layer.path, skills=kind == "skill")
            why = Reason("configured", f"{label(layer.path)} lists it under {key}.")
            patterns = list(filter(is_pattern, entries))
            yield 2 if layer.is_users else 0, _Source(files, why, patterns, layer.folder, layer)
        for layer, entries in lists:
            overrides = [entry for entry in entries if entry.startswith(OVERRIDES)]
            for folder, loose in self.folders(step, layer, kind):
                base = os.path.dirname(folder)
                why = USERS if layer.is_users else self.pi.needing_trust(step.found_in(os.path.dirname(base)))
                files = self.search.files(folder, loose, skills=kind == "skill")
                yield 3 if layer.is_users else 1, _Source(files, why, overrides, base, layer)

    def folders(self, step: ItemStep, layer: Layer, kind: ItemKind) -> list[tuple[str, Loose]]:
        own, home = paths.join(layer.folder, _KEYS[kind]), step.workspace.home
        if kind == "command":
            # As it starts, pi gives a `commands` folder the name `prompts`, if that is free.
            return [(own if step.snapshot.exists(own) else paths.join(layer.folder, "commands"), "top")]
        owners = [home] if layer.is_users else [owner for owner in _up_to_git_root(step.snapshot) if owner != home]
        shared: list[tuple[str, Loose]] = [(paths.join(owner, ".agents", "skills"), "below") for owner in owners]
        return [(own, "top"), *shared]

    def list_skills(self, step: ItemStep, skills: list[Candidate]) -> str:
        entries = []
        for skill in skills:
            if skill.values.get("disable-model-invocation") is True:
                step.hold(skill)
            elif not self.settings.tools & {"read", "bash"}:
                text = "defaultTools has neither read nor bash, so the model is not told of it."
                step.hold(skill, Reason("setting", text))
            else:
                fields = {"name": skill.name, "description": skill.description, "location": skill.path or ""}
                lines = "".join(f"    <{key}>{_escaped(text)}</{key}>\n" for key, text in fields.items())
                entries.append(step.tell(skill, f"  <skill>\n{lines}  </skill>\n"))
        if not entries:
            return ""
        opening = step.wrap("skill", "<skills>\n<available_skills>\n", prose_tokens=SKILLS_TOKENS)
        return "".join([opening, *entries, step.wrap("skill", "</available_skills>\n</skills>")])

    def list_servers(self, step: ItemStep) -> None:
        """A project's entry replaces the user's, or with no command and no address only switches it on or off."""
        servers: dict[str, Candidate] = {}
        switches: dict[str, object] = {}
        for layer in reversed(self.settings.layers):
            path = paths.join(layer.folder, "mcp.json")
            table = step.table_of_servers(path, step.settings(path, parse_json), self.spec.name)
            for server in step.servers(path, table):
                name, entry = server.name, table[server.name]
                if not _SERVER_NAME.fullmatch(name):
                    step.drop(server, Reason("setting", "pi takes only letters, digits, - and _ in a server's name."))
                elif dig(entry, "command") or dig(entry, "url"):
                    if name in servers:
                        step.hide(servers[name], server)
                    servers[name], switches[name] = server, dig(entry, "enabled")
                elif name in servers and isinstance(entry, dict):
                    switches[name] = entry.get("enabled", switches[name])
                else:
                    step.drop_unusable(server, self.spec.name, Reason("setting", "It has neither a command nor a url."))
        marks = [entry[0] for layer in self.settings.layers for entry in layer.extensions if entry[1:] == "builtin:mcp"]
        for name, server in servers.items():
            if marks[:1] in (["-"], ["!"]):
                step.drop(server, Reason("setting", "The extensions setting turns builtin:mcp off."))
            elif switches[name] is False:
                step.drop(server, Reason("setting", "Its enabled is false."))
            else:
                step.connect(server)

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        if found.path in self.search.passed:
            return self.search.passed[found.path]
        if not any(place.name == found.place for place in self.spec.item_places) or snapshot.problem(found.path):
            return super().explain(snapshot, found)
        owners = [snapshot.workspace.cwd] if self.spec.claims(found.place) else _up_to_git_root(snapshot)
        if found.owner not in owners:
            return ELSEWHERE
        if self.settings.distrust:
            return self.settings.distrust
        if any(part.startswith(".") or part == "node_modules" for part in found.parts):
            return Reason("misnamed", "pi skips node_modules, and names that start with a dot.")
        for folder in paths.between(paths.join(found.owner, found.place), os.path.dirname(found.path)):
            if found.kind == "skill" and snapshot.is_file(outer := paths.join(folder, SKILL_FILE)):
                text = f"pi takes its folder for the one skill {snapshot.workspace.label(outer)}, and looks no further."
                return Reason("hidden", text, winner=outer)
        return super().explain(snapshot, found)


def _up_to_git_root(snapshot: Snapshot) -> tuple[str, ...]:
    """Outside git, up to the top of the file system."""
    folders = paths.upward(snapshot.workspace.cwd)
    root = snapshot.nearest(folders[0])
    return folders[: folders.index(root) + 1] if root else folders


def _header(file: File) -> tuple[dict[str, Any], str] | Reason:
    """The header's values and the body. A header ends at the first line that starts with `---`."""
    text = re.sub(r"\r\n?", "\n", file.without_bom)
    if not text.startswith("---") or (end := text.find("\n---", 3)) < 0:
        return {}, text
    parsed = parse_yaml(affordable(text[4:end] + "\n"))
    if parsed.error:
        return bad_header(
            f"pi drops a file whose header is not valid YAML: {parsed.error}.", line=parsed.line and parsed.line + 1
        )
    if parsed.repeated:
        return bad_header(f"pi drops a file whose header has {parsed.repeated[0]} twice.")
    return parsed.value if isinstance(parsed.value, dict) else {}, javascript.trim(text[end + 4 :])


def _parse_skill(found: Candidate, file: File) -> Candidate | Reason:
    if isinstance(header := _header(file), Reason):
        return header
    values, body = header
    name, description = values.get("name"), values.get("description")
    if not isinstance(description, str) or not javascript.trim(description):
        return bad_header("pi drops a skill that has no description in a header at its very top.", key="description")
    name = name if isinstance(name, str) and name else found.name
    return found._replace(name=name, description=description, body=body, values=values)


def _no_skill(step: ItemStep, found: Candidate) -> Reason | None:
    """Why a file is no skill, without giving it a row."""
    aside = ItemStep(step.snapshot, at_launch=True)
    return None if aside.load(found, _parse_skill) else aside.items[0].reason


def _parse_template(found: Candidate, file: File) -> Candidate | Reason:
    if isinstance(header := _header(file), Reason):
        return header
    description = header[0].get("description")
    return found._replace(description=description if isinstance(description, str) else "", body=header[1])


def _parse_prompt(found: Candidate, file: File) -> Candidate | Reason:
    return found._replace(body=file.without_bom) if file.without_bom else EMPTY


def _escaped(text: str) -> str:
    return html.escape(text).replace("&#x27;", "&apos;")


ITEMS = PiItems
