"""Expands a file's imports as Copilot CLI does: each once, just after the word that names it."""

import os
from dataclasses import dataclass, field

from rulescope.agents.copilot_cli.syntax import at_paths, escaped
from rulescope.agents.step import Step
from rulescope.core import limits, paths
from rulescope.core.model import Reason
from rulescope.formats.imports import Import, is_meant_as_path
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

HOPS = 8
# For each instruction file, with all that its imports import.
MOST_FILES = 64
MOST_BYTES = 512 * 1024
_TAG = "imported_custom_instruction"


def imports_of(snapshot: Snapshot, file: File, base: str) -> list[tuple[int, Import, str]]:
    """Each import, with the offset at which it ends and the path that it names from beside `base`."""
    return [(end, found, _target(snapshot, os.path.dirname(base), found.name)) for end, found in at_paths(file.text)]


def note_unfollowed(step: Step, file: File) -> None:
    """Notes each file that is named where Copilot CLI follows no imports."""
    for _, found, path in imports_of(step.snapshot, file, file.path):
        if step.snapshot.is_file(path):
            text = f"{found.written} is not imported: Copilot CLI follows no imports in GEMINI.md or a rules folder."
            step.note("not-followed", file.path, found.line, text, target=path, written=found.written)


def _target(snapshot: Snapshot, folder: str, name: str) -> str:
    """The file system resolves each `..`, so it climbs from a link's target, and not out of a missing folder."""
    if name.startswith("~/"):
        return paths.join(snapshot.workspace.home, name[2:])
    path = os.sep if name.startswith("/") else folder
    for part in name.split("/", limits.PATH_DEPTH):
        if part == ".." and not snapshot.is_folder(path):
            break
        path = os.path.dirname(snapshot.real(path)) if part == ".." else paths.join(path, part)
    return path


@dataclass
class Expansion:
    """The imports of one instruction file, none of which may leave `root`."""

    step: Step
    root: str
    # Each imported file with its importer, in the order of the text. The caller records them if it sends the text.
    imported: list[tuple[File, str]] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)

    def text(self, file: File, base: str, hops: int = 0) -> str:
        self.seen.add(file.real)
        pieces, start = [], 0
        for end, found, path in imports_of(self.step.snapshot, file, base):
            if not (child := self.fetch(file, found, path, hops)):
                continue
            opening = f'{file.text[start:end]}\n\n<{_TAG} source="{escaped(child.real)}"'
            start = end
            if child.real in self.seen:
                pieces.append(f'{opening} skipped="already-loaded" />')
            else:
                self.imported.append((child, file.path))
                pieces.append(f"{opening}>\n{self.text(child, child.real, hops + 1).rstrip()}\n</{_TAG}>")
        return "".join(pieces) + file.text[start:]

    def fetch(self, importer: File, found: Import, path: str, hops: int) -> File | None:
        step = self.step
        if not step.may_import(importer.path):
            return None
        if not step.snapshot.is_file(path):
            if is_meant_as_path(found.name):
                step.note_broken_import(importer.path, found, path)
            return None
        if not (reason := self.refusal(found, path, hops)):
            file = step.snapshot.read(path, via=importer.path)
            if not (reason := file.problem or self.unfit(file)):
                return file
        step.note_not_imported(importer.path, found, path, reason)
        step.skip(path, reason, via=importer.path)
        return None

    def refusal(self, found: Import, path: str, hops: int) -> Reason | None:
        snapshot = self.step.snapshot
        if found.name.startswith(("/", "~/")):
            return Reason("not-followed", "Copilot CLI imports only by a relative path.")
        if not paths.inside(snapshot.real(path), snapshot.real(self.root)):
            root = snapshot.workspace.label(self.root)
            where = "the project root" if root == "." else f"{root}/"
            return Reason("not-followed", f"It lies outside {where}, which Copilot CLI's imports cannot leave.")
        if hops == HOPS:
            return Reason("not-followed", f"Copilot CLI follows imports {HOPS} deep, and this is one deeper.")
        if len(self.imported) == MOST_FILES:
            return Reason("not-followed", f"Copilot CLI stops after {MOST_FILES} imports for one instruction file.")
        return None

    def unfit(self, file: File) -> Reason | None:
        if file.text.encode() != file.data:
            return Reason("not-followed", "Copilot CLI imports only valid UTF-8.")
        if (
            file.real not in self.seen
            and len(file.data) + sum(len(done.data) for done, _ in self.imported) > MOST_BYTES
        ):
            return Reason(
                "not-followed", f"One file's imports may come to {MOST_BYTES // 1024} KiB, and it does not fit."
            )
        return None
