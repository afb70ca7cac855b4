"""Times the sidecar over its protocol, with Claude Code selected, since it has the most to match."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

from scripts.bench.client import Client, Message
from scripts.bench.commands import CHECK
from scripts.bench.monorepo import FEWER_FILES, LARGE, million
from scripts.bench.stage import STORE, Row, command, forget_caches, paired

BARE = (
    "from pygls.lsp.server import LanguageServer; server = LanguageServer('bare', '1');"
    "server.feature('empty')(lambda params: None); server.start_io()"
)
EDITED = ".claude/rules/r3.md"
SWITCHES, KEYSTROKES = 400, 100
MEGABYTES = 200
# Long enough for what follows the first report, such as the first check, to finish.
SETTLE_SECONDS = 4


def measure() -> list[Row]:
    large, fewer = LARGE.build(STORE), FEWER_FILES.build(STORE)
    return [
        paired("Start to first report, cold cache, against bare pygls", partial(_start, large, True), _bare, inf, 3),
        paired("Start to first report against bare pygls", partial(_start, large, False), _bare, 1.5, 7),
        paired("Start to the whole panel against bare pygls", partial(_start, large, False, 1), _bare, 1.5, 5),
        *_switching(large, fewer, million(STORE)),
        *_typing(large),
    ]


def _state(active: Path, *unsaved: Path) -> Message:
    return {"trusted": True, "activeFile": active.as_uri(), "unsaved": [path.as_uri() for path in unsaved]}


def _is_panel(message: Message) -> bool:
    return message.get("method") == "rulescope/panel"


def opened(root: Path) -> Client:
    client = Client("rulescope", "serve")
    options = {
        "editorState": _state(root / LARGE.source(0)),
        "remembered": {"version": 1, "agent": "claude"},
        "takesPatches": True,
    }
    folders = [{"uri": root.as_uri(), "name": root.name}]
    client.request("initialize", {"capabilities": {}, "workspaceFolders": folders, "initializationOptions": options})
    client.notify("initialized", {})
    assert client.until(_is_panel)["params"]["patch"]["set"]["report"]["agent"] == "claude"
    return client


def _open_bare() -> Client:
    client = Client("python", "-c", BARE)
    client.request("initialize", {"capabilities": {}})
    return client


def _launched(launch: Callable[[], Client]) -> float:
    start = time.perf_counter()
    with launch():
        return time.perf_counter() - start


def _start(root: Path, cold: bool, further_panels: int = 0) -> float:
    def launch() -> Client:
        client = opened(root)
        for _ in range(further_panels):
            client.until(_is_panel)
        return client

    if cold:
        forget_caches()
    return _launched(launch)


def _bare() -> float:
    return _launched(_open_bare)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _switch(client: Client, root: Path, number: int) -> None:
    # A prime step, so that each file is in another package and of another kind.
    client.notify("rulescope/editorState", _state(root / LARGE.source(1 + number * 1013 % 9000)))
    client.until(_is_panel)


def _switching(large: Path, fewer: Path, largest: Path) -> list[Row]:
    with opened(large) as big, opened(fewer) as small, opened(largest) as huge, _open_bare() as bare:
        time.sleep(SETTLE_SECONDS)
        for client in (big, small, huge):
            # Reading the answer passes over whatever was sent before it.
            client.request("rulescope/panel", {})
        rounds = [
            (
                _seconds(partial(_switch, big, large, number)),
                _seconds(partial(_switch, small, fewer, number)),
                _seconds(partial(_switch, huge, largest, number)),
                _seconds(partial(bare.request, "empty", {})),
            )
            for number in range(SWITCHES)
        ]
    ours, smaller, larger, empty = (1000 * statistics.quantiles(side, n=20)[-1] for side in zip(*rounds, strict=True))
    return [
        ("Changing the active file against an empty request, 95th percentile, ms", ours, empty, 20),
        ("Changing the active file against 10,000 files, 95th percentile, ms", ours, smaller, 1.2),
        ("Changing the active file, 1,000,000 files against 100,000, 95th percentile, ms", larger, ours, 1.2),
    ]


def typist(client: Client, root: Path) -> Callable[[int], None]:
    """Opens a rule file. Each keystroke ends when both the counts and that version's findings have come."""
    path = root / EDITED
    text, uri = path.read_text(), path.as_uri()

    def keystroke(version: int) -> None:
        change = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": f"{text}- {version}"}]}
        client.notify("textDocument/didChange", change)
        awaited = {"rulescope/panel", "findings"}
        while awaited:
            message = client.until(lambda message: "method" in message)
            awaited.discard("findings" if message["params"].get("version") == version else message["method"])

    client.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": text}})
    client.notify("rulescope/editorState", _state(root / LARGE.source(6), path))
    return keystroke


def _typing(root: Path) -> list[Row]:
    with opened(root) as client:
        client.request("rulescope/panel", {})
        keystroke = typist(client, root)
        typed = statistics.median(_seconds(partial(keystroke, version)) for version in range(1, KEYSTROKES))
        time.sleep(SETTLE_SECONDS)
        before = client.cpu_seconds()
        time.sleep(SETTLE_SECONDS)
        idle, peak = client.cpu_seconds() - before, client.megabytes("VmHWM")
    cold = statistics.median(command(root, *CHECK, cold=True)() for _ in range(3))
    return [
        ("A keystroke to fresh counts and findings against a cold check, s", typed, cold, 0.05),
        ("Peak sidecar memory against its budget, MB", peak, MEGABYTES, 1),
        ("CPU time of an idle sidecar against the time that passed, s", idle, SETTLE_SECONDS, 0),
    ]
