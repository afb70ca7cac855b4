"""The checkouts that CI and containers make: partial, sparse, with CRLF, without git's help, and without a home."""

import os

import pytest

from tests.support import WINDOWS, git, write

RULE = "- Weigh every crate before it ships, and note the weight in the ledger.\n"
MORE = "- Seal each crate with tape, and sign the tape.\n"
SKILL = "---\nname: ship\ndescription: Ships a crate.\n---\nShip it.\n"
FIRST = {
    "AGENTS.md": f"{RULE}\nSee [the guide](docs/guide.md).\n",
    "CLAUDE.md": "@AGENTS.md\n@docs/style.md\n",
    "docs/guide.md": "A guide.\n",
    "docs/style.md": "- Keep lines short.\n",
    "api/AGENTS.md": "- Answer in JSON.\n",
    "api/CLAUDE.md": "@AGENTS.md\n",
    "web/AGENTS.md": "- Use the design tokens.\n",
    ".claude/rules/api.md": "---\npaths: api/**\n---\n- Version each route.\n",
    ".claude/skills/ship/SKILL.md": SKILL,
    "src/a.py": "",
}


def commit(folder, files):
    git(write(folder, files), "add", "-A")
    git(folder, "commit", "-qm", "Change")


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A repository whose last commit adds to AGENTS.md and to api/AGENTS.md."""
    folder = tmp_path_factory.mktemp("origin")
    git(folder, "init", "-q")
    git(folder, "config", "uploadpack.allowFilter", "true")
    commit(folder, FIRST)
    commit(folder, {name: FIRST[name] + MORE for name in ("AGENTS.md", "api/AGENTS.md")})
    return folder


@pytest.fixture
def clone(origin, repo):
    return lambda *options: git(repo, "clone", "-q", *options, origin.as_uri(), ".")


def keep_only(repo, folder):
    git(repo, "sparse-checkout", "init", "--cone")
    git(repo, "sparse-checkout", "set", folder)


def changes(result):
    return {rule["path"]: rule["change"] for agent in result.json()["agents"] for rule in agent["rules"]}


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_what_a_partial_clone_lacks_is_not_known_until_it_is_fetched(kind, clone, repo, cli):
    clone(f"--filter={kind}")
    for command in (["diff", "HEAD~1"], ["check", "--since", "HEAD~1"]):
        result = cli(*command)
        assert (result.status, result.out) == (2, "")
        assert "at HEAD~1 is not known, since this partial clone lacks it" in result.err
    git(repo, *result.err.split("`")[1].split()[1:])
    assert changes(cli("diff", "HEAD~1", "--json")) == {"AGENTS.md": "changed", "api/AGENTS.md": "changed"}


def test_a_shallow_clone_says_how_to_fetch_the_revision(clone, repo, cli):
    clone("--depth=1")
    result = cli("diff", "HEAD~1")
    assert (result.status, result.out) == (2, "")
    git(repo, *result.err.split("`")[1].split()[1:])
    assert changes(cli("diff", "HEAD~1", "--json")) == {"AGENTS.md": "changed", "api/AGENTS.md": "changed"}


@pytest.mark.parametrize("options", [[], ["--filter=blob:none"]], ids=["whole", "partial"])
def test_a_sparse_checkout_is_not_taken_for_a_loss_of_files(options, clone, repo, cli):
    clone("--sparse", *options)
    keep_only(repo, "src")
    result = cli("check", "--json")
    assert result.status == 0 and "broken-" not in result.out
    assert "This sparse checkout leaves out 4 instruction files" in result.err
    assert cli("check", "--since", "HEAD").out == ""
    assert cli("diff", "HEAD").out == "No agent's instructions have changed since HEAD.\n"
    git(repo, "diff", "--stat", "HEAD~1")
    result = cli("diff", "HEAD~1", "--json", "--agent", "claude")
    assert changes(result) == {"AGENTS.md": "changed"}
    [unknown] = result.json()["agents"][0]["unknown"]
    assert unknown["path"] == "api/AGENTS.md" and "It has changed, but is outside" in unknown["text"]


def test_a_repair_in_a_sparse_checkout_keeps_what_it_cannot_see(clone, repo, cli):
    clone()
    cli("check", "--select", "unlisted-rule", "--fix", "--pick", "unlisted-rule")
    assert "api.md" in (repo / "AGENTS.md").read_text()
    commit(repo, {})
    keep_only(repo, "src")
    cli("check", "--select", "layout,delivery", "--fix")
    assert git(repo, "status", "--porcelain") == ""
    assert sorted(os.listdir(repo)) == [".git", "AGENTS.md", "CLAUDE.md", "src"]
    assert (cli("index").status, cli("sync").status) == (2, 2)


def test_an_agent_in_a_sparse_checkout_gets_only_what_is_there(clone, cli):
    clone("--sparse")
    assert [note["code"] for note in cli("show", "--agent", "claude", "--json").json()["notes"]] == ["broken-import"]
    for command in ("show", "prompt", "list", "compare", "who api/AGENTS.md"):
        assert cli(*command.split(), "--agent", "claude").err.count("This sparse checkout leaves out 8 files") == 1


def test_a_checkout_with_crlf_shows_no_more_growth_than_there_is(clone, repo, cli):
    clone("--config", "core.autocrlf=true")
    (repo / "AGENTS.md").write_bytes((repo / "AGENTS.md").read_bytes().replace(b"ledger", b"manual"))
    [codex] = cli("diff", "HEAD", "--json", "--agent", "codex").json()["agents"]
    assert (codex["rules"][0]["text_changed"], codex["tokens"]) == (True, {"gained": 0, "lost": 0})
    write(repo, {"patch": cli("check", "--select", "layout", "--dry-run", "--pick", "unlisted-rule").out})
    git(repo, "apply", "patch")
    assert cli("check", "--select", "layout").status == 0
    assert (text := (repo / "AGENTS.md").read_bytes()).count(b"\n") == text.count(b"\r\n")


def test_sync_makes_the_same_commit_from_a_checkout_with_crlf(origin, tmp_path, cli):
    trees = set()
    for converts in ("true", "false"):
        git(tmp_path, "clone", "-q", "--config", f"core.autocrlf={converts}", origin.as_uri(), converts)
        write(folder := tmp_path / converts, {"rulescope.toml": 'agents = ["claude", "cursor", "qwen"]\n'})
        assert cli("sync", folder).status == 0
        git(folder, "add", "-A")
        trees.add(git(folder, "write-tree"))
    assert len(trees) == 1 and git(origin, "rev-parse", "HEAD^{tree}") not in trees


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, "'. To add an exception"),
        ({"PATH": ""}, "not installed, or not on PATH"),
    ],
    ids=["another user's", "no git"],
)
def test_without_gits_help_what_is_ignored_stays_out(variables, cause, repo, cli, monkeypatch):
    files = {"AGENTS.md": RULE, "CLAUDE.md": "@AGENTS.md\n", ".gitignore": "build/\n", "lib/.gitignore": "/out\n"}
    git(write(repo, files | {"build/x/AGENTS.md": MORE, "lib/out/AGENTS.md": MORE}), "init")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    result = cli("check", "--select", "layout,delivery", "--fix")
    assert (result.status, result.out, os.listdir(repo / "build/x")) == (0, "", ["AGENTS.md"])
    assert cause in result.err and cause in cli("compare").err and cause in cli("sync").err
    write(repo, {"lib/AGENTS.md": MORE})
    assert [finding["path"] for finding in cli("check", "--json").json()["findings"]] == ["lib/AGENTS.md"]


@pytest.mark.skipif(WINDOWS, reason="every Windows user has a profile")
def test_a_user_with_no_home_leaves_nothing_in_the_repository(repo, cli, monkeypatch):
    def nobody(uid):
        raise KeyError(uid)

    monkeypatch.delenv("HOME")
    monkeypatch.setattr("pwd.getpwuid", nobody)
    write(repo, {"AGENTS.md": f"{RULE}Counted nowhere else: {repo}\n", "~/.codex/AGENTS.md": MORE})
    assert [rule["label"] for rule in cli("show", "--agent", "codex", "--json").json()["rules"]] == ["AGENTS.md"]
    assert cli("guardrails", "Ship it.").out.rstrip().endswith("Ship it.")
    assert [cli(*command.split()).status for command in ("repos list", "runs")] == [0, 0]
    assert "has no home folder" in cli("guardrails", "--status").out
    for command in (["guardrails", "--disable"], ["repos", "add", "team", repo]):
        assert "has no home folder" in cli(*command).err
    assert os.listdir(repo / "~") == [".codex"]
