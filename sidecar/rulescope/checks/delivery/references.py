"""Paths in guidance that lead nowhere: `broken-link` for a link to a document, and `stale-path`. In doubt, nothing."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from rulescope.analysis import discovery
from rulescope.analysis.reach import Reach
from rulescope.checks.delivery.common import is_sample, prose_of
from rulescope.checks.finding import Finding
from rulescope.core import paths
from rulescope.workspace import search
from rulescope.workspace.ignored import in_submodule, is_ignored
from rulescope.workspace.snapshot import Snapshot

_SPAN_OR_LINK = re.compile(r"(`+)(?P<code>.+?)\1|\]\(<?(?:mdc:)?(?P<link>[^\s()<>]+)>?(?: [^()]*)?\)")
# Names and slashes, ending in an extension or a slash. A place in the file may follow.
_PATH = re.compile(r"((?:[\w.@-]+/)*(?:[\w.@-]*\w\.[A-Za-z]\w{0,7}|(?<=/)))(?::\d[\d:-]*|#\S*)?")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:foo|bar|baz|example|sample|name|xxx?|xyz|abc|nnn+|some|new|path|feature|yyyy\w*|[a-z])(?=[/_.-]|$)"
    r"|(?:^|[/_-])(?:my|your)(?:[-_A-Z]|(?=[a-z]*[/.]))|\.\.\.|[a-z]Name(?:Here)?\b",
)
# A sentence with one of these may name a file that is not meant to be there.
_EXAMPLE = re.compile(r"\b(?:e\.g|eg|examples?|such as|for instance)\b", re.IGNORECASE)
_HYPOTHETICAL = re.compile(
    r"\b(?:like|creat\w+|add(?:ing)?|new|generat\w+|writ(?:es?|ten)|outputs?|save\w*"
    r"|not|never|no|don't|instead|rather|removed|deleted|old|former\w*|legacy|was|if|when|optional\w*|would|will|bad"
    r"|upstream|plan\w*)\b|❌",
    re.IGNORECASE,
)
_DOCUMENTS = (".md", ".mdc", ".mdx")


class _Mention(NamedTuple):
    name: str
    line: int
    columns: tuple[int, int]
    is_link: bool


def references(tables: Sequence[Reach]) -> Iterator[Finding]:
    if not tables:
        return
    snapshot = tables[0].snapshot
    for path in sorted({each.path for reach in tables for each in reach.arrivals}):
        if (
            not snapshot.workspace.root_of(path)
            or not path.endswith((*_DOCUMENTS, "rules"))
            or is_sample(snapshot, path)
        ):
            continue
        found = {mention.name: mention for mention in reversed(list(_mentions(snapshot.read(path).text)))}
        yield from (finding for mention in found.values() if (finding := _finding(snapshot, path, mention)))


def _mentions(text: str) -> Iterator[_Mention]:
    for number, line in prose_of(text) if "`" in text or "](" in text else ():
        for found in _SPAN_OR_LINK.finditer(line) if "/" in line or "](" in line else ():
            kind = "link" if found["link"] else "code"
            if not (path := _PATH.fullmatch(unquote(found[kind]))) or _PLACEHOLDER.search(path[1]):
                continue
            words = _SPAN_OR_LINK.sub(" ", line)
            # The text of a link is its label, and the link itself is looked at.
            is_label = line.startswith("](", found.end())
            is_doubtful = _EXAMPLE.search(words) or (kind == "code" and _HYPOTHETICAL.search(words))
            if not is_doubtful and (kind == "link" or ("/" in path[1].strip("./") and not is_label)):
                yield _Mention(path[1], number, found.span(kind), kind == "link")


def _finding(snapshot: Snapshot, path: str, mention: _Mention) -> Finding | None:
    root, label, name = snapshot.workspace.top_of(path), snapshot.workspace.label, mention.name
    bases = paths.between(root, os.path.dirname(path))[::-1]
    readings = [paths.join(base, name) for base in bases]
    if not paths.inside(readings[0], root) or any(map(snapshot.exists, readings)):
        return None
    first = re.sub(r"^((?:\.\.?/)*[^/]*).*", r"\1", name)
    starts = (base for base in bases if paths.inside(paths.join(base, name), root))
    anchored = [paths.join(base, name) for base in starts if snapshot.is_folder(paths.join(base, first))]
    is_document = mention.is_link and name.endswith(_DOCUMENTS)
    if not (anchored or is_document) or any(_may_be_elsewhere(snapshot, each, name) for each in anchored or readings):
        return None
    stem, base = name.removeprefix("./").rstrip("/"), os.path.basename(name.rstrip("/"))
    namesakes = search.named(snapshot, root, base)
    # It may be meant from some package's folder.
    if not mention.is_link and any(each.endswith(f"/{stem}") for each in namesakes):
        return None
    is_clear = len(namesakes) == 1 and not re.match(r"(?i)index\.|readme\.|main\.|mod\.|__init__\.", base)
    moved = f" The only one of that name is {namesakes[0]}." if is_clear else ""
    target = (anchored or readings)[0]
    if paths.relative(target, root) in namesakes:
        moved = " Git has it, but it is deleted in this work tree."
    verb, shown = "links to" if mention.is_link else "names", name if anchored else label(target)
    return Finding(
        "broken-link" if is_document and (not anchored or discovery.known_place(target)) else "stale-path",
        "advisory",
        path,
        f"It {verb} {shown}, which is not there.{moved}",
        "Correct the path, or remove it.",
        mention.line,
        mention.columns,
        subject=name,
        related=(target,),
    )


def _may_be_elsewhere(snapshot: Snapshot, target: str, name: str) -> bool:
    """Whether it is missing only from this checkout, or is there under another extension, as compiled code is."""
    inside = paths.join(target, "file") if name.endswith("/") else target
    folder, stem = os.path.dirname(target), os.path.splitext(os.path.basename(target))[0]
    is_compiled = target.endswith((".js", ".mjs")) and any(
        each.startswith(f"{stem}.") for each in snapshot.names(folder)
    )
    return is_compiled or is_ignored(snapshot, inside) or in_submodule(snapshot, target)
