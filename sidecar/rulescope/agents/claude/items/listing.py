"""Claude Code's listing of skills and commands: each description's cut, and the budget that they share."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rulescope.agents.claude import SPEC
from rulescope.agents.claude.items import built_in
from rulescope.agents.claude.items.built_in import Prose
from rulescope.agents.claude.items.headers import as_text, cleaned
from rulescope.agents.claude.layers import Layers
from rulescope.agents.claude.window import window_of
from rulescope.agents.items import Candidate, ItemStep, over_budget, shortened
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.settings import dig

DESCRIPTION_CHARACTERS = 1536
WINDOW_FRACTION = 0.01
HEADING_TOKENS = 12
# A use counts half as much with each week, but never less than a tenth.
_HALF_LIFE_MILLISECONDS, _LEAST_WEIGHT = 7 * 86_400_000, 0.1
RECENCY = "Which of the skills that you have used keep theirs depends on the date."
NAME_ONLY = "skillOverrides in Claude Code's settings lists it by name alone."


class Entry(NamedTuple):
    """`title` is the name as it is listed. `note` is Claude Code's own addition to the description."""

    found: Candidate
    title: str
    note: str = ""
    is_name_only: bool = False

    @property
    def prose(self) -> Prose | None:
        return None if self.found.path else (built_in.SKILLS | built_in.COMMANDS)[self.found.name]

    @property
    def description(self) -> str:
        when = cleaned(as_text(self.found.values.get("when_to_use")))
        return self.found.description + self.note + (f" - {when}" if when else "")


class Budget:
    def __init__(self, step: ItemStep, layers: Layers) -> None:
        self.each = int(_positive(layers.last("skillListingMaxDescChars")) or DESCRIPTION_CHARACTERS)
        fraction = min(1.0, _positive(layers.last("skillListingBudgetFraction")) or WINDOW_FRACTION)
        usual = window_of(layers).characters * fraction
        given = str(layers.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET"))
        self.total = (int(given) if re.fullmatch(r"[0-9]{1,15}", given) else 0) or int(usual)
        self.scores = _scores(layers.state(step, "skillUsage"))

    def list(self, step: ItemStep, entries: Sequence[Entry]) -> str:
        if not entries:
            return ""
        lines = [step.wrap("skill", prose_tokens=HEADING_TOKENS)]
        kept = self._kept(entries)
        for number, entry in enumerate(entries):
            whole = entry.prose.characters if entry.prose else javascript.length(entry.description)
            found = entry.found._replace(description=entry._replace(note="").description)
            start = f"- {entry.title}"
            if entry.is_name_only:
                lines.append(step.tell(found, f"{start}\n", "name", Reason("setting", NAME_ONLY)))
            elif number not in kept:
                reason = over_budget(SPEC.name, f"{self.total:,} characters", whole)
                reason = reason.doubted(RECENCY if self.scores.get(found.name) else "")
                lines.append(step.tell(found, f"{start}\n", "name", reason))
            else:
                cut = shortened(SPEC.name, self.each, whole - self.each + 1) if whole > self.each else None
                tokens = entry.prose.tokens * min(whole, self.each) // whole if entry.prose else 0
                text = f"{start}: {self._cut(entry.description)}\n"
                lines.append(step.tell(found, text, "cut" if cut else "full", cut, prose_tokens=tokens))
        return "".join(lines)

    def _kept(self, entries: Sequence[Entry]) -> set[int]:
        """The entries that keep their descriptions. The most used go first, and then any that still fits, in order."""
        costs = {number: self._cost(entry) for number, entry in enumerate(entries) if not entry.is_name_only}
        kept = {n for n in costs if entries[n].found.kind == "skill" and not entries[n].found.path}
        room = self.total - sum(_width(f"- {entry.title}") + 1 for entry in entries) + 1 - sum(costs[n] for n in kept)
        for number in sorted(costs.keys() - kept, key=lambda n: (-self.scores.get(entries[n].found.name, 0), n)):
            if costs[number] <= room:
                room -= costs[number]
                kept.add(number)
        return kept

    def _cost(self, entry: Entry) -> int:
        if prose := entry.prose:
            return len(": ") + (self.each if prose.characters > self.each else prose.characters - prose.line_breaks)
        return len(": ") + _width(self._cut(entry.description))

    def _cut(self, text: str) -> str:
        return f"{javascript.head(text, self.each - 1)}…" if javascript.length(text) > self.each else text


def _width(text: str) -> int:
    """The budget is in a terminal's columns, where an emoji or a Chinese character takes two."""
    others = [] if text.isascii() else re.findall(r"[^\x00-\x7f]", text)
    seen = (letter for letter in others if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return len(text) - len(others) + sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in seen)


def _positive(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 2**53 else None


def _scores(usage: object) -> dict[str, float]:
    """An analysis has no clock, so the last use of any skill stands for now."""
    uses = {
        name: (_positive(dig(use, "usageCount")) or 0, _positive(dig(use, "lastUsedAt")) or 0)
        for name, use in (usage.items() if isinstance(usage, dict) else ())
    }
    now = max((when for _, when in uses.values()), default=0)
    return {
        name: times * max(0.5 ** ((now - when) / _HALF_LIFE_MILLISECONDS), _LEAST_WEIGHT)
        for name, (times, when) in uses.items()
    }
