"""Settles the merge conflicts that lie within generated text, as two branches leave them that have each been synced."""

from contextlib import suppress

from rulescope.analysis import discovery
from rulescope.analysis.item_reach import item_files
from rulescope.core import paths
from rulescope.core.model import UsageError
from rulescope.formats import markdown, sync_marks
from rulescope.sync import blocks, marked
from rulescope.sync.draft import Draft, Setting
from rulescope.workspace.git import GitError, git

# Git's stages of an unmerged file: ours and theirs.
_SIDES = (2, 3)


def settle(draft: Draft) -> None:
    """Leaves each such text as sync might have written it, for a layout to bring up to date.

    Raises `UsageError` for any other conflict, whose markers would be passed on to every agent.
    """
    setting = draft.setting
    for path in _files(setting):
        text = setting.text(path)
        if not markdown.conflicts(text):
            continue
        sides = _sides(setting, path)
        written = {line for side in sides for line in _generated(side)}
        lines, left = markdown.lines(text), []
        for start in (number - 1 for number in reversed(markdown.conflicts(text))):
            end = next(at for at in range(start, len(lines)) if lines[at].startswith(">>>>>>> "))
            ours, theirs = _halves(lines[start + 1 : end])
            if _said(ours + theirs) <= written and _imported(ours) == _imported(theirs):
                lines[start : end + 1] = markdown.lines(ours)
            # Outside a merge, markers in a block of code are an example.
            elif sides or not sync_marks.closing_fence("".join(lines[:start])):
                left.append(start + 1)
        if left:
            more = " Sync settles those that lie within generated text." if written else ""
            raise UsageError(f"{setting.label(path)}:{left[-1]}: resolve this merge conflict, and sync again.{more}")
        if sides:
            draft.files[path] = _sealed("".join(lines), written)
            draft.tell("merged", path, "Its merge conflict lay within generated text, which is written anew. Stage it.")


def _files(setting: Setting) -> list[str]:
    snapshot = setting.snapshot
    skills = (file.path for file in item_files(snapshot).files if file.kind == "skill")
    own = [path for path in (*discovery.everywhere(snapshot), *skills) if not setting.is_excluded(path)]
    sources = (source for path in own for _, source in marked.sources_named(snapshot, path))
    # A source comes first, since its conflict is the one to resolve by hand.
    return [path for path in dict.fromkeys(map(snapshot.real, (*sources, *own))) if paths.inside(path, setting.root)]


def _sides(setting: Setting, path: str) -> list[str]:
    """The file on each of the two branches, or nothing if git is not merging it."""
    with suppress(GitError):
        name = paths.relative(path, setting.root)
        found = (git(setting.root, "cat-file", "blob", f":{stage}:./{name}") for stage in _SIDES)
        return [data.decode("utf-8-sig", errors="replace") for data in found]
    return []


def _halves(lines: list[str]) -> tuple[str, str]:
    """Our lines and theirs. Git may put those of the common ancestor between them."""
    middle = next(at for at, line in enumerate(lines) if line.rstrip() == "=======")
    base = next((at for at in range(middle) if lines[at].startswith("||||||| ")), middle)
    return "".join(lines[:base]), "".join(lines[middle + 1 :])


def _said(text: str) -> set[str]:
    return {line.rstrip() for line in markdown.lines(text)} - {""}


def _generated(text: str) -> set[str]:
    """The lines that sync wrote and nobody has edited."""
    if mark := sync_marks.first(text, "copy"):
        return _said(text) if mark.sum == sync_marks.sums_of_copy(text) else set()
    lines, intact = markdown.lines(text), (block for block in blocks.blocks(text) if not block.is_edited)
    return _said("".join(lines[at] for block in intact for at in block.lines))


def _imported(text: str) -> list[str]:
    """An import's marks stand for a line that a person wrote, so one side's may not go."""
    return [mark.source for mark in sync_marks.marks(text) if mark.kind == "import"]


def _sealed(text: str, written: set[str]) -> str:
    """Git has mixed the two sides' lines, so a text fits neither sum. One with no line of a person's gets a new sum."""
    if mark := sync_marks.first(text, "copy"):
        is_ours = _said(text) <= written
        return text.replace(f"sum={mark.sum}", f"sum={sync_marks.sums_of_copy(text)}", 1) if is_ours else text
    lines = markdown.lines(text)
    for block in (block for block in blocks.blocks(text) if block.has_end and _said(block.text) <= written):
        lines[block.mark.line] = lines[block.mark.line].replace(block.mark.sum, sync_marks.sum_of(block.text), 1)
    return "".join(lines)
