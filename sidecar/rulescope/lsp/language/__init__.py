"""What the editor shows on rule files themselves: findings, their repairs, who receives a file, and the matrix."""

from rulescope.lsp.language import actions, completion, hover, lens, links, matrix, repairs, sync
from rulescope.lsp.language.background import Background
from rulescope.lsp.language.diagnostics import Diagnostics
from rulescope.lsp.language.undo import History
from rulescope.lsp.server import Server


def register(server: Server) -> None:
    # Each has a thread of its own, so that a hover waits neither for a check nor for the matrix.
    checking, surveying, pointing = Background(server), Background(server), Background(server)
    diagnostics = Diagnostics(server, checking)
    actions.register(server, diagnostics)
    history = History(server)
    repairs.register(server, checking, diagnostics, history)
    sync.register(server, history)
    for survey in (lens, links, matrix):
        survey.register(server, surveying)
    for pointer in (hover, completion):
        pointer.register(server, pointing)
