"""`rulescope sync` in the middle of a real merge of two branches that were each synced."""

import subprocess

import pytest

from tests.support import git, write
from tests.test_repairs import build, tree
from tests.test_sync import edit

RULE, COPY = ".claude/rules/python.md", ".cursor/rules/python.mdc"
FILES = {
    "rulescope.toml": 'agents = ["claude", "codex", "cursor"]\n',
    "AGENTS.md": "Weigh it.\n\n@docs/git.md\n",
    "docs/git.md": "Rebase.\n\nSign.\n\nPush.\n",
    RULE: '---\npaths: ["*.py"]\n---\nFirst.\n\nSecond.\n\nThird.\n',
    **dict.fromkeys(["a.py", "a.go", "a.hs"], ""),
}


def rule(ending):
    return {f".claude/rules/{ending}.md": f'---\npaths: ["*.{ending}"]\n---\nFormat {ending}.\n'}


OURS = {RULE: ["First", "Ours"], "docs/git.md": ["Rebase", "Squash"], **rule("go")}
THEIRS = {RULE: ["Third", "Theirs"], "docs/git.md": ["Push", "Pull"], **rule("hs")}


@pytest.fixture
def merge(repo, cli):
    def commit(edits):
        edit(repo, edits)
        assert cli("sync").status == 0
        git(repo, "add", "-A")
        git(repo, "commit", "-m", "Sync")

    def merged(ours, theirs, style="merge"):
        build(repo, FILES)
        commit({})
        git(repo, "branch", "other")
        commit(ours)
        git(repo, "checkout", "other")
        commit(theirs)
        git(repo, "checkout", "main")
        with pytest.raises(subprocess.CalledProcessError):
            git(repo, "-c", f"merge.conflictStyle={style}", "merge", "other")
        assert "<<<<<<<" in tree(repo)[COPY]

    return merged


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_generated_text_is_as_if_one_branch_had_made_both_edits(style, merge, repo, cli, tmp_path):
    merge(OURS, THEIRS, style)
    assert "Stage it." in cli("sync").out
    build(other := tmp_path / "other", FILES)
    edit(other, OURS)
    edit(other, THEIRS)
    cli("sync", str(other))
    assert tree(repo) == tree(other)
    assert cli("sync", "--check").status == 0


@pytest.mark.parametrize(("path", "line"), [(RULE, "First"), ("AGENTS.md", "Weigh"), ("docs/git.md", "Sign")])
def test_a_conflict_in_a_persons_text_comes_first(path, line, merge, repo, cli):
    merge({RULE: ["Second", "Ours"]} | {path: [line, "Mine"]}, {RULE: ["Third", "Theirs"]} | {path: [line, "Yours"]})
    before, done = tree(repo), cli("sync")
    assert (done.status, tree(repo)) == (2, before)
    assert f"{path}:" in done.err
    write(repo, {path: git(repo, "show", f":3:{path}")})
    assert cli("sync").status == 0
    assert not [name for name, text in tree(repo).items() if "<<<<<<<" in text or "Mine" in text]


@pytest.mark.parametrize("line", ["=======\n", "Second.\n"], ids=["within the conflict", "beside it"])
def test_a_line_typed_into_a_conflicted_copy_is_kept(line, merge, repo, cli):
    merge(OURS, THEIRS)
    edit(repo, {COPY: [line, f"{line}Typed.\n"]})
    cli("sync")
    assert "Typed." in tree(repo)[COPY]
    assert cli("sync", "--check").status != 0
