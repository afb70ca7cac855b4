"""Which skills and commands Claude Code lists, and under what names: at launch, and as work reaches more folders."""

import os
import re
from collections import Counter

from rulescope.agents.claude.items import built_in, headers, policy
from rulescope.agents.claude.items.listing import Budget, Entry
from rulescope.agents.claude.items.sources import ADDED, skills_in
from rulescope.agents.claude.layers import Layers
from rulescope.agents.claude.syntax import path_scope
from rulescope.agents.helpers import matched, past_limit
from rulescope.agents.items import ONLY_CALLED, Candidate, ItemStep
from rulescope.agents.items import built_in as built_in_item
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.formats.globs import Glob
from rulescope.formats.javascript import locale_key
from rulescope.workspace.ignored import is_ignored

OVERRIDES = {
    "off": Reason("setting", "skillOverrides in Claude Code's settings turns it off."),
    "user-invocable-only": Reason("awaits-call", "skillOverrides in Claude Code's settings leaves it for you to call."),
}
UNDESCRIBED = Reason("awaits-call", "A plugin's item with no description is not listed. You can still call it.")
IGNORED = Reason("elsewhere", "Git ignores its folder, so Claude Code does not look there.")
# The sentence that names a folder of new skills, less the folder.
NEWS_TOKENS = 12


class Skills:
    def __init__(self, step: ItemStep, layers: Layers) -> None:
        self.layers, self.budget = layers, Budget(step, layers)
        self.overrides = layers.merged("skillOverrides")
        # All that there was at launch, listed or not, but for the skills that wait for a matching file.
        self.first: list[Candidate] = []
        self.listed_at_launch: dict[str, Candidate] = {}
        self.owners: dict[str, Candidate] = {}
        # A plugin's items by the name in their header, to which they also answer without the plugin's.
        self.bare: dict[str, Candidate] = {}
        self.told: set[tuple[str, str | None]] = set()
        self.scoped: list[tuple[Candidate, tuple[str, ...], Glob]] = []
        # What has come since launch, each with the folder that owns it if that is below the start folder.
        self.later: list[tuple[Candidate, str | None]] = []
        # The same by path, under the names that they now have.
        self.named: dict[str | None, Candidate] = {}
        self.visited: set[str] = set()

    def launch(self, step: ItemStep, found: list[Candidate], none_later: Reason | None) -> str:
        """`none_later` says why a skill that waits for a file will never come, if it will not."""
        self.first, notes = _with_added_renamed(step, self._unscoped(step, _unreserved(step, found)), self._built_in())
        listed = step.first_of_each(each for each in self.first if self._is_for_the_model(step, each))
        self.listed_at_launch = {each.name: each for each in listed}
        # One that only a person may call has its name all the same.
        self.owners = {each.name: each for each in reversed(self.first) if each.path} | self.listed_at_launch
        self.bare = {headers.as_text(each.values.get("name")): each for each in self.first if each.why.code == "plugin"}
        for skill, patterns, _ in self.scoped:
            if skill.why != ADDED and (winner := self._namesake(skill)):
                step.hide(skill, winner)
            elif none_later:
                step.drop(skill, none_later)
            elif self._is_for_the_model(step, skill):
                step.hold(skill, Reason("awaits-paths", f"It arrives with a file that matches {', '.join(patterns)}."))
        aliases = _aliases(self.first)
        return self.budget.list(step, [self._entry(each, aliases, notes.get(each.path, "")) for each in listed])

    def touch(self, step: ItemStep, path: str) -> str:
        cwd = step.workspace.cwd
        if not paths.inside(path, cwd):
            return ""
        owners = [each for each in paths.between(cwd, os.path.dirname(path))[1:] if each not in self.visited]
        self.visited.update(owners)
        count = len(self.later)
        for owner in owners:
            self._discover(step, owner)
        for scoped in list(self.scoped):
            skill, patterns, glob = scoped
            if glob.matches(paths.relative(path, cwd)):
                self.scoped.remove(scoped)
                self.later.append((skill._replace(why=matched(step, patterns)), _added_owner(skill)))
        return self._list_later(step, owners, count) if len(self.later) > count else ""

    def _discover(self, step: ItemStep, owner: str) -> None:
        skills = _unreserved(step, skills_in(step, paths.join(owner, ".claude/skills"), step.found_in(owner)))
        skills = policy.unless_refused(step, skills, policy.refusal(self.layers, "skills", owner))
        if skills and self.layers.root and is_ignored(step.snapshot, paths.join(owner, "x")):
            for skill in skills:
                step.drop(skill, IGNORED)
        else:
            self.later += [(skill, owner) for skill in skills]

    def _list_later(self, step: ItemStep, owners: list[str], count: int) -> str:
        """A nested skill that has a namesake is renamed after its folder, and so listed again if it came earlier."""
        new = {skill.path for skill, _ in self.later[count:]}
        renamed = self._renamed(step.workspace.cwd, {skill.name for skill, _ in self.later[count:]})
        self.named |= {skill.path: skill for skill, _ in renamed}
        aliases = {}
        if any(skill.values.get("name") not in (None, skill.name) for skill, _ in renamed):
            aliases = _aliases([*self.first, *self.named.values()])
        entries = []
        for skill, note in renamed:
            if winner := self._namesake(skill):
                if skill.path in new:
                    step.hide(skill, winner)
            elif (skill.name, skill.path) in self.told:
                continue
            elif self._is_for_the_model(step, skill, has_row=skill.path not in new):
                self.told.add((skill.name, skill.path))
                entries.append(self._entry(skill, aliases, note))
        news = []
        for folder in (paths.join(owner, ".claude/skills") for owner in reversed(owners)):
            own = sorted((each.found for each in entries), key=lambda skill: os.path.dirname(skill.path or ""))
            if names := "".join(f"- {skill.name}\n" for skill in own if paths.inside(skill.path or "", folder)):
                text = f"{paths.relative(folder, step.workspace.cwd)}\n{names}"
                news.append(step.wrap("skill", text, prose_tokens=NEWS_TOKENS))
        return "".join(news) + self.budget.list(step, entries)

    def _namesake(self, skill: Candidate) -> Candidate | None:
        """What has had a later skill's name since launch."""
        own = built_in_item("command", skill.name) if skill.name in built_in.UNLISTED else None
        return self.owners.get(skill.name) or self.bare.get(skill.name) or own

    def _renamed(self, cwd: str, names: set[str]) -> list[tuple[Candidate, str]]:
        """The later skills with these names, each as it is now called, with what is added to its description."""
        later = [(skill, owner) for skill, owner in self.later if skill.name in names]
        unscoped = {*built_in.NAMES, *self.bare, *(each.name for each in self.first)}
        unscoped |= {skill.name for skill, owner in later if not owner}
        namesakes, second_names = Counter(skill.name for skill, _ in later), _second_names(self.first)
        found = []
        for skill, owner in sorted(later, key=lambda each: (locale_key(each[0].name), locale_key(each[1] or ""))):
            name, note = skill.name, ""
            if owner:
                folder = paths.relative(owner, cwd) if paths.inside(owner, cwd) else os.path.basename(owner)
                overrides = name in unscoped or (name in second_names and not paths.inside(owner, cwd))
                note = _note(name, folder, overrides=overrides)
                if overrides or namesakes[name] > 1:
                    skill = skill._replace(name=f"{folder}:{name}", values={**skill.values, "name": None})
            found.append((skill, note))
        return found

    def _built_in(self) -> list[Candidate]:
        layers = self.layers
        found = [built_in_item("skill", name) for name in built_in.SKILLS]
        found += [built_in_item("command", name) for name in built_in.COMMANDS]
        if layers.switch("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") or layers.last("disableBundledSkills") is True:
            return [each for each in found if each.name == "plugin-authoring"]
        off = {name for name, variable in built_in.SWITCHES.items() if layers.switch(variable)}
        off |= {"workflow-authoring"} if layers.last("disableWorkflows") is True else set()
        return [each for each in found if each.name not in off]

    def _unscoped(self, step: ItemStep, found: list[Candidate]) -> list[Candidate]:
        """Sets aside the skills that wait for a matching file. Among those alone, the last with a name wins."""
        rest, scopes = [], {}
        for each in found:
            try:
                patterns, glob = path_scope(each.values if each.kind == "skill" and each.why.code != "plugin" else {})
            except LimitError as error:
                step.drop(each, past_limit(error))
                continue
            if glob:
                scopes[each.path] = each, patterns, glob
            else:
                rest.append(each)
        winners = step.first_of_each(each for each, _, _ in reversed(scopes.values()))
        self.scoped = [scopes[each.path] for each in winners]
        return rest

    def _is_for_the_model(self, step: ItemStep, found: Candidate, *, has_row: bool = False) -> bool:
        """If it is not, this gives it its row."""
        reason = OVERRIDES.get(self._override(found))
        if not reason and headers.is_on(found.values, "disable-model-invocation"):
            reason = ONLY_CALLED
        is_described = headers.written_description(found.values) or found.values.get("when_to_use")
        if not reason and found.why.code == "plugin" and not is_described:
            reason = UNDESCRIBED
        if reason and not has_row:
            (step.drop if reason.code == "setting" else step.hold)(found, reason)
        return reason is None

    def _override(self, found: Candidate) -> str:
        """One for a name also holds for a nested or added skill that has been renamed after its folder."""
        plain = found.name.rpartition(":")[2] if found.why.code == "nested" else found.name
        if owner := _added_owner(found):
            plain = found.name.removeprefix(f"{os.path.basename(owner)}:")
        return "" if found.why.code == "plugin" else str(self.overrides.get(found.name) or self.overrides.get(plain))

    def _entry(self, found: Candidate, aliases: dict[str | None, str], note: str = "") -> Entry:
        is_name_only = self._override(found) == "name-only"
        title = f"{found.name} ({aliases[found.path]})" if found.path in aliases and not is_name_only else found.name
        return Entry(found, title, note, is_name_only)


def _unreserved(step: ItemStep, found: list[Candidate]) -> list[Candidate]:
    kept = []
    for each in found:
        reserved = built_in.RESERVED_IN_ADDED_FOLDERS if each.why == ADDED else built_in.RESERVED
        names = reserved & {each.name, headers.as_text(each.values.get("name")) if each.kind == "skill" else ""}
        if names and each.why.code not in ("user", "plugin"):
            step.drop(
                each, Reason("hidden", f"Claude Code lets no project use the name {min(names)}, which is its own.")
            )
        else:
            kept.append(each)
    return kept


def _added_owner(found: Candidate) -> str | None:
    """The folder given with --add-dir, if this is one of its skills or commands."""
    return (found.path or "").rpartition(f"{os.sep}.claude{os.sep}{found.kind}s")[0] if found.why == ADDED else None


def _second_names(found: list[Candidate]) -> set[str]:
    """What the headers of your own skills and the project's call them, to which an added folder gives way."""
    own = (each for each in found if each.kind == "skill" and each.why.code in ("user", "start"))
    names = {headers.as_text(each.values.get("name")) for each in own if each.values.get("name") != each.name}
    return names | built_in.RENAMED_IN_ADDED_FOLDERS


def _with_added_renamed(
    step: ItemStep, found: list[Candidate], own: list[Candidate]
) -> tuple[list[Candidate], dict[str | None, str]]:
    """An added folder's item whose name is taken is renamed after that folder, and gets a note, here by its path."""
    kept, renamed, notes, taken = [], [], {}, set()
    second_names = _second_names(found)
    for each in found:
        is_taken = each.name in second_names or (each.name in taken and each.kind == "skill")
        if is_taken and (owner := _added_owner(each)):
            folder = os.path.basename(owner)
            notes[each.path] = _note(each.name, folder, overrides=True)
            renamed.append(each._replace(name=f"{folder}:{each.name}", values={**each.values, "name": None}))
        else:
            kept.append(each)
            taken.add(each.name)
    counts = Counter(each.name for each in renamed)
    for each in renamed:
        if counts[each.name] > 1:
            step.drop(each, Reason("hidden", f"Two would be renamed {each.name}, and Claude Code lists neither."))
    renamed = [each for each in renamed if counts[each.name] == 1]
    skills, commands = ([each for each in own if each.kind == kind] for kind in ("skill", "command"))
    whole, names = [*kept, *skills, *commands], {each.name for each in commands}
    # They stand before the first built-in command, or before what has taken its name.
    at = next((at for at, each in enumerate(whole) if each.name in names), len(whole))
    return [*whole[:at], *renamed, *whole[at:]], notes


def _aliases(found: list[Candidate]) -> dict[str | None, str]:
    """By path. The `name` in a skill's header is only a second name, and only if it is one word that no other has."""
    taken, aliases = {*built_in.NAMES, *(each.name for each in found)}, {}
    for each in found:
        alias = headers.as_text(each.values.get("name"))
        is_plugins = each.why.code == "plugin"
        if (each.kind == "skill" or is_plugins) and re.fullmatch(r"[^\s<>]+", alias):
            prefix = f"{each.name.rpartition(':')[0]}:" if is_plugins else ""
            alias = prefix + alias.removeprefix(prefix)
            if alias not in taken:
                taken.add(alias)
                aliases[each.path] = alias
    return aliases


def _note(name: str, folder: str, *, overrides: bool) -> str:
    if overrides:
        use = f'use this instead of the unscoped "{name}" skill when the files being changed are under {folder}/'
        return f" (scoped to {folder}/ — {use})"
    return f" (from {folder}/.claude/skills — applies when working on files under {folder}/)"
