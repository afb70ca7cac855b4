"""Stands in for other systems on any one: a disk that ignores letter case, and the paths of Windows.

`npm run test:windows` has the real `ntpath`, drives and console. These are quick enough for every run.
"""

import ntpath
import os
import pkgutil
import sys
import unicodedata
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import SimpleNamespace

import pytest

import rulescope
from rulescope import agents
from rulescope.core import paths

# These open the package's own files, on the real disk.
_AS_THEY_ARE = ("rulescope.core.tokens", "rulescope.core.folders", "rulescope.core.vocabulary")
_SIMULATED = ("core", "formats", "workspace", "agents", "analysis", "queries", "edits", "checks", "library")


class Caseless(rulescope.MemoryReader):
    """Finds a name in any letter case and either spelling of an accent, and keeps the one in which it was made."""

    def canonical(self, path):
        folder, name = paths.os.path.split(path)
        return paths.join(folder, next((each for each in self.names(folder) if _key(each) == _key(name)), name))


@cache
def _key(name):
    return unicodedata.normalize("NFD", name).upper()


@contextmanager
def windows():
    """Inside this, the library takes paths such as `C:\\repo`, and each agent is the one for Windows.

    Give it a reader in memory, since the disk stays what it is.
    """
    for found in pkgutil.walk_packages(rulescope.__path__, "rulescope.") if not _modules else ():
        if found.name.split(".")[1] in _SIMULATED and not found.name.startswith(_AS_THEY_ARE):
            _modules.append(import_module(found.name))
    theirs = SimpleNamespace(**{**vars(os), "path": ntpath, "sep": "\\", "altsep": "/", "pathsep": ";"})
    with pytest.MonkeyPatch.context() as patch:
        for module in _modules:
            if "os" in vars(module):
                patch.setattr(module, "os", theirs)
        patch.setattr(agents.agent, "__defaults__", ("win32",))
        _forget_paths()
        try:
            yield
        finally:
            _forget_paths()


_modules = []


def _forget_paths():
    for name in ("rulescope.core.paths", "rulescope.agents.base"):
        for value in vars(sys.modules[name]).values():
            getattr(value, "cache_clear", lambda: None)()
