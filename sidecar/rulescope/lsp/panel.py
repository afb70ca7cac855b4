"""Puts together everything that the extension draws, and sends it after each change."""

from dataclasses import replace

from rulescope.api.runs import Run, context_of, gaps_of, halt_of
from rulescope.core.model import Report, Rule
from rulescope.lsp import choices, subagents
from rulescope.lsp.editor import Editor
from rulescope.lsp.listed import Listed, listed
from rulescope.lsp.patches import patch
from rulescope.lsp.server import Server
from rulescope.lsp.views import across_runs, cuts, guardrails, notes, real_ring, real_run, ring, strip, timeline, tree
from rulescope.lsp.views.words import Json


def register(server: Server) -> None:
    last: Json | None = None

    def send(editor: Editor, now: Json | None) -> None:
        nonlocal last
        body = {"patch": patch(last, now)} if editor.takes_patches else {"panel": now}
        server.send("rulescope/panel", {**body, "remembered": choices.remembered(editor)})
        last = now

    def publish(editor: Editor) -> None:
        try:
            # What the selected agent loads is known long before a large tree is listed, so at the start it goes first.
            # With no row to show, the editor would take the workspace for an empty one.
            early = _early_panel(editor) if last is None and editor.takes_patches and editor.roots else None
            if early and early["tree"]["groups"]:
                send(editor, early)
            send(editor, panel(editor))
        except Exception as error:
            # The last panel is no longer true, so it must not stay up.
            message = f"Rulescope failed while working out {editor.agent.spec.name}: {type(error).__name__}."
            server.send("rulescope/failure", {"message": message})
            raise

    server.publishers.append(publish)
    server.answer("rulescope/panel", lambda editor, params: panel(editor))


def _early_panel(editor: Editor) -> Json | None:
    for root in editor.files.workspace.roots:
        editor.disk.start_listing(root.path)
    return panel(editor, whole=False)


def panel(editor: Editor, *, whole: bool = True) -> Json | None:
    """The `Panel` of extension/protocol.ts, or None when no folder is open. Only a `whole` one lists the tree."""
    if not editor.roots:
        return None
    spec, simulation = editor.agent.spec, editor.simulation()
    at_file, items = editor.at_active_file(), listed(editor, whole=whole)
    report, gaps = _report(at_file.run, items), gaps_of(at_file.run, at_file.snapshot)
    if spec.items_can_halt:
        report = replace(report, does_not_start=halt_of(editor.target, editor.snapshot))
    played = [rule for move, delivery in simulation.steps if move.action != "post" for rule in delivery.rules]
    usage: ring.Usage
    if editor.shown_run:
        usage = real_ring.usage_of(editor)
        run = {
            "notes": real_run.notes(editor),
            "ring": real_ring.real_ring(usage),
            "timeline": real_run.timeline(editor),
        }
    else:
        twin = editor.simulation(for_items=True)
        usage = ring.Usage(
            spec, context_of(simulation.run, twin=twin.run), ring.chosen_window(spec, editor.windows) or report.window
        )
        run = {
            "notes": notes.notes(editor, report, items.items, gaps),
            "ring": ring.ring(usage),
            "timeline": timeline.timeline(editor, simulation, twin, partial=bool(gaps)),
        }
    return {
        "report": {
            **replace(report, rules=()).to_json(),
            "rules": editor.drawn("json", report.rules, Rule.to_json),
            "items": items.json,
        },
        "strip": strip.strip(editor, whole=whole),
        "subagent": subagents.picker(editor),
        **run,
        "guardrails": guardrails.guardrails(editor),
        "acrossRuns": across_runs.across_runs(editor),
        "tree": tree.tree(editor, report, items, whole=whole),
        "status": ring.status(usage, report, items.shares, partial=bool(gaps)),
        "cuts": cuts.cuts(editor.files, spec, (*report.rules, *played)),
    }


def _report(run: Run, items: Listed) -> Report:
    """The run's report, less the rows of its items, which are drawn already."""
    report = run.report(items=False)
    return replace(
        report,
        tokens=replace(report.tokens, items=items.tokens),
        context=context_of(run, twin=items.run),
        notes=tuple(dict.fromkeys([*report.notes, *items.notes])),
    )
