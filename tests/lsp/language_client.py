"""An editor in miniature, talking the protocol over pipes to a server in this process."""

import json
import os
import queue
import re
import threading
from pathlib import Path

from pygls.uris import to_fs_path

from rulescope import lsp

# This bounds a failure on a busy machine. A passing test never waits for it.
PATIENCE_SECONDS = 60


def edited(text, edits):
    """The text after LSP edits, whose columns are in UTF-16."""
    starts = [0, *(ending.end() for ending in re.finditer(r"\r\n|\r|\n", text))]

    def offset(position):
        rest = text[starts[position["line"]] :].encode("utf-16-le")
        return starts[position["line"]] + len(rest[: 2 * position["character"]].decode("utf-16-le"))

    for edit in reversed(edits):
        text = text[: offset(edit["range"]["start"])] + edit["newText"] + text[offset(edit["range"]["end"]) :]
    return text


class Client:
    def __init__(self, folder, capabilities=None, **options):
        self.folder, self.seen, self.texts, self.versions, self.unsaved = folder, [], {}, {}, set()
        self._incoming, self._requests = queue.Queue(), 0
        (server_in, ours_out), (ours_in, server_out) = os.pipe(), os.pipe()
        self._out = os.fdopen(ours_out, "wb")
        self._server = threading.Thread(target=self._serve, args=(server_in, server_out), daemon=True)
        self._server.start()
        threading.Thread(target=self._read, args=(ours_in,), daemon=True).start()
        state = {"activeFile": None, "unsaved": [], "trusted": True}
        options = {"editorState": state, **options}
        params = {"capabilities": capabilities or {}, "rootUri": folder.as_uri(), "initializationOptions": options}
        self.request("initialize", {"processId": None, **params})
        self.notify("initialized", {})
        self.next("rulescope/panel")

    def close(self):
        self._out.close()
        self._server.join(PATIENCE_SECONDS)

    def uri(self, name):
        return (self.folder / name).as_uri()

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        # VS Code writes a drive in lower case, with its colon escaped.
        body = re.sub(rb"file:///([A-Z]):", lambda found: b"file:///%s%%3A" % found[1].lower(), body)
        self._out.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._out.flush()

    def request(self, method, params):
        self._requests += 1
        self.send({"id": self._requests, "method": method, "params": params})
        answer = self._until(lambda message: message.get("id") == self._requests and "method" not in message)
        assert "error" not in answer, answer
        return answer["result"]

    def next(self, method, wanted=lambda params: True):
        return self._until(lambda message: message.get("method") == method and wanted(message["params"]))["params"]

    def happened(self, path, kind="changed"):
        """Reports a file event."""
        change = {"uri": path.as_uri(), "type": {"created": 1, "changed": 2, "deleted": 3}[kind]}
        self.notify("workspace/didChangeWatchedFiles", {"changes": [change]})

    def sent(self, method):
        return [message["params"] for message in self.seen if message.get("method") == method]

    def ask(self, method, name, **params):
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": self.uri(name)}, **params})

    def activate(self, name):
        unsaved = [self.uri(each) for each in self.unsaved]
        self.notify("rulescope/editorState", {"activeFile": self.uri(name), "unsaved": unsaved, "trusted": True})

    def open(self, name):
        """Opens a document, and returns its diagnostics."""
        self.texts[name], self.versions[name] = (self.folder / name).read_bytes().decode("utf-8-sig"), 1
        document = {"uri": self.uri(name), "languageId": "markdown", "version": 1, "text": self.texts[name]}
        self.notify("textDocument/didOpen", {"textDocument": document})
        self.activate(name)
        return self._diagnostics(name)

    def type(self, name, text):
        """Replaces an open document's text without saving it, and returns its diagnostics."""
        self.texts[name], self.versions[name] = text, self.versions[name] + 1
        self.unsaved.add(name)
        self.activate(name)
        document = {"uri": self.uri(name), "version": self.versions[name]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        return self._diagnostics(name)

    def actions(self, name, line=0, last=None):
        place = {"start": {"line": line, "character": 0}, "end": {"line": last or line, "character": 0}}
        found = self.ask("codeAction", name, range=place, context={"diagnostics": []})
        return {action["title"]: action["command"] for action in found}

    def run(self, command):
        self.request("workspace/executeCommand", {"command": command["command"], "arguments": command["arguments"]})

    def _diagnostics(self, name):
        wanted = (self.uri(name), self.versions[name])
        published = self.next("textDocument/publishDiagnostics", lambda got: (got["uri"], got.get("version")) == wanted)
        return published["diagnostics"]

    def _until(self, wanted):
        while True:
            self.seen.append(message := self._incoming.get(timeout=PATIENCE_SECONDS))
            if message.get("method") == "workspace/applyEdit":
                for step in message["params"]["edit"]["documentChanges"]:
                    self._apply(step)
                self.send({"id": message["id"], "result": {"applied": True}})
            if wanted(message):
                return message

    def _apply(self, step):
        """Makes one step of a workspace edit, and saves it."""
        path = Path(to_fs_path(step.get("uri") or step.get("oldUri") or step["textDocument"]["uri"]))
        if step.get("kind") == "create":
            path.touch(exist_ok=False)
        elif step.get("kind") == "rename":
            path.rename(to_fs_path(step["newUri"]))
        elif step.get("kind") == "delete":
            path.unlink()
        else:
            saved = path.read_bytes().decode()
            mark = "\ufeff" * saved.startswith("\ufeff")
            path.write_bytes((mark + edited(saved.removeprefix(mark), step["edits"])).encode())

    def _serve(self, stdin, stdout):
        with os.fdopen(stdin, "rb") as reader, os.fdopen(stdout, "wb") as writer:
            lsp.serve(reader, writer)

    def _read(self, descriptor):
        with os.fdopen(descriptor, "rb") as stream:
            while line := stream.readline():
                while stream.readline().strip():
                    pass
                self._incoming.put(json.loads(stream.read(int(line.split(b":")[1]))))
