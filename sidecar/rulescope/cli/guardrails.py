"""`rulescope guardrails`: an objective with the guardrails in front, and the person's settings for them."""

import argparse
import sys

from rulescope.api.guardrails import NO_OBJECTIVE, Guardrails, change_settings, config_path, init, load, use
from rulescope.cli import options
from rulescope.cli.terminal import Cell, print_json, print_line, print_rows, print_text, print_wrapped, warn
from rulescope.core.folders import lacks_home
from rulescope.core.model import SCHEMA, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("objective", metavar="OBJECTIVE", nargs="?", help="what the agent is to do (default, or -: standard input)")
    add("--repo", metavar="ALIAS_OR_DIR", help="take the guardrails from here, this time only")
    add(
        "--with-repo", metavar="NAME", action="append", default=[], help="one of the job's own repositories, for --json"
    )
    add("--status", action="store_true", help="show the guardrails in force")
    add("--init", metavar="DIR", help="write the layout of a guardrails repository, keeping files that are there")
    options.add_json(parser)
    settings = parser.add_argument_group("your settings, kept in config.toml")
    switch = settings.add_mutually_exclusive_group().add_argument
    switch("--enable", dest="enabled", action="store_const", const=True, help="turn guardrails on")
    switch("--disable", dest="enabled", action="store_const", const=False, help="turn guardrails off")
    source = settings.add_mutually_exclusive_group().add_argument
    source("--use", metavar="ALIAS_OR_DIR", help="take the guardrails from here from now on")
    source("--use-built-in", dest="use", action="store_const", const="", help="go back to the built-in template")


def run(arguments: argparse.Namespace) -> int:
    edits = arguments.enabled is not None or arguments.use is not None
    if sum((arguments.objective is not None, arguments.init is not None, edits or arguments.status)) > 1:
        raise UsageError("give one of: an objective, --init, or --status and the options that change your settings")
    if arguments.repo and (edits or arguments.init is not None):
        raise UsageError("--repo holds for one objective or --status; --use changes your setting")
    if arguments.init is not None:
        return _init(arguments)
    if arguments.use is not None:
        use(arguments.use)
    if arguments.enabled is not None:
        change_settings(enabled=arguments.enabled)
    guardrails = load(arguments.repo)
    if edits or arguments.status:
        if arguments.json:
            print_json(guardrails.to_json() | {"config": config_path()})
        else:
            _print_status(guardrails)
    else:
        prompt = guardrails.prompt(_objective(arguments.objective))
        if arguments.json:
            repositories = guardrails.repositories(arguments.with_repo)
            print_json({"schema": SCHEMA, "prompt": prompt, "repositories": repositories} | guardrails.to_json())
        else:
            print_text(prompt)
    warn(guardrails.warnings)
    return 0


def _objective(given: str | None) -> str:
    if given is not None and given != "-":
        return given
    if not sys.stdin or (given is None and sys.stdin.isatty()):
        raise UsageError(f"{NO_OBJECTIVE}\nGive the objective as an argument, in quotes, or on standard input.")
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"the objective on standard input is not UTF-8 (at byte {error.start})") from error


def _init(arguments: argparse.Namespace) -> int:
    written = init(arguments.init)
    if arguments.json:
        print_json({"schema": SCHEMA, "directory": arguments.init, "written": written})
    elif written:
        print_line(f"Wrote in {arguments.init}:")
        print_rows([name] for name in written)
        print_wrapped(("Edit and commit them, then: rulescope repos add ALIAS URL_OR_DIR", "dim"))
    else:
        print_line(f"{arguments.init} has every file already.")
    return 0


def _print_status(guardrails: Guardrails) -> None:
    rows: list[list[Cell]] = []
    if guardrails.source == "disabled":
        print_line(("Guardrails are off.", "bold"), " Objectives are passed on as they are.")
    else:
        print_line(("Guardrails are on.", "bold"))
        rows += [["Source", guardrails.repository or "the built-in template"], ["Tokens", f"{guardrails.tokens:,}"]]
        approved = [f"{language}: {', '.join(names)}" for language, names in guardrails.packages.items()]
        rows += [["" if at else "Packages", line] for at, line in enumerate(approved or ["none approved"])]
    settings = "none, since this user has no home folder" if lacks_home(config_path()) else config_path()
    print_rows([*rows, ["Settings", (settings, "dim")]])
