"""The GitHub Action's script, against a mock of GitHub's API on loopback."""

import json
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml

from scripts import action
from tests.support import git, write
from tests.test_check_command import commit

MARKER = "<!-- rulescope . -->"
BOT = {"login": "github-actions[bot]"}
BASE = {"CLAUDE.md": "@old.md\n", "rulescope.toml": 'agents = ["claude"]\nselect = ["delivery"]'}
BROKEN = {"CLAUDE.md": "@old.md @gone.md\n"}
REAL_RUN = action.run


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        github, address = self.server, urlsplit(self.path)
        path = address.path.removeprefix("/repos/team/app/issues/")
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, value = 200, {}
        if self.headers["Authorization"] != "Bearer mock-token":
            status = 401
        elif (self.command, path) == ("GET", "7/comments"):
            query = {key: int(number) for key, number in parse_qsl(address.query)}
            size = min(query["per_page"], 100)
            value = github.comments[(query["page"] - 1) * size :][:size]
        elif github.refusal or len(sent["body"]) > 65_536:
            status = github.refusal or 422
        elif (self.command, path) == ("POST", "7/comments"):
            github.comments.append({"id": len(github.comments), "user": BOT, **sent})
            github.writes.append("POST")
        else:
            github.comments[int(path.removeprefix("comments/"))].update(sent)
            github.writes.append(self.command)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def github():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.comments, server.writes, server.refusal = [], [], None
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def job(github, repo, tmp_path, monkeypatch, cli, capsys):
    """Runs the script on a pull request that changes these files. Unless `real`, Rulescope runs in this process."""
    commit(repo, BASE)
    git(repo, "update-ref", "refs/remotes/origin/main", "HEAD")
    event, summary = tmp_path / "event.json", tmp_path / "summary.md"

    def run_here(*command):
        if command[0].endswith(("git", "git.exe")):
            return REAL_RUN(*command)
        log = capsys.readouterr().out
        result = cli(*command[command.index("rulescope") + 1 :])
        print(log, end="")
        return subprocess.CompletedProcess(command, result.status, result.out, result.err)

    def run(files, *, head="team/app", branch="main", real=False, **inputs):
        write(repo, files)
        pull = {"number": 7, "base": {"ref": branch}, "head": {"repo": {"full_name": head}}}
        event.write_text(json.dumps({"pull_request": pull} if branch else {}))
        summary.write_text("")
        env = {"API_URL": f"http://127.0.0.1:{github.server_port}", "REPOSITORY": "team/app"}
        for name, value in {**env, "EVENT_PATH": event, "STEP_SUMMARY": summary}.items():
            monkeypatch.setenv(f"GITHUB_{name}", str(value))
        for name, value in {"token": "mock-token", **inputs}.items():
            monkeypatch.setenv(f"RULESCOPE_{name.upper()}", value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(action, "run", REAL_RUN if real else run_here)
        status = action.main()
        return SimpleNamespace(status=status, log=capsys.readouterr().out, summary=summary.read_text())

    return run


def test_one_comment_follows_the_pull_request(job, github):
    assert (job({}).status, github.writes) == (0, [])
    failed = job(BROKEN)
    assert (failed.status, failed.log.count("::error file=CLAUDE.md")) == (1, 1)
    assert github.comments[0]["body"] == f"{MARKER}\n{failed.summary.strip()}"
    assert "| `CLAUDE.md` | changes text |" in failed.summary
    assert "### New findings: 1\n\n- **broken-import** (error) `CLAUDE.md:1`: `Claude Code imports" in failed.summary
    job(BROKEN)
    assert (job(BASE).status, github.writes) == (0, ["POST", "PATCH"])
    assert [comment["body"] for comment in github.comments] == [f"{MARKER}\nRulescope has nothing to report."]


def test_only_its_own_comment_is_changed_on_whatever_page(job, github):
    others = [({"login": "someone"}, MARKER), (None, MARKER), (BOT, f"> {MARKER}"), (BOT, "<!-- rulescope api -->")]
    comments = [*others * 50, (BOT, MARKER)]
    github.comments += [{"id": at, "user": user, "body": body} for at, (user, body) in enumerate(comments)]
    job(BROKEN)
    assert github.writes == ["PATCH"]
    assert [comment["id"] for comment in github.comments if "gone.md" in comment["body"]] == [200]


@pytest.mark.parametrize(("refusal", "level"), [(403, "notice"), (500, "warning")])
def test_a_refused_comment_leaves_the_summary_and_the_verdict(refusal, level, job, github):
    github.refusal = refusal
    result = job({"CLAUDE.md": "@old.md\nBe brief.\n"}, head="fork/app")
    assert (result.status, "changes text" in result.summary) == (0, True)
    assert f"::{level} title=Rulescope::The comment could not be written" in result.log


def test_files_that_are_not_in_sync_fail_the_job_if_it_asks(job, cli):
    files = {"CLAUDE.md": "Be brief.\n"}
    assert job(files).status == 0
    stale = job(files, sync="true")
    assert (stale.status, "### Not in sync" in stale.summary, "- create: `AGENTS.md`" in stale.summary) == (
        1,
        True,
        True,
    )
    cli("sync")
    assert job({}, sync="true").status == 0


def test_a_fork_is_untrusted(job, tmp_path):
    write(tmp_path, {"outside.md": "Private."})
    (tmp_path / "repo/CLAUDE.local.md").symlink_to("../outside.md")
    assert "| `CLAUDE.local.md` | starts loading |" not in job({}, head="fork/app").summary
    assert "Not known" in job({}, head="fork/app").summary
    assert "Not known" not in job({}).summary


def test_a_long_report_is_cut_between_lines(job, github):
    job({"CLAUDE.md": "".join(f"@{'a' * 220}{number}.md\n" for number in range(150))})
    *_, last, _, note = github.comments[0]["body"].splitlines()
    assert (last.endswith("remove it.`"), note.startswith("…and more")) == (True, True)


@pytest.mark.parametrize(
    ("options", "status", "said", "writes"),
    [
        ({"max_growth": "0"}, 1, "over the limit of 0.**", ["POST"]),
        ({"max_growth": "1k", "comment": "false"}, 0, "changes text", []),
        ({"only_new": "false"}, 1, "### Findings: 1", ["POST"]),
        ({"branch": None}, 1, "### Findings: 1", []),
        ({"branch": None, "base": "HEAD"}, 0, "since `HEAD`", []),
        ({"branch": "$(unfetched)"}, 2, "Check out with fetch-depth: 0.", ["POST"]),
        ({"max_growth": "lots"}, 2, "takes a whole number of tokens", ["POST"]),
    ],
)
def test_inputs_and_events(options, status, said, writes, job, github):
    result = job({"CLAUDE.md": "@old.md\nBe brief.\n"}, **options)
    assert (result.status, github.writes) == (status, writes)
    assert said in result.summary


def test_nothing_in_the_repository_is_run(job):
    result = job(dict.fromkeys(["json.py", "rulescope.py"], "raise SystemExit(9)"), real=True)
    assert (result.status, result.summary) == (0, "Rulescope has nothing to report.\n")


def test_every_input_reaches_the_script_and_none_the_shell():
    manifest = yaml.safe_load((Path(__file__).parents[1] / "action.yml").read_text())
    [step] = [step for step in manifest["runs"]["steps"] if "run" in step]
    assert "${{" not in step["run"]
    for name in manifest["inputs"]:
        assert step["env"][f"RULESCOPE_{name.upper().replace('-', '_')}"] == f"${{{{ inputs.{name} }}}}"
