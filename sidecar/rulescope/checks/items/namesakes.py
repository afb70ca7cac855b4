"""`namesake`: an item that an agent passes over for another of the same name."""

from collections.abc import Iterator

from rulescope.agents.item_files import SKILL_FILE, ItemFile
from rulescope.analysis.item_reach import ItemReach
from rulescope.analysis.item_rows import item_file
from rulescope.checks.delivery.common import substance
from rulescope.checks.finding import Finding
from rulescope.checks.items.common import Survey, is_page, line_of_key
from rulescope.core.items import Item
from rulescope.formats import sync_marks


def namesakes(survey: Survey, reach: ItemReach) -> Iterator[Finding]:
    for row in reach.rows:
        file = survey.file_of(row) if row.reason.code == "hidden" else None
        if not file or not survey.concerns(reach, file) or not _is_missed(survey, row, file):
            continue
        winner = row.reason.winner
        if winner and (stray := item_file(winner)) and stray.parts == [SKILL_FILE]:
            message = f"{reach.who} takes this folder for one skill, and so finds none of the skills in it."
            repair = "Move it into a folder of its own."
            yield survey.finding(reach, stray, "namesake", message, repair, certain=row.reason.certain)
            continue
        yield survey.finding(
            reach,
            file,
            "namesake",
            f"{reach.who} never uses this {row.kind}, {row.name}. {row.reason.text}",
            "Rename one of the two, or delete the one that is out of date.",
            # An item in the home, or one that git ignores, is one person's choice. So is a start below the root.
            certain=row.reason.certain and (not winner or survey.is_shared(winner)) and reach.start == survey.team.root,
            line=line_of_key(survey.snapshot.read(file.path).text, "name"),
            related=(winner,) if winner else (),
            tokens=survey.weight(file.path),
        )


def _is_missed(survey: Survey, row: Item, file: ItemFile) -> bool:
    if is_page(file.path):
        return False
    if not (winner := row.reason.winner):
        return True
    own, other = (survey.snapshot.read(path) for path in (file.path, winner))
    # What sync wrote leads to the same text as its source.
    if own.data == other.data or any(sync_marks.first(each.text, "copy") for each in (own, other)):
        return False
    rival = item_file(winner)
    if rival and rival.place != file.place:
        # Each agent's folder may hold its own version of an item, and an agent that reads both needs only one.
        if row.real_path in survey.available and survey.is_shared(winner):
            return False
        return 2 * len(substance(own.text) - substance(other.text)) > len(substance(own.text))
    return not set(own.without_bom.splitlines()) <= set(other.without_bom.splitlines())
