"""Counts a text's tokens exactly as tiktoken does, and starts tiktoken only when that is the quicker way.

Starting it takes half a second and 90 MB, to build a vocabulary of which a repository's rules use a small part. So a
text is split into words here, and each new word is looked up. tiktoken takes over for good once that has cost about as
much as its start, or at a character that this Python's Unicode tables do not know.
"""

import re
import unicodedata
from collections import Counter
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from rulescope.core import vocabulary

if TYPE_CHECKING:
    from tiktoken import Encoding


def _split(upper: str, lower: str, letter: str, number: str) -> str:
    """How o200k_base splits text before it merges bytes, given four classes of characters."""
    lead, suffix = rf"[^\r\n{letter}{number}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
    return (
        rf"{lead}[{upper}]*[{lower}]+{suffix}|{lead}[{upper}]+[{lower}]*{suffix}"
        rf"|{number}{{1,3}}| ?[^\s{letter}{number}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )


_SPLIT = _split(r"\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}", r"\p{Ll}\p{Lm}\p{Lo}\p{M}", r"\p{L}", r"\p{N}")
# `re` has no Unicode categories, so each character beyond ASCII is split as a stand-in of its kind.
_CASELESS, _MARK = "\x80", "\x81"
_STAND_INS = {"Lu": "A", "Lt": "A", "Ll": "a", "L": _CASELESS, "M": _MARK, "N": "0", "Z": "\t"}
_SPLIT_STAND_INS = re.compile(
    _split(f"A-Z{_CASELESS}{_MARK}", f"a-z{_CASELESS}{_MARK}", f"A-Za-z{_CASELESS}", r"\d"), re.ASCII
)
# A next-line is white space, and a long s ends a contraction as an s does.
_ODD_STAND_INS = {"\x85": "\t", "\u017f": "s"}
_BEYOND_ASCII = re.compile("[^\0-\x7f]")
# Unassigned here, or half of a pair.
_UNKNOWN_CATEGORIES = ("Cn", "Cs")

# New words are looked up until they add up to this many bytes, which takes about as long as tiktoken's start.
_MOST_BYTES_LOOKED_UP = 150_000
# Merging takes time with the square of a word's length.
_LONGEST_WORD = 1000
# Splitting makes an object of each word, and tiktoken one of each token, so a longer text is counted in pieces.
# No token spans the gap after a letter.
_PIECE = r"(?s).{1000000}.*?[a-z](?=\s)"
# tiktoken panics on very long unbroken runs, so those are counted in pieces of this length.
_LONGEST_RUN = 16_384
_LONG_RUNS = rf"(?<!\s)\s{{{_LONGEST_RUN},}}|(?<!\S)\S{{{_LONGEST_RUN},}}"


class _Lookups:
    """The counts of the words met so far."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._bytes_left = _MOST_BYTES_LOOKED_UP

    def count(self, text: str) -> int | None:
        """None if the text is one for tiktoken."""
        if self._bytes_left < 0 or (words := _words(text)) is None:
            return None
        new = {word: word.encode() for word in words.keys() - self._counts.keys()}
        self._bytes_left -= sum(map(len, new.values()))
        if self._bytes_left < 0 or any(len(data) > _LONGEST_WORD for data in new.values()):
            return None
        self._counts.update({word: _merged(data) for word, data in new.items()})
        return sum(self._counts[word] * times for word, times in words.items())


_lookups = _Lookups()


def count(text: str) -> int:
    return sum(map(_count_piece, _pieces(text)))


@cache
def encoding() -> "Encoding":
    """tiktoken's tokenizer, built from our own copy because `tiktoken.get_encoding` would download one."""
    from tiktoken import Encoding

    return Encoding("o200k_base", pat_str=_SPLIT, mergeable_ranks=dict(vocabulary.entries()), special_tokens={})


def _count_piece(text: str) -> int:
    number = None if encoding.cache_info().currsize else _lookups.count(text)
    return len(encoding().encode_ordinary(text)) if number is None else number


def _pieces(text: str) -> list[str]:
    if len(text) < _LONGEST_RUN:
        return [text]
    cuts = [at for run in re.finditer(_LONG_RUNS, text) for at in range(run.start(), run.end(), _LONGEST_RUN)[1:]]
    end, piece = 0, re.compile(_PIECE)
    while found := piece.match(text, end):
        cuts.append(end := found.end())
    return [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)])]


def _words(text: str) -> Counter[str] | None:
    """How often each word comes. None if the text has a character whose kind is not known."""
    if text.isascii():
        return Counter(_SPLIT_STAND_INS.findall(text))
    stand_ins = {character: _stand_in(character) for character in set(_BEYOND_ASCII.findall(text))}
    if "" in stand_ins.values():
        return None
    shapes = _SPLIT_STAND_INS.findall(_BEYOND_ASCII.sub(lambda found: stand_ins[found[0]], text))
    return Counter(text[start:end] for start, end in pairwise(accumulate(map(len, shapes), initial=0)))


def _stand_in(character: str) -> str:
    category = unicodedata.category(character)
    if category in _UNKNOWN_CATEGORIES:
        return ""
    return _ODD_STAND_INS.get(character) or _STAND_INS.get(category) or _STAND_INS.get(category[0], "!")


def _merged(word: bytes) -> int:
    """A word's tokens: of its bytes, the neighbours with the lowest rank are joined until none can be."""
    if vocabulary.rank(word) != vocabulary.NO_RANK:
        return 1
    parts = [word[at : at + 1] for at in range(len(word))]
    ranks = [vocabulary.rank(left + right) for left, right in pairwise(parts)]
    while ranks and (lowest := min(ranks)) != vocabulary.NO_RANK:
        at = ranks.index(lowest)
        parts[at] += parts.pop(at + 1)
        del ranks[at]
        if at > 0:
            ranks[at - 1] = vocabulary.rank(parts[at - 1] + parts[at])
        if at < len(ranks):
            ranks[at] = vocabulary.rank(parts[at] + parts[at + 1])
    return len(parts)
