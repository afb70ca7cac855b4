"""Builds workspaces for tests, on the disk and in memory."""

import os
import subprocess
import sys

import rulescope

WINDOWS = sys.platform == "win32"
ROOT, HOME = map(os.path.abspath, ("/work-space/repo", "/home/user"))


def write(folder, files=None, links=None):
    for name, content in (files or {}).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    for name, target in (links or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(target)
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
