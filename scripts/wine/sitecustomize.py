"""Makes up for what Wine lacks. The Windows Python of `npm run test:windows` loads this whenever it starts.

Git for Windows is in no package registry, so a call of git goes to Linux's, with its paths translated. Wine makes no
symbolic link and says that it has, so the call fails as it does for a Windows user who lacks the privilege.
"""

import io
import os
import re
import subprocess
import time

_DRIVES = os.environ.get("WINEPREFIX", "") + "/dosdevices/"
_Popen = subprocess.Popen
# What Git for Windows writes into each new repository.
_SETTINGS = ("-c", "core.ignoreCase=true", "-c", "core.symlinks=false", "-c", "core.fileMode=false")


def _for_linux(text):
    def path(found):
        return f"{found[1] or ''}{_DRIVES}{found[2].lower()}:{found[3]}".replace("\\", "/")

    return re.sub(r"(?:^|(?<==)|(file://)/)([A-Za-z]):([\\/].*)", path, text).replace("=nul", "=/dev/null")


class _Git:
    """A `Popen` of Linux's git. Wine can neither wait for such a program nor give it a pipe, so files do for both."""

    def __init__(self, args, cwd=None, env=None, text=False, encoding=None, **_):
        import shutil

        self.args, self.returncode, self._text = args, None, text or encoding
        self._cwd, self._env = cwd or os.getcwd(), env or os.environ
        self._output = self._errors = None
        if not shutil.which("git", path=self._env.get("PATH", "")):
            raise FileNotFoundError(2, "File not found")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def kill(self):
        pass

    def poll(self):
        return self.returncode

    @property
    def stdout(self):
        """Git starts only when this is read, since `communicate` may yet give it input."""
        return self

    def read(self, most):
        self._run(b"")
        return self._output.read(most)

    def communicate(self, input=None, timeout=None):
        self._run(input or b"")
        streams = (self._output.read(), self._errors)
        return tuple(each.decode() for each in streams) if self._text else streams

    def _run(self, given):
        import _winapi
        import shlex
        import tempfile
        from pathlib import Path

        if self.returncode is not None:
            return
        names = {os.fsencode(_for_linux(os.fsdecode(name))): name for name in given.split(b"\0")}
        env = [f"{name}={_for_linux(value)}" for name, value in self._env.items() if name.startswith(("GIT_", "HOME"))]
        words = ["env", "-i", "PATH=/usr/bin:/bin", *env, "git", *_SETTINGS]
        words += [_for_linux(os.fspath(word)) for word in self.args[1:]]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
            Path(work, "in").write_bytes(b"\0".join(names) if b"\0" in given else given)
            command = f"cd {shlex.quote(_for_linux(os.fspath(self._cwd)))} && {shlex.join(words)}"
            Path(work, "run").write_bytes(os.fsencode(f"({command}) <in >out 2>err; echo $? >part; mv part status"))
            _winapi.CreateProcess(r"Z:\bin\sh", "sh run", None, None, False, 0, None, work, None)
            while not Path(work, "status").exists():
                time.sleep(0.01)
            status, output, self._errors = (Path(work, name).read_bytes() for name in ("status", "out", "err"))
        self.returncode = int(status)
        output = b"\0".join(names.get(field, field) for field in output.split(b"\0"))
        drive = re.escape(os.fsencode(_DRIVES)) + rb"([a-z]):"
        self._output = io.BytesIO(re.sub(drive, lambda found: found[1].upper() + b":", output))


class _Either(_Popen):
    def __new__(cls, args, *rest, **options):
        return _Git(args, **options) if os.path.basename(args[0]) in ("git", "git.exe") else super().__new__(cls)


def _symlink(*_, **__):
    raise OSError(22, "A required privilege is not held by the client", None, 1314)


subprocess.Popen = _Either
os.symlink = _symlink
