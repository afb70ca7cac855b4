"""A patch, applied as the extension applies it, gives the new value."""

import json

from hypothesis import given
from hypothesis import strategies as st

from rulescope.lsp.patches import patch

VALUES = st.recursive(
    st.none() | st.sampled_from("xyz"),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["a", "set", "keys"]), inner),
)


def patched(old, change):
    if "set" in change:
        return change["set"]
    if "keys" in change:
        return {**old, **{key: patched(old[key], inner) for key, inner in change["keys"].items()}}
    items = []
    for part in change["items"]:
        before = old[len(items)] if len(items) < len(old) else None
        items += old[slice(*part)] if isinstance(part, list) else [patched(before, part)]
    return items


@given(VALUES, VALUES)
def test_any_two_values(old, new):
    assert patched(old, json.loads(json.dumps(patch(old, new)))) == new


@given(st.lists(VALUES, min_size=1, max_size=6), st.data())
def test_rows_that_move_are_not_sent_again(rows, data):
    moved = data.draw(st.lists(st.sampled_from(rows)))
    change = patch(rows, moved)
    assert patched(rows, change) == moved
    assert all(isinstance(part, list) for part in change["items"])
