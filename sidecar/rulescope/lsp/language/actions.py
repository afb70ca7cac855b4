"""Lists the quick fixes at a place. Each is a command, so that nothing is proven until the user picks one."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from rulescope.api.index import index
from rulescope.api.layout import AGENTS
from rulescope.api.options import NAME
from rulescope.api.text import bom, markdown
from rulescope.api.workspace import Snapshot
from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.lsp.editor import Editor
from rulescope.lsp.language import sync
from rulescope.lsp.language.diagnostics import Diagnostics, Problem
from rulescope.lsp.language.repairs import COMMAND
from rulescope.lsp.language.text import lines_of
from rulescope.lsp.server import Server
from rulescope.lsp.uris import path_of, uri_of
from rulescope.lsp.views.words import Json

# The one finding that adding the index clears. The others ask for lines to go.
_UNLISTED = "unlisted-rule"
# The extension's command that shows choices and runs the chosen one's command.
_CHOOSE = "rulescope.chooseFix"


def register(server: Server, diagnostics: Diagnostics) -> None:
    def actions(editor: Editor, params: types.CodeActionParams) -> list[types.CodeAction]:
        opened, shown, asked = path_of(params.text_document.uri), diagnostics.shown, params.range
        if not opened or not editor.roots:
            return []
        here = [
            problem
            for problem in shown.get(uri_of(opened), ())
            if asked.start.line <= problem.diagnostic.range.start.line <= asked.end.line
            and problem.finding.code != NAME
        ]
        path = editor.files.workspace.locate(opened)
        unlisted = (each for group in shown.values() for each in group if each.finding.code == _UNLISTED)
        missing = next((problem for problem in unlisted if _index_file(problem) == path), None)
        by_code = {problem.finding.code: problem for problem in here}
        for_sync = [problem.diagnostic for problem in here if problem.finding.is_for_sync]
        return [
            *(action for problem in here for action in _fixes(editor.files, problem)),
            *([sync.quick_fix(params.text_document.uri, for_sync)] if for_sync else []),
            *([_index_here(missing, asked)] if missing else []),
            *(_action(f"Ignore {code} in {NAME}", problem, ignore=True) for code, problem in by_code.items()),
        ]

    kinds = [types.CodeActionKind.QuickFix]
    server.answer(types.TEXT_DOCUMENT_CODE_ACTION, actions, types.CodeActionOptions(code_action_kinds=kinds))
    server.document_methods[types.TEXT_DOCUMENT_CODE_ACTION] = {"codeActionKinds": [kind.value for kind in kinds]}


def _fixes(snapshot: Snapshot, problem: Problem) -> Iterator[types.CodeAction]:
    for fix in () if problem.finding.is_generated else problem.finding.fixes:
        action = _action(fix.title, problem, fix=fix.title)
        action.is_preferred = fix.automatic
        yield action
    path = _index_file(problem)
    if problem.finding.code == _UNLISTED and not index.own_lines(lines_of(snapshot.read(path).text)):
        title = f"Insert the rules index in {snapshot.workspace.label(path)}…"
        choices = [
            {"value": None, "label": label, "description": f"line {line + 1}", "command": COMMAND}
            | {"arguments": [_request(problem, lines=[line, line])]}
            for line, label in _places(snapshot.read(path).text)
        ]
        command = types.Command(title, _CHOOSE, arguments=["Where should the index go?", choices])
        yield types.CodeAction(title, types.CodeActionKind.QuickFix, [problem.diagnostic], command=command)


def _places(text: str) -> Iterator[tuple[int, str]]:
    lines = lines_of(text)
    yield len(lines) - (not lines[-1]), "At the end"
    with suppress(LimitError):
        for token in markdown.blocks(bom.strip(text)):
            if token.type == "heading_open" and token.markup.startswith("#") and token.map and token.map[0]:
                yield token.map[0], f"Above {lines[token.map[0]].strip()}"


def _index_here(problem: Problem, asked: types.Range) -> types.CodeAction:
    """The index takes whole lines: it goes below a line that the cursor is in, and in place of selected ones."""
    end = asked.end.line + (asked.end.character > 0)
    if asked.start.line == asked.end.line:
        action = _action("Insert the rules index here", problem, lines=[end, end])
    else:
        action = _action("Replace these lines with the rules index", problem, lines=[asked.start.line, end])
    # The finding is in another file.
    action.diagnostics = None
    return action


def _index_file(problem: Problem) -> str:
    return paths.join(index.owner_of(problem.finding), AGENTS)


def _action(title: str, problem: Problem, **choice: object) -> types.CodeAction:
    command = types.Command(title, COMMAND, arguments=[_request(problem, **choice)])
    return types.CodeAction(title, types.CodeActionKind.QuickFix, [problem.diagnostic], command=command)


def _request(problem: Problem, **choice: object) -> Json:
    return {"root": problem.root, "finding": list(problem.finding.identity), **choice}
