"""The model that Claude Code's settings choose, and what follows from it: the window and the size of the prompt."""

import re
from typing import NamedTuple

from rulescope.agents.claude import SPEC
from rulescope.agents.claude.layers import BARE, SAFE, Layers

Sizes = dict[str, int | None]

SMALL_WINDOW = 200_000
# Each name for the newest model of a family.
_ALIASES = {name: name for name in ("opus", "sonnet", "haiku", "fable")} | {"best": "opus", "opusplan": "sonnet"}
# The models that have the small window unless asked, and for which a token is taken for four characters, not three.
_OLDER = re.compile(r"claude-(?:3|(?:opus|sonnet|haiku)-4(?:-[0-6])?(?:-\d{8})?(?:-v\d)?(?![\d-]))")
# Claude Code runs the newest Opus in place of these.
_RETIRED = re.compile(r"claude-opus-4(?:-[01])?(?:-\d{8})?(?:\[1m\])?")
_KNOWN = re.compile(r"claude-(?:3|(?:opus|sonnet|haiku|fable)-[45])")
# These and the older ones get a longer system prompt, and longer descriptions of tools.
_LONG_PROMPT = re.compile(r"claude-(?:opus-4-7|sonnet-5(?!-\d\b))")
LONG_SYSTEM = 6550
_LONG_SIZES: Sizes = {"system": LONG_SYSTEM, "tools": 10_942}
_BARE_SIZES: Sizes = {"system": 89, "tools": 786}
_FAMILY_SIZES: dict[str, Sizes] = {"sonnet": {"system": 2358}, "haiku": {"system": 2699}, "fable": {"system": 3029}}
# Each of these takes passages or tools away, or adds some.
_RESIZING = ("DISABLE_GIT_INSTRUCTIONS", "DISABLE_BACKGROUND_TASKS", "EXPERIMENTAL_AGENT_TEAMS")


class Window(NamedTuple):
    tokens: int
    # The same as Claude Code sizes its budgets by it.
    characters: int
    # An older model gets all that follows a tool's result inside reminders.
    is_older: bool


def window_of(layers: Layers) -> Window:
    model = _model(layers)
    is_older, is_long = bool(_OLDER.search(model)), "[1m]" in model
    is_small = layers.switch("CLAUDE_CODE_DISABLE_1M_CONTEXT") or (is_older and not is_long)
    tokens = SMALL_WINDOW if is_small else SPEC.window
    given = str(layers.variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS"))
    is_open = layers.switch("DISABLE_COMPACT") or not (_KNOWN.search(model) or (is_long and not is_small))
    if is_open and re.fullmatch(r"[1-9][0-9]{0,9}", given):
        tokens = int(given)
    return Window(tokens, tokens * (4 if is_older else 3), is_older)


def prompt_sizes(layers: Layers, *, has_memory: bool) -> Sizes:
    """The tokens of the system prompt and of the tools where they are not the spec's; None if not measured."""
    if layers.switch(BARE):
        return _BARE_SIZES
    is_resized = layers.last("includeGitInstructions") is False or layers.is_restricted
    if is_resized or any(layers.switch(f"CLAUDE_CODE_{name}") for name in _RESIZING):
        return {"system": None, "tools": None}
    model = _model(layers)
    sizes = next((sizes for family, sizes in _FAMILY_SIZES.items() if family in model), {})
    if has_long_prompt(layers):
        sizes = _LONG_SIZES
    return sizes if has_memory and not layers.switch(SAFE) else sizes | {"system": None}


def has_long_prompt(layers: Layers) -> bool:
    model, is_short = _model(layers), layers.switch("CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT")
    return bool(_OLDER.search(model) or _LONG_PROMPT.search(model)) if is_short is None else not is_short


def _model(layers: Layers) -> str:
    """Its id in small letters. For an alias that no variable pins, this is an id of the family's generation."""
    named = layers.variable("ANTHROPIC_MODEL") or layers.last("model") or layers.variable("ANTHROPIC_DEFAULT_MODEL")
    model = str(named or "opus").strip().lower()
    if _RETIRED.fullmatch(model) and not layers.switch("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP"):
        model = "opus[1m]" if "[1m]" in model else "opus"
    name, mark, _ = model.partition("[1m]")
    if family := _ALIASES.get(name):
        return (
            str(layers.variable(f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL") or f"claude-{family}-5-6").lower() + mark
        )
    return model
