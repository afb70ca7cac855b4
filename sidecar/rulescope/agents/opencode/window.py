"""The model that opencode's settings choose, and what follows from it: the window and the size of the prompt."""

from rulescope.agents.opencode import SPEC
from rulescope.agents.opencode.configuration import filled, values_of, with_older_keys
from rulescope.agents.opencode.settings import Settings
from rulescope.agents.step import Step
from rulescope.core import limits, paths
from rulescope.formats.settings import dig, parse_json

# The first of these that a model's id holds chooses its system prompt, of this many tokens.
_SYSTEM_TOKENS = {
    "muse": 1942,
    **dict.fromkeys(("gpt-4", "o1", "o3"), 2394),
    "gpt-6": 887,
    "codex": 1654,
    "gpt": 1948,
    "gemini-": 3340,
    "claude": 1729,
    "trinity": 1719,
    "kimi": 1843,
}
# Newer GPT models get one tool for patches in place of those that edit and write.
_PATCHING_TOOL_TOKENS = 4287


def chosen_model(step: Step, settings: Settings) -> tuple[str, str]:
    """Its provider and its id: those of the main agent, else of the settings, else the last that the user picked."""
    layers = {source: with_older_keys(values_of(step, source)) for source in reversed(settings.sources)}

    def last(*keys: str) -> str:
        texts = ((source, text) for source in layers if isinstance(text := dig(layers[source], *keys), str))
        return next((filled(step, source, text) for source, text in texts), "")

    if named := last("agent", last("default_agent") or "build", "model") or last("model"):
        provider, _, model = named.partition("#")[0].partition("/")
        return provider, model
    state = paths.join(step.workspace.user_folder("XDG_STATE_HOME", ".local/state"), "opencode/model.json")
    recent = dig(step.settings(state, parse_json), "recent")
    latest = recent[0] if isinstance(recent, list) and recent else None
    return str(dig(latest, "providerID") or ""), str(dig(latest, "modelID") or "")


def window_of(step: Step, settings: Settings) -> int:
    """What the settings say of the model, else the catalogue that opencode has downloaded, else the usual."""
    provider, model = chosen_model(step, settings)
    if not model:
        return SPEC.window
    keys = (provider, "models", model, "limit", "context")
    for source in reversed(settings.sources):
        if size := _size(dig(values_of(step, source), "provider", *keys)):
            return size
    workspace = step.workspace
    cached = paths.join(workspace.user_folder("XDG_CACHE_HOME", ".cache"), "opencode/models.json")
    catalogue = paths.join(workspace.cwd, workspace.env.get("OPENCODE_MODELS_PATH") or cached)
    return _size(dig(step.settings(catalogue, parse_json, most=limits.STATE_BYTES), *keys)) or SPEC.window


def prompt_sizes(model: str) -> dict[str, int | None]:
    """The tokens of the system prompt and of the tools, where they are not the spec's."""
    sizes: dict[str, int | None] = {}
    if part := next((part for part in _SYSTEM_TOKENS if part in model), None):
        sizes["system"] = _SYSTEM_TOKENS[part]
    if "gpt-" in model and "gpt-4" not in model and "oss" not in model:
        sizes["tools"] = _PATCHING_TOOL_TOKENS
    return sizes


def _size(value: object) -> int | None:
    return value if type(value) is int and 0 < value < 2**53 else None
