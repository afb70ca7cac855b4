"""Mends the header of an item without changing a word of it."""

import re
from typing import NamedTuple

from rulescope.formats.headers import parse_yaml
from rulescope.formats.item_headers import read_header, without_spaces_after_fences

# A top-level key whose value starts on its line, with the indented lines that continue it.
_ENTRY = re.compile(r"^([\w-]+):[ \t]+(\S(?:[^\r\n]*\S)?(?:[ \t]*\r?\n[ \t]+\S(?:[^\r\n]*\S)?)*)", re.MULTILINE)
# Every agent wants text for these.
_TEXT_KEYS = ("name", "description", "argument-hint")
# What a comment that is meant as one starts with.
_REMARK = re.compile(r"(?i)#+\s*(?:todo|fixme|note|noqa|yamllint|prettier|cspell|codespell|pragma|required|optional)\b")


class Comment(NamedTuple):
    """A description that YAML ends at ` #`. It `is_sure` to be meant as text if it is as in `issue #12`."""

    kept: str
    lost: str
    is_sure: bool
    # The whole file, with the description in quotes.
    mended: str


class Mend(NamedTuple):
    """`step` says what was done, as part of a sentence."""

    text: str
    step: str


def mend(text: str, key: str | None, name: str) -> Mend | None:
    """`key` is the one that an agent finds missing or wrong, and `name` what the path gives. May raise `LimitError`."""
    trimmed = re.sub(r"\A\ufeff?(?:[ \t]*\r?\n)*", "", text)
    header = read_header(trimmed)
    if header.source is None:
        return None
    if trimmed != text:
        return Mend(trimmed, "start it with its header")
    if (bare := without_spaces_after_fences(text)) != text:
        return Mend(bare, "delete the spaces after its ---")
    start = text.index("\n") + 1
    quoted = _ENTRY.sub(lambda entry: _quoted(entry, key), header.source)
    if quoted != header.source:
        keys = [entry[1] for entry in _ENTRY.finditer(header.source) if _quoted(entry, key) != entry[0]]
        return Mend(text[:start] + quoted + text[start + len(header.source) :], f"quote its {' and '.join(keys)}")
    if key == "name" and not header.error and "name" not in header.values:
        ending = "\r\n" if text[:start].endswith("\r\n") else "\n"
        return Mend(f"{text[:start]}name: {name}{ending}{text[start:]}", f"name it {name}")
    return None


def comment_in_description(text: str) -> Comment | None:
    """None also for what reads as a remark on the description. May raise `LimitError`."""
    source = (read_header(text).source or "") if "#" in text else ""
    entries = _ENTRY.finditer(source) if "#" in source else ()
    entry = next((entry for entry in entries if entry[1] == "description"), None)
    if not entry or entry[2][0] in "\"'|>#[{" or not (mark := re.search(r"(?<=[ \t])#", entry[2])):
        return None
    before, lost = entry[2][: mark.start()], entry[2][mark.start() :]
    is_joined = bool(re.match(r"#+[^\s#]", lost))
    # People set a comment off with a finished sentence, a line of its own or more than one space.
    is_set_off = bool(re.search(r"[.!?。]\s+\Z|\s\s\Z", before))
    if _REMARK.match(lost) or (is_set_off and not is_joined):
        return None
    start = text.index("\n") + 1
    mended = text[: start + entry.start(2)] + _in_quotes(entry[2]) + text[start + entry.end(2) :]
    return Comment(" ".join(before.split()), lost, is_joined and not is_set_off, mended)


def _quoted(entry: re.Match[str], wrong: str | None) -> str:
    key, value = entry[1], entry[2]
    # What is in quotes already, is a block of text or may be a list has no one right reading.
    if key not in _TEXT_KEYS or value[0] in "|>#" or (value[0] in "\"'" and value[-1] == value[0]):
        return entry[0]
    parsed = parse_yaml(entry[0])
    is_mistaken = key == wrong and not parsed.error and not isinstance(parsed.value[key], str | None)
    if not parsed.error and (not is_mistaken or (key == "description" and value[0] == "[")):
        return entry[0]
    return entry[0].removesuffix(value) + _in_quotes(value)


def _in_quotes(value: str) -> str:
    return "'" + value.replace("'", "''") + "'" if re.search(r'["\\]', value) else f'"{value}"'
