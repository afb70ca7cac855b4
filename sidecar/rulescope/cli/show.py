"""`rulescope show`: what an agent has after reading some files, and why not the rest."""

import argparse

from rulescope.api.runs import target_of
from rulescope.cli import options
from rulescope.cli.terminal import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_workspace(parser)
    options.add_subagent(parser)
    options.add_all(parser)


def run(arguments: argparse.Namespace) -> int:
    snapshot, conversation, files = options.run_from(arguments)
    for file in files:
        conversation.read(file)
    report = conversation.report()
    if arguments.json:
        print_json(report.to_json(), compact=True)
    else:
        from rulescope.cli.show_text import print_report

        print_report(report, conversation, snapshot, read_files=bool(files), unfold=arguments.all)
        # Only the editor's own harness reads the whole workspace. Whoever asks about a command has chosen already.
        if report.harness and not report.subagent and not target_of(report.agent).spec.one_folder:
            from rulescope.cli.caveats import print_other_harness

            print_other_harness(snapshot, report, files)
    return 0
