"""The spec of pi."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec

ADDENDUM = ".pi/APPEND_SYSTEM.md"

SPEC = Spec(
    id="pi",
    name="pi",
    version="1.10.0",
    evidence="recorded",
    # It runs any maker's model. This holds where its settings name none that we know.
    window=200_000,
    # It reads no header in any of them, so none has a dialect.
    places=tuple(map(PlaceSpec, ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", ADDENDUM))),
    items_can_halt=True,
    item_places=(
        ItemPlace(".pi/skills", "skill"),
        ItemPlace(".agents/skills", "skill"),
        ItemPlace(".pi/prompts", "command", depth=0),
        ItemPlace(".pi/mcp.json", "mcp-server"),
    ),
    signs=(".pi",),
    compaction="keeps",
    system_tokens=523,
    tool_tokens=609,
)
