"""The options that say which agent runs where, and the snapshot that follows from them."""

import argparse
import os
from collections.abc import Iterable, Mapping

from rulescope.api.runs import (
    ADD_DIR,
    AGENT_IDS,
    DEFAULT_AGENT,
    Run,
    Spec,
    Target,
    agent_of,
    every_agent,
    halt_of,
    target_of,
)
from rulescope.api.workspace import Snapshot, snapshot_of
from rulescope.cli.terminal import not_starting, warn
from rulescope.core import paths
from rulescope.core.model import Note, UsageError
from rulescope.core.tokens import counted

_MISSING = "does not exist, or its folder cannot be read. The answer is for a file of that name."


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_untrusted(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--untrusted", action="store_true", help="read nothing outside that the repository points to")


def add_workspace(parser: argparse.ArgumentParser, *, several_agents: bool = False) -> None:
    known = ", ".join(AGENT_IDS)
    if several_agents:
        parser.add_argument("--agent", metavar="ID", action="append", help=f"only this agent; repeatable ({known})")
    else:
        parser.add_argument("--agent", metavar="ID", default=DEFAULT_AGENT, help=f"one of {known}")
    parser.add_argument(
        "--root", metavar="DIR", action="append", help="a workspace folder; repeatable (default: git root, else here)"
    )
    parser.add_argument("--cwd", metavar="DIR", help="where the agent starts (default: here, or the --root)")
    parser.add_argument(
        "--add-dir", metavar="DIR", action="append", help="a folder given to the agent's own --add-dir; repeatable"
    )
    add_untrusted(parser)
    add_json(parser)


def add_subagent(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--subagent", metavar="NAME", help="what this subagent of the agent starts with")


def add_all(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="give every item and note a row, and fold none")


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="*", help="files that the agent reads, in order")


def open_from(arguments: argparse.Namespace, names: list[str]) -> tuple[Snapshot, list[str]]:
    """The workspace that the options describe, and the named files as its agents see them."""
    try:
        here = paths.absolute(os.getcwd())
    except OSError as error:
        raise UsageError("the current directory no longer exists") from error
    roots = [paths.absolute(root) for root in arguments.root or ()]

    def absolute(name: str) -> str:
        """A name is taken from here, unless it makes sense only from a --root."""
        path = paths.join(here, name)
        if not roots or (os.path.lexists(path) and any(paths.inside(path, root) for root in roots)):
            return path
        from_roots = [paths.join(root, name) for root in roots]
        within = any(paths.inside(path, root) for root in roots)
        return next(filter(os.path.lexists, [*from_roots, path]), path if within else from_roots[0])

    files = [absolute(name) for name in names]
    if arguments.cwd:
        cwd = absolute(arguments.cwd)
    else:
        holders = _holders(roots, files) if len(roots) > 1 else []
        cwd = next(iter([*holders, *roots, here]))
    if not roots:
        disk = snapshot_of(cwd)
        near = disk.nearest(here := disk.real(here)) or here
        start = disk.workspace.cwd
        roots = [near if disk.nearest(here) and paths.inside(start, near) else disk.nearest(start) or near]
        roots = roots if paths.inside(start, roots[0]) else [cwd]
    added = getattr(arguments, "add_dir", None) or ()
    snapshot = snapshot_of(*roots, cwd=cwd, trusted=not arguments.untrusted, add_dirs=added)
    return snapshot, [snapshot.workspace.locate(file) for file in files]


def _holders(roots: list[str], files: list[str]) -> list[str]:
    """The innermost of the folders round each file, however either is spelled."""
    workspace = snapshot_of(*roots).workspace
    return [root.opened for file in files if (root := workspace.root_of(workspace.locate(file)))]


def targets_from(arguments: argparse.Namespace) -> list[Target]:
    """The agents that a repeatable --agent names, or all of them."""
    return [target_of(name) for name in dict.fromkeys(arguments.agent or ())] or list(every_agent())


def run_from(arguments: argparse.Namespace) -> tuple[Snapshot, Run, list[str]]:
    """A launched run of the chosen agent, and the files that it is to read."""
    target = target_of(arguments.agent)._replace(subagent=getattr(arguments, "subagent", None))
    snapshot, files = open_from(arguments, getattr(arguments, "files", []))
    warn_of_sparse(snapshot)
    warn_of_missing(snapshot, files)
    warn_of_added(arguments, target.spec)
    return snapshot, Run(target, lambda: snapshot), files


def warn_of_added(arguments: argparse.Namespace, spec: Spec) -> None:
    """To an agent that reads every workspace folder, an added one is simply one more."""
    if getattr(arguments, "add_dir", None) and spec.one_folder and ADD_DIR not in spec.editor_settings:
        warn([f"--add-dir has no effect on the answer for {spec.name}: Rulescope does not model it for this agent."])


def warn_of_halt(snapshot: Snapshot, conversation: Run) -> None:
    """For an answer that has no place in which to say so."""
    target = agent_of(conversation).target
    if halt := halt_of(target, snapshot):
        warn([not_starting(target.spec.name, halt)])


def warn_of_stops(snapshot: Snapshot, stops: Iterable[Note]) -> None:
    """Files that a search left out have no row in which to say so."""
    warn(f"{snapshot.workspace.label(stop.path)}: {stop.text}".removeprefix(".: ") for stop in dict.fromkeys(stops))


def warn_of_gaps(snapshot: Snapshot, gaps: Mapping[str, str]) -> None:
    warn(f"{snapshot.workspace.label(path)}: {text}" for path, text in gaps.items())


def warn_of_untrusted(snapshot: Snapshot, refused: Iterable[str]) -> None:
    """For a result that has no rows. Silence on a file that was not read would pass for a verdict."""
    labels = sorted(map(snapshot.workspace.label, refused))
    warn(f"{label} leads outside this untrusted repository, so it was not read." for label in labels)


def warn_of_sparse(snapshot: Snapshot) -> None:
    """An agent here does lack those files, but the answer would pass for one about the repository."""
    if left_out := len(snapshot.portable().workspace.left_out.blobs):
        warn([f"This sparse checkout leaves out {counted(left_out, 'file')}. The answer is for what is on the disk."])


def warn_of_missing(snapshot: Snapshot, files: list[str]) -> None:
    """A file that is yet to be written is a fair question, but a slip of the finger looks just the same."""
    for file in (file for file in files if not snapshot.exists(file)):
        label, problem = snapshot.workspace.label(file), snapshot.problem(file)
        warn([f"{label}: {problem.text}" if problem and problem.code == "limit" else f"{label} {_MISSING}"])
