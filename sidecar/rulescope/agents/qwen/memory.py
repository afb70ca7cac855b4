"""Qwen Code's auto-memory: the indexes of its own notes on a person and on a project, of which it sends the start."""

import re

from rulescope.agents.gemini.layers import from_home
from rulescope.agents.helpers import EMPTY
from rulescope.agents.qwen.settings import Settings
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Cut, Reason
from rulescope.formats import javascript

MOST_LINES = 200
MOST_CHARACTERS = 25_000
# The warning under an index that is cut, by whether it has too many lines or only too long ones.
WARNING_TOKENS = {True: 40, False: 51}
_MEMORY = Reason("memory", "It is the index of Qwen Code's own memory.")


def is_on(settings: Settings) -> bool:
    return not settings.switch and settings.layers.last("memory", "enableManagedAutoMemory") is not False


def indexes(step: Step, settings: Settings, platform: str) -> list[str]:
    """The paths of the person's index and of the project's."""
    workspace, layers = step.workspace, settings.layers
    named = workspace.env.get("QWEN_CODE_MEMORY_BASE_DIR") or workspace.env.get("QWEN_RUNTIME_DIR")
    named = named or layers.last("advanced", "runtimeOutputDir")
    base = from_home(named, workspace.home, workspace.cwd) if named and isinstance(named, str) else settings.home
    is_own = workspace.env.get("QWEN_CODE_MEMORY_PROJECT_SCOPE", "").strip().lower() == "workspace"
    project = workspace.cwd if is_own else step.snapshot.nearest(workspace.cwd) or workspace.cwd
    slug = re.sub(r"[^A-Za-z0-9]", "-", project.lower() if platform == "win32" else project)
    is_local = layers.variable("QWEN_CODE_MEMORY_LOCAL") == "1"
    folder = paths.join(workspace.cwd, ".qwen") if is_local else paths.join(base, "projects", slug)
    return [paths.join(base, "memories", "MEMORY.md"), paths.join(folder, "memory", "MEMORY.md")]


def index_block(step: Step, settings: Settings, path: str) -> str:
    if not is_on(settings):
        step.skip(path, settings.switched_off or Reason("setting", "Qwen Code's auto-memory is turned off."))
        return ""
    if not (file := step.read(path, via=settings.layers.source("advanced", "runtimeOutputDir"))):
        return ""
    if not (whole := javascript.trim(file.text)):
        step.skip(path, EMPTY)
        return ""
    kept, reason, cut = "\n".join(whole.split("\n")[:MOST_LINES]), _MEMORY, None
    if javascript.length(kept) > MOST_CHARACTERS:
        kept = javascript.head(kept, MOST_CHARACTERS + 1).rpartition("\n")[0] or javascript.head(kept, MOST_CHARACTERS)
    if lost := whole[len(kept) :].removeprefix("\n"):
        cut = Cut(file.text.rstrip().count("\n") + 1 - lost.count("\n"), len(lost.encode()))
        limit = f"{MOST_LINES} lines and {MOST_CHARACTERS:,} characters"
        text = f"It is cut at line {cut.line}: Qwen Code sends at most {limit} of its memory."
        reason = Reason("truncated", text, line=cut.line)
        step.prose_tokens += WARNING_TOKENS[whole.count("\n") >= MOST_LINES]
    return f"## {path}\n\n{step.send(file, kept, reason, cut=cut)}"


def note_team_memory(step: Step, settings: Settings, root: str) -> None:
    """Qwen Code writes this index anew from the notes at every start, so what is sent of it is not known."""
    switch = settings.layers.variable("QWEN_CODE_MEMORY_TEAM")
    is_shared = switch == "1" or (switch != "0" and settings.layers.last("memory", "enableTeamMemory") is True)
    folder = paths.join(root, ".qwen", "team-memory")
    if is_shared and is_on(settings) and not settings.distrust and step.snapshot.is_folder(folder):
        text = "Qwen Code also sends an index of the team's memory, which Rulescope does not work out."
        step.note("not-read", folder, None, text, certain=False)
