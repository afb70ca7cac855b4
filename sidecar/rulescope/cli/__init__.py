"""The `rulescope` command. Each subcommand is a module here with `configure(parser)` and `run(arguments)`."""

import sys

from rulescope.cli import process

COMMANDS = {
    "show": "what an agent has after reading these files, and why not the rest",
    "prompt": "the instruction text, as the agent wraps it",
    "list": "the catalogue of rules and items, with how each is activated",
    "compare": "every agent side by side",
    "who": "who receives a rule or an item, for which files, and who never does",
    "check": "find what is hidden, cut, sent twice or never matched, and repair it",
    "sync": "give every agent in use every rule, once, at the right time",
    "index": "the index of topic rules that AGENTS.md should carry",
    "diff": "what each agent gains and loses since a git revision",
    "guardrails": "an objective with the guardrails in front, ready to pipe to an agent",
    "repos": "register and update guardrails repositories",
    "runs": "real runs in this workspace, from the agents' transcripts",
    "hook": "answer one Claude Code hook (used by the plugin)",
    "serve": "run the sidecar on stdio (used by the extension)",
}


def console() -> int:
    """`main`, for a process that runs nothing else."""
    process.begin()
    status = main()
    process.end()
    return status


def main(argv: list[str] | None = None) -> int:
    """Returns 0, 1 for error findings or a passed limit, or 2 for a wrong call or what cannot be read or written."""
    argv = sys.argv[1:] if argv is None else argv
    if argv == ["hook"]:
        # The hook runs on an agent's tool calls, so it skips the argument parser and all that the rest set up.
        from rulescope.cli import hook
        from rulescope.cli.outlet import through_outlets

        return through_outlets(lambda: hook.run(None), unwritten=0)
    from rulescope.cli.dispatch import dispatch

    return dispatch(argv)
