"""Cline: the start folder's rules and the user's, all at launch, one for each name and in the order of the names."""

import os
from dataclasses import replace
from typing import NamedTuple

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.cline import documents
from rulescope.agents.cline.documents import Document
from rulescope.agents.cline.settings import managed_folders, read_settings
from rulescope.agents.helpers import USER, on_the_way, past_limit, same_file
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

_SCOPES = "Cline's CLI ignores `paths`; the older loader of its VS Code extension honours them."
_OLDER_LOADER = "The older loader of its VS Code extension does."
_MANAGED = Reason("configured", "It holds the rules that your organisation gives Cline.")


class _Rule(NamedTuple):
    file: File
    name: str
    document: Document
    why: Reason


class Cline(Agent):
    def launch(self, step: Step) -> str:
        self.settings = read_settings(step, self.target.platform)
        self.window = self.settings.window or self.spec.window
        # The place of each file that Cline reads, and the rule that has each name in the end.
        self.places: dict[str, Place] = {}
        self.winners: dict[str, _Rule] = {}
        for place, why in self.sources(step).items():
            for path in documents.markdown_files(step, place):
                usual = find_place(path, self.spec.files, self.spec.folders)
                self.places[path] = usual or Place(path, step.workspace.cwd, os.path.basename(place))
                if rule := self.load(step, path, why):
                    self.winners[rule.name.lower()] = rule
        step.considered += self.places
        blocks = []
        for rule in sorted(self.winners.values(), key=lambda rule: javascript.locale_key(rule.name)):
            if not rule.document.off:
                why = replace(rule.why, text=f"{rule.why.text} {_doubt(rule.document)}".rstrip())
                blocks.append(f"## {rule.name}\n{step.send(rule.file, rule.document.body, why)}")
        return "# Rules\n" + "\n\n".join(blocks) if blocks else ""

    def sources(self, step: Step) -> dict[str, Reason]:
        """In the order of reading. The last rule with a name wins, so the user's replaces the project's."""
        cwd = step.workspace.cwd
        self.titles = {
            paths.join(step.workspace.home, ".agents", "AGENTS.md"): "Global AGENTS.md",
            paths.join(cwd, "AGENTS.md"): "Workspace AGENTS.md",
        }
        found = {paths.join(cwd, place.name): on_the_way(step, cwd) for place in self.spec.places}
        found |= {path: USER for path in (*self.titles, *self.settings.rule_folders) if path not in found}
        return found | {paths.join(folder, "rules.md"): _MANAGED for folder in managed_folders(step, cwd)}

    def load(self, step: Step, path: str, why: Reason) -> _Rule | None:
        if not (file := step.read(path)):
            return None
        try:
            document = documents.parse(file.without_bom)
        except LimitError as error:
            document = past_limit(error)
        if isinstance(document, Reason):
            step.skip(path, document)
            return None
        return _Rule(file, self.name_of(path, document), document, why)

    def name_of(self, path: str, document: Document) -> str:
        return document.name or self.titles.get(path) or javascript.trim(os.path.splitext(os.path.basename(path))[0])

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        place = self.places.get(path) or find_place(path, (*self.spec.files, ".cursorrules"), self.spec.folders)
        return place and place._replace(owner=snapshot.workspace.cwd) if self.is_users(path) else place

    def is_users(self, path: str) -> bool:
        return path in self.titles or os.path.dirname(path) in self.settings.rule_folders

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        path, cwd, label = place.path, snapshot.workspace.cwd, snapshot.workspace.label
        if place.name == ".cursorrules":
            foreign = Reason("other-agent", "Cline's CLI does not read this name.", foreign="name")
            return foreign.doubted(_OLDER_LOADER if place.owner == cwd else "")
        if place.owner != cwd:
            return Reason("elsewhere", "Cline reads rules only from the start folder, not from one above or below.")
        if path not in self.places and (slip := _slip(place)):
            return slip
        document = documents.parse(snapshot.read(path).without_bom)
        if isinstance(document, Reason):
            return document
        winner = self.winners.get(self.name_of(path, document).lower())
        if winner and winner.file.path != path and not document.off:
            other = winner.file.path
            if winner.file.real == snapshot.real(path):
                return same_file(label(other), other)
            text = f"{label(other)} is also named {winner.name}, and Cline keeps the last rule with a name."
            return Reason("hidden", text, winner=other, key="name")
        return document.off or Scope("always", cwd, document.body).doubted(_doubt(document))


def _slip(place: Place) -> Reason | None:
    """Why a file in one of the start folder's places is not among its rules."""
    folder = paths.join(place.owner, place.name)
    doubt = _OLDER_LOADER if place.name == ".clinerules" else ""
    if folder not in (place.path, os.path.dirname(place.path)):
        text = f"Cline's CLI does not look in the folders of {place.name}."
        return Reason("too-deep", text, target=paths.join(folder, os.path.basename(place.path))).doubted(doubt)
    if not documents.has_ending(place.path):
        text = "Cline's CLI does not read this ending, only .md, .markdown and .txt."
        return Reason("misnamed", text).doubted(doubt)
    return None


def _doubt(document: Document) -> str:
    return _SCOPES if document.values.get("paths") else ""


AGENT = Cline
