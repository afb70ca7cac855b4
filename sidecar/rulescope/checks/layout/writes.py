"""What a write that is about to be made would do to the layout. `after` is what the file would hold."""

import os
from contextlib import suppress

from rulescope.checks.layout import refs, tiers
from rulescope.checks.layout.document import AGENTS, CLAUDE, RUN_LINES, Document, content, is_unknown, read, run_keys
from rulescope.core import limits, paths
from rulescope.workspace.attributes import is_marked_generated
from rulescope.workspace.git import GitError, git
from rulescope.workspace.ignored import is_ignored
from rulescope.workspace.snapshot import Snapshot

# Enough to find the original. A run that more files hold is a template.
_HOLDERS_NAMED = 3
# A scan of a document takes about as long as this many searches of it.
_SEARCHES_IN_A_SCAN = 50


def is_for_claude_alone(snapshot: Snapshot, written: str, owner: str, after: Document) -> bool:
    """Whether it puts guidance in a CLAUDE.md, for the folder `owner`, that has no AGENTS.md to share it."""
    folder, name = os.path.split(written)
    agents = paths.join(folder, AGENTS)
    if name != CLAUDE or after.blank:
        return False
    # For a file in .claude, the AGENTS.md that counts is the one above, which a denial would ask to write again.
    if not all(read(snapshot, paths.join(each, AGENTS)).blank for each in (folder, owner)):
        return False
    # Through a symlink, this write makes AGENTS.md.
    if is_unknown(snapshot, agents) or snapshot.real(written) == snapshot.real(agents):
        return False
    targets = {AGENTS, paths.relative(paths.join(owner, AGENTS), folder)}
    return not any(refs.import_line(after, target) for target in targets)


def adds_guidance(snapshot: Snapshot, written: str, after: Document) -> bool:
    before = {line.text for line in read(snapshot, written).lines}
    added = (line for line in after.lines if line.says_something and line.text not in before)
    return not all(map(refs.points_at_agents, added))


def holders_of(snapshot: Snapshot, written: str, after: Document) -> list[str]:
    """The other documents that hold a run of lines which this write adds."""
    root = snapshot.workspace.root.path
    if not (runs := after.runs - read(snapshot, written).runs):
        return []
    # The agent waits for this answer, and a search for each line's longest word rules out most documents unscanned.
    lines = content(after.lines)
    words = [max(line.text.split(), key=len) for line in lines]
    needed = [words[at : at + RUN_LINES] for at, key in enumerate(run_keys(lines)) if key in runs]

    def holds(document: Document) -> bool:
        text = document.text.lower()
        may_hold = len(needed) > _SEARCHES_IN_A_SCAN or any(all(word in text for word in run) for run in needed)
        return may_hold and not runs.isdisjoint(document.runs)

    return [
        name
        for name, document in tiers.documents_among(snapshot, _markdown_at_hand(snapshot, root, written)).items()
        if holds(document)
        and snapshot.real(path := paths.join(root, name)) != snapshot.real(written)
        and not is_marked_generated(snapshot, path)
    ][:_HOLDERS_NAMED]


def _markdown_at_hand(snapshot: Snapshot, root: str, written: str) -> dict[str, str]:
    """What git tracks, and what is new in `docs`, in the rules or on the way to the file, each by its name.

    To find the other untracked files, git would have to walk the whole tree.
    """
    try:
        tracked = os.fsdecode(git(root, f"--work-tree={root}", "ls-files", "-z", "*.md")).split("\0")[:-1]
    except GitError:
        return tiers.markdown_files(snapshot, root)
    if len(tracked) > limits.RULE_FILES:
        return tiers.markdown_files(snapshot, root)
    found = {name: paths.join(root, name) for name in tracked}
    folders = paths.between(root, os.path.dirname(written))
    near = [os.path.join(folder, name) for folder in folders for name in snapshot.names(folder)]
    for folder in (paths.join(root, "docs"), *(paths.join(folder, tiers.RULES) for folder in folders)):
        near += snapshot.walk(folder, follow_links=False)
    new = {path for path in near if path.endswith(".md")}.difference(found.values())
    found |= {paths.relative(path, root): path for path in new if not is_ignored(snapshot, path)}
    return dict(sorted(found.items()))


def extra_rules_folders(snapshot: Snapshot, top: str | None) -> list[str]:
    """The folders of guidance that the repository at `top` names in its git configuration."""
    # Git fails in the same way when the key is not set.
    with suppress(GitError):
        if top:
            names = git(top, "config", "-z", "--get-all", "rulescope.rulesDir").decode(errors="surrogateescape")
            return [snapshot.real(paths.join(top, name)) for name in names.split("\0") if name]
    return []
