"""The index of topic rules that AGENTS.md should carry, and the findings where it does not."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulescope.checks.finding import Finding, Fix
from rulescope.checks.layout import topics
from rulescope.checks.layout.document import AGENTS, read
from rulescope.checks.layout.tiers import RULES
from rulescope.checks.layout.topics import Topic
from rulescope.core import paths
from rulescope.core.tokens import counted, quoted
from rulescope.edits.edit import Edit
from rulescope.formats import markdown
from rulescope.formats.guidance import composed
from rulescope.formats.markdown import code_span
from rulescope.workspace.ignored import is_ignored
from rulescope.workspace.snapshot import Snapshot

# Every agent pays for the index at every launch. Past this it competes with the guidance that it points at.
BUDGET_BYTES = 2048
# The findings that the rendered index clears.
CODES = ("unlisted-rule", "dead-rule-listed", "toc-bloat")

_ALWAYS = f"Every file in `{RULES}/` without `paths:` frontmatter applies to all work here; read them.\n"
_LEAD, _HEADING, _RULER = "These load only for matching files:", "| Applies to | Rule |", "| --- | --- |"
_TABLE = f"{_LEAD}\n\n{_HEADING}\n{_RULER}\n"
_ROW = re.compile(r"\| (?>(?:`[^`]++`(?:, )?)+) \| (?>(?:(?:`[^`]++`|[^`|,]+?\.md)(?:, | (?=\|$)))+)\|")


def render(snapshot: Snapshot, directory: str) -> str:
    """The index for a folder's own rules, as Markdown; empty if no rule needs one."""
    return _rendered(topics.of(snapshot, directory))


def _rendered(rules: list[Topic]) -> str:
    always, rows = any(rule.kind == "always" for rule in rules), _rows(rules)
    return "\n".join([*([_ALWAYS] if always else []), *([_TABLE + rows] if rows else [])])


def placed(snapshot: Snapshot, owner: str, lines: range | None = None) -> Fix | None:
    """Puts the index into a folder's AGENTS.md: in the place of these lines (from 0), else of its index, else last.

    An index that is there goes in any case. Lines that a person has added to it stay, and a rule that they name
    is not listed again.
    """
    file = snapshot.read(paths.join(owner, AGENTS))
    if file.flaw or file.real != file.path:
        return None
    encoding = "utf-8-sig" if file.data.startswith(codecs.BOM_UTF8) else "utf-8"
    written = markdown.lines(file.data.decode(encoding))
    old = own_lines(written)
    rules = topics.of(snapshot, owner)
    replaced = {at + 1 for at in (*old, *(lines or ()))}
    by_hand = {name for name, numbers in _naming_lines(snapshot, owner, rules).items() if set(numbers) - replaced}
    rendered = _rendered([rule for rule in rules if rule.name not in by_hand])
    if lines is None:
        lines = range(old[0], old[0]) if old else range(len(written), len(written))
    kept = [(at, line) for at, line in enumerate(written) if at not in old and at not in lines]
    above, below = ("".join(line for at, line in kept if (at < lines.start) == side) for side in (True, False))
    ending = "\r\n" if b"\r\n" in file.data else "\n"
    # A table needs a blank line on each side, unless rows of a person's own follow it.
    parts = [above.rstrip("\r\n"), rendered.rstrip("\n").replace("\n", ending)]
    text = (2 * ending).join(filter(None, parts)) + ending
    if below.strip():
        text += below if below.startswith("|") else ending + below.lstrip("\r\n")
    title = f"{'Update the rules index in' if old else 'Add the rules index to'} {snapshot.workspace.label(file.path)}"
    edit = Edit("rewrite", file.path, text.encode(encoding, errors="replace"))
    return Fix(title, (edit,), automatic=False, replaces=tuple(written[at].rstrip("\r\n") for at in old))


def own_lines(written: Sequence[str]) -> list[int]:
    """The lines (from 0) of an index as `render` writes it, also after a formatter has aligned its table."""
    found: list[int] = []
    in_table = False
    for at, line in enumerate(written):
        text = re.sub(r"-{3,}", "---", " ".join(line.split()))
        in_table = text == _HEADING or (in_table and text.startswith("|"))
        if text in (_ALWAYS.strip(), _LEAD) or (in_table and (text in (_HEADING, _RULER) or _ROW.fullmatch(text))):
            # The blank line between two of its parts is its own too.
            found += [at - 1, at] if found[-1:] == [at - 2] and not written[at - 1].strip() else [at]
    return found


def size(snapshot: Snapshot, directory: str) -> int:
    """The bytes of the rendered index that count against the budget: the lines that name a rule."""
    return len(_rows(topics.of(snapshot, directory)).encode(errors="replace"))


def owner_of(finding: Finding) -> str:
    """The folder whose index a finding with one of `CODES` is about."""
    owner, found, _ = finding.path.rpartition(os.sep + os.path.normpath(RULES) + os.sep)
    return owner if found else os.path.dirname(finding.path)


def findings(snapshot: Snapshot, directory: str) -> Iterator[Finding]:
    for owner in topics.owners(snapshot, directory):
        if not read(snapshot, paths.join(owner, AGENTS)).blank and (rules := topics.of(snapshot, owner)):
            found = list(_findings(snapshot, directory, owner, rules))
            fixes = _fixes(snapshot, owner, rules) if any(finding.code in CODES for finding in found) else ()
            yield from (replace(finding, fixes=fixes) if finding.code in CODES else finding for finding in found)


def _fixes(snapshot: Snapshot, owner: str, rules: list[Topic]) -> tuple[Fix, ...]:
    """The index would publish the names of rules that git ignores."""
    if any(is_ignored(snapshot, rule.path) for rule in rules if rule.kind == "scoped"):
        return ()
    return (fix,) if (fix := placed(snapshot, owner)) else ()


def _findings(snapshot: Snapshot, directory: str, owner: str, rules: list[Topic]) -> Iterator[Finding]:
    path = paths.join(owner, AGENTS)
    agents, named = paths.relative(path, directory), _naming_lines(snapshot, owner, rules)
    command = "rulescope index" if owner == directory else f"rulescope index {paths.relative(owner, directory)}"
    reindex = f"Put the index that `{command}` prints in {agents}."

    def of_kind(kind: str) -> list[tuple[Topic, str]]:
        return [(rule, paths.relative(rule.path, directory)) for rule in rules if rule.kind == kind]

    for rule, label in of_kind("bad"):
        yield Finding(
            "bad-glob",
            "error",
            rule.path,
            f"The glob {quoted(rule.patterns[0])} in {label} {rule.fault}, so the rule is left out of the index.",
            f"Write it relative to the folder that holds .claude, in at most {topics.GLOB_EXPANSIONS} patterns.",
            _line_of(snapshot, rule),
        )
    for rule, label in of_kind("scoped"):
        # A line of UTF-8 text cannot hold every name.
        if rule.name not in named and rule.certain and not re.search("[\r\n\ud800-\udfff]", rule.name):
            message = f"{agents} does not name {label}, so an agent that does not load that folder never finds it."
            yield Finding("unlisted-rule", "error", rule.path, message, reindex, _line_of(snapshot, rule))
    for rule, label in of_kind("retired"):
        if rule.name in named:
            yield Finding(
                "dead-rule-listed",
                "error",
                rule.path,
                f"{agents} names {label} at line {named[rule.name][0]}, but the rule's globs match no file, "
                "so every agent is pointed at a rule that never applies.",
                f"Correct the rule's globs, or take it out of {agents}: `{command}` prints the index without it.",
                _line_of(snapshot, rule),
            )
    lines = read(snapshot, path).text.split("\n")
    numbers = sorted({number for numbers in named.values() for number in numbers})
    spent = sum(len(lines[number - 1].encode()) + 1 for number in numbers)
    always = [named.get(rule.name) for rule, _ in of_kind("always")]
    spelled_out = [numbers[0] for numbers in always if numbers]
    if spent > BUDGET_BYTES:
        if size(snapshot, owner) > BUDGET_BYTES:
            reindex = (
                "Consolidate the path-scoped rules into fewer sets of globs: even a bare index is past the budget."
            )
        message = (
            f"The lines of {agents} that name topic rules cost every agent {spent:,} bytes at launch, "
            f"past the budget of {BUDGET_BYTES:,}."
        )
        yield Finding("toc-bloat", "advisory", path, message, reindex, numbers[0])
    elif 2 * len(spelled_out) > len(always):
        message = (
            f"{agents} names {len(spelled_out)} of {counted(len(always), 'always-on rule')} in every launch, "
            "where one line would cover them all."
        )
        yield Finding("toc-bloat", "advisory", path, message, reindex, min(spelled_out))


def _line_of(snapshot: Snapshot, rule: Topic) -> int:
    text = read(snapshot, rule.path).text
    return text.count("\n", 0, max(0, text.find(rule.patterns[0], max(0, text.find("paths"))))) + 1


def _naming_lines(snapshot: Snapshot, owner: str, rules: list[Topic]) -> dict[str, list[int]]:
    """The lines of AGENTS.md that name each rule: by its path, or by as much of the end of it as is written."""
    by_base: dict[str, list[Topic]] = {}
    for rule in rules:
        by_base.setdefault(composed(os.path.basename(rule.path)), []).append(rule)
    # A glob in the index may end in the name of some rule.
    globs = {_code(pattern) for rule in rules for pattern in rule.patterns if pattern.endswith(".md")}
    named: dict[str, list[int]] = {}
    for number, line in enumerate(read(snapshot, paths.join(owner, AGENTS)).text.split("\n"), 1):
        if ".md" not in line:
            continue
        is_row = line.startswith("|")
        if is_row and (cells := re.match(r"\| (.*?) \|(.*)", line)):
            line = ", ".join(cell for cell in cells[1].split(", ") if cell not in globs or ".md" not in cells[2])
            line += f" |{cells[2]}"
        line = composed(line.replace("\\|", "|"))
        for base in (base for base in by_base if base in line):
            for found in re.finditer(rf"(?<![\w.-]){re.escape(base)}(?![\w-]|\.\w)", line):
                for rule in _meant(by_base[base], line[: found.end()]):
                    # Outside a table, README.md means the file beside AGENTS.md, not a rule of that name.
                    is_bare = not line.endswith("/", 0, found.start())
                    if is_row or not is_bare or not snapshot.exists(paths.join(owner, base)):
                        named.setdefault(rule.name, []).append(number)
    return named


def _meant(namesakes: list[Topic], text: str) -> list[Topic]:
    """Of the rules with one file name, those that the path at the end of the text stands for."""
    for rule in sorted(namesakes, key=lambda rule: -len(rule.name)):
        before = text.removesuffix(composed(rule.name))
        if before != text and re.search(r"(?:^|[^\w./-]|(?<![\w.-])\./|(?<![\w-])rules/)\Z", before[-8:]):
            return [rule]
    # With no folder written, any rule of that name may be meant. With another folder, another file is.
    base = composed(os.path.basename(namesakes[0].path))
    return [] if text.removesuffix(base).endswith("/") else namesakes


def _rows(rules: list[Topic]) -> str:
    rows: dict[str, list[str]] = {}
    for rule in rules:
        if rule.kind == "scoped":
            is_plain = re.fullmatch(r"[^\W_]+(?:[_ ./-][^\W_]+)*", rule.name)
            rows.setdefault(", ".join(map(_code, rule.patterns)), []).append(
                rule.name if is_plain else _code(rule.name)
            )
    return "".join(f"| {patterns} | {', '.join(sorted(names))} |\n" for patterns, names in sorted(rows.items()))


def _code(text: str) -> str:
    """A code span in a table's cell, in which the text can be neither markup nor an import."""
    return code_span(re.sub(r"[\r\n]+", " ", text).replace("|", "\\|"))
