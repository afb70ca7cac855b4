"""Checks the workspace whenever its files change, and publishes the findings that differ."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from rulescope.api.checks import check, check_file
from rulescope.api.items import item_files_everywhere
from rulescope.api.layout import AGENTS
from rulescope.api.options import NAME, Config, ConfigError, Finding, read_config
from rulescope.api.runs import everywhere
from rulescope.api.workspace import Snapshot, per_files
from rulescope.core import paths
from rulescope.core.caches import cached
from rulescope.lsp.editor import Editor
from rulescope.lsp.language import recipients
from rulescope.lsp.language.background import Background, Moment
from rulescope.lsp.language.text import range_in
from rulescope.lsp.server import Server
from rulescope.lsp.uris import uri_of

# With more rule files and items than this, a whole check lags behind typing, so the edited file is first checked alone.
MANY_RULE_FILES = 60
# There the whole check then waits for a pause in typing, since the next key would only end it.
TYPING_PAUSE_SECONDS = 0.3
# In a checkout and in the .vsix, the manual is at most this many folders above this module.
_MANUAL_DEPTH = 6


@dataclass(frozen=True)
class Problem:
    """A finding, with the workspace folder whose check made it."""

    finding: Finding
    root: str
    uri: str
    diagnostic: types.Diagnostic


class Diagnostics:
    def __init__(self, server: Server, background: Background) -> None:
        self._server, self._background = server, background
        # What the client is showing, by address. It is replaced whole, so any thread may read it.
        self.shown: Mapping[str, list[Problem]] = {}
        # The worker's: what was last asked for.
        self._files: Snapshot | None = None
        self._versions: Mapping[str, int] = {}
        self._page: str | None = None
        # The background's: the last whole check, the versions published, and each folder's last sound options.
        self._checked: tuple[Snapshot, list[Problem]] | None = None
        self._published: dict[str, int] = {}
        self._configs: dict[str, Config] = {}
        server.publishers.append(self._ask)

    def config(self, snapshot: Snapshot, root: str) -> tuple[Config, ConfigError | None]:
        """A mistake in the options must not hide the findings, so the last sound ones stand in for them."""
        try:
            self._configs[root] = read_config(snapshot, root)
        except ConfigError as error:
            return self._configs.get(root, Config(error.path)), error
        return self._configs[root], None

    def _ask(self, editor: Editor) -> None:
        files = editor.files if editor.roots else None
        if files is self._files and editor.versions == self._versions:
            return
        self._files, self._versions, self._page = files, dict(editor.versions), editor.checks_page
        moment = Moment.of(editor)
        self._background.submit(lambda: self._update(moment), lambda: self._files is files)

    def _update(self, moment: Moment | None) -> None:
        versions = {uri_of(path): version for path, version in moment.versions.items()} if moment else {}
        try:
            self._publish(self._check(moment, versions) if moment else [], versions)
        except Exception:
            logging.getLogger("rulescope").exception("The check failed")
            # The last findings may no longer be true.
            self._checked = None
            self._publish([], versions)
        for follow in self._server.followers:
            self._server.submit(follow)

    def _check(self, moment: Moment, versions: Mapping[str, int]) -> list[Problem]:
        snapshot = moment.snapshot
        if self._checked and snapshot.has_same_files(self._checked[0]):
            return self._checked[1]
        if self._checked and len(everywhere(snapshot)) + len(item_files_everywhere(snapshot).files) > MANY_RULE_FILES:
            edited = [uri for uri, version in versions.items() if self._published.get(uri) != version]
            for uri in edited:
                self._send(uri, self._foresee(*moment.document(uri), *self._checked), versions)
            self._background.rest(TYPING_PAUSE_SECONDS if edited else 0)
        found = (problem for root in snapshot.workspace.roots for problem in self._of_root(snapshot, root.path))
        # One workspace folder may lie inside another.
        self._checked = snapshot, list({problem.finding.identity: problem for problem in found}.values())
        return self._checked[1]

    def _of_root(self, snapshot: Snapshot, root: str) -> list[Problem]:
        config, error = self.config(snapshot, root)
        findings = check(snapshot.at(root), root, config=config)
        if error:
            stand_in = "its last sound options" if root in self._configs else "the default options"
            message = f"{error.cause[:1].upper()}{error.cause[1:].rstrip('.')}."
            repair = f"Until it is corrected, the checks use {stand_in}."
            findings = [Finding(NAME, "error", error.path, message, repair, error.line), *findings]
        return [self._problem(snapshot, root, config, finding) for finding in findings]

    def _foresee(self, snapshot: Snapshot, path: str, old: Snapshot, known: list[Problem]) -> list[Problem]:
        """The last whole check's problems in a file, with the difference that the edit makes to that file alone."""
        own = [problem for problem in known if problem.uri == uri_of(snapshot.workspace.as_opened(path))]
        root = snapshot.workspace.root_of(path)
        if not root or path not in everywhere(snapshot):
            return own
        config, used = self.config(snapshot, root.path)[0], recipients.in_use(old.at(root.path))

        def alone(files: Snapshot) -> list[Finding]:
            known = _checked_alone(files)
            if path not in known:
                known[path] = check_file(files.at(root.path), path, config, used)
            return known[path]

        before = {finding.identity for finding in alone(old)}
        left_out = before - {problem.finding.identity for problem in own}
        now = {finding.identity: finding for finding in alone(snapshot) if finding.identity not in left_out}
        kept = [problem for problem in own if problem.finding.identity not in before | now.keys()]
        return [*(self._problem(snapshot, root.path, config, finding) for finding in now.values()), *kept]

    def _problem(self, snapshot: Snapshot, root: str, config: Config, finding: Finding) -> Problem:
        severity = types.DiagnosticSeverity.Error if finding.severity == "error" else types.DiagnosticSeverity.Warning
        if finding.is_style:
            severity = types.DiagnosticSeverity.Information
        entry, path = _entries(self._page).get(finding.code), _file_for(snapshot, root, finding.path)
        diagnostic = types.Diagnostic(
            range=range_in(snapshot.read(path).text, finding.line, finding.columns),
            message=f"{finding.message}\n{finding.advice}",
            severity=severity,
            code=finding.code,
            code_description=types.CodeDescription(entry) if entry else None,
            source="Rulescope",
        )
        return Problem(finding, root, uri_of(snapshot.workspace.as_opened(path)), diagnostic)

    def _publish(self, problems: Iterable[Problem], versions: Mapping[str, int]) -> None:
        by_uri: dict[str, list[Problem]] = {uri: [] for uri in (*self.shown, *versions)}
        for problem in problems:
            by_uri.setdefault(problem.uri, []).append(problem)
        for uri, found in by_uri.items():
            self._send(uri, found, versions)
        self._published = dict(versions)

    def _send(self, uri: str, problems: list[Problem], versions: Mapping[str, int]) -> None:
        old, new = ([problem.diagnostic for problem in each] for each in (self.shown.get(uri, []), problems))
        if problems or old:
            self.shown = {name: found for name, found in {**self.shown, uri: problems}.items() if found}
        version = versions.get(uri)
        if new != old or version not in (None, self._published.get(uri)):
            self._server.send(
                types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, types.PublishDiagnosticsParams(uri, new, version)
            )
        if version is not None:
            self._published[uri] = version


@per_files
def _checked_alone(snapshot: Snapshot) -> dict[str, list[Finding]]:
    return {}


def _file_for(snapshot: Snapshot, root: str, path: str) -> str:
    """An editor cannot open a folder, so a file stands for it. It offers to create one that is missing."""
    if path == root:
        return paths.join(root, AGENTS)
    inside: list[str] = snapshot.walk(path) if snapshot.is_folder(path) else []
    return next(filter(snapshot.is_file, inside), path)


@cached(4)
def _entries(given: str | None) -> dict[str, str]:
    """The address of each heading in the client's copy of docs/checks.md, or else in the one that came with us."""
    ours = (folder / "docs" / "checks.md" for folder in Path(__file__).parents[:_MANUAL_DEPTH])
    page = next((page for page in (Path(given or ""), *ours) if page.is_file()), None)
    if page is None:
        return {}
    headings = (re.fullmatch(r"#+ (\S+)", line) for line in page.read_text("utf-8").splitlines())
    return {found[1]: f"{page.as_uri()}#L{number}" for number, found in enumerate(headings, 1) if found}
