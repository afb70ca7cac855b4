"""The words that tell an agent where a rule is and when to read it. `check` and sync both go by these."""

import re
from collections.abc import Iterator

from rulescope.agents import FOLDERS
from rulescope.agents.base import Scope, find_place
from rulescope.checks.layout.document import AGENTS
from rulescope.checks.layout.tiers import RULES
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.formats import sync_marks
from rulescope.formats.guidance import composed
from rulescope.formats.markdown import code_span

# The line above the table that `rulescope index` prints, whose rows leave out the rules' folder.
TABLE_LEAD = "These load only for matching files:"

# These are compiled on first use, since most repositories name no rule.
_STALE = r"(?i)\b(?:obsolete|deprecated|outdated)\b"
_AGAINST = rf"{_STALE}|\b(?:not|no|never|ignore|skip|avoid|old|edit|update|delete|remove)\b|n['’]t\b"
_READ = r"(?i)\b(?:read|see|follow|consult)\b"
_ALWAYS = r"(?i)\b(?:always|first|all work|before (?:any|all|every|starting|you start))\b"
_SOMETIMES = r"(?i)\b(?:when|whenever|if|for)\b"
# "See it for details" says why to read, and "Before you edit a route" says when.
_WHY = r"(?i)\bfor (?:the )?(?:more|full|further|details?|information|examples?|reference)\b"
_WORK = r"(?i)\byou (?:edit|update|delete|remove)\b"


def is_told(path: str, want: Scope, text: str, root: str) -> bool:
    """Whether a line of the text says where the rule is and when to read it. Paths in the text start at `root`."""
    text, label = _plain(text), composed(paths.relative(path, root))
    names = [label]
    if (place := find_place(path, (), FOLDERS)) and paths.inside(place.owner, root):
        folder = composed(paths.relative(paths.join(place.owner, place.name), root)) + "/"
        if folder in text or (folder == f"{RULES}/" and TABLE_LEAD in text):
            names.append(label.removeprefix(folder))
        if want.mode == "always":
            names.append(folder)
    return any(
        line.lstrip("-*+ ").startswith(f"{_plain(case(path, want, root))}: ") or _says_when(line, rest, want, root)
        for name in names
        for line, rest in _naming(name, text)
    )


def case(path: str, want: Scope, root: str) -> str:
    """When sync's index says to read a rule."""
    folder = code(f"{paths.relative(want.base, root)}/")
    within = "" if want.base == root else f" in {folder}"
    match want.mode:
        case "always":
            return "Before any work"
        case "folder" if path == paths.join(want.base, AGENTS):
            # A monorepo has hundreds, and every run pays for the list.
            return "For work in the folder that holds it"
        case "folder":
            return f"For work in {folder}"
        case "paths":
            return f"For files{within} matching {', '.join(map(code, want.patterns))}"
    # No word of a description may be taken for an import or a comment.
    topic = re.sub(
        r"`[^`]*`|\S*(?:@|<!--)\S*", lambda word: word[0] if word[0][0] == "`" else code(word[0]), want.description
    )
    return f"When relevant{within} ({topic.rstrip('.')})" if topic else f"When its name fits the task{within}"


def code(text: str) -> str:
    return code_span(" ".join(text.splitlines()))


@cached(16, by="text")
def _plain(text: str) -> str:
    """With accents in one form, and without the escapes that a table needs."""
    return composed(text).replace("\\|", "|")


def _naming(name: str, text: str) -> Iterator[tuple[str, str]]:
    """Each line that has the whole name outside a mark of ours, and that line without it."""
    at = -1
    while (at := text.find(name, at + 1)) >= 0:
        before = text[text.rfind("\n", 0, at) + 1 : at]
        end = text.find("\n", at)
        after = text[at + len(name) : end if end >= 0 else None]
        is_part = re.match(r"[\w./-]", before.removesuffix("./")[-1:]) or re.match(r"[\w*/-]|\.\w", after)
        if not is_part and not ("<!--" in before and any(sync_marks.marks(f"{before}-->"))):
            yield before + name + after, f"{before} {after}"


@cached(64, by="text")
def _prose(line: str) -> str:
    """The line without its code and its files' names, whose words say nothing to the reader."""
    return " ".join(word for word in re.sub(r"`[^`]*`", " ", line).split() if not re.search(r"/|\.\w", word))


def _says_when(line: str, rest: str, want: Scope, root: str) -> bool:
    prose, start = _prose(line), line.lstrip()
    # A row may sum its rule up, as in "no casts".
    against = _STALE if start.startswith("|") else _AGAINST
    if start.startswith("<!--") or re.search(against, re.sub(_WORK, "", prose)):
        return False
    is_read = bool(re.search(_READ, prose))
    # What is read before any work is read in time, whatever it is for.
    is_always = is_read and bool(re.search(_ALWAYS, prose)) and not re.search(_SOMETIMES, prose)
    if is_always or want.mode == "always":
        return is_always
    is_worded = is_read and bool(re.search(_SOMETIMES, re.sub(_WHY, "", prose)) or re.search(_WORK, prose))
    # A line that gives patterns has to give them all, since one that lacks some has fallen behind the rule.
    if want.mode == "model" or (is_worded and not re.search(r"\*[./]|/\*", rest)):
        return is_worded
    names = [*want.patterns, *([] if want.base == root else [f"{paths.relative(want.base, root)}/"])]
    spelled = (re.escape(_plain(" ".join(name.splitlines()))) for name in names)
    has_all = all(re.search(rf"(?<![\w*/.-]){name}(?![\w*/-]|\.\w)", rest) for name in spelled)
    return has_all and (is_read or start.startswith(("|", "- ", "* ")))
