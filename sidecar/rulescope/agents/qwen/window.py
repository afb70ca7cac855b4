"""The size of the context window that Qwen Code takes its model to have."""

import re

from rulescope.agents.gemini.layers import Layers
from rulescope.agents.qwen import SPEC
from rulescope.formats.settings import dig

_UNKNOWN_MODEL = 200_000
# By how a model's name starts. The first that fits counts.
_SIZES = {
    r"gemini-|claude-opus-(?:4[-.][678]|5)|qwen3-coder-(?:plus|flash)|qwen3\.\d|qwen-(?:plus|flash)-latest$": 1_000_000,
    r"coder-model$|deepseek-(?:v4|flash)|minimax-m3|kimi-k3|glm-(?!5(?:\.[01])?(?:-|$))(?:[5-9]|\d\d)": 1_000_000,
    r"gpt-5": 272_000,
    r"gpt-|deepseek": 131_072,
    r"qwen|kimi-": 262_144,
    r"glm-": 202_752,
    r"minimax-m2\.5": 196_608,
    r"seed-oss": 524_288,
}


def window_of(layers: Layers) -> int:
    model = layers.last("model", "name") or layers.variable("OPENAI_MODEL") or layers.variable("QWEN_MODEL")
    providers = layers.last("modelProviders")
    lists = [each for each in providers.values() if isinstance(each, list)] if isinstance(providers, dict) else []
    entry = next((entry for each in lists for entry in each if model and dig(entry, "id") == model), None)
    # Where a provider lists the model, the general settings are not looked at.
    size = dig(entry, "generationConfig", "contextWindowSize")
    size = size if entry else layers.last("model", "generationConfig", "contextWindowSize")
    if type(size) is int and size > 0:
        return size
    if not isinstance(model, str) or not model:
        return SPEC.window
    name = re.split(r"[/|]", model.strip().lower())[-1]
    name = re.sub(r":(?:free|beta|extended|thinking|online|nitro|floor|latest|[\d.x]+b.*)$", "", name).split(":")[-1]
    return next((size for start, size in _SIZES.items() if re.match(start, name)), _UNKNOWN_MODEL)
