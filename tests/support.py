"""Builds workspaces for tests, on the disk and in memory."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile

import pytest

import rulescope

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and "WINEPREFIX" in os.environ
COMMAND = shutil.which("rulescope", path=sysconfig.get_path("scripts"))
ROOT, HOME = map(os.path.abspath, ("/work-space/repo", "/home/user"))


def _can_link():
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.symlink("nothing", os.path.join(folder, "link"))
        except OSError:
            return False
    return True


NO_LINKS = "this Windows user, like Wine, cannot make symbolic links"
CAN_LINK = not WINDOWS or _can_link()
needs_links = pytest.mark.skipif(not CAN_LINK, reason=NO_LINKS)
needs_modes = pytest.mark.skipif(WINDOWS, reason="Windows has no permission bits")
needs_shell = pytest.mark.skipif(WINDOWS, reason="its stand-ins are shell scripts")
# macOS takes only names that are UTF-8.
_BAD_NAME = {"win32": r'[<>:"|?*\0-\x1f]|[ .]$', "darwin": "[\ud800-\udfff]"}.get(sys.platform)


def _place(folder, name):
    """A path whose folder is there. If this disk cannot hold the name, the test is skipped."""
    path = folder / name
    if _BAD_NAME and any(re.search(_BAD_NAME, part) for part in path.parts[1:] if part != ".."):
        pytest.skip("it has a name that this system does not allow")
    path.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(path) and path.name not in os.listdir(path.parent):
        pytest.skip("it has two names that are one on this disk")
    return path


def remove(folder):
    """Windows keeps a file that is read-only, as git's objects are."""
    for path in folder.rglob("*") if WINDOWS else ():
        if path.is_file():
            path.chmod(0o600)
    shutil.rmtree(folder, ignore_errors=True)


def make_pipe(path):
    if WINDOWS:
        pytest.skip("Windows has no pipes among its files")
    os.mkfifo(path)


def write(folder, files=None, links=None):
    for name, content in (files or {}).items():
        _place(folder, name).write_bytes(content if isinstance(content, bytes) else content.encode())
    for name, target in (links or {}).items():
        _place(folder, name).symlink_to(os.fspath(target).replace("/", os.sep))
    return folder


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"]
    return subprocess.run(["git", *identity, "-C", folder, *arguments], check=True, capture_output=True).stdout.decode()


def absolute(name, root=ROOT):
    """A name from the workspace, or after `~/` from the home."""
    return os.path.normpath(os.path.join(HOME, name[2:]) if name.startswith("~/") else os.path.join(root, name))


def memory(files, links=None):
    """A reader over a git repository in memory."""
    files = {absolute(name): content for name, content in {".git/HEAD": "", **files}.items()}
    return rulescope.MemoryReader(files, {absolute(name): target for name, target in (links or {}).items()})


def start(agent, files, links=None, **options):
    """A run over a git repository in memory."""
    return rulescope.start(agent, [ROOT], home=HOME, reader=memory(files, links), **options)


def verdicts(run):
    """Each label's state and reason code, for the whole workspace."""
    return {rule.label: (rule.state, rule.reason.code) for rule in run.report(whole_workspace=True).rules}
