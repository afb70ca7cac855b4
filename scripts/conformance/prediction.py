"""Plays a scenario through the library, with no disk, and says where that differs from what an agent sent."""

import errno
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import cast

import rulescope
from rulescope.core.model import Action
from rulescope.workspace.readers import Kind
from scripts.conformance.agents import drivers
from scripts.conformance.outcome import Outcome, from_markers, new_item_markers
from scripts.conformance.scenario import HOME, ITEM_MARKER, MARKER, PROMPT, SUBTASK, Scenario, as_on_linux

Listing = Callable[[list[str]], Iterable[str]]

_MARKER_RESULTS = ("at_launch", "after_read", "after_each_read", "repeated", "parts_sent", "parts_dropped")
_PROSE = re.compile(r"\{prose:(\d+)\}")
# The white space around a passage of prose may be counted with it or with the text.
_PROSE_TOKENS_OF_SLACK = 3
# Enough of a text to find the place where two part ways.
_EXCERPT_CHARACTERS = 60


class _ScenarioReader(rulescope.MemoryReader):
    """The jail's files. `listing` puts each folder's names in the order that the file system gave."""

    def __init__(self, scenario: Scenario, listing: Listing) -> None:
        self._listing = listing
        self._scenario = scenario
        self._texts = {f"{scenario.workspace}/.git/HEAD": "ref: refs/heads/main\n"} if scenario.git else {}
        self.change(scenario.absolute_files())

    def change(self, files: dict[str, str]) -> None:
        self._texts |= files
        contents = {path: text.encode(errors="surrogateescape") for path, text in self._texts.items()}
        pipes = {self._scenario.absolute(path): b"" for path in self._scenario.fifos}
        super().__init__(contents | pipes, self._scenario.absolute_links())

    def text(self, path: str) -> str:
        return self._texts.get(path, "")

    def kind(self, path: str) -> Kind | None:
        if self._scenario.relative(path) in self._scenario.fifos:
            return "special"
        is_start = as_on_linux(path) == self._scenario.absolute(self._scenario.cwd)
        return super().kind(path) or ("folder" if is_start else None)

    def read(self, path: str, most: int) -> bytes:
        if self._scenario.relative(path) in self._scenario.unreadable:
            raise PermissionError(errno.EACCES, "Permission denied")
        return super().read(path, most)

    def names(self, path: str) -> list[str]:
        return list(self._listing(super().names(path)))


@dataclass(frozen=True)
class Prediction:
    # For each request: what is new in it, and all the instruction text that it holds.
    steps: list[list[rulescope.Delivery]]
    turns: list[str]
    report: rulescope.Report


def predict(agent: str, scenario: Scenario, listing: Listing = sorted) -> Prediction:
    reader = _ScenarioReader(scenario, listing)
    env = {"HOME": HOME} | {name: value for name, value in scenario.env.items() if value is not None}
    cwd = scenario.absolute(scenario.cwd)
    # The editor writes a drive in lower case.
    root = re.sub("^[A-Z]:", lambda drive: drive[0].lower(), os.path.abspath(scenario.workspace))
    added = [posixpath.join(cwd, folder) for flag, folder in pairwise(scenario.args) if flag == "--add-dir"]
    run = rulescope.start(agent, [root], cwd, HOME, env=env, reader=reader, subagent=scenario.subagent, add_dirs=added)
    steps = [[run.launch, run.say(SUBTASK if scenario.subagent else scenario.prompt)]]
    if drivers()[agent].message_first:
        steps[0].reverse()
    turns = ["\n".join(delivery.text for delivery in steps[0])]
    for action, *operands in scenario.actions:
        if action == "compact":
            steps.append([run.compact()])
            turns.append(run.launch.text)
            continue
        path = scenario.absolute(operands[0])
        if action in ("edit", "write"):
            reader.change({path: operands[1] if action == "edit" else "x\n"})
        if action != "edit":
            steps.append([run.touch(path, cast(Action, action))])
            opened = reader.text(path) if action == "read" else ""
            turns.append(f"{turns[-1]}\n{opened}\n{steps[-1][0].text}")
    return Prediction(steps, turns, run.report())


def disagreements(agent: str, scenario: Scenario, recorded: Outcome) -> list[str]:
    """One line for each way in which the prediction is wrong; none when it is right."""
    if upload := drivers()[agent].upload:
        sent, predicted = set(recorded["uploaded"]), set(upload.predicted(scenario))
        return [f"only {'uploaded' if line in sent else 'predicted'}: {line!r}" for line in sorted(sent ^ predicted)]
    found = _disagreements(agent, scenario, recorded, sorted)
    # The jail lists a folder in alphabetical order. A case with no texts comes from a disk, whose order is not known.
    others: list[Listing] = [] if "texts" in recorded else [list, reversed]
    return found if found and all(_disagreements(agent, scenario, recorded, other) for other in others) else []


def _disagreements(agent: str, scenario: Scenario, recorded: Outcome, listing: Listing) -> list[str]:
    try:
        prediction = predict(agent, scenario, listing)
    except rulescope.UsageError as error:
        return [f"Rulescope refuses the workspace: {error}"]
    predicted = from_markers(scenario, prediction.turns)
    found = [
        f"{key}: sent {recorded.get(key)}, predicted {predicted.get(key)}"
        for key in _MARKER_RESULTS
        if _in_order(agent, recorded, recorded.get(key)) != _in_order(agent, recorded, predicted.get(key))
    ]
    if (window := prediction.report.window) != recorded.get("window", window):
        found.append(f"window: reported {recorded['window']}, predicted {window}")
    named = recorded.get("named_only", [])
    offered = [
        (as_on_linux(rule.path), as_on_linux(rule.real_path))
        for rule in prediction.report.rules
        if rule.state == "offered"
    ]
    in_table = [scenario.relative(path) for path in drivers()[agent].named_only(as_on_linux(prediction.turns[0]))]
    # The agent may name a file by its path from the folder that owns it, and a link by its own name or its target's.
    endings = tuple(name.lstrip("~./") for name in named)
    if in_table != named or not all(path.endswith(endings) or real.endswith(endings) for path, real in offered):
        found.append(f"named_only: sent {named}, predicted {in_table}, with rows for {offered}")
    for number, blocks in enumerate(recorded.get("texts", [])):
        found += [f"request {number}: {line}" for line in _text_differences(blocks, prediction.steps[number])]
    if "listings" in recorded:
        found += _item_differences(recorded, prediction)
    return found + list(_row_differences(scenario, prediction))


def _in_order(agent: str, recorded: Outcome, value: object) -> object:
    """A case with no texts comes from a disk, where the files of one rules folder may be in any order."""
    folder = drivers()[agent].unordered_folder
    if not value or not isinstance(value, list) or not folder or "texts" in recorded:
        return value or None
    if isinstance(value[0], list):
        return [_in_order(agent, recorded, item) for item in value]
    if recorded["symlinks"] and recorded.get("rule_order_arbitrary"):
        # A linked rule goes by its target's name, which does not tell its folder.
        return sorted(value)
    runs = groupby(value, lambda path: path.partition(folder)[:2])
    return [path for _, run in runs for path in sorted(run)]


def _text_differences(
    blocks: Sequence[str], deliveries: Sequence[rulescope.Delivery | rulescope.Listing]
) -> Iterator[str]:
    """The texts must be equal, but for the white space between blocks and around the agent's prose."""
    rest = as_on_linux("\n".join(delivery.text for delivery in deliveries))
    for piece in [as_on_linux(piece.strip()) for block in blocks for piece in _PROSE.split(block)[::2]]:
        rest = rest.lstrip()
        if not rest.startswith(piece):
            at = next((at for at, letter in enumerate(rest[: len(piece)]) if letter != piece[at]), len(rest))
            window = slice(max(0, at - _EXCERPT_CHARACTERS), at + _EXCERPT_CHARACTERS)
            yield f"sent {piece[window]!r}, predicted {rest[window]!r}"
            return
        rest = rest[len(piece) :]
    if rest.strip():
        yield f"predicted but not sent: {rest[: 2 * _EXCERPT_CHARACTERS]!r}"
    passages = [int(size) for block in blocks for size in _PROSE.findall(block)]
    counted = sum(delivery.prose_tokens for delivery in deliveries)
    if abs(sum(passages) - counted) > _PROSE_TOKENS_OF_SLACK * len(passages):
        yield f"the agent's own prose has {sum(passages)} tokens, predicted {counted}"


def _item_differences(recorded: Outcome, prediction: Prediction) -> Iterator[str]:
    steps = [[delivery.listing for delivery in step] for step in prediction.steps]
    turns = ["\n".join(listing.text for listing in step) for step in steps]
    # A subagent's own text is its system prompt, which is in no listing.
    running = (
        item for item in prediction.report.items if (item.kind, item.name) == ("subagent", prediction.report.subagent)
    )
    own = {marker for item in running for marker in ITEM_MARKER.findall(item.body or "")}
    for number, (sent, predicted) in enumerate(zip(recorded["described"], new_item_markers(turns), strict=True)):
        more, fewer = set(sent.split()) - set(predicted.split()) - own, set(predicted.split()) - set(sent.split())
        if more or fewer:
            yield f"request {number}: described but not predicted {sorted(more)}, and the reverse {sorted(fewer)}"
        yield from (
            f"listing {number}: {line}" for line in _text_differences(recorded["listings"][number], steps[number])
        )
    # The rows must tell the same story as the text.
    whole = "\n".join(turns)
    for item in prediction.report.items:
        markers = ITEM_MARKER.findall(item.description)
        kept = [marker for marker in markers if marker in ITEM_MARKER.findall(item.text or "")]
        if (item.text or "").strip() not in whole or (item.text and not item.is_told):
            yield f"the row of {item.label} has an entry that is not in the listing"
        elif item.text and {"full": kept != markers, "name": bool(kept)}.get(item.listed or ""):
            yield f"the row of {item.label} says {item.listed}, but its entry holds {kept} of {markers}"


def _row_differences(scenario: Scenario, prediction: Prediction) -> Iterator[str]:
    """The rows that Rulescope shows must tell the same story as its text: which files, in what order, how often."""
    opened = [action[1] for action in scenario.actions if action[0] == "read"]
    if any(MARKER.search(scenario.files.get(path, "")) for path in opened):
        # A marker that comes in a tool's result need have no row.
        return
    rows = [rule for rule in prediction.report.rules if rule.sent]
    in_rows = [marker for rule in rows for text in rule.sent for marker in MARKER.findall(text)]
    in_text = MARKER.findall(prediction.turns[-1])
    if sorted(in_rows) != sorted(in_text):
        yield f"the rows hold {sorted(in_rows)}, but the text holds {sorted(in_text)}"
        return
    files = scenario.absolute_files()
    edited = {scenario.absolute(action[1]) for action in scenario.actions if action[0] == "edit"}
    for rule in rows:
        real = as_on_linux(rule.real_path)
        if real not in edited and not all(m in files.get(real, "") for m in MARKER.findall(rule.sent[0])):
            yield f"the row of {rule.label} holds the text of another file"
    firsts = [min(map(in_text.index, markers)) for rule in rows if (markers := MARKER.findall(rule.sent[0]))]
    if firsts != sorted(firsts) and len(set(firsts)) == len(firsts) and scenario.prompt == PROMPT:
        yield f"the rows are not in the order of the text: {[scenario.relative(rule.path) for rule in rows]}"
