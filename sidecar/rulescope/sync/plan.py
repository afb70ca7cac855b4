"""Plans a sync, in steps that are each proven on a snapshot. Nothing is written."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from rulescope import agents
from rulescope.agents.item_files import SKILL_FILE
from rulescope.analysis import discovery
from rulescope.analysis.reach import Reach
from rulescope.analysis.run import halt_of
from rulescope.analysis.team import in_use, reach_of
from rulescope.checks import engine
from rulescope.checks.config import NAME, VERSION, adding, read_config
from rulescope.checks.finding import Finding
from rulescope.checks.repair import plan as repairs
from rulescope.checks.repair.trial import Repair, apart
from rulescope.core import paths
from rulescope.core.model import UsageError
from rulescope.core.tokens import counted
from rulescope.edits.changes import Change, EditError, applied, changes_of
from rulescope.edits.edit import Edit
from rulescope.edits.patch import as_patch
from rulescope.edits.proof import Expectation, prove
from rulescope.formats import sync_marks
from rulescope.sync import adoption, generators, guides, layout, merges, references, skill_home
from rulescope.sync.clone import clone_of
from rulescope.sync.draft import HOME, Draft, Notice, Setting, way
from rulescope.sync.table import Line
from rulescope.workspace.generated import managers
from rulescope.workspace.ignored import left_out_by_git
from rulescope.workspace.snapshot import Snapshot

# Moving a rule can change what the best layout is, so a layout is drafted on its own result until it stays.
_MOST_ROUNDS = 5
# The notices of what a round has done. The others are of what stays, and the last round gives those.
_DONE = ("deleted", "joined", "repaired")
_NEW_OPTIONS = (
    f"version = {VERSION}\n# The agents that `rulescope sync` serves. Some have no file of their own to show it.\n"
)


@dataclass
class Plan:
    """`first` is the repository as a clone has it, and `setting` what the steps so far have made of that."""

    disk: Snapshot
    first: Setting
    setting: Setting
    edits: list[Edit] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    relied_on: set[str] = field(default_factory=set)
    last: layout.Layout | None = None

    @property
    def lines(self) -> list[Line]:
        """The table of the finished layout."""
        return self.last.lines if self.last else []

    @property
    def has_edited_copies(self) -> bool:
        return any(notice.code == "edited" for notice in self.notices)

    @property
    def can_adopt(self) -> bool:
        return bool(self.last and self.last.draft.adoptions)

    @cached_property
    def changes(self) -> list[Change]:
        return sorted(changes_of(self.disk, self.edits), key=lambda change: change.path)

    @property
    def unchanged(self) -> list[Change]:
        """What the writer is to find as it was."""
        kept = self.relied_on - {change.path for change in self.changes}
        return [Change(path, data := self.disk.read(path).data, data) for path in sorted(kept)]

    @property
    def patch(self) -> str:
        return as_patch(self.changes, self.first.root)

    @property
    def costs(self) -> list[repairs.Cost]:
        pairs = zip(*(layout.reaches(self.setting, each.snapshot) for each in (self.first, self.setting)), strict=True)
        return [
            repairs.Cost(old.spec, (old.run.launch.tokens, new.run.launch.tokens), (old.later_tokens, new.later_tokens))
            for old, new in pairs
        ]

    def take(self, edits: Iterable[Edit], after: Snapshot) -> None:
        self.edits += edits
        self.setting = _setting(after, self.setting.may_link, self.setting.targets)

    def take_unproven(self, edits: list[Edit]) -> None:
        if edits:
            self.take(edits, applied(self.setting.snapshot, changes_of(self.setting.snapshot, edits)))

    def prove(self, draft: Draft) -> None:
        """Takes a step that changes no layout, and so has nothing to give up."""
        self.notices += draft.notices
        if edits := draft.edits():
            team, replaced = layout.team_of(self.setting), draft.replaced
            proof = prove(self.setting.snapshot, edits, Expectation(team, replaced=replaced, generated=draft.generated))
            if objection := next((each for each in proof.objections if not each.is_waivable), None):
                raise EditError(f"cannot sync, since {objection.text}; nothing was changed")
            self.take(edits, proof.after)


def plan(
    snapshot: Snapshot,
    root: str,
    *,
    symlink: bool = False,
    adopt: bool = False,
    take_over: bool = False,
    is_check: bool = False,
) -> Plan:
    """May raise `UsageError`. With `is_check` it stops as soon as it is plain that some file would change."""
    if snapshot.portable().workspace.left_out.blobs:
        raise UsageError("cannot sync a sparse checkout: a plan needs every file. Run `git sparse-checkout disable`")
    clone = clone_of(snapshot.portable(), root)
    if stop := next(iter(discovery.everywhere(clone).stops), None):
        raise UsageError(f"cannot sync, since not all of {clone.workspace.label(stop.path)} was read. {stop.text}")
    setting = _setting(clone, symlink)
    result = Plan(snapshot, setting, setting)
    merges.settle(draft := Draft(setting, {}))
    # The proof refuses any file that is in a conflict. This step drops only lines that git shows sync to have written.
    result.take_unproven(draft.edits())
    result.notices += draft.notices
    for tool, folder in managers(snapshot, root).items():
        if not take_over:
            raise generators.refusal(setting, tool, folder)
        generators.take_over(draft := Draft(result.setting, {}), tool, folder)
        result.prove(draft)
    if adopt:
        adoption.adopt(draft := Draft(result.setting, {}), layout.lay_out(result.setting).draft.adoptions)
        result.prove(draft)
    for _ in range(_MOST_ROUNDS):
        _gather_skills(result)
        laid = _lay_out(result.setting)
        if laid.edits:
            result.take(laid.edits, laid.after)
            result.relied_on.update(laid.relied_on)
            result.notices += [notice for notice in laid.draft.notices if notice.code in _DONE]
            result.moved = {old: laid.draft.moved.get(new, new) for old, new in result.moved.items()} | laid.draft.moved
        if is_check or not laid.edits:
            break
        _tidy(result, laid.draft)
    else:
        raise EditError("cannot sync, since no layout stays as it is when it is planned again; nothing was changed")
    if not (is_check and laid.edits):
        _require_starting(result.setting)
    result.last = laid
    result.notices += [notice for notice in laid.draft.notices if notice.code not in _DONE]
    if result.edits and not is_check:
        result.notices += [
            *_not_in_use(result),
            *_on_this_machine(result),
            *_left_behind(result),
            *_never_added(result),
        ]
    return result


def _require_starting(setting: Setting) -> None:
    """An agent's model leaves out what stops it, so the plan would be wrong as soon as that is mended."""
    for target in setting.targets:
        if (halt := halt_of(target, setting.snapshot)) and halt.certain:
            raise UsageError(f"cannot sync until {target.spec.name} starts. {halt.text}")


def _setting(clone: Snapshot, may_link: bool, targets: tuple[agents.Target, ...] = ()) -> Setting:
    root = clone.workspace.cwd
    config = read_config(clone, root)
    used = {*in_use(clone, config.team), *(target.agent for target in targets)}
    if config.agents is None and used:
        # There is about to be an AGENTS.md, which is itself a sign of some agents.
        used |= {spec.id for spec in agents.SPECS.values() if HOME in spec.signs}
    return Setting(
        clone, config, tuple(agents.agent(each, guides.PLATFORM) for each in agents.IDS if each in used), may_link
    )


def _gather_skills(result: Plan) -> None:
    """A skill whose move cannot be proven stays where it is, and gets a pointer."""
    for edits in list(skill_home.moves(result.setting)):
        with suppress(EditError):
            proof = prove(result.setting.snapshot, edits, Expectation(layout.team_of(result.setting)))
            if not proof.objections:
                result.take(edits, proof.after)
                result.moved |= {edit.path: edit.target for edit in edits}
                _remember_agents(result)


def _tidy(result: Plan, laid: Draft) -> None:
    """Sees to what a new layout has upset: references, the signs of agents, and text that a new reader trips on."""
    snapshot = result.setting.snapshot
    gone = {old: new for old, new in laid.moved.items() if not snapshot.exists(old) or _is_copy(snapshot, old)}
    if gone:
        imported = {row.path for row in laid.rows if row.kind == "import"}
        references.follow(draft := Draft(result.setting, {}), gone, imported)
        result.prove(draft)
    _remember_agents(result)
    _repair(result)


def _is_copy(snapshot: Snapshot, path: str) -> bool:
    return bool(sync_marks.first(snapshot.read(path).text, "copy"))


def _remember_agents(result: Plan) -> None:
    """An agent whose last file is gone would not be served by the next sync, unless the options name it."""
    if _unsigned(result.setting, result.setting.snapshot, result.edits):
        result.take_unproven([_naming(result.setting, result.setting.snapshot)])


def _unsigned(setting: Setting, snapshot: Snapshot, edits: Iterable[Edit]) -> list[agents.Target]:
    """The agents in use of which nothing would show that, once these edits have led to this snapshot."""
    root = setting.root
    if setting.config.agents is not None or not any(edit.kind in ("delete", "move") for edit in edits):
        return []
    files = [
        *discovery.everywhere(snapshot),
        *(paths.join(root, name) for name in snapshot.files(root) if name[0] == "." or "/" not in name),
    ]
    labels = "\0".join(f"/{setting.label(path)}/" for path in files if snapshot.exists(path))
    return [each for each in setting.targets if HOME not in each.spec.signs and not _has_sign(each, labels)]


def _has_sign(target: agents.Target, labels: str) -> bool:
    return any(f"/{sign}/" in labels for sign in target.spec.signs)


def _naming(setting: Setting, snapshot: Snapshot) -> Edit:
    edit = adding(snapshot, setting.root, "agents", [each.agent for each in setting.targets])
    return Edit("create", edit.path, _NEW_OPTIONS.encode() + edit.content) if edit.kind == "create" else edit


def _lay_out(setting: Setting) -> layout.Layout:
    """Once agents are named, what one of them misses is an error. Rather than add one, an agent's last file stays."""
    laid = layout.lay_out(setting)
    if not (unsigned := _unsigned(setting, laid.after, laid.edits)):
        return laid
    named = applied(laid.after, changes_of(laid.after, [_naming(setting, laid.after)]))
    known = {each.identity for each in _misses(laid.after, setting.root)}
    if not (new := next((each for each in _misses(named, setting.root) if each.identity not in known), None)):
        return laid
    why = f"without it {NAME} must name the agents, and `check` would then fail on {setting.label(new.path)}"
    gone = [edit.path for edit in laid.edits if edit.kind == "delete"]
    signs = {path for path in gone for each in unsigned if _has_sign(each, f"/{setting.label(path)}/")}
    acts = (
        act for act, files in laid.draft.acts.items() if act.kind in ("move", "point") and signs.intersection(files)
    )
    return layout.lay_out(setting, dict.fromkeys(acts, why))


def _misses(snapshot: Snapshot, root: str) -> list[Finding]:
    found = engine.check(snapshot, root)
    return [each for each in found if each.severity == "error" and each.code in ("not-received", "no-guidance")]


def _repair(result: Plan) -> None:
    """Makes the automatic repairs of errors, and tells of those that are left. Old ones are for `check` to explain."""
    root, config = result.setting.root, result.setting.config
    # A skill that a repair brings to light is shared by the next round.
    lenient = replace(config, ignore=(*config.ignore, "unshared-skills"))
    repaired = repairs.Plan(result.setting.snapshot, result.setting.snapshot, root, lenient)
    made = -1
    while made < len(repaired.made):
        made, done = len(repaired.made), {repair.finding.identity for repair in repaired.made}
        errors = [each for each in engine.check(repaired.after, root, config=config) if each.severity == "error"]
        fixable = (each for each in errors if each.is_fixable and each.identity not in done)
        repairs.make(repaired, apart(Repair(each, fix) for each in fixable for fix in each.fixes if fix.automatic)[0])
    if repaired.made:
        result.take((edit for repair in repaired.made for edit in repair.fix.edits), repaired.after)
        result.relied_on |= repaired.relied_on
    result.notices = [notice for notice in result.notices if notice.code not in ("new-error", "old-errors")]
    for repair in repaired.made:
        text = f"Repaired {repair.finding.code}. {repair.fix.title}."
        result.notices.append(Notice("repaired", repair.finding.path, text))
    since = engine.new_since(result.first.snapshot, repaired.after, root, config) if errors else []
    new = [each for each in since if each.severity == "error"]
    if errors and config.agents != result.first.config.agents:
        unnamed = engine.check(repaired.after, root, config=result.first.config)
        known = {each.identity for each in (*new, *unnamed) if each.severity == "error"}
        new += [each for each in errors if each.identity not in known]
    for each in new:
        result.notices.append(Notice("new-error", each.path, f"{each.message} {each.repair}".strip()))
    if old := [each for each in errors if each.identity not in {finding.identity for finding in new}]:
        where = "the first of them here" if old[1:] else "here"
        text = f"`rulescope check` still has {counted(len(old), 'error')} for a person to settle, {where}."
        result.notices.append(Notice("old-errors", old[0].path, text))


def _not_in_use(result: Plan) -> Iterator[Notice]:
    """A person may have just brought in an agent that the options do not name, whose file this sync takes away."""
    first, last = result.first, result.setting
    unserved: dict[agents.Target, str] = {}
    for change in result.changes:
        if change.after is None and (place := discovery.known_place(change.path)):
            owners = guides.owners_of(place.name, last.targets)
            if owners and owners[0] not in last.targets and not _is_copy(first.snapshot, change.path):
                unserved.setdefault(owners[0], change.path)
    for target, path in unserved.items():
        how = f'If your team uses it, add "{target.agent}" to `agents` in {NAME}, and sync again.'
        yield Notice("not-in-use", path, f"It was for {target.spec.name}, which is not among the agents in use. {how}")


def _left_behind(result: Plan) -> Iterator[Notice]:
    """What git ignores in a skill's folder, such as its `.env`, is in no plan, and so does not move with the skill."""
    label = result.first.label
    for old, new in result.moved.items():
        if os.path.basename(old) == SKILL_FILE and not result.setting.snapshot.exists(old):
            own = result.disk.walk(os.path.dirname(old), follow_links=False)
            if path := next((path for path in own if path not in result.moved), None):
                how = f"Move what is left of its folder to {label(os.path.dirname(new))}."
                yield Notice("personal", path, f"Git ignores it, so it has not moved with its skill. {how}")


def _never_added(result: Plan) -> Iterator[Notice]:
    new = [change.path for change in result.changes if change.before is None]
    if ignored := sorted(left_out_by_git(result.disk, new)):
        which = f"it and {counted(len(ignored) - 1, 'more new file')}" if ignored[1:] else "it"
        yield Notice("personal", ignored[0], f"Your own git settings ignore {which}. Use `git add --force`.")


def _on_this_machine(result: Plan) -> Iterator[Notice]:
    """One person's own file can keep the team's from an agent. The plan is the same for all, so this is only told."""
    setting, after = result.setting, applied(result.disk, result.changes).at(result.setting.root)
    home = paths.join(setting.root, HOME)
    for shared in (each for each in layout.reaches(setting, setting.snapshot) if each.arrivals_of(home)):
        own = reach_of(after, agents.agent(shared.spec.id), setting.root, (home,))
        if not own.arrivals_of(home) and (reason := own.refusals.get(home)):
            if reason.winner:
                text = f"On this machine it keeps {HOME} from {own.spec.name}. {_remedy(own, reason.winner, home)}"
                yield Notice("personal", reason.winner, text)
            else:
                yield Notice("personal", home, f"On this machine {own.spec.name} will not get it. {reason.text}")


def _remedy(reach: Reach, winner: str, home: str) -> str:
    """An import is advised only where the agent would follow it, and in no file that other projects read too."""
    line = f"@{way(winner, home)}"
    tried = reach_of(reach.snapshot.changed({winner: f"{line}\n"}), reach.target, reach.start, (home,))
    works = paths.inside(winner, reach.start) and tried.arrivals_of(home)
    return f"Add the line {line} to it." if works else "Rename or delete it."
