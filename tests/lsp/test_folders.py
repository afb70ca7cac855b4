"""The panel with several workspace folders."""

import pytest

from rulescope.lsp.editor import Editor
from rulescope.lsp.panel import panel
from rulescope.workspace.roots import Root
from tests.support import write


@pytest.fixture
def opened(repo, home):
    def open_folders(folders, files):
        write(repo, files)
        editor = Editor(str(home), {})
        editor.set_folders([Root(str(repo / folder)) for folder in folders], {})
        return editor

    return open_folders


def states(editor):
    return {row["label"]: group["id"] for group in panel(editor)["tree"]["groups"] for row in group["children"]}


def test_a_rule_between_two_nested_folders_arrives(opened, repo):
    files = {f"{folder}/AGENTS.md": folder for folder in ("shop", "shop/packages", "shop/packages/api")}
    editor = opened(["shop", "shop/packages/api"], files)
    editor.activate(str(repo / "shop/packages/api/db.py"))
    assert states(editor) == {"shop/AGENTS.md": "launch", "api/AGENTS.md": "launch", "shop/packages/AGENTS.md": "touch"}


@pytest.mark.parametrize(
    ("folders", "labels"),
    [
        (["client", "old/client/app", "server/app"], ["client", "old/client/app", "server/app"]),
        (["old/client/app", "server/app", "client"], ["old/client/app", "server/app", "client"]),
        (["client", "client/app", "server/app"], ["client", "client/app", "server/app"]),
        (["a/web", "b/web", "c/a/web/x", "d/web/x"], ["a/web", "b/web", "c/a/web/x", "d/web/x"]),
    ],
)
def test_no_label_reads_as_a_path_in_another_folder(folders, labels, opened):
    editor = opened(folders, {f"{folder}/AGENTS.md": "x" for folder in folders})
    assert list(states(editor)) == [f"{label}/AGENTS.md" for label in labels]
