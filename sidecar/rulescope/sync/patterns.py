"""Spells a rule's patterns for another agent so that they match the same files, and tells where two scopes differ."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from rulescope.agents import Target
from rulescope.agents.base import Scope
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError
from rulescope.formats import globs
from rulescope.sync import probe, routes, texts
from rulescope.sync.draft import Setting
from rulescope.sync.guides import Guide, owners_of
from rulescope.workspace import search
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

# In a tree of more files, two scopes that agree on every made-up path are tried on this many real ones, not on all.
_SMALL_TREE, _TRIED = 20_000, 8


def as_meant(setting: Setting, guide: Guide) -> globs.Glob:
    """How a rule's own agent would match its patterns, if they were written as it reads them."""
    for target in owners_of(guide.place.name, setting.targets):
        scope = _reading(setting, target, guide.place.name, guide.want.patterns)
        if scope and scope.mode == "paths" and scope.glob:
            return scope.glob
    try:
        return globs.gitignore(globs.expand_braces(guide.want.patterns, repeats=True))
    except LimitError:
        return globs.Glob(lambda path: False, ())


def is_read(setting: Setting, guide: Guide, text: str) -> bool:
    """Whether a rule's own agent would take it for a scoped one if it held this text."""
    scope = probe.scope(setting.snapshot, owners_of(guide.place.name, setting.targets)[0], guide.path, text)
    return isinstance(scope, Scope) and scope.mode == "paths" and not is_dead(setting.snapshot, scope)


def stray(snapshot: Snapshot, one: Scope, other: Scope) -> str | None:
    """A file of the repository that the first scope covers and the second does not. May raise `LimitError`."""
    if (one.glob is other.glob and one.base == other.base) or (not other.glob and paths.inside(one.base, other.base)):
        return None
    return _stray(snapshot, one, other, (one.glob, other.glob))


@per_files
def _stray(snapshot: Snapshot, one: Scope, other: Scope, dialects: object) -> str | None:
    """`dialects` only keys the memo: two scopes with the same patterns are equal, however those are matched."""
    files = search.matching(snapshot, one.base, one.glob)
    if len(snapshot.files(snapshot.workspace.cwd)) > _SMALL_TREE and not any(
        one.covers(path) and not other.covers(path) for path in _look_alikes(one)
    ):
        files = islice(files, _TRIED)
    return next((path for path in files if not other.covers(path)), None)


def is_dead(snapshot: Snapshot, scope: Scope) -> bool:
    with suppress(LimitError):
        return scope.mode == "paths" and not any(search.matching(snapshot, scope.base, scope.glob))
    return False


def spelled(setting: Setting, want: Scope, folder: str, *, as_written: bool = False) -> tuple[str, ...] | None:
    """Patterns for a rule in one of the root's folders that match the files which `want` covers, if there are any.

    They are to hold for all the recorded agents that read the folder, or at least for the one whose folder it is.
    The files that exist have a say only where no spelling also holds for those that may be added. With
    `as_written` the patterns have to stay as they are, and need hold only for those files.
    """
    owner = owners_of(folder, setting.targets)[0]
    readers = [each for each in setting.targets if folder in each.spec.folders and each.spec.evidence != "documented"]
    with suppress(LimitError):
        written = _from_the_root(setting.root, want)
        if as_written:
            if _is_absolute(setting, folder, written):
                return None
            scope = _reading(setting, owner, folder, written)
            return written if scope and _is_same(setting.snapshot, want, scope, ()) else None
        for judges in dict.fromkeys([tuple(dict.fromkeys([owner, *readers])), (owner,)]):
            for made_up in (_may_be_added(setting.root, want), ()):
                for patterns in _spellings(setting, want, folder, judges, written, made_up):
                    if _is_absolute(setting, folder, patterns):
                        continue
                    scopes = (_reading(setting, judge, folder, patterns) for judge in judges)
                    if all(scope and _is_same(setting.snapshot, want, scope, made_up) for scope in scopes):
                        return patterns
    return None


def _is_absolute(setting: Setting, folder: str, patterns: Sequence[str]) -> bool:
    """An agent that tries a pattern on a file's whole path takes a leading slash for the root of the disk."""
    if not any(pattern.startswith("/") for pattern in patterns):
        return False
    name = f"{probe.NAME}/any.txt"
    scopes = (_reading(setting, each, folder, (name,)) for each in setting.targets if folder in each.spec.folders)
    return any(scope and scope.covers(paths.join(setting.root, "other", name)) for scope in scopes)


def _from_the_root(root: str, want: Scope) -> tuple[str, ...]:
    lead = "" if want.base == root else paths.relative(want.base, root) + "/"
    if want.mode == "folder":
        return (f"{lead}**",)
    return tuple(
        re.sub(r"^(!?)(?:\.?/)?", lambda found: found[1] + lead, each) if lead else each for each in want.patterns
    )


def _spellings(
    setting: Setting,
    want: Scope,
    folder: str,
    judges: Sequence[Target],
    written: tuple[str, ...],
    made_up: Sequence[str],
) -> Iterator[tuple[str, ...]]:
    """The patterns as they are, unless an agent has doubts of them; then each in the first forms that fit."""
    is_doubted = any(scope and scope.doubt for scope in (_reading(setting, each, folder, written) for each in judges))
    plain = tuple(globs.expand_braces(written, trim=True))
    yield from (plain, written) if is_doubted else (written, plain)
    if any(pattern.startswith("!") for pattern in written):
        return
    snapshot, lead = (
        setting.snapshot,
        "" if want.base == setting.root else paths.relative(want.base, setting.root) + "/",
    )
    missing = set(filter(want.covers, made_up or _instances(want)))
    missing.update(() if made_up else search.matching(snapshot, want.base, want.glob))

    def is_too_wide(scope: Scope) -> bool:
        if made_up:
            return any(scope.covers(path) and not want.covers(path) for path in made_up)
        return bool(stray(snapshot, scope, want))

    chosen = []
    for form in dict.fromkeys(form for pattern in plain for form in _forms(pattern, lead)):
        if not missing:
            break
        scopes = [_reading(setting, judge, folder, (form,)) for judge in judges]
        fitting = [each for each in scopes if each and each.mode == "paths" and not is_too_wide(each)]
        gained = {path for path in missing if all(each.covers(path) for each in fitting)}
        if gained and len(fitting) == len(scopes):
            chosen.append(form)
            missing -= gained
    yield tuple(chosen)


def _forms(pattern: str, lead: str) -> Iterator[str]:
    """Dialects differ on where a pattern is anchored, and on whether a folder's name stands for what is in it."""
    inner = re.sub(r"^\.?/", "", pattern.removeprefix(lead))
    inner = f"{inner}**" if inner.endswith("/") else inner
    is_name = "/" not in inner.removesuffix("/**")
    for start in (f"**/{inner}", inner) if is_name else (inner, f"**/{inner}"):
        yield from (f"{lead}{start}{end}" for end in ("", "/*", "/**", "/**/*"))
    yield f"/{lead}{inner}"


def _reading(setting: Setting, target: Target, folder: str, patterns: Sequence[str]) -> Scope | None:
    """When the agent would send a rule with these patterns from this folder."""
    if not patterns:
        return None
    text = texts.with_header(routes.scope_lines(folder, "paths", patterns), f"{probe.TEXT}\n")
    found = probe.scope(setting.snapshot, target, routes.path_in(setting.root, folder, probe.NAME), text)
    return replace(found, text="") if isinstance(found, Scope) else None


def _is_same(snapshot: Snapshot, want: Scope, scope: Scope, made_up: Sequence[str]) -> bool:
    """On the files that are there, on those that the patterns are plainly meant for, and on the made-up ones."""
    if scope.mode != "paths" or any(want.covers(path) and not scope.covers(path) for path in _instances(want)):
        return False
    if any(want.covers(path) != scope.covers(path) for path in made_up):
        return False
    return not stray(snapshot, want, scope) and not stray(snapshot, scope, want)


def _instances(scope: Scope) -> list[str]:
    """A shallow and a deep path for each pattern, as its author would expect them to match."""
    return [paths.join(scope.base, name) for name in _names(scope.patterns or ("**",))]


def _may_be_added(root: str, scope: Scope) -> list[str]:
    """Paths that show where each pattern is anchored. Hidden ones are left out: few dialects can agree on those."""
    found = []
    for path in _instances(scope):
        folder, _, last = paths.relative(path, root).rpartition("/")
        near = (f"other/{folder}/{last}", f"{folder}/other/{last}")
        found += [path, *(paths.join(root, each.lstrip("/")) for each in near)]
    return found


def _look_alikes(scope: Scope) -> Iterator[str]:
    """Paths near those, on which dialects are known to part."""
    for name in _names(scope.patterns or ("**",)):
        folder, _, last = name.rpartition("/")
        near = (name, f"other/{name}", f"{folder}/other/{last}", f"{folder}/.other/{last}", f"{folder}/.{last}")
        below = () if "." in last else (f"{name}/other",)
        yield from (paths.join(scope.base, each.lstrip("/")) for each in (*near, *below))


@cached(4096)
def _names(patterns: tuple[str, ...]) -> list[str]:
    found = []
    for pattern in globs.expand_braces(each for each in patterns if not each.startswith("!")):
        pattern = re.sub(r"(?:(?<=/)|(?:^|(?<=/))\*\*)$", "**/any", re.sub(r"^\.?/", "", pattern))
        found += [re.sub(r"[*?]+", "x", pattern.replace("**/", folders)) for folders in ("", "one/two/")]
    return list(dict.fromkeys(found))
