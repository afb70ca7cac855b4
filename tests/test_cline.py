"""What Cline's model says beyond its cases: the window, other systems, and trust."""

import json

import pytest

import rulescope
from rulescope.analysis.team import Team, in_use
from rulescope.workspace.snapshot import open_workspace
from tests.support import HOME, ROOT, absolute, memory, start
from tests.systems import Caseless, windows


@pytest.mark.parametrize(("used", "window"), [("local", 64_000), ("other", 200_000), (None, 200_000)])
def test_the_window_is_that_of_the_provider_last_used(used, window):
    providers = {"local": {"settings": {"contextWindow": 64_000}}, "other": {"settings": {"contextWindow": "big"}}}
    text = json.dumps({"lastUsedProvider": used, "providers": providers})
    assert start("cline", {"~/.cline/data/settings/providers.json": text}).report().window == window


def test_on_windows_it_reads_the_documents_that_onedrive_has_moved():
    files = {
        r"C:\Users\Me\Documents\Cline\Rules\a.md": "A",
        r"D:\Cloud\Documents\Cline\Rules\b.md": "B",
        r"C:\Api\.clinerules\c.md": "C",
        r"C:\Api\.clinerules\workflows\d.md": "D",
    }
    with windows():
        options = {"home": r"C:\Users\Me", "env": {"ONEDRIVE": r"D:\Cloud"}, "reader": Caseless(files)}
        run = rulescope.start("cline", [r"C:\Api"], **options)
        assert [rule.sent for rule in run.report(whole_workspace=True).rules] == [("A",), ("B",), ("C",)]


def test_an_untrusted_workspace_cannot_link_to_rules_or_skills_outside_itself():
    files = {"~/private/a.md": "Secret", "~/private/secret/SKILL.md": "Steps."}
    links = dict.fromkeys((".clinerules", ".cline/skills"), absolute("~/private"))
    for trusted in (True, False):
        launch = start("cline", files, links, trusted=trusted).launch
        assert ("Secret" in launch.text, "secret" in launch.listing.text) == (trusted, trusted)


@pytest.mark.parametrize(
    ("name", "used"),
    [("CLAUDE.md", set()), (".clinerules", {"cline"}), ("a/.cline/rules/a.md", {"cline"}), (".pi/SYSTEM.md", {"pi"})],
)
def test_only_its_own_files_show_that_it_is_in_use_and_so_for_pi(name, used):
    files = dict.fromkeys(("AGENTS.md", ".agents/skills/a/SKILL.md", name), "Text.")
    snapshot = open_workspace([ROOT], home=HOME, env={}, reader=memory(files))
    assert {"cline", "pi"}.intersection(in_use(snapshot, Team(ROOT))) == used
