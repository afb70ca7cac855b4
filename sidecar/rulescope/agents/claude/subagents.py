"""What each of Claude Code's subagents starts with."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rulescope.agents.claude.syntax import split_header
from rulescope.core.items import Item
from rulescope.workspace.snapshot import Snapshot


class Subagent(NamedTuple):
    """The tokens of its entry, of its own system prompt and of its tools; and what a header would say of it."""

    entry: int
    system: int
    tools: int
    values: dict[str, object]


_READS_ONLY: dict[str, object] = {"omitClaudeMd": True, "disallowedTools": "Agent"}
BUILT_IN = {
    "claude": Subagent(28, 1367, 4835, {}),
    "Explore": Subagent(107, 1272, 3270, _READS_ONLY),
    "general-purpose": Subagent(57, 1236, 4835, {}),
    "Plan": Subagent(68, 1342, 3270, _READS_ONLY),
    "statusline-setup": Subagent(20, 4036, 721, {"tools": "Read, Edit"}),
}
# The entries that are longer for a model that gets the long prompt.
LONG_ENTRIES = {"Explore": 155}
# The variables that turn some of them off.
SWITCHES = {
    "CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS": tuple(BUILT_IN),
    "CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS": ("Explore", "Plan"),
    "CLAUDE_CODE_SAFE_MODE": ("statusline-setup",),
}
# A custom one, apart from its own text, when it has every tool.
CUSTOM = Subagent(0, 961, 4835, {})


def values_of(snapshot: Snapshot, subagent: Item) -> Mapping[str, Any]:
    """What its header says, or would say if it were not built in."""
    return split_header(snapshot.read(subagent.path).text)[0] if subagent.path else BUILT_IN[subagent.name].values


def gets_launch_rules(snapshot: Snapshot, subagent: Item | None, *, managed: bool = False) -> bool:
    """One that does not still gets the rules that come with a file. No header keeps an administrator's out."""
    if subagent is None or (managed and subagent.path):
        return True
    return values_of(snapshot, subagent).get("omitClaudeMd") not in (True, "true")
