"""Remembers what a function makes of a snapshot, for as long as it holds. `core.caches` says which to use."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
if TYPE_CHECKING:
    from rulescope.workspace.snapshot import Snapshot

    OfSnapshot = Callable[Concatenate[Snapshot, P], T]
Memos = dict[Hashable, Any]

_UNKNOWN = object()


def per_tree(function: "OfSnapshot[P, T]") -> "OfSnapshot[P, T]":
    return _remembered(function, lambda snapshot: snapshot.tree_memos)


def per_files(function: "OfSnapshot[P, T]") -> "OfSnapshot[P, T]":
    return _remembered(function, lambda snapshot: snapshot.file_memos())


def per_start(function: "OfSnapshot[P, T]") -> "OfSnapshot[P, T]":
    return _remembered(function, lambda snapshot: snapshot.file_memos().setdefault(snapshot.workspace.cwd, {}))


def _remembered(function: "OfSnapshot[P, T]", memos_of: "Callable[[Snapshot], Memos]") -> "OfSnapshot[P, T]":
    @wraps(function)
    def remembered(snapshot: "Snapshot", /, *args: P.args, **named: P.kwargs) -> T:
        memos, key = memos_of(snapshot), (function, args, *named.items())
        result: T = memos.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            result = memos[key] = function(snapshot, *args, **named)
        return result

    return remembered
