"""Whose file a path is to Claude Code, and why it never reads some of the folders that hold its files."""

import os

from rulescope.agents.base import Place
from rulescope.agents.claude import AGENTS_MD, LOCAL, RULES
from rulescope.agents.claude.files import Kind
from rulescope.agents.claude.settings import READS_ADDED, Settings
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.model import Reason
from rulescope.workspace.roots import Workspace

_BESIDE = Reason("elsewhere", "It lies beside the start folder, where even reading a file brings no rules.")
_ADDED_OFF = Reason(
    "setting", f"Claude Code reads the files of a folder given with --add-dir only if {READS_ADDED} is 1."
)
_ADDED_TOP_ONLY = Reason("elsewhere", "In a folder given with --add-dir, Claude Code reads no subfolder's files.")
_ADDED_NO_AGENTS_MD = Reason("elsewhere", "In a folder given with --add-dir, Claude Code does not read AGENTS.md.")
ADDED_NO_SCOPES = Reason("elsewhere", "In a folder given with --add-dir, a rule with paths never arrives.")


def personal(settings: Settings) -> dict[Kind, tuple[str, str]]:
    """The file and the rules folder that the administrator has for every project, and then the user."""
    return {
        "managed": (paths.join(settings.managed, "CLAUDE.md"), paths.join(settings.managed, RULES)),
        "user": _users(settings.home),
    }


def kind_of(settings: Settings, path: str) -> Kind:
    if path.startswith((settings.home, settings.managed)):
        for kind, (file, rules) in personal(settings).items():
            if path == file or paths.inside(path, rules):
                return kind
    return "project"


def is_no_projects(settings: Settings, workspace: Workspace, path: str) -> bool:
    """`~/.claude` is never a project's folder, even when the user's own files are kept elsewhere."""
    usual = paths.join(workspace.home, ".claude")
    if not path.startswith((usual, settings.home, settings.managed)):
        return False
    file, rules = _users(usual)
    return path == file or paths.inside(path, rules) or kind_of(settings, path) != "project"


@cached(4096)
def is_worktree(folder: str) -> bool:
    """Claude Code makes its worktrees here, and does not send their copies of the project's files."""
    return os.path.dirname(folder).endswith(f"{os.sep}.claude{os.sep}worktrees")


def is_beside(workspace: Workspace, folder: str) -> bool:
    return not paths.inside(workspace.cwd, folder) and not paths.inside(folder, workspace.cwd)


def refusal(settings: Settings, workspace: Workspace, place: Place) -> Reason | None:
    """Why a file in this place is never sent, whatever it and the files around it hold."""
    if settings.disabled:
        return settings.disabled
    if is_beside(workspace, place.owner) and (reason := _beside(settings, place)):
        return reason
    if is_no_projects(settings, workspace, place.path) and kind_of(settings, place.path) == "project":
        return Reason("elsewhere", "CLAUDE_CONFIG_DIR puts your own files in another folder.")
    if place.name == RULES and not place.path.endswith(".md"):
        return Reason("misnamed", "In .claude/rules, Claude Code reads only names that end in .md.")
    if place.owner in settings.outer and place.name != LOCAL:
        return Reason("elsewhere", "It belongs to the main checkout, and Claude Code starts in a worktree.")
    is_launched = paths.inside(workspace.cwd, place.owner) or (settings.reads_added and place.owner in settings.added)
    if is_worktree(place.owner) and not is_launched and place.name not in AGENTS_MD:
        return Reason(
            "elsewhere", "It belongs to a folder in .claude/worktrees, and is sent only if work starts there."
        )
    return None


def _beside(settings: Settings, place: Place) -> Reason | None:
    if place.owner not in settings.added:
        return _ADDED_TOP_ONLY if any(paths.inside(place.owner, folder) for folder in settings.added) else _BESIDE
    if place.name in AGENTS_MD:
        return _ADDED_NO_AGENTS_MD
    return None if settings.reads_added else _ADDED_OFF


def _users(home: str) -> tuple[str, str]:
    return paths.join(home, "CLAUDE.md"), paths.join(home, "rules")
