"""What Qwen Code's settings do to its tools, two of which carry the lists of items."""

from rulescope.agents.qwen.item_syntax import tool_names
from rulescope.agents.qwen.settings import Settings
from rulescope.core.model import Reason

_BARS = ("permissions.deny", "tools.disabled", "tools.exclude")
# Each of these adds tools to the first request, or takes some out of it.
_ON_TO_CHANGE = (
    *("tools.core", "tools.visible", "tools.discoveryCommand", "tools.workflowsEnabled", "tools.toolSearch.threshold"),
    *("tools.listDirectory.enabled", "tools.todoWrite.enabled", "experimental.agentTeam"),
)


def bar_on(tool: str, settings: Settings) -> Reason | None:
    key = next((key for key in _BARS if tool in _named(key, settings)), None)
    return Reason("setting", f"{key} in Qwen Code's settings takes its {tool} tool away.") if key else None


def is_deferred(tool: str, settings: Settings) -> bool:
    """Whether the model must search for the tool before it is shown its description."""
    eager = None if settings.switch else settings.layers.last("tools", "eager")
    return isinstance(eager, list) and tool not in (*tool_names(eager), *_named("tools.visible", settings))


def tools_are_usual(settings: Settings) -> bool:
    """Whether they are those whose size we know. A rule such as `Bash(rm *)` bars calls, and leaves its tool."""
    last = settings.layers.last
    return not (
        settings.switch
        or settings.distrust
        or any("(" not in name for key in _BARS for name in _named(key, settings))
        or any(last(*key.split(".")) for key in _ON_TO_CHANGE)
        or last("tools", "eager") is not None
        or last("tools", "toolSearch", "enabled") is False
    )


def _named(key: str, settings: Settings) -> list[str]:
    return [] if settings.switch else tool_names(settings.layers.every(*key.split(".")))
