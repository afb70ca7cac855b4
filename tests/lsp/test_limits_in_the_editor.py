"""A file that is past a limit, as the sidecar shows it."""

import json

import pytest

from tests.lsp.language_client import Client
from tests.support import write

RULE = ".claude/rules/r.md"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("---\npaths: a" + "{a,b}" * 60 + "\n---\nBody.\n", "at most 64 patterns"),
        ("---\npaths: &a [*a]\n---\nBody.\n", "32 levels"),
        ("\n\n@a.md " + "[" * 60_000, "50,000 line breaks and marks"),
        ("\n" * 200_000, "100,000 lines"),
    ],
    ids=["braces", "aliases", "marks", "lines"],
)
def test_typing_past_a_limit_gives_a_finding_and_every_request_is_still_answered(repo, text, limit):
    client = Client(write(repo, {".git/HEAD": "", "AGENTS.md": "Root.\n", "CLAUDE.md": "@AGENTS.md\n", RULE: "A.\n"}))
    try:
        client.open(RULE)
        assert limit in json.dumps(client.type(RULE, text))
        for method in ("hover", "completion"):
            client.ask(method, RULE, position={"line": 1, "character": 8})
        for method in ("codeLens", "documentLink"):
            client.ask(method, RULE)
        client.actions(RULE)
        assert limit not in json.dumps(client.type(RULE, "Mended.\n"))
    finally:
        client.close()
