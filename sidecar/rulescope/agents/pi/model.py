"""pi: one file a folder from the top of the file system to the start folder, and one addition to its system prompt."""

import os
from dataclasses import replace

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.helpers import EMPTY, USER, hidden, on_the_way, same_file
from rulescope.agents.pi import ADDENDUM
from rulescope.agents.pi.settings import read_settings
from rulescope.agents.step import Step
from rulescope.agents.worktrees import main_checkout
from rulescope.core import paths
from rulescope.core.model import NOT_READ, Reason
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import Snapshot

# By precedence. The spec leaves out the two in capitals, which to every other agent are slips.
NAMES = ("AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD")
# The size of its own words above the files.
HEADING_TOKENS = 6
_ADDED = "APPEND_SYSTEM.md"


class Pi(Agent):
    def launch(self, step: Step) -> str:
        self.settings = read_settings(step, self.target.platform)
        self.window = self.settings.window or self.spec.window
        self.home = self.settings.user.folder
        # Why a file that has its folder's slot is passed over all the same.
        self.passed: dict[str, Reason] = {}
        self.addendum = self.own_file(step.snapshot, _ADDED)
        names = set(step.snapshot.names(self.home))
        step.considered += [paths.join(self.home, name) for name in (_ADDED, *NAMES) if name in names]
        return "\n\n".join(filter(None, (self.added_text(step), self.context_text(step))))

    def own_file(self, snapshot: Snapshot, name: str) -> str | None:
        """The file of this name in the start folder's `.pi`, else in the user's folder."""
        candidates = (paths.join(layer.folder, name) for layer in self.settings.layers)
        return next((path for path in candidates if snapshot.kind(path) not in (None, "link")), None)

    def needing_trust(self, reason: Reason) -> Reason:
        return replace(reason, text=f"{reason.text} {self.settings.proviso}".rstrip())

    def added_text(self, step: Step) -> str:
        if not self.addendum or not (file := step.read(self.addendum)):
            return ""
        is_users = os.path.dirname(file.path) == self.home
        reason = USER if is_users else self.needing_trust(Reason("start", "It is added to pi's system prompt."))
        text = _send(step, file, reason)
        return f"<addendum>\n{text}\n</addendum>" if text else ""

    def context_text(self, step: Step) -> str:
        snapshot, label = step.snapshot, step.workspace.label
        self.pass_over_main_checkout(step)
        # Of two names for one file, the user's is kept, and else the one nearer to the start folder.
        users = _first(snapshot, self.home)
        kept: dict[str, File] = {users.real: users} if users else {}
        for folder in paths.upward(step.workspace.cwd):
            file = _first(snapshot, folder)
            if file and file.path not in self.passed and (twin := kept.setdefault(file.real, file)).path != file.path:
                self.passed[file.path] = same_file(label(twin.path), twin.path)
        blocks = []
        for file in filter(None, [users, *(file for file in reversed(kept.values()) if file is not users)]):
            if step.read(file.path):
                text = _send(step, file, USER if file is users else on_the_way(step, os.path.dirname(file.path)))
                blocks.append(f'<project_instructions path="{file.path}">\n{text}\n</project_instructions>')
        if not blocks:
            return ""
        step.prose_tokens += HEADING_TOKENS
        return "<project_context>\n" + "\n\n".join(blocks) + "\n</project_context>"

    def pass_over_main_checkout(self, step: Step) -> None:
        """In a worktree that lies inside its main checkout, that checkout's copy of the root's file is left out."""
        snapshot = step.snapshot
        root = snapshot.nearest(step.workspace.cwd)
        main = root and snapshot.is_file(paths.join(root, ".git")) and main_checkout(step, root)
        if root and main and main != root and paths.inside(root, main) and (own := _first(snapshot, root)):
            text = f"It is the main checkout's copy of {step.workspace.label(own.path)}, which takes its place."
            self.passed[paths.join(main, os.path.basename(own.path))] = Reason("elsewhere", text)

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        if path == paths.join(self.home, _ADDED):
            return Place(path, self.home, ADDENDUM)
        return find_place(path, (*NAMES, ADDENDUM))

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        cwd = snapshot.workspace.cwd
        if place.name == ADDENDUM:
            if place.owner not in (cwd, self.home):
                return Reason("elsewhere", "pi reads a .pi folder only when started in the folder that holds it.")
            if place.owner == cwd and self.settings.distrust:
                return self.settings.distrust
            winner = snapshot.read(self.addendum or place.path)
        elif place.owner == self.home or paths.inside(cwd, place.owner):
            winner = _first(snapshot, place.owner) or snapshot.read(place.path)
        else:
            return Reason("elsewhere", "pi reads it only when started in its folder or below.")
        is_blank = not winner.problem and not winner.without_bom.strip()
        if winner.path != place.path:
            return hidden(snapshot, winner.path, blank=is_blank)
        owner = cwd if place.owner == self.home and not paths.inside(cwd, self.home) else place.owner
        return EMPTY if is_blank else self.passed.get(place.path) or Scope("always", owner, winner.without_bom)


def _first(snapshot: Snapshot, folder: str) -> File | None:
    """The file that takes a folder's slot, as even an empty one does. One that pi cannot read lets the next through."""
    files = (snapshot.read(path) for name in NAMES if snapshot.is_file(path := paths.join(folder, name)))
    return next((file for file in files if not file.problem or file.problem.code in NOT_READ), None)


def _send(step: Step, file: File, reason: Reason) -> str:
    """A blank file is wrapped like any other, but has no row of a file that is sent."""
    if file.without_bom.strip():
        step.send(file, file.without_bom, reason)
    else:
        step.skip(file.path, EMPTY)
    return file.without_bom


AGENT = Pi
