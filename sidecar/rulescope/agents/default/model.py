"""Our own loader: LevelCode's, with nested files and a switch for each folder."""

from collections.abc import Sequence

from rulescope.agents.base import Agent, Place, Scope
from rulescope.agents.default import ENABLED, NESTED
from rulescope.agents.helpers import OUTSIDE_THE_WORKSPACE, editor_setting, nested
from rulescope.agents.levelcode.model import PREAMBLE, LevelCode, capped, first_with_text, folder_scope
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Action, Delivery, Reason, Share
from rulescope.workspace.file import File
from rulescope.workspace.roots import Root
from rulescope.workspace.snapshot import Snapshot


class ProjectRules(LevelCode):
    def launch(self, step: Step) -> str:
        self.off = {
            (root.path, name)
            for root in step.workspace.roots
            for name in (ENABLED, NESTED)
            if not editor_setting(step, root, name, True)
        }
        return super().launch(step)

    def roots(self, step: Step) -> Sequence[Root]:
        return [root for root in step.workspace.roots if (root.path, ENABLED) not in self.off]

    def heading(self, step: Step, root: Root, file: File) -> str:
        return step.workspace.label(file.path, root)

    def touch(self, step: Step, path: str, action: Action) -> str:
        # The preamble is said once, with whichever rules come first.
        lead = "\n\n" if step.texts else PREAMBLE
        blocks = []
        # One workspace folder may lie in another, so each folder on the way answers to its own.
        for folder in reversed(paths.upward(path)):
            root = step.workspace.root_of(folder)
            if not root or folder == root.path or {(root.path, ENABLED), (root.path, NESTED)} & self.off:
                continue
            file = first_with_text(step.snapshot, folder)
            if file and not step.has(file.real, capped(file)[0]):
                blocks.append(self.block(step, root, file, nested(step)))
        return lead + "\n\n".join(blocks) if blocks else ""

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        root = snapshot.workspace.root_of(place.path)
        if not root:
            return OUTSIDE_THE_WORKSPACE
        at_top = place.owner == root.path
        for name in (ENABLED,) if at_top else (ENABLED, NESTED):
            if (root.path, name) in self.off:
                return Reason("setting", f"The setting {name} is off for this folder.")
        return folder_scope(snapshot, place, Scope("always" if at_top else "folder", place.owner))

    def context(self, launch: Delivery, later: Sequence[Delivery]) -> tuple[Share, ...]:
        return Agent.context(self, launch, later)


AGENT = ProjectRules
