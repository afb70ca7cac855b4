"""Runs the benchmark's parts and prints a Markdown table. A missed target is reported, not a failure."""

import argparse
from importlib import import_module
from math import inf

PARTS = ("commands", "items", "repairs", "sync", "sidecar", "memory", "limits", "hook", "transcripts")


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 1000 else f"{number:.4g}"


def main() -> None:
    parser = argparse.ArgumentParser("npm run bench --", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run only this part; repeatable")
    parts = parser.parse_args().only or PARTS
    print("| Work | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    for part in parts:
        for what, ours, baseline, target in import_module(f"scripts.bench.{part}").measure():
            ratio = ours / baseline
            verdict = "" if target == inf else f"{target:g}× {'met' if ratio <= target else 'MISSED'}"
            print(f"| {what} | {_figure(ours)} | {_figure(baseline)} | {ratio:.3g}× | {verdict} |", flush=True)


main()
