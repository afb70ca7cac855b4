"""Two files with the same text, or nearly: `sent-twice` for a copy, and `near-copy`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from rulescope.analysis import discovery
from rulescope.analysis.reach import Reach
from rulescope.checks.delivery.common import substance
from rulescope.checks.finding import Finding
from rulescope.core import tokens
from rulescope.formats import intent, markdown
from rulescope.workspace.generated import origin_of
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

# Shorter texts are pointers and placeholders, which are alike without being copies.
_SHORTEST_COPY = 40
# With fewer lines in common, two texts merely agree on a few things.
_FEWEST_SHARED_LINES = 5
# The part of a text that must be in another for it to be a near copy: of the shorter if an agent pays for both, and
# of each if they only drift apart.
_SHARE_IF_BOTH_SENT, _SHARE_IF_APART = 0.5, 0.7
# A line that more files hold comes from a template.
_MOST_HOLDERS = 12


def identical(tables: Sequence[Reach]) -> Iterator[Finding]:
    for one, other in _pairs(tables):
        if _body(tables[0].snapshot, one) == _body(tables[0].snapshot, other):
            yield from (_copy(reach, one, other) for reach in tables if _arrive_together(reach, one, other))


def near(tables: Sequence[Reach]) -> Iterator[Finding]:
    """Of several files that are all alike, each but one is reported once, with the pair that costs the most."""
    found: list[Finding] = []
    for one, other in _pairs(tables):
        if _body(snapshot := tables[0].snapshot, one) != _body(snapshot, other):
            both = [reach for reach in tables if _arrive_together(reach, one, other)]
            if both or _are_mirrors(snapshot, one, other):
                found += _near_copy(snapshot, one, other, both)
    families: dict[str, set[str]] = {}
    for finding in sorted(found, key=lambda finding: -finding.tokens):
        bodies = [_body(tables[0].snapshot, path) for path in (finding.path, *finding.related)]
        ours, theirs = (families.get(body, {body}) for body in bodies)
        if ours != theirs:
            families |= dict.fromkeys(ours | theirs, ours | theirs)
            yield finding


def _pairs(tables: Sequence[Reach]) -> list[tuple[str, str]]:
    """A finding is at the second of a pair, and AGENTS.md is the likelier original."""
    files = {each.path for reach in tables for each in reach.arrivals if reach.snapshot.workspace.root_of(each.path)}
    pairs = _alike(tables[0].snapshot, tuple(sorted(files))) if files else []
    return [
        (other, one) if other.endswith("AGENTS.md") and not one.endswith("AGENTS.md") else (one, other)
        for one, other in pairs
    ]


@per_files
def _alike(snapshot: Snapshot, files: Sequence[str]) -> list[tuple[str, str]]:
    """The pairs that are the same, or have several lines in common. Many equal files are paired with the first."""
    firsts: dict[str, list[str]] = {}
    for path in files:
        # Two pointers are alike, but each leads to its own folder's text.
        if len(body := _body(snapshot, path)) >= _SHORTEST_COPY and substance(snapshot.read(path).text):
            firsts.setdefault(body, []).append(path)
    holders: dict[str, list[str]] = {}
    pairs: list[tuple[str, str]] = []
    for same in firsts.values():
        pairs += combinations(same, 2) if len(same) <= _MOST_HOLDERS else [(same[0], path) for path in same[1:]]
        for line in substance(snapshot.read(same[0]).text):
            holders.setdefault(line, []).extend(same)
    shared = Counter(
        pair for own in holders.values() if len(own) <= _MOST_HOLDERS for pair in combinations(sorted(own), 2)
    )
    return sorted({*pairs, *(pair for pair, lines in shared.items() if lines >= _FEWEST_SHARED_LINES)})


def _arrive_together(reach: Reach, one: str, other: str) -> bool:
    ones, others = ([each for each in reach.arrivals_of(path) if each.certain] for path in (one, other))
    pairs = ((a.scope, b.scope) for a in ones for b in others)
    return any({a.mode, b.mode} <= {"always", "folder", "paths"} and reach.meet(a, b) for a, b in pairs)


def _are_mirrors(snapshot: Snapshot, one: str, other: str) -> bool:
    """Whether they are two agents' versions of one folder's guidance, both kept by hand."""
    places = [discovery.known_place(path) for path in (one, other)]
    if not (places[0] and places[1]) or places[0].owner != places[1].owner or places[0].name == places[1].name:
        return False
    return not any(origin_of(snapshot, path) for path in (one, other))


def _copy(reach: Reach, one: str, other: str) -> Finding:
    weight = reach.arrivals_of(other)[0].tokens
    return Finding(
        "sent-twice",
        "advisory",
        other,
        f"{reach.who} is sent both this and {reach.label(one)}, whose text is identical: "
        f"{tokens.tokens_of(weight, exact=reach.spec.exact)} too many.",
        "Keep one of the two.",
        agents=(reach.spec.id,),
        subject="copy",
        related=(one,),
        tokens=weight,
    )


def _near_copy(snapshot: Snapshot, one: str, other: str, both: Sequence[Reach]) -> Iterator[Finding]:
    """`both` are the agents that get the two together."""
    texts = [snapshot.read(path).text for path in (one, other)]
    lines = [substance(text) for text in texts]
    shared = lines[0] & lines[1]
    shares = [sum(map(len, shared)) / max(1, sum(map(len, own))) for own in lines]
    if max(shares) < _SHARE_IF_BOTH_SENT or (not both and (min(shares) < _SHARE_IF_APART or lines[0] == lines[1])):
        return
    label, written = snapshot.workspace.label(one), [line.rstrip() for line in markdown.lines(texts[1])]
    repeated = [line for line in written if line.strip().lower() in shared]
    weight = tokens.count("\n".join(repeated)) if both else 0
    is_near = min(shares) >= _SHARE_IF_BOTH_SENT
    parts = [f"It is nearly the same as {label}." if is_near else f"It shares {len(shared):,} lines with {label}."]
    if specs := list(dict.fromkeys(reach.spec for reach in both)):
        waste = tokens.tokens_of(weight, exact=all(spec.exact for spec in specs))
        parts.append(
            f"{tokens.joined([s.name for s in specs])} {'gets' if len(specs) == 1 else 'get'} both: {waste} too many."
        )
    line, drift = _drift(texts[1], texts[0], shared) if is_near else (None, "")
    yield Finding(
        "near-copy",
        "advisory",
        other,
        " ".join(filter(None, [*parts, drift])),
        "Keep the text in one file, after settling the lines that differ.",
        line,
        agents=tuple(spec.id for spec in specs),
        subject=label,
        related=(one,),
        tokens=weight,
    )


def _drift(here: str, there: str, shared: frozenset[str]) -> tuple[int | None, str]:
    """The first line here that differs, and a sentence on the differences."""
    drifted = (substance(here) | substance(there)) - shared
    ours, theirs = (
        {number: line for number, line in enumerate(markdown.lines(text), 1) if line.strip().lower() in drifted}
        for text in (here, there)
    )
    if not ours and not theirs:
        return None, ""
    count = max(len(ours), len(theirs))
    lead = "1 line differs" if count == 1 else f"{count:,} lines differ, the first"
    if not ours:
        return None, f"{lead}: {tokens.quoted(next(iter(theirs.values())))} is only there."
    number, line = next(iter(ours.items()))
    twin = next(
        (other for other in theirs.values() if SequenceMatcher(None, line[:200], other[:200]).ratio() > 0.6), None
    )
    if twin is None:
        return number, f"{lead}: {tokens.quoted(line)} is only here."
    ours_shown, theirs_shown = (tokens.quoted(_from_difference(*pair)) for pair in ((line, twin), (twin, line)))
    return number, f"{lead}: {ours_shown} here, {theirs_shown} there."


def _from_difference(line: str, other: str) -> str:
    """Enough of a long line's end to show where it parts from the other."""
    same = next((at for at, (a, b) in enumerate(zip(line, other, strict=False)) if a != b), min(len(line), len(other)))
    return line if same < 45 else "…" + line[same - 25 :]


def _body(snapshot: Snapshot, path: str) -> str:
    return intent.body(snapshot.read(path).text).strip().replace("\r\n", "\n")
