"""Edits the person's guardrails settings, which are in their config.toml and never among the editor's."""

import asyncio

from rulescope.core.model import UsageError
from rulescope.lsp.editor import Editor
from rulescope.lsp.language.messages import ask, refuse
from rulescope.lsp.server import Server
from rulescope.lsp.uris import path_of
from rulescope.lsp.views.words import Json


def register(server: Server) -> None:
    server.answer("rulescope/guardrailsRepositories", _repositories)

    def change_and_show(editor: Editor, params: Json) -> str | None:
        from rulescope.api.guardrails import read_settings

        refusal = change(params)
        server.change_later(0, Editor.reread)
        if "repository" in params and not refusal and not read_settings().enabled:
            asyncio.run_coroutine_threadsafe(offer_to_turn_on(), server.loop)
        return refusal

    async def offer_to_turn_on() -> None:
        if await ask(server, "Guardrails are off, so this choice has no effect until you turn them on.", "Turn On"):
            if refusal := change({"enabled": True}):
                refuse(server, UsageError(refusal))
            server.change(Editor.reread)

    server.answer("rulescope/changeGuardrails", change_and_show)


def change(params: Json) -> str | None:
    """Returns why nothing was changed, or None. A repository is an alias, a folder's address, or "" for none."""
    from rulescope.api.guardrails import change_settings, use

    try:
        if "repository" in params:
            name = params["repository"]
            use((path_of(name) or name) if "://" in name else name)
        if "enabled" in params:
            change_settings(enabled=params["enabled"])
    except UsageError as error:
        return str(error)
    return None


def _repositories(editor: Editor, params: object) -> list[Json]:
    from rulescope.api.guardrails import read_settings, repos

    chosen = read_settings().repo
    rows = [("", "Built-in template", ""), *((name, name, repos.describe(name).url or "") for name in repos.aliases())]
    if chosen and not repos.is_alias(chosen):
        rows.append((chosen, chosen, "a folder"))
    return [
        {"value": value, "label": label, "description": description, "current": value == chosen}
        for value, label, description in rows
    ]
