"""Cursor's items. Its servers word the listing, so what that costs is not known."""

import os
from collections.abc import Iterator

from rulescope.agents.cursor import COMMANDS, ITEM_DEPTH, MARKDOWN, RULES, SERVERS, SKILLS, SUBAGENTS, search
from rulescope.agents.cursor import item_headers as headers
from rulescope.agents.cursor.syntax import DESCRIPTION_CHARACTERS, matcher, pattern_doubt
from rulescope.agents.helpers import matched, past_limit
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.items import ONLY_CALLED, USERS, Candidate, ItemModel, ItemStep, built_in, shortened
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Action, Reason
from rulescope.formats import javascript
from rulescope.formats.settings import parse_jsonc
from rulescope.workspace.snapshot import Snapshot

BUILT_IN_SUBAGENTS = ("explore", "bash", "browser")
AT_THE_TOP = Reason("start", "It belongs to a workspace folder.")
_NEVER_SEARCHED = ("node_modules", "__pycache__", "dist", "build")
_CODEX_SKILLS = ("imagegen", "openai-docs", "opneai-docs", "plugin-creator", "skill-creator", "skill-installer")
_NAMESAKE = "Another skill has the same name. Cursor loads both, and which of them the model is offered is not known."
_NOT_IN_THE_SDK = "The editor's documentation has your own subagents, but Cursor's SDK does not load them."
_ANY_ORDER = "In a subfolder, which of the two Cursor finds first is chance."


class CursorItems(ItemModel):
    has_nested_items = True

    def launch(self, step: ItemStep) -> str:
        roots, home = [root.path for root in step.workspace.roots], step.workspace.home
        owners = dict.fromkeys(roots, AT_THE_TOP) | {home: USERS}
        self.searched = set(owners)
        # The skills that wait for a matching file, each with the folder that owns it.
        self.waiting: list[tuple[Candidate, str]] = []
        # The first skill with each real path; those in each slot, which is an owner and a path from any of its places.
        self.files: dict[str, Candidate] = {}
        self.slots: dict[tuple[str, str], list[Candidate]] = {}
        self.names: set[str] = set()
        texts = [
            self.add_skills(step, owner, (RULES, *SKILLS) if owner in roots else SKILLS, why)
            for owner, why in owners.items()
        ]
        for command in _commands(step, owners):
            step.hold(command, ONLY_CALLED.doubted("" if command.why.certain else command.why.text))
        subagents = step.first_of_each(_subagents(step, owners | {home: USERS.doubted(_NOT_IN_THE_SDK)}))
        for subagent in [*(built_in("subagent", name) for name in BUILT_IN_SUBAGENTS), *subagents]:
            step.tell(subagent, None, reason=self.doubted(subagent.why))
        files = (paths.join(owner, SERVERS) for owner in owners)
        tables = {path: step.table_of_servers(path, step.settings(path, parse_jsonc), self.spec.name) for path in files}
        servers = (step.servers(path, table) for path, table in tables.items())
        for server in step.first_of_each(server for each in servers for server in each):
            step.connect(server, server.why.doubted("Whether it is switched on is kept in the editor's own state."))
        return "".join(texts)

    def touch(self, step: ItemStep, path: str, action: Action) -> str:
        root = step.workspace.root_of(path)
        if not root or action not in self.spec.triggers:
            return ""
        texts = []
        for folder in paths.between(root.path, os.path.dirname(path)):
            if folder not in self.searched:
                self.searched.add(folder)
                texts.append(self.add_skills(step, folder, SKILLS, step.found_in(folder)))
        waiting, self.waiting = self.waiting, []
        for skill, owner in waiting:
            base, patterns = owner if step.workspace.root_of(owner) else root.path, headers.patterns_of(skill)
            if paths.inside(path, base) and matcher(patterns).matches(paths.relative(path, base)):
                step.items = [item for item in step.items if item.path != skill.path]
                self.offer(step, skill, matched(step, patterns).doubted(pattern_doubt(patterns)))
            else:
                self.waiting.append((skill, owner))
        return "".join(texts)

    def add_skills(self, step: ItemStep, owner: str, places: tuple[str, ...], why: Reason) -> str:
        """Returns the text of those that always apply."""
        texts = []
        for folder in (paths.join(owner, place) for place in places):
            for path in _skill_files(step, folder):
                found = Candidate("skill", os.path.basename(os.path.dirname(path)), path, why)
                if refusal := _why_not_loaded(step.snapshot, owner, folder, path):
                    step.drop(found, refusal)
                elif (first := self.files.setdefault(step.snapshot.real(path), found)) is not found:
                    step.hide(found, first)
                elif skill := self.load(step, found, (owner, paths.relative(path, os.path.dirname(folder)))):
                    texts.append(self.add_skill(step, skill, owner))
        return "".join(texts)

    def load(self, step: ItemStep, found: Candidate, slot: tuple[str, str]) -> Candidate | None:
        """An earlier skill in the slot hides it, even a faulty one. One that always applies hides only its like."""
        skill = step.load(found, headers.parse_skill)
        earlier = self.slots.setdefault(slot, [])
        rivals = (each for each in earlier if (skill and headers.is_always(skill)) or not headers.is_always(each))
        winner = next(rivals, None)
        earlier.append(skill or found)
        if skill and winner:
            step.hide(skill, winner, _ANY_ORDER if step.state == "touch" else "")
        return None if winner else skill

    def add_skill(self, step: ItemStep, skill: Candidate, owner: str) -> str:
        skill = skill._replace(why=skill.why.doubted(_NAMESAKE if skill.name in self.names else ""))
        self.names.add(skill.name)
        if headers.is_always(skill):
            why = Reason(skill.why.code, f"{skill.why.text} With alwaysApply, all of it is sent.", skill.why.certain)
            return step.tell(skill, skill.body, reason=self.doubted(why))
        if headers.is_only_called(skill):
            step.hold(skill)
        elif patterns := headers.patterns_of(skill):
            self.waiting.append((skill, owner))
            step.hold(skill, Reason("awaits-paths", f"It arrives with a file that matches {', '.join(patterns)}."))
        else:
            self.offer(step, skill, skill.why)
        return ""

    def offer(self, step: ItemStep, skill: Candidate, why: Reason) -> None:
        if lost := headers.lost_characters(skill):
            step.tell(skill, None, "cut", self.doubted(shortened(self.spec.name, DESCRIPTION_CHARACTERS, lost)))
        else:
            step.tell(skill, None, "full", self.doubted(why))

    def doubted(self, why: Reason) -> Reason:
        return why.doubted("Whether a subagent is told of it is not documented." if self.agent.subagent else "")


def _skill_files(step: ItemStep, folder: str) -> list[str]:
    """In the loader's order. It walks backwards and enters a folder once, so of two links to one the last counts."""
    top = [path] if step.snapshot.is_file(path := paths.join(folder, SKILL_FILE)) else []
    found = [*top, *step.skill_files(folder, ITEM_DEPTH, within_skills=True)]
    if folder.endswith(os.path.normpath(RULES)):
        # A link there that leads nowhere was meant as a rule.
        found = [path for path in found if os.path.basename(path) == SKILL_FILE]
    entered = {step.snapshot.real(os.path.dirname(path)): path for path in found if not _skipped(folder, path)}
    counted = set(entered.values())
    return sorted(found, key=lambda path: (path not in counted, javascript.locale_key(path)))


def _skipped(folder: str, path: str) -> str | None:
    """The first folder between the place and the file into which the loader does not go."""
    names = paths.relative(path, folder).split("/")[:-1]
    return next((name for name in names if name.startswith(".") or name in _NEVER_SEARCHED), None)


def _why_not_loaded(snapshot: Snapshot, owner: str, folder: str, path: str) -> Reason | None:
    workspace, real = snapshot.workspace, snapshot.real(path)
    root = workspace.root_of(owner)
    if name := _skipped(folder, path):
        return Reason("misnamed", f"Cursor does not look for skills in a folder named {name}.")
    if folder == paths.join(owner, ".codex/skills") and os.path.basename(os.path.dirname(path)) in _CODEX_SKILLS:
        return Reason("other-agent", "Cursor leaves out the skills that come with Codex.")
    if snapshot.is_file(path) and not search.is_markdown(real):
        return search.NOT_MARKDOWN
    if snapshot.is_file(path) and not workspace.root_of(real) and not paths.inside(real, snapshot.real(workspace.home)):
        return search.LEADS_OUTSIDE
    if not root or owner == root.path:
        return None
    try:
        return search.why_not_searched(snapshot, root.path, os.path.dirname(path))
    except LimitError as error:
        return past_limit(error)


def _subagents(step: ItemStep, owners: dict[str, Reason]) -> Iterator[Candidate]:
    for owner, why in owners.items():
        for folder in (paths.join(owner, place) for place in SUBAGENTS):
            files = (path for path in step.walk(folder) if path.lower().endswith(MARKDOWN))
            for path in sorted(files, key=javascript.locale_key):
                found = Candidate("subagent", os.path.splitext(os.path.basename(path))[0], path, why)
                if name := _skipped(folder, path):
                    step.drop(
                        found, Reason("misnamed", f"Cursor does not look for subagents in a folder named {name}.")
                    )
                elif not paths.inside(step.snapshot.real(os.path.dirname(path)), step.snapshot.real(owner)):
                    step.drop(found, search.LEADS_OUTSIDE)
                else:
                    yield from filter(None, [step.load(found, headers.parse_subagent)])


def _commands(step: ItemStep, owners: dict[str, Reason]) -> Iterator[Candidate]:
    """Commands are the editor's, so these rest on its documentation."""
    for owner, why in owners.items():
        for path in step.walk(folder := paths.join(owner, COMMANDS)):
            if path.endswith(".md"):
                doubt = "" if os.path.dirname(path) == folder else "Whether Cursor reads subfolders is unconfirmed."
                found = Candidate("command", os.path.basename(path).removesuffix(".md"), path, why.doubted(doubt))
                yield from filter(None, [step.load(found, headers.parse_command)])


ITEMS = CursorItems
