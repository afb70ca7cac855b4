"""Makes the command's own process start and end sooner. A caller of `main` or of the library gets none of this."""

import gc
import sys
from importlib import import_module
from types import ModuleType

# Objects made between collections. Python's 700 suits programs that make cycles; we make many small, acyclic values.
_COLLECTION_THRESHOLD = 500_000


def begin() -> None:
    gc.set_threshold(_COLLECTION_THRESHOLD)
    if sys.version_info < (3, 12):
        # `inspect` is a tenth of a short command's time, and here it only makes a docstring for a class without one.
        stand_in = _import_without("dataclasses", "inspect")
        vars(stand_in)["__getattr__"] = lambda name: getattr(import_module("inspect"), name)
    if sys.argv[1:] != ["hook"]:
        # argparse looks on the disk for a translation of each message, and we have none.
        _import_without("argparse", "gettext", gettext=str, ngettext=lambda one, many, n: one if n == 1 else many)


def end() -> None:
    """Spares Python freeing, one by one, objects whose memory the system is about to take back."""
    modules = [module for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    kept: list[object] = [vars(module).copy() for module in modules]
    # A cycle is freed only by the collector, which passes over what is frozen.
    kept.append(kept)
    gc.freeze()


def _import_without(name: str, dependency: str, **members: object) -> ModuleType:
    """Imports a module with a stand-in for one that it imports, and returns that. No other module sees the stand-in."""
    stand_in = ModuleType(dependency)
    vars(stand_in).update(members)
    if dependency not in sys.modules:
        sys.modules[dependency] = stand_in
        try:
            import_module(name)
        finally:
            del sys.modules[dependency]
    return stand_in
