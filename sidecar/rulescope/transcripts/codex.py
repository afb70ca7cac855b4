"""Codex's transcripts, which hold the instructions as one text with no paths, to be matched with the files."""

import os
import re
from dataclasses import replace
from typing import Any, BinaryIO

from rulescope import agents, paths
from rulescope.agents.codex_settings import BUDGET
from rulescope.formats.settings import dig
from rulescope.model import Rule
from rulescope.run import Run, agent_of, rules_of
from rulescope.tokens import count
from rulescope.transcripts.base import Head, Reader, UnknownFormatError, Watch, stem
from rulescope.transcripts.ledger import Copy, Ledger, copy_of, digest
from rulescope.transcripts.lines import Lines, Record, number_of, path_of, records_of, text_of, time_of
from rulescope.workspace.file import File
from rulescope.workspace.roots import Workspace
from rulescope.workspace.snapshot import Snapshot

# The first line holds the whole system prompt, but names the start folder before it, within this many bytes.
_GLANCE_BYTES = 2048
_AFTER_USER, _BETWEEN = "\n\n--- project-doc ---\n\n", "\n\n"
_KEYS = {"text", "directory"}
_RESEMBLES = "Codex logs no paths. The text differs from this file, but has lines of it and stands in its place."
_BEGINS = "Codex logs no paths. The text is the beginning of this file, which has grown since or was cut."


class CodexReader(Reader):
    agent = "codex"

    def __init__(self, ledger: Ledger, cwd: str, *, subagent: bool) -> None:
        super().__init__(ledger, cwd, subagent=subagent)
        self._system_prompt = b""
        # The instructions that the present context holds, if any have been logged for it.
        self._instructions: bytes | None = None
        self._logs_requests = False
        self._total = 0

    @staticmethod
    def watches(workspace: Workspace) -> list[Watch]:
        return [Watch(paths.join(workspace.user_folder("CODEX_HOME", ".codex"), "sessions"), "*/*/*/rollout-*.jsonl*")]

    @staticmethod
    def head(path: str, file: BinaryIO, workspace: Workspace) -> Head | None:
        glance = re.search(rb'"cwd":"([^"\\]+)"', file.read(_GLANCE_BYTES))
        if glance and (cwd := path_of(os.fsdecode(glance[1]))) and not workspace.root_of(workspace.locate(cwd)):
            return Head(stem(path), cwd)
        lines = Lines()
        record = next(lines.new_records(file), None)
        if record is None and not lines.skipped and path.endswith(".jsonl"):
            return None
        meta = dig(record, "payload")
        if not (cwd := path_of(dig(meta, "cwd"))):
            raise UnknownFormatError
        parent = None
        if dig(meta, "thread_source") == "subagent" or dig(meta, "source", "subagent"):
            parent = text_of(dig(meta, "session_id") or dig(meta, "parent_thread_id"))
        return Head(text_of(dig(meta, "id")) or stem(path), cwd, time_of(dig(record, "timestamp")), parent)

    def take(self, record: Record, snapshot: Snapshot) -> None:
        kind, body, ledger = record.get("type"), record.get("payload"), self.ledger
        if not isinstance(body, dict):
            return
        ledger.familiar = ledger.familiar or kind in ("session_meta", "world_state", "response_item")
        if kind == "session_meta":
            self.note_version(body.get("cli_version"))
            if prompt := text_of(dig(body, "base_instructions", "text")):
                ledger.beside["system"], self._system_prompt = count(prompt), digest(prompt)
        elif kind == "world_state" and (state := dig(body, "state", "agents_md")) is not None:
            self._state(state, time_of(record.get("timestamp")), snapshot)
        elif kind == "response_item":
            self._item(body)
        elif kind == "compacted":
            ledger.compacted(time_of(record.get("timestamp")))
            self._instructions = None
            for item in records_of(body.get("replacement_history")):
                self._item(item)
        elif kind == "token_usage_record":
            self._logs_requests = True
            self._request(body.get("usage"))
        elif kind == "event_msg":
            window = body.get("model_context_window") or dig(body, "info", "model_context_window")
            ledger.window = number_of(window) or ledger.window
            # These events repeat the usage, some of them twice, so they count only where nothing else gives it.
            total = number_of(dig(body, "info", "total_token_usage", "total_tokens"))
            if body.get("type") == "token_count" and not self._logs_requests and (not total or total != self._total):
                self._total = total
                self._request(dig(body, "info", "last_token_usage"))

    def _request(self, usage: Any) -> None:
        """Here, unlike in Anthropic's usage, the cached tokens are part of `input_tokens`."""
        if usage is not None or self._logs_requests:
            self.ledger.usage_misshapen = not isinstance(dig(usage, "input_tokens"), int)
        if tokens := number_of(dig(usage, "input_tokens")):
            self.ledger.requested(tokens, number_of(dig(usage, "cached_input_tokens")))

    def _item(self, item: Record) -> None:
        if item.get("type") == "additional_tools":
            self.count_tools(item.get("tools"))
        within, role = self.ledger.within, item.get("role")
        for text in (text_of(block.get("text")) for block in records_of(item.get("content"))):
            if role == "user" and text.startswith("# AGENTS.md instructions"):
                within["rules"] += count(text)
            elif role == "user" and text.startswith("<environment_context>"):
                within["system"] += count(text)
            elif role == "developer" and text.startswith("<tools>"):
                self.count_listing(text)
            elif role == "developer" and digest(text) != self._system_prompt:
                within["skills" if text.startswith("<skills_instructions>") else "system"] += count(text)

    def _state(self, state: Any, time: str | None, snapshot: Snapshot) -> None:
        """The state is empty when there are no instructions. An update holds only the keys that changed."""
        ledger, text = self.ledger, dig(state, "text")
        if not isinstance(state, dict) or not isinstance(text, str | None) or (not text and state.keys() - _KEYS):
            ledger.misshapen = True
            return
        if digest(text or "") == self._instructions or state.keys() == {"directory"}:
            return
        copies = attribute(text, snapshot.at(path_of(state.get("directory")) or self.cwd)) if text else []
        if self._instructions is None:
            ledger.launched(time, copies)
        else:
            ledger.reloaded(time, copies, [copy.path for copy in ledger.standing])
        self._instructions = digest(text or "")


def attribute(text: str, snapshot: Snapshot) -> list[Copy]:
    """Splits the logged text into the files that it was made of. What matches none is a copy without a path."""
    own, project = snapshot.memo(("codex candidates", snapshot.workspace.cwd), lambda: _candidates(snapshot))
    for rule in own:
        mine = snapshot.read(rule.path).text.strip()
        if mine and (text == mine or text.startswith(mine + _AFTER_USER)):
            return [copy_of(rule.path, mine), *_match(text[len(mine + _AFTER_USER) :], project, snapshot)]
    copies = _match(text, project, snapshot)
    if all(copy.path and not copy.doubt for copy in copies):
        return copies
    mine, separator, rest = text.partition(_AFTER_USER)
    if separator:
        return [_guess(mine, own, snapshot), *_match(rest, project, snapshot)]
    return copies if any(copy.path for copy in copies) else [_guess(text, own, snapshot)]


def _candidates(snapshot: Snapshot) -> tuple[list[Rule], list[Rule]]:
    """The user's files, and the project's from the root down. In a folder, the one that we expect comes first."""
    run = Run(agents.agent(CodexReader.agent), lambda: snapshot)
    home = snapshot.workspace.user_folder("CODEX_HOME", ".codex")
    rules = [rule for rule in rules_of(run, snapshot) if agent_of(run).place(snapshot, rule.path)]
    # A file that two folders link to has one row, but is sent for each.
    rules += [
        replace(rule, path=path)
        for rule in rules
        if rule.copies > 1
        for folder in paths.upward(snapshot.workspace.cwd)
        for name in dict.fromkeys((*agent_of(run).about.files, os.path.basename(rule.path)))
        if (path := paths.join(folder, name)) != rule.path and snapshot.real(path) == rule.real_path
    ]
    project = [rule for rule in rules if paths.inside(snapshot.workspace.cwd, os.path.dirname(rule.path))]
    own = [rule for rule in rules if os.path.dirname(rule.path) == home]
    return own, sorted(project, key=lambda rule: rule.path.count(os.sep))


def _match(text: str, rules: list[Rule], snapshot: Snapshot) -> list[Copy]:
    """Finds each file whole and in order, and then accounts for the text between those found."""
    copies: list[Copy] = []
    padded, at = f"{_BETWEEN}{text}{_BETWEEN}", 0
    passed: list[Rule] = []
    folder = None
    # The files that we expect get the first claim, so that a hidden twin or a short file cannot take their text.
    expected = {os.path.dirname(rule.path): rule for rule in reversed(rules) if rule.sent}
    for rule in rules:
        if os.path.dirname(rule.path) == folder:
            continue
        file = snapshot.read(rule.path)
        found = padded.find(f"{_BETWEEN}{file.text}{_BETWEEN}", at) if file.text.strip() else -1
        if found < 0 or (found > at and expected.get(os.path.dirname(rule.path)) is not rule):
            passed.append(rule)
            continue
        if gap := padded[at + len(_BETWEEN) : found]:
            copies.append(_guess(gap, passed, snapshot))
        copies.append(copy_of(rule.path, file.text))
        at, passed, folder = found + len(_BETWEEN + file.text), [], os.path.dirname(rule.path)
    if rest := padded[at + len(_BETWEEN) : -len(_BETWEEN)]:
        spent = len(text.encode(errors="replace")) - len(_BETWEEN) * len(copies)
        copies += _ending(rest, spent, passed, snapshot)
    return copies


def _ending(text: str, spent: int, rules: list[Rule], snapshot: Snapshot) -> list[Copy]:
    """The text after the last whole file: one that was cut, one that has changed, or the latter before the former."""
    if copy := _beginning(text, spent, rules, snapshot):
        return [copy]
    for at, rule in enumerate(rules):
        first_line = snapshot.read(rule.path).text.partition("\n")[0]
        before, found, after = text.partition(_BETWEEN + first_line)
        if before and found and (copy := _beginning(first_line + after, spent - len(_BETWEEN), [rule], snapshot)):
            return [_guess(before, rules[:at], snapshot), copy]
    return [_guess(text, rules, snapshot)]


def _beginning(text: str, spent: int, rules: list[Rule], snapshot: Snapshot) -> Copy | None:
    """The file that the budget cut. `spent` is the size of all the project's text, this included."""
    # A cut inside a character leaves U+FFFD, of three bytes, for the one to three that were kept.
    slack = 2 * text.endswith("\ufffd")
    for rule in rules:
        file = snapshot.read(rule.path)
        if rule.cut and text in rule.sent:
            return replace(copy_of(rule.path, text), cut=rule.cut)
        if (kept := _kept_bytes(file, text)) and 0 <= spent - BUDGET <= slack:
            return replace(copy_of(rule.path, text), cut=file.cut_at(kept - (spent - BUDGET)))
        if kept:
            return replace(copy_of(rule.path, text), doubt=_BEGINS)
    return None


def _kept_bytes(file: File, text: str) -> int:
    return len(text.encode(errors="replace")) if file.text.startswith(text.removesuffix("\ufffd") or text) else 0


def _guess(text: str, rules: list[Rule], snapshot: Snapshot) -> Copy:
    """The one expected file that shares a line with the text. With none or several, the text stays without a path."""

    def telling_lines(content: str) -> set[str]:
        return {line.strip() for line in content.split("\n") if any(map(str.isalnum, line))}

    lines = telling_lines(text)
    alike = [rule for rule in rules if rule.sent and lines & telling_lines(snapshot.read(rule.path).text)]
    return replace(copy_of(alike[0].path, text), doubt=_RESEMBLES) if len(alike) == 1 else copy_of(None, text)
