"""Names the characters that break a parser though no editor shows them, as text copied from a web page holds."""

import re

_NAMES = {
    "\r": "a line that ends in CR alone",
    "\xa0": "a no-break space",
    "\u200b": "a zero-width space",
    "\u3000": "a full-width space",
    "\x1b": "a terminal's colour code",
}
# In a value, such a space is only text. In an indentation, or after a dash or a key, it changes the YAML.
_IN_YAML = r"(?m)^[ -]*+(?:[\w-]++:)?[\xa0\u200b\u3000]|\x1b"


def name_of(character: str) -> str | None:
    return _NAMES.get(character)


def header_repair(text: str) -> str | None:
    """What to do, if such a character hides a file's header or breaks it."""
    if re.match(r"\ufeff?---[ \t]*\r(?!\n)", text):
        return "Its lines end in CR alone. Save it with LF or CRLF."
    header = text.partition("\n---")[0] if "---" in text[:4] else ""
    if found := re.search(_IN_YAML, header):
        line = header.count("\n", 0, found.end()) + 1
        return f"Type line {line} again. It holds {_NAMES[found[0][-1]]}, which breaks the header."
    return None
