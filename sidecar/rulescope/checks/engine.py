"""Runs both groups of checks, and keeps the findings that are asked for, one for each cause."""

from collections.abc import Sequence

from rulescope.checks import codes, delivery, layout
from rulescope.checks.config import Config, read_config
from rulescope.checks.finding import Finding
from rulescope.workspace.snapshot import Snapshot


def check(
    snapshot: Snapshot,
    directory: str,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    *,
    config: Config | None = None,
) -> list[Finding]:
    """The findings in a directory, `delivery` first. May raise `ConfigError`.

    `select` and `ignore` take codes and groups, and narrow what `config` (by default, `rulescope.toml`) asks for.
    """
    config = config or read_config(snapshot, directory)
    narrowed = Config(config.path).overridden(select, ignore)
    found = [
        finding
        for group, members in codes.GROUPS.items()
        if any(config.wants(code) and narrowed.wants(code) for code in members)
        for finding in in_group(snapshot, directory, group, config)
    ]
    return [finding for finding in found if config.reports(finding) and narrowed.wants(finding.code)]


def in_group(snapshot: Snapshot, directory: str, group: str, config: Config) -> list[Finding]:
    """Every finding of one group, ignored ones too."""
    if group == "layout":
        return layout.findings(snapshot, directory, config.agents or ())
    return delivery.findings(snapshot, directory, config)
