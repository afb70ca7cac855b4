"""Reads and edits the two guardrails settings in the person's own config.toml."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rulescope.core import folders, paths
from rulescope.core.limits import LimitError
from rulescope.core.model import UsageError
from rulescope.formats.settings import SettingsError, parse_toml
from rulescope.workspace.file import File
from rulescope.workspace.snapshot import open_workspace

ENABLED, REPO = "guardrails_enabled", "delegation_guardrails_repo"
_SCHEMA = 1
# By difflib's measure, `guardrails.repo` is this like one of our keys, and `telemetry.enabled` is not.
_ALIKE = 0.65


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    # An alias, an absolute folder, or nothing for the built-in template.
    repo: str = ""
    warnings: tuple[str, ...] = ()


def config_path() -> str:
    return os.path.join(folders.config_folder(), "config.toml")


def read_settings() -> Settings:
    """Whatever is wrong with the file becomes a warning and the default, which is guardrails on."""
    path = config_path()
    try:
        values = parse_toml(_read(path).text)
    except (SettingsError, LimitError) as error:
        return Settings(warnings=(f"{_cause(path, error)}. Guardrails stay on, with the default settings.",))
    enabled, repo, warnings = values.get(ENABLED, True), values.get(REPO, ""), []
    if not isinstance(enabled, bool):
        enabled = True
        warnings.append(f"{ENABLED} in {path} must be true or false, without quotes. Guardrails stay on.")
    if not isinstance(repo, str):
        repo = ""
        warnings.append(f"{REPO} in {path} must be a string, so it is ignored.")
    return Settings(enabled, repo.strip(), (*warnings, *_stray_keys(values, path)))


def _stray_keys(values: dict[str, Any], path: str) -> Iterator[str]:
    """A warning for each key that is meant as one of ours and has no effect. Keys unlike ours are let be."""
    keys = [("", key) for key, value in values.items() if not isinstance(value, dict) and key != "schema"]
    keys += [(table, key) for table, inner in values.items() if isinstance(inner, dict) for key in inner]
    for table, key in keys:
        if key not in (ENABLED, REPO):
            from difflib import get_close_matches

            name = f"{table}.{key}" if table else key
            if get_close_matches(name.lower(), (ENABLED, REPO), 1, _ALIKE):
                yield f"{name} in {path} is not a setting. The settings are {ENABLED} and {REPO}."
        elif key not in values:
            # A line added at the end of a file lands in its last table, which is easy to miss.
            yield f"{key} in {path} is under [{table}], where it has no effect. Move it to the top."


def change_settings(*, enabled: bool | None = None, repo: str | None = None) -> None:
    """Sets what is given, and keeps comments and other keys. A file that does not parse is left as it is."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    from rulescope.edits.changes import Change, status_of
    from rulescope.edits.writer import write

    folders.require_home(path := config_path())
    try:
        file = _read(path)
        parse_toml(file.text)
        document = tomlkit.parse(file.without_bom)
    except (SettingsError, LimitError, TOMLKitError) as error:
        raise UsageError(f"{_cause(path, error)}. Nothing was changed.") from error
    document.setdefault("schema", _SCHEMA)
    document.update({key: value for key, value in ((ENABLED, enabled), (REPO, repo)) if value is not None})
    try:
        content = tomlkit.dumps(document).encode()
    except UnicodeEncodeError as error:
        raise UsageError(f"cannot write {path}: {error}") from error
    # The real file is replaced, so that a link into a dotfiles repository stays a link.
    status = status_of(file.real)
    change = Change(file.real, None if file.missing else file.data, content, None, status, status)
    write([change], os.path.dirname(file.real))


def _read(path: str) -> File:
    path = paths.absolute(path)
    file = open_workspace([os.path.dirname(path)], home=os.sep, env={}).read(path)
    if not file.missing and (problem := file.problem or file.flaw):
        raise SettingsError(problem.text[0].lower() + problem.text[1:].removesuffix("."))
    return file


def _cause(path: str, error: Exception) -> str:
    line = getattr(error, "line", None)
    return f"{path}{f':{line}' if line else ''} cannot be used: {error}"
