"""The run that the user plays on the timeline: their moves, and what each delivers from the files as they are now."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Literal

from rulescope.api.runs import Run, Target
from rulescope.api.workspace import Snapshot
from rulescope.core.model import Delivery, UsageError
from rulescope.lsp.mentions import respelled

# Every edit to a rule file replays the run, so a day of opening files must not make one endless run.
MOST_MOVES = 200


@dataclass(frozen=True)
class Move:
    """`subject` is a path or a message. `open` is a read, unless the run has read that file since it last compacted.

    `post` is not the run's own: it shows that `subject`, a chat or an extension, really was handed `delivered`.
    """

    action: Literal["launch", "open", "read", "say", "compact", "restart", "post"]
    subject: str = ""
    delivered: Delivery | None = None
    # The start folder when it was made.
    start: str = ""


def moves_after(moves: tuple[Move, ...], move: Move) -> tuple[Move, ...]:
    if move.action == "restart":
        return ()
    if move.action == "open":
        move = replace(move, action="read")
        recent = takewhile(lambda earlier: earlier.action != "compact", reversed(moves))
        if any((earlier.action, earlier.subject) == ("read", move.subject) for earlier in recent):
            return moves
    return (*moves, move) if len(moves) < MOST_MOVES else (move,)


class Simulation:
    """`by_folder` is for an agent whose start folder follows the active file.

    Each workspace folder then has a run of its own, so that no step changes with that file. `run` is the present one.
    """

    def __init__(self, target: Target, snapshot: Snapshot, *, by_folder: bool = False) -> None:
        self.target, self.snapshot, self._by_folder = target, snapshot, by_folder
        self._launch()

    def catch_up(self, moves: tuple[Move, ...]) -> None:
        """Makes these the run's moves, playing only those that it has not played."""
        played = tuple(move for move, _ in self.steps[1:])
        if moves[: len(played)] != played:
            self._launch()
        for move in moves[len(self.steps) - 1 :]:
            self.steps.append((move, self._play(move)))

    def folder_of(self, move: Move) -> str:
        """The start folder of the run that this move belongs to."""
        workspace = self.snapshot.workspace
        if not self._by_folder or move.action not in ("read", "say", "compact"):
            return workspace.cwd
        holder = workspace.root_of(workspace.locate(move.subject)) if move.action == "read" else None
        return (holder or workspace.root_of(move.start) or workspace.root).path

    def _launch(self) -> None:
        snapshot = self.snapshot
        self.run = Run(self.target, lambda: snapshot)
        self._runs = {snapshot.workspace.cwd: self.run}
        self.steps = [(Move("launch"), self.run.launch)]
        # The first steps as the timeline drew them, since a new move changes none of those before it.
        self.drawn: list[dict[str, Any]] = []

    def _play(self, move: Move) -> Delivery:
        if move.delivered:
            return move.delivered
        folder = self.folder_of(move)
        snapshot = self.snapshot.at(folder)
        try:
            run = self._runs[folder] = self._runs.get(folder) or Run(self.target, lambda: snapshot)
        except UsageError:
            # That folder has no such subagent.
            return Delivery()
        if move.action == "compact":
            return run.compact()
        if move.action == "say":
            return run.say(respelled(snapshot, move.subject, move.start or folder))
        return run.read(move.subject)


def having_read(target: Target, snapshot: Snapshot, path: str | None) -> Simulation:
    simulation = Simulation(target, snapshot)
    simulation.catch_up((Move("read", path),) if path else ())
    return simulation
