"""The spec of Copilot CLI."""

from rulescope.agents.spec import ADD_DIR, ItemPlace, PlaceSpec, Spec
from rulescope.formats.dialects import APPLY_TO, PATHS

OWN, DOT_CLAUDE, GEMINI = ".github/copilot-instructions.md", ".claude/CLAUDE.md", "GEMINI.md"
INSTRUCTIONS = ".github/instructions"

SPEC = Spec(
    id="copilot-cli",
    rank=6,
    name="Copilot CLI",
    version="1.0.102",
    evidence="recorded",
    # That of the model in the recordings.
    window=200_000,
    places=(
        PlaceSpec(OWN, written_for="Copilot"),
        *map(PlaceSpec, ("AGENTS.md", "CLAUDE.md", DOT_CLAUDE, GEMINI)),
        PlaceSpec(INSTRUCTIONS, "folder", (APPLY_TO,)),
        PlaceSpec(".claude/rules", "folder", (PATHS, APPLY_TO)),
    ),
    item_places=(
        *(ItemPlace(f"{folder}/skills", "skill", depth=None) for folder in (".github", ".agents", ".claude")),
        ItemPlace(".claude/commands", "command", (".md",), depth=0),
        *(ItemPlace(f"{folder}/agents", "subagent", (".md",), depth=None) for folder in (".github", ".claude")),
        ItemPlace(".mcp.json", "mcp-server"),
        ItemPlace(".github/mcp.json", "mcp-server"),
    ),
    signs=(OWN, INSTRUCTIONS),
    editor_settings=(ADD_DIR,),
    triggers=("read",),
    compaction="keeps",
    harness="Copilot",
    caveat="By VS Code's documentation, its Copilot harness has this runtime too. Only the CLI was run.",
    system_tokens=4596,
    tool_tokens=5546,
)
