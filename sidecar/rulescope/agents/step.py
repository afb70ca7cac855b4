"""The record that an agent's model keeps of one step: what it sent, what it passed over, and what was amiss."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from rulescope.core import limits
from rulescope.core.model import NOT_READ, Cut, Halts, Note, NoteCode, Reason, Rule, State
from rulescope.formats.settings import SettingsError
from rulescope.workspace import sparse
from rulescope.workspace.file import File
from rulescope.workspace.memo import per_files, per_tree
from rulescope.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from rulescope.formats.imports import Import

_LEFT_OUT = "These settings are left out"


class Step:
    """A launch, an action or a message. `earlier` holds the texts already in the conversation, by real path."""

    def __init__(self, snapshot: Snapshot, state: State, earlier: Mapping[str, tuple[str, ...]] | None = None) -> None:
        self.snapshot = snapshot
        self.workspace = snapshot.workspace
        self.state = state
        # The label of what brings rules in just now. One message can mention several files.
        self.trigger: str | None = None
        # One entry for each copy sent, in the order of the text.
        self.sent: list[Rule] = []
        self.unsent: dict[str, Rule] = {}
        # Files that the agent knows of but has no verdict on yet, such as a user's scoped rules. Each gets a row.
        self.considered: list[str] = []
        self.notes: list[Note] = []
        # Where a search for files left some out.
        self.stops: list[Note] = []
        # The size of the agent's own prose in this step, whose words we do not copy.
        self.prose_tokens = 0
        self.texts = dict(earlier or {})
        self._imports = self._imported_bytes = 0

    def has(self, real: str, text: str | None = None) -> bool:
        """Whether the conversation holds this file already; given a text, whether it holds it with that text."""
        return real in self.texts and (text is None or text in self.texts[real])

    def send(
        self,
        file: File,
        text: str,
        reason: Reason,
        *,
        via: str | None = None,
        cut: Cut | None = None,
        label: str | None = None,
    ) -> str:
        """Records one copy of a file's own text, as the model gets it, and returns that text."""
        if file.flaw:
            reason = reason.despite(file.flaw)
        label = label or self.workspace.label(file.path)
        importer = via and self.workspace.label(via)
        self.sent.append(Rule(label, file.path, file.real, self.state, reason, self.trigger, importer, cut, (text,)))
        self.texts[file.real] = (*self.texts.get(file.real, ()), text)
        return text

    def skip(self, path: str, reason: Reason, *, via: str | None = None, cut: Cut | None = None) -> None:
        """Records that no text of a file is sent. A path at which there is nothing is not worth a row."""
        if self.snapshot.exists(path):
            label, real = self.workspace.label, self.snapshot.real(path)
            self.unsent.setdefault(
                path, Rule(label(path), path, real, "skipped", reason, None, via and label(via), cut)
            )

    def offer(self, path: str, reason: Reason) -> None:
        """Records that a file is named to the model but not sent."""
        flaw = self.snapshot.read(path).flaw
        self.unsent.setdefault(path, _offered(self.snapshot, path, reason.despite(flaw) if flaw else reason))

    def read(self, path: str, *, via: str | None = None) -> File | None:
        """The file, or None after recording why it cannot be read."""
        file = self.snapshot.read(path, via=via)
        if file.problem:
            self.skip(path, file.problem, via=via)
        return None if file.problem else file

    def walk(self, folder: str, *, follow_links: bool = True, ordered: bool = True) -> list[str]:
        """The files below a rules folder, after recording where the walk stopped short."""
        found = self.snapshot.walk(folder, follow_links=follow_links, ordered=ordered)
        self.stops += found.stops
        return found

    def note(
        self,
        code: NoteCode,
        path: str,
        line: int | None,
        text: str,
        *,
        target: str | None = None,
        written: str | None = None,
        reason: Reason | None = None,
        certain: bool = True,
        halts: Halts | None = None,
    ) -> None:
        self.notes.append(Note(code, path, line, text, target, certain, written=written, reason=reason, halts=halts))

    def halt(self, path: str, text: str, *, target: str | None = None) -> None:
        """Notes a setting with which the agent does not start. The model goes on, to show what it would do without."""
        self.note("settings", path, None, text, target=target, halts="always")

    def absence(self, target: str | None) -> str:
        """What to say of a name that leads nowhere. In a sparse checkout, the name may not be at fault."""
        is_left_out = target and sparse.left_out(self.snapshot).has(target)
        return "lies outside this sparse checkout" if is_left_out else "names no file"

    def note_broken_import(
        self, importer: str, found: "Import", target: str, outcome: str = "nothing is imported"
    ) -> None:
        text = f"{found.written} {self.absence(target)}, so {outcome}."
        self.note("broken-import", importer, found.line, text, target=target, written=found.written)

    def note_not_imported(self, importer: str, found: "Import", target: str, why: Reason) -> None:
        """Notes an import that brings nothing, or of which we read nothing."""
        name = found.written
        outcome = f"What {name} brings is not known." if why.code in NOT_READ else f"{name} is not imported."
        text = f"{outcome} {why.text}"
        note = Note("not-followed", importer, found.line, text, target, why.certain, written=name, reason=why)
        self.notes.append(note)

    def may_import(self, importer: str) -> bool:
        """Counts one import against the limit, and says whether to follow it."""
        self._imports += 1
        if self._imports == limits.IMPORTS + 1:
            text = f"Imports go past Rulescope's limit of {limits.IMPORTS:,} here, so the rest were not followed."
            self.note("limit", importer, None, text)
        return self._imports <= limits.IMPORTS

    def may_repeat(self, importer: str, file: File) -> bool:
        """The same for the size of an import, where an agent sends a file as often as it is imported."""
        if self._imported_bytes + len(file.data) > limits.IMPORTED_BYTES:
            limit = f"Rulescope's limit of {limits.IMPORTED_BYTES // 2**20} MiB"
            self.note("limit", importer, None, f"Imports go past {limit} here, so some were not followed.")
            return False
        self._imported_bytes += len(file.data)
        return True

    def settings(
        self,
        path: str,
        parse: Callable[[str], Any],
        *,
        most: int = limits.FILE_BYTES,
        effect: str = _LEFT_OUT,
        halts: Halts | None = None,
    ) -> Any:
        """A settings file's values, or None after noting why. Take the keys you need and keep nothing else.

        `effect` and `halts` say what the agent does about a file that it cannot read.
        """
        file = self.snapshot.read(path, most=most, total=limits.STATE_BYTES)
        try:
            if not file.problem:
                values = _parsed(self.snapshot, file, parse)
                if file.flaw:
                    # Agents say nothing of a named file that is not there, so a garbled name would pass unseen.
                    self.note("settings", path, None, file.flaw.text, certain=False)
                return values
            why = file.problem
            if why.code in NOT_READ:
                self.note(why.code, path, None, f"{_LEFT_OUT}. {why.text}", reason=why, certain=why.certain)
            elif not file.missing:
                self.note("settings", path, None, f"{effect}. {why.text}", reason=why, certain=why.certain, halts=halts)
        except SettingsError as error:
            # The parser's complaint about UTF-16 would send people looking for a typo.
            flaw = f" {file.flaw.text}" if file.flaw else ""
            self.note("settings", path, error.line, f"{effect}: {error}.{flaw}", halts=halts)
        except limits.LimitError as error:
            self.note("limit", path, None, f"{_LEFT_OUT}: {error}.", certain=False)
        return None


@per_tree
def _offered(snapshot: Snapshot, path: str, reason: Reason) -> Rule:
    """An agent may be told of hundreds of files, and is launched again at each keystroke."""
    return Rule(snapshot.workspace.label(path), path, snapshot.real(path), "offered", reason)


@per_files
def _parsed(snapshot: Snapshot, file: File, parse: Callable[[str], Any]) -> Any:
    return parse(file.text)
