"""Runs the benchmark's parts and prints a Markdown table. A missed target is reported, not a failure."""

import argparse
from importlib import import_module
from math import inf
from pathlib import Path

from scripts.bench.commands import of_ordinary_size
from scripts.bench.stage import Row

PARTS = ("commands", "items", "repairs", "sync", "sidecar", "memory", "limits", "hook", "transcripts")


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 1000 else f"{number:.4g}"


def _print(rows: list[Row]) -> None:
    for what, ours, baseline, target in rows:
        ratio = ours / baseline
        verdict = "" if target == inf else f"{target:g}× {'met' if ratio <= target else 'MISSED'}"
        print(f"| {what} | {_figure(ours)} | {_figure(baseline)} | {ratio:.3g}× | {verdict} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("npm run bench --", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run only this part; repeatable")
    parser.add_argument(
        "--repository", metavar="DIR", type=Path, action="append", default=[], help="time check here; repeatable"
    )
    arguments = parser.parse_args()
    if missing := [str(folder) for folder in arguments.repository if not folder.is_dir()]:
        parser.error(f"not a directory: {', '.join(missing)}")
    print("| Work | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    for part in arguments.only or (() if arguments.repository else PARTS):
        _print(import_module(f"scripts.bench.{part}").measure())
    for folder in arguments.repository:
        _print(of_ordinary_size(folder.resolve().name, folder))


main()
