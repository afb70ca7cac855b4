"""Builds workspaces for tests, on the disk and in memory."""

import os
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
needs_any_name = pytest.mark.skipif(WINDOWS, reason="it has a name that Windows does not allow")
needs_shell = pytest.mark.skipif(WINDOWS, reason="its stand-ins are shell scripts")


def make_pipe(path):
    if WINDOWS:
        pytest.skip("Windows has no pipes among its files")
    os.mkfifo(path)


def write(folder, files=None, links=None):
    for name, content in (files or {}).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    for name, target in (links or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(os.fspath(target).replace("/", os.sep))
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
