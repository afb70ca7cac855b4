"""Reasons and small steps that several agents share."""

import os
import re
from typing import TypeVar

from rulescope.agents.base import Agent, Scope
from rulescope.agents.spec import ADD_DIR
from rulescope.agents.step import Step
from rulescope.core import limits, paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_jsonc
from rulescope.workspace.memo import per_tree
from rulescope.workspace.roots import Root, Workspace
from rulescope.workspace.snapshot import Snapshot

T = TypeVar("T")

USER = Reason("user", "It is one of your own files, sent in every workspace.")
EMPTY = Reason("empty", "It has no text to send.")
OUTSIDE_THE_WORKSPACE = Reason("elsewhere", "It lies outside the workspace folders.")
_AT_THE_START = Reason("start", "It belongs to the start folder.")
_ABOVE_THE_START = Reason("start", "It belongs to a folder above the start folder.")


def on_the_way(step: Step, folder: str) -> Reason:
    """Why a folder's file is sent at launch."""
    return _AT_THE_START if folder == step.workspace.cwd else _ABOVE_THE_START


def nested(step: Step) -> Reason:
    return Reason("nested", f"It belongs to a folder that holds {step.trigger}.")


def matched(step: Step, patterns: tuple[str, ...]) -> Reason:
    return Reason("matched", f"{step.trigger} matches {', '.join(patterns)}.")


def imported_by(step: Step, importer: str) -> Reason:
    return Reason("import", f"{step.workspace.label(importer)} imports it.")


def reason_for(step: Step, scope: Scope) -> Reason:
    """Why a file with this scope is sent in this step, with the scope's doubt."""
    always = Reason("start", "It applies to every request.")
    reason = {"paths": matched(step, scope.patterns), "folder": nested(step)}.get(scope.mode, always)
    return reason.doubted(scope.doubt)


@per_tree
def hidden(snapshot: Snapshot, winner: str, *, blank: bool = False) -> Reason:
    """`winner` is the path of the file that takes this one's place, and `blank` says that it has no text."""
    though = ", though it is empty," if blank else ""
    return Reason("hidden", f"{snapshot.workspace.label(winner)}{though} takes its place.", winner=winner)


def same_file(label: str, path: str) -> Reason:
    """The label and the path are those under which the file was sent."""
    return Reason("same-file", f"It is the same file as {label}, whose text is sent.", target=path)


def not_for_subagent(agent: Agent) -> Reason:
    return Reason("subagent", f"{agent.spec.name} does not give it to the subagent {agent.target.subagent}.")


def past_limit(error: LimitError) -> Reason:
    return Reason("limit", f"What becomes of it is not known: {error}.", certain=False)


def names_a_file(snapshot: Snapshot, path: str) -> bool:
    """Whether a file holds an `@path` that exists, which an agent whose imports are not known might follow."""
    text = snapshot.read(path).text
    names = re.findall(r"(?<!\S)@([\w./-]*\w)", text) if "@" in text else []
    return any(snapshot.is_file(paths.join(os.path.dirname(path), name)) for name in names[: limits.IMPORTS])


def managed_folder(agent: Agent, workspace: Workspace, linux: str, *, macos: str = "", windows: str = "") -> str:
    """Where an administrator keeps an agent's files on the target's platform, which by default is as on Linux.

    `RULESCOPE_SYSTEM_ROOT` names a folder that stands for the root of the disk, to keep this machine's files out.
    """
    folder = {"darwin": macos, "win32": windows}.get(agent.target.platform) or linux
    if root := workspace.env.get("RULESCOPE_SYSTEM_ROOT"):
        return paths.join(workspace.cwd, root, *re.split(r"[\\/]+", folder)[1:])
    return paths.join(workspace.cwd, folder)


def added_folders(step: Step) -> tuple[str, ...]:
    """The workspace folders that the agent is given with `--add-dir`."""
    others = (root for root in step.workspace.roots if root.path != step.workspace.cwd)
    return tuple(root.path for root in others if root.settings.get(ADD_DIR) is True)


def editor_setting(step: Step, root: Root, name: str, default: T) -> T:
    """A VS Code setting for a folder: what the editor told us, else what the folder's own settings file says."""
    value = root.settings.get(name)
    if value is None:
        settings = step.settings(paths.join(root.path, ".vscode", "settings.json"), parse_jsonc)
        value = dig(settings, name)
    return value if isinstance(value, type(default)) else default
