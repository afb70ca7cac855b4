"""JavaScript's ideas of white space and length, which agents written in it inherit."""

# Unlike Python's, this set has U+FEFF and lacks U+0085 and U+001C to U+001F.
WHITESPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


def trim(text: str) -> str:
    return text.strip(WHITESPACE)


def length(text: str) -> int:
    """The length in UTF-16 code units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def head(text: str, units: int) -> str:
    """The first UTF-16 code units. Half an emoji becomes U+FFFD, as it does when such a string is encoded."""
    return text.encode("utf-16-le", "surrogatepass")[: units * 2].decode("utf-16-le", "replace")
