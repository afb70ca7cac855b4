"""Plays a case against Coddy. Each file holds a marker such as `<root>`, and a step lists the markers that it sends."""

import re
from functools import partial

import pytest

import rulescope
from tests.editable import Editable
from tests.support import HOME, ROOT, verdicts

CONFIG = "~/.coddy/config.yaml"


def rule(header, marker):
    return f"---\n{header}\n---\n<{marker}>\n"


def scenario(**parts):
    return partial(check, **parts)


def each(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


def markers(delivery):
    return " ".join(re.findall(r"<([a-z0-9]+)>", delivery.text))


def check(files, launch="", steps=(), *, text=None, rows=None, notes=(), doubts="", links=None, denied=(), **options):
    """A step is an action, its argument and its markers, or `edit` and files. `rows` and `notes` hold at the end."""
    reader = Editable(files, links, denied)
    run = rulescope.start("coddy", [ROOT], home=HOME, reader=reader, **options)
    assert markers(run.launch) == launch
    assert text is None or run.launch.text == text
    frozen = run.launch.text
    for action, *arguments, expected in steps:
        if action == "edit":
            reader.edit(expected)
        elif action in ("compact", "reload", "say", "read", "write"):
            delivery = getattr(run, action)(*arguments)
            assert markers(delivery) == expected, (action, arguments)
            assert expected or not delivery.text
            frozen = frozen if arguments else delivery.text
        else:
            assert markers(run.touch(*arguments, action)) == expected, (action, arguments)
        assert run.launch.text == frozen
    found, report = verdicts(run), run.report()
    assert {label: " ".join(found.get(label, ())) for label in rows or {}} == (rows or {})
    assert " ".join(row.label for row in report.rules if not row.reason.certain) == doubts
    assert [(note.code, note.path.rpartition("/")[2], note.line) for note in report.notes] == [n[:3] for n in notes]
    for note, (*_, words) in zip(report.notes, notes, strict=True):
        assert words in note.text
    return run
