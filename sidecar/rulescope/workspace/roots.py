"""Where a run takes place: the workspace's folders, the start folder, the home, and how paths are labelled."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rulescope.core import paths
from rulescope.core.value import Value
from rulescope.workspace.readers import FileReader, MemoryReader
from rulescope.workspace.sparse import LeftOut
from rulescope.workspace.tree import Tree, is_too_deep


class Root(NamedTuple):
    """One workspace folder."""

    path: str
    name: str = ""
    # The editor's settings for this folder, by full name, such as `rulescope.projectRules.nested`.
    settings: Mapping[str, object] = {}
    # The rest is filled in by `open_workspace`: the path before links were resolved, and a name no other root has.
    opened: str = ""
    label: str = ""


@dataclass(eq=False, repr=False)
class Workspace(Value):
    """Everything but the files that decides what an agent loads. Snapshots share one, so never change it."""

    roots: tuple[Root, ...]
    cwd: str
    home: str
    env: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    # In an untrusted workspace, a link or an import that leaves it is named but not read.
    trusted: bool = True
    # Whether the disk finds a name in any letter case, and the reader that knows how each is stored.
    ignores_case: bool = False
    _reader: FileReader = field(default=MemoryReader({}), compare=False, repr=False)
    # Whether it stands for every clone, so that the names of the folders above the root may play no part.
    is_anywhere: bool = False
    # These two are set by `Snapshot.portable`.
    is_portable: bool = False
    left_out: LeftOut = field(default=LeftOut(), compare=False, repr=False)

    def root_of(self, path: str) -> Root | None:
        """The innermost workspace folder that holds the path."""
        found = None
        for root in self.roots:
            if paths.inside(path, root.path) and (found is None or len(root.path) > len(found.path)):
                found = root
        return found

    def top_of(self, folder: str) -> str:
        """The path of the workspace folder that holds this one; outside the workspace, the folder itself."""
        root = self.root_of(folder)
        return root.path if root else folder

    @property
    def root(self) -> Root:
        """The workspace folder in which the agent starts."""
        return self.root_of(self.cwd) or self.roots[0]

    def locate(self, path: str) -> str:
        """A caller's path as agents see it: absolute, and under the real folder if a root was opened by a link."""
        path = paths.join(self.cwd, path)
        for root in self.roots:
            if root.opened != root.path and paths.inside(path, root.opened) and not paths.inside(path, root.path):
                return self.spelled(paths.join(root.path, paths.relative(path, root.opened)))
        if not self.root_of(path := self.spelled(path)) and not is_too_deep(path):
            # The caller may know a root by some other link, as macOS has /tmp for /private/tmp.
            tree, roots = Tree(self._reader), {root.path for root in self.roots}
            if link := next((up for up in reversed(paths.upward(path)) if tree.real(up) in roots), None):
                return paths.join(tree.real(link), paths.relative(path, link))
        return path

    def spelled(self, path: str) -> str:
        """The path in the letter case that it has on the disk."""
        return Tree(self._reader).spelled(path) if self.ignores_case else path

    def as_opened(self, path: str) -> str:
        """The inverse of `locate`: the path as the editor knows it."""
        root = self.root_of(path)
        return paths.join(root.opened, paths.relative(path, root.path)) if root else path

    def label(self, path: str, root: Root | None = None) -> str:
        """The short name that people see."""
        if root:
            return self._label(path, root)
        return self._labels.get(path) or self._labels.setdefault(path, self._label(path, self.root_of(path)))

    @cached_property
    def _labels(self) -> dict[str, str]:
        """Every row of every report needs its label."""
        return {}

    def _label(self, path: str, root: Root | None) -> str:
        if root:
            name = paths.relative(path, root.path)
            return name if len(self.roots) == 1 else f"{root.label}/{name}".removesuffix("/.")
        if paths.inside(path, self.home):
            return f"~/{paths.relative(path, self.home)}"
        near = len(self.roots) == 1 and any(paths.inside(path, above) for above in paths.upward(self.root.path)[:-1])
        return paths.relative(path, self.root.path) if near else path

    def labelled_as(self, name: str) -> list[str]:
        """The inverse of `label`, for a name that begins with the label of one of several workspace folders."""
        roots = (root for root in self.roots if len(self.roots) > 1 and f"{name}/".startswith(f"{root.label}/"))
        return [paths.join(root.path, f".{name.removeprefix(root.label)}") for root in roots]

    def user_folder(self, variable: str, default: str) -> str:
        """An agent's own folder: what its environment variable says, else `default` under the home."""
        named = self.env.get(variable)
        return paths.join(self.cwd, named) if named else paths.join(self.home, default)


def labelled(roots: Sequence[Root]) -> tuple[Root, ...]:
    """The roots with labels that tell them apart: the name, after as many parent folders as that takes."""

    def spelled(root: Root, depth: int) -> str:
        parents = root.opened.split(os.sep)[1:-1]
        return "/".join([*(parents[-depth:] if depth else []), root.name])

    def misleads(label: str, root: Root) -> bool:
        """Whether it reads as a path in another workspace folder, and leads somewhere else there."""
        heads = ((other, f"{spelled(other, n)}/") for other in roots for n in range(other.opened.count(os.sep)))
        return any(
            label.startswith(head) and paths.join(other.opened, label.removeprefix(head)) != root.opened
            for other, head in heads
            if other.opened != root.opened
        )

    found: list[Root] = []
    for root in roots:
        rivals = [other for other in roots if other.name == root.name and other.opened != root.opened]
        depths = range(root.opened.count(os.sep))
        distinct = (spelled(root, n) for n in depths if all(spelled(other, n) != spelled(root, n) for other in rivals))
        label = next((each for each in distinct if "/" not in each or not misleads(each, root)), root.name)
        twins = sum(other.label == label or other.label.startswith(f"{label} (") for other in found)
        found.append(root._replace(label=f"{label} ({twins + 1})" if twins else label))
    return tuple(found)
