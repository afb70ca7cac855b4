"""Times `check` and `show` against their peers, and against themselves on a smaller repository."""

from scripts.bench import everyday
from scripts.bench.monorepo import A_TENTH, FEWER_FILES, LARGE
from scripts.bench.stage import STORE, Row, command, paired

START = "packages/p100/src/api"
CHECK = ("rulescope", "check")
SHOW = ("rulescope", "show", "--agent", "codex", "--cwd", START, "--json")


def measure() -> list[Row]:
    large, fewer, tenth, usual = (repository.build(STORE) for repository in (LARGE, FEWER_FILES, A_TENTH, everyday))
    agnix, doctor = command(large, "agnix", "."), command(large, "agents-doctor", "explain", START)
    on_usual = command(usual, "agnix", ".")
    return [
        paired("check, 100,000 files, against agnix", command(large, *CHECK), agnix, 0.3, 5),
        paired("check, 100,000 files, cold cache, against agnix", command(large, *CHECK, cold=True), agnix, 0.4, 3),
        paired("check against a tenth of the files and rules", command(large, *CHECK), command(tenth, *CHECK), 10, 3),
        paired("check, 4,000 files, against agnix", command(usual, *CHECK), on_usual, 1, 9),
        paired("check, 4,000 files, cold cache, against agnix", command(usual, *CHECK, cold=True), on_usual, 1.3, 5),
        paired("show against agents-doctor", command(large, *SHOW), doctor, 1, 31),
        paired("show, cold cache, against agents-doctor", command(large, *SHOW, cold=True), doctor, 2, 15),
        paired("show against 10,000 files", command(large, *SHOW), command(fewer, *SHOW), 1.2, 15),
    ]
