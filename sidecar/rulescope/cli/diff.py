"""`rulescope diff`: what each agent gains and loses since a git revision."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rulescope.api.checks import open_directory
from rulescope.api.options import NAME, read_config, token_count, with_limited
from rulescope.api.queries import Cutting, Halting, Impact, Loading, RuleChange, at_revision, impacts
from rulescope.api.runs import AGENT_IDS, target_of
from rulescope.api.showing import has_items
from rulescope.api.text import code_span
from rulescope.cli import options
from rulescope.cli.diff_items import item_rows
from rulescope.cli.terminal import plain, print_json, print_line, print_rows, print_wrapped
from rulescope.core.model import SCHEMA

_CHANGES = {
    "starts": "starts loading",
    "stops": "stops loading",
    "rescoped": "changes scope",
    "changed": "changes text",
}
_WHEN = {
    "launch": "at launch",
    "folder": "with files in {}/",
    "paths": "with {}",
    "start": "when started in {}/",
    "mention": "when named",
    "model": "if the model asks",
}
# GitHub refuses a comment of more than 65,536 characters, which ten agents' tables of this length stay under.
_MOST_ROWS = 30


@dataclass(frozen=True)
class _Gate:
    """An agent's growth, against the limit that the team has set for it."""

    impact: Impact
    limit: int
    counts_items: bool

    @property
    def growth(self) -> int:
        return self.impact.growth(items=self.counts_items)

    @property
    def over(self) -> int:
        return max(self.growth - self.limit, 0)

    @property
    def complaint(self) -> str:
        grown, over = _counted(self.impact, self.growth), _tokens(self.impact, self.over)
        return f"{self.impact.spec.name} grows by {grown}, which is {over} over the limit of {self.limit:,}."

    def to_json(self) -> dict[str, Any]:
        return {"tokens": self.growth, "limit": self.limit, "over": self.over}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", help="the git revision to compare the work tree with")
    parser.add_argument("--root", metavar="DIR", default=".", help="a folder of the repository (default: here)")
    parser.add_argument("--agent", metavar="ID", action="append", help="only this agent; repeatable (default: in use)")
    parser.add_argument("--format", choices=("text", "json", "markdown"), default="text", help="default: text")
    parser.add_argument(
        "--max-growth",
        metavar="TOKENS",
        type=_limit,
        help=f"exit 1 if an agent's tokens in every run grow by more (default: max-growth in {NAME})",
    )
    options.add_all(parser)
    options.add_untrusted(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, directory = open_directory(arguments.root, trusted=not arguments.untrusted)
    config = read_config(snapshot, directory)
    if arguments.agent:
        config = replace(config, agents=tuple(target_of(name).spec.id for name in arguments.agent))
    if arguments.max_growth is not None:
        config = replace(config, max_growth=dict.fromkeys(AGENT_IDS, arguments.max_growth))
    team = config.team if arguments.agent else with_limited(snapshot, config.team, config.max_growth)
    found = impacts(at_revision(snapshot, snapshot.workspace.top_of(directory), arguments.base), snapshot, team)
    gates = {
        i.spec.id: _Gate(i, config.max_growth[i.spec.id], config.counts_items)
        for i in found
        if i.spec.id in config.max_growth
    }
    complaints = [gate.complaint for gate in gates.values() if gate.over]
    caveat = " Skill bodies and server commands are not compared." if has_items(snapshot) else ""
    if arguments.json or arguments.format == "json":
        entries = [_as_json(impact, gates.get(impact.spec.id)) for impact in found]
        print_json({"schema": SCHEMA, "base": arguments.base, "agents": entries})
    elif arguments.format == "markdown":
        print("\n".join(_markdown(found, arguments.base, complaints, caveat, unfold=arguments.all)))
    else:
        _print_text(found, arguments.base, caveat, unfold=arguments.all)
        if complaints:
            print()
        for complaint in complaints:
            print_wrapped((complaint, "red"))
    return 1 if complaints else 0


def _limit(text: str) -> int:
    if (number := token_count(text)) is None:
        raise argparse.ArgumentTypeError(f"takes a whole number of tokens, like 500, not {text!r}")
    return number


def _as_json(impact: Impact, gate: _Gate | None) -> dict[str, Any]:
    return impact.to_json() | ({"growth": gate.to_json()} if gate else {})


def _print_text(found: Sequence[Impact], base: str, caveat: str, *, unfold: bool) -> None:
    if not any(impact.changed for impact in found):
        print_wrapped(f"No agent's instructions have changed since {base}.{caveat}")
        for impact in found:
            _print_halts(impact, impact.spec.name)
        return
    for number, impact in enumerate(found):
        if number:
            print()
        if not impact.changed:
            print_line((impact.spec.name, "bold"), ("  no change", "dim"))
            _print_halts(impact, "  It")
            continue
        totals = f"{_counted(impact, impact.gained)} gained, {_tokens(impact, impact.lost)} lost"
        totals += f"; at launch {_launch(impact)}"
        # Those totals are of rules, and beside a change to items alone they would say that it costs nothing.
        is_idle = not impact.rules and not impact.unknown and len(set(impact.launch)) == 1
        if impact.halts:
            print_line((impact.spec.name, "bold"))
            _print_halts(impact, "  It")
            if not is_idle:
                print_wrapped(f"  With what is at fault left out: {totals}")
        else:
            is_beside = is_idle and (impact.items or impact.bad_settings)
            print_line((impact.spec.name, "bold"), "  no change in rules" if is_beside else f"  {totals}")
        print_rows([(_change(r), r.path, _signed(r.delta), (_when(r), "dim")) for r in impact.rules], right=[2])
        if len(set(impact.first_read)) > 1:
            print_wrapped(f"  Tokens with the first file read, whichever it is: {_pair(impact, impact.first_read)}")
        if impact.items:
            print_wrapped(f"  Tokens of skills and other items at launch: {_items(impact)}")
            rows = item_rows(impact.items, unfold=unfold)
            print_rows([(row.change, row.title, row.tokens, (row.detail, "dim")) for row in rows], right=[2])
        for place, why in _faults(impact):
            print_wrapped((f"  New fault in {place}: {why}", "yellow"), hanging=4)
        for path, why in impact.unknown:
            print_line((f"  Not known, and left out: {path}. {why}", "yellow"))
        for cut in impact.cuts:
            style = "yellow" if cut.after > cut.before else "dim"
            start = "the root" if cut.start == "." else _start(cut)
            print_line((f"  Bytes cut when started in {start}: {cut.before:,} → {cut.after:,}", style))


def _faults(impact: Impact) -> list[tuple[str, str]]:
    return [(f"{each.path}:{each.line}" if each.line else each.path, each.text) for each in impact.bad_settings]


def _print_halts(impact: Impact, subject: str) -> None:
    for halting in impact.halts:
        print_wrapped((f"{subject} {_halt(halting)}", "red" if halting.after else ""), hanging=4)


def _halt(halting: Halting, quote: Callable[[str], str] = str) -> str:
    """A sentence without its subject, and the cause."""
    where = "" if halting.start == "." else f" in {quote(halting.start + '/')}"
    if after := halting.after:
        verb = "no longer starts" if halting.changed else "still does not start"
        return f"{verb if after.certain else 'may not start'}{where}. {quote(after.text)}"
    was = halting.before.text if halting.before else ""
    return f"is rid of a fault that stopped it from starting{where}. {quote(was)}"


def _markdown(found: Sequence[Impact], base: str, complaints: Sequence[str], caveat: str, *, unfold: bool) -> list[str]:
    lines = [f"### Agent instructions since {_code(base)}", ""]
    for impact in found:
        for halting in impact.halts:
            lines += [f"**{impact.spec.name}** {_halt(halting, _code)}", ""]
    if not any(impact.changed for impact in found):
        return [*lines, f"No agent's instructions have changed.{caveat}"]
    for complaint in complaints:
        lines += [f"**{complaint}**", ""]
    lines += _summary(found)
    for impact in found:
        if impact.changed and (impact.rules or impact.items or impact.cuts or impact.unknown or impact.bad_settings):
            lines += ["", f"#### {impact.spec.name}"]
        rules = sorted(impact.rules, key=lambda rule: (rule.change == "changed", -abs(rule.delta)))
        lines += _table(
            "| Rule | Change | Tokens | Loads |\n|---|---|--:|---|",
            [[_code(r.path), _change(r), _signed(r.delta), _when(r, markdown=True)] for r in rules],
        )
        lines += _table(
            "| Item | Change | Tokens | Detail |\n|---|---|--:|---|",
            [[_code(r.title), r.change, r.tokens, _code(r.detail)] for r in item_rows(impact.items, unfold=unfold)],
        )
        lines += _table(
            "| Started in | Bytes cut before | After |\n|---|--:|--:|",
            [[_code(_start(cut)), f"{cut.before:,}", f"{cut.after:,}"] for cut in impact.cuts if impact.changed],
        )
        lines += _table("| New fault in | Effect |\n|---|---|", [list(map(_code, each)) for each in _faults(impact)])
        lines += _table(
            "| Not known, and left out | Why |\n|---|---|", [list(map(_code, each)) for each in impact.unknown]
        )
    return lines


def _summary(found: Sequence[Impact]) -> list[str]:
    """A row for each agent. The first file and items have a column only where they change."""
    columns = {"Tokens at launch": [_launch(impact) for impact in found]}
    if any(len(set(impact.first_read)) > 1 for impact in found):
        columns["With the first file read"] = [_pair(impact, impact.first_read) for impact in found]
    if any(impact.items for impact in found):
        columns["Items at launch"] = [_items(impact) for impact in found]
    columns["Gained"] = [_tokens(impact, impact.gained) for impact in found]
    columns["Lost"] = [_tokens(impact, impact.lost) for impact in found]
    columns["Most bytes cut"] = [_most_cut(impact.cuts) for impact in found]
    names = (impact.spec.name + (" (fault left out)" if impact.halts else "") for impact in found)
    rows = zip(names, *columns.values(), strict=True)
    heading = [f"| Agent | {' | '.join(columns)} |", "|---|" + "--:|" * len(columns)]
    return [*heading, *(f"| {' | '.join(row)} |" for row in rows)]


def _most_cut(cuts: Sequence[Cutting]) -> str:
    return f"{max(cut.before for cut in cuts):,} → {max(cut.after for cut in cuts):,}" if cuts else "0"


def _change(rule: RuleChange) -> str:
    if not (more := rule.more_copies):
        return _CHANGES[rule.change]
    times = "once" if abs(more) == 1 else f"{abs(more)} times"
    copies = f"sent {times} {'more' if more > 0 else 'less'}"
    return copies if rule.change == "changed" and not rule.text_changed else f"{_CHANGES[rule.change]}, {copies}"


def _table(heading: str, rows: list[list[str]]) -> list[str]:
    if not rows:
        return []
    lines = ["", heading, *(f"| {' | '.join(row)} |" for row in rows[:_MOST_ROWS])]
    if len(rows) > _MOST_ROWS:
        lines += ["", f"…and {len(rows) - _MOST_ROWS} more."]
    return lines


def _code(text: str) -> str:
    """A code span, in which a name can neither mention anyone, make a link, nor end its cell."""
    return code_span(re.sub(r"\\*\|", r"\\|", plain(text)))


def _when(rule: RuleChange, *, markdown: bool = False) -> str:
    def words(loading: Loading) -> str:
        lead, _, tail = _WHEN[loading.when].partition("{}")
        where = ", ".join(loading.where) + tail
        return lead + (_code(where) if markdown and where else where)

    return " → ".join(dict.fromkeys(words(loading) for loading in (rule.before, rule.after) if loading))


def _launch(impact: Impact) -> str:
    return "not known" if impact.unknown else _pair(impact, impact.launch)


def _items(impact: Impact) -> str:
    known = _pair(impact, impact.item_tokens)
    if not impact.partial_items:
        return known
    return f"{known}, and some not known" if any(impact.item_tokens) else "not known"


def _pair(impact: Impact, tokens: tuple[int, int]) -> str:
    before, after = tokens
    change = f"{_tokens(impact, before)} → {_tokens(impact, after)} ({_signed(after - before)})"
    return change if before != after else _tokens(impact, after)


def _tokens(impact: Impact, number: int) -> str:
    return f"{'' if impact.spec.exact or not number else '≈'}{number:,}"


def _counted(impact: Impact, number: int) -> str:
    return f"{_tokens(impact, number)} {'token' if number == 1 else 'tokens'}"


def _signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def _start(cut: Cutting) -> str:
    return f"{cut.start}/"
