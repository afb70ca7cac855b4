"""What Qwen Code has built in, by name and size. The words are its maker's, so they are counted and not kept."""

import re
from typing import NamedTuple

from rulescope.core.items import Item
from rulescope.core.model import Reason

# Its system prompt with its reminders of the date and the folder, and the part that an output style can drop.
PROMPT_TOKENS, CODING_TOKENS = 5185, 510
# Its passages on the language to answer in, and on its memory while that is empty and once it is not.
LANGUAGE_TOKENS, MEMORY_TOKENS, FULL_MEMORY_TOKENS = 209, 1006, 3000
# The tokens and characters of each description.
SKILLS = {
    "batch": (35, 202),
    "browser-use": (20, 98),
    "computer-use": (30, 170),
    "dataviz": (61, 273),
    "extension-creator": (92, 425),
    "goal-draft": (122, 514),
    "loop": (64, 248),
    "new-app": (56, 295),
    "qc-helper": (68, 333),
    "review": (166, 676),
    "simplify": (63, 297),
    "stuck": (57, 223),
    "workflow-authoring": (56, 293),
    "workflow-creator": (45, 219),
}
STYLES = {"Concise": 251, "Proactive": 196, "Explanatory": 111, "Learning": 261}


class Subagent(NamedTuple):
    """The tokens of its description, and its tools that bear on items; None for all of them."""

    description: int
    tools: tuple[str, ...] | None = ()
    # Whether it hands the task to another program, which reads instructions in its own way.
    is_external: bool = False


SUBAGENTS = {
    "general-purpose": Subagent(53, None),
    "Explore": Subagent(98, ("skill",)),
    "statusline-setup": Subagent(14),
    "review-agent": Subagent(24),
    "claude-code": Subagent(27, is_external=True),
    "codex": Subagent(33, is_external=True),
}


def cannot_start(subagent: Item) -> Reason | None:
    """Why a subagent gets nothing from Qwen Code. One that another program runs has no body."""
    if subagent.body is None and (subagent.path or SUBAGENTS[subagent.name].is_external):
        text = f"Qwen Code hands {subagent.name}'s task to another program."
        return Reason("subagent", text).doubted("What that one reads is not known here.")
    if unknown := re.search(r"\$\{(?!(?:task_prompt|hook_context)\})[A-Za-z_]\w*\}", subagent.body or "", re.ASCII):
        failure = f"It fails to start, since Qwen Code has no value for {unknown[0]} in its prompt."
        return Reason("subagent", f"The subagent {subagent.name} gets nothing. {failure}")
    return None
