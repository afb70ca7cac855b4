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
        # These two are a tenth of a short command's time, and serve only `asdict` and a class without a docstring.
        _import_with("dataclasses", _put_off("inspect"), _put_off("copy"))
    if sys.argv[1:] != ["hook"]:
        # argparse looks on the disk for a translation of each message, and we have none.
        untranslated = ModuleType("gettext")
        vars(untranslated).update(gettext=str, ngettext=lambda one, many, number: one if number == 1 else many)
        _import_with("argparse", untranslated)


def end() -> None:
    """Spares Python freeing, one by one, objects whose memory the system is about to take back."""
    modules = [module for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    kept: list[object] = [vars(module).copy() for module in modules]
    # A cycle is freed only by the collector, which passes over what is frozen.
    kept.append(kept)
    gc.freeze()


def _put_off(name: str) -> ModuleType:
    """A stand-in that imports the real module when it is first used."""
    stand_in = ModuleType(name)
    vars(stand_in)["__getattr__"] = lambda member: getattr(import_module(name), member)
    return stand_in


def _import_with(name: str, *stand_ins: ModuleType) -> None:
    """Imports a module, which gets the stand-ins for those that it imports. No other module sees them."""
    wanted = {each.__name__: each for each in stand_ins if each.__name__ not in sys.modules}
    sys.modules.update(wanted)
    import_module(name)
    for each in wanted:
        del sys.modules[each]
