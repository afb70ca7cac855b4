"""opencode: one name from the start folder up to the git root, configured files, and one a folder with a read."""

import os
import re
from functools import cached_property

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.helpers import EMPTY, USER, hidden, nested, on_the_way
from rulescope.agents.inherited import Inherited
from rulescope.agents.opencode.configuration import label_of
from rulescope.agents.opencode.settings import files_of, read_settings
from rulescope.agents.opencode.window import window_of
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Action, Reason
from rulescope.workspace.snapshot import Snapshot

_MEDIA = re.compile(r"\.(?:png|jpe?g|gif|webp|pdf)$", re.IGNORECASE)
_BINARY = re.compile(
    r"\.(?:zip|tar|gz|7z|jar|war|exe|dll|so|class|docx?|xlsx?|pptx?|od[tsp]|bin|dat|obj|o|a|lib|wasm|py[co])$",
    re.IGNORECASE,
)


class Opencode(Agent):
    def launch(self, step: Step) -> str:
        snapshot, workspace = step.snapshot, step.workspace
        self.settings = settings = read_settings(step, self)
        self._snapshot = snapshot
        self.names = [name for name in self.spec.files if settings.reads_claude or name != "CLAUDE.md"]
        self.own = [paths.join(settings.home, "AGENTS.md"), paths.join(workspace.home, ".claude", "CLAUDE.md")]
        # It tells files apart by path, so a file with two names is sent twice.
        self.attached: set[str] = set()
        self.inherited = Inherited(step)
        self.users = [path for path in self.own[: 2 if settings.reads_claude else 1] if _leads_on(snapshot, path)][:1]
        # Its search for a name fails as a whole at a link that leads round in a loop.
        self.loops = {name: loop for name in self.names if (loop := _loop(snapshot, settings.chain, name))}
        by_name = (
            [path for folder in settings.chain if _leads_on(snapshot, path := paths.join(folder, name))]
            for name in (self.names if settings.reads_project else ())
            if name not in self.loops
        )
        self.winners: list[str] = next(filter(None, by_name), [])
        self.at_launch: dict[str, tuple[Reason, str | None]] = dict.fromkeys(self.users, (USER, None))
        for path in self.winners:
            self.at_launch.setdefault(path, (on_the_way(step, os.path.dirname(path)), None))
        for entry, source in settings.entries.items():
            found = files_of(step, settings, entry)
            text = f"{label_of(step, source)} lists {entry}."
            if re.search(r"[*?{]", entry) and len(found) > 1:
                text += " The order of what a pattern finds can differ between machines and between runs."
            for path in found:
                self.at_launch.setdefault(
                    path, (Reason("configured", text), None if source == workspace.cwd else source)
                )
        step.considered += filter(snapshot.exists, self.own)
        return "\n".join(filter(None, (self.block(step, path, *why) for path, why in self.at_launch.items())))

    @cached_property
    def window(self) -> int:
        # Only a report asks, and the catalogue of models is several megabytes.
        return window_of(Step(self._snapshot, "launch"), self.settings)

    def touch(self, step: Step, path: str, action: Action) -> str:
        if step.snapshot.is_folder(path) or _BINARY.search(path):
            return ""
        blocks, inherited = [], self.inherited.at(step)
        for folder in paths.upward(os.path.dirname(path)):
            if not _is_below(folder, step.workspace.cwd):
                break
            found = self.first(step.snapshot, folder)
            if not found or found == path or found in self.at_launch or found in self.attached:
                continue
            if _MEDIA.search(path):
                lost = f"opencode marked it as sent with {step.trigger}, but attaches no rules to an image or a PDF."
                step.skip(found, Reason("not-followed", lost))
                self.attached.add(found)
            elif step.snapshot.real(found) not in inherited and (block := self.block(step, found, nested(step), None)):
                self.attached.add(found)
                blocks.append(block)
        return "\n\n<system-reminder>\n" + "\n\n".join(blocks) + "\n</system-reminder>" if blocks else ""

    def first(self, snapshot: Snapshot, folder: str) -> str | None:
        return next((path for name in self.names if _leads_on(snapshot, path := paths.join(folder, name))), None)

    def block(self, step: Step, path: str, reason: Reason, listed_by: str | None) -> str:
        file = step.snapshot.read(path, via=listed_by)
        text = file.without_bom
        if text.strip():
            step.send(file, text, reason)
        else:
            step.skip(path, file.problem or EMPTY)
        return f"Instructions from: {path}\n{text}" if text else ""

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if path in self.own or (path in self.at_launch and path not in self.winners):
            return Place(path, snapshot.workspace.cwd, os.path.basename(path))
        return find_place(path, self.spec.files)

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        cwd, text = snapshot.workspace.cwd, snapshot.read(place.path).without_bom
        if place.path in self.at_launch:
            return Scope("always", place.owner, text) if text.strip() else EMPTY
        if os.path.basename(place.path) == "CLAUDE.md" and not self.settings.reads_claude:
            return Reason("setting", "An OPENCODE_DISABLE_CLAUDE_CODE variable turns CLAUDE.md off.")
        if place.path in self.own:
            return _hidden_by(snapshot, self.users[0]) if self.users else EMPTY
        if place.owner in self.settings.chain:
            if not self.settings.reads_project:
                return Reason("setting", "OPENCODE_DISABLE_PROJECT_CONFIG turns the project's launch files off.")
            if loop := self.loops.get(place.name):
                why = (
                    f"{snapshot.workspace.label(loop)} is a loop of links, so opencode reads no {place.name} at launch."
                )
                return Reason("blocked", why)
            beside = [path for path in self.winners if os.path.dirname(path) == place.owner]
            if self.winners and not beside:
                winner = snapshot.workspace.label(self.winners[0])
                why = f"At launch opencode reads one name in all folders, and {winner} sets it."
                return Reason("hidden", why, winner=self.winners[0])
            return _hidden_by(snapshot, beside[0]) if beside else Scope("always", place.owner, text)
        if paths.inside(cwd, place.owner):
            return Reason("elsewhere", "It lies above the git root, where opencode does not look.")
        if not _is_below(place.owner, cwd):
            return Reason("elsewhere", "It lies beside the start folder, where even reading a file brings no rules.")
        if (first := self.first(snapshot, place.owner)) and first != place.path:
            return _hidden_by(snapshot, first)
        return Scope("folder", place.owner, text) if text.strip() else EMPTY


def _leads_on(snapshot: Snapshot, path: str) -> bool:
    """Whether the name takes its slot, as even an empty file or a folder does, but not a broken link."""
    return snapshot.kind(path) not in (None, "link")


def _loop(snapshot: Snapshot, chain: tuple[str, ...], name: str) -> str | None:
    return next((path for folder in chain if snapshot.kind(path := paths.join(folder, name)) == "link"), None)


def _is_below(folder: str, cwd: str) -> bool:
    """opencode compares plain strings, so `pkg-two` counts as below `pkg`."""
    return folder.startswith(cwd) and folder != cwd


def _hidden_by(snapshot: Snapshot, path: str) -> Reason:
    winner = snapshot.read(path)
    blank = not winner.problem and not winner.text.strip()
    return hidden(snapshot, path, blank=blank)


AGENT = Opencode
