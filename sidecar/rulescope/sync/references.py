"""Makes the documents that name a moved file name its new place."""

import os
import re
from collections.abc import Collection, Mapping

from rulescope.analysis import discovery
from rulescope.analysis.item_rows import item_file
from rulescope.core import paths
from rulescope.core.tokens import counted, joined
from rulescope.formats import markdown, sync_marks
from rulescope.formats.references import relinked
from rulescope.sync import blocks, texts
from rulescope.sync.draft import HOME, Draft, Setting
from rulescope.workspace.git import files_holding

_MOST_NAMED = 3
# A document for people that says how things are today, and never how they were.
_CURRENT = "CONTRIBUTING.md"
_LINK = re.compile(r"\[`?(?P<name>[\w./-]+)`?\]\((?P<from_root>mdc:)?(?P<address>[\w./-]+)")
# The words before a file's name that make it anyone's file of that kind.
_ANYONES = r"(?i:\b(?:an?|any|no|your|their|users?['’]?s?['’]?|global|personal)(?: own)? [`*\"']*)"


def follow(draft: Draft, moved: Mapping[str, str], imported: Collection[str]) -> None:
    """`moved` has the new place of each file that is gone.

    A link is mended in any document. A bare path may be history, so it is mended only in texts that guide the work.
    """
    setting = draft.setting
    names = {setting.label(old): setting.label(new) for old, new in moved.items()}
    holders = files_holding(setting.root, {os.path.basename(old) for old in moved})
    holders = [moved.get(path, path) for path in holders if not paths.inside(path, paths.join(setting.root, ".git"))]
    left: dict[str, list[str]] = {}
    retired = _retired(setting, moved)
    for path in sorted(filter(setting.snapshot.is_file, {*holders, *moved.values()})):
        path = setting.snapshot.real(path)
        text = setting.text(path)
        if sync_marks.first(text, "copy"):
            continue
        is_guidance = bool(discovery.known_place(path) or item_file(path)) or path in imported
        if (is_guidance or path.endswith(".md")) and not setting.obstacle(path):
            is_current = is_guidance or os.path.basename(path) == _CURRENT
            text = _mended(draft, path, moved, names if is_current else {}, retired if is_guidance else ())
            draft.files[path] = draft.respelled(setting.text(path), text)
        for name in (name for name in names if name in text and re.search(_whole(name), text)):
            left.setdefault(name, []).append(setting.label(path))
    # A script may break, so it is named before any document.
    for name, namers in sorted(left.items(), key=lambda each: all(map(_is_document, each[1]))):
        namers.sort(key=_is_document)
        listed = [
            *namers[:_MOST_NAMED],
            *([counted(len(namers[_MOST_NAMED:]), "more file")] if namers[_MOST_NAMED:] else []),
        ]
        text = f"Its text is now in {names[name]}, but {joined(listed)} still name{'' if namers[1:] else 's'} it."
        risk = "" if _is_document(namers[0]) else " A script or a setting that looks for it needs the new name."
        draft.tell("still-named", paths.join(setting.root, name), text + risk)


def _is_document(name: str) -> bool:
    return name.endswith((".md", ".mdc"))


def _retired(setting: Setting, moved: Mapping[str, str]) -> list[str]:
    """The names, such as CLAUDE.md, of which every file is now an AGENTS.md, so that the bare name leads nowhere."""
    renamed = {os.path.basename(old) for old, new in moved.items() if new == paths.join(os.path.dirname(old), HOME)}
    return sorted(renamed - {os.path.basename(path) for path in discovery.everywhere(setting.snapshot)})


def _is_of_the_kind(name: str, line: str) -> bool:
    """Whether a line may be about such files in general, as when it compares them or names their agent."""
    agent = re.escape(os.path.splitext(name)[0].title())
    return HOME in line or bool(re.search(rf"\b{agent}\b|{_ANYONES}{re.escape(name)}", line))


def _mended(
    draft: Draft, path: str, moved: Mapping[str, str], names: Mapping[str, str], retired: Collection[str]
) -> str:
    folder = os.path.dirname(path)
    # The lines, as they will be, in which a name may have meant some other file.
    guessed: set[str] = set()

    def retitled(link: re.Match[str]) -> str:
        """A link whose words are the old name of its file."""
        old = paths.join(draft.setting.root if link["from_root"] else folder, link["address"])
        if old not in moved or not f"/{draft.setting.label(old)}".endswith(f"/{link['name']}"):
            return link[0]
        new = draft.setting.label(moved[old]) if "/" in link["name"] else os.path.basename(moved[old])
        return link[0].replace(link["name"], new, 1)

    def mended(line: str) -> str:
        bare = [name for name in retired if name in line and not _is_of_the_kind(name, line)]
        line = _LINK.sub(retitled, line)
        line = relinked(line, folder, folder, moved.get)
        linked = line
        for name in bare:
            line = re.sub(_whole(name), HOME, line)
        is_guess = line != linked
        for old in (old for old in names if "/" in old and old in line):
            line = re.sub(_whole(old), names[old].replace("\\", r"\\"), line)
        guessed.update([line] if is_guess else [])
        return line

    text = draft.setting.text(path)
    # A change to what sync keeps would look like a person's edit. The next round writes it anew.
    kept = {at for block in blocks.blocks(text) for at in block.lines}
    pairs = zip(markdown.lines(text), markdown.lines(texts.in_prose(text, mended)), strict=True)
    lines = [(old, old if at in kept else new) for at, (old, new) in enumerate(pairs)]
    if shown := [f"-{old.rstrip()}\n+{new.rstrip()}\n" for old, new in lines if old != new and new in guessed]:
        what = f"A file's old name became {HOME} in {counted(len(shown), 'line')}."
        draft.tell("reworded", path, f"{what} Change it back where another file is meant.", "".join(shown))
    return "".join(new for _, new in lines)


def _whole(name: str) -> str:
    return rf"(?:(?<![\w./-])|(?<=[^.]\./)){re.escape(name)}(?![\w/-]|\.\w)"
