"""Glob matching: the parts from which each agent's dialect is put together."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError

# From the first bracket, brace, parenthesis, escape or letter past ASCII, to the last.
_DISPUTED = re.compile(r"(?s)(?:[\[{\\]|[?*+@!]?\(|[^\x00-\x7f])(?:.*(?:[][{}()]|\\|[^\x00-\x7f]))?")


class Glob(NamedTuple):
    """A rule's patterns in one dialect, tested against relative paths with forward slashes."""

    test: Callable[[str], bool]
    # For each pattern, lower-case text that every path it matches must hold, with a slash put at its end.
    # This spares most paths the real test.
    needles: tuple[tuple[str, ...], ...] = ((),)

    def matches(self, path: str) -> bool:
        folded = path.lower() + "/"
        for group in self.needles:
            if all(map(folded.__contains__, group)):
                return self.test(path)
        return False


def expand_braces(patterns: Iterable[str], *, trim: bool = False, repeats: bool = False) -> list[str]:
    """Every alternative of every pattern, nested braces included. May raise `LimitError`.

    Where the last fitting pattern decides, one that comes again counts, so ask for the `repeats`.
    """
    found: dict[str, None] = {}
    every: list[str] = []
    pending = list(patterns)[::-1]
    # Alternatives can repeat, so the work is bounded, not only the result.
    for _ in range(4 * limits.BRACE_EXPANSIONS):
        if not pending:
            return every if repeats else list(found)
        pattern = affordable(pending.pop(), wildcards=False)
        if group := re.search(r"(?<!\\)\{((?:[^{}\\]|\\.)*)\}", pattern):
            options = [option.strip() if trim else option for option in re.split(r"(?<!\\),", group[1])]
            pending += [pattern[: group.start()] + option + pattern[group.end() :] for option in reversed(options)]
        else:
            found[pattern] = None
            every.append(pattern)
        if len(found) > limits.BRACE_EXPANSIONS:
            break
    raise LimitError(f"its patterns expand past Rulescope's limit of {limits.BRACE_EXPANSIONS:,}")


def affordable(pattern: str, *, wildcards: bool = True) -> str:
    """The pattern, unless matching it could take too long."""
    if len(pattern) > limits.PATTERN_CHARACTERS:
        raise LimitError(f"a pattern is past Rulescope's limit of {limits.PATTERN_CHARACTERS:,} characters")
    if wildcards and pattern.count("*") > limits.PATTERN_WILDCARDS:
        names = pattern.split("/")
        if max(len(re.findall(r"\*+", name)) for name in names) > limits.PATTERN_WILDCARDS:
            raise LimitError(f"a pattern is past Rulescope's limit of {limits.PATTERN_WILDCARDS} wildcards in a name")
    return pattern


def needles(pattern: str) -> tuple[str, ...]:
    """The literal runs of a pattern, longest first, before and after any syntax on which dialects differ."""
    plain = "" if pattern.startswith("!") else _DISPUTED.sub("*", pattern)
    runs = [run.strip("/ ") for run in re.split(r"[*?]+|(?:^|/)\.{1,2}(?=/|$)|//+", plain.lower())]
    # The last run ends a name, so `*.js` need not be tried on every `.json`.
    if plain[-1:].isalnum():
        runs[-1] += "/"
    return tuple(sorted(filter(None, runs), key=len, reverse=True))


@cached(4096)
def compiled(pattern: str, *, dots: bool = True, ignore_case: bool = False) -> Callable[[str], bool]:
    """A test of a whole path against one pattern without braces: `*`, `**`, `?`, classes and escapes."""
    # A name at a time, because rules share most of their names and one expression for each rule is slow to compile.
    parts = re.split("/+", affordable(pattern))
    tests = [None if part == "**" else _name_test(part, dots, ignore_case) for part in parts]
    # A final `**` stands for what is in a folder, not for the folder.
    tests += [_name_test("*", dots, ignore_case)] if tests[-1] is None else []

    def test(path: str) -> bool:
        # The last name rules out most paths at once.
        if tests[-1] and not tests[-1](path.rpartition("/")[2]):
            return False
        names, reached = path.split("/"), [0]
        for name_test in tests:
            if name_test:
                reached = [at + 1 for at in reached if at < len(names) and name_test(names[at])]
            else:
                starts, reached = set(reached), []
                for at in range(min(starts), len(names)):
                    if at in starts or (reached[-1] == at - 1 and (dots or not names[at - 1].startswith("."))):
                        reached.append(at)
            if not reached:
                return False
        return reached[-1] == len(names)

    return test


@cached(4096)
def _name_test(pattern: str, dots: bool, ignore_case: bool) -> Callable[[str], object]:
    if not re.search(r"[*?\[\\]", pattern):
        folded = pattern.lower()
        return (lambda name: name.lower() == folded) if ignore_case else pattern.__eq__
    if not re.search(r"[\[\\]", pattern):
        # The standard library's translation cannot backtrack, and most runs never need to load wcmatch.
        lead = "(?=[^.])" if not dots and pattern[0] != "." else "(?!$)"
        return re.compile(lead + fnmatch.translate(pattern), re.IGNORECASE if ignore_case else 0).match
    from wcmatch import glob

    flags = glob.FORCEUNIX | (glob.DOTGLOB if dots else 0) | (glob.IGNORECASE if ignore_case else 0)
    try:
        return re.compile(glob.translate(pattern, flags=flags)[0][0]).fullmatch
    except (re.error, ValueError, SyntaxError):
        return lambda name: False


def anchored(patterns: Iterable[str], *, dots: bool = True, ignore_case: bool = False) -> Glob:
    """The plain dialect: a path matches if the whole of it fits any pattern. May raise `LimitError`."""
    expanded = [affordable(pattern) for pattern in expand_braces(patterns)]
    return Glob(
        lambda path: any(compiled(pattern, dots=dots, ignore_case=ignore_case)(path) for pattern in expanded),
        tuple(map(needles, expanded)),
    )


def ignore_lines(patterns: Sequence[str]) -> list[str]:
    """The lines of an ignore file that are patterns. May raise `LimitError`."""
    lines = [affordable(line) for pattern in patterns if (line := pattern.rstrip(" ")) and not line.startswith("#")]
    if len(lines) > limits.IGNORE_PATTERNS:
        raise LimitError(f"it is past Rulescope's limit of {limits.IGNORE_PATTERNS:,} patterns")
    return lines


def gitignore(patterns: Sequence[str], *, ignore_case: bool = False) -> Glob:
    """Git's dialect: the last fitting pattern decides, and nothing in a matched folder is taken back."""
    lines = ignore_lines(patterns)

    # Names come folder by folder.
    @cached(1)
    def holds(folder: str) -> bool:
        folders = accumulate(folder.split("/"), "{}/{}".format)
        return any(last_word(lines, above, is_folder=True, ignore_case=ignore_case) for above in folders)

    def test(path: str) -> bool:
        folder, slash, _ = path.rpartition("/")
        return bool((slash and holds(folder)) or last_word(lines, path, is_folder=False, ignore_case=ignore_case))

    return Glob(test, tuple(needles(line) for line in lines if not line.startswith("!")))


def last_word(lines: Sequence[str], path: str, *, is_folder: bool, ignore_case: bool = False) -> bool | None:
    """Whether the lines of an ignore file leave out this very path, whatever its folders; None if none fits it."""
    for line in reversed(lines):
        if (is_folder or not line.endswith("/")) and _line_test(line, ignore_case)(path):
            return not line.startswith("!")
    return None


@cached(4096)
def _line_test(line: str, ignore_case: bool) -> Callable[[str], bool]:
    pattern = line.removeprefix("!").removesuffix("/")
    return compiled(pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}", ignore_case=ignore_case)
