"""Keeps guardrails repositories by alias, as git clones with snapshots, under the person's data folder.

An alias's folder holds `repo.json`, `clone/` and `snapshots/<number>/`. Each change is prepared aside and put in
place by renaming, so that at every moment there is a whole copy to read.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rulescope.core import folders, paths
from rulescope.core.limits import LimitError
from rulescope.core.model import UsageError
from rulescope.formats.settings import SettingsError, dig, parse_json
from rulescope.workspace.git import NO_GIT, GitError, environment, git, program

_SCHEMA = 1
_ALIAS = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
# Git's other transports, such as `ext::`, run a command that the URL names.
_PROTOCOLS = "file:git:http:https:ssh"
# A few text files clone in seconds. The rest is for a slow line, or for a person who types a passphrase.
_CLONE_SECONDS = 600
# Only the latest is read. The others let a person look back at what an update changed.
_SNAPSHOTS_KEPT = 3
# No alias starts with a dot, so work in progress is never taken for a repository.
_ASIDE = ".work-"


@dataclass(frozen=True)
class Repository:
    alias: str
    # Without credentials. None if its record cannot be read.
    url: str | None
    # What is read: the clone, else the latest snapshot, else nothing.
    folder: str | None
    live: bool
    commit: str | None
    updated: str | None

    def to_json(self) -> dict[str, Any]:
        return {
            "alias": self.alias,
            "url": self.url,
            "folder": self.folder,
            "live": self.live,
            "commit": self.commit,
            "updated": self.updated,
        }


def is_alias(name: str) -> bool:
    return bool(_ALIAS.fullmatch(name))


def is_registered(name: str) -> bool:
    return is_alias(name) and os.path.isdir(_store() / name)


def aliases() -> list[str]:
    return [name for name in _names(_store()) if is_registered(name)]


def clone_of(alias: str) -> str:
    """Where the live clone is, or would be."""
    return str(_home(alias) / "clone")


def copy_of(alias: str) -> tuple[str | None, bool]:
    """The folder to read, and whether it is the live clone. This runs no git."""
    if os.path.isdir(clone := clone_of(alias)):
        return clone, True
    return next((str(snapshot) for snapshot in reversed(_snapshots(_home(alias)))), None), False


def describe(alias: str) -> Repository:
    home, (folder, live) = _registered(alias), copy_of(alias)
    url = commit = updated = None
    with suppress(UsageError):
        url = _without_credentials(_url(home))
    if folder and live:
        with suppress(GitError):
            commit = _in_clone(Path(folder), "rev-parse", "HEAD")
    for snapshot in _snapshots(home)[-1:]:
        updated = datetime.fromtimestamp(snapshot.stat().st_mtime, UTC).isoformat(timespec="seconds")
    return Repository(alias, url, folder, live, commit, updated)


def add(alias: str, url: str) -> Repository:
    home = _home(alias)
    if os.path.lexists(home):
        raise UsageError(f"the alias {alias} is taken; update it, or remove it first")
    if not url.strip() or url.startswith("-"):
        raise UsageError(f"not a URL or a folder: {url!r}")
    # A later update may run anywhere.
    url = paths.absolute(url) if os.path.exists(url) else url
    with _aside() as work:
        (draft := work / "repository").mkdir()
        _clone(url, draft / "clone")
        _snapshot(draft / "clone", draft, work)
        (draft / "repo.json").write_text(json.dumps({"schema": _SCHEMA, "url": url}) + "\n")
        draft.rename(home)
    return describe(alias)


def update(alias: str) -> str | None:
    """Clones afresh, which also follows a rewritten branch. Returns where an edited clone was put, if there was one."""
    home = _registered(alias)
    live, kept = home / "clone", None
    with _aside() as work:
        _clone(_url(home), work / "clone")
        _snapshot(work / "clone", home, work)
        if os.path.lexists(live):
            kept = home / f"edited-{_snapshots(home)[-1].name}" if _is_edited(live) else None
            live.rename(kept or work / "old")
        (work / "clone").rename(live)
        for old in _snapshots(home)[:-_SNAPSHOTS_KEPT]:
            old.rename(work / old.name)
    return str(kept) if kept else None


def remove(alias: str) -> None:
    home = _registered(alias)
    with _aside() as work:
        home.rename(work / "removed")


def _store() -> Path:
    return Path(folders.data_folder(), "repos")


def _home(alias: str) -> Path:
    if not is_alias(alias):
        rule = "up to 64 letters, digits, dots, dashes and underscores, starting with a letter or a digit"
        raise UsageError(f"{alias!r} is not an alias, which is {rule}")
    return _store() / alias


def _registered(alias: str) -> Path:
    if not os.path.isdir(home := _home(alias)):
        raise UsageError(f"no repository has the alias {alias}; `rulescope repos list` shows those that there are")
    return home


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _snapshots(home: Path) -> list[Path]:
    numbers = sorted(filter(str.isdecimal, _names(home / "snapshots")), key=int)
    return [home / "snapshots" / number for number in numbers]


def _url(home: Path) -> str:
    try:
        record = parse_json((home / "repo.json").read_text(errors="replace"))
    except (OSError, SettingsError, LimitError):
        record = None
    if dig(record, "schema") != _SCHEMA or not isinstance(url := dig(record, "url"), str):
        raise UsageError(f"{home / 'repo.json'} is damaged or from a newer Rulescope; remove the alias and add it anew")
    return url


@contextmanager
def _aside() -> Iterator[Path]:
    """A scratch folder on the store's file system. What a killed process left there long ago is cleared first."""
    try:
        # A URL can hold a token, and a repository can be private.
        folders.require_home(str(_store()))
        _store().mkdir(0o700, parents=True, exist_ok=True)
        for left in _store().glob(f"{_ASIDE}*"):
            with suppress(OSError):
                if time.time() - left.stat().st_mtime > 2 * _CLONE_SECONDS:
                    shutil.rmtree(left)
        with tempfile.TemporaryDirectory(prefix=_ASIDE, dir=_store(), ignore_cleanup_errors=True) as work:
            yield Path(work)
    except OSError as error:
        raise UsageError(f"cannot write in {_store()}: {error}") from error


def _clone(url: str, target: Path) -> None:
    import subprocess

    env = {**environment(), "GIT_ALLOW_PROTOCOL": _PROTOCOLS}
    if not (sys.stdin and sys.stdin.isatty()):
        env["GIT_TERMINAL_PROMPT"] = "0"
    arguments = ["-c", f"core.hooksPath={os.devnull}", "clone", "--quiet", "--no-local", "--", url, str(target)]
    shown = _without_credentials(url)
    try:
        command = [program(), *arguments]
        # It starts in the scratch folder, so that nothing in a workspace can stand in for the URL.
        done = subprocess.run(
            command, cwd=target.parent, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=_CLONE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UsageError(f"cannot clone {shown}: git did not finish in {_CLONE_SECONDS} seconds") from None
    except FileNotFoundError as error:
        raise UsageError(NO_GIT) from error
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot run git: {error}") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ").partition("\n\n")[0]
        # Git says of a plain folder that it does not exist.
        if os.path.isdir(url) and not any(os.path.lexists(os.path.join(url, name)) for name in (".git", "HEAD")):
            said = "it is not the top folder of a git repository. `rulescope guardrails --use DIR` takes any folder"
        raise UsageError(f"cannot clone {shown}: {_without_credentials(said)}")
    try:
        _in_clone(target, "rev-parse", "--verify", "HEAD")
    except GitError:
        raise UsageError(f"cannot use {shown}: its default branch has no commit") from None


def _snapshot(clone: Path, home: Path, work: Path) -> None:
    # Links stay links, so that one which leaves the repository is refused in a snapshot too.
    shutil.copytree(clone, work / "snapshot", symlinks=True, ignore=shutil.ignore_patterns(".git"))
    (home / "snapshots").mkdir(exist_ok=True)
    number = max((int(snapshot.name) for snapshot in _snapshots(home)), default=0) + 1
    (work / "snapshot").rename(home / "snapshots" / str(number))


def _in_clone(clone: Path, *arguments: str) -> str:
    # Naming the git folder keeps a damaged clone from being answered for by a repository above it.
    return git(str(clone), "--git-dir=.git", *arguments).decode(errors="replace").strip()


def _is_edited(clone: Path) -> bool:
    try:
        unpublished = _in_clone(clone, "rev-list", "--max-count=1", "HEAD", "--branches", "--not", "--remotes")
        return bool(unpublished or _in_clone(clone, "status", "--porcelain"))
    except GitError:
        return True


def _without_credentials(text: str) -> str:
    return re.sub(r"(https?://)[^/\s]+@", r"\1", text)
