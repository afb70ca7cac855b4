"""Takes an edit that was made in a copy back to its source."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from rulescope.formats import intent
from rulescope.sync.draft import Adoption, Draft


def adopt(draft: Draft, adoptions: Sequence[Adoption]) -> None:
    """Two copies that were edited in different ways are for a person to settle."""
    by_source: dict[str, set[str | None]] = {}
    for source, written, edited in adoptions:
        by_source.setdefault(source, set()).add(_edited(draft.setting.text(source), written, edited))
    for source, (text, *others) in by_source.items():
        why = "its copies have been edited in different ways" if others else draft.setting.obstacle(source)
        if text and not why:
            draft.files[source] = draft.respelled(draft.setting.text(source), text)
        else:
            why = why or "its lines do not match those of its copy"
            draft.tell("kept", source, f"No edit was moved here, since {why}. Make the edit by hand.")


def _edited(source: str, written: str, edited: str) -> str | None:
    """A copy has its source's lines, but some spell a path differently. Those that were not edited keep their own."""
    body = intent.body(source)
    own, old, new = (text.strip("\n").split("\n") for text in (body, written, edited))
    if len(own) != len(old):
        return None
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    lines = [line for step, a, b, c, d in steps for line in (own[a:b] if step == "equal" else new[c:d])]
    return source[: len(source) - len(body.lstrip("\n"))] + "\n".join(lines) + "\n"
