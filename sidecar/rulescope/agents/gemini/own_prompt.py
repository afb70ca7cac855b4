"""The file that a variable puts in the place of the system prompt of Gemini CLI, or of a fork of it."""

import os

from rulescope.agents.gemini.layers import Layers, from_home
from rulescope.agents.items import Candidate, ItemStep
from rulescope.core import paths
from rulescope.core.model import Reason


def own_prompt(step: ItemStep, layers: Layers, variable: str, user: str) -> Candidate | None:
    """The file in force, with its text as the body. A `system.md` that is not in force gets its row."""
    agent, usual = layers.family.keys.agent, paths.join(step.workspace.cwd, layers.family.folder, "system.md")
    value, source = layers.lookup(variable, is_expected=step.snapshot.exists(usual))
    value = (value or "").strip()
    switches = {"": None, "0": None, "false": None, "1": usual, "true": usual}
    path = switches.get(value.lower(), from_home(value, user, step.workspace.cwd))
    why = Reason("configured", f"{variable} puts it in the place of {agent}'s system prompt.")
    if path != usual and step.snapshot.exists(usual):
        unused = Reason("awaits-call", f"It replaces the system prompt only when {variable} is set to 1.")
        step.hold(Candidate("output-style", "system.md", usual, why), unused)
    if not path:
        return None
    if source and not step.snapshot.kind(path) and not step.snapshot.escapes(path, source):
        text = f"{variable} leads to {step.workspace.label(path)}, which does not exist, so {agent} does not start."
        step.halt(source, text, target=path)
    found = Candidate("output-style", os.path.basename(path), path, why)
    return step.load(found, lambda each, file: each._replace(body=file.text), via=source)
