"""Which agents a team uses and where it starts them, with the table of who gets what for each."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rulescope import agents
from rulescope.agents import Target
from rulescope.analysis import discovery
from rulescope.analysis.reach import Reach
from rulescope.analysis.run import launched, unsent_of
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.workspace.memo import per_files, per_start, per_tree
from rulescope.workspace.snapshot import Snapshot


class Team(NamedTuple):
    """How a repository is worked on, as its options say."""

    root: str
    # None leaves it to the files that are present.
    agents: tuple[str, ...] | None = None
    # Where people start agents, besides the root.
    start_folders: tuple[str, ...] = ()


def in_use(snapshot: Snapshot, team: Team) -> tuple[str, ...]:
    """The ids of the agents in use: those that the team names, else those whose own files are present."""
    return _present(snapshot, team.root) if team.agents is None else team.agents


def with_limited(snapshot: Snapshot, team: Team, limited: Collection[str]) -> Team:
    """The team with the agents for which it has set a limit by name, in use or not."""
    used = in_use(snapshot, team)
    more = [name for name in limited if name not in used] if len(limited) < len(agents.IDS) else []
    return team._replace(agents=(*used, *more)) if more else team


def launch_all(snapshot: Snapshot, team: Team) -> None:
    """Launches each agent in use at the root, ahead of the questions that need it."""
    for agent in in_use(snapshot, team):
        launched(agents.agent(agent), snapshot.at(team.root))


def reaches(snapshot: Snapshot, team: Team, files: Sequence[str] | None = None) -> list[Reach]:
    """The table of each agent in use from each of the team's start folders, over `files` or else all of them."""
    starts = tuple(dict.fromkeys([team.root, *filter(snapshot.is_folder, team.start_folders)]))
    return [
        reach_of(snapshot.at(start), target, team.root, None if files is None else tuple(files))
        for target in map(agents.agent, in_use(snapshot, team))
        for start in (starts if target.spec.one_folder else starts[:1])
    ]


def compared(before: Snapshot, after: Snapshot, team: Team) -> list[tuple[Reach, Reach]]:
    """The tables in two states of the files, side by side, for each agent that is in use in either."""
    used = {*in_use(before, team), *in_use(after, team)}
    both = team._replace(agents=tuple(name for name in agents.IDS if name in used))
    return [(reach_of(before.at(new.start), new.target, team.root, None), new) for new in reaches(after, both)]


@per_start
def reach_of(snapshot: Snapshot, target: Target, root: str, files: tuple[str, ...] | None) -> Reach:
    """The table of one agent from the snapshot's start folder, over `files` or else all that are below a root."""
    if files is None:
        files = tuple(path for path in discovery.everywhere(snapshot) if paths.inside(path, root))
    run = launched(target, snapshot)
    # Settings can make an agent read files that discovery does not know.
    met = (rule.path for rule in (*run.launch.rules, *unsent_of(run).values()) if not rule.via)
    named = (path for path in met if not discovery.known_place(path) and snapshot.workspace.root_of(path))
    return Reach(target, snapshot, list(dict.fromkeys([*files, *named])))


def from_own_folders(tables: Sequence[Reach]) -> list[Reach]:
    """For each file that no work brings in from these starts, the table of its agent started in the file's folder."""
    starts = {reach.start for reach in tables}
    found = []
    for reach in (reach for reach in tables if reach.at_root and reach.spec.one_folder):
        elsewhere: dict[str, list[str]] = {}
        for path, scope in reach.scopes.items():
            is_elsewhere = isinstance(scope, Reason) and scope.code == "elsewhere"
            if is_elsewhere and (place := reach.agent.place(reach.snapshot, path)):
                elsewhere.setdefault(place.owner, []).append(path)
        for folder in sorted(elsewhere.keys() - starts):
            found.append(_own_folder(reach.snapshot, reach.target, folder, tuple(elsewhere[folder])))
    return found


@per_files
def _own_folder(snapshot: Snapshot, target: Target, folder: str, files: tuple[str, ...]) -> Reach:
    return Reach(target, snapshot.at(folder), files)


@per_tree
def _present(snapshot: Snapshot, root: str) -> tuple[str, ...]:
    """A file in the wrong letter case counts, since that is a finding for its agent."""
    names = {name.lower() for name in snapshot.names(root)}
    return tuple(
        spec.id
        for spec in agents.SPECS.values()
        if any(sign.lower() in names for sign in spec.signs) or discovery.signs_of(snapshot, spec)
    )
