"""Findings as plain text: the code, the place and the message, with the repair on the next line."""

from collections.abc import Sequence

from rulescope.checks.finding import Finding
from rulescope.core import paths


def place(finding: Finding, directory: str) -> str:
    return paths.relative(finding.path, directory) + (f":{finding.line}" if finding.line else "")


def margin(findings: Sequence[Finding]) -> int:
    """The width of the column of codes."""
    return max((len(finding.code) for finding in findings), default=0) + 2


def render(findings: Sequence[Finding], directory: str) -> str:
    """Two lines for each finding, with paths from the directory; nothing if there are none."""
    width = margin(findings)
    return "".join(
        f"{finding.code:{width}}{place(finding, directory)}: {finding.message}"
        f"{' (advisory)' if finding.severity == 'advisory' else ''}\n{'':{width}}-> {finding.advice}\n"
        for finding in findings
    )
