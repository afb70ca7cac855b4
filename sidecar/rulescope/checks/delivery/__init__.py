"""The `delivery` findings: what the agents' own models say goes wrong between a file and the request."""

from rulescope.checks.config import Config
from rulescope.checks.finding import Finding
from rulescope.workspace.snapshot import Snapshot


def findings(snapshot: Snapshot, directory: str, config: Config) -> list[Finding]:
    return []
