"""Codex: one file a folder from the project root to the start folder, within one shared budget."""

from rulescope.agents.base import Agent, Place, Scope, find_place
from rulescope.agents.codex import NAMES
from rulescope.agents.codex.settings import ignored_budget, read_settings
from rulescope.agents.codex.window import USABLE_PERCENT
from rulescope.agents.helpers import EMPTY, USER, hidden, on_the_way
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.workspace.snapshot import Snapshot

# White space as Rust trims it: unlike Python's, it lacks U+001C to U+001F, and unlike JavaScript's, U+FEFF.
WHITESPACE = javascript.WHITESPACE.replace("\ufeff", "\x85")


class Codex(Agent):
    def launch(self, step: Step) -> str:
        self.settings = read_settings(step, self)
        self.window = max(1, self.settings.model.window * USABLE_PERCENT // 100)
        self.blocked_by = self.blocker(step)
        user, project = self.user_text(step), "\n\n".join(self.project_texts(step))
        if not user and not project:
            return ""
        heading = "# AGENTS.md instructions" + (f" for {step.workspace.cwd}" if project else "")
        body = "\n\n--- project-doc ---\n\n".join(filter(None, (user, project)))
        return f"{heading}\n\n<INSTRUCTIONS>\n{body}\n</INSTRUCTIONS>"

    def user_text(self, step: Step) -> str:
        """Here, unlike in a project, a blank file lets the next name through."""
        text = winner = ""
        for name in NAMES:
            file = step.read(paths.join(self.settings.home, name))
            if file and (winner or not file.text.strip(WHITESPACE)):
                step.skip(file.path, hidden(step.snapshot, winner) if winner else EMPTY)
            elif file:
                text, winner = step.send(file, file.text.strip(WHITESPACE), USER), file.path
        return text

    def blocker(self, step: Step) -> str | None:
        """The label of a file that Codex fails to read, which makes it give up on all of the project's files."""
        left = self.settings.budget
        for folder in [] if self.settings.untrusted else self.settings.chain:
            for path in self.present(step.snapshot, folder)[:1]:
                file = step.snapshot.read(path)
                if file.problem and (
                    file.problem.code == "link-loop" or (left > 0 and file.problem.code == "unreadable")
                ):
                    step.skip(path, file.problem)
                    return step.workspace.label(path)
                left -= len(file.data) if file.text.strip(WHITESPACE) else 0
        return None

    def project_texts(self, step: Step) -> list[str]:
        texts, left = [], self.settings.budget
        for folder in self.settings.chain:
            present = self.present(step.snapshot, folder)
            for path in present:
                if isinstance(verdict := self.scope(step.snapshot, Place(path, folder, "")), Reason):
                    step.skip(path, verdict)
                    continue
                if not (file := step.read(path)):
                    continue
                cut = file.cut_at(left) if len(file.data) > left else None
                text = file.data[:left].decode(errors="replace") if cut else file.text
                reason = on_the_way(step, folder)
                if cut:
                    line = cut.line if text.strip(WHITESPACE) else None
                    lost = f"It is cut at line {line}" if line else "None of it is sent"
                    budget = f"Codex's budget of {self.settings.budget:,} bytes, spent from the root down, runs out"
                    why = f"{lost}: {budget}, and {cut.lost_bytes:,} bytes are lost."
                    why = f"{why} {ignored_budget(step.snapshot, self.settings)}".rstrip()
                    reason = Reason("truncated", why, line=line, lost_bytes=cut.lost_bytes)
                if text.strip(WHITESPACE):
                    texts.append(step.send(file, text, reason, cut=cut))
                    left -= min(left, len(file.data))
                else:
                    step.skip(path, reason, cut=cut)
        return texts

    def present(self, snapshot: Snapshot, folder: str) -> list[str]:
        """The folder's files by precedence. The first takes the folder's slot even if it is empty."""
        candidates = (paths.join(folder, name) for name in self.settings.names)
        return [path for path in candidates if snapshot.kind(path) in ("file", "link")]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        return find_place(path, self.settings.names)

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        if place.owner not in self.settings.chain:
            if paths.inside(self.settings.chain[0], place.owner):
                return Reason("elsewhere", "It lies above the project root, where Codex does not look.")
            return Reason("elsewhere", "Codex reads it only when started in its folder or below.")
        if self.settings.untrusted:
            return Reason("setting", "Codex's config.toml marks this project as untrusted.")
        if not self.settings.budget:
            return Reason("setting", "Codex's config.toml sets project_doc_max_bytes to 0.")
        if self.blocked_by:
            return Reason("blocked", f"Codex cannot read {self.blocked_by}, and so sends none of the project's files.")
        winner = snapshot.read(self.present(snapshot, place.owner)[0])
        blank = not winner.problem and not winner.text.strip(WHITESPACE)
        if winner.path != place.path:
            return hidden(snapshot, winner.path, blank=blank)
        return EMPTY if blank else Scope("always", place.owner, winner.text)


AGENT = Codex
