"""Codex: one file a folder from the project root to the start folder, within one shared budget."""

from typing import Any

from rulescope import paths
from rulescope.agents.base import About, Agent, Place, Scope, find_place
from rulescope.agents.helpers import EMPTY, USER, hidden, on_the_way
from rulescope.agents.step import Step
from rulescope.formats.settings import dig, parse_toml, strings
from rulescope.model import Reason
from rulescope.workspace.snapshot import Snapshot

NAMES = ("AGENTS.override.md", "AGENTS.md")
# In bytes, for all of a project's files together.
BUDGET = 32_768


class Codex(Agent):
    about = About(
        id="codex",
        name="Codex",
        version="0.177.3",
        evidence="recorded",
        window=258_400,
        files=NAMES,
        signs=(*NAMES, ".codex"),
        system_tokens=5345,
        tool_tokens=4857,
        exact=True,
    )

    def launch(self, step: Step) -> str:
        self.home = step.workspace.user_folder("CODEX_HOME", ".codex")
        self.configure(step)
        user, project = self.user_text(step), "\n\n".join(self.project_texts(step))
        if not user and not project:
            return ""
        heading = "# AGENTS.md instructions" + (f" for {step.workspace.cwd}" if project else "")
        body = "\n\n--- project-doc ---\n\n".join(filter(None, (user, project)))
        return f"{heading}\n\n<INSTRUCTIONS>\n{body}\n</INSTRUCTIONS>"

    def configure(self, step: Step) -> None:
        cwd = step.workspace.cwd
        layers = [step.settings(paths.join(self.home, "config.toml"), parse_toml)]
        markers = dig(layers[0], "project_root_markers")
        root = step.snapshot.nearest(cwd, strings(markers) if isinstance(markers, list) else [".git"]) or cwd
        self.chain = paths.between(root, cwd)

        def trust(folder: str) -> Any:
            owners = (folder, root, step.snapshot.nearest(cwd) or root)
            return next(filter(None, (dig(layers[0], "projects", owner, "trust_level") for owner in owners)), None)

        self.untrusted = trust(cwd) == "untrusted"
        layers += [
            step.settings(paths.join(folder, ".codex", "config.toml"), parse_toml)
            for folder in self.chain
            if trust(folder) == "trusted"
        ]

        def last(key: str) -> Any:
            return next((value for layer in reversed(layers) if (value := dig(layer, key)) is not None), None)

        fallbacks = (name.strip() for name in strings(last("project_doc_fallback_filenames")))
        self.names = list(dict.fromkeys([*NAMES, *(name for name in fallbacks if name and "/" not in name)]))
        budget = last("project_doc_max_bytes")
        self.budget = budget if isinstance(budget, int) and budget >= 0 else BUDGET

    def user_text(self, step: Step) -> str:
        """Here, unlike in a project, a blank file lets the next name through."""
        text = winner = ""
        for name in NAMES:
            file = step.read(paths.join(self.home, name))
            if file and (winner or not file.text.strip()):
                step.skip(file.path, hidden(winner) if winner else EMPTY)
            elif file:
                text, winner = step.send(file, file.text.strip(), USER), step.workspace.label(file.path)
        return text

    def project_texts(self, step: Step) -> list[str]:
        texts, left = [], self.budget
        for folder in self.chain:
            present = self.present(step.snapshot, folder)
            for path in present:
                if isinstance(verdict := self.scope(step.snapshot, Place(path, folder, "")), Reason):
                    step.skip(path, verdict)
                    continue
                if not (file := step.read(path)):
                    continue
                text = file.data[:left].decode(errors="replace")
                cut = file.cut_at(left) if len(file.data) > left else None
                reason = on_the_way(step, folder)
                if cut:
                    lost = f"It is cut at line {cut.line}" if text.strip() else "None of it is sent"
                    budget = f"Codex's budget of {self.budget:,} bytes, spent from the root down, runs out"
                    reason = Reason("truncated", f"{lost}: {budget}, and {cut.lost_bytes:,} bytes are lost.")
                if text.strip():
                    texts.append(step.send(file, text, reason, cut=cut))
                    left -= min(left, len(file.data))
                else:
                    step.skip(path, reason, cut=cut)
        return texts

    def present(self, snapshot: Snapshot, folder: str) -> list[str]:
        """The folder's files by precedence. The first takes the folder's slot even if it is empty."""
        return [path for name in self.names if snapshot.is_file(path := paths.join(folder, name))]

    def place(self, snapshot: Snapshot, path: str) -> Place | None:
        return find_place(path, self.names)

    def scope(self, snapshot: Snapshot, place: Place) -> Scope | Reason:
        if place.owner not in self.chain:
            if paths.inside(self.chain[0], place.owner):
                return Reason("elsewhere", "It lies above the project root, where Codex does not look.")
            return Reason("elsewhere", "Codex reads it only when started in its folder or below.")
        if self.untrusted:
            return Reason("setting", "Codex's config.toml marks this project as untrusted.")
        if not self.budget:
            return Reason("setting", "Codex's config.toml sets project_doc_max_bytes to 0.")
        winner = snapshot.read(self.present(snapshot, place.owner)[0])
        blank = not winner.problem and not winner.text.strip()
        if winner.path != place.path:
            return hidden(snapshot.workspace.label(winner.path) + (", though it is empty," if blank else ""))
        return EMPTY if blank else Scope("always", place.owner, winner.text)


AGENT = Codex
