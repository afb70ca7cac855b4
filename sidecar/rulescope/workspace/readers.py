"""Sources of files: the disk, memory, and changes laid over another source."""

import os
import stat
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Literal

from rulescope.core import limits, paths
from rulescope.workspace.git import GitError, git

Kind = Literal["file", "folder", "link", "special"]

# Outside git nothing says what is generated, so the usual heavy folders are left out by name.
_NEVER_LISTED = frozenset({".git", "node_modules", ".venv", "__pycache__"})


class PartialListing(list[str]):
    """The files that a search had found when it stopped at its limit."""


class GitlessListing(list[str]):
    """A repository's files by its ignore files alone. `cause` says why git did not list them."""

    def __init__(self, names: Iterable[str], cause: str = "") -> None:
        super().__init__(names)
        self.cause = cause


class NotCheckedOutError(OSError):
    """Git has the file, and this disk does not. The message is the start of a sentence."""


class FileReader(ABC):
    """Where files come from. Paths are absolute, with no link before their last name. Failures are `OSError`s."""

    @abstractmethod
    def kind(self, path: str) -> Kind | None:
        """What is at the path, without following a link; None if nothing is."""

    @abstractmethod
    def read(self, path: str, most: int) -> bytes:
        """A file's content. Bytes after the first `most` may be left out."""

    @abstractmethod
    def names(self, path: str) -> list[str]:
        """The names in a folder, in the file system's own order."""

    def target(self, path: str) -> str:
        """What a link says."""
        raise OSError(f"not a link: {path}")

    def canonical(self, path: str) -> str:
        """One spelling for all the paths that name this entry, such as those that differ only in letter case."""
        return path

    def files(self, root: str) -> list[str]:
        """A project's files, relative and with forward slashes. Links are listed, not entered."""
        return every_file(self, root)


def every_file(reader: FileReader, root: str, is_wanted: Callable[[str, bool], bool] | None = None) -> list[str]:
    """As `FileReader.files`, by looking in each folder. `is_wanted` is given each path, and whether it is a folder."""
    found: list[str] = []
    folders, entered = deque([(root, "")]), 0
    while folders:
        if len(found) + entered > limits.WALKED_FILES:
            return PartialListing(found)
        (folder, prefix), entered = folders.popleft(), entered + 1
        with suppress(OSError):
            for name in sorted(set(reader.names(folder)) - _NEVER_LISTED):
                path = os.path.join(folder, name)
                is_folder = reader.kind(path) == "folder"
                if is_wanted and not is_wanted(path, is_folder):
                    continue
                if is_folder:
                    folders.append((path, f"{prefix}{name}/"))
                else:
                    found.append(prefix + name)
    return found


class DiskReader(FileReader):
    """The real file system. `roots` are the folders that it is to read, if they are known."""

    def __init__(self, roots: Iterable[str] = ()) -> None:
        # Linux is spared the look-ups, unless it has mounted another system's disk, as WSL and containers do.
        self.may_respell = sys.platform != "linux" or any(os.path.lexists(f"{root}/.GIT") for root in roots)

    def kind(self, path: str) -> Kind | None:
        try:
            status = os.lstat(path)
            if sys.platform == "win32":
                # Python lets Windows drop a last dot or space from a name, which agents do not.
                if path.endswith((".", " ")):
                    return None
                # A junction needs no privilege, so it is the usual link to a folder. A mounted volume looks the same.
                if status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT and "Volume{" not in self.target(path):
                    return "link"
        except (OSError, ValueError):
            return None
        if stat.S_ISREG(mode := status.st_mode):
            return "file"
        return "folder" if stat.S_ISDIR(mode) else "link" if stat.S_ISLNK(mode) else "special"

    def read(self, path: str, most: int) -> bytes:
        # Not blocking, in case a pipe has taken the file's place since we looked.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size + 1)) or b""

    def names(self, path: str) -> list[str]:
        if not self.may_respell:
            return os.listdir(path)
        from rulescope.workspace.spelling import composed

        return [composed(path, name) for name in os.listdir(path)]

    def target(self, path: str) -> str:
        # Git writes a link with forward slashes, and Windows needs backslashes.
        return os.readlink(path).replace(os.sep, "/")

    def canonical(self, path: str) -> str:
        if not self.may_respell:
            return path
        from rulescope.workspace.spelling import stored_name

        return os.path.join(os.path.dirname(path), stored_name(path))

    def files(self, root: str) -> list[str]:
        """What git tracks or would track; outside git, or in a folder that it ignores, whatever is there."""
        markers = (os.path.join(up, ".git") for up in paths.upward(root))
        top = next((os.path.dirname(at) for at in markers if os.path.isfile(at) or self.kind(f"{at}/HEAD")), None)
        # Git would wait on an ignore file that is a pipe.
        if top is None or self.kind(os.path.join(top, ".gitignore")) == "special":
            return super().files(root)
        try:
            # The work tree is named, since a repository's settings could put it anywhere.
            wanted = ("--cached", "--others", "--exclude-standard", "--deduplicate")
            listing = git(root, f"--work-tree={top}", "ls-files", "-z", *wanted)
        except GitError as error:
            from rulescope.workspace.without_git import files_without_git

            return files_without_git(self, top, root, str(error))
        return os.fsdecode(listing).split("\0")[:-1] if listing else super().files(root)


class MemoryReader(FileReader):
    """Files and links given by absolute path. Over a `base` reader they are changes to it, and None deletes."""

    def __init__(
        self,
        files: Mapping[str, str | bytes | None],
        links: Mapping[str, str] | None = None,
        base: FileReader | None = None,
    ) -> None:
        self._base = base
        self._links = {self._key(path): target for path, target in (links or {}).items()}
        self._files = {
            self._key(path): content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
            for path, content in files.items()
        }
        self._folders: dict[str, dict[str, None]] = {}
        for path in self._present():
            for entry in paths.upward(path)[:-1]:
                self._folders.setdefault(os.path.dirname(entry), {})[os.path.basename(entry)] = None

    def kind(self, path: str) -> Kind | None:
        if path in self._links:
            return "link"
        if path in self._files:
            return None if self._files[path] is None else "file"
        return (self._base.kind(path) if self._base else None) or ("folder" if path in self._folders else None)

    def read(self, path: str, most: int) -> bytes:
        content = self._files.get(path)
        return self._below(path).read(path, most) if content is None else content

    def names(self, path: str) -> list[str]:
        below = self._base.names(path) if self._base and self._base.kind(path) == "folder" else []
        return [
            name
            for name in dict.fromkeys([*below, *self._folders.get(path, ())])
            if (entry := os.path.join(path, name)) not in self._files or self.kind(entry)
        ]

    def target(self, path: str) -> str:
        return self._links[path] if path in self._links else self._below(path).target(path)

    def canonical(self, path: str) -> str:
        return self._base.canonical(path) if self._base else path

    def files(self, root: str) -> list[str]:
        if self._base is None:
            return super().files(root)
        changed = [path for path in (*self._files, *self._links) if paths.inside(path, root)]
        gone = {paths.relative(path, root) for path in changed if not self.kind(path)}
        new = [paths.relative(path, root) for path in changed if self.kind(path) and not self._base.kind(path)]
        listed = self._base.files(root)
        return type(listed)([*(name for name in listed if name not in gone), *new]) if gone or new else listed

    def _key(self, path: str) -> str:
        path = paths.absolute(path)
        return self._base.canonical(path) if self._base else path

    def _present(self) -> list[str]:
        return [*(path for path, content in self._files.items() if content is not None), *self._links]

    def _below(self, path: str) -> FileReader:
        if self._base is None:
            raise FileNotFoundError(path)
        return self._base
