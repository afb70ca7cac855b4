"""What `rulescope runs` says of real transcripts: rules, steps, usage, differences, the listing and statistics."""

import json

import pytest

from rulescope.core.tokens import count
from tests.support import write
from tests.transcript_support import MEMORY, SCOPED, WORKSPACES, file_away, lay_out, recorded, slug


def only_run(cli):
    (run,) = cli("runs", "--json").json()["runs"]
    return run


def codes(entries):
    return [entry["code"] for entry in entries]


PROJECT = "📋 project rules · CLAUDE.md, docs/a.md, docs/b.md"
EVERYTHING = f"📋 project rules · ~/.claude/CLAUDE.md, CLAUDE.md, docs/a.md, docs/b.md, {MEMORY}"
CODEX = "📋 project rules · ~/.codex/AGENTS.md, AGENTS.md, api/AGENTS.md"
API = "↳ api/x.ts + api/CLAUDE.md, api/c.md, .claude/rules/ts.md"
# The timeline, the last request's tokens, and the number of requests.
RUNS = {
    "claude-rules": (
        [
            EVERYTHING,
            "↳ m/m.py + m/CLAUDE.md",
            API,
            "↳ web/y.py + web/CLAUDE.md",
            "↳ lib/new.py + lib/CLAUDE.md",
            "Compacted",
            "Sent again: .claude/rules/ts.md, m/CLAUDE.md",
            EVERYTHING,
        ],
        31_234,
        5,
    ),
    "claude-parallel": (
        [PROJECT, "↳ web/y.py + web/CLAUDE.md", API, "↳ w/missing.go + w/CLAUDE.md, .claude/rules/go.md"],
        1234,
        5,
    ),
    "claude-agents": (
        ["📋 project rules · AGENTS.md, docs/a.md", "↳ api/d/x.ts + api/AGENTS.md, api/c.md, api/d/AGENTS.md"],
        20_000,
        3,
    ),
    "claude-resumed": (
        [
            "📋 project rules · .claude/rules/r.md, AGENTS.md",
            "Read again: AGENTS.md",
            "Instructions were withdrawn",
            "Compacted",
        ],
        1234,
        3,
    ),
    "codex-cut": ([CODEX, "Compacted", CODEX], 31_234, 5),
    "codex-resumed": (
        ["📋 project rules · (text that matches no file)", "Read again: AGENTS.md", "Instructions were withdrawn"],
        1234,
        3,
    ),
}


@pytest.mark.parametrize("name", RUNS)
def test_timeline_and_usage(cli, repo, home, name):
    lay_out(name, repo, home)
    run, (steps, tokens, requests) = only_run(cli), RUNS[name]
    assert [step["text"] for step in run["steps"]] == [step.format(slug=slug(repo)) for step in steps]
    assert run["chip"] == run["steps"][0]["text"]
    assert (run["usage"]["context_tokens"], run["usage"]["requests"]) == (tokens, requests)
    assert sum(share["tokens"] or 0 for share in run["usage"]["categories"]) == tokens
    shown = cli("runs", "latest").out
    assert all(step["text"] in shown for step in run["steps"])
    assert "PRIVATE" not in shown + cli("runs").out + json.dumps(run)


@pytest.mark.parametrize(("name", "options"), [("claude-agents", ["api/d/x.ts"]), ("codex-cut", ["--cwd", "api"])])
def test_rows_are_those_of_show(cli, repo, home, name, options):
    lay_out(name, repo, home)
    predicted = cli("show", "--agent", name.partition("-")[0], "--json", *options).json()["rules"]
    loaded = [rule for rule in predicted if rule["copies"]]
    assert [{key: rule[key] for key in loaded[0]} for rule in only_run(cli)["rules"]] == loaded


def test_the_ring_marks_estimates_and_what_is_not_known(cli, repo, home):
    lay_out("codex-cut", repo, home)
    usage = only_run(cli)["usage"]
    assert (usage["cached_tokens"], usage["window"], usage["window_estimated"]) == (30_000, 258_400, False)
    shares = {share["key"]: share for share in usage["categories"]}
    assert list(shares) == ["system", "tools", "rules", "skills", "mcp", "conversation"]
    assert [key for key, share in shares.items() if not share["estimated"]] == ["rules", "skills"]
    assert shares["rules"]["tokens"] == count(cli("prompt", "--agent", "codex", "--cwd", "api").out)
    file_away("codex-cut", repo, home, content=recorded("codex-cut", repo, home).replace(b"additional_tools", b"x"))
    assert only_run(cli)["usage"]["categories"][1]["tokens"] is None


API_RULES = WORKSPACES["codex-cut"]["api/AGENTS.md"]
# The files as they are now, and the code, the label and the certainty of each difference.
DIFFERENCES = [
    ("claude-rules", {}, []),
    ("claude-parallel", {}, []),
    ("claude-agents", {}, []),
    ("claude-resumed", {}, []),
    ("codex-cut", {}, []),
    ("claude-rules", {"CLAUDE.md": "MK001\n@docs/a.md\n<!-- not sent -->\n"}, []),
    ("claude-agents", {"AGENTS.md": "New\n@docs/a.md\n"}, [("older", "AGENTS.md", True)]),
    ("claude-rules", {"api/c.md": "New\n"}, [("older", "api/c.md", True)]),
    ("claude-rules", {"CLAUDE.local.md": "New\n"}, [("not-loaded", "CLAUDE.local.md", True)]),
    ("claude-rules", {".claude/rules/a.md": SCOPED.format("py") + "New"}, [("not-loaded", ".claude/rules/a.md", True)]),
    ("claude-rules", {".claude/rules/a.md": SCOPED.format("rs") + "New"}, []),
    ("claude-rules", {"docs/a.md": None}, [("not-expected", "docs/a.md", True)]),
    (
        "claude-rules",
        {".claude/settings.json": '{"claudeMdExcludes": ["**/web/**"]}'},
        [("not-expected", "web/CLAUDE.md", True)],
    ),
    ("codex-cut", {"api/AGENTS.md": API_RULES + "Past the cut\n"}, []),
    ("codex-cut", {"AGENTS.md": "MK001\nedit\n"}, [("older", "AGENTS.md", False)]),
    ("codex-cut", {"~/.codex/AGENTS.md": "MK003\nMore"}, [("older", "~/.codex/AGENTS.md", False)]),
    ("codex-parent", {"AGENTS.md": "MK001\nMore\n"}, [("older", "AGENTS.md", False)]),
    ("codex-parent", {"AGENTS.md": "Rewritten\n"}, [("older", "AGENTS.md", False)]),
    ("codex-parent", {"AGENTS.md": None}, [("not-expected", None, False)]),
    (
        "codex-parent",
        {"AGENTS.override.md": "New\n"},
        [("not-expected", "AGENTS.md", True), ("not-loaded", "AGENTS.override.md", True)],
    ),
]


@pytest.mark.parametrize(("name", "changes", "expected"), DIFFERENCES)
def test_differences(cli, repo, home, name, changes, expected):
    lay_out(name, repo, home, changes)
    assert [(found["code"], found["label"], found["certain"]) for found in only_run(cli)["differences"]] == expected


def test_text_that_matches_no_file_is_said_to_be_so(cli, repo, home):
    lay_out("codex-cut", repo, home, {"AGENTS.md": "Rewritten!\n"})
    run = only_run(cli)
    assert "AGENTS.md" not in [rule["label"] for rule in run["rules"]]
    assert (codes(run["notices"]), run["unattributed_tokens"] > 0) == (["unattributed"], True)


# What is replaced in the transcript, then the notices and whether the rules are known.
FORMATS = [
    ("claude-agents", {"2.1.358": "2.10.0"}, ["newer-version"], True),
    ("claude-agents", {"2.1.358": "2.1.99"}, [], True),
    ("codex-parent", {"0.177.3": "0.200.0-alpha.1"}, ["newer-version"], True),
    ("claude-agents", {'"instructions"': '"other"'}, [], True),
    ("claude-agents", {'"instructions"': '"other"', "2.1.358": "3.0.0"}, ["unknown-format", "newer-version"], False),
    ("claude-agents", {'"files"': '"other"'}, ["unknown-format"], False),
    ("claude-agents", {'"type"': '"kind"', '"cwd"': '"folder"'}, ["unknown-format"], False),
    ("claude-agents", {'"input_tokens"': '"other"'}, ["unknown-usage"], True),
    ("codex-parent", {'"input_tokens"': '"other"'}, ["unknown-usage"], True),
    ("codex-parent", {"world_state": "other"}, ["unknown-format"], False),
    ("codex-parent", {'"text":"MK': '"files":"MK'}, ["unknown-format"], False),
]


@pytest.mark.parametrize(("name", "replacements", "notices", "known"), FORMATS)
def test_versions_and_formats(cli, repo, home, name, replacements, notices, known):
    path = lay_out(name, repo, home)
    for old, new in replacements.items():
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    run = only_run(cli)
    assert (codes(run["notices"]), run["rules_known"]) == (notices, known)
    assert known or ("not known" in cli("runs").out and "No instruction" not in cli("runs", "latest").out)


def test_a_launch_file_reached_again_through_a_link_is_not_sent_again(cli, repo, home):
    path = lay_out("claude-agents", repo, home)
    before = only_run(cli)["rules"]
    again = {"path": str(repo / "link/a.md"), "realPath": str(repo / "docs/a.md"), "content": {"content": "MK002\n"}}
    record = {"type": "attachment", "attachment": {"type": "nested_memory"} | again}
    path.write_bytes(path.read_bytes() + json.dumps(record).encode())
    assert only_run(cli)["rules"] == before


def test_a_transcript_that_cannot_be_placed_is_reported(cli, repo, home):
    file_away("codex", repo, home, content='{"format": 2}\n')
    file_away("codex", repo, home, run="empty", content="")
    answer = cli("runs", "--json").json()
    assert (answer["runs"], codes(answer["notices"])) == ([], ["unknown-format"])
    assert "1 of Codex's transcripts" in cli("runs").out
    assert "1 of Codex's transcripts" in cli("runs", "latest").err
    lay_out("claude-agents", repo, home)
    assert "1 of Codex's transcripts" in cli("runs", "latest").out


def test_codex_usage_from_its_events_alone(cli, repo, home):
    path = lay_out("codex-cut", repo, home)
    path.write_bytes(path.read_bytes().replace(b"token_usage_record", b"other"))
    usage = only_run(cli)["usage"]
    assert (usage["context_tokens"], usage["requests"]) == (31_234, 5)


def test_listing_is_newest_first_and_goes_by_the_recorded_folder(cli, repo, home):
    write(repo, {".git/HEAD": ""})
    file_away("claude-parallel", repo / "api", home, run="below")
    file_away("claude-parallel", f"{repo}-api", home, run="same-project-folder")
    file_away("claude-rules", repo, home, run="before")
    file_away("codex-resumed", repo, home)
    file_away("codex-parent", f"{repo}-two", home)
    listed = cli("runs", "--json").json()["runs"]
    assert [(run["id"][:6], run["cwd"]) for run in listed] == [
        ("below", str(repo / "api")),
        ("01a2ad", str(repo)),
        ("before", str(repo)),
    ]
    for options, ids in (
        (["--agent", "claude"], ["below", "before"]),
        (["--limit", 1], ["below"]),
        (["bef"], ["before"]),
    ):
        assert [run["id"] for run in cli("runs", "--json", *options).json()["runs"]] == ids
    for wrong, cause in ((["be"], "2 runs"), (["same"], "no run"), (["--agent", "cursor"], "cannot read runs")):
        result = cli("runs", *wrong)
        assert (result.status, cause in result.err) == (2, True)


def test_a_long_name_with_an_emoji_and_a_moved_home(cli, tmp_path, home, monkeypatch):
    root = write(tmp_path / ("é😀" + "long" * 50), {"a": ""})
    folder = slug(str(root).replace("😀", "--"))[:200] + "-tott2u"
    write(tmp_path, {f"moved/projects/{folder}/run.jsonl": recorded("claude-rules", root, home)})
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "moved"))
    assert [run["id"] for run in cli("runs", "--json", "--root", root).json()["runs"]] == ["run"]


def test_statistics(cli, repo, home):
    lay_out("claude-rules", repo, home)
    file_away("claude-rules", repo, home, run="again")
    uses = {use["label"]: use for use in cli("runs", "--json").json()["statistics"]}
    figures = {label: (use["scoped"], use["runs"], use["loads"], use["spent_tokens"]) for label, use in uses.items()}
    assert figures["docs/a.md"] == (False, 2, 4, 2 * 5 * count("MK002"))
    # It came after the second request, and the compaction dropped it after the fourth.
    assert figures["web/CLAUDE.md"] == (True, 2, 2, 2 * 2 * count("MK009\n"))
    assert [label for label, use in uses.items() if not use["runs"]] == [".claude/rules/go.md"]
    assert "never fired" in cli("runs").out


def test_a_subagent_counts_in_statistics_and_not_in_the_context(cli, repo, home):
    path = lay_out("claude-agents", repo, home)
    file_away("claude-subagent", repo, home, run="claude-agents/subagents/agent-1")
    path.write_bytes(path.read_bytes() + recorded("claude-subagent", repo, home))
    file_away("codex-parent", repo, home)
    file_away("codex-subagent", repo, home)
    answer = cli("runs", "--json").json()
    assert [(run["agent"], run["usage"]["requests"]) for run in answer["runs"]] == [("codex", 3), ("claude", 3)]
    assert answer["runs"][1]["usage"]["context_tokens"] == 20_000
    assert "w/AGENTS.md" not in [rule["label"] for rule in answer["runs"][1]["rules"]]
    loads = {(use["agent"], use["label"]): (use["runs"], use["loads"]) for use in answer["statistics"]}
    assert (loads["claude", "w/AGENTS.md"], loads["codex", "AGENTS.md"]) == ((1, 1), (1, 2))


def test_a_count_from_before_an_unknown_usage_is_named_as_that(cli, repo, home):
    with lay_out("claude-rules", repo, home).open("a") as transcript:
        transcript.write('{"type": "assistant", "message": 5}\n')
    assert "tokens in an earlier request" in cli("runs", "latest").out
