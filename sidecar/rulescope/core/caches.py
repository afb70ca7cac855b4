"""Remembers results, so that each is worked out once.

There are two ways, and the function's first argument chooses between them.

- A function of plain values takes `cached`, here. Its results last as long as the process, so they are bounded.
- A function of a snapshot takes a decorator of `workspace.memo`. Its results live in the snapshot, and go with it:
  `per_tree` if they depend only on what is where, so that they outlive an edit to a file's content;
  `per_files` if they depend on what files hold; and `per_start` if also on the start folder.

Either way the arguments must be hashable, and a result is shared, so do not change it. The exception is a function
that returns an empty container, for callers that fill it as they go.

`functools.cache` is only for a constant that is built on first use, or within one call. Token counts alone outlive a
process, so `core.tokens` keeps them itself, by a hash of the text.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Literal, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_clearers: list[Callable[[], None]] = []


def cached(most: int, *, by: Literal["value", "text", "path"] = "value") -> Callable[[F], F]:
    """Keeps this many of a function's results.

    Typing makes versions of a file that never return. So results `by="text"` are also dropped by `forget_texts`, and
    `by="path"` keeps only the latest result for each first argument.
    """

    def decorate(function: F) -> F:
        if by == "path":
            return _latest(function, most)
        remembered = lru_cache(maxsize=most)(function)
        if by == "text":
            _clearers.append(remembered.cache_clear)
        return cast("F", remembered)

    return decorate


def forget_texts() -> None:
    for clear in _clearers:
        clear()


def _latest(function: F, most: int) -> F:
    @lru_cache(maxsize=most)
    def holder(path: str) -> list[Any]:
        return [(None, None)]

    @wraps(function)
    def remembered(path: str, *rest: object) -> Any:
        latest = holder(path)
        arguments, result = latest[0]
        if arguments != rest:
            result = function(path, *rest)
            latest[0] = rest, result
        return result

    return cast("F", remembered)
