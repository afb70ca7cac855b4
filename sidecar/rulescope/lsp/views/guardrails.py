"""The guardrails in force: their source, approved packages, tokens and warnings."""

from rulescope.api.workspace import Snapshot, per_files
from rulescope.core.tokens import counted, short
from rulescope.lsp.editor import Editor
from rulescope.lsp.uris import uri_of
from rulescope.lsp.views.words import Json, action, in_tokens


def guardrails(editor: Editor) -> Json:
    return _drawn(editor.files, editor)


@per_files
def _drawn(files: Snapshot, editor: Editor) -> Json:
    from rulescope.api.guardrails import config_path, load, sources

    for path in sources():
        editor.follow(path)
    rails = load()
    is_on = rails.source != "disabled"
    source = rails.repository or ("built-in" if is_on else "off")
    facts = [
        ("Source", rails.repository or "The built-in template"),
        ("Size", counted(rails.tokens, "token")),
        *((f"Approved for {language}", ", ".join(names)) for language, names in rails.packages.items()),
        *([] if rails.packages else [("Packages", "None approved")]),
    ]
    changes = [action("Choose repository", "selectGuardrailsRepository"), action("Turn off", "disableGuardrails")]
    settings = action("Open config.toml", "open", {"uri": uri_of(config_path()), "line": None})
    return {
        "source": source,
        "tokens": short(rails.tokens) if is_on else "",
        "cost": in_tokens(short(rails.tokens)) if is_on else "",
        "facts": [{"title": title, "text": text} for title, text in facts if is_on],
        "warnings": list(rails.warnings),
        "footnote": "They go in front of a task that you compose. They are a prompt, not enforcement."
        if is_on
        else "Guardrails are off, so a task that you compose has none.",
        "actions": [
            *(changes if is_on else [action("Turn on", "enableGuardrails")]),
            *([settings] if files.is_file(config_path()) else []),
        ],
    }
