"""The spec of Qwen Code."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec
from rulescope.formats.dialects import PATHS

NAME, LOCAL, RULES = "QWEN.md", ".qwen/QWEN.local.md", ".qwen/rules"
NAMES = (NAME, "AGENTS.md")

SPEC = Spec(
    id="qwen",
    name="Qwen Code",
    version="0.24.4",
    evidence="recorded",
    window=1_000_000,
    places=(
        PlaceSpec(NAME, written_for="Qwen Code"),
        PlaceSpec("AGENTS.md"),
        PlaceSpec(LOCAL),
        PlaceSpec(RULES, "folder", (PATHS,)),
    ),
    signs=(NAME, ".qwen"),
    triggers=("read", "write"),
    compaction="keeps",
    system_tokens=6400,
    tool_tokens=8760,
    items_can_halt=True,
    item_places=(
        ItemPlace(".qwen/skills", "skill", depth=1),
        ItemPlace(".agents/skills", "skill", depth=1),
        ItemPlace(".qwen/agents", "subagent", depth=0),
        ItemPlace(".qwen/commands", "command", (".md", ".toml")),
        ItemPlace(".qwen/output-styles", "output-style", depth=0),
        ItemPlace(".qwen/settings.json", "mcp-server"),
        ItemPlace(".mcp.json", "mcp-server"),
    ),
)
