"""Times the plugin: the prefilter against a bare bash, and the gate against a bare Python."""

import json
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from statistics import median

from scripts.bench import stage
from scripts.bench.monorepo import LARGE, Monorepo

PREFILTER = str(stage.PROJECT / "plugin/hooks/prefilter.sh")
SMALL = Monorepo(files=1000, packages=20, rules=10)
SOURCE = "    total = sum(weight for crate, weight in ledger if crate.shipped)\n"
GUIDANCE = "# Orchard\n\n- Weigh every crate.\n- Note the weight in the ledger.\n- Ship on Fridays only.\n"
# A start of bash takes a millisecond, so its median needs many more rounds than Python's.
BASH_ROUNDS, PYTHON_ROUNDS = 300, 30


def measure() -> list[stage.Row]:
    small, large = SMALL.build(stage.STORE), LARGE.build(stage.STORE)
    with tempfile.TemporaryDirectory() as data:
        env = stage.environment() | {"CLAUDE_PLUGIN_DATA": data}

        def run(argv: list[str], payload: bytes = b"", expected: bytes = b"") -> float:
            start = time.perf_counter()
            done = subprocess.run(argv, input=payload, env=env, stdout=subprocess.PIPE, check=True)
            seconds = time.perf_counter() - start
            if expected not in done.stdout or bool(expected) != bool(done.stdout):
                raise SystemExit(f"{' '.join(argv)} answered {done.stdout!r}")
            return seconds

        def hook(tool: str, path: Path, content: str, expected: bytes = b"") -> Callable[[], float]:
            argv = ["bash", PREFILTER, "read" if tool == "Read" else "write"]
            return lambda: run(argv, _payload(tool, path, content), expected)

        def passed_over(what: str, tool: str, name: str, lines: int, target: float) -> stage.Row:
            ours = hook(tool, small / name, SOURCE * lines)
            return _paired(f"Prefilter, {what}", ours, lambda: run(["bash", "-c", ":"]), target, BASH_ROUNDS)

        def denial(root: Path) -> Callable[[], float]:
            # The dearest decision: the placement ask too, with its search of the documentation for a copy.
            return hook("Write", root / "tools/CLAUDE.md", GUIDANCE, b'"deny"')

        return [
            passed_over("a 4 KB write of source", "Write", "src/crates.py", 60, 3),
            passed_over("a 4 KB write of other Markdown", "Write", "notes/crates.md", 60, 3),
            passed_over("a 20 KB read of source", "Read", "src/crates.py", 300, 3),
            _paired("Gate denial, 1,000 files", denial(small), lambda: run(["python", "-c", ""]), 6, PYTHON_ROUNDS),
            _paired("The placement ask, 100,000 files against 1,000", denial(large), denial(small), 1.5, PYTHON_ROUNDS),
        ]


def _payload(tool: str, path: Path, content: str) -> bytes:
    """A call in a new session, so that the gate has not been asked before."""
    fields: dict[str, object] = {"session_id": str(uuid.uuid4()), "cwd": str(path.parents[1]), "tool_name": tool}
    if tool == "Read":
        fields |= {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(path)}}
        fields["tool_response"] = {"type": "text", "file": {"filePath": str(path), "content": content}}
    else:
        fields |= {"hook_event_name": "PreToolUse", "tool_input": {"file_path": str(path), "content": content}}
    return json.dumps(fields, separators=(",", ":")).encode()


def _paired(
    what: str, ours: Callable[[], float], baseline: Callable[[], float], target: float, rounds: int
) -> stage.Row:
    """Medians of the two run in turn, after one round to warm up."""
    mine, theirs = zip(*[(ours(), baseline()) for _ in range(rounds + 1)][1:], strict=True)
    return f"{what}, s", median(mine), median(theirs), target
