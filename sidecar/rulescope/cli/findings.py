"""Prints findings for a person: each cause once, with its remedy."""

from collections import Counter
from collections.abc import Sequence

from rulescope.api.checks import Group, digest, margin_of, place_of
from rulescope.api.options import Finding
from rulescope.cli.terminal import print_line, print_wrapped
from rulescope.core.tokens import counted


def print_findings(found: Sequence[Finding], directory: str, *, everything: bool, fixing: bool) -> None:
    """A clean repository prints nothing."""
    groups, crowded_out, style = digest(found, everything=everything)
    width = margin_of([group.findings[0] for group in groups])
    for group in groups:
        _print_group(group, directory, width)
    if groups:
        print()
        shown = [each for each in found if everything or not each.is_style]
        print_line((_totals(shown), "bold"), _fixable(shown, fixing))
    if crowded_out:
        print_wrapped((f"There is no room for {_by_code(crowded_out)}. --all lists them.", "dim"))
    if style:
        fixable = _fixable([each for each in found if each.is_style], fixing)
        print_wrapped((f"House style: {_by_code(style)}. --all lists them.{fixable}", "dim"))


def _print_group(group: Group, directory: str, width: int) -> None:
    for finding in group.findings[: group.shown]:
        is_advisory = finding.severity == "advisory"
        print_wrapped(
            (finding.code.ljust(width), "yellow" if is_advisory else "red"),
            (place_of(finding, directory), "bold"),
            f": {finding.message}",
            (" (advisory)" if is_advisory else "", "dim"),
            hanging=width,
            whole=2,
        )
    if rest := group.findings[group.shown :]:
        weight = sum(finding.tokens for finding in rest)
        size = f", ≈{counted(weight, 'token')} in all" if weight else ""
        print_line(" " * width, f"… and {len(rest):,} more{size}.")
    print_wrapped(" " * width, (f"-> {group.remedy}", "dim"), hanging=width + len("-> "))


def _totals(found: Sequence[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in found)
    counts = [counted(errors, "error")] if errors else []
    if advisories := len(found) - errors:
        counts.append("1 advisory" if advisories == 1 else f"{advisories:,} advisories")
    return " and ".join(counts) + "."


def _fixable(found: Sequence[Finding], fixing: bool) -> str:
    fixable = sum(finding.is_fixable for finding in found)
    return f" --fix will try to repair {fixable:,}." if fixable and not fixing else ""


def _by_code(counts: Counter[str]) -> str:
    return ", ".join(f"{number:,} {code}" for code, number in counts.most_common())
