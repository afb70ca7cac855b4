"""What Claude Code has built in, by name and size. The words are its maker's, so they are counted and not kept."""

from typing import NamedTuple


class Prose(NamedTuple):
    """The size of a description. A line break counts as a character, but not against the budget."""

    tokens: int
    characters: int
    line_breaks: int = 0


# These keep their descriptions whatever the budget.
SKILLS = {
    "dataviz": Prose(327, 1436),
    "update-config": Prose(150, 690),
    "keybindings-help": Prose(53, 228),
    "code-review": Prose(255, 1060),
    "simplify": Prose(39, 176),
    "fewer-permission-prompts": Prose(31, 163),
    "loop": Prose(88, 336),
    "claude-api": Prose(317, 1172, 2),
    "workflow-authoring": Prose(45, 230),
    "run": Prose(78, 361),
    "plugin-authoring": Prose(62, 255),
}
# The variables that turn one of them off.
SWITCHES = {
    "workflow-authoring": "CLAUDE_CODE_DISABLE_WORKFLOWS",
    "loop": "CLAUDE_CODE_DISABLE_CRON",
    "claude-api": "CLAUDE_CODE_DISABLE_CLAUDE_API_SKILL",
}
COMMANDS = {"init": Prose(12, 59), "security-review": Prose(12, 71)}
# Commands of which the model is not told. They matter only because their names are taken.
_UNLISTED = """
    add-dir agents batch bug clear compact config context debug diff doctor exit export feedback help hooks ide login
    logout mcp memory model permissions plan plugin release-notes rename resume rewind skills status tasks theme usage
    verify
"""
UNLISTED = frozenset(_UNLISTED.split())
NAMES = frozenset([*SKILLS, *COMMANDS, *UNLISTED])
# A project's skill or command with one of these names is dropped, even where the built-in one is off.
RESERVED = frozenset({"claude-api", "workflow-authoring"})
RESERVED_IN_ADDED_FOLDERS = RESERVED | {"clear", "loop", "mcp"}
RENAMED_IN_ADDED_FOLDERS = frozenset({"plugin"})
# What is left of the system prompt when the `agent` setting replaces it.
REPLACED_SYSTEM_TOKENS = 494
STYLES = {"Explanatory": 185, "Learning": 976, "Concise": 291, "Proactive": 254}
