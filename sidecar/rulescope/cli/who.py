"""`rulescope who`: who receives a rule or an item, for which files, and who never does."""

import argparse
from collections.abc import Collection, Mapping, Sequence

from rulescope.api.item_queries import (
    Deprived,
    ItemReception,
    files_of_items,
    is_for_servers,
    item_audience,
    skill_holding,
    subagents_without,
)
from rulescope.api.options import in_use_here
from rulescope.api.queries import Reception, audience, find_rule
from rulescope.api.runs import Spec, Target, everywhere, gaps_of, known_place, launched
from rulescope.api.showing import NOUNS, folded, items_everywhere
from rulescope.api.workspace import Snapshot, Workspace
from rulescope.cli import options
from rulescope.cli.caveats import print_caveats
from rulescope.cli.items import some_of
from rulescope.cli.terminal import Cell, not_starting, print_json, print_line, print_rows, print_wrapped, said
from rulescope.core.model import NOT_READ, SCHEMA, Note, Reason
from rulescope.core.tokens import joined, tokens_of

# Enough to recognise a set of files. The JSON has them all.
FILES_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="an instruction file, a skill or another item, by path or by name")
    options.add_workspace(parser, several_agents=True)


def run(arguments: argparse.Namespace) -> int:
    targets = options.targets_from(arguments)
    snapshot, [named] = options.open_from(arguments, [arguments.rule])
    options.warn_of_sparse(snapshot)
    path = find_rule(snapshot, named, arguments.rule, lambda: files_of_items(snapshot, named, arguments.rule))
    # An agent with one working directory starts in the root that holds the rule, however the rule was named.
    snapshot = snapshot if path == named else options.open_from(arguments, [path])[0]
    used = () if arguments.json or arguments.agent else in_use_here(snapshot)
    targets.sort(key=lambda target: target.agent not in used)
    receptions, label = audience(snapshot, targets, path), snapshot.workspace.label(path)
    gaps = _warn_of_gaps(snapshot, targets, path)
    deprived = {
        target.agent: subagents_without(snapshot, target, path) if reception.when != "never" else []
        for target, reception in zip(targets, receptions, strict=True)
    }
    items = item_audience(snapshot, targets, path)
    skill = None if items else skill_holding(snapshot, path)
    faults = {target.spec: _faults(snapshot, target, path) for target in targets}
    if arguments.json:
        agents = [
            {
                **reception.to_json(snapshot),
                "subagents_without": [each.to_json() for each in deprived[reception.spec.id]],
                "items": [each.to_json() for each in items if each.spec == reception.spec],
                "notes": [note.to_json() for note in faults[reception.spec]],
            }
            for reception in receptions
        ]
        print_json({"schema": SCHEMA, "label": label, "path": path, "part_of": skill and skill.label, "agents": agents})
        return 0
    print_line((label, "bold"))
    is_rule = known_place(path, fold=True) or not all(each.reason.is_foreign for each in receptions)
    receivers = [each for each in receptions if each.when != "never"]
    if causes := [(spec, note) for spec, notes in faults.items() for note in notes]:
        _print_title("Left out by")
        print_rows([spec.name, (_cause(note), "yellow")] for spec, note in causes)
    if items:
        _print_items(items, used)
        _print_receivers("Also received as a rule by", receivers, snapshot.workspace)
    elif is_rule or (gaps and not skill and not causes):
        unused = [each for each in receivers if used and each.spec.id not in used]
        _print_receivers("Received by", [each for each in receivers if each not in unused], snapshot.workspace)
        _print_deprived([each for each in receivers if each not in unused], deprived)
        others = [each for each in receptions if each.when == "never"]
        _print_others("Not known for", [(each.spec, each.reason) for each in others if each.is_unknown])
        _print_others("Never received by", [(each.spec, each.reason) for each in others if not each.is_unknown], used)
        _print_receivers("Agents not in use here that would receive it", unused, snapshot.workspace)
    elif not causes and any(is_for_servers(target.spec, path) for target in targets):
        print_wrapped("None of these agents finds an MCP server in it, from this start folder.")
    elif not skill and not causes:
        print_wrapped("It is not an instruction file: none of these agents loads it, by its name or through an import.")
    if skill:
        if is_rule:
            print()
        print_wrapped(
            f"It is one of the files of the skill {skill.name}. As such it is read only when that skill is used, "
            f"and costs nothing until then. `rulescope who {skill.label}` says who lists the skill."
        )
    if items or is_rule:
        print_caveats(target.spec for target in targets if not used or target.agent in used)
    return 0


def _warn_of_gaps(snapshot: Snapshot, targets: Sequence[Target], path: str) -> bool:
    gaps = {gap: why for target in targets for gap, why in gaps_of(launched(target, snapshot), snapshot).items()}
    gaps |= {stop.path: stop.text for stop in everywhere(snapshot).stops if stop.code == "limit"}
    if not known_place(path):
        notes = (note for target in targets for note in items_everywhere(snapshot, target).notes)
        gaps |= {note.path: note.text for note in notes if note.code == "limit"}
    gaps.pop(path, None)
    options.warn_of_gaps(snapshot, gaps)
    return bool(gaps)


def _faults(snapshot: Snapshot, target: Target, path: str) -> list[Note]:
    """Why an agent cannot use a settings file, such as one of MCP servers that does not parse."""
    if known_place(path):
        return []
    notes = dict.fromkeys(
        [*launched(target, snapshot).report(items=False).notes, *items_everywhere(snapshot, target).notes]
    )
    about_it = (note for note in notes if snapshot.real(note.path) == snapshot.real(path))
    # A note on a key has a reason only if that key costs the agent the whole file.
    return [
        note
        for note in about_it
        if note.code in ("settings", *NOT_READ) or (note.code == "settings-key" and note.reason)
    ]


def _cause(note: Note) -> str:
    return (f"Line {note.line}: " if note.line else "") + note.text + ("" if note.certain else " (not certain)")


def _print_title(title: str) -> None:
    print_line()
    print_line((title, "bold"))


def _print_receivers(title: str, receivers: Sequence[Reception], workspace: Workspace) -> None:
    """Each list of files stands once, under the agents for which it holds."""
    groups: dict[tuple[str, ...], list[list[Cell]]] = {}
    for each in receivers:
        cost, style = tokens_of(each.tokens, exact=each.spec.exact), "yellow" if each.cut else "dim"
        groups.setdefault(each.files, []).append([each.spec.name, each.summary, cost, (said(each.reason), style)])
    for at, (files, rows) in enumerate(groups.items()):
        if at:
            print_line()
        else:
            _print_title(title)
        print_rows(rows, right=[2])
        if files:
            print_wrapped(("  ↳ ", "dim"), some_of(map(workspace.label, files), FILES_SHOWN), hanging=4)


def _print_deprived(receivers: Sequence[Reception], deprived: Mapping[str, Sequence[Deprived]]) -> None:
    rows = [
        [each.spec.name, some_of(one.name + ("" if one.reason.certain else " (not certain)") for one in subagents)]
        for each in receivers
        if (subagents := deprived[each.spec.id])
    ]
    if rows:
        _print_title("But never by these subagents")
        print_rows(rows)


def _print_others(title: str, others: Sequence[tuple[Spec, Reason]], used: Collection[str] = ()) -> None:
    """Where some agents are in use, those of the rest that merely do not look there share a line."""
    apart = [spec for spec, reason in others if used and spec.id not in used and reason.is_foreign]
    if others:
        _print_title(title)
        print_rows([spec.name, (_why(reason), "dim")] for spec, reason in others if spec not in apart)
        _print_apart(apart)


def _print_apart(specs: Sequence[Spec]) -> None:
    if specs:
        print_wrapped((f"  Not in use here, and not looking there: {', '.join(spec.id for spec in specs)}.", "dim"))


def _why(reason: Reason) -> str:
    if reason.code == "does-not-start":
        return not_starting("It", reason)
    # The reason's own sentence would only repeat the agent's name.
    return f"It does not read this {reason.foreign}." if reason.is_foreign else said(reason)


def _print_items(receptions: Sequence[ItemReception], used: Collection[str]) -> None:
    having = [each for each in receptions if each.when not in ("never", "unknown")]
    if groups := folded(having, lambda each: (each.spec.id, each.item and each.item.kind, each.summary, each.reason)):
        _print_title("Known to")
        print_rows(map(_item_row, groups))
    never = [each for each in receptions if each.when == "never"]
    apart = [each for each in never if used and each.spec.id not in used and each.reason.is_foreign]
    groups = folded([each for each in never if each not in apart], lambda each: (each.spec.id, each.reason))
    if never:
        _print_title("Never listed by")
        # Where a file holds several items, a reason must say which it is about.
        is_shared = len(receptions) > len({each.spec.id for each in receptions})
        print_rows(
            [group[0].spec.name, *([_names(group)] if is_shared else []), (_why(group[0].reason), "dim")]
            for group in groups
        )
        _print_apart([each.spec for each in apart])
    unknown = [each for each in receptions if each.when == "unknown"]
    _print_others("Not known for", [(each.spec, each.reason) for each in unknown if each.item])
    if unmodelled := [each.spec.name for each in unknown if not each.item]:
        print_line()
        print_wrapped((f"Rulescope does not model this for {joined(unmodelled)}.", "dim"))


def _item_row(group: Sequence[ItemReception]) -> list[Cell]:
    first = group[0]
    exact, costs = first.spec.exact, [each.tokens for each in group]
    cost = "cost not known" if None in costs else tokens_of(sum(filter(None, costs)), exact=exact)
    is_loss = first.item and first.item.listed in ("cut", "name")
    body = first.item.body_tokens if first.item and len(group) == 1 and first.item.kind != "output-style" else None
    why = said(first.reason) + (f" Using it adds {tokens_of(body, exact=exact)}." if body else "")
    return [first.spec.name, _names(group), first.summary, cost, (why, "yellow" if is_loss else "dim")]


def _names(group: Sequence[ItemReception]) -> str:
    items = [each.item for each in group if each.item]
    if not items:
        return ""
    return (
        f"{NOUNS[items[0].kind]}{'s' if len(items) > 1 else ''} {some_of((item.name for item in items), FILES_SHOWN)}"
    )
