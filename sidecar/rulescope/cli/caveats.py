"""Says what exactly an answer is for, where an agent's name leaves that open."""

from collections.abc import Iterable, Sequence

from rulescope.api.runs import Run, Spec, Target, every_agent
from rulescope.api.workspace import Snapshot
from rulescope.cli.items import some_of
from rulescope.cli.terminal import print_line, print_wrapped
from rulescope.core.model import Report


def print_caveats(specs: Iterable[Spec]) -> None:
    if lines := [f"{spec.id}: {spec.caveat}" for spec in specs if spec.caveat]:
        print_line()
        for line in lines:
            print_wrapped((line, "dim"))


def print_other_harness(snapshot: Snapshot, report: Report, files: Sequence[str]) -> None:
    """The editor's harnesses load different files, and people rarely know which one they have."""
    ours = {rule.real_path: rule.label for rule in report.rules if rule.sent}
    for target in _others(report):
        run = Run(target, lambda: snapshot)
        theirs = {rule.real_path: rule.label for each in (run.launch, *map(run.read, files)) for rule in each.rules}
        more, fewer = (
            [one[path] for path in one if path not in other] for one, other in ((theirs, ours), (ours, theirs))
        )
        changes = [f"{verb} {some_of(labels)}" for verb, labels in (("adds", more), ("leaves out", fewer)) if labels]
        if changes:
            print_line()
            print_wrapped(f"The {target.spec.harness} harness ({target.agent}) {'; and '.join(changes)}.")


def _others(report: Report) -> list[Target]:
    return [target for target in every_agent() if target.spec.harness not in (None, report.harness)]
