"""Runs one job with loopback only, an empty environment and a private root that lives in memory.

The root hides the host's /etc, /usr/local and home folders, so an agent cannot pick up their settings or rules.
A job's files are written only after a chroot, so that no link or `..` in a scenario can reach the host.
"""

import os
import pickle
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path

from scripts.conformance import mock
from scripts.conformance.scenario import HOME, MANAGED

USER_ID = 1000
# The slowest agent takes under a minute on a busy two-core machine.
TIMEOUT_SECONDS = 150
_UNSHARE = ("unshare", "--net", "--mount", "--pid", "--ipc", "--fork", "--kill-child")


@dataclass(frozen=True)
class Bind:
    host: Path
    inside: str
    writable: bool = False


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    stdin: str = ""
    # By default, where the agent starts.
    cwd: str | None = None


@dataclass(frozen=True)
class Finished:
    # None when the command ran out of time.
    status: int | None
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Tree:
    files: dict[str, str]
    links: dict[str, str] = field(default_factory=dict)
    folders: Sequence[str] = ()
    fifos: Sequence[str] = ()
    unreadable: Sequence[str] = ()


@dataclass(frozen=True)
class Job:
    """Every path is absolute and means the jail's file system."""

    commands: Sequence[Command]
    cwd: str
    env: dict[str, str]
    replies: Sequence[mock.Reply]
    binds: Sequence[Bind]
    tree: Tree
    # Patterns, relative to HOME, of the files to hand back.
    collect: Sequence[str]


@dataclass(frozen=True)
class Result:
    commands: list[Finished]
    requests: list[mock.Request]
    collected: dict[str, bytes]


def run(job: Job, scratch: Path) -> Result:
    """`scratch` is an empty folder. The root is mounted on it in the namespace only, so it vanishes with the run."""
    inner = "from scripts.conformance.jail import main; main()"
    done = subprocess.run(
        [*_UNSHARE, sys.executable, "-B", "-c", inner, str(scratch)],
        input=pickle.dumps(job),
        capture_output=True,
        cwd=Path(__file__).parents[2],
        env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
    )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()
        raise OSError(f"The jail failed. It needs Linux, root, util-linux and iproute2.\n{cause}")
    result: Result = pickle.loads(done.stdout)
    return result


def main() -> None:
    """The first process of the namespace: reads a job on stdin and writes its result on stdout."""
    if os.getpid() != 1 or [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("Refusing to run: this is not a namespace with loopback only.")
    job: Job = pickle.load(sys.stdin.buffer)
    root = Path(sys.argv[1])
    _system("ip", "link", "set", "lo", "up")
    _furnish(root, job.binds)
    _write_inside(root, job.tree)
    if any(path.startswith(f"{MANAGED}/") for path in job.tree.files):
        # Some agents trust these files only if they, and the folders above them, are root's.
        os.chown(root, 0, 0)
        _system("chown", "-R", "-P", "0:0", f"{root}{MANAGED}")
    requests = mock.serve(job.replies, lambda edits: _write_inside(root, Tree(edits)))
    finished = [_execute(root, job, command) for command in job.commands]
    os.chroot(root)
    found = [path for pattern in job.collect for path in Path(HOME).glob(pattern) if path.is_file()]
    collected = {str(path): path.read_bytes() for path in found}
    pickle.dump(Result(finished, requests, collected), sys.stdout.buffer)


def _system(*argv: str | Path) -> None:
    subprocess.run(argv, check=True, stdout=sys.stderr)


def _furnish(root: Path, binds: Sequence[Bind]) -> None:
    _system("mount", "-t", "tmpfs", "-o", f"mode=755,uid={USER_ID},gid={USER_ID}", "none", root)
    for folder in ("usr", "proc", "dev", "etc/ssl/certs", "tmp"):
        (root / folder).mkdir(parents=True)
    (root / "tmp").chmod(0o1777)
    for folder in ("bin", "sbin", "lib", "lib64"):
        (root / folder).symlink_to(f"usr/{folder}")
    _system("mount", "--bind", "-o", "ro", "/usr", root / "usr")
    _system("mount", "-t", "tmpfs", "none", root / "usr/local")
    _system("mount", "-t", "proc", "proc", root / "proc")
    for device in ("null", "zero", "random", "urandom"):
        (root / "dev" / device).touch()
        _system("mount", "--bind", f"/dev/{device}", root / "dev" / device)
    (root / "dev/fd").symlink_to("/proc/self/fd")
    (root / "etc/passwd").write_text(f"user:x:{USER_ID}:{USER_ID}::{HOME}:/bin/bash\n")
    (root / "etc/group").write_text(f"user:x:{USER_ID}:\n")
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    # Some HTTP clients will not start without a CA bundle, even for an http:// address.
    authorities = Path("/usr/share/ca-certificates/mozilla").glob("*.crt")
    (root / "etc/ssl/certs/ca-certificates.crt").write_bytes(b"".join(path.read_bytes() for path in authorities))
    # A scenario may hold an administrator's files.
    shutil.chown(root / "etc", USER_ID, USER_ID)
    for bind in binds:
        target = root
        for part in Path(bind.inside).parts[1:]:
            target /= part
            if not target.exists():
                target.mkdir()
                shutil.chown(target, USER_ID, USER_ID)
        _system("mount", "--bind", "-o", "rw" if bind.writable else "ro", bind.host, target)


def _write_inside(root: Path, tree: Tree) -> None:
    def write() -> None:
        os.chroot(root)
        os.chdir("/")
        os.umask(0o022)
        os.setgid(USER_ID)
        os.setuid(USER_ID)
        # Some agents take a folder in the order of its listing. That of tmpfs follows creation, so it can be made
        # alphabetical, which makes a run repeatable.
        newest_first = os.listdir("/dev")[0] == "fd"
        names = {*tree.files, *tree.links, *tree.folders, *tree.fifos}
        for name in sorted(names, key=lambda name: name.split("/"), reverse=newest_first):
            path = Path(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if name in tree.files:
                path.write_bytes(tree.files[name].encode(errors="surrogateescape"))
            elif name in tree.links:
                path.symlink_to(tree.links[name])
            elif name in tree.fifos:
                os.mkfifo(path)
            else:
                path.mkdir(exist_ok=True)
        for name in tree.unreadable:
            os.chmod(name, 0)

    writer = get_context("fork").Process(target=write)
    writer.start()
    writer.join()
    if writer.exitcode:
        raise SystemExit("The scenario's files could not be written.")


def _execute(root: Path, job: Job, command: Command) -> Finished:
    argv = ["chroot", f"--userspec={USER_ID}:{USER_ID}", str(root), "/usr/bin/env", "-i", "-C", command.cwd or job.cwd]
    argv += [*(f"{name}={value}" for name, value in job.env.items()), *command.argv]
    # Files, not pipes: a process that an agent leaves behind would hold a pipe open.
    with open(os.memfd_create("stdout"), "w+b") as stdout, open(os.memfd_create("stderr"), "w+b") as stderr:
        status = None
        try:
            stdin = command.stdin.encode()
            status = subprocess.run(argv, input=stdin, stdout=stdout, stderr=stderr, timeout=TIMEOUT_SECONDS).returncode
        except subprocess.TimeoutExpired:
            stderr.write(b"\nOut of time.")
        stdout.seek(0)
        stderr.seek(0)
        return Finished(status, stdout.read().decode(errors="replace"), stderr.read().decode(errors="replace"))
