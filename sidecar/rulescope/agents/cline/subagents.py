"""Cline's subagents: each is a tool of its own, and a file that defines one ends in `.yml` though it is Markdown."""

import re
from collections.abc import Sequence

from rulescope.agents.cline.documents import entries, header_values, wrong
from rulescope.agents.helpers import EMPTY
from rulescope.agents.items import Candidate, ItemStep, bad_header
from rulescope.core.model import Reason
from rulescope.formats import javascript
from rulescope.formats.item_headers import read_header
from rulescope.formats.settings import strings
from rulescope.workspace.file import File

_LONGEST_TOOL_NAME = 64


def find_subagents(step: ItemStep, folders: dict[str, Reason]) -> list[Candidate]:
    """By name. Here the first with a name wins, so the project's replaces the user's."""
    found = []
    for folder, why in folders.items():
        for path in entries(step, folder):
            if not (name := re.search(r"(?i)([^/\\]+)\.ya?ml$", path)):
                continue
            each = Candidate("subagent", name[1], path, why)
            if step.snapshot.is_link(path) and step.snapshot.is_file(path):
                step.drop(each, Reason("not-followed", "Cline takes no link for a subagent's file."))
            elif loaded := step.load(each, _parse):
                found.append(loaded)
    winners = step.first_of_each(found, lambda each: each.name.lower())
    return sorted(winners, key=lambda each: javascript.locale_key(each.name))


def tool_names(subagents: Sequence[Candidate]) -> list[str]:
    """Cline ends a name that it has to cut in a hash, which is left out here."""
    names: dict[str, None] = {}
    for subagent in subagents:
        words = re.findall("[a-z0-9]+", subagent.name.lower()) or ["agent"]
        name = plain = "_".join(["subagent", *words])[:_LONGEST_TOOL_NAME]
        number = 1
        while name in names:
            name = f"{plain}_{(number := number + 1)}"
        names[name] = None
    return list(names)


def allowed_skills(subagent: Candidate) -> set[str]:
    """The names to which its header limits it. With none, it has every skill."""
    value = subagent.values.get("skills")
    names = value.split(",") if isinstance(value, str) else strings(value)
    return {name.strip().lstrip("/").lower() for name in names} - {""}


def _parse(found: Candidate, file: File) -> Candidate | Reason:
    header = read_header(file.text)
    if header.source is None:
        return bad_header("Cline drops a subagent that has no header between `---` lines, with its prompt below.")
    if isinstance(values := header_values(header.source), Reason):
        return values
    for key in ("name", "description", "providerId", "modelId"):
        if (key in values or key in ("name", "description")) and not javascript.trim(header.text(key)):
            return (
                wrong(key, "text") if key in values else bad_header(f"Cline drops a subagent with no {key}.", key=key)
            )
    for key in ("tools", "skills"):
        if not isinstance(value := values.get(key, ""), str) and value != strings(value):
            return wrong(key, "a list of names")
    if type(most := values.get("maxIterations", 1)) is not int or most < 1:
        return wrong("maxIterations", "a positive whole number")
    name, description, body = map(javascript.trim, (values["name"], values["description"], header.body))
    return found._replace(name=name, description=description, body=body, values=values) if body else EMPTY
