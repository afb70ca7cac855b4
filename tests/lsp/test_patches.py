"""A patch, applied as the extension applies it, gives the new value."""

import json
import threading
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from rulescope.lsp import panel
from rulescope.lsp.editor import Editor
from rulescope.lsp.patches import patch
from rulescope.workspace.readers import DiskReader
from rulescope.workspace.roots import Root
from tests.lsp.language_client import PATIENCE_SECONDS
from tests.support import write

VALUES = st.recursive(
    st.none() | st.sampled_from("xyz"),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["id", "children", "set", "keys"]), inner)
    ),
)


def patched(old, change):
    if "set" in change:
        return change["set"]
    if "keys" in change:
        return {**old, **{key: patched(old[key], inner) for key, inner in change["keys"].items()}}
    items = []
    for part in change["items"]:
        if isinstance(part, list):
            items += old[slice(*part)]
        else:
            at = part.get("of", len(items))
            items.append(patched(old[at] if at < len(old) else None, part))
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


def test_a_group_that_moves_keeps_its_rows():
    rows = [{"id": f"row {number}"} for number in range(3)]
    old = [{"id": "waiting", "children": rows}]
    new = [{"id": "touch", "children": []}, {"id": "waiting", "children": rows[1:]}]
    change = patch(old, new)
    assert patched(old, change) == new
    assert change["items"][1] == {"of": 0, "keys": {"children": {"items": [[1, 3]]}}}


def test_the_selected_agent_is_shown_while_the_tree_is_listed(repo, home, monkeypatch):
    write(repo, {"AGENTS.md": "A", "api/CLAUDE.md": "B"})
    editor, shown = Editor(str(home), {}), [(None, False)]
    editor.set_folders([Root(str(repo))], {})
    editor.takes_patches = True

    files, is_shown = DiskReader.files, threading.Event()
    monkeypatch.setattr(DiskReader, "files", lambda *args: is_shown.wait(PATIENCE_SECONDS) and files(*args))

    def send(method, params):
        shown.append((patched(shown[-1][0], params["patch"]), editor.disk.listings[str(repo)].done()))
        is_shown.set()

    server = SimpleNamespace(publishers=[], send=send, answer=lambda *_: None)
    panel.register(server)
    server.publishers[0](editor)
    [(early, listed), (whole, _)] = shown[1:]
    assert (early["report"]["chip"], listed) == ("📋 project rules · AGENTS.md", False)
    assert whole == panel.panel(editor)
    assert [entry["agent"] for entry in whole["strip"]][:2] == ["default", "claude"]
