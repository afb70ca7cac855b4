"""Real runs in the panel, over the protocol."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from lsprotocol import types

from rulescope.api import transcripts
from rulescope.api.workspace import snapshot_of
from rulescope.transcripts.claude import ClaudeParser
from tests.lsp.language_client import Client
from tests.lsp.test_protocol import connect, shown
from tests.support import write
from tests.transcript_support import file_away, lay_out


class Viewer(Client):
    def allow(self, allowed=True):
        state = {"activeFile": None, "unsaved": [], "trusted": True, "readsTranscripts": allowed}
        self.notify("rulescope/editorState", state)

    def panel(self, wanted):
        return self.next("rulescope/panel", lambda got: wanted(got["panel"]))["panel"]

    def show(self, run="latest"):
        self.allow()
        self.notify("rulescope/selectRun", {"run": str(run)})
        return self.panel(lambda panel: "A real run" in panel["timeline"]["tooltip"])


@pytest.fixture
def view(repo):
    viewers = []
    yield lambda: viewers.append(Viewer(repo, watchesFolders=True)) or viewers[-1]
    for viewer in viewers:
        viewer.close()
        assert "PRIVATE" not in json.dumps(viewer.seen)


def titles(panel):
    return [step["title"] for step in panel["timeline"]["steps"]]


def test_nothing_is_read_before_the_user_allows_it(view, repo, home, monkeypatch):
    lay_out("claude-rules", repo, home)
    made, real = [], transcripts.History
    monkeypatch.setattr(transcripts, "History", lambda workspace: made.append(workspace) or real(workspace))
    viewer = view()
    viewer.notify("rulescope/selectRun", {"run": "latest"})
    viewer.notify("rulescope/showAcrossRuns", {"visible": True})
    assert ["consent" in choice for choice in viewer.request("rulescope/runs", {})] == [False, True]
    panel = viewer.request("rulescope/panel", {})
    assert (panel["timeline"]["label"], panel["acrossRuns"]["groups"], made) == ("Simulation", [], [])

    viewer.allow()
    rows = viewer.panel(lambda panel: panel["acrossRuns"]["groups"])["acrossRuns"]["groups"][0]["children"]
    described = {row["label"]: row["description"] for row in rows}
    assert described[".claude/rules/go.md"] == "never fired"
    assert re.fullmatch(r"≈\d+ tokens · fired once in 1 of 1 run", described["web/CLAUDE.md"])
    viewer.allow(False)
    assert viewer.panel(lambda panel: panel["timeline"]["playable"])["acrossRuns"]["groups"] == []
    assert len(made) == 1


def test_a_run_is_followed_as_it_grows_and_outlives_its_file(view, repo, home, cli):
    path = lay_out("claude-rules", repo, home)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:3]))
    viewer = view()
    panel = viewer.show(path)
    assert (titles(panel)[0], panel["ring"]["label"]) == ("The rules at launch are not known", "?")
    assert panel["timeline"]["comparison"] is None

    with path.open("ab") as file:
        file.writelines(lines[3:])
    viewer.happened(path)
    panel = viewer.panel(lambda panel: "Compacted" in titles(panel))
    run = cli("runs", "--json").json()["runs"][0]
    assert titles(panel)[0] == run["chip"]
    arrivals = {step["title"]: [rule["label"] for rule in step["rules"]] for step in panel["timeline"]["steps"]}
    assert "api/CLAUDE.md" in arrivals["api/x.ts"]
    assert f"{run['usage']['context_tokens']:,} tokens" in panel["ring"]["footnotes"][0]
    assert not panel["ring"]["summary"].startswith("≈")
    assert {row["title"]: row["tokens"][0] for row in panel["ring"]["categories"]}["Rules"] == "≈"
    assert panel["report"]["agent"] == "claude"
    assert panel["timeline"]["comparison"]["differences"] == []

    write(repo, {"CLAUDE.md": "New\n@docs/a.md\n"})
    viewer.happened(repo / "CLAUDE.md")
    panel = viewer.panel(lambda panel: panel["timeline"]["comparison"]["differences"])
    assert panel["timeline"]["comparison"]["differences"][0]["text"] == "This run has an older CLAUDE.md."

    path.unlink()
    viewer.happened(path)
    assert titles(viewer.panel(lambda panel: "is gone" in json.dumps(panel["notes"])))[0] == run["chip"]
    viewer.notify("rulescope/selectAgent", {"agent": "codex"})
    viewer.panel(lambda panel: panel["timeline"]["playable"])


def test_the_latest_is_followed_from_one_agent_to_another(view, repo, home):
    older = lay_out("claude-rules", repo, home)
    viewer = view()
    assert viewer.show()["timeline"]["label"] == "Claude Code, latest run"
    newer = lay_out("codex-parent", repo, home)
    newer.write_bytes(newer.read_bytes().replace(b'"2026-', b'"2027-'))
    viewer.notify("rulescope/refresh", {})
    panel = viewer.panel(lambda panel: panel["timeline"]["label"] == "Codex, latest run")
    assert {row["title"]: row["tokens"] for row in panel["ring"]["categories"]}["Rules"].isdecimal()
    choices = viewer.request("rulescope/runs", {})
    assert [choice["value"] for choice in choices] == [None, "latest", str(newer), str(older)]
    assert [choice["current"] for choice in choices] == [False, True, False, False]


def test_a_codex_run_is_matched_again_when_its_file_changes_back(view, repo, home):
    lay_out("codex-parent", repo, home, {"AGENTS.md": "Other\n"})
    viewer = view()
    assert "matches no file" in titles(viewer.show())[0]
    write(repo, {"AGENTS.md": "MK001\n"})
    viewer.happened(repo / "AGENTS.md")
    assert viewer.panel(lambda panel: titles(panel)[0].endswith("AGENTS.md"))["notes"] == []


def test_across_runs_follows_a_subagent_into_its_new_folder_and_spares_a_new_rule(view, repo, home):
    path = lay_out("claude-agents", repo, home)
    write(repo, {".claude/rules/new.md": "---\npaths: a\n---\nNew"})
    viewer = view()
    viewer.allow()
    viewer.notify("rulescope/showAcrossRuns", {"visible": True})
    [before] = viewer.panel(lambda panel: panel["acrossRuns"] and panel["acrossRuns"]["groups"])["acrossRuns"]["groups"]
    described = {row["label"]: row["description"] for row in before["children"]}
    assert described[".claude/rules/new.md"] == "newer than every run"

    subagent = file_away("claude-subagent", repo, home, run="claude-agents/subagents/agent-1")
    folder = path.with_suffix("")
    [watch] = ClaudeParser.watches(snapshot_of(str(repo)).workspace)
    heard = {each for pattern in watch.patterns for each in Path(watch.folder).glob(pattern)}
    assert {subagent, subagent.parent, folder} <= heard
    viewer.happened(folder, "created")
    assert viewer.next("rulescope/watchFolder")["uri"] == folder.as_uri()
    viewer.panel(lambda panel: panel["acrossRuns"]["groups"] != [before])
    viewer.allow(False)
    assert viewer.next("rulescope/watchFolder") == {"uri": folder.as_uri(), "watch": False}


def test_an_unknown_format_is_never_shown_as_no_rules(view, repo, home):
    file_away("claude-rules", repo, home, content=b'{"kind": "new"}\n')
    panel = view().show()
    assert titles(panel) == ["The rules at launch are not known"]
    assert "does not know the format" in panel["notes"][0]["text"]


def test_a_window_that_is_not_known_gives_no_percentage(view, repo, home):
    path = lay_out("claude-rules", repo, home)
    text = re.sub(r'"model":"[^"]*"', '"model":"other"', path.read_text())
    path.write_text(re.sub(r'"input_tokens":\d+', '"input_tokens":3000000', text))
    panel = view().show()
    ring = panel["ring"]
    assert (ring["label"], ring["summary"], ring["level"], ring["advice"]) == ("3M", "window not known", "normal", None)
    assert "%" not in ring["spoken"] and "Free space" not in json.dumps(ring)


async def test_transcripts_are_watched_only_while_a_real_run_is_shown(repo, home):
    lay_out("claude-rules", repo, home)
    client, dropped = await connect(repo), asyncio.Queue()
    client.feature(types.CLIENT_UNREGISTER_CAPABILITY)(lambda params: dropped.put_nowait(params.unregisterations[0].id))

    def watchers():
        return [entry.id for entry in client.registered if ".jsonl" in str(entry.register_options)]

    state = {"activeFile": (repo / "a").as_uri(), "unsaved": [], "trusted": True, "readsTranscripts": True}
    client.protocol.notify("rulescope/editorState", state)
    await shown(client, lambda panel: panel.tree.description == "for a")
    await client.protocol.send_request_async("rulescope/agents", {})
    assert not watchers()
    client.protocol.notify("rulescope/selectRun", {"run": "latest"})
    await shown(client, lambda panel: panel.timeline.comparison)
    client.protocol.notify("rulescope/selectRun", {"run": None})
    assert [await asyncio.wait_for(dropped.get(), 60)] == watchers()
    await client.shutdown_session()
    await client.stop()
