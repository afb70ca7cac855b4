"""A memory that has not changed since the run is not taken for an older one, though the model gets it rewritten."""

import json

import pytest

from tests.transcript_support import MEMORY, lay_out


@pytest.mark.parametrize("line", ["> A quote.", "> > Nested.", "<system-reminder>", "one\u2028two"])
def test_an_unchanged_memory_is_current(cli, repo, home, line):
    path = lay_out("claude-rules", repo, home, {MEMORY: f"MK017\n{line}\n"})
    recorded = path.read_bytes()
    assert rb"MK017\nline" in recorded
    path.write_bytes(recorded.replace(rb"MK017\nline", json.dumps(f"MK017\n{line}")[1:-1].encode()))
    (run,) = cli("runs", "--json").json()["runs"]
    assert run["differences"] == []
