"""Times `check` on repositories that are past a limit, under a memory cap, against the monorepo that is within all."""

import subprocess
from collections.abc import Callable
from math import inf

from scripts.bench.commands import CHECK
from scripts.bench.monorepo import LARGE, staged
from scripts.bench.stage import STORE, Row, command, environment, paired

CAPPED = ("prlimit", f"--as={10**9}", *CHECK)
RULE = ".claude/rules/r{}.md"


def _scoped(value: str, before: str = "") -> str:
    return f"---\n{before}paths: {value}\n---\nA rule.\n"


_LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{at + 1}: &a{at + 1} [{f'*a{at}, ' * 9}]\n" for at in range(12))
CASES: dict[str, Callable[[], dict[str, str]]] = {
    "a 200 MB rule": lambda: {RULE.format(0): "word " * 40_000_000},
    "2^60 braces": lambda: {RULE.format(0): _scoped("a" + "{a,b}" * 60)},
    "a header 10,000 deep": lambda: {RULE.format(0): _scoped("[" * 10_000 + "]" * 10_000)},
    "9^12 aliases": lambda: {RULE.format(0): _scoped("*a12", _LAUGHS)},
    "30^5 imports": lambda: {"GEMINI.md": "@d0.md"} | {f"d{at}.md": f"@d{at + 1}.md " * 30 for at in range(5)},
    "170,000 imports on one line": lambda: {"GEMINI.md": "@a " * 170_000},
    "1,500 rules of 1,000 patterns": lambda: {
        RULE.format(at): _scoped(f"p{at}/" + "{a,b,c,d,e,f,g,h,i,j}" * 3) for at in range(1500)
    },
    "20,000 rules": lambda: {RULE.format(at): _scoped(f"src/{at}/**") for at in range(20_000)},
    "300 patterns without literal text on 20,000 files": lambda: (
        {RULE.format(at): _scoped(f'"**/[x-z]?[{at}]"') for at in range(300)}
        | {f"src/p{at % 100}/m{at}.ts": "" for at in range(20_000)}
    ),
}


def measure() -> list[Row]:
    ordinary, rows = command(LARGE.build(STORE), *CHECK), []
    for name, files in CASES.items():
        root = staged(
            STORE / f"limits-{name.replace(' ', '-')}", lambda files=files: {"AGENTS.md": "Root.\n"} | files()
        )
        said = subprocess.run(CAPPED, cwd=root, env=environment(), capture_output=True).stdout
        if b"limit of" not in said and b"expands to more than" not in said:
            raise SystemExit(f"{name}: no finding names a limit")
        rows.append(paired(f"check of {name} against the monorepo", command(root, *CAPPED), ordinary, inf, 1))
    return rows
