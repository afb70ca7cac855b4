"""Makes the documents that name a moved file name its new place."""

import os
import re
from collections.abc import Mapping

from rulescope.analysis import discovery
from rulescope.analysis.item_rows import item_file
from rulescope.core import paths
from rulescope.core.tokens import counted, joined
from rulescope.formats import sync_marks
from rulescope.formats.references import relinked
from rulescope.sync import texts
from rulescope.sync.draft import Draft
from rulescope.workspace.git import files_holding

_MOST_NAMED = 3
_LINK = re.compile(r"\[`?(?P<name>[\w./-]+)`?\]\((?P<address>[\w./-]+)")


def follow(draft: Draft, moved: Mapping[str, str]) -> None:
    """`moved` has the new place of each file that is gone.

    A link is mended in any document. A bare path is mended only in what agents read, since elsewhere it may be history.
    """
    setting = draft.setting
    names = {setting.label(old): setting.label(new) for old, new in moved.items()}
    holders = files_holding(setting.root, {os.path.basename(old) for old in moved})
    holders = [moved.get(path, path) for path in holders if not paths.inside(path, paths.join(setting.root, ".git"))]
    left: dict[str, list[str]] = {}
    for path in sorted(filter(setting.snapshot.is_file, {*holders, *moved.values()})):
        path = setting.snapshot.real(path)
        text = setting.text(path)
        if sync_marks.first(text, "copy"):
            continue
        is_guidance = bool(discovery.known_place(path) or item_file(path))
        if (is_guidance or path.endswith(".md")) and not setting.obstacle(path):
            text = _mended(draft, path, moved, names if is_guidance else {})
            draft.files[path] = draft.respelled(setting.text(path), text)
        for name in (name for name in names if name in text and re.search(_whole(name), text)):
            left.setdefault(name, []).append(setting.label(path))
    for name, namers in left.items():
        listed = [
            *namers[:_MOST_NAMED],
            *([counted(len(namers[_MOST_NAMED:]), "more file")] if namers[_MOST_NAMED:] else []),
        ]
        text = f"Its text is now in {names[name]}, but {joined(listed)} still name{'' if namers[1:] else 's'} it."
        draft.tell("still-named", paths.join(setting.root, name), text)


def _mended(draft: Draft, path: str, moved: Mapping[str, str], names: Mapping[str, str]) -> str:
    folder = os.path.dirname(path)

    def retitled(link: re.Match[str]) -> str:
        """A link whose words are the old name of its file."""
        old = paths.join(folder, link["address"])
        if old not in moved or not f"/{draft.setting.label(old)}".endswith(f"/{link['name']}"):
            return link[0]
        new = draft.setting.label(moved[old]) if "/" in link["name"] else os.path.basename(moved[old])
        return link[0].replace(link["name"], new, 1)

    def mended(line: str) -> str:
        line = _LINK.sub(retitled, line)
        line = relinked(line, folder, folder, moved.get)
        # A file's bare name may mean any file of that name.
        for old in (old for old in names if "/" in old and old in line):
            line = re.sub(_whole(old), names[old].replace("\\", r"\\"), line)
        return line

    return texts.in_prose(draft.setting.text(path), mended)


def _whole(name: str) -> str:
    return rf"(?:(?<![\w./-])|(?<=[^.]\./)){re.escape(name)}(?![\w/-]|\.\w)"
