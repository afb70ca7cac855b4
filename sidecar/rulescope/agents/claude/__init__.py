"""The spec of Claude Code."""

from rulescope.agents.spec import ADD_DIR, ItemPlace, PlaceSpec, Spec
from rulescope.formats.dialects import PATHS

CHECKED_IN, LOCAL, RULES = ("CLAUDE.md", ".claude/CLAUDE.md"), "CLAUDE.local.md", ".claude/rules"
OWN = (*CHECKED_IN, LOCAL)
AGENTS_MD = ("AGENTS.md", ".claude/AGENTS.md")

SPEC = Spec(
    id="claude",
    rank=2,
    name="Claude Code",
    version="2.1.358",
    evidence="recorded",
    window=1_000_000,
    places=(*map(PlaceSpec, (*OWN, *AGENTS_MD)), PlaceSpec(RULES, "folder", (PATHS,))),
    signs=("CLAUDE.md", LOCAL, ".claude"),
    triggers=("read", "write", "shell", "mention"),
    compaction="reloads",
    compaction_doubt="If it was among the last five files read, it came back with the compaction instead.",
    system_tokens=2121,
    tool_tokens=7333,
    editor_settings=(ADD_DIR,),
    item_places=(
        ItemPlace(".claude/skills", "skill", depth=1),
        ItemPlace(".claude/commands", "command"),
        ItemPlace(".claude/agents", "subagent"),
        ItemPlace(".claude/output-styles", "output-style"),
        ItemPlace(".mcp.json", "mcp-server"),
    ),
)
