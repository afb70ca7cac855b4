"""Decides which guardrails are in force, and puts them in front of an objective."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from rulescope.core import paths
from rulescope.core.model import SCHEMA, UsageError
from rulescope.core.tokens import count
from rulescope.guardrails import repos
from rulescope.guardrails.folder import Folder, UnusableError
from rulescope.guardrails.settings import change_settings, read_settings
from rulescope.guardrails.template import BUILT_IN, PLACEHOLDER, fill

NO_OBJECTIVE = "Missing required parameter: prompt"


@dataclass(frozen=True)
class Guardrails:
    """The guardrails in force, made by `load`."""

    source: Literal["repository", "built-in", "disabled"]
    # What goes in front of the objective, with the packages filled in.
    text: str = field(repr=False)
    # The alias or the folder that the text comes from, if it comes from a repository.
    repository: str | None = None
    # The approved names that the text lists, by language.
    packages: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @property
    def tokens(self) -> int:
        return count(self.text)

    def prompt(self, objective: str) -> str:
        """The guardrails, then the objective exactly as it is given."""
        if not objective.strip():
            raise UsageError(NO_OBJECTIVE)
        return self.text + objective

    def repositories(self, others: Iterable[str] = ()) -> list[str]:
        """A job's repositories, with the guardrails repository added unless it is among them."""
        listed = list(others)
        return [*listed, self.repository] if self.repository and self.repository not in listed else listed

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "source": self.source,
            "repository": self.repository,
            "packages": [{"language": language, "names": list(names)} for language, names in self.packages.items()],
            "tokens": self.tokens,
            "warnings": list(self.warnings),
        }


def load(repo: str | os.PathLike[str] | None = None) -> Guardrails:
    """The guardrails that the person's settings call for. `repo`, an alias or a folder, stands in for the setting.

    This never raises and never uses the network: whatever is wrong gives the built-in template and a warning.
    """
    settings = read_settings()
    if not settings.enabled:
        ignored = (f"Guardrails are turned off, so {repo} is not used.",) if repo else ()
        return Guardrails("disabled", "", warnings=ignored)
    return from_repository(_name_of(repo, settings.repo) if repo else settings.repo, settings.warnings)


def from_repository(name: str, warnings: tuple[str, ...] = ()) -> Guardrails:
    """What an alias or an absolute folder gives, whatever the settings say."""
    if name:
        try:
            source = Folder(folder_of(name))
            template = source.template()
        except UnusableError as error:
            warnings += (f"{name}: {error} The built-in guardrails are used instead.",)
        else:
            packages, lost = source.packages() if PLACEHOLDER in template else ({}, [])
            warnings += tuple(f"{name}: {warning}" for warning in lost)
            return Guardrails("repository", fill(template, packages), name, packages, warnings)
    return Guardrails("built-in", fill(BUILT_IN, {}), warnings=warnings)


def use(repo: str) -> None:
    """Makes an alias or a folder the person's guardrails repository, or with "" goes back to the built-in template."""
    name = repo and _name_of(repo, "")
    try:
        if name:
            folder_of(name)
    except UnusableError as error:
        raise UsageError(f"{name}: {error} Nothing was changed.") from error
    change_settings(repo=name)


def folder_of(name: str) -> str:
    if repos.is_alias(name):
        if not repos.is_registered(name):
            raise UnusableError("No repository is registered under this alias.")
        if not (folder := repos.copy_of(name)[0]):
            raise UnusableError("It has neither a clone nor a snapshot; `rulescope repos update` makes them.")
        return folder
    folder = os.path.expanduser(name)
    if not os.path.isabs(folder):
        # A relative setting would let whichever workspace one stands in supply the guardrails.
        raise UnusableError("It is neither an alias nor an absolute path.")
    if not os.path.isdir(folder):
        raise UnusableError("There is no such folder.")
    return folder


def _name_of(repo: str | os.PathLike[str], configured: str) -> str:
    """An alias that the person has registered or configured is never taken for a folder of that name."""
    if isinstance(repo, str) and repos.is_alias(repo):
        known = repo == configured or repos.is_registered(repo)
        if known or not os.path.isdir(repo):
            return repo
    return paths.absolute(os.path.expanduser(repo))
