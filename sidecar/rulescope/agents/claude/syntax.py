"""How Claude Code reads one instruction file: its header, its patterns and its comments."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rulescope.agents.claude.lexer import blocks, comment_residue
from rulescope.core.caches import cached
from rulescope.formats import globs, markdown
from rulescope.formats.headers import Yaml, affordable, parse_yaml, split_commas
from rulescope.formats.javascript import trim
from rulescope.formats.settings import dig

# PyYAML accepts these and Claude Code's parser does not: a bracketed list or a quoted text that goes on in an
# unindented line, and a tag such as `!**/*.py`.
_REFUSED = re.compile(r"""^[\w-]+:[ \t]+(?:\[[^\]]*\n[^\s\]#]|"[^"]*\n\S)|^(?:[ \t]*-|[\w-]+:)[ \t]+![^\w\s!<]""", re.M)
# In a line that ends in CRLF, Claude Code gives up on the header rather than quote a value that may be meant as YAML.
_AMBIGUOUS = re.compile(r"\s#|^[!>|&]|^\*\w|^\[.*[^\]]$")


class Memory(NamedTuple):
    """`text` is what is sent. `body` is the file with its header blanked out, so that line numbers hold."""

    text: str
    body: str
    # As written; none if the rule is always on.
    patterns: tuple[str, ...] = ()
    glob: globs.Glob | None = None
    description: str = ""


@cached(4096, by="text")
def read_memory(content: str) -> Memory:
    """May raise `LimitError`."""
    values, rest = split_header(content)
    description = values.get("description")
    return Memory(
        _without_comments(rest),
        "\n" * content.count("\n", 0, len(content) - len(rest)) + rest,
        *path_scope(values),
        description if isinstance(description, str) else "",
    )


def split_header(content: str) -> tuple[Mapping[str, Any], str]:
    """The values of a file's header, and the rest of it. May raise `LimitError`."""
    header = re.match(r"\ufeff?---(?>\s*\n)(.*?)---\s*", content, re.DOTALL)
    if not header:
        return {}, content
    values = _values(affordable(header[1]))
    return values if isinstance(values, dict) else {}, content[header.end() :]


def path_scope(values: Mapping[str, Any]) -> tuple[tuple[str, ...], globs.Glob | None]:
    """A header's patterns as written, and their matcher; neither if it is always on. May raise `LimitError`."""
    patterns = tuple(_patterns(values.get("paths")))
    expanded = globs.expand_braces((pattern.replace("{}", r"\{\}") for pattern in patterns), trim=True, repeats=True)
    lines = [line for pattern in expanded if (line := pattern.removesuffix("/**"))]
    if all(line == "**" for line in lines):
        return (), None
    return patterns, globs.gitignore([_as_git_reads(line) for line in lines], ignore_case=True)


def permission_glob(patterns: Iterable[str]) -> globs.Glob:
    """The paths of `Read(...)` permissions: a rule's dialect without braces. May raise `LimitError`."""
    lines = (_as_git_reads(globs.affordable(pattern).removesuffix("/**") or "**") for pattern in patterns)
    return globs.gitignore(list(lines), ignore_case=True)


def escape_reminders(text: str, replacement: str = "<\\") -> str:
    """Claude Code defuses anything in a late file that looks like the tag it wraps that file in."""
    return re.sub(r"<(?=\s*+/?\s*+system[-_]reminder\b)", lambda _: replacement, text, flags=re.IGNORECASE)


def mentions(message: str) -> list[str]:
    """The paths that a message names with `@`, in Claude Code's order: the quoted ones first."""
    quoted = re.findall(r'(?:^|\s)@"([^"]+)"', message)
    bare = re.findall(r'(?:^|\s)@(?!")(\S+)\b', message, re.ASCII)
    return [path for name in (*quoted, *bare) if (path := name.partition("#")[0])]


def _values(header: str) -> Any:
    """A header that is not YAML is tried again with its top-level values quoted and its tabs as spaces."""
    parsed = _parse(header)
    if not parsed.error:
        return parsed.value
    mended = []
    for line in header.split("\n"):
        entry = re.fullmatch(r"([a-zA-Z_-]+):[ \t]+([^\r]+)(\r?)", line)
        if entry and _needs_quotes(entry[2]):
            if entry[3] and _AMBIGUOUS.search(entry[2]):
                return None
            line = '{}: "{}"'.format(entry[1], entry[2].replace("\\", "\\\\").replace('"', '\\"'))
        mended.append(re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), line))
    return _parse("\n".join(mended)).value


def _needs_quotes(value: str) -> bool:
    if value[0] in "\"'" and value[-1] == value[0]:
        return False
    if value[0] in "\"'[" and isinstance(dig(_parse(f"key: {value}").value, "key"), str | list):
        return False
    return bool(re.search(r"[{}\[\]*&#!|>%@`]|: ", value))


def _parse(header: str) -> Yaml:
    if _REFUSED.search(header):
        return Yaml(error="not valid YAML")
    # It accepts a tab after a dash, which PyYAML does not.
    return parse_yaml(re.sub(r"(?m)^( *-)\t", r"\1 ", header))


def _patterns(value: Any) -> list[str]:
    if isinstance(value, list):
        return [pattern for item in value for pattern in _patterns(item)]
    return split_commas(value) if isinstance(value, str) else []


def _as_git_reads(line: str) -> str:
    """Claude Code's matcher has no negated or named classes, keeps `//`, and has its own ideas of `**`."""
    if "//" in line or "[[:" in line:
        return ""
    line = re.sub(r"(?<!\\)\[([!^])", r"[\\\1", line)
    line = re.sub(r"^(!?)/?\*\*/\*\*/(?=.)", r"\1**/*/", line)
    return re.sub(r"^(!?)/?(.+)/\*\*/$", r"\1/\2/", line)


def _without_comments(text: str) -> str:
    """Drops the comments that start a block of their own, outside lists and quotes, with the empty lines below."""
    if "<!--" not in text:
        return text
    tokens, lines = blocks(text), markdown.lines(re.sub(r"\r\n?", "\n", text))
    found = False
    for token in tokens:
        if token.type == "html_block" and token.level == 0 and token.map:
            start, end = token.map
            if (rest := comment_residue("".join(lines[start:end]))) is None:
                continue
            found = True
            while not trim(rest) and lines[end : end + 1] == ["\n"]:
                end += 1
            lines[start:end] = [rest if trim(rest) else "", *[""] * (end - start - 1)]
    # Only a file that loses a comment has its line endings changed.
    return "".join(lines) if found else text
