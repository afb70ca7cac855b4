"""The matrix of instruction files and items against agents, worded for the tab "Compare agents"."""

from rulescope.api.item_queries import ItemCell, ItemRow
from rulescope.api.queries import Column, Row, compare
from rulescope.api.runs import Spec, every_agent, target_of
from rulescope.api.showing import has_items, title_of
from rulescope.api.workspace import Snapshot
from rulescope.core.items import CATEGORIES
from rulescope.core.model import Reason, Rule, State
from rulescope.core.tokens import counted, or_more
from rulescope.lsp.language import recipients
from rulescope.lsp.language.background import Background, Moment
from rulescope.lsp.server import Server
from rulescope.lsp.views.cuts import guarded, opening
from rulescope.lsp.views.item_tree import loss_of
from rulescope.lsp.views.words import Json, amount, cost, folder_name, in_tokens, provenance

_STATES: dict[State, str] = {
    "launch": "At launch",
    "touch": "On touch",
    "offered": "Offered",
    "waiting": "Waiting",
    "skipped": "Not loaded",
}


def register(server: Server, background: Background) -> None:
    newest = 0

    @server.feature("rulescope/compare")
    async def answer(params: Json) -> Json | None:
        """The tab asks after every change and draws only the last answer, so each request ends the one before."""
        nonlocal newest
        number = newest = newest + 1
        return await background.result(lambda moment: _matrix(moment, params), lambda: number == newest)


def _matrix(moment: Moment, params: Json) -> Json:
    """The `Matrix` of extension/language/protocol.ts."""
    snapshot, workspace = moment.snapshot, moment.snapshot.workspace
    active = [workspace.locate(moment.active_file)] if moment.active_file else []
    used = recipients.in_use(snapshot)
    targets = sorted(every_agent(), key=lambda target: target.agent not in used)
    if params.get("inUse") and used:
        targets = list(map(target_of, used))
    comparison = compare(snapshot, targets, active, items=has_items(snapshot))
    rows, specs = comparison.rows, [column.spec for column in comparison.columns]
    reading = f", after reading {workspace.label(active[0])}" if active else ". Open a file to see what it brings"
    differences = [
        f"{sum(row.differs for row in some):,} of {counted(len(some), noun)}"
        for some, noun in ((rows, "file"), (comparison.items, "item"))
        if some
    ]
    return {
        "subject": f"Started in {folder_name(workspace, workspace.cwd)}{reading}.",
        "summary": f"The agents differ on {' and '.join(differences)}."
        if differences
        else "This workspace has no instructions for coding agents yet.",
        "columns": [_column(column) for column in comparison.columns],
        "rows": [_row(snapshot, specs, row) for row in rows],
        "groups": [
            {"title": title, "rows": of_kind}
            for kind, (_, title) in CATEGORIES.items()
            if (of_kind := [_item_row(snapshot, row) for row in comparison.items if row.item.kind == kind])
        ],
    }


def _column(column: Column) -> Json:
    spec = column.spec
    return {
        "title": spec.name,
        "evidence": spec.evidence,
        "tooltip": provenance(spec),
        "launch": or_more(cost(spec, column.tokens.launch), partial=column.partial),
        "touch": or_more(cost(spec, column.tokens.touch), partial=column.partial),
        "items": or_more(cost(spec, column.tokens.items), partial=column.partial_items and not spec.rules_alone),
    }


def _row(snapshot: Snapshot, specs: list[Spec], row: Row) -> Json:
    cells = [_cell(snapshot, spec, rule) for spec, rule in zip(specs, row.cells, strict=True)]
    opens = _opens(snapshot, row.path, [rule.reason for rule in row.cells])
    return {"label": row.label, "opens": opens, "differs": row.differs, "cells": cells}


def _item_row(snapshot: Snapshot, row: ItemRow) -> Json:
    opens = _opens(snapshot, row.item.path, [cell.item.reason for cell in row.cells if cell.item])
    cells = list(map(_item_cell, row.cells))
    return {"label": title_of(row.item), "opens": opens, "differs": row.differs, "cells": cells}


def _opens(snapshot: Snapshot, path: str | None, reasons: list[Reason]) -> Json | None:
    # Opening a pipe would hang the editor.
    if not path or not snapshot.is_file(path):
        return None
    return guarded(snapshot, path, max(reasons, key=lambda reason: reason.code == "untrusted"))


def _cell(snapshot: Snapshot, spec: Spec, rule: Rule) -> Json:
    marks = ["cut"] if rule.cut else []
    sentences = [f"It costs {amount(spec, rule.tokens)}."] if rule.sent else []
    if rule.copies > 1:
        marks.append(f"×{rule.copies}")
        sentences.append(f"It is sent {rule.copies} times.")
    cut = opening(snapshot, rule) if rule.cut else {}
    drawn = _verdict(rule.state, rule.reason, cost(spec, rule.tokens) if rule.sent else "", marks, sentences)
    return {**drawn, "line": cut.get("line"), "character": cut.get("character")}


def _item_cell(cell: ItemCell) -> Json:
    spec, item = cell.spec, cell.item
    if spec.rules_alone:
        return _verdict("skipped", Reason("other-agent", f"{spec.name} hands over rules alone."), "", [], [])
    if not item and cell.known:
        return _verdict("skipped", Reason("other-agent", f"{spec.name} does not look there."), "", [], [])
    if not item:
        reason = Reason("other-agent", f"Rulescope does not model what {spec.name} makes of it.", certain=False)
        return {**_verdict("skipped", reason, "", [], []), "title": "Not known", "reason": reason.text, "unknown": True}
    figure, sentences = "", ["Its cost is not known."] if item.is_told else []
    if item.is_told and item.tokens is not None:
        figure, sentences = cost(spec, item.tokens), [f"Its entry costs {amount(spec, item.tokens)}."]
    return _verdict(item.state, item.reason, figure, ["cut"] if loss_of(item) else [], sentences)


def _verdict(state: State, reason: Reason, figure: str, marks: list[str], sentences: list[str]) -> Json:
    doubt = [] if reason.certain else ["The evidence does not settle this."]
    return {
        "state": state,
        "title": _STATES[state],
        "figure": " ".join(filter(None, [figure, *marks])),
        "cost": figure and in_tokens(figure),
        "marks": " ".join(marks),
        "warns": bool(marks),
        "certain": reason.certain,
        "reason": " ".join([reason.text, *sentences, *doubt]),
        "line": None,
    }
