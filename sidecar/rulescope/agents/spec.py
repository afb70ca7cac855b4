"""The facts about an agent that shared code needs. Every command loads them all, so they import next to nothing."""

from typing import Literal, NamedTuple

from rulescope.core.caches import cached
from rulescope.core.items import ItemKind
from rulescope.core.model import Action, Evidence
from rulescope.formats.dialects import PATHS, Dialect

PlaceKind = Literal["file", "folder"]
# The setting that gives a workspace folder to an agent that starts in another, as its own `--add-dir` would.
ADD_DIR = "rulescope.addDir"


class PlaceSpec(NamedTuple):
    """An instruction file or a rules folder that an agent can read, named from the folder that owns it."""

    name: str
    kind: PlaceKind = "file"
    # How headers are written there. Where there are several ways, the ending of a file's name chooses.
    dialects: tuple[Dialect, ...] = ()
    # The tool for which alone it is written, if its guidance would reach more agents from AGENTS.md.
    written_for: str = ""
    # Another letter case of an agent's file name is a slip, but that of an everyday name, `design.md`, is a document.
    is_everyday: bool = False
    # The folders in it that hold other things than rules.
    apart: tuple[str, ...] = ()


class ItemPlace(NamedTuple):
    """A folder of items that an agent can read, or a file of MCP servers, named from the folder that owns it."""

    name: str
    kind: ItemKind
    # How the names of its files end. A skill's file has one name everywhere.
    endings: tuple[str, ...] = (".md",)
    # The most folders between the place and a file; None for any number. A skill's own folder counts.
    depth: int | None = None


class Spec(NamedTuple):
    """What is true of an agent in every workspace."""

    id: str
    name: str
    version: str
    evidence: Evidence
    window: int
    places: tuple[PlaceSpec, ...]
    # Agents are listed by this, and then by id.
    rank: int = 100
    # Files and folders whose presence shows that a team uses this agent.
    signs: tuple[str, ...] = ()
    # The actions that can bring rules in after launch.
    triggers: tuple[Action, ...] = ()
    # Whether a compaction reads the launch files again or keeps their text. Later rules can come again either way.
    compaction: Literal["reloads", "keeps", "unknown"] = "unknown"
    # A sentence on what stays open about the rules that come after a compaction, where the launch text is known.
    compaction_doubt: str = ""
    # The size of its own system prompt and tool definitions, less the listings of items, where we have measured them.
    system_tokens: int | None = None
    tool_tokens: int | None = None
    # Whether its model uses our vocabulary. If not, counts are shown with ≈.
    exact: bool = False
    # Whether we know the words that it puts around a rule.
    wrapping_known: bool = True
    # A sentence that goes with every answer about it: what exactly the answer is for.
    caveat: str = ""
    # Which of VS Code's harnesses this answers for, by the name that the editor gives it.
    harness: str | None = None
    # Whether it has one working directory, rather than reading every workspace folder.
    one_folder: bool = True
    # The editor settings that it honours.
    editor_settings: tuple[str, ...] = ()
    # A project's JSON file of settings, and the keys in it of a list that adds names of instruction files.
    names_setting: tuple[str, ...] = ()
    # Without any, its items are not modelled, and nothing is said of them.
    item_places: tuple[ItemPlace, ...] = ()
    # Whether it is known to have no items at all, so that having no places for them leaves nothing unknown.
    rules_alone: bool = False
    # Whether a fault that only its model of items meets can keep it from starting.
    items_can_halt: bool = False

    @property
    def files(self) -> tuple[str, ...]:
        return _names(self.places, "file")

    @property
    def folders(self) -> tuple[str, ...]:
        return _names(self.places, "folder")

    def dialects(self, name: str) -> tuple[Dialect, ...]:
        """Those of a place. One that settings add takes any of the agent's, and one with no headers the commonest."""
        named = [place for place in self.places if place.name == name] or self.places
        return tuple(dialect for place in named for dialect in place.dialects) or (PATHS,)

    def claims(self, name: str) -> bool:
        """Whether a place is the agent's own, rather than another's that it also reads."""
        return name in self.signs or name.partition("/")[0] in self.signs


@cached(256)
def _names(places: tuple[PlaceSpec, ...], kind: PlaceKind) -> tuple[str, ...]:
    return tuple(place.name for place in places if place.kind == kind)
