"""What VS Code attaches to a request in its Local harness. How Copilot Chat then words that is not known."""

import os
import re
from contextlib import suppress

from rulescope.agents.base import AWAITS, Agent, Mode, Place, Scope, find_place
from rulescope.agents.copilot import AGENTS_MD, APPLYING, LOCATIONS, NESTED, PARENTS, REFERENCED, SPEC, SWITCHES, vscode
from rulescope.agents.copilot.settings import profile_folder, read_settings
from rulescope.agents.helpers import EMPTY, USER, names_a_file, past_limit, reason_for
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.core.model import Action, Reason
from rulescope.formats import bom, globs
from rulescope.formats.headers import split_commas
from rulescope.formats.imports import Import
from rulescope.workspace import search
from rulescope.workspace.snapshot import Snapshot

FOLDERS, USER_FOLDERS = SPEC.folders, ("~/.copilot/instructions", "~/.claude/rules")
# The five sentences that open the list of instruction files.
LIST_PROSE_TOKENS = 75
# The description that it gives each AGENTS.md in that list.
NESTED_PROSE_TOKENS = 13
DEEPEST_FOLDER = 5
# Where a clone lies, when that must not matter: below the top of the disk, under a name that no pattern spells.
ANY_FOLDER = "/\u2400"
SOME_BUILDS = Reason("other-agent", "This version's Local harness does not read it, though some builds do.", False)


class Copilot(Agent):
    def launch(self, step: Step) -> str:
        snapshot, workspace = step.snapshot, step.workspace
        self.profile = profile_folder(workspace, self.target.platform)
        self.on = read_settings(step, self.profile)
        self.tops = [top for root in workspace.roots for top in self.parents(snapshot, root.path)]
        first, *others = (root.path for root in workspace.roots)
        # Folders on two drives have none in common.
        self.base = next((up for up in paths.upward(first) if all(paths.inside(root, up) for root in others)), first)
        self.spelled_base = ANY_FOLDER if workspace.is_anywhere else self.base.replace(os.sep, "/")
        self.modular = {place.path: place for place in self.find_modular(step)}
        scopes = self.scopes(step, list(self.modular.values()))
        texts = [text for path, scope in scopes if scope.mode == "always" for text in self.send(step, path, scope)]
        # Of a file and a link to it, the file is kept.
        for path, scope in sorted(self.scopes(step, self.find_main(snapshot)), key=lambda p: snapshot.is_link(p[0])):
            texts += [] if step.has(snapshot.real(path)) else self.send(step, path, scope)
        step.skip(paths.join(workspace.home, ".copilot/copilot-instructions.md"), SOME_BUILDS)
        return "\n\n".join([*texts, *self.listing(step, scopes)])

    def touch(self, step: Step, path: str, action: Action) -> str:
        # Decided first, since a file and a link to it are both attached.
        due = [
            (rule, scope)
            for rule, scope in self.scopes(step, list(self.modular.values()))
            if attaches(scope, path) and not step.has(step.snapshot.real(rule), scope.text)
        ]
        return "\n\n".join(text for rule, scope in due for text in self.send(step, rule, scope))

    def parents(self, snapshot: Snapshot, root: str) -> list[str]:
        top = snapshot.nearest(root) if self.on[PARENTS] and snapshot.workspace.trusted else None
        return paths.between(top or root, root)

    def find_main(self, snapshot: Snapshot) -> list[Place]:
        wanted = [(snapshot.workspace.home, ".claude/CLAUDE.md"), *((top, n) for top in self.tops for n in SWITCHES)]
        return [
            Place(paths.join(owner, os.path.dirname(name), entry), owner, name)
            for owner, name in dict.fromkeys(wanted)
            for entry in sorted(snapshot.names(paths.join(owner, os.path.dirname(name))))
            if entry.lower() == os.path.basename(name).lower()
        ]

    def find_modular(self, step: Step) -> list[Place]:
        """The user's instructions files, and then the workspace's."""
        locations = {**dict.fromkeys((*FOLDERS, *USER_FOLDERS), True), **self.on[LOCATIONS]}
        users = [name for name in locations if locations[name] and name.startswith("~/")]
        others = [name for name in locations if locations[name] and not name.startswith("~/")]
        return [
            *(place for name in users for place in self.find_in(step, step.workspace.home, name)),
            *self.find_in(step, self.profile, "prompts"),
            *(place for name in others for top in self.tops for place in self.find_in(step, top, name)),
        ]

    def find_in(self, step: Step, owner: str, location: str) -> list[Place]:
        """A location is a folder, one file, or a pattern for files. A last `*` stands for the folder."""
        workspace = step.workspace
        named_by = paths.join(workspace.roots[0].path, ".vscode", "settings.json")
        folder = re.sub(r"[^/]*[*?{\[].*", "", whole := location.removeprefix("~/"))
        start, pattern = paths.join(owner, folder), whole[len(folder) :]
        # A workspace that is not trusted may not point us outside itself.
        if not (location in USER_FOLDERS or owner == self.profile or workspace.trusted or workspace.root_of(start)):
            text = f"{location} lies outside this untrusted workspace, so Rulescope did not read it."
            step.note("not-read", named_by, None, text, target=start, certain=False)
            return []
        if pattern not in ("", "*"):
            try:
                glob = globs.anchored([pattern], ignore_case=True)
            except LimitError as error:
                step.note("limit", named_by, None, f"A folder of {LOCATIONS} is left out: {error}.", certain=False)
                return []
            found = [path for path in step.walk(start) if glob.matches(paths.relative(path, start))]
        elif any(start == root.path for root in workspace.roots):
            found = [paths.join(start, name) for name in sorted(step.snapshot.names(start))]
        elif step.snapshot.is_file(start):
            found = [start]
        else:
            found = [path for path in step.walk(start) if not is_too_deep(path, start)]
        return [Place(path, owner, location) for path in found if is_instructions(path)]

    def scopes(self, step: Step, places: list[Place]) -> list[tuple[str, Scope]]:
        scopes = ((place.path, self.scope(step.snapshot, place)) for place in places if step.read(place.path))
        return [(path, scope) for path, scope in scopes if isinstance(scope, Scope)]

    def send(self, step: Step, path: str, scope: Scope) -> list[str]:
        """A file's text, then those of the files that it links to."""
        snapshot = step.snapshot
        own = not step.workspace.root_of(path) and paths.inside(path, step.workspace.home) and scope.mode == "always"
        texts = [step.send(snapshot.read(path), scope.text, USER if own else reason_for(step, scope))]
        pending = [path] if is_instructions(path) else []
        while pending:
            importer = pending.pop()
            for _, target in self.imports(snapshot, importer):
                if not step.may_import(importer):
                    break
                wanted = is_instructions(target) or step.workspace.root_of(target)
                if not wanted or not snapshot.is_file(target) or step.has(snapshot.real(target)):
                    continue
                if file := step.read(target, via=importer):
                    why = Reason("import", f"{step.workspace.label(importer)} links to it.")
                    texts.append(step.send(file, file.text.strip(), why, via=importer))
                    if is_instructions(target):
                        pending.append(target)
        return texts

    def listing(self, step: Step, scopes: list[tuple[str, Scope]]) -> list[str]:
        """The list that tells the model of every instructions file, attached or not, and even of an empty one."""
        for path, scope in scopes:
            step.offer(path, why_offered(scope.mode, scope.patterns, self.on[APPLYING]).doubted(scope.doubt))
        entries = []
        for path in self.modular:
            # One that is past a limit has a row that says so.
            with suppress(LimitError):
                if not (file := step.snapshot.read(path)).problem:
                    entries.append(list_entry(path, file.text))
        nested = nested_files(step) if self.on[NESTED] and self.on[AGENTS_MD] else []
        entries += [vscode.entry("instruction", file=path) for path in nested]
        step.prose_tokens += LIST_PROSE_TOKENS + NESTED_PROSE_TOKENS * len(nested) if entries else 0
        return ["".join(["<instructions>\n", *entries, "</instructions>"])] if entries else []

    def imports(self, snapshot: Snapshot, path: str) -> list[tuple[Import, str]]:
        found = vscode.references(snapshot.read(path).text) if self.on[REFERENCED] and is_instructions(path) else []
        return [(link, paths.join(os.path.dirname(path), link.name)) for link in found]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        return self.modular.get(path) or find_place(path, (), FOLDERS) or find_place(path, tuple(SWITCHES), fold=True)

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        content = snapshot.read(place.path).text
        try:
            if place.name in SWITCHES:
                scope = self.main_scope(snapshot, place, content)
            else:
                scope = self.modular_scope(place, content)
        except LimitError as error:
            return past_limit(error)
        if self.subagent and isinstance(scope, Scope):
            return scope.doubted("Whether a subagent gets it is unconfirmed.")
        return scope

    def main_scope(self, snapshot: Snapshot, place: Place, content: str) -> Scope | Reason:
        if not self.on[SWITCHES[place.name]]:
            return Reason("setting", f"The setting {SWITCHES[place.name]} is off.")
        if not (text := bom.strip(content).strip()):
            return EMPTY
        if place.owner in self.tops or (place.owner, place.name) == (snapshot.workspace.home, ".claude/CLAUDE.md"):
            imports = place.name != "AGENTS.md" and names_a_file(snapshot, place.path)
            doubt = "VS Code does not attach its @ imports; whether Copilot Chat adds them is unconfirmed."
            return Scope("always", place.owner, text, text_doubt=doubt if imports else "")
        if place.name != "AGENTS.md" or not snapshot.workspace.root_of(place.path):
            return Reason("elsewhere", "The Local harness reads this name only at the top of a workspace folder.")
        if not self.on[NESTED]:
            return Reason("setting", f"A nested AGENTS.md is named to the model only when {NESTED} is on.")
        return Scope("model", place.owner, text)

    def modular_scope(self, place: Place, content: str) -> Scope | Reason:
        if not is_instructions(place.path):
            if place.path.endswith(os.sep + "README.md") or (
                place.name == ".claude/rules" and place.path.endswith(".md")
            ):
                return Reason(
                    "other-agent", "The Local harness passes over a README, a prompt, an agent or a skill here."
                )
            ending = ".md" if place.name == ".claude/rules" else ".instructions.md"
            return Reason("misnamed", f"In {place.name}, the Local harness reads only names that end in {ending}.")
        if place.path not in self.modular and place.owner not in self.tops:
            return Reason("elsewhere", "The Local harness reads this folder only at the top of a workspace folder.")
        if place.path not in self.modular and self.on[LOCATIONS].get(place.name) is False:
            return Reason("setting", f"The setting {LOCATIONS} turns this folder off.")
        if place.path not in self.modular and is_too_deep(place.path, paths.join(place.owner, place.name)):
            return Reason("elsewhere", f"The Local harness looks only {DEEPEST_FOLDER} folders deep in {place.name}.")
        return scope_by_header(place.path, content, self.base, self.spelled_base, self.on[APPLYING])


@cached(8192, by="text")
def scope_by_header(path: str, content: str, base: str, spelled_base: str, is_applying: bool) -> Scope | Reason:
    """May raise `LimitError`."""
    rule = vscode.read_instructions(content)
    patterns = tuple(split_commas(written_patterns(path, rule), brackets=True))
    if not rule.body:
        return EMPTY
    if not patterns or not is_applying:
        return Scope("model", base, rule.body, patterns, None, rule.description)
    if vscode.EVERYTHING.intersection(patterns):
        return Scope("always", base, rule.body, patterns, None, rule.description)
    return Scope("paths", base, rule.body, patterns, vscode.matcher(patterns, spelled_base), rule.description)


@cached(8192, by="text")
def list_entry(path: str, content: str) -> str:
    """May raise `LimitError`."""
    rule = vscode.read_instructions(content)
    patterns = written_patterns(path, rule) if rule.has_header else ""
    return vscode.entry("instruction", description=rule.description, file=path, applyTo=patterns)


@cached(4096)
def why_offered(mode: Mode, patterns: tuple[str, ...], is_applying: bool) -> Reason:
    if mode == "paths":
        why = f"It comes with a request to which you attach a file that matches {', '.join(patterns)}."
        why += " Braces do not nest: the inner ones are lost." if any(map(vscode.nests_braces, patterns)) else ""
        return Reason(AWAITS[mode], f"{why} A read does not bring it, but the model is told of it, and may read it.")
    why = "It has no applyTo string, so it is never attached." if is_applying else f"{APPLYING} is off."
    return Reason(AWAITS[mode], f"{why} The model is told of it, and may read it.")


def written_patterns(path: str, rule: vscode.Instructions) -> str:
    if "/.claude/rules/" in path.replace(os.sep, "/"):
        return "**" if rule.paths is None else rule.paths
    return rule.apply_to or ""


def nested_files(step: Step) -> list[str]:
    """Every AGENTS.md in any letter case, the one at the top too."""
    glob = globs.anchored(["**/AGENTS.md"], ignore_case=True)
    return [path for root in step.workspace.roots for path in search.matching(step.snapshot, root.path, glob)]


@cached(16_384)
def is_too_deep(path: str, folder: str) -> bool:
    return paths.relative(path, folder).count("/") > DEEPEST_FOLDER


def attaches(scope: Scope, path: str) -> bool:
    """Patterns see the absolute path, so a file outside the workspace can match too."""
    if scope.mode != "paths" or paths.inside(path, scope.base):
        return scope.covers(path)
    return vscode.matcher(scope.patterns, "/").matches(path.replace(os.sep, "/").lstrip("/"))


@cached(16_384)
def is_instructions(path: str) -> bool:
    name = os.path.basename(path)
    is_another_kind = name.endswith((".prompt.md", ".agent.md", ".chatmode.md")) or name.lower() == "skill.md"
    is_markdown = name.endswith(".md") and name != "README.md" and not is_another_kind
    in_rules = is_markdown and "/.claude/rules/" in path.replace(os.sep, "/")
    return in_rules or name.endswith(".instructions.md") or name == "copilot-instructions.md"


AGENT = Copilot
