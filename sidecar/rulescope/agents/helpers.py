"""Reasons and small steps that several agents share."""

from typing import TypeVar

from rulescope import paths
from rulescope.agents.step import Step
from rulescope.formats.settings import dig, parse_jsonc
from rulescope.limits import LimitError
from rulescope.model import Reason
from rulescope.workspace.roots import Root

T = TypeVar("T")

USER = Reason("user", "It is one of your own files, sent in every workspace.")
EMPTY = Reason("empty", "It has no text to send.")


def on_the_way(step: Step, folder: str) -> Reason:
    """Why a folder's file is sent at launch."""
    where = "the start folder" if folder == step.workspace.cwd else "a folder above the start folder"
    return Reason("start", f"It belongs to {where}.")


def nested(step: Step) -> Reason:
    return Reason("nested", f"It belongs to a folder that holds {step.trigger}.")


def matched(step: Step, patterns: tuple[str, ...]) -> Reason:
    return Reason("matched", f"{step.trigger} matches {', '.join(patterns)}.")


def hidden(winner: str) -> Reason:
    """`winner` is the label of the file that takes this one's place."""
    return Reason("hidden", f"{winner} takes its place.")


def past_limit(error: LimitError) -> Reason:
    return Reason("limit", f"What becomes of it is not known: {error}.", certain=False)


def editor_setting(step: Step, root: Root, name: str, default: T) -> T:
    """A VS Code setting for a folder: what the editor told us, else what the folder's own settings file says."""
    value = root.settings.get(name)
    if value is None:
        settings = step.settings(paths.join(root.path, ".vscode", "settings.json"), parse_jsonc)
        value = dig(settings, name)
    return value if isinstance(value, type(default)) else default
