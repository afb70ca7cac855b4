"""Expands a file's imports as Gemini CLI does, in place or as a flat list, and records each copy."""

import os
import re
from dataclasses import dataclass
from typing import ClassVar

from rulescope.agents.gemini.syntax import at_words
from rulescope.agents.helpers import EMPTY, imported_by
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats import bom
from rulescope.formats.imports import Import, is_meant_as_path
from rulescope.formats.javascript import trim
from rulescope.workspace.file import File

HOPS = 5
# The flat format has no limit on depth; ours keeps a chain of imports within Python's stack.
FLAT_HOPS = 200
_OUTSIDE = "Path traversal attempt"


def squeezed(text: str) -> str:
    """Gemini CLI shortens runs of blank lines in its system instruction, where the user's own files go."""
    return re.sub(r"\n{3,}", "\n\n", text)


@dataclass(frozen=True)
class Expansion:
    """The imports of one instruction file, none of which may leave `root`."""

    step: Step
    root: str
    in_system_instruction: bool = False
    agent: ClassVar[str] = "Gemini CLI"
    # Whether a name that leads to nothing stays as it is written, rather than giving way to an error comment.
    keeps_missing: ClassVar[bool] = False

    def at_words(self, file: File) -> tuple[tuple[int, Import], ...]:
        return at_words(file.text)

    def is_in_reach(self, path: str) -> bool:
        real = self.step.snapshot.real
        return paths.inside(real(path), real(self.root)) and self.step.snapshot.kind(path) != "link"

    def is_on(self, chain: tuple[str, ...], path: str) -> bool:
        """Whether an import leads back. The file that starts the chain does not count, so it can come once more."""
        return path in chain[1:]

    def tree(self, file: File, reason: Reason, via: str | None = None, chain: tuple[str, ...] = ()) -> str:
        """Only a file on the current chain is refused, so one that several others import is sent each time."""
        texts: list[str] = [""]
        children: list[tuple[str, File]] = []
        end, chain = 0, (*chain, file.path)
        for at, found, path in self.words(file, deeper=len(chain) <= HOPS):
            texts[-1] += file.text[end:at]
            end = at + len(found.written)
            if self.is_on(chain, path):
                texts[-1] += f"<!-- File already processed: {found.name} -->"
            elif isinstance(child := self.fetch(file, found, path, replaced=True), File):
                children.append((found.name, child))
                texts.append("")
            else:
                texts[-1] += f"<!-- Import failed: {found.name} - {child} -->" if child else found.written
        texts[-1] += file.text[end:]
        # Rows follow the text, so a file that opens with imports comes after them.
        first = next((number for number, text in enumerate(texts) if trim(text)), 0)
        whole = []
        for number, text in enumerate(texts):
            if number == first:
                self.record(file, "".join(texts) if via else trim("".join(texts)), reason, via, bool(children))
            whole.append(text)
            for name, child in children[number : number + 1]:
                inner = self.tree(child, imported_by(self.step, file.path), file.path, chain)
                whole.append(f"<!-- Imported from: {name} -->\n{inner}\n<!-- End of import from: {name} -->")
        return "".join(whole)

    def flat(self, file: File, reason: Reason) -> str:
        """Each file once, its last import first. The first is labelled with its folder, so it can come again."""
        blocks: dict[str, str] = {}

        def visit(current: File, name: str, why: Reason, via: str | None, hops: int) -> None:
            blocks[name] = f"--- File: {name} ---\n{trim(current.text)}\n--- End of File: {name} ---"
            self.record(current, trim(current.text), why, via, False)
            for _, found, path in reversed(self.words(current, deeper=True)):
                if hops == FLAT_HOPS:
                    text = f"Imports go past Rulescope's limit of {FLAT_HOPS} deep here, so the rest were not followed."
                    self.step.note("limit", current.path, found.line, text)
                elif path not in blocks and isinstance(child := self.fetch(current, found, path), File):
                    visit(child, path, imported_by(self.step, current.path), current.path, hops + 1)

        visit(file, os.path.dirname(file.path), reason, None, 0)
        return "\n\n".join(blocks.values())

    def record(self, file: File, text: str, reason: Reason, via: str | None, has_imports: bool) -> None:
        if trim(text) or has_imports:
            self.step.send(file, squeezed(text) if self.in_system_instruction else text, reason, via=via)
        else:
            self.step.skip(file.path, EMPTY, via=via)

    def words(self, file: File, *, deeper: bool) -> list[tuple[int, Import, str]]:
        """The imports that Gemini CLI acts on, after noting those that it leaves as text."""
        acted_on = []
        for at, found in self.at_words(file):
            if not self.step.may_import(file.path):
                break
            path = paths.join(os.path.dirname(file.path), found.name)
            if found.name.startswith("~/"):
                path = paths.join(self.step.workspace.home, found.name[2:])
                self.refuse(file, found, path, f"{self.agent} does not import from ~.")
            elif at == 1 and file.text[0] == bom.BOM:
                if self.step.snapshot.is_file(path):
                    self.refuse(file, found, path, f"{self.agent} sees no import straight after a byte-order mark.")
            elif deeper:
                acted_on.append((at, found, path))
            elif self.step.snapshot.is_file(path):
                self.refuse(file, found, path, f"{self.agent} follows imports {HOPS} deep, and this is one deeper.")
        return acted_on

    def fetch(self, importer: File, found: Import, path: str, *, replaced: bool = False) -> File | str:
        """The imported file, or the error that Gemini CLI gives for it; "" if it gives none, or we cannot tell."""
        step, snapshot = self.step, self.step.snapshot
        if not self.is_in_reach(path) or re.match(r"(?:file|https?)://", found.name):
            if snapshot.is_file(path):
                root = step.workspace.label(self.root)
                where = "the project root" if root == "." else f"{root}/"
                self.refuse(
                    importer, found, path, f"It lies outside {where}, which {self.agent}'s imports cannot leave."
                )
            else:
                self.names_no_file(importer, found, path, replaced)
            return _OUTSIDE
        file = snapshot.read(path, via=importer.path)
        if not file.problem:
            return file if step.may_repeat(importer.path, file) else ""
        if file.problem.code in ("missing", "broken-link", "folder"):
            if file.problem.code == "folder":
                error = "EISDIR: illegal operation on a directory, read"
            elif any(map(snapshot.is_file, paths.upward(path))):
                error = f"ENOTDIR: not a directory, access '{path}'"
            else:
                error = "" if self.keeps_missing else f"ENOENT: no such file or directory, access '{path}'"
            self.names_no_file(importer, found, path, replaced and bool(error))
            return error
        self.refuse(importer, found, path, file.problem)
        if file.problem.code == "link-loop":
            return f"ELOOP: too many symbolic links encountered, access '{path}'"
        return f"EACCES: permission denied, open '{path}'" if file.problem.code == "unreadable" else ""

    def refuse(self, importer: File, found: Import, path: str, why: str | Reason) -> None:
        reason = Reason("not-followed", why) if isinstance(why, str) else why
        self.step.note_not_imported(importer.path, found, path, reason)
        self.step.skip(path, reason, via=importer.path)

    def names_no_file(self, importer: File, found: Import, path: str, replaced: bool) -> None:
        bare = path.rstrip(".,;:!?)")
        if bare != path and self.step.snapshot.is_file(bare):
            why = f"{self.agent} takes the punctuation after it for part of the name."
            self.refuse(importer, found, bare, why)
        elif is_meant_as_path(found.name):
            outcome = "an error comment takes its place" if replaced else "nothing is imported"
            self.step.note_broken_import(importer.path, found, path, outcome)
        elif replaced:
            text = f"{self.agent} takes {found.written} for an import, and sends an error comment in its place."
            self.step.note("false-import", importer.path, found.line, text, target=path, written=found.written)
