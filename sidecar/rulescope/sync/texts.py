"""Takes guidance apart and puts it together: imports, headers, and paths that must still lead where they led."""

import json
import os
import re
from collections.abc import Callable, Iterator
from difflib import unified_diff
from typing import NamedTuple

from rulescope.checks.delivery.common import prose_of
from rulescope.core import paths
from rulescope.formats import guidance, intent, markdown, sync_marks
from rulescope.formats.references import relinked
from rulescope.sync.draft import Setting, way

_CODE_OR_IMPORT = re.compile(r"(`+).*?\1|(?<!\S)@([\w./-]*\w)")
# A text of more times another's lines than this is about other things too.
_MUCH_LONGER = 3


class Imported(NamedTuple):
    """An `@path` on a line (from 0), which names a file of the repository."""

    line: int
    name: str
    target: str
    is_alone: bool


def imports(setting: Setting, path: str, text: str, also_from: str = "") -> Iterator[Imported]:
    """Those in the text of a file. Some agents look for them from the folder that owns a rule."""
    for number, line in prose_of(text) if "@" in text else ():
        for found in (found for found in _CODE_OR_IMPORT.finditer(line) if found[2]):
            tried = (paths.join(folder, found[2]) for folder in (os.path.dirname(path), also_from) if folder)
            if target := next(filter(setting.snapshot.is_file, tried), None):
                yield Imported(number - 1, found[2], setting.snapshot.real(target), line.strip() == found[0])


def moved(setting: Setting, text: str, old: str, new: str, owner: str = "", *, may_import: bool = True) -> str:
    """The text of the file `old` for the file `new`, line for line. Without `may_import`, an import is only named."""

    def spelled(each: Imported) -> str:
        if not may_import:
            return markdown.code_span(setting.label(each.target))
        is_same = setting.snapshot.real(paths.join(os.path.dirname(new), each.name)) == each.target
        return f"@{each.name if is_same else way(new, each.target)}"

    lines = markdown.lines(text)
    for each in imports(setting, old, text, owner):
        written = rf"(?<!\S)@{re.escape(each.name)}(?![\w/-]|\.\w)"
        lines[each.line] = re.sub(written, spelled(each).replace("\\", r"\\"), lines[each.line])
    text = "".join(lines)
    if not may_import and "@" in text:
        text = in_prose(text, without_imports)
    return in_prose(text, lambda line: _relinked(setting, line, old, new)) if "](" in text or "]:" in text else text


def without_imports(line: str) -> str:
    """The line with each word that an agent could take for an import in code marks."""
    return _CODE_OR_IMPORT.sub(lambda found: markdown.code_span(found[0]) if found[2] else found[0], line)


def in_prose(text: str, changed: Callable[[str], str]) -> str:
    """The text with each line changed, but for those of its header and its blocks of code."""
    prose = {line.number for line in guidance.lines(text) if line.kind in ("prose", "heading")}
    return "".join(changed(line) if at in prose else line for at, line in enumerate(markdown.lines(text), 1))


def header_lines(text: str) -> list[str]:
    """The lines of a header, less those that say when the rule applies and keys without a value."""
    lines, kept = markdown.lines(text), {line.number - 1 for line in guidance.lines(text) if line.kind == "header"}
    for header in intent.headers(text):
        entries = (entry for entry in header.entries if not entry.is_scope)
        for entry in entries:
            kept = kept | set(entry.lines) if "".join(entry.typed).strip() else kept - set(entry.lines)
    return [lines[at].rstrip("\n") for at in sorted(kept)]


def described(description: str) -> list[str]:
    """A header's line for a description. Some agents end a header at three hyphens, wherever they stand."""
    description = re.sub(r"-{3,}", "—", description)
    is_plain = re.fullmatch(r"[^\W\d_](?:(?!: | #).)*(?<!:)", description)
    return (
        [f"description: {description if is_plain else json.dumps(description, ensure_ascii=False)}"]
        if description
        else []
    )


def with_header(lines: list[str], body: str) -> str:
    return "".join(f"{line}\n" for line in ["---", *lines, "---"] if lines) + body


def joined(*parts: str) -> str:
    """With one blank line between them. A block of code that ran to the end of its part is closed there."""
    kept = [part.strip("\n") for part in parts if part.strip()]
    kept[:-1] = [f"{part}\n{sync_marks.closing_fence(part)}".rstrip("\n") for part in kept[:-1]]
    return "\n\n".join(kept) + "\n" if kept else ""


def diff(old: str, new: str, old_name: str, new_name: str) -> str:
    before, after = (text.strip("\n").split("\n") for text in (old, new))
    lines = unified_diff(before, after, old_name, new_name, n=1, lineterm="")
    return "".join(f"{line}\n" for line in lines)


def diff_of_versions(one: str, other: str, one_name: str, other_name: str) -> str:
    """Of a long text that holds a version of a short one, only that part is compared."""
    short, long = sorted((text.strip("\n").split("\n") for text in (one, other)), key=len)
    said = {line for line in short if any(map(str.isalpha, line))}
    shared = [at for at, line in enumerate(long) if line in said]
    if shared and len(long) > _MUCH_LONGER * len(short):
        part = "\n".join(long[shared[0] : shared[-1] + 1])
        one, other = (part if text.strip("\n").split("\n") == long else intent.body(text) for text in (one, other))
    return diff(one, other, one_name, other_name)


def _relinked(setting: Setting, line: str, old: str, new: str) -> str:
    exists = setting.snapshot.exists
    return relinked(line, os.path.dirname(old), os.path.dirname(new), lambda path: path if exists(path) else None)
