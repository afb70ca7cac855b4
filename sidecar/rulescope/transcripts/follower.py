"""Follows one transcript as it is written."""

import os

from rulescope import agents
from rulescope.core.model import Reason
from rulescope.transcripts import view
from rulescope.transcripts.base import Parser
from rulescope.transcripts.ledger import Ledger
from rulescope.transcripts.lines import Lines, open_transcript
from rulescope.transcripts.prediction import Prediction
from rulescope.transcripts.results import RealRun, Transcript
from rulescope.workspace.snapshot import Snapshot


class Follower:
    """Reads only what is new at each poll. Nothing that happens to the file makes it raise."""

    def __init__(self, parser: type[Parser], transcript: Transcript, *, subagent: bool = False) -> None:
        self.transcript = transcript
        self._parser_type = parser
        self._subagent = subagent
        self._problem: Reason | None = None
        self._seen: tuple[int, int, int] | None = None
        self._restart()

    def _restart(self) -> None:
        self.ledger = Ledger()
        self._lines = Lines()
        self._parser = self._parser_type(self.ledger, self.transcript.cwd, subagent=self._subagent)
        self._prediction: tuple[Snapshot, Prediction] | None = None

    def poll(self, snapshot: Snapshot) -> bool:
        """Takes in what was written since the last poll, and says whether the file had changed."""
        before = (self._seen, self._problem)
        try:
            self._read(snapshot)
            self._problem = None
        except FileNotFoundError:
            self._problem = Reason("deleted", "The transcript is gone. This is what was last read from it.")
        except OSError as error:
            self._problem = Reason("unreadable", f"The transcript cannot be read: {error.strerror or error}.", False)
        return before != (self._seen, self._problem)

    def _read(self, snapshot: Snapshot) -> None:
        with open_transcript(self.transcript.path) as file:
            status = os.fstat(file.fileno())
            seen = (status.st_ino, status.st_size, status.st_mtime_ns)
            is_sound = not self._problem and not self._parser.is_outdated(snapshot)
            if seen == self._seen and is_sound:
                return
            # A transcript only ever grows, so any other change means that it was written anew.
            grew = self._seen and is_sound and seen[0] == self._seen[0] and seen[1] > self._seen[1]
            if not grew or not self._lines.continues_in(file):
                self._restart()
            for record in self._lines.new_records(file):
                self._parser.take(record, snapshot)
            self._seen = seen

    def view(self, snapshot: Snapshot) -> RealRun:
        """The run as last polled, beside our prediction. That is kept for as long as the same snapshot is passed."""
        target, ledger = agents.agent(self.transcript.agent), self.ledger
        if not self._prediction or self._prediction[0] is not snapshot:
            self._prediction = snapshot, Prediction(target, snapshot.at(self.transcript.cwd))
        prediction = self._prediction[1]
        prediction.catch_up(ledger)
        notices = list(view.notices(ledger, target.spec, self._lines.skipped)) if self._seen else []
        return RealRun(
            transcript=self.transcript,
            version=ledger.version,
            rules_known=ledger.rules_known,
            chip=view.launch_chip(ledger, snapshot.workspace),
            rules=view.rows(ledger, prediction.rules, snapshot),
            unattributed_tokens=ledger.accounts[None].tokens if None in ledger.accounts else 0,
            steps=view.timeline(ledger, snapshot.workspace),
            usage=view.usage(ledger, target.spec),
            differences=tuple(prediction.differences(ledger)) if ledger.rules_known else (),
            notices=(*filter(None, [self._problem]), *notices),
        )
