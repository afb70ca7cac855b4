"""Installs Rulescope beside its peers, and times whole processes with a scratch home."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).parents[2]
# Outside the checkout, whose own AGENTS.md would otherwise lie above the generated repositories.
STORE = Path(tempfile.gettempdir()) / f"rulescope-bench-{os.getuid()}"
HOME = STORE / "home"
PEERS = ("agnix==0.59.3", "agents-doctor==0.2.3")

# What was measured, our figure, the baseline's, and the highest ratio allowed: infinite for a figure only reported.
Row = tuple[str, float, float, float]


@cache
def programs() -> Path:
    """The folder of commands. Ours is installed as a user's would be, and afresh on each run."""
    folder = STORE / "venv/bin"
    install = [str(folder / "python"), "-m", "pip", "install", "--quiet"]
    if not (folder / "agnix").exists():
        STORE.mkdir(mode=0o700, exist_ok=True)
        subprocess.run([sys.executable, "-m", "venv", folder.parent], check=True)
        subprocess.run([*install, *PEERS, PROJECT], check=True, capture_output=True)
    subprocess.run([*install, "--force-reinstall", "--no-deps", PROJECT], check=True, capture_output=True)
    return folder


def environment() -> dict[str, str]:
    HOME.mkdir(parents=True, exist_ok=True)
    path = os.pathsep.join([str(programs()), os.defpath])
    quiet = {"DO_NOT_TRACK": "1", "AGNIX_TELEMETRY": "0"}
    return {"HOME": str(HOME), "RULESCOPE_SYSTEM_ROOT": str(HOME), "PATH": path, "LANG": "C.UTF-8", **quiet}


def forget_caches() -> None:
    shutil.rmtree(HOME, ignore_errors=True)


def command(folder: Path, *argv: str, cold: bool = False) -> Callable[[], float]:
    """A way to time a command once. Exit status 1 means findings; any other failure stops the benchmark."""

    def run() -> float:
        if cold:
            forget_caches()
        env = environment()
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.run(argv, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=errors, check=False)
            seconds = time.perf_counter() - start
            errors.seek(0)
            if b"Traceback" in (said := errors.read()) or process.returncode not in (0, 1):
                raise SystemExit(f"{' '.join(argv)} failed:\n{said.decode()}")
        return seconds

    return run


def paired(what: str, ours: Callable[[], float], baseline: Callable[[], float], target: float, rounds: int) -> Row:
    """Medians of two things run in turn, after one round to warm up, so that a busy moment slows both."""
    sides = zip(*[(ours(), baseline()) for _ in range(rounds + 1)][1:], strict=True)
    mine, theirs = map(statistics.median, sides)
    return f"{what}, s", mine, theirs, target
