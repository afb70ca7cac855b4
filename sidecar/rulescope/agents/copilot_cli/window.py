"""Copilot CLI's context window. It is known only with a provider of your own: else GitHub's servers give it."""

import re
from collections.abc import Mapping

from rulescope.agents.copilot_cli import SPEC

# The most tokens of a prompt and of an answer, by how a model's name starts. The first that fits counts.
_MODELS = {
    "claude-sonnet-4.5": (168_000, 32_000),
    "claude-haiku-4.5": (136_000, 64_000),
    **dict.fromkeys(("claude-sonnet-5.5", "claude-haiku-5.5"), (872_000, 128_000)),
    "claude-sonnet-4.6": (936_000, 64_000),
    **dict.fromkeys(("claude-sonnet-5", "claude-opus-4.8", "claude-opus-5", "claude-fable-5"), (936_000, 64_000)),
    **dict.fromkeys(("gpt-5.5", "gpt-6-sol"), (922_000, 128_000)),
    "gpt-5.4-mini": (272_000, 128_000),
}
_UNKNOWN = (128_000, 0)


def window_of(env: Mapping[str, str]) -> int:
    if not env.get("COPILOT_PROVIDER_BASE_URL"):
        return SPEC.window
    model = env.get("COPILOT_PROVIDER_MODEL_ID") or env.get("COPILOT_MODEL", "")
    known = next((_MODELS[start] for start in _MODELS if model.startswith(start)), None)
    prompt, answer = known or _UNKNOWN
    wanted = _number(env, "COPILOT_PROVIDER_MAX_PROMPT_TOKENS", prompt)
    wanted += _number(env, "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS", answer)
    return min(wanted, prompt + answer) if known else wanted


def _number(env: Mapping[str, str], name: str, usual: int) -> int:
    return int(env[name]) if re.fullmatch(r"[1-9][0-9]{0,9}", env.get(name, "")) else usual
