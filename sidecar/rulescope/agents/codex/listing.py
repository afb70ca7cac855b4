"""Writes Codex's list of skills within its budget."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from rulescope.agents.items import Candidate, ItemStep, over_budget, shortened
from rulescope.core import paths
from rulescope.core.items import Listed
from rulescope.core.model import Reason

# The size of each built-in skill's description: its characters, which are all ASCII, and its tokens.
BUILT_IN_SKILLS = {
    "imagegen": (570, 110),
    "openai-docs": (624, 126),
    "skill-creator": (106, 17),
    "skill-installer": (225, 50),
}
_DESCRIPTION_CHARACTERS = 1024
_ELLIPSIS = "..."
# The passage before the list, by whether there are short names for folders and whether there are descriptions.
_INTRODUCTION_TOKENS = {(True, False): 56, (True, True): 59, (False, False): 86, (False, True): 89}
# All that stands before the list, as the budget counts it, with short names but less their table, and without them.
_SHORT_HEAD_BYTES, _LONG_HEAD_BYTES = 294, 451
_NAMES_ONLY = "Codex lists only its name and path, unless features.omit_skill_descriptions is set to false."


class Entry(NamedTuple):
    skill: Candidate
    # The folder for which a short name stands, and the file's path within it.
    root: str
    path: str


class Form(NamedTuple):
    """One way to write the list."""

    table: str
    # How each line ends, and how many characters of its description it has; None if it is left out.
    ends: list[str]
    kept: Sequence[int | None]
    # Lower is better: the lines left out, the characters lost, and the cost.
    loss: tuple[int, int, int]


def list_skills(step: ItemStep, entries: Sequence[Entry], roots: Sequence[str], budget: int, described: bool) -> str:
    """Gives each entry its row, in this order. `budget` is in Codex's own tokens, of four bytes each."""
    if not entries:
        return ""
    wanted = [_capped(entry.skill) if described else "" for entry in entries]
    forms = filter(None, (_form(entries, wanted, used, budget) for used in ((), roots)))
    best = min(forms, key=lambda form: form.loss)
    rows = zip(entries, best.ends, wanted, best.kept, strict=True)
    lines = [_row(step, entry.skill, end, whole, kept, f"{budget:,} tokens") for entry, end, whole, kept in rows]
    head = f"<skills_instructions>\n## Skills\n{best.table}### Available skills\n"
    head = step.wrap("skill", head, prose_tokens=_INTRODUCTION_TOKENS[bool(best.table), described])
    return head + "".join(lines) + step.wrap("skill", "</skills_instructions>")


def _form(entries: Sequence[Entry], wanted: Sequence[str], roots: Sequence[str], budget: int) -> Form | None:
    """With short names for these folders, or with none. Their table is paid for from the budget, if it can be."""
    table = "".join(f"- `r{number}` = `{root.replace(os.sep, '/')}`\n" for number, root in enumerate(roots))
    table = table and f"### Skill roots\n{table}"
    cost = max(0, _tokens(_SHORT_HEAD_BYTES + _size(table)) - _tokens(_LONG_HEAD_BYTES))
    if cost >= budget:
        return None
    ends = [f"(file: {_short(entry.path, roots)})\n" for entry in entries]
    sizes = [_size(f"- {entry.skill.name}: {end}") for entry, end in zip(entries, ends, strict=True)]
    kept = _shared_out(sizes, wanted, budget - cost)
    for size, text, characters in zip(sizes, wanted, kept, strict=True):
        cost += 0 if characters is None else _tokens(size + _size(text[:characters]) + bool(characters))
    return Form(table, ends, kept, (kept.count(None), -sum(filter(None, kept)), cost))


def _row(step: ItemStep, skill: Candidate, end: str, whole: str, kept: int | None, budget: str) -> str:
    length = len(skill.description or whole)
    if kept is None:
        text = f"It is left out: even by name alone, the skills are past Codex's budget of {budget}."
        step.drop(skill, Reason("budget", text, skill.why.certain, lost_characters=length))
        return ""
    listed: Listed = "cut" if kept else "name"
    shown = min(kept, _DESCRIPTION_CHARACTERS - len(_ELLIPSIS)) if length > _DESCRIPTION_CHARACTERS else kept
    if not whole:
        reason = Reason(skill.why.code, f"{skill.why.text} {_NAMES_ONLY}", skill.why.certain)
    elif kept < len(whole):
        reason = over_budget("Codex", budget, length - shown)
    elif shown < length:
        reason = shortened("Codex", _DESCRIPTION_CHARACTERS, length - shown)
    else:
        listed, reason = "full", skill.why
    if skill.path:
        words = f"{whole[:kept]} " if kept else ""
        return step.tell(skill, f"- {skill.name}: {words}{end}", listed, reason)
    characters, tokens = BUILT_IN_SKILLS[skill.name]
    return step.tell(skill, f"- {skill.name}: {end}", listed, reason, prose_tokens=round(tokens * kept / characters))


def _short(path: str, roots: Sequence[str]) -> str:
    root = max((root for root in roots if paths.inside(path, root)), key=len, default=None)
    return f"r{roots.index(root)}/{paths.relative(path, root)}" if root else path.replace(os.sep, "/")


def _capped(skill: Candidate) -> str:
    """Only the length of a built-in description matters here."""
    text = skill.description if skill.path else "".ljust(BUILT_IN_SKILLS[skill.name][0])
    if len(text) > _DESCRIPTION_CHARACTERS:
        return text[: _DESCRIPTION_CHARACTERS - len(_ELLIPSIS)] + _ELLIPSIS
    return text


def _shared_out(sizes: Sequence[int], descriptions: Sequence[str], budget: int) -> Sequence[int | None]:
    """How many characters of each description fit, or None where not even the bare line of this many bytes does."""
    if sum(map(_tokens, sizes)) > budget:
        fitting: list[int | None] = []
        for size in sizes:
            fits = _tokens(size) <= budget
            fitting.append(0 if fits else None)
            budget -= _tokens(size) if fits else 0
        return fitting
    # The descriptions take turns, a character at a time, and each brings a space with its first.
    kept, grown, left = [0] * len(sizes), list(sizes), budget - sum(map(_tokens, sizes))
    growing = [at for at, text in enumerate(descriptions) if text]
    while growing:
        again = []
        for at in growing:
            size = grown[at] + _size(descriptions[at][kept[at]]) + (not kept[at])
            if (cost := _tokens(size) - _tokens(grown[at])) <= left:
                kept[at], grown[at], left = kept[at] + 1, size, left - cost
                if kept[at] < len(descriptions[at]):
                    again.append(at)
        growing = again
    return kept


def _size(text: str) -> int:
    """A file's name that is not UTF-8 holds lone surrogates."""
    return len(text.encode(errors="replace"))


def _tokens(size: int) -> int:
    return (size + 3) // 4
