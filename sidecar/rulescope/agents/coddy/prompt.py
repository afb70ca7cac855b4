"""Lays out the instructions in Coddy's system message: as its own template does, or through the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from rulescope.agents.coddy.documents import Part
from rulescope.agents.coddy.go_template import Opaque, Rendering, Value, render
from rulescope.agents.coddy.go_template_syntax import TemplateError
from rulescope.agents.coddy.settings import Settings
from rulescope.agents.coddy.syntax import SPACE
from rulescope.agents.step import Step

# The other placeholders in a new session. Coddy's own words are not ours to print.
_SETTLED: dict[str, Value] = {
    **dict.fromkeys(("Tools", "UTCNow"), Opaque()),
    **dict.fromkeys(("Memory", "TodoList", "PlanContext", "DiscardedPlans", "SubagentRole"), ""),
}
# These depend on the installation, so the template is tried with each value. The first is the one shown.
_OPEN: dict[str, tuple[Value, Value]] = {
    "Skills": (Opaque(), ""),
    "Subagents": (Opaque(), ""),
    "ModelSwitch": (False, True),
    "BackgroundWake": (False, True),
}
_LISTS = ("Skills", "Subagents")
_MOVING = (".UTCNow", ".TodoList")


class Blocks(NamedTuple):
    """The three blocks of standing instructions, each empty if it has no files."""

    documents: str
    rules: str
    instructions: str

    @staticmethod
    def of(documents: Sequence[Part], rules: Sequence[Part], instructions: Sequence[Part]) -> "Blocks":
        def headed(parts: Sequence[Part]) -> str:
            return "\n\n".join(f"### {part.name}\n\n{part.text}" for part in parts)

        section = f"## Active project rules\n\n{headed(rules)}".strip(SPACE) if rules else ""
        return Blocks(headed(documents), section, headed(instructions))


@dataclass(frozen=True)
class Prompt:
    """The parts of a system prompt."""

    text: str
    # Whether rules scoped to paths are sent. Coddy only looks for the placeholder's name in the template's source.
    scoped_rules: bool = True
    # Whether the text holds the user's own template.
    templated: bool = False
    # A sentence on what we could not work out, if anything.
    doubt: str = ""
    # The placeholders for Coddy's lists that the template has. Its own has both.
    lists: tuple[str, ...] = _LISTS


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def lay_out(step: Step, settings: Settings, blocks: Blocks) -> Prompt:
    """Coddy's own template and its fallback both end in the same three blocks; their prose is left out."""
    plain = Prompt(joined(blocks.documents, blocks.rules, _instructions(blocks.instructions)))
    if not (path := settings.template):
        return plain
    file = step.snapshot.read(path, via=settings.path)
    fallback = "Coddy uses its short fallback prompt in place of this template"
    if file.problem and not file.problem.certain:
        step.note("template", path, None, file.problem.text, reason=file.problem, certain=False)
        return replace(plain, doubt="Rulescope did not read the prompt template.")
    if file.problem:
        line = settings.config.prompts_dir.line if settings.config.prompts_dir else None
        text = f"{fallback}, {step.workspace.label(path)}. {file.problem.text}"
        step.note("template", settings.path, line, text, target=path)
        return plain
    source, names_rules = file.text, ".Rules" in file.text
    used = [name for name in _OPEN if f".{name}" in source]
    cases = (dict(zip(used, values, strict=True)) for values in product(*(_OPEN[name] for name in used)))
    fields = {**_SETTLED, "CWD": step.workspace.cwd}
    shown, *others = (_attempt(source, {**fields, **case}, blocks) for case in cases)
    doubt = ""
    if any(_copies(other, blocks) != _copies(shown, blocks) for other in others):
        doubt = f"What the prompt template prints depends on .{' or .'.join(used)}, which only Coddy knows."
        step.note("template", path, None, doubt, certain=False)
    if isinstance(shown, TemplateError):
        step.note("template", path, shown.line, f"{fallback}: {shown}.", certain=not doubt)
        return replace(plain, scoped_rules=names_rules, doubt=doubt)
    for line, construct in shown.unevaluated:
        text = f"Rulescope cannot evaluate {construct}, so what it prints is left out."
        step.note("template", path, line, text, certain=False)
        doubt = "Rulescope cannot evaluate all of the prompt template."
    for name in _MOVING:
        if name in source:
            text = f"{{{{{name}}}}} makes Coddy rewrite its system message as it works, which spoils the prompt cache."
            step.note("template", path, source.count("\n", 0, source.index(name)) + 1, text)
    return Prompt(
        shown.text, names_rules, templated=True, doubt=doubt, lists=tuple(name for name in _LISTS if name in used)
    )


def _attempt(source: str, fields: Mapping[str, Value], blocks: Blocks) -> Rendering | TemplateError:
    """The template's output, with the documents and instruction files that it does not print put in after all."""

    def rendered(instructions: str) -> Rendering | TemplateError:
        slots = {"Rules": joined(blocks.documents, blocks.rules), "Instructions": instructions}
        try:
            return render(source, {**fields, **slots})
        except TemplateError as error:
            return error

    result = rendered(blocks.instructions)
    if isinstance(result, TemplateError):
        return result
    if blocks.documents not in result.text:
        again = rendered(joined(blocks.documents, blocks.instructions))
        if isinstance(again, Rendering) and again.text.count(blocks.documents) == 1:
            result = again
    missing = (block for block in (blocks.documents, blocks.instructions) if block not in result.text)
    return replace(result, text=joined(result.text.strip(SPACE), _instructions(joined(*missing))))


def _copies(result: Rendering | TemplateError, blocks: Blocks) -> list[int] | None:
    if isinstance(result, TemplateError):
        return None
    return [len(result.unevaluated), *(result.text.count(block) for block in blocks if block)]


def _instructions(body: str) -> str:
    return body and f"## Project instructions\n\n{body}"
