"""Coddy's formats: rule files in both dialects, their globs, attachments, and its own estimate of tokens."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from rulescope.core.caches import cached
from rulescope.formats.fields import unquoted
from rulescope.formats.globs import Glob, anchored, expand_braces
from rulescope.formats.headers import parse_yaml, split_commas

# What Go trims. Python's own list is longer by four control characters.
SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
DIALECTS = {".mdc": "cursor", ".md": "claude"}

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_XML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&#34;", "'": "&#39;"}) | {
    code: f"&#x{code:X};" if chr(code) in "\t\n\r" else "\ufffd" for code in range(0x20)
}


@dataclass(frozen=True)
class RuleText:
    """What Coddy takes from a rule file."""

    body: str = ""
    has_header: bool = True
    description: str = ""
    patterns: tuple[str, ...] = ()
    always_apply: bool | None = None

    def mode(self, dialect: str) -> Literal["always", "paths", "mention"]:
        if self.patterns:
            return "paths"
        by_default = not self.has_header or dialect == "claude"
        return "always" if (by_default if self.always_apply is None else self.always_apply) else "mention"


def split_name(path: str) -> tuple[str, str | None]:
    """A file's name as a rule, and its dialect; None if its extension makes it no rule."""
    stem, dot, extension = os.path.basename(path).rpartition(".")
    return stem, DIALECTS.get(dot + extension.lower())


@cached(4096, by="text")
def parse_rule(text: str) -> RuleText:
    """Reads the header as YAML or, after any error, line by line. May raise `LimitError`."""
    lines = text.replace("\r\n", "\n").split("\n")
    fences = (number for number, line in enumerate(lines) if line.strip(SPACE) == "---")
    if next(fences, None) != 0 or (end := next(fences, None)) is None:
        return RuleText(text.strip(SPACE), has_header=False)
    header = _as_yaml("\n".join(lines[1:end])) or _line_by_line(lines[1:end])
    return replace(header, body="\n".join(lines[end + 1 :]).strip(SPACE))


def compose(text: str) -> Any:
    """The nodes of YAML that `parse_yaml` has accepted. Go reads a scalar as written, so `1.10` must stay text."""
    import yaml

    return yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def is_null(node: Any) -> bool:
    return node is None or (node.id == "scalar" and not node.style and node.value in ("", "~", "null", "Null", "NULL"))


def _as_yaml(header: str) -> RuleText | None:
    parsed = parse_yaml(header)
    if parsed.error or parsed.repeated or not isinstance(parsed.value, dict):
        return None
    pairs = compose(header).value
    if any(key.id != "scalar" for key, _ in pairs):
        return None
    values = {key.value: node for key, node in pairs if not is_null(node)}
    lists = [values[key] for key in ("globs", "paths") if key in values]
    items = [item for node in lists for item in (node.value if node.id == "sequence" else [node])]
    description, always = values.get("description"), values.get("alwaysApply")
    if any(node and node.id != "scalar" for node in (*items, description, always)):
        return None
    if always and _boolean(always.value) is None:
        return None
    return RuleText(
        description=description.value.strip(SPACE) if description else "",
        patterns=tuple(pattern for item in items for pattern in _patterns(item.value)),
        always_apply=_boolean(always.value) if always else None,
    )


def _line_by_line(lines: Sequence[str]) -> RuleText:
    description, always, in_list = "", None, False
    patterns: list[str] = []
    for line in lines:
        if in_list and (item := re.fullmatch(r"-([ \t].*)?", line.strip(SPACE))):
            patterns += _patterns(_uncommented(item[1] or ""))
            continue
        key, colon, written = line.partition(":")
        key, value = key.rstrip(SPACE).lower() if colon else "", _uncommented(written)
        in_list = key in ("globs", "paths") and not written.strip(SPACE)
        if key in ("globs", "paths"):
            patterns += _patterns(value.removeprefix("[").removesuffix("]"))
        elif key == "description":
            description = _unquoted(value)
        elif key == "alwaysapply" and _boolean(value) is not None:
            always = _boolean(value)
    return RuleText(description=description, patterns=tuple(patterns), always_apply=always)


def _uncommented(value: str) -> str:
    return f" {value.strip(SPACE)}".partition(" #")[0].strip(SPACE)


def _unquoted(value: str) -> str:
    return unquoted(value.strip(SPACE))


def _boolean(value: str) -> bool | None:
    return _BOOLEANS.get(_unquoted(value).strip(SPACE).lower())


def _patterns(value: str) -> list[str]:
    return [pattern for pattern in map(_unquoted, split_commas(value)) if pattern]


def doublestar(patterns: Sequence[str], *, ignore_case: bool = False) -> Glob:
    """The dialect of Go's doublestar library, anchored at the start folder. May raise `LimitError`."""
    usable = []
    for pattern in expand_braces(pattern.strip(SPACE).removeprefix("./") for pattern in patterns):
        # An unclosed class or brace spoils a pattern, and no clean path has an empty name in it.
        if re.fullmatch(r"(?>(?:[^\\\[{]|\\.|\[[!^]?+(?>(?:[^\\\]]|\\.)+)\])+)", pattern) and "//" not in f"/{pattern}":
            # `src/**` also matches `src` itself.
            folder = re.sub(r"/\*\*/?$", "", pattern)
            usable += [each for each in dict.fromkeys((pattern, folder)) if not each.endswith("/")]
    return anchored(usable, ignore_case=ignore_case)


def attachment(body: str, **attributes: str) -> str:
    """The element in which text rides with a tool result or a message. Empty attributes are left out."""
    written = "".join(f' {name}="{value.translate(_XML)}"' for name, value in attributes.items() if value)
    return f"<coddy_attachment{written}>\n<![CDATA[{body.replace(']]>', ']]]]><![CDATA[>')}]]>\n</coddy_attachment>"


def estimate(text: str) -> int:
    """Coddy's own count: a token for every three ASCII characters, and one for each other character."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 2) // 3 + len(text) - plain
