"""How Qwen Code reads a header, a rule's text and its patterns."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rulescope.core.caches import cached
from rulescope.formats import bom, globs
from rulescope.formats.headers import affordable, parse_yaml
from rulescope.formats.javascript import trim

_HEADER = re.compile(r"---\n(.*?)\n---(?:\n|\Z)", re.DOTALL)
_GROUP = re.compile(r"(?<![\\!*+?])@?\(([^()]*)\)")


class RuleText(NamedTuple):
    text: str
    # There are none if the rule is always on.
    patterns: tuple[str, ...] = ()
    glob: globs.Glob | None = None
    description: str = ""


def normalized(text: str) -> str:
    return re.sub(r"\r\n?", "\n", bom.strip(text))


@cached(8192, by="text")
def split_header(text: str) -> tuple[Mapping[str, Any] | None, str]:
    """The values of a file's header if it has one, and the rest of it. May raise `LimitError`."""
    text = normalized(text)
    header = _HEADER.match(text)
    return (header_values(header[1]), text[header.end() :]) if header else (None, text)


def header_values(source: str) -> Mapping[str, Any]:
    """A header that is not YAML is read again line by line. May raise `LimitError`."""
    # PyYAML, unlike Qwen Code's parser, gives a block at the very end no last line break.
    parsed = parse_yaml(affordable(source) + "\n")
    values = parsed.value if isinstance(parsed.value, dict) and not parsed.repeated else _line_by_line(source)
    return {key: value for key, value in values.items() if value is not None}


def as_text(value: Any) -> str:
    """What JavaScript's `String` makes of a value. Nothing gives an empty text."""
    if isinstance(value, list):
        return ",".join(map(as_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "[object Object]" if isinstance(value, dict) else "" if value is None else str(value)


def without_comments(text: str) -> str:
    """Every comment goes, even one in a block of code, and so does the mark of one that is never closed."""
    # Searching no further than the last close keeps a run of unclosed comments from costing quadratic time.
    closed, mark, rest = text.rpartition("-->")
    return (re.sub(r"(?s)<!--.*?-->", "", closed + mark) + rest).replace("<!--", "")


def escape_reminders(text: str) -> str:
    """Qwen Code defuses anything in a late text that looks like the tag it wraps that text in."""
    text = re.sub(r"<\s*+/\s*+system-reminder(?:\s[^<>]*+|/?)>", r"<\\/system-reminder>", text)
    return re.sub(r"<\s*+system-reminder(?:\s[^<>]*+|/?)>", lambda tag: escape_xml(tag[0]), text)


def escape_xml(text: str) -> str:
    return text.translate(str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}))


@cached(4096, by="text")
def read_rule(content: str) -> RuleText:
    """A text under `paths` is one pattern, commas and all. May raise `LimitError`."""
    values, body = split_header(content)
    named = (values or {}).get("paths")
    listed = named if isinstance(named, list) else [named] if isinstance(named, str) else []
    patterns = tuple(filter(None, map(as_text, listed)))
    glob = matcher(patterns) if patterns else None
    return RuleText(trim(without_comments(body)), patterns, glob, as_text((values or {}).get("description")))


def matcher(patterns: Sequence[str]) -> globs.Glob:
    """Each pattern is tried alone on the whole path, so one that starts with `!` takes all that the rest does not fit.

    May raise `LimitError`.
    """
    wanted = globs.anchored(form for each in patterns if each[0] != "!" for form in _forms(each))
    unwanted = [globs.anchored(_forms(each[1:])) for each in patterns if each[0] == "!"]
    if not unwanted:
        return wanted
    return globs.Glob(lambda path: wanted.matches(path) or not all(each.matches(path) for each in unwanted))


def is_modelled(pattern: str) -> bool:
    """Whether the pattern is free of the forms of its matcher that we leave out: repeated groups, and ranges."""
    return not re.search(r"[!*+?]\(|\{\w+\.\.\w+\}", pattern)


def _forms(pattern: str) -> list[str]:
    """The pattern in our plain dialect. Parentheses are a choice, and brackets also stand for themselves."""
    plain = re.sub(r"\{([^{},]*)\}", r"\\{\1\\}", globs.affordable(pattern).removeprefix("./"))
    plain = _GROUP.sub(lambda group: "{" + group[1].replace("|", ",") + "}", plain).replace("[!", r"[\!")
    plain = re.sub(r"\[(\w+)\]", r"{[\1],\\[\1\\]}", re.sub(r"^\*\*(?=\.\w+$)", "**/*", plain))
    # A final `/**` also fits nothing at all, unless a wildcard comes straight before it.
    forms = [plain, re.sub(r"(?<=[^*])(?:/\*\*)+$", "", plain)]
    # A path that is the very pattern fits it, whatever its marks mean.
    return list(dict.fromkeys(forms if "*" in pattern else [*forms, re.sub(r"[][{}?\\]", r"\\\g<0>", pattern)]))


def _line_by_line(source: str) -> dict[str, Any]:
    """Only a list whose dashes are indented by two spaces is one, and only double quotes are taken off."""
    values: dict[str, Any] = {}
    key = ""
    for line in source.split("\n"):
        name, colon, value = line.partition(":")
        if not line.strip() or line.strip().startswith("#"):
            continue
        if line.startswith("  - "):
            earlier = values.get(key)
            values[key] = [*(earlier if isinstance(earlier, list) else []), _scalar(line[4:].strip())]
        elif line.startswith("  ") and key and not isinstance(values.get(key), list):
            values[key] = {}
        elif colon and value.strip():
            key, values[name.strip()] = "", _scalar(value.strip())
        else:
            key = name.strip() if colon else ""
            if isinstance(values.get(key), list):
                del values[key]
    return values


def _scalar(text: str) -> Any:
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1].replace('\\"', '"').replace("\\\\", "\\")
    if re.fullmatch(r"-?[0-9]{1,15}", text):
        return int(text)
    return {"true": True, "false": False, "null": None}.get(text, text)
