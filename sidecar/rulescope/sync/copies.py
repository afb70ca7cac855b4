"""Writes marked copies and removes those that are no longer needed. One that a person has edited is left as it is."""

from collections.abc import Mapping
from contextlib import suppress

from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.formats import intent, sync_marks
from rulescope.formats.item_headers import read_header
from rulescope.formats.sync_marks import Mark
from rulescope.sync import texts
from rulescope.sync.draft import Adoption, Draft

_DISCARD = "To drop the edit, delete the copy."


def put(draft: Draft, path: str, text: str, source: str, *, is_pointer: bool = False) -> None:
    """Makes the file a copy that says this. A copy that says it already keeps its bytes, as a formatter left them."""
    label = draft.setting.label(source)
    wanted, present = sync_marks.as_copy(text, label), draft.setting.text(path)
    mark, sums = sync_marks.first(present, "copy"), sync_marks.sums_of_copy(wanted)
    is_current = mark and (mark.sum, sync_marks.sums_of_copy(present), mark.source) == (sums, sums, label)
    if not mark:
        draft.files[path] = wanted
    elif is_current and not (is_pointer and _lacks_quotes(present, wanted)):
        draft.files[path] = present
    elif sync_marks.sums_of_copy(present) in (mark.sum, sums):
        draft.files[path] = wanted
        draft.generated.add(path)
    else:
        draft.files[path] = present
        _tell_of_edit(draft, path, mark, text, source, is_pointer)


def _lacks_quotes(present: str, wanted: str) -> bool:
    """Quotes do not count in a sum, but those that have made a source's header valid YAML have to be passed on."""
    with suppress(LimitError):
        return present != wanted and bool(read_header(present).error) and not read_header(wanted).error
    return False


def sweep(draft: Draft, present: Mapping[str, Mark], *, are_pointers: bool = False) -> None:
    """Removes the copies that the draft has no use for."""
    setting = draft.setting
    for path in (path for path in present if path not in draft.files):
        mark, text = present[path], setting.text(path)
        source = paths.join(setting.root, mark.source)
        if sync_marks.sums_of_copy(text) == mark.sum:
            draft.files[path] = None
            draft.generated.add(path)
            if not (are_pointers or setting.snapshot.is_file(source) or _lives_on(draft, text)):
                how = "To keep the text, restore this file and delete its rulescope:copy line."
                draft.tell("deleted", path, f"It goes with its source, {mark.source}, which is gone. {how}")
            continue
        state = "is no longer needed" if setting.snapshot.is_file(source) else "has lost its source"
        keep = "To keep it as a file of your own, delete its rulescope:copy line."
        draft.tell("edited", path, f"This copy of {mark.source} {state}, but it has been edited. {keep} {_DISCARD}")


def _lives_on(draft: Draft, copy: str) -> bool:
    """Whether a copy's source has only been renamed."""
    body = intent.body(sync_marks.without_copy_mark(copy)).strip()
    return any(body in draft.text(row.path) for row in draft.rows)


def offer(
    draft: Draft,
    path: str,
    source: str,
    written: str,
    edited: str,
    *,
    has_moved_on: bool,
    discard: str,
    fits: bool = True,
) -> None:
    """Tells of an edit to what sync wrote. It can be taken back only if it `fits` a source that is still as it was."""
    label = draft.setting.label(source)
    diff = texts.diff(written, edited, label, draft.setting.label(path))
    if has_moved_on:
        # The text that both began with is not kept, so there is no telling which side added or dropped a line.
        sides = {"-": "only in the source: ", "+": "only here: "}
        diff = "".join(f"{sides[line[0]]}{line[1:]}\n" for line in diff.split("\n")[2:] if line[:1] in sides)
        text = f"Text from {label} has been edited here, and that file has changed too. Make the edit there by hand."
    elif fits:
        draft.adoptions.append(Adoption(source, written, edited))
        text = f"Text from {label} has been edited here. `rulescope sync --adopt` moves the edit there."
    else:
        text = f"Text from {label} has been edited here, in a way that cannot be moved there. Make the edit by hand."
    draft.tell("edited", path, f"{text} {discard}", diff)


def _tell_of_edit(draft: Draft, path: str, mark: Mark, wanted: str, source: str, is_pointer: bool) -> None:
    edited = sync_marks.without_copy_mark(draft.setting.text(path))
    sums = [
        each.partition("-") for each in (mark.sum, sync_marks.sums_of_copy(wanted), sync_marks.sums_of_copy(edited))
    ]
    (old_body, _, old_header), (source_body, _, source_header), (_, _, new_header) = sums
    if old_header == new_header:
        wanted, edited = intent.body(wanted), intent.body(edited)
    # A pointer has none of its source's lines, so there is no telling where an edit belongs.
    fits = old_header == new_header and not is_pointer
    has_moved_on = old_body != source_body or old_header not in (source_header, new_header)
    offer(draft, path, source, wanted, edited, has_moved_on=has_moved_on, discard=_DISCARD, fits=fits)
