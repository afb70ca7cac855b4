"""The server keeps nothing of a keystroke once it has passed it on, and lets a client go."""

import gc
import io
from concurrent.futures import Future

from lsprotocol import types

from rulescope.lsp.server import Server


def futures():
    return sum(type(each) is Future for each in gc.get_objects())


def test_typing_leaves_no_futures_behind():
    server, seen = Server(), []
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: seen.append(params.text_document.version))
    before = futures()
    for version in range(20):
        document = types.VersionedTextDocumentIdentifier(version, "file:///AGENTS.md")
        params = types.DidChangeTextDocumentParams(document, [types.TextDocumentContentChangeWholeDocument("x")])
        server.protocol.handle_message(types.DidChangeTextDocumentNotification(params))
    assert seen == list(range(20))
    assert futures() <= before


def test_a_message_for_a_client_that_has_gone_is_tried_once(caplog):
    server, wire = Server(), io.BytesIO()
    server.protocol.set_writer(wire)
    wire.close()
    server.protocol.notify("rulescope/panel", {})
    assert len(caplog.records) == 1
