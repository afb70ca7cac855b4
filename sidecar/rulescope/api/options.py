"""What `rulescope.toml` says, and the findings that it is asked about."""

from rulescope.analysis.team import in_use as agents_in_use
from rulescope.analysis.team import with_limited
from rulescope.checks.config import NAME, Config, ConfigError, read_config, token_count
from rulescope.checks.finding import Finding
from rulescope.workspace.memo import per_start
from rulescope.workspace.snapshot import Snapshot

__all__ = [
    "NAME",
    "Config",
    "ConfigError",
    "Finding",
    "agents_in_use",
    "in_use_here",
    "read_config",
    "token_count",
    "with_limited",
]


@per_start
def in_use_here(snapshot: Snapshot) -> tuple[str, ...]:
    """The ids of the agents that the checks are for. Faulty options leave it to the files that are present."""
    try:
        config = read_config(snapshot, snapshot.workspace.root.path)
    except ConfigError as error:
        config = Config(error.path)
    return agents_in_use(snapshot, config.team)
