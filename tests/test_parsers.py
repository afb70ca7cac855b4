"""Every parser, fed pieces of its own syntax in any order. `FUZZ=20000 pytest` on this file searches at random."""

import json
import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rulescope
from rulescope import agents
from rulescope.agents.claude import syntax as claude
from rulescope.agents.claude.imports import markdown_imports
from rulescope.agents.coddy import go_template
from rulescope.agents.coddy import syntax as coddy
from rulescope.agents.coddy.config import parse_config
from rulescope.agents.coddy.go_template_syntax import TemplateError
from rulescope.agents.coddy.mentions import find_mentions
from rulescope.agents.copilot import vscode
from rulescope.agents.copilot_cli import syntax as copilot_cli
from rulescope.agents.gemini import syntax as gemini
from rulescope.analysis.run import Run
from rulescope.checks.config import ConfigError, read_config
from rulescope.checks.engine import check
from rulescope.checks.layout.document import Document
from rulescope.core import tokenizer, tokens
from rulescope.core.limits import LimitError
from rulescope.formats import globs, intent, markdown
from rulescope.formats.fields import split_header
from rulescope.formats.headers import parse_yaml, split_commas
from rulescope.formats.settings import SettingsError, parse_jsonc, parse_toml
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, memory
from tests.test_following import Followed

FUZZ = int(os.environ.get("FUZZ", "0"))


def examples(number):
    """`number` seeded examples, or when fuzzing, a like share of random ones."""
    return settings(
        max_examples=number * FUZZ // 50 or number, derandomize=not FUZZ, suppress_health_check=list(HealthCheck)
    )


def soup(words, *more, most=14):
    pieces = [*words.split(), *more, " ", " ", "\n", "\n", "\r\n", "\r", "\t", "\ufeff", "\0", "é", "İ", "🍐", "\u2028"]
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


GLOB = "* ** **/ / ? [ ] [! [^ [a-c] [z-a] [[:alpha:]] { } {a,b} , \\ ! # . .. a B src .ts ( ) | @("
KEYS = ("paths: ", "globs: ", "applyTo: ", "description: ", "alwaysApply: ", "excludeAgent: ", "\n  - ", "\n- ", "? ")
patterns = soup(GLOB, most=7)
yaml_texts = soup(f"{GLOB} ' \" : &x *x > !!int !!set !!binary !!omap !!merge !t << --- true 1 ~", *KEYS * 3, "&x ")
headers = st.builds("---\n{}{}\n---\nBody.".format, st.sampled_from(KEYS), yaml_texts) | yaml_texts.map("---\n".__add__)
prose = soup('@ @a.md @b/c.md @~/d a . ` ``` ~~~ <!-- --> <b> [ ]( ) > \\ " * | # #file: :1-2 ../ ---', "- ", "    ")
names = st.lists(st.sampled_from(["a", "B", "b", "src", ".ts", "a.ts", "é", "İ", "[", "a b"]), min_size=1, max_size=3)
words = st.sampled_from(["", "a", "../a", "~/", "/", "\0", "\ud800", "**", "[", "//", ",]", "/*", "Read(/)", "*.md"])
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2**70) | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=3,
)


def snapshot_of(files):
    return open_workspace([ROOT], home=HOME, env={}, reader=memory(files))


DIALECTS = {
    "plain": globs.anchored,
    "gitignore": globs.gitignore,
    "permissions": claude.permission_glob,
    "doublestar": coddy.doublestar,
    "copilot-cli": copilot_cli.glob,
    "vscode": lambda written: vscode.matcher(written, "/src/a"),
}


@examples(50)
@given(st.lists(patterns, max_size=2).map(tuple), names.map("/".join))
def test_the_shortcut_never_rules_out_a_path_that_a_pattern_matches(written, path):
    for name, dialect in DIALECTS.items():
        with suppress(LimitError):
            glob = dialect(written)
            assert glob.matches(path) == bool(glob.test(path)), name


@examples(50)
@given(headers)
def test_any_header_is_read_or_is_past_a_limit(text):
    with suppress(LimitError):
        assert text.endswith(split_header(text, may_stay_open=True)[1])
        assert text.endswith(claude.read_memory(text).body.lstrip("\n"))
        assert vscode.read_instructions(text).body in text
        assert coddy.parse_rule(text).body.replace("\r", "") in text.replace("\r", "")
        assert all(isinstance(pattern, str) for pattern in copilot_cli.read_header(text).patterns)
    for header in intent.headers(text):
        assert all(header.patterns()) and header.always in (True, False, None) and header.description != ""
        assert text.endswith(intent.body(text))


@examples(50)
@given(yaml_texts, st.sampled_from(["", "rules:\n  systems: ", "instructions:\n  files:\n  - ", "prompts: "]))
def test_any_yaml_gives_a_value_or_its_error(text, lead):
    with suppress(LimitError):
        parsed = parse_yaml(text)
        assert parsed.error is None or parsed.value is None
    with suppress(LimitError, SettingsError):
        assert all(entry.line > 0 for entry in parse_config(lead + text).instruction_files)
    assert re.sub(r"[\s,]", "", "".join(split_commas(text, brackets=True))) == re.sub(r"[\s,]", "", text)


def test_only_the_three_line_endings_of_an_editor_end_a_line():
    written = ["a\r\n", "b\r", "\r\n", "\ufeffc\f\v\x1c\x85\u2028\ud800\0\n", "\n", "d"]
    assert markdown.lines("".join(written)) == written


@examples(50)
@given(prose)
def test_an_import_is_found_where_it_is_written(text):
    lines = markdown.lines(text)
    assert "".join(lines) == text
    assert all(1 <= found.line <= len(lines) for found in markdown_imports(text))
    for at, found in gemini.at_words(text):
        assert text.startswith(found.written, at) and lines[found.line - 1].startswith(found.written, found.column)
    for found in (*(found for _, found in copilot_cli.at_paths(text)), *vscode.references(text)):
        assert text.split("\n")[found.line - 1].startswith(found.written, found.column) or "`" in text
    assert all(reading.path in text for mention in find_mentions(text) for reading in mention.readings)
    assert all(name in text for name in claude.mentions(text))
    assert len(claude.read_memory(text).text) <= len(text)
    document = Document(text.encode())
    assert all(document.written(line.number).strip() for line in document.lines)


@examples(50)
@given(soup('{{ {{ }} }} {{- -}} {{end}} {{else}} if range with eq not len . .A .B $x := = | ( ) " ` /* */ 1 \\ "a"'))
def test_any_template_renders_or_is_refused(source):
    with suppress(TemplateError):
        assert go_template.render(source, {"A": "a", "B": ""}).text == source or "{{" in source


@examples(30)
@given(values, st.sampled_from(["", "// a\n", "/* , ] */", "\r\n"]))
def test_comments_and_a_trailing_comma_change_no_value(value, comment):
    assert parse_jsonc(f"\ufeff{comment}[{json.dumps(value)},{comment}]{comment}") == [value]


OPTIONS = "agents start-folders budget select ignore exclude ignore-paths version Ignore budget.claude ignore-paths.a"


@examples(50)
@given(st.sampled_from(OPTIONS.split()), values.map(json.dumps) | soup('[ ] " \' , = { } "claude" "layout" 8k 1.5 nan'))
def test_any_options_are_taken_or_refused_with_a_line(key, value):
    text = f"{key} = {value}"
    try:
        read_config(snapshot_of({"rulescope.toml": text}), ROOT)
    except ConfigError as error:
        assert error.cause and (error.line or 0) <= text.count("\n") + 1
    with suppress(SettingsError):
        assert repr(parse_toml(text)) == repr(tomllib.loads(text))


SETTINGS = {
    ".claude/settings.json": "claudeMdExcludes permissions/deny autoMemoryDirectory env enabledPlugins",
    ".gemini/settings.json": "context/fileName context/includeDirectories context/memoryBoundaryMarkers",
    "opencode.json": "instructions",
    ".vscode/settings.json": "chat.instructionsFilesLocations rulescope.projectRules.nested",
    "config.yaml": "instructions/files rules/systems prompts/dir prompts/agent_prompt",
}
RULES = (".claude/rules/r.md", ".cursor/rules/r.mdc", ".github/instructions/r.instructions.md", "src/GEMINI.md")


@examples(10)
@given(headers, prose, st.data())
def test_every_agent_and_check_answers_for_any_files(header, text, data):
    files = dict.fromkeys(RULES, header + text) | dict.fromkeys(("AGENTS.md", "CLAUDE.md", "README.md"), text)
    for name, keys in SETTINGS.items():
        value = data.draw(st.lists(words, max_size=2) | values)
        for key in reversed(data.draw(st.sampled_from(keys.split())).split("/")):
            value = {key: value}
        files[name] = json.dumps(value)
    snapshot = snapshot_of(files | {"a.md": text, "src/a.ts": "", ".gitignore": data.draw(patterns)})
    for target in agents.every_agent():
        run = Run(target, lambda: snapshot)
        run.read("src/a.ts")
        run.say(text)
        assert {"AGENTS.md", *RULES} <= {rule.label for rule in run.report(whole_workspace=True).rules}
    assert all(finding.message and finding.repair for finding in check(snapshot, ROOT))


@pytest.mark.parametrize(
    ("text", "place"),
    [("@docs/a.md\n@docs", (2, 0)), ("@docs.md @docs", (1, 9)), ("me@docs\n_@docs_", (2, 1)), ("a\n@docs#b", (2, 0))],
)
def test_an_import_is_not_placed_inside_a_longer_word(text, place):
    assert [(found.line, found.column) for found in markdown_imports(text) if found.name == "docs"] == [place]


def places(value):
    """Each list or table within a record, with each of its keys."""
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


@pytest.mark.parametrize("name", ["claude-rules", "claude-agents", "codex-cut"])
def test_a_transcript_is_read_whatever_its_fields_hold(name, repo, home):
    run = Followed(name, repo, home)

    @examples(10)
    @given(st.lists(st.tuples(st.integers(0, 10_000), values), min_size=1, max_size=20))
    def read_with(changes):
        records = [json.loads(line) for line in run.whole.splitlines()]
        found = places(records)
        for at, value in changes:
            holder, key = found[at * 7919 % len(found)]
            holder[key] = value
        run.holding(b"")
        run.holding("".join(json.dumps(record) + "\n" for record in records).encode())
        run.history.listing()
        run.holding(b"")
        assert run.holding(run.whole) == run.finished

    read_with()


def test_a_long_text_counts_the_same_in_pieces():
    text = "Don't ship it,  ever.\n\n" * 50_000
    assert len(tokenizer._pieces(text)) > 1
    assert tokens.count(text) == 50_000 * tokens.count("Don't ship it,  ever.\n\n")


def test_no_pattern_has_a_possessive_group():
    """Python before 3.11.5, which Debian 12 has, gives wrong matches for one."""
    sources = Path(rulescope.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if re.search(r"\)[*+?]\+", path.read_text(encoding="utf-8"))] == []
