"""Times `check` and `show` against their peers, and against themselves on a smaller repository."""

from pathlib import Path

from scripts.bench import everyday
from scripts.bench.monorepo import A_TENTH, FEWER_FILES, LARGE
from scripts.bench.stage import STORE, Row, command, paired

START = "packages/p100/src/api"
CHECK = ("rulescope", "check")
SHOW = ("rulescope", "show", "--agent", "codex", "--cwd", START, "--json")


def measure() -> list[Row]:
    large, fewer, tenth, usual = (repository.build(STORE) for repository in (LARGE, FEWER_FILES, A_TENTH, everyday))
    agnix, doctor = command(large, "agnix", "."), command(large, "agents-doctor", "explain", START)
    return [
        paired("check, 100,000 files, against agnix", command(large, *CHECK), agnix, 0.3, 9),
        paired("check, 100,000 files, cold cache, against agnix", command(large, *CHECK, cold=True), agnix, 0.4, 9),
        paired("check against a tenth of the files and rules", command(large, *CHECK), command(tenth, *CHECK), 10, 3),
        *of_ordinary_size("4,000 files", usual),
        paired("show against agents-doctor", command(large, *SHOW), doctor, 1, 31),
        paired("show, cold cache, against agents-doctor", command(large, *SHOW, cold=True), doctor, 2, 15),
        paired("show against 10,000 files", command(large, *SHOW), command(fewer, *SHOW), 1.2, 15),
    ]


def of_ordinary_size(name: str, folder: Path) -> list[Row]:
    agnix = command(folder, "agnix", ".")
    return [
        paired(f"check, {name}, against agnix", command(folder, *CHECK), agnix, 1, 9),
        paired(f"check, {name}, cold cache, against agnix", command(folder, *CHECK, cold=True), agnix, 1.3, 9),
    ]
