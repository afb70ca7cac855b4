"""The spec of Gemini CLI."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec

NAME = "GEMINI.md"

SPEC = Spec(
    id="gemini",
    rank=4,
    name="Gemini CLI",
    version="0.72.0",
    evidence="recorded",
    window=1_048_576,
    places=(PlaceSpec(NAME, written_for="Gemini CLI"),),
    signs=(NAME, ".gemini"),
    triggers=("read", "write", "list", "mention"),
    system_tokens=5673,
    tool_tokens=1541,
    names_setting=(".gemini/settings.json", "context", "fileName"),
    items_can_halt=True,
    item_places=(
        ItemPlace(".gemini/skills", "skill", depth=1),
        ItemPlace(".agents/skills", "skill", depth=1),
        ItemPlace(".gemini/agents", "subagent", depth=0),
        ItemPlace(".gemini/commands", "command", (".toml",)),
        ItemPlace(".gemini/settings.json", "mcp-server"),
    ),
)
