"""The `@` mentions of a simulated message, which name files as the panel does, whichever folder an agent starts in."""

import heapq
import os
import re
from typing import NamedTuple

from rulescope.api.runs import Target, launched
from rulescope.api.workspace import Snapshot, per_tree
from rulescope.core import paths

# As many as fit over the message box of a short view.
OFFERED = 7
# A bare name ends before a range of lines, and before the punctuation of its sentence.
_MENTION = re.compile(r'(?<!\S)@(?:"([^"]+)"|([^\s"#]+?)(?=(?:#\S*|:\d[\d-]*)?[.,;:!?)]*(?:\s|$)))')
_UNFINISHED = re.compile(r'(?<!\S)@(?:"([^"]*)|([^\s"]*))\Z')


class Mention(NamedTuple):
    name: str
    # None if no file or folder has that name.
    path: str | None


def mentions_in(snapshot: Snapshot, message: str, start: str) -> list[Mention]:
    """`start` is the folder from which a name is taken, unless it begins with a workspace folder's label."""
    names = (found[1] or found[2] for found in _MENTION.finditer(message))
    return [Mention(name, _path(snapshot, name, start)) for name in dict.fromkeys(names)]


def respelled(snapshot: Snapshot, message: str, start: str) -> str:
    """The message with the same files named from the snapshot's start folder, which is how an agent reads them."""
    cwd = snapshot.workspace.cwd

    def spelled(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        path = _path(snapshot, name, start)
        if name.startswith("~") or (path or paths.join(start, name)) == paths.join(cwd, name):
            return found[0]
        # What names no file may name a rule, but it must not come to name a file of this folder.
        if not path and not snapshot.exists(paths.join(cwd, name)):
            return found[0]
        return _written(paths.relative(path or paths.join(start, name), cwd))

    return _MENTION.sub(spelled, message)


def completions(snapshot: Snapshot, target: Target, before: str) -> list[dict[str, str]]:
    """The ways to finish the mention at the end of this text: rules that wait for their name, and then files."""
    if not (found := _UNFINISHED.search(before)):
        return []
    typed = (found[1] or found[2] or "").lower()
    rules = launched(target, snapshot).report(items=False).rules
    names = [rule_name(rule.path) for rule in rules if rule.reason.code == "awaits-mention"]

    def rank(label: str) -> tuple[bool, int, str]:
        begins = label.lower().startswith(typed) or label.rpartition("/")[2].lower().startswith(typed)
        return not begins, label.count("/"), label

    workspace = snapshot.workspace
    best = heapq.nsmallest(3 * OFFERED, (label for label in _labels(snapshot) if typed in label.lower()), key=rank)
    # Git lists a file that has been deleted, and two nested folders list theirs twice.
    files = [workspace.label(path) for label in best if (path := _path(snapshot, label, workspace.root.path))]
    labels = dict.fromkeys([*(name for name in names if typed in name.lower()), *files])
    return [{"label": label, "text": f"{before[: found.start()]}{_written(label)} "} for label in labels][:OFFERED]


def rule_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


@per_tree
def _labels(snapshot: Snapshot) -> list[str]:
    roots = snapshot.workspace.roots
    return [f"{root.label}/{name}" if len(roots) > 1 else name for root in roots for name in snapshot.files(root.path)]


def _path(snapshot: Snapshot, name: str, start: str) -> str | None:
    workspace = snapshot.workspace
    plain = paths.join(workspace.home, name[2:]) if name.startswith("~/") else paths.join(start, name)
    return next(filter(snapshot.exists, map(workspace.locate, [*workspace.labelled_as(name), plain])), None)


def _written(name: str) -> str:
    return f'@"{name}"' if re.search(r"[\s#]", name) else f"@{name}"
