"""The spec of Cursor."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec
from rulescope.formats.dialects import GLOBS

RULES, LEGACY = ".cursor/rules", ".cursorrules"
# Of two with the same text, the earlier is kept.
DOCUMENTS = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md")
SKILLS = (".cursor/skills", ".claude/skills", ".codex/skills", ".grok/skills", ".agents/skills")
SUBAGENTS = (".cursor/agents", ".claude/agents", ".grok/agents")
MARKDOWN = (".md", ".mdc", ".markdown")
COMMANDS, SERVERS = ".cursor/commands", ".cursor/mcp.json"
# How many folders deep it looks for a skill or a subagent.
ITEM_DEPTH = 10

SPEC = Spec(
    id="cursor",
    rank=8,
    name="Cursor",
    # That of npm's @cursor/sdk, not of the editor.
    version="1.5.3",
    evidence="recorded",
    window=200_000,
    places=(
        *map(PlaceSpec, DOCUMENTS),
        PlaceSpec(LEGACY, written_for="Cursor"),
        PlaceSpec(RULES, "folder", (GLOBS,), written_for="Cursor"),
    ),
    item_places=(
        *(ItemPlace(name, "skill", depth=ITEM_DEPTH) for name in SKILLS),
        ItemPlace(COMMANDS, "command", (".md",), depth=None),
        *(ItemPlace(name, "subagent", MARKDOWN, depth=ITEM_DEPTH) for name in SUBAGENTS),
        ItemPlace(SERVERS, "mcp-server"),
    ),
    signs=(".cursor", LEGACY),
    triggers=("read", "write", "mention"),
    wrapping_known=False,
    caveat="Which files load is recorded from Cursor's SDK; when they apply is from its documentation.",
    one_folder=False,
)
