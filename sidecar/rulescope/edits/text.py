"""Proves that the files keep every line of guidance: under its headings, on its side of git, and behind each link."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rulescope.analysis import discovery
from rulescope.analysis.item_rows import item_file
from rulescope.core import paths
from rulescope.core.tokens import quoted
from rulescope.edits.changes import Change, text_of
from rulescope.edits.objection import Objection
from rulescope.formats import guidance
from rulescope.formats.guidance import Line
from rulescope.formats.references import without_addresses
from rulescope.workspace.attributes import filters
from rulescope.workspace.ignored import left_out_by_git
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot


class _Copy(NamedTuple):
    """Where a line stands afterwards. One that `was_there` is a copy, not a line that has moved."""

    path: str
    line: Line
    was_there: bool


class Text:
    """What some changes do to the lines in a workspace's files."""

    def __init__(
        self,
        before: Snapshot,
        after: Snapshot,
        changes: Sequence[Change],
        replaced: Collection[str],
        generated: Collection[str],
    ) -> None:
        # Only a person's own lines can be lost.
        self._dropping = [change for change in changes if change.path not in generated]
        self._before, self._after, self._changes = before, after, changes
        self._replaced = {guidance.composed(line).strip() for line in replaced}
        self._label = before.workspace.label
        # A line that only points to one of these has done its job once the text itself is there.
        self._names = {os.path.basename(change.path) for change in changes}
        for change in changes:
            self._names.update([change.after] if isinstance(change.after, str) else _imports(text_of(change.after)))
        # So has an import of a file that only points back.
        for change in changes:
            for name in _imports(text_of(change.before)):
                imported = before.read(paths.join(os.path.dirname(change.path), name), via=change.path)
                if imported.text.strip() and all(map(self.may_go, guidance.lines(imported.text))):
                    self._names.add(name)
        # The files that no change touches, but that hold the only copies of lines which one drops.
        self.relied_on: set[str] = set()

    def objections(self) -> list[Objection]:
        moves: list[tuple[Change, list[_Copy]]] = []
        found = []
        heirs = {change.origin: change for change in self._changes if change.after is not None}
        for change in self._dropping:
            own = _copies([(change.path, "", text_of(change.after))])
            heir = heirs.get(change.path)
            if heir and item_file(heir.path) and _is_respelled(change, heir):
                if heir is not change:
                    moves += [(change, [_Copy(heir.path, line, False)]) for line in _first_line(heir)]
                continue
            for line in guidance.lines(text_of(change.before)):
                if _placed(line, own) or self.may_go(line):
                    continue
                if keepers := _placed(line, self._in_changed) or _placed(line, self._in_others):
                    moves.append((change, keepers))
                elif keepers := self._in_changed.get(line.wording) or self._in_others.get(line.wording, []):
                    moves.append((change, keepers))
                    text = f"{quoted(line.written)} in {self._label(change.path)} would be left only in another context"
                    found.append(Objection(text, (change.path, keepers[0].path), is_waivable=True))
                else:
                    text = f"{quoted(line.written)} in {self._label(change.path)} would be in no file"
                    found.append(Objection(text, (change.path,), is_waivable=line.kind == "header"))
        self.relied_on = {keepers[0].path for _, keepers in moves} - {change.path for change in self._changes}
        return [*found, *self._across_git(moves), *self._through_links()]

    def may_go(self, line: Line) -> bool:
        if line.written.strip() in self._replaced:
            return True
        return line.kind == "prose" and guidance.is_signpost(line.written, self._names)

    @cached_property
    def _in_changed(self) -> dict[str, list[_Copy]]:
        return _copies((change.path, text_of(change.before), text_of(change.after)) for change in self._changes)

    @cached_property
    def _in_others(self) -> dict[str, list[_Copy]]:
        after, changed = self._after, {change.path for change in self._changes}
        reals = dict.fromkeys(map(after.real, discovery.everywhere(after)))
        files = (path for path in reals if path not in changed and after.workspace.root_of(path))
        return _copies((path, after.read(path).text, after.read(path).text) for path in files)

    def _across_git(self, moves: Sequence[tuple[Change, list[_Copy]]]) -> Iterator[Objection]:
        """Each line that leaves a file needs a keeper on the same side, and may arrive on no other."""
        routes = dict.fromkeys(
            (change.path, tuple((copy.path, copy.was_there) for copy in keepers)) for change, keepers in moves
        )
        involved = {path for source, keepers in routes for path in (source, *(path for path, _ in keepers))}
        private = left_out_by_git(self._before, involved)
        filtered = filters(self._before.workspace.root.path, involved) if involved else {}
        for source, keepers in routes:
            if source in filtered and any(filtered.get(path) != filtered[source] for path, _ in keepers):
                text = (
                    f"git filters {self._label(source)} through {filtered[source]}, and would not filter the new file"
                )
                yield Objection(text, (source,))
            across = [(path, was_there) for path, was_there in keepers if (path in private) != (source in private)]
            arrivals = [path for path, was_there in across if not was_there or len(across) == len(keepers)]
            for path in arrivals[:1]:
                old, new = self._label(source), self._label(path)
                if source in private:
                    text = f"git ignores {old} and would add {new}, so private text would be published"
                else:
                    text = f"git ignores {new}, so the text of {old} would be missing from every other clone"
                yield Objection(text, (source, path))

    def _through_links(self) -> Iterator[Objection]:
        """Tools that we do not model read files too, often through a link."""
        dropping = {}
        for change in self._dropping:
            old = [line for line in guidance.lines(text_of(change.before)) if not self.may_go(line)]
            if not _holds(text_of(change.after), old) and not _is_respelled(change, change):
                dropping[change.path] = old
        roots = {self._before.workspace.top_of(path) for path in dropping}
        # Git does not list an ignored link, which most often lies at the top or beside its target.
        folders = {*roots, *map(os.path.dirname, dropping)}
        near = [paths.join(folder, name) for folder in folders for name in self._before.names(folder)]
        links = {*filter(self._before.is_link, near), *(link for root in roots for link in _links(self._before, root))}
        for link in sorted(links):
            target = self._before.real(link)
            if target in dropping and not _holds(self._after.read(link).text, dropping[target]):
                text = f"{self._label(link)} is a link to {self._label(target)}, and would no longer give its text"
                yield Objection(text, (target,), is_about_delivery=True)
            # A folder goes when its last file is moved away.
            elif self._before.is_folder(target) and self._is_emptied(target):
                text = f"{self._label(link)} is a link to {self._label(target)}, and that would be gone"
                yield Objection(text, tuple(path for path in dropping if paths.inside(path, target)))

    def _is_emptied(self, folder: str) -> bool:
        is_touched = any(paths.inside(change.path, folder) for change in self._changes)
        return is_touched and not self._after.walk(folder)


def _is_respelled(old: Change, new: Change) -> bool:
    """Whether an item's file says all that it did, though it has new quotes, a name, or links from another folder."""

    def said(text: str) -> tuple[list[str], list[str]]:
        lines = without_addresses(text).lstrip("\ufeff \t\r\n").splitlines()
        end = next((at for at, line in enumerate(lines) if at and line.rstrip() == lines[0].rstrip() == "---"), 0)
        return [re.sub("[\"']", "", line) for line in lines[:end]], lines[end:]

    (old_header, old_body), (new_header, new_body) = said(text_of(old.before)), said(text_of(new.after))
    return old_body == new_body and set(old_header) <= set(new_header)


def _first_line(change: Change) -> tuple[Line, ...]:
    """One line is enough to follow a whole file across git."""
    return guidance.lines(text_of(change.after))[:1]


def _imports(text: str) -> list[str]:
    """The names that are imported on a line of their own."""
    return re.findall(r"(?m)^\ufeff?@(\S+)[ \t\r]*$", text)


def _copies(files: Iterable[tuple[str, str, str]]) -> dict[str, list[_Copy]]:
    """Each wording's places in some files, given by path, text before and text after."""
    found: dict[str, list[_Copy]] = {}
    for path, before, after in files:
        had = {line.wording for line in guidance.lines(before)}
        for line in guidance.lines(after):
            found.setdefault(line.wording, []).append(_Copy(path, line, line.wording in had))
    return found


def _placed(line: Line, copies: dict[str, list[_Copy]]) -> list[_Copy]:
    return [copy for copy in copies.get(line.wording, ()) if copy.line.is_placed_like(line)]


def _holds(text: str, wanted: Iterable[Line]) -> bool:
    return {line.wording for line in guidance.lines(text)} >= {line.wording for line in wanted if line.kind != "header"}


@per_tree
def _links(snapshot: Snapshot, root: str) -> list[str]:
    listed = (os.path.join(root, os.path.normpath(name)) for name in snapshot.files(root))
    # The reader is asked, so that the snapshot does not remember every file of the tree.
    found = [path for path in listed if snapshot.reader.kind(path) == "link"]
    return [*found, *(path for path in discovery.everywhere(snapshot) if snapshot.real(path) != path)]
