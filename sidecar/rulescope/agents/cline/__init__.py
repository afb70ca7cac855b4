"""The spec of Cline."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec
from rulescope.formats.dialects import PATHS

SKILL_FOLDERS = (".clinerules/skills", ".cline/skills", ".claude/skills", ".agents/skills")
ENDINGS = (".md", ".markdown", ".txt")

SPEC = Spec(
    id="cline",
    name="Cline",
    version="3.0.76",
    evidence="recorded",
    # It runs any maker's model. This holds where its settings give no size.
    window=200_000,
    # Only the extension reads `paths`.
    places=(
        PlaceSpec("AGENTS.md"),
        PlaceSpec(".clinerules"),
        PlaceSpec(".clinerules", "folder", (PATHS,), apart=("skills", "workflows", "hooks")),
        PlaceSpec(".cline/rules", "folder", (PATHS,)),
    ),
    item_places=(
        *(ItemPlace(name, "skill", depth=1) for name in SKILL_FOLDERS),
        *(ItemPlace(f"{name}/workflows", "command", ENDINGS, depth=0) for name in (".clinerules", ".cline")),
        ItemPlace(".cline/agents", "subagent", (".yml", ".yaml"), depth=0),
    ),
    signs=(".clinerules", ".cline"),
    compaction="keeps",
    system_tokens=835,
    tool_tokens=3540,
    caveat="This is for Cline's CLI. Its VS Code extension has an older loader, which honours `paths`.",
)
