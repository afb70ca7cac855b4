"""Puts the text of an import in its place, between marks, where some agent in use would not follow it."""

import os

from rulescope.analysis import discovery
from rulescope.formats import intent, markdown, sync_marks
from rulescope.sync import blocks, copies, probe, texts
from rulescope.sync.draft import HOME, Act, Draft, Row

_PROSE = (".md", ".markdown", ".txt")


def expand(draft: Draft) -> None:
    setting = draft.setting
    for row in [row for row in draft.rows if os.path.basename(row.path) == HOME]:
        home = row.carriers[0]
        _review(draft, home)
        text = draft.text(home)
        lines, seen = markdown.lines(text), {home}
        for each in texts.imports(setting, home, text):
            if each.target in seen:
                continue
            seen.add(each.target)
            carriers: tuple[str, ...] = (each.target,)
            act, is_wanted = Act("inline", each.target), _is_worth_inlining(draft, each)
            if is_wanted and (why := _hindrance(draft, home, each.target)):
                draft.tell("kept", each.target, f"Its text is not put in {setting.label(home)}, since {why}.")
            elif is_wanted and draft.may(act, home):
                lines[each.line] = sync_marks.as_block("import", _inlined(draft, home, each.target), each.name)
                draft.replaced.add(f"@{each.name}")
                carriers = (each.target, home)
            # An instruction file has a row of its own.
            if not discovery.known_place(each.target):
                draft.rows.append(Row(each.target, "import", row.want, carriers, row.barred))
        draft.files[home] = "".join(lines)


def add_rows(draft: Draft) -> None:
    """What a main file imports is guidance too, though that file stays where it is."""
    setting = draft.setting
    for row in [row for row in draft.rows if row.kind == "file" and os.path.basename(row.path) != HOME]:
        for each in texts.imports(setting, row.path, draft.text(row.path)):
            if not discovery.known_place(each.target) and all(each.target not in one.carriers for one in draft.rows):
                draft.rows.append(Row(each.target, "import", row.want, (each.target,), row.barred))


def _inlined(draft: Draft, home: str, source: str) -> str:
    return texts.moved(draft.setting, intent.body(draft.setting.text(source)), source, home, may_import=False)


def _is_worth_inlining(draft: Draft, imported: texts.Imported) -> bool:
    """Anything but a plain document on a line of its own is left to the index."""
    setting, source = draft.setting, imported.target
    if not imported.is_alone or not source.endswith(_PROSE) or discovery.known_place(source):
        return False
    top = os.path.join(setting.root, HOME)
    is_needed = not all(probe.follows_imports(setting.snapshot, target, top) for target in setting.targets)
    return is_needed and bool(setting.text(source).strip())


def _hindrance(draft: Draft, home: str, source: str) -> str:
    """Why a document cannot stand in the place of its import, if it cannot."""
    setting, text = draft.setting, draft.setting.text(source)
    if setting.snapshot.read(source).flaw:
        return "it is not UTF-8 text"
    if any(texts.imports(setting, source, text)):
        return "it has imports of its own"
    if [mark.kind for mark in sync_marks.marks(sync_marks.as_block("import", text, ""))] != ["import", "end"]:
        return "a mark or an open block of code in it would hide where it ends"
    if why := draft.ruled_out.get(Act("inline", source)):
        is_respelled = _inlined(draft, home, source) != intent.body(text)
        return f"its links or @ words would have to change, and {why}" if is_respelled else why
    return setting.obstacle(home)


def _review(draft: Draft, home: str) -> None:
    """Tells of the blocks that have to stay as they are, and lets the proof know which are ours."""
    setting, text = draft.setting, draft.setting.text(home)
    for block in reversed([block for block in blocks.blocks(text) if block.mark.kind == "import"]):
        source = blocks.source_of(home, block)
        if not setting.snapshot.is_file(source):
            why = (
                f"It holds the text of {setting.label(source)}, which is gone. Delete that text, or the marks round it."
            )
            draft.tell("kept", home, why)
            continue
        if not block.has_end:
            why = f"The text of {setting.label(source)} has lost its end mark. Put the line {sync_marks.END} under it."
            draft.tell("edited", home, why)
            continue
        wanted = _inlined(draft, home, source)
        if sync_marks.sum_of(block.text) in (block.mark.sum, sync_marks.sum_of(wanted)):
            draft.replaced |= blocks.written(text, block)
            draft.files[home] = _collapsed(draft.text(home), block)
            continue
        is_current = block.mark.sum == sync_marks.sum_of(wanted)
        discard = f"To drop the edit, put the line @{block.mark.source} in the place of the marked text."
        copies.offer(draft, home, source, wanted, block.text, has_moved_on=not is_current, discard=discard)


def _collapsed(text: str, old: blocks.Block) -> str:
    """An edited block whose source has had the same edit is ours again."""
    same = next((each for each in blocks.blocks(text) if each.mark[2:] == old.mark[2:]), None)
    return blocks.replaced(text, same.lines, f"@{old.mark.source}\n") if same else text
