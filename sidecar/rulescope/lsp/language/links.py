"""Makes a link of each import that leads to a file."""

from lsprotocol import types

from rulescope.lsp.language import recipients
from rulescope.lsp.language.background import Background, Moment
from rulescope.lsp.language.text import lines_of, span
from rulescope.lsp.server import Server


def register(server: Server, background: Background) -> None:
    background.answer(types.TEXT_DOCUMENT_DOCUMENT_LINK, _links, types.DocumentLinkOptions())
    server.document_methods[types.TEXT_DOCUMENT_DOCUMENT_LINK] = {}


def _links(moment: Moment, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    snapshot, path = moment.document(params.text_document.uri)
    lines = lines_of(snapshot.read(path).text)
    if not (importers := recipients.looking_at(snapshot, path)):
        # An imported file can import others.
        receivers = {each.spec.id for each in recipients.receptions(snapshot, path) if each.when != "never"}
        importers = [agent for agent in recipients.models(snapshot) if agent.spec.id in receivers]
    links: dict[tuple[int, int], types.DocumentLink] = {}
    for agent in importers:
        for found, target in agent.imports(snapshot, path):
            number = found.line - 1
            # The column is one too far after a byte-order mark.
            start = lines[number].find(found.written, max(0, found.column - 1)) if number < len(lines) else -1
            # A link cannot ask first, as a row does in Restricted Mode.
            if start >= 0 and not snapshot.escapes(target, path) and snapshot.is_file(target):
                place = span(number, lines[number], start, start + len(found.written))
                links.setdefault((number, start), types.DocumentLink(place, moment.uri(target)))
    return [links[key] for key in sorted(links)]
