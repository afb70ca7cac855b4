"""Following a transcript as it is written, whatever happens to the file."""

import json
import os
import pickle

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulescope.cli.options import snapshot_of
from rulescope.transcripts import ledger, lines
from rulescope.transcripts.history import History
from tests.transcript_support import lay_out

both = pytest.mark.parametrize("name", ["claude-rules", "codex-cut"])
# Every example writes the transcript anew, so the examples can share one workspace.
shared = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)


class Followed:
    def __init__(self, name, repo, home):
        self.path = lay_out(name, repo, home)
        self.whole = self.path.read_bytes()
        self.snapshot = snapshot_of(str(repo))
        self.history = History(self.snapshot.workspace)
        self.follower = self.history.follow(self.history.listing().runs[0])
        self.finished = self.view()

    def view(self):
        self.follower.poll(self.snapshot)
        return self.follower.view(self.snapshot)

    def holding(self, content):
        self.path.write_bytes(content)
        return self.view()

    def after(self, more):
        with self.path.open("ab") as file:
            file.write(more)
        return self.view()


@pytest.fixture
def run(name, repo, home):
    return Followed(name, repo, home)


def notices(view):
    return [notice.code for notice in view.notices]


@both
@shared
@given(data=st.data())
def test_any_split_of_the_writes_ends_in_the_same_view(run, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(run.whole)), max_size=5)))
    run.holding(b"")
    for start, end in zip([0, *cuts], [*cuts, len(run.whole)], strict=True):
        view = run.after(run.whole[start:end])
        assert view.differences == ()
        assert "skipped-lines" not in notices(view)
    assert view == run.finished


@both
def test_the_chip_appears_and_the_ring_moves(run):
    run.holding(b"")
    views = [run.after(line) for line in run.whole.splitlines(keepends=True)]
    assert (views[1].chip, views[1].rules_known, notices(views[1])) == (None, False, ["not-started"])
    assert list(dict.fromkeys(view.usage.context_tokens for view in views))[-1] == 31_234
    assert len({view.usage.context_tokens for view in views}) == 5
    assert any(notices(view) == ["compacted"] for view in views)


@both
def test_only_new_records_are_read(run, monkeypatch):
    parsed, parse = [], lines._parse
    monkeypatch.setattr(lines, "_parse", lambda line: parsed.append(line) or parse(line))
    assert not run.follower.poll(run.snapshot)
    assert run.after(b'{"type": "new"}\n') == run.finished
    assert parsed == [b'{"type": "new"}\n']


@both
@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: b"\xef\xbb\xbf" + data.rstrip(),
        lambda data: data.replace(b"PRIVATE", b"\xff" + b"x" * 600_000, 1),
    ],
)
def test_other_spellings(run, change):
    assert run.holding(change(run.whole)) == run.finished


@both
@pytest.mark.parametrize("line", ["damaged", "list", "deep", "long"])
def test_a_bad_line_costs_only_itself(run, monkeypatch, line):
    monkeypatch.setattr(lines, "LINE_BYTES", 1_000_000)
    bad = {"damaged": b'{"a": \0', "list": b"[]", "deep": b"[" * 100_000, "long": b'{"a": "%b"}' % (b"x" * 3_000_000)}
    first, rest = run.whole.split(b"\n", 1)
    view = run.holding(b"\n".join([first, bad[line], rest]))
    assert (view.rules, view.usage, notices(view)) == (run.finished.rules, run.finished.usage, ["skipped-lines"])


@both
def test_replaced_and_deleted(run):
    for tokens, padding in ((b"40000", b""), (b"50000", b"\n" * 9), (b"600", b"")):
        view = run.holding(padding + run.whole.replace(b"30000", tokens))
        assert (view.usage.cached_tokens, view.steps) == (int(tokens), run.finished.steps)
    run.path.unlink()
    assert (run.view().steps, notices(run.view())) == (run.finished.steps, ["deleted"])
    if hasattr(os, "mkfifo"):
        os.mkfifo(run.path)
        assert notices(run.view()) == ["unreadable"]
        assert run.history.listing().runs == ()
        run.path.unlink()
    assert run.holding(run.whole) == run.finished


@both
def test_no_text_is_kept_and_a_long_run_takes_no_more_room(run, monkeypatch):
    monkeypatch.setattr(ledger, "STEPS_KEPT", 20)
    run.holding(b"")
    sizes = []
    for repeats in (30, 90):
        view = run.holding(run.whole * repeats)
        kept = pickle.dumps((run.follower._parser, run.follower._lines))
        assert not any(text in kept for text in (b"PRIVATE", b"MK0", b"cat ", b"system prompt"))
        sizes.append(len(kept))
    assert sizes[1] < sizes[0] * 1.05
    assert (view.steps[0], notices(view)) == (run.finished.steps[0], ["long-run"])


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(inner)


@both
@pytest.mark.parametrize("odd", [None, True, -1, 1e400, "", "\ud800", "/\0", "/a" * 3000, [], [[]], [{}], {"a": {}}])
def test_no_value_in_any_field_stops_the_view(run, odd):
    changed = []
    for record in map(json.loads, run.whole.splitlines()):
        for holder, key in list(places(record)):
            original, holder[key] = holder[key], odd
            changed.append(json.dumps(record).encode() + b"\n")
            holder[key] = original
    view = run.holding(b"".join(changed) + run.whole)
    assert view.usage.context_tokens == 31_234
    assert json.loads(json.dumps(view.to_json()))["id"] == run.finished.transcript.id


@both
def test_the_watches_cover_the_transcript(run):
    assert sum(run.path.match(f"{watch.folder}/{watch.pattern}") for watch in run.history.watches()) == 1
