"""The quick search for a pattern's files finds what trying every name finds."""

import random

from wcmatch import glob

from rulescope.formats import globs
from rulescope.workspace import search
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, write

FOLDERS = ["api", "apis", "web", "Web2", "src", "a.ts.d"]
FILES = ["a.ts", "b.tsx", "api.py", "web.md", "src.json", "B2.TS"]
PIECES = [*FOLDERS, "*", "**", "**", "a*", "{api,web}"]
ENDS = [*FILES, "*.ts", "*.{ts,py}", "*", "a*", "**"]


def test_a_glob_library_agrees_on_random_patterns(repo):
    chance = random.Random(0)

    def path(folders, ends):
        return "/".join([*chance.choices(folders, k=chance.randint(0, 3)), chance.choice(ends)])

    names = {path(FOLDERS, FILES) for _ in range(150)}
    write(repo, dict.fromkeys(names, ""))
    snapshot, hits = open_workspace([str(repo)], home=HOME, env={}), 0
    for _ in range(300):
        folder, patterns = chance.choice(["", "", "api/"]), [path(PIECES, ENDS) for _ in range(chance.randint(1, 2))]
        below = [name.removeprefix(folder) for name in names if name.startswith(folder)]
        expected = glob.globfilter(below, patterns, flags=glob.GLOBSTAR | glob.BRACE | glob.FORCEUNIX)
        found = search.matching(snapshot, str(repo / folder), globs.anchored(patterns))
        assert sorted(found) == sorted(str(repo / folder / name) for name in expected), patterns
        hits += bool(expected)
    assert 100 < hits < 280
