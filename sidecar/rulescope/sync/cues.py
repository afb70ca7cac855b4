"""The words that tell an agent where a rule is and when to read it: the index's, and those of a person's own."""

import re
from collections.abc import Callable

from rulescope.agents.base import Scope
from rulescope.core import paths
from rulescope.formats import sync_marks
from rulescope.formats.markdown import code_span
from rulescope.sync.draft import HOME, Row

Label = Callable[[str], str]

# A person's line counts only if it is plain. One that is missed costs no more than a line in the index.
_AGAINST = re.compile(
    r"(?i)\b(?:not|no|never|ignore|skip|avoid|obsolete|deprecated|outdated|old|edit|update|delete|remove)\b|n['’]t\b"
)
_READ = re.compile(r"(?i)\b(?:read|see|follow|consult)\b")
_ALWAYS = re.compile(r"(?i)\b(?:always|first|before (?:any|all|every|starting|you start))\b")
_SOMETIMES = re.compile(r"(?i)\b(?:when|whenever|if|for)\b")
# "Before you edit a route" says when to read, and "Edit this file" does not.
_WORK = re.compile(r"(?i)\byou (?:edit|update|delete|remove)\b")


def is_told(row: Row, text: str, root: str, label: Label) -> bool:
    """Whether some line of the text names the rule's file and says when it applies."""
    path = label(row.path)
    if path not in text:
        return False
    ours = f"{case(row, root, label)}: "
    folder = "" if row.want.base == root else f"{label(row.want.base)}/"
    return any(
        line.lstrip("-*+ ").startswith(ours) or _says_when(line.replace(path, " "), row.want, folder)
        for line in text.split("\n")
        if path in line and _is_named(path, line)
    )


def case(row: Row, root: str, label: Label) -> str:
    """When the index says to read a rule."""
    want = row.want
    folder = code(f"{label(want.base)}/")
    within = "" if want.base == root else f" in {folder}"
    match want.mode:
        case "always":
            return "Before any work"
        case "folder" if row.path == paths.join(want.base, HOME):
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


def _says_when(words: str, want: Scope, folder: str) -> bool:
    if _AGAINST.search(_WORK.sub("", words)) or words.lstrip().startswith("<!--"):
        return False
    if want.mode == "always":
        return bool(_READ.search(words) and _ALWAYS.search(words) and not _SOMETIMES.search(words))
    if want.mode == "model":
        return bool(_READ.search(words) and _SOMETIMES.search(words))
    names = [*want.patterns, *([folder] if folder else [])]
    is_entry = words.lstrip().startswith(("|", "- ", "* "))
    has_all = all(re.search(rf"(?<![\w*/.-]){re.escape(name)}(?![\w*/-]|\.\w)", words) for name in names)
    return has_all and (is_entry or bool(_READ.search(words)))


def _is_named(path: str, line: str) -> bool:
    """Whether the line names the path, other than in an import or in a mark of ours."""
    for found in re.finditer(rf"{re.escape(path)}(?![\w/-]|\.\w)", line):
        before = line[: found.start()].removesuffix("./")
        is_whole = not before.endswith(("@", "/", "-", ".", "_")) and not before[-1:].isalnum()
        if is_whole and not any(sync_marks.marks(f"{before}-->")):
            return True
    return False
