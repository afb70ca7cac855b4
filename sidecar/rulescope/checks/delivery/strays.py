"""Rules that none of our agents looks at: `misnamed` in the wrong folder, and `not-modelled` for other agents."""

import os
import re
from collections.abc import Iterator, Sequence

from rulescope import agents
from rulescope.agents.spec import PlaceSpec, Spec
from rulescope.analysis import discovery
from rulescope.analysis.reach import Reach
from rulescope.analysis.team import Team
from rulescope.checks.delivery.common import substance
from rulescope.checks.finding import Finding, Fix
from rulescope.core import paths, tokens
from rulescope.edits.edit import Edit
from rulescope.formats import intent
from rulescope.workspace.snapshot import Snapshot

# Where agents that have no model here keep their rules, by their own documentation.
_NOT_MODELLED = {
    ".aiassistant/rules": "JetBrains AI Assistant",
    ".amazonq/rules": "Amazon Q",
    ".augment/rules": "Augment",
    ".continue/rules": "Continue",
    ".goosehints": "Goose",
    ".junie/guidelines.md": "Junie",
    ".kilocode/rules": "Kilo Code",
    ".kiro/steering": "Kiro",
    ".roo/rules": "Roo Code",
    ".trae/rules": "Trae",
    ".windsurf/rules": "Windsurf",
    ".windsurfrules": "Windsurf",
    "WARP.md": "Warp",
}
# An agent's folder also holds these, whose files may have any name and header.
_OTHER_USES = frozenset(
    {"agents", "chatmodes", "commands", "hooks", "plans", "plugins", "prompts", "skills", "workflows", "worktrees"}
    | {"actions", "archive", "archived", "backup", "disabled", "docs", "examples", "old", "templates"}
)


def not_modelled(snapshot: Snapshot, root: str) -> Iterator[Finding]:
    heads = set(snapshot.names(root))
    for name, tool in _NOT_MODELLED.items():
        path = paths.join(root, name)
        if name.partition("/")[0] not in heads or name in (*agents.FILES, *agents.FOLDERS):
            continue
        found = snapshot.walk(path) if snapshot.is_folder(path) else [path]
        texts = [snapshot.read(each).text for each in found if snapshot.real(each) == each]
        if texts := [text for text in texts if substance(text) and "\0" not in text]:
            weight = sum(map(tokens.count, texts))
            size = f"{tokens.counted(len(texts), 'file')}, {tokens.tokens_of(weight, exact=False)}"
            message = f"{tool} is not modelled, so what it gets of this ({size}) is not known."
            yield Finding(
                "not-modelled", "advisory", path, message, "Check it by hand, or delete it if nobody uses it."
            )


def misplaced(snapshot: Snapshot, team: Team, tables: Sequence[Reach]) -> Iterator[Finding]:
    """Only the top of the repository and the agents' own folders are searched: elsewhere such a file is a sample."""
    specs = [spec for spec in agents.SPECS.values() if team.agents is None or spec.id in team.agents]
    for path in _candidates(snapshot, team.root, specs):
        if not (homes := _homes(snapshot, team.root, path, specs)) or _is_used(snapshot, path, tables):
            continue
        home, owners = homes[0][1], [spec for spec, _ in homes]
        if snapshot.exists(home):
            continue
        label, text = snapshot.workspace.label(home), snapshot.read(path).text
        in_use = {reach.spec for reach in tables}
        yield Finding(
            "misnamed",
            "error" if any(spec in in_use and spec.evidence != "documented" for spec in owners) else "advisory",
            path,
            f"It is written as a rule for {tokens.joined([spec.name for spec in owners])}, but nothing reads it here.",
            f"Move it to {label}.",
            agents=tuple(spec.id for spec in owners),
            fixes=(Fix(f"Move it to {label}", (Edit("move", path, target=home),), automatic=False),),
            tokens=tokens.count(intent.body(text)),
        )


def _candidates(snapshot: Snapshot, root: str, specs: Sequence[Spec]) -> Iterator[str]:
    """The Markdown that git lists at the top, and up to two levels into an agent's folder."""
    names = (name for spec in specs for name in (*spec.signs, *spec.files, *spec.folders))
    tops = {name.partition("/")[0] for name in names if name.startswith(".")}
    folders = [paths.join(root, name) for name in sorted(snapshot.names(root)) if name in tops]
    folders += [
        paths.join(up, name) for up in folders for name in sorted(snapshot.names(up)) if name not in _OTHER_USES
    ]
    # What lies in a rules folder is in its place.
    for folder in (root, *(each for each in folders if paths.relative(each, root) not in agents.FOLDERS)):
        for path in (paths.join(folder, name) for name in sorted(snapshot.names(folder))):
            if path.endswith((".md", ".mdc", "rules")) and snapshot.real(path) == path and snapshot.is_file(path):
                yield path


def _homes(snapshot: Snapshot, root: str, path: str, specs: Sequence[Spec]) -> list[tuple[Spec, str]]:
    """The agents for which the file is written, each with where it would read it."""
    name, top = os.path.basename(path), paths.relative(path, root).partition("/")[0]
    known = discovery.known_place(path, fold=True)
    if known and (known.owner == root or known.name in agents.FOLDERS or known.owner != paths.join(root, top)):
        return []

    def home(spec: Spec, place: PlaceSpec) -> str | None:
        is_own_folder = top in spec.signs or place.name.startswith(f"{top}/")
        if place.kind == "file":
            # In another folder, an agent's usual name is that folder's own guidance.
            is_slip = is_own_folder and _letters(name) == _letters(os.path.basename(place.name))
            fits = (os.path.basename(place.name) == name or is_slip) and (top in spec.signs or not known)
            return paths.join(root, place.name) if fits and name not in agents.EVERYDAY_NAMES else None
        for dialect in place.dialects:
            if name.endswith(dialect.ending) and (is_own_folder or dialect.ending != ".md"):
                header = next(iter(intent.headers(snapshot.read(path).text)), None)
                if header and (header.always or any(e.key == dialect.scope_key for e in header.scope_entries())):
                    return paths.join(root, place.name, name)
        return None

    found = {spec: [home(spec, place) for place in spec.places if spec.claims(place.name)] for spec in specs}
    return [(spec, path) for spec, homes in found.items() if (path := next(filter(None, homes), ""))]


def _letters(name: str) -> str:
    """A name without what people get wrong in it: the marks between words, and a plural."""
    return re.sub(r"[-_ ]|s?\.md$", "", name)


def _is_used(snapshot: Snapshot, path: str, tables: Sequence[Reach]) -> bool:
    """Whether some agent gets it after all, or an instruction file sends readers to it or is a link to it."""
    name = paths.relative(path, snapshot.workspace.top_of(path))
    others = [each for each in discovery.everywhere(snapshot) if each != path]
    if any(snapshot.real(each) == path or name in snapshot.read(each).text for each in others):
        return True
    arrivals = (each for reach in tables for each in reach.arrivals_of(path))
    return not substance(snapshot.read(path).text) or any(each.scope.mode != "folder" for each in arrivals)
