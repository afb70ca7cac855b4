"""Reads the YAML of a rule's header within limits. Where a header starts and ends is each agent's own matter."""

import re
from collections import Counter
from functools import cache
from typing import Any, NamedTuple

from rulescope.core import limits
from rulescope.core.caches import cached
from rulescope.core.limits import LimitError

_KEY = re.compile(r"[A-Za-z][A-Za-z_-]{0,63}")
_MARK = re.compile(r": | #|[: ]$")


class Yaml(NamedTuple):
    """A parsed document, or the cause and line (from 1) of its first error. Results are shared: do not change one."""

    value: Any = None
    error: str | None = None
    line: int | None = None
    # Top-level keys that appear more than once. `value` has the last of each; some parsers refuse them.
    repeated: tuple[str, ...] = ()


def affordable(header: str, kind: str = "header") -> str:
    """The header, unless it is too long to read."""
    if len(header) > limits.HEADER_CHARACTERS:
        raise LimitError(f"its {kind} is past Rulescope's limit of {limits.HEADER_CHARACTERS:,} characters")
    return header


@cached(4096)
def parse_yaml(text: str) -> Yaml:
    """Parses as YAML 1.2 does, where `yes` and dates are text and an unknown tag is ignored. May raise `LimitError`."""
    if plain := _plain_table(affordable(text, "YAML")):
        return Yaml(plain)
    import yaml

    try:
        _measure(text)
        loader = _loader()(text)
        node = loader.get_single_node()
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        keys = Counter(key.value for key, _ in pairs if isinstance(key, yaml.ScalarNode))
        repeated = tuple(key for key, times in keys.items() if times > 1)
        return Yaml(loader.construct_document(node) if node else None, repeated=repeated)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        return Yaml(error=error.problem or "not valid YAML", line=line)
    except yaml.reader.ReaderError:
        return Yaml(error="it holds a control character")
    except (yaml.YAMLError, ValueError, KeyError, AttributeError, IndexError, TypeError):
        # An explicit tag such as `!!int` on the wrong text fails inside PyYAML with any of these.
        return Yaml(error="not valid YAML")


def split_commas(value: str, brackets: bool = False) -> list[str]:
    """The trimmed, non-empty items of a comma list. A comma in braces, or if asked in brackets, does not split."""
    opening, closing = ("{[", "}]") if brackets else ("{", "}")
    items, depth, start = [], 0, 0
    for mark in re.finditer(r"[][{},]", value) if "," in value else ():
        depth = max(0, depth + (mark[0] in opening) - (mark[0] in closing))
        if mark[0] == "," and not depth:
            items.append(value[start : mark.start()])
            start = mark.end()
    return [item.strip() for item in (*items, value[start:]) if item.strip()]


def _plain_table(text: str) -> dict[str, str] | None:
    """The values of a header whose every line is a word, a colon and words. Most are, and a parser is far slower."""
    table = {}
    for line in text.removesuffix("\n").split("\n"):
        key, _, value = line.partition(": ")
        is_plain = _KEY.fullmatch(key) and value[:1].isalpha() and value.isprintable() and not _MARK.search(value)
        if not is_plain or key in table or {key.lower(), value.lower()} & {"true", "false", "null"}:
            return None
        table[key] = value
    return table


def _measure(text: str) -> None:
    """An alias counts as all that it stands for, since that is what a reader of the value goes through."""
    import yaml

    # Every alias needs an anchor and every level a mark, so most headers need not be parsed to pass.
    marks = sum(map(text.count, "[{-:?"))
    if "&" not in text and text.count("*") <= limits.HEADER_ALIASES and marks < limits.HEADER_DEPTH:
        return
    aliases = size = 0
    # For each anchor, the depth and the size of its value. One that is still open holds itself, without end.
    anchored: dict[str | None, tuple[int, int]] = {}
    # For each open collection, its anchor and the size at which it began; and the deepest level reached within it.
    opened: list[tuple[str | None, int]] = []
    deepest = [0]
    for event in yaml.parse(text, _loader()):
        if isinstance(event, yaml.ScalarEvent):
            size += len(event.value)
            anchored[event.anchor] = 0, len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            deepest.append(len(opened))
            anchored[event.anchor] = limits.HEADER_DEPTH, 0
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, began), reached = opened.pop(), deepest.pop()
            anchored[anchor] = reached - len(opened), size - began
            deepest[-1] = max(deepest[-1], reached)
        elif isinstance(event, yaml.AliasEvent):
            depth, more = anchored.get(event.anchor, (0, 0))
            aliases, size, deepest[-1] = aliases + 1, size + more, max(deepest[-1], len(opened) + depth)
        size += isinstance(event, yaml.CollectionStartEvent) or getattr(event, "value", None) == ""
        if deepest[-1] > limits.HEADER_DEPTH:
            raise LimitError(f"its YAML is nested past Rulescope's limit of {limits.HEADER_DEPTH} levels")
        if aliases > limits.HEADER_ALIASES:
            raise LimitError(f"its YAML is past Rulescope's limit of {limits.HEADER_ALIASES} aliases")
        if aliases and size > limits.HEADER_CHARACTERS:
            raise LimitError(f"its aliases expand past Rulescope's limit of {limits.HEADER_CHARACTERS:,} characters")


@cache
def _loader() -> Any:
    import yaml

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {"yaml_implicit_resolvers": {}})
    for tag, pattern in {
        "null": r"~|null|Null|NULL|",
        "bool": r"true|True|TRUE|false|False|FALSE",
        "int": r"[-+]?(?:0|[1-9][0-9]{0,30})",
        "float": r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?",
    }.items():
        loader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(rf"(?:{pattern})\Z"), None)
    loader.add_constructor(None, lambda _, node: node.value if isinstance(node, yaml.ScalarNode) else None)
    return loader
