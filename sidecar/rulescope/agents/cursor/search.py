"""Which files Cursor's searches leave out: by a folder's name, by an ignore file, or by where a link leads."""

import os
import re

from rulescope.agents.cursor import LEGACY, MARKDOWN
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats import globs
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

# fmt: off
_NEVER_SEARCHED = frozenset({
    "node_modules", ".git", ".turbo", ".next", ".cache", ".pnpm", ".yarn", "dist", "build", "out", "target", ".vscode",
    ".idea", "venv", "__pycache__", "logs", "tmp", "temp",
})
# fmt: on
# It searches with ripgrep, for which the first of these kinds that speaks of a folder decides.
_IGNORE_FILES = (".rgignore", ".ignore", ".gitignore", ".git/info/exclude")
# Below the top, all that is inside one of these is asked for by name, which overrules the ignore files.
_ASKED_FOR = re.compile(r"(?i)/\.(?:cursor|agents|claude|codex|grok)/")
_EDITOR_DOUBT = "Whether the editor does is unconfirmed."
ABOVE = Reason("elsewhere", "Cursor's SDK leaves out what lies above the workspace folder.").doubted(_EDITOR_DOUBT)
LEADS_OUTSIDE = Reason("not-followed", "Cursor's SDK does not follow a link out of the workspace.").doubted(
    _EDITOR_DOUBT
)
NOT_MARKDOWN = Reason(
    "not-followed", "Cursor does not follow this link, since it leads to a file that is not Markdown."
)


@per_files
def why_not_searched(snapshot: Snapshot, root: str, folder: str) -> Reason | None:
    """Why the search for nested files does not enter a folder below the root. May raise `LimitError`."""
    if not snapshot.nearest(root):
        return Reason("elsewhere", "Outside a git repository, Cursor does not look in subfolders.")
    if root == snapshot.real(snapshot.workspace.home):
        return Reason("elsewhere", "Cursor does not look in the subfolders of your home folder.")
    for each in paths.between(root, folder)[1:]:
        if (name := os.path.basename(each)).lower() in _NEVER_SEARCHED:
            return Reason("elsewhere", f"Cursor does not look in a folder named {name}.")
        if not _ASKED_FOR.search(paths.relative(each, root)) and (why := why_ignored(snapshot, each)):
            return why
    return None


@per_files
def why_ignored(snapshot: Snapshot, folder: str) -> Reason | None:
    """An ignore file keeps a search out of a folder, but hides no file by itself. May raise `LimitError`."""
    for name in _IGNORE_FILES:
        for above in paths.upward(folder)[1:]:
            lines = _lines(snapshot, paths.join(above, name))
            verdict = globs.last_word(lines, paths.relative(folder, above), is_folder=True) if lines else None
            if verdict is not None:
                label = snapshot.workspace.label
                text = f"Cursor does not look in {label(folder)}/, which {label(paths.join(above, name))} leaves out."
                return Reason("setting", text) if verdict else None
    return None


def why_cursorignored(snapshot: Snapshot, path: str) -> Reason | None:
    """No .cursorignore takes back what another hides. May raise `LimitError`."""
    real = snapshot.real(path)
    for above in paths.upward(real)[1:]:
        if lines := _lines(snapshot, file := paths.join(above, ".cursorignore")):
            # It tries each name as a folder too, so a pattern's final slash makes no difference.
            ignored = globs.gitignore([line.removesuffix("/") for line in lines], ignore_case=True)
            if ignored.matches(paths.relative(real, above)):
                what = "it" if real == path else "the file that it links to"
                return Reason("setting", f"{snapshot.workspace.label(file)} hides {what} from Cursor.")
    return None


def why_not_followed(snapshot: Snapshot, root: str, path: str) -> Reason | None:
    """Why the loader refuses a rule that is a link. May raise `LimitError`."""
    if not snapshot.is_link(path):
        return None
    real = snapshot.real(path)
    is_allowed = is_markdown(real) or paths.inside(real, root)
    return why_cursorignored(snapshot, path) or (None if is_allowed else NOT_MARKDOWN)


def is_markdown(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in MARKDOWN or os.path.basename(path) == LEGACY


@per_files
def _lines(snapshot: Snapshot, path: str) -> list[str]:
    return globs.ignore_lines(snapshot.read(path).without_bom.splitlines())
