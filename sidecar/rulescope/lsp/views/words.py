"""The phrases that several parts of the panel share."""

from datetime import datetime
from typing import Any

from rulescope.api.runs import Spec
from rulescope.api.workspace import Workspace
from rulescope.core.model import Evidence
from rulescope.core.tokens import short

Json = dict[str, Any]

_EVIDENCE: dict[Evidence, str] = {
    "recorded": "checked against recordings of the real agent",
    "source": "modelled on its source code",
    "documented": "modelled on its documentation alone",
}


def cost(spec: Spec, tokens: int) -> str:
    """A short count, marked as near if the agent's model has another vocabulary."""
    return short(tokens) if spec.exact or not tokens else f"≈{short(tokens)}"


def in_tokens(amount: str) -> str:
    """A short count with its unit."""
    return f"{amount} token" if amount.removeprefix("≈") == "1" else f"{amount} tokens"


def amount(spec: Spec, tokens: int | None) -> str:
    return "cost not known" if tokens is None else in_tokens(cost(spec, tokens))


def figures(spec: Spec, tokens: int | None) -> Json:
    """A count bare and with its unit, or two blanks for none."""
    bare = "" if tokens is None else cost(spec, tokens)
    return {"tokens": bare, "cost": bare and in_tokens(bare)}


def provenance(spec: Spec) -> str:
    return f"Version {spec.version}, {_EVIDENCE[spec.evidence]}. {spec.caveat}".rstrip()


def folder_name(workspace: Workspace, folder: str) -> str:
    label = workspace.label(folder)
    return workspace.root.label if label == "." else label


def local_time(time: str, *, seconds: bool = False) -> str:
    """An ISO time in the zone of the machine where the files are."""
    return datetime.fromisoformat(time).astimezone().strftime("%d %b %H:%M" + (":%S" if seconds else "")).lstrip("0")


def action(title: str, command: str, *arguments: object) -> Json:
    return {"title": title, "command": f"rulescope.{command}", "arguments": list(arguments)}


def note(icon: str, text: str, *actions: Json) -> Json:
    return {"icon": icon, "text": text, "actions": list(actions)}
