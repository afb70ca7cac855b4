"""Tells which files a program writes, and from what, so that nobody mends what the next run would overwrite."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from rulescope.core import paths
from rulescope.core.limits import LimitError
from rulescope.formats import intent, sync_marks
from rulescope.formats.settings import SettingsError, dig, parse_jsonc, parse_toml, strings
from rulescope.workspace.attributes import is_marked_generated
from rulescope.workspace.memo import per_files
from rulescope.workspace.snapshot import Snapshot

RULER, RULESYNC = ".ruler", ".rulesync"
# The files that Ruler 0.3 writes and our agents read, by its id for the agent. For its other agents that is AGENTS.md.
_RULER_OUTPUTS = {"claude": "CLAUDE.md", "cline": ".clinerules"}
# The same for the root rule of rulesync 17, and for its other rules: their folder and their ending.
_RULESYNC_ROOTS = {
    "CLAUDE.md": ("claudecode", "claudecode-legacy"),
    "AGENTS.md": ("agentsmd", "codexcli", "opencode"),
    "GEMINI.md": ("geminicli",),
    ".github/copilot-instructions.md": ("copilot", "copilotcli"),
}
_RULESYNC_RULES = {
    (".claude/rules", ".md"): ("claudecode",),
    (".cursor/rules", ".mdc"): ("cursor",),
    (".github/instructions", ".instructions.md"): ("copilot", "copilotcli"),
}
# A path in an agent's folder of items: the owner, the kind of folder, and the rest of the way.
_ITEM = re.compile(r"(.*)/\.\w+/(skills|commands|prompts|agents)(/.*)?")
_RULESYNC_ITEMS = {"skills": "skills", "commands": "commands", "prompts": "commands", "agents": "subagents"}
# A notice stands at the top, in or just under any header.
_NOTICE_LINES, _NOTICE_CHARACTERS = 8, 4096
_GENERATED = r"(?:auto(?:matically)?[- ]?)?generated"
# Guidance also speaks of generated files. So a notice is about this very file, or opens a line that is no list item.
_IN_PROSE = (
    rf".*\bthis (?:file|document) (?:is|was|has been) {_GENERATED}\b",
    rf".*\bthis is an? {_GENERATED} (?:file|document)\b",
    rf"(?:(?:warning|note)[\W_]+)?{_GENERATED}(?: file)?(?: (?:by|from|with|via|using)\b|\W+do not\b)",
    r"(?:.*\()?auto(?:matically)?[- ]?generated(?:[\W_]*$|\W+do not\b)",
    r"do not (?:edit|modify) (?:this file|directly|manually|by hand)\b",
)
_NOTICE = re.compile(rf"^(?![-*+] )(?>(?:[^\w\n]++|_++)*)(?:{'|'.join(_IN_PROSE)})", re.IGNORECASE | re.MULTILINE)
# A comment is for whoever opens the file, so there one word is enough.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_IN_A_COMMENT = re.compile(r"generated\b|(?:do not|don't) (?:edit|modify)|synced from|source: \.?ruler/", re.IGNORECASE)


class Origin(NamedTuple):
    """`how` says who writes a file or how we know. `source` is the file or folder to change instead, if it is known."""

    how: str
    source: str | None = None

    def advice(self, snapshot: Snapshot) -> str:
        return f"change {snapshot.workspace.label(self.source) if self.source else 'what it is generated from'}"


@per_files
def origin_of(snapshot: Snapshot, path: str) -> Origin | None:
    """Why the file at this path is generated, or would be overwritten if it were made."""
    if not (root := snapshot.workspace.root_of(path)) or is_source(snapshot, path):
        return None
    if mark := sync_marks.first(snapshot.read(path).text, "copy"):
        return Origin("a copy that `rulescope sync` keeps", paths.join(root.path, mark.source))
    if origin := _of_an_item(snapshot, path):
        return origin
    for folder in reversed(paths.between(root.path, os.path.dirname(path))):
        if origin := _by_ruler(snapshot, folder, path) or _by_rulesync(snapshot, folder, path):
            return origin
    if origin := _by_notice(snapshot, root.path, path):
        return origin
    return Origin("generated, as .gitattributes says") if is_marked_generated(snapshot, path) else None


def is_source(snapshot: Snapshot, path: str) -> bool:
    """Whether the path is a generator's input. Whatever its name, no agent is meant to read it there."""
    return not {RULER, RULESYNC}.isdisjoint(snapshot.workspace.label(path).split("/"))


def managers(snapshot: Snapshot, root: str) -> dict[str, str]:
    """The tools that write a repository's rules, each with its folder of them."""
    folders = (("rulesync", RULESYNC, "rules"), ("Ruler", RULER, ""))
    return {
        tool: paths.join(root, top, rules)
        for tool, top, rules in folders
        if snapshot.names(paths.join(root, top, rules)) and not _is_taken_over(snapshot, root, top)
    }


def _is_taken_over(snapshot: Snapshot, owner: str, tool: str) -> bool:
    return snapshot.exists(paths.join(owner, tool, sync_marks.TAKEN_OVER))


def _of_an_item(snapshot: Snapshot, path: str) -> Origin | None:
    """Both generators keep an item's name, and rulesync gives a command or a subagent each agent's ending."""
    if not (found := _ITEM.fullmatch(path.replace(os.sep, "/"))):
        return None
    owner, kind, rest = found[1] or "/", found[2], (found[3] or "").lstrip("/")
    name = rest if kind == "skills" else re.sub(r"(?:\.prompt|\.agent)?\.(?:md|toml)$", ".md", rest)
    sources = {"written by rulesync": paths.join(owner, RULESYNC, _RULESYNC_ITEMS[kind], name)}
    if kind == "skills" and any(_is_taken_over(snapshot, owner, tool) for tool in (RULER, RULESYNC)):
        return None
    if kind == "skills":
        sources["written by Ruler"] = paths.join(owner, RULER, kind, name)
    return next((Origin(how, source) for how, source in sources.items() if snapshot.exists(source)), None)


def _by_notice(snapshot: Snapshot, root: str, path: str) -> Origin | None:
    text = snapshot.read(path).text
    body = intent.body(text)
    header = text[: len(text) - len(body)]
    remarks = [f"<!-- {line} -->" for line in header.splitlines() if line.lstrip().startswith(("#", "<!--"))]
    top = "\n".join([*remarks, *[line for line in body[:_NOTICE_CHARACTERS].splitlines() if line][:_NOTICE_LINES]])
    notice = next(filter(_IN_A_COMMENT.search, _COMMENT.findall(top)), None)
    if not notice and (found := _NOTICE.search(top)):
        notice = top[found.start() :].partition("\n")[0]
    if not notice:
        return None
    names = (name.rstrip(".") for name in re.findall(r"[\w.-]*[./][\w./-]*", notice))
    named = [paths.join(folder, name) for name in names if name.strip("./") for folder in (root, os.path.dirname(path))]
    sources = [each for each in named if each != path and paths.inside(each, root) and snapshot.exists(each)]
    # A notice may also name the script, which is not where the text is.
    sources.sort(key=lambda source: not (snapshot.is_folder(source) or source.endswith((".md", ".mdc"))))
    return Origin("generated, as its first lines say", next(iter(sources), None))


def _by_ruler(snapshot: Snapshot, owner: str, path: str) -> Origin | None:
    folder = paths.join(owner, RULER)
    if not snapshot.is_folder(folder) or _is_taken_over(snapshot, owner, RULER):
        return None
    is_marked = re.search(r"<!-- (?:Generated by Ruler|Source: \.?ruler/)", snapshot.read(path).text[:200])
    if not is_marked and path not in _ruler_outputs(snapshot, owner):
        return None
    sources = [each for each in snapshot.walk(folder) if each.endswith(".md")]
    return Origin("written by Ruler", sources[0] if len(sources) == 1 else folder)


@per_files
def _ruler_outputs(snapshot: Snapshot, owner: str) -> set[str]:
    config = _settings(snapshot, paths.join(owner, RULER, "ruler.toml"))
    tables = dig(config, "agents") if isinstance(dig(config, "agents"), dict) else {}
    names = [name.lower() for name in strings(dig(config, "default_agents"))] or [*_RULER_OUTPUTS, "agentsmd"]
    outputs = set()
    for name in {*names, *tables}:
        enabled = dig(tables, name, "enabled")
        if enabled or (enabled is None and name in names):
            named = strings([dig(tables, name, key) for key in ("output_path", "output_path_instructions")])
            outputs.add(paths.join(owner, named[0] if named else _RULER_OUTPUTS.get(name, "AGENTS.md")))
    return outputs


def _by_rulesync(snapshot: Snapshot, owner: str, path: str) -> Origin | None:
    if not snapshot.is_folder(paths.join(owner, RULESYNC, "rules")) or _is_taken_over(snapshot, owner, RULESYNC):
        return None
    source = _rulesync_outputs(snapshot, owner).get(path)
    return Origin("written by rulesync", source) if source else None


@per_files
def _rulesync_outputs(snapshot: Snapshot, owner: str) -> dict[str, str]:
    """The source of each file that rulesync writes. With no configuration, its command line may name any target."""
    config, folder = _settings(snapshot, paths.join(owner, "rulesync.jsonc")), paths.join(owner, RULESYNC, "rules")
    targets = dig(config, "targets")
    chosen = set(targets) if isinstance(targets, dict) else set(strings(targets)) or {"*"}
    tops = strings(dig(config, "outputRoots")) or strings(dig(config, "baseDirs")) or ["."]
    return {
        paths.join(owner, top, name): source
        for source in snapshot.walk(folder)
        if source.endswith(".md")
        for name, tools in _rulesync_names(snapshot.read(source).text, paths.relative(source, folder))
        if "*" in chosen or chosen.intersection(tools)
        for top in tops
    }


def _rulesync_names(text: str, name: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    header = text[: len(text) - len(intent.body(text))]
    is_root = re.search(r"(?m)^root:[ \t]*true\b", header)
    if is_root:
        yield from _RULESYNC_ROOTS.items()
    elif nested := re.search(r"(?m)^\s+subprojectPath:[ \t]*[\"']?([^\"'\s#]+)", header):
        yield f"{nested[1]}/AGENTS.md", _RULESYNC_ROOTS["AGENTS.md"]
    for (folder, ending), tools in _RULESYNC_RULES.items():
        yield f"{folder}/{name.removesuffix('.md')}{ending}", tools


def _settings(snapshot: Snapshot, path: str) -> Any:
    """A generator's configuration. One that does not parse counts as none, which selects the most."""
    with suppress(SettingsError, LimitError):
        return (parse_toml if path.endswith(".toml") else parse_jsonc)(snapshot.read(path).text)
    return None
