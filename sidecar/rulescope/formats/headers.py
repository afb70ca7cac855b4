"""Reads the YAML of a rule's header within limits. Where a header starts and ends is each agent's own matter."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from rulescope import limits
from rulescope.limits import LimitError


@dataclass(frozen=True)
class Yaml:
    """A parsed document, or the cause and line (from 1) of its first error. Results are shared: do not change one."""

    value: Any = None
    error: str | None = None
    line: int | None = None
    # Top-level keys that appear more than once. `value` has the last of each; some parsers refuse them.
    repeated: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
def parse_yaml(text: str) -> Yaml:
    """Parses as YAML 1.2 does, where `yes` and dates are text and an unknown tag is ignored. May raise `LimitError`."""
    import yaml

    if len(text) > limits.HEADER_CHARACTERS:
        raise LimitError(f"its YAML is past Rulescope's limit of {limits.HEADER_CHARACTERS:,} characters")
    try:
        _measure(text)
        loader = _loader()(text)
        node = loader.get_single_node()
        keys = [str(key.value) for key, _ in node.value] if isinstance(node, yaml.MappingNode) else []
        repeated = (
            tuple(key for key in dict.fromkeys(keys) if keys.count(key) > 1) if len(set(keys)) < len(keys) else ()
        )
        return Yaml(loader.construct_document(node) if node else None, repeated=repeated)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        return Yaml(error=error.problem or "not valid YAML", line=line)
    except (yaml.YAMLError, ValueError, KeyError, AttributeError, IndexError):
        # An explicit tag such as `!!int` on the wrong text fails inside PyYAML with any of these.
        return Yaml(error="not valid YAML")


def split_commas(value: str, brackets: bool = False) -> list[str]:
    """The trimmed, non-empty items of a comma list. A comma in braces, or if asked in brackets, does not split."""
    opening, closing = ("{[", "}]") if brackets else ("{", "}")
    items, depth, start = [], 0, 0
    for at, character in enumerate(value):
        depth = max(0, depth + (character in opening) - (character in closing))
        if character == "," and not depth:
            items.append(value[start:at])
            start = at + 1
    return [item.strip() for item in (*items, value[start:]) if item.strip()]


def _measure(text: str) -> None:
    import yaml

    depth = aliases = 0
    for event in yaml.parse(text, _loader()):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > limits.HEADER_DEPTH:
            raise LimitError(f"its YAML is nested past Rulescope's limit of {limits.HEADER_DEPTH} levels")
        if aliases > limits.HEADER_ALIASES:
            raise LimitError(f"its YAML is past Rulescope's limit of {limits.HEADER_ALIASES} aliases")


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
