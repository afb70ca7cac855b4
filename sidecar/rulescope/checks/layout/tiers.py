"""Sorts a repository's Markdown by who it is written for, which its path decides."""

import os
import re
from enum import IntEnum
from functools import cache

from rulescope.checks.layout.document import AGENTS, CLAUDE, Document, read
from rulescope.core import limits, paths
from rulescope.workspace.memo import per_tree
from rulescope.workspace.snapshot import Snapshot

RULES = ".claude/rules"
# The files of tools that we have no model of, and so no spec.
_UNMODELLED = {".windsurfrules": "Windsurf"}
_FOR_EVERYONE = re.compile(
    r"(?:^|/)(?:SKILL\.md$|skills(?:/|$)|(?:LICEN[CS]E|COPYING|NOTICE|CHANGELOG|SECURITY|CODE_OF_CONDUCT)[^/]*$)"
)
_DOCUMENTATION = frozenset({"README.md", "CONTRIBUTING.md", AGENTS, CLAUDE, "SKILL.md"})


class Tier(IntEnum):
    """Audiences, from the narrowest."""

    TOOL = 0
    REPOSITORY = 1
    END_USER = 2

    @property
    def audience(self) -> str:
        return ("one tool", "people who change the repository", "end users")[self]


@cache
def foreign_places() -> dict[str, tuple[str, list[str]]]:
    """Each file or folder that one tool alone is meant to read, by name: the tool, and our ids for it."""
    # The write gate loads this module, and has no use for the specs.
    from rulescope.agents import SPECS

    found: dict[str, tuple[str, list[str]]] = {name: (tool, []) for name, tool in _UNMODELLED.items()}
    for agent, spec in sorted(SPECS.items()):
        for place in spec.places:
            if place.written_for:
                found.setdefault(place.name, (place.written_for, []))[1].append(agent)
    return {name: found[name] for name in sorted(found, key=lambda name: name.replace("/", ""))}


@cache
def _for_one_tool() -> re.Pattern[str]:
    foreign = "|".join(map(re.escape, foreign_places()))
    return re.compile(rf"(?:^|/)(?:CLAUDE\.md|CLAUDE\.local\.md|SKILL\.md|\.claude(?!/rules(?:/|$))|{foreign})(?:/|$)")


def tier_of(name: str) -> Tier:
    """The audience of a path, given from the folder that is checked."""
    if name.partition("/")[0] == "docs":
        return Tier.END_USER
    return Tier.TOOL if _for_one_tool().search(name) else Tier.REPOSITORY


def is_for_everyone(name: str) -> bool:
    """Whether any reader may be sent there: a skill, which every agent can use, or a notice such as the licence."""
    return bool(_FOR_EVERYONE.search(name))


def is_topic_rule(name: str) -> bool:
    return name.endswith(".md") and f"/{RULES}/" in f"/{name}"


def is_documentation(name: str) -> bool:
    in_docs = name.startswith("docs/") and name.endswith(".md")
    return in_docs or name.rpartition("/")[2] in _DOCUMENTATION or is_topic_rule(name)


def is_users(snapshot: Snapshot, path: str) -> bool:
    """Whether the path is in the person's own Claude Code folder, where everything is rightly for Claude alone."""
    workspace = snapshot.workspace
    folders = {paths.join(workspace.home, ".claude"), workspace.user_folder("CLAUDE_CONFIG_DIR", ".claude")}
    return any(paths.inside(path, own) or paths.inside(snapshot.real(path), snapshot.real(own)) for own in folders)


@per_tree
def markdown_files(snapshot: Snapshot, directory: str) -> dict[str, str]:
    """The Markdown below a folder that git does not ignore, in order: each name from the folder, and its path."""
    top = snapshot.workspace.top_of(directory)
    below = "" if directory == top else paths.relative(directory, top) + "/"
    names = [name[len(below) :] for name in snapshot.files(top) if name[-3:] == ".md" and name.startswith(below)]
    prefix = os.path.join(directory, "")
    found = {name: prefix + name.replace("/", os.sep) for name in sorted(names)}
    if len(found) <= min(limits.RULES_FOLDER_ENTRIES, limits.RULE_FILES):
        return found
    from rulescope.analysis import discovery

    if not discovery.everywhere(snapshot).stops:
        return found
    kept = set(discovery.everywhere(snapshot))
    return {name: path for name, path in found.items() if path in kept or not discovery.known_place(path)}


def documentation(snapshot: Snapshot, directory: str) -> dict[str, Document]:
    """The files that are compared for copied content, by name. A file with several names is here once."""
    return documents_among(snapshot, markdown_files(snapshot, directory))


def documents_among(snapshot: Snapshot, files: dict[str, str]) -> dict[str, Document]:
    found: dict[str, str] = {}
    for name, path in files.items():
        if is_documentation(name):
            real = snapshot.real(path)
            if real == path or real not in found:
                found[real] = name
    return {name: read(snapshot, files[name]) for name in sorted(found.values())}
