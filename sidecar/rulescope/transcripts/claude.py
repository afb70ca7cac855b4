"""Claude Code's transcripts, which name every file that was loaded but not the file that brought it."""

import glob
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, BinaryIO

from rulescope import agents
from rulescope.agents.base import Scope, find_place
from rulescope.agents.claude.memory import quoted
from rulescope.agents.claude.settings import PROJECT_NAME_CHARACTERS, project_folder_name
from rulescope.agents.claude.syntax import read_memory
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.core.model import Action
from rulescope.core.tokens import count
from rulescope.formats.settings import dig, strings
from rulescope.transcripts.base import Head, Parser, UnknownFormatError, Watch, stem
from rulescope.transcripts.ledger import Copy, Ledger, copy_of
from rulescope.transcripts.lines import Lines
from rulescope.transcripts.values import Record, number_of, path_of, records_of, text_of, time_of
from rulescope.workspace.roots import Workspace
from rulescope.workspace.snapshot import Snapshot

# The first message, which names the start folder, comes after a handful of these records.
_HEAD_RECORDS = 64
_PRELUDE = ("queue-operation", "api-request-route", "tools-used", "mode", "summary", "file-history-snapshot")
# The transcript does not give the window. These are what Claude Code itself reports for each model.
_WINDOWS = dict.fromkeys(("claude-opus-5-6", "claude-sonnet-5-6", "claude-haiku-5-5"), 1_000_000)
_ACTIONS: dict[str, Action] = {"Read": "read", "Write": "write"}
# A command that prints a file names it early, and one turn opens a few dozen files at most.
_COMMAND_CHARACTERS, _OPENED_KEPT = 500, 256
_CATEGORIES = {"skill_listing": "skills", "mcp_instructions_delta": "mcp"} | dict.fromkeys(
    ("environment", "model", "agent_listing_delta", "session_context", "date", "remote_session_change"), "system"
)


@dataclass(frozen=True)
class _Opened:
    """A file that the present turn works on. With no action, it is not known to bring rules."""

    call: str
    path: str
    action: Action | None


class ClaudeParser(Parser):
    agent = "claude"

    def __init__(self, ledger: Ledger, cwd: str, *, subagent: bool) -> None:
        super().__init__(ledger, cwd, subagent=subagent)
        self._spec = agents.agent(self.agent).spec
        self._opened: list[_Opened] = []
        self._message = ""
        self._counted = False

    @staticmethod
    def watches(workspace: Workspace) -> list[Watch]:
        projects = paths.join(workspace.user_folder("CLAUDE_CONFIG_DIR", ".claude"), "projects")
        return [Watch(projects, f"{slug}*/*.jsonl", f"{slug}*/*/subagents/*.jsonl") for slug in _slugs(workspace)]

    @staticmethod
    def head(path: str, file: BinaryIO, workspace: Workspace) -> Head | None:
        lines, started, strange = Lines(), None, False
        for record in islice(lines.new_records(file), _HEAD_RECORDS):
            started = started or time_of(record.get("timestamp"))
            if cwd := path_of(record.get("cwd")):
                return None if record.get("isSidechain") is True else Head(stem(path), cwd, started)
            strange = strange or record.get("type") not in _PRELUDE
        if not strange and not lines.skipped:
            return None
        if root := _slugs(workspace).get(os.path.basename(os.path.dirname(path))):
            return Head(stem(path), root, started)
        raise UnknownFormatError

    @staticmethod
    def subagents(path: str) -> list[str]:
        folder = os.path.join(path.removesuffix(".jsonl"), "subagents")
        return sorted(os.path.join(folder, name) for name in glob.glob("*.jsonl", root_dir=folder))

    def take(self, record: Record, snapshot: Snapshot) -> None:
        if (record.get("isSidechain") or record.get("agentId")) and not self.subagent:
            return
        kind, ledger = record.get("type"), self.ledger
        if kind in ("user", "assistant", "attachment", "system"):
            ledger.familiar = True
            self.note_version(record.get("version"))
        if kind == "assistant":
            self._assistant(record)
        elif kind == "attachment":
            self._attachment(record)
        elif kind == "user":
            # A call that was refused or failed may not have reached its file.
            blocks = records_of(dig(record, "message", "content"))
            failed = [block.get("tool_use_id") for block in blocks if block.get("is_error")]
            self._opened = [replace(file, action=None) if file.call in failed else file for file in self._opened]
        elif kind == "system" and record.get("subtype") == "compact_boundary":
            kept = strings(dig(record, "compactMetadata", "preservedMessages", "uuids"))
            ledger.compacted(time_of(record.get("timestamp")), kept)
            self._opened = []
        elif kind == "api-request-shape" and "tools" not in ledger.beside:
            # It comes before the first answer, and the snapshot of the tools only after it.
            ledger.beside["system"] = count(_joined(dig(record, "shape", "system")))
            self.count_tools(dig(record, "shape", "tools"))

    def _assistant(self, record: Record) -> None:
        message, ledger = record.get("message"), self.ledger
        usage = dig(message, "usage")
        # One answer is written as a record for each of its blocks, and each repeats the usage.
        name = text_of(dig(message, "id"))
        if not name or name != self._message:
            # By now the rules that the last turn's files bring have come, so it is fair to expect them.
            for file in self._opened:
                if file.action:
                    ledger.touched(file.path, file.action)
            self._message, self._opened, self._counted = name, [], False
        cached = number_of(dig(usage, "cache_read_input_tokens"))
        tokens = cached + sum(number_of(dig(usage, key)) for key in ("input_tokens", "cache_creation_input_tokens"))
        ledger.usage_misshapen = not isinstance(dig(usage, "input_tokens"), int)
        # An error is written as an answer with no usage.
        if tokens and not self._counted:
            if ledger.launch is None and not ledger.requests and ledger.version == self._spec.version:
                # This version writes no record when there are no files. Of another, silence proves nothing.
                ledger.launched(time_of(record.get("timestamp")), [])
            ledger.requested(tokens, cached)
            ledger.window, self._counted = _WINDOWS.get(text_of(dig(message, "model"))), True
        for block in records_of(dig(message, "content")):
            if block.get("type") == "tool_use":
                self._open(block, path_of(record.get("cwd")) or self.cwd)

    def _open(self, call: Record, cwd: str) -> None:
        name, tool = text_of(call.get("id")), text_of(call.get("name"))
        if path := path_of(dig(call, "input", "file_path") or dig(call, "input", "notebook_path"), cwd):
            self._opened.append(_Opened(name, path, _ACTIONS.get(tool)))
        elif tool == "Bash":
            # Only a word that is the name of a file is kept, so that nothing else of a command can be shown.
            command = text_of(dig(call, "input", "command"))[:_COMMAND_CHARACTERS]
            words = ("".join(word) for word in re.findall(r"""'([^']*)'|"([^"]*)"|([^\s'";|&<>()]+)""", command))
            found = filter(None, (path_of(word, cwd) for word in words))
            self._opened += [_Opened(name, path, None) for path in found if os.path.isfile(path)]
        del self._opened[:-_OPENED_KEPT]

    def _attachment(self, record: Record) -> None:
        body, ledger = record.get("attachment"), self.ledger
        kind = text_of(dig(body, "type"))
        if not isinstance(body, dict):
            return
        rendered = "\n".join(_joined(part.get("content")) for part in records_of(record.get("rendered")))
        loaders = {"instructions": self._launch, "nested_memory": self._nested, "hook_additional_context": self._hook}
        if kind in loaders:
            if loaders[kind](body, record):
                ledger.within["rules"] += count(rendered)
        elif kind in _CATEGORIES:
            ledger.within[_CATEGORIES[kind]] += count(rendered or text_of(body.get("content")))
        elif kind == "deferred_tools_delta":
            self.count_listing(rendered)
        elif kind == "prompt_snapshot":
            ledger.beside["system"] = count("\n\n".join(strings(body.get("systemPrompt"))))
            if tools := records_of(body.get("tools")):
                self.count_tools([tool.get("schema", tool) for tool in tools])
        elif kind == "file" and not ledger.compacted_since and (path := path_of(body.get("filename"))):
            self._opened = [*self._opened[-_OPENED_KEPT:], _Opened("", path, "mention")]

    def _launch(self, body: Record, record: Record) -> bool:
        files, time = body.get("files"), time_of(record.get("timestamp"))
        copies = [copy for file in records_of(files) if (copy := _copy(file))]
        if not isinstance(files, list) or len(copies) != len(files):
            self.ledger.misshapen = True
        if body.get("changed"):
            self.ledger.reloaded(time, copies, strings(body.get("removed")))
        else:
            self.ledger.launched(time, copies)
        return True

    def _nested(self, body: Record, record: Record) -> bool:
        memory = body.get("content")
        if not isinstance(memory, dict) or not (copy := _copy({"path": body.get("path")} | memory)):
            self.ledger.misshapen = True
            return False
        # A file that is reached again through a link is logged, but left out of the request.
        copy = replace(copy, real=path_of(body.get("realPath")))
        held = (account.last for account in self.ledger.accounts.values() if account.in_context)
        if any((twin.real or twin.path, twin.digest) == (copy.real or copy.path, copy.digest) for twin in held):
            return False
        via = path_of(memory.get("parent"))
        importer = self.ledger.accounts.get(via) if via else None
        trigger = importer.last.trigger if importer else None
        if not any(file.path == trigger for file in self._opened):
            trigger = self._trigger(via or copy.path or "", memory, self._opened)
        self._arrive(replace(copy, trigger=trigger, via=via), record)
        return True

    def _hook(self, body: Record, record: Record) -> bool:
        """A nested AGENTS.md comes from a built-in plugin. What a person's own hooks add is not a rule."""
        if body.get("hookName", "tool.call") not in ("tool.call", "prompt.mention"):
            return False
        call = text_of(body.get("toolUseID")).removesuffix("-context")
        opened = [file for file in self._opened if file.call == call] or self._opened
        arrived, trigger = False, None
        for text in strings(body.get("content")):
            if (found := re.match(r"Contents of ([^\n]+):\n\n", text)) and (path := path_of(found[1])):
                # An import follows its importer, and has no folder of its own to go by.
                arrived, trigger = True, self._trigger(path, {}, opened) or trigger
                self._arrive(replace(copy_of(path, text[found.end() :]), trigger=trigger), record)
        return arrived

    def _arrive(self, copy: Copy, record: Record) -> None:
        restored = self.ledger.compacted_since and not copy.trigger
        copy = replace(copy, record=text_of(record.get("uuid")))
        self.ledger.arrived("restore" if restored else "touch", time_of(record.get("timestamp")), copy)

    def _trigger(self, rule: str, memory: Record, opened: list[_Opened]) -> str | None:
        """The first of the turn's files that the rule covers, by its folder and the patterns that it had then."""
        if place := find_place(rule, self._spec.files, self._spec.folders):
            base = self.cwd if memory.get("type") == "User" else place.owner
            with suppress(LimitError):
                patterns = read_memory(text_of(memory.get("rawContent"))).glob if memory.get("globs") else None
                scope = Scope("paths", base, glob=patterns)
                if path := next((file.path for file in opened if scope.covers(file.path)), None):
                    return path
        return opened[0].path if len(opened) == 1 and opened[0].action else None


def _slugs(workspace: Workspace) -> dict[str, str]:
    """Each workspace folder by the name of its project folder."""
    return {
        project_folder_name(folder)[:PROJECT_NAME_CHARACTERS]: root.path
        for root in workspace.roots
        for folder in (root.path, root.opened)
    }


def _copy(file: Record) -> Copy | None:
    path, text = path_of(file.get("path")), file.get("content")
    if not path or not isinstance(text, str):
        return None
    if file.get("type") == "AutoMem":
        # The model gets its memory as a quotation. The warning under one that is cut is not the file's own text.
        text = quoted(text.partition("\n\n> WARNING: ")[0])
    return copy_of(path, text)


def _joined(content: Any) -> str:
    return text_of(content) or "\n".join(text_of(block.get("text")) for block in records_of(content))
