"""The GitHub Action's work: runs `check` and `diff`, and puts their report in the job summary and in one comment."""

import json
import os
import subprocess
import sys
from http.client import HTTPException
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from rulescope.cli.terminal import plain
from rulescope.formats.markdown import code_span
from rulescope.workspace.git import program

# Who a workflow's own token comments as. Anyone can copy the marker, so it alone does not make a comment ours.
AUTHOR = "github-actions[bot]"
# GitHub refuses a comment of more than 65,536 characters. Bytes are never fewer, however it counts.
MOST_BYTES = 65_000
PAGE_SIZE = 100
TIMEOUT_SECONDS = 30


class CannotRunError(Exception):
    """There is no verdict, because of a wrong input, a mistake in `rulescope.toml` or a missing revision."""


def main() -> int:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    pull = event.get("pull_request")
    try:
        status, sections = examine(pull)
    except CannotRunError as error:
        # An earlier run's comment must not stand as if it were this one's.
        status, sections = 2, [f"### Rulescope could not run\n\n{code_span(plain(str(error)))}"]
        annotate("error", str(error))
    report = shortened("\n\n".join(sections) or "Rulescope has nothing to report.")
    with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        summary.write(f"{report}\n")
    if pull and is_on("COMMENT"):
        try:
            keep_comment(pull["number"], report, create=bool(sections))
        except (OSError, HTTPException, ValueError) as error:
            # A fork's token is read-only, which is nobody's mistake.
            level = "notice" if isinstance(error, HTTPError) and error.code == 403 else "warning"
            annotate(level, f"The comment could not be written ({error}). The report is in the job summary.")
    return status


def examine(pull: dict[str, Any] | None) -> tuple[int, list[str]]:
    """The exit status, and the report's sections: none if no agent's instructions change and nothing is found."""
    directory = given("DIRECTORY") or "."
    base = given("BASE") or (merge_base(directory, pull["base"]["ref"]) if pull else "")
    # A fork that has been deleted has no repository.
    from_fork = pull and (pull["head"]["repo"] or {}).get("full_name") != os.environ["GITHUB_REPOSITORY"]
    trust = ["--untrusted"] if from_fork else []
    since = [f"--since={base}"] if base and is_on("ONLY_NEW") else []
    annotations = rulescope("check", *trust, *since, "--format=github", "--", directory)
    print(annotations.stdout + annotations.stderr, end="")
    status, sections = annotations.returncode, []
    if base:
        limit = [f"--max-growth={given('MAX_GROWTH')}"] if given("MAX_GROWTH") else []
        diff = rulescope("diff", *trust, *limit, f"--root={directory}", "--format=markdown", "--", base)
        if diff.returncode:
            status = diff.returncode
            annotate("error", "An agent's tokens grow by more than the limit. The job summary says by how much.")
        # With no change there is no table.
        if "\n|" in diff.stdout:
            sections.append(diff.stdout.strip())
    if given("SYNC").lower() == "true" and (stale := sync_section(directory)):
        status = 1
        annotate("error", "The agents' files are not in sync. Run `rulescope sync` and commit the result.")
        sections.append(stale)
    if annotations.stdout:
        findings = json.loads(rulescope("check", *trust, *since, "--json", "--", directory).stdout)["findings"]
        sections.append(findings_section(findings, "New findings" if since else "Findings"))
    return status, sections


def given(name: str) -> str:
    return os.environ.get(f"RULESCOPE_{name}", "").strip()


def is_on(name: str) -> bool:
    return given(name).lower() != "false"


def merge_base(directory: str, branch: str) -> str:
    """What has landed on the base branch since is not this pull request's doing."""
    found = run(program(), "-C", directory, "merge-base", "HEAD", f"refs/remotes/origin/{branch}")
    if found.returncode:
        cause = found.stderr.strip() or "no common commit"
        raise CannotRunError(f"Cannot compare with origin/{branch} ({cause}). Check out with fetch-depth: 0.")
    return found.stdout.strip()


def rulescope(*arguments: str) -> subprocess.CompletedProcess[str]:
    # With -P, a `json.py` in the repository that is checked is not imported.
    result = run(sys.executable, "-P", "-m", "rulescope", *arguments)
    # A crash also exits 1, but with no report.
    if result.returncode not in (0, 1) or (result.returncode and not result.stdout):
        raise CannotRunError(result.stderr.strip().rpartition("\n")[2])
    return result


def run(*command: str) -> subprocess.CompletedProcess[str]:
    env = {name: value for name, value in os.environ.items() if name != "RULESCOPE_TOKEN"}
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace")


def annotate(level: str, message: str) -> None:
    print(f"::{level} title=Rulescope::{plain(message).replace('%', '%25')}")


def findings_section(findings: list[dict[str, Any]], title: str) -> str:
    """Users' text is in code spans, where it can neither mention anyone nor make a link."""
    lines = [f"### {title}: {len(findings):,}", ""]
    # Errors come first, so that a cut takes advisories.
    for finding in sorted(findings, key=lambda finding: finding["severity"] != "error"):
        place = f"{finding['path']}:{finding['line']}" if finding["line"] else finding["path"]
        said = plain(f"{finding['message']} {finding['repair']}")
        lines.append(f"- **{finding['code']}** ({finding['severity']}) {code_span(plain(place))}: {code_span(said)}")
    return "\n".join(lines)


def sync_section(directory: str) -> str:
    """What `sync --check` objects to, if anything. A sync reads nothing outside the repository, so a fork's may run."""
    checked = rulescope("sync", "--check", "--json", "--", directory)
    report = json.loads(checked.stdout)
    files = [(each["action"], each["path"]) for each in report["changes"]]
    files += [("edited by hand", each["path"]) for each in report["notices"] if each["code"] == "edited"]
    lines = [f"- {what}: {code_span(plain(path))}" for what, path in files]
    return "\n".join(["### Not in sync", "", "Run `rulescope sync`.", "", *lines]) if checked.returncode else ""


def shortened(report: str) -> str:
    """Cuts between lines, since half a line could leave a code span open."""
    data = report.encode(errors="backslashreplace")
    if len(data) <= MOST_BYTES:
        return data.decode()
    kept = data[:MOST_BYTES].rpartition(b"\n")[0].decode()
    return f"{kept}\n\n…and more, cut to fit a comment. The job's log has every finding."


def keep_comment(number: int, report: str, *, create: bool) -> None:
    # A repository may run the action on several folders.
    marker = f"<!-- rulescope {quote(given('DIRECTORY') or '.')} -->"
    body = f"{marker}\n{report}"
    comment = find_comment(number, marker)
    if comment is None:
        if create:
            api("POST", f"issues/{number}/comments", {"body": body})
    elif comment["body"] != body:
        api("PATCH", f"issues/comments/{comment['id']}", {"body": body})


def find_comment(number: int, marker: str) -> dict[str, Any] | None:
    for page in count(1):
        comments: list[dict[str, Any]] = api("GET", f"issues/{number}/comments?per_page={PAGE_SIZE}&page={page}")
        for comment in comments:
            # The comment of a deleted account may have no user.
            if (comment["user"] or {}).get("login") == AUTHOR and comment["body"].startswith(marker):
                return comment
        if len(comments) < PAGE_SIZE:
            break
    return None


def api(method: str, path: str, value: object = None) -> Any:
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}"
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json", "User-Agent": "rulescope"}
    request = Request(url, json.dumps(value).encode() if value else None, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {given('TOKEN')}")
    with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        return json.load(response)


if __name__ == "__main__":
    sys.exit(main())
