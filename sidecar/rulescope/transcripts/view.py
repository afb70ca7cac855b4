"""Turns a ledger into what people see: rows, the timeline, the ring and the notices."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rulescope.agents.spec import Spec
from rulescope.core.model import Reason, Rule, chip
from rulescope.transcripts.ledger import Account, Copy, Event, Ledger, digest
from rulescope.transcripts.results import LoadedRule, TimelineStep, Usage, UsedShare
from rulescope.workspace.roots import Workspace
from rulescope.workspace.snapshot import Snapshot

_UNATTRIBUTED = "(text that matches no file)"
_CATEGORIES = {"system": "System prompt", "tools": "Tools", "rules": "Rules", "skills": "Skills", "mcp": "MCP"}


def rows(ledger: Ledger, expected: dict[str, Rule], snapshot: Snapshot) -> tuple[LoadedRule, ...]:
    """The launch files first, then the others as they came."""
    accounts = sorted(ledger.accounts.items(), key=lambda item: not item[1].at_launch)
    return tuple(_row(path, account, expected, snapshot) for path, account in accounts if path)


def _row(path: str, account: Account, expected: dict[str, Rule], snapshot: Snapshot) -> LoadedRule:
    label, first, last = snapshot.workspace.label, account.first, account.last
    trigger, via = first.trigger and label(first.trigger), first.via and label(first.via)
    when = "at launch" if account.at_launch else f"with {trigger}" if trigger else "later, without naming the cause"
    reason, cut = Reason("recorded", f"The transcript shows it arriving {when}."), last.cut
    rule = expected.get(snapshot.real(path))
    if last.doubt:
        reason = Reason("attributed", last.doubt, certain=False)
    elif rule and (rule.state == "launch") == account.at_launch and rule.trigger == trigger:
        # Where the run bears out the prediction, that can say why, and who imported the file.
        via = via or rule.via
        if last.digest in map(digest, rule.sent):
            reason, cut = replace(rule.reason, certain=True), cut or rule.cut
    return LoadedRule(
        label=label(path),
        path=path,
        real_path=snapshot.real(path),
        state="launch" if account.at_launch else "touch",
        reason=reason,
        trigger=trigger,
        via=via,
        cut=cut,
        copies=account.copies,
        tokens=account.tokens,
        in_context=account.in_context,
        loads=account.loads,
        spent_tokens=account.spent_tokens,
    )


def launch_chip(ledger: Ledger, workspace: Workspace) -> str | None:
    return chip([_label(copy, workspace) for copy in ledger.launch.copies]) if ledger.launch else None


def timeline(ledger: Ledger, workspace: Workspace) -> tuple[TimelineStep, ...]:
    events = (ledger.launch, *ledger.events)
    return tuple(_step(event, workspace) for event in events if event and (event.copies or event.kind != "launch"))


def _step(event: Event, workspace: Workspace) -> TimelineStep:
    labels = [_label(copy, workspace) for copy in event.copies]
    trigger = next((workspace.label(copy.trigger) for copy in event.copies if copy.trigger), None)
    names = ", ".join(labels)
    title = {
        "launch": chip(labels) or "",
        "touch": trigger or "(file not known)",
        "compact": "Compacted",
        "restore": "Sent again",
        "reload": "Read again" if names else "Instructions were withdrawn",
    }[event.kind]
    text = f"↳ {title} + {names}" if event.kind == "touch" else title
    if names and event.kind in ("restore", "reload"):
        text = f"{title}: {names}"
    files = tuple((workspace.label(copy.path), copy.path, copy.tokens) for copy in event.copies if copy.path)
    return TimelineStep(event.kind, event.time, text, trigger, files, sum(copy.tokens for copy in event.copies), title)


def _label(copy: Copy, workspace: Workspace) -> str:
    return workspace.label(copy.path) if copy.path else _UNATTRIBUTED


def usage(ledger: Ledger, spec: Spec) -> Usage:
    """The categories add up to the provider's count. Whatever the transcript does not show is in the last."""
    request = ledger.last_request
    # The model's usual window is a fair guess until a request is larger than it.
    window = ledger.window or (spec.window if not request or request.tokens <= spec.window else None)
    if not request:
        return Usage(None, None, window, not ledger.window, 0, ())
    parts = dict(request.parts)
    if not ledger.rules_known:
        del parts["rules"]
    if "system" in parts:
        # A transcript that shows the system prompt would show a list of skills too.
        parts.setdefault("skills", 0)
    counted = sum(parts.values())
    if shrunk := counted > request.tokens:
        parts = {key: tokens * request.tokens // counted for key, tokens in parts.items()}
    # Tool definitions reach the model in a form that only the provider knows.
    exact = ("rules", "skills") if spec.exact and not shrunk else ()
    shares = [UsedShare(key, label, parts.get(key), estimated=key not in exact) for key, label in _CATEGORIES.items()]
    rest = "Conversation" if len(parts) == len(_CATEGORIES) else "Conversation and the rest"
    shares.append(UsedShare("conversation", rest, request.tokens - sum(parts.values())))
    return Usage(request.tokens, request.cached_tokens, window, not ledger.window, ledger.requests, tuple(shares))


def notices(ledger: Ledger, spec: Spec, skipped_lines: int) -> Iterator[Reason]:
    if not ledger.familiar or ledger.misshapen or (ledger.requests and not ledger.launch):
        text = "Rulescope does not know the format of this transcript, so it cannot say which rules were loaded."
        yield Reason("unknown-format", text, certain=False)
    elif not ledger.launch:
        yield Reason("not-started", "No request has been logged yet, so the rules are not known.", certain=False)
    if ledger.usage_misshapen:
        text = "The last request's usage is in a format that Rulescope does not know, so it is not counted."
        yield Reason("unknown-usage", text, certain=False)
    if ledger.version and _numbers(ledger.version) > _numbers(spec.version):
        text = f"This run is of {spec.name} {ledger.version}, newer than the {spec.version} that Rulescope models."
        yield Reason("newer-version", text)
    if lost := ledger.accounts.get(None):
        text = f"{spec.name} logs no paths, and {lost.tokens:,} tokens of its instructions match no file as it is now."
        yield Reason("unattributed", text, certain=False)
    if ledger.compacted_since and ledger.last_request:
        yield Reason("compacted", "The run was compacted after its last request, so the next will be smaller.")
    if skipped_lines:
        lines = "1 line was" if skipped_lines == 1 else f"{skipped_lines:,} lines were"
        yield Reason("skipped-lines", f"{lines} passed over, as damaged or too long.", certain=False)
    if ledger.dropped_events:
        yield Reason("long-run", f"The timeline leaves out {ledger.dropped_events:,} earlier steps.")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.split(r"[-+]", version)[0].split(".") if number.isdecimal()]
