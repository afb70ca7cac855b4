"""How full the context window is: the ring, its breakdown, and the status bar."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from rulescope.api.runs import Spec
from rulescope.core.model import Report, Share
from rulescope.core.tokens import or_more, short
from rulescope.lsp.views.words import Json, amount, cost, in_tokens

# Percentages of the window. Advice comes first, while there is still room to act on it.
ADVICE_FROM, WARNING_FROM, CRITICAL_FROM = 75, 80, 92
# The status bar's font has a ring for each eighth.
EIGHTHS = 8
# Rules are blue for every agent, as the chip is, and each kind of item keeps its colour too. The rest take turns.
COLOURS = {
    "rules": "blue",
    "skills": "yellow",
    "commands": "orange",
    "subagents": "teal",
    "mcp": "pink",
    "outputStyle": "red",
}
OTHER_COLOURS = ("purple", "green", "foreground")


@dataclass(frozen=True)
class Usage:
    spec: Spec
    shares: Sequence[Share]
    window: int

    @property
    def used(self) -> int:
        return sum(share.tokens or 0 for share in self.shares)

    @property
    def percent(self) -> int:
        rounded = math.floor(100 * self.used / self.window + 0.5)
        return max(rounded, 101) if self.used > self.window else rounded

    @property
    def fullness(self) -> str:
        return "<1%" if self.used and not self.percent else f"{self.percent}%"

    @property
    def level(self) -> str:
        return "critical" if self.percent >= CRITICAL_FROM else "warning" if self.percent >= WARNING_FROM else "normal"

    @property
    def eighths(self) -> int:
        return min(EIGHTHS, math.ceil(EIGHTHS * self.used / self.window))

    def figure(self, share: Share) -> str:
        return cost(self.spec, share.tokens or 0)

    @property
    def unknown(self) -> list[str]:
        return [share.label for share in self.shares if share.tokens is None]

    @property
    def spoken(self) -> str:
        amount = f"{'at least ' if self.unknown else ''}{cost(self.spec, self.used)} of {short(self.window)} tokens"
        return f"The simulated run fills {self.percent}% of the context window: {amount}."


def chosen_window(spec: Spec, setting: Mapping[str, object]) -> int | None:
    chosen = setting.get(spec.id)
    return chosen if type(chosen) is int and chosen > 0 else None


def ring(usage: Usage) -> Json:
    used, window = cost(usage.spec, usage.used), short(usage.window)
    footnotes = ["Messages and the content of files are not simulated."]
    if usage.unknown:
        footnotes.append("What is not known is left out, so less is free than shown.")
    if not usage.spec.exact:
        footnotes.append("≈ marks a count in o200k_base, which this agent's model may not use.")
    state = f"The window is {usage.percent}% full."
    if usage.used > usage.window:
        state = f"The window overflows by {amount(usage.spec, usage.used - usage.window)}."
    return {
        "label": usage.fullness if usage.used else window,
        "level": usage.level,
        "summary": f"{used} of {window}",
        "unit": "tokens",
        "heading": f"{used} / {window} tokens ({usage.fullness})",
        "spoken": usage.spoken,
        "advice": f"{state} Trim the largest rules, or start afresh." if usage.percent >= ADVICE_FROM else None,
        "categories": _categories(usage),
        "footnotes": footnotes,
    }


def status(usage: Usage, report: Report, items: Sequence[Share], *, partial: bool) -> Json:
    """The figure is for the active file, as the tree is: its rules, and its items' slices of the ring."""
    spec, tokens = usage.spec, report.tokens
    with_file = f", and {cost(spec, tokens.touch)} with this file" if tokens.touch else ""
    at_launch = in_tokens(or_more(cost(spec, tokens.launch), partial=partial))
    total = tokens.launch + tokens.touch + sum(share.tokens or 0 for share in items)
    is_short = partial or any(share.tokens is None for share in items)
    who = spec.name if report.subagent is None else f"{spec.name}'s subagent {report.subagent}"
    kinds = [f"{share.label}: {amount(spec, share.tokens)}." for share in items]
    return {
        "text": in_tokens(or_more(cost(spec, total), partial=is_short)),
        "tooltip": [f"{who}: {at_launch} of rules at launch{with_file}.", *kinds, usage.spoken],
        "eighths": usage.eighths,
        "level": usage.level,
    }


def _categories(usage: Usage) -> list[Json]:
    def row(part: Share, colour: str) -> Json:
        tokens = part.tokens or 0
        share, size = f"{100 * tokens / usage.window:.1f}%", 100 * tokens / max(usage.window, usage.used)
        if tokens and share == "0.0%":
            share = "<0.1%"
        figure = usage.figure(part)
        drawn = {"tokens": figure, "cost": in_tokens(figure), "share": share, "size": size, "colour": colour}
        return {"title": part.label, **drawn}

    unknown = {"tokens": "not known", "cost": "not known", "share": "", "size": 0, "colour": "unknown"}
    rows, colours = [], cycle(OTHER_COLOURS)
    for share in usage.shares:
        if share.tokens is None:
            rows.append({"title": share.label, **unknown})
        else:
            rows.append(row(share, COLOURS.get(share.key) or next(colours)))
    return [*rows, row(Share("free", "Free space", max(0, usage.window - usage.used)), "free")]
