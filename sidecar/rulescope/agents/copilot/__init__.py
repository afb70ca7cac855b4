"""The spec of GitHub Copilot in VS Code's Local harness, with the settings that it honours."""

from rulescope.agents.spec import ItemPlace, PlaceSpec, Spec
from rulescope.formats.dialects import APPLY_TO, PATHS

AGENTS_MD, NESTED, CLAUDE_MD = "chat.useAgentsMdFile", "chat.useNestedAgentsMdFiles", "chat.useClaudeMdFile"
APPLYING, REFERENCED = "chat.includeApplyingInstructions", "chat.includeReferencedInstructions"
PARENTS, LOCATIONS = "chat.useCustomizationsInParentRepositories", "chat.instructionsFilesLocations"
MAIN = "github.copilot.chat.codeGeneration.useInstructionFiles"
SKILLS, SUBAGENTS = "chat.useAgentSkills", "chat.customAgentInSubagent.enabled"
SKILL_FOLDERS, AGENT_FOLDERS = "chat.agentSkillsLocations", "chat.agentFilesLocations"
PROMPT_FOLDERS = "chat.promptFilesLocations"
DEFAULTS: dict[str, object] = {
    **dict.fromkeys((AGENTS_MD, CLAUDE_MD, APPLYING, MAIN, SKILLS, SUBAGENTS), True),
    **dict.fromkeys((NESTED, REFERENCED, PARENTS), False),
    **{name: {} for name in (LOCATIONS, SKILL_FOLDERS, AGENT_FOLDERS, PROMPT_FOLDERS)},
}
# The files that are always on, and the setting that can turn each off.
SWITCHES = {
    ".claude/CLAUDE.md": CLAUDE_MD,
    ".github/copilot-instructions.md": MAIN,
    "AGENTS.md": AGENTS_MD,
    "CLAUDE.local.md": CLAUDE_MD,
    "CLAUDE.md": CLAUDE_MD,
}

SPEC = Spec(
    id="copilot",
    rank=7,
    name="Copilot in VS Code (Local)",
    version="1.114",
    evidence="recorded",
    window=128_000,
    places=(
        *(PlaceSpec(name, written_for="Copilot" if switch == MAIN else "") for name, switch in SWITCHES.items()),
        PlaceSpec(".github/instructions", "folder", (APPLY_TO,)),
        PlaceSpec(".claude/rules", "folder", (PATHS,)),
    ),
    item_places=(
        *(ItemPlace(f"{folder}/skills", "skill", depth=1) for folder in (".github", ".agents", ".claude")),
        ItemPlace(".github/prompts", "command", (".prompt.md",), depth=0),
        *(ItemPlace(f"{folder}/agents", "subagent", (".md",), depth=0) for folder in (".github", ".claude")),
        ItemPlace(".vscode/mcp.json", "mcp-server"),
    ),
    signs=(".github/copilot-instructions.md", ".github/instructions"),
    # Patterns are tried only against the files attached to a request. A file that the model reads brings nothing.
    triggers=("mention",),
    harness="Local",
    caveat="This is VS Code's Local harness. For the Copilot harness, which VS Code recommends, see copilot-cli.",
    wrapping_known=False,
    one_folder=False,
    editor_settings=tuple(DEFAULTS),
)
