"""Runs git so that a repository's configuration cannot make it run anything else."""

import os
import sys
from collections.abc import Iterable

from rulescope.core.model import UsageError

# A repository can name programs in these settings, and a partial clone would fetch what it lacks.
_INERT = (
    # Before 2.36, git would take `false` for the name of a program.
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "protocol.allow=never",
    "safe.bareRepository=explicit",
)
# Git exports these to its hooks, where they would point us at the wrong repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_TIMEOUT_SECONDS = 60
_WRONG_USAGE = 129
# The first with `ls-files --deduplicate`.
_OLDEST = "2.31"
NO_GIT = "cannot run git: it is not installed, or not on PATH"


class GitError(UsageError):
    """Git is missing or refused. The message is its own."""


def environment() -> dict[str, str]:
    """This process's environment, fit for starting git."""
    env = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    if getattr(sys, "frozen", False):
        # The frozen sidecar points the loader at its own libraries, which git must not pick up.
        env.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in env:
            env["LD_LIBRARY_PATH"] = env.pop("LD_LIBRARY_PATH_ORIG")
    return env


def program() -> str:
    """Given a bare name, Windows would first look in the current folder, where a repository may keep a git.exe."""
    if sys.platform != "win32":
        return "git"
    for folder in (entry.strip('"') for entry in os.environ.get("PATH", "").split(os.pathsep)):
        if os.path.isabs(folder) and os.path.isfile(path := os.path.join(folder, "git.exe")):
            return path
    raise FileNotFoundError("git.exe")


def git(
    folder: str, *arguments: str, most: int | None = None, given: bytes | None = None, fine: tuple[int, ...] = (0,)
) -> bytes:
    """The output of a git command that only reads, or the first `most` bytes of it.

    `given` is its input, and `fine` the exit statuses that are no failure.
    """
    from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

    settings = [part for setting in _INERT for part in ("-c", setting)]
    # An empty list of protocols overrides a repository's own `protocol.<name>.allow`.
    env = {**environment(), "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    try:
        command = [program(), *settings, "-C", folder, *arguments]
        with Popen(command, stdin=PIPE if given else DEVNULL, stdout=PIPE, stderr=PIPE, env=env) as process:
            try:
                head = process.stdout.read(most) if process.stdout and most else b""
                if most and len(head) == most:
                    return head
                output, errors = process.communicate(given, timeout=_TIMEOUT_SECONDS)
            finally:
                process.kill()
    except FileNotFoundError as error:
        raise GitError(NO_GIT) from error
    except (OSError, TimeoutExpired) as error:
        raise GitError(f"cannot run git: {error}") from error
    if process.returncode not in fine:
        said = errors.decode(errors="replace").strip().removeprefix("fatal: ")
        if process.returncode == _WRONG_USAGE:
            said = f"Rulescope needs git {_OLDEST} or later, and this one says: {said}".splitlines()[0]
        raise GitError(_in_one_line(said))
    return head + output


def _in_one_line(said: str) -> str:
    """Git ends its first line without a stop, which would run it into the advice that follows."""
    first, _, advice = said.partition("\n")
    return " ".join((f"{first.rstrip('.')}. {advice}" if advice[:1].isupper() else said).split())


def files_holding(root: str, texts: Iterable[str]) -> list[str]:
    """The text files on the disk, less ignored ones, that hold any of these texts. May raise `GitError`."""
    patterns = b"".join(os.fsencode(text) + b"\n" for text in texts)
    # Status 1 says that there are none.
    found = git(root, "grep", "--no-index", "--exclude-standard", "-FIlz", "-f", "-", given=patterns, fine=(0, 1))
    return [os.path.join(root, os.path.normpath(name)) for name in os.fsdecode(found).split("\0")[:-1]]
