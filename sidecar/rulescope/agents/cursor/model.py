"""Cursor: which rules its loader uploads, as recorded, and when its servers send them on, as documented."""

import os
import re
from dataclasses import replace

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.cursor import DOCUMENTS, LEGACY, RULES, SPEC, search
from rulescope.agents.cursor.syntax import decoded, matcher, read_rule
from rulescope.agents.helpers import EMPTY, names_a_file, past_limit, reason_for, same_file
from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.step import Step
from rulescope.core import limits, paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Action, Cut, Reason
from rulescope.formats import javascript
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

# Rules in .cursor/rules and .cursorrules have no such limit.
DOCUMENT_BYTES = 102_400
# The line with which it says that a document is cut.
CUT_NOTICE_TOKENS = 21


class Cursor(Agent):
    def launch(self, step: Step) -> str:
        # The folders whose rules a message can name, and the rules that only letter case has kept from a file.
        self.folders = dict.fromkeys(root.path for root in step.workspace.roots)
        self.near_misses: set[str] = set()
        # The names under which each real file has been sent.
        self.sent: dict[str, set[str]] = {}
        above = [folder for root in self.folders for folder in paths.upward(root)[1:]]
        step.considered += [place.path for folder in above for place in places_of(step, folder)]
        scopes = self.scopes(step, list(dict.fromkeys([*self.folders, *above])), always=True)
        texts = [self.send(step, path, each, reason_for(step, each)) for path, each in scopes if each.mode == "always"]
        return "\n\n".join(texts)

    def touch(self, step: Step, path: str, action: Action) -> str:
        root = step.workspace.root_of(path)
        folders = paths.between(root.path, path) if root else []
        self.folders |= dict.fromkeys(folders)
        scopes = self.scopes(step, folders)
        self.near_misses |= {rule for rule, scope in scopes if misses_by_case(scope, path)}
        return "\n\n".join(
            self.send(step, rule, scope, reason_for(step, scope))
            for rule, scope in scopes
            if scope.covers(path) and not self.has(step, rule, scope)
        )

    def say(self, step: Step, message: str) -> str:
        names = {name.removesuffix(".mdc") for name in mentions(message)}
        texts = [super().say(step, message)]
        for path, scope in self.scopes(step, list(self.folders)):
            name, extension = os.path.splitext(os.path.basename(path))
            if extension == ".mdc" and name in names and not self.has(step, path, scope):
                step.trigger = f"@{name}"
                texts.append(
                    self.send(step, path, scope, Reason("mention", "A message names it.").doubted(scope.doubt))
                )
        return "\n\n".join(filter(None, texts))

    def has(self, step: Step, path: str, scope: Scope) -> bool:
        """Two names for one file are two rules, unless the loader has dropped one as a repeat."""
        real = step.snapshot.real(path)
        return step.has(real, scope.text) and path in self.sent.get(real, {path})

    def send(self, step: Step, path: str, scope: Scope, why: Reason) -> str:
        file = decoded(step.snapshot.read(path))
        self.sent.setdefault(file.real, set()).add(path)
        if cut := cut_of(file):
            text = (
                f"It is cut at line {cut.line}: Cursor keeps {DOCUMENT_BYTES:,} bytes, so {cut.lost_bytes:,} are lost."
            )
            why = Reason("truncated", text, line=cut.line, lost_bytes=cut.lost_bytes).doubted(scope.doubt)
            step.prose_tokens += CUT_NOTICE_TOKENS
        return step.send(file, scope.text, why, cut=cut)

    def scopes(self, step: Step, folders: list[str], *, always: bool = False) -> list[tuple[str, Scope]]:
        """The files of these folders that can be sent, or sent `always`. The others get their reason when listed."""
        places = [place for folder in folders for place in places_of(step, folder)]
        if always:
            places = [place for place in places if place.name != RULES or says_always(step.snapshot.read(place.path))]
        found = ((place.path, self.scope(step.snapshot, place)) for place in places)
        return [(path, scope) for path, scope in found if isinstance(scope, Scope)]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if (name := os.path.basename(path)) in DOCUMENTS:
            return Place(path, os.path.dirname(path), name)
        return find_place(path, SPEC.files, SPEC.folders)

    def flaw(self, file: File) -> Reason | None:
        return decoded(file).flaw

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        try:
            return self._scope(snapshot, place)
        except LimitError as error:
            return past_limit(error)

    def _scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        # The loader goes up to the root of the disk. The SDK then keeps only what really lies in the workspace.
        root = snapshot.workspace.root_of(place.path) or snapshot.workspace.root_of(snapshot.real(place.path))
        at_top = root is not None and paths.inside(root.path, place.owner)
        if not root or not (at_top or paths.inside(place.path, root.path)):
            return search.ABOVE
        if why := why_not_found(snapshot, root.path, place) or why_not_read(snapshot, root.path, place.path):
            return why
        file = decoded(snapshot.read(place.path))
        scope = read_rule(file.text) if place.name == RULES else Scope("always", "", kept_text(file))
        if isinstance(scope, Reason):
            return scope
        if not scope.text:
            return EMPTY
        if place.name in DOCUMENTS and (why := why_a_repeat(snapshot, root.path, file)):
            return why
        if not snapshot.workspace.root_of(file.real):
            return search.LEADS_OUTSIDE
        mode = "folder" if scope.mode == "always" and not at_top else scope.mode
        placed = replace(scope, mode=mode, base=place.owner, text_doubt=imports_doubt(snapshot, place, scope.text))
        return placed.doubted(*self.doubts(place, scope, at_top))

    def doubts(self, place: Place, scope: Scope, at_top: bool) -> list[str]:
        conditions = {
            "Whether a subagent gets rules is not documented.": bool(self.subagent),
            "Cursor loads this nested rule, but from which folder it applies is unconfirmed.": (
                not at_top and scope.mode != "always"
            ),
            "A file that was read matches but for letter case; whether Cursor minds that is unconfirmed.": (
                place.path in self.near_misses
            ),
        }
        return [doubt for doubt, holds in conditions.items() if holds]


def imports_doubt(snapshot: Snapshot, place: Place, text: str) -> str:
    # A rule names files from the folder that owns it.
    named = mentions(text)[: limits.IMPORTS] if place.name == RULES else []
    if names_a_file(snapshot, place.path) or any(snapshot.is_file(paths.join(place.owner, name)) for name in named):
        return "Its @ imports are not uploaded with it, nor counted; whether Cursor fetches them later is unconfirmed."
    return ""


def places_of(step: Step, folder: str) -> list[Place]:
    """The readable files that a folder owns, in the order of the upload."""
    rules = (path for path in step.walk(paths.join(folder, RULES)) if os.path.basename(path) not in DOCUMENTS)
    places = [
        Place(paths.join(folder, LEGACY), folder, LEGACY),
        *(Place(path, folder, RULES) for path in rules),
        *(Place(paths.join(folder, name), folder, name) for name in (*DOCUMENTS[1:], DOCUMENTS[0])),
    ]
    return [place for place in places if not step.snapshot.read(place.path).problem]


def says_always(rule: File) -> bool:
    try:
        scope = read_rule(decoded(rule).text)
    except LimitError:
        return False
    return isinstance(scope, Scope) and scope.mode == "always"


def why_not_found(snapshot: Snapshot, root: str, place: Place) -> Reason | None:
    """Why no search of the loader's comes upon the file."""
    folder, at_top = os.path.dirname(place.path), paths.inside(root, place.owner)
    if place.name == LEGACY:
        if place.owner == (snapshot.nearest(root) or root):
            return None
        return Reason("elsewhere", "Cursor reads .cursorrules only at the top of the repository.")
    if place.name == RULES and at_top and os.path.basename(place.path) == SKILL_FILE:
        return Reason("elsewhere", "Cursor takes it for a skill, not for a rule.")
    if place.name == RULES and not (place.path.lower() if at_top else place.path).endswith(".mdc"):
        return Reason("misnamed", "In .cursor/rules, Cursor reads only .mdc files.")
    if not at_top:
        return search.why_not_searched(snapshot, root, folder)
    inner = paths.between(paths.join(place.owner, RULES), folder)[1:]
    return next(filter(None, (search.why_ignored(snapshot, each) for each in inner)), None)


def why_not_read(snapshot: Snapshot, root: str, path: str) -> Reason | None:
    """Why the loader refuses a file that it has found. A .cursorignore hides only documents, and what links lead to."""
    hidden = search.why_cursorignored(snapshot, path) if os.path.basename(path) in DOCUMENTS else None
    return hidden or search.why_not_followed(snapshot, root, path) or decoded(snapshot.read(path)).problem


def why_a_repeat(snapshot: Snapshot, root: str, file: File) -> Reason | None:
    """A document is dropped if one that comes before it, in its folder or any above, is that file or has its text."""
    earlier = [paths.join(folder, name) for folder in paths.upward(file.path)[:0:-1] for name in DOCUMENTS]
    for path in earlier[: earlier.index(file.path)]:
        other = decoded(snapshot.read(path))
        if other.problem or not is_same(file, other) or why_not_read(snapshot, root, path):
            continue
        label = snapshot.workspace.label(path)
        if not snapshot.workspace.root_of(other.real):
            text = f"Cursor drops it as a repeat of {label}, which its SDK then leaves out too."
            return Reason("duplicate", text).doubted("Whether the editor sends that one is unconfirmed.")
        if other.real == file.real:
            return same_file(label, path)
        return Reason("duplicate", f"The same text is already loaded from {label}.")
    return None


def is_same(file: File, other: File) -> bool:
    """A document that is cut ends in a notice with its name and its size in KB, and that is compared too."""
    notices = {cut_of(each) and (os.path.basename(each.path), round(len(each.data) / 1024)) for each in (file, other)}
    return file.real == other.real or (len(notices) == 1 and kept_text(file) == kept_text(other))


def cut_of(file: File) -> Cut | None:
    if len(file.data) <= DOCUMENT_BYTES or os.path.basename(file.path) not in DOCUMENTS:
        return None
    return file.cut_at(len(file.data[:DOCUMENT_BYTES].decode(errors="ignore").encode()))


def kept_text(file: File) -> str:
    cut = cut_of(file)
    return javascript.trim(file.data[: -cut.lost_bytes].decode() if cut else file.text)


def mentions(text: str) -> list[str]:
    return [name.rstrip(".,;:!?)") for name in re.findall(r"(?<!\S)@(\S+)", text)] if "@" in text else []


def misses_by_case(scope: Scope, path: str) -> bool:
    if scope.mode != "paths" or scope.covers(path):
        return False
    return replace(scope, glob=matcher(scope.patterns, ignore_case=True)).covers(path)


AGENT = Cursor
