"""Times `sync --check` against `check` on the monorepo."""

from scripts.bench.monorepo import LARGE
from scripts.bench.stage import STORE, Row, command, paired


def measure() -> list[Row]:
    ours, baseline = (command(LARGE.build(STORE), "rulescope", *argv) for argv in (["sync", "--check"], ["check"]))
    return [paired("sync --check against check", ours, baseline, 2, 9)]
