"""What the tree's rows of rules and of items share."""

from rulescope.core.model import ReasonCode
from rulescope.lsp.views.words import Json

# These mean that something is wrong with the file, not that the agent has no use for it.
FAULTS: set[ReasonCode] = {"broken-link", "link-loop", "folder", "special", "unreadable", "limit", "encoding", "binary"}
# Opening a pipe would hang the editor.
UNOPENABLE: set[ReasonCode] = {"special", "folder"}
WARNING, SENT = "list.warningForeground", "charts.green"
# What a sidebar of the usual width has left after a name and a cost.
_FOLDER_CHARACTERS, _PART_CHARACTERS = 20, 12


def group(key: str, title: str, description: str, tooltip: str, children: list[Json], *, is_open: bool = True) -> Json:
    node = {"id": key, "label": title, "description": description, "tooltip": [tooltip or title]}
    return {**node, "expanded": is_open, "children": children}


def file_row(label: str, cost: str, *more: str) -> Json:
    """The words of a file's row. The name and the cost are drawn first, since a narrow tree cuts off the rest."""
    folder, _, name = label.rpartition("/")
    drawn = {"name": name, "detail": remarks(cost, _shortened(folder), *more)}
    return {"label": label, "description": remarks(cost, *more), **drawn}


def _shortened(folder: str) -> str:
    """The end of a path says the most. Two folders of it stay, and a third if one is hidden, as `.claude` is."""
    if len(folder) <= _FOLDER_CHARACTERS:
        return folder
    *above, last = folder.split("/")
    above = [part if len(part) <= _PART_CHARACTERS else f"{part[:4]}…{part[-5:]}" for part in above]
    fewest = 2 if above and above[-1].startswith(".") else 1
    kept = above
    while len(kept) > fewest and len("/".join([*kept, last])) > _FOLDER_CHARACTERS:
        kept = kept[1:]
    return "/".join([*(["…"] if kept != above else []), *kept, last])


def remarks(*parts: str) -> str:
    return " · ".join(filter(None, parts))
