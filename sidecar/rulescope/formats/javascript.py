"""JavaScript's ideas of white space, length and order, which agents written in it inherit."""

from itertools import filterfalse

from rulescope.core.caches import cached

# Unlike Python's, this set has U+FEFF and lacks U+0085 and U+001C to U+001F.
WHITESPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
# In the order of `localeCompare`. Digits follow, and then letters.
_MARKS = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_RANKS = {ord(mark): rank for rank, mark in enumerate(_MARKS)}


def trim(text: str) -> str:
    return text.strip(WHITESPACE)


def length(text: str) -> int:
    """The length in UTF-16 code units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def head(text: str, units: int) -> str:
    """The first UTF-16 code units. Half an emoji becomes U+FFFD, as it does when such a string is encoded."""
    return text.encode("utf-16-le", "surrogatepass")[: units * 2].decode("utf-16-le", "replace")


@cached(8192)
def locale_key(text: str) -> tuple[str, str, list[bool]]:
    """Sorts as `localeCompare` does in English: by letter, then by accent, and then small letters first."""
    import unicodedata

    parted = unicodedata.normalize("NFD", text.lower())
    letters = "".join(filterfalse(unicodedata.combining, parted))
    return letters.translate(_RANKS), parted, list(map(str.isupper, text))
