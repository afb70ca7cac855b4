"""How Claude Code reads one instruction file: its header, its patterns and its comments."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rulescope.formats import globs, markdown
from rulescope.formats.headers import parse_yaml, split_commas
from rulescope.formats.settings import dig


@dataclass(frozen=True)
class Memory:
    """`text` is what is sent. `body` is the file with its header blanked out, so that line numbers hold."""

    text: str
    body: str
    # As written; none if the rule is always on.
    patterns: tuple[str, ...] = ()
    glob: globs.Glob | None = None
    description: str = ""


@lru_cache(maxsize=1024)
def read_memory(content: str) -> Memory:
    """May raise `LimitError`."""
    content = content.removeprefix("\ufeff")
    header = re.match(r"---\s*\n(.*?)---\s*", content, re.DOTALL)
    if not header:
        return Memory(_without_comments(content), content)
    rest = content[header.end() :]
    values = _values(header[1])
    patterns = tuple(_patterns(dig(values, "paths")))
    lines = [line for pattern in globs.expand_braces(patterns, trim=True) if (line := pattern.removesuffix("/**"))]
    scoped = any(line != "**" for line in lines)
    description = dig(values, "description")
    return Memory(
        _without_comments(rest),
        "\n" * header[0].count("\n") + rest,
        patterns if scoped else (),
        globs.gitignore(lines, ignore_case=True) if scoped else None,
        description if isinstance(description, str) else "",
    )


def _values(header: str) -> Any:
    """A header that is not YAML is tried again with its top-level values quoted and its tabs as spaces."""

    def quoted(line: re.Match[str]) -> str:
        key, value = line[1], line[2]
        if (value[0] in "\"'" and value[-1] == value[0]) or not re.search(r"[{}\[\]*&#!|>%@`]|: ", value):
            return line[0]
        return '{}: "{}"'.format(key, value.replace("\\", "\\\\").replace('"', '\\"'))

    parsed = parse_yaml(header)
    if parsed.error:
        mended = re.sub(r"(?m)^([a-zA-Z_-]+):[ \t]+([^\r\n]+)", quoted, header)
        parsed = parse_yaml(re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), mended))
    return parsed.value


def _patterns(value: Any) -> list[str]:
    if isinstance(value, list):
        return [pattern for item in value if isinstance(item, str) for pattern in split_commas(item)]
    return split_commas(value) if isinstance(value, str) else []


def _without_comments(text: str) -> str:
    """Drops the comments that start a block of their own, outside lists and quotes."""
    if "<!--" not in text:
        return text
    lines = markdown.lines(text)
    for token in reversed(markdown.blocks(text)):
        if token.type == "html_block" and token.level == 0 and token.map:
            block = "".join(lines[slice(*token.map)])
            if block.lstrip().startswith("<!--") and "-->" in block:
                rest = re.sub(r"<!--.*?-->", "", block, flags=re.DOTALL)
                lines[slice(*token.map)] = [rest] if rest.strip() else []
    return "".join(lines)
