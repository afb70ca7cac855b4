"""The index in the root's AGENTS.md, which tells an agent that cannot scope where each rule is and when to read it."""

import re
from collections.abc import Sequence

from rulescope.analysis.reach import Reach
from rulescope.checks.layout.index import own_lines
from rulescope.core import paths
from rulescope.formats import markdown, sync_marks
from rulescope.sync import blocks, cues, patterns, table, texts
from rulescope.sync.draft import HOME, Act, Draft, Row

_LEAD = (
    "## Further instructions\n\nRead each of these files when its case applies, unless you already have its text.\n\n"
)
_ORDER = ("always", "folder", "paths", "model")


def keep(draft: Draft) -> None:
    """Puts the index back as it was, so that a repository which is in sync has to be simulated only once."""
    home = draft.setting.home(draft.setting.root)
    old = _block(draft.setting.text(home))
    if old and not old.is_edited:
        draft.files[home] = _placed(draft, home, draft.text(home), old.text)


def write(draft: Draft, reaches: Sequence[Reach]) -> str:
    """Lists the rules that these tables show some agent to miss. Returns why it could not, if it could not."""
    setting = draft.setting
    home, act = setting.home(setting.root), Act("index", setting.home(setting.root))
    text = draft.text(home)
    if old := _block(text):
        if old.is_edited and not _is_right(draft, old, reaches, blocks.without(text, old)):
            how = "Move your lines out of the marks, and delete what is left of it."
            draft.tell("edited", home, f"Its index has been edited, so sync no longer keeps it. {how}")
            return "the index has been edited"
        draft.replaced |= blocks.written(text, old)
        draft.files[home] = text = blocks.without(text, old)
    # What `rulescope index` wrote names only some rules, and would go stale.
    lines = markdown.lines(text)
    older = own_lines(lines)
    by_hand = "".join(line for at, line in enumerate(lines) if at not in older)
    rows = [row for row in draft.rows if _is_wanted(draft, row, reaches, by_hand)]
    why = (rows or older) and (setting.obstacle(home) or draft.ruled_out.get(act))
    if (rows or older) and not why and draft.may(act):
        by_hand = draft.respelled(text, re.sub(r"\n{3,}", "\n\n", by_hand).rstrip("\n") + "\n") if older else text
        draft.files[home] = _placed(draft, home, by_hand, _rendered(draft, rows)) if rows else by_hand
    elif why and old and rows:
        # An index that may not grow is still better than none.
        draft.files[home] = _placed(draft, home, text, old.text)
    if old and not draft.text(home).strip():
        draft.files[home] = None
    return f"the index cannot name it, since {why}" if why else ""


def _is_right(draft: Draft, index: blocks.Block, reaches: Sequence[Reach], by_hand: str) -> bool:
    """Whether an index lists just what it should, as when a person has merged two by keeping the lines of both."""

    def entries(text: str) -> set[tuple[str, str]]:
        lines = (line.rstrip().rpartition(": `") for line in text.split("\n") if line.strip())
        return {(case, name) for case, _, names in lines for name in f"`{names}".split(", ")}

    rows = [row for row in draft.rows if _is_wanted(draft, row, reaches, by_hand)]
    return entries(index.text) == entries(_rendered(draft, rows))


def _block(text: str) -> blocks.Block | None:
    return next((block for block in blocks.blocks(text) if block.mark.kind == "index"), None)


def _is_wanted(draft: Draft, row: Row, reaches: Sequence[Reach], by_hand: str) -> bool:
    setting = draft.setting
    if row.path == paths.join(setting.root, HOME) or cues.is_told(row, by_hand, setting.root, setting.label):
        return False
    return any(table.needs_index(row, each) for each in reaches) and not patterns.is_dead(setting.snapshot, row.want)


def _placed(draft: Draft, home: str, text: str, index: str) -> str:
    """The index stays above the text that was below it, and is last otherwise."""
    present = draft.setting.text(home)
    old, block = _block(present), sync_marks.as_block("index", index, "kept by `rulescope sync`")
    is_same = old and not old.is_edited and old.mark.sum == sync_marks.sum_of(index)
    if old and is_same and blocks.without(present, old) == text:
        return present
    below = "".join(markdown.lines(present)[old.lines.stop :]).lstrip("\n") if old else ""
    at = text.rfind(below) if below.strip() and below in text else len(text)
    return texts.joined(text[:at], block, text[at:])


def _rendered(draft: Draft, rows: Sequence[Row]) -> str:
    label, cases = draft.setting.label, dict[str, list[str]]()
    for row in sorted(rows, key=lambda row: (_ORDER.index(row.want.mode), label(row.path))):
        cases.setdefault(cues.case(row, draft.setting.root, label), []).append(cues.code(label(row.path)))
    return _LEAD + "".join(f"- {case}: {', '.join(names)}\n" for case, names in cases.items())
