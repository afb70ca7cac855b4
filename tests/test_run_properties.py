"""What holds for every agent over any sequence of reads, writes, messages, edits, compactions and reloads."""

import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import rulescope
from rulescope import agents
from rulescope.agents.base import Scope
from rulescope.analysis import verdicts
from rulescope.analysis.run import agent_of
from rulescope.workspace.snapshot import open_workspace
from tests.editable import Editable
from tests.support import HOME, ROOT, absolute

SOURCES = ["main.go", "a/x.go", "a/notes.txt", "a/b/y.go", "c/z.py"]
MENTIONS = [*SOURCES, "a/", "manual", "rule:go", "nothing"]
# Each agent finds its own key in these headers.
HEADERS = {
    "always": "",
    "go": '---\nglobs: "**/*.go"\npaths: ["**/*.go"]\napplyTo: "**/*.go"\n---\n',
    "inner": '---\nglobs: a/**\npaths: ["a/**"]\napplyTo: "a/**"\n---\n',
    "manual": "---\nalwaysApply: false\n---\n",
}


def rule_files(spec):
    """Each file that the agent may be given, with its header."""
    names = [name for name in spec.files if name not in spec.folders]
    files = {f"{folder}{name}": "" for folder in ("", "a/", "a/b/", "c/") for name in names}
    for folder in spec.folders:
        extension = {".cursor/rules": ".mdc", ".github/instructions": ".instructions.md"}.get(folder, ".md")
        files |= {f"{folder}/{name}{extension}": header for name, header in HEADERS.items()}
    return files


class Player:
    """Plays steps on a run. Every version of every file has a marker of its own, so the text tells what arrived."""

    def __init__(self, spec, present):
        self.spec, self.headers, self.owners = spec, rule_files(spec), []
        self.reader = Editable(dict.fromkeys(SOURCES, "source") | {name: self.text(name) for name in present})
        self.run = rulescope.start(spec.id, [ROOT], home=HOME, reader=self.reader)
        self.seen = set()
        self.begin()

    def text(self, name):
        self.owners.append(name)
        return f"{self.headers[name]}Marker{len(self.owners) - 1}.\n"

    def arrived(self, delivery):
        return [int(number) for number in re.findall(r"Marker(\d+)\.", delivery.text)]

    def scopes(self):
        snapshot = open_workspace([ROOT], home=HOME, env={}, reader=self.reader)
        present = (name for name in self.headers if snapshot.exists(absolute(name)))
        return {name: verdicts.scope_of(agent_of(self.run), snapshot, absolute(name)) for name in present}

    def begin(self):
        self.frozen, self.edited = self.run.launch.text, False
        self.at_launch = {self.owners[marker] for marker in self.arrived(self.run.launch)}
        always = {name for name, scope in self.scopes().items() if getattr(scope, "mode", "") == "always"}
        assert self.at_launch == always

    def edit(self, name, keep):
        self.reader.edit({name: self.text(name) if keep else None})
        self.edited = True

    def reload(self):
        self.run.reload()
        self.begin()

    def compact(self):
        self.run.compact()
        self.seen.clear()
        if self.spec.compaction != "keeps":
            self.begin()

    def touch(self, path, action):
        self.take(self.run.touch(path, action), [path] if action == "read" and action in self.spec.triggers else [])

    def say(self, names):
        self.take(self.run.say("See " + " and ".join(f"@{name}" for name in names)), [])

    def take(self, delivery, read):
        named = {rule.label for rule in delivery.rules if rule.reason.code == "mention"}
        for marker in self.arrived(delivery):
            name = self.owners[marker]
            assert name in named or marker not in self.seen, f"{name} arrives twice unchanged"
            self.seen.add(marker)
        assert {self.owners[marker] for marker in self.arrived(delivery)} == {rule.label for rule in delivery.rules}
        # After an edit, an agent may go by the files as they were or as they are.
        if not self.edited:
            held = self.at_launch | {self.owners[marker] for marker in self.seen}
            for name, scope in self.scopes().items():
                if not isinstance(scope, Scope):
                    assert name not in {rule.label for rule in delivery.rules}, f"{name} is refused, yet sent"
                elif any(scope.covers(absolute(path)) for path in read):
                    assert name in held, f"{name} covers {read}, yet has not arrived"
                elif read:
                    assert name not in {rule.label for rule in delivery.rules}, f"{name} does not cover {read}"


def steps(names):
    touch = st.tuples(st.just("touch"), st.sampled_from(SOURCES), st.sampled_from(["read", "read", "write"]))
    return st.lists(
        st.one_of(
            touch,
            st.tuples(st.just("touch"), st.sampled_from(SOURCES), st.sampled_from(["read", "search", "shell"])),
            st.tuples(st.just("say"), st.lists(st.sampled_from(MENTIONS), max_size=3)),
            st.tuples(st.just("edit"), st.sampled_from(names), st.booleans()),
            st.tuples(st.sampled_from(["compact", "reload"])),
        ),
        min_size=6,
        max_size=16,
    )


@pytest.mark.parametrize("spec", [target.spec for target in agents.every_agent()], ids=lambda spec: spec.id)
# The sequences are short enough to read, and shrinking one takes half a minute.
@settings(phases=[Phase.generate], max_examples=40)
@given(data=st.data())
def test_the_launch_text_holds_and_scoped_rules_arrive_once_as_their_scope_says(spec, data):
    names = list(rule_files(spec))
    absent = data.draw(st.sets(st.sampled_from(names)))
    player = Player(spec, [name for name in names if name not in absent])
    for action, *arguments in data.draw(steps(names)):
        getattr(player, action)(*arguments)
        assert player.run.launch.text == player.frozen
