"""Reads a text as lines of guidance, each with the headings and the lead-in that give it its meaning."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from rulescope.core.caches import cached
from rulescope.formats import bom

_WORD = re.compile(r"[^\W_]+")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_HEADING = re.compile(r"(#{1,6})(?: (.*?)[ #]*)?")
_UNDERLINE = re.compile(r"=+|--+")
# People use a line in bold as a heading, below all real ones.
_BOLD_LINE, _BOLD_LEVEL = re.compile(r"(\*\*|__)([^*_]+)\1:?"), 7
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")
_PATTERNS = re.compile(r"""\s*+(?:-\s+)?(?>(?:(?:"[^"]*+"|'[^']*+'|[^\s,#]++)(?:,\s*+|\s*+(?:#.*)?$))+)""")
# The first word of a line may be in capitals for emphasis.
_NAME_IN_CAPITALS = re.compile(r"(?<=[\w,] )[A-Z]{2,}\b")
# A tag on a line of its own, or a comment that opens or closes a part which some tool keeps.
_OPENING_TAG = re.compile(
    r"<(?!/|!|br|hr|img)[^<>]*[^/<>]>(?:<summary>.*)?|<!--.*\b(?:begin|start)\b.*-->", re.IGNORECASE
)
_CLOSING_TAG = re.compile(r"</[^<>]+>|<!--.*\bend\b.*-->", re.IGNORECASE)
_CODE_OR_TOKEN = re.compile(r"(`+).*?\1|[^\s`]+")
_PLAIN_WORD = re.compile(r"[*_\"'(\[]*[^\W\d_]+(?:['’][^\W\d_]+)?[*_\"')\].,;:!?]*")
# Words that say where to look or what a file is, and nothing about the work. Any other word may be guidance.
_EMPTY_WORDS = """
    a agent agents ai all and are assistant assistants be can canonical claude consult details file follow for found
    full guidance guide guidelines here in information instructions is it kept live lives md more moved please project
    read refer repo repository rules see the this to
"""
_EMPTY_PHRASES = re.compile(r"claude code|coding (?:agent|assistant)s?|(?:single )?source of truth")
_SAY_NOTHING = frozenset(_EMPTY_WORDS.split())


class Line(NamedTuple):
    """A line that holds a word. Two lines say the same if their `wording` is equal. `number` is from 1."""

    number: int
    kind: Literal["header", "heading", "prose", "code"]
    written: str
    wording: str
    # The headings above it, outermost first, and whether the first of them is the title of the whole text.
    headings: tuple[str, ...] = ()
    has_title: bool = False
    # What it completes: the tags round it, the items that it is nested in, a sentence that ends in a colon,
    # or a table's first row.
    lead_in: str = ""
    # What must be the same to the letter: for code its whole block, and for prose any name in capitals.
    literal: str = ""

    def is_placed_like(self, old: "Line") -> bool:
        """Whether this line, of the same wording, holds wherever the old one did. It may be under a title as well."""
        same_headings = self.headings == old.headings or (self.has_title and self.headings[1:] == old.headings)
        return same_headings and (self.lead_in, self.literal) == (old.lead_in, old.literal)


@cached(4096, by="text")
def lines(text: str) -> tuple[Line, ...]:
    """Every line of guidance. The keys of a header that say when a rule applies are none."""
    return _lines(text, _wording)


@cached(4096, by="text")
def prose_numbers(text: str) -> tuple[int, ...]:
    """The numbers of the lines of prose and the headings. It saves working out their wording, the larger cost."""
    return tuple(line.number for line in _lines(text, str) if line.kind in ("prose", "heading"))


def _lines(text: str, wording: Callable[[str], str]) -> tuple[Line, ...]:
    # The write gate loads this module on every call, and seldom comes here.
    from rulescope.formats import intent, markdown

    written = [line.rstrip("\r\n") for line in markdown.lines(bom.strip(composed(text)))]
    headers = intent.headers(text)
    start = headers[-1].end if headers else 0
    found = {at: Line(at + 1, "header", line, " ".join(line.split())) for at, line in enumerate(written[:start])}
    for header in headers:
        for entry in header.entries:
            for at in entry.lines:
                if entry.is_scope and (at == entry.lines.start or _PATTERNS.fullmatch(written[at])):
                    del found[at]
                elif not header.is_closed and entry.name != "description":
                    # With no closing fence, what looks like one more key may be the first sentence.
                    found[at] = Line(at + 1, "prose", written[at], wording(written[at]))
    return tuple(line for line in (*found.values(), *_body(written, start, wording)) if _WORD.search(line.written))


def composed(text: str) -> str:
    """The text with each accent in one form. macOS writes the other in file names, from where it gets pasted."""
    return unicodedata.normalize("NFC", text)


def is_signpost(line: str, names: Collection[str]) -> bool:
    """Whether the line only sends its reader to a file with one of these names. If in doubt, it says more."""
    named = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))
    rest, mentions = re.subn(rf"(?<![\w./-])(?:\.{{0,2}}/)*(?:{named})(?![\w/-]|\.\w)", " ", line)
    return bool(names) and mentions > 0 and says_nothing(rest)


def says_nothing(text: str) -> bool:
    """Whether the text is no more than a label, like the title `# Agent instructions`."""
    return _SAY_NOTHING.issuperset(_WORD.findall(_EMPTY_PHRASES.sub(" ", text.lower())))


def _wording(prose: str) -> str:
    """Letter case counts in code, flags and names, and not in plain words."""
    if "@" in prose:
        # A repair of an import changes the marks and spaces round it.
        return re.sub(r"[\s`\\/]+", "", prose)
    tokens = (found[0] for found in _CODE_OR_TOKEN.finditer(prose))
    return " ".join(token.lower() if _PLAIN_WORD.fullmatch(token) else token for token in tokens)


def _body(written: list[str], start: int, wording: Callable[[str], str]) -> Iterator[Line]:
    headings: dict[int, str] = {}
    # The open lead-ins, each with the indentation that a line must pass to belong to it.
    leads: list[tuple[int, str]] = []
    tags: list[str] = []
    # The first of several headings at the top level is no title.
    may_be_title = sum(line.startswith("# ") for line in _outside_fences(written[start:])) <= 1
    is_first, has_title, at = may_be_title, False, start
    while at < len(written):
        line, text, end = written[at], written[at].strip(), at + 1
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        follows_gap = at == start or not written[at - 1].strip()
        if text and (heading := _heading(written, at, follows_gap)):
            level, title = heading
            headings = {above: name for above, name in headings.items() if above < level}
            has_title, leads = (is_first if level == 1 else has_title), []
            if level == 1 and says_nothing(title):
                has_title = False
            else:
                yield Line(at + 1, "heading", line, f"# {wording(title)}", tuple(headings.values()), has_title)
                headings[level] = wording(title)
        elif text:
            end = _end_of_code(written, at, may_be_indented=follows_gap and indent >= 4 and not leads)
            is_listed = bool(end or _ITEM.match(text) or text.startswith("|"))
            # A list, a table or a block of code also belongs to a sentence that is indented no less than it is.
            while leads and leads[-1][0] >= indent + (1 if is_listed else 0) and (is_listed or follows_gap):
                leads.pop()
            place = tuple(headings.values()), has_title, "\n".join([*tags, *(lead for _, lead in leads)])
            if end:
                code = {n: written[n].removeprefix(line[:indent]).rstrip() for n in range(at, end)}
                code = {n: each for n, each in code.items() if each and not _FENCE.match(each)}
                block = "\n".join(code.values())
                yield from (Line(n + 1, "code", written[n], wording(each), *place, block) for n, each in code.items())
            else:
                end = at + 1
                yield Line(at + 1, "prose", line, wording(text), *place, " ".join(_NAME_IN_CAPITALS.findall(text)))
                if _CLOSING_TAG.fullmatch(text):
                    tags = tags[:-1]
                elif _OPENING_TAG.fullmatch(text):
                    tags.append(text)
                elif _ITEM.match(text):
                    leads.append((indent + 1, wording(text)))
                elif (text.rstrip("*_").endswith(":") and not says_nothing(text)) or (
                    text.startswith("|") and follows_gap
                ):
                    leads.append((indent, wording(text)))
        is_first, at = is_first and (not text or text.startswith(("@", "<!--"))), end


def _outside_fences(written: list[str]) -> Iterator[str]:
    at = 0
    while at < len(written):
        if not (end := _end_of_code(written, at, may_be_indented=False)):
            yield written[at]
        at = end or at + 1


def _heading(written: list[str], at: int, follows_gap: bool) -> tuple[int, str] | None:
    """The level and the title of the heading on this line, if there is one."""
    text = " ".join(written[at].split())
    if written[at].startswith(("    ", "\t")):
        return None
    if found := _HEADING.fullmatch(text):
        return len(found[1]), found[2] or ""
    below = "".join(written[at + 1 : at + 2]).strip()
    if follows_gap and _UNDERLINE.fullmatch(below) and not _ITEM.match(text) and not _FENCE.match(text):
        return 1 if below[0] == "=" else 2, text
    found = _BOLD_LINE.fullmatch(text)
    return (_BOLD_LEVEL, found[2]) if found else None


def _end_of_code(written: list[str], at: int, *, may_be_indented: bool) -> int:
    """The line after the block of code that starts here, or 0 if none does."""
    later = range(at + 1, len(written))
    if fence := _FENCE.match(written[at].strip()):
        closing = re.compile(rf"\s*{fence[0]}+\s*")
        return next((n + 1 for n in later if closing.fullmatch(written[n])), len(written))
    if may_be_indented:
        return next((n for n in later if written[n].strip() and written[n][0] not in " \t"), len(written))
    return 0
