"""Says how one JSON value differs from another, so that a panel of 500 rows need not be sent again for each file.

`extension/patches.ts` applies these. A patch is one of:

- `{"set": value}`: the new value.
- `{"keys": {key: patch}}`: the old object, with these keys patched.
- `{"items": [part, ...]}`: a new array. A part is `[start, end]`, a slice of the old one, or a patch of an old item:
  the one at its `"of"`, or else the one at the same position.

difflib does not serve: it needs hashable items, and takes a row that has moved for a new one, to be sent again.
"""

from typing import Any

from rulescope.lsp.views.words import Json


def patch(old: Any, new: Any) -> Json:
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return {"keys": {key: patch(old[key], value) for key, value in new.items() if old[key] != value}}
    if isinstance(old, list) and isinstance(new, list):
        return {"items": _parts(old, new)}
    return {"set": new}


def _parts(old: list[Any], new: list[Any]) -> list[Any]:
    # Rows are kept between panels, so one that has only moved is the very same object.
    places = {id(item): at for at, item in enumerate(old)}
    parts: list[Any] = []
    for at, item in enumerate(new):
        was = places.get(id(item))
        if was is None and old[at : at + 1] == [item]:
            was = at
        if was is None and (group := _place_of_group(old, item)) is not None:
            parts.append({**patch(old[group], item), "of": group})
        elif was is None:
            parts.append(patch(old[at] if at < len(old) else None, item))
        elif parts and isinstance(parts[-1], list) and parts[-1][1] == was:
            parts[-1][1] += 1
        else:
            parts.append([was, was + 1])
    return parts


def _place_of_group(old: list[Any], item: Any) -> int | None:
    """A group is drawn anew, and has moved when one above it came or went."""
    places = (at for at, other in enumerate(old) if _is_group(other) and other["id"] == item["id"])
    return next(places, None) if _is_group(item) else None


def _is_group(item: Any) -> bool:
    return isinstance(item, dict) and "children" in item and isinstance(item.get("id"), str)
