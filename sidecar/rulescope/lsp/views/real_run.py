"""A real run as the panel draws it: its steps, its notices, and how it differs from our prediction."""

from typing import TYPE_CHECKING

from rulescope.api.runs import Spec, target_of
from rulescope.api.workspace import Snapshot, Workspace
from rulescope.core.tokens import counted
from rulescope.lsp.editor import LATEST, Editor
from rulescope.lsp.uris import place
from rulescope.lsp.views.cuts import logged_opening
from rulescope.lsp.views.words import Json, action, figures, folder_name, local_time, note

if TYPE_CHECKING:
    from rulescope.api.transcripts import Difference, RealRun, TimelineStep

_ICONS = {"launch": "debug-start", "touch": "indent", "compact": "fold", "restore": "history", "reload": "refresh"}
_OWN_TEXT = "The tokens are those of the files' own text, without the agent's wrapping."


def notes(editor: Editor) -> list[Json]:
    found = editor.real_runs
    notices = (*(found.run.notices if found.run else ()), *found.notices)
    return [note("info" if notice.certain else "warning", notice.text) for notice in notices]


def timeline(editor: Editor) -> Json:
    run, workspace, follows = editor.real_runs.run, editor.files.workspace, editor.shown_run == LATEST
    frame = {"readAgain": None, "playable": False}
    if not run:
        none = "Waiting for a run in this workspace" if follows else "This run's transcript was not found"
        step = _placeholder("waiting", "watch", none if editor.real_runs.read else "Reading transcripts…")
        label = "Latest run" if follows else "Real run"
        return {**frame, "label": label, "tooltip": "Choose a run.", "steps": [step], "comparison": None}
    transcript = run.transcript
    spec = target_of(transcript.agent).spec
    steps = [_step(spec, editor.files, run, step) for step in run.steps]
    if not run.chip:
        title = "No rules at launch" if run.rules_known else "The rules at launch are not known"
        steps.insert(0, _placeholder("launch", _ICONS["launch"] if run.rules_known else "question", title))
    name, started = f"{spec.name} {run.version or ''}".strip(), local_time(transcript.started or transcript.updated)
    folder = folder_name(workspace, transcript.cwd)
    return {
        **frame,
        "label": f"{spec.name}, {'latest run' if follows else local_time(transcript.updated)}",
        "tooltip": f"A real run of {name}, started {started} in {folder}.\n{transcript.id}",
        "steps": steps,
        "comparison": _comparison(run, workspace) if run.rules_known else None,
    }


def _placeholder(kind: str, icon: str, title: str) -> Json:
    return {"kind": kind, "icon": icon, "title": title, "tokens": "", "rules": [], "note": None, "textVersion": None}


def _step(spec: Spec, files: Snapshot, run: "RealRun", step: "TimelineStep") -> Json:
    when = local_time(step.time, seconds=True) if step.time else "The time is not known."
    cuts = {rule.path: rule.cut for rule in run.rules if rule.cut}
    # The chip names its files. Any other step has them listed under it.
    arrivals = () if step.kind == "launch" else step.rules
    return {
        **_placeholder(step.kind, _ICONS[step.kind], step.title),
        **figures(spec, step.tokens or None),
        "rules": [
            {"label": label, **figures(spec, tokens), **logged_opening(files, path, cuts.get(path))}
            for label, path, tokens in arrivals
        ],
        "tooltip": f"{when}\n{_OWN_TEXT}" if step.tokens else when,
    }


def _comparison(run: "RealRun", workspace: Workspace) -> Json:
    def line(difference: "Difference") -> Json:
        opens = [action("Open", "open", place(workspace, difference.path))] if difference.path else []
        if difference.certain:
            return note("warning", difference.text, *opens)
        return note("question", f"{difference.text} This is not certain.", *opens)

    count = len(run.differences)
    return {
        "summary": f"{counted(count, 'difference')} from the prediction" if count else "It loaded what we predict.",
        "differences": list(map(line, run.differences)),
    }
