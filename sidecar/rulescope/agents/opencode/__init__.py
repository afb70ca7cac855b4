"""The spec of opencode."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec

CONFIGURATIONS = ("opencode.json", "opencode.jsonc")

SPEC = Spec(
    id="opencode",
    rank=5,
    name="opencode",
    version="1.19.5",
    evidence="recorded",
    # It runs any maker's model, and this is the most usual window among them.
    window=200_000,
    places=(PlaceSpec("AGENTS.md"), PlaceSpec("CLAUDE.md"), PlaceSpec("CONTEXT.md", is_everyday=True)),
    items_can_halt=True,
    item_places=(
        *(ItemPlace(f"{folder}/skills", "skill", depth=None) for folder in (".opencode", ".claude", ".agents")),
        ItemPlace(".opencode/skill", "skill", depth=None),
        *(ItemPlace(f".opencode/{name}", "command", (".md",), depth=None) for name in ("commands", "command")),
        *(ItemPlace(f".opencode/{name}", "subagent", (".md",), depth=None) for name in ("agents", "agent")),
        *(ItemPlace(name, "mcp-server") for name in CONFIGURATIONS),
    ),
    signs=(*CONFIGURATIONS, ".opencode"),
    triggers=("read",),
    compaction="reloads",
    system_tokens=1857,
    tool_tokens=4576,
)
