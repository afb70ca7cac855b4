"""What an agent's model of items provides, and the record that it keeps of one step."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from rulescope.agents.helpers import past_limit
from rulescope.agents.item_files import SKILL_FILE, ItemFile, skill_files
from rulescope.agents.settings_keys import note_key
from rulescope.agents.step import Step
from rulescope.core import limits, paths
from rulescope.core.items import BUILT_IN_LABEL, Item, ItemKind, ItemState, Listed, Listing
from rulescope.core.model import Action, Reason
from rulescope.core.tokens import counted
from rulescope.workspace.file import File
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from rulescope.agents.base import Agent

BUILT_IN = Reason("built-in", "It comes with the agent.")
USERS = Reason("user", "It is one of your own, offered in every workspace.")
ELSEWHERE = Reason("elsewhere", "It lies in a folder where the agent does not look, from this start folder.")
ONLY_CALLED = Reason("awaits-call", "The model is not told of it. It comes only when you call it.")
# The keys that a file of servers may have before it has any server.
_BESIDE_SERVERS = {"$schema", "inputs"}
# Each note on a server searches the file for its line.
_MOST_NOTES = 20


@per_tree
def item_sources(snapshot: Snapshot) -> set[str]:
    """The real paths of the files that any agent has so far taken for an item. Only an edit to one changes its row."""
    return set()


class Candidate(NamedTuple):
    """An item that the agent has found, before its fate is known. `why` is the reason to give if it is listed."""

    kind: ItemKind
    name: str
    # None for what is built in.
    path: str | None
    why: Reason
    description: str = ""
    body: str | None = None
    # The header's values, for the model's own use.
    values: Mapping[str, Any] = {}
    # `File.flaw`, which goes into whatever reason the item gets.
    flaw: Reason | None = None


class _Entry(NamedTuple):
    """The part of a row that only a listed item has."""

    listed: Listed | None
    trigger: str | None
    text: str | None
    prose_tokens: int


class ItemStep(Step):
    """Each method that takes a candidate gives it its row."""

    def __init__(self, snapshot: Snapshot, *, at_launch: bool) -> None:
        super().__init__(snapshot, "launch" if at_launch else "touch")
        self.items: list[Item] = []
        # The agent's other categories of context whose size is not the spec's, such as `system`.
        self.sizes: dict[str, int | None] = {}
        self._now: ItemState = "launch" if at_launch else "touch"
        self._wrapping: list[tuple[ItemKind, str, int]] = []

    def skill_files(
        self, folder: str, depth: int = 1, *, within_skills: bool = False, ordered: bool = True
    ) -> list[str]:
        """Each SKILL.md down to this many folders below, after recording where the search stopped short."""
        found = skill_files(self.snapshot, folder, depth, within_skills=within_skills, ordered=ordered)
        self.stops += found.stops
        return found

    def load(
        self, found: Candidate, parse: Callable[[Candidate, File], Candidate | Reason], *, via: str | None = None
    ) -> Candidate | None:
        """What `parse` makes of the candidate's file. None after dropping one that is unreadable or refused."""
        file = self.snapshot.read(found.path or "", via=via, total=limits.ITEM_BYTES)
        if file.flaw:
            found = found._replace(flaw=file.flaw)
        try:
            parsed = file.problem or parse(found, file)
        except limits.LimitError as error:
            parsed = past_limit(error)
        if isinstance(parsed, Reason):
            self.drop(found, parsed)
            return None
        return parsed

    def first_of_each(
        self,
        found: Iterable[Candidate],
        key: Callable[[Candidate], Hashable] = lambda each: each.name,
        *,
        doubt: str = "",
    ) -> list[Candidate]:
        """The first with each name, after dropping the others. Where the last wins, pass them reversed."""
        winners: dict[Hashable, Candidate] = {}
        for each in found:
            if (winner := winners.setdefault(key(each), each)) is not each:
                self.hide(each, winner, doubt)
        return list(winners.values())

    def hide(self, loser: Candidate, winner: Candidate, doubt: str = "") -> None:
        real, label = self.snapshot.real, self.workspace.label
        if not winner.path:
            self.drop(loser, Reason("hidden", f"The built-in {winner.name} takes its place."))
        elif loser.path and loser.kind != "mcp-server" and real(loser.path) == real(winner.path):
            if loser.path != winner.path:
                self.drop(loser, same_item(label(winner.path), winner.path))
        else:
            text = f"{label(winner.path)} has the same name, and takes its place."
            self.drop(loser, Reason("hidden", text, winner=winner.path).doubted(doubt))

    def tell(
        self,
        found: Candidate,
        text: str | None,
        listed: Listed | None = "full",
        reason: Reason | None = None,
        *,
        prose_tokens: int = 0,
    ) -> str:
        """Records that the model is told of it, and returns the text of its entry, which is None if not known."""
        self.items.append(
            self.row(found, self._now, reason or found.why, _Entry(listed, self.trigger, text, prose_tokens))
        )
        return text or ""

    def hold(self, found: Candidate, reason: Reason = ONLY_CALLED) -> None:
        """Records that it waits: for a file, or for the user to call it."""
        self.items.append(self.row(found, "waiting", reason))

    def drop(self, found: Candidate, reason: Reason) -> None:
        self.items.append(self.row(found, "skipped", reason))

    def servers(self, path: str, table: object) -> list[Candidate]:
        """The MCP servers in a settings file's table of them. Only their names are taken: the rest holds secrets."""
        why = Reason(
            "configured", f"{self.workspace.label(path)} configures it. Its tools are not known until it runs."
        )
        names = list(table) if isinstance(table, dict) else []
        if len(names) > limits.RULE_FILES:
            text = f"It is past Rulescope's limit of {limits.RULE_FILES:,} servers, so the rest are left out."
            self.note("limit", path, None, text, certain=False)
        return [Candidate("mcp-server", str(name), path, why) for name in names[: limits.RULE_FILES]]

    def table_of_servers(self, path: str, values: object, agent: str, key: str = "mcpServers") -> Any:
        """The table in a file that is for servers alone, after noting that it has none where the agent looks."""
        table = values.get(key) if isinstance(values, dict) else None
        is_blank = not (values.keys() - _BESIDE_SERVERS if isinstance(values, dict) else values)
        if not isinstance(table, dict) and not is_blank:
            text = f'{agent} takes no MCP server from this file: it looks only in a top-level "{key}" object.'
            self.note("settings-key", path, None, text, reason=Reason("setting", text))
        return table

    def drop_unusable(self, server: Candidate, agent: str, reason: Reason) -> None:
        """Drops a server whose entry says neither what to run nor where to connect, which nobody means."""
        self.drop(server, reason)
        if server.path and len(self.notes) < _MOST_NOTES:
            text = f"{agent} drops the MCP server {server.name}, which has neither a command nor a url."
            note_key(self, server.path, [server.name], text)

    def connect(self, server: Candidate, reason: Reason | None = None) -> None:
        """Records that the agent would start an MCP server."""
        self.tell(server, None, None, reason)

    def wrap(self, kind: ItemKind, text: str = "", *, prose_tokens: int = 0) -> str:
        """Records something that stands around the entries of a kind, and returns its text."""
        self._wrapping.append((kind, text, prose_tokens))
        return text

    def found_in(self, owner: str) -> Reason:
        """Why a project's item is listed in this step."""
        if self.state == "touch":
            return Reason("nested", f"It belongs to a folder that holds {self.trigger}.")
        where = "the start folder" if owner == self.workspace.cwd else "a folder above the start folder"
        return Reason("start", f"It belongs to {where}.")

    def row(self, found: Candidate, state: ItemState, reason: Reason, entry: _Entry | None = None) -> Item:
        """A row, which without an entry is not listed. This does not record it."""
        path = found.path
        if real := path and self.snapshot.real(path):
            item_sources(self.snapshot).add(real)
        entry = entry or _Entry(None, None, None if found.kind == "mcp-server" else "", 0)
        return Item(
            kind=found.kind,
            name=found.name,
            label=self.workspace.label(path) if path else BUILT_IN_LABEL,
            path=path,
            real_path=real,
            state=state,
            reason=reason.despite(found.flaw) if found.flaw else reason,
            description=found.description,
            listed=entry.listed,
            trigger=entry.trigger,
            text=entry.text,
            prose_tokens=entry.prose_tokens,
            body=found.body,
        )

    def listing(self, text: str) -> Listing:
        return Listing(text, tuple(self.items), tuple(self._wrapping), self.sizes, (*self.notes, *self.stops))


class ItemModel:
    """One agent's items in one conversation. It is made only when they are asked for, after `Agent.launch`."""

    # Whether `touch` can bring the items of a folder.
    has_nested_items = False

    def __init__(self, agent: "Agent") -> None:
        self.agent, self.spec = agent, agent.spec
        self._foreign = Reason("other-agent", f"{self.spec.name} does not read this folder.", foreign="folder")

    def launch(self, step: ItemStep) -> str:
        """Gives a row to each item that the agent meets at launch, and returns the text that lists them."""
        return ""

    def touch(self, step: ItemStep, path: str, action: Action) -> str:
        """The same after any action on a path. A row replaces an earlier one of the same item that was waiting.

        An action that records nothing must not alter what a later one brings.
        """
        return ""

    def say(self, step: ItemStep, message: str) -> str:
        """The same with a user's message."""
        return ""

    def explain(self, snapshot: Snapshot, found: ItemFile) -> Reason:
        """Why the agent never meets a file that looks meant as an item."""
        agent = self.spec.name
        place = next((place for place in self.spec.item_places if place.name == found.place), None)
        if place is None:
            return self._foreign
        if not snapshot.is_file(found.path) or snapshot.escapes(found.path, found.path):
            return snapshot.problem(found.path) or ELSEWHERE
        folder = paths.join(found.owner, found.place)
        if found.kind == "skill":
            return _skill_slip(agent, found, place.depth) or ELSEWHERE
        if not found.path.endswith(place.endings):
            text = f"In {found.place}, {agent} reads only names that end in {' or '.join(place.endings)}."
            is_markdown = found.path.lower().endswith((".md", ".markdown", ".mdx", ".mdc"))
            right = os.path.splitext(found.path)[0] + place.endings[0]
            return Reason("misnamed", text, target=right if is_markdown and right.endswith(".md") else None)
        if place.depth is not None and len(found.parts) - 1 > place.depth:
            text = f"It lies too deep in {found.place} for {agent} to find it."
            return Reason("too-deep", text, target=paths.join(folder, found.parts[-1]))
        return ELSEWHERE


def built_in(kind: ItemKind, name: str) -> Candidate:
    return Candidate(kind, name, None, BUILT_IN)


def same_item(label: str, path: str) -> Reason:
    """The label and the path are those under which the agent has it."""
    return Reason("same-file", f"It is the same file as {label}, which the agent has already.", target=path)


def bad_header(text: str, *, key: str | None = None, line: int | None = None) -> Reason:
    """Why a header drops an item. `key` is the one that is missing or wrong, if one is."""
    return Reason("header", text, key=key, line=line)


def shortened(agent: str, most: int, lost: int) -> Reason:
    """Why a description loses its end, however few other items there are."""
    text = f"Its description loses {counted(lost, 'character')}: {agent} lists at most {most:,}."
    return Reason("truncated", text, lost_characters=lost)


def over_budget(agent: str, budget: str, lost: int) -> Reason:
    """Why an item loses some or all of its description to the others. `budget` is in words, with its unit."""
    text = f"Its description loses {counted(lost, 'character')}: the listing is past {agent}'s budget of {budget}."
    return Reason("budget", text, lost_characters=lost)


def _skill_slip(agent: str, found: ItemFile, depth: int | None) -> Reason | None:
    """Each reason's `target` is where the file belongs."""
    *folders, last = found.parts
    right = paths.join(found.owner, found.place, found.name, SKILL_FILE)
    if not folders:
        text = f"{agent} takes a skill only from a folder of its own, as {found.place}/NAME/{SKILL_FILE}."
        return Reason("flat", text, target=None if last == SKILL_FILE else right)
    if depth is not None and len(folders) > depth:
        text = f"{agent} looks only {counted(depth, 'folder')} deep in {found.place}."
        return Reason("too-deep", text, target=right)
    if last != SKILL_FILE:
        text = f"{agent} takes a skill only from a file named {SKILL_FILE}."
        return Reason("misnamed", text, target=paths.join(os.path.dirname(found.path), SKILL_FILE))
    return None
