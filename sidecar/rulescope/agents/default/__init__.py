"""The spec of Rulescope's own loader, which is a fork of LevelCode's."""

from rulescope.agents import levelcode

ENABLED, NESTED = "rulescope.projectRules.enabled", "rulescope.projectRules.nested"

SPEC = levelcode.SPEC._replace(
    id="default",
    rank=1,
    name="Project rules",
    version="1",
    triggers=("read", "write", "list", "mention"),
    compaction="reloads",
    exact=True,
    editor_settings=(ENABLED, NESTED),
    rules_alone=True,
)
