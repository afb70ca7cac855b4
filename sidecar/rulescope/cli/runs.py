"""`rulescope runs`: real runs in this workspace, what they loaded, and how that differs from our prediction."""

import argparse
from collections.abc import Sequence
from datetime import datetime

from rulescope.api.runs import target_of
from rulescope.api.transcripts import PARSERS, History, Listing, RealRun, RuleUse, Transcript, Usage, statistics
from rulescope.api.workspace import Workspace
from rulescope.cli import options
from rulescope.cli.terminal import Cell, print_json, print_line, print_rows, print_wrapped, said
from rulescope.core.model import SCHEMA, Reason, UsageError
from rulescope.core.tokens import counted, short

# Ids are shown cut to this length, or to as much more as tells them apart.
_SHORT_ID = 8


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", nargs="?", help="show one run: its id, the beginning of it, or `latest`")
    add("--agent", metavar="ID", action="append", default=[], help=f"only this agent ({', '.join(PARSERS)})")
    add("--root", metavar="DIR", action="append", help="a workspace folder; repeatable (default: git root, else here)")
    add("--limit", metavar="N", type=int, help="read only the N newest runs")
    options.add_json(parser)
    parser.set_defaults(cwd=None, untrusted=False)


def run(arguments: argparse.Namespace) -> int:
    if arguments.limit is not None and arguments.limit < 1:
        raise UsageError("--limit must be at least 1")
    snapshot, _ = options.open_from(arguments, [])
    history = History(snapshot.workspace, arguments.agent)
    listing = history.listing()
    chosen = [_find(listing, arguments.id)] if arguments.id else listing.runs[: arguments.limit]
    runs = []
    for follower in map(history.follow, chosen):
        follower.poll(snapshot)
        runs.append(follower.view(snapshot))
    if arguments.json:
        print_json(
            {
                "schema": SCHEMA,
                "runs": [real.to_json() for real in runs],
                "statistics": [use.to_json() for use in statistics(history, chosen, snapshot)],
                "notices": [notice.to_json() for notice in listing.notices],
            }
        )
    elif arguments.id:
        _print_run(runs[0])
        # A transcript that could not be read may be the latest.
        _print_notices([*runs[0].notices, *(listing.notices if arguments.id == "latest" else ())])
    else:
        _print_list(runs, [transcript.id for transcript in listing.runs], snapshot.workspace, arguments.agent)
        _print_statistics(statistics(history, chosen, snapshot))
        _print_notices(listing.notices)
    return 0


def _find(listing: Listing, wanted: str) -> Transcript:
    named = [run for run in listing.runs if wanted in (run.id, "latest")]
    found = named[:1] or [run for run in listing.runs if run.id.startswith(wanted)]
    if not found:
        missing = f"this workspace has no run {wanted!r}; `rulescope runs` lists those that it has"
        raise UsageError("\n".join([missing, *(notice.text for notice in listing.notices)]))
    if len(found) > 1:
        raise UsageError(f"{len(found)} runs have an id that begins {wanted!r}; give more of it")
    return found[0]


def _sign(agent: str) -> str:
    return _near(not target_of(agent).spec.exact)


def _near(is_estimate: bool) -> str:
    return "≈" if is_estimate else ""


def _local(time: str | None, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromisoformat(time).astimezone().strftime(pattern) if time else ""


def _section(title: str, rows: Sequence[Sequence[Cell]], remark: str = "", right: Sequence[int] = ()) -> None:
    if rows:
        print()
        print_wrapped((title, "bold"), (f"  {remark}" if remark else "", "dim"))
        print_rows(rows, right=right)


def _print_list(runs: Sequence[RealRun], ids: Sequence[str], workspace: Workspace, chosen: Sequence[str]) -> None:
    if not runs:
        names = " or ".join(target_of(agent).spec.name for agent in chosen or PARSERS)
        print_wrapped(f"No run of {names} was found in this workspace.")
        return
    length = _SHORT_ID
    while len({name[:length] for name in ids}) < len(set(ids)):
        length += 1
    rows: list[list[Cell]] = [[(title, "bold") for title in ("Run", "Agent", "Last active", "In", "Context", "Rules")]]
    for real in runs:
        transcript, tokens = real.transcript, real.usage.context_tokens
        known = real.rules_known and (real.rules or not real.unattributed_tokens)
        remarks = [counted(len(real.rules), "file") if known else "not known"]
        if real.differences:
            remarks.append(counted(len(real.differences), "difference"))
        remarks += [notice.code.replace("-", " ") for notice in real.notices]
        rows.append(
            [
                transcript.id[:length],
                target_of(transcript.agent).spec.name,
                _local(transcript.updated),
                workspace.label(transcript.cwd),
                short(tokens) if tokens else "",
                (", ".join(remarks), "yellow" if remarks[1:] else ""),
            ]
        )
    print_rows(rows, right=[4], indent=0, narrowest=0)


def _print_statistics(uses: Sequence[RuleUse]) -> None:
    for agent in dict.fromkeys(use.agent for use in uses):
        mine = [use for use in uses if use.agent == agent]
        title = f"{target_of(agent).spec.name}, across {counted(mine[0].of_runs, 'run')}"
        rows: list[list[Cell]] = []
        for use in mine:
            fired = f"fired {'once' if use.loads == 1 else counted(use.loads, 'time')}" if use.scoped else "at launch"
            when: Cell = (f"{fired} in {counted(use.runs, 'run')}", "dim") if use.runs else (use.why_unused, "yellow")
            rows.append([use.label, f"{_sign(agent)}{use.spent_tokens:,}" if use.runs else "", when])
        _section(title, rows, "tokens, summed over every request", right=[1])


def _print_run(real: RealRun) -> None:
    transcript, sign = real.transcript, _sign(real.transcript.agent)
    name = " ".join(filter(None, (target_of(transcript.agent).spec.name, real.version)))
    started = " ".join(filter(None, (_local(transcript.started), f"in {transcript.cwd}")))
    print_wrapped((name, "bold"), (f" run {transcript.id}, started {started}", "dim"))
    if real.rules_known and not real.chip:
        print_line("No instruction file was sent at launch.")
    steps: list[list[Cell]] = [
        [(_local(step.time, "%H:%M:%S"), "dim"), f"{sign}{step.tokens:,}" if step.tokens else "", step.text]
        for step in real.steps
    ]
    _section("Timeline", steps, right=[1])
    rules: list[list[Cell]] = []
    for rule in real.rules:
        remarks = [said(rule.reason)]
        if rule.copies > 1:
            remarks.append(f"Sent {rule.copies} times.")
        if not rule.in_context:
            remarks.append("A compaction has dropped it.")
        rules.append([rule.label, f"{sign}{rule.tokens:,}", (" ".join(remarks), "yellow" if rule.cut else "dim")])
    _section("Rules", rules, right=[1])
    _print_usage(real.usage, stale=any(notice.code == "unknown-usage" for notice in real.notices))
    if real.rules_known:
        found: list[list[Cell]] = [
            [(each.text + ("" if each.certain else " (not certain)"), "yellow")] for each in real.differences
        ]
        _section("Against the prediction", found or [["It loaded what we expect from the files as they are now."]])


def _print_usage(usage: Usage, *, stale: bool) -> None:
    rows: list[list[Cell]] = [
        [share.label, ("not known", "dim") if share.tokens is None else f"{_near(share.estimated)}{share.tokens:,}"]
        for share in usage.categories
    ]
    window = f" of {_near(usage.window_estimated)}{short(usage.window)}" if usage.window else ""
    request = "an earlier request" if stale else "the last request"
    total = f"{usage.context_tokens or 0:,}{window} tokens in {request}, {usage.cached_tokens or 0:,} cached"
    _section("Context", rows, total, right=[1])


def _print_notices(notices: Sequence[Reason]) -> None:
    _section("Notes", [[(notice.text, "yellow")] for notice in notices])
