"""Where in each file the agent stops sending, to the character, which is also where the file opens."""

from collections.abc import Iterable

from rulescope.api.runs import Spec
from rulescope.api.text import bom, javascript
from rulescope.api.workspace import Snapshot
from rulescope.core.model import Cut, Reason, Rule
from rulescope.lsp.uris import place
from rulescope.lsp.views.words import Json


def cuts(snapshot: Snapshot, spec: Spec, rules: Iterable[Rule]) -> list[Json]:
    # A linked file may be open under either name.
    found = {path: (rule, rule.cut) for rule in rules if rule.cut for path in (rule.path, rule.real_path)}
    return [
        {
            **opening(snapshot, rule),
            "uri": place(snapshot.workspace, path)["uri"],
            "label": f"{spec.name} cuts here: {cut.lost_bytes:,} bytes lost",
            "tooltip": f"{spec.name} does not receive this text. {rule.reason.text}",
        }
        for path, (rule, cut) in found.items()
    ]


def opening(snapshot: Snapshot, rule: Rule) -> Json:
    """The `Place` that a link to this rule opens."""
    if rule.cut:
        character = _character(snapshot.read(rule.path).text, rule, rule.cut)
        return {**place(snapshot.workspace, rule.path, rule.cut.line), "character": character}
    return guarded(snapshot, rule.path, rule.reason)


def logged_opening(snapshot: Snapshot, path: str, cut: Cut | None) -> Json:
    """The same for a real run, whose text is not kept. The character is right if all the rest of the file was lost."""
    if not cut:
        return place(snapshot.workspace, path)
    kept = bom.strip(snapshot.read(path).text).encode(errors="replace")[: -cut.lost_bytes].decode(errors="ignore")
    character = javascript.length(kept.rpartition("\n")[2]) if kept.count("\n") == cut.line - 1 else 0
    return {**place(snapshot.workspace, path, cut.line), "character": character}


def guarded(snapshot: Snapshot, path: str, reason: Reason, line: int | None = None) -> Json:
    """A `Place`, with a question to ask first if it was left unread for lack of trust."""
    found = place(snapshot.workspace, path, line)
    if reason.code != "untrusted":
        return found
    detail = f"This untrusted workspace leads to {snapshot.real(path)}, which Rulescope did not read."
    return {**found, "consent": {"question": "Open a file outside the workspace?", "detail": detail, "accept": "Open"}}


def _character(text: str, rule: Rule, cut: Cut) -> int:
    """The UTF-16 length of the part of the cut line that is sent, which is the last line of the sent text."""
    rest = bom.strip(text).split("\n", cut.line - 1)[-1]
    tail = bom.strip("".join(rule.sent[:1]).rpartition("\n")[2])
    # A cut can split a character, and the half that is sent is not in the file.
    for sent in (tail, tail[:-1]):
        if (start := rest.partition("\n")[0].find(sent)) >= 0:
            end = start + len(sent)
            # After a cut between lines, the last line sent is the one above, and only happens to resemble this one.
            is_this_line = len(rest[end:].encode()) >= cut.lost_bytes
            return javascript.length(rest[:end]) if sent and is_this_line else 0
    return 0
