"""The dialects in which a rule's header says when the rule applies: each reads one, writes one and lists its keys."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rulescope.formats.intent import Intent


class Key(NamedTuple):
    """A key of a header."""

    name: str
    # What follows the colon: in an editor's snippet, and in headers that show whether an agent reads the key.
    # A snippet selects no sample pattern, since an editor wraps a selection in the `*` that is typed over it.
    snippet: str
    samples: tuple[str, ...]
    documentation: str


# Stands for a value in a sample, so that it can be looked for in what the model is sent.
MARKER = "rulescope-marker"
DESCRIPTION = Key(
    "description",
    " $1",
    (MARKER, f'{MARKER}\napplyTo: "a/**"\npaths: ["a/**"]'),
    "What the model is told of this rule, so that it can decide to read it.",
)


class Dialect:
    """One way to write a header. An agent that has a way of its own subclasses this beside its spec."""

    # How the name of a file in this dialect ends.
    ending: str
    # The first holds the patterns.
    keys: tuple[Key, ...]
    # How they are written, in words that can follow "Write `key` as".
    form = "bare patterns with commas"

    @property
    def scope_key(self) -> str:
        return self.keys[0].name

    def parse(self, text: str) -> "Intent | None":
        """What the author of a file's header meant, if it has one. What an agent reads is for its model to say."""
        # Every command loads the dialects, and few of them read a header.
        from rulescope.formats import intent

        return next((header.intent(self.scope_key) for header in intent.headers(text)), None)

    def render(self, patterns: Sequence[str]) -> list[str]:
        """The lines of a header that scope a rule to these patterns. With none, the rule applies always."""
        return [f"{self.scope_key}: {','.join(patterns or ['**'])}"]

    def applying(self, patterns: Sequence[str]) -> list[str]:
        """All that a new header says of when its rule applies. `render` gives only what a repair changes."""
        return self.render(patterns)

    def on_request(self) -> list[str]:
        """The same for a rule that the model reads when its description fits. Not every agent has such rules."""
        return []

    def advice(self, patterns: Sequence[str]) -> str:
        """What `render` writes, in words."""
        return f"`{self.scope_key}` as {self.form}"

    def rescoped(self, text: str, patterns: Sequence[str]) -> str:
        """The file with a header on top, scoped as `render` says."""
        from rulescope.formats import intent

        return intent.rescoped(text, self.scope_key, self.render(patterns), always=not patterns)


class _Paths(Dialect):
    ending = ".md"
    keys = (Key("paths", '\n  - "$1"', ('["a/**"]',), "The files that bring this rule: a list of quoted patterns."),)
    form = "a list of quoted patterns"

    def render(self, patterns: Sequence[str]) -> list[str]:
        return ["paths:", *(f"  - {_quoted(pattern)}" for pattern in patterns or ["**"])]

    def applying(self, patterns: Sequence[str]) -> list[str]:
        return self.render(patterns) if patterns else []


class _Globs(Dialect):
    ending = ".mdc"
    keys = (
        Key("globs", " $1", ("a/**",), "The files that bring this rule: bare patterns, with commas between."),
        Key("alwaysApply", " ${1|true,false|}", ("true", "false"), "Whether this rule is sent in every run."),
        DESCRIPTION,
    )

    def render(self, patterns: Sequence[str]) -> list[str]:
        return super().render(patterns) if patterns else ["alwaysApply: true"]

    def applying(self, patterns: Sequence[str]) -> list[str]:
        return [*self.render(patterns), *(self.on_request() if patterns else [])]

    def on_request(self) -> list[str]:
        return ["alwaysApply: false"]

    def advice(self, patterns: Sequence[str]) -> str:
        return super().advice(patterns) if patterns else "`alwaysApply` as true"


class _ApplyTo(Dialect):
    ending = ".instructions.md"
    keys = (
        Key("applyTo", ' "$1"', ('"a/**"',), "The files that bring this rule: one quoted string, with commas."),
        DESCRIPTION,
        Key(
            "excludeAgent",
            ' "${1|code-review,coding-agent|}"',
            ("coding-agent",),
            "An agent that is to skip this rule.",
        ),
    )
    form = "one quoted string"

    def render(self, patterns: Sequence[str]) -> list[str]:
        return [f"applyTo: {_quoted(','.join(patterns or ['**']))}"]


def _quoted(value: str) -> str:
    return "'{}'".format(value.replace("'", "''")) if '"' in value or "\\" in value else f'"{value}"'


PATHS, GLOBS, APPLY_TO = SHARED = (_Paths(), _Globs(), _ApplyTo())
