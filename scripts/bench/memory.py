"""Watches the sidecar's memory over many edits, on a small repository, where each ends in a whole check."""

from scripts.bench.monorepo import Monorepo
from scripts.bench.sidecar import opened, typist
from scripts.bench.stage import STORE, Row

EDITS = 10_000
SMALL = Monorepo(files=1000, packages=7, rules=4)


def measure() -> list[Row]:
    root, held = SMALL.build(STORE), []
    with opened(root) as client:
        keystroke = typist(client, root)
        for version in range(1, EDITS + 1):
            keystroke(version)
            held += [client.megabytes()] if version % (EDITS // 5) == 0 else []
    return [("Sidecar memory after 10,000 edits against after 2,000, MB", held[-1], held[0], 1.05)]
