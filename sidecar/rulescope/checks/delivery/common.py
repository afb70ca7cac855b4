"""What the `delivery` checks share: making a finding for an agent, and telling whose a file is."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rulescope import agents
from rulescope.agents.base import find_place
from rulescope.agents.spec import Spec
from rulescope.analysis import discovery
from rulescope.analysis.reach import Reach
from rulescope.analysis.team import Team
from rulescope.checks.finding import Finding
from rulescope.core import paths, tokens
from rulescope.core.caches import cached
from rulescope.formats import guidance, intent, markdown
from rulescope.workspace.snapshot import Snapshot

SAMPLE_FOLDERS = frozenset(
    {"assets", "fixtures", "__fixtures__", "skills", "template", "templates", "testdata", "test-fixtures"}
    | {"node_modules", "third_party", "third-party", "vendor"}
)
# About how many characters, or bytes, of English make a token.
CHARACTERS_A_TOKEN = 4
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_NO_SUBSTANCE = re.compile(r"[\W_]*|#{1,6} .*|@\S+|(?:```|~~~).*")


def finding_for(
    reach: Reach, code: str, path: str, message: str, repair: str, *, certain: bool = True, **rest: Any
) -> Finding:
    """What rests on reports or documentation alone is an advisory."""
    proven = certain and reach.spec.evidence != "documented"
    return Finding(code, "error" if proven else "advisory", path, message, repair, agents=(reach.spec.id,), **rest)


def merged(found: Iterable[Finding]) -> list[Finding]:
    """Where several agents or start folders meet one fault, the best proven speaks and names the other agents."""
    alike: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in found:
        alike.setdefault(finding.identity, []).append(finding)
    kept = []
    for group in alike.values():
        first = min(group, key=lambda finding: finding.severity != "error")
        ids = tuple(dict.fromkeys(name for finding in (first, *group) for name in finding.agents))
        message = first.message
        if len(ids) > 1 and first.code != "limit":
            message += f" It affects {tokens.joined([agents.SPECS[name].name for name in ids[1:]])} too."
        fixes = next((finding.fixes for finding in (first, *group) if finding.fixes), ())
        kept.append(replace(first, agents=ids, message=message, fixes=fixes) if len(group) > 1 else first)
    return kept


def is_really_used(snapshot: Snapshot, team: Team, agent: str) -> bool:
    """A file of its name deep in the tree may be a sample. One at the top shows that the team does use it."""

    def shows_use(sign: str) -> bool:
        # A maker's review bot keeps its YAML and its style guide in the same folder as the agent its settings.
        is_filled = any(not name.endswith((".yaml", "styleguide.md")) for name in snapshot.names(sign))
        return is_filled or bool(snapshot.read(sign).text.strip())

    return team.agents is not None or any(shows_use(paths.join(team.root, sign)) for sign in agents.SPECS[agent].signs)


def for_all_copies(first: Finding, *others: Finding) -> Finding:
    """One finding for a fault that a generator has copied into several files."""
    if not others:
        return first
    more = tokens.counted(len(others), "other generated file")
    return replace(first, message=f"{first.message} The same goes for {more}.")


def cost(reach: Reach, *texts: str) -> str:
    return tokens.tokens_of(sum(map(tokens.count, texts)), exact=reach.spec.exact)


def owns(reach: Reach, path: str) -> bool:
    """Whether the file is meant for this agent, rather than for another whose files it also reads."""
    name = f"/{reach.label(path)}/".lower()

    def claims(spec: Spec) -> bool:
        return any(f"/{sign.lower()}/" in name for sign in spec.signs)

    return claims(reach.spec) or not any(map(claims, agents.SPECS.values()))


def in_rules_folder(reach: Reach, path: str) -> bool:
    place = reach.agent.place(reach.snapshot, path)
    return place is not None and not path.lower().endswith(os.sep + place.name.lower().replace("/", os.sep))


@cached(16_384)
def rule_name(path: str) -> tuple[str, str]:
    """What a rule's versions in several agents' folders share: the owner, and the path within, less its ending.

    So `web/style` and `api/style` are two rules, and so are `style.web` and `style.api`. Any other file is its own.
    """
    if not (place := find_place(path, (), agents.FOLDERS)):
        return path, ""
    within = paths.relative(path, paths.join(place.owner, place.name))
    return place.owner, os.path.splitext(within)[0].lower().removesuffix(".instructions")


def is_sample(snapshot: Snapshot, path: str) -> bool:
    """Whether a file of an agent's name is there to be shipped, tested or read on demand, not to guide work there."""
    place = discovery.known_place(path)
    if not place or not (root := snapshot.workspace.root_of(place.owner)) or place.owner == root.path:
        return False
    folders = paths.relative(place.owner, root.path).lower().split("/")
    return any(name in SAMPLE_FOLDERS or name.startswith(".") for name in folders)


@cached(4096, by="text")
def substance(text: str) -> frozenset[str]:
    """The lines that say something, for comparing texts: no header, headings, comments, lone imports or bare marks."""
    body = intent.body(text)
    lines = (line.strip().lower() for line in (_COMMENT.sub("", body) if "<!--" in body else body).splitlines())
    return frozenset(line for line in lines if not _NO_SUBSTANCE.fullmatch(line))


def prose_of(text: str) -> Iterator[tuple[int, str]]:
    """The lines outside the header, blocks of code and comments, each with its number."""
    written = markdown.lines(_COMMENT.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]), text))
    return ((number, written[number - 1]) for number in guidance.prose_numbers(text))


def listed(patterns: Sequence[str]) -> str:
    most = 4
    shown = ", ".join(f"`{pattern}`" for pattern in patterns[:most])
    return f"{shown} and {len(patterns) - most} more" if len(patterns) > most else shown
