"""How pi searches a folder for skills or prompt templates, and how patterns in its settings choose among them."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from rulescope.agents.item_files import SKILL_FILE
from rulescope.agents.items import ItemStep
from rulescope.core import limits, paths
from rulescope.core.model import Reason
from rulescope.formats import globs
from rulescope.workspace.walk import folder_stops, stop_at_limit

# Which Markdown files count, besides a SKILL.md: those in the top folder, those below it, or all.
Loose = Literal["top", "below", "all"]
OVERRIDES = ("!", "+", "-")
_IGNORE_FILES = (".gitignore", ".ignore", ".fdignore")


class Search:
    """The searches of one launch. `passed` has the files that a search saw and left, each with the reason."""

    def __init__(self, step: ItemStep) -> None:
        self.step, self.snapshot = step, step.snapshot
        self.passed: dict[str, Reason] = {}

    def files(self, top: str, loose: Loose, *, skills: bool) -> list[str]:
        """Depth first, by name. A folder that has a SKILL.md is one skill, and is not searched further."""
        snapshot = self.snapshot
        found: list[str] = []
        # With each path come the real folders above it, and the lines of their ignore files.
        stack: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = [(top, (), ())] if snapshot.exists(top) else []
        for _ in range(limits.RULE_FILES):
            if not stack:
                return found
            path, above, ignored = stack.pop()
            if not snapshot.is_folder(path) or snapshot.escapes(path, path):
                counts = path.endswith(".md") and loose in ("all", "top" if len(above) == 1 else "below")
                found += [path] if above and counts and self.is_kept(top, path, ignored) else []
            elif (real := snapshot.real(path)) not in above and (skills or loose == "all" or not above):
                self.step.stops += folder_stops(snapshot, path)
                names = sorted(snapshot.names(path))
                ignored += self.ignore_lines(top, path, names)
                own = os.path.join(path, SKILL_FILE)
                if skills and SKILL_FILE in names and snapshot.is_file(own) and self.is_kept(top, own, ignored):
                    found.append(own)
                    continue
                inner = (name for name in reversed(names) if not name.startswith(".") and name != "node_modules")
                stack += [(os.path.join(path, name), (*above, real), ignored) for name in inner]
        limit = f"Rulescope's limit of {limits.RULE_FILES:,} entries"
        self.step.stops.append(stop_at_limit(top, f"This folder is past {limit}, so the rest of it is left out."))
        return found

    def named(self, names: Iterable[str], named_by: str, *, skills: bool) -> list[str]:
        """The files at these paths, which a settings file or a package's manifest gives."""
        found = []
        for path in names:
            if self.snapshot.escapes(path, named_by):
                text = "An entry leads outside this untrusted workspace, so what it finds is not known."
                self.step.note("untrusted", named_by, None, text, certain=False)
            elif self.snapshot.is_folder(path):
                found += self.files(path, "top" if skills else "all", skills=skills)
            elif path.endswith(".md") and self.snapshot.is_file(path):
                found.append(path)
        return found

    def ignore_lines(self, top: str, folder: str, names: list[str]) -> tuple[str, ...]:
        """pi puts the folder before each line, and drops a first slash, so the lines do not mean all they do to git."""
        prefix = "" if folder == top else f"{paths.relative(folder, top)}/"
        texts = (self.snapshot.read(os.path.join(folder, name)).text for name in _IGNORE_FILES if name in names)
        lines = (line for text in texts for line in text.splitlines() if line.strip()[:1] not in ("", "#"))
        return tuple(re.sub(r"^(!?)/?", lambda start: start[1] + prefix, line) for line in lines)

    def is_kept(self, top: str, path: str, ignored: tuple[str, ...]) -> bool:
        if ignored and globs.gitignore(ignored, ignore_case=True).matches(paths.relative(path, top)):
            text = f"An ignore file in {self.step.workspace.label(top)} hides it from pi."
            self.passed[path] = Reason("setting", text)
            return False
        return self.snapshot.kind(path) == "file" or self.snapshot.escapes(path, path)


def is_pattern(entry: str) -> bool:
    return entry.startswith(OVERRIDES) or "*" in entry or "?" in entry


def turned_off_by(path: str, patterns: Sequence[str], base: str, home: str) -> str | None:
    """The entry that leaves a file out: `-path` beats `+path`, which beats `!pattern` and the plain patterns."""
    if not patterns:
        return None
    # A skill also goes by its folder.
    ways = [path, os.path.dirname(path)] if os.path.basename(path) == SKILL_FILE else [path]
    exact = {name for way in ways for name in (paths.relative(way, base), way.replace(os.sep, "/"))}
    loose = exact | set(map(os.path.basename, ways))

    def fits(entry: str) -> bool:
        pattern = entry[1:] if entry.startswith(OVERRIDES) else entry
        pattern = (home + pattern[1:] if pattern.startswith("~/") else pattern).replace(os.sep, "/")
        if entry.startswith(("+", "-")):
            return pattern.removeprefix("./") in exact
        return any(map(globs.anchored([pattern], dots=False).matches, loose))

    fitting = {entry[:1] if entry.startswith(OVERRIDES) else "": entry for entry in patterns if fits(entry)}
    if "-" in fitting or "+" in fitting:
        return fitting.get("-")
    plain = [entry for entry in patterns if not entry.startswith(OVERRIDES)]
    return fitting.get("!") or (plain[0] if plain and "" not in fitting else None)
