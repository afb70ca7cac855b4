"""The notifications about a change to the user's files."""

from lsprotocol import types

from rulescope.lsp.server import Server


async def ask(server: Server, message: str, button: str, kind: types.MessageType = types.MessageType.Info) -> bool:
    """Whether the user pressed the button."""
    question = types.ShowMessageRequestParams(kind, _inert(message), [types.MessageActionItem(button)])
    return bool(await server.window_show_message_request_async(question))


def tell(server: Server, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
    server.window_show_message(types.ShowMessageParams(kind, _inert(message)))


def refuse(server: Server, refusal: Exception, what: str = "make this change") -> None:
    tell(server, f"Rulescope did not {what}: {str(refusal).rstrip('.')}.", types.MessageType.Warning)


def _inert(message: str) -> str:
    """VS Code makes a link of `[text](address)` in a notification, and a reason can quote a rule."""
    return message.replace("](", "] (")
