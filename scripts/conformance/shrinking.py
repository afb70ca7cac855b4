"""Takes pieces out of a scenario for as long as it still shows a disagreement."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from scripts.conformance.scenario import ITEM_MARKER, MARKER, Scenario

# Each try is a run of the real agent, which takes up to several seconds.
MOST_TRIES = 80


def shrink(scenario: Scenario, still_fails: Callable[[Scenario], bool], most_tries: int = MOST_TRIES) -> Scenario:
    tries = 0

    def accept(candidate: Scenario) -> bool:
        nonlocal scenario, tries
        if candidate == scenario or tries >= most_tries:
            return False
        tries += 1
        if fails := still_fails(candidate):
            scenario = candidate
        return fails

    def thin(items: list[Any], rebuild: Callable[[list[Any]], Scenario]) -> None:
        for size in _halvings(len(items)):
            start = 0
            while start < len(items):
                rest = items[:start] + items[start + size :]
                if accept(rebuild(rest)):
                    items = rest
                else:
                    start += size

    def thin_field(name: str) -> None:
        value = getattr(scenario, name)
        items = list(value.items() if isinstance(value, dict) else value)
        thin(items, lambda rest: _with_files_to_read(scenario, name, type(value)(rest)))

    def thin_lines(name: str, path: str) -> None:
        def rebuild(lines: list[str]) -> Scenario:
            changed: dict[str, Any] = {name: getattr(scenario, name) | {path: "".join(lines)}}
            return replace(scenario, **changed)

        thin(getattr(scenario, name)[path].splitlines(keepends=True), rebuild)

    for name in ("read", "steps", "home", "symlinks", "files", "env"):
        thin_field(name)
    plain = Scenario("")
    accept(replace(scenario, prompt=plain.prompt, workspace=plain.workspace, git=plain.git))
    accept(replace(scenario, cwd=plain.cwd))
    accept(replace(scenario, subagent=None))
    texts = [(name, path, text) for name in ("files", "home") for path, text in getattr(scenario, name).items()]
    for name, path, text in texts:
        if MARKER.search(text) or ITEM_MARKER.search(text):
            thin_lines(name, path)
    return scenario


def _halvings(count: int) -> Iterator[int]:
    while count > 1:
        yield count
        count = (count + 1) // 2
    yield 1


def _with_files_to_read(scenario: Scenario, name: str, value: Any) -> Scenario:
    """A file that is read must stay, or the run would fail for that reason alone."""
    smaller = replace(scenario, **{name: value})
    needed = [action[1] for action in smaller.actions if action[0] == "read"]
    return replace(
        smaller, files=smaller.files | {path: scenario.files[path] for path in needed if path in scenario.files}
    )
