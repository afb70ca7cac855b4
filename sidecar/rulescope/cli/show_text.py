"""The text of `rulescope show`."""

from collections.abc import Sequence

from rulescope.api.runs import DEFAULT_AGENT, Run, Spec, Target, agent_of, gaps_of, known_place
from rulescope.api.showing import Size, folded, has_item_folders, size_of
from rulescope.api.workspace import Snapshot, Workspace
from rulescope.cli.items import UNFOLD, some_of
from rulescope.cli.show_items import foreign_items, print_items
from rulescope.cli.terminal import Cell, columns, not_starting, print_line, print_rows, print_wrapped, said, width
from rulescope.core import paths
from rulescope.core.model import Note, Report, Rule, State, chip
from rulescope.core.tokens import counted, tokens_of

GROUPS: dict[State, str] = {
    "launch": "At launch",
    "touch": "With these files",
    "offered": "Offered to the model",
    "waiting": "Waiting",
    "skipped": "Not loaded",
}
# A pipe has no width, but whoever reads it has.
_CHIP_COLUMNS = 120


def print_report(report: Report, conversation: Run, snapshot: Snapshot, *, read_files: bool, unfold: bool) -> None:
    target = agent_of(conversation).target
    spec = target.spec
    start = f", started in {report.cwd}" if spec.one_folder else ""
    basis = ", Rulescope's own loader" if spec.id == DEFAULT_AGENT else f" {spec.version} ({spec.evidence})"
    subagent = f", subagent {report.subagent}" if report.subagent else ""
    print_wrapped((spec.name, "bold"), (basis + subagent + start, "dim"))
    if spec.caveat:
        print_wrapped((spec.caveat, "dim"))
    if halt := report.does_not_start:
        print_wrapped((not_starting(spec.name, halt), "red" if halt.certain else "yellow"))
        print_wrapped("What follows is what it would get with what is at fault left out.")
        print()
    if report.chip:
        print_line(_chip([rule.label for rule in conversation.launch.rules]))
    elif gaps_of(conversation, snapshot):
        print_wrapped("What is sent at launch is not known.")
    else:
        print_wrapped("No instruction file is sent at launch.")
    _print_groups(report, snapshot, target, read_files=read_files)
    is_folded = print_items(report, spec, unfold=unfold)
    is_folded |= _print_foreign(report, spec, snapshot.workspace, unfold=unfold)
    is_folded |= _print_notes(report, snapshot.workspace, unfold=unfold)
    if not spec.item_places and has_item_folders(snapshot):
        print()
        print_wrapped(
            ("Skills and other items are not modelled for this agent; `rulescope compare` shows them.", "dim")
        )
    if is_folded:
        print()
        print_wrapped((UNFOLD, "dim"))


def _chip(labels: Sequence[str]) -> str:
    """As many names as fit on a line. The rows below have them all."""
    room = min(columns(), _CHIP_COLUMNS)
    for most in range(min(len(labels), room), 0, -1):
        if width(line := chip([some_of(labels, most)]) or "") <= room:
            return line
    return chip([counted(len(labels), "file")]) or ""


def _print_groups(report: Report, snapshot: Snapshot, target: Target, *, read_files: bool) -> None:
    spec, totals = target.spec, {"launch": report.tokens.launch, "touch": report.tokens.touch}
    wrapping = " with wrapping" if spec.wrapping_known else "; its wrapping is not known"
    for state, title in GROUPS.items():
        if rules := [rule for rule in report.rules if rule.state == state and not rule.reason.is_foreign]:
            sizes = [Size(rule.tokens) if rule.sent else size_of(snapshot, target, rule) for rule in rules]
            total = tokens_of(totals[state], exact=spec.exact) + wrapping if state in totals else _to_come(sizes, spec)
            print()
            print_wrapped((title, "bold"), (total and f"  {total}", "dim"))
            costs = [f"{'' if spec.exact else '≈'}{size.tokens:,}" if size else "" for size in sizes]
            rows = (
                [rule.label, *([cost] if any(costs) else []), _remarks(rule)]
                for rule, cost in zip(rules, costs, strict=True)
            )
            print_rows(rows, right=[1] if any(costs) else [])
        elif state == "touch" and read_files:
            print()
            print_line((title, "bold"), ("  no further rule arrives", "dim"))


def _to_come(sizes: Sequence[Size | None], spec: Spec) -> str:
    if not (known := [size for size in sizes if size]):
        return ""
    total = tokens_of(sum(size.tokens for size in known), exact=spec.exact)
    soon = sum(size.tokens for size in known if size.with_any_file)
    first = f"; the first file read brings {tokens_of(soon, exact=spec.exact)}, whichever it is" if soon else ""
    return f"{total}{' or more' if None in sizes else ''} if all arrive{first}"


def _remarks(rule: Rule) -> Cell:
    remarks = [said(rule.reason)]
    if rule.copies > 1:
        remarks.append(f"Sent {rule.copies} times.")
    if rule.cut and rule.cut.lost_bytes != rule.reason.lost_bytes:
        lost = rule.cut.lost_bytes
        remarks.append("1 byte is lost." if lost == 1 else f"{lost:,} bytes are lost.")
    return " ".join(remarks), "yellow" if rule.cut or rule.copies > 1 else "dim"


def _print_foreign(report: Report, spec: Spec, workspace: Workspace, *, unfold: bool) -> bool:
    """Returns whether any were folded."""

    def place_of(rule: Rule) -> str:
        """The rules folder that holds the file, else the file."""
        place = known_place(rule.path)
        return workspace.label(paths.join(place.owner, place.name)) if place else rule.label

    groups = folded([rule for rule in report.rules if rule.reason.is_foreign], place_of, unfold=unfold)
    labels = [f"{place_of(first)}/ ({len(rest) + 1:,} files)" if rest else first.label for first, *rest in groups]
    if foreign := [*labels, *foreign_items(report)]:
        print()
        print_wrapped(("For other agents", "bold"), (f"  {spec.name} does not read these names or folders", "dim"))
        print_rows([label] for label in foreign)
    return any(len(group) > 1 for group in groups)


def _print_notes(report: Report, workspace: Workspace, *, unfold: bool) -> bool:
    """Returns whether any were folded."""

    def place(note: Note) -> str:
        return workspace.label(note.path) + (f":{note.line}" if note.line else "")

    def row(first: Note, *rest: Note) -> list[Cell]:
        more = f" and {len(rest):,} more" if rest else ""
        others = some_of((note.written for note in rest if note.written and note.written != first.written), 3)
        return [place(first) + more, (first.text + (f" Likewise {others}." if others else ""), "yellow")]

    groups = folded(report.notes, _gist, unfold=unfold, few=2)
    if groups:
        print()
        print_line(("Notes", "bold"))
        print_rows(row(*group) for group in groups)
    return len(groups) < len(report.notes)


def _gist(note: Note) -> tuple[str, bool, str]:
    """What a note says, apart from the import or the entry that it is about."""
    return note.code, note.certain, note.text.replace(note.written or "", "", 1)
