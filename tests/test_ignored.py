"""What we take an ignore file to leave out is what git leaves out."""

import random

from rulescope.workspace.ignored import is_ignored
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, git, write

NAMES = ["build", "a.log", "b.log", "my notes", "x", "#tmp", "!x", "out.d"]
PIECES = [*NAMES[:5], "*.log", "[ab].log", "?", "**", "*", "\\#tmp", "\\!x", "my\\ notes", "bu*d", "out.[a-z]", "o*.d"]


def test_git_agrees_on_random_ignore_files(repo):
    chance = random.Random(0)
    git(repo, "init", "-q")

    def line():
        body = "/".join(chance.choices(PIECES, k=chance.choice([1, 1, 2])))
        return chance.choice(["", "", "!", "/", "!/"]) + body + chance.choice(["", "", " ", "/"])

    files = []
    for number in range(60):
        write(repo, {f"p{number}/.gitignore": "".join(f"{line()}\n" for _ in range(4))})
        files += [f"p{number}/" + "/".join(chance.choices(NAMES, k=chance.randint(1, 3))) for _ in range(6)]
    by_git = set(git(repo, "check-ignore", "--", *files).splitlines())
    snapshot = open_workspace([str(repo)], home=HOME, env={})
    assert 50 < len(by_git) < len(files) - 50
    assert {name for name in files if is_ignored(snapshot, str(repo / name))} == by_git
