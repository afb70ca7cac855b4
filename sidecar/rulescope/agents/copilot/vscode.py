"""How VS Code reads an instructions file: its header, its patterns and its references."""

import re
from itertools import dropwhile
from typing import NamedTuple

from rulescope.core.caches import cached
from rulescope.formats import bom, globs
from rulescope.formats.fields import Field, split_header
from rulescope.formats.headers import split_commas
from rulescope.formats.imports import Import

# These attach a file even to a request that names no file.
EVERYTHING = frozenset({"**", "**/*", "*"})
# The first `}` closes the alternatives, so those of inner braces are lost, and the second `}` stands for nothing.
_NESTED = re.compile(r"(\{[^{}]*+)\{[^}]*+\}([^}]*+)\}?")


class Instructions(NamedTuple):
    body: str
    description: str
    # The comma list of patterns under each key, or None where the key counts as absent.
    apply_to: str | None
    paths: str | None
    has_header: bool


@cached(4096, by="text")
def read_instructions(content: str) -> Instructions:
    """VS Code's own YAML parser has no aliases and carries on after an error. May raise `LimitError`.

    A byte-order mark hides the header from it.
    """
    fields, body = split_header(content, may_stay_open=True)
    description, apply_to, paths = (_value((fields or {}).get(key)) for key in ("description", "applyTo", "paths"))
    return Instructions(
        bom.strip(body).strip(),
        description if isinstance(description, str) else "",
        apply_to if isinstance(apply_to, str) else None,
        ", ".join(paths) if isinstance(paths, list) else paths,
        fields is not None,
    )


@cached(8192, by="text")
def read_texts(content: str) -> tuple[dict[str, str], str]:
    """The values in a header that are not lists or tables, and the body. May raise `LimitError`."""
    fields, body = split_header(content, may_stay_open=True)
    values = {key: _value(field) for key, field in (fields or {}).items()}
    return {key: value for key, value in values.items() if isinstance(value, str)}, body.strip()


@cached(4096)
def matcher(patterns: tuple[str, ...], base: str) -> globs.Glob:
    """Patterns are tried at any depth of the absolute path, ignoring case. May raise `LimitError`."""
    usable = (_NESTED.sub(r"\1}\2", pattern) for pattern in patterns)
    rooted = (pattern if pattern.startswith(("/", "**/")) else f"**/{pattern}" for pattern in usable)
    # A backslash is an ordinary character, and `**/name/` is `**/name`.
    expanded = [pattern.replace("\\", "\\\\").removesuffix("/") for pattern in globs.expand_braces(rooted)]
    absolute = globs.anchored(expanded, ignore_case=True)
    # The base can supply part of a pattern, so only the rest need appear in a relative path.
    needles = tuple(tuple(_beyond(run, base.lower()) for run in group) for group in absolute.needles)
    return globs.Glob(lambda path: absolute.test(f"{base.rstrip('/')}/{path}"), needles)


def entry(tag: str, **fields: str) -> str:
    """One entry of the list of instructions files, skills and agents."""
    return f"<{tag}>\n" + "".join(f"<{key}>{text}</{key}>\n" for key, text in fields.items() if text) + f"</{tag}>\n"


def nests_braces(pattern: str) -> bool:
    return bool(_NESTED.search(pattern))


def references(content: str) -> list[Import]:
    """Markdown links and `#file:` names outside code."""
    blanked = re.sub(
        r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]+`", lambda code: re.sub(r"[^\n]", " ", code[0]), content
    )
    return [
        Import(name, name, number, found.start(found.lastindex or 0))
        for number, line in enumerate(blanked.split("\n"), 1)
        for found in re.finditer(r"(?<!!)\[[^\[\]]*\]\(([^()]+)\)|#file:([^\s#]+)", line)
        if not re.match(r"[a-zA-Z][\w+.-]+:", name := found[1] or found[2])
    ]


def _beyond(run: str, base: str) -> str:
    """The part of a literal run that the base cannot supply."""
    names = run.split("/")
    return "/".join(dropwhile(lambda name: name in base, names))


def _value(field: Field | None) -> str | list[str] | None:
    if field is None:
        return None
    if field.items:
        return [_scalar(item) for item in field.items]
    if re.fullmatch(r"[|>][+-]?", field.value):
        return ("\n" if field.value[0] == "|" else " ").join(field.below) + ("" if "-" in field.value else "\n")
    text = " ".join((field.value, *field.below)).strip()
    if text.startswith("["):
        return [_scalar(item) for item in split_commas(text[1:].rpartition("]")[0] or text[1:])]
    return None if text.startswith("{") else _scalar(text)


def _scalar(text: str) -> str:
    if quoted := re.match(r"'((?>(?:[^']|'')*))'|\"((?>(?:[^\"\\]|\\.)*))\"", text):
        return quoted[1].replace("''", "'") if quoted[1] is not None else re.sub(r'\\([\\"/])', r"\1", quoted[2])
    return (re.sub(r"(?:^|\s)#.*", "", text) if "#" in text else text).strip()
