"""A file that an agent trips on gets a message that names the cause, even where an editor does not show it."""

import pytest

from rulescope.formats.settings import SettingsError, parse_json, parse_toml
from tests.support import write

SKILL, RULE = ".agents/skills/ship/SKILL.md", ".claude/rules/python.md"
NO_BREAK = "Type line {} again. It holds a no-break space, which breaks the header."


@pytest.mark.parametrize(
    ("parse", "text", "line", "cause"),
    [
        (parse_json, '{"a": [1],\n\n}', 1, "a comma before a closing bracket"),
        (parse_json, '{\n// Ours\n"a": 1}', 2, "a comment"),
        (parse_json, '{\n\xa0"a": 1}', 2, "a no-break space"),
        (parse_json, '{"a": "\xa0" "b": 1}', 1, "expecting ',' delimiter"),
        (parse_toml, "\ufeffa = 1\r\nb =\xa02\r\n", 2, "a no-break space"),
        (parse_toml, "a = 1\rb = 2\r", 1, "a line that ends in CR alone"),
    ],
)
def test_settings(parse, text, line, cause):
    with pytest.raises(SettingsError) as error:
        parse(text)
    assert (error.value.line, str(error.value).partition(" (")[2]) == (line, f"{cause})")


@pytest.mark.parametrize(
    ("path", "text", "repair"),
    [
        (SKILL, "---\nname: ship\ndescription:\xa0Ships it.\n---\nTag.\n", NO_BREAK.format(3)),
        (SKILL, "---\rname: ship\rdescription: Ships it.\r---\rTag.\r", "Its lines end in CR alone."),
        (SKILL, "---\nname: ship\ntitle: Ships\xa0it.\n---\nSay:\xa0go.\n", "Give it a header with a `description`."),
        (RULE, '---\ndescription:\xa0Python\npaths: ["*.py"]\n---\nAdd types.\n', NO_BREAK.format(2)),
        (RULE, '---\npaths:\n  -\xa0"*.py"\n---\nAdd types.\n', NO_BREAK.format(3)),
        (RULE, "---\npaths: [“*.py”]\n---\nAdd types.\n", "Write `*.py`."),
    ],
)
def test_headers(path, text, repair, repo, cli):
    write(repo, {"AGENTS.md": "Run the tests.\n", "a.py": "", path: text})
    [finding] = cli("check", "--select", "dropped-item,scope-ignored,dead-glob", "--json").json()["findings"]
    assert finding["repair"].startswith(repair)


def test_our_own_options(repo, cli):
    write(repo, {"rulescope.toml": "version = 1\nbudget =\xa08000\n"})
    assert "rulescope.toml:2: it is not valid TOML (a no-break space)" in cli("check").err
