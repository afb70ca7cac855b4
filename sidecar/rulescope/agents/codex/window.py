"""The model that Codex's settings choose, and what follows from it: the window and the size of the prompt."""

from typing import NamedTuple

from rulescope.agents.codex import SPEC

# Codex keeps the rest of a window in reserve, and reports only this much of it.
USABLE_PERCENT = 95


class Model(NamedTuple):
    # The tokens of the system prompt, of the part of it that a setting can replace, and of the tools.
    system: int
    base: int
    tools: int
    window: int = 272_000
    # The most that model_context_window can make it.
    widest: int = 872_000


_DEFAULT = Model(SPEC.system_tokens or 0, 3471, SPEC.tool_tokens or 0)
# By how a name starts.
_MODELS = {
    "gpt-6.3-astra": _DEFAULT,
    "gpt-6.2-sol": Model(6599, 5059, 4817, 500_000),
    "gpt-6.2-astra": Model(6539, 5059, 4817),
    "gpt-6.1-sol": Model(5683, 4143, 4646, 500_000),
    "gpt-6.1-terra": Model(5619, 4079, 4646, 500_000),
    "gpt-6-astra": Model(5619, 4079, 4646),
    "gpt-6-sol": Model(5171, 3631, 4646),
    "gpt-6-luna": Model(4992, 3452, 4646),
    "gpt-5.6-sol": Model(5063, 3552, 4149),
    "gpt-5.6-terra": Model(5063, 3552, 4149),
    "gpt-5.6-luna": Model(4519, 3552, 3157),
    "gpt-daybreak-blue-latest": Model(5063, 3552, 4149),
    "gpt-daybreak-red-latest": Model(5063, 3552, 4149, 372_000, 372_000),
    "gpt-5.5": Model(5364, 4397, 1056, widest=272_000),
}
_OTHER = Model(4444, 3523, 3457, widest=272_000)


def model_of(name: str | None, window: int | None) -> Model:
    """From the settings `model` and `model_context_window`. A provider's name may stand before a slash."""
    plain = name and name.split("/", 1)[-1]
    model = next((_MODELS[start] for start in _MODELS if plain.startswith(start)), _OTHER) if plain else _DEFAULT
    return model._replace(window=min(window, model.widest)) if window and window > 0 else model
