"""The spec of Codex."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec

NAMES = ("AGENTS.override.md", "AGENTS.md")
SKILL_DEPTH = 6

SPEC = Spec(
    id="codex",
    rank=3,
    name="Codex",
    version="0.177.3",
    evidence="recorded",
    window=258_400,
    places=tuple(map(PlaceSpec, NAMES)),
    signs=(*NAMES, ".codex"),
    compaction="keeps",
    system_tokens=4927,
    tool_tokens=4857,
    exact=True,
    items_can_halt=True,
    item_places=(
        ItemPlace(".agents/skills", "skill", depth=SKILL_DEPTH),
        ItemPlace(".codex/skills", "skill", depth=SKILL_DEPTH),
        ItemPlace(".codex/agents", "subagent", (".toml",)),
        ItemPlace(".codex/config.toml", "mcp-server"),
    ),
)
