"""Runs every handler on one worker thread, in order, and publishes once a burst of changes is over."""

import asyncio
import logging
import os
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcInternalError
from pygls.lsp.server import LanguageServer
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    LanguageServerProtocol,
    default_converter,
    lsp_method,
)

from rulescope import __version__
from rulescope.core.folders import home_folder
from rulescope.lsp.editor import Editor

T = TypeVar("T")
Handler = Callable[[Editor, Any], Any]
Task = Callable[[Editor], object]

log = logging.getLogger("rulescope")


class _Protocol(LanguageServerProtocol):
    """Hands documents straight to our handlers, which keep the text.

    pygls's own are generators, and it never frees the future that it makes to run one: a leak on every keystroke.
    """

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_OPEN](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CLOSE](params)


class Server(LanguageServer):
    """Only the worker touches `editor`, so it needs no locks, and the event loop is always free to read."""

    loop: asyncio.AbstractEventLoop

    def __init__(self) -> None:
        # Rule files are small, and whole texts spare us pygls's own idea of where a line ends.
        whole = types.TextDocumentSyncKind.Full
        super().__init__("rulescope", __version__, whole, protocol_cls=_Protocol, converter_factory=_plain_converter)
        self.editor = Editor(home_folder(), dict(os.environ))
        # Each is called after the editor's state has changed.
        self.publishers: list[Task] = []
        # The publishers that follow what has been read, and so are also called after a check has read more.
        self.followers: list[Task] = []
        # Each is told the path of every file event.
        self.file_listeners: list[Callable[[Editor, str], None]] = []
        # The methods that the client is to use on rule files, each with its registration options.
        self.document_methods: dict[str, dict[str, Any]] = {}
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._changes = 0
        self._published = -1
        self._postponed: set[Task] = set()

    def on(self, method: str, handler: Handler) -> None:
        """Lets a notification change the editor's state."""
        self.feature(method)(lambda params: self.change(lambda editor: handler(editor, params)))

    def answer(self, method: str, handler: Handler, options: Any = None) -> None:
        """Answers a request from the editor's state, as all earlier notifications have left it."""

        async def respond(params: Any) -> Any:
            return await asyncio.wrap_future(self._worker.submit(handler, self.editor, params))

        self.feature(method, options)(respond)

    def submit(self, task: Callable[[Editor], T]) -> Future[T]:
        """Queues a look at the editor's state, from any thread."""
        return self._worker.submit(task, self.editor)

    def change(self, task: Task) -> None:
        """Queues a change to the editor's state. Call it on the event loop."""
        self.loop = asyncio.get_running_loop()
        self._changes += 1
        self._worker.submit(self._apply, task, self._changes)

    def change_soon(self, task: Task) -> None:
        """Queues a change from any thread."""
        # The loop is closed once the client has gone.
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self.change, task)

    def change_later(self, seconds: float, task: Task) -> None:
        """Queues a change after a pause. Asking again during the pause adds nothing."""

        def due() -> None:
            self._postponed.discard(task)
            self.change(task)

        if task not in self._postponed:
            self._postponed.add(task)
            self.loop.call_soon_threadsafe(self.loop.call_later, seconds, due)

    def send(self, method: str, params: Any) -> None:
        """Sends a notification from the worker."""
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self.protocol.notify, method, params)

    def ask_for(self, methods: dict[str, dict[str, Any]]) -> Callable[[], object]:
        """Asks the client to start using these methods, with these options. Calling the result takes that back."""
        wanted = [types.Registration(str(uuid.uuid4()), method, options) for method, options in methods.items()]
        self.loop.call_soon_threadsafe(self.client_register_capability, types.RegistrationParams(wanted))
        unwanted = types.UnregistrationParams([types.Unregistration(each.id, each.method) for each in wanted])
        return lambda: self.loop.call_soon_threadsafe(self.client_unregister_capability, unwanted)

    def client_can(self, capability: str) -> bool:
        """Whether the client has a capability, such as `workspace.configuration`."""
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return bool(found)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """pygls would tell the client that it cannot write to the client, and of that failure in turn, for minutes."""
        if not (source is JsonRpcInternalError and isinstance(error, OSError | ValueError)):
            super().report_server_error(error, source)

    def _apply(self, task: Task, number: int) -> None:
        self._attempt(task)
        if not self.editor.ready or self._published == self.editor.revision:
            return
        for publish in self.publishers:
            if number != self._changes:
                # A newer change is waiting, and will publish in this one's place.
                return
            self._attempt(publish)
        self._published = self.editor.revision

    def _attempt(self, task: Task) -> None:
        try:
            task(self.editor)
        except Exception:
            log.exception("Rulescope failed")


def _plain_converter() -> Converter:
    """Leaves our own methods' parameters as dictionaries, where pygls would make named tuples and rename keys."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for message in (JsonRPCNotification, JsonRPCRequestMessage):
        converter.register_structure_hook(message, lambda fields, kind: kind(**{"params": {}, **fields}))
    return converter
