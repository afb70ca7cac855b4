"""The folders that the client is asked to watch by itself, and a guardrails repository that is served over HTTP."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from rulescope.guardrails import repos
from rulescope.lsp import new_folders
from tests.lsp.language_client import Client
from tests.support import git, write

WATCHES = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True}}}
PACKAGES = "packages/go/approved.txt"


@pytest.fixture
def client(repo):
    client = Client(repo, WATCHES, watchesFolders=True)
    yield client
    client.close()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The address of the test's folder, on a server of its own."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_new_folder_is_watched_until_it_goes_and_an_agents_own_even_past_the_limit(client, repo, monkeypatch):
    monkeypatch.setattr(new_folders, "MOST_FOLDERS", 2)
    for name in ("node_modules", "web", "web/ui", "build", ".claude"):
        (repo / name).mkdir()
        client.happened(repo / name, "created")
    client.request("rulescope/ping", {})
    (repo / "web").rename(repo / "node_modules/web")
    client.happened(repo / "web", "deleted")
    client.request("rulescope/ping", {})
    asked = [(Path(each["uri"]).name, each["watch"]) for each in client.sent("rulescope/watchFolder")]
    assert asked[:3] == [("web", True), ("ui", True), (".claude", True)]
    assert sorted(asked[3:]) == [("ui", False), ("web", False)]


@pytest.mark.parametrize(("opened_at", "expected"), [(0, [".", "api", "api/.claude", "api/.claude/rules"]), (4e9, [])])
def test_folders_made_after_the_window_opened_are_watched_by_a_later_sidecar(opened_at, expected, repo):
    write(repo, {"api/.claude/rules/a.md": "Be kind.", "web/a.ts": ""})
    client = Client(repo, WATCHES, watchesFolders=True, openedAt=opened_at)
    client.request("rulescope/ping", {})
    client.close()
    assert [each["uri"] for each in client.sent("rulescope/watchFolder")] == [client.uri(name) for name in expected]


def test_guardrails_are_added_and_updated_over_http_and_followed_afterwards(client, served, cli, tmp_path):
    def publish(packages):
        write(team, {"guardrails/system-prompt.md": "Use {packages_context}", PACKAGES: packages})
        for command in (["add", "."], ["commit", "-m", packages], ["update-server-info"]):
            git(team, *command)

    def shown(packages):
        fact = {"title": "Approved for go", "text": packages}
        client.next("rulescope/panel", lambda got: fact in got["panel"]["guardrails"]["facts"])

    team = tmp_path / "team"
    git(tmp_path, "init", "team")
    publish("chi")
    assert cli("repos", "add", "team", f"{served}/team/.git").status == 0
    client.send({"id": "use", "method": "rulescope/changeGuardrails", "params": {"repository": "team"}})
    clone = Path(repos.clone_of("team"))
    client.next("client/registerCapability", lambda got: clone.as_uri() in str(got))

    publish("gin")
    assert cli("repos", "update").out.startswith("Updated team")
    client.happened(clone)
    watch = client.next("rulescope/watchFolder")
    assert (watch["uri"], watch["names"]) == (clone.as_uri(), ["guardrails", "packages"])
    shown("gin")
    write(clone, {PACKAGES: "echo"})
    client.happened(clone / PACKAGES)
    shown("echo")


def test_a_choice_of_guardrails_while_they_are_off_offers_to_turn_them_on(client):
    client.send({"id": "off", "method": "rulescope/changeGuardrails", "params": {"enabled": False}})
    client.next("rulescope/panel", lambda got: got["panel"]["guardrails"]["source"] == "off")
    client.send({"id": "choice", "method": "rulescope/changeGuardrails", "params": {"repository": ""}})
    question = client.next("window/showMessageRequest")
    assert question["message"].startswith("Guardrails are off")
    [asking] = [message for message in client.seen if message.get("params") is question]
    client.send({"id": asking["id"], "result": question["actions"][0]})
    client.next("rulescope/panel", lambda got: got["panel"]["guardrails"]["source"] == "built-in")
