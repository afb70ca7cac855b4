"""Puts together everything that the extension draws, and sends it after each change."""

from rulescope.lsp import choices
from rulescope.lsp.editor import Editor
from rulescope.lsp.server import Server
from rulescope.lsp.views import across_runs, cuts, guardrails, notes, real_ring, real_run, ring, strip, timeline, tree
from rulescope.lsp.views.words import Json


def register(server: Server) -> None:
    def publish(editor: Editor) -> None:
        try:
            server.send("rulescope/panel", {"panel": panel(editor), "remembered": choices.remembered(editor)})
        except Exception as error:
            # The last panel is no longer true, so it must not stay up.
            message = f"Rulescope failed while working out {editor.agent.about.name}: {type(error).__name__}."
            server.send("rulescope/failure", {"message": message})
            raise

    server.publishers.append(publish)
    server.answer("rulescope/panel", lambda editor, params: panel(editor))


def panel(editor: Editor) -> Json | None:
    """The `Panel` of extension/protocol.ts, or None when no folder is open."""
    if not editor.roots:
        return None
    about, simulation = editor.agent.about, editor.simulation()
    report = editor.at_active_file().run.report()
    played = simulation.run.report()
    usage: ring.Usage
    if editor.shown_run:
        usage = real_ring.usage_of(editor)
        run = {
            "notes": real_run.notes(editor),
            "ring": real_ring.real_ring(usage),
            "timeline": real_run.timeline(editor),
        }
    else:
        usage = ring.Usage(about, played.context, ring.chosen_window(about, editor.windows) or about.window)
        run = {
            "notes": notes.notes(editor, report),
            "ring": ring.ring(usage),
            "timeline": timeline.timeline(editor, simulation),
        }
    return {
        "report": report.to_json(),
        "strip": strip.strip(editor),
        **run,
        "guardrails": guardrails.guardrails(editor),
        "acrossRuns": across_runs.across_runs(editor),
        "tree": tree.tree(editor, report),
        "status": ring.status(usage, report),
        "cuts": cuts.cuts(editor.files, about, (*report.rules, *played.rules)),
    }
