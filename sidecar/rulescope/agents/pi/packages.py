"""Finds the packages that pi's settings name, and the skills and prompt templates in them. Nothing is installed."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rulescope.agents.items import ItemStep
from rulescope.agents.pi.search import OVERRIDES, Search, turned_off_by
from rulescope.agents.pi.settings import Layer, Settings, resolve
from rulescope.core import limits, paths
from rulescope.formats import globs
from rulescope.formats.settings import dig, parse_json, strings

_NPM = re.compile(r"npm:\s*(@?[^@]+)(?:@.*)?")
_GIT = re.compile(r"(?=git:|https?://|ssh://)(?:git:(?!//))?(?:\w+://)?(?:[^/]+@)?([^/:@]+)(?::\d+)?[/:]([^@#?]+).*")
_KINDS = ("extensions", "skills", "prompts", "themes")


class Package(NamedTuple):
    # Without the address, which can hold a password.
    name: str
    folder: str
    layer: Layer
    # Its entry in the settings, if that is a table: patterns for each kind of file.
    filters: dict[str, Any] | None


def packages(step: ItemStep, settings: Settings) -> Iterator[Package]:
    """The project's come first, and replace the user's own entry for the same package."""
    seen: set[str] = set()
    for layer in settings.layers:
        for entry in layer.packages[: limits.IMPORTS]:
            source = dig(entry, "source") or entry
            if not isinstance(source, str):
                continue
            identity, folder = _locate(step, source, layer)
            name = step.workspace.label(folder) if identity == folder else identity
            if identity in seen:
                continue
            if dig(entry, "autoload") is False:
                text = f"{name} has autoload off. Which of its files that entry switches on or off is not known."
                step.note("not-read", layer.path, None, text, certain=False)
                continue
            seen.add(identity)
            if step.snapshot.escapes(folder, layer.path):
                text = "A package lies outside this untrusted workspace, so what it brings is not known."
                step.note("untrusted", layer.path, None, text, certain=False)
            elif step.snapshot.is_folder(folder):
                if identity == folder and not isinstance(entry, dict) and _has_nothing(step, folder):
                    text = f"{name} has no skills or prompts folder and no code to load, so pi does not start."
                    step.halt(layer.path, text)
                yield Package(name, folder, layer, entry if isinstance(entry, dict) else None)
            elif identity != folder:
                text = f"pi installs {name} when it starts. The skills and prompts that it brings are not known."
                step.note("not-read", layer.path, None, text, certain=False)


def package_files(search: Search, package: Package, kind: str) -> list[str]:
    """What its manifest lists under `skills` or `prompts`, or else what is in its folder of that name."""
    step, root, manifest = search.step, package.folder, paths.join(package.folder, "package.json")
    listed = dig(step.settings(manifest, parse_json), "pi")
    lists = {key: strings(value) for key in _KINDS if isinstance(value := dig(listed, key), list)}
    entries = lists.get(kind, [] if lists and package.filters is None else [kind])
    named = (path for entry in entries if not entry.startswith(OVERRIDES) for path in _expanded(step, root, entry))
    overrides = [entry for entry in entries if entry.startswith(OVERRIDES)]
    found = search.named(named, manifest, skills=kind == "skills")
    return [path for path in found if not turned_off_by(path, overrides, root, step.workspace.home)]


def _has_nothing(step: ItemStep, folder: str) -> bool:
    """Whether pi finds no kind of file in a local package, and then fails to load the folder as a module."""
    manifest = step.settings(paths.join(folder, "package.json"), parse_json)
    if (
        dig(manifest, "main")
        or dig(manifest, "exports")
        or any(dig(manifest, "pi", kind) is not None for kind in _KINDS)
    ):
        return False
    return not any(name in _KINDS or name.startswith("index.") for name in step.snapshot.names(folder))


def _locate(step: ItemStep, source: str, layer: Layer) -> tuple[str, str]:
    """What tells a package from the others, and where pi keeps it."""
    if npm := _NPM.fullmatch(source):
        return npm[1], paths.join(layer.folder, "npm", "node_modules", npm[1])
    if git := _GIT.fullmatch(source):
        name = f"{git[1]}/{git[2].removesuffix('.git')}"
        return name, paths.join(layer.folder, "git", name)
    folder = resolve(step, source, layer.folder)
    return folder, folder


def _expanded(step: ItemStep, root: str, entry: str) -> list[str]:
    if "*" not in entry and "?" not in entry:
        return [paths.join(root, entry)]
    fixed = re.split(r"[*?]", entry)[0].rpartition("/")[0]
    top, rest = paths.join(root, fixed), entry[len(fixed) :].strip("/")
    if step.snapshot.escapes(top, root):
        return [top]
    glob = globs.anchored([rest], dots=False)
    below = {path for file in step.walk(top) for path in paths.between(top, file)[1:]}
    return sorted(path for path in below if glob.matches(paths.relative(path, top)))
