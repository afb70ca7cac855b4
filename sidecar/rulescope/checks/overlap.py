"""Settles what the two groups say of one cause, and which `layout` findings are only house style."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rulescope.checks.config import Config
from rulescope.checks.finding import Finding
from rulescope.checks.layout.claude import CLAUDE_CODE
from rulescope.checks.layout.document import AGENTS, CLAUDE, content, read
from rulescope.core import paths
from rulescope.core.tokens import tokens_of
from rulescope.workspace.snapshot import Snapshot

# For a `layout` code, the `delivery` codes that say what it costs an agent, each with the file beside it that it is
# at, if that is another.
_COSTS: dict[str, dict[str, str | None]] = {
    "dangling-ref": {"broken-import": None},
    "no-agents": {"broken-import": None, "not-received": None},
    "no-claude": {"hidden": None},
    "shadowed": {"hidden": None},
    "inverted": {"not-received": CLAUDE, "hidden": None},
    "no-ref": {"hidden": AGENTS},
    "duplicated": {"sent-twice": None, "near-copy": None},
    "bad-glob": {"dead-glob": None, "limit": None},
    "unlisted-rule": {"not-received": None},
    "dead-rule-listed": {"dead-glob": None},
}
# These say who is affected and by how much, which the `layout` finding does not.
_QUOTED = ("not-received", "sent-twice", "near-copy")
# The `layout` codes that say that a file is missing, with its names in lower case.
_MISSES = {
    "unguided": ("agents.md", "claude.md"),
    "dangling-ref": ("agents.md",),
    "no-agents": ("agents.md",),
    "no-claude": ("claude.md",),
    "shadowed": ("claude.md",),
}
# A CLAUDE.md with fewer lines than this is a pointer with a few remarks.
_OWN_LINES = 10


def graded(
    snapshot: Snapshot,
    laid_out: Sequence[Finding],
    delivered: Sequence[Finding],
    config: Config,
    in_use: Collection[str],
) -> tuple[list[Finding], set[Finding]]:
    """The `layout` findings by what they cost, and the `delivery` findings that they stand for.

    One that costs no agent in use anything is house style, unless the team has asked for it.
    """
    at: dict[str, list[Finding]] = {}
    for finding in delivered:
        at.setdefault(finding.path, []).append(finding)
    found: list[Finding] = []
    told: set[Finding] = set()
    for finding in laid_out:
        costs = [each for each in _costs(snapshot, finding, at) if config.reports(each) or not config.wants(each.code)]
        cost = min(map(config.graded, costs), key=lambda each: each.severity != "error", default=None)
        if cost:
            message = finding.message
            if cost.code in _QUOTED:
                message += f" {cost.message}"
            elif cost.code == "hidden":
                message += f" It loses {tokens_of(cost.tokens, exact=False)}."
            finding = replace(finding, message=message, agents=cost.agents, tokens=cost.tokens)
        if not config.insists_on(finding.code):
            is_style = not cost and not (finding.tokens and CLAUDE_CODE.agent in in_use) and finding.code != "limit"
            finding = replace(finding, severity=cost.severity if cost else "advisory", is_style=is_style)
            if finding.code == "no-ref" and cost and _is_left_until_needed(snapshot, finding.path):
                message = f"{finding.message} That may be meant, since {CLAUDE} has guidance of its own and names it."
                fixes = tuple(replace(fix, automatic=False) for fix in finding.fixes)
                finding = replace(finding, severity="advisory", message=message, fixes=fixes)
                told.update(costs)
        # The error that it cannot stand for already says to name the rule.
        is_echo = finding.code == "unlisted-rule" and any(
            config.reports(each) and not _stands_for(finding, each, config) for each in costs
        )
        if not is_echo and not _is_pointless(finding, config):
            found.append(finding)
        # To ignore a finding must not bring out another for the same cause.
        if config.wants(finding.code) or finding.code in config.ignore:
            told.update(each for each in costs if _stands_for(finding, each, config))
    return found, told


def _stands_for(finding: Finding, cost: Finding, config: Config) -> bool:
    """An advisory cannot stand for an error, unless the team has lowered that very code and not the other."""
    is_lowered = finding.code in config.severities and not config.severity_of(cost.code)
    return is_lowered or config.graded(cost).severity == "advisory" or config.graded(finding).severity == "error"


def _is_left_until_needed(snapshot: Snapshot, claude: str) -> bool:
    """Whether a CLAUDE.md that stands by itself tells the model of AGENTS.md, in words that are no failed import."""
    lines = [line.text for line in content(read(snapshot, claude).lines)]
    mentions = [line for line in lines if AGENTS.lower() in line]
    return bool(mentions) and "@" not in "".join(mentions) and len(lines) - len(mentions) >= _OWN_LINES


def _is_pointless(finding: Finding, config: Config) -> bool:
    """A pointer is not even good style beside a sample, or for a team that has named its agents and not Claude Code."""
    lacks_claude = config.agents is not None and CLAUDE_CODE.agent not in config.agents
    return finding.is_style and (finding.code == "shadowed" or (finding.code == "no-claude" and lacks_claude))


def _costs(snapshot: Snapshot, finding: Finding, at: dict[str, list[Finding]]) -> Iterator[Finding]:
    folder = os.path.dirname(finding.path)
    # What an agent misses of a linked rule is reported at the link's target.
    own = snapshot.real(finding.path) if finding.code == "unlisted-rule" and finding.path not in at else finding.path
    for code, beside in _COSTS.get(finding.code, {}).items():
        for each in at.get(paths.join(folder, beside) if beside else own, ()):
            is_of_the_pair = any(os.path.basename(path) == AGENTS for path in each.related)
            if each.code == code and (is_of_the_pair or code not in ("broken-import", "sent-twice", "near-copy")):
                yield each


def unexplained(snapshot: Snapshot, laid_out: Sequence[Finding], delivered: Sequence[Finding]) -> Iterator[Finding]:
    """A broken link, a wrong name or UTF-16 makes the layout look wrong in ways that end with it."""
    from rulescope.checks.layout import index

    faults = [finding for finding in delivered if not (finding.code == "broken-link" and finding.subject)]
    spoilt = {f.path for f in faults if f.code == "broken-link"}
    spoilt |= {f.path for f in faults if f.code == "unreadable" and b"\0" in snapshot.read(f.path).data}
    meant = {os.path.split(f.path.lower()) for f in faults if f.code in ("broken-link", "misnamed")}
    unparsed = {f.path for f in faults if f.code == "limit"}
    dead_links = {(f.path, f.line) for f in delivered if f.code in ("broken-link", "stale-path")}
    for finding in laid_out:
        # Past a limit a file's imports are not known, and one finding is enough to say so.
        if finding.path in unparsed and finding.code in ("no-ref", "limit"):
            continue
        if finding.code == "broken-link" and (finding.path, finding.line) in dead_links:
            continue
        folder = (finding.path if finding.code == "unguided" else os.path.dirname(finding.path)).lower()
        if finding.code in index.CODES and paths.join(index.owner_of(finding), AGENTS) in spoilt:
            continue
        if finding.path not in spoilt and meant.isdisjoint((folder, name) for name in _MISSES.get(finding.code, ())):
            yield finding
