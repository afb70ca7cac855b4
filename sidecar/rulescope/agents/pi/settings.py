"""pi's settings: the user's, the start folder's if that is trusted, and the tools and the window that follow."""

import re
from typing import Any, NamedTuple

from rulescope.agents.settings_keys import Keys, note_key, note_slips
from rulescope.agents.step import Step
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, parse_json, parse_jsonc, strings

USUAL_TOOLS = frozenset({"read", "bash", "edit", "write"})
_KEYS = Keys(
    "pi",
    known=("skills", "prompts", "packages", "defaultTools", "defaultProjectTrust", "defaultProvider", "defaultModel"),
    obsolete={},
    free=("modelThinkingLevels", "compaction"),
)
_ASKS = "pi takes it once you have said that you trust this folder."
# Each note searches the file for its line.
_MOST_ENTRIES_TRIED = 20
# The window of a model that models.json defines without one.
_CUSTOM_WINDOW = 128_000
# From its catalogue, by `provider/model`. The first that fits counts.
_WINDOWS = {
    r"anthropic/claude-(haiku|opus)-4-5.*": 200_000,
    r"anthropic/claude-(fable-5|haiku-5|opus-(4-[678]|5)|sonnet-(4-6|5)).*": 1_000_000,
    r"google/gemini-([234]|flash|pro).*": 1_048_576,
    r"openai-codex/gpt-6\.(1-(sol|terra)|2-sol)": 500_000,
    r"openai/gpt-6-luna": 922_000,
    r"openai(-codex)?/gpt-(5\.[45]|(5\.6|6|6\.[123])-(luna|sol|terra|astra))": 272_000,
    r"openai/gpt-5(\.[12]|\.3-codex|(\.4)?-(mini|nano)|(\.2)?-pro)?": 400_000,
}


class Layer(NamedTuple):
    """One of pi's two folders, with the lists in its settings file. Their paths start from that folder."""

    folder: str
    skills: list[str]
    prompts: list[str]
    extensions: list[str]
    packages: list[Any]
    is_users: bool

    @property
    def path(self) -> str:
        return paths.join(self.folder, "settings.json")


class Settings(NamedTuple):
    user: Layer
    # None where the start folder is not trusted.
    project: Layer | None
    # Why it is not, or else a sentence for the files that need its trust, if pi has yet to ask.
    distrust: Reason | None
    proviso: str
    tools: frozenset[str]
    window: int | None

    @property
    def layers(self) -> list[Layer]:
        """By precedence."""
        return [self.project, self.user] if self.project else [self.user]


def read_settings(step: Step, platform: str) -> Settings:
    workspace = step.workspace
    named = workspace.env.get("PI_CODING_AGENT_DIR")
    home = resolve(step, named, workspace.cwd) if named else paths.join(workspace.home, ".pi", "agent")
    user, users = _layer(step, home, is_users=True)
    is_trusted, decided_by = _trust(step, user, users.get("defaultProjectTrust"), platform)
    distrust = Reason("setting", f"{workspace.label(decided_by)} says not to trust this folder.")
    own = paths.join(workspace.cwd, ".pi")
    project, projects = (None, {}) if is_trusted is False else _layer(step, own, is_users=False)
    if project:
        _note_mistakes(step, project, projects)
    merged = users | projects
    return Settings(
        user=user,
        project=project,
        distrust=None if project else distrust,
        proviso=_ASKS if is_trusted is None else "",
        tools=_tools(users.get("defaultTools"), projects.get("defaultTools")),
        window=_window(step, home, merged.get("defaultProvider"), merged.get("defaultModel")),
    )


def resolve(step: Step, name: str, folder: str) -> str:
    """A path as settings spell it."""
    name = name.strip()
    is_in_home = name == "~" or name.startswith(("~/", "~\\"))
    return paths.join(step.workspace.home, name[2:]) if is_in_home else paths.join(folder, name)


def _layer(step: Step, folder: str, *, is_users: bool) -> tuple[Layer, dict[str, Any]]:
    path = paths.join(folder, "settings.json")
    values = step.settings(path, parse_json)
    values = values if isinstance(values, dict) else {}
    note_slips(step, path, values, _KEYS)
    skills, packages = values.get("skills"), values.get("packages")
    layer = Layer(
        folder,
        # Earlier versions had a table here, which pi still understands.
        skills=strings(dig(skills, "customDirectories") or skills),
        prompts=strings(values.get("prompts")),
        extensions=strings(values.get("extensions")),
        packages=packages if isinstance(packages, list) else [],
        is_users=is_users,
    )
    return layer, values


def _note_mistakes(step: Step, project: Layer, values: dict[str, Any]) -> None:
    snapshot, cwd = step.snapshot, step.workspace.cwd
    if "defaultProjectTrust" in values:
        note_key(step, project.path, ["defaultProjectTrust"], "pi reads defaultProjectTrust only in your own file.")
    for key, entries in (("skills", project.skills), ("prompts", project.prompts)):
        for entry in entries[:_MOST_ENTRIES_TRIED]:
            meant = paths.join(cwd, entry)
            is_in_project = paths.inside(meant, cwd) and not snapshot.escapes(meant, project.path)
            if is_in_project and snapshot.exists(meant) and not snapshot.exists(resolve(step, entry, project.folder)):
                text = f"pi finds nothing at {entry}, since these paths start from .pi. Write ../{entry}."
                note_key(step, project.path, [key], text, target=meant)


def _trust(step: Step, user: Layer, fallback: object, platform: str) -> tuple[bool | None, str]:
    """The decision for the start folder or the nearest above it, and the file that holds it. None is still to ask."""
    path = paths.join(user.folder, "trust.json")
    stored = step.settings(path, parse_json)
    fold = str.lower if platform == "win32" else str
    decisions = {fold(paths.join(key)): value for key, value in stored.items()} if isinstance(stored, dict) else {}
    for folder in paths.upward(step.workspace.cwd):
        if isinstance(decision := decisions.get(fold(folder)), bool):
            return decision, path
    return (fallback == "always" if fallback in ("always", "never") else None), user.path


def _tools(users: object, projects: object) -> frozenset[str]:
    """Plain names replace the usual tools, and `+name` and `-name` change what came before."""
    if users is None and projects is None:
        return USUAL_TOOLS
    entries = strings(projects)
    if projects is None or (isinstance(projects, list) and all(entry.startswith(("+", "-")) for entry in entries)):
        entries = [*strings(users), *entries]
    tools = {entry for entry in entries if not entry.startswith(("+", "-"))} or set(USUAL_TOOLS if entries else ())
    for entry in entries:
        if entry.startswith("+"):
            tools.add(entry[1:])
        elif entry.startswith("-"):
            tools.discard(entry[1:])
    return frozenset(tools)


def _window(step: Step, home: str, provider: object, model: object) -> int | None:
    if not isinstance(provider, str) or not isinstance(model, str):
        return None
    own = dig(step.settings(paths.join(home, "models.json"), parse_jsonc), "providers", provider)
    defined = dig(own, "models")
    sizes = [
        dig(own, "modelOverrides", model, "contextWindow"),
        *(
            each.get("contextWindow", _CUSTOM_WINDOW)
            for each in (defined if isinstance(defined, list) else ())
            if dig(each, "id") == model
        ),
        *(size for pattern, size in _WINDOWS.items() if re.fullmatch(pattern, f"{provider}/{model}")),
    ]
    return next((size for size in sizes if type(size) is int and size > 0), None)
