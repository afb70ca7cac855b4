"""Says which faults may stand for a loss that could end with them, so that the loss need not be reported too."""

from collections.abc import Iterable
from typing import NamedTuple

from rulescope.checks.finding import Finding, Severity


class StandIns(NamedTuple):
    """What one check makes of the faults, under the team's options."""

    # The faults that it reports as errors.
    errors: frozenset[Finding]
    # The codes that the team has made errors.
    raised: frozenset[str]

    def enough_for(self, code: str, severity: Severity, faults: Iterable[Finding]) -> Iterable[Finding]:
        """An advisory can wait for any fault. An error waits only for another, so that the check still fails."""
        return self.errors if severity == "error" or code in self.raised else faults

    @property
    def with_bad_settings(self) -> set[str]:
        """The agents that have an error in their settings. All that they lack may well end with it."""
        return {agent for error in self.errors if error.code == "bad-settings" for agent in error.agents}
