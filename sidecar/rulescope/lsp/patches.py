"""Says how one JSON value differs from another, so that a panel of 500 rows need not be sent again for each file.

`extension/patches.ts` applies these. A patch is one of:

- `{"set": value}`: the new value.
- `{"keys": {key: patch}}`: the old object, with these keys patched.
- `{"items": [part, ...]}`: a new array. A part is `[start, end]`, a slice of the old one, or a patch of the old item
  at the same position.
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
        before = old[at] if at < len(old) else None
        was = places.get(id(item), at if at < len(old) and before == item else None)
        if was is None:
            parts.append(patch(before, item))
        elif parts and isinstance(parts[-1], list) and parts[-1][1] == was:
            parts[-1][1] += 1
        else:
            parts.append([was, was + 1])
    return parts
