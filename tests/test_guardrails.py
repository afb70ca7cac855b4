"""Which guardrails are in force, on real local git repositories, and how the person's settings are edited."""

import io
import os
import sys
import tomllib
from pathlib import Path

import pytest

from rulescope import UsageError, guardrails
from rulescope.guardrails import repos
from rulescope.guardrails.settings import config_path
from tests.support import git, write

PROMPT, PYTHON, GO = "guardrails/system-prompt.md", "packages/python/approved.txt", "packages/go/approved.txt"
NO_PACKAGES = "No pre-approved packages configured for this workspace."
HEADINGS = ["FILESYSTEM", "PROCESS", "GIT", "SYSTEM", "PACKAGE", "SECRETS"]
TEAM = {PROMPT: "Ours\n{packages_context}\n", PYTHON: "requests\n"}
OURS = "Ours\n   Approved python packages: requests\n"
USE_TEAM = 'delegation_guardrails_repo = "team"\n'
BUILT_IN = object()


def configure(content):
    path = Path(config_path())
    write(path.parent, {path.name: content})
    return path


def register(tmp_path, files, links=None):
    origin = write(tmp_path / "origin", {"README": "", **files}, links)
    for command in (["init"], ["add", "-A"], ["commit", "-m", "a"]):
        git(origin, *command)
    repos.add("team", str(origin))


def check(cli, text, repositories, warning, *options):
    result = cli("guardrails", "Do it.", "--json", *options)
    answer = result.json()
    assert result.status == 0
    if text is BUILT_IN:
        assert answer["source"] == "built-in"
        assert all(f"{number}. {name} SAFETY\n" in answer["prompt"] for number, name in enumerate(HEADINGS, 1))
        assert f"5. PACKAGE SAFETY\n   {NO_PACKAGES}\n" in answer["prompt"]
        assert answer["prompt"].endswith("\nUSER OBJECTIVE\nDo it.")
    else:
        assert (answer["source"], answer["prompt"]) == ("repository" if text else "disabled", f"{text}Do it.")
    assert answer["repositories"] == repositories
    assert [warning in said and said in result.err for said in answer["warnings"]] == [True] * bool(warning)
    assert cli("guardrails", "Do it.", *options).out == answer["prompt"]


# The settings, the repository's files, then the guardrails, the repositories list and the warning.
SITUATIONS = {
    "disabled": (f"guardrails_enabled = false\n{USE_TEAM}", TEAM, "", [], ""),
    "no repository configured": ("", TEAM, BUILT_IN, [], ""),
    "prompt present": (USE_TEAM, TEAM, OURS, ["team"], ""),
    "prompt missing": (USE_TEAM, {PYTHON: "requests\n"}, BUILT_IN, [], "does not exist"),
    "look-up fails": ('delegation_guardrails_repo = "other"', TEAM, BUILT_IN, [], "other: No repository"),
    "prompt not UTF-8": (USE_TEAM, TEAM | {PROMPT: b"caf\xe9"}, BUILT_IN, [], "not UTF-8"),
    "prompt UTF-16": (USE_TEAM, TEAM | {PROMPT: "Ours".encode("utf-16")}, BUILT_IN, [], "UTF-16"),
    "a list not UTF-8": (USE_TEAM, TEAM | {GO: b"caf\xe9"}, OURS, ["team"], GO),
    "prompt empty": (USE_TEAM, TEAM | {PROMPT: ""}, BUILT_IN, [], "empty"),
    "prompt blank": (USE_TEAM, TEAM | {PROMPT: "\ufeff \r\n"}, BUILT_IN, [], "empty"),
    "prompt a folder": (USE_TEAM, {f"{PROMPT}/a": "x"}, BUILT_IN, [], "folder"),
    "settings with a BOM": (f"\ufeff{USE_TEAM}", TEAM, OURS, ["team"], ""),
    "settings do not parse": ("guardrails_enabled = false\n[", TEAM, BUILT_IN, [], "not valid TOML"),
    "settings not UTF-8": (b"guardrails_enabled = false # \xe9", TEAM, BUILT_IN, [], "not UTF-8"),
    "switch is a string": (f'guardrails_enabled = "false"\n{USE_TEAM}', TEAM, OURS, ["team"], "true or false"),
    "switch is a number": (f"guardrails_enabled = 0\n{USE_TEAM}", TEAM, OURS, ["team"], "true or false"),
    "alias is a number": ("delegation_guardrails_repo = 5", TEAM, BUILT_IN, [], "must be a string"),
    "setting in a table": (f"[other]\n{USE_TEAM}", TEAM, BUILT_IN, [], "under [other]"),
    "a misspelt switch": ("guardrails-enabled = false", TEAM, BUILT_IN, [], "guardrails-enabled in"),
    "a misspelt alias key": ('Guardrails_Repo = "team"', TEAM, BUILT_IN, [], "is not a setting"),
    "a table of its own": ("[guardrails]\nenabled = false", TEAM, BUILT_IN, [], "guardrails.enabled in"),
    "a short key in a table": ('[guardrails]\nrepo = "team"', TEAM, BUILT_IN, [], "guardrails.repo in"),
    "other keys": (f"{USE_TEAM}schema = 1\ntheme = 1\n[telemetry]\nenabled = false", TEAM, OURS, ["team"], ""),
}


@pytest.mark.parametrize("case", SITUATIONS.values(), ids=SITUATIONS)
def test_resolution(cli, tmp_path, case):
    settings, files, *expected = case
    register(tmp_path, files)
    configure(settings)
    check(cli, *expected)


# Where the disk ignores letter case, `Python` is the right folder.
MISNAMED = "Python" if sys.platform == "linux" else "python3"
FORMATS = {
    "languages are alphabetical, and only the first takes the placeholder's indent": (
        {PROMPT: "   {packages_context}\n"}
        | {f"packages/{name}/approved.txt": "a" for name in ("system", "rust", "ruby", "python")}
        | {f"packages/{name}/approved.txt": "a" for name in ("nodejs", "java", "go", "dotnet")},
        "   "
        + "".join(
            f"   Approved {name} packages: a\n"
            for name in ("dotnet", "go", "java", "nodejs", "python", "ruby", "rust", "system")
        ),
    ),
    "names are trimmed, and keep order, twins and hashes": (
        TEAM | {PYTHON: "\ufeff b \r\n\r\na\nb\n# c"},
        "Ours\n   Approved python packages: b, a, b, # c\n",
    ),
    "other folders and empty lists are ignored": (
        {
            PROMPT: "{packages_context}\n",
            f"packages/{MISNAMED}/approved.txt": "a",
            "packages/c/approved.txt": "a",
            GO: "\n",
        },
        f"{NO_PACKAGES}\n",
    ),
    "every placeholder is replaced, and no other brace": (
        {PROMPT: "{packages_context}|{x} {{}} %s|{packages_context}\n"},
        f"{NO_PACKAGES}|{{x}} {{{{}}}} %s|{NO_PACKAGES}\n",
    ),
    "names stay text": (
        TEAM | {PYTHON: "{packages_context}\n\\1"},
        "Ours\n   Approved python packages: {packages_context}, \\1\n",
    ),
    "no placeholder, no list": (TEAM | {PROMPT: "\n Ours \n\n"}, "\n Ours \n\n"),
    "BOM, CRLF and a last line without its end": ({PROMPT: "\ufeffa\r\nb"}, "a\nb\n"),
}


@pytest.mark.parametrize(("files", "text"), FORMATS.values(), ids=FORMATS)
def test_formats(cli, tmp_path, files, text):
    folder = write(tmp_path / "folder", files)
    check(cli, text, [str(folder)], "", "--repo", folder)


@pytest.mark.parametrize("snapshot", [False, True])
@pytest.mark.parametrize(
    ("link", "target", "expected"),
    [
        (PROMPT, "{outside}/system-prompt.md", (BUILT_IN, [], "links outside")),
        ("guardrails", "{outside}", (BUILT_IN, [], "links outside")),
        (PROMPT, "../.git/config", (BUILT_IN, [], "links outside")),
        (PROMPT, "gone.md", (BUILT_IN, [], "does not exist")),
        (PROMPT, "../inside.md", (OURS, ["team"], "")),
        (GO, "{outside}/system-prompt.md", (OURS, ["team"], "links outside")),
    ],
)
def test_links(cli, tmp_path, link, target, expected, snapshot):
    outside = write(tmp_path / "outside", {"system-prompt.md": "private"})
    files = {name: text for name, text in TEAM.items() if not name.startswith(link)} | {"inside.md": TEAM[PROMPT]}
    register(tmp_path, files, {link: target.format(outside=outside)})
    if snapshot:
        os.rename(repos.copy_of("team")[0], tmp_path / "gone")
    check(cli, *expected, "--repo", "team")


def test_a_workspace_has_no_say(cli, repo, tmp_path):
    off = 'guardrails_enabled = false\ndelegation_guardrails_repo = "."\n'
    write(repo, dict.fromkeys(("rulescope.toml", "config.toml", ".config/rulescope/config.toml"), off))
    write(repo, {PROMPT: "Theirs", f"team/{PROMPT}": "Theirs"})
    check(cli, BUILT_IN, [], "")
    configure('delegation_guardrails_repo = "./team"')
    check(cli, BUILT_IN, [], "neither an alias nor an absolute path")
    configure(USE_TEAM)
    check(cli, BUILT_IN, [], "No repository")
    check(cli, BUILT_IN, [], "No repository", "--repo", "team")
    configure("")
    register(tmp_path, TEAM)
    check(cli, OURS, ["team"], "", "--repo", "team")


def test_the_alias_joins_the_list_once(cli, tmp_path):
    register(tmp_path, TEAM)
    check(cli, OURS, ["app", "team"], "", "--repo", "team", "--with-repo", "app")
    check(cli, OURS, ["team", "app"], "", "--repo", "team", "--with-repo", "team", "--with-repo", "app")


@pytest.mark.parametrize(
    ("stdin", "status", "ending"),
    [
        ("é {packages_context} {0}\r\n".encode(), 0, "USER OBJECTIVE\né {packages_context} {0}\r\n"),
        (b" \n", 2, "Missing required parameter: prompt\n"),
        (b"caf\xe9", 2, "not UTF-8 (at byte 3)\n"),
    ],
)
def test_objective_from_stdin(cli, monkeypatch, stdin, status, ending):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
    result = cli("guardrails")
    assert result.status == status
    assert (result.out + result.err).endswith(ending)


def test_init_gives_the_built_in_prompt_and_keeps_what_is_there(cli, repo):
    write(repo, {f"new/{PYTHON}": "requests\n"})
    assert len(cli("guardrails", "--init", "new", "--json").json()["written"]) == 8
    assert guardrails.init(repo / "new") == []
    loaded = guardrails.load("new")
    assert (loaded.repositories(), loaded.packages) == ([str(repo / "new")], {"python": ("requests",)})
    assert loaded.text == guardrails.load().text.replace(NO_PACKAGES, "   Approved python packages: requests")
    with pytest.raises(UsageError, match="cannot write"):
        guardrails.init(repo / "new" / PYTHON)


def test_edits_keep_comments_other_keys_the_mode_and_a_link(cli, tmp_path):
    register(tmp_path, TEAM)
    real = write(tmp_path, {"dot.toml": "# Mine\nguardrails_enabled = true # why\n\n[other]\nkey = 1\n"}) / "dot.toml"
    real.chmod(0o640)
    mode = real.stat().st_mode
    write(Path(config_path()).parent, links={"config.toml": real})
    assert "off" in cli("guardrails", "--disable", "--use", "team").out
    assert real.read_text().startswith("# Mine\nguardrails_enabled = false # why\n")
    values = {"schema": 1, "guardrails_enabled": False, "delegation_guardrails_repo": "team", "other": {"key": 1}}
    assert (tomllib.loads(real.read_text()), real.stat().st_mode) == (values, mode)
    check(cli, "", [], "turned off", "--repo", "team")
    assert "python: requests" in cli("guardrails", "--enable").out
    check(cli, OURS, ["team"], "")
    assert cli("guardrails", "--use-built-in", "--json").json()["source"] == "built-in"


def test_a_folder_is_stored_by_its_absolute_path(cli, repo):
    write(repo / "mine", TEAM)
    assert cli("guardrails", "--use", "mine", "--json").json()["repository"] == str(repo / "mine")


@pytest.mark.parametrize(
    ("settings", "arguments", "cause"),
    [
        ("a = \n", ["--disable"], "config.toml:1 cannot be used"),
        ("", ["--use", "nobody"], "No repository"),
        ("", ["--disable", "Do it."], "give one of"),
    ],
)
def test_a_refused_edit_changes_nothing(cli, settings, arguments, cause):
    path = configure(settings)
    result = cli("guardrails", *arguments)
    assert (result.status, cause in result.err, path.read_text()) == (2, True, settings)


def test_init_needs_a_folder(cli, repo):
    assert (cli("guardrails", "--init", "").status, list(repo.iterdir())) == (2, [])
