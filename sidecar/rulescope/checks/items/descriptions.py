"""Descriptions that the model is not told in full: `description-cut` each by itself, `crowded-out` by a budget."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from rulescope.analysis.item_reach import ItemReach
from rulescope.checks.delivery.common import CHARACTERS_A_TOKEN
from rulescope.checks.finding import Finding, Fix
from rulescope.checks.items.common import Survey, line_of_key
from rulescope.checks.items.headers import comment_in_description
from rulescope.core import paths
from rulescope.core.items import Listed
from rulescope.core.limits import LimitError
from rulescope.core.tokens import counted, joined
from rulescope.edits.edit import Edit
from rulescope.formats.markdown import code_span

_MOST_NAMED = 3
_WORDS_SHOWN = 4


def cut(survey: Survey, reach: ItemReach) -> Iterator[Finding]:
    for row in reach.rows:
        file = survey.file_of(row) if row.reason.code == "truncated" else None
        if file and survey.concerns(reach, file) and survey.intent(file):
            lost = row.reason.lost_characters or 0
            yield survey.finding(
                reach,
                file,
                "description-cut",
                row.reason.text,
                "Shorten the description, and say first when to use it.",
                certain=row.reason.certain,
                line=line_of_key(survey.snapshot.read(file.path).text, "description"),
                tokens=lost // CHARACTERS_A_TOKEN,
                amount=lost,
            )


def commented_out(survey: Survey, reach: ItemReach) -> Iterator[Finding]:
    """Not every agent reads a header as YAML, so the row must show that this one stops at the ` #`."""
    for row in reach.rows:
        # One that is listed by name alone, or is past a limit already, would gain nothing.
        is_wanted = row.listed == "full" or row.reason.code in ("awaits-paths", "awaits-folder")
        if not is_wanted or not (file := survey.file_of(row)):
            continue
        content, comment = survey.snapshot.read(file.path), None
        with suppress(LimitError):
            comment = comment_in_description(content.text)
        if not comment or comment.kept != " ".join(row.description.split()):
            continue
        if survey.concerns(reach, file) and survey.intent(file):
            path, lost = survey.source(file.path), len(comment.lost)
            fix = Fix("Quote its description", (Edit("rewrite", path, comment.mended.encode()),), comment.is_sure)
            yield survey.finding(
                reach,
                file,
                "description-cut",
                f"{reach.spec.name} takes ` #` in the description for the start of a YAML comment, so it loses "
                f"{counted(lost, 'character')}, from {code_span(' '.join(comment.lost.split()[:_WORDS_SHOWN]))} on.",
                "Put the description in quotes.",
                certain=comment.is_sure and row.reason.certain,
                line=line_of_key(content.text, "description"),
                subject="comment",
                fixes=() if content.flaw else (fix,),
                tokens=lost // CHARACTERS_A_TOKEN,
                amount=lost,
            )


def crowded_out(survey: Survey, reach: ItemReach) -> Iterator[Finding]:
    """One finding for the budget, at the folder that takes most of it."""
    if not any(row.reason.code == "budget" for row in reach.rows):
        return
    listed = [row for row in reach.rows if row.kind != "subagent" and (row.is_told or row.reason.code == "budget")]
    own = [(row, file) for row in listed if (file := survey.file_of(row))]
    files, losers = [file for _, file in own], [row for row, _ in own if row.reason.code == "budget"]
    if not losers:
        return
    [(folder, _)] = Counter(paths.join(file.owner, file.place) for file in files).most_common(1)
    lost = sum(row.reason.lost_characters or 0 for row in losers)
    fates = Counter(row.listed for row in losers)
    effects: dict[Listed | None, str] = {
        None: "not at all",
        "name": "by name alone",
        "cut": "with a shortened description",
    }
    how = joined([f"{fates[fate]:,} {words}" for fate, words in effects.items() if fates[fate]])
    kinds = " and ".join(dict.fromkeys(f"{row.kind}s" for row, _ in own))
    budget = re.search(r"budget of [\d,]+ \w+", losers[0].reason.text)
    parts = [
        f"Of this repository's {len(files):,} {kinds}, {reach.who} lists {how}: {counted(lost, 'character')} "
        f"of description are lost to its {budget[0] if budget else 'budget'}."
    ]
    # What one person has installed takes room too, and another person may lose nothing.
    if personal := len(listed) - len(files):
        parts.append(f"{personal:,} from outside the repository share that budget.")
    longest = sorted((row for row, _ in own), key=lambda row: -len(row.description))[:_MOST_NAMED]
    parts.append(f"The longest: {', '.join(f'{row.name} ({len(row.description):,})' for row in longest)}.")
    is_the_teams = not personal and all(map(survey.is_shared_item, files))
    yield survey.finding(
        reach,
        next(file for file in files if paths.join(file.owner, file.place) == folder),
        "crowded-out",
        " ".join(parts),
        "Shorten the longest descriptions, remove what nobody uses, or move skills into the folders that need them.",
        certain=is_the_teams and any(row.reason.certain for row in losers),
        path=survey.source(folder),
        subject=reach.spec.id,
        tokens=lost // CHARACTERS_A_TOKEN,
        amount=lost,
    )
