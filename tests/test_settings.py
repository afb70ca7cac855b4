"""What settings and variables do to the answers that users see, and where an administrator's files are."""

import pytest

from rulescope.agents import Target
from rulescope.analysis.run import Run
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, absolute, memory, start

KIT = "~/.gemini/extensions/kit"
WORKTREE = ".claude/worktrees/w"


@pytest.mark.parametrize(
    ("agent", "files", "sent", "notes"),
    [
        (
            "gemini",
            {f"{KIT}/gemini-extension.json": '{"name": "kit", "version": "1.0.0"}', f"{KIT}/GEMINI.md": "Kit."},
            [f"{KIT}/GEMINI.md"],
            [],
        ),
        (
            "gemini",
            {".gemini/settings.json": '{"context": {"includeDirectories": ["$HOME/s"]}}', "~/s/GEMINI.md": "Shared."},
            ["~/s/GEMINI.md"],
            [],
        ),
        (
            "gemini",
            {".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"],}}', "AGENTS.md": "A."},
            [],
            ["does not start"],
        ),
        (
            "opencode",
            {"opencode.json": '{"instructions": ["{file:./which.txt}"]}', "which.txt": "a.md\n", "a.md": "A."},
            ["a.md"],
            [],
        ),
        ("codex", {"~/.codex/config.toml": 'profile = "a"'}, [], ["only --profile"]),
        ("codex", {"~/.codex/config.toml": 'model_context_window = "5"'}, [], ["wrong type"]),
    ],
)
def test_what_settings_send_and_what_is_said_of_them(agent, files, sent, notes):
    run = start(agent, files)
    assert [rule.label for rule in run.launch.rules] == sent
    assert all(words in note.text for words, note in zip(notes, run.report().notes, strict=True))


def test_a_worktrees_own_file_stays_out_of_the_main_checkouts_run():
    run = start("claude", {f"{WORKTREE}/CLAUDE.md": "W.", f"{WORKTREE}/src/CLAUDE.md": "Src."})
    assert [rule.label for rule in run.read(f"{WORKTREE}/src/a.ts").rules] == [f"{WORKTREE}/src/CLAUDE.md"]


@pytest.mark.parametrize(
    ("agent", "files", "env", "window"),
    [
        ("claude", {"~/.claude/settings.json": '{"model": "claude-sonnet-4-5"}'}, {}, 200_000),
        # With this, Codex itself reports a window of nothing, which no ring can show.
        ("codex", {"~/.codex/config.toml": "model_context_window = 0"}, {}, 258_400),
        ("codex", {"~/.codex/config.toml": "model_context_window = 1"}, {}, 1),
        ("codex", {".codex/config.toml": "model_context_window = 60000"}, {}, 258_400),
        ("copilot-cli", {}, {"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "50000"}, 200_000),
        ("copilot-cli", {}, {"COPILOT_PROVIDER_BASE_URL": "x", "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "many"}, 128_000),
    ],
)
def test_the_window(agent, files, env, window):
    assert start(agent, files, env=env).report().window == window


def test_codexs_memory_has_a_row_of_unknown_size_only_when_it_is_on():
    files = {"~/.codex/memories/memory_summary.md": "Remember."}
    rows = [
        [(item.tokens, item.reason.certain) for item in start("codex", both).report().items if item.name == "memories"]
        for both in (files, files | {"~/.codex/config.toml": "features.memories = true"})
    ]
    assert rows == [[], [(None, False)]]


@pytest.mark.parametrize(
    ("agent", "platform", "path"),
    [
        ("claude", "darwin", "Library/Application Support/ClaudeCode/managed-settings.json"),
        ("claude", "win32", "Program Files/ClaudeCode/managed-settings.json"),
        ("codex", "darwin", "etc/codex/managed_config.toml"),
        ("codex", "win32", "ProgramData/OpenAI/Codex/config.toml"),
        ("codex", "win32", "ProgramData/OpenAI/Codex/requirements.toml"),
        ("copilot-cli", "darwin", "Library/Application Support/GitHubCopilot/managed-settings.json"),
        ("copilot-cli", "win32", "Program Files/GitHubCopilot/managed-settings.json"),
        ("gemini", "darwin", "Library/Application Support/GeminiCli/settings.json"),
        ("gemini", "win32", "ProgramData/gemini-cli/settings.json"),
    ],
)
def test_the_administrators_file_on_each_system(agent, platform, path):
    env, reader = {"RULESCOPE_SYSTEM_ROOT": absolute("~/disk")}, memory({f"~/disk/{path}": "{ broken"})
    snapshot = open_workspace([ROOT], home=HOME, env=env, reader=reader)
    report = Run(Target(agent, platform), snapshot.fresh).report()
    assert {note.path for note in report.notes} == {absolute(f"~/disk/{path}")}
