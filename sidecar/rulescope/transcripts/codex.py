"""Codex's transcripts, which hold the instructions as one text with no paths."""

import os
import re
from typing import Any, BinaryIO

from rulescope.core import paths
from rulescope.core.tokens import count
from rulescope.formats.settings import dig
from rulescope.transcripts.base import Head, Parser, UnknownFormatError, Watch, stem
from rulescope.transcripts.codex_attribution import attribute, grounds
from rulescope.transcripts.ledger import Ledger, digest
from rulescope.transcripts.lines import Lines
from rulescope.transcripts.values import Record, number_of, path_of, records_of, text_of, time_of
from rulescope.workspace.roots import Workspace
from rulescope.workspace.snapshot import Snapshot

# The first line holds the whole system prompt, but names the start folder before it, within this many bytes.
_GLANCE_BYTES = 2048
_KEYS = {"text", "directory"}


class CodexParser(Parser):
    agent = "codex"

    def __init__(self, ledger: Ledger, cwd: str, *, subagent: bool) -> None:
        super().__init__(ledger, cwd, subagent=subagent)
        self._system_prompt = b""
        # The instructions that the present context holds, if any have been logged for it.
        self._instructions: bytes | None = None
        self._logs_requests = False
        self._total = 0
        # For each start folder whose text was not matched for certain, the files as they then were.
        self._doubted: dict[str, object] = {}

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

    def is_outdated(self, snapshot: Snapshot) -> bool:
        """A certain match stands whatever becomes of the file. Any other is tried again once the files change."""
        return any(grounds(snapshot.at(folder)) != before for folder, before in self._doubted.items())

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
        start = snapshot.at(path_of(state.get("directory")) or self.cwd)
        copies = attribute(text, start) if text else []
        if any(copy.doubt or not copy.path for copy in copies):
            self._doubted.setdefault(start.workspace.cwd, grounds(start))
        if self._instructions is None:
            ledger.launched(time, copies)
        else:
            ledger.reloaded(time, copies, [copy.path for copy in ledger.standing])
        self._instructions = digest(text or "")
