"""`misnamed`: a rule that an agent passes over for its extension, its suffix or its letter case."""

import os
import re
from collections.abc import Iterator

from rulescope.agents.base import Scope, find_place
from rulescope.analysis import verdicts
from rulescope.analysis.reach import Reach
from rulescope.checks.delivery.common import finding_for, in_rules_folder, owns
from rulescope.checks.finding import Finding, Fix
from rulescope.core import paths, tokens
from rulescope.edits.edit import Edit
from rulescope.formats import intent

# Pictures, scripts and data are kept beside rules without being meant as rules.
_TEXT = ("", ".md", ".mdc", ".mdx", ".markdown", ".txt")
# Outside a comment: two words, or a run of a script that has no spaces.
_PROSE = r"(?m)^(?!#).*(?:[^\W\d]{2} [^\W\d]{2}|[\u0e00-\u9fff]{6})"
# Pages about a folder of rules.
_PAGES = ("readme", "license", "changelog", "contributing", "index", "template", "codeowners")
_PAGE_FOLDERS = frozenset({"doc", "docs", "documentation", "content", "pages", "wiki", "website", "site", "blog"})
# A program loads what is in these by name, so that a rename would break it.
_DATA_FOLDERS = frozenset({"prompt", "prompts", "templates"})


def is_text(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _TEXT


def misnamed(reach: Reach) -> Iterator[Finding]:
    snapshot = reach.snapshot
    for path, reason in reach.refusals.items():
        if reason.code != "misnamed" or not owns(reach, path) or snapshot.real(path) in reach.sent:
            continue
        if not snapshot.read(path).text.strip():
            continue
        if in_rules_folder(reach, path):
            names = _right_names(reach, path) if is_meant_as_rule(reach, path) else None
        elif near := find_place(path, reach.spec.files, fold=True):
            names = None if _is_a_page(reach, path, near.owner) else [paths.join(near.owner, near.name)]
        else:
            names = []
        # With the rightly named file beside it, this one is its source, its backup or another agent's copy.
        if names is None or any(map(snapshot.exists, names)):
            continue
        name = os.path.basename(names[0]) if names else ""
        repair = f"Rename it to {name}." if names else "Move its text into a rule file inside a folder of this name."
        fixes: tuple[Fix, ...] = (Fix(f"Rename it to {name}", _renaming(reach, path, names[0])),) if names else ()
        if names and _would_stay_unloaded(reach, path, names[0]):
            repair = f"Rename it to {name}, and give it a header that says when it applies."
            fixes = _always_on(reach, path, names[0])
        if snapshot.real(folder := os.path.dirname(path)) != folder:
            repair += f" Its folder is a link: if another agent reads {reach.label(snapshot.real(path))}, copy it."
        yield finding_for(
            reach,
            "misnamed",
            path,
            f"{reach.spec.name} never loads it. {reason.text}",
            repair,
            certain=reason.certain,
            fixes=fixes,
            tokens=tokens.count(intent.body(snapshot.read(path).text)),
        )


def too_deep(reach: Reach) -> Iterator[Finding]:
    """A rule in a folder of a rules folder, for an agent that reads only the top. One finding speaks for a folder."""
    folders: dict[str, list[str]] = {}
    for path, reason in reach.refusals.items():
        is_missed = reason.code == "too-deep" and reach.snapshot.real(path) not in reach.sent
        if is_missed and owns(reach, path) and path.endswith(".md") and is_meant_as_rule(reach, path):
            folders.setdefault(os.path.dirname(path), []).append(path)
    for path, *others in folders.values():
        reason, more = reach.refusals[path], f", nor {len(others)} more beside it" if others else ""
        yield finding_for(
            reach,
            "misnamed",
            path,
            f"{reach.spec.name} never loads it{more}. {reason.text}",
            f"Move what it should get to the top of {reach.label(os.path.dirname(reason.target or path))}.",
            certain=reason.certain,
            tokens=sum(tokens.count(intent.body(reach.snapshot.read(each).text)) for each in (path, *others)),
        )


def _right_names(reach: Reach, path: str) -> list[str]:
    stem = re.sub(r"(?i)(?:[._-]instructions?)?(?:\.(?:md|mdc|mdx|markdown|txt))*$", "", path, count=1)
    place = reach.agent.place(reach.snapshot, path)
    names = [stem + dialect.ending for dialect in reach.spec.dialects(place.name if place else "")]
    trial = reach.snapshot.changed(dict.fromkeys(names, reach.snapshot.read(path).data))
    scopes = ((name, verdicts.scope_of(reach.agent, trial, name)) for name in names)
    return [name for name, scope in scopes if isinstance(scope, Scope) or scope.code != "misnamed"][:1]


def _renaming(reach: Reach, path: str, name: str) -> tuple[Edit, ...]:
    """A new extension can mean a new dialect, in which the scope must be written again."""
    file, move = reach.snapshot.read(path), Edit("move", path, target=name)
    dialect = reach.agent.dialect(reach.snapshot, name)
    meant = dialect.parse(file.text)
    if not meant or meant.always or file.flaw or file.real != path or not in_rules_folder(reach, path):
        return (move,)
    text = dialect.rescoped(file.text, meant.patterns) if meant.patterns else file.text
    return (move,) if text == file.text else (move, Edit("rewrite", name, text.encode()))


def _would_stay_unloaded(reach: Reach, path: str, name: str) -> bool:
    """With nothing in a header to say when it applies, some agents wait for a message to name the rule, or drop it."""
    file = reach.snapshot.read(path)
    header = next(iter(intent.headers(file.text)), None)
    if not in_rules_folder(reach, path) or (header and (header.patterns() or header.always is not None)):
        return False
    scope = verdicts.scope_of(reach.agent, reach.snapshot.changed({name: file.data}), name)
    return scope.mode == "mention" if isinstance(scope, Scope) else scope.code == "header"


def _always_on(reach: Reach, path: str, name: str) -> tuple[Fix, ...]:
    """That it should cost tokens in every run is for its author to say."""
    file = reach.snapshot.read(path)
    if file.flaw or file.real != path:
        return ()
    text = reach.agent.dialect(reach.snapshot, name).rescoped(file.text, ())
    edits = (Edit("move", path, target=name), Edit("rewrite", name, text.encode()))
    return (Fix(f"Rename it to {os.path.basename(name)}, and make it apply always", edits, automatic=False),)


def is_meant_as_rule(reach: Reach, path: str) -> bool:
    """A file with a rule's header is; one without is, unless it is a page or another rule sends readers to it."""
    name = os.path.basename(path)
    header = next(iter(intent.headers(reach.snapshot.read(path).text)), None)
    if not is_text(path) or name.startswith((".", "_")) or name.lower().split(".")[0] in _PAGES:
        return False
    if header and (header.patterns() or header.always is not None):
        return True
    # A list of words or of packages is data.
    if not name.lower().endswith((".md", ".mdc")) and not re.search(_PROSE, reach.snapshot.read(path).text):
        return False
    readers = (other for other in reach.scopes if other != path)
    return not any(
        name in reach.snapshot.read(other).text for other in readers if isinstance(reach.scopes[other], Scope)
    )


def _is_a_page(reach: Reach, path: str, owner: str) -> bool:
    """Below the start folder, `agents.md` among other pages is a page about agents."""
    if owner == reach.start:
        return False
    folders = reach.label(owner).lower().split("/")
    # In a folder about Claude, claude.md is about Claude too. A folder of agents' code may well have instructions.
    is_about_one = os.path.basename(path).lower() == f"{folders[-1]}.md" != "agents.md"
    if is_about_one or _DATA_FOLDERS.intersection(folders):
        return True
    siblings = (name for name in reach.snapshot.names(owner) if name != os.path.basename(path))
    return any(name in _PAGE_FOLDERS or name.startswith(".") for name in folders) or any(
        name.endswith((".md", ".mdx")) and not name.split(".")[0].isupper() and name.lower() not in _usual(reach)
        for name in siblings
    )


def _usual(reach: Reach) -> set[str]:
    return {"readme.md", *(name.lower() for name in reach.spec.files)}
